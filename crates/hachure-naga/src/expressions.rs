//! Operators, constructors and calls.

use hachure_ir::{
    BinaryOp, ExprId, ExprKind, ExprList, FunctionId, Scalar, Scalars, TypeId, UnaryOp, fold::Value, intrinsic::Traits,
};
use hachure_source::Result;
use naga::{BinaryOperator, Expression, Handle, RelationalFunction, Statement, SwizzleComponent, UnaryOperator};

use crate::{Home, function::Body, types};

/// naga's writers and browsers' parsers recurse, so a deep expression is cut into named parts of so many levels.
const MOST_NESTED: u16 = 24;

/// What becomes of the value of a call.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ResultIs {
    Used,
    Dropped,
}

/// An evaluated expression, with its type.
pub(crate) type Typed = (Handle<Expression>, TypeId);

impl Body<'_, '_> {
    pub(crate) fn value(&mut self, expr: ExprId) -> Result<Handle<Expression>> {
        self.evaluate_for(expr, ResultIs::Used)?.ok_or_else(|| self.lacks("the use of this value"))
    }

    pub(crate) fn typed(&mut self, expr: ExprId) -> Result<Typed> {
        Ok((self.value(expr)?, self.source.ty(expr)))
    }

    /// Evaluates an expression, which has no value if it is a call for effects.
    pub(crate) fn evaluate_for(&mut self, expr: ExprId, result: ResultIs) -> Result<Option<Handle<Expression>>> {
        let node = &self.source[expr];
        let outer = std::mem::replace(&mut self.span, node.span);
        node.ty.scalar().map_or(Ok(()), |scalar| self.converter.check_scalar(scalar, node.span))?;
        let value = match (self.as_constant(expr)?, node.kind) {
            (Some(constant), _) => Some(constant),
            (_, ExprKind::Call(function, arguments)) => self.call(function, arguments)?,
            (_, ExprKind::Intrinsic(op, arguments)) => self.intrinsic(op, arguments, node.ty, result)?,
            (_, ExprKind::Texture(..)) => self.texture(expr, result)?,
            _ => Some(self.operation(expr)?),
        };
        if let Some(value) = value.filter(|_| node.depth % MOST_NESTED == MOST_NESTED - 1) {
            self.name(value, Some("part".into()));
        }
        self.span = outer;
        Ok(value)
    }

    fn as_constant(&mut self, expr: ExprId) -> Result<Option<Handle<Expression>>> {
        match self.source[expr].kind {
            ExprKind::Literal(value) => {
                self.literal(value, self.source.ty(expr).scalar().unwrap_or(Scalar::F32)).map(Some)
            }
            ExprKind::Variable(id) if matches!(self.converter.homes[id.index()], Home::Constant(_)) => Ok(None),
            _ => self.converter.evaluate(expr).map(|value| self.constant(&value)).transpose(),
        }
    }

    fn operation(&mut self, expr: ExprId) -> Result<Handle<Expression>> {
        if let Some(place) = self.place(expr)? {
            return self.read(place);
        }
        let (source, ty) = (self.source, self.source.ty(expr));
        let expression = match source[expr].kind {
            ExprKind::Variable(id) => match (self.converter.homes[id.index()], source[id].initializer) {
                (Home::Value(value), _) => return Ok(value),
                (Home::Constant(constant), _) => Expression::Constant(constant),
                (Home::Global(global), _) => Expression::GlobalVariable(global),
                (_, Some(value)) => return self.value(value),
                _ => return Err(self.lacks("this variable")),
            },
            ExprKind::Zero => Expression::ZeroValue(self.ty(ty)?),
            ExprKind::Member(base, index) => Expression::AccessIndex { base: self.value(base)?, index },
            ExprKind::Index(base, index) => {
                return self.typed(base).and_then(|(base, ty)| self.element(base, ty, index));
            }
            ExprKind::Swizzle(base, swizzle) => {
                return self.value(base).map(|base| self.swizzle(base, swizzle.components()));
            }
            ExprKind::Unary(op, operand) => return self.typed(operand).and_then(|operand| self.unary(op, operand)),
            ExprKind::Binary(op, left, right) => return self.binary(op, left, right, ty),
            ExprKind::Select(condition, accept, reject)
                if ty.is_matrix() || !ty.is_numeric() || !self.is_harmless(accept) || !self.is_harmless(reject) =>
            {
                let condition = self.value(condition)?;
                return self.choose(condition, ty, |this| this.value(accept), |this| this.value(reject));
            }
            ExprKind::Select(condition, accept, reject) => Expression::Select {
                condition: self.value(condition)?,
                accept: self.value(accept)?,
                reject: self.value(reject)?,
            },
            ExprKind::Convert(operand) => {
                let ((value, from), Some(scalar)) = (self.typed(operand)?, ty.scalar()) else {
                    return Err(self.lacks("this conversion"));
                };
                return Ok(self.convert(value, from, scalar));
            }
            ExprKind::Splat(operand) => {
                let value = self.typed(operand)?;
                return self.by_column(ty, |this, _| Ok(this.splat(value, ty.column())));
            }
            ExprKind::Diagonal(operand) | ExprKind::Resize(operand) => {
                return self.typed(operand).and_then(|it| self.fill_matrix(ty, it));
            }
            ExprKind::Construct(parts) => return self.construct(ty, parts),
            ExprKind::Length(array) => match source.types.as_array(source.ty(array)).and_then(|(_, size)| size.count())
            {
                Some(count) => Expression::Literal(naga::Literal::I32(count as i32)),
                None => {
                    let pointer = self.writable_place(array)?.pointer;
                    Expression::As { expr: self.add(Expression::ArrayLength(pointer)), target: naga::Scalar::I32 }
                }
            },
            _ => return Err(self.lacks("this expression")),
        };
        Ok(self.add(expression))
    }

