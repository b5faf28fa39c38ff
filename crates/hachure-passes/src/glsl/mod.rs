//! Lowering for GLSL, ESSL and Vulkan GLSL.

mod block_arrays;
mod comparisons;
mod debug_prints;
mod narrow_texels;
mod position;
mod precision;
mod specialized;
mod uniform_defaults;

use hachure_source::Result;

use crate::{Lowering, cleanup, downlevel, host, interface, resources};

/// Leaves a module that the GLSL printer can print as it stands, or refuse for what the version lacks.
pub fn lower(lowering: &mut Lowering) -> Result<()> {
    lowering.run("glsl::block_arrays", block_arrays::run)?;
    host::run(lowering)?;
    // The globals that this leaves need their initializers moved.
    lowering.run("glsl::specialized", specialized::run)?;
    cleanup::prepare(lowering)?;
    // This may add loose uniforms, so it comes before those are gathered.
    interface::run(lowering)?;
    resources::run(lowering)?;
    lowering.run("glsl::uniform_defaults", uniform_defaults::run)?;
    lowering.run("glsl::debug_prints", debug_prints::run)?;
    lowering.run("glsl::narrow_texels", narrow_texels::run)?;
    // This needs the combined samplers, and builds expressions that an old version may lack.
    lowering.run("glsl::comparisons", comparisons::run)?;
    lowering.run("glsl::position", position::run)?;
    downlevel::run(lowering)?;
    // Only now is it known which functions stay built-in ones.
    lowering.run("glsl::precision", precision::run)?;
    cleanup::finish(lowering)
}
