//! Scalars, vectors and matrices. Their handles are fixed, so asking about them needs no table.

use crate::TypeId;

/// The type of one component.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "named as in Rust")]
pub enum Scalar {
    Bool,
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    F32,
    F64,
}

impl Scalar {
    /// Every scalar, from the narrowest integer to the widest float.
    pub const ALL: [Self; 12] = {
        use Scalar::*;
        [Bool, I8, U8, I16, U16, I32, U32, I64, U64, F16, F32, F64]
    };

    /// The width in a buffer, where a bool takes 32 bits.
    pub const fn bits(self) -> u32 {
        [32, 8, 8, 16, 16, 32, 32, 64, 64, 16, 32, 64][self as usize]
    }

    /// Whether this is a floating-point type.
    pub const fn is_float(self) -> bool {
        Scalars::FLOATS.has(self)
    }

    /// Whether this is a signed or unsigned integer.
    pub const fn is_integer(self) -> bool {
        Scalars::INTEGERS.has(self)
    }

    /// Whether this is a signed integer.
    pub const fn is_signed(self) -> bool {
        Scalars::SIGNED.has(self)
    }

    /// Whether this is an unsigned integer.
    pub const fn is_unsigned(self) -> bool {
        Scalars::UNSIGNED.has(self)
    }

    /// The signed integer of the same width.
    pub const fn signed(self) -> Self {
        [Self::I8, Self::I16, Self::I32, Self::I64][self.bits().ilog2() as usize - 3]
    }

    /// The unsigned integer of the same width.
    pub const fn unsigned(self) -> Self {
        Self::ALL[self.signed() as usize + 1]
    }
}

bitflags::bitflags! {
    /// A set of [`Scalar`]s.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Scalars: u16 {
        /// `bool`.
        const BOOL = Self::of(&[Scalar::Bool]).bits();
        /// `int` of every width.
        const SIGNED = Self::of(&[Scalar::I8, Scalar::I16, Scalar::I32, Scalar::I64]).bits();
        /// `uint` of every width.
        const UNSIGNED = Self::SIGNED.bits() << 1;
        /// Signed and unsigned integers.
        const INTEGERS = Self::SIGNED.bits() | Self::UNSIGNED.bits();
        /// Floats of every width.
        const FLOATS = Self::of(&[Scalar::F16, Scalar::F32, Scalar::F64]).bits();
        /// Everything but `bool`.
        const NUMBERS = Self::INTEGERS.bits() | Self::FLOATS.bits();
    }
}

impl Scalars {
    /// The set of these scalars.
    pub const fn of(scalars: &[Scalar]) -> Self {
        match scalars {
            [] => Self::from_bits_retain(0),
            [first, rest @ ..] => Self::from_bits_retain(1 << *first as u16 | Self::of(rest).bits()),
        }
    }

    /// Whether `scalar` is in the set.
    #[inline]
    pub const fn has(self, scalar: Scalar) -> bool {
        self.bits() & 1 << scalar as u16 != 0
    }
}

/// How the components of a numeric type are arranged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// One component.
    Scalar,
    /// Two to four components.
    Vector(u8),
    /// `columns` vectors of `rows` components; indexing yields a column. HLSL's `floatRxC` has R columns of C rows.
    ///
    /// Only HLSL has matrices of integers or bools, or with a side of 1. A column of one row is a scalar.
    Matrix {
        /// How many vectors.
        columns: u8,
        /// The length of each.
        rows: u8,
    },
}

/// Handles from one scalar's first type to the next one's: 4 vectors, 16 matrices, and a gap.
const STRIDE: usize = 32;

impl TypeId {
    /// The first handle that isn't numeric.
    pub(crate) const NUMERIC_END: usize = Scalar::ALL.len() * STRIDE;
    /// No value.
    pub const VOID: Self = Self::new(Self::NUMERIC_END);
    /// `bool`.
    pub const BOOL: Self = Self::of(Scalar::Bool);
    /// `int`.
    pub const INT: Self = Self::of(Scalar::I32);
    /// `uint`.
    pub const UINT: Self = Self::of(Scalar::U32);
    /// `float`.
    pub const FLOAT: Self = Self::of(Scalar::F32);
    /// `vec2`.
    pub const VEC2: Self = Self::vector(Scalar::F32, 2);
    /// `vec3`.
    pub const VEC3: Self = Self::vector(Scalar::F32, 3);
    /// `vec4`.
    pub const VEC4: Self = Self::vector(Scalar::F32, 4);

