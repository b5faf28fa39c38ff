//! What each type needs of the dialect.

use hachure_ir::{Availability, Dimension, Scalar, Stages, StructKind, TextureClass, TextureType, Type, TypeId};

use super::{Glsl, features::*};

impl Glsl<'_> {
    #[inline]
    pub(super) fn require_type(&mut self, ty: TypeId) {
        let Some(scalar) = ty.scalar() else { return self.require_other_type(ty) };
        self.require_scalar(scalar);
        if ty.is_matrix() && ty.rows() != ty.columns() {
            self.require(OBLONG_MATRIX);
        }
    }

    #[inline]
    pub(super) fn require_scalar(&mut self, scalar: Scalar) {
        self.require(match scalar {
            Scalar::Bool | Scalar::I32 | Scalar::F32 => return,
            Scalar::U32 => UNSIGNED,
            Scalar::I8 | Scalar::U8 => INT8,
            Scalar::I16 | Scalar::U16 => INT16,
            Scalar::I64 | Scalar::U64 if self.is_vulkan() => EXPLICIT_INT64,
            Scalar::I64 | Scalar::U64 => INT64,
            Scalar::F16 => FLOAT16,
            Scalar::F64 => DOUBLE,
        });
    }

    fn require_other_type(&mut self, ty: TypeId) {
        match self.module.types.get(ty) {
            Type::Array(element, _) => {
                if self.module.types.as_array(element).is_some() {
                    self.require(ARRAY_OF_ARRAYS);
                }
                self.require_type(element);
            }
            Type::Texture(texture) => self.require_texture(texture),
            Type::Sampler | Type::ComparisonSampler => self.require(SEPARATE_SAMPLER),
            Type::AtomicCounter => self.require(ATOMIC_COUNTER),
            Type::BufferReference(id) => {
                self.require(BUFFER_REFERENCE);
                if !self.defined_references.contains(&id) && !self.early_references.contains(&id) {
                    self.early_references.push(id);
                }
            }
            Type::AccelerationStructure if Stages::RAY.has(self.module.stage) => {}
            Type::AccelerationStructure | Type::RayQuery => self.require(RAY_QUERY),
            Type::Subroutine(_) => self.require(SUBROUTINE),
            Type::Native { .. } | Type::String => self.lacks("a value of this type", &Availability::NOWHERE),
            Type::Struct(id) if self.module[id].kind == StructKind::BuiltIn => {
                let is_depth_range = self.module[self.module[id].name] == *"gl_DepthRangeParameters";
                self.require(if is_depth_range { DEPTH_RANGE } else { FIXED_STATE });
            }
            Type::Void | Type::Numeric(..) | Type::Struct(_) => {}
        }
    }

    fn require_texture(&mut self, texture: TextureType) {
        let TextureType { class, dimension, arrayed, multisampled, shadow, scalar, .. } = texture;
        let is_cube = dimension == Dimension::Cube;
        let needs = [
            (class == TextureClass::Separate, SEPARATE_SAMPLER),
            (class == TextureClass::Storage, IMAGE),
            (class == TextureClass::Storage && multisampled, MULTISAMPLED_IMAGE),
            (scalar.is_integer(), INTEGER_TEXTURE),
            (scalar.bits() == 64, IMAGE_64),
            (dimension == Dimension::D1, TEXTURE_1D),
            (dimension == Dimension::D3, TEXTURE_3D),
            (dimension == Dimension::Rectangle, RECTANGLE),
            (dimension == Dimension::Buffer, BUFFER_TEXTURE),
            (dimension == Dimension::External, EXTERNAL_TEXTURE),
            (arrayed, if is_cube { CUBE_ARRAY } else { TEXTURE_ARRAY }),
            (multisampled, if arrayed { MULTISAMPLED_ARRAY } else { MULTISAMPLED }),
            (shadow, if is_cube { SHADOW_CUBE } else { SHADOW }),
        ];
        for (_, feature) in needs.into_iter().filter(|&(applies, _)| applies) {
            self.require(feature);
        }
    }
}
