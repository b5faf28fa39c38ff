//! Makes variables of the constants that compute more from specialization constants than Vulkan's GLSL allows.
//!
//! It has operations on integers and bools, but can only pass floats on.

use hachure_ir::{ExprId, ExprKind, Flags, Module, Scalars, Storage, Target, VariableId};
use hachure_source::Result;

use crate::Lowering;

pub(super) fn run(lowering: &mut Lowering) -> Result<()> {
    let module = &mut *lowering.module;
    if lowering.target != Target::Vulkan {
        return Ok(());
    }
    let is_specialized = |module: &Module, id: VariableId| {
        let variable = &module[id];
        variable.initializer.filter(|&value| variable.storage == Storage::Constant && !module[value].is_constant())
    };
    let globals: Vec<_> = module.globals().filter(|&id| is_specialized(module, id).is_some()).collect();
    // A constant is built after those that it names.
    for id in module.variables.ids() {
        if is_specialized(module, id).is_some_and(|value| module.any(value, &mut |part| is_out_of_reach(module, part)))
        {
            module[id].storage = if globals.contains(&id) { Storage::Private } else { Storage::Local };
            module[id].qualifiers.flags |= Flags::IMMUTABLE;
        }
    }
    Ok(())
}

fn is_out_of_reach(module: &Module, expr: ExprId) -> bool {
    let is_float = |expr| module.ty(expr).is_of(Scalars::FLOATS);
    match module[expr].kind {
        _ if module[expr].is_constant() => false,
        ExprKind::Variable(id) => !module[id].storage.is_unchanging(),
        ExprKind::Unary(_, operand) | ExprKind::Binary(_, operand, _) => is_float(operand),
        ExprKind::Convert(operand) => is_float(operand) != is_float(expr),
        ExprKind::Index(_, index) => !module[index].is_constant(),
        ExprKind::Select(..) => is_float(expr),
        _ => module.ty(expr).is_matrix(),
    }
}
