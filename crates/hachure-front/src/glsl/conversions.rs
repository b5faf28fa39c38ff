//! Implicit conversions, and what may be read and written.

use hachure_ir::{BuiltIn, ExprId, ExprKind, Extension, Flags, Scalar, Stage, Storage, Type, TypeId};
use hachure_source::{Diagnostic, Result, Span, bail};

use super::{
    expressions::Operand,
    features,
    parser::{Mode, Parser},
};

impl Parser<'_> {
    /// What it costs to convert implicitly between two scalars, if that is possible.
    pub fn scalar_cost(&self, from: Scalar, to: Scalar) -> Option<u32> {
        use Scalar::*;
        let allowed = match (from, to) {
            _ if from == to => return Some(0),
            (Bool, _) | (_, Bool) => false,
            (I32, U32) => self.has(&features::INT_TO_UINT),
            (I32 | U32, F32) => self.has(&features::INT_TO_FLOAT) || self.mode == Mode::Lenient && !self.is_es(),
            _ if to.is_float() => to.bits() >= from.bits() && self.has(features::of_scalar(to)),
            _ => from.is_integer() && to > from && self.has(features::of_scalar(to)),
        };
        // A promotion beats any other conversion, and `float` is a better home for an integer than `double`.
        let is_promotion = matches!((from, to), (F32, F64) | (F16, F32) | (I8 | U8 | I16 | U16, I32));
        allowed.then_some(if is_promotion { 1 } else { 2 + u32::from(to.bits() == 64) + u32::from(to == F64) })
    }

    /// The same between two types.
    #[inline]
    pub fn cost(&self, from: TypeId, to: TypeId) -> Option<u32> {
        if from == to {
            return Some(0);
        }
        self.scalar_cost(from.scalar()?, to.scalar()?).filter(|_| from.shape() == to.shape())
    }

    /// `value` as a `ty`.
    #[inline]
    pub fn convert(&mut self, value: ExprId, ty: TypeId) -> Result<ExprId> {
        if self.module.ty(value) == ty { Ok(value) } else { self.convert_unequal(value, ty) }
    }

    fn convert_unequal(&mut self, value: ExprId, ty: TypeId) -> Result<ExprId> {
        let (from, span) = (self.module.ty(value), self.module[value].span);
        let Some(scalar) = ty.scalar().filter(|_| self.cost(from, ty).is_some()) else {
            let error =
                Diagnostic::error(span, format!("expected {}, found {}", self.describe(ty), self.describe(from)));
            let fits = from.is_numeric() && from.shape() == ty.shape();
            return Err(if fits {
                error.with_note(format!("convert it with `{}(...)`", self.module.describe(ty)))
            } else {
                error
            });
        };
        if scalar == Scalar::F32 && !self.at_least(120, 100) {
            self.tolerate(&features::INT_TO_FLOAT, "an implicit conversion to `float`", span)?;
        }
        let outer = std::mem::replace(&mut self.module.span, span);
        let converted = self.module.convert_implicitly(value, scalar);
        self.module.span = outer;
        Ok(converted)
    }

    /// Converts two numeric values to one scalar type, if there is one that both can take. Shapes stay as they are.
    #[inline]
    pub fn unify(&mut self, left: ExprId, right: ExprId) -> Result<(ExprId, ExprId)> {
        let (left_ty, right_ty) = (self.module.ty(left), self.module.ty(right));
        let (Some(a), Some(b)) = (left_ty.scalar(), right_ty.scalar()) else { return Ok((left, right)) };
        let reaches = |to: &Scalar| self.scalar_cost(a, *to).is_some() && self.scalar_cost(b, *to).is_some();
        match Scalar::ALL[a.max(b) as usize..].iter().copied().find(reaches) {
            Some(common) if a != b && (common == a.max(b) || a.max(b).is_float()) => Ok((
                self.convert(left, left_ty.with_scalar(common))?,
                self.convert(right, right_ty.with_scalar(common))?,
            )),
            _ => Ok((left, right)),
        }
    }

    pub fn check_condition(&self, value: ExprId) -> Result<()> {
        match self.module.ty(value) {
            TypeId::BOOL => Ok(()),
            ty => bail!(self.module[value].span, "expected a `bool`, found {}", self.describe(ty)),
        }
    }

    /// Checks that a `ty` can be assigned, compared or chosen as a whole.
    #[inline]
    pub fn check_whole_value(&mut self, ty: TypeId, span: Span) -> Result<()> {
        if ty.is_numeric() || ty == TypeId::VOID {
            return Ok(());
        } else if self.module.is_opaque(ty)
            || self.is_unsized(ty)
            || self.module.types.innermost_struct(ty).is_some_and(|id| self.module[id].is_block())
        {
            bail!(span, "{} can't be used as a whole value", self.describe(ty));
        } else if !self.has(&features::V120) && self.module.type_contains(ty, &|part| matches!(part, Type::Array(..))) {
            self.tolerate(&features::V120, "using an array as a whole value", span)?;
        }
        Ok(())
    }

    /// The qualifier flags on the way to `place`: its variable's and its members'.
    pub fn flags_of(&self, place: ExprId) -> Flags {
        match self.module[place].kind {
            ExprKind::Variable(id) => self.module[id].qualifiers.flags,
            ExprKind::Member(base, index) => {
                let own = self.module.members(self.module.ty(base))[index as usize].qualifiers.flags;
                if matches!(self.module.types.get(self.module.ty(base)), Type::BufferReference(_)) {
                    own
                } else {
                    own | self.flags_of(base)
                }
            }
            ExprKind::Index(base, _) | ExprKind::Swizzle(base, _) => self.flags_of(base),
            _ => Flags::empty(),
        }
    }

    /// The value of an operand.
    #[inline]
    pub fn read(&mut self, operand: Operand) -> Result<ExprId> {
        if self.module.ty(operand.expr) == TypeId::VOID {
            bail!(self.module[operand.expr].span, "this is `void`, and so has no value");
        }
        self.read_or_void(operand)
    }

    #[inline]
    pub fn read_or_void(&mut self, Operand { expr, is_place }: Operand) -> Result<ExprId> {
        if self.any_write_only
            && is_place
            && self.flags_of(expr).contains(Flags::WRITE_ONLY)
            && !self.module.is_opaque(self.module.ty(expr))
        {
            bail!(self.module[expr].span, "this is `writeonly`, so it can't be read");
        }
        Ok(expr)
    }

    pub fn check_writable(&mut self, Operand { expr, is_place }: Operand, start: Span) -> Result<()> {
        let span = start.to(self.module[expr].span);
        if !is_place {
            bail!(span, "this can't be assigned to");
        }
        let variable = self.module.root_variable(expr).map(|id| &self.module[id]);
        let flags = self.flags_of(expr);
        let reason = match variable.map(|it| it.storage) {
            _ if flags.contains(Flags::READ_ONLY) => "`readonly`",
            _ if flags.contains(Flags::IMMUTABLE) => "`const`",
            Some(Storage::Constant | Storage::Specialization(_)) => "a constant",
            Some(Storage::Input) => "an input",
            Some(Storage::Uniform | Storage::PushConstant | Storage::ShaderRecord) => "a uniform",
            Some(Storage::HitAttribute) if self.stage() != Stage::Intersection => "a hit attribute",
            Some(Storage::TaskPayload) if self.stage() == Stage::Mesh => "the task's payload",
            Some(Storage::Output)
                if self.stage() == Stage::TessControl
                    && flags.contains(Flags::ARRAYED)
                    && !self.is_own_vertex(expr) =>
            {
                bail!(span, "a tessellation control shader writes only the vertex at `gl_InvocationID`")
            }
            _ => return Ok(()),
        };
        let error = Diagnostic::error(span, format!("this is {reason}, so it can't be changed"));
        Err(match variable.filter(|it| it.qualifiers.built_in.is_none()) {
            Some(variable) => error.with_label(variable.span, "declared here"),
            None => error,
        })
    }

    /// Whether the outermost index of `place` is `gl_InvocationID`.
    fn is_own_vertex(&self, place: ExprId) -> bool {
        match self.module[place].kind {
            ExprKind::Index(base, index) if self.module[base].depth == 0 => {
                matches!(self.module[index].kind, ExprKind::Variable(id) if self.module[id].qualifiers.built_in == Some(BuiltIn::InvocationId))
            }
            ExprKind::Index(base, _) | ExprKind::Member(base, _) | ExprKind::Swizzle(base, _) => {
                self.is_own_vertex(base)
            }
            _ => false,
        }
    }

    /// Refuses arithmetic on a type that an extension has brought for storage alone.
    pub fn check_arithmetic(&self, ty: TypeId, span: Span) -> Result<()> {
        let extension: &'static [Extension] = match ty.scalar() {
            Some(Scalar::F16) => &[Extension::EXT_shader_explicit_arithmetic_types_float16],
            Some(Scalar::I16 | Scalar::U16) => &[Extension::EXT_shader_explicit_arithmetic_types_int16],
            Some(Scalar::I8 | Scalar::U8) => &[Extension::EXT_shader_explicit_arithmetic_types_int8],
            _ => return Ok(()),
        };
        self.require(&hachure_ir::Availability::with(extension), "arithmetic on this type", span)
    }
}
