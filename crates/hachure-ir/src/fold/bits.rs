//! Built-in functions that look at the bits of a value.

use half::f16;

use super::Numeric;
use crate::{Literal, Op, Scalar, TypeId};

impl Literal {
    /// How a `scalar` with this value lies in memory, in the low bits.
    pub fn to_bits(self, scalar: Scalar) -> u64 {
        match scalar {
            Scalar::F16 => f16::from_f64(self.as_f64()).to_bits().into(),
            Scalar::F32 => (self.as_f64() as f32).to_bits().into(),
            _ => self.as_u64() & u64::MAX >> (64 - scalar.bits()),
        }
    }

    /// The `scalar` that lies in the low bits of `bits`.
    pub fn from_bits(bits: u64, scalar: Scalar) -> Self {
        match scalar {
            Scalar::F16 => Self::float(f16::from_bits(bits as u16).to_f64()),
            Scalar::F32 => Self::float(f32::from_bits(bits as u32).into()),
            _ => Self::integer(bits as i64, scalar),
        }
    }
}

fn bitcast(value: &Numeric, ty: TypeId) -> Option<Numeric> {
    let (from, to) = (value.scalar(), ty.scalar()?);
    let width = |scalar: Scalar| scalar.bits() as usize / 8;
    let bytes: smallvec::SmallVec<[u8; 32]> =
        value.components.iter().flat_map(|it| it.to_bits(from).to_le_bytes().into_iter().take(width(from))).collect();
    let words = bytes.chunks(width(to)).map(|word| word.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte)));
    let cast = Numeric { ty, components: words.map(|bits| Literal::from_bits(bits, to)).collect() };
    // Widening to `f64` quietens a signalling NaN, so that its bits would be lost.
    let kept = !to.is_float()
        || cast
            .components
            .iter()
            .zip(bytes.chunks(width(to)))
            .all(|(component, word)| component.to_bits(to).to_le_bytes().starts_with(word));
    (kept && cast.components.len() == ty.components().into()).then_some(cast)
}

/// The scalar that each component is stored as, if `op` packs floats into a `uint` or unpacks them.
const fn packed_as(op: Op) -> Option<Scalar> {
    Some(match op {
        Op::PackUnorm2x16 | Op::UnpackUnorm2x16 => Scalar::U16,
        Op::PackSnorm2x16 | Op::UnpackSnorm2x16 => Scalar::I16,
        Op::PackHalf2x16 | Op::UnpackHalf2x16 => Scalar::F16,
        Op::PackUnorm4x8 | Op::UnpackUnorm4x8 => Scalar::U8,
        Op::PackSnorm4x8 | Op::UnpackSnorm4x8 => Scalar::I8,
        _ => return None,
    })
}

fn pack_or_unpack(field: Scalar, value: &Numeric, ty: TypeId) -> Numeric {
    let width = field.bits() as usize;
    let scale = f64::from((1 << (field.bits() - u32::from(field.is_signed()))) - 1);
    let least = if field.is_signed() { -1.0 } else { 0.0 };
    if ty == TypeId::UINT {
        let encode = |it: Literal| match field {
            Scalar::F16 => it,
            _ => Literal::integer((it.as_f64().clamp(least, 1.0) * scale).round() as i64, field),
        };
        let word = value.components.iter().rfold(0, |word, &it| word << width | encode(it).to_bits(field));
        return Numeric::from_integers(ty, |_| word.into());
    }
    Numeric::from_floats(ty, |at| {
        let stored = Literal::from_bits(value.at(0).as_u64() >> (at * width), field);
        if field.is_float() { stored.as_f64() } else { (stored.as_i64() as f64 / scale).max(least) }
    })
}

/// The value of `op`, if it is one of these functions.
pub fn evaluate(op: Op, arguments: &[Numeric], ty: TypeId) -> Option<Numeric> {
    let value = &arguments[0];
    let word = |at: usize| value.integer(at) as u32;
    let width = |argument: usize| arguments[argument].integer(0).clamp(0, 32) as u32;
    Some(match op {
        Op::Bitcast => return bitcast(value, ty),
        Op::BitfieldExtract if width(2) == 0 => Numeric::from_integers(ty, |_| 0),
        Op::BitfieldExtract => Numeric::from_integers(ty, |at| {
            let spare = 128 - width(2);
            let raised = value.integer(at) >> width(1) << spare;
            if value.scalar().is_signed() { raised >> spare } else { (raised as u128 >> spare) as i128 }
        }),
        Op::BitfieldInsert => Numeric::from_integers(ty, |at| {
            let mask = ((1 << width(3)) - 1) << width(2);
            value.integer(at) & !mask | arguments[1].integer(at) << width(2) & mask
        }),
        Op::BitfieldReverse => Numeric::from_integers(ty, |at| word(at).reverse_bits().into()),
        Op::BitCount => Numeric::from_integers(ty, |at| word(at).count_ones().into()),
        Op::FindLsb => {
            Numeric::from_integers(ty, |at| if word(at) == 0 { -1 } else { word(at).trailing_zeros().into() })
        }
        Op::FindMsb => Numeric::from_integers(ty, |at| {
            let differing = if value.integer(at) < 0 { !word(at) } else { word(at) };
            differing.checked_ilog2().map_or(-1, i128::from)
        }),
        _ => pack_or_unpack(packed_as(op)?, value, ty),
    })
}
