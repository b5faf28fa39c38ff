//! What a module's expressions use, recorded as they are built, so that a pass with nothing to do costs nothing.

use crate::{ExprKind, Op, Operands, Scalars, TextureOp, TypeId};

bitflags::bitflags! {
    /// Kinds of expression and statement that some target lacks.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Constructs: u8 {
        /// `?:` on structs or arrays.
        const AGGREGATE_SELECT = 1 << 0;
        /// A matrix that isn't square.
        const OBLONG_MATRIX = 1 << 1;
        /// A matrix that only HLSL has: of integers or bools, or with a side of 1.
        const ODD_MATRIX = 1 << 2;
        /// A `switch` statement. Whoever builds a statement records it.
        const SWITCH = 1 << 3;
        /// A loop of any kind.
        const LOOP = 1 << 4;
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

    /// Whether `op` may be in use. All atomics count as one.
    #[inline]
    pub const fn has_texture_op(&self, op: TextureOp) -> bool {
        self.texture_ops & 1 << op.number() != 0
    }

    #[inline(always)]
    pub(crate) fn record(&mut self, kind: ExprKind, ty: TypeId) {
        if let Some(scalar) = ty.scalar() {
            self.scalars |= Scalars::from_bits_retain(1 << scalar as u16);
        }
        if ty.is_matrix() {
            let when = |condition: bool, construct| if condition { construct } else { Constructs::empty() };
            self.constructs |= when(ty.rows() != ty.columns(), Constructs::OBLONG_MATRIX)
                | when(!ty.is_of(Scalars::FLOATS) || ty.rows().min(ty.columns()) == 1, Constructs::ODD_MATRIX);
        }
        match kind {
            ExprKind::Intrinsic(op, _) => self.intrinsics[op as usize / 64] |= 1 << (op as usize % 64),
            ExprKind::Texture(op, operands, _) => {
                self.texture_ops |= 1 << op.number();
                self.texture_operands |= operands;
            }
            ExprKind::Select(..) if !ty.is_numeric() => self.constructs |= Constructs::AGGREGATE_SELECT,
            _ => {}
        }
    }
}
