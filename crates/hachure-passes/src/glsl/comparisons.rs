//! Gives the depth comparisons of textures the arguments that GLSL's functions take.

use hachure_ir::{Dimension, Editor, ExprId, Exprs, Operands, Scalar, TextureCall, TextureOp, TextureType, TypeId};
use hachure_source::Result;

use crate::Lowering;

pub(super) fn run(lowering: &mut Lowering) -> Result<()> {
    let used = lowering.module.usage.texture_operands;
    if !used.contains(Operands::COMPARE) && !used.contains(Operands::COMPARE_IN_COORDINATE | Operands::LEVEL) {
        return Ok(());
    }
    lowering.module.map_expressions(|editor, expr| {
        let Some(original) = editor.texture_call(expr).filter(|call| call.op == TextureOp::Sample) else {
            return Ok(expr);
        };
        let Some(texture) = editor.types.as_texture(editor.ty(original.texture)) else { return Ok(expr) };
        let mut call = original;
        // The coordinate of a cube-map array is full, and it has no function with gradients either.
        if texture.coordinates() < 4 {
            fold_into_coordinate(editor, &mut call, texture);
            level_as_gradients(editor, &mut call, texture);
        }
        Ok(if call == original { expr } else { editor.texture(call) })
    })
}

fn fold_into_coordinate(editor: &mut Editor<'_>, call: &mut TextureCall, texture: TextureType) {
    let (Some(coordinate), Some(depth)) = (call.coordinate, call.compare.take()) else { return };
    let (size, is_projective) = (texture.coordinates(), call.form.contains(Operands::PROJECTIVE));
    let coordinate = if is_projective { editor.bind(coordinate) } else { coordinate };
    let mut parts = Exprs::from_slice(&[editor.components(coordinate, 0, size)]);
    if size == 1 {
        parts.push(editor.float(0.0));
    }
    parts.push(depth);
    if is_projective {
        let last = editor.ty(coordinate).rows() - 1;
        parts.push(editor.components(coordinate, last, 1));
    }
    call.coordinate = Some(editor.concatenate(&parts));
    call.form |= Operands::COMPARE_IN_COORDINATE;
}

/// Cube maps and arrays compare at a level only by an extension. Gradients of zero pick level 0 without one.
fn level_as_gradients(editor: &mut Editor<'_>, call: &mut TextureCall, texture: TextureType) {
    let lacks_levels = texture.dimension == Dimension::Cube || texture.arrayed && texture.dimension == Dimension::D2;
    let is_base_level = |level: ExprId| editor.as_literal(level).is_some_and(|value| value.as_f64() == 0.0);
    if call.form.contains(Operands::COMPARE_IN_COORDINATE) && lacks_levels && call.level.is_some_and(is_base_level) {
        let zero = editor.zero(TypeId::vector(Scalar::F32, texture.axes()));
        (call.level, call.gradient_x, call.gradient_y) = (None, Some(zero), Some(zero));
    }
}
