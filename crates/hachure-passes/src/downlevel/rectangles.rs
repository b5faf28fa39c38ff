//! Only desktop OpenGL has rectangle textures. Each becomes a 2D texture of one level, and coordinates are divided by its size.

use hachure_ir::{BinaryOp, Dimension, Editor, ExprId, Rewrite, Scalar, TextureOp, TextureType, Type};
use hachure_source::Result;

use crate::{Lowering, retype, texture::base_size};

pub(super) fn run(lowering: &mut Lowering) -> Result<()> {
    let module = &mut *lowering.module;
    // ESSL 100 can't ask for a texture's size.
    let is_due = !lowering.target.is_glsl_before(u16::MAX, 300);
    if !is_due
        || !module.types.iter().any(|(_, ty)| matches!(ty, Type::Texture(it) if it.dimension == Dimension::Rectangle))
    {
        return Ok(());
    }
    retype::textures(module, flattened);
    module.rewrite(&mut Normalize)
}

fn flattened(texture: TextureType) -> Option<TextureType> {
    (texture.dimension == Dimension::Rectangle).then_some(TextureType { dimension: Dimension::D2, ..texture })
}

struct Normalize;

impl Rewrite for Normalize {
    fn enter(&mut self, editor: &mut Editor<'_>, expr: ExprId) -> Result<Option<ExprId>> {
        let texture = editor.texture_call(expr).and_then(|call| editor.types.as_texture(editor.ty(call.texture)));
        if texture.is_none_or(|texture| texture.dimension != Dimension::Rectangle) {
            return Ok(None);
        }
        let visited = editor.visit_operands(self, expr)?;
        let Some(mut call) = editor.texture_call(visited) else { return Ok(None) };
        if matches!(call.op, TextureOp::Sample | TextureOp::Gather) {
            let size = base_size(editor, call.texture);
            let size = editor.convert(size, Scalar::F32);
            let size = editor.bind(size);
            for operand in [&mut call.coordinate, &mut call.gradient_x, &mut call.gradient_y].into_iter().flatten() {
                let mut divisors = vec![size];
                divisors.resize(usize::from(editor.ty(*operand).rows()) - 1, editor.float(1.0));
                let divisor = editor.concatenate(&divisors);
                *operand = editor.binary(BinaryOp::Divide, *operand, divisor);
            }
        } else if editor.types.as_texture(editor.ty(call.texture)).is_some_and(TextureType::has_levels) {
            call.level = Some(editor.int(0));
        }
        Ok(Some(editor.texture(call)))
    }

    fn expression(&mut self, editor: &mut Editor<'_>, expr: ExprId) -> Result<ExprId> {
        Ok(retype::texture_value(editor, expr, flattened))
    }
}
