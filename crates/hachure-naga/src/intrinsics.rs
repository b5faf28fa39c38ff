//! Built-in functions, other than those on textures.

use hachure_ir::{ExprList, Op, Operands, Scalar, Stage, TypeId, intrinsic::Traits};
use hachure_source::Result;
use naga::{
    AtomicFunction, Barrier, BinaryOperator, CollectiveOperation, DerivativeAxis, DerivativeControl, Direction,
    Expression, GatherMode, Handle, MathFunction, RelationalFunction, Statement, SubgroupOperation,
};

use crate::{expressions::ResultIs, expressions::Typed, function::Body, types};

macro_rules! table {
    ($name:ident -> $target:ident: $($same:ident)*; $($op:ident $other:ident),*) => {
        pub(crate) const fn $name(op: Op) -> Option<$target> {
            match op {
                $(Op::$same => Some($target::$same),)*
                $(Op::$op => Some($target::$other),)*
                _ => None,
            }
        }
    };
}

table! { math -> MathFunction:
    Radians Degrees Sin Cos Tan Asin Acos Atan Atan2 Sinh Cosh Tanh Asinh Acosh Atanh Pow Exp Log Exp2 Log2 Sqrt
    InverseSqrt Abs Sign Floor Ceil Trunc Round Fract Min Max Clamp Saturate Mix Step SmoothStep Fma Ldexp Length
    Distance Dot Cross Normalize FaceForward Reflect Refract Transpose Determinant;
    RoundEven Round, PackUnorm2x16 Pack2x16unorm, UnpackUnorm2x16 Unpack2x16unorm, PackSnorm2x16 Pack2x16snorm,
    UnpackSnorm2x16 Unpack2x16snorm, PackHalf2x16 Pack2x16float, UnpackHalf2x16 Unpack2x16float,
    PackUnorm4x8 Pack4x8unorm, UnpackUnorm4x8 Unpack4x8unorm, PackSnorm4x8 Pack4x8snorm, UnpackSnorm4x8 Unpack4x8snorm,
    BitfieldExtract ExtractBits, BitfieldInsert InsertBits, BitfieldReverse ReverseBits, BitCount CountOneBits,
    FindLsb FirstTrailingBit, FindMsb FirstLeadingBit
}

table! { operator -> BinaryOperator:
    Equal NotEqual;
    LessThan Less, LessThanEqual LessEqual, GreaterThan Greater, GreaterThanEqual GreaterEqual, BothTrue And,
    EitherTrue InclusiveOr
}

table! { atomic_function -> AtomicFunction:
    ;
    AtomicAdd Add, AtomicMin Min, AtomicMax Max, AtomicAnd And, AtomicOr InclusiveOr, AtomicXor ExclusiveOr
}

table! { collective -> SubgroupOperation:
    ;
    SubgroupAll All, AllInvocations All, SubgroupAny Any, AnyInvocation Any, SubgroupAdd Add, SubgroupMul Mul,
    SubgroupMin Min, SubgroupMax Max, SubgroupAnd And, SubgroupOr Or, SubgroupXor Xor, SubgroupInclusiveAdd Add,
    SubgroupInclusiveMul Mul, SubgroupExclusiveAdd Add, SubgroupExclusiveMul Mul
}

const fn derivative(op: Op) -> Option<(DerivativeAxis, DerivativeControl)> {
    use {DerivativeAxis::*, DerivativeControl as Control};
    Some(match op {
        Op::Ddx => (X, Control::None),
        Op::Ddy => (Y, Control::None),
        Op::Fwidth => (Width, Control::None),
        Op::DdxFine => (X, Control::Fine),
        Op::DdyFine => (Y, Control::Fine),
        Op::FwidthFine => (Width, Control::Fine),
        Op::DdxCoarse => (X, Control::Coarse),
        Op::DdyCoarse => (Y, Control::Coarse),
        Op::FwidthCoarse => (Width, Control::Coarse),
        _ => return None,
    })
}

const fn barrier(op: Op) -> Option<Barrier> {
    Some(match op {
        Op::Barrier | Op::MemoryBarrierShared => Barrier::WORK_GROUP,
        Op::MemoryBarrierBuffer | Op::MemoryBarrierAtomicCounter => Barrier::STORAGE,
        Op::MemoryBarrierImage => Barrier::TEXTURE,
        Op::MemoryBarrier | Op::GroupMemoryBarrier => Barrier::STORAGE.union(Barrier::WORK_GROUP),
        _ => return None,
    })
}

