//! The built-in functions and methods that belong to particular stages or to waves.

use hachure_ir::{BinaryOp, BuiltIn, ExprId, Op, Scalar, Scalars, Stages, Storage, Type, TypeId, intrinsic::Traits};
use hachure_source::{Result, Span, Symbol, WordTable, bail};

use super::{
    packed::Packed,
    rays,
    waves::{BALLOT, Wave},
};
use crate::hlsl::{
    Parser,
    calls::Arguments,
    types::{Ty, Value},
};

#[derive(Clone, Copy)]
enum Function {
    Wave(Wave),
    Packed(Packed),
    Reads(BuiltIn),
    /// Takes so many `uint`s, and yields this type.
    Plain(Op, usize, TypeId),
    AttributeAtVertex,
    /// Valid with so many arguments, but with no counterpart in the IR. It yields nothing.
    Untranslatable(usize),
    TraceRay,
    CallShader,
    ReportHit,
    DispatchMesh,
}

#[rustfmt::skip]
static FUNCTIONS: WordTable<Function, 256> = {
    use {Function::{Packed as P, Wave as W, *}, Op::*, Scalar::*, self::Packed::*, self::Wave::*};
    const ANY: Scalars = Scalars::all();
    const NUMBERS: Scalars = Scalars::NUMBERS;
    const INTEGERS: Scalars = Scalars::INTEGERS;
    WordTable::new(&[
        ("WaveGetLaneCount", Reads(BuiltIn::SubgroupSize)), ("WaveGetLaneIndex", Reads(BuiltIn::SubgroupInvocationId)),
        ("WaveIsFirstLane", Plain(SubgroupElect, 0, TypeId::BOOL)), ("WaveActiveAllEqual", W(AllEqual)),
        ("WaveActiveAnyTrue", W(Vote(SubgroupAny, TypeId::BOOL))), ("WaveActiveAllTrue", W(Vote(SubgroupAll, TypeId::BOOL))),
        ("WaveActiveBallot", W(Vote(SubgroupBallot, BALLOT))), ("WaveActiveCountBits", W(Count(SubgroupBallotBitCount))),
        ("WavePrefixCountBits", W(Count(SubgroupBallotExclusiveBitCount))),
        ("WaveReadLaneAt", W(AtLane(SubgroupShuffle))), ("WaveReadLaneFirst", W(Each(SubgroupBroadcastFirst, ANY))),
        ("WaveActiveSum", W(Each(SubgroupAdd, NUMBERS))), ("WaveActiveProduct", W(Each(SubgroupMul, NUMBERS))),
        ("WaveActiveMin", W(Each(SubgroupMin, NUMBERS))), ("WaveActiveMax", W(Each(SubgroupMax, NUMBERS))),
        ("WaveActiveBitAnd", W(Each(SubgroupAnd, INTEGERS))), ("WaveActiveBitOr", W(Each(SubgroupOr, INTEGERS))),
        ("WaveActiveBitXor", W(Each(SubgroupXor, INTEGERS))), ("WavePrefixSum", W(Each(SubgroupExclusiveAdd, NUMBERS))),
        ("WavePrefixProduct", W(Each(SubgroupExclusiveMul, NUMBERS))), ("QuadReadLaneAt", W(AtLane(SubgroupQuadBroadcast))),
        ("QuadReadAcrossX", W(Each(SubgroupQuadSwapHorizontal, ANY))), ("QuadReadAcrossY", W(Each(SubgroupQuadSwapVertical, ANY))),
        ("QuadReadAcrossDiagonal", W(Each(SubgroupQuadSwapDiagonal, ANY))),
        ("QuadAny", W(QuadVote(BinaryOp::Or))), ("QuadAll", W(QuadVote(BinaryOp::And))),
        ("WaveMatch", W(Match)), ("WaveMultiPrefixCountBits", W(CountInGroups)),
        ("WaveMultiPrefixSum", W(InGroups(SubgroupExclusiveAdd, NUMBERS, 0))),
        ("WaveMultiPrefixProduct", W(InGroups(SubgroupExclusiveMul, NUMBERS, 1))),
        ("WaveMultiPrefixBitAnd", W(InGroups(SubgroupExclusiveAnd, INTEGERS, -1))),
        ("WaveMultiPrefixBitOr", W(InGroups(SubgroupExclusiveOr, INTEGERS, 0))),
        ("WaveMultiPrefixBitXor", W(InGroups(SubgroupExclusiveXor, INTEGERS, 0))),

        ("unpack_u8u32", P(Unpack(U32))), ("unpack_s8s32", P(Unpack(I32))), ("unpack_u8u16", P(Unpack(U16))),
        ("unpack_s8s16", P(Unpack(I16))), ("pack_u8", P(Pack(None))), ("pack_s8", P(Pack(None))),
        ("pack_clamp_u8", P(Pack(Some((0, 255))))), ("pack_clamp_s8", P(Pack(Some((-128, 127))))),
        ("dot4add_u8packed", P(Dot4Add(U32))), ("dot4add_i8packed", P(Dot4Add(I32))), ("dot2add", P(Dot2Add)),
        ("msad4", P(MaskedDifferences)), ("AddUint64", P(AddPairs)),

        ("TraceRay", Function::TraceRay), ("CallShader", CallShader), ("ReportHit", ReportHit),
        ("IgnoreHit", Plain(IgnoreIntersection, 0, TypeId::VOID)), ("AcceptHitAndEndSearch", Plain(TerminateRay, 0, TypeId::VOID)),
        ("SetMeshOutputCounts", Plain(SetMeshOutputs, 2, TypeId::VOID)), ("DispatchMesh", DispatchMesh),
        ("GetAttributeAtVertex", AttributeAtVertex),

        ("ProcessIsolineTessFactors", Untranslatable(4)), ("ProcessTriTessFactorsAvg", Untranslatable(5)),
        ("ProcessTriTessFactorsMax", Untranslatable(5)), ("ProcessTriTessFactorsMin", Untranslatable(5)),
        ("ProcessQuadTessFactorsAvg", Untranslatable(5)), ("ProcessQuadTessFactorsMax", Untranslatable(5)),
        ("ProcessQuadTessFactorsMin", Untranslatable(5)), ("Process2DQuadTessFactorsAvg", Untranslatable(5)),
        ("Process2DQuadTessFactorsMax", Untranslatable(5)), ("Process2DQuadTessFactorsMin", Untranslatable(5)),
        ("InterlockedCompareStoreFloatBitwise", Untranslatable(3)),
        ("InterlockedCompareExchangeFloatBitwise", Untranslatable(4)),
    ])
};

