//! What the operators mean. All of them work on each component of vectors and matrices.

use hachure_ir::{
    AssignStyle, BinaryOp, Block, ExprFlags, ExprId, ExprKind, Exprs, Literal, Op, Scalar, Scalars, TypeId, UnaryOp,
};
use hachure_source::{Diagnostic, Result, TokenKind, bail};

use super::{
    Parser,
    convert::{common_scalar, common_shape},
    literals::smallest_for,
    types::{Flavor, Ty, Value},
};
use crate::shared::Mark;

/// Arithmetic takes a bool or an enumeration as an integer.
pub fn promoted(ty: Ty) -> Ty {
    match ty.flavor {
        _ if ty.id.is_of(Scalars::BOOL) => ty.id.with_scalar(Scalar::I32).into(),
        Flavor::Enum(_) => ty.id.into(),
        _ => ty,
    }
}

impl Parser<'_> {
    /// Builds the same operation on `operands` of one shape; if that is a matrix, on each of its rows in turn.
    pub(super) fn by_rows(
        &mut self,
        operands: &[ExprId],
        mut build: impl FnMut(&mut Self, &[ExprId]) -> ExprId,
    ) -> ExprId {
        let shape = self.module.ty(operands[0]);
        if !shape.is_matrix() {
            return build(self, operands);
        }
        let operands: Exprs = operands.iter().map(|&operand| self.bind(operand)).collect();
        let mut rows = Exprs::new();
        for at in 0..shape.columns() {
            let parts: Exprs = operands.iter().map(|&operand| self.module.part(operand, at.into())).collect();
            rows.push(build(self, &parts));
        }
        let scalar = self.module.ty(rows[0]).scalar().unwrap_or(Scalar::F32);
        self.module.construct(shape.with_scalar(scalar), &rows)
    }

    /// The type that two numbers meet in.
    pub(super) fn common_type(&self, left: Ty, right: Ty) -> Option<Ty> {
        if (left.id, left.flavor, right.flavor) == (right.id, Flavor::Plain, Flavor::Plain) && left.id.is_numeric() {
            return Some(left.id.into());
        }
        let shape = common_shape(left.id, right.id).filter(|_| left.id.is_numeric() && right.id.is_numeric())?;
        Some(common_scalar(left, right).shaped(shape))
    }

    /// Converts an operand to `ty`, but leaves a scalar a scalar.
    fn operand(&mut self, value: Value, ty: Ty) -> Result<ExprId> {
        self.coerce(value, if value.ty.id.components() == 1 && ty.id.components() > 1 { ty.sized(1) } else { ty })
    }

    #[cold]
    fn misfit(&self, op: &str, left: Value, right: Value) -> Box<Diagnostic> {
        let (left, right) = (self.describe(left.ty), self.describe(right.ty));
        Diagnostic::error(self.module.span, format!("`{op}` doesn't work on `{left}` and `{right}`"))
    }

    /// A binary operator whose operands have both been evaluated.
    pub(super) fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Result<Value> {
        use BinaryOp::*;
        let Some(common) = self.common_type(left.ty, right.ty) else {
            return Err(self.misfit(op.symbol(), left, right));
        };
        let is_bool = common.id.is_of(Scalars::BOOL);
        let (op, ty) = match op {
            And | Or => return self.on_bools(op, left, right, common.id),
            BitAnd | BitOr if is_bool => {
                return self.on_bools(if op == BitAnd { And } else { Or }, left, right, common.id);
            }
            BitXor | NotEqual if is_bool => return self.compare(NotEqual, left, right, common),
            Equal if is_bool => return self.compare(op, left, right, common),
            _ if op.yields_bool() => return self.compare(op, left, right, promoted(common)),
            BitAnd | BitOr | BitXor | ShiftLeft | ShiftRight if common.id.is_of(Scalars::FLOATS) => {
                return Err(self.misfit(op.symbol(), left, right));
            }
            ShiftLeft | ShiftRight if left.ty.flavor != Flavor::Literal => (op, promoted(left.ty).shaped(common.id)),
            Modulo if !common.id.is_of(Scalars::UNSIGNED) => (Remainder, promoted(common)),
            _ => (op, promoted(common)),
        };
        if let Some(wide) = self.beyond_int(op, left, right) {
            return Ok(self.literal_integer(wide));
        }
        let (left, right) = match op {
            ShiftLeft | ShiftRight => (self.coerce(left, ty)?, self.shift_count(right, ty)?),
            _ => (self.operand(left, ty)?, self.operand(right, ty)?),
        };
        Ok(Value::new(self.module.binary(op, left, right), ty))
    }

    /// The result of an operator on two literal integers, if it or they need more than an `int`.
    fn beyond_int(&self, op: BinaryOp, left: Value, right: Value) -> Option<i64> {
        let known = |value: Value| {
            let is_literal = value.ty.flavor == Flavor::Literal && value.ty.id.is_of(Scalars::INTEGERS);
            (is_literal && self.module[value.expr].is_constant()).then(|| self.module.evaluate_integer(value.expr))?
        };
        let (left, right) = (known(left)?, known(right)?);
        let result = match op {
            BinaryOp::Add => left.wrapping_add(right),
            BinaryOp::Subtract => left.wrapping_sub(right),
            BinaryOp::Multiply => left.wrapping_mul(right),
            BinaryOp::Divide => left.checked_div(right)?,
            BinaryOp::Modulo | BinaryOp::Remainder => left.checked_rem(right)?,
            BinaryOp::ShiftLeft => left.wrapping_shl(right as u32),
            BinaryOp::ShiftRight => left.wrapping_shr(right as u32),
            BinaryOp::BitAnd => left & right,
            BinaryOp::BitOr => left | right,
            _ => left ^ right,
        };
        [left, right, result].into_iter().any(|value| smallest_for(value) != Scalar::I32).then_some(result)
    }

    /// HLSL uses only the low bits of a shift's count.
    fn shift_count(&mut self, count: Value, shifted: Ty) -> Result<ExprId> {
        let ty = promoted(count.ty).settled().shaped(shifted.id);
        let count = self.operand(count, ty)?;
        let mask = i64::from(shifted.id.scalar().map_or(32, Scalar::bits) - 1);
        let is_small = |expr: ExprId| {
            let value = self.module[expr].is_constant().then(|| self.module.evaluate(expr)).flatten();
            value.is_some_and(|value| value.components().iter().all(|count| (0..=mask).contains(&count.as_i64())))
        };
        let is_masked = match self.module[count].kind {
            ExprKind::Binary(BinaryOp::BitAnd | BinaryOp::Modulo, _, bound) => is_small(bound),
            _ => is_small(count),
        };
        if is_masked {
            return Ok(count);
        }
        let mask = self.module.number(mask as f64, ty.id.scalar().unwrap_or(Scalar::I32));
        Ok(self.module.binary(BinaryOp::BitAnd, count, mask))
    }

    fn compare(&mut self, op: BinaryOp, left: Value, right: Value, ty: Ty) -> Result<Value> {
        const ON_VECTORS: [Op; 6] =
            [Op::Equal, Op::NotEqual, Op::LessThan, Op::LessThanEqual, Op::GreaterThan, Op::GreaterThanEqual];
        let operands = [self.coerce(left, ty)?, self.coerce(right, ty)?];
        let on_vectors = ON_VECTORS[op as usize - BinaryOp::Equal as usize];
        Ok(self.yield_bools(op, on_vectors, operands))
    }

    /// `&&` or `||` on each component, with both operands evaluated.
    pub(super) fn on_bools(&mut self, op: BinaryOp, left: Value, right: Value, shape: TypeId) -> Result<Value> {
        let ty = shape.with_scalar(Scalar::Bool);
        let operands = [self.coerce(left, ty)?, self.coerce(right, ty)?];
        Ok(self.yield_bools(op, if op == BinaryOp::And { Op::BothTrue } else { Op::EitherTrue }, operands))
    }

    fn yield_bools(&mut self, on_scalars: BinaryOp, on_vectors: Op, operands: [ExprId; 2]) -> Value {
        let result = self.by_rows(&operands, |parser, operands| match parser.module.ty(operands[0]) {
            ty if ty.is_scalar() => parser.module.binary(on_scalars, operands[0], operands[1]),
            ty => parser.module.intrinsic_of(on_vectors, operands, ty.with_scalar(Scalar::Bool)),
        });
        self.plain(result)
    }

    /// HLSL 2021's `&&` or `||`, where `right` was parsed after `mark`.
    pub(super) fn logical(&mut self, op: BinaryOp, left: Value, right: Value, mark: Mark) -> Result<Value> {
        if left.ty.id.components() > 1 || right.ty.id.components() > 1 {
            let error = self.misfit(op.symbol(), left, right);
            return Err(
                error.with_note("since HLSL 2021 it takes scalars: use `and` or `or`, or `--hlsl-version 2018`")
            );
        }
        let (left, right) = (self.coerce(left, Ty::BOOL)?, self.coerce(right, Ty::BOOL)?);
        Ok(Value::new(self.short_circuit(op, left, right, mark), Ty::BOOL))
    }

    /// The new value for `target op= value`.
    pub(super) fn compound(&mut self, op: BinaryOp, target: Value, mut value: Value) -> Result<Value> {
        if target.ty.id.is_of(Scalars::BOOL) && !matches!(op, BinaryOp::BitAnd | BinaryOp::BitOr | BinaryOp::BitXor) {
            bail!(self.module.span, "only `&=`, `|=` and `^=` can change a `{}`", self.describe(target.ty));
        }
        if target.ty.id.is_numeric() && value.ty.id.is_numeric() && value.ty.id.components() > 1 {
            let ty = value.ty.shaped(target.ty.id);
            value = Value::new(self.coerce(value, ty)?, ty);
        }
        let result = self.binary(op, target, value)?;
        if matches!(target.ty.flavor, Flavor::Enum(_)) { self.cast(result, target.ty) } else { Ok(result) }
    }

    pub(super) fn unary(&mut self, token: TokenKind, operand: Value) -> Result<Value> {
        let scalars = if token == TokenKind::Tilde { Scalars::INTEGERS | Scalars::BOOL } else { Scalars::all() };
        if self.user_struct(operand.ty.id).is_some() {
            return self.call_operator(token, operand, self.mark(), &[]);
        } else if !operand.ty.id.is_of(scalars) {
            bail!(self.module.span, "`{}` doesn't work on `{}`", token.text(), self.describe(operand.ty));
        }
        let ty = if token == TokenKind::Bang { Ty::BOOL.shaped(operand.ty.id) } else { promoted(operand.ty) };
        let expr = self.coerce(operand, ty)?;
        let literal = self.module.as_literal(expr).filter(|_| ty.flavor == Flavor::Literal);
        let result = match (token, literal) {
            (TokenKind::Plus, _) => expr,
            (TokenKind::Minus, Some(value)) if ty.id == TypeId::FLOAT => {
                self.module.literal(Literal::float(-value.as_f64()), Scalar::F32)
            }
            (TokenKind::Minus, Some(value)) => return Ok(self.literal_integer(value.as_i64().wrapping_neg())),
            (TokenKind::Minus, None) => self.module.unary(UnaryOp::Negate, expr),
            (TokenKind::Tilde, _) => self.module.unary(UnaryOp::Complement, expr),
            _ => self.by_rows(&[expr], |parser, operand| parser.module.unary(UnaryOp::Not, operand[0])),
        };
        Ok(Value::new(result, ty))
    }

    /// `++` or `--`.
    pub(super) fn increment(&mut self, token: TokenKind, target: Value, style: AssignStyle) -> Result<Value> {
        self.require_writable(target)?;
        if !target.ty.id.is_of(Scalars::NUMBERS) || matches!(target.ty.flavor, Flavor::Enum(_)) {
            bail!(self.module.span, "`{}` doesn't work on `{}`", token.text(), self.describe(target.ty));
        }
        let op = if token == TokenKind::PlusPlus { BinaryOp::Add } else { BinaryOp::Subtract };
        if self.is_place(target.expr) {
            let result = self.step(target.expr, op, style);
            return Ok(if style == AssignStyle::Prefix {
                Value { expr: result, ..target }
            } else {
                Value::new(result, target.ty)
            });
        }
        let (old, one) = (Value::new(self.capture(target.expr), target.ty), self.literal_integer(1));
        let new = self.binary(op, old, one)?.expr;
        let new = self.store(target, new, AssignStyle::Plain);
        Ok(if style == AssignStyle::Prefix { new } else { old })
    }

    /// The type of `condition ? accept : reject`.
    fn choice_type(&self, accept: Value, reject: Value) -> Result<Ty> {
        match self.common_type(accept.ty, reject.ty) {
            Some(common) => Ok(common),
            None if accept.ty.id == reject.ty.id => Ok(accept.ty),
            None => Err(self.misfit("?:", accept, reject)),
        }
    }

    /// `?:` with all its operands evaluated, and a condition for each component if it has several.
    pub(super) fn select(&mut self, condition: Value, accept: Value, reject: Value) -> Result<Value> {
        let mut ty = self.choice_type(accept, reject)?;
        if !ty.id.is_numeric() && self.user_struct(ty.id).is_none() && !self.module.is_opaque(ty.id) {
            return Err(self.misfit("?:", accept, reject));
        } else if condition.ty.id.components() == 1 {
            return self.select_lazily(condition, (Block::new(), accept), (Block::new(), reject));
        }
        let Some(shape) = common_shape(ty.id, condition.ty.id).filter(|_| ty.id.is_numeric()) else {
            return Err(self.misfit("?:", condition, accept));
        };
        ty = ty.settled().shaped(shape);
        let condition = self.coerce(condition, Ty::BOOL.shaped(shape))?;
        let operands = [self.coerce(reject, ty)?, self.coerce(accept, ty)?, condition];
        let picked = self.by_rows(&operands, |parser, operands| match parser.module.ty(operands[0]) {
            ty if ty.is_scalar() => parser.module.select(operands[2], operands[1], operands[0]),
            ty => parser.module.intrinsic_of(Op::Pick, operands, ty),
        });
        Ok(Value::new(picked, ty))
    }

    /// `?:` on a scalar, where each side comes with the statements that run only if it is chosen.
    pub(super) fn select_lazily(
        &mut self,
        condition: Value,
        accept: (Block, Value),
        reject: (Block, Value),
    ) -> Result<Value> {
        let (ty, condition) = (self.choice_type(accept.1, reject.1)?, self.coerce(condition, Ty::BOOL)?);
        let mut side = |(mut block, value): (Block, Value)| -> Result<(Block, ExprId)> {
            let mark = self.mark();
            let value = self.coerce(value, ty)?;
            block.extend(self.take(mark));
            Ok((block, value))
        };
        let (mut accept, mut reject) = (side(accept)?, side(reject)?);
        if !self.module.is_opaque(ty.id) {
            return Ok(Value::new(self.choose(condition, accept, reject), ty));
        }
        // The IR selects no resource in an expression, so a branch assigns it.
        let local = self.local("choice", ty.id);
        let local = self.module.variable(local);
        for (block, value) in [&mut accept, &mut reject] {
            block.push(self.module.statement(hachure_ir::StmtKind::assign(local, *value)));
        }
        self.emit(hachure_ir::StmtKind::branch(condition, accept.0, reject.0));
        Ok(Value::new(local, ty))
    }

    /// A scalar or vector as an integer that can index, keeping its sign if it has one.
    pub(super) fn as_index(&mut self, index: Value) -> Result<ExprId> {
        if !index.ty.id.is_numeric() || index.ty.id.components() > 1 {
            bail!(self.module[index.expr].span, "an index is a scalar, not a `{}`", self.describe(index.ty));
        }
        let scalar = Value::new(self.cast(index, index.ty.sized(1))?.expr, index.ty.sized(1));
        let to = if index.ty.id.is_of(Scalars::UNSIGNED) { Scalar::U32 } else { Scalar::I32 };
        Ok(self.convert_scalar(scalar, to, ExprFlags::empty()))
    }
}
