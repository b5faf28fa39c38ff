//! Every buffer in a form that the target has, with the bytes that it has in the source.

mod block_arrays;
mod counters;
mod declare;
mod fit;
mod loose;
mod memory_order;
mod place;
mod repack;
mod unblock;
mod words;

use hachure_source::Result;

use crate::Lowering;

/// Lowers every buffer. No resource is part of a struct or a local by now, unless the target has it there.
pub(crate) fn run(lowering: &mut Lowering) -> Result<()> {
    // These two make blocks, which are then treated as the source's are.
    lowering.run("counters", counters::run)?;
    lowering.run("loose uniforms", loose::run)?;
    if lowering.module.structs.is_empty() {
        return Ok(());
    }
    lowering.run("blocks to loose uniforms", unblock::run)?;
    lowering.run("repack", repack::run)?;
    lowering.run("arrays of constant buffers", block_arrays::run)
}
