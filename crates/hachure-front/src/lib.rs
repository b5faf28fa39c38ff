//! The GLSL and HLSL front ends, which parse tokens straight into typed IR.

pub mod glsl;
pub mod hlsl;
