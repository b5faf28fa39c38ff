//! In GLSL 110 an array can't be an `out` parameter, but a struct that holds it can.

use hachure_ir::{Direction, Editor, ExprId, ExprKind, Rewrite, Stmt, StmtKind, Storage, VariableId};
use hachure_source::Result;
use rustc_hash::FxHashSet;

use super::{
    array_values,
    indexing::{change_call, fix_indices},
    nested_arrays::Wrappers,
};
use crate::Lowering;

pub(super) fn run(lowering: &mut Lowering) -> Result<()> {
    if !lowering.target.is_glsl_before(120, 0) {
        return Ok(());
    }
    let module = &mut *lowering.module;
    let is_unfit = |&id: &VariableId| module[id].is_copied_out() && module.types.as_array(module[id].ty).is_some();
    let wrapped: Vec<_> = module.variables.ids().filter(is_unfit).collect();
    if wrapped.is_empty() {
        return Ok(());
    }
    let mut wrappers = Wrappers::default();
    for &id in &wrapped {
        module[id].ty = wrappers.around(module, module[id].ty);
        module[id].written_length = None;
    }
    module.rewrite(&mut Parameters { wrapped: wrapped.into_iter().collect() })?;
    wrappers.declare(module);
    array_values::run(lowering)
}

struct Parameters {
    wrapped: FxHashSet<VariableId>,
}

impl Parameters {
    /// Has `call` take a wrapper for each array that it writes. Returns the stores for after it.
    fn wrap_arguments(&self, editor: &mut Editor<'_>, call: &mut ExprId) -> Result<Vec<StmtKind>> {
        let ExprKind::Call(function, list) = editor[*call].kind else { return Ok(Vec::new()) };
        let (mut arguments, mut stores) = (editor.arguments(list), Vec::new());
        for (argument, parameter) in arguments.iter_mut().zip(editor[function].parameters.clone()) {
            if self.wrapped.contains(&parameter) {
                let (place, ty) = (fix_indices(editor, *argument)?, editor[parameter].ty);
                *argument = editor.local("passed", ty);
                let inside = editor.member(*argument, 0);
                if editor[parameter].storage == Storage::Parameter(Direction::InOut) {
                    editor.emit(StmtKind::assign(inside, place));
                }
                stores.push(StmtKind::assign(place, inside));
            }
        }
        *call = editor.call(function, &arguments);
        Ok(stores)
    }
}

impl Rewrite for Parameters {
    fn expression(&mut self, editor: &mut Editor<'_>, expr: ExprId) -> Result<ExprId> {
        let is_wrapped = matches!(editor[expr].kind, ExprKind::Variable(id) if self.wrapped.contains(&id));
        Ok(if is_wrapped { editor.member(expr, 0) } else { expr })
    }

    fn statement(&mut self, editor: &mut Editor<'_>, mut statement: Stmt) -> Result<()> {
        let stores = change_call(editor, &mut statement, |editor, call| self.wrap_arguments(editor, call))?;
        editor.push(statement);
        stores.into_iter().for_each(|store| editor.emit(store));
        Ok(())
    }
}
