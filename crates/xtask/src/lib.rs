//! The project's own tools: `cargo xtask --help`.

pub mod bench;
pub mod generate;
pub mod peer;
pub mod process;
pub mod scale;
pub mod shaders;
pub mod shapes;
mod timing;
pub mod validate;
mod webgl;
