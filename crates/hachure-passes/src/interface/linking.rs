//! Keeps stages linking in versions of GLSL that match varyings only by name.
//!
//! A varying that the source matched by its semantic or its location is named after that, as the other stage's will be.

use hachure_ir::{Module, Stage, Storage, Target, VariableId};
use hachure_source::{Diagnostic, Result};

use super::{
    Role,
    locations::{block_of, is_located},
    rename, role, split,
};
use crate::Lowering;

/// The name that GLSL matches an input or output by.
pub(super) fn link_name(module: &Module, id: VariableId) -> &str {
    &module[block_of(module, id).map_or(module[id].name, |block| module[block].name)]
}

pub(super) fn run(lowering: &mut Lowering) -> Result<()> {
    let module = &mut *lowering.module;
    if !matches!(lowering.target, Target::Glsl(version) if !version.at_least(410, 310)) {
        return Ok(());
    }
    let is_placed = |&id: &VariableId| role(module, &module[id]) == Some(Role::Varying) && is_located(module, id);
    let mut pending: Vec<_> = module.globals().filter(is_placed).collect();
    while let Some(id) = pending.pop() {
        // The other stage may have the same locations in another block, or in none.
        if block_of(module, id).is_some() {
            pending.extend(split::into_parts(module, id)?);
            continue;
        }
        let qualifiers = &mut module[id].qualifiers;
        let (location, component) = (qualifiers.location.take().unwrap_or(0), qualifiers.component.take());
        let name = match (module[id].qualifiers.semantic, component) {
            (Some(it), _) => format!("v_{}{}", module[it.name].to_ascii_uppercase(), it.index.unwrap_or(0)),
            (None, Some(component @ 1..)) => format!("v_location{location}_{component}"),
            (None, _) => format!("v_location{location}"),
        };
        if module.stage == Stage::Vertex || module[id].storage == Storage::Input {
            rename(module, id, &name);
        } else {
            let message = format!("the next stage will call this `{name}`, which is what an input here is called");
            let advice = "translate the stages together with `hachure link`, or for `glsl410` or later";
            lowering.warnings.push(*Diagnostic::warning(module[id].span, message).with_note(advice));
        }
    }
    Ok(())
}
