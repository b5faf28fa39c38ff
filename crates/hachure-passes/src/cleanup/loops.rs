//! Moves out of each loop's header the statements that a header has no room for.

use std::mem::take;

use hachure_ir::{Block, Constructs, Flags, Loop, LoopKind, Module, Stmt, StmtKind, Storage, TypeId, continues};

pub(super) fn run(module: &mut Module) {
    if !module.usage.has(Constructs::LOOP) {
        return;
    }
    for id in module.functions.ids() {
        let mut body = take(&mut module[id].body);
        fit_block(module, &mut body);
        module[id].body = body;
    }
}

fn fit_block(module: &mut Module, block: &mut Block) {
    let mut has_long_start = false;
    for statement in block.iter_mut() {
        statement.kind.for_each_block_mut(|inner| fit_block(module, inner));
        if let StmtKind::Loop(it) = &mut statement.kind {
            fit_repeated_parts(module.at(statement.span), it);
            has_long_start |= header_start(module, it) > 0;
        }
    }
    if !has_long_start {
        return;
    }
    for mut statement in take(block) {
        let (span, mut before) = (statement.span, Block::new());
        if let StmtKind::Loop(it) = &mut statement.kind {
            before.extend(it.init.drain(..header_start(module, it)));
        }
        let needs_scope =
            before.iter().any(|it| matches!(it.kind, StmtKind::Declare(id) if !module[id].is(Flags::GENERATED)));
        before.push(statement);
        if needs_scope {
            block.push(Stmt { kind: StmtKind::Scope(before), span });
        } else {
            block.append(&mut before);
        }
    }
}

fn is_expression(statement: &Stmt) -> bool {
    matches!(statement.kind, StmtKind::Assign { .. } | StmtKind::Evaluate(_))
}

/// Where the part of `init` begins that fits in the header: declarations that share their type, or expressions.
fn header_start(module: &Module, it: &Loop) -> usize {
    let specifiers = |statement: &Stmt| match statement.kind {
        StmtKind::Declare(id) => Some((module[id].ty, module[id].storage, &module[id].qualifiers)),
        _ => None,
    };
    let fitting = match it.init.last().and_then(specifiers) {
        _ if it.kind == LoopKind::DoWhile => 0,
        Some(last) => it.init.iter().rev().take_while(|&statement| specifiers(statement) == Some(last)).count(),
        None => it.init.iter().rev().take_while(|&statement| is_expression(statement)).count(),
    };
    it.init.len() - fitting
}

/// Moves `test`, and a `step` that is more than expressions, into the body.
fn fit_repeated_parts(module: &mut Module, it: &mut Loop) {
    let step_fits = it.step.iter().all(is_expression);
    if step_fits && it.test.is_empty() {
        return;
    }
    let continues = continues(&it.body);
    let mut between_rounds = if step_fits { Block::new() } else { take(&mut it.step) };
    let mut before_round = take(&mut it.test);
    if (!before_round.is_empty() || continues)
        && let Some(condition) = it.condition.take()
    {
        let (is_done, leave) = (module.not(condition), module.statement(StmtKind::Break));
        before_round.push(module.statement(StmtKind::branch(is_done, vec![leave], vec![])));
    }
    if it.kind == LoopKind::DoWhile {
        between_rounds.append(&mut before_round);
        it.kind = LoopKind::While;
    }
    if continues && !between_rounds.is_empty() {
        // `continue` would skip the end of the body, so these run at the start of every round but the first.
        let hint = module.symbols.intern("looped");
        let flag = module.generate(hint, TypeId::BOOL, Storage::Local);
        module[flag].initializer = Some(module.bool(false));
        let (looped, yes) = (module.variable(flag), module.bool(true));
        it.init.push(module.statement(StmtKind::Declare(flag)));
        it.step.push(module.statement(StmtKind::assign(looped, yes)));
        it.kind = LoopKind::For;
        before_round.insert(0, module.statement(StmtKind::branch(looped, take(&mut between_rounds), vec![])));
    }
    it.body.splice(0..0, before_round);
    it.body.append(&mut between_rounds);
}