    /// Whether evaluating `expr` where the source wouldn't is both safe and cheap.
    fn is_harmless(&self, expr: ExprId) -> bool {
        let source = self.source;
        !source.any(expr, &mut |inner| match source[inner].kind {
            ExprKind::Call(..) | ExprKind::Texture(..) => true,
            ExprKind::Index(_, index) => !source[index].is_constant(),
            ExprKind::Intrinsic(op, _) => op.is(Traits::CONVERGENT),
            _ => false,
        })
    }

    /// Evaluates only the chosen one of two values.
    fn choose(
        &mut self,
        condition: Handle<Expression>,
        ty: TypeId,
        accept: impl FnOnce(&mut Self) -> Result<Handle<Expression>>,
        reject: impl FnOnce(&mut Self) -> Result<Handle<Expression>>,
    ) -> Result<Handle<Expression>> {
        let pointer = self.local(Some("chosen".into()), ty)?;
        self.branch(
            condition,
            |this| accept(this).map(|value| this.store(pointer, value)),
            |this| reject(this).map(|value| this.store(pointer, value)),
        )?;
        Ok(self.add(Expression::Load { pointer }))
    }

    pub(crate) fn compose(&mut self, ty: TypeId, components: Vec<Handle<Expression>>) -> Result<Handle<Expression>> {
        if ty.is_scalar() {
            return Ok(components[0]);
        }
        let ty = self.ty(ty)?;
        Ok(self.add(if components.is_empty() {
            Expression::ZeroValue(ty)
        } else {
            Expression::Compose { ty, components }
        }))
    }

    pub(crate) fn swizzle(&mut self, vector: Handle<Expression>, components: &[u8]) -> Handle<Expression> {
        if let [only] = *components {
            return self.part(vector, only.into());
        }
        let pattern =
            std::array::from_fn(|at| SwizzleComponent::from_index(components.get(at).map_or(0, |&it| it.into())));
        self.add(Expression::Swizzle { size: types::size(components.len() as u8), vector, pattern })
    }

    pub(crate) fn convert(&mut self, expr: Handle<Expression>, from: TypeId, to: Scalar) -> Handle<Expression> {
        match (&self.function.expressions[expr], to) {
            _ if from.scalar() == Some(to) => expr,
            // naga's MSL writer has no such conversion.
            (_, Scalar::I16 | Scalar::U16) if from.is_of(Scalars::FLOATS) => {
                let wide = self.convert(expr, from, Scalar::I32);
                self.convert(wide, from.with_scalar(Scalar::I32), to)
            }
            (&Expression::Literal(naga::Literal::I32(number)), Scalar::U32) => {
                self.add(Expression::Literal(naga::Literal::U32(number as u32)))
            }
            _ => self.add(Expression::As { expr, target: types::scalar(to) }),
        }
    }

    /// A scalar in every component of a vector shaped like `like`. Anything else is left as it is.
    pub(crate) fn splat(&mut self, (value, ty): Typed, like: TypeId) -> Handle<Expression> {
        if ty.is_scalar() && like.is_vector() {
            self.add(Expression::Splat { size: types::size(like.rows()), value })
        } else {
            value
        }
    }

    pub(crate) fn apply(
        &mut self,
        op: BinaryOperator,
        left: Handle<Expression>,
        right: Handle<Expression>,
    ) -> Handle<Expression> {
        self.add(Expression::Binary { op, left, right })
    }

    pub(crate) fn not(&mut self, expr: Handle<Expression>) -> Handle<Expression> {
        self.add(Expression::Unary { op: UnaryOperator::LogicalNot, expr })
    }

