//! The built-in functions that have no row of their own in the IR, since it says the same in another way.

use hachure_ir::{Api, Availability as A, Extension::*, Op, Scalar, Scalar::*, Scalars, Stage, TypeId};
use hachure_source::WordTable;
use smallvec::{SmallVec, smallvec};

use super::features::*;

/// The IR's functions that GLSL calls `name`.
#[inline]
pub fn ops(name: &str) -> SmallVec<[Op; 2]> {
    match Op::from_glsl_name(name) {
        Some(Op::Atan) => smallvec![Op::Atan, Op::Atan2],
        Some(Op::Mix) => smallvec![Op::Mix, Op::Pick],
        op => op.into_iter().collect(),
    }
}

/// What such a function does.
#[derive(Clone, Copy)]
pub enum Kind {
    Not,
    ComponentProduct,
    FixedTransform,
    /// A vote, under the name that GLSL 460 gave it.
    Vote(Op),
    /// `noise1` to `noise4`, which GLSL 440 defines as zero.
    Noise,
    /// Reinterprets each component.
    Bits(Scalar, Scalar),
    /// Reinterprets a whole vector or scalar.
    Whole(TypeId, TypeId),
    /// Reinterprets integers, keeping their signedness, as ones of this width: a scalar of them if it is the wider.
    Repack(u32),
}

pub struct Alias {
    pub kind: Kind,
    /// The size of the result of `Noise`.
    size: u8,
    pub availability: A,
}

impl Alias {
    /// The type of every parameter and of the result, for the overload that is nearest to `arguments`.
    pub fn typed(&self, arguments: &[TypeId]) -> Option<(TypeId, TypeId)> {
        Some(match (self.kind, arguments) {
            (Kind::FixedTransform, []) => (TypeId::VOID, TypeId::VEC4),
            (Kind::Vote(_), [_]) => (TypeId::BOOL, TypeId::BOOL),
            (Kind::Not, &[ty]) if ty.is_vector() => (ty.with_scalar(Bool), ty.with_scalar(Bool)),
            (Kind::ComponentProduct, &[a, b]) if a.is_matrix() => {
                (a.with_scalar(a.scalar().max(b.scalar())?), a.with_scalar(a.scalar().max(b.scalar())?))
            }
            (Kind::Noise, &[ty]) => (TypeId::vector(F32, ty.rows()), TypeId::vector(F32, self.size)),
            (Kind::Bits(from, to), &[ty]) => (TypeId::vector(from, ty.rows()), TypeId::vector(to, ty.rows())),
            (Kind::Whole(from, to), [_]) => (from, to),
            (Kind::Repack(width), &[ty]) if ty.is_of(Scalars::INTEGERS) => {
                let from = ty.scalar()?;
                let to = Scalar::ALL
                    .into_iter()
                    .find(|it| it.is_integer() && it.bits() == width && it.is_signed() == from.is_signed())?;
                let bits = from.bits() * u32::from(ty.rows());
                let size = (bits / width) as u8;
                let fits = bits % width == 0 && matches!(size, 1..=4) && (size == 1) != ty.is_scalar();
                fits.then(|| (ty, TypeId::vector(to, size)))?
            }
            _ => return None,
        })
    }
}

pub fn look_up(name: &str) -> Option<&'static Alias> {
    ALIASES.get(name)
}

