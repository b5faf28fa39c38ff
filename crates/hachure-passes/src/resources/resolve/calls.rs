//! Gives a function one version for each set of resources that it is called with.

use std::mem;

use hachure_ir::{
    Direction, Editor, ExprId, ExprKind, Exprs, Function, FunctionId, FunctionKind, Module, Stmt, StmtKind, Storage,
    TypeId, VariableId, always_jumps, for_each_statement, last_statement,
};
use hachure_source::{Result, Symbol, bail};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Frame, Resolver, Value, flow::Held, handle, leaf_variable};
use crate::resources::suffixed;

/// Each call can double the number of versions, so there has to be an end.
const MOST_VERSIONS: usize = 4096;
/// Versions are made inside their callers, which takes stack: so many levels of statements and expressions in all.
const MOST_NESTED: usize = 768;
/// The levels that a call itself counts as.
const LEVELS_OF_A_CALL: usize = 8;

/// A function, for certain resources.
#[derive(Clone)]
struct Version {
    function: FunctionId,
    /// The handles that it was made for, with zero for the indices that it is passed.
    key: Exprs,
    /// The statics at the call.
    statics: Held,
    /// The handles that it returns.
    result: Exprs,
    /// For each parameter of the original, the handles that it is left with, where they have changed.
    outputs: Vec<Vec<Option<ExprId>>>,
    /// The statics after the call.
    statics_after: Held,
}

#[derive(Default)]
pub struct Versions {
    by_original: FxHashMap<FunctionId, Vec<Version>>,
    /// The globals that were written into versions.
    named: FxHashSet<VariableId>,
    count: usize,
    depth: usize,
}

impl Versions {
    pub fn of(&self, original: FunctionId) -> impl Iterator<Item = FunctionId> {
        self.by_original.get(&original).into_iter().flatten().map(|version| version.function)
    }

    pub fn names(&self, global: VariableId) -> bool {
        self.named.contains(&global)
    }

    fn find(&self, module: &Module, original: FunctionId, key: &[ExprId], statics: &Held) -> Option<Version> {
        let same = |left: &[ExprId], right: &[ExprId]| left.iter().zip(right).all(|(&a, &b)| module.same(a, b));
        let fits = |version: &&Version| {
            same(&version.key, key)
                && statics.iter().all(|(id, held)| version.statics.get(id).is_some_and(|it| same(it, held)))
        };
        self.by_original.get(&original)?.iter().find(fits).cloned()
    }
}

impl Resolver {
    /// Whether the function can't stay as it is.
    pub(super) fn needs_versions(&self, module: &Module, id: FunctionId) -> bool {
        let changes = |&parameter: &VariableId| {
            let it = &module[parameter];
            let is_struct = module.types.innermost_struct(it.ty).is_some();
            self.anatomy.holds(module, it.ty) && (is_struct || !self.policy.keeps(module, it.ty, &it.qualifiers))
        };
        let is_root = module.entry == Some(id) || module.modes.patch_function == Some(id);
        self.policy.has_statics && !is_root
            || self.anatomy.holds(module, module[id].result)
            || module[id].parameters.iter().any(changes)
    }

    /// For each resource in a parameter, whether it is still passed.
    fn kept(&self, module: &mut Module, parameter: VariableId) -> Vec<bool> {
        let (leaves, own) = (self.anatomy.leaves(module, module[parameter].ty), module[parameter].qualifiers);
        leaves.iter().map(|leaf| self.policy.keeps(module, leaf.ty, &leaf.member.map_or(own, |it| it.0))).collect()
    }

