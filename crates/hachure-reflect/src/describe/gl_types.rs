//! OpenGL's enums for the types of uniforms.

use hachure_ir::{Dimension, Scalar, Shape, TextureClass, TextureType, Type};

use crate::GlType;

/// A scalar's word, its extension's suffix, and the values of the scalar and of its two-component vector.
const VECTORS: [(&str, &str, u32, u32); 12] = [
    ("BOOL", "", 0x8B56, 0x8B57),
    ("INT8", "_NV", 0x8FE0, 0x8FE1),
    ("UNSIGNED_INT8", "_NV", 0x8FEC, 0x8FED),
    ("INT16", "_NV", 0x8FE4, 0x8FE5),
    ("UNSIGNED_INT16", "_NV", 0x8FF0, 0x8FF1),
    ("INT", "", 0x1404, 0x8B53),
    ("UNSIGNED_INT", "", 0x1405, 0x8DC6),
    ("INT64", "_ARB", 0x140E, 0x8FE9),
    ("UNSIGNED_INT64", "_ARB", 0x140F, 0x8FF5),
    ("FLOAT16", "_NV", 0x8FF8, 0x8FF9),
    ("FLOAT", "", 0x1406, 0x8B50),
    ("DOUBLE", "", 0x140A, 0x8FFC),
];

/// A texture target's word, and the values of its float, `int`, `uint` and shadow samplers.
///
/// The order is that of the image enums, which follow each other.
const TARGETS: [(&str, [u32; 4]); 11] = [
    ("1D", [0x8B5D, 0x8DC9, 0x8DD1, 0x8B61]),
    ("2D", [0x8B5E, 0x8DCA, 0x8DD2, 0x8B62]),
    ("3D", [0x8B5F, 0x8DCB, 0x8DD3, 0]),
    ("2D_RECT", [0x8B63, 0x8DCD, 0x8DD5, 0x8B64]),
    ("CUBE", [0x8B60, 0x8DCC, 0x8DD4, 0x8DC5]),
    ("BUFFER", [0x8DC2, 0x8DD0, 0x8DD8, 0]),
    ("1D_ARRAY", [0x8DC0, 0x8DCE, 0x8DD6, 0x8DC3]),
    ("2D_ARRAY", [0x8DC1, 0x8DCF, 0x8DD7, 0x8DC4]),
    ("CUBE_MAP_ARRAY", [0x900C, 0x900E, 0x900F, 0x900D]),
    ("2D_MULTISAMPLE", [0x9108, 0x9109, 0x910A, 0]),
    ("2D_MULTISAMPLE_ARRAY", [0x910B, 0x910C, 0x910D, 0]),
];
const IMAGE_1D: u32 = 0x904C;

/// The enum for `ty`, if OpenGL has one.
pub(super) fn gl_type(ty: Type) -> Option<GlType> {
    let (name, value) = match ty {
        Type::Numeric(scalar, shape) => numeric(scalar, shape)?,
        Type::Texture(texture) if texture.dimension == Dimension::External => ("SAMPLER_EXTERNAL_OES".into(), 0x8D66),
        Type::Texture(texture) => sampler_or_image(texture)?,
        Type::AtomicCounter => ("UNSIGNED_INT_ATOMIC_COUNTER".into(), 0x92DB),
        _ => return None,
    };
    Some(GlType { name: format!("GL_{name}"), value })
}

fn numeric(scalar: Scalar, shape: Shape) -> Option<(String, u32)> {
    let (word, suffix, single, pair) = VECTORS[scalar as usize];
    let (columns, rows) = match shape {
        Shape::Scalar => return Some((format!("{word}{suffix}"), single)),
        Shape::Vector(size) => return Some((format!("{word}_VEC{size}{suffix}"), pair + u32::from(size) - 2)),
        Shape::Matrix { columns, rows } => (columns, rows),
    };
    let (square, oblong, suffix) = match scalar {
        Scalar::F16 => (0x91C5, 0x91C8, "_AMD"),
        Scalar::F32 => (0x8B5A, 0x8B65, ""),
        Scalar::F64 => (0x8F46, 0x8F49, ""),
        _ => return None,
    };
    if columns == rows {
        return Some((format!("{word}_MAT{columns}{suffix}"), square + u32::from(columns.checked_sub(2)?)));
    }
    let position = [(2, 3), (2, 4), (3, 2), (3, 4), (4, 2), (4, 3)].iter().position(|&it| it == (columns, rows))?;
    Some((format!("{word}_MAT{columns}x{rows}{suffix}"), oblong + position as u32))
}

fn sampler_or_image(texture: TextureType) -> Option<(String, u32)> {
    let target = match (texture.dimension, texture.arrayed) {
        (_, arrayed) if texture.multisampled => 9 + usize::from(arrayed),
        (Dimension::D1, false) => 0,
        (Dimension::D2, false) => 1,
        (Dimension::D3, _) => 2,
        (Dimension::Rectangle, _) => 3,
        (Dimension::Cube, false) => 4,
        (Dimension::Buffer, _) => 5,
        (Dimension::D1, true) => 6,
        (Dimension::D2, true) => 7,
        (Dimension::Cube, true) => 8,
        (Dimension::External | Dimension::Subpass, _) => return None,
    };
    let base = [Scalar::F32, Scalar::I32, Scalar::U32].iter().position(|&it| it == texture.scalar)?;
    let (prefix, (word, values)) = (["", "INT_", "UNSIGNED_INT_"][base], TARGETS[target]);
    match texture.class {
        TextureClass::Storage => {
            Some((format!("{prefix}IMAGE_{word}"), IMAGE_1D + (base * TARGETS.len() + target) as u32))
        }
        TextureClass::Combined if texture.shadow => Some((format!("SAMPLER_{word}_SHADOW"), values[3])),
        TextureClass::Combined => Some((format!("{prefix}SAMPLER_{word}"), values[base])),
        TextureClass::Separate => None,
    }
}
