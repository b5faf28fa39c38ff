//! In GLSL 110 and ESSL 100 an array is no value: it can be declared, indexed and passed, and that is all.
//!
//! So it is built, copied and returned element by element, and so is a struct that holds one.

use hachure_ir::{
    Constructs, Direction, Editor, Effects, ExprId, ExprKind, Flags, Module, Rewrite, Stmt, StmtKind, Storage, Type,
    TypeId, VariableId,
};
use hachure_source::Result;

use crate::{Lowering, statements::Counter};

/// The longest array of numbers that is copied without a loop.
const MOST_UNROLLED: u32 = 4;

fn is_needed(lowering: &Lowering) -> bool {
    lowering.target.is_glsl_before(120, 300)
        && lowering.module.types.iter().any(|(_, ty)| matches!(ty, Type::Array(..)))
}

/// Makes variables of the constants that hold arrays, and has the entry point initialize the globals that involve any.
pub(super) fn move_initializers(lowering: &mut Lowering) -> Result<()> {
    if !is_needed(lowering) {
        return Ok(());
    }
    let module = &mut *lowering.module;
    module.rewrite(&mut FoldElements)?;
    let globals: Vec<_> = module.globals().collect();
    globals.iter().for_each(|&id| demote(module, id, Storage::Private));
    module.variables.ids().for_each(|id| demote(module, id, Storage::Local));
    module.map_expressions(|editor, expr| {
        let (kind, ty) = (editor[expr].kind, editor.ty(expr));
        let is_stale = matches!(kind, ExprKind::Variable(_)) && editor[expr].is_constant() && holds_array(editor, ty);
        Ok(if is_stale { editor.rebuild(expr, kind, ty) } else { expr })
    })?;
    let mut stores = Vec::new();
    for id in globals {
        let Some(value) = module[id].initializer.filter(|_| module[id].storage == Storage::Private) else {
            continue;
        };
        // What follows the first that moves may depend on it.
        let follows = !stores.is_empty() && !module[value].is_constant();
        if follows || module.any(value, &mut |part| holds_array(module, module.ty(part))) {
            module.span = module[id].span;
            module[id].initializer = None;
            module[id].qualifiers.flags -= Flags::IMMUTABLE;
            let target = module.variable(id);
            stores.push(module.statement(StmtKind::assign(target, value)));
        }
    }
    module.prepend_to_entry(stores);
    Ok(())
}

fn demote(module: &mut Module, id: VariableId, storage: Storage) {
    if module[id].storage == Storage::Constant && holds_array(module, module[id].ty) {
        module[id].storage = storage;
    }
}

/// Folds the constants that are taken from arrays, so that they stay constant when the arrays don't.
struct FoldElements;

impl Rewrite for FoldElements {
    fn enter(&mut self, editor: &mut Editor<'_>, expr: ExprId) -> Result<Option<ExprId>> {
        let mut is_from_array = false;
        if editor[expr].is_constant() && !holds_array(editor, editor.ty(expr)) {
            editor.for_each_operand(editor[expr].kind, |it| is_from_array |= holds_array(editor, editor.ty(it)));
        }
        Ok(if is_from_array { editor.fold(expr) } else { None })
    }
}

/// Turns `?:` on structs and arrays into `if`, since WebGL and GLSL 110 rule it out.
pub(super) fn branch_choices(lowering: &mut Lowering) -> Result<()> {
    if !lowering.module.usage.has(Constructs::AGGREGATE_SELECT) || !lowering.target.is_glsl_before(120, 310) {
        return Ok(());
    }
    lowering.module.map_expressions(|editor, expr| {
        let ty = editor.ty(expr);
        let ExprKind::Select(condition, accept, reject) = editor[expr].kind else { return Ok(expr) };
        if !ty.is_numeric() && editor[expr].is_constant() {
            return Ok(editor.fold(expr).unwrap_or(expr));
        }
        if ty.is_numeric() || editor.function.is_none() {
            return Ok(expr);
        }
        let chosen = editor.local("chosen", ty);
        let [accept, reject] = [accept, reject].map(|value| vec![editor.statement(StmtKind::assign(chosen, value))]);
        editor.emit(StmtKind::branch(condition, accept, reject));
        Ok(chosen)
    })
}

pub(super) fn run(lowering: &mut Lowering) -> Result<()> {
    if !is_needed(lowering) {
        return Ok(());
    }
    let module = &mut *lowering.module;
    let returning: Vec<_> = module.functions.ids().filter(|&id| holds_array(module, module[id].result)).collect();
    for &id in &returning {
        let name = module.symbols.intern("result");
        let result = module.generate(name, module[id].result, Storage::Parameter(Direction::Out));
        module[result].qualifiers.precision = module[id].result_qualifiers.precision.take();
        module[id].parameters.push(result);
        module[id].result = TypeId::VOID;
        module[id].effects |= Effects::ARGUMENTS;
    }
    module.rewrite(&mut Elements)?;
    for id in returning {
        module[id].body.pop_if(|last| matches!(last.kind, StmtKind::Return(None)));
    }
    Ok(())
}

