//! Calls of overloaded functions. A literal without a suffix has no type of its own in DXC, so it picks no overload.

use hachure_ir::{BinaryOp, ExprId, ExprKind, FunctionId, Module, Scalar, Scalars};

use super::Hlsl;
use crate::text::{Expressions, Precedence, Printer};

/// For each name, how many functions have it, and the scalars of all their parameters.
pub(super) type Overloads = Vec<(u32, Scalars)>;

/// Whether `expr` gets its type from such literals alone.
fn is_untyped(module: &Module, expr: ExprId) -> bool {
    match module[expr].kind {
        ExprKind::Literal(_) => matches!(module.ty(expr).scalar(), Some(Scalar::I32 | Scalar::F32)),
        ExprKind::Unary(_, operand) | ExprKind::Binary(BinaryOp::ShiftLeft | BinaryOp::ShiftRight, operand, _) => {
            is_untyped(module, operand)
        }
        ExprKind::Binary(op, ..) if op.yields_bool() => false,
        ExprKind::Binary(_, left, right) | ExprKind::Select(_, left, right) => {
            is_untyped(module, left) && is_untyped(module, right)
        }
        ExprKind::Intrinsic(_, arguments) => {
            module.ty(expr).is_scalar() && module[arguments].iter().all(|&argument| is_untyped(module, argument))
        }
        _ => false,
    }
}

impl Hlsl<'_> {
    pub(super) fn function_call(&mut self, function: FunctionId, arguments: &[ExprId]) {
        let module = self.module;
        self.name(module[function].name);
        self.push("(");
        self.list(arguments, |printer, &argument| {
            let needs_type = is_untyped(module, argument) && printer.has_rival(function, argument);
            if needs_type {
                printer.type_name(module.ty(argument));
            }
            printer.parenthesize(needs_type, |printer| printer.expression(argument, Precedence::Any));
        });
        self.push(")");
    }

    /// Whether an overload of `function` might take an untyped `argument` just as readily.
    fn has_rival(&mut self, function: FunctionId, argument: ExprId) -> bool {
        let module = self.module;
        if self.overloads.is_empty() {
            self.overloads.resize(module.symbols.count(), (0, Scalars::empty()));
            for id in module.definitions() {
                let (count, scalars) = &mut self.overloads[module[id].name.index()];
                *count += 1;
                for scalar in module[id].parameters.iter().filter_map(|&parameter| module[parameter].ty.scalar()) {
                    *scalars |= Scalars::of(&[scalar]);
                }
            }
        }
        let (count, scalars) = self.overloads[module[function].name.index()];
        let family = if module.ty(argument).is_of(Scalars::FLOATS) { Scalars::FLOATS } else { Scalars::INTEGERS };
        count > 1 && (scalars & family).bits().count_ones() > 1
    }
}