fn gather_mode(op: Op, lane: Option<Handle<Expression>>) -> Option<GatherMode> {
    Some(match op {
        Op::SubgroupBroadcastFirst | Op::ReadFirstInvocation => GatherMode::BroadcastFirst,
        Op::SubgroupBroadcast | Op::SubgroupShuffle | Op::ReadInvocation => GatherMode::Shuffle(lane?),
        Op::SubgroupShuffleXor => GatherMode::ShuffleXor(lane?),
        Op::SubgroupShuffleUp => GatherMode::ShuffleUp(lane?),
        Op::SubgroupShuffleDown => GatherMode::ShuffleDown(lane?),
        Op::SubgroupQuadBroadcast => GatherMode::QuadBroadcast(lane?),
        Op::SubgroupQuadSwapHorizontal => GatherMode::QuadSwap(Direction::X),
        Op::SubgroupQuadSwapVertical => GatherMode::QuadSwap(Direction::Y),
        Op::SubgroupQuadSwapDiagonal => GatherMode::QuadSwap(Direction::Diagonal),
        _ => return None,
    })
}

impl Body<'_, '_> {
    pub(crate) fn intrinsic(
        &mut self,
        op: Op,
        list: ExprList,
        ty: TypeId,
        result: ResultIs,
    ) -> Result<Option<Handle<Expression>>> {
        if op.is(Traits::ATOMIC) {
            return self.atomic(op, list, ty, result);
        }
        if let Some(mut barrier) = barrier(op) {
            if matches!(op, Op::MemoryBarrier | Op::GroupMemoryBarrier)
                && self.source.usage.texture_operands.contains(Operands::VALUE)
            {
                barrier |= Barrier::TEXTURE;
            }
            if self.source.stage != Stage::Compute {
                return Err(self.lacks("a memory barrier outside a compute shader"));
            }
            self.push(if op == Op::Barrier {
                Statement::ControlBarrier(barrier)
            } else {
                Statement::MemoryBarrier(barrier)
            });
            return Ok(None);
        }
        if op == Op::Demote {
            self.push(Statement::Kill);
            return Ok(None);
        }
        if op == Op::DebugPrint {
            return Err(self.lacks("a debug print"));
        }
        let source = self.source;
        let arguments = source[list].iter().map(|&argument| self.typed(argument)).collect::<Result<Vec<_>>>()?;
        self.function_of(op, &arguments, ty).map(Some)
    }

    fn function_of(&mut self, op: Op, arguments: &[Typed], ty: TypeId) -> Result<Handle<Expression>> {
        if let Some(fun) = math(op) {
            return self.math(fun, arguments, ty);
        }
        if let (Some(op), &[(left, _), (right, _)]) = (operator(op), arguments) {
            return Ok(self.apply(op, left, right));
        }
        if let (Some((axis, ctrl)), &[(expr, from)]) = (derivative(op), arguments) {
            self.converter.has_derivatives = true;
            let expr = self.convert(expr, from, Scalar::F32);
            let single = self.add(Expression::Derivative { axis, ctrl, expr });
            return Ok(self.convert(single, from.with_scalar(Scalar::F32), from.scalar().unwrap_or(Scalar::F32)));
        }
        let expression = match (op, arguments) {
            (Op::Pick, &[(reject, _), (accept, _), (condition, _)]) => Expression::Select { condition, accept, reject },
            (Op::Any, &[(argument, _)]) => Expression::Relational { fun: RelationalFunction::Any, argument },
            (Op::All, &[(argument, _)]) => Expression::Relational { fun: RelationalFunction::All, argument },
            (Op::Bitcast, &[value]) => return self.bitcast(value, ty),
            (Op::IsNan, &[value]) => return self.compare_with_infinity(BinaryOperator::Greater, value),
            (Op::IsInf, &[value]) => return self.compare_with_infinity(BinaryOperator::Equal, value),
            (Op::NonUniform, &[(value, _)]) => return Ok(value),
            _ => return self.subgroup(op, arguments, ty),
        };
        Ok(self.add(expression))
    }

