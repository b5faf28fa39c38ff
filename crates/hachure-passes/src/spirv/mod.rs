//! Lowering for SPIR-V.

mod built_ins;
mod precise;
mod rectangles;

use hachure_source::Result;

use crate::{Lowering, cleanup, downlevel, host, interface, resources};

/// Leaves a module that the SPIR-V writer can write as it stands. Its interface is that of the `vulkan` target.
pub fn lower(lowering: &mut Lowering) -> Result<()> {
    host::run(lowering)?;
    cleanup::prepare(lowering)?;
    // This may add loose uniforms, so it comes before those are gathered.
    interface::run(lowering)?;
    resources::run(lowering)?;
    // By now no struct holds a texture, so only variables have to change their type.
    lowering.run("spirv::rectangles", rectangles::run)?;
    downlevel::run(lowering)?;
    lowering.run("spirv::built_ins", built_ins::run)?;
    // Last, so that it reaches the temporaries and helpers of all the others.
    lowering.run("spirv::precise", precise::run)
}
