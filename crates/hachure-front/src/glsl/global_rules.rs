//! Which types and qualifiers go with each storage of a global.

use hachure_ir::{
    Availability, BuiltIn, Dimension, Extension, Flags, ImageFormat, Interpolation, Qualifiers, Scalar, Stage, Storage,
    TextureClass, Type, TypeId, Variable,
};
use hachure_source::{Diagnostic, Result, Span, bail};

use super::{constants, features, keywords::StorageWord, parser::Parser, qualifiers::Written};

/// As many as glslang allows, and more than any driver has.
const MOST_COLOUR_OUTPUTS: u32 = 32;

impl Parser<'_> {
    /// Checks a global that isn't a block, and completes its qualifiers.
    pub fn check_global(&mut self, written: &Written, variable: &mut Variable) -> Result<()> {
        let (storage, span) = (variable.storage, variable.span);
        let innermost = self.module.types.get(self.module.types.innermost(variable.ty));
        if written.subroutine.is_some() != matches!(innermost, Type::Subroutine(_)) {
            bail!(span, "a `subroutine uniform` has a subroutine type, and nothing else does");
        }
        match storage {
            _ if variable.initializer.is_none() => {}
            Storage::Private | Storage::Constant | Storage::Specialization(_) => {}
            Storage::Uniform => self.require(&Availability::desktop(120), "a uniform's initializer", span)?,
            _ => bail!(span, "a variable with this storage can't have an initializer"),
        }
        let takes_memory = matches!(innermost, Type::BufferReference(_))
            || matches!(innermost, Type::Texture(it) if it.class == TextureClass::Storage);
        if variable.is(Flags::MEMORY) && !takes_memory && storage != Storage::Shared {
            bail!(span, "only images and buffers take memory qualifiers");
        }
        self.check_interpolation(storage, &mut variable.qualifiers, span)?;
        match storage {
            Storage::Buffer => bail!(span, "a `buffer` variable must be in a block"),
            Storage::Uniform => self.check_uniform(variable, innermost),
            Storage::Input | Storage::Output => {
                if self.is_arrayed(storage, &variable.qualifiers) {
                    variable.qualifiers.flags |= Flags::ARRAYED;
                }
                let is_old = matches!(written.storage, Some(StorageWord::Attribute | StorageWord::Varying));
                self.check_loose_interface(variable, is_old)
            }
            _ => Ok(()),
        }
    }

    /// Checks the qualifiers that only inputs and outputs take.
    pub fn check_interpolation(&mut self, storage: Storage, qualifiers: &mut Qualifiers, span: Span) -> Result<()> {
        use {Stage::*, Storage::*};
        let place = (self.stage(), storage);
        if matches!(storage, Input | Output) && (place.0 >= Compute || matches!(place, (Task, _) | (Mesh, Input))) {
            bail!(span, "a {} shader can't declare this input or output", place.0.description());
        }
        let varies = matches!(storage, Input | Output) && !matches!(place, (Vertex, Input) | (Fragment, Output));
        let flags = qualifiers.flags;
        if !varies && (qualifiers.interpolation.is_some() || flags.intersects(Flags::CENTROID | Flags::SAMPLE)) {
            bail!(span, "only what passes between two stages can say how it is interpolated");
        } else if flags.contains(Flags::PATCH) && !matches!(place, (TessControl, Output) | (TessEvaluation, Input)) {
            bail!(span, "`patch` is for what passes between the two tessellation stages");
        } else if flags.contains(Flags::PER_PRIMITIVE) && !matches!(place, (Mesh, Output) | (Fragment, Input)) {
            bail!(span, "`perprimitiveEXT` is for what passes from a mesh shader to a fragment shader");
        } else if flags.contains(Flags::INVARIANT) {
            self.check_invariant(storage, None, span)?;
        }
        if self.defaults.all_invariant && storage == Output && varies {
            qualifiers.flags |= Flags::INVARIANT;
        }
        Ok(())
    }

    pub fn check_invariant(&self, storage: Storage, built_in: Option<BuiltIn>, span: Span) -> Result<()> {
        let is_old_input = storage == Storage::Input && self.stage() != Stage::Vertex && !self.at_least(420, 300);
        if storage != Storage::Output && !is_old_input || built_in == Some(BuiltIn::FrontFacing) {
            bail!(span, "only an output can be `invariant`");
        }
        Ok(())
    }

    fn check_loose_interface(&mut self, variable: &mut Variable, is_old: bool) -> Result<()> {
        let (storage, span) = (variable.storage, variable.span);
        let ty = if variable.is(Flags::ARRAYED) {
            self.module.types.element(variable.ty).unwrap_or(variable.ty)
        } else {
            variable.ty
        };
        let (innermost, dimensions) = (self.module.types.innermost(ty), self.module.types.dimensions(ty).count());
        let is_struct = self.module.types.as_struct(innermost).is_some();
        let (refused, what) = match (self.stage(), storage) {
            _ if !self.at_least(130, 300) && !innermost.is_of(hachure_ir::Scalars::FLOATS) => {
                (true, "an attribute or varying")
            }
            (Stage::Vertex, Storage::Input) => {
                (is_struct || dimensions > 0 && !self.at_least(150, u16::MAX), "a vertex shader's input")
            }
            (Stage::Fragment, Storage::Output) => {
                let is_wide = innermost.scalar().is_some_and(|scalar| scalar.bits() == 64);
                (
                    is_struct || is_wide || innermost.is_matrix() || dimensions > 1 && self.is_es(),
                    "a fragment shader's output",
                )
            }
            _ if self.is_es() => {
                let is_nested = self.module.members(innermost).iter().any(|member| !member.ty.is_numeric());
                (dimensions > 1 || is_struct && (is_nested || dimensions > 0), "an input or output in ESSL")
            }
            _ => (is_struct && (is_old || !self.at_least(150, 300)), "a varying"),
        };
        if refused {
            bail!(span, "{} can't be the type of {what}", self.describe(ty));
        } else if innermost.scalar() == Some(Scalar::F64) && (self.stage(), storage) == (Stage::Vertex, Storage::Input)
        {
            self.require(
                &Availability::desktop(410).or(&[Extension::ARB_vertex_attrib_64bit]),
                "a `double` attribute",
                span,
            )?;
        }
        let end = variable.qualifiers.location.unwrap_or(0).saturating_add(self.module.slots(ty));
        if (self.stage(), storage) == (Stage::Fragment, Storage::Output) && end > MOST_COLOUR_OUTPUTS {
            bail!(span, "this output passes the limit of {MOST_COLOUR_OUTPUTS} colour outputs");
        } else if variable.qualifiers.location.is_none() {
            if variable.qualifiers.component.is_some() || variable.qualifiers.index.is_some() {
                bail!(span, "`component` and `index` need a `location`");
            } else if self.is_vulkan() {
                self.liberty(Diagnostic::error(span, "Vulkan needs a `location` on every input and output"))?;
            }
        }
        self.check_interface_type(ty, storage, &variable.qualifiers, span)
    }

    /// Checks an input or output, or a member of a block of them.
    pub fn check_interface_type(
        &mut self,
        ty: TypeId,
        storage: Storage,
        qualifiers: &Qualifiers,
        span: Span,
    ) -> Result<()> {
        let contains = |test: fn(Scalar) -> bool| {
            self.module.type_contains(ty, &|part| matches!(part, Type::Numeric(scalar, _) if test(scalar)))
        };
        if contains(|scalar| scalar == Scalar::Bool) {
            bail!(span, "an input or output can't be or hold a `bool`");
        }
        let is_interpolated = match (self.stage(), storage) {
            (Stage::Fragment, Storage::Input) => !qualifiers.flags.contains(Flags::PER_PRIMITIVE),
            (Stage::Vertex, Storage::Output) => self.is_es() && self.dialect.version.number == 300,
            _ => false,
        };
        if is_interpolated
            && !matches!(qualifiers.interpolation, Some(Interpolation::Flat | Interpolation::PerVertex))
            && contains(|scalar| scalar.is_integer() || scalar == Scalar::F64)
        {
            bail!(span, "{} can't be interpolated, so it must be `flat`", self.describe(ty));
        }
        if qualifiers.xfb_offset.is_some() && self.is_unsized(ty) {
            bail!(span, "an array needs a size to be captured");
        } else if let Some(component) = qualifiers.component {
            let part = self.module.types.innermost(ty);
            let width = 1 + u8::from(part.scalar().is_some_and(|scalar| scalar.bits() == 64));
            if !part.is_numeric() || part.is_matrix() || component % width != 0 || component + width * part.rows() > 4 {
                bail!(span, "{} can't start at component {component}", self.describe(ty));
            }
        }
        Ok(())
    }

    fn check_uniform(&mut self, variable: &mut Variable, innermost: Type) -> Result<()> {
        let (qualifiers, span) = (variable.qualifiers, variable.span);
        let texture = if let Type::Texture(texture) = innermost { Some(texture) } else { None };
        let is_image = texture.is_some_and(|it| it.class == TextureClass::Storage);
        let is_resource =
            !matches!(innermost, Type::Numeric(..) | Type::Struct(_) | Type::Subroutine(_) | Type::BufferReference(_));
        if !is_resource && (qualifiers.binding.is_some() || qualifiers.set.is_some()) {
            bail!(span, "only blocks, textures, images and atomic counters have a binding");
        } else if qualifiers.format.is_some() && !is_image {
            bail!(span, "only an image has a format");
        } else if qualifiers.offset.is_some() && innermost != Type::AtomicCounter {
            bail!(span, "only an atomic counter or a block's member has an offset");
        } else if qualifiers.input_attachment.is_some() != texture.is_some_and(|it| it.dimension == Dimension::Subpass)
        {
            bail!(span, "a subpass input has an `input_attachment_index`, and nothing else does");
        }
        if self.is_vulkan() && !self.module.is_opaque(variable.ty) {
            self.liberty(Diagnostic::error(span, "Vulkan needs uniforms that aren't opaque to be in a block"))?;
        } else if self.is_vulkan() && is_resource && qualifiers.binding.is_none() {
            self.liberty(Diagnostic::error(span, "Vulkan needs a `binding` on every resource"))?;
        }
        let count: u32 = self.module.types.dimensions(variable.ty).map(|size| size.count().unwrap_or(1)).product();
        if let (Some(texture), Some(binding), false) = (texture, qualifiers.binding, self.is_vulkan())
            && texture.class == TextureClass::Combined
            && binding + count > constants::MAX_TEXTURE_UNITS
        {
            self.liberty(Diagnostic::error(span, "this binding is past `gl_MaxCombinedTextureImageUnits`"))?;
        }
        match (texture, qualifiers.format) {
            _ if innermost == Type::AtomicCounter => self.place_counter(variable, count),
            _ if !is_image => Ok(()),
            (Some(texture), Some(format)) if format.scalar() != texture.scalar => {
                bail!(span, "the format `{}` doesn't suit {}", format.word(), self.describe(variable.ty))
            }
            (_, Some(ImageFormat::R32f | ImageFormat::R32i | ImageFormat::R32ui)) => Ok(()),
            (_, Some(_)) if variable.is(Flags::READ_ONLY | Flags::WRITE_ONLY) => Ok(()),
            (_, Some(_)) => self.tolerate(&features::DESKTOP, "both reading and writing an image of this format", span),
            _ if variable.is(Flags::WRITE_ONLY) => self.tolerate(&features::DESKTOP, "an image with no format", span),
            _ => self.tolerate(
                &Availability::with(&[Extension::EXT_shader_image_load_formatted]),
                "reading an image with no format",
                span,
            ),
        }
    }

    /// Gives an atomic counter, or an array of `count`, its offset.
    fn place_counter(&mut self, variable: &mut Variable, count: u32) -> Result<()> {
        let span = variable.span;
        let Some(binding) = variable.qualifiers.binding else { bail!(span, "an atomic counter needs a `binding`") };
        let next =
            self.defaults.counter_offsets.iter().rfind(|(other, _)| *other == binding).map_or(0, |&(_, next)| next);
        let start = *variable.qualifiers.offset.get_or_insert(next);
        if !start.is_multiple_of(4) || self.is_unsized(variable.ty) || variable.qualifiers.location.is_some() {
            bail!(span, "an atomic counter has an offset that is a multiple of 4, a stated size and no location");
        }
        for other in self.module.globals().map(|id| &self.module[id]) {
            if let (Some(offset), true) = (other.qualifiers.offset, other.qualifiers.binding == Some(binding))
                && offset < start + 4 * count
                && start < offset + 4 * self.module.uniform_locations(other.ty)
            {
                return Err(
                    Diagnostic::error(span, "this atomic counter overlaps another").with_label(other.span, "this one")
                );
            }
        }
        self.defaults.counter_offsets.push((binding, start.saturating_add(4 * count)));
        Ok(())
    }
}
