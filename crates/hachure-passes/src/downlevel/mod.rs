//! What old versions of GLSL lack, in terms of what they have.

mod loops;

use hachure_source::Result;

pub(crate) use self::loops::counted_loop;
use crate::{Lowering, emulate};

/// Lowers the types, statements and functions that a GLSL or SPIR-V target lacks.
pub fn run(lowering: &mut Lowering) -> Result<()> {
    lowering.run("emulate", emulate::run)
}
