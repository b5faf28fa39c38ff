//! Constants. They are folded here, since WGSL rejects a constant expression that overflows or divides by zero.

use hachure_ir::{
    ExprId, Literal, Scalar, TypeId,
    fold::{MOST_PARTS, Numeric, Value},
};
use hachure_source::{Result, Span};
use naga::{Expression, Handle};

use crate::{Converter, function::Body, types};

/// Where the expressions of a constant go.
trait Pool {
    fn append(&mut self, expression: Expression) -> Handle<Expression>;
    fn type_of(&mut self, ty: TypeId) -> Result<Handle<naga::Type>>;
    fn scalar(&mut self, value: Literal, scalar: Scalar) -> Result<Handle<Expression>>;

    fn value(&mut self, value: &Value) -> Result<Handle<Expression>> {
        let (ty, components) = match value {
            Value::Numeric(Numeric { ty, components }) => return self.numeric(*ty, components),
            Value::Zero(ty) => (*ty, Vec::new()),
            Value::Aggregate { ty, parts, .. } => {
                (*ty, parts.iter().map(|part| self.value(part)).collect::<Result<_>>()?)
            }
        };
        let ty = self.type_of(ty)?;
        Ok(self.append(if components.is_empty() {
            Expression::ZeroValue(ty)
        } else {
            Expression::Compose { ty, components }
        }))
    }

    fn numeric(&mut self, ty: TypeId, values: &[Literal]) -> Result<Handle<Expression>> {
        if ty.is_scalar() {
            return self.scalar(values[0], ty.scalar().unwrap_or(Scalar::F32));
        }
        if ty.is_vector() && values.iter().all(|&value| value == values[0]) {
            let value = self.numeric(ty.component(), values)?;
            return Ok(self.append(Expression::Splat { size: types::size(ty.rows()), value }));
        }
        let part = if ty.is_matrix() { ty.column() } else { ty.component() };
        let components =
            values.chunks(part.components().into()).map(|it| self.numeric(part, it)).collect::<Result<_>>()?;
        let ty = self.type_of(ty)?;
        Ok(self.append(Expression::Compose { ty, components }))
    }
}

fn literal(value: Literal, scalar: Scalar) -> naga::Literal {
    match scalar {
        Scalar::Bool => naga::Literal::Bool(value.as_bool()),
        Scalar::I8 | Scalar::I16 => naga::Literal::I16(value.as_i64() as i16),
        Scalar::U8 | Scalar::U16 => naga::Literal::U16(value.as_u64() as u16),
        Scalar::I32 => naga::Literal::I32(value.as_i64() as i32),
        Scalar::U32 => naga::Literal::U32(value.as_u64() as u32),
        Scalar::I64 => naga::Literal::I64(value.as_i64()),
        Scalar::U64 => naga::Literal::U64(value.as_u64()),
        Scalar::F16 => naga::Literal::F16(half::f16::from_f64(value.as_f64())),
        Scalar::F32 => naga::Literal::F32(value.as_f64() as f32),
        Scalar::F64 => naga::Literal::F64(value.as_f64()),
    }
}

fn is_finite(value: &Value) -> bool {
    match value {
        Value::Numeric(it) => !it.scalar().is_float() || it.components.iter().all(|part| part.as_f64().is_finite()),
        Value::Zero(_) => true,
        Value::Aggregate { parts, .. } => parts.iter().all(is_finite),
    }
}

struct GlobalPool<'a, 'b>(&'a mut Converter<'b>, Span);

impl Pool for GlobalPool<'_, '_> {
    fn append(&mut self, expression: Expression) -> Handle<Expression> {
        self.0.out.global_expressions.append(expression, crate::span(self.1))
    }

    fn type_of(&mut self, ty: TypeId) -> Result<Handle<naga::Type>> {
        self.0.ty(ty, self.1)
    }

    fn scalar(&mut self, value: Literal, scalar: Scalar) -> Result<Handle<Expression>> {
        Ok(self.append(Expression::Literal(literal(value, scalar))))
    }
}

impl Converter<'_> {
    pub(crate) fn evaluate(&mut self, expr: ExprId) -> Option<Value> {
        let is_constant = self.source[expr].is_constant_or_specialized();
        is_constant.then(|| self.evaluator.evaluate(expr)).flatten().filter(|value| value.parts() <= MOST_PARTS)
    }

    /// The value of `expr` as an initializer at module scope, if it can be one.
    pub(crate) fn global_value(&mut self, expr: ExprId) -> Result<Option<Handle<Expression>>> {
        let span = self.source[expr].span;
        self.evaluate(expr).filter(is_finite).map(|value| GlobalPool(self, span).value(&value)).transpose()
    }
}

impl Pool for Body<'_, '_> {
    fn append(&mut self, expression: Expression) -> Handle<Expression> {
        self.add(expression)
    }

    fn type_of(&mut self, ty: TypeId) -> Result<Handle<naga::Type>> {
        self.ty(ty)
    }

    /// An infinity or a NaN is made from its bits, at run time.
    fn scalar(&mut self, value: Literal, scalar: Scalar) -> Result<Handle<Expression>> {
        let value = if scalar.is_float() { value.rounded(scalar) } else { value };
        if !scalar.is_float() || value.as_f64().is_finite() {
            return Ok(self.add(Expression::Literal(literal(value, scalar))));
        }
        let bits = self.add(Expression::Literal(naga::Literal::U32((value.as_f64() as f32).to_bits())));
        let (expr, ty) = (self.at_run_time(bits, TypeId::UINT)?, self.ty(TypeId::FLOAT)?);
        let single = self.add(Expression::Bitcast { expr, ty });
        Ok(self.convert(single, TypeId::FLOAT, scalar))
    }
}

impl Body<'_, '_> {
    pub(crate) fn constant(&mut self, value: &Value) -> Result<Handle<Expression>> {
        Pool::value(self, value)
    }

    pub(crate) fn literal(&mut self, value: Literal, scalar: Scalar) -> Result<Handle<Expression>> {
        self.scalar(value, scalar)
    }

    /// A small whole number in every component of a scalar or vector.
    pub(crate) fn number(&mut self, value: i8, ty: TypeId) -> Result<Handle<Expression>> {
        let value =
            Literal::integer(value.into(), Scalar::I32).convert(Scalar::I32, ty.scalar().unwrap_or(Scalar::F32));
        self.numeric(ty, &[value])
    }

    /// `value` by way of a variable, so that no compiler takes it for a constant.
    pub(crate) fn at_run_time(&mut self, value: Handle<Expression>, ty: TypeId) -> Result<Handle<Expression>> {
        let pointer = self.local(Some("opaque".into()), ty)?;
        self.store(pointer, value);
        Ok(self.add(Expression::Load { pointer }))
    }
}
