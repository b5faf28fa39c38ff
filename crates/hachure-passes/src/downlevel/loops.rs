//! Puts every loop in the one form that WebGL 1 takes: `for (index = constant; index < constant; index += constant)`.
//!
//! A loop that has no such bound gets one that never ends it, and tests its own condition inside.

use std::mem;

use hachure_ir::{
    AssignStyle, BinaryOp, Block, Constructs, Editor, ExprId, ExprKind, Loop, LoopKind, Module, Rewrite, Scalar, Stmt,
    StmtKind, TypeId, VariableId, Writes, continues,
};
use hachure_source::Result;

use crate::{
    Lowering,
    statements::{Counter, flag},
};

pub(super) fn run(lowering: &mut Lowering) -> Result<()> {
    if !lowering.module.usage.has(Constructs::LOOP) || !lowering.target.is_glsl_before(0, 300) {
        return Ok(());
    }
    lowering.module.rewrite(&mut Loops)
}

struct Loops;

impl Rewrite for Loops {
    fn statement(&mut self, editor: &mut Editor<'_>, mut statement: Stmt) -> Result<()> {
        if let StmtKind::Loop(it) = &mut statement.kind
            && !bound(editor, it)
        {
            let init = mem::take(&mut it.init);
            let declares = init.iter().any(|statement| matches!(statement.kind, StmtKind::Declare(_)));
            let block = editor.nested(|editor| {
                init.into_iter().for_each(|statement| editor.push(statement));
                emit_endless(editor, it);
                Ok(())
            })?;
            if declares {
                editor.emit(StmtKind::Scope(block));
            } else {
                block.into_iter().for_each(|statement| editor.push(statement));
            }
        } else {
            editor.push(statement);
        }
        Ok(())
    }
}

/// The variable that a loop declares with a constant and steps by one, and that step as an operator and its operand.
fn index_of(module: &Module, it: &Loop) -> Option<(VariableId, BinaryOp, ExprId)> {
    let [Stmt { kind: StmtKind::Declare(index), .. }] = it.init[..] else { return None };
    let [Stmt { kind: StmtKind::Assign { target, value, .. }, .. }] = it.step[..] else { return None };
    let ExprKind::Binary(op @ (BinaryOp::Add | BinaryOp::Subtract), left, step) = module[value].kind else {
        return None;
    };
    let is_index = [target, left].iter().all(|&it| module[it].kind == ExprKind::Variable(index))
        && matches!(module[index].ty, TypeId::INT | TypeId::FLOAT)
        && module[module[index].initializer?].is_constant()
        && module[step].is_constant()
        && [&it.test, &it.body].iter().all(|block| !Writes::of(module, block).locals.contains(&index));
    is_index.then_some((index, op, step))
}

/// Whether a loop's condition compares `index` with a constant.
fn is_bounded(module: &Module, it: &Loop, index: VariableId) -> bool {
    it.test.is_empty()
        && it.condition.is_some_and(|condition| {
            matches!(module[condition].kind, ExprKind::Binary(op, left, right)
                if op.yields_bool() && module[left].kind == ExprKind::Variable(index) && module[right].is_constant())
        })
}

/// Whether constants alone say how often a loop runs at most.
pub(crate) fn is_counted(module: &Module, it: &Loop) -> bool {
    index_of(module, it).is_some_and(|(index, ..)| is_bounded(module, it, index))
}

/// Gives a loop that has an index a constant bound for it. Returns whether it now has the form.
fn bound(module: &mut Module, it: &mut Loop) -> bool {
    let Some((index, op, step)) = index_of(module, it) else { return false };
    if !is_bounded(module, it, index) {
        let (Some(step), Some(start)) = (module.evaluate_integer(step), module[index].initializer) else {
            return false;
        };
        let rises = (step >= 0) == (op == BinaryOp::Add);
        let mut body = leave_unless(module, it);
        append_body(module, &mut body, it);
        it.body = body;
        let index = module.variable(index);
        it.condition =
            Some(module.binary(if rises { BinaryOp::GreaterEqual } else { BinaryOp::LessEqual }, index, start));
    }
    if let StmtKind::Assign { style: style @ AssignStyle::Plain, .. } = &mut it.step[0].kind {
        *style = AssignStyle::Compound;
    }
    true
}

/// Takes the loop's test and condition, as statements.
fn leave_unless(module: &mut Module, it: &mut Loop) -> Block {
    let mut block = mem::take(&mut it.test);
    if let Some(condition) = it.condition.take().filter(|&it| module.as_literal(it).is_none_or(|it| !it.as_bool())) {
        let (fails, leave) = (negate(module, condition), module.statement(StmtKind::Break));
        block.push(module.statement(StmtKind::branch(fails, vec![leave], Vec::new())));
    }
    block
}

fn negate(module: &mut Module, condition: ExprId) -> ExprId {
    use BinaryOp::*;
    const OPPOSITES: [(BinaryOp, BinaryOp); 4] =
        [(Less, GreaterEqual), (LessEqual, Greater), (Greater, LessEqual), (GreaterEqual, Less)];
    if let ExprKind::Binary(op, left, right) = module[condition].kind
        && module.ty(left) == TypeId::INT
        && let Some(&(_, opposite)) = OPPOSITES.iter().find(|pair| pair.0 == op)
    {
        return module.binary(opposite, left, right);
    }
    module.not(condition)
}

/// Moves the loop's body to the end of `block`: as a scope, if its names would clash there or hide ones that follow.
fn append_body(module: &Module, block: &mut Block, it: &mut Loop) {
    let mut names = Vec::new();
    for others in [&*block, &it.test, &it.step] {
        module.walk_block(others, &mut |expr| {
            if let ExprKind::Variable(id) = module[expr].kind {
                names.push(module[id].name);
            }
        });
    }
    let mut body = mem::take(&mut it.body);
    let declared =
        |statement: &Stmt| if let StmtKind::Declare(id) = statement.kind { Some(module[id].name) } else { None };
    if body.iter().filter_map(declared).any(|name| names.contains(&name)) {
        block.push(module.statement(StmtKind::Scope(body)));
    } else {
        block.append(&mut body);
    }
}

/// Emits the loop, but for its `init`, inside one whose index never advances.
fn emit_endless(editor: &mut Editor<'_>, it: &mut Loop) {
    let mut body = leave_unless(editor, it);
    if it.kind == LoopKind::DoWhile {
        it.step = mem::take(&mut body);
    }
    if !it.step.is_empty() && continues(&it.body) {
        // A `continue` would skip what ends each round, so that begins the next one instead.
        let (repeats, yes) = (flag(editor, "repeats"), editor.bool(true));
        let ending = StmtKind::branch(repeats, mem::take(&mut it.step), Vec::new());
        body.splice(0..0, [ending, StmtKind::assign(repeats, yes)].map(|kind| editor.statement(kind)));
    }
    append_body(editor, &mut body, it);
    body.append(&mut it.step);
    let mut forever = Counter::named(editor, "forever", Scalar::I32);
    forever.step = 0;
    let endless = forever.repeat(editor, 1, body);
    editor.push(endless);
}
