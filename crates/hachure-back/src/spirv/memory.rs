//! Atomics and barriers.

use hachure_ir::{AtomicOp, ExprId, Op as Function, Scalar, Stage, TypeId};
use spirv::{Capability, MemorySemantics as Memory, Op, Scope, StorageClass};

use super::{
    Writer,
    binary::{Id, Words},
    operators::by_scalar,
};

impl Writer<'_> {
    /// An atomic function on a place.
    pub(super) fn atomic(&mut self, function: Function, arguments: &[ExprId], ty: TypeId) -> Id {
        let op = AtomicOp::of(function);
        let place = self.place(arguments[0]);
        if matches!(place.root.class, StorageClass::Function | StorageClass::Private) {
            return self.needs_direct3d("an atomic operation on a parameter or a private variable");
        }
        let (pointer, values) = (self.pointer(&place), self.values(&arguments[1..]));
        self.atomic_through(pointer, op, &values, ty)
    }

    /// Changes what `pointer` points to. `values` has the expected value, if there is one, and then the operand.
    pub(super) fn atomic_through(&mut self, pointer: Id, op: AtomicOp, values: &[Id], ty: TypeId) -> Id {
        use {spirv::Capability::*, spirv::Op::*};
        let instruction = match op {
            AtomicOp::Add => by_scalar(ty, [AtomicFAddEXT, AtomicIAdd, AtomicIAdd, AtomicIAdd]),
            AtomicOp::Min => by_scalar(ty, [AtomicFMinEXT, AtomicSMin, AtomicUMin, AtomicUMin]),
            AtomicOp::Max => by_scalar(ty, [AtomicFMaxEXT, AtomicSMax, AtomicUMax, AtomicUMax]),
            AtomicOp::And => AtomicAnd,
            AtomicOp::Or => AtomicOr,
            AtomicOp::Xor => AtomicXor,
            AtomicOp::Exchange => AtomicExchange,
            AtomicOp::CompareExchange => AtomicCompareExchange,
        };
        let scalar = ty.scalar().unwrap_or(Scalar::U32);
        let width = (scalar.bits() / 32) as usize;
        match instruction {
            AtomicFAddEXT => self.require([AtomicFloat16AddEXT, AtomicFloat32AddEXT, AtomicFloat64AddEXT][width]),
            AtomicFMinEXT | AtomicFMaxEXT => {
                self.require([AtomicFloat16MinMaxEXT, AtomicFloat32MinMaxEXT, AtomicFloat64MinMaxEXT][width]);
            }
            _ if scalar.is_integer() && scalar.bits() == 64 => self.require(Int64Atomics),
            _ => {}
        }
        let mut operands = Words::from_slice(&[pointer, self.uint(Scope::Device as u32)]);
        // The order is relaxed: once, or for both outcomes of a comparison.
        operands.extend(std::iter::repeat_n(self.uint(0), values.len()));
        operands.extend(values.iter().rev().copied());
        self.emit(instruction, ty, &operands)
    }

    /// Writes `function`, if it is a barrier.
    pub(super) fn barrier(&mut self, function: Function) -> Option<Id> {
        use Function::*;
        let (buffers, images, shared) = (Memory::UNIFORM_MEMORY, Memory::IMAGE_MEMORY, Memory::WORKGROUP_MEMORY);
        let all = buffers | images | shared;
        let (execution, scope, memory) = match function {
            Barrier if self.module.stage == Stage::TessControl => {
                (Some(Scope::Workgroup), Scope::Invocation, Memory::empty())
            }
            Barrier => (Some(Scope::Workgroup), Scope::Workgroup, shared),
            MemoryBarrier => (None, Scope::Device, all),
            MemoryBarrierBuffer | MemoryBarrierAtomicCounter => (None, Scope::Device, buffers),
            MemoryBarrierImage => (None, Scope::Device, images),
            MemoryBarrierShared => (None, Scope::Device, shared),
            GroupMemoryBarrier => (None, Scope::Workgroup, all),
            SubgroupBarrier => (Some(Scope::Subgroup), Scope::Subgroup, all),
            SubgroupMemoryBarrier => (None, Scope::Subgroup, all),
            SubgroupMemoryBarrierBuffer => (None, Scope::Subgroup, buffers),
            SubgroupMemoryBarrierImage => (None, Scope::Subgroup, images),
            SubgroupMemoryBarrierShared => (None, Scope::Subgroup, shared),
            _ => return None,
        };
        if scope == Scope::Subgroup {
            self.require(Capability::GroupNonUniform);
        }
        let semantics = if memory.is_empty() { memory } else { memory | Memory::ACQUIRE_RELEASE };
        let numbers = execution.into_iter().chain([scope]).map(|scope| scope as u32).chain([semantics.bits()]);
        let operands: Words = numbers.map(|number| self.uint(number)).collect();
        self.perform(if execution.is_some() { Op::ControlBarrier } else { Op::MemoryBarrier }, &operands);
        Some(0)
    }
}
