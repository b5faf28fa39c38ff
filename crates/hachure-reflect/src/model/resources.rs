//! Blocks, textures and the like, and where they are bound.

use hachure_ir::{Dimension, ImageFormat, MatrixOrder, Packing, Scalar};
use serde::Serialize;

use super::{Class, Declaration, Variable};
use crate::json::{is_false, optional_word, word};

/// Where a block or resource is bound, as far as the shader says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Binding {
    /// The descriptor set or register space. OpenGL has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub set: Option<u32>,
    /// The binding or register.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub binding: Option<u32>,
    /// In HLSL, the registers that `binding` counts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub register: Option<Register>,
}

impl std::fmt::Display for Binding {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match (self.register, self.set, self.binding) {
            (_, _, None) => f.write_str("no binding"),
            (Some(register), None | Some(0), Some(number)) => write!(f, "register {}{number}", register.letter()),
            (Some(register), Some(space), Some(number)) => {
                write!(f, "register {}{number}, space {space}", register.letter())
            }
            (None, Some(set), Some(binding)) => write!(f, "set {set}, binding {binding}"),
            (None, None, Some(binding)) => write!(f, "binding {binding}"),
        }
    }
}

/// Direct3D's kinds of register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Register {
    /// Constant buffers.
    B,
    /// Samplers.
    S,
    /// Read-only textures and buffers.
    T,
    /// Writable ones.
    U,
}

impl Register {
    /// The letter of `register(t0)`.
    pub const fn letter(self) -> char {
        ['b', 's', 't', 'u'][self as usize]
    }
}

/// What a shader may do with a buffer or image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Access {
    /// Only read it.
    Read,
    /// Only write it.
    Write,
    /// Both.
    ReadWrite,
}

/// The qualifiers of buffers and images beyond their [`Access`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Memory {
    /// `coherent` or `globallycoherent`.
    #[serde(skip_serializing_if = "is_false")]
    pub coherent: bool,
    /// One of HLSL's rasterizer-ordered resources.
    #[serde(skip_serializing_if = "is_false")]
    pub raster_ordered: bool,
}

/// How the host supplies a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum BlockKind {
    /// As a uniform or constant buffer.
    Uniform,
    /// As a storage buffer.
    Storage,
    /// As push constants.
    PushConstant,
}

/// How a block is declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum BlockForm {
    /// A GLSL block or a `cbuffer`.
    Block,
    /// A ray-tracing shader's record.
    ShaderRecord,
    /// A `tbuffer`.
    TextureBuffer,
    /// `ConstantBuffer<T>`. The block has the members of `T`.
    ConstantBuffer,
    /// `StructuredBuffer<T>`. The block describes one `T`.
    Structured,
    /// `AppendStructuredBuffer<T>`, likewise.
    Append,
    /// `ConsumeStructuredBuffer<T>`, likewise.
    Consume,
    /// `ByteAddressBuffer`.
    Bytes,
}

impl BlockForm {
    /// Whether the buffer is an array of what the block describes.
    pub const fn is_structured(self) -> bool {
        matches!(self, Self::Structured | Self::Append | Self::Consume)
    }
}

/// A buffer's contents and binding.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Block {
    /// Its name and use. The name is the block's, or the variable's for an HLSL buffer object.
    #[serde(flatten)]
    pub declaration: Declaration,
    /// GLSL's instance name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instance: Option<String>,
    /// How the host supplies it.
    pub kind: BlockKind,
    /// How it is declared.
    pub form: BlockForm,
    /// The `T` of an HLSL buffer object, if it is a struct.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub element_type: Option<String>,
    /// The rule behind its offsets.
    #[serde(serialize_with = "word")]
    pub layout: Packing,
    /// Where it is bound.
    #[serde(flatten)]
    pub binding: Binding,
    /// The lengths of an array of blocks.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub array: Vec<Option<u32>>,
    /// What the shader may do with it.
    pub access: Access,
    /// Its other memory qualifiers.
    #[serde(flatten)]
    pub memory: Memory,
    /// Whether it is a structured buffer with a counter.
    #[serde(skip_serializing_if = "is_false")]
    pub counter: bool,
    /// The bytes up to the end of its last member, or up to the start of a run-time array.
    pub size: u32,
    /// The size rounded up as the layout rule does: what the host should allocate.
    pub padded_size: u32,
    /// Its members.
    pub members: Vec<Variable<Placement>>,
}

