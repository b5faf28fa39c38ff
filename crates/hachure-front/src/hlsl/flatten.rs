//! Initializer lists, constructors and casts of aggregates, which all see values as a flat run of scalars.

use hachure_ir::{ArraySize, ExprFlags, ExprId, ExprKind, Exprs, Literal, Op, Scalar, Type, TypeId};
use hachure_source::{Result, Span, bail};

use super::{
    Parser,
    types::{Ty, Value, Values},
};

/// The most scalars that one cast or initializer may take apart, beyond those that the source spells out.
const MOST_FLATTENED: u64 = 1 << 16;

/// Where the scalars of a new value come from.
enum Supply {
    /// The values that are left, the next one last.
    Values(Values),
    /// One scalar, over and over.
    Repeated(Value),
}

impl Parser<'_> {
    /// A `ty` from the scalars of `values`, which must be exactly enough. They give an unsized array its length.
    pub(super) fn assemble(&mut self, mut ty: Ty, mut values: Values, span: Span) -> Result<Value> {
        for value in &mut values {
            *value = self.contents(*value);
        }
        let given: u64 = values.iter().map(|value| self.scalar_count(value.ty.id)).sum();
        if let Some((element, ArraySize::Runtime)) = self.module.types.as_array(ty.id) {
            let count = given.div_ceil(self.scalar_count(element).max(1)).clamp(1, u32::MAX.into());
            ty = self.array_of(ty.with_id(element), ArraySize::Fixed(count as u32), span)?;
        }
        let needed = self.scalar_count(ty.id);
        if given != needed {
            bail!(span, "`{}` takes {needed} components, but {given} are given", self.describe(ty));
        }
        self.budget_flattening(needed.saturating_sub(16 * values.len() as u64))?;
        values.reverse();
        self.module.span = span;
        Ok(Value::new(self.take(ty, &mut Supply::Values(values))?, ty.settled()))
    }

    /// A cast to or from a struct or an array.
    pub(super) fn convert_flat(&mut self, value: Value, to: Ty) -> Result<ExprId> {
        let is_zero = self.module.as_literal(value.expr) == Some(Literal::ZERO);
        if is_zero && !self.module.is_opaque(to.id) {
            return Ok(self.module.zero(to.id));
        }
        self.budget_flattening(self.scalar_count(to.id))?;
        let mut supply = Supply::Values(Values::from_slice(&[value]));
        if value.ty.id.is_numeric() && value.ty.id.components() == 1 {
            let scalar = self.coerce(value, value.ty.sized(1))?;
            supply = Supply::Repeated(Value::new(self.bind(scalar), value.ty.sized(1)));
        }
        self.take(to, &mut supply)
    }

    /// Keeps short casts of huge types from taking time and memory without bound.
    fn budget_flattening(&mut self, scalars: u64) -> Result<()> {
        self.flattened += scalars;
        if scalars > MOST_FLATTENED || self.flattened > 16 * MOST_FLATTENED {
            bail!(self.module.span, "this takes apart too many components: the limit is {MOST_FLATTENED}");
        }
        Ok(())
    }

    /// Builds a `ty` from the front of `supply`.
    fn take(&mut self, ty: Ty, supply: &mut Supply) -> Result<ExprId> {
        if let Supply::Values(values) = supply
            && values.last().is_some_and(|next| next.ty.id == ty.id)
            && let Some(next) = values.pop()
        {
            return Ok(next.expr);
        }
        let mut parts = Exprs::new();
        match self.module.types.get(ty.id) {
            Type::Numeric(scalar, _) => return self.take_number(ty, scalar, supply),
            Type::Array(element, size) => {
                if self.scalar_count(element) == 0 {
                    self.budget_flattening(size.count().unwrap_or(0).into())?;
                }
                for _ in 0..size.count().unwrap_or(0) {
                    parts.push(self.take(ty.with_id(element), supply)?);
                }
            }
            Type::Struct(id) if !self.module[id].is_block() => {
                let mut next = 0;
                for member in 0..self.module[id].members.len() {
                    let (stored, mut value) = (self.module[id].members[member].ty, None);
                    while let Some(&field) =
                        self.records[id.index()].fields.get(next).filter(|it| it.member as usize == member)
                    {
                        let mut part = self.take(field.ty, supply)?;
                        if let Some(bits) = field.bits {
                            let word = value.unwrap_or_else(|| self.module.zero(stored));
                            let (offset, width) =
                                (self.module.int(bits.offset.into()), self.module.int(bits.width.into()));
                            let inserted = self.cast(Value::new(part, field.ty), stored.into())?.expr;
                            part =
                                self.module.intrinsic_of(Op::BitfieldInsert, &[word, inserted, offset, width], stored);
                        }
                        (value, next) = (Some(part), next + 1);
                    }
                    // Unnamed bit-fields take no value.
                    parts.push(value.unwrap_or_else(|| self.module.zero(stored)));
                }
            }
            _ => {
                let next = self.next_leaf(supply)?;
                return self.coerce(next, ty);
            }
        }
        let parts = self.module.list(&parts);
        Ok(self.module.add(if parts.is_empty() { ExprKind::Zero } else { ExprKind::Construct(parts) }, ty.id))
    }

    fn take_number(&mut self, ty: Ty, scalar: Scalar, supply: &mut Supply) -> Result<ExprId> {
        if let Supply::Repeated(value) = *supply {
            return Ok(self.cast(value, ty)?.expr);
        }
        let (mut parts, mut missing) = (Exprs::new(), ty.id.components());
        while missing > 0 {
            let mut next = self.next_leaf(supply)?;
            if !next.ty.id.is_numeric() {
                return Err(self.cannot_convert(next, ty));
            }
            let size = next.ty.id.rows();
            if let (true, Supply::Values(values)) = (size > missing, &mut *supply) {
                let whole = self.bind(next.expr);
                values.push(Value::new(
                    self.module.components(whole, missing, size - missing),
                    next.ty.sized(size - missing),
                ));
                next = Value::new(self.module.components(whole, 0, missing), next.ty.sized(missing));
            }
            missing -= next.ty.id.rows();
            let alone = parts.is_empty() && missing == 0;
            parts.push(self.convert_scalar(next, scalar, if alone { ExprFlags::empty() } else { ExprFlags::IMPLICIT }));
        }
        Ok(self.module.construct(ty.id, &parts))
    }

    /// The next scalar, vector or resource.
    fn next_leaf(&mut self, supply: &mut Supply) -> Result<Value> {
        let values = match supply {
            Supply::Repeated(value) => return Ok(*value),
            Supply::Values(values) => values,
        };
        while let Some(mut next) = values.pop() {
            let id = self.user_struct(next.ty.id);
            let element = self.module.types.element(next.ty.id).filter(|_| !next.ty.id.is_vector());
            if id.is_none() && element.is_none() {
                return Ok(next);
            }
            next.expr = self.bind(next.expr);
            if let Some(id) = id {
                for at in (0..self.records[id.index()].fields.len()).rev() {
                    values.push(self.field(next, self.records[id.index()].fields[at]));
                }
            } else if let Some(element) = element {
                let count = self.module.part_count(next.ty.id);
                self.budget_flattening(count.into())?;
                for at in (0..count).rev() {
                    values.push(Value::new(self.module.part(next.expr, at), next.ty.with_id(element)));
                }
            }
        }
        bail!(self.module.span, "too few components are given")
    }

    /// The number of bytes that `sizeof` gives, and the alignment, if `ty` is made of numbers.
    pub(super) fn size_of(&self, ty: TypeId) -> Option<(u64, u64)> {
        match self.module.types.get(ty) {
            Type::Numeric(scalar, _) => {
                let bytes = u64::from(scalar.bits() / 8);
                Some((bytes * u64::from(ty.components()), bytes))
            }
            Type::Array(element, size) => {
                let (stride, alignment) = self.size_of(element)?;
                Some((stride * u64::from(size.count()?), alignment))
            }
            Type::Struct(id) if !self.module[id].is_block() => {
                let (mut end, mut widest) = (0_u64, 1);
                for member in &self.module[id].members {
                    let (size, alignment) = self.size_of(member.ty)?;
                    (end, widest) = (end.next_multiple_of(alignment) + size, widest.max(alignment));
                }
                Some((end.next_multiple_of(widest), widest))
            }
            _ => None,
        }
    }
}
