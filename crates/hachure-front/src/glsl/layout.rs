//! Layout qualifiers: reading them, and where each may stand.

use hachure_ir::{
    Api, Availability as A, BindingClass, DepthPromise, Extension::*, ImageFormat, MatrixOrder, Packing, Primitive,
    Qualifiers, Spacing, Stage, Storage, Switch, Winding,
};
use hachure_source::{Diagnostic, Result, Span, TokenKind, WordTable, bail};

use super::{features::*, parser::Parser};

/// A layout qualifier without its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LayoutId {
    Location,
    Component,
    Index,
    Binding,
    Set,
    Offset,
    Align,
    Stream,
    XfbBuffer,
    XfbOffset,
    XfbStride,
    InputAttachment,
    ConstantId,
    ReferenceAlign,
    LocalSize(u8),
    LocalSizeId(u8),
    Vertices,
    MaxVertices,
    MaxPrimitives,
    Invocations,
    Views,
    Packing(Packing),
    Order(MatrixOrder),
    Format(ImageFormat),
    PushConstant,
    ShaderRecord,
    Reference,
    Primitive(Primitive),
    Spacing(Spacing),
    Winding(Winding),
    Depth(DepthPromise),
    Switch(Switch),
}

impl LayoutId {
    /// The values that it takes, or none if it stands alone.
    const fn range(self) -> Option<(i64, i64)> {
        use LayoutId::*;
        Some(match self {
            Component | Stream | XfbBuffer => (0, 3),
            Index => (0, 255),
            Location => (0, 4094),
            Binding | Set | InputAttachment => (0, 65534),
            Offset | XfbOffset | XfbStride | ConstantId | LocalSizeId(_) => (0, 1 << 30),
            Align | ReferenceAlign => (1, 1 << 30),
            LocalSize(2) => (1, 64),
            LocalSize(_) => (1, 1024),
            Vertices | Invocations | Views => (1, 32),
            MaxVertices | MaxPrimitives => (0, 1024),
            _ => return None,
        })
    }
}

/// One layout qualifier.
#[derive(Clone, Copy)]
pub struct LayoutItem {
    pub id: LayoutId,
    pub value: u32,
    pub span: Span,
}

/// The value that `items` last gives to `id`.
pub fn value_of(items: &[LayoutItem], id: LayoutId) -> Option<u32> {
    items.iter().rfind(|item| item.id == id).map(|item| item.value)
}

/// What a list of layout qualifiers stands on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Site {
    Variable,
    Block,
    Member,
    /// Nothing: `layout(std140) uniform;`.
    Default,
}

static IDS: WordTable<LayoutId, 128> = {
    use LayoutId as L;
    macro_rules! ids {
        ($($word:literal $id:expr),*) => { WordTable::new(&[$(($word, $id)),*]) };
    }
    ids! {
        "location" L::Location, "component" L::Component, "index" L::Index, "binding" L::Binding, "set" L::Set,
        "offset" L::Offset, "align" L::Align, "stream" L::Stream, "xfb_buffer" L::XfbBuffer, "xfb_offset" L::XfbOffset,
        "xfb_stride" L::XfbStride, "input_attachment_index" L::InputAttachment, "constant_id" L::ConstantId,
        "local_size_x" L::LocalSize(0), "local_size_y" L::LocalSize(1), "local_size_z" L::LocalSize(2),
        "local_size_x_id" L::LocalSizeId(0), "local_size_y_id" L::LocalSizeId(1), "local_size_z_id" L::LocalSizeId(2),
        "vertices" L::Vertices, "max_vertices" L::MaxVertices, "max_primitives" L::MaxPrimitives,
        "invocations" L::Invocations, "num_views" L::Views, "push_constant" L::PushConstant,
        "std140" L::Packing(Packing::Std140), "std430" L::Packing(Packing::Std430), "scalar" L::Packing(Packing::Scalar),
        "shared" L::Packing(Packing::Shared), "packed" L::Packing(Packing::Packed),
        "buffer_reference" L::Reference, "buffer_reference_align" L::ReferenceAlign,
        "shaderRecordEXT" L::ShaderRecord, "shaderrecordext" L::ShaderRecord
    }
};

fn look_up(word: &str) -> Option<LayoutId> {
    (IDS.get(word).copied())
        .or_else(|| MatrixOrder::from_word(word).map(LayoutId::Order))
        .or_else(|| ImageFormat::from_word(word).map(LayoutId::Format))
        .or_else(|| Primitive::from_word(word).map(LayoutId::Primitive))
        .or_else(|| Spacing::from_word(word).map(LayoutId::Spacing))
        .or_else(|| Winding::from_word(word).map(LayoutId::Winding))
        .or_else(|| DepthPromise::from_word(word).map(LayoutId::Depth))
        .or_else(|| Switch::from_word(word).map(LayoutId::Switch))
}

