//! The element types of storage images, which say in HLSL what GLSL says with a format.
//!
//! No function takes such an image by now: each has a version of its own for every image that it was given.

use hachure_ir::{ExprKind, Flags, ImageFormat, Item, Op, TextureType, Type};
use hachure_source::Result;

use crate::Lowering;

pub(super) fn run(lowering: &mut Lowering<'_>) -> Result<()> {
    let module = &mut *lowering.module;
    let mut is_retyped = false;
    for position in 0..module.items.len() {
        let Item::Variable(id) = module.items[position] else { continue };
        let Some(format) = module[id].qualifiers.format else { continue };
        let Some(image) = module.types.innermost_texture(module[id].ty) else { continue };
        module[id].qualifiers.flags |= match format {
            _ if (ImageFormat::Rgba16..=ImageFormat::R8).contains(&format) => Flags::UNORM,
            _ if (ImageFormat::Rgba16Snorm..=ImageFormat::R8Snorm).contains(&format) => Flags::SNORM,
            _ => Flags::empty(),
        };
        let components = image.components.min(format.channels());
        let element = module.types.intern(Type::Texture(TextureType { components, ..image }));
        module[id].ty = module.types.with_innermost(module[id].ty, element);
        is_retyped |= components != image.components;
    }
    if !is_retyped {
        return Ok(());
    }
    // Variables and elements take their new types when they are visited.
    module.map_expressions(|editor, expr| match editor[expr].kind {
        kind @ ExprKind::Intrinsic(Op::NonUniform, list) if editor.ty(editor[list][0]) != editor.ty(expr) => {
            let ty = editor.ty(editor[list][0]);
            Ok(editor.rebuild(expr, kind, ty))
        }
        _ => Ok(expr),
    })
}