    /// Rewrites a call of a function that needs versions. The value has no data if the call has been emitted and yields none.
    pub(super) fn call(&mut self, editor: &mut Editor<'_>, expr: ExprId) -> Result<Value> {
        let ExprKind::Call(original, list) = editor[expr].kind else { return Err(handle::undecided(editor)) };
        let (parameters, given) = (editor[original].parameters.clone(), editor.arguments(list));
        if !matches!(editor[original].kind, FunctionKind::Plain | FunctionKind::Generated) {
            bail!(editor[expr].span, "the resources that this subroutine is passed have no form in the target");
        }
        let (mut arguments, mut passed, mut key) = (Exprs::new(), Exprs::new(), Exprs::new());
        for (&parameter, &argument) in parameters.iter().zip(&given) {
            let value = self.value(editor, argument)?;
            arguments.extend(value.data);
            editor.span = editor[argument].span;
            for (mut handle, is_kept) in value.handles.into_iter().zip(self.kept(editor, parameter)) {
                if is_kept {
                    arguments.push(handle::usable(editor, handle)?);
                    continue;
                }
                if editor[parameter].storage == Storage::Parameter(Direction::Out) {
                    let ty = editor.ty(handle);
                    handle = handle::unset(editor, ty);
                }
                passed.push(handle);
                key.push(handle::map_indices(editor, handle, &mut |module, index| {
                    arguments.push(index);
                    module.add(ExprKind::Zero, module.ty(index))
                }));
            }
        }
        editor.span = editor[expr].span;
        let statics = statics(editor, &self.frame.held);
        let version = match self.versions.find(editor, original, &key, &statics) {
            Some(version) => version,
            None => self.make_version(editor, original, &passed, key, statics)?,
        };
        editor.span = editor[expr].span;
        let call = editor.call(version.function, &arguments);
        let is_void = editor.ty(call) == TypeId::VOID;
        // The indices of the handles that come out can be read only after the call.
        let yields = !version.result.is_empty() || version.outputs.iter().flatten().any(Option::is_some);
        let mut data = Some(call).filter(|_| !is_void || version.result.is_empty());
        if editor[call].has_effects() && (yields || !editor[expr].has_effects()) {
            data = (!is_void).then(|| editor.capture(call));
            if is_void {
                editor.emit(StmtKind::Evaluate(call));
            }
        }
        self.frame.held.extend(version.statics_after);
        for (&argument, output) in given.iter().zip(&version.outputs) {
            if output.iter().any(Option::is_some) {
                let mut handles = self.value(editor, argument)?.handles;
                for (handle, &changed) in handles.iter_mut().zip(output) {
                    *handle = changed.map_or(*handle, |changed| self.settle(editor, &[changed], Storage::Private)[0]);
                }
                self.assign(editor, argument, handles)?;
            }
        }
        Ok(Value { data, handles: self.settle(editor, &version.result, Storage::Local) })
    }

