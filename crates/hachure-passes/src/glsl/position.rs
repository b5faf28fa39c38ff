//! Before GLSL 140 a vertex shader must write a position, even if a later stage or transform feedback takes its place.

use hachure_ir::{BuiltIn, Stage, StmtKind, Storage, TypeId};
use hachure_source::Result;

use crate::Lowering;

pub(super) fn run(lowering: &mut Lowering) -> Result<()> {
    let module = &mut *lowering.module;
    if module.stage != Stage::Vertex || !lowering.target.is_glsl_before(140, 0) {
        return Ok(());
    }
    if module.find_built_in(BuiltIn::Position, Storage::Output).is_none_or(|id| !module.reached().variable(id)) {
        let position = module.declare_built_in(BuiltIn::Position, Storage::Output, TypeId::VEC4);
        let assignment = StmtKind::assign(module.variable(position), module.zero(TypeId::VEC4));
        module.prepend_to_entry(vec![module.statement(assignment)]);
    }
    Ok(())
}
