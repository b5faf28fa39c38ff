//! Arrays of textures before shader model 5.1, where the index must be a literal once loops are unrolled and calls
//! inlined. A read by any other index becomes a choice among all the elements.

use hachure_ir::{BinaryOp, Editor, ExprId, ExprKind, Module, Op, Scalar, Storage};
use hachure_source::Result;

use super::{code::Code, textures};

/// As many textures as there can be samplers for.
const MOST_CHOICES: u32 = 16;

/// Whether FXC may be able to work out `index` by itself.
fn may_fold(module: &Module, index: ExprId, code: &Code<'_>) -> bool {
    !module.any(index, &mut |part| match module[part].kind {
        ExprKind::Variable(id) => match module[id].storage {
            Storage::Parameter(_) => module[code.entry.function].parameters.contains(&id),
            storage => storage != Storage::Constant && !code.counters.contains(&id),
        },
        ExprKind::Call(..) | ExprKind::Native(..) => true,
        _ => false,
    })
}

/// The array's length and the index, if `handle` is picked by an index that FXC can't work out.
fn computed_index(module: &Module, handle: ExprId, code: &Code<'_>) -> Option<(u32, ExprId)> {
    match module[handle].kind {
        ExprKind::Intrinsic(Op::Combine, pair) => module[pair].iter().find_map(|&it| computed_index(module, it, code)),
        ExprKind::Index(array, index) if !may_fold(module, index, code) => {
            Some((module.part_count(module.ty(array)), index)).filter(|(count, _)| (1..=MOST_CHOICES).contains(count))
        }
        _ => None,
    }
}

/// `handle`, with `number` wherever it has `index`.
fn pin(module: &mut Module, handle: ExprId, index: ExprId, number: ExprId) -> ExprId {
    match module[handle].kind {
        ExprKind::Intrinsic(Op::Combine, pair) => {
            let pair = [module[pair][0], module[pair][1]].map(|half| pin(module, half, index, number));
            module.intrinsic_of(Op::Combine, &pair, module.ty(handle))
        }
        ExprKind::Index(array, own) if module.same(own, index) => module.index(array, number),
        _ => handle,
    }
}

/// Lowers a texture operation, as a choice if it has to be one.
pub(super) fn lower(editor: &mut Editor<'_>, code: &Code<'_>, expr: ExprId) -> Result<ExprId> {
    let Some((mut call, (count, index))) = editor
        .texture_call(expr)
        .filter(|_| !editor[expr].has_effects())
        .and_then(|call| Some((call, computed_index(editor, call.texture, code)?)))
    else {
        return textures::lower(editor, code.model, expr);
    };
    for operand in call.slots().into_iter().filter_map(|(_, slot)| slot.as_mut()).filter(|_| count > 1) {
        if !editor[*operand].is_constant() {
            *operand = editor.bind(*operand);
        }
    }
    let (handle, selector) = (call.texture, editor.bind(index));
    let scalar = editor.ty(index).scalar().unwrap_or(Scalar::I32);
    let mut choice = None;
    for element in (0..count).rev() {
        let number = editor.number(element.into(), scalar);
        call.texture = pin(editor, handle, index, number);
        let read = editor.texture(call);
        let read = lower(editor, code, read)?;
        choice = Some(choice.map_or(read, |later| {
            let is_this = editor.binary(BinaryOp::Equal, selector, number);
            editor.select(is_this, read, later)
        }));
    }
    Ok(choice.unwrap_or(expr))
}
