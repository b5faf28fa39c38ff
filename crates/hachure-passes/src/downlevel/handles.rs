//! Before GLSL 400 and ESSL 320, only a constant may index samplers or blocks. Any other index picks among constants.

use hachure_ir::{BinaryOp, Editor, ExprId, Module, Rewrite, Scalar, Storage, Target, TypeId};
use hachure_source::{GlslVersion, Result};

use super::indexing::{Step, find_step, has_dynamic_index};
use crate::Lowering;

/// More textures or blocks than these versions can bind.
const MOST_CHOICES: u32 = 128;

pub(super) fn run(lowering: &mut Lowering) -> Result<()> {
    let (module, target) = (&mut *lowering.module, lowering.target);
    let has_arrays =
        module.variables.iter().any(|(_, it)| !it.ty.is_numeric() && holds_handles(module, it.ty, it.storage));
    if !target.is_glsl_before(400, 320) || !has_arrays || !has_dynamic_index(module) {
        return Ok(());
    }
    module.map_expressions(|editor, expr| choose(editor, expr, target, 1))
}

fn holds_handles(module: &Module, ty: TypeId, storage: Storage) -> bool {
    let block = module.types.innermost_struct(ty).filter(|&id| module[id].is_block());
    module.is_opaque(ty) || block.is_some() && matches!(storage, Storage::Uniform | Storage::Buffer)
}

/// `expr` as a choice among copies of it, if it uses a handle that an index picks. `copies` are being made already.
fn choose(editor: &mut Editor<'_>, expr: ExprId, target: Target, copies: u32) -> Result<ExprId> {
    let is_handle = |it: ExprId| {
        editor.root_variable(it).is_some_and(|root| holds_handles(editor, editor.ty(it), editor[root].storage))
    };
    let mut step: Option<Step> = None;
    if !is_handle(expr) {
        editor.for_each_operand(editor[expr].kind, |operand| {
            step =
                step.or_else(|| find_step(editor, operand, &|base, it| !editor[it].is_constant() && is_handle(base)));
        });
    }
    let Some(step) = step else { return Ok(expr) };
    let count = editor.part_count(editor.ty(step.base));
    let is_written = editor.root_variable(expr).is_some_and(|root| editor[root].storage == Storage::Buffer);
    if editor[expr].has_effects() || is_written || !(1..=MOST_CHOICES).contains(&count.saturating_mul(copies)) {
        let what = "this use of a texture or block that is picked by a variable";
        return Err(target.lacks(editor.span, what, Target::Glsl(GlslVersion::desktop(430))));
    }
    let expr = editor.visit_operands(&mut BindValues, expr)?;
    let (index, mut chosen) = (editor.bind(step.index), None);
    let scalar = editor.ty(index).scalar().unwrap_or(Scalar::I32);
    for at in (0..count).rev() {
        let at = editor.number(at.into(), scalar);
        let copy = step.replace(editor, expr, at)?;
        let copy = choose(editor, copy, target, copies * count)?;
        let is_picked = editor.binary(BinaryOp::Equal, index, at);
        chosen = Some(chosen.map_or(copy, |rest| editor.select(is_picked, copy, rest)));
    }
    Ok(chosen.unwrap_or(expr))
}

/// Puts an expression's other operands in temporaries, so that its copies don't repeat them.
struct BindValues;

impl Rewrite for BindValues {
    fn enter(&mut self, editor: &mut Editor<'_>, expr: ExprId) -> Result<Option<ExprId>> {
        let stays = editor[expr].is_constant() || !editor.ty(expr).is_numeric();
        Ok(Some(if stays { expr } else { editor.bind(expr) }))
    }
}