    /// A matrix from its columns. Anything else is its own only column.
    fn by_column(
        &mut self,
        ty: TypeId,
        mut column: impl FnMut(&mut Self, u32) -> Result<Handle<Expression>>,
    ) -> Result<Handle<Expression>> {
        if !ty.is_matrix() {
            return column(self, 0);
        }
        let columns = (0..ty.columns().into()).map(|at| column(self, at)).collect::<Result<_>>()?;
        self.compose(ty, columns)
    }

    fn column(&mut self, (value, ty): Typed, at: u32) -> Typed {
        if ty.is_matrix() { (self.part(value, at), ty.column()) } else { (value, ty) }
    }

    /// A matrix with a scalar on its diagonal, or with what it can hold of another and the identity for the rest.
    fn fill_matrix(&mut self, ty: TypeId, (value, from): Typed) -> Result<Handle<Expression>> {
        self.by_column(ty, |this, column| {
            let kept = if from.is_matrix() && column < from.columns().into() { from.rows().min(ty.rows()) } else { 0 };
            let mut parts = Vec::new();
            if kept > 0 {
                let whole = this.part(value, column);
                parts.push(if kept == from.rows() { whole } else { this.swizzle(whole, &[0, 1, 2][..kept.into()]) });
            }
            for row in u32::from(kept)..ty.rows().into() {
                parts.push(if row == column && from.is_scalar() {
                    value
                } else {
                    this.number((row == column).into(), ty.component())?
                });
            }
            if kept == ty.rows() { Ok(parts[0]) } else { this.compose(ty.column(), parts) }
        })
    }

    fn construct(&mut self, ty: TypeId, parts: ExprList) -> Result<Handle<Expression>> {
        let source = self.source;
        let parts = source[parts].iter().map(|&part| self.typed(part)).collect::<Result<Vec<_>>>()?;
        match parts[..] {
            [(only, its_type)] if its_type == ty => return Ok(only),
            _ if !ty.is_matrix() || parts.iter().all(|&(_, part)| part == ty.column()) => {
                return self.compose(ty, parts.into_iter().map(|(value, _)| value).collect());
            }
            _ => {}
        }
        let mut scalars = Vec::new();
        for (value, part) in parts {
            scalars
                .extend((0..part.rows().into()).map(|at| if part.is_scalar() { value } else { self.part(value, at) }));
        }
        let rows = usize::from(ty.rows());
        self.by_column(ty, |this, at| this.compose(ty.column(), scalars[at as usize * rows..][..rows].to_vec()))
    }

    fn unary(&mut self, op: UnaryOp, operand @ (value, ty): Typed) -> Result<Handle<Expression>> {
        let op = match op {
            UnaryOp::Negate if ty.is_of(Scalars::UNSIGNED) => {
                let zero = self.number(0, ty)?;
                return Ok(self.apply(BinaryOperator::Subtract, zero, value));
            }
            UnaryOp::Negate => UnaryOperator::Negate,
            UnaryOp::Not => UnaryOperator::LogicalNot,
            UnaryOp::Complement => UnaryOperator::BitwiseNot,
        };
        self.by_column(ty, |this, at| {
            let (expr, _) = this.column(operand, at);
            Ok(this.add(Expression::Unary { op, expr }))
        })
    }

    fn binary(&mut self, op: BinaryOp, left: ExprId, right: ExprId, ty: TypeId) -> Result<Handle<Expression>> {
        use {BinaryOp::*, BinaryOperator as Naga};
        let left = self.typed(left)?;
        if matches!(op, And | Or) && !self.is_harmless(right) {
            let undecided = if op == And { left.0 } else { self.not(left.0) };
            return self.choose(undecided, ty, |this| this.value(right), |_| Ok(left.0));
        }
        let right = self.right_operand(op, right, left.1)?;
        let operator = match op {
            Equal => return self.equal(left.0, right.0, left.1),
            NotEqual if !left.1.is_scalar() => return self.equal(left.0, right.0, left.1).map(|equal| self.not(equal)),
            NotEqual | Xor => Naga::NotEqual,
            Add => Naga::Add,
            Subtract => Naga::Subtract,
            Multiply | MatrixProduct => Naga::Multiply,
            Divide => Naga::Divide,
            Modulo | Remainder => Naga::Modulo,
            ShiftLeft => Naga::ShiftLeft,
            ShiftRight => Naga::ShiftRight,
            BitAnd => Naga::And,
            BitOr => Naga::InclusiveOr,
            BitXor => Naga::ExclusiveOr,
            Less => Naga::Less,
            LessEqual => Naga::LessEqual,
            Greater => Naga::Greater,
            GreaterEqual => Naga::GreaterEqual,
            And => Naga::LogicalAnd,
            Or => Naga::LogicalOr,
        };
        let is_native = match op {
            MatrixProduct => true,
            Multiply => !left.1.is_matrix() || !right.1.is_matrix(),
            Add | Subtract => left.1 == right.1,
            _ => false,
        };
        if is_native {
            return Ok(self.apply(operator, left.0, right.0));
        }
        self.by_column(ty, |this, at| {
            let [left, right] = [left, right].map(|operand| {
                let column = this.column(operand, at);
                this.splat(column, ty.column())
            });
            Ok(this.apply(operator, left, right))
        })
    }

