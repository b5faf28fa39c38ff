//! What GLSL, and above all its old versions, lacks, in terms of what it has.

mod array_parameters;
mod array_values;
mod built_ins;
mod constants;
mod handles;
mod indexing;
mod invocation_order;
mod loops;
mod matrices;
mod nested_arrays;
mod rectangles;
mod switches;
mod textures;
mod unread_queries;
mod unsigned;

use hachure_ir::{Scalars, TypeId};
use hachure_source::{GlslVersion, Result};

pub(crate) use self::loops::is_counted;
use crate::{Lowering, emulate};

/// Lowers the types, statements and functions that a GLSL or SPIR-V target lacks. It includes [`emulate::run`].
pub fn run(lowering: &mut Lowering) -> Result<()> {
    lowering.run("unread queries", unread_queries::run)?;
    // Types come first, since what is missing for a function depends on the types that it is left with.
    lowering.run("rectangle textures", rectangles::run)?;
    lowering.run("matrices", matrices::run)?;
    lowering.run("unsigned integers", unsigned::run)?;
    lowering.run("1D textures", textures::run)?;
    lowering.run("invocation order", invocation_order::run)?;
    lowering.run("emulate", emulate::run)?;
    lowering.run("constant functions", constants::run)?;
    lowering.run("built-ins", built_ins::run)?;
    if !lowering.target.is_glsl_before(430, u16::MAX) {
        return Ok(());
    }
    lowering.run("handles", handles::run)?;
    lowering.run("nested arrays", nested_arrays::run)?;
    // Each of the rest needs statements where it finds its expressions.
    lowering.run("array initializers", array_values::move_initializers)?;
    lowering.run("switches", switches::run)?;
    lowering.run("loops", loops::run)?;
    // This needs to know which loops have an index, and may copy arrays.
    lowering.run("indexing", indexing::run)?;
    lowering.run("aggregate choices", array_values::branch_choices)?;
    lowering.run("array values", array_values::run)?;
    lowering.run("array parameters", array_parameters::run)
}

/// Whether `ty` is a matrix that `version` lacks.
#[inline]
pub(crate) fn lacks_matrix(ty: TypeId, version: GlslVersion) -> bool {
    ty.is_matrix()
        && (!ty.is_of(Scalars::FLOATS)
            || ty.rows().min(ty.columns()) == 1
            || ty.rows() != ty.columns() && !version.at_least(120, 300))
}