    /// Two halves go by way of the packing functions, since naga has not always had a bitcast that changes the width.
    fn bitcast(&mut self, (expr, from): Typed, to: TypeId) -> Result<Handle<Expression>> {
        let halves = TypeId::vector(Scalar::F16, 2);
        if from == to {
            Ok(expr)
        } else if from == halves && to.is_scalar() {
            let singles = self.convert(expr, from, Scalar::F32);
            let word = self.math(MathFunction::Pack2x16float, &[(singles, TypeId::VEC2)], TypeId::UINT)?;
            self.bitcast((word, TypeId::UINT), to)
        } else if to == halves && from.is_scalar() {
            let word = self.bitcast((expr, from), TypeId::UINT)?;
            let singles = self.math(MathFunction::Unpack2x16float, &[(word, TypeId::UINT)], TypeId::VEC2)?;
            Ok(self.convert(singles, TypeId::VEC2, Scalar::F16))
        } else if from.rows() != to.rows() && (from.is_scalar() || to.is_scalar()) {
            self.repack((expr, from), to)
        } else {
            self.ty(to).map(|ty| self.add(Expression::Bitcast { expr, ty }))
        }
    }

    /// A bitcast between a scalar and a vector, by shifts, since naga's WGSL reader takes a bitcast to keep its shape.
    fn repack(&mut self, (expr, from): Typed, to: TypeId) -> Result<Handle<Expression>> {
        let unsigned = |ty: TypeId| ty.scalar().map_or(Scalar::U32, Scalar::unsigned);
        let (source, target) = (from.with_scalar(unsigned(from)), to.with_scalar(unsigned(to)));
        let (bits, width) = (self.bitcast((expr, from), source)?, unsigned(from).bits().min(unsigned(to).bits()));
        let mut parts = Vec::new();
        for at in 0..u32::from(from.rows().max(to.rows())) {
            let count = self.add(Expression::Literal(naga::Literal::U32(at * width)));
            parts.push(if from.is_scalar() {
                let shifted = self.apply(BinaryOperator::ShiftRight, bits, count);
                self.convert(shifted, source, unsigned(to))
            } else {
                let part = self.part(bits, at);
                let wide = self.convert(part, source.component(), unsigned(to));
                self.apply(BinaryOperator::ShiftLeft, wide, count)
            });
        }
        let whole = if to.is_scalar() {
            parts[1..].iter().fold(parts[0], |whole, &part| self.apply(BinaryOperator::InclusiveOr, whole, part))
        } else {
            self.compose(target, parts)?
        };
        self.bitcast((whole, target), to)
    }

    /// Compares bits without their sign, since WGSL and MSL may assume that a float is finite.
    fn compare_with_infinity(&mut self, op: BinaryOperator, (value, ty): Typed) -> Result<Handle<Expression>> {
        let (single, words) = (self.convert(value, ty, Scalar::F32), ty.with_scalar(Scalar::U32));
        let bits = self.bitcast((single, ty.with_scalar(Scalar::F32)), words)?;
        let [mask, infinity] = [u32::MAX >> 1, f32::INFINITY.to_bits()].map(|word| {
            let word = self.add(Expression::Literal(naga::Literal::U32(word)));
            self.splat((word, TypeId::UINT), words)
        });
        let magnitude = self.apply(BinaryOperator::And, bits, mask);
        Ok(self.apply(op, magnitude, infinity))
    }

    fn math(&mut self, fun: MathFunction, arguments: &[Typed], ty: TypeId) -> Result<Handle<Expression>> {
        use MathFunction::*;
        let (first, mut values) = (arguments[0].1, arguments.iter().map(|&(value, _)| value).collect::<Vec<_>>());
        // WGSL has these only for vectors. A scalar behaves as one whose second component is zero.
        let is_widened = first.is_scalar() && matches!(fun, Dot | Normalize | FaceForward | Reflect | Refract);
        for (at, (value, &argument)) in values.iter_mut().zip(arguments).enumerate() {
            *value = match (fun, at) {
                (Min | Max | Clamp | Step | SmoothStep, _) => self.splat(argument, ty),
                (ExtractBits, 1..) | (InsertBits, 2..) => self.convert(*value, argument.1, Scalar::U32),
                (Refract, 2) => *value,
                _ if is_widened => {
                    self.number(0, first).and_then(|zero| self.compose(first.with_size(2), vec![*value, zero]))?
                }
                _ => *value,
            };
        }
        let [arg1, arg2, arg3] = [1, 2, 3].map(|at| values.get(at).copied());
        let result = self.add(Expression::Math { fun, arg: values[0], arg1, arg2, arg3 });
        Ok(match fun {
            CountOneBits | FirstTrailingBit | FirstLeadingBit => self.convert(result, first, Scalar::I32),
            _ if is_widened && fun != Dot => self.part(result, 0),
            _ => result,
        })
    }

