//! Operators and conversions.

use hachure_ir::{BinaryOp, ExprId, Scalar, Scalars, Type, TypeId, UnaryOp};
use spirv::Op;

use super::{Writer, binary::Id};

/// Picks among the variants of an instruction for floats, signed integers, unsigned integers and bools.
pub fn by_scalar<T: Copy>(ty: TypeId, variants: [T; 4]) -> T {
    let kinds = [Scalars::FLOATS, Scalars::SIGNED, Scalars::UNSIGNED];
    variants[kinds.iter().position(|&kind| ty.is_of(kind)).unwrap_or(3)]
}

/// The instruction that applies `op` to each component of a `ty`.
pub fn instruction(op: BinaryOp, ty: TypeId) -> Op {
    use Op::*;
    let variants = match op {
        BinaryOp::Add => [FAdd, IAdd, IAdd, IAdd],
        BinaryOp::Subtract => [FSub, ISub, ISub, ISub],
        BinaryOp::Multiply | BinaryOp::MatrixProduct => [FMul, IMul, IMul, IMul],
        BinaryOp::Divide => [FDiv, SDiv, UDiv, UDiv],
        BinaryOp::Modulo => [FMod, SMod, UMod, UMod],
        BinaryOp::Remainder => [FRem, SRem, UMod, UMod],
        BinaryOp::ShiftLeft => [ShiftLeftLogical; 4],
        BinaryOp::ShiftRight => [ShiftRightLogical, ShiftRightArithmetic, ShiftRightLogical, ShiftRightLogical],
        BinaryOp::BitAnd | BinaryOp::And => [BitwiseAnd, BitwiseAnd, BitwiseAnd, LogicalAnd],
        BinaryOp::BitOr | BinaryOp::Or => [BitwiseOr, BitwiseOr, BitwiseOr, LogicalOr],
        BinaryOp::BitXor | BinaryOp::Xor => [BitwiseXor, BitwiseXor, BitwiseXor, LogicalNotEqual],
        BinaryOp::Equal => [FOrdEqual, IEqual, IEqual, LogicalEqual],
        BinaryOp::NotEqual => [FUnordNotEqual, INotEqual, INotEqual, LogicalNotEqual],
        BinaryOp::Less => [FOrdLessThan, SLessThan, ULessThan, ULessThan],
        BinaryOp::LessEqual => [FOrdLessThanEqual, SLessThanEqual, ULessThanEqual, ULessThanEqual],
        BinaryOp::Greater => [FOrdGreaterThan, SGreaterThan, UGreaterThan, UGreaterThan],
        BinaryOp::GreaterEqual => [FOrdGreaterThanEqual, SGreaterThanEqual, UGreaterThanEqual, UGreaterThanEqual],
    };
    by_scalar(ty, variants)
}

/// Whether `op` is arithmetic that a driver may fuse with other arithmetic, unless told not to.
pub fn may_contract(op: Op) -> bool {
    use Op::*;
    matches!(op, FNegate | FAdd | FSub | FMul | FDiv | FRem | FMod) || (VectorTimesScalar..=Dot).contains(&op)
}

