//! Leaves resources only where the target can have them: in globals, and in the parameters that can hold one.
//!
//! Resources leave their structs to become globals of their own. The pass then follows which resource each local, static,
//! parameter and result holds, as a [handle], and writes that wherever it is used. A function gets one version for each
//! set of resources that it is called with.

mod anatomy;
mod calls;
mod choices;
mod flow;
mod handle;
mod need;

use hachure_ir::{
    BufferForm, Editor, ExprId, ExprKind, Exprs, Flags, Item, Module, Op, Rewrite, Stmt, StmtKind, Storage, StructKind,
    Type, Variable, VariableId,
};
use hachure_source::{Result, bail};
use rustc_hash::FxHashMap;

pub use self::choices::constant_indices;
use self::{
    anatomy::{Anatomy, Leaf},
    calls::Versions,
    flow::Held,
    need::Policy,
};
use super::items;
use crate::Lowering;

/// Every branch has to go through all the variables that hold resources.
const MOST_HOLDERS: usize = 512;

pub fn run(lowering: &mut Lowering) -> Result<()> {
    let module = &mut *lowering.module;
    let Some(policy) = Policy::if_needed(module, lowering.target) else { return Ok(()) };
    let mut resolver = Resolver {
        anatomy: Anatomy::divide(module),
        policy,
        globals: FxHashMap::default(),
        frame: Frame::default(),
        versions: Versions::default(),
        index_globals: Vec::new(),
    };
    resolver.resolve(module)?;
    resolver.list_items(module);
    module.rewrite(&mut choices::Choices::default())
}

/// A value of a type that holds resources.
struct Value {
    /// What is left without them.
    data: Option<ExprId>,
    /// One handle for each [`Leaf`].
    handles: Exprs,
}

/// What is known in the function being rewritten.
#[derive(Default)]
struct Frame {
    held: Held,
    /// What was held at each `break` and `continue` of the open loops.
    jumps: Vec<Held>,
    /// For each open loop, what was held before it and how many jumps there were.
    loops: Vec<(Held, usize)>,
    /// What was held where the function returns.
    returned: Option<Held>,
    /// The handles of each `return`.
    results: Vec<Exprs>,
    /// Which of them ran, if there are several.
    return_path: Option<ExprId>,
    /// In a version of a function, its own variable for each of the original's.
    renamed: Option<FxHashMap<VariableId, VariableId>>,
}

struct Resolver {
    anatomy: Anatomy,
    policy: Policy,
    /// The handles of the globals that the host binds.
    globals: FxHashMap<VariableId, Exprs>,
    frame: Frame,
    versions: Versions,
    /// Globals for the indices and conditions of handles that outlive the scope where they were computed.
    index_globals: Vec<VariableId>,
}

impl Resolver {
    fn resolve(&mut self, module: &mut Module) -> Result<()> {
        for id in module.globals().collect::<Vec<_>>() {
            if module[id].storage != Storage::Private && self.anatomy.holds(module, module[id].ty) {
                let leaves = self.anatomy.leaves(module, module[id].ty);
                let own = |leaf: &Leaf| {
                    let variable = if leaf.path.is_empty() { id } else { leaf_variable(module, id, leaf) };
                    module.variable(variable)
                };
                self.globals.insert(id, leaves.iter().map(own).collect());
            }
        }
        let mut statics = Held::default();
        for id in module.globals().collect::<Vec<_>>() {
            if module[id].storage == Storage::Private && self.anatomy.holds(module, module[id].ty) {
                // An initializer that names a resource has become an assignment in the entry point.
                if let Some(constant) = module[id].initializer {
                    module[id].initializer = self.value(&mut Editor::new(module), constant)?.data;
                }
                statics.insert(id, self.unset(module, id));
            }
        }
        let functions: Vec<_> = module.definitions().filter(|&id| !self.needs_versions(module, id)).collect();
        let editor = &mut Editor::new(module);
        for id in functions {
            self.frame = Frame { held: statics.clone(), ..Frame::default() };
            editor.visit_function(self, id)?;
        }
        Ok(())
    }

    /// Leaves the data in a variable's initializer, and returns the handles.
    fn initialize(&mut self, editor: &mut Editor<'_>, id: VariableId) -> Result<Exprs> {
        let Some(initializer) = editor[id].initializer else { return Ok(self.unset(editor, id)) };
        let value = self.value(editor, initializer)?;
        editor[id].initializer = value.data;
        Ok(value.handles)
    }

    fn unset(&self, module: &mut Module, id: VariableId) -> Exprs {
        self.anatomy.leaves(module, module[id].ty).iter().map(|leaf| handle::unset(module, leaf.ty)).collect()
    }

