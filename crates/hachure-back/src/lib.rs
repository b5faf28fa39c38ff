//! Printers. They print a module that has been lowered for their target, and change nothing in it.

pub mod bindings;
pub mod dxil;
pub mod glsl;
pub mod hlsl;
pub mod spirv;
mod text;