impl Parser<'_> {
    /// Reads the parentheses after `layout`.
    pub fn layout_items(&mut self, items: &mut smallvec::SmallVec<[LayoutItem; 3]>) -> Result<()> {
        self.expect(TokenKind::LeftParen)?;
        loop {
            let Some(name) = self.peek().symbol() else { return Err(self.expected("a layout qualifier")) };
            let (start, word) = (self.advance().span, &self.module[name]);
            // Desktop GLSL ignored their case until 440, and compilers still do.
            let Some(id) = look_up(word).or_else(|| look_up(&word.to_ascii_lowercase()).filter(|_| !self.is_es()))
            else {
                let known = IDS.entries().iter().map(|&(word, _)| -> &str { word });
                return Err(Diagnostic::error(start, format!("`{word}` is not a layout qualifier"))
                    .with_suggestion(word, known));
            };
            let value = id.range().map(|range| self.layout_value(range)).transpose()?.unwrap_or(0);
            let span = self.since(start);
            if matches!(id, LayoutId::Align | LayoutId::ReferenceAlign) && !value.is_power_of_two() {
                bail!(span, "an alignment must be a power of two");
            }
            // Within one declaration, the last of a kind wins.
            items.retain(|earlier| earlier.id != id);
            items.push(LayoutItem { id, value, span });
            if !self.eat(TokenKind::Comma) {
                return self.expect(TokenKind::RightParen).map(drop);
            }
        }
    }

    fn layout_value(&mut self, (least, most): (i64, i64)) -> Result<u32> {
        self.expect(TokenKind::Assign)?;
        let first = self.position;
        let (expr, value) = self.constant_integer("the value of a layout qualifier")?;
        let span = self.module[expr].span;
        if !self.module[expr].is_constant() {
            bail!(span, "a layout qualifier can't depend on a specialization constant");
        } else if self.module.as_literal(expr).is_none() || self.position > first + 1 {
            self.tolerate(&ENHANCED_LAYOUTS, "an expression in a layout qualifier", span)?;
        }
        if !(least..=most).contains(&value) {
            bail!(span, "this layout qualifier takes a value from {least} to {most}, not {value}");
        }
        Ok(value as u32)
    }

    /// The dialects that allow `id` at a site, or none if it makes no sense there.
    fn layout_availability(&self, id: LayoutId, site: Site, storage: Storage) -> Option<A> {
        use {LayoutId as L, Site::*, Stage::*, Storage::*};
        let stage = self.stage();
        let is_buffer = matches!(storage, Uniform | Buffer | PushConstant | ShaderRecord);
        let is_end = matches!((stage, storage), (Vertex, Input) | (Fragment, Output));
        let feeds_back = storage == Output && matches!(stage, Vertex | TessControl | TessEvaluation | Geometry);
        Some(match (id, site, storage) {
            (L::Location, Variable, _) if is_end => END_LOCATIONS,
            (L::Location, Variable, Input | Output) => VARYING_LOCATIONS,
            (L::Location, Block, Input | Output) => BLOCK_LOCATIONS,
            (L::Location, Member, Input | Output) => A { es: 310, ..ENHANCED_LAYOUTS },
            (L::Location, Variable, Uniform) => UNIFORM_LOCATIONS,
            (L::Location, Variable | Block, RayPayload | IncomingRayPayload | CallableData | IncomingCallableData) => {
                RAYS
            }
            (L::Component, Variable | Member, Input | Output) => ENHANCED_LAYOUTS,
            (L::Index, Variable, Output) if is_end => {
                A::desktop(330).or(&[ARB_explicit_attrib_location, EXT_blend_func_extended])
            }
            (L::Binding, Variable | Block, Uniform | Buffer) => BINDINGS,
            (L::Set, Variable | Block, Uniform | Buffer) => BINDINGS,
            (L::InputAttachment, Variable, Uniform) => VULKAN,
            (L::Offset, Variable, Uniform) => BINDINGS,
            (L::Offset, Member, _) | (L::Align, Block | Member, _) if is_buffer => {
                if self.is_vulkan() {
                    VULKAN
                } else {
                    ENHANCED_LAYOUTS
                }
            }
            (L::Stream, _, Output) if stage == Geometry => STREAMS,
            (L::XfbBuffer | L::XfbStride, ..) | (L::XfbOffset, Variable | Block | Member, _) if feeds_back => {
                ENHANCED_LAYOUTS
            }
            (L::ConstantId, Variable, Constant) => VULKAN,
            (L::Packing(Packing::Std430), Block | Default, Uniform)
            | (L::Packing(Packing::Scalar), Block | Default, _)
                if is_buffer =>
            {
                A::with(&[EXT_scalar_block_layout])
            }
            (L::Packing(Packing::Shared | Packing::Packed), Block | Default, _) if is_buffer => OPENGL,
            (L::Packing(_), Block | Default, _) | (L::Order(_), Block | Member | Default, _) if is_buffer => ALWAYS,
            (L::Format(format), Variable, Uniform) if format.is_in_es() => IMAGES,
            (L::Format(_), Variable, Uniform) => DESKTOP.or(&[NV_image_formats]),
            (L::PushConstant, Block, PushConstant) => ALWAYS.under(Api::Vulkan),
            (L::ShaderRecord, Block, ShaderRecord) => RAYS,
            (L::Reference | L::ReferenceAlign, Block, Buffer) => BUFFER_REFERENCES,
            _ => return None,
        })
    }

    /// Checks layout qualifiers against their site, and copies to `qualifiers` those that are kept there.
    pub fn apply_layout(
        &mut self,
        items: &[LayoutItem],
        site: Site,
        storage: Storage,
        qualifiers: &mut Qualifiers,
    ) -> Result<()> {
        for &LayoutItem { id, value, span } in items {
            let Some(feature) = self.layout_availability(id, site, storage) else {
                bail!(span, "this layout qualifier doesn't apply to this declaration")
            };
            // Drivers take these from any version in which they can be written.
            if matches!(id, LayoutId::Location | LayoutId::Binding) {
                self.tolerate(&feature, "this layout qualifier", span)?;
            } else {
                self.require(&feature, "this layout qualifier", span)?;
            }
            match id {
                LayoutId::Location => qualifiers.location = Some(value),
                LayoutId::Component => qualifiers.component = Some(value as u8),
                LayoutId::Index if value > 1 => bail!(span, "a colour output's index is 0 or 1"),
                LayoutId::Index => qualifiers.index = Some(value as u8),
                LayoutId::Binding => qualifiers.binding = Some(value),
                LayoutId::Set if value == 0 && !self.is_vulkan() => {}
                LayoutId::Set if !self.is_vulkan() => return Err(self.unavailable(&VULKAN, "a descriptor set", span)),
                LayoutId::Set => qualifiers.set = Some(value),
                LayoutId::Offset => qualifiers.offset = Some(value),
                LayoutId::Align => qualifiers.align = Some(value),
                LayoutId::Stream => qualifiers.stream = Some(value as u8),
                LayoutId::XfbBuffer => qualifiers.xfb_buffer = Some(value as u8),
                LayoutId::XfbOffset => qualifiers.xfb_offset = Some(value),
                LayoutId::InputAttachment => qualifiers.input_attachment = Some(value),
                LayoutId::Order(order) => qualifiers.matrix_order = Some(order),
                LayoutId::Format(format) => qualifiers.format = Some(format),
                _ => {}
            }
        }
        if storage == Storage::Output {
            self.apply_output_defaults(items, site, qualifiers)?;
        } else if matches!(storage, Storage::Uniform | Storage::Buffer) && site != Site::Member && !self.is_vulkan() {
            qualifiers.binding_class = BindingClass::OpenGl;
        }
        Ok(())
    }

    /// Gives an output the present stream and transform-feedback buffer, and notes a stride for that buffer.
    fn apply_output_defaults(&mut self, items: &[LayoutItem], site: Site, qualifiers: &mut Qualifiers) -> Result<()> {
        let buffer = qualifiers.xfb_buffer.unwrap_or(self.defaults.xfb_buffer);
        if qualifiers.xfb_offset.is_some() {
            qualifiers.xfb_buffer = Some(buffer);
        }
        if site != Site::Member && self.defaults.stream != 0 {
            qualifiers.stream.get_or_insert(self.defaults.stream);
        }
        for item in items.iter().filter(|item| item.id == LayoutId::XfbStride) {
            match self.module.modes.xfb_strides.iter().find(|(other, _)| *other == buffer) {
                Some(&(_, stride)) if stride != item.value => {
                    bail!(item.span, "buffer {buffer} already has a stride of {stride}")
                }
                Some(_) => {}
                None if item.value % 4 != 0 || item.value > 256 => {
                    bail!(item.span, "a stride must be a multiple of 4, up to 256")
                }
                None => self.module.modes.xfb_strides.push((buffer, item.value)),
            }
        }
        Ok(())
    }
}
