//! Metal has no sets, and numbers each stage's buffers, textures and samplers apart. Those numbers become the bindings.

use hachure_ir::{Target, Type};
use hachure_source::Result;

use crate::{Lowering, resources::innermost};

pub(super) fn run(lowering: &mut Lowering) -> Result<()> {
    if lowering.target != Target::Msl {
        return Ok(());
    }
    let module = &mut *lowering.module;
    let mut bound: Vec<_> = module.globals().filter(|&id| module[id].qualifiers.binding.is_some()).collect();
    bound.sort_by_key(|&id| (module[id].qualifiers.set.unwrap_or(0), module[id].qualifiers.binding));
    let (mut buffers, mut textures, mut samplers) = (0, 0, 0);
    for id in bound {
        let next = match innermost(module, module[id].ty) {
            // An array of resources is passed in an argument buffer.
            _ if module.types.as_array(module[id].ty).is_some() => &mut buffers,
            Type::Texture(_) => &mut textures,
            Type::Sampler | Type::ComparisonSampler => &mut samplers,
            _ => &mut buffers,
        };
        (module[id].qualifiers.set, module[id].qualifiers.binding) = (Some(0), Some(*next));
        *next += 1;
    }
    Ok(())
}
