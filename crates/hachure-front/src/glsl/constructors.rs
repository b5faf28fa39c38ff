//! Constructors of every type.

use hachure_ir::{ArraySize, ExprId, ExprKind, Exprs, Op, Scalar, TextureClass, TextureType, Type, TypeId};
use hachure_source::{Result, Span, bail};

use super::parser::Parser;

impl Parser<'_> {
    /// Reads a type and the arguments after it.
    pub fn constructor(&mut self) -> Result<ExprId> {
        let start = self.peek().span;
        let ty = self.type_specifier()?.ty;
        let mut arguments = self.arguments()?;
        let span = self.since(start);
        let values = self.argument_values(&mut arguments, |_| false)?;
        let built = match (self.module.types.get(ty), &values[..]) {
            (_, []) => bail!(span, "a constructor needs arguments"),
            (Type::Numeric(scalar, _), _) => self.numeric_constructor(ty, scalar, values, span)?,
            (Type::Array(..) | Type::Struct(_), _) => self.aggregate_constructor(ty, values, span)?,
            (Type::Texture(combined), &[texture, sampler])
                if combined.class == TextureClass::Combined && self.is_vulkan() =>
            {
                let wanted = Type::Texture(TextureType { class: TextureClass::Separate, shadow: false, ..combined });
                let type_of = |value| self.module.types.get(self.module.ty(value));
                if type_of(texture) != wanted || !matches!(type_of(sampler), Type::Sampler | Type::ComparisonSampler) {
                    bail!(span, "{} is made from a texture of the same kind and a sampler", self.describe(ty));
                }
                self.module.intrinsic_of(Op::Combine, &values, ty)
            }
            (Type::BufferReference(_) | Type::AccelerationStructure, &[value])
                if self.is_address(self.module.ty(value)) =>
            {
                self.module.add(ExprKind::Convert(value), ty)
            }
            _ => bail!(span, "{} can't be constructed from these arguments", self.describe(ty)),
        };
        Ok(self.limit_depth(built))
    }

    fn is_address(&self, ty: TypeId) -> bool {
        ty == TypeId::of(Scalar::U64)
            || ty == TypeId::vector(Scalar::U32, 2)
            || matches!(self.module.types.get(ty), Type::BufferReference(_))
    }

    fn aggregate_constructor(&mut self, mut ty: TypeId, mut values: Exprs, span: Span) -> Result<ExprId> {
        if let Some((_, size)) = self.module.types.as_array(ty) {
            if matches!(size, ArraySize::Specialized { .. }) {
                bail!(span, "an array whose size is specialized has no constructor");
            }
            let first = self.module.ty(values[0]);
            let listed = self.module.types.array(first, values.len() as u32);
            ty = self.sized_like(ty, listed);
        }
        if self.module.is_opaque(ty) || self.is_unsized(ty) {
            bail!(span, "{} has no constructor", self.describe(ty));
        } else if values.len() != self.module.part_count(ty) as usize {
            bail!(span, "{} takes {} arguments, not {}", self.describe(ty), self.module.part_count(ty), values.len());
        }
        for (at, value) in values.iter_mut().enumerate() {
            let part = self.module.types.element(ty).unwrap_or_else(|| self.module.members(ty)[at].ty);
            *value = self.convert(*value, part)?;
        }
        Ok(self.module.at(span).construct(ty, &values))
    }

    fn numeric_constructor(&mut self, ty: TypeId, scalar: Scalar, values: Exprs, span: Span) -> Result<ExprId> {
        let (first, first_ty) = (values[0], self.module.ty(values[0]));
        if let Some(&odd) = values.iter().find(|&&value| !self.module.ty(value).is_numeric()) {
            if values.len() == 1 && self.is_address(ty) && self.is_address(first_ty) {
                return Ok(self.module.add(ExprKind::Convert(first), ty));
            }
            bail!(
                self.module[odd].span,
                "{} can't be made from {}",
                self.describe(ty),
                self.describe(self.module.ty(odd))
            );
        }
        if values.len() == 1 && first_ty.is_scalar() {
            let value = self.module.convert(first, scalar);
            return Ok(if ty.is_matrix() {
                self.module.add(ExprKind::Diagonal(value), ty)
            } else {
                self.module.splat(value, ty)
            });
        } else if ty.is_matrix() && values.iter().any(|&value| self.module.ty(value).is_matrix()) {
            self.tolerate(&hachure_ir::Availability::since(120, 100), "a matrix made from a matrix", span)?;
            if values.len() > 1 {
                bail!(span, "a matrix that is made from a matrix takes no other argument");
            }
            let value = self.module.convert(first, scalar);
            return Ok(if self.module.ty(value) == ty { value } else { self.module.add(ExprKind::Resize(value), ty) });
        }
        let (mut parts, mut missing) = (Exprs::new(), ty.components());
        for &value in &values {
            if missing == 0 {
                bail!(self.module[value].span, "{} has all its components before this argument", self.describe(ty));
            }
            let value_ty = self.module.ty(value);
            let is_split = value_ty.is_matrix() && missing > value_ty.rows();
            let value = if is_split { self.bind(value) } else { value };
            for column in 0..value_ty.columns().min(missing.div_ceil(value_ty.rows())) {
                let mut part = if value_ty.is_matrix() { self.module.part(value, column.into()) } else { value };
                if missing < value_ty.rows() {
                    part = self.module.components(part, 0, missing);
                }
                missing -= self.module.ty(part).rows();
                // A lone argument is the constructor's own conversion. Among several, the constructor implies it.
                let is_whole = parts.is_empty() && missing == 0 && !ty.is_matrix();
                parts.push(if is_whole {
                    self.module.convert(part, scalar)
                } else {
                    self.module.convert_implicitly(part, scalar)
                });
            }
        }
        if missing > 0 {
            bail!(
                span,
                "{} needs {} components, and these arguments have {}",
                self.describe(ty),
                ty.components(),
                ty.components() - missing
            );
        }
        Ok(self.module.construct(ty, &parts))
    }
}
