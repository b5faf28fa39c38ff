//! Refuses arrays of arrays of input and output blocks where the version has none: no other shape links the same.

use hachure_ir::{Flags, StructKind, Target};
use hachure_source::{GlslVersion, Result};

use crate::Lowering;

pub(super) fn run(lowering: &mut Lowering) -> Result<()> {
    let module = &*lowering.module;
    if !lowering.target.is_glsl_before(430, u16::MAX) {
        return Ok(());
    }
    // Versions with no such blocks at all get a variable for each member, unless there is a block for each vertex.
    let has_blocks = !lowering.target.is_glsl_before(150, 310);
    for variable in module.globals().map(|id| &module[id]).filter(|it| has_blocks || it.is(Flags::ARRAYED)) {
        let block = module.types.innermost_struct(variable.ty);
        if block.is_some_and(|it| module[it].kind == StructKind::Interface)
            && module.types.dimensions(variable.ty).count() > 1
        {
            let able = Target::Glsl(GlslVersion::desktop(430));
            return Err(lowering.unsupported(variable.span, "an array of arrays of blocks", able));
        }
    }
    Ok(())
}
