//! The bindings that WebGPU and Metal can have.

use hachure_ir::{Module, Origin, Target, Type, VariableId};
use hachure_source::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Lowering;

pub(super) fn run(lowering: &mut Lowering) -> Result<()> {
    let module = &mut *lowering.module;
    let mut bound: Vec<_> = module.globals().filter(|&id| module[id].qualifiers.binding.is_some()).collect();
    bound.sort_by_key(|&id| (slot(module, id), matches!(module[id].origin, Some(Origin::SamplerOf(_)))));
    if lowering.target == Target::Msl {
        number_for_metal(module, bound)
    } else {
        separate(module, &bound)
    }
    Ok(())
}

fn slot(module: &Module, id: VariableId) -> (u32, u32) {
    (module[id].qualifiers.set.unwrap_or(0), module[id].qualifiers.binding.unwrap_or(0))
}

/// Vulkan lets resources share a binding, as the halves of a combined sampler do. All but the first get the lowest free one.
fn separate(module: &mut Module, sorted: &[VariableId]) {
    let sharers: Vec<_> =
        sorted.windows(2).filter(|pair| slot(module, pair[0]) == slot(module, pair[1])).map(|pair| pair[1]).collect();
    if sharers.is_empty() {
        return;
    }
    let mut taken: FxHashSet<_> = sorted.iter().map(|&id| slot(module, id)).collect();
    let mut lowest = FxHashMap::default();
    for id in sharers {
        let set = slot(module, id).0;
        let binding = lowest.entry(set).or_insert(0);
        while !taken.insert((set, *binding)) {
            *binding += 1;
        }
        module[id].qualifiers.binding = Some(*binding);
    }
}

/// Metal has no sets, and numbers each stage's buffers, textures and samplers apart. Those numbers become the bindings.
fn number_for_metal(module: &mut Module, sorted: Vec<VariableId>) {
    let (mut buffers, mut textures, mut samplers) = (0, 0, 0);
    for id in sorted {
        let next = match module.types.innermost_type(module[id].ty) {
            // An array of resources is passed in an argument buffer.
            _ if module.types.as_array(module[id].ty).is_some() => &mut buffers,
            Type::Texture(_) => &mut textures,
            Type::Sampler | Type::ComparisonSampler => &mut samplers,
            _ => &mut buffers,
        };
        (module[id].qualifiers.set, module[id].qualifiers.binding) = (Some(0), Some(*next));
        *next += 1;
    }
}
