//! Statements that FXC rejects or DXC miscompiles.

use std::mem;

use hachure_ir::{
    Arm, BinaryOp, Block, Case, Editor, ExprId, ExprKind, Item, Module, Scalar, ShaderModel, Stmt, StmtKind, TypeId,
    always_jumps, continues, last_statement,
};

use super::{Model, constants, literals};
use crate::statements::{divert_continues, flag, take_shared_locals};

/// Whether every path through `block` ends in a `return`, as a compiler sees it. HLSL carries on after a `discard`.
pub(super) fn returns(block: &[Stmt]) -> bool {
    block.iter().rev().any(|statement| match &statement.kind {
        StmtKind::Return(_) => true,
        StmtKind::Scope(inner) => returns(inner),
        StmtKind::If { arms, otherwise, .. } => returns(otherwise) && arms.iter().all(|arm| returns(&arm.body)),
        _ => false,
    })
}

/// Ends each function that could run off its end with a `return` of zero.
pub(super) fn complete_returns(module: &mut Module) {
    for position in 0..module.items.len() {
        let Item::Function(id) = module.items[position] else { continue };
        let result = module[id].result;
        if result != TypeId::VOID && !returns(&module[id].body) && !module.is_opaque(result) {
            let zero = module.at(module[id].span).zero(result);
            let statement = module.statement(StmtKind::Return(Some(zero)));
            module[id].body.push(statement);
        }
    }
}

/// Emits a `switch` in which no case falls into the next, shares a variable with it, or holds a `continue`.
pub(super) fn switch(editor: &mut Editor<'_>, statement: Stmt) {
    let StmtKind::Switch { mut selector, mut cases, hint } = statement.kind else { return editor.push(statement) };
    selector = literals::typed(editor, selector);
    take_shared_locals(editor, &mut cases).into_iter().for_each(|declaration| editor.push(declaration));
    let continuing = cases.iter().any(|case| continues(&case.body)).then(|| flag(editor, "continuing"));
    if let Some(flag) = continuing {
        cases.iter_mut().for_each(|case| divert_continues(editor, &mut case.body, flag));
    }

    let falls = |case: &Case| last_statement(&case.body).is_some() && !always_jumps(&case.body);
    let has_fall_through = cases.split_last().is_some_and(|(_, earlier)| earlier.iter().any(falls));
    if has_fall_through {
        selector = editor.capture(selector);
        for run in cases.split_inclusive_mut(|case| always_jumps(&case.body)) {
            merge(editor, selector, run);
        }
    }
    if has_fall_through || cases.iter().filter(|case| last_statement(&case.body).is_some()).count() == 1 {
        drop_labels_beside_default(&mut cases);
    }
    let count = cases.len();
    for (at, case) in cases.iter_mut().enumerate() {
        let end = last_statement(&case.body).map(|last| matches!(last.kind, StmtKind::Break | StmtKind::Return(_)));
        let is_scope =
            matches!(last_statement(&case.body), Some(Stmt { kind: StmtKind::Scope(it), .. }) if always_jumps(it));
        if !end.unwrap_or(at + 1 < count) && !is_scope {
            case.body.push(editor.statement(StmtKind::Break));
        }
        if case.body.iter().any(|statement| matches!(statement.kind, StmtKind::Declare(_))) {
            case.body = vec![editor.statement(StmtKind::Scope(mem::take(&mut case.body)))];
        }
        if let Some(label) = case.label.filter(|&label| !constants::is_plain_integer(editor, label)) {
            case.label = editor.fold(label).or(case.label);
        }
    }
    if !cases.is_empty() {
        editor.emit(StmtKind::Switch { selector, cases, hint });
    }
    if let Some(flag) = continuing {
        let body = vec![editor.statement(StmtKind::Continue)];
        editor.emit(StmtKind::branch(flag, body, Block::new()));
    }
}

/// DXC gives each label a block that falls into the next, and SPIRV-Cross misplaces declarations where one is `default`.
fn drop_labels_beside_default(cases: &mut Vec<Case>) {
    let Some(default) = cases.iter().position(|case| case.label.is_none()) else { return };
    let has_statements = |case: &Case| last_statement(&case.body).is_some();
    let first = cases[..default].iter().rposition(has_statements).map_or(0, |at| at + 1);
    let last = cases[default..].iter().position(has_statements).map_or(cases.len() - 1, |at| default + at);
    let span = cases[default].span;
    let body = cases.drain(first..=last).flat_map(|case| case.body).collect();
    cases.insert(first, Case { label: None, body, span });
}

