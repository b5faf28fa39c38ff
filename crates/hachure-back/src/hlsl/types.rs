//! The names of types.

use hachure_ir::{
    BufferAccess, BufferForm, Dimension, Flags, Scalar, Shape, StructId, StructKind, TextureClass, TextureType, Type,
    TypeId,
};

use super::Hlsl;

impl Hlsl<'_> {
    /// Writes the name of a type without its array dimensions. Some `flags` of a resource are part of that name.
    #[inline]
    pub(super) fn qualified_type(&mut self, ty: TypeId, flags: Flags) {
        let module = self.module;
        match module.types.get(ty) {
            Type::Numeric(scalar, shape) => self.numeric(scalar, shape),
            Type::Array(element, _) => self.qualified_type(element, flags),
            Type::Struct(id) => self.struct_or_buffer(id, flags),
            Type::Texture(texture) => self.texture(texture, flags),
            Type::Native { name, element, count } => {
                self.name(name);
                if let Some(element) = element {
                    self.push("<");
                    self.qualified_type(element, Flags::empty());
                    if let Some(count) = count {
                        self.push(", ");
                        self.number(count);
                    }
                    self.push(">");
                }
            }
            Type::Void => self.push("void"),
            Type::Sampler => self.push("SamplerState"),
            Type::ComparisonSampler => self.push("SamplerComparisonState"),
            Type::AccelerationStructure => self.push("RaytracingAccelerationStructure"),
            Type::RayQuery => self.push("RayQuery<RAY_FLAG_NONE>"),
            Type::AtomicCounter | Type::BufferReference(_) | Type::Subroutine(_) | Type::String => {
                let span = module.entry_span();
                self.refuse(span, &format!("the type `{}`", module.describe(ty)));
            }
        }
    }

    #[inline]
    fn numeric(&mut self, scalar: Scalar, shape: Shape) {
        // The two languages name their scalars alike.
        self.push(scalar.glsl_name());
        let digit = |number: u8| char::from((b'0' + number) & 0x7F);
        match shape {
            Shape::Scalar => {}
            Shape::Vector(size) => self.out.push(digit(size)),
            Shape::Matrix { columns, rows } => self.out.extend([digit(columns), 'x', digit(rows)]),
        }
    }

    fn writable(&mut self, flags: Flags) {
        if flags.intersects(Flags::COHERENT | Flags::VOLATILE) {
            self.push("globallycoherent ");
        }
        self.push(if flags.contains(Flags::RASTER_ORDERED) { "RasterizerOrdered" } else { "RW" });
    }

    fn struct_or_buffer(&mut self, id: StructId, flags: Flags) {
        let module = self.module;
        let form = match module[id].kind {
            StructKind::Buffer(_, form) if form != BufferForm::Members => form,
            _ => return self.name(module[id].name),
        };
        if matches!(form, BufferForm::Structured(BufferAccess::ReadWrite) | BufferForm::Bytes(BufferAccess::ReadWrite))
        {
            self.writable(flags);
        }
        self.push(match form {
            BufferForm::Bytes(_) => return self.push("ByteAddressBuffer"),
            BufferForm::Constant => "ConstantBuffer<",
            BufferForm::TextureBuffer => "TextureBuffer<",
            BufferForm::Append => "AppendStructuredBuffer<",
            BufferForm::Consume => "ConsumeStructuredBuffer<",
            _ => "StructuredBuffer<",
        });
        for member in &module[id].members {
            self.matrix_order(member);
            self.qualified_type(member.ty, Flags::empty());
            if let Some((element, _)) = module.types.as_array(member.ty) {
                crate::text::Expressions::dimensions(self, element, None);
            }
        }
        self.push(">");
    }

    fn texture(&mut self, texture: TextureType, flags: Flags) {
        let is_storage = texture.class == TextureClass::Storage;
        if is_storage {
            self.writable(flags);
        }
        let is_faces = is_storage && texture.dimension == Dimension::Cube;
        self.push(match texture.dimension {
            Dimension::Buffer => "Buffer",
            Dimension::D1 => "Texture1D",
            Dimension::D3 => "Texture3D",
            Dimension::Cube if !is_faces => "TextureCube",
            _ if texture.multisampled => "Texture2DMS",
            _ => "Texture2D",
        });
        if texture.arrayed || is_faces {
            self.push("Array");
        }
        let range = match flags {
            _ if flags.contains(Flags::UNORM) => "unorm ",
            _ if flags.contains(Flags::SNORM) => "snorm ",
            _ => "",
        };
        let element = TypeId::vector(texture.scalar, texture.components);
        let has_default = !is_storage && !texture.multisampled && texture.dimension != Dimension::Buffer;
        if !(has_default && element == TypeId::VEC4 && range.is_empty()) {
            self.push("<");
            self.push(range);
            self.qualified_type(element, Flags::empty());
            self.push(">");
        }
    }
}
