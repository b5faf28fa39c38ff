//! What depends on how the host sets up its API.

mod position;
mod specialization;
mod supplied;

use hachure_source::Result;

use crate::Lowering;

/// Applies the host's options, and has the host supply the built-ins that the target lacks. It runs first of all.
pub fn run(lowering: &mut Lowering) -> Result<()> {
    lowering.run("specialization", specialization::run)?;
    lowering.run("position", position::run)?;
    lowering.run("base vertex and instance", supplied::add_bases)?;
    lowering.run("supplied built-ins", supplied::run)
}