static ALIASES: WordTable<Alias, 128> = {
    use Kind::*;

    const fn pack(from: Scalar, size: u8, to: Scalar) -> Kind {
        Whole(TypeId::vector(from, size), TypeId::of(to))
    }
    const fn unpack(from: Scalar, size: u8, to: Scalar) -> Kind {
        Whole(TypeId::of(from), TypeId::vector(to, size))
    }
    const ENCODING: A = A::since(330, 300).or(&[ARB_shader_bit_encoding, ARB_gpu_shader5]);
    const NOISE: A = DESKTOP.under(Api::OpenGl);
    const REPACK: A = A::with(&[
        EXT_shader_explicit_arithmetic_types_int8,
        EXT_shader_explicit_arithmetic_types_int16,
        EXT_shader_explicit_arithmetic_types_int64,
    ]);
    macro_rules! aliases {
        ($($name:literal $kind:expr, $availability:expr $(, $size:literal)?;)*) => {
            &[$(($name, Alias { kind: $kind, size: [$($size,)? 0][0], availability: $availability })),*]
        };
    }
    const ROWS: &[(&str, Alias)] = aliases! {
        "not" Not, ALWAYS;
        "matrixCompMult" ComponentProduct, ALWAYS;
        "ftransform" FixedTransform, DESKTOP.until(140, 0).under(Api::OpenGl).only(&[Stage::Vertex]);
        "anyInvocation" Vote(Op::AnyInvocation), A::desktop(460);
        "allInvocations" Vote(Op::AllInvocations), A::desktop(460);
        "allInvocationsEqual" Vote(Op::AllInvocationsEqual), A::desktop(460);
        "noise1" Noise, NOISE, 1;
        "noise2" Noise, NOISE, 2;
        "noise3" Noise, NOISE, 3;
        "noise4" Noise, NOISE, 4;
        "floatBitsToInt" Bits(F32, I32), ENCODING;
        "floatBitsToUint" Bits(F32, U32), ENCODING;
        "intBitsToFloat" Bits(I32, F32), ENCODING;
        "uintBitsToFloat" Bits(U32, F32), ENCODING;
        "doubleBitsToInt64" Bits(F64, I64), INT64;
        "doubleBitsToUint64" Bits(F64, U64), INT64;
        "int64BitsToDouble" Bits(I64, F64), INT64;
        "uint64BitsToDouble" Bits(U64, F64), INT64;
        "float16BitsToInt16" Bits(F16, I16), INT16;
        "float16BitsToUint16" Bits(F16, U16), INT16;
        "halfBitsToInt16" Bits(F16, I16), INT16;
        "halfBitsToUint16" Bits(F16, U16), INT16;
        "int16BitsToFloat16" Bits(I16, F16), INT16;
        "uint16BitsToFloat16" Bits(U16, F16), INT16;
        "int16BitsToHalf" Bits(I16, F16), INT16;
        "uint16BitsToHalf" Bits(U16, F16), INT16;
        "packDouble2x32" pack(U32, 2, F64), DOUBLE;
        "unpackDouble2x32" unpack(F64, 2, U32), DOUBLE;
        "packInt2x32" pack(I32, 2, I64), INT64;
        "unpackInt2x32" unpack(I64, 2, I32), INT64;
        "packUint2x32" pack(U32, 2, U64), INT64;
        "unpackUint2x32" unpack(U64, 2, U32), INT64;
        "packFloat2x16" pack(F16, 2, U32), FLOAT16;
        "unpackFloat2x16" unpack(U32, 2, F16), FLOAT16;
        "packInt2x16" pack(I16, 2, I32), INT16;
        "unpackInt2x16" unpack(I32, 2, I16), INT16;
        "packUint2x16" pack(U16, 2, U32), INT16;
        "unpackUint2x16" unpack(U32, 2, U16), INT16;
        "packInt4x16" pack(I16, 4, I64), INT16;
        "unpackInt4x16" unpack(I64, 4, I16), INT16;
        "packUint4x16" pack(U16, 4, U64), INT16;
        "unpackUint4x16" unpack(U64, 4, U16), INT16;
        "pack16" Repack(16), REPACK;
        "pack32" Repack(32), REPACK;
        "pack64" Repack(64), REPACK;
        "unpack8" Repack(8), REPACK;
        "unpack16" Repack(16), REPACK;
        "unpack32" Repack(32), REPACK;
    };
    WordTable::new(ROWS)
};