impl Parser<'_> {
    /// Calls the built-in function `name`, which is none of those that every stage has.
    pub(in crate::hlsl) fn stage_intrinsic(
        &mut self,
        name: Symbol,
        name_span: Span,
        arguments: Arguments,
    ) -> Result<Value> {
        let (span, text) = (self.module.span, &self.module[name]);
        let Some(function) = FUNCTIONS.get(text).copied().or_else(|| rays::built_in_read_by(text).map(Function::Reads))
        else {
            return Err(self.unknown_name(name, name_span));
        };
        let (count, outputs) = match function {
            Function::Wave(wave) => (wave.arguments(), 0),
            Function::Packed(packed) => (packed.arguments(), 0),
            Function::Reads(_) => (0, 0),
            Function::Plain(_, count, _) | Function::Untranslatable(count) => (count, 0),
            Function::AttributeAtVertex => (2, 0),
            Function::TraceRay => (8, 1 << 7),
            Function::CallShader => (2, 1 << 1),
            Function::ReportHit => (3, 0),
            Function::DispatchMesh => (4, 0),
        };
        if arguments.values.len() != count {
            bail!(span, "`{text}` doesn't take `({})`", self.describe_all(&arguments.values));
        }
        let values = self.settled(arguments, outputs);
        self.module.span = span;
        match function {
            Function::Wave(wave) => self.wave(wave, &values),
            Function::Packed(packed) => self.packed(packed, &values),
            Function::Reads(built_in) => Ok(self.read_built_in(built_in)),
            Function::Plain(op, _, ty) => {
                let operands = self.counts(&values)?;
                Ok(self.perform(op, &operands, ty))
            }
            Function::AttributeAtVertex => self.attribute_at_vertex(values[0], values[1]),
            Function::Untranslatable(_) => Ok(self.untranslatable(&format!("`{}`", &self.module[name]), Ty::VOID)),
            Function::TraceRay => self.trace_ray(&values),
            Function::CallShader => self.call_shader(&values),
            Function::ReportHit => self.report_hit(&values),
            Function::DispatchMesh => self.dispatch_mesh(&values),
        }
    }

    /// Calls a method of a stream or a ray query.
    pub(in crate::hlsl) fn stage_method(&mut self, base: Value, name: Symbol, values: &[Value]) -> Result<Value> {
        match self.module.types.get(base.ty.id) {
            Type::RayQuery => self.query_method(base, name, values),
            _ => self.stream_method(base, name, values),
        }
    }

    pub(super) fn counts(&mut self, values: &[Value]) -> Result<Vec<ExprId>> {
        values.iter().map(|&value| self.coerce(value, Ty::UINT)).collect()
    }

    /// Calls `op`, whose result is a `ty`. In a stage that lacks it, that is an error if the entry point gets here.
    pub(super) fn perform(&mut self, op: Op, operands: &[ExprId], ty: TypeId) -> Value {
        self.only_in(op.row().signatures[0].availability.stages, "this call", self.module.span);
        let call = self.module.intrinsic_of(op, operands, ty);
        Value::new(if op.is(Traits::EFFECTS) { self.hoist(call) } else { call }, ty.into())
    }

    fn read_built_in(&mut self, built_in: BuiltIn) -> Value {
        let (stage, ty) = (self.module.stage, built_in.element_type());
        let is_offered =
            built_in.uses().iter().any(|it| it.storage == Storage::Input && it.availability.stages.has(stage));
        let value = if is_offered && (built_in != BuiltIn::PrimitiveId || Stages::RAY.has(stage)) {
            let id = self.module.declare_built_in(built_in, Storage::Input, ty);
            self.module.variable(id)
        } else {
            self.only_in(Stages::of(&[]), "this call", self.module.span);
            self.module.zero(ty)
        };
        let value = if ty == TypeId::INT { self.module.convert(value, Scalar::U32) } else { value };
        self.plain(value)
    }
}
