//! Lowering for SPIR-V.

mod precise;

use hachure_source::Result;

use crate::{Lowering, cleanup, downlevel, host, interface, resources};

/// Leaves a module that the SPIR-V writer can write as it stands. Its interface is that of the `vulkan` target.
pub fn lower(lowering: &mut Lowering) -> Result<()> {
    host::run(lowering)?;
    cleanup::prepare(lowering)?;
    // This may add loose uniforms, so it comes before those are gathered.
    interface::run(lowering)?;
    resources::run(lowering)?;
    downlevel::run(lowering)?;
    // Last, so that it reaches the temporaries and helpers of all the others.
    lowering.run("spirv::precise", precise::run)
}