    fn subgroup(&mut self, op: Op, arguments: &[Typed], ty: TypeId) -> Result<Handle<Expression>> {
        let lane = arguments.get(1).map(|&(lane, _)| lane);
        match (op, arguments.first().map(|&(value, _)| value), collective(op), gather_mode(op, lane)) {
            (Op::SubgroupBallot, predicate, ..) => {
                let result = self.add(Expression::SubgroupBallotResult);
                self.push(Statement::SubgroupBallot { result, predicate });
                Ok(result)
            }
            (Op::SubgroupElect, ..) => {
                let (zero, one) = (self.number(0, TypeId::UINT)?, self.number(1, TypeId::UINT)?);
                let earlier = self.subgroup(Op::SubgroupExclusiveAdd, &[(one, TypeId::UINT)], TypeId::UINT)?;
                Ok(self.apply(BinaryOperator::Equal, earlier, zero))
            }
            (_, Some(argument), Some(operation), _) => {
                let collective_op = match op {
                    Op::SubgroupInclusiveAdd | Op::SubgroupInclusiveMul => CollectiveOperation::InclusiveScan,
                    Op::SubgroupExclusiveAdd | Op::SubgroupExclusiveMul => CollectiveOperation::ExclusiveScan,
                    _ => CollectiveOperation::Reduce,
                };
                let result = self.ty(ty).map(|ty| self.add(Expression::SubgroupOperationResult { ty }))?;
                self.push(Statement::SubgroupCollectiveOperation { op: operation, collective_op, argument, result });
                Ok(result)
            }
            (_, Some(argument), _, Some(mode)) => {
                let result = self.ty(ty).map(|ty| self.add(Expression::SubgroupOperationResult { ty }))?;
                self.push(Statement::SubgroupGather { mode, argument, result });
                Ok(result)
            }
            _ => Err(match op.row().glsl {
                "" => self.lacks("this function"),
                name => self.lacks(&format!("`{name}`")),
            }),
        }
    }

    fn atomic(&mut self, op: Op, list: ExprList, ty: TypeId, result: ResultIs) -> Result<Option<Handle<Expression>>> {
        let arguments = &self.source[list];
        let (pointer, value) =
            (self.writable_place(arguments[0])?.pointer, self.value(arguments[arguments.len() - 1])?);
        if op == Op::AtomicCompareExchange {
            let expected = self.value(arguments[1])?;
            return self.compare_exchange(pointer, expected, value, ty).map(Some);
        }
        let fun = atomic_function(op).unwrap_or(AtomicFunction::Exchange { compare: None });
        // naga has 64-bit minima and maxima more widely without a result.
        let has_result = result == ResultIs::Used
            || !matches!(op, Op::AtomicMin | Op::AtomicMax)
            || ty.scalar().is_some_and(|it| it.bits() < 64);
        let ty = self.ty(ty)?;
        let result = has_result.then(|| self.add(Expression::AtomicResult { ty, comparison: false }));
        self.push(Statement::Atomic { pointer, fun, value, result });
        Ok(result)
    }

    /// WGSL's exchange may fail for no reason, so it is tried until it succeeds or the comparison fails.
    fn compare_exchange(
        &mut self,
        pointer: Handle<Expression>,
        expected: Handle<Expression>,
        value: Handle<Expression>,
        ty: TypeId,
    ) -> Result<Handle<Expression>> {
        let outcome =
            naga::PredeclaredType::AtomicCompareExchangeWeakResult(types::scalar(ty.scalar().unwrap_or(Scalar::U32)));
        let (outcome, found) =
            (self.converter.out.generate_predeclared_type(outcome), self.local(Some("found".into()), ty)?);
        let body = self.nested(|this| {
            let result = this.add(Expression::AtomicResult { ty: outcome, comparison: true });
            this.push(Statement::Atomic {
                pointer,
                fun: AtomicFunction::Exchange { compare: Some(expected) },
                value,
                result: Some(result),
            });
            let (old, exchanged) = (this.part(result, 0), this.part(result, 1));
            this.store(found, old);
            let differs = this.apply(BinaryOperator::NotEqual, old, expected);
            let is_final = this.apply(BinaryOperator::LogicalOr, exchanged, differs);
            this.break_if(is_final)
        })?;
        self.push(Statement::Loop { body, continuing: naga::Block::new(), break_if: None });
        Ok(self.add(Expression::Load { pointer: found }))
    }
}
