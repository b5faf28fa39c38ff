//! Arguments that are copied out, where passing the place itself would go wrong.
//!
//! DXC passes a place by reference, which shows if the callee reaches it in another way too. Some places, such as the
//! bytes of a buffer, are no places in HLSL.

use hachure_ir::{Direction, Editor, ExprId, ExprKind, Exprs, Op, Scalars, Stmt, StmtKind, Storage, Writes};
use hachure_source::Result;

use super::{code::Code, control, memory};

/// Sends such arguments of `call` through temporaries. Returns `statement` if it has none.
pub(super) fn copy_out(
    editor: &mut Editor<'_>,
    code: &mut Code<'_>,
    mut statement: Stmt,
    call: ExprId,
) -> Result<Option<Stmt>> {
    let (ExprKind::Call(_, list) | ExprKind::Intrinsic(_, list)) = editor[call].kind else {
        return Ok(Some(statement));
    };
    let mut written = Exprs::new();
    editor.for_each_written_argument(call, |place| written.push(place));
    let mut arguments = editor.arguments(list);
    let mut copies = Vec::new();
    for (at, argument) in arguments.iter_mut().enumerate() {
        let storage = match editor[call].kind {
            ExprKind::Call(function, _) => editor[editor[function].parameters[at]].storage,
            ExprKind::Intrinsic(op, _) if op.writes(at) && op < Op::TraceRay => Storage::Parameter(Direction::Out),
            _ => continue,
        };
        if storage == Storage::Parameter(Direction::In)
            || !(needs_copy(editor, code, *argument, &written) || is_moved_swizzle(editor, call, *argument))
        {
            continue;
        }
        let place = fix_indices(editor, code, *argument)?;
        let temporary = editor.temporary(place);
        if storage == Storage::Parameter(Direction::Out) {
            editor[temporary].initializer = None;
        }
        let declaration = editor.statement(StmtKind::Declare(temporary));
        editor.visit_statement(code, declaration)?;
        *argument = editor.variable(temporary);
        copies.push(editor.statement(StmtKind::assign(place, *argument)));
    }
    if copies.is_empty() {
        return Ok(Some(statement));
    }
    let call = editor.rebuild_with(call, &arguments);
    match &mut statement.kind {
        StmtKind::Declare(id) => editor[*id].initializer = Some(call),
        kind => *kind = StmtKind::Evaluate(call),
    }
    [statement].into_iter().chain(copies).try_for_each(|statement| editor.visit_statement(code, statement))?;
    Ok(None)
}

fn needs_copy(editor: &mut Editor<'_>, code: &Code<'_>, place: ExprId, written: &[ExprId]) -> bool {
    if editor.is_opaque(editor.ty(place)) {
        return false;
    }
    let root = editor.root_variable(place);
    let is_written_twice = written.iter().filter(|&&other| overlap(editor, place, other)).count() > 1;
    let is_seen_by_callee =
        root.is_some_and(|id| !editor[id].storage.is_in_function() && code.users.beside(editor.function, id));
    let is_converted =
        root.is_some_and(|id| editor[id].qualifiers.built_in.is_some() && editor.ty(place).is_of(Scalars::SIGNED));
    is_written_twice
        || is_converted
        || is_seen_by_callee
        || control::needs_branches(editor, code.model, place)
        || memory::bytes_at(editor, place).is_some()
}

/// Whether `place` is a swizzle with an index that `call` may change. DXC's SPIR-V works that out anew to copy back.
fn is_moved_swizzle(editor: &Editor<'_>, call: ExprId, place: ExprId) -> bool {
    let ExprKind::Swizzle(base, _) = editor[place].kind else { return false };
    let mut writes = Writes::default();
    writes.add_call(editor, call);
    editor.any(base, &mut |it| matches!(editor[it].kind, ExprKind::Index(_, index) if writes.affect(editor, index)))
}

/// Whether two places may share storage. Different members and components of one variable don't.
fn overlap(editor: &Editor<'_>, left: ExprId, right: ExprId) -> bool {
    match (editor[left].kind, editor[right].kind) {
        (ExprKind::Member(a, first), ExprKind::Member(b, second)) if editor.same(a, b) => first == second,
        (ExprKind::Swizzle(a, first), ExprKind::Swizzle(b, second)) if editor.same(a, b) => {
            first.components().iter().any(|component| second.components().contains(component))
        }
        _ => editor.root_variable(left) == editor.root_variable(right),
    }
}

/// The same place, with indices that the call can't change.
fn fix_indices(editor: &mut Editor<'_>, code: &mut Code<'_>, place: ExprId) -> Result<ExprId> {
    let kind = match editor[place].kind {
        ExprKind::Member(base, member) => ExprKind::Member(fix_indices(editor, code, base)?, member),
        ExprKind::Swizzle(base, swizzle) => ExprKind::Swizzle(fix_indices(editor, code, base)?, swizzle),
        ExprKind::Index(base, index) if editor[index].is_constant() => {
            ExprKind::Index(fix_indices(editor, code, base)?, index)
        }
        ExprKind::Index(base, index) => {
            let (base, index) = (fix_indices(editor, code, base)?, editor.visit(code, index)?);
            ExprKind::Index(base, editor.capture(index))
        }
        _ => return Ok(place),
    };
    let ty = editor.ty(place);
    Ok(editor.rebuild(place, kind, ty))
}