/// Where a member lies in a buffer.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Placement {
    /// From the start of the enclosing struct or block.
    pub offset: u32,
    /// The bytes that it occupies. A run-time array has none.
    pub size: u32,
    /// From one element to the next, in the outermost dimension.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub array_stride: Option<u32>,
    /// The strides of the dimensions after the first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub inner_array_strides: Vec<u32>,
    /// The bytes that one innermost element of an array occupies.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub element_size: Option<u32>,
    /// From one column to the next, or one row if the matrix is row-major.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matrix_stride: Option<u32>,
    /// A matrix's order, in the words of the shader's language.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "optional_word")]
    pub matrix_order: Option<MatrixOrder>,
}

impl Placement {
    /// The stride of each dimension, outermost first.
    pub fn strides(&self) -> impl Iterator<Item = u32> {
        self.array_stride.into_iter().chain(self.inner_array_strides.iter().copied())
    }
}

/// How one scalar, vector, matrix or address lies in a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Vectors {
    /// Each component.
    pub scalar: Scalar,
    /// The components of each vector.
    pub components: u32,
    /// How many vectors there are: one, unless it is a matrix.
    pub count: u32,
    /// From one vector to the next.
    pub stride: u32,
}

impl Vectors {
    /// The bytes of one vector.
    pub const fn bytes(self) -> u32 {
        self.components * self.scalar.bits() / 8
    }
}

impl Variable<Placement> {
    /// How it, or each of its elements, lies in a buffer, unless that is a struct.
    pub fn vectors(&self) -> Option<Vectors> {
        let (scalar, count, components) = match (self.ty.class, self.detail.matrix_order) {
            (Class::Vector { scalar, components }, _) => (scalar, 1, components),
            (Class::Matrix { scalar, columns, rows }, Some(MatrixOrder::RowMajor)) => (scalar, rows, columns),
            (Class::Matrix { scalar, columns, rows }, _) => (scalar, columns, rows),
            (Class::Reference, _) => (Scalar::U64, 1, 1),
            (Class::Struct | Class::Block | Class::Opaque, _) => return None,
        };
        let tight = Vectors { scalar, components: components.into(), count: count.into(), stride: 0 };
        Some(Vectors { stride: self.detail.matrix_stride.filter(|_| count > 1).unwrap_or(tight.bytes()), ..tight })
    }
}

/// The kinds of resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ResourceKind {
    /// A texture with its sampler.
    CombinedSampler,
    /// A texture alone.
    Texture,
    /// A storage image.
    Image,
    /// A sampler alone.
    Sampler,
    /// An attachment that a subpass reads.
    SubpassInput,
    /// OpenGL's `atomic_uint`.
    AtomicCounter,
    /// A scene to trace rays in.
    AccelerationStructure,
}

/// The shape and texels of a texture or image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Texture {
    /// Its geometry.
    #[serde(serialize_with = "word")]
    pub dimension: Dimension,
    /// Whether it has layers.
    pub arrayed: bool,
    /// Whether it has several samples to a texel.
    pub multisampled: bool,
    /// What the shader reads from a texel.
    #[serde(serialize_with = "word")]
    pub texel: Scalar,
    /// The format that an image declares.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "optional_word")]
    pub format: Option<ImageFormat>,
    /// HLSL's `unorm` or `snorm`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub normalized: Option<Normalized>,
}

/// The range of a normalized texel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Normalized {
    /// 0 to 1.
    Unorm,
    /// -1 to 1.
    Snorm,
}

/// What is known of a resource.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Resource {
    /// Its kind.
    pub kind: ResourceKind,
    /// Where it is bound.
    #[serde(flatten)]
    pub binding: Binding,
    /// Of a texture or image.
    #[serde(flatten)]
    pub texture: Option<Texture>,
    /// Whether it compares depths.
    #[serde(skip_serializing_if = "is_false")]
    pub comparison: bool,
    /// What the shader may do with it.
    pub access: Access,
    /// Its other memory qualifiers.
    #[serde(flatten)]
    pub memory: Memory,
    /// An atomic counter's place in its buffer, in bytes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offset: Option<u32>,
    /// The attachment that a subpass input reads.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input_attachment: Option<u32>,
}
