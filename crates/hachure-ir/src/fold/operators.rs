//! Operators, conversions and changes of shape.

use std::cmp::Ordering;

use super::{Numeric, algebra};
use crate::{BinaryOp, ExprKind, Literal, Scalar, TypeId, UnaryOp};

/// The value of an expression of type `ty` whose only operand has the value `operand`.
pub fn unary(kind: ExprKind, operand: &Numeric, ty: TypeId) -> Numeric {
    match kind {
        ExprKind::Swizzle(_, swizzle) => Numeric::from_fn(ty, |at| operand.at(swizzle.components()[at].into())),
        ExprKind::Unary(UnaryOp::Negate, _) if operand.scalar().is_float() => {
            Numeric::from_floats(ty, |at| -operand.float(at))
        }
        ExprKind::Unary(UnaryOp::Negate, _) => Numeric::from_integers(ty, |at| -operand.integer(at)),
        ExprKind::Unary(UnaryOp::Complement, _) => Numeric::from_integers(ty, |at| !operand.integer(at)),
        ExprKind::Unary(UnaryOp::Not, _) => Numeric::from_bools(ty, |at| !operand.at(at).as_bool()),
        ExprKind::Diagonal(_) => Numeric::diagonal(ty, operand.at(0)),
        ExprKind::Resize(_) => Numeric::from_cells(ty, |column, row| {
            if column < operand.ty.columns().into() && row < operand.ty.rows().into() {
                operand.cell(column, row)
            } else {
                Literal::bool(column == row).convert(Scalar::Bool, operand.scalar())
            }
        }),
        _ => operand.converted(ty),
    }
}

/// The value of an operator. `Equal` and `NotEqual` work on each component here, like the other comparisons.
pub fn binary(op: BinaryOp, left: &Numeric, right: &Numeric, ty: TypeId) -> Numeric {
    let compare =
        |holds: fn(Ordering) -> bool| Numeric::from_bools(ty, |at| left.compare(right, at).is_some_and(holds));
    match op {
        BinaryOp::MatrixProduct => algebra::product(left, right, ty),
        BinaryOp::Equal => compare(Ordering::is_eq),
        BinaryOp::NotEqual => Numeric::from_bools(ty, |at| left.compare(right, at) != Some(Ordering::Equal)),
        BinaryOp::Less => compare(Ordering::is_lt),
        BinaryOp::LessEqual => compare(Ordering::is_le),
        BinaryOp::Greater => compare(Ordering::is_gt),
        BinaryOp::GreaterEqual => compare(Ordering::is_ge),
        _ => Numeric::from_fn(ty, |at| arithmetic(op, left.at(at), right.at(at), left.scalar())),
    }
}

/// An arithmetic, bitwise or logical operator on two components of type `scalar`.
pub fn arithmetic(op: BinaryOp, left: Literal, right: Literal, scalar: Scalar) -> Literal {
    use BinaryOp::*;
    if scalar.is_float() {
        let (a, b) = (left.as_f64(), right.as_f64());
        let exact = match op {
            Add => a + b,
            Subtract => a - b,
            Multiply => a * b,
            Divide => a / b,
            _ => a % b,
        };
        return Literal::float(exact).rounded(scalar);
    }
    let widen = |it: Literal| if scalar.is_signed() { i128::from(it.as_i64()) } else { i128::from(it.as_u64()) };
    let (a, b, shift) = (widen(left), widen(right), right.as_u64() % u64::from(scalar.bits()));
    let greatest = (1 << (scalar.bits() - u32::from(scalar.is_signed()))) - 1;
    let exact = match op {
        Add => a + b,
        Subtract => a - b,
        Multiply => a.wrapping_mul(b),
        Divide => a.checked_div(b).unwrap_or(greatest),
        ShiftLeft => a << shift,
        ShiftRight => a >> shift,
        BitAnd | And => a & b,
        BitOr | Or => a | b,
        BitXor | Xor => a ^ b,
        _ => a.checked_rem(b).unwrap_or(a),
    };
    Literal::integer(exact as i64, scalar)
}
