//! Conversions between types, and what each costs when overloads compete.

use hachure_ir::{
    BinaryOp, BufferForm, ExprFlags, ExprId, ExprKind, Exprs, Literal, Scalar, Scalars, Swizzle, TypeId, UnaryOp,
};
use hachure_source::{Diagnostic, Result};

use super::{
    Parser, Version,
    types::{Access, Flavor, Traits, Ty, Value},
};

/// The steps of an implicit conversion, from the cheapest. Any number of arguments that need one step cost less than
/// one argument that needs the next, as in DXC.
#[derive(Clone, Copy)]
enum Step {
    Reshape,
    Splat,
    Promotion,
    Demotion,
    OtherSign,
    OtherKind,
    Truncation,
}

impl Step {
    const fn cost(self) -> u64 {
        1 << (8 * self as u64)
    }
}

/// The cost of changing the shape of a number, if that can be done.
fn shape_cost(from: Ty, to: Ty) -> Option<u64> {
    let single = from.is(Traits::SINGLE) != to.is(Traits::SINGLE);
    let (from, to) = (from.id, to.id);
    let is_line = |ty: TypeId| ty.rows() == 1 || ty.columns() == 1;
    let step = match (from.components(), to.components()) {
        _ if from.shape() == to.shape() && !single => return Some(0),
        (1, 1) => Step::Reshape,
        (1, _) => Step::Splat,
        (_, 1) => Step::Truncation,
        _ if from.is_matrix() && to.is_matrix() => {
            (to.rows() <= from.rows() && to.columns() <= from.columns()).then_some(Step::Truncation)?
        }
        (have, want) if have == want => Step::Reshape,
        (have, want) => (have > want && is_line(from) && is_line(to)).then_some(Step::Truncation)?,
    };
    Some(step.cost())
}

/// Where a scalar stands in the usual arithmetic conversions.
fn rank(ty: Ty) -> (bool, bool, u32, Flavor, bool) {
    let scalar = ty.id.scalar().unwrap_or(Scalar::Bool);
    let bits = if ty.flavor == Flavor::Literal { 0 } else { scalar.bits() };
    (scalar.is_float(), scalar != Scalar::Bool, bits, ty.flavor, scalar.is_unsigned())
}

fn scalar_cost(from: Ty, to: Ty) -> Option<u64> {
    let (source, target) = (from.id.scalar()?, to.id.scalar()?);
    let step = match (from.flavor, to.flavor) {
        (left, right) if left == right && source == target => return Some(0),
        (_, Flavor::Enum(_)) => return None,
        _ if from.is(Traits::SCOPED) => return None,
        (Flavor::Literal, Flavor::Plain) if source == target => return Some(0),
        _ if source.is_float() != target.is_float() || (source == Scalar::Bool) != (target == Scalar::Bool) => {
            // Among such conversions, those to `float` and `int` come first.
            let unusual = !matches!(target, Scalar::F32 | Scalar::I32) || to.flavor != Flavor::Plain;
            return Some(Step::OtherKind.cost() + u64::from(unusual) * Step::Promotion.cost());
        }
        _ if source.is_signed() != target.is_signed() => Step::OtherSign,
        _ if rank(from) < rank(to) => {
            return Some(Step::Promotion.cost() + u64::from(target.bits() == 64) * Step::Splat.cost());
        }
        _ => Step::Demotion,
    };
    Some(step.cost())
}

/// The scalar that two numbers are both converted to before an operator combines them.
pub fn common_scalar(left: Ty, right: Ty) -> Ty {
    let (low, high) = if rank(left) < rank(right) { (left, right) } else { (right, left) };
    let flavor = match (low.flavor, high.flavor) {
        (Flavor::Literal, Flavor::Literal) if !high.id.is_of(Scalars::FLOATS) => {
            return Ty::new(low.id.component().max(high.id.component()), Flavor::Literal);
        }
        (low, high) if low == high => high,
        (_, Flavor::Literal | Flavor::Enum(_)) => Flavor::Plain,
        (_, high) => high,
    };
    Ty::new(high.id.component(), flavor)
}

/// The shape that two numbers are both given before an operator combines them: the larger is cut down to the smaller.
pub fn common_shape(left: TypeId, right: TypeId) -> Option<TypeId> {
    let fits = |from: TypeId, to: TypeId| shape_cost(from.into(), to.into()).is_some();
    match (left.components(), right.components()) {
        (1, 1) if right.is_matrix() => Some(right),
        (_, 1) => Some(left),
        (1, _) => Some(right),
        _ if fits(right, left) => Some(left),
        _ => fits(left, right).then_some(right),
    }
}

