//! `RayQuery`, which traces a ray without other shaders.

use hachure_ir::{BinaryOp, ExprKind, Op, Scalar, Type, TypeId, UnaryOp};
use hachure_source::{Result, Symbol, WordTable, bail};

use crate::hlsl::{
    Parser,
    types::{Flavor, Ty, Value},
};

/// The methods with no arguments that are about the query as a whole.
#[rustfmt::skip]
static OF_THE_QUERY: WordTable<(Op, TypeId), 32> = WordTable::new(&[
    ("Proceed", (Op::QueryProceed, TypeId::BOOL)), ("Abort", (Op::QueryTerminate, TypeId::VOID)),
    ("CommitNonOpaqueTriangleHit", (Op::QueryConfirmIntersection, TypeId::VOID)),
    ("RayFlags", (Op::QueryRayFlags, TypeId::UINT)), ("RayTMin", (Op::QueryRayTMin, TypeId::FLOAT)),
    ("WorldRayOrigin", (Op::QueryWorldRayOrigin, TypeId::VEC3)),
    ("WorldRayDirection", (Op::QueryWorldRayDirection, TypeId::VEC3)),
    ("CandidateProceduralPrimitiveNonOpaque", (Op::QueryCandidateOpaque, TypeId::BOOL)),
]);

const MATRIX: TypeId = TypeId::matrix(Scalar::F32, 4, 3);

/// Those about a hit, less the `Candidate` or `Committed` that they start with.
#[rustfmt::skip]
static OF_A_HIT: WordTable<(Op, TypeId), 64> = WordTable::new(&[
    ("Type", (Op::QueryType, TypeId::UINT)), ("Status", (Op::QueryType, TypeId::UINT)),
    ("TriangleRayT", (Op::QueryT, TypeId::FLOAT)), ("RayT", (Op::QueryT, TypeId::FLOAT)),
    ("InstanceID", (Op::QueryInstanceCustomIndex, TypeId::INT)), ("InstanceIndex", (Op::QueryInstanceId, TypeId::INT)),
    ("InstanceContributionToHitGroupIndex", (Op::QueryRecordOffset, TypeId::UINT)),
    ("GeometryIndex", (Op::QueryGeometryIndex, TypeId::INT)), ("PrimitiveIndex", (Op::QueryPrimitiveIndex, TypeId::INT)),
    ("TriangleBarycentrics", (Op::QueryBarycentrics, TypeId::VEC2)), ("TriangleFrontFace", (Op::QueryFrontFace, TypeId::BOOL)),
    ("ObjectRayOrigin", (Op::QueryObjectRayOrigin, TypeId::VEC3)),
    ("ObjectRayDirection", (Op::QueryObjectRayDirection, TypeId::VEC3)),
    ("ObjectToWorld4x3", (Op::QueryObjectToWorld, MATRIX)), ("ObjectToWorld3x4", (Op::QueryObjectToWorld, MATRIX)),
    ("WorldToObject4x3", (Op::QueryWorldToObject, MATRIX)), ("WorldToObject3x4", (Op::QueryWorldToObject, MATRIX)),
]);

impl Parser<'_> {
    /// `RayQuery<flags>`. The IR has one type for all, and each trace adds the flags to its own.
    pub(in crate::hlsl) fn ray_query_type(&mut self, flags: u32) -> Ty {
        Ty::new(self.module.types.intern(Type::RayQuery), Flavor::Query(flags))
    }

    pub(super) fn query_method(&mut self, query: Value, name: Symbol, values: &[Value]) -> Result<Value> {
        let (span, text) = (self.module.span, &self.module[name]);
        let is_transposed = text.ends_with("3x4");
        let about_a_hit = [("Candidate", false), ("Committed", true)]
            .into_iter()
            .find_map(|(prefix, committed)| Some((*OF_A_HIT.get(text.strip_prefix(prefix)?)?, Some(committed))));
        let ((op, ty), committed) = match (text, values) {
            ("TraceRayInline", [.., ray]) if values.len() == 4 => return self.trace_inline(query, &values[..3], *ray),
            ("CommitProceduralPrimitiveHit", &[distance]) => {
                let operands = [query.expr, self.coerce(distance, Ty::FLOAT)?];
                return Ok(self.perform(Op::QueryGenerateIntersection, &operands, TypeId::VOID));
            }
            _ => match OF_THE_QUERY.get(text).map(|&it| (it, None)).or(about_a_hit) {
                Some(found) if values.is_empty() => found,
                _ => bail!(span, "`RayQuery` has no method `{text}` that takes `({})`", self.describe_all(values)),
            },
        };
        let mut operands = vec![query.expr];
        operands.extend(committed.map(|committed| self.module.bool(committed)));
        let answer = self.perform(op, &operands, ty).expr;
        let answer = match op {
            Op::QueryCandidateOpaque => self.module.unary(UnaryOp::Not, answer),
            _ if is_transposed => self.module.intrinsic(Op::Transpose, &[answer]),
            _ if ty == TypeId::INT => self.module.convert(answer, Scalar::U32),
            _ => answer,
        };
        Ok(self.plain(answer))
    }

    fn trace_inline(&mut self, query: Value, scene_flags_and_mask: &[Value], ray: Value) -> Result<Value> {
        let mut operands = self.scene_and_counts(scene_flags_and_mask)?;
        if let Flavor::Query(flags @ 1..) = query.ty.flavor {
            let (fixed, given) = (self.module.uint(flags), operands[1]);
            let is_none = self.module[given].kind == ExprKind::Literal(hachure_ir::Literal::ZERO);
            operands[1] = if is_none { fixed } else { self.module.binary(BinaryOp::BitOr, given, fixed) };
        }
        operands.insert(0, query.expr);
        operands.extend(self.ray_parts(ray)?);
        Ok(self.perform(Op::QueryInitialize, &operands, TypeId::VOID))
    }
}
