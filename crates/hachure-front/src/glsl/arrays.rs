//! Arrays: their dimensions, their indices, and the sizes that GLSL leaves to be worked out.

use hachure_ir::{
    ArraySize, BuiltIn, BuiltInLength, ExprId, ExprKind, Flags, Interpolation, Scalar, Scalars, Stage, Storage,
    StructId, StructKind, TextureClass, Type, TypeId, VariableId,
};
use hachure_source::{Diagnostic, Result, Span, TokenKind, bail};

use super::{features, parser::Parser};

/// A type as a declaration wrote it.
#[derive(Clone, Copy)]
pub struct Declared {
    /// A dimension with no size is [`ArraySize::Runtime`] until more is known.
    pub ty: TypeId,
    pub written_length: Option<ExprId>,
}

/// A declaration of an array with no size.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unsized {
    Variable(VariableId),
    Member(StructId, u32),
}

/// An array whose size follows from the constants that index it.
pub struct ImplicitArray {
    pub of: Unsized,
    /// One more than the highest index so far; none once a variable index has made it a run-time array.
    pub length: Option<u32>,
}

/// The size of a patch that a tessellation shader reads: `gl_MaxPatchVertices`.
const MAX_PATCH_VERTICES: u32 = 32;

impl Parser<'_> {
    /// Reads any `[size]`s, which go outside those that `inner` has.
    #[inline]
    pub fn dimensions(&mut self, inner: Declared) -> Result<Declared> {
        if self.at(TokenKind::LeftBracket) { self.dimension(inner) } else { Ok(inner) }
    }

    fn dimension(&mut self, inner: Declared) -> Result<Declared> {
        let start = self.advance().span;
        let (size, written_length) =
            if self.at(TokenKind::RightBracket) { (ArraySize::Runtime, None) } else { self.array_size()? };
        self.expect(TokenKind::RightBracket)?;
        self.descend()?;
        let element = self.dimensions(inner)?.ty;
        self.ascend();
        let span = self.since(start);
        if element == TypeId::VOID {
            bail!(span, "there are no arrays of `void`");
        } else if self.module.types.as_array(element).is_some() {
            self.require(&features::ARRAYS_OF_ARRAYS, "an array of arrays", span)?;
        }
        let ty = self.module.types.intern(Type::Array(element, size));
        self.check_extent(ty, span)?;
        Ok(Declared { ty, written_length })
    }

    fn array_size(&mut self) -> Result<(ArraySize, Option<ExprId>)> {
        let (expr, value) = self.constant_integer("an array's size")?;
        let Some(count) = u32::try_from(value).ok().filter(|&count| count > 0) else {
            bail!(self.module[expr].span, "an array can't have {value} elements")
        };
        if self.module[expr].is_constant() {
            let names_constant =
                self.module.any(expr, &mut |part| matches!(self.module[part].kind, ExprKind::Variable(_)));
            return Ok((ArraySize::Fixed(count), names_constant.then_some(expr)));
        }
        let length =
            self.specialized_lengths.iter().copied().find(|&other| self.module.same(other, expr)).unwrap_or(expr);
        if length == expr {
            self.specialized_lengths.push(expr);
        }
        Ok((ArraySize::Specialized { length, default: count }, None))
    }

    /// Whether any dimension of `ty` has no size.
    #[inline]
    pub fn is_unsized(&self, ty: TypeId) -> bool {
        !ty.is_numeric() && self.module.types.dimensions(ty).any(|size| size == ArraySize::Runtime)
    }

    /// `declared`, with the sizes that it leaves open taken from `actual`.
    pub fn sized_like(&mut self, declared: TypeId, actual: TypeId) -> TypeId {
        let types = &self.module.types;
        let (Some((element, size)), Some((actual_element, actual_size))) =
            (types.as_array(declared), types.as_array(actual))
        else {
            return declared;
        };
        let element = self.sized_like(element, actual_element);
        self.module.types.intern(Type::Array(element, if size == ArraySize::Runtime { actual_size } else { size }))
    }

    /// Whether an input or output of this stage has an outer dimension that counts vertices or primitives.
    pub fn is_arrayed(&self, storage: Storage, qualifiers: &hachure_ir::Qualifiers) -> bool {
        match (self.stage(), storage) {
            (Stage::TessControl | Stage::TessEvaluation, Storage::Input) | (Stage::TessControl, Storage::Output) => {
                !qualifiers.flags.contains(Flags::PATCH)
            }
            (Stage::Geometry, Storage::Input) | (Stage::Mesh, Storage::Output) => true,
            (Stage::Fragment, Storage::Input) => qualifiers.interpolation == Some(Interpolation::PerVertex),
            _ => false,
        }
    }

    /// The size of such a dimension, if the stage's layout is known yet.
    pub fn arrayed_length(&self, storage: Storage, flags: Flags) -> Option<u32> {
        let modes = &self.module.modes;
        match (self.stage(), storage) {
            (Stage::Geometry, _) => modes.input_primitive.map(|primitive| primitive.vertices()),
            (Stage::Fragment, _) => Some(3),
            (_, Storage::Input) => Some(MAX_PATCH_VERTICES),
            _ if flags.contains(Flags::PER_PRIMITIVE) => modes.output_primitives,
            _ => modes.output_vertices,
        }
    }

    /// Gives an arrayed input or output the size that the stage's layout calls for, or checks the size that it has.
    pub fn size_arrayed(&mut self, id: VariableId, span: Span) -> Result<()> {
        let variable = &self.module[id];
        let Some((element, size)) = self.module.types.as_array(variable.ty) else {
            bail!(span, "`{}` must be an array, with an element for each vertex", &self.module[variable.name])
        };
        let peer = |other: VariableId| {
            let other = &self.module[other];
            let is_alike = other.is(Flags::ARRAYED) && other.storage == variable.storage && self.stage() != Stage::Mesh;
            self.module.types.as_array(other.ty).filter(|_| is_alike)?.1.count()
        };
        let known = self.arrayed_length(variable.storage, variable.qualifiers.flags);
        match (size.count(), known.or_else(|| self.module.globals().find_map(peer))) {
            (Some(count), Some(expected)) if count != expected && self.stage() != Stage::Fragment => {
                let message =
                    format!("`{}` has {count} elements, where this stage has {expected}", &self.module[variable.name]);
                let error = Diagnostic::error(span, message).with_label(variable.span, "declared here");
                // Drivers let a tessellation shader name the size of the patches that it expects.
                if known == Some(MAX_PATCH_VERTICES) { self.liberty(error) } else { Err(error) }
            }
            (None, Some(expected)) if known.is_some() => {
                self.resize(Unsized::Variable(id), element, expected.max(1), span)
            }
            _ => Ok(()),
        }
    }

    /// Makes an array that had no size one of `count` `element`s.
    pub fn resize(&mut self, array: Unsized, element: TypeId, count: u32, span: Span) -> Result<()> {
        let is_outer =
            !matches!(array, Unsized::Variable(id) if self.module[id].is(Flags::ARRAYED) && self.is_unsized(element));
        if is_outer && let Some(at) = self.implicit_arrays.iter().position(|implicit| implicit.of == array) {
            let used = self.implicit_arrays.swap_remove(at).length.unwrap_or(0);
            if used > count {
                bail!(span, "an array of {count} elements is too short for the index {}, used earlier", used - 1);
            }
        }
        let ty = self.module.types.array(element, count);
        match array {
            Unsized::Variable(id) => self.module[id].ty = ty,
            Unsized::Member(id, index) => self.module[id].members[index as usize].ty = ty,
        }
        self.retyped = true;
        Ok(())
    }

    /// Gives every array that still has no size the one that its indices call for.
    pub fn size_implicit_arrays(&mut self) {
        let implicit = std::mem::take(&mut self.implicit_arrays);
        self.retyped |= !implicit.is_empty();
        for ImplicitArray { of, length } in implicit {
            let Some(length) = length else { continue };
            let old = match of {
                Unsized::Variable(id) => self.module[id].ty,
                Unsized::Member(id, index) => self.module[id].members[index as usize].ty,
            };
            let square = self.module.types.array(TypeId::FLOAT, length.max(1));
            let square = self.module.types.array(square, length.max(1));
            let new = self.sized_like(old, square);
            match of {
                Unsized::Variable(id) => self.module[id].ty = new,
                Unsized::Member(id, index) => self.module[id].members[index as usize].ty = new,
            }
        }
    }

    /// The entry of the array `base`, if its size is implicit.
    fn implicit_array(&mut self, base: ExprId) -> Option<&mut ImplicitArray> {
        let of = match self.module[base].kind {
            ExprKind::Variable(id) => Unsized::Variable(id),
            ExprKind::Index(outer, _) if let ExprKind::Variable(id) = self.module[outer].kind => Unsized::Variable(id),
            ExprKind::Member(block, index) => {
                Unsized::Member(self.module.types.as_struct(self.module.ty(block))?, index)
            }
            _ => return None,
        };
        self.implicit_arrays.iter_mut().find(|implicit| implicit.of == of)
    }

    /// Checks and builds `base[index]`.
    pub fn index(&mut self, base: ExprId, index: ExprId, span: Span) -> Result<ExprId> {
        let (ty, index_ty) = (self.module.ty(base), self.module.ty(index));
        if self.module.types.element(ty).is_none() {
            return self.index_reference(base, index, span);
        } else if !index_ty.is_scalar() || !index_ty.is_of(Scalars::INTEGERS) {
            bail!(self.module[index].span, "an index is an integer, not {}", self.describe(index_ty));
        }
        let size = self.module.types.as_array(ty).map(|(_, size)| size);
        let constant = self.module[index].is_constant().then(|| self.module.evaluate_integer(index)).flatten();
        match (constant, size) {
            (Some(..0), _) => bail!(span, "an index can't be negative"),
            (_, Some(ArraySize::Specialized { .. })) => {}
            (_, Some(ArraySize::Runtime)) => self.index_unsized(base, constant, span)?,
            (Some(value), _) if value >= self.module.part_count(ty).into() => {
                bail!(span, "the index {value} is out of range for {}", self.describe(ty))
            }
            _ => {}
        }
        if size.is_some() && !self.module[index].is_constant_or_specialized() {
            self.check_dynamic_index(base, span)?;
        }
        let scalar = if index_ty.is_of(Scalars::SIGNED) { Scalar::I32 } else { Scalar::U32 };
        let index = self.module.at(span).convert(index, scalar);
        Ok(self.module.index(base, index))
    }

    fn index_unsized(&mut self, base: ExprId, constant: Option<i64>, span: Span) -> Result<()> {
        let root = self.module.root_variable(base).map(|id| &self.module[id]);
        let is_outer_arrayed =
            matches!(self.module[base].kind, ExprKind::Variable(_)) && root.is_some_and(|it| it.is(Flags::ARRAYED));
        let most = match root.and_then(|it| it.qualifiers.built_in).map(BuiltIn::length) {
            Some(BuiltInLength::UpTo(most)) if !is_outer_arrayed => most,
            _ => 1 << 16,
        };
        let is_draw_buffers = root.is_some_and(|it| it.qualifiers.built_in == Some(BuiltIn::FragData));
        let is_resource = root.is_some_and(|it| matches!(it.storage, Storage::Uniform | Storage::Buffer));
        let may_be_unbounded =
            is_resource && self.has(&features::NON_UNIFORM) && matches!(self.module[base].kind, ExprKind::Variable(_));
        if is_outer_arrayed
            && (constant.is_none()
                || self.is_unsized(self.module.types.element(self.module.ty(base)).unwrap_or(TypeId::VOID)))
        {
            return Ok(());
        }
        let Some(implicit) = self.implicit_array(base) else { return Ok(()) };
        match constant {
            Some(value) if value >= most.into() => {
                bail!(span, "the index {value} is past the limit of {most} elements")
            }
            Some(value) => implicit.length = implicit.length.map(|length| length.max(value as u32 + 1)),
            None if is_draw_buffers => implicit.length = implicit.length.max(Some(super::constants::MAX_DRAW_BUFFERS)),
            None if may_be_unbounded => implicit.length = None,
            None => bail!(span, "an array with no size takes only constant indices"),
        }
        Ok(())
    }

    fn check_dynamic_index(&mut self, base: ExprId, span: Span) -> Result<()> {
        let storage = self.module.root_variable(base).map(|id| self.module[id].storage);
        let (feature, what) = match self.module.types.get(self.module.types.innermost(self.module.ty(base))) {
            Type::Texture(it) if it.class == TextureClass::Storage && !self.is_es() => return Ok(()),
            // The first versions allow a loop's counter.
            Type::Texture(_) if self.at_least(130, 300) => {
                (features::DYNAMIC_RESOURCES, "a variable index into textures")
            }
            Type::Struct(id) if matches!(self.module[id].kind, StructKind::Buffer(..)) => match storage {
                Some(Storage::Buffer) if !self.is_vulkan() => {
                    (features::DESKTOP, "a variable index into storage blocks")
                }
                _ => (features::DYNAMIC_RESOURCES, "a variable index into blocks"),
            },
            _ if storage == Some(Storage::Output)
                && self.stage() == Stage::Fragment
                && self.at_least(u16::MAX, 300) =>
            {
                let is_built_in =
                    self.module.root_variable(base).is_some_and(|id| self.module[id].qualifiers.built_in.is_some());
                (if is_built_in { features::ALWAYS } else { features::DESKTOP }, "a variable index into colour outputs")
            }
            _ => return Ok(()),
        };
        self.tolerate(&feature, what, span)
    }

    /// Checks and builds `base.length()`.
    pub fn length(&mut self, base: ExprId, span: Span) -> Result<ExprId> {
        let ty = self.module.ty(base);
        self.require(&features::V120, "`length()`", span)?;
        let count = match self.module.types.as_array(ty) {
            Some((_, ArraySize::Fixed(count))) => count,
            Some((_, ArraySize::Runtime))
                if self.implicit_array(base).is_some() || !matches!(self.module[base].kind, ExprKind::Member(..)) =>
            {
                bail!(span, "this array has no size yet")
            }
            Some(_) => return Ok(self.module.at(span).add(ExprKind::Length(base), TypeId::INT)),
            None if ty.is_vector() || ty.is_matrix() => {
                self.require(
                    &hachure_ir::Availability { es: 310, ..features::PACK_420 },
                    "`length()` of a vector or matrix",
                    span,
                )?;
                self.module.part_count(ty)
            }
            None => bail!(span, "{} has no `length()`", self.describe(ty)),
        };
        Ok(self.module.at(span).int(count as i32))
    }
}
