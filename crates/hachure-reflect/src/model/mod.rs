//! The reflection model: plain data, which serializes as the JSON that `docs/reflection.md` describes.

mod interface;
mod resources;

use hachure_ir::{Api, Dialect, Precision, Primitive, Scalar, Spacing, Stage, Switch, Target, VariableId, Winding};
use hachure_source::{GlslVersion, Span};
use serde::Serialize;

pub use self::{interface::*, resources::*};
use crate::json::{is_false, optional_word, word, words};

/// The language whose names and conventions a [`Reflection`] follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// GLSL or ESSL for OpenGL.
    OpenGl(GlslVersion),
    /// GLSL for Vulkan, and what is made from it: SPIR-V, WGSL and MSL.
    Vulkan,
    /// HLSL.
    Hlsl,
}

impl Language {
    /// Whether it is GLSL or ESSL for OpenGL.
    pub const fn is_opengl(self) -> bool {
        matches!(self, Self::OpenGl(_))
    }
}

impl From<Dialect> for Language {
    fn from(dialect: Dialect) -> Self {
        if dialect.api == Api::Vulkan { Self::Vulkan } else { Self::OpenGl(dialect.version) }
    }
}

impl From<Target> for Language {
    fn from(target: Target) -> Self {
        match target {
            Target::Glsl(version) => Self::OpenGl(version),
            Target::Hlsl(_) => Self::Hlsl,
            Target::Vulkan | Target::Spirv | Target::Wgsl | Target::Msl => Self::Vulkan,
        }
    }
}

/// Everything that a host needs in order to feed one shader. Lists are in the order of declaration.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Reflection {
    /// [`VERSION`](crate::VERSION).
    pub version: u32,
    /// The shader's stage.
    #[serde(serialize_with = "word")]
    pub stage: Stage,
    /// The language that it is described in.
    #[serde(serialize_with = "word")]
    pub language: Language,
    /// The entry point's name.
    pub entry: String,
    /// The entry point's name in the source.
    #[serde(skip)]
    pub span: Span,
    /// What it declares about its execution.
    #[serde(flatten)]
    pub execution: Execution,
    /// Uniform, storage and push-constant blocks.
    pub blocks: Vec<Block>,
    /// The blocks that buffer references point to.
    pub referenced_blocks: Vec<Block>,
    /// Textures, images, samplers, atomic counters and acceleration structures.
    pub resources: Vec<Variable<Resource>>,
    /// OpenGL's loose uniforms, as declared.
    pub uniforms: Vec<Variable<Uniform>>,
    /// The same uniforms, as `glGetActiveUniform` lists them.
    pub flat_uniforms: Vec<FlatUniform>,
    /// The constants that the host may replace.
    pub specialization_constants: Vec<Variable<Specialization>>,
    /// The inputs that aren't built in.
    pub inputs: Vec<Variable<Varying>>,
    /// The outputs that aren't built in.
    pub outputs: Vec<Variable<Varying>>,
    /// The built-in inputs and outputs that the shader names.
    pub builtins: Vec<Variable<Builtin>>,
    /// The buffers that capture outputs.
    pub transform_feedback: Vec<FeedbackBuffer>,
    /// The functions that subroutine uniforms can pick.
    pub subroutines: Vec<Subroutine>,
    /// The uniforms that pick them.
    pub subroutine_uniforms: Vec<Variable<Uniform>>,
}

/// What a shader declares about its execution. Each field is for the stages that have such a thing.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Execution {
    /// The size of a workgroup, with specialization constants at their defaults.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub workgroup_size: Option<[u32; 3]>,
    /// The ids of the specialization constants that replace its parts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub workgroup_size_ids: Option<[Option<u32>; 3]>,
    /// The workgroup's shared memory, laid out by `std430`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shared_bytes: Option<u32>,
    /// A geometry shader's input, or the domain of tessellation.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "optional_word")]
    pub input_primitive: Option<Primitive>,
    /// A geometry or mesh shader's output.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "optional_word")]
    pub output_primitive: Option<Primitive>,
    /// The size of a control shader's patch, or the most vertices that a geometry or mesh shader makes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output_vertices: Option<u32>,
    /// The most primitives that a mesh shader makes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output_primitives: Option<u32>,
    /// How often a geometry shader runs for each primitive.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub invocations: Option<u32>,
    /// Of tessellation.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "optional_word")]
    pub spacing: Option<Spacing>,
    /// Of tessellation.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "optional_word")]
    pub winding: Option<Winding>,
    /// Layout qualifiers such as `early_fragment_tests`.
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "words")]
    pub switches: Vec<Switch>,
}

/// What every named thing has.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Declaration {
    /// Its name in the shader described.
    pub name: String,
    /// Its name in the source, if the translation changed it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_name: Option<String>,
    /// Whether code that the entry point may run names it.
    pub used: bool,
    /// Why the translation added it, if it did. The host must supply it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub added: Option<Addition>,
    /// The comments above it and after it on its line, without their markers.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub doc: String,
    /// Its name in the source.
    #[serde(skip)]
    pub span: Span,
    /// The global of the module that it describes. A member has none.
    #[serde(skip)]
    pub id: Option<VariableId>,
}

impl Declaration {
    /// Its name in the source.
    pub fn original_name(&self) -> &str {
        self.source_name.as_deref().unwrap_or(&self.name)
    }
}

