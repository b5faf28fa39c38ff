//! The GLSL and HLSL front ends, which parse tokens straight into typed IR.

pub mod glsl;
pub mod hlsl;
pub mod shared;

use hachure_ir::Stage;
use hachure_source::{Preprocessed, SourceMap, Symbols};

/// What either front end reads.
pub struct Input<'a> {
    /// The tokens.
    pub unit: &'a Preprocessed,
    /// The files that they came from.
    pub sources: &'a SourceMap,
    /// Their identifiers, which pass to the module.
    pub symbols: Symbols,
    /// The stage that the shader is for.
    pub stage: Stage,
    /// Whether the module is to have the source's comments.
    pub keep_comments: bool,
}
