//! Leaves the first values of uniforms to the host, where the version has no way to state them.

use hachure_ir::{Item, Storage, Target};
use hachure_source::{Diagnostic, Result};

use crate::Lowering;

pub(super) fn run(lowering: &mut Lowering) -> Result<()> {
    let module = &mut *lowering.module;
    let has_defaults = matches!(lowering.target, Target::Glsl(version) if version.at_least(120, u16::MAX));
    for position in 0..module.items.len() {
        if let Item::Variable(id) = module.items[position]
            && module[id].storage == Storage::Uniform
            && module[id].initializer.take_if(|_| !has_defaults).is_some()
        {
            let (target, name) = (lowering.target, &module[module[id].source_name]);
            let message = format!("`{target}` can't give a uniform a first value, so the host must set `{name}`");
            lowering.warnings.push(*Diagnostic::warning(module[id].span, message));
        }
    }
    Ok(())
}