    fn list_items(&self, module: &mut Module) {
        items::expand(module, |module, item, items| match item {
            Item::Struct(id) if self.anatomy.is_emptied(module, id) => {}
            Item::Variable(id) if self.anatomy.holds(module, module[id].ty) => {
                items.extend(self.anatomy.has_data(module, module[id].ty).then_some(item));
                if module[id].storage != Storage::Private {
                    let leaves = self.globals[&id].iter().filter_map(|&handle| module.root_variable(handle));
                    items.extend(leaves.map(Item::Variable));
                }
            }
            Item::Function(id) if self.needs_versions(module, id) => {
                items.extend(self.versions.of(id).map(Item::Function))
            }
            Item::Prototype(id) if self.needs_versions(module, id) => {
                items.extend(self.versions.of(id).map(Item::Prototype));
            }
            _ => items.push(item),
        });
        let Some(first_code) = module.items.iter().position(|&item| items::is_code(module, item)) else { return };
        let first_code = module.comments.start_of_last_run(&module.items[..first_code]);
        // A version names its caller's resources, which may be declared below it.
        let is_passed = |item: &Item| matches!(*item, Item::Variable(id) if self.versions.names(id));
        if let Some(last) = module.items.iter().rposition(is_passed).filter(|&last| last > first_code) {
            items::hoist_declarations(module, first_code..last + 1);
        }
        module.items.splice(first_code..first_code, self.index_globals.iter().copied().map(Item::Variable));
    }

    /// The variable that stands for `id` in the function being rewritten.
    fn own(&self, id: VariableId) -> VariableId {
        self.frame.renamed.as_ref().and_then(|renamed| renamed.get(&id)).copied().unwrap_or(id)
    }

    /// Rewrites an expression of any type.
    fn value(&mut self, editor: &mut Editor<'_>, expr: ExprId) -> Result<Value> {
        let ty = editor.ty(expr);
        if !self.anatomy.holds(editor, ty) {
            return Ok(Value { data: Some(editor.visit(self, expr)?), handles: Exprs::new() });
        }
        let has_data = self.anatomy.has_data(editor, ty);
        Ok(match editor[expr].kind {
            ExprKind::Variable(id) => {
                let id = self.own(id);
                let variable = editor.variable(id);
                let handles = self.frame.held.get(&id).or_else(|| self.globals.get(&id)).cloned();
                Value {
                    data: has_data.then_some(variable),
                    handles: handles.unwrap_or_else(|| [variable].into_iter().collect()),
                }
            }
            ExprKind::Member(base, index) => self.member(editor, base, index)?,
            ExprKind::Index(base, index) => {
                let (Value { data, handles }, index) = (self.value(editor, base)?, editor.visit(self, index)?);
                let handles = handles.iter().map(|&array| handle::element(editor, array, index)).collect();
                Value { data: data.map(|array| editor.index(array, index)), handles }
            }
            ExprKind::Zero => {
                let leaves = self.anatomy.leaves(editor, ty);
                let handles = leaves.iter().map(|leaf| handle::unset(editor, leaf.ty)).collect();
                Value { data: has_data.then_some(expr), handles }
            }
            ExprKind::Construct(list) => {
                let parts: Vec<Value> =
                    editor.arguments(list).iter().map(|&part| self.value(editor, part)).collect::<Result<_>>()?;
                let data: Exprs = parts.iter().filter_map(|part| part.data).collect();
                let handles = if editor.types.as_array(ty).is_some() {
                    let leaves = self.anatomy.leaves(editor, ty);
                    let across = |at: usize| parts.iter().map(|part| part.handles[at]).collect::<Exprs>();
                    leaves.iter().enumerate().map(|(at, leaf)| editor.construct(leaf.ty, &across(at))).collect()
                } else {
                    parts.into_iter().flat_map(|part| part.handles).collect()
                };
                Value { data: has_data.then(|| editor.construct(ty, &data)), handles }
            }
            ExprKind::Select(condition, accept, reject) => {
                if let Some(holds) = handle::known(editor, condition) {
                    return self.value(editor, if holds { accept } else { reject });
                }
                let condition = editor.visit(self, condition)?;
                let (accept, reject) = (self.value(editor, accept)?, self.value(editor, reject)?);
                let pairs = accept.handles.iter().zip(&reject.handles);
                Value {
                    handles: pairs.map(|(&a, &b)| handle::select(editor, condition, a, b)).collect(),
                    data: accept.data.zip(reject.data).map(|(a, b)| editor.select(condition, a, b)),
                }
            }
            ExprKind::Call(..) => self.call(editor, expr)?,
            ExprKind::Intrinsic(Op::NonUniform, arguments) if has_data => self.value(editor, editor[arguments][0])?,
            _ => Value { data: None, handles: [editor.visit_operands(self, expr)?].into_iter().collect() },
        })
    }

    fn member(&mut self, editor: &mut Editor<'_>, base: ExprId, index: u32) -> Result<Value> {
        let part = self.anatomy.part(editor, editor.ty(base), index).ok_or_else(|| handle::undecided(editor))?;
        let whole = self.value(editor, base)?;
        let data = whole.data.zip(part.data).map(|(base, index)| editor.member(base, index));
        Ok(Value { data, handles: whole.handles[part.leaves].into() })
    }

