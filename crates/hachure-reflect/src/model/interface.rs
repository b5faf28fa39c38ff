//! Inputs and outputs.

use hachure_ir::{BuiltIn, Interpolation};
use serde::Serialize;

use crate::json::{is_false, optional_word, word};

/// What is known of an input or output, or of a member of one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Varying {
    /// Its first location, if the shader gives it one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<u32>,
    /// Its first component there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub component: Option<u8>,
    /// The blend source of a colour output.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub index: Option<u8>,
    /// Its HLSL semantic, with its index: `TEXCOORD0`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub semantic: Option<String>,
    /// As stated.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "optional_word")]
    pub interpolation: Option<Interpolation>,
    /// Interpolated inside the covered part of the pixel.
    #[serde(skip_serializing_if = "is_false")]
    pub centroid: bool,
    /// Interpolated at each sample.
    #[serde(skip_serializing_if = "is_false")]
    pub sample: bool,
    /// One value for a whole patch.
    #[serde(skip_serializing_if = "is_false")]
    pub patch: bool,
    /// One value for a mesh shader's primitive.
    #[serde(skip_serializing_if = "is_false")]
    pub per_primitive: bool,
    /// Computed alike in every shader that computes it alike.
    #[serde(skip_serializing_if = "is_false")]
    pub invariant: bool,
    /// Whether the shader has one for each vertex or primitive. That dimension is left out of its type and counts.
    #[serde(skip_serializing_if = "is_false")]
    pub arrayed: bool,
    /// A geometry shader's vertex stream.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stream: Option<u8>,
    /// Where transform feedback captures it.
    #[serde(flatten)]
    pub capture: Option<Capture>,
    /// How many locations it takes.
    pub slots: u32,
    /// How many varyings OpenGL lists for it.
    pub varyings: u32,
    /// How many locations it would take as a uniform.
    pub locations: u32,
}

/// Where transform feedback captures an output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Capture {
    /// The buffer.
    pub xfb_buffer: u8,
    /// From the start of a vertex, in bytes.
    pub xfb_offset: u32,
    /// The bytes that it takes.
    pub xfb_size: u32,
}

/// What is known of a built-in variable.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Builtin {
    /// Which it is. It serializes as its usual name in GLSL.
    #[serde(serialize_with = "word")]
    pub builtin: BuiltIn,
    /// Whether the shader reads or writes it.
    pub direction: Direction,
    /// Whether it is declared `invariant`.
    #[serde(skip_serializing_if = "is_false")]
    pub invariant: bool,
    /// Where transform feedback captures it.
    #[serde(flatten)]
    pub capture: Option<Capture>,
}

/// The two sides of a stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    /// From the pipeline.
    Input,
    /// To the pipeline.
    Output,
}

/// A transform-feedback buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct FeedbackBuffer {
    /// Its number.
    pub buffer: u8,
    /// The bytes of one vertex: as stated, or as many as its outputs need.
    pub stride: u32,
}
