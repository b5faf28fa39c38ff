//! Numbers, characters and strings as they are written.

use hachure_ir::{ExprFlags, ExprKind, Literal, Scalar, Type, TypeId};
use hachure_source::{Result, Token, TokenKind, bail};

use super::{
    Parser,
    types::{Flavor, Ty, Value},
};
use crate::shared::{Magnitude, Number};

impl Parser<'_> {
    pub(super) fn number(&mut self, token: Token) -> Result<Value> {
        let text = self.sources.spelling(token);
        let Number { magnitude, suffix } = binary_number(text).map_or_else(|| Number::parse(text, token.span), Ok)?;
        let is = |spellings: &[&str]| spellings.iter().any(|spelling| suffix.eq_ignore_ascii_case(spelling));
        self.module.span = token.span;
        let (value, scalar, flavor) = match magnitude {
            Magnitude::Integer { value, radix } => {
                let (fits_int, fits_uint) = (i32::try_from(value).is_ok(), u32::try_from(value).is_ok());
                let (scalar, flavor) = match () {
                    _ if suffix.is_empty() && fits_int => (Scalar::I32, Flavor::Literal),
                    _ if suffix.is_empty() => (smallest_for(value as i64), Flavor::Literal),
                    _ if is(&["u", "ul", "lu"]) && fits_uint => (Scalar::U32, Flavor::Plain),
                    _ if is(&["l"]) && fits_uint => (if fits_int { Scalar::I32 } else { Scalar::U32 }, Flavor::Plain),
                    _ if is(&["u", "ul", "lu", "ull", "llu"]) => (Scalar::U64, Flavor::Plain),
                    _ if is(&["l", "ll"]) => (Scalar::I64, Flavor::Plain),
                    _ => bail!(token.span, "`{suffix}` is not a suffix of integers"),
                };
                let spelling = if matches!(radix, 2 | 16) { ExprFlags::HEXADECIMAL } else { ExprFlags::empty() };
                let (kind, ty) = (ExprKind::Literal(Literal::integer(value as i64, scalar)), TypeId::of(scalar));
                return Ok(Value::new(self.module.add_spelled(kind, ty, spelling), Ty::new(ty, flavor)));
            }
            Magnitude::Float(value) if suffix.is_empty() => (value, Scalar::F32, Flavor::Literal),
            Magnitude::Float(value) if is(&["f"]) => (value, Scalar::F32, Flavor::Plain),
            Magnitude::Float(value) if is(&["l"]) => (value, Scalar::F64, Flavor::Plain),
            Magnitude::Float(value) if is(&["h"]) && self.options.native_16_bit_types => {
                (value, Scalar::F16, Flavor::Plain)
            }
            Magnitude::Float(value) if is(&["h"]) => (value, Scalar::F32, Flavor::Half),
            Magnitude::Float(_) if is(&["#INF", "#INFf"]) => (f64::INFINITY, Scalar::F32, Flavor::Literal),
            Magnitude::Float(_) => bail!(token.span, "`{suffix}` is not a suffix of floating-point numbers"),
        };
        Ok(Value::new(self.module.literal(Literal::float(value), scalar), Ty::new(TypeId::of(scalar), flavor)))
    }

    /// An integer without a suffix.
    pub(super) fn literal_integer(&mut self, value: i64) -> Value {
        let scalar = smallest_for(value);
        Value::new(
            self.module.literal(Literal::integer(value, scalar), scalar),
            Ty::new(TypeId::of(scalar), Flavor::Literal),
        )
    }

    pub(super) fn character(&mut self, token: Token) -> Result<Value> {
        let code = match *self.sources.spelling(token).as_bytes() {
            [_, b'\\', b'n', _] => b'\n',
            [_, b'\\', b't', _] => b'\t',
            [_, b'\\', b'r', _] => b'\r',
            [_, b'\\', digit @ b'0'..=b'7', _] => digit - b'0',
            [_, b'\\', code @ (b'\\' | b'\'' | b'"'), _] | [_, code, _] => code,
            _ => bail!(token.span, "this is not one plain character"),
        };
        self.module.span = token.span;
        Ok(self.literal_integer(code.into()))
    }

    /// A string, joined with those that follow it.
    pub(super) fn string(&mut self) -> Value {
        let (start, mut text) = (self.peek().span, String::new());
        while self.at(TokenKind::String) {
            let token = self.advance();
            let quoted = self.sources.spelling(token);
            text.push_str(quoted.get(1..quoted.len() - 1).unwrap_or_default());
        }
        self.since(start);
        let (text, ty) = (self.module.symbols.intern(&text), self.module.types.intern(Type::String));
        Value::new(self.module.add(ExprKind::String(text), ty), ty.into())
    }
}

/// `0b101`, which GLSL lacks.
fn binary_number(text: &str) -> Option<Number<'_>> {
    let rest = text.strip_prefix('0')?.strip_prefix(['b', 'B'])?;
    let suffix = rest.trim_start_matches(['0', '1']);
    let value = u64::from_str_radix(&rest[..rest.len() - suffix.len()], 2).ok()?;
    Some(Number { magnitude: Magnitude::Integer { value, radix: 2 }, suffix })
}

/// Literal integers have 64 bits, but are held in the smallest type that has their value.
pub fn smallest_for(value: i64) -> Scalar {
    match (i32::try_from(value), u32::try_from(value)) {
        (Ok(_), _) => Scalar::I32,
        (_, Ok(_)) => Scalar::U32,
        _ => Scalar::I64,
    }
}