    fn make_version(
        &mut self,
        editor: &mut Editor<'_>,
        original: FunctionId,
        passed: &[ExprId],
        key: Exprs,
        statics: Held,
    ) -> Result<Version> {
        self.versions.count += 1;
        if self.versions.count > MOST_VERSIONS {
            bail!(editor.span, "functions are called with more than {MOST_VERSIONS} different sets of resources");
        }
        let levels = LEVELS_OF_A_CALL + depth(editor, &editor[original].body);
        if self.versions.depth + levels > MOST_NESTED {
            bail!(
                editor.span,
                "the calls that pass these resources on go beyond the limit of {MOST_NESTED} levels of nesting"
            );
        }
        for &handle in key.iter().chain(statics.values().flatten()) {
            editor.walk(handle, &mut |part| self.versions.named.extend(editor.root_variable(part)));
        }
        let source = editor[original].clone();
        let mut frame = Frame { held: statics.clone(), ..Frame::default() };
        let (mut parameters, mut entered, mut renamed) = (Vec::new(), Vec::new(), FxHashMap::default());
        let mut passed = passed.iter();
        for &parameter in &source.parameters {
            let copy = editor[parameter].clone();
            let (ty, name) = (copy.ty, copy.name);
            let own = editor.variables.push(copy);
            renamed.insert(parameter, own);
            parameters.extend(self.anatomy.has_data(editor, ty).then_some(own));
            let mut handles = Exprs::new();
            for (leaf, is_kept) in self.anatomy.leaves(editor, ty).iter().zip(self.kept(editor, parameter)) {
                if is_kept {
                    let resource = leaf_variable(editor, own, leaf);
                    parameters.push(resource);
                    handles.push(editor.variable(resource));
                } else if let Some(&handle) = passed.next() {
                    handles.push(handle::map_indices(editor, handle, &mut |module, index| {
                        let name =
                            suffixed(module, name, if module.ty(index) == TypeId::BOOL { "choice" } else { "index" });
                        let index = module.generate(name, module.ty(index), Storage::Parameter(Direction::In));
                        parameters.push(index);
                        module.variable(index)
                    }));
                }
            }
            if !handles.is_empty() {
                frame.held.insert(own, handles.clone());
            }
            entered.push((own, handles));
        }
        frame.renamed = Some(renamed);
        let mut returns = 0;
        for_each_statement(&source.body, &mut |statement| {
            if let StmtKind::Return(_) = statement.kind {
                returns += 1;
            }
        });
        if returns > 1 && self.anatomy.holds(editor, source.result) {
            frame.return_path = Some(self.path_variable(editor));
        }
        // An only version has the original's name, unless an overload could clash with it.
        let is_alone = editor.functions.iter().all(|(id, other)| id == original || other.name != source.name);
        let mut name = source.name;
        if let Some([first]) = self.versions.by_original.get(&original).map(Vec::as_slice)
            && editor[first.function].name == source.name
        {
            editor[first.function].name = version_name(editor, source.name, &first.key);
        }
        if !is_alone || self.versions.by_original.contains_key(&original) {
            name = version_name(editor, source.name, &key);
        }
        let result = if self.anatomy.has_data(editor, source.result) { source.result } else { TypeId::VOID };
        let function = editor.functions.push(Function { name, parameters, result, ..source });

        let outer = mem::replace(&mut self.frame, frame);
        self.versions.depth += levels;
        editor.visit_function(self, function)?;
        self.versions.depth -= levels;
        if !always_jumps(&editor[function].body) {
            self.leave_function(editor);
        }
        let frame = mem::replace(&mut self.frame, outer);
        if last_statement(&editor[function].body).is_some_and(|last| matches!(last.kind, StmtKind::Return(None))) {
            editor[function].body.pop_if(|last| last.kind.is_jump());
        }
        editor.summarize_effects(function);

        let returned = frame.returned.unwrap_or(frame.held);
        let changes = |(own, before): &(VariableId, Exprs)| {
            let after = returned.get(own).filter(|_| editor[*own].is_copied_out()).into_iter().flatten();
            before.iter().zip(after).map(|(before, after)| (before != after).then_some(*after)).collect()
        };
        let (outputs, statics_after) = (entered.iter().map(changes).collect(), self::statics(editor, &returned));
        let mut result = Exprs::new();
        for (at, leaf) in self.anatomy.leaves(editor, source.result).iter().enumerate() {
            let sides: Exprs = frame.results.iter().map(|handles| handles[at]).collect();
            let picked = frame.return_path.and_then(|path| handle::pick(editor, path, &sides));
            result.push(picked.or(sides.first().copied()).unwrap_or_else(|| handle::unset(editor, leaf.ty)));
        }
        let version = Version { function, key, statics, result, outputs, statics_after };
        self.versions.by_original.entry(original).or_default().push(version.clone());
        Ok(version)
    }
}

/// The most levels of statements and expressions in `block`.
fn depth(module: &Module, block: &[Stmt]) -> usize {
    let mut deepest = 0;
    for statement in block {
        module.for_each_root(&statement.kind, |root| deepest = deepest.max(module[root].depth.into()));
        statement.kind.for_each_block(|inner| deepest = deepest.max(depth(module, inner)));
    }
    deepest + 1
}

/// `function_resource`, or else with the first number that makes it a new name.
fn version_name(module: &mut Module, name: Symbol, key: &[ExprId]) -> Symbol {
    let resource = key.iter().find_map(|&handle| module.root_variable(handle));
    let mut stem = module[name].trim_end_matches('_').to_owned();
    if let Some(resource) = resource {
        stem = [&stem, "_", module[module[resource].name].trim_matches('_')].concat();
    }
    let numbered = (2..).map(|number| format!("{stem}_{number}"));
    let free = [stem.clone()].into_iter().chain(numbered).find(|text| module.symbols.get(text).is_none());
    module.symbols.intern(&free.unwrap_or(stem))
}

/// The part of `held` that is about statics.
fn statics(module: &Module, held: &Held) -> Held {
    held.iter().filter(|&(&id, _)| module[id].storage == Storage::Private).map(|(&id, it)| (id, it.clone())).collect()
}
