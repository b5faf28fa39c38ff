//! Drops the resources that the target can't declare, if the entry point doesn't use them. Otherwise they are errors.

use hachure_ir::{ArraySize, Item, Module, ShaderModel, Storage, Target, TextureClass, Type, VariableId};
use hachure_source::{GlslVersion, Result};

use super::items;
use crate::{Lowering, cleanup};

pub fn run(lowering: &mut Lowering) -> Result<()> {
    let (module, target) = (&mut *lowering.module, lowering.target);
    if module.globals().all(|id| lack(module, id, target).is_none()) {
        return Ok(());
    }
    cleanup::remove_unreached_code(module);
    let reached = module.reached();
    items::expand(module, |module, item, items| match item {
        Item::Variable(id) if !reached.variable(id) && lack(module, id, target).is_some() => {}
        _ => items.push(item),
    });
    let module = &*lowering.module;
    module.globals().try_for_each(|id| match lack(module, id, target) {
        Some(Lack::Certain(what, able)) => Err(lowering.unsupported(module[id].span, what, able)),
        _ => Ok(()),
    })
}

enum Lack {
    /// What the target lacks, and one that has it.
    Certain(&'static str, Target),
    /// It is up to an extension, which is for the printer to say, or to the driver's limits.
    Possible,
}

fn lack(module: &Module, id: VariableId, target: Target) -> Option<Lack> {
    let variable = &module[id];
    if variable.ty.is_numeric() || !matches!(variable.storage, Storage::Uniform | Storage::Buffer) {
        return None;
    }
    let is_unbounded = module.types.dimensions(variable.ty).any(|size| size == ArraySize::Runtime);
    let unbounded = |able| Some(Lack::Certain("an unbounded array of resources", able));
    let version = match target {
        Target::Hlsl(model) if is_unbounded && model < ShaderModel::V5_1 => {
            return unbounded(Target::Hlsl(ShaderModel::V5_1));
        }
        Target::Glsl(_) if is_unbounded => return unbounded(Target::Vulkan),
        Target::Glsl(version) => version,
        _ => return None,
    };
    if variable.storage == Storage::Buffer && !version.at_least(400, 310) {
        let able = if version.is_es() { GlslVersion::es(310) } else { GlslVersion::desktop(430) };
        return Some(Lack::Certain("a storage buffer", Target::Glsl(able)));
    }
    match module.types.innermost_type(variable.ty) {
        Type::AccelerationStructure => Some(Lack::Possible),
        // HLSL declares the buffers of every entry point together. OpenGL counts used and unused against a small limit.
        Type::Struct(_) if variable.storage == Storage::Buffer && module.is_opaque(variable.ty) => Some(Lack::Possible),
        Type::Texture(image) if image.class == TextureClass::Storage => {
            let lacks_format = version.is_es() && variable.qualifiers.format.is_some_and(|format| !format.is_in_es());
            (lacks_format || !version.at_least(420, 310)).then_some(Lack::Possible)
        }
        _ => None,
    }
}
