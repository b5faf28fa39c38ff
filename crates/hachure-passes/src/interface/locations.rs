//! Gives locations to the inputs and outputs that need one, by a rule that each stage can follow alone.
//!
//! Each takes the lowest slots that are free. Varyings that GLSL matches by name take their turns in order of name, so
//! that the order of declaration doesn't matter. Everything else goes in order of declaration, as Direct3D matches.

use std::ops::Range;

use hachure_ir::{Flags, Item, Module, Stage, Storage, StructId, Taken, Target, VariableId};
use hachure_source::{GlslVersion, Result};
use smallvec::SmallVec;

use super::{Role, linking::link_name, role};
use crate::Lowering;

pub(super) fn run(lowering: &mut Lowering) -> Result<()> {
    let (module, target) = (&mut *lowering.module, lowering.target);
    for storage in [Storage::Input, Storage::Output] {
        let of_this_side = |&id: &VariableId| module[id].storage == storage && module[id].qualifiers.built_in.is_none();
        let side = module.globals().filter(of_this_side);
        let mut waiting: SmallVec<[VariableId; 16]> =
            side.clone().filter(|&id| !is_located(module, id) && needs_location(module, id, target)).collect();
        if !waiting.is_empty() {
            let mut taken = Taken::default();
            side.for_each(|id| take_stated(&mut taken, module, id));

            let by_name = |id: VariableId| {
                role(module, &module[id]) == Some(Role::Varying) && module[id].qualifiers.semantic.is_none()
            };
            waiting.sort_by_key(|&id| (module[id].is(Flags::PATCH), by_name(id).then(|| link_name(module, id))));
            for id in waiting {
                module[id].qualifiers.location = Some(taken.allocate((), 0, module.slots(module.per_vertex_type(id))));
            }
        }
    }
    if target.is_hlsl() {
        locate_members(module);
    }
    if module.stage == Stage::Vertex && !target.is_glsl_before(u16::MAX, 300) {
        refuse_aliases(module, target)?;
    }
    Ok(())
}

/// Only OpenGL and ESSL 100 let two vertex inputs share a location.
fn refuse_aliases(module: &Module, target: Target) -> Result<()> {
    // The components of each slot that are in use. No pipeline has more slots.
    let mut used = [0u8; 64];
    for id in module.globals().filter(|&id| role(module, &module[id]) == Some(Role::Attribute)) {
        let (variable, leaf) = (&module[id], module.types.innermost(module[id].ty));
        let Some(first) = variable.qualifiers.location else { continue };
        let width = leaf.scalar().map_or(4, |it| if it.bits() == 64 { leaf.rows() * 2 } else { leaf.rows() });
        let components = 0xF >> (4 - width.min(4)) << variable.qualifiers.component.unwrap_or(0).min(3);
        for slot in used.iter_mut().skip(first as usize).take(module.slots(variable.ty) as usize) {
            if *slot & components != 0 {
                let able = Target::Glsl(GlslVersion::desktop(450));
                return Err(target.lacks(variable.span, "two vertex inputs at one location", able));
            }
            *slot |= components;
        }
    }
    Ok(())
}

pub(super) fn is_located(module: &Module, id: VariableId) -> bool {
    let members = module.members(module.types.innermost(module[id].ty));
    module[id].qualifiers.location.is_some() || members.iter().any(|it| it.qualifiers.location.is_some())
}

/// OpenGL matches by name, and hosts ask it where their attributes are. What has no location there keeps none.
fn needs_location(module: &Module, id: VariableId, target: Target) -> bool {
    let variable = &module[id];
    match target {
        Target::Glsl(_) if variable.qualifiers.semantic.is_some() => true,
        Target::Glsl(version) if role(module, variable) == Some(Role::Colour) => {
            let colours = module.globals().filter(|&it| role(module, &module[it]) == Some(Role::Colour));
            !version.at_least(130, 300) || version.is_es() && (colours.count() > 1 || !variable.ty.is_numeric())
        }
        Target::Glsl(_) => false,
        Target::Hlsl(_) => variable.qualifiers.semantic.is_none(),
        _ => true,
    }
}

/// The slots of each member of a block that starts at `first`.
pub(super) fn member_slots(module: &Module, block: StructId, first: u32) -> impl Iterator<Item = Range<u32>> {
    module[block].members.iter().scan(first, |next, member| {
        let start = member.qualifiers.location.unwrap_or(*next);
        *next = start.saturating_add(module.slots(member.ty));
        Some(start..*next)
    })
}

/// HLSL has no blocks, so each member needs a location of its own.
fn locate_members(module: &mut Module) {
    for at in 0..module.items.len() {
        let Item::Variable(id) = module.items[at] else { continue };
        let Some(first) = module[id].qualifiers.location.filter(|_| role(module, &module[id]).is_some()) else {
            continue;
        };
        let Some(block) = module.block_of(id) else { continue };
        let slots: Vec<_> = member_slots(module, block, first).collect();
        for (member, slots) in module[block].members.iter_mut().zip(slots) {
            member.qualifiers.location = Some(slots.start);
        }
    }
}

/// Takes the slots that the source gave to a variable.
fn take_stated(taken: &mut Taken, module: &Module, id: VariableId) {
    let (first, ty) = (module[id].qualifiers.location, module.per_vertex_type(id));
    match (module.block_of(id), first) {
        (Some(block), _) if is_located(module, id) && module.types.as_array(ty).is_none() => {
            for slots in member_slots(module, block, first.unwrap_or(0)) {
                taken.take((), slots.start, slots.end - slots.start);
            }
        }
        (_, Some(first)) => taken.take((), first, module.slots(ty)),
        _ => {}
    }
}
