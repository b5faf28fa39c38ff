//! The functions on bytes that are packed into a `uint`, and their kin. The IR has none, so each is spelled out.

use hachure_ir::{BinaryOp, ExprId, Op, Scalar, TypeId};
use hachure_source::{Result, bail};

use crate::hlsl::{
    Parser,
    types::{Ty, Value},
};

/// One such function.
#[derive(Clone, Copy)]
pub(super) enum Packed {
    /// Four bytes as a vector of this scalar.
    Unpack(Scalar),
    /// Four integers as bytes, clamped to a range or else cut off.
    Pack(Option<(i32, i32)>),
    /// The dot product of four bytes of this scalar's sign, added to a total.
    Dot4Add(Scalar),
    /// The dot product of two halves, added to a total.
    Dot2Add,
    /// `msad4`.
    MaskedDifferences,
    /// `AddUint64`.
    AddPairs,
}

impl Packed {
    pub const fn arguments(self) -> usize {
        match self {
            Self::Unpack(_) | Self::Pack(_) => 1,
            Self::AddPairs => 2,
            Self::Dot4Add(_) | Self::Dot2Add | Self::MaskedDifferences => 3,
        }
    }
}

const UINT4: Ty = Ty::UINT.sized(4);

impl Parser<'_> {
    pub(super) fn packed(&mut self, function: Packed, values: &[Value]) -> Result<Value> {
        let result = match function {
            Packed::Unpack(scalar) if scalar.bits() == 16 && !self.options.native_16_bit_types => {
                bail!(self.module.span, "this function needs 16-bit types");
            }
            Packed::Unpack(scalar) => {
                let word = self.coerce(values[0], Ty::UINT)?;
                let bytes = self.bytes_of(word, scalar);
                self.module.convert(bytes, scalar)
            }
            Packed::Pack(range) => self.pack(values[0], range)?,
            Packed::Dot4Add(scalar) => {
                let words = [self.coerce(values[0], Ty::UINT)?, self.coerce(values[1], Ty::UINT)?];
                let vectors = words.map(|word| self.bytes_of(word, scalar));
                self.dot_add(vectors, values[2], scalar)?
            }
            Packed::Dot2Add => {
                let ty = Ty::FLOAT.sized(2);
                let vectors = [self.coerce(values[0], ty)?, self.coerce(values[1], ty)?];
                self.dot_add(vectors, values[2], Scalar::F32)?
            }
            Packed::MaskedDifferences => self.masked_differences(values)?,
            Packed::AddPairs => self.add_pairs(values[0], values[1])?,
        };
        Ok(self.plain(result))
    }

    fn uint4(&mut self, values: [u32; 4]) -> ExprId {
        let parts = values.map(|value| self.module.uint(value));
        self.module.concatenate(&parts)
    }

    /// The bytes of `word`, lowest first, as 32-bit integers with the sign of `like`.
    fn bytes_of(&mut self, word: ExprId, like: Scalar) -> ExprId {
        let word = self.module.convert(word, if like.is_signed() { Scalar::I32 } else { Scalar::U32 });
        let (copies, counts, top) =
            (self.module.splat(word, UINT4.id), self.uint4([24, 16, 8, 0]), self.module.uint(24));
        let raised = self.module.binary(BinaryOp::ShiftLeft, copies, counts);
        self.module.binary(BinaryOp::ShiftRight, raised, top)
    }

    fn pack(&mut self, value: Value, range: Option<(i32, i32)>) -> Result<ExprId> {
        let mut parts = self.coerce(value, Ty::INT.sized(4))?;
        if let Some((least, most)) = range {
            let operands = [parts, self.module.int(least), self.module.int(most)];
            parts = self.module.intrinsic(Op::Clamp, &operands);
        }
        let (parts, mask) = (self.module.convert(parts, Scalar::U32), self.module.uint(0xFF));
        let operands = [self.module.binary(BinaryOp::BitAnd, parts, mask), self.uint4([1, 1 << 8, 1 << 16, 1 << 24])];
        Ok(self.module.intrinsic(Op::Dot, &operands))
    }

    fn dot_add(&mut self, vectors: [ExprId; 2], total: Value, scalar: Scalar) -> Result<ExprId> {
        let (product, total) = (self.module.intrinsic(Op::Dot, &vectors), self.coerce(total, TypeId::of(scalar))?);
        Ok(self.module.binary(BinaryOp::Add, total, product))
    }

    /// The sums of differences between a reference's bytes that aren't zero and four runs of a source's.
    fn masked_differences(&mut self, values: &[Value]) -> Result<ExprId> {
        let (reference, source) = (self.coerce(values[0], Ty::UINT)?, self.coerce(values[1], Ty::UINT.sized(2))?);
        let (totals, source) = (self.coerce(values[2], UINT4)?, self.bind(source));
        let [reference, low, high] =
            [reference, self.module.part(source, 0), self.module.part(source, 1)].map(|word| {
                let bytes = self.bytes_of(word, Scalar::U32);
                let bytes = self.module.convert(bytes, Scalar::I32);
                self.bind(bytes)
            });
        let mask = self.module.intrinsic(Op::Sign, &[reference]);
        let sums = [0, 1, 2, 3].map(|shift| {
            let mut run = vec![self.module.components(low, shift, 4 - shift)];
            run.extend((shift > 0).then(|| self.module.components(high, 0, shift)));
            let run = self.module.concatenate(&run);
            let differences = self.module.binary(BinaryOp::Subtract, reference, run);
            let distances = self.module.intrinsic(Op::Abs, &[differences]);
            self.module.intrinsic(Op::Dot, &[distances, mask])
        });
        let sums = self.module.concatenate(&sums);
        let sums = self.module.convert(sums, Scalar::U32);
        Ok(self.module.binary(BinaryOp::Add, totals, sums))
    }

    /// Adds 64-bit numbers that are each a low and a high `uint`.
    fn add_pairs(&mut self, left: Value, right: Value) -> Result<ExprId> {
        let size = left.ty.id.rows();
        if !left.ty.id.is_vector() || size == 3 {
            bail!(self.module.span, "`AddUint64` takes a `uint2` or a `uint4`");
        }
        let (left, right) = (self.coerce(left, Ty::UINT.sized(size))?, self.coerce(right, Ty::UINT.sized(size))?);
        let left = self.bind(left);
        let sum = self.module.binary(BinaryOp::Add, left, right);
        let sum = self.bind(sum);
        let mut carries = Vec::new();
        for low in (0..u32::from(size)).step_by(2) {
            let (after, before) = (self.module.part(sum, low), self.module.part(left, low));
            let has_wrapped = self.module.binary(BinaryOp::Less, after, before);
            carries.extend([self.module.uint(0), self.module.convert(has_wrapped, Scalar::U32)]);
        }
        let carries = self.module.concatenate(&carries);
        Ok(self.module.binary(BinaryOp::Add, sum, carries))
    }
}
