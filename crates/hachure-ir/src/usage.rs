//! What a module's expressions use, recorded as they are built, so that a pass with nothing to do costs nothing.

use crate::{Arena, BinaryOp, Expr, ExprId, ExprKind, Op, Operands, Scalars, TextureOp, TypeId, UnaryOp};

bitflags::bitflags! {
    /// Kinds of expression and statement that some target lacks.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Constructs: u32 {
        /// A call of a function that the module defines.
        const CALL = 1 << 0;
        /// `==` or `!=` on structs or arrays.
        const AGGREGATE_COMPARISON = 1 << 1;
        /// `==` or `!=` on vectors or matrices.
        const VECTOR_COMPARISON = 1 << 2;
        /// `?:` on structs or arrays.
        const AGGREGATE_SELECT = 1 << 3;
        /// A constructor of a struct or array, or [`ExprKind::Zero`].
        const AGGREGATE_CONSTRUCT = 1 << 4;
        /// [`ExprKind::Diagonal`].
        const DIAGONAL = 1 << 5;
        /// [`ExprKind::Resize`].
        const RESIZE = 1 << 6;
        /// A splat or conversion that yields a matrix.
        const MATRIX_CONVERSION = 1 << 7;
        /// A vector or matrix indexed by something that isn't constant.
        const DYNAMIC_COMPONENT = 1 << 8;
        /// [`ExprKind::Length`].
        const LENGTH = 1 << 9;
        /// [`BinaryOp::Multiply`] on two matrices.
        const MATRIX_MULTIPLY = 1 << 10;
        /// `~`.
        const COMPLEMENT = 1 << 11;
        /// A value that is a matrix.
        const MATRIX = 1 << 12;
        /// A matrix that isn't square.
        const OBLONG_MATRIX = 1 << 13;
        /// A matrix that only HLSL has: of integers or bools, or with a side of 1.
        const ODD_MATRIX = 1 << 14;
        /// A `switch` statement. Whoever builds a statement records it.
        const SWITCH = 1 << 15;
        /// A loop of any kind.
        const LOOP = 1 << 16;
        /// A `discard` statement.
        const DISCARD = 1 << 17;
    }
}

/// An upper bound on what a module's code uses: nothing is ever taken off it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    /// The kinds of expression and statement.
    pub constructs: Constructs,
    /// The scalars of the expressions' types. A variable that is never used doesn't count.
    pub scalars: Scalars,
    /// The operands of texture operations. Every one has [`Operands::TEXTURE`].
    pub texture_operands: Operands,
    intrinsics: [u64; Op::ALL.len().div_ceil(64)],
    operators: u32,
    texture_ops: u16,
}

impl Usage {
    /// Whether any of `constructs` may be in use.
    #[inline]
    pub const fn has(&self, constructs: Constructs) -> bool {
        self.constructs.intersects(constructs)
    }

    /// Whether `op` may be in use.
    #[inline]
    pub const fn has_intrinsic(&self, op: Op) -> bool {
        self.intrinsics[op as usize / 64] & 1 << (op as usize % 64) != 0
    }

    /// The built-in functions that may be in use.
    pub fn intrinsics(&self) -> impl Iterator<Item = Op> + use<> {
        self.intrinsics.into_iter().enumerate().flat_map(|(word, bits)| {
            std::iter::successors(Some(bits), |bits| Some(bits & bits.wrapping_sub(1)))
                .take_while(|&bits| bits != 0)
                .map(move |bits| Op::ALL[64 * word + bits.trailing_zeros() as usize])
        })
    }

    /// Whether `op` may be in use.
    #[inline]
    pub const fn has_operator(&self, op: BinaryOp) -> bool {
        self.operators & 1 << op as u32 != 0
    }

    /// Whether `op` may be in use. All atomics count as one.
    #[inline]
    pub const fn has_texture_op(&self, op: TextureOp) -> bool {
        self.texture_ops & 1 << op.number() != 0
    }

    #[inline]
    pub(crate) fn record(&mut self, kind: ExprKind, ty: TypeId, expressions: &Arena<ExprId, Expr>) {
        use Constructs as C;
        if let Some(scalar) = ty.scalar() {
            self.scalars |= Scalars::from_bits_retain(1 << scalar as u16);
        }
        let when = |condition: bool, construct: C| if condition { construct } else { C::empty() };
        if ty.is_matrix() {
            self.constructs |= C::MATRIX
                | when(ty.rows() != ty.columns(), C::OBLONG_MATRIX)
                | when(!ty.is_of(Scalars::FLOATS) || ty.rows().min(ty.columns()) == 1, C::ODD_MATRIX)
                | when(matches!(kind, ExprKind::Splat(_) | ExprKind::Convert(_)), C::MATRIX_CONVERSION);
        }
        self.constructs |= match kind {
            ExprKind::Binary(op, left, right) => {
                self.operators |= 1 << op as u32;
                let left = expressions[left].ty;
                match op {
                    BinaryOp::Equal | BinaryOp::NotEqual if !left.is_numeric() => C::AGGREGATE_COMPARISON,
                    BinaryOp::Equal | BinaryOp::NotEqual => when(!left.is_scalar(), C::VECTOR_COMPARISON),
                    BinaryOp::Multiply => {
                        when(left.is_matrix() && expressions[right].ty.is_matrix(), C::MATRIX_MULTIPLY)
                    }
                    _ => return,
                }
            }
            ExprKind::Intrinsic(op, _) => return self.intrinsics[op as usize / 64] |= 1 << (op as usize % 64),
            ExprKind::Texture(op, operands, _) => {
                self.texture_ops |= 1 << op.number();
                return self.texture_operands |= operands;
            }
            ExprKind::Index(base, index) => {
                when(expressions[base].ty.is_numeric() && !expressions[index].is_constant(), C::DYNAMIC_COMPONENT)
            }
            ExprKind::Select(..) => when(!ty.is_numeric(), C::AGGREGATE_SELECT),
            ExprKind::Construct(_) | ExprKind::Zero => when(!ty.is_numeric(), C::AGGREGATE_CONSTRUCT),
            ExprKind::Unary(UnaryOp::Complement, _) => C::COMPLEMENT,
            ExprKind::Call(..) => C::CALL,
            ExprKind::Diagonal(_) => C::DIAGONAL,
            ExprKind::Resize(_) => C::RESIZE,
            ExprKind::Length(_) => C::LENGTH,
            _ => return,
        };
    }
}
