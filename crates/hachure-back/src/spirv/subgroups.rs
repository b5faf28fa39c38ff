//! Subgroup operations. Those of OpenGL's older extensions are written with Vulkan's own instructions too.

use hachure_ir::{ExprId, Op as Function, Scalar, TypeId, VulkanVersion};
use spirv::{Capability, GroupOperation, Op, Scope};

use super::{
    Writer,
    binary::{Id, Words},
    operators::by_scalar,
};

/// The instructions for the seven reductions that each kind of scan has, in the order of their functions.
#[rustfmt::skip]
const REDUCTIONS: [[Op; 4]; 7] = {
    use Op::*;
    [
        [GroupNonUniformFAdd, GroupNonUniformIAdd, GroupNonUniformIAdd, Nop],
        [GroupNonUniformFMul, GroupNonUniformIMul, GroupNonUniformIMul, Nop],
        [GroupNonUniformFMin, GroupNonUniformSMin, GroupNonUniformUMin, Nop],
        [GroupNonUniformFMax, GroupNonUniformSMax, GroupNonUniformUMax, Nop],
        [Nop, GroupNonUniformBitwiseAnd, GroupNonUniformBitwiseAnd, GroupNonUniformLogicalAnd],
        [Nop, GroupNonUniformBitwiseOr, GroupNonUniformBitwiseOr, GroupNonUniformLogicalOr],
        [Nop, GroupNonUniformBitwiseXor, GroupNonUniformBitwiseXor, GroupNonUniformLogicalXor],
    ]
};

/// The kinds of scan, in the order of their functions.
const SCANS: [GroupOperation; 4] = [
    GroupOperation::Reduce,
    GroupOperation::InclusiveScan,
    GroupOperation::ExclusiveScan,
    GroupOperation::ClusteredReduce,
];

/// The instruction for `function`, its capability, and its kind of scan if it has one.
fn instruction(function: Function, ty: TypeId) -> Option<(Op, Capability, Option<GroupOperation>)> {
    use {Capability as Needs, Function::*};
    let past = |first: Function| function as usize - first as usize;
    let (op, capability) = match function {
        _ if (SubgroupAdd..=SubgroupClusteredXor).contains(&function) => {
            let scan = SCANS[past(SubgroupAdd) / REDUCTIONS.len()];
            let clustered = scan == GroupOperation::ClusteredReduce;
            let capability = if clustered { Needs::GroupNonUniformClustered } else { Needs::GroupNonUniformArithmetic };
            return Some((by_scalar(ty, REDUCTIONS[past(SubgroupAdd) % REDUCTIONS.len()]), capability, Some(scan)));
        }
        SubgroupBallotBitCount | SubgroupBallotInclusiveBitCount | SubgroupBallotExclusiveBitCount => {
            let scan = SCANS[past(SubgroupBallotBitCount)];
            return Some((Op::GroupNonUniformBallotBitCount, Needs::GroupNonUniformBallot, Some(scan)));
        }
        SubgroupElect => (Op::GroupNonUniformElect, Needs::GroupNonUniform),
        SubgroupAll | AllInvocations => (Op::GroupNonUniformAll, Needs::GroupNonUniformVote),
        SubgroupAny | AnyInvocation => (Op::GroupNonUniformAny, Needs::GroupNonUniformVote),
        SubgroupAllEqual | AllInvocationsEqual => (Op::GroupNonUniformAllEqual, Needs::GroupNonUniformVote),
        SubgroupBroadcast | ReadInvocation => (Op::GroupNonUniformBroadcast, Needs::GroupNonUniformBallot),
        SubgroupBroadcastFirst | ReadFirstInvocation => {
            (Op::GroupNonUniformBroadcastFirst, Needs::GroupNonUniformBallot)
        }
        SubgroupBallot | Ballot64 => (Op::GroupNonUniformBallot, Needs::GroupNonUniformBallot),
        SubgroupInverseBallot => (Op::GroupNonUniformInverseBallot, Needs::GroupNonUniformBallot),
        SubgroupBallotBitExtract => (Op::GroupNonUniformBallotBitExtract, Needs::GroupNonUniformBallot),
        SubgroupBallotFindLsb => (Op::GroupNonUniformBallotFindLSB, Needs::GroupNonUniformBallot),
        SubgroupBallotFindMsb => (Op::GroupNonUniformBallotFindMSB, Needs::GroupNonUniformBallot),
        SubgroupShuffle => (Op::GroupNonUniformShuffle, Needs::GroupNonUniformShuffle),
        SubgroupShuffleXor => (Op::GroupNonUniformShuffleXor, Needs::GroupNonUniformShuffle),
        SubgroupShuffleUp => (Op::GroupNonUniformShuffleUp, Needs::GroupNonUniformShuffleRelative),
        SubgroupShuffleDown => (Op::GroupNonUniformShuffleDown, Needs::GroupNonUniformShuffleRelative),
        SubgroupRotate | SubgroupClusteredRotate => (Op::GroupNonUniformRotateKHR, Needs::GroupNonUniformRotateKHR),
        SubgroupQuadBroadcast => (Op::GroupNonUniformQuadBroadcast, Needs::GroupNonUniformQuad),
        SubgroupQuadSwapHorizontal | SubgroupQuadSwapVertical | SubgroupQuadSwapDiagonal => {
            (Op::GroupNonUniformQuadSwap, Needs::GroupNonUniformQuad)
        }
        _ => return None,
    };
    Some((op, capability, None))
}

impl Writer<'_> {
    /// Writes `function`, if it is a subgroup operation.
    pub(super) fn subgroup(&mut self, function: Function, arguments: &[ExprId], ty: TypeId) -> Option<Id> {
        let (mut op, mut capability, scan) = instruction(function, ty)?;
        // Before SPIR-V 1.5 the invocation that a broadcast reads has to be a constant.
        if arguments.get(1).is_some_and(|&lane| !self.module[lane].is_constant()) {
            if op == Op::GroupNonUniformBroadcast && self.vulkan < VulkanVersion::V1_2 {
                (op, capability) = (Op::GroupNonUniformShuffle, Capability::GroupNonUniformShuffle);
            } else if op == Op::GroupNonUniformQuadBroadcast {
                self.require_version(VulkanVersion::V1_2, "a read from a lane of a quad that isn't constant");
            }
        }
        self.require(capability);
        let mut operands = Words::from_slice(&[self.uint(Scope::Subgroup as u32)]);
        operands.extend(scan.map(|scan| scan as u32));
        operands.extend(arguments.iter().map(|&it| self.constant(it).unwrap_or_else(|| self.value(it))));
        if op == Op::GroupNonUniformQuadSwap {
            operands.push(self.uint(function as u32 - Function::SubgroupQuadSwapHorizontal as u32));
        }
        if function != Function::Ballot64 {
            return Some(self.emit(op, ty, &operands));
        }
        let mask_type = TypeId::vector(Scalar::U32, 4);
        let mask = self.emit(op, mask_type, &operands);
        let low = self.truncate(mask, mask_type, 2);
        Some(self.emit(Op::Bitcast, ty, &[low]))
    }
}
