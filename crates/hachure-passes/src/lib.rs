//! Lowering: each thing that a target lacks is one named pass, and one function for each family of targets orders them.

mod buffers;
pub mod cleanup;
mod context;
mod downlevel;
pub mod emulate;
pub mod glsl;
pub mod hlsl;
mod host;
mod interface;
pub mod naga;
mod options;
mod resources;
mod retype;
mod scan;
pub mod spirv;
mod statements;
mod texture;

pub use context::{HelperCompiler, Lowering};
pub use options::{Bindings, DepthRange, Identifiers, Options, ResourceKind, Slot};
