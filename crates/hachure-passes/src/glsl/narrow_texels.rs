//! GLSL has no textures of 16-bit values. Each gets 32-bit texels, which are converted as they are read and written.

use hachure_ir::{Editor, ExprId, Precision, Rewrite, Scalar, TextureType, Type};
use hachure_source::Result;

use crate::{Lowering, retype};

pub(super) fn run(lowering: &mut Lowering) -> Result<()> {
    let module = &mut *lowering.module;
    if !module.types.iter().any(|(_, ty)| matches!(ty, Type::Texture(it) if it.scalar.bits() < 32)) {
        return Ok(());
    }
    for id in module.variables.ids() {
        if module.types.innermost_texture(module[id].ty).and_then(widened).is_some() {
            module[id].qualifiers.precision = Some(Precision::Medium);
        }
    }
    retype::textures(module, widened);
    module.rewrite(&mut Widen)
}

fn widened(texture: TextureType) -> Option<TextureType> {
    let scalar = match texture.scalar {
        Scalar::F16 => Scalar::F32,
        Scalar::I16 => Scalar::I32,
        Scalar::U16 => Scalar::U32,
        _ => return None,
    };
    Some(TextureType { scalar, ..texture })
}

struct Widen;

impl Rewrite for Widen {
    fn expression(&mut self, editor: &mut Editor<'_>, expr: ExprId) -> Result<ExprId> {
        let (ty, expr) = (editor.ty(expr), retype::texture_value(editor, expr, widened));
        let Some(mut call) = editor.texture_call(expr) else { return Ok(expr) };
        let Some(texture) = editor.types.as_texture(editor.ty(call.texture)) else { return Ok(expr) };
        call.value = call.value.map(|value| editor.convert(value, texture.scalar));
        let result = editor.texture(call);
        Ok(ty.scalar().map_or(result, |scalar| editor.convert(result, scalar)))
    }
}
