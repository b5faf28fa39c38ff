//! Keeps stages linking in the versions of GLSL that match varyings only by name.
//!
//! A varying that the source matched by its semantic is named after that, as the other stage's will be. One that it
//! matched by location keeps its name, which the user chose, and gets a warning.

use hachure_ir::{Module, Stage, Storage, VariableId};
use hachure_source::{Diagnostic, Result};

use super::{Role, locations::is_located, rename, role};
use crate::Lowering;

/// The name that GLSL matches an input or output by.
pub(super) fn link_name(module: &Module, id: VariableId) -> &str {
    &module[module.block_of(id).map_or(module[id].name, |block| module[block].name)]
}

pub(super) fn run(lowering: &mut Lowering) -> Result<()> {
    let (module, target) = (&mut *lowering.module, lowering.target);
    if !target.is_glsl_before(410, 310) {
        return Ok(());
    }
    let is_placed = |&id: &VariableId| role(module, &module[id]) == Some(Role::Varying) && is_located(module, id);
    let mut first_kept = None;
    for id in module.globals().filter(is_placed).collect::<Vec<_>>() {
        // A stage's inputs and outputs can't share their names.
        let is_free = module.stage == Stage::Vertex || module[id].storage == Storage::Input;
        match module[id].qualifiers.semantic.filter(|_| is_free) {
            Some(semantic) => {
                let name = module[semantic.name].trim_matches('_').to_ascii_uppercase();
                rename(module, id, &format!("v_{name}{}", semantic.index.unwrap_or(0)));
            }
            None => first_kept = first_kept.or(Some(id)),
        }
    }
    if let Some(id) = first_kept {
        let message = format!("`{target}` matches the varyings of two stages by name, and not by location");
        let advice = "name them alike in both stages, or translate the stages together with `hachure link`";
        lowering.warnings.push(*Diagnostic::warning(module[id].span, message).with_note(advice));
    }
    Ok(())
}
