//! Overloads in the notation of the GLSL specification, where `genType` stands for a family of types.

use crate::{Availability, Direction, Scalar, Scalars, TypeId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum ScalarRule {
    /// The signature's scalar.
    Generic,
    Fixed(Scalar),
    /// Not a numeric type: whoever builds the call checks it.
    Other,
    Void,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum ShapeRule {
    /// The signature's scalar or vector.
    Generic,
    /// The same, but no scalar.
    Vector,
    Fixed(u8),
    FixedMatrix(u8, u8),
    /// The signature's matrix.
    Matrix,
    /// The same, but only a square one.
    Square,
    Transposed,
    /// A vector with one component for each column of the signature's matrix.
    MatrixRow,
}

/// The type of a parameter or result, in terms of an [`Instance`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pattern {
    scalar: ScalarRule,
    shape: ShapeRule,
    /// Which way the argument goes.
    pub direction: Direction,
    /// Whether the argument must be a constant expression.
    pub constant: bool,
}

/// A choice for what a signature leaves open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instance {
    /// The scalar of `genType`.
    pub scalar: Scalar,
    rows: u8,
    columns: u8,
}

/// A family of overloads.
#[derive(Debug)]
pub struct Signature {
    /// The scalars that `genType` ranges over.
    pub scalars: Scalars,
    /// The result.
    pub result: Pattern,
    /// The parameters.
    pub parameters: &'static [Pattern],
    /// Where GLSL has these overloads, given that it has their types.
    pub availability: Availability,
}

impl Pattern {
    /// Whether this stands for a type that isn't numeric, and that the signature doesn't name.
    pub fn is_other(self) -> bool {
        self.scalar == ScalarRule::Other
    }

    /// The type in one overload. It is `VOID` where [`Self::is_other`].
    #[inline]
    pub fn ty(self, instance: Instance) -> TypeId {
        let scalar = match self.scalar {
            ScalarRule::Generic => instance.scalar,
            ScalarRule::Fixed(scalar) => scalar,
            ScalarRule::Other | ScalarRule::Void => return TypeId::VOID,
        };
        match self.shape {
            ShapeRule::Generic | ShapeRule::Vector => TypeId::vector(scalar, instance.rows),
            ShapeRule::Fixed(size) => TypeId::vector(scalar, size),
            ShapeRule::FixedMatrix(columns, rows) => TypeId::matrix(scalar, columns, rows),
            ShapeRule::Matrix | ShapeRule::Square => TypeId::matrix(scalar, instance.columns, instance.rows),
            ShapeRule::Transposed => TypeId::matrix(scalar, instance.rows, instance.columns),
            ShapeRule::MatrixRow => TypeId::vector(scalar, instance.columns),
        }
    }
}

impl Signature {
    /// The overload whose sizes suit `arguments`, with the scalar of the first generic one. Nothing else is checked.
    #[inline]
    pub fn instance(&self, arguments: &[TypeId]) -> Option<Instance> {
        if arguments.len() != self.parameters.len() {
            return None;
        }
        let mut instance = Instance { scalar: Scalar::F32, rows: 1, columns: 1 };
        for (pattern, &ty) in self.parameters.iter().zip(arguments).rev() {
            if pattern.scalar == ScalarRule::Generic {
                instance.scalar = ty.scalar()?;
            }
            match pattern.shape {
                ShapeRule::Vector | ShapeRule::MatrixRow if !ty.is_vector() => return None,
                ShapeRule::Square if ty.rows() != ty.columns() => return None,
                ShapeRule::Generic | ShapeRule::Vector => instance.rows = ty.rows(),
                ShapeRule::MatrixRow => instance.columns = ty.rows(),
                ShapeRule::Matrix | ShapeRule::Square => (instance.columns, instance.rows) = (ty.columns(), ty.rows()),
                _ => {}
            }
        }
        Some(instance)
    }

    /// The overload that takes exactly `arguments`.
    #[inline]
    pub fn exact(&self, arguments: &[TypeId]) -> Option<Instance> {
        let instance = self.instance(arguments).filter(|instance| self.scalars.has(instance.scalar))?;
        let fits = |(pattern, &ty): (&Pattern, &TypeId)| pattern.is_other() || pattern.ty(instance) == ty;
        self.parameters.iter().zip(arguments).all(fits).then_some(instance)
    }
}

/// The words that the table is written in.
#[expect(non_upper_case_globals, reason = "they are the specification's")]
pub(super) mod notation {
    use super::{Direction, Pattern, Scalar::*, ScalarRule as T, ShapeRule as S};

    macro_rules! words {
        ($($word:ident = $scalar:expr, $shape:expr;)*) => {
            $(pub const $word: Pattern = Pattern { scalar: $scalar, shape: $shape, direction: Direction::In, constant: false };)*
        };
    }

    words! {
        genType = T::Generic, S::Generic;
        genBType = T::Fixed(Bool), S::Generic;
        genIType = T::Fixed(I32), S::Generic;
        scalar = T::Generic, S::Fixed(1);
        vec = T::Generic, S::Vector;
        bvec = T::Fixed(Bool), S::Vector;
        gvec2 = T::Generic, S::Fixed(2);
        gvec3 = T::Generic, S::Fixed(3);
        mat = T::Generic, S::Matrix;
        square = T::Generic, S::Square;
        transposed = T::Generic, S::Transposed;
        row = T::Generic, S::MatrixRow;
        bool = T::Fixed(Bool), S::Fixed(1);
        int = T::Fixed(I32), S::Fixed(1);
        uint = T::Fixed(U32), S::Fixed(1);
        uint64 = T::Fixed(U64), S::Fixed(1);
        float = T::Fixed(F32), S::Fixed(1);
        vec2 = T::Fixed(F32), S::Fixed(2);
        vec3 = T::Fixed(F32), S::Fixed(3);
        vec4 = T::Fixed(F32), S::Fixed(4);
        uvec4 = T::Fixed(U32), S::Fixed(4);
        mat4x3 = T::Fixed(F32), S::FixedMatrix(4, 3);
        other = T::Other, S::Fixed(1);
        void = T::Void, S::Fixed(1);
    }

    pub const fn out(pattern: Pattern) -> Pattern {
        Pattern { direction: Direction::Out, ..pattern }
    }

    pub const fn inout(pattern: Pattern) -> Pattern {
        Pattern { direction: Direction::InOut, ..pattern }
    }

    pub const fn constant(pattern: Pattern) -> Pattern {
        Pattern { constant: true, ..pattern }
    }
}