/// Something that the translation added. The names in it are the source's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "role", rename_all = "snake_case")]
pub enum Addition {
    /// The block that holds what were loose uniforms.
    LooseUniforms,
    /// The sampler half of a combined sampler.
    Sampler {
        /// The combined sampler.
        of: String,
    },
    /// A combined sampler for a texture and a sampler that were separate.
    Pair {
        /// The texture.
        texture: String,
        /// The sampler, unless the texture is only fetched from.
        sampler: Option<String>,
    },
    /// The counter of a structured buffer.
    Counter {
        /// The buffer.
        of: String,
    },
    /// A loose uniform for a member of a block.
    Member {
        /// The block.
        of: String,
        /// The member.
        member: String,
    },
    /// A value that the source had built in.
    Builtin {
        /// Its name in GLSL.
        of: String,
    },
    /// Something else, which its name describes.
    Other,
}

/// A variable or a member, with the `Detail` that its role calls for.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Variable<Detail> {
    /// Its name and use.
    #[serde(flatten)]
    pub declaration: Declaration,
    /// Its type.
    #[serde(flatten)]
    pub ty: Type,
    /// Its precision, where the shader has one.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "optional_word")]
    pub precision: Option<Precision>,
    /// What its role adds.
    #[serde(flatten)]
    pub detail: Detail,
    /// The value that it has unless the host gives another.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<Value>,
    /// The members of a struct, or of each struct in an array.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub members: Vec<Self>,
}

impl<Detail> Variable<Detail> {
    /// Its name in the shader described.
    pub fn name(&self) -> &str {
        &self.declaration.name
    }
}

/// A type, without the members of a struct.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Type {
    /// Its name in the shader's language, without array dimensions.
    #[serde(rename = "type")]
    pub name: String,
    /// What it is, apart from arrays.
    #[serde(flatten)]
    pub class: Class,
    /// Its array lengths, outermost first. A length that is up to the host is `None`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub array: Vec<Option<u32>>,
    /// Whether a specialization constant sets one of the lengths, which are then the defaults.
    #[serde(skip_serializing_if = "is_false")]
    pub specialized: bool,
    /// The comments on a struct's declaration.
    #[serde(rename = "type_doc", skip_serializing_if = "String::is_empty")]
    pub doc: String,
}

impl Type {
    /// How many elements all its dimensions hold together, unless that is up to the host.
    pub fn elements(&self) -> Option<u32> {
        self.array.iter().try_fold(1u32, |product, &length| Some(product.saturating_mul(length?)))
    }
}

/// Array lengths as source has them: `[2][]`.
pub fn brackets(lengths: &[Option<u32>]) -> String {
    lengths.iter().map(|length| length.map_or_else(|| "[]".to_owned(), |it| format!("[{it}]"))).collect()
}

impl std::fmt::Display for Type {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}", if self.name.is_empty() { "struct" } else { &self.name }, brackets(&self.array))
    }
}

/// The kinds of type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(tag = "class", rename_all = "snake_case")]
pub enum Class {
    /// A scalar, or a vector of 2 to 4.
    Vector {
        /// Each component.
        #[serde(serialize_with = "word")]
        scalar: Scalar,
        /// 1 for a scalar.
        components: u8,
    },
    /// A matrix, as the shader's language counts: `mat4x3` and `float3x4` both have 4 columns and 3 rows.
    Matrix {
        /// Each component.
        #[serde(serialize_with = "word")]
        scalar: Scalar,
        /// Its columns.
        columns: u8,
        /// Its rows.
        rows: u8,
    },
    /// A struct.
    Struct,
    /// A block of inputs or outputs.
    Block,
    /// The 64-bit address of one of [`Reflection::referenced_blocks`].
    Reference,
    /// A handle to a resource.
    Opaque,
}

impl Class {
    /// The component of a scalar, vector or matrix.
    pub const fn scalar(self) -> Option<Scalar> {
        match self {
            Self::Vector { scalar, .. } | Self::Matrix { scalar, .. } => Some(scalar),
            _ => None,
        }
    }
}

/// A constant.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Value {
    /// A bool.
    Bool(bool),
    /// A signed integer.
    Signed(i64),
    /// An unsigned integer.
    Unsigned(u64),
    /// A float.
    Float(f64),
    /// The components, vectors, elements or members, as indexing yields them.
    List(Vec<Value>),
}

impl std::fmt::Display for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(f),
            Self::Signed(value) => value.fmt(f),
            Self::Unsigned(value) => value.fmt(f),
            Self::Float(value) => write!(f, "{value:?}"),
            Self::List(parts) => write!(f, "({})", parts.iter().map(Self::to_string).collect::<Vec<_>>().join(", ")),
        }
    }
}

/// One of OpenGL's type enums.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct GlType {
    /// As in `GL_FLOAT_VEC4`.
    #[serde(rename = "gl_type")]
    pub name: String,
    /// Its value.
    #[serde(rename = "gl_enum")]
    pub value: u32,
}

/// What is known of a loose uniform.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Uniform {
    /// Its type enum, unless it is a struct.
    #[serde(flatten)]
    pub gl_type: Option<GlType>,
    /// Its stated location.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<u32>,
    /// How many locations it takes.
    pub locations: u32,
}

/// A uniform as `glGetActiveUniform` lists it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct FlatUniform {
    /// As in `lights[1].weights[0]`.
    pub name: String,
    /// Its type enum.
    #[serde(flatten)]
    pub gl_type: Option<GlType>,
    /// Its precision, where the shader has one.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "optional_word")]
    pub precision: Option<Precision>,
    /// The declared length of its innermost array, or 1.
    pub size: u32,
    /// Its location, if the uniform that it is part of states one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<u32>,
    /// Whether the entry point uses this member, in any element.
    pub used: bool,
}

/// What is known of a specialization constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Specialization {
    /// The number that the host replaces it by.
    pub id: u32,
}

/// A function that a subroutine uniform can pick.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Subroutine {
    /// Its name.
    pub name: String,
    /// Its stated index.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub index: Option<u32>,
    /// The subroutine types that it implements.
    pub types: Vec<String>,
    /// Whether the entry point may run it.
    pub used: bool,
}
