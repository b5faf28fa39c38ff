//! Literals without a suffix. DXC gives them no type of their own: it computes with them in 64 bits, and they pick no
//! overload. Where either would show, they get one.

use hachure_ir::{BinaryOp, ExprFlags, ExprId, ExprKind, FunctionId, Module, NativeForm, Scalar, Scalars, TypeId};

/// Whether `expr` gets its type from such literals alone.
fn is_untyped(module: &Module, expr: ExprId) -> bool {
    match module[expr].kind {
        ExprKind::Literal(_) => matches!(module.ty(expr).scalar(), Some(Scalar::I32 | Scalar::F32)),
        ExprKind::Unary(_, operand) | ExprKind::Binary(BinaryOp::ShiftLeft | BinaryOp::ShiftRight, operand, _) => {
            is_untyped(module, operand)
        }
        ExprKind::Binary(op, ..) if op.yields_bool() => false,
        ExprKind::Binary(_, left, right) | ExprKind::Select(_, left, right) => {
            is_untyped(module, right) && is_untyped(module, left)
        }
        ExprKind::Intrinsic(_, arguments) => {
            module.ty(expr).is_scalar() && module[arguments].iter().all(|&argument| is_untyped(module, argument))
        }
        _ => false,
    }
}

/// `expr`, inside `int()` or `float()` if it has no type.
pub(super) fn typed(module: &mut Module, expr: ExprId) -> ExprId {
    if !is_untyped(module, expr) {
        return expr;
    }
    let ty = module.ty(expr);
    module.native(
        NativeForm::Function,
        if ty == TypeId::INT { "int" } else { "float" },
        &[expr],
        ty,
        ExprFlags::empty(),
    )
}

/// A call of a built-in function, with a type for its arguments if they have none and aren't constant. DXC has few
/// functions of 64 bits, and those that it has need hardware for them.
pub(super) fn call(module: &mut Module, expr: ExprId) -> ExprId {
    let (ExprKind::Intrinsic(_, arguments) | ExprKind::Native(NativeForm::Function, _, arguments)) = module[expr].kind
    else {
        return expr;
    };
    if !module[arguments].iter().all(|&it| is_untyped(module, it)) {
        return expr;
    }
    // Its SPIR-V takes them as unsigned where the result is converted to that.
    let is_negative =
        |&it: &ExprId| module.ty(it) == TypeId::INT && module.evaluate_integer(it).is_some_and(|it| it < 0);
    if module[expr].is_constant() && module[arguments].iter().any(is_negative) {
        return module.fold(expr).unwrap_or(expr);
    }
    let mut arguments = module.arguments(arguments);
    let Some(variable) = arguments.iter_mut().find(|it| !module[**it].is_constant()) else { return expr };
    *variable = typed(module, *variable);
    module.rebuild_with(expr, &arguments)
}

/// An operator on a choice of literals, with a type if it would otherwise need 64-bit hardware or lose its sign.
pub(super) fn narrow(module: &mut Module, expr: ExprId, op: BinaryOp, left: ExprId, right: ExprId) -> Option<ExprId> {
    let choices = [left, right].iter().filter(|&&it| !module[it].is_constant()).count();
    let heeds_sign = || {
        matches!(op, BinaryOp::Divide | BinaryOp::Remainder | BinaryOp::ShiftRight) && module.ty(expr) == TypeId::INT
    };
    let needs_type =
        is_untyped(module, right) && (choices == 2 || choices == 1 && heeds_sign()) && is_untyped(module, left);
    needs_type.then(|| {
        let left = typed(module, left);
        module.rebuild_with(expr, &[left, right])
    })
}

/// Makes arithmetic on `int`s wrap at 32 bits.
pub(super) fn wrapping(module: &mut Module, expr: ExprId, op: BinaryOp, left: ExprId, right: ExprId) -> ExprId {
    use BinaryOp::*;
    if module.ty(expr) != TypeId::INT || !matches!(op, Add | Subtract | Multiply | ShiftLeft) {
        return expr;
    }
    if !module[expr].is_constant() {
        // DXC settles for 32 bits by itself when a literal is shifted by a variable.
        let is_wide = !(op == ShiftLeft && module[left].is_constant()) && is_untyped(module, expr);
        let left = if is_wide { typed(module, left) } else { return expr };
        return module.binary(op, left, right);
    }
    let Some((left, right)) = module.evaluate_integer(left).zip(module.evaluate_integer(right)) else { return expr };
    let wide = match op {
        Add => left + right,
        Subtract => left - right,
        Multiply => left * right,
        _ => left << (right & 31),
    };
    if i32::try_from(wide).is_ok() { expr } else { module.fold(expr).unwrap_or(expr) }
}

/// For each name, how many functions have it, and the scalars of their parameters. Empty until a call needs it.
#[derive(Default)]
pub(super) struct Overloads(Vec<(u32, Scalars)>);

impl Overloads {
    /// An argument of `function`, with a type if another overload might take it just as readily.
    pub(super) fn argument(&mut self, module: &mut Module, function: FunctionId, argument: ExprId) -> ExprId {
        if !is_untyped(module, argument) {
            return argument;
        }
        if self.0.is_empty() {
            self.0.resize(module.symbols.count(), (0, Scalars::empty()));
            for id in module.definitions() {
                let (count, scalars) = &mut self.0[module[id].name.index()];
                *count += 1;
                for scalar in module[id].parameters.iter().filter_map(|&parameter| module[parameter].ty.scalar()) {
                    *scalars |= Scalars::of(&[scalar]);
                }
            }
        }
        let (count, scalars) = self.0.get(module[function].name.index()).copied().unwrap_or_default();
        let family = if module.ty(argument).is_of(Scalars::FLOATS) { Scalars::FLOATS } else { Scalars::INTEGERS };
        if count > 1 && (scalars & family).bits().count_ones() > 1 { typed(module, argument) } else { argument }
    }
}
