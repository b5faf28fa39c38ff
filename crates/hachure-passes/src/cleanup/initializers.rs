//! Moves the initializers of globals that aren't constant to the start of the entry point.
//!
//! ESSL allows no others, HLSL would run them before the inputs are there, and other passes may need statements for them.

use hachure_ir::{Flags, Item, StmtKind, Storage};
use hachure_source::Result;

use crate::Lowering;

pub(super) fn run(lowering: &mut Lowering) -> Result<()> {
    let module = &mut *lowering.module;
    let mut assignments = Vec::new();
    for position in 0..module.items.len() {
        if let Item::Variable(id) = module.items[position]
            && module[id].storage == Storage::Private
            && let Some(value) = module[id].initializer.filter(|&value| !module[value].is_constant())
        {
            module[id].initializer = None;
            module[id].qualifiers.flags -= Flags::IMMUTABLE;
            let span = module[id].span;
            let target = module.at(span).variable(id);
            assignments.push(module.statement(StmtKind::assign(target, value)));
        }
    }
    module.prepend_to_entry(assignments);
    Ok(())
}
