//! The project's own tools: `cargo xtask --help`.

pub mod bench;
pub mod generate;
pub mod peer;
pub mod scale;
pub mod shaders;
pub mod shapes;
pub mod validate;
mod webgl;
