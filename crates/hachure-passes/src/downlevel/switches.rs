//! `switch` becomes `if`s, in the versions that lack it.

use std::mem;

use hachure_ir::{
    Arm, BinaryOp, Block, Case, Constructs, Editor, ExprId, Module, Rewrite, Stmt, StmtKind, Writes, always_jumps,
    breaks, continues, last_statement,
};
use hachure_source::Result;

use crate::{
    Lowering,
    statements::{Counter, divert_continues, flag, take_shared_locals},
};

pub(super) fn run(lowering: &mut Lowering) -> Result<()> {
    if !lowering.module.usage.has(Constructs::SWITCH) || !lowering.target.is_glsl_before(130, 300) {
        return Ok(());
    }
    lowering.module.rewrite(&mut Switches)
}

struct Switches;

/// Labels in a row, and the statements after them.
#[derive(Default)]
struct Group {
    labels: Vec<ExprId>,
    is_default: bool,
    body: Block,
    falls_through: bool,
}

impl Rewrite for Switches {
    fn statement(&mut self, editor: &mut Editor<'_>, statement: Stmt) -> Result<()> {
        let StmtKind::Switch { selector, mut cases, .. } = statement.kind else {
            editor.push(statement);
            return Ok(());
        };
        let shared = take_shared_locals(editor, &mut cases);
        let groups = group(cases);
        let mut block = editor.nested(|editor| {
            shared.iter().for_each(|declaration| editor.push(declaration.clone()));
            if groups.iter().any(|group| group.falls_through) {
                emit_sequence(editor, selector, groups);
            } else {
                emit_chain(editor, selector, groups);
            }
            Ok(())
        })?;
        if breaks(&block) {
            // A loop that runs once gives the `break`s something to leave, but would also catch a `continue`.
            let continues = continues(&block).then(|| flag(editor, "continues"));
            continues.into_iter().for_each(|continues| divert_continues(editor, &mut block, continues));
            let once = Counter::new(editor).repeat(editor, 1, block);
            editor.push(once);
            if let Some(continues) = continues {
                let resume = vec![editor.statement(StmtKind::Continue)];
                editor.emit(StmtKind::branch(continues, resume, Vec::new()));
            }
        } else if shared.is_empty() {
            block.into_iter().for_each(|statement| editor.push(statement));
        } else {
            editor.emit(StmtKind::Scope(block));
        }
        Ok(())
    }
}

fn group(cases: Vec<Case>) -> Vec<Group> {
    let (mut groups, mut group, count) = (Vec::new(), Group::default(), cases.len());
    for (at, mut case) in cases.into_iter().enumerate() {
        group.labels.extend(case.label);
        group.is_default |= case.label.is_none();
        let (is_empty, is_last) = (last_statement(&case.body).is_none(), at + 1 == count);
        group.body.append(&mut case.body);
        if !is_empty || is_last {
            group.falls_through = !is_last && !always_jumps(&group.body);
            if !group.falls_through {
                drop_final_breaks(&mut group.body);
            }
            groups.push(mem::take(&mut group));
        }
    }
    groups
}

/// Removes the `break`s that nothing in `block` comes after.
fn drop_final_breaks(block: &mut Block) {
    let Some(last) = block.iter().rposition(|it| !matches!(it.kind, StmtKind::Comments(_))) else { return };
    match &mut block[last].kind {
        StmtKind::Break => drop(block.remove(last)),
        kind @ (StmtKind::Scope(_) | StmtKind::If { .. }) => kind.for_each_block_mut(drop_final_breaks),
        _ => {}
    }
    if let [Stmt { kind: StmtKind::Scope(inner), .. }] = &mut block[..] {
        *block = mem::take(inner);
    }
}

/// One `if` with an arm for each group.
fn emit_chain(editor: &mut Editor<'_>, selector: ExprId, groups: Vec<Group>) {
    let (selector, mut arms, mut otherwise) = (editor.bind(selector), Vec::new(), Vec::new());
    for group in groups {
        if group.is_default {
            otherwise = group.body;
        } else {
            arms.push(Arm { condition: is_any_of(editor, selector, &group.labels), body: group.body });
        }
    }
    editor.emit(if arms.is_empty() {
        StmtKind::Scope(otherwise)
    } else {
        StmtKind::If { arms, otherwise, hint: None }
    });
}

/// An `if` for each group, on a flag that stays set while one falls into the next.
fn emit_sequence(editor: &mut Editor<'_>, selector: ExprId, groups: Vec<Group>) {
    let may_change = groups.iter().any(|group| Writes::of(editor, &group.body).affect(editor, selector));
    let selector = if may_change { editor.capture(selector) } else { editor.bind(selector) };
    let others: Vec<_> = groups.iter().filter(|it| !it.is_default).flat_map(|it| it.labels.iter().copied()).collect();
    let (matched, mut is_fallen_into) = (flag(editor, "matched"), false);
    for group in groups {
        let mut condition = is_any_of(editor, selector, if group.is_default { &others } else { &group.labels });
        if group.is_default {
            condition = editor.not(condition);
        }
        if is_fallen_into {
            condition = editor.binary(BinaryOp::Or, matched, condition);
        }
        if group.falls_through {
            editor.emit(StmtKind::assign(matched, condition));
            condition = matched;
        }
        is_fallen_into = group.falls_through;
        editor.emit(StmtKind::branch(condition, group.body, Vec::new()));
    }
}

fn is_any_of(module: &mut Module, selector: ExprId, labels: &[ExprId]) -> ExprId {
    /// Beyond this many, halving keeps the expression shallow.
    const MOST_CHAINED: usize = 16;
    match *labels {
        [] => module.bool(false),
        [label] => module.binary(BinaryOp::Equal, selector, label),
        _ => {
            let (left, right) =
                labels.split_at(if labels.len() > MOST_CHAINED { labels.len() / 2 } else { labels.len() - 1 });
            let (left, right) = (is_any_of(module, selector, left), is_any_of(module, selector, right));
            module.binary(BinaryOp::Or, left, right)
        }
    }
}
