//! Texture lookups that only HLSL has: with an offset that is constant only once its compiler has inlined calls and
//! unrolled loops, and comparing gathers of other components than the first.

use hachure_ir::{BinaryOp, ExprId, Module, Operands, ShaderModel, Target, TextureCall, TextureOp};
use hachure_source::Result;

use crate::{Lowering, scan, texture::normalized_offset};

/// Moves such an offset into the coordinate where that is exact, and refuses the rest.
pub(super) fn run(lowering: &mut Lowering) -> Result<()> {
    let (target, module) = (lowering.target, &mut *lowering.module);
    let may_have_any = module.usage.texture_operands.intersects(Operands::OFFSET | Operands::COMPONENT);
    if target.is_hlsl() || !may_have_any || !scan::any_expression(module, |it| lookup(module, it).is_some()) {
        return Ok(());
    }
    module.map_expressions(|editor, expr| {
        let Some(mut call) = lookup(editor, expr) else { return Ok(expr) };
        let lacks = |what| Err(target.lacks(editor[expr].span, what, Target::Hlsl(ShaderModel::V5_0)));
        let (Some(coordinate), Some(mut shift)) =
            (call.coordinate, call.offset.take().filter(|_| call.op != TextureOp::Gather))
        else {
            return lacks("a comparison with another component than red");
        };
        if call.op == TextureOp::Sample {
            // Between two levels, each has an offset of its own size.
            let is_zero = |operand: Option<ExprId>| {
                let value = operand.filter(|&it| editor[it].is_constant()).and_then(|it| editor.evaluate(it));
                value.is_some_and(|value| value.components().iter().all(|it| it.as_f64() == 0.0))
            };
            if !(is_zero(call.level) || is_zero(call.gradient_x) && is_zero(call.gradient_y)) {
                return lacks("a texel offset that isn't constant, other than at level 0");
            }
            shift = normalized_offset(editor, call.texture, shift);
        }
        // The layer, and a depth to compare with, stay as they are.
        let ty = editor.ty(coordinate);
        if let spare @ 1.. = ty.rows() - editor.ty(shift).rows() {
            let zeros = editor.zero(ty.with_size(spare));
            shift = editor.construct(ty, &[shift, zeros]);
        }
        call.coordinate = Some(editor.binary(BinaryOp::Add, coordinate, shift));
        Ok(editor.texture(call))
    })
}

/// The operands of `expr`, if it is such a lookup.
fn lookup(module: &Module, expr: ExprId) -> Option<TextureCall> {
    module.texture_call(expr).filter(|call| match call.op {
        TextureOp::Gather => call.compare.and(call.component).is_some(),
        _ => call.offset.is_some_and(|offset| !module[offset].is_constant_or_specialized()),
    })
}
