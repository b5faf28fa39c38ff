//! The typing of operators.

use hachure_ir::{
    AssignStyle, Availability, BinaryOp, ExprId, ExprKind, Extension, Literal, Scalar, Scalars, StructKind, Type,
    TypeId, UnaryOp,
};
use hachure_source::{Diagnostic, Result, Span, TokenKind, bail};

use super::{expressions::Operand, features, parser::Parser};

impl Parser<'_> {
    /// `+`, `-`, `!` or `~`.
    pub fn unary_operation(&mut self, token: TokenKind, value: ExprId, span: Span) -> Result<ExprId> {
        let ty = self.module.ty(value);
        let (op, fits) = match token {
            TokenKind::Bang => (UnaryOp::Not, ty == TypeId::BOOL),
            TokenKind::Tilde => self
                .require(&features::V130, "`~`", span)
                .map(|()| (UnaryOp::Complement, ty.is_of(Scalars::INTEGERS)))?,
            _ => (UnaryOp::Negate, ty.is_of(Scalars::NUMBERS)),
        };
        self.module.span = span;
        match (self.module.as_literal(value), ty.scalar()) {
            _ if !fits => bail!(span, "`{}` can't take {}", token.text(), self.describe(ty)),
            _ if token == TokenKind::Plus => Ok(value),
            // A negative number is a literal to its reader, and converts as one.
            (Some(literal), Some(scalar)) if op == UnaryOp::Negate && scalar.is_float() => {
                Ok(self.module.literal(Literal::float(-literal.as_f64()), scalar))
            }
            (Some(literal), Some(scalar)) if op == UnaryOp::Negate && scalar.is_signed() => {
                Ok(self.module.literal(Literal::integer(literal.as_i64().wrapping_neg(), scalar), scalar))
            }
            _ => Ok(self.module.unary(op, value)),
        }
    }

    /// `++` or `--`.
    pub fn increment(&mut self, operand: Operand, token: TokenKind, style: AssignStyle, span: Span) -> Result<ExprId> {
        let place = self.read(operand)?;
        if !self.module.ty(place).is_of(Scalars::NUMBERS) {
            bail!(span, "`{}` can't take {}", token.text(), self.describe(self.module.ty(place)));
        }
        self.check_writable(operand, span)?;
        self.module.span = span;
        Ok(self.step(place, if token == TokenKind::PlusPlus { BinaryOp::Add } else { BinaryOp::Subtract }, style))
    }

    /// Any operator with two operands, other than `&&` and `||`.
    pub fn binary_operation(&mut self, mut op: BinaryOp, left: ExprId, right: ExprId, span: Span) -> Result<ExprId> {
        use BinaryOp::*;
        let is_shift = matches!(op, ShiftLeft | ShiftRight);
        let (a, b) = if is_shift || self.module.ty(left).scalar() == self.module.ty(right).scalar() {
            (left, right)
        } else {
            self.unify(left, right)?
        };
        let (a_ty, b_ty) = (self.module.ty(a), self.module.ty(b));
        let shapes_agree = a_ty.scalar() == b_ty.scalar() && (a_ty == b_ty || a_ty.is_scalar() || b_ty.is_scalar());
        let fits = match op {
            Multiply if (a_ty.is_matrix() || b_ty.is_matrix()) && !a_ty.is_scalar() && !b_ty.is_scalar() => {
                op = MatrixProduct;
                a_ty.scalar() == b_ty.scalar()
                    && b_ty.rows() == if a_ty.is_matrix() { a_ty.columns() } else { a_ty.rows() }
            }
            Add | Subtract if !a_ty.is_numeric() && b_ty.is_scalar() && b_ty.is_of(Scalars::INTEGERS) => {
                return self.offset_reference(op, a, b, span)?.ok_or_else(|| self.mismatch(op, left, right, span));
            }
            Add | Subtract | Multiply | Divide => shapes_agree && a_ty.is_of(Scalars::NUMBERS),
            Equal | NotEqual => self.check_whole_value(a_ty, span).map(|()| a_ty == b_ty)?,
            Less | LessEqual | Greater | GreaterEqual => {
                a_ty == b_ty && a_ty.is_scalar() && a_ty.is_of(Scalars::NUMBERS)
            }
            And | Or | Xor => a_ty == TypeId::BOOL && b_ty == TypeId::BOOL,
            _ => {
                if !self.has(&features::V130) {
                    return Err(self.unavailable(&features::V130, &format!("`{}`", op.symbol()), span));
                }
                let shift_agrees = b_ty.is_of(Scalars::INTEGERS) && (b_ty.is_scalar() || a_ty.rows() == b_ty.rows());
                a_ty.is_of(Scalars::INTEGERS) && if is_shift { shift_agrees } else { shapes_agree }
            }
        };
        if !fits {
            return Err(self.mismatch(op, left, right, span));
        } else if a_ty.scalar().is_some_and(|scalar| scalar.bits() < 32) {
            self.check_arithmetic(a_ty, span)?;
        }
        Ok(self.module.at(span).binary(op, a, b))
    }

    #[cold]
    fn mismatch(&self, op: BinaryOp, left: ExprId, right: ExprId, span: Span) -> Box<Diagnostic> {
        let (left, right) = (self.module.ty(left), self.module.ty(right));
        let error = Diagnostic::error(
            span,
            format!("`{}` can't take {} and {}", op.symbol(), self.describe(left), self.describe(right)),
        );
        let is_mixed = left.is_of(Scalars::NUMBERS) && right.is_of(Scalars::NUMBERS) && left.scalar() != right.scalar();
        match op {
            BinaryOp::Modulo if left.is_of(Scalars::FLOATS) => error.with_note("for floats, use `mod`"),
            _ if is_mixed && !self.has(&features::INT_TO_FLOAT) => {
                error.with_note(format!("{} converts nothing implicitly", self.dialect.version))
            }
            _ => error,
        }
    }

    /// The value that `target op= right` stores.
    pub fn compound_value(&mut self, op: BinaryOp, target: ExprId, right: ExprId, span: Span) -> Result<ExprId> {
        let value = self.binary_operation(op, target, right, span)?;
        let (target_ty, value_ty) = (self.module.ty(target), self.module.ty(value));
        if target_ty != value_ty {
            bail!(
                span,
                "`{}=` gives {}, which doesn't fit in {}",
                op.symbol(),
                self.describe(value_ty),
                self.describe(target_ty)
            );
        }
        Ok(value)
    }

    /// `reference + count` or `reference - count`, in whole blocks. None if `reference` is no buffer reference.
    fn offset_reference(
        &mut self,
        op: BinaryOp,
        reference: ExprId,
        count: ExprId,
        span: Span,
    ) -> Result<Option<ExprId>> {
        let ty = self.module.ty(reference);
        let Type::BufferReference(id) = self.module.types.get(ty) else { return Ok(None) };
        self.require(
            &Availability::with(&[Extension::EXT_buffer_reference2]),
            "arithmetic on a buffer reference",
            span,
        )?;
        let StructKind::Referenced { alignment, .. } = self.module[id].kind else { return Ok(None) };
        if self.module[id].members.last().is_none_or(|last| self.is_unsized(last.ty)) {
            bail!(span, "{} has no size to step by", self.describe(ty));
        }
        let stride = self.module.block_size(id).next_multiple_of(alignment.unwrap_or(16));
        let module = self.module.at(span);
        let address = module.add(ExprKind::Convert(reference), TypeId::of(Scalar::U64));
        let (count, stride) = (module.convert(count, Scalar::U64), module.number(stride.into(), Scalar::U64));
        let distance = module.binary(BinaryOp::Multiply, count, stride);
        let moved = module.binary(op, address, distance);
        Ok(Some(module.add(ExprKind::Convert(moved), ty)))
    }

    /// `base[index]` where `base` has no elements, which only a buffer reference allows.
    pub fn index_reference(&mut self, base: ExprId, index: ExprId, span: Span) -> Result<ExprId> {
        let is_integer = self.module.ty(index).is_scalar() && self.module.ty(index).is_of(Scalars::INTEGERS);
        let moved = if is_integer { self.offset_reference(BinaryOp::Add, base, index, span)? } else { None };
        moved
            .ok_or_else(|| Diagnostic::error(span, format!("{} can't be indexed", self.describe(self.module.ty(base)))))
    }
}
