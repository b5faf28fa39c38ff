//! Statements that several passes make up.

use hachure_ir::{
    AssignStyle, BinaryOp, Block, Case, Constructs, Editor, ExprId, ExprKind, Flags, Hint, Loop, LoopKind, Module,
    Scalar, Stmt, StmtKind, Storage, TypeId, VariableId,
};
use rustc_hash::FxHashSet;

/// The index of a loop that is yet to be made.
#[derive(Clone, Copy)]
pub(crate) struct Counter {
    variable: VariableId,
    scalar: Scalar,
    /// Its value, for the body.
    pub index: ExprId,
    /// What each round adds to it.
    pub step: u32,
    pub hint: Option<Hint>,
}

impl Counter {
    /// An `int i`.
    pub fn new(module: &mut Module) -> Self {
        Self::named(module, "i", Scalar::I32)
    }

    pub fn named(module: &mut Module, name: &str, scalar: Scalar) -> Self {
        let name = module.symbols.intern(name);
        let variable = module.generate(name, TypeId::of(scalar), Storage::Local);
        module[variable].initializer = Some(module.number(0.0, scalar));
        Self { variable, scalar, index: module.variable(variable), step: 1, hint: None }
    }

    /// `for (int i = 0; i < count; i++) body`. Every target has loops of this form.
    pub fn repeat(self, module: &mut Module, count: u32, body: Block) -> Stmt {
        let [count, step] = [count, self.step].map(|number| module.number(number.into(), self.scalar));
        let style = if self.step == 1 { AssignStyle::Postfix } else { AssignStyle::Compound };
        let value = module.binary(BinaryOp::Add, self.index, step);
        module.usage.constructs |= Constructs::LOOP;
        let counted = Loop {
            kind: LoopKind::For,
            init: vec![module.statement(StmtKind::Declare(self.variable))],
            test: Block::new(),
            condition: Some(module.binary(BinaryOp::Less, self.index, count)),
            body,
            step: vec![module.statement(StmtKind::Assign { target: self.index, value, style })],
            hint: self.hint,
        };
        module.statement(StmtKind::Loop(Box::new(counted)))
    }
}

/// Declares a new `bool` that starts out false.
pub(crate) fn flag(editor: &mut Editor<'_>, name: &str) -> ExprId {
    let name = editor.symbols.intern(name);
    let flag = editor.generate(name, TypeId::BOOL, Storage::Local);
    editor[flag].initializer = Some(editor.bool(false));
    editor.emit(StmtKind::Declare(flag));
    editor.variable(flag)
}

/// Assigns to a variable what was its initializer. A list, or a call with effects, goes through a temporary.
pub(crate) fn assignment(module: &mut Module, id: VariableId, mut value: ExprId) -> Block {
    let mut steps = Block::new();
    if module[value].has_effects() || !module.ty(value).is_numeric() {
        let temporary = module.temporary(value);
        steps.push(module.statement(StmtKind::Declare(temporary)));
        value = module.variable(temporary);
    }
    let target = module.variable(id);
    steps.push(module.statement(StmtKind::assign(target, value)));
    steps
}

/// Takes out the declarations of the locals that a later case uses, and leaves assignments in their places.
pub(crate) fn take_shared_locals(module: &mut Module, cases: &mut [Case]) -> Block {
    let declares = |case: &Case| case.body.iter().any(|statement| matches!(statement.kind, StmtKind::Declare(_)));
    if !cases.iter().rev().skip(1).any(declares) {
        return Block::new();
    }
    let (mut used_later, mut shared) = (FxHashSet::default(), Vec::new());
    for case in cases.iter_mut().rev() {
        let mut taken = Block::new();
        case.body.retain_mut(|statement| match statement.kind {
            StmtKind::Declare(id) if used_later.contains(&id) => {
                taken.push(statement.clone());
                module[id].qualifiers.flags -= Flags::IMMUTABLE;
                let is_constant = module[id].storage == Storage::Constant;
                let Some(value) = module[id].initializer.take_if(|_| !is_constant) else { return false };
                let mut steps = assignment(module, id, value);
                statement.kind = if steps.len() == 1 { steps.remove(0).kind } else { StmtKind::Scope(steps) };
                true
            }
            _ => true,
        });
        shared.push(taken);
        module.walk_block(&case.body, &mut |expr| {
            if let ExprKind::Variable(id) = module[expr].kind {
                used_later.insert(id);
            }
        });
    }
    shared.into_iter().rev().flatten().collect()
}

/// Turns each `continue` in `block` for a loop around it into setting a flag and a `break`.
pub(crate) fn divert_continues(module: &mut Module, block: &mut Block, flag: ExprId) {
    for at in 0..block.len() {
        match &mut block[at].kind {
            StmtKind::Continue => {
                block.truncate(at);
                let set = StmtKind::assign(flag, module.bool(true));
                return block.extend([set, StmtKind::Break].map(|kind| module.statement(kind)));
            }
            StmtKind::Loop(_) | StmtKind::Switch { .. } => {}
            kind => kind.for_each_block_mut(|inner| divert_continues(module, inner, flag)),
        }
    }
}
