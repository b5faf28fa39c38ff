//! GLSL's subgroup operations in terms of HLSL's wave operations.

use hachure_ir::{BinaryOp, ExprId, Exprs, Literal, Module, Op, Scalar, TypeId};
use hachure_source::Result;

use super::{
    Builder, Site,
    inline::{native, scalar_of},
    source::{Body, Source},
};

pub(super) fn lane(module: &mut Module) -> ExprId {
    native(module, "WaveGetLaneIndex", &[], TypeId::UINT)
}

pub(super) fn lane_count(module: &mut Module) -> ExprId {
    native(module, "WaveGetLaneCount", &[], TypeId::UINT)
}

/// Calls a helper that takes the site's arguments, and then this lane's index and the number of lanes.
pub(super) fn with_lanes(builder: &mut Builder, site: &Site, source: &Source) -> Result<ExprId> {
    let mut arguments = site.arguments.clone();
    arguments.extend([lane(builder.editor), lane_count(builder.editor)]);
    builder.call_source(source, site, &arguments)
}

pub(super) fn all_equal(builder: &mut Builder, site: &Site) -> Result<ExprId> {
    let each = native(builder.editor, "WaveActiveAllEqual", &site.arguments, site.first.with_scalar(Scalar::Bool));
    Ok(if site.first.is_scalar() { each } else { builder.editor.intrinsic(Op::All, &[each]) })
}

pub(super) fn inverse_ballot(builder: &mut Builder, site: &Site) -> Result<ExprId> {
    let lane = lane(builder.editor);
    Ok(builder.editor.intrinsic(Op::SubgroupBallotBitExtract, &[site.arguments[0], lane]))
}

/// Where a run of lanes begins, or the lane before which it ends.
#[derive(Clone, Copy)]
pub(super) enum Bound {
    First,
    This,
    Next,
    Count,
}

impl Bound {
    fn build(self, module: &mut Module) -> ExprId {
        match self {
            Self::First => module.uint(0),
            Self::This => lane(module),
            Self::Next => {
                let (lane, one) = (lane(module), module.uint(1));
                module.binary(BinaryOp::Add, lane, one)
            }
            Self::Count => lane_count(module),
        }
    }
}

/// The ballot of a run of lanes.
fn lanes_between(builder: &mut Builder, site: &Site, first: Bound, end: Bound) -> Result<ExprId> {
    const BODY: &str = "
        uvec4 low = uvec4(clamp(int(first) - ivec4(0, 32, 64, 96), 0, 32));
        uvec4 high = uvec4(clamp(int(end) - ivec4(0, 32, 64, 96), 0, 32));
        return (1u - (high >> 5u) << (high & 31u)) - (1u - (low >> 5u) << (low & 31u));";
    let arguments = [first.build(builder.editor), end.build(builder.editor)];
    let site = Site { result: TypeId::vector(Scalar::U32, 4), arguments: Exprs::new(), ..*site };
    builder.call_source(
        &Source { name: "lanesBetween", parameters: "first end", body: Body::Text(BODY) },
        &site,
        &arguments,
    )
}

/// One of `gl_SubgroupEqMask` and its kin.
pub(super) fn mask(builder: &mut Builder, site: &Site, first: Bound, end: Bound) -> Result<ExprId> {
    let ballot = lanes_between(builder, site, first, end)?;
    if site.result.is_vector() {
        return Ok(ballot);
    }
    let low = builder.editor.components(ballot, 0, 2);
    Ok(builder.editor.intrinsic_of(Op::Bitcast, &[low], site.result))
}

/// Counts the bits of a ballot that come before `end`.
pub(super) fn count_bits(builder: &mut Builder, site: &Site, end: Bound) -> Result<ExprId> {
    const BODY: &str = "ivec4 counts = bitCount(ballot); return uint(counts.x + counts.y + counts.z + counts.w);";
    let lanes = lanes_between(builder, site, Bound::First, end)?;
    let ballot = builder.editor.binary(BinaryOp::BitAnd, site.arguments[0], lanes);
    builder.call_source(&Source { name: "countLanes", parameters: "ballot", body: Body::Text(BODY) }, site, &[ballot])
}

/// Reads the lane whose index is this one's `op` the second argument.
pub(super) fn shuffle_by(builder: &mut Builder, site: &Site, op: BinaryOp) -> Result<ExprId> {
    let lane = lane(builder.editor);
    let other = builder.editor.binary(op, lane, site.arguments[1]);
    Ok(builder.editor.intrinsic(Op::SubgroupShuffle, &[site.arguments[0], other]))
}