    /// WGSL shifts by `u32`s, and rejects a constant divisor or count that leaves the result undefined.
    fn right_operand(&mut self, op: BinaryOp, right: ExprId, left: TypeId) -> Result<Typed> {
        let (mut value, ty) = self.typed(right)?;
        let allowed: &dyn Fn(i64) -> bool = match (op, left.scalar()) {
            (BinaryOp::ShiftLeft | BinaryOp::ShiftRight, Some(scalar)) => {
                &move |count| (0..scalar.bits().into()).contains(&count)
            }
            (BinaryOp::Divide | BinaryOp::Modulo | BinaryOp::Remainder, Some(scalar)) if scalar.is_integer() => {
                &|divisor| divisor != 0
            }
            _ => return Ok((value, ty)),
        };
        if matches!(self.converter.evaluate(right), Some(Value::Numeric(it)) if !it.components.iter().all(|part| allowed(part.as_i64())))
        {
            value = self.at_run_time(value, ty)?;
        }
        Ok(match op {
            BinaryOp::ShiftLeft | BinaryOp::ShiftRight => {
                (self.convert(value, ty, Scalar::U32), ty.with_scalar(Scalar::U32))
            }
            _ => (value, ty),
        })
    }

    fn equal(&mut self, left: Handle<Expression>, right: Handle<Expression>, ty: TypeId) -> Result<Handle<Expression>> {
        if ty.is_scalar() || ty.is_vector() {
            let argument = self.apply(BinaryOperator::Equal, left, right);
            return Ok(if ty.is_scalar() {
                argument
            } else {
                self.add(Expression::Relational { fun: RelationalFunction::All, argument })
            });
        }
        let mut parts = Vec::new();
        for at in 0..self.copied_parts(ty)? {
            let (left, right) = (self.part(left, at), self.part(right, at));
            parts.push(self.equal(left, right, self.source.part_type(ty, at))?);
        }
        self.reduce(BinaryOperator::LogicalAnd, &parts).map_or_else(|| self.number(1, TypeId::BOOL), Ok)
    }

    /// Combines `values` in a balanced tree, so that many of them don't nest deeply.
    pub(crate) fn reduce(&mut self, op: BinaryOperator, values: &[Handle<Expression>]) -> Option<Handle<Expression>> {
        if values.len() < 2 {
            return values.first().copied();
        }
        let (left, right) = values.split_at(values.len().div_ceil(2));
        let (left, right) = (self.reduce(op, left)?, self.reduce(op, right)?);
        Some(self.apply(op, left, right))
    }

    /// An argument that is copied out goes through a local, unless it is a whole local that nothing else can reach.
    fn call(&mut self, id: FunctionId, list: ExprList) -> Result<Option<Handle<Expression>>> {
        let source = self.source;
        let function = self.converter.functions[id.index()].ok_or_else(|| self.lacks("a call of this function"))?;
        let pairs = || source[id].parameters.iter().zip(&source[list]);
        let (mut arguments, mut copies) = (Vec::with_capacity(list.len()), Vec::new());
        for (&parameter, &argument) in pairs() {
            if !source[parameter].is_copied_out() {
                arguments.push(self.value(argument)?);
                continue;
            }
            let place = self.writable_place(argument)?;
            let is_private = matches!(source[argument].kind, ExprKind::Variable(local)
                if matches!(self.converter.homes[local.index()], Home::Pointer(_))
                    && pairs().filter(|&(&it, &other)| source[it].is_copied_out() && source.root_variable(other) == Some(local)).count() == 1);
            if is_private {
                arguments.push(place.pointer);
                continue;
            }
            let (copy, value) =
                (self.local(self.converter.name(source[parameter].name), source[parameter].ty)?, self.read(place)?);
            self.store(copy, value);
            arguments.push(copy);
            copies.push((place, copy));
        }
        let result = (source[id].result != TypeId::VOID).then(|| self.add(Expression::CallResult(function)));
        self.push(Statement::Call { function, arguments, result });
        for (place, pointer) in copies {
            let value = self.add(Expression::Load { pointer });
            self.write(place, value)?;
        }
        Ok(result)
    }
}
