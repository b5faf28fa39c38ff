//! Types and constants, in the words of the shader's language.

use hachure_ir::{
    self as ir, ArraySize, Dimension, ExprId, Flags, Qualifiers, Scalar, Shape, StructKind, TextureClass, TextureType,
    TypeId, fold,
};

use super::Describer;
use crate::{Class, Language, Type, Value};

impl Describer<'_> {
    pub(super) fn dimensions(&self, ty: TypeId) -> Vec<Option<u32>> {
        self.module.types.dimensions(ty).map(ArraySize::count).collect()
    }

    pub(super) fn ty(&self, ty: TypeId, qualifiers: &Qualifiers) -> Type {
        let (module, is_hlsl) = (self.module, self.language == Language::Hlsl);
        let innermost = module.types.innermost_type(ty);
        let class = match innermost {
            ir::Type::Numeric(scalar, Shape::Matrix { columns, rows }) if is_hlsl => {
                Class::Matrix { scalar, columns: rows, rows: columns }
            }
            ir::Type::Numeric(scalar, Shape::Matrix { columns, rows }) => Class::Matrix { scalar, columns, rows },
            ir::Type::Numeric(scalar, Shape::Vector(components)) => Class::Vector { scalar, components },
            ir::Type::Numeric(scalar, Shape::Scalar) => Class::Vector { scalar, components: 1 },
            ir::Type::Struct(id) if module[id].kind == StructKind::Interface => Class::Block,
            ir::Type::Struct(_) => Class::Struct,
            ir::Type::BufferReference(_) => Class::Reference,
            _ => Class::Opaque,
        };
        let name = is_hlsl.then(|| hlsl_name(innermost, qualifiers)).flatten().unwrap_or_else(|| {
            let mut name = String::new();
            module.push_glsl_name(ty, &mut name);
            name
        });
        let doc = module.types.innermost_struct(ty).and_then(|id| self.struct_docs.get(&id));
        let specialized = module.types.dimensions(ty).any(|size| matches!(size, ArraySize::Specialized { .. }));
        Type { name, class, array: self.dimensions(ty), specialized, doc: doc.cloned().unwrap_or_default() }
    }

    /// The value of a constant expression, unless it is too large to spell out.
    pub(super) fn value(&self, expr: ExprId) -> Option<Value> {
        let ty = self.module.ty(expr);
        if self.module.uniform_locations(ty) > fold::MOST_PARTS {
            return None;
        }
        self.spell(&self.module.evaluate(expr)?, ty)
    }

    fn spell(&self, value: &fold::Value, ty: TypeId) -> Option<Value> {
        let module = self.module;
        let parts: Vec<TypeId> = match module.types.get(ty) {
            ir::Type::Numeric(scalar, Shape::Scalar) => return Some(scalar_value(value.as_scalar()?, scalar)),
            ir::Type::Numeric(_, Shape::Vector(size)) => vec![ty.component(); size.into()],
            ir::Type::Numeric(..) => vec![ty.column(); ty.columns().into()],
            ir::Type::Array(element, size) => vec![element; size.count()? as usize],
            _ => module.members(ty).iter().map(|member| member.ty).collect(),
        };
        let spelled = parts.into_iter().enumerate().map(|(at, ty)| self.spell(&value.part(module, at as u32)?, ty));
        spelled.collect::<Option<_>>().map(Value::List)
    }
}

fn scalar_value(literal: ir::Literal, scalar: Scalar) -> Value {
    match scalar {
        Scalar::Bool => Value::Bool(literal.as_bool()),
        Scalar::F64 => Value::Float(literal.as_f64()),
        // The shortest decimal that is the same `f32`: 0.1 rather than 0.10000000149.
        Scalar::F16 | Scalar::F32 => Value::Float((literal.as_f64() as f32).to_string().parse().unwrap_or(f64::NAN)),
        _ if scalar.is_signed() => Value::Signed(literal.as_i64()),
        _ => Value::Unsigned(literal.as_u64()),
    }
}

/// HLSL's name for `ty`, where that isn't GLSL's.
fn hlsl_name(ty: ir::Type, qualifiers: &Qualifiers) -> Option<String> {
    Some(match ty {
        ir::Type::Numeric(scalar, shape) => hlsl_numeric(scalar, shape),
        ir::Type::Texture(texture) => hlsl_texture(texture, qualifiers.flags),
        ir::Type::Sampler => "SamplerState".to_owned(),
        ir::Type::ComparisonSampler => "SamplerComparisonState".to_owned(),
        ir::Type::AccelerationStructure => "RaytracingAccelerationStructure".to_owned(),
        _ => return None,
    })
}

fn hlsl_numeric(scalar: Scalar, shape: Shape) -> String {
    let name = if scalar == Scalar::F16 { "half" } else { scalar.glsl_name() };
    match shape {
        Shape::Scalar => name.to_owned(),
        Shape::Vector(size) => format!("{name}{size}"),
        Shape::Matrix { columns, rows } => format!("{name}{columns}x{rows}"),
    }
}

fn hlsl_texture(texture: TextureType, flags: Flags) -> String {
    let access = match texture.class {
        TextureClass::Storage if flags.contains(Flags::RASTER_ORDERED) => "RasterizerOrdered",
        TextureClass::Storage => "RW",
        TextureClass::Combined | TextureClass::Separate => "",
    };
    let base = match texture.dimension {
        Dimension::D1 => "Texture1D",
        Dimension::D2 | Dimension::Rectangle | Dimension::External => "Texture2D",
        Dimension::D3 => "Texture3D",
        Dimension::Cube => "TextureCube",
        Dimension::Buffer => "Buffer",
        Dimension::Subpass => "SubpassInput",
    };
    let (samples, layers) = (if texture.multisampled { "MS" } else { "" }, if texture.arrayed { "Array" } else { "" });
    let shape = if texture.components > 1 { Shape::Vector(texture.components) } else { Shape::Scalar };
    format!("{access}{base}{samples}{layers}<{}>", hlsl_numeric(texture.scalar, shape))
}
