//! GLSL has no textures of 16-bit values. Each gets 32-bit texels, which are converted as they are read and written.

use hachure_ir::{Editor, ExprId, ExprKind, Precision, Rewrite, Scalar, TextureType, Type, VariableId};
use hachure_source::Result;
use rustc_hash::FxHashMap;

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
    module.rewrite(&mut Widen::default())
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

#[derive(Default)]
struct Widen {
    /// The locals that sparse look-ups leave their texels in, with the scalar that each had.
    texels: FxHashMap<VariableId, Scalar>,
}

impl Rewrite for Widen {
    fn expression(&mut self, editor: &mut Editor<'_>, expr: ExprId) -> Result<ExprId> {
        if let ExprKind::Variable(id) = editor[expr].kind
            && let Some(&scalar) = self.texels.get(&id)
        {
            return Ok(editor.convert(expr, scalar));
        }
        let (ty, expr) = (editor.ty(expr), retype::texture_value(editor, expr, widened));
        let Some(mut call) = editor.texture_call(expr) else { return Ok(expr) };
        let Some(texture) = editor.types.as_texture(editor.ty(call.texture)) else { return Ok(expr) };
        call.value = call.value.map(|value| editor.convert(value, texture.scalar));
        // An earlier look-up has widened the local already, so that naming it has become a conversion.
        if let Some(ExprKind::Convert(local)) = call.sparse_texel.map(|texel| editor[texel].kind) {
            call.sparse_texel = Some(local);
        }
        if let Some(ExprKind::Variable(id)) = call.sparse_texel.map(|texel| editor[texel].kind)
            && let Some(scalar) = editor[id].ty.scalar().filter(|&scalar| scalar != texture.scalar)
        {
            self.texels.insert(id, scalar);
            editor[id].ty = editor[id].ty.with_scalar(texture.scalar);
            call.sparse_texel = Some(editor.variable(id));
        }
        let result = editor.texture(call);
        Ok(ty.scalar().map_or(result, |scalar| editor.convert(result, scalar)))
    }
}
