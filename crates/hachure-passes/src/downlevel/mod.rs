//! What old versions of GLSL lack, in terms of what they have.

mod loops;

use hachure_ir::{Scalars, TypeId};
use hachure_source::{GlslVersion, Result};

pub(crate) use self::loops::counted_loop;
use crate::{Lowering, emulate};

/// Lowers the types, statements and functions that a GLSL or SPIR-V target lacks.
pub fn run(lowering: &mut Lowering) -> Result<()> {
    lowering.run("emulate", emulate::run)
}

/// Whether `ty` is a matrix that `version` lacks.
#[inline]
pub(crate) fn lacks_matrix(ty: TypeId, version: GlslVersion) -> bool {
    ty.is_matrix()
        && (!ty.is_of(Scalars::FLOATS)
            || ty.rows().min(ty.columns()) == 1
            || ty.rows() != ty.columns() && !version.at_least(120, 300))
}
