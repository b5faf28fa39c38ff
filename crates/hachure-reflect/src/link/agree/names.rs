//! OpenGL takes blocks and resources of one name to be one thing, where Vulkan and Direct3D go by their bindings.

use hachure_ir::{Flags, Module, VariableId};
use hachure_source::Symbol;
use rustc_hash::{FxHashMap, FxHashSet};

use super::declarations::unused_name;
use crate::{Block, Reflection, link::uniforms::opengl_difference};

/// Renames what `later` has under a name that the `earlier` stage has for something else.
pub(super) fn set_apart((module, later): (&mut Module, &Reflection), (other, earlier): (&Module, &Reflection)) {
    let renamed = |module: &mut Module, name: Symbol| {
        let name = unused_name(&module[name], &[module, other]);
        module.symbols.intern(&name)
    };
    let resources: FxHashMap<_, _> = earlier.resources.iter().map(|it| (it.name(), it)).collect();
    for resource in &later.resources {
        if let Some((id, namesake)) = resource.declaration.id.zip(resources.get(resource.name()))
            && (resource.detail.binding != namesake.detail.binding || resource.ty != namesake.ty)
        {
            module[id].name = renamed(module, module[id].name);
        }
    }

    let blocks: FxHashMap<_, _> = earlier.blocks.iter().map(|it| (&it.declaration.name, it)).collect();
    let ids = earlier.blocks.iter().filter_map(|it| it.declaration.id);
    let global_members: FxHashSet<_> = ids.flat_map(|id| members_in_global_scope(other, id)).collect();
    for (block, id) in later.blocks.iter().filter_map(|it| Some((it, it.declaration.id?))) {
        match (blocks.get(&block.declaration.name), module.types.innermost_struct(module[id].ty)) {
            (Some(namesake), _) if is_same(block, namesake) => continue,
            (Some(_), Some(ty)) if module[module[ty].name] == block.declaration.name => {
                module[ty].name = renamed(module, module[ty].name);
            }
            (Some(_), _) => module[id].name = renamed(module, module[id].name),
            (None, _) => {}
        }
        if members_in_global_scope(module, id).any(|name| global_members.contains(name)) {
            module[id].name = renamed(module, module[id].name);
            module[id].qualifiers.flags -= Flags::ANONYMOUS;
        }
    }
}

fn members_in_global_scope(module: &Module, block: VariableId) -> impl Iterator<Item = &str> {
    let members = if module[block].is(Flags::ANONYMOUS) { module.members(module[block].ty) } else { &[] };
    members.iter().map(|member| &module[member.name])
}

fn is_same(block: &Block, other: &Block) -> bool {
    block.binding == other.binding
        && block.instance.is_some() == other.instance.is_some()
        && opengl_difference(block, other).is_none()
}
