//! The built-in functions that fold.

use super::{Numeric, algebra, bits, operators::binary};
use crate::{BinaryOp, Literal, Op, TypeId};

/// The value of `op`, whose result is a `ty`.
pub fn evaluate(op: Op, arguments: &[Numeric], ty: TypeId) -> Option<Numeric> {
    let (x, y, z) = (arguments.first()?, arguments.get(1).or(arguments.first())?, arguments.last()?);
    if let Some(formula) = op.row().formula.filter(|_| x.scalar().is_float()) {
        return Some(Numeric::from_floats(ty, |at| formula(&[x.float(at), y.float(at), z.float(at)])));
    }
    let dot = |left: &Numeric, right: &Numeric| algebra::dot(left, right).as_f64();
    Some(match op {
        Op::Abs => Numeric::from_integers(ty, |at| x.integer(at).abs()),
        Op::Sign => Numeric::from_integers(ty, |at| x.integer(at).signum()),
        Op::Min => Numeric::from_integers(ty, |at| x.integer(at).min(y.integer(at))),
        Op::Max => Numeric::from_integers(ty, |at| x.integer(at).max(y.integer(at))),
        Op::Clamp => Numeric::from_integers(ty, |at| x.integer(at).max(y.integer(at)).min(z.integer(at))),
        Op::Pick => Numeric::from_fn(ty, |at| if z.at(at).as_bool() { y.at(at) } else { x.at(at) }),
        Op::IsNan => Numeric::from_bools(ty, |at| x.float(at).is_nan()),
        Op::IsInf => Numeric::from_bools(ty, |at| x.float(at).is_infinite()),
        Op::Ldexp => Numeric::from_floats(ty, |at| {
            // In three steps, since the power alone may be out of range where the result is not.
            let exponent = y.integer(at).clamp(-3000, 3000) as i32;
            x.float(at) * 2f64.powi(exponent / 3) * 2f64.powi(exponent / 3) * 2f64.powi(exponent - exponent / 3 * 2)
        }),

        Op::Length => Numeric::from_floats(ty, |_| dot(x, x).sqrt()),
        Op::Distance => return evaluate(Op::Length, &[binary(BinaryOp::Subtract, x, y, x.ty)], ty),
        Op::Dot => Numeric::from_fn(ty, |_| algebra::dot(x, y)),
        Op::Cross => Numeric::from_floats(ty, |at| {
            let (next, last) = ((at + 1) % 3, (at + 2) % 3);
            x.float(next) * y.float(last) - x.float(last) * y.float(next)
        }),
        Op::Normalize => Numeric::from_floats(ty, |at| x.float(at) / dot(x, x).sqrt()),
        Op::FaceForward => Numeric::from_floats(ty, |at| if dot(z, y) < 0.0 { x.float(at) } else { -x.float(at) }),
        Op::Reflect => Numeric::from_floats(ty, |at| x.float(at) - 2.0 * dot(y, x) * y.float(at)),
        Op::Refract => Numeric::from_floats(ty, |at| {
            let (eta, cosine) = (z.float(0), dot(y, x));
            let k = 1.0 - eta * eta * (1.0 - cosine * cosine);
            if k < 0.0 { 0.0 } else { eta * x.float(at) - (eta * cosine + k.sqrt()) * y.float(at) }
        }),
        Op::OuterProduct => Numeric::from_cells(ty, |column, row| Literal::float(x.float(row) * y.float(column))),
        Op::Transpose => Numeric::from_cells(ty, |column, row| x.cell(row, column)),
        Op::Determinant => Numeric::from_floats(ty, |_| algebra::determinant(x)),
        Op::Inverse => algebra::inverse(x),

        Op::LessThan => binary(BinaryOp::Less, x, y, ty),
        Op::LessThanEqual => binary(BinaryOp::LessEqual, x, y, ty),
        Op::GreaterThan => binary(BinaryOp::Greater, x, y, ty),
        Op::GreaterThanEqual => binary(BinaryOp::GreaterEqual, x, y, ty),
        Op::Equal => binary(BinaryOp::Equal, x, y, ty),
        Op::NotEqual => binary(BinaryOp::NotEqual, x, y, ty),
        Op::BothTrue => binary(BinaryOp::And, x, y, ty),
        Op::EitherTrue => binary(BinaryOp::Or, x, y, ty),
        Op::Any => Numeric::from_bools(ty, |_| x.components.iter().any(|it| it.as_bool())),
        Op::All => Numeric::from_bools(ty, |_| x.components.iter().all(|it| it.as_bool())),
        _ => return bits::evaluate(op, arguments, ty),
    })
}
