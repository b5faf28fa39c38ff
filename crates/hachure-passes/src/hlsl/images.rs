//! The element types of storage images, which say in HLSL what GLSL says with a format.

use hachure_ir::{Flags, ImageFormat, Module, Storage, TextureClass, TextureType, Type, TypeId, VariableId};
use hachure_source::Result;

use crate::Lowering;

/// How many channels an image has, and whether they are `unorm` or `snorm`.
type Element = (u8, Flags);

fn element(module: &Module, id: VariableId, image: TextureType) -> Element {
    let qualifiers = &module[id].qualifiers;
    let stated = qualifiers.flags & (Flags::UNORM | Flags::SNORM);
    // An image from HLSL may have both, and keeps its element type.
    let Some(format) = qualifiers.format.filter(|_| image.components == 4) else { return (image.components, stated) };
    let range = match format {
        _ if (ImageFormat::Rgba16..=ImageFormat::R8).contains(&format) => Flags::UNORM,
        _ if (ImageFormat::Rgba16Snorm..=ImageFormat::R8Snorm).contains(&format) => Flags::SNORM,
        _ => stated,
    };
    (format.channels(), range)
}

pub(super) fn run(lowering: &mut Lowering<'_>) -> Result<()> {
    let module = &mut *lowering.module;
    let storage_image = |(id, ty)| match ty {
        Type::Texture(image) if image.class == TextureClass::Storage => Some((id, image)),
        _ => None,
    };
    let images: Vec<(TypeId, TextureType)> = module.types.iter().filter_map(storage_image).collect();
    // Retyping one image may make the type of another, so each is sorted out before any is changed.
    let groups: Vec<Vec<_>> = images
        .iter()
        .map(|&(ty, _)| module.variables.ids().filter(|&id| module.types.innermost(module[id].ty) == ty).collect())
        .collect();
    for (&(_, image), variables) in images.iter().zip(groups) {
        // An argument must have its parameter's type, so images that may be passed get one that suits them all.
        let is_global = |&&id: &&VariableId| module[id].storage == Storage::Uniform;
        let globals = variables.iter().filter(is_global).map(|&id| element(module, id, image));
        let common = globals.reduce(|left, right| (left.0.max(right.0), left.1 & right.1));
        let common = common.filter(|_| !variables.iter().all(|id| is_global(&id)));
        for id in variables {
            let (components, range) = common.unwrap_or_else(|| element(module, id, image));
            let ty = module.types.intern(Type::Texture(TextureType { components, ..image }));
            module[id].ty = module.types.with_innermost(module[id].ty, ty);
            module[id].qualifiers.flags = (module[id].qualifiers.flags - Flags::UNORM - Flags::SNORM) | range;
        }
    }
    // Expressions take their types from their variables when they are visited.
    if images.is_empty() { Ok(()) } else { module.map_expressions(|_, expr| Ok(expr)) }
}
