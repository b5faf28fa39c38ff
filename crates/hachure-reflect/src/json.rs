//! The JSON view, and the words that it uses for the IR's enums.

use hachure_ir::{
    BuiltIn, Dimension, ImageFormat, Interpolation, MatrixOrder, Packing, Precision, Primitive, Scalar, Spacing, Stage,
    Switch, Winding,
};
use serde::Serializer;

use crate::{Language, Reflection};

/// The version of the JSON. It changes when a key goes away or changes its meaning, and not when one is added.
pub const VERSION: u32 = 1;

/// The JSON Schema of [`Reflection::to_json`].
pub const SCHEMA: &str = include_str!("../reflection.schema.json");

impl Reflection {
    /// The reflection as indented JSON, which [`SCHEMA`] describes.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("the model has only string keys") + "\n"
    }
}

/// An enum that reflection writes as a word.
pub(crate) trait Word: Copy {
    fn word(self) -> &'static str;
}

macro_rules! words_of_the_ir {
    ($($name:ty),*) => {$(
        impl Word for $name {
            fn word(self) -> &'static str {
                <$name>::word(self)
            }
        }
    )*};
}
words_of_the_ir!(ImageFormat, Interpolation, MatrixOrder, Precision, Primitive, Spacing, Stage, Switch, Winding);

impl Word for Language {
    fn word(self) -> &'static str {
        match self {
            Self::OpenGl(version) if version.is_es() => "essl",
            Self::OpenGl(_) => "glsl",
            Self::Vulkan => "vulkan",
            Self::Hlsl => "hlsl",
        }
    }
}

impl Word for BuiltIn {
    fn word(self) -> &'static str {
        self.glsl_name()
    }
}

impl Word for Scalar {
    fn word(self) -> &'static str {
        ["bool", "i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "f16", "f32", "f64"][self as usize]
    }
}

impl Word for Dimension {
    fn word(self) -> &'static str {
        ["1d", "2d", "3d", "cube", "rectangle", "buffer", "external", "subpass"][self as usize]
    }
}

impl Word for Packing {
    fn word(self) -> &'static str {
        ["std140", "std430", "scalar", "shared", "packed", "cbuffer", "structured"][self as usize]
    }
}

pub(crate) fn word<S: Serializer>(value: &impl Word, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(value.word())
}

pub(crate) fn optional_word<S: Serializer>(value: &Option<impl Word>, serializer: S) -> Result<S::Ok, S::Error> {
    serde::Serialize::serialize(&value.map(Word::word), serializer)
}

pub(crate) fn words<S: Serializer>(values: &[impl Word], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(values.iter().map(|value| value.word()))
}

pub(crate) fn is_false(value: &bool) -> bool {
    !value
}