/// Moves the statements of cases that fall through into the last of their run, each under the labels that reach it.
fn merge(editor: &mut Editor<'_>, selector: ExprId, run: &mut [Case]) {
    let mut merged = Block::new();
    let mut entered = None;
    let last = run.len() - 1;
    let Some(guarded) = run[..last].iter().rposition(|case| last_statement(&case.body).is_some()) else { return };
    for at in 0..=guarded {
        if run[at].label.is_some() {
            entered = join(editor, &mut merged, entered, selector, run[at].label, BinaryOp::Equal);
        } else {
            // `default` is entered by whatever no later label of the run takes.
            let labels = run[at + 1..].iter().map(|case| case.label);
            entered = labels
                .fold(None, |so_far, label| join(editor, &mut merged, so_far, selector, label, BinaryOp::NotEqual));
        }
        if let Some(condition) = entered.filter(|_| last_statement(&run[at].body).is_some()) {
            merged.push(editor.statement(StmtKind::branch(condition, mem::take(&mut run[at].body), Block::new())));
        }
    }
    merged.append(&mut run[last].body);
    run[last].body = merged;
}

/// `so_far || selector == label`, or `so_far && selector != label`. A long chain goes into a temporary in `block`.
fn join(
    editor: &mut Editor<'_>,
    block: &mut Block,
    so_far: Option<ExprId>,
    selector: ExprId,
    label: Option<ExprId>,
    comparison: BinaryOp,
) -> Option<ExprId> {
    let test = editor.binary(comparison, selector, label?);
    let Some(mut so_far) = so_far else { return Some(test) };
    if editor[so_far].depth > 4 {
        let temporary = editor.temporary(so_far);
        block.push(editor.statement(StmtKind::Declare(temporary)));
        so_far = editor.variable(temporary);
    }
    Some(editor.binary(if comparison == BinaryOp::Equal { BinaryOp::Or } else { BinaryOp::And }, so_far, test))
}

/// Whether `place` is a [`dynamic_component`] that can't be stored to: FXC has none, and DXC none of a swizzle.
#[inline]
pub(super) fn needs_branches(module: &Module, model: Model, place: ExprId) -> bool {
    dynamic_component(module, place).is_some_and(|part| {
        let is_swizzle = |base: ExprId| matches!(module[base].kind, ExprKind::Swizzle(..));
        model.0 < ShaderModel::V6_0 || matches!(module[part].kind, ExprKind::Index(base, _) if is_swizzle(base))
    })
}

/// The part of `place` that indexes a vector or matrix by a variable.
fn dynamic_component(module: &Module, place: ExprId) -> Option<ExprId> {
    match module[place].kind {
        ExprKind::Index(base, index) if module.ty(base).is_numeric() && !module[index].is_constant() => Some(place),
        ExprKind::Index(base, _) | ExprKind::Swizzle(base, _) if module.ty(base).is_numeric() => {
            dynamic_component(module, base)
        }
        _ => None,
    }
}

/// Emits an assignment to a [`dynamic_component`], as one branch for each component.
pub(super) fn store(editor: &mut Editor<'_>, target: ExprId, value: ExprId) {
    let value = editor.bind(value);
    let branches = branch_on_component(editor, target, value);
    editor.emit(branches);
}

fn branch_on_component(editor: &mut Editor<'_>, target: ExprId, value: ExprId) -> StmtKind {
    let Some((part, ExprKind::Index(base, index))) = dynamic_component(editor, target).map(|it| (it, editor[it].kind))
    else {
        return StmtKind::assign(target, value);
    };
    let (index, scalar) = (editor.bind(index), editor.ty(index).scalar().unwrap_or(Scalar::I32));
    let mut arms: Vec<_> = (0..editor.part_count(editor.ty(base)))
        .map(|component| {
            let (number, fixed) = (editor.number(component.into(), scalar), editor.part(base, component));
            let target = with_part(editor, target, part, fixed);
            let body = branch_on_component(editor, target, value);
            Arm { condition: editor.binary(BinaryOp::Equal, index, number), body: vec![editor.statement(body)] }
        })
        .collect();
    let otherwise = arms.pop().map(|arm| arm.body).unwrap_or_default();
    if arms.is_empty() { StmtKind::Scope(otherwise) } else { StmtKind::If { arms, otherwise, hint: None } }
}

/// `place`, with `new` for its base `old`.
fn with_part(module: &mut Module, place: ExprId, old: ExprId, new: ExprId) -> ExprId {
    match module[place].kind {
        ExprKind::Index(base, index) if place != old => {
            let base = with_part(module, base, old, new);
            module.index(base, index)
        }
        ExprKind::Swizzle(base, swizzle) => {
            let base = with_part(module, base, old, new);
            module.swizzle(base, swizzle)
        }
        _ => new,
    }
}
