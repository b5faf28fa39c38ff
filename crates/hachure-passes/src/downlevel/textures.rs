//! ESSL has no 1D textures, and WebGPU's have no levels or layers, so each becomes a 2D texture that is one texel high.

use hachure_ir::{
    Dimension, Editor, ExprId, Exprs, Module, Operands, Rewrite, Scalar, Swizzle, TextureOp, TextureType, TypeId,
};
use hachure_source::{Diagnostic, Result};

use crate::{Lowering, retype};

pub(super) fn run(lowering: &mut Lowering) -> Result<()> {
    let module = &mut *lowering.module;
    let is_lacking = lowering.target.is_glsl_before(0, u16::MAX) || lowering.target.is_naga();
    if !is_lacking || !module.types.iter().any(|(ty, _)| as_1d(module, ty).is_some()) {
        return Ok(());
    }
    for id in module.globals().filter(|&id| as_1d(module, module.types.innermost(module[id].ty)).is_some()) {
        let message = format!(
            "`{}` has no such 1D textures, so the host must bind a 2D texture that is one texel high",
            lowering.target
        );
        lowering.warnings.push(*Diagnostic::warning(module[id].span, message));
    }
    retype::textures(module, with_height);
    module.rewrite(&mut SecondAxis)
}

fn with_height(texture: TextureType) -> Option<TextureType> {
    (texture.dimension == Dimension::D1).then_some(TextureType { dimension: Dimension::D2, ..texture })
}

fn as_1d(module: &Module, ty: TypeId) -> Option<TextureType> {
    module.types.as_texture(ty).filter(|texture| texture.dimension == Dimension::D1)
}

struct SecondAxis;

impl Rewrite for SecondAxis {
    fn expression(&mut self, editor: &mut Editor<'_>, expr: ExprId) -> Result<ExprId> {
        Ok(retype::texture_value(editor, expr, with_height))
    }

    fn enter(&mut self, editor: &mut Editor<'_>, expr: ExprId) -> Result<Option<ExprId>> {
        let Some(texture) = editor.texture_call(expr).and_then(|call| as_1d(editor, editor.ty(call.texture))) else {
            return Ok(None);
        };
        let visited = editor.visit_operands(self, expr)?;
        let Some(mut call) = editor.texture_call(visited) else { return Ok(Some(visited)) };
        // These already have a second component, which is unused.
        let has_gap = call.form.contains(Operands::COMPARE_IN_COORDINATE) && !texture.arrayed
            || call.form.contains(Operands::PROJECTIVE) && call.coordinate.is_some_and(|it| editor.ty(it).rows() == 4);
        call.coordinate = call.coordinate.map(|coordinate| with_y(editor, coordinate, 0.5, 1 + u8::from(has_gap)));
        for step in [&mut call.gradient_x, &mut call.gradient_y, &mut call.offset] {
            *step = step.map(|step| with_y(editor, step, 0.0, 1));
        }
        let result = editor.texture(call);
        Ok(Some(match call.op {
            TextureOp::Size => editor.swizzle(result, Swizzle::new(if texture.arrayed { &[0, 2] } else { &[0] })),
            _ => result,
        }))
    }
}

/// The first component of `vector`, then `y`, then its components from `rest` on.
fn with_y(editor: &mut Editor<'_>, vector: ExprId, y: f64, rest: u8) -> ExprId {
    let ty = editor.ty(vector);
    let vector = if ty.is_scalar() { vector } else { editor.bind(vector) };
    let mut parts = Exprs::from_slice(&[editor.part(vector, 0), editor.number(y, ty.scalar().unwrap_or(Scalar::F32))]);
    if rest < ty.rows() {
        parts.push(editor.components(vector, rest, ty.rows() - rest));
    }
    editor.concatenate(&parts)
}