impl Writer<'_> {
    pub(super) fn unary(&mut self, op: UnaryOp, operand: ExprId) -> Id {
        let (value, ty) = (self.value(operand), self.module.ty(operand));
        let op = match op {
            UnaryOp::Negate if ty.is_of(Scalars::FLOATS) => Op::FNegate,
            UnaryOp::Negate => Op::SNegate,
            UnaryOp::Not => Op::LogicalNot,
            UnaryOp::Complement => Op::Not,
        };
        if !ty.is_matrix() {
            return self.emit(op, ty, &[value]);
        }
        self.by_columns(ty, |this, at| {
            let column = this.column(value, ty, at);
            this.emit(op, ty.column(), &[column])
        })
    }

    pub(super) fn binary(&mut self, op: BinaryOp, left: ExprId, right: ExprId, ty: TypeId) -> Id {
        let (left_ty, right_ty) = (self.module.ty(left), self.module.ty(right));
        match op {
            BinaryOp::And | BinaryOp::Or if !self.may_speculate(right) => {
                let first = self.value(left);
                if op == BinaryOp::And {
                    self.choose(first, ty, |this| this.value(right), |_| first)
                } else {
                    self.choose(first, ty, |_| first, |this| this.value(right))
                }
            }
            BinaryOp::Equal | BinaryOp::NotEqual => {
                let operands = [self.value(left), self.value(right)];
                self.compare(op, operands, left_ty)
            }
            BinaryOp::MatrixProduct => {
                let op = match (left_ty.is_matrix(), right_ty.is_matrix()) {
                    (true, true) => Op::MatrixTimesMatrix,
                    (true, false) => Op::MatrixTimesVector,
                    (false, _) => Op::VectorTimesMatrix,
                };
                let operands = [self.value(left), self.value(right)];
                self.emit(op, ty, &operands)
            }
            BinaryOp::Multiply if ty.is_of(Scalars::FLOATS) && left_ty != right_ty => {
                let (a, b) = (self.value(left), self.value(right));
                let op = if ty.is_matrix() { Op::MatrixTimesScalar } else { Op::VectorTimesScalar };
                self.emit(op, ty, &if left_ty.is_scalar() { [b, a] } else { [a, b] })
            }
            _ => {
                let operands = [left, right].map(|operand| (self.widened(operand, ty.rows()), self.module.ty(operand)));
                let op = instruction(op, left_ty);
                if !ty.is_matrix() {
                    return self.arithmetic(op, ty, operands.map(|(value, _)| value));
                }
                self.by_columns(ty, |this, at| {
                    let columns = operands.map(|(it, ty)| if ty.is_matrix() { this.column(it, ty, at) } else { it });
                    this.arithmetic(op, ty.column(), columns)
                })
            }
        }
    }

    fn arithmetic(&mut self, op: Op, ty: TypeId, [left, right]: [Id; 2]) -> Id {
        if op != Op::SRem {
            return self.emit(op, ty, &[left, right]);
        }
        // Vulkan leaves the remainder of negative numbers undefined, but not their quotient.
        let quotient = self.emit(Op::SDiv, ty, &[left, right]);
        let whole = self.emit(Op::IMul, ty, &[quotient, right]);
        self.emit(Op::ISub, ty, &[left, whole])
    }

    /// `==` or `!=` on two values of any type.
    fn compare(&mut self, op: BinaryOp, operands: [Id; 2], ty: TypeId) -> Id {
        let (module, equal) = (self.module, op == BinaryOp::Equal);
        if ty.is_scalar() || ty.is_vector() {
            let each = self.emit(instruction(op, ty), ty.with_scalar(Scalar::Bool), &operands);
            return if ty.is_scalar() {
                each
            } else {
                self.emit(if equal { Op::All } else { Op::Any }, TypeId::BOOL, &[each])
            };
        }
        if let Type::BufferReference(_) = module.types.get(ty) {
            let words = TypeId::vector(Scalar::U32, 2);
            let addresses = operands.map(|reference| self.convert(reference, ty, words));
            return self.compare(op, addresses, words);
        }
        let join = if equal { Op::LogicalAnd } else { Op::LogicalOr };
        if self.needs_loop(ty) {
            let so_far = self.number(equal.into(), TypeId::BOOL);
            let (result, arrays) = (self.spill(so_far, TypeId::BOOL), operands.map(|array| self.spill(array, ty)));
            self.for_each_index(ty, &mut |this, index| {
                let elements = arrays.each_ref().map(|array| this.load_element(array, index));
                let verdicts = [this.compare(op, elements, module.part_type(ty, 0)), this.load(&result)];
                let joined = this.emit(join, TypeId::BOOL, &verdicts);
                this.store(&result, joined);
            });
            return self.load(&result);
        }
        let mut result = None;
        for at in 0..module.part_count(ty) {
            let parts = operands.map(|whole| self.emit(Op::CompositeExtract, module.part_type(ty, at), &[whole, at]));
            let verdict = self.compare(op, parts, module.part_type(ty, at));
            result = Some(result.map_or(verdict, |so_far| self.emit(join, TypeId::BOOL, &[so_far, verdict])));
        }
        result.unwrap_or_else(|| self.number(equal.into(), TypeId::BOOL))
    }

    /// A value of type `from` as a `to`, which has the same shape unless one is a buffer reference.
    pub(super) fn convert(&mut self, value: Id, from: TypeId, to: TypeId) -> Id {
        if from == to {
            return value;
        }
        let (Some(old), Some(new)) = (from.scalar(), to.scalar()) else {
            let op = match (from.is_scalar(), to.is_scalar()) {
                _ if self.module.types.get(to) == Type::AccelerationStructure => Op::ConvertUToAccelerationStructureKHR,
                (true, _) => Op::ConvertUToPtr,
                (_, true) => Op::ConvertPtrToU,
                _ => Op::Bitcast,
            };
            return self.emit(op, to, &[value]);
        };
        if to.is_matrix() {
            return self.by_columns(to, |this, at| {
                let column = this.column(value, from, at);
                this.convert(column, from.column(), to.column())
            });
        }
        let op = match (old, new) {
            (Scalar::Bool, _) => {
                let operands = [value, self.number(1, to), self.number(0, to)];
                return self.emit(Op::Select, to, &operands);
            }
            (_, Scalar::Bool) => {
                let zero = self.number(0, from);
                return self.emit(instruction(BinaryOp::NotEqual, from), to, &[value, zero]);
            }
            _ if old.is_float() => by_scalar(to, [Op::FConvert, Op::ConvertFToS, Op::ConvertFToU, Op::ConvertFToU]),
            _ if new.is_float() && old.is_signed() => Op::ConvertSToF,
            _ if new.is_float() => Op::ConvertUToF,
            // A specialization constant can't be cast, but a sum may have the other signedness.
            _ if old.bits() == new.bits() && self.function.specializing => {
                let zero = self.number(0, to);
                return self.emit(Op::IAdd, to, &[value, zero]);
            }
            _ if old.bits() == new.bits() => Op::Bitcast,
            _ if old.is_signed() == new.is_signed() => {
                if old.is_signed() {
                    Op::SConvert
                } else {
                    Op::UConvert
                }
            }
            _ => {
                let resized = to.with_scalar(if old.is_signed() { new.signed() } else { new.unsigned() });
                let value = self.convert(value, from, resized);
                return self.convert(value, resized, to);
            }
        };
        self.emit(op, to, &[value])
    }
}
