//! Folds the built-in functions that the target's compilers don't take as constant, where a constant is needed.

use hachure_ir::{ExprKind, Op, Target};
use hachure_source::Result;

use crate::{Lowering, scan};

pub(super) fn run(lowering: &mut Lowering) -> Result<()> {
    /// glslang folds none of these. In GLSL 110 no function is constant.
    const UNFOLDED: [Op; 4] = [Op::Transpose, Op::Determinant, Op::Inverse, Op::OuterProduct];
    let (module, is_oldest) = (&mut *lowering.module, lowering.target.is_glsl_before(120, 0));
    // These versions have no bit casts at all.
    if lowering.target.is_glsl_before(330, 300) && module.usage.has_intrinsic(Op::Bitcast) {
        module.map_expressions(|editor, expr| {
            let is_cast =
                matches!(editor[expr].kind, ExprKind::Intrinsic(Op::Bitcast, _)) && editor[expr].is_constant();
            Ok(if is_cast { editor.fold(expr).unwrap_or(expr) } else { expr })
        })?;
    }
    let is_unfolded = |kind| matches!(kind, ExprKind::Intrinsic(op, _) if is_oldest || UNFOLDED.contains(&op));
    if !matches!(lowering.target, Target::Glsl(_) | Target::Vulkan)
        || !is_oldest && !UNFOLDED.iter().any(|&op| module.usage.has_intrinsic(op))
        || !scan::any_expression(module, |expr| module[expr].is_constant() && is_unfolded(module[expr].kind))
    {
        return Ok(());
    }
    module.map_expressions(|editor, expr| {
        let is_needed = editor.function.is_none() && editor[expr].is_constant() && is_unfolded(editor[expr].kind);
        Ok(if is_needed { editor.fold(expr).unwrap_or(expr) } else { expr })
    })
}
