//! Types in GLSL's words, which the IR's text form and the GLSL front end's messages use too.

use crate::{ArraySize, Dimension, Module, Scalar, Shape, TextureClass, TextureType, Type, TypeId};

impl Scalar {
    /// Its name in GLSL.
    pub const fn glsl_name(self) -> &'static str {
        [
            "bool",
            "int8_t",
            "uint8_t",
            "int16_t",
            "uint16_t",
            "int",
            "uint",
            "int64_t",
            "uint64_t",
            "float16_t",
            "float",
            "double",
        ][self as usize]
    }

    /// What GLSL puts before `vec`, `mat` or `sampler` for it.
    pub const fn glsl_prefix(self) -> &'static str {
        ["b", "i8", "u8", "i16", "u16", "i", "u", "i64", "u64", "f16", "", "d"][self as usize]
    }
}

impl Shape {
    /// Appends GLSL's name for this shape of `scalar`s.
    pub fn push_glsl_name(self, scalar: Scalar, out: &mut String) {
        let (word, first, second) = match self {
            Self::Scalar => return out.push_str(scalar.glsl_name()),
            Self::Vector(size) => ("vec", size, size),
            Self::Matrix { columns, rows } => ("mat", columns, rows),
        };
        out.push_str(scalar.glsl_prefix());
        out.push_str(word);
        out.push(char::from(b'0' + first));
        if first != second {
            out.push('x');
            out.push(char::from(b'0' + second));
        }
    }
}

impl TextureType {
    /// Appends its name in GLSL.
    pub fn push_glsl_name(self, out: &mut String) {
        out.push_str(self.scalar.glsl_prefix());
        if self.dimension != Dimension::Subpass {
            out.push_str(["sampler", "texture", "image"][self.class as usize]);
        }
        out.push_str(self.dimension.word());
        let shadow = self.shadow && self.class == TextureClass::Combined;
        for (present, suffix) in [(self.multisampled, "MS"), (self.arrayed, "Array"), (shadow, "Shadow")] {
            if present {
                out.push_str(suffix);
            }
        }
    }
}

impl Module {
    /// Appends GLSL's name for `ty`, leaving out its array dimensions.
    pub fn push_glsl_name(&self, ty: TypeId, out: &mut String) {
        let name = match self.types.get(ty) {
            Type::Numeric(scalar, shape) => return shape.push_glsl_name(scalar, out),
            Type::Texture(texture) => return texture.push_glsl_name(out),
            Type::Array(element, _) => return self.push_glsl_name(element, out),
            Type::Struct(id) | Type::BufferReference(id) => &self[self[id].name],
            Type::Subroutine(id) => &self[self[id].name],
            Type::Native { name, .. } => &self[name],
            Type::Void => "void",
            Type::Sampler => "sampler",
            Type::ComparisonSampler => "samplerShadow",
            Type::AtomicCounter => "atomic_uint",
            Type::AccelerationStructure => "accelerationStructureEXT",
            Type::RayQuery => "rayQueryEXT",
            Type::String => "string",
        };
        out.push_str(name);
    }

    /// `ty` for a message, in GLSL's words: `vec3[4]`.
    pub fn describe(&self, ty: TypeId) -> String {
        let mut text = String::new();
        self.push_glsl_name(ty, &mut text);
        if text.is_empty() {
            text.push_str("struct");
        }
        for size in self.types.dimensions(ty).map(ArraySize::count) {
            text += &size.map_or_else(|| "[]".to_owned(), |count| format!("[{count}]"));
        }
        text
    }
}