/// An inclusive scan from the exclusive one.
pub(super) fn include_own(builder: &mut Builder, site: &Site, exclusive: Op, op: BinaryOp) -> Result<ExprId> {
    let value = builder.editor.bind(site.arguments[0]);
    let before = builder.editor.intrinsic(exclusive, &[value]);
    Ok(builder.editor.binary(op, before, value))
}

/// A way to combine two lanes' values.
#[derive(Clone, Copy)]
pub(super) enum Combine {
    Add,
    Multiply,
    Min,
    Max,
    And,
    Or,
    Xor,
}

impl Combine {
    /// The helper that combines the active lanes from `first` to before `end`. Every lane takes part in every read.
    fn source(self, scalar: Scalar) -> Source {
        macro_rules! over_lanes {
            ($name:literal, $step:literal) => {
                Source {
                    name: $name,
                    parameters: "value result first end lanes",
                    body: Body::Text(concat!(
                        "uvec4 present = subgroupBallot(true);
                        for (uint i = 0u; i < lanes; i++) {
                            $T other = subgroupShuffle(value, i);
                            if (i >= first && i < end && subgroupBallotBitExtract(present, i)) result = ",
                        $step,
                        "; } return result;"
                    )),
                }
            };
        }
        match self {
            Self::Add => over_lanes!("addLanes", "result + other"),
            Self::Multiply => over_lanes!("multiplyLanes", "result * other"),
            Self::Min => over_lanes!("minOfLanes", "min(result, other)"),
            Self::Max => over_lanes!("maxOfLanes", "max(result, other)"),
            Self::And if scalar == Scalar::Bool => over_lanes!("andLanes", "$T($U(result) & $U(other))"),
            Self::Or if scalar == Scalar::Bool => over_lanes!("orLanes", "$T($U(result) | $U(other))"),
            Self::Xor if scalar == Scalar::Bool => over_lanes!("xorLanes", "$T($U(result) ^ $U(other))"),
            Self::And => over_lanes!("andLanes", "result & other"),
            Self::Or => over_lanes!("orLanes", "result | other"),
            Self::Xor => over_lanes!("xorLanes", "result ^ other"),
        }
    }

    fn identity(self, scalar: Scalar) -> Literal {
        let highest = if scalar.is_signed() { i64::MAX >> (64 - scalar.bits()) } else { -1 };
        match self {
            Self::Add | Self::Or | Self::Xor => Literal::ZERO,
            Self::Multiply => Literal::float(1.0).convert(Scalar::F64, scalar),
            Self::And if scalar == Scalar::Bool => Literal::bool(true),
            Self::And => Literal::integer(-1, scalar),
            Self::Min if scalar.is_float() => Literal::float(f64::INFINITY),
            Self::Max if scalar.is_float() => Literal::float(f64::NEG_INFINITY),
            Self::Min => Literal::integer(highest, scalar),
            Self::Max => Literal::integer(!highest, scalar),
        }
    }
}

/// The lanes that an operation combines.
#[derive(Clone, Copy)]
pub(super) enum Lanes {
    /// Those up to this one.
    Inclusive,
    /// Those before this one.
    Exclusive,
    /// Those of this one's cluster.
    Cluster,
}

/// A scan or a clustered operation that HLSL has no wave operation for.
pub(super) fn combine(builder: &mut Builder, site: &Site, combine: Combine, lanes: Lanes) -> Result<ExprId> {
    let (editor, scalar) = (&mut *builder.editor, scalar_of(site.first));
    let identity = editor.literal(combine.identity(scalar), scalar);
    let (identity, lane) = (editor.splat(identity, site.first), lane(editor));
    let (first, end) = match lanes {
        Lanes::Inclusive => (Bound::First.build(editor), Bound::Next.build(editor)),
        Lanes::Exclusive => (Bound::First.build(editor), lane),
        Lanes::Cluster => {
            let cluster = editor.binary(BinaryOp::Divide, lane, site.arguments[1]);
            let first = editor.binary(BinaryOp::Multiply, cluster, site.arguments[1]);
            (first, editor.binary(BinaryOp::Add, first, site.arguments[1]))
        }
    };
    let arguments = [site.arguments[0], identity, first, end, lane_count(editor)];
    builder.call_source(&combine.source(scalar), site, &arguments)
}
