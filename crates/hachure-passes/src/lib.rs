//! Lowering: each thing that a target lacks is one named pass, and one function for each family of targets orders them.

pub mod buffers;
pub mod cleanup;
mod context;
pub mod downlevel;
pub mod emulate;
pub mod glsl;
pub mod hlsl;
pub mod host;
pub mod interface;
pub mod naga;
mod options;
pub mod resources;
mod retype;
mod scan;
pub mod spirv;

pub use context::{HelperCompiler, Lowering};
pub use options::{Bindings, DepthRange, Identifiers, Options, ResourceKind, Slot};
