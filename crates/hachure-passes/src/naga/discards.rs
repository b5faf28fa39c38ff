//! In WGSL and MSL an invocation runs on after a `discard`, so it could stay for ever in a loop that it was never
//! meant to go round again. A flag takes it out of such loops.

use hachure_ir::{
    Block, Constructs, Editor, ExprId, ExprKind, FunctionId, Item, Module, Operands, Rewrite, Stage, Stmt, StmtKind,
    Storage, TextureOp, TypeId, for_each_statement, intrinsic::Traits,
};
use hachure_source::Result;

use crate::{Lowering, scan};

pub(super) fn run(lowering: &mut Lowering) -> Result<()> {
    let module = &mut *lowering.module;
    if module.stage != Stage::Fragment || !module.usage.has(Constructs::LOOP) {
        return Ok(());
    }
    let discarding = discarding_functions(module);
    if !discarding.contains(&true) {
        return Ok(());
    }
    let mut pass = Guards {
        discarding,
        // Where neighbours may count on its results, a discarded invocation leaves no loop that it needn't.
        is_needed_as_helper: scan::any_expression(module, |expr| involves_neighbours(module, expr)),
        flag: None,
    };
    let mut has_any = false;
    for function in module.definitions() {
        for_each_statement(&module[function].body, &mut |it| has_any = has_any || pass.needs_guard(module, it));
    }
    if !has_any {
        return Ok(());
    }
    let name = module.symbols.intern("discarded");
    let flag = module.generate(name, TypeId::BOOL, Storage::Private);
    module[flag].initializer = Some(module.bool(false));
    module.items.insert(0, Item::Variable(flag));
    pass.flag = Some(module.variable(flag));
    module.rewrite(&mut pass)
}

fn involves_neighbours(module: &Module, expr: ExprId) -> bool {
    match module[expr].kind {
        ExprKind::Intrinsic(op, _) => op.is(Traits::CONVERGENT),
        ExprKind::Texture(TextureOp::Sample, operands, _) => {
            !operands.intersects(Operands::LEVEL | Operands::GRADIENT_X)
        }
        _ => false,
    }
}

/// By function, whether a call of it may discard.
fn discarding_functions(module: &Module) -> Vec<bool> {
    let (mut pending, mut calls) = (Vec::new(), Vec::<(FunctionId, FunctionId)>::new());
    for function in module.definitions() {
        for_each_statement(&module[function].body, &mut |statement| {
            pending.extend(matches!(statement.kind, StmtKind::Discard).then_some(function));
            calls.extend(callee(module, statement).map(|callee| (callee, function)));
        });
    }
    calls.sort_unstable();
    let mut discarding = vec![false; module.functions.len()];
    while let Some(function) = pending.pop() {
        if !std::mem::replace(&mut discarding[function.index()], true) {
            let from = &calls[calls.partition_point(|it| it.0 < function)..];
            pending.extend(from.iter().take_while(|it| it.0 == function).map(|it| it.1));
        }
    }
    discarding
}

/// The function that `statement` calls, if a call is all that it evaluates, as one with effects always is.
fn callee(module: &Module, statement: &Stmt) -> Option<FunctionId> {
    let root = match statement.kind {
        StmtKind::Evaluate(root) => root,
        StmtKind::Declare(id) => module[id].initializer?,
        _ => return None,
    };
    if let ExprKind::Call(function, _) = module[root].kind { Some(function) } else { None }
}

struct Guards {
    discarding: Vec<bool>,
    is_needed_as_helper: bool,
    flag: Option<ExprId>,
}

impl Guards {
    fn needs_guard(&self, module: &Module, statement: &Stmt) -> bool {
        let StmtKind::Loop(it) = &statement.kind else { return false };
        let mut calls_discard = false;
        for block in [&it.test, &it.body, &it.step] {
            for_each_statement(block, &mut |inner| {
                calls_discard |= callee(module, inner).is_some_and(|id| self.discarding[id.index()]);
            });
        }
        // An earlier `discard` may be what rules out the values on which a loop doesn't end.
        calls_discard || !self.is_needed_as_helper && !crate::downlevel::is_counted(module, it)
    }
}

impl Rewrite for Guards {
    fn statement(&mut self, editor: &mut Editor<'_>, mut statement: Stmt) -> Result<()> {
        let (needs_guard, Some(flag)) = (self.needs_guard(editor, &statement), self.flag) else { return Ok(()) };
        match &mut statement.kind {
            StmtKind::Discard => {
                let yes = editor.bool(true);
                editor.emit(StmtKind::assign(flag, yes));
            }
            StmtKind::Loop(it) if needs_guard => {
                let leave = vec![editor.statement(StmtKind::Break)];
                it.body.insert(0, editor.statement(StmtKind::branch(flag, leave, Block::new())));
            }
            _ => {}
        }
        editor.push(statement);
        Ok(())
    }
}