    /// A scalar type.
    #[inline]
    pub const fn of(scalar: Scalar) -> Self {
        Self::vector(scalar, 1)
    }

    /// A vector of 2 to 4 components, or the scalar if `size` is 1.
    #[inline]
    pub const fn vector(scalar: Scalar, size: u8) -> Self {
        debug_assert!(matches!(size, 1..=4));
        Self::new(scalar as usize * STRIDE + size as usize - 1)
    }

    /// A matrix with sides of 1 to 4.
    #[inline]
    pub const fn matrix(scalar: Scalar, columns: u8, rows: u8) -> Self {
        debug_assert!(matches!((columns, rows), (1..=4, 1..=4)));
        Self::new(scalar as usize * STRIDE + 4 * columns as usize + rows as usize - 1)
    }

    /// The component type of a scalar, vector or matrix.
    #[inline]
    pub const fn scalar(self) -> Option<Scalar> {
        if self.is_numeric() { Some(Scalar::ALL[self.index() / STRIDE]) } else { None }
    }

    /// The shape of a scalar, vector or matrix.
    #[inline]
    pub const fn shape(self) -> Option<Shape> {
        match (self.index() % STRIDE) as u8 {
            _ if !self.is_numeric() => None,
            0 => Some(Shape::Scalar),
            code @ 1..4 => Some(Shape::Vector(code + 1)),
            code => Some(Shape::Matrix { columns: code / 4, rows: code % 4 + 1 }),
        }
    }

    /// Whether this is a scalar, vector or matrix, of any scalar including `bool`.
    #[inline]
    pub const fn is_numeric(self) -> bool {
        self.index() < Self::NUMERIC_END
    }

    /// Whether this is a single component.
    #[inline]
    pub const fn is_scalar(self) -> bool {
        matches!(self.shape(), Some(Shape::Scalar))
    }

    /// Whether this is a vector.
    #[inline]
    pub const fn is_vector(self) -> bool {
        matches!(self.shape(), Some(Shape::Vector(_)))
    }

    /// Whether this is a matrix.
    #[inline]
    pub const fn is_matrix(self) -> bool {
        matches!(self.shape(), Some(Shape::Matrix { .. }))
    }

    /// Whether this is a scalar, vector or matrix of one of `scalars`.
    #[inline]
    pub const fn is_of(self, scalars: Scalars) -> bool {
        matches!(self.scalar(), Some(scalar) if scalars.has(scalar))
    }

    /// The size of a vector or of a matrix's column, and 1 for anything else.
    #[inline]
    pub const fn rows(self) -> u8 {
        if self.is_numeric() { (self.index() % 4) as u8 + 1 } else { 1 }
    }

    /// The columns of a matrix, and 1 for anything else.
    #[inline]
    pub const fn columns(self) -> u8 {
        if self.is_matrix() { (self.index() % STRIDE / 4) as u8 } else { 1 }
    }

    /// How many scalars a numeric type has.
    #[inline]
    pub const fn components(self) -> u8 {
        self.rows() * self.columns()
    }

    /// The same shape, of another scalar.
    #[inline]
    pub const fn with_scalar(self, scalar: Scalar) -> Self {
        debug_assert!(self.is_numeric());
        Self::new(scalar as usize * STRIDE + self.index() % STRIDE)
    }

    /// A vector of this numeric type's scalar, or the scalar itself if `size` is 1.
    #[inline]
    pub const fn with_size(self, size: u8) -> Self {
        debug_assert!(self.is_numeric() && matches!(size, 1..=4));
        Self::new(self.index() / STRIDE * STRIDE + size as usize - 1)
    }

    /// The type of a matrix's column.
    #[inline]
    pub const fn column(self) -> Self {
        self.with_size(self.rows())
    }

    /// The type of one component.
    #[inline]
    pub const fn component(self) -> Self {
        self.with_size(1)
    }
}
