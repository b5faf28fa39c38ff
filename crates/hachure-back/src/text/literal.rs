//! Numbers, in the shortest form that reads back as the same value.

use std::fmt::Write;

use hachure_ir::{Expr, ExprFlags, Literal, Scalar, TypeId};

use super::{Expressions, Precedence, Printer};

/// Writes `value`, the literal that `expr` is.
pub(super) fn write<'m>(printer: &mut impl Printer<'m>, expr: &Expr, value: Literal, context: Precedence) {
    let scalar = expr.ty.scalar().unwrap_or(Scalar::Bool);
    if scalar == Scalar::Bool {
        return printer.push(if value.as_bool() { "true" } else { "false" });
    }
    if scalar.is_float() && !value.rounded(scalar).as_f64().is_finite() {
        return printer.non_finite(value.rounded(scalar).as_f64(), scalar);
    }
    let suffix = printer.literal_suffix(scalar);
    // The least integer has no literal, since its digits alone are out of range.
    let greatest = i64::MAX >> (64 - scalar.bits());
    let is_least = scalar.is_signed() && value.as_i64() < -greatest;
    let parenthesized = suffix.is_none() || is_least && context > Precedence::Sum || context == Precedence::Postfix;
    if suffix.is_none() {
        printer.type_name(TypeId::of(scalar));
    }
    printer.parenthesize(parenthesized, |printer| {
        if scalar.is_float() {
            float(&mut printer.out, value.as_f64(), scalar);
        } else if scalar.is_signed() && value.as_i64() < 0 {
            printer.number(value.as_i64().max(-greatest));
        } else if expr.flags.contains(ExprFlags::HEXADECIMAL) {
            let _infallible = write!(printer.out, "{:#X}", value.as_u64());
        } else {
            printer.number(value.as_u64());
        }
        printer.push(suffix.unwrap_or_default());
        if is_least {
            printer.push(" - 1");
            printer.push(suffix.unwrap_or_default());
        }
    });
}

fn float(out: &mut String, value: f64, scalar: Scalar) {
    let digit = value as u8;
    if digit < 10 && f64::from(digit).to_bits() == value.to_bits() {
        out.push(char::from(b'0' + digit));
        return out.push_str(".0");
    }
    let mut buffer = ryu::Buffer::new();
    // A value that is exact in 32 bits was computed, or is short. Any other still has the digits that the source wrote.
    let narrow = value as f32;
    let is_narrow = scalar != Scalar::F64 && (f64::from(narrow) == value || narrow == 0.0);
    out.push_str(if is_narrow { buffer.format_finite(narrow) } else { buffer.format_finite(value) });
}
