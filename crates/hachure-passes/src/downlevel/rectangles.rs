//! Only desktop OpenGL has rectangle textures. Each becomes a 2D texture of one level, and coordinates are divided by its size.

use hachure_ir::{
    BinaryOp, Dimension, Editor, ExprId, ExprKind, Module, Op, Rewrite, Scalar, Target, TextureCall, TextureOp,
    TextureType, Type, TypeId,
};
use hachure_source::Result;

use crate::{Lowering, retype};

pub(super) fn run(lowering: &mut Lowering) -> Result<()> {
    let module = &mut *lowering.module;
    // ESSL 100 can't ask for a texture's size.
    let is_due = !matches!(lowering.target, Target::Glsl(version) if !version.at_least(u16::MAX, 300));
    if !is_due
        || !module.types.iter().any(|(_, ty)| matches!(ty, Type::Texture(it) if it.dimension == Dimension::Rectangle))
    {
        return Ok(());
    }
    retype::declarations(module, flattened);
    module.rewrite(&mut Normalize)
}

/// `ty`, with a 2D texture in the place of a rectangle.
fn flattened(module: &mut Module, ty: TypeId) -> TypeId {
    match module.types.as_texture(module.types.innermost(ty)) {
        Some(texture) if texture.dimension == Dimension::Rectangle => {
            let flat = module.types.intern(Type::Texture(TextureType { dimension: Dimension::D2, ..texture }));
            module.types.with_innermost(ty, flat)
        }
        _ => ty,
    }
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
            let level = Some(editor.int(0));
            let size = editor.texture(TextureCall { level, ..TextureCall::new(TextureOp::Size, call.texture) });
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
        let (kind, ty) = (editor[expr].kind, editor.ty(expr));
        if !matches!(kind, ExprKind::Intrinsic(Op::Combine | Op::NonUniform, _)) {
            return Ok(expr);
        }
        let ty = flattened(editor, ty);
        Ok(editor.rebuild(expr, kind, ty))
    }
}
