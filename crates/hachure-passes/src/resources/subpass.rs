//! Turns a subpass input into a texture that is read at the fragment's own position, outside Vulkan.

use hachure_ir::{
    BuiltIn, Dimension, Item, Scalar, Storage, Target, TextureCall, TextureOp, TextureType, Type, TypeId,
};
use hachure_source::Result;

use super::items;
use crate::{Lowering, retype};

pub fn run(lowering: &mut Lowering) -> Result<()> {
    let module = &mut *lowering.module;
    let is_subpass = |ty: Type| matches!(ty, Type::Texture(TextureType { dimension: Dimension::Subpass, .. }));
    if matches!(lowering.target, Target::Vulkan | Target::Spirv) || !module.types.iter().any(|(_, ty)| is_subpass(ty)) {
        return Ok(());
    }
    for id in module.variables.ids() {
        if is_subpass(module.types.innermost_type(module[id].ty)) {
            module[id].ty =
                retype::texture(module, module[id].ty, |it| Some(TextureType { dimension: Dimension::D2, ..it }));
            module[id].qualifiers.input_attachment = None;
        }
    }
    let position = module.declare_built_in(BuiltIn::FragCoord, Storage::Input, TypeId::VEC4);
    // The source may first have named it below a function that now needs it.
    let listed = module.items.iter().position(|&item| item == Item::Variable(position));
    items::hoist_declarations(module, 0..listed.map_or(0, |at| at + 1));
    module.map_expressions(|editor, expr| {
        let Some(load @ TextureCall { op: TextureOp::Load, coordinate: None, .. }) = editor.texture_call(expr) else {
            return Ok(expr);
        };
        let position = editor.variable(position);
        let pixel = editor.components(position, 0, 2);
        let coordinate = Some(editor.convert(pixel, Scalar::I32));
        let level = load.sample.is_none().then(|| editor.int(0));
        Ok(editor.texture(TextureCall { op: TextureOp::Fetch, coordinate, level, ..load }))
    })
}