impl Parser<'_> {
    /// What converting a `from` to a `to` without a cast costs, if that is allowed.
    pub(super) fn conversion_cost(&self, from: Ty, to: Ty) -> Option<u64> {
        if from.id.is_numeric() && to.id.is_numeric() {
            return Some(shape_cost(from, to)? + scalar_cost(from, to)?);
        }
        if from.id == to.id {
            return Some(u64::from(from.flavor != to.flavor) * Step::Promotion.cost());
        }
        if let Some((BufferForm::Constant | BufferForm::TextureBuffer, contents)) = self.as_buffer(from.id) {
            return Some(self.conversion_cost(contents, to)? + Step::Reshape.cost());
        }
        if self.is_taken_from_heap(from, to) {
            return Some(Step::OtherKind.cost());
        }
        if let Some(levels) = self.levels_to_base(from.id, to.id) {
            return Some(levels * Step::Promotion.cost());
        }
        let alike = match (self.module.types.as_array(from.id), self.module.types.as_array(to.id)) {
            (Some((left, have)), Some((right, want))) => {
                have.count() == want.count() && left.is_numeric() && left.shape() == right.shape()
            }
            _ => false,
        };
        let is_anonymous =
            |ty: Ty| self.user_struct(ty.id).is_some_and(|id| self.module[self.module[id].name].is_empty());
        let is_lenient = self.options.version == Version::V2018 || is_anonymous(from) && is_anonymous(to);
        let alike = alike || is_lenient && self.same_layout(from.id, to.id);
        alike.then_some(Step::OtherKind.cost())
    }

    /// How many classes lie between `derived` and `base`, if one inherits from the other.
    pub(super) fn levels_to_base(&self, derived: TypeId, base: TypeId) -> Option<u64> {
        let (derived, base) = (self.module.types.as_struct(derived)?, self.module.types.as_struct(base)?);
        let mut ancestors = std::iter::successors(Some(derived), |id| self.records[id.index()].base);
        ancestors.position(|id| id == base).map(|levels| levels as u64)
    }

    /// Whether two structs have members of the same types, which makes them interchangeable before HLSL 2021.
    fn same_layout(&self, left: TypeId, right: TypeId) -> bool {
        if let (Some((left, have)), Some((right, want))) =
            (self.module.types.as_array(left), self.module.types.as_array(right))
        {
            return have == want && self.same_layout(left, right);
        }
        let (ours, theirs) = (self.module.members(left), self.module.members(right));
        left == right
            || self.user_struct(left).and(self.user_struct(right)).is_some()
                && ours.len() == theirs.len()
                && ours.iter().zip(theirs).all(|(left, right)| self.same_layout(left.ty, right.ty))
    }

    /// Converts without a cast.
    #[inline]
    pub(super) fn coerce(&mut self, value: Value, to: impl Into<Ty>) -> Result<ExprId> {
        let to = to.into();
        if value.ty.id == to.id && value.ty.flavor == to.flavor {
            return Ok(value.expr);
        }
        if self.conversion_cost(value.ty, to).is_none() {
            return Err(self.cannot_convert(value, to));
        }
        Ok(self.change_type(value, to, ExprFlags::IMPLICIT)?.expr)
    }

    /// `(to)value`.
    pub(super) fn cast(&mut self, value: Value, to: Ty) -> Result<Value> {
        let value = self.contents(value);
        let (from, counts) = (value.ty, (self.scalar_count(value.ty.id), self.scalar_count(to.id)));
        let allowed = match (from.id.is_numeric(), to.id.is_numeric()) {
            _ if to.id == TypeId::VOID => return Ok(self.nothing()),
            _ if from.id == to.id || self.is_taken_from_heap(from, to) => true,
            _ if from.id == TypeId::VOID || self.is_unsized(to.id) => false,
            (true, true) => shape_cost(from, to).is_some(),
            (true, false) if counts.0 == 1 => self.user_struct(to.id).is_some() || !self.module.is_opaque(to.id),
            _ => counts.0 >= counts.1,
        };
        if !allowed {
            return Err(self.cannot_convert(value, to));
        }
        self.change_type(value, to.settled(), ExprFlags::empty())
    }

    #[cold]
    pub(super) fn cannot_convert(&self, value: Value, to: Ty) -> Box<Diagnostic> {
        let message = format!("can't convert `{}` to `{}`", self.describe(value.ty), self.describe(to));
        Diagnostic::error(self.module[value.expr].span, message)
    }

    /// What a `ConstantBuffer` or `TextureBuffer` holds. Any other value is itself.
    pub(super) fn contents(&mut self, value: Value) -> Value {
        match self.as_buffer(value.ty.id) {
            Some((BufferForm::Constant | BufferForm::TextureBuffer, ty)) => {
                Value::new(self.module.member(value.expr, 0), ty)
            }
            _ => value,
        }
    }

    /// Carries out a conversion that is known to be allowed. Cutting a value down leaves it a place.
    fn change_type(&mut self, value: Value, to: Ty, spelling: ExprFlags) -> Result<Value> {
        if value.ty.id == to.id {
            return Ok(Value { ty: to, ..value });
        } else if self.is_taken_from_heap(value.ty, to) {
            return self.take_from_heap(value.expr, to);
        }
        let mut value = self.contents(value);
        if let Some(levels) = self.levels_to_base(value.ty.id, to.id) {
            (0..levels).for_each(|_| value.expr = self.module.member(value.expr, 0));
            return Ok(Value { ty: to, ..value });
        }
        let (Some(from), Some(scalar)) = (value.ty.id.scalar(), to.id.scalar()) else {
            return Ok(Value::new(self.convert_flat(value, to)?, to));
        };
        if value.ty.id.components() < to.id.components() {
            let single = self.reshape(value.expr, value.ty.id.component());
            let single = self.convert_scalar(Value::new(single, value.ty.sized(1)), scalar, spelling);
            return Ok(Value::new(self.module.add_spelled(ExprKind::Splat(single), to.id, spelling), to));
        }
        let reshaped = self.reshape(value.expr, to.id.with_scalar(from));
        let expr = self.convert_scalar(Value::new(reshaped, value.ty.shaped(to.id)), scalar, spelling);
        let stays_place = from == scalar && !to.id.is_matrix() && !value.ty.id.is_matrix();
        Ok(Value { expr, ty: to, access: if stays_place { value.access } else { Access::Read } })
    }

    /// A number in another shape with no more components.
    fn reshape(&mut self, value: ExprId, to: TypeId) -> ExprId {
        let from = self.module.ty(value);
        match (from.is_matrix(), to.is_matrix()) {
            _ if from == to => value,
            (false, false) => self.module.swizzle(value, Swizzle::range(0, to.rows())),
            (true, true) => self.module.add(ExprKind::Resize(value), to),
            (false, true) => {
                let components = self.module.components(value, 0, to.components());
                self.module.construct(to, &[components])
            }
            (true, false) => {
                let count = to.rows().div_ceil(from.rows());
                let value = if count > 1 { self.bind(value) } else { value };
                let row = |at: u8| {
                    let row = self.module.part(value, at.into());
                    self.module.components(row, 0, from.rows().min(to.rows()))
                };
                let rows: Exprs = (0..count).map(row).collect();
                self.module.construct(to, &rows)
            }
        }
    }

    /// The same shape of another scalar.
    pub(super) fn convert_scalar(&mut self, value: Value, to: Scalar, spelling: ExprFlags) -> ExprId {
        if value.ty.id.scalar() == Some(to) {
            return value.expr;
        }
        if value.ty.flavor == Flavor::Literal
            && let Some(retyped) = self.retype_literals(value.expr, to)
        {
            return retyped;
        }
        // `int2(x, y)` reads better than `int2(uint2(x, y))`, and `i` than `int(uint(i))`.
        match self.module[value.expr].kind {
            ExprKind::Construct(parts) if value.ty.id.is_vector() => {
                let parts = self.module.arguments(parts).into_iter();
                let parts: Exprs =
                    parts.map(|part| self.convert_scalar(self.plain(part), to, ExprFlags::IMPLICIT)).collect();
                return self.module.construct(value.ty.id.with_scalar(to), &parts);
            }
            ExprKind::Convert(original)
                if self.module.ty(original).scalar() == Some(to)
                    && value
                        .ty
                        .id
                        .scalar()
                        .is_some_and(|via| to.is_integer() && via.is_integer() && via.bits() >= to.bits()) =>
            {
                return original;
            }
            _ => {}
        }
        if spelling.is_empty() {
            self.module.convert(value.expr, to)
        } else {
            self.module.convert_implicitly(value.expr, to)
        }
    }

    /// An expression of literals, as if each had been written as a `to`, where that means the same or is more exact.
    fn retype_literals(&mut self, expr: ExprId, to: Scalar) -> Option<ExprId> {
        let ty = self.module.ty(expr);
        let from = ty.scalar()?;
        let widens = from.is_float() == to.is_float() && to.bits() > from.bits();
        Some(match self.module[expr].kind {
            ExprKind::Literal(value) if from.is_float() && to.is_float() => self.module.literal(value, to),
            ExprKind::Literal(value) if from.is_float() && to.is_integer() => {
                self.module.literal(Literal::integer(value.as_f64() as i64, to), to)
            }
            ExprKind::Literal(_) => self.module.convert(expr, to),
            ExprKind::Splat(scalar) => {
                let scalar = self.retype_literals(scalar, to)?;
                self.module.splat(scalar, ty)
            }
            ExprKind::Select(condition, accept, reject) => {
                let (accept, reject) = (self.retype_literals(accept, to)?, self.retype_literals(reject, to)?);
                self.module.select(condition, accept, reject)
            }
            ExprKind::Unary(op @ (UnaryOp::Negate | UnaryOp::Complement), operand) if widens => {
                let operand = self.retype_literals(operand, to)?;
                self.module.unary(op, operand)
            }
            ExprKind::Binary(op, left, right) if widens => {
                let left = self.retype_literals(left, to)?;
                let shifts = matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight);
                let right = if shifts { right } else { self.retype_literals(right, to)? };
                self.module.binary(op, left, right)
            }
            _ => return None,
        })
    }

    /// The scalar bool that decides an `if` or a loop.
    pub(super) fn truth(&mut self, value: Value) -> Result<ExprId> {
        if value.ty.id.components() > 1 {
            let error = self.cannot_convert(value, Ty::BOOL);
            return Err(error.with_note("a condition is a scalar: use `any` or `all`"));
        }
        self.coerce(value, Ty::BOOL)
    }
}