    fn declare(&mut self, editor: &mut Editor<'_>, mut id: VariableId) -> Result<Option<VariableId>> {
        if let Some(renamed) = &mut self.frame.renamed {
            let copy = editor[id].clone();
            let copy = editor.variables.push(copy);
            renamed.insert(std::mem::replace(&mut id, copy), copy);
        }
        if !self.anatomy.holds(editor, editor[id].ty) {
            return Ok(Some(id));
        }
        if self.frame.held.len() >= MOST_HOLDERS {
            bail!(editor[id].span, "more than {MOST_HOLDERS} variables hold resources in this function");
        }
        let handles = self.initialize(editor, id)?;
        let handles = self.settle(editor, &handles, Storage::Local);
        self.frame.held.insert(id, handles);
        if self.anatomy.has_data(editor, editor[id].ty) {
            editor.emit(StmtKind::Declare(id));
        }
        Ok(None)
    }
}

impl Rewrite for Resolver {
    fn enter(&mut self, editor: &mut Editor<'_>, expr: ExprId) -> Result<Option<ExprId>> {
        let value = match editor[expr].kind {
            _ if self.anatomy.holds(editor, editor.ty(expr)) => self.value(editor, expr)?,
            ExprKind::Variable(id) if self.own(id) != id => return Ok(Some(editor.variable(self.own(id)))),
            ExprKind::Member(base, index) if self.anatomy.part(editor, editor.ty(base), index).is_some() => {
                self.member(editor, base, index)?
            }
            ExprKind::Call(function, _) if self.needs_versions(editor, function) => self.call(editor, expr)?,
            _ => return Ok(None),
        };
        editor.span = editor[expr].span;
        value.data.map(Ok).or_else(|| Some(handle::usable(editor, *value.handles.first()?))).transpose()
    }

    fn enter_statement(&mut self, editor: &mut Editor<'_>, mut statement: Stmt) -> Result<Option<Stmt>> {
        match statement.kind {
            StmtKind::Declare(id) => {
                return Ok(self.declare(editor, id)?.map(|id| Stmt { kind: StmtKind::Declare(id), ..statement }));
            }
            StmtKind::Assign { target, value, .. } if self.anatomy.holds(editor, editor.ty(target)) => {
                let (place, value) = (self.value(editor, target)?, self.value(editor, value)?);
                let handles = self.settle(editor, &value.handles, Storage::Private);
                self.assign(editor, target, handles)?;
                if let Some((target, value)) = place.data.zip(value.data) {
                    editor.push(Stmt { kind: StmtKind::assign(target, value), ..statement });
                }
            }
            StmtKind::Evaluate(call) if matches!(editor[call].kind, ExprKind::Call(id, _) if self.needs_versions(editor, id)) => {
                if let Some(call) = self.call(editor, call)?.data.filter(|&call| editor[call].has_effects()) {
                    editor.push(Stmt { kind: StmtKind::Evaluate(call), ..statement });
                }
            }
            _ => {
                if !self.control_flow(editor, &mut statement)? {
                    return Ok(Some(statement));
                }
                editor.push(statement);
            }
        }
        Ok(None)
    }

    fn statement(&mut self, editor: &mut Editor<'_>, statement: Stmt) -> Result<()> {
        if let StmtKind::Loop(_) = statement.kind {
            self.leave_loop(editor)?;
        }
        editor.push(statement);
        Ok(())
    }
}

/// A new variable for a resource inside `whole`, which is a global or a parameter.
fn leaf_variable(module: &mut Module, whole: VariableId, leaf: &Leaf) -> VariableId {
    let (qualifiers, span) = leaf.member.unwrap_or((module[whole].qualifiers, module[whole].span));
    let path = match leaf.path.strip_prefix('.') {
        Some(path) if module[whole].is(Flags::ANONYMOUS) => path.to_owned(),
        _ => [&module[module[whole].source_name], &leaf.path].concat(),
    };
    let words: Vec<&str> = path.split(['.', '_']).filter(|word| !word.is_empty()).collect();
    let name = if leaf.path.is_empty() { module[whole].name } else { module.symbols.intern(&words.join("_")) };
    let storage = match (module[whole].storage, module.types.innermost_type(leaf.ty)) {
        (storage @ Storage::Parameter(_), _) => storage,
        (_, Type::Struct(id)) if !matches!(module[id].kind, StructKind::Buffer(_, BufferForm::Constant)) => {
            Storage::Buffer
        }
        _ => Storage::Uniform,
    };
    let mut variable = Variable::new(name, leaf.ty, storage, span);
    variable.source_name = module.symbols.intern(&path);
    variable.qualifiers = qualifiers;
    variable.qualifiers.flags.set(Flags::GENERATED, !leaf.path.is_empty());
    module.variables.push(variable)
}
