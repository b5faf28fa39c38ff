//! Array lengths and case labels. HLSL's compilers take only plain integer arithmetic there.

use hachure_ir::{ExprId, ExprKind, Module, Scalars};

/// Whether `expr` is made of integer literals, operators, and constants that are too.
pub(super) fn is_plain_integer(module: &Module, expr: ExprId) -> bool {
    /// How many nodes are looked at before giving up, since constants may name each other without bound.
    const MOST_NODES: u32 = 64;
    fn is_plain(module: &Module, expr: ExprId, budget: &mut u32) -> bool {
        *budget = budget.saturating_sub(1);
        *budget > 0
            && module.ty(expr).is_scalar()
            && module.ty(expr).is_of(Scalars::INTEGERS)
            && match module[expr].kind {
                ExprKind::Literal(_) => true,
                ExprKind::Variable(id) => module[id].initializer.is_some_and(|value| is_plain(module, value, budget)),
                ExprKind::Unary(_, operand) | ExprKind::Convert(operand) => is_plain(module, operand, budget),
                ExprKind::Binary(_, left, right) => is_plain(module, left, budget) && is_plain(module, right, budget),
                _ => false,
            }
    }
    is_plain(module, expr, &mut { MOST_NODES })
}

/// Has every other length printed as a number.
pub(super) fn simplify_lengths(module: &mut Module) {
    let plain = |module: &Module, length: Option<ExprId>| length.filter(|&length| is_plain_integer(module, length));
    for id in module.variables.ids() {
        module[id].written_length = plain(module, module[id].written_length);
    }
    for id in module.structs.ids() {
        for at in 0..module[id].members.len() {
            module[id].members[at].written_length = plain(module, module[id].members[at].written_length);
        }
    }
}