struct Elements;

impl Elements {
    /// Emits `target = value`. The target has been rewritten, and the value doesn't read it.
    fn store(&mut self, editor: &mut Editor<'_>, target: ExprId, value: ExprId) -> Result<()> {
        let ty = editor.ty(value);
        let count = editor.part_count(ty);
        match editor[value].kind {
            _ if !holds_array(editor, ty) => {
                let value = editor.visit(self, value)?;
                editor.emit(StmtKind::assign(target, value));
            }
            ExprKind::Call(function, arguments) => {
                let mut arguments = editor.arguments(arguments);
                for argument in &mut arguments {
                    *argument = editor.visit(self, *argument)?;
                }
                arguments.push(target);
                let call = editor.call(function, &arguments);
                editor.emit(StmtKind::Evaluate(call));
            }
            kind => {
                let is_built = matches!(kind, ExprKind::Construct(_) | ExprKind::Zero);
                let value = if is_built { value } else { editor.visit(self, value)? };
                match editor.types.as_array(ty) {
                    Some((element, _))
                        if (count > MOST_UNROLLED || !element.is_numeric())
                            && !matches!(kind, ExprKind::Construct(_)) =>
                    {
                        let counter = Counter::new(editor);
                        let from = if is_built { editor.zero(element) } else { editor.index(value, counter.index) };
                        let to = editor.index(target, counter.index);
                        let mut body = vec![editor.statement(StmtKind::assign(to, from))];
                        editor.visit_block(self, &mut body)?;
                        let copy = counter.repeat(editor, count, body);
                        editor.push(copy);
                    }
                    _ => (0..count).try_for_each(|at| {
                        let (to, from) = (editor.part(target, at), editor.part(value, at));
                        self.store(editor, to, from)
                    })?,
                }
            }
        }
        Ok(())
    }

    /// A new local that holds `value`.
    fn materialize(&mut self, editor: &mut Editor<'_>, value: ExprId) -> Result<ExprId> {
        let local = editor.temporary(value);
        editor[local].initializer = None;
        editor.emit(StmtKind::Declare(local));
        let local = editor.variable(local);
        self.store(editor, local, value)?;
        Ok(local)
    }
}

impl Rewrite for Elements {
    fn enter(&mut self, editor: &mut Editor<'_>, expr: ExprId) -> Result<Option<ExprId>> {
        let is_made = matches!(editor[expr].kind, ExprKind::Construct(_) | ExprKind::Zero | ExprKind::Call(..));
        let needs_local = is_made && editor.function.is_some() && holds_array(editor, editor.ty(expr));
        needs_local.then(|| self.materialize(editor, expr)).transpose()
    }

    fn enter_statement(&mut self, editor: &mut Editor<'_>, statement: Stmt) -> Result<Option<Stmt>> {
        let is_array = |value: ExprId| holds_array(editor, editor.ty(value));
        match statement.kind {
            StmtKind::Declare(id) => {
                let Some(mut value) = editor[id].initializer.filter(|&it| is_array(it)) else {
                    return Ok(Some(statement));
                };
                // In its initializer, a variable's name is still that of an outer one.
                let is_hidden = |it: ExprId| matches!(editor[it].kind, ExprKind::Variable(outer) if editor[outer].name == editor[id].name);
                if editor.any(value, &mut { is_hidden }) {
                    value = self.materialize(editor, value)?;
                }
                editor[id].initializer = None;
                editor[id].qualifiers.flags -= Flags::IMMUTABLE;
                editor.push(statement);
                let target = editor.variable(id);
                self.store(editor, target, value)?;
            }
            StmtKind::Assign { target, mut value, .. } if is_array(value) => {
                let root = editor.root_variable(target).map(ExprKind::Variable);
                let may_read_target =
                    |it: ExprId| Some(editor[it].kind) == root || matches!(editor[it].kind, ExprKind::Call(..));
                if matches!(editor[value].kind, ExprKind::Construct(_)) && editor.any(value, &mut { may_read_target }) {
                    value = self.materialize(editor, value)?;
                }
                let target = editor.visit(self, target)?;
                self.store(editor, target, value)?;
            }
            StmtKind::Evaluate(call) if is_array(call) => drop(self.materialize(editor, call)?),
            StmtKind::Return(Some(value)) if is_array(value) => {
                if let Some(&result) = editor.function.and_then(|function| editor[function].parameters.last()) {
                    let result = editor.variable(result);
                    self.store(editor, result, value)?;
                }
                editor.emit(StmtKind::Return(None));
            }
            _ => return Ok(Some(statement)),
        }
        Ok(None)
    }
}

/// Whether `ty` is an array, or a struct with one inside.
fn holds_array(module: &Module, ty: TypeId) -> bool {
    !ty.is_numeric() && module.type_contains(ty, &|ty| matches!(ty, Type::Array(..)))
}
