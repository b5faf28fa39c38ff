//! Statements: a tree that keeps the source's loops and switches.

use hachure_source::Span;

use crate::{Comments, ExprId, VariableId};

/// Statements in order. A block is a scope.
pub type Block = Vec<Stmt>;

/// A statement.
#[derive(Clone, Debug)]
pub struct Stmt {
    /// What it does.
    pub kind: StmtKind,
    /// The source that it came from.
    pub span: Span,
}

/// What a statement does.
#[derive(Clone, Debug)]
pub enum StmtKind {
    /// Comments and empty lines, where the source had them.
    Comments(Comments),
    /// Brings a local into scope, and evaluates its initializer if it has one.
    Declare(VariableId),
    /// Stores a value in a place of the same type.
    Assign {
        /// The place.
        target: ExprId,
        /// The whole new value: for `x += y` it is `x + y`, so that a pass meets every operator as an expression.
        value: ExprId,
        /// How the source wrote it. A printer follows this if `value` still is an operator on `target`.
        style: AssignStyle,
    },
    /// Evaluates a call for its effects.
    Evaluate(ExprId),
    /// A nested scope.
    Scope(Block),
    /// Runs the first arm whose condition holds. A chain of `else if`s is one statement, so its length costs no depth.
    If {
        /// At least one.
        arms: Vec<Arm>,
        /// What runs if no condition holds.
        otherwise: Block,
        /// The source's advice.
        hint: Option<Hint>,
    },
    /// Jumps to a case. A case that doesn't end in a jump falls into the next, and all cases share one scope.
    Switch {
        /// An integer scalar.
        selector: ExprId,
        /// In the source's order.
        cases: Vec<Case>,
        /// The source's advice.
        hint: Option<Hint>,
    },
    /// A loop.
    Loop(Box<Loop>),
    /// Leaves the innermost loop or switch.
    Break,
    /// Goes to the innermost loop's `step`, and from there to its `test`.
    Continue,
    /// Leaves the function.
    Return(Option<ExprId>),
    /// Ends the invocation and drops its fragment.
    Discard,
}

/// How an assignment was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AssignStyle {
    /// `x = y`.
    Plain,
    /// `x += y` and its kin.
    Compound,
    /// `++x` or `--x`.
    Prefix,
    /// `x++` or `x--`.
    Postfix,
}

/// Advice on how to compile a branch or loop, which changes no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hint {
    /// Evaluate both sides.
    Flatten,
    /// Really branch.
    Branch,
    /// Unroll, perhaps at most so often.
    Unroll(Option<u32>),
    /// Don't unroll.
    KeepLoop,
}

/// One `if` or `else if`.
#[derive(Clone, Debug)]
pub struct Arm {
    /// A scalar bool.
    pub condition: ExprId,
    /// What runs if it holds.
    pub body: Block,
}

/// One label of a switch, with the statements up to the next.
#[derive(Clone, Debug)]
pub struct Case {
    /// A constant of the selector's type, or none for `default`.
    pub label: Option<ExprId>,
    /// May be empty.
    pub body: Block,
    /// The label in the source.
    pub span: Span,
}

/// The keyword of a loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoopKind {
    /// `for`.
    For,
    /// `while`, which has no `init` or `step`.
    While,
    /// `do`, which has neither, and skips its `test` and `condition` the first time.
    DoWhile,
}

/// `init`, and then over and over: `test`, leave unless `condition`, `body`, `step`.
#[derive(Clone, Debug)]
pub struct Loop {
    /// Its keyword.
    pub kind: LoopKind,
    /// Runs once. What it declares is in scope in the rest of the loop.
    pub init: Block,
    /// What had to be hoisted out of the condition. What it declares is in scope there, and in `body` but for a `do`.
    pub test: Block,
    /// A scalar bool, or none to go on for ever.
    pub condition: Option<ExprId>,
    /// The body.
    pub body: Block,
    /// Runs after the body and on `continue`.
    pub step: Block,
    /// The source's advice.
    pub hint: Option<Hint>,
}

impl StmtKind {
    /// `target = value;`
    pub const fn assign(target: ExprId, value: ExprId) -> Self {
        Self::Assign { target, value, style: AssignStyle::Plain }
    }

    /// `if (condition) body else otherwise`.
    pub fn branch(condition: ExprId, body: Block, otherwise: Block) -> Self {
        Self::If { arms: vec![Arm { condition, body }], otherwise, hint: None }
    }

    /// Whether this is a `break`, `continue`, `return` or `discard`.
    pub const fn is_jump(&self) -> bool {
        matches!(self, Self::Break | Self::Continue | Self::Return(_) | Self::Discard)
    }

    /// Calls `visit` on each block directly inside.
    pub fn for_each_block<'a>(&'a self, mut visit: impl FnMut(&'a Block)) {
        match self {
            Self::Scope(block) => visit(block),
            Self::If { arms, otherwise, .. } => arms.iter().map(|arm| &arm.body).chain([otherwise]).for_each(visit),
            Self::Switch { cases, .. } => cases.iter().map(|case| &case.body).for_each(visit),
            Self::Loop(it) => [&it.init, &it.test, &it.body, &it.step].into_iter().for_each(visit),
            _ => {}
        }
    }

    /// Calls `visit` on each block directly inside, for changing.
    pub fn for_each_block_mut(&mut self, mut visit: impl FnMut(&mut Block)) {
        match self {
            Self::Scope(block) => visit(block),
            Self::If { arms, otherwise, .. } => {
                arms.iter_mut().map(|arm| &mut arm.body).chain([otherwise]).for_each(visit)
            }
            Self::Switch { cases, .. } => cases.iter_mut().map(|case| &mut case.body).for_each(visit),
            Self::Loop(it) => [&mut it.init, &mut it.test, &mut it.body, &mut it.step].into_iter().for_each(visit),
            _ => {}
        }
    }
}

/// The last statement of `block` that isn't a comment.
pub fn last_statement(block: &[Stmt]) -> Option<&Stmt> {
    block.iter().rfind(|statement| !matches!(statement.kind, StmtKind::Comments(_)))
}

/// Whether control can't run off the end of `block`. It errs towards `false`: loops and switches are taken to end.
pub fn always_jumps(block: &[Stmt]) -> bool {
    block.iter().rev().any(|statement| match &statement.kind {
        StmtKind::Scope(inner) => always_jumps(inner),
        StmtKind::If { arms, otherwise, .. } => {
            always_jumps(otherwise) && arms.iter().all(|arm| always_jumps(&arm.body))
        }
        kind => kind.is_jump(),
    })
}

/// Whether a `continue` in `block` belongs to a loop around it.
pub fn continues(block: &[Stmt]) -> bool {
    any_outside(block, |kind| matches!(kind, StmtKind::Continue), |kind| matches!(kind, StmtKind::Loop(_)))
}

/// Whether a `break` in `block` belongs to a loop or switch around it.
pub fn breaks(block: &[Stmt]) -> bool {
    let catches = |kind: &_| matches!(kind, StmtKind::Loop(_) | StmtKind::Switch { .. });
    any_outside(block, |kind| matches!(kind, StmtKind::Break), catches)
}

/// Whether `test` holds for a statement in `block` that no statement encloses for which `catches` holds.
fn any_outside(block: &[Stmt], test: fn(&StmtKind) -> bool, catches: fn(&StmtKind) -> bool) -> bool {
    block.iter().any(|statement| {
        let mut found = test(&statement.kind);
        if !catches(&statement.kind) {
            statement.kind.for_each_block(|inner| found = found || any_outside(inner, test, catches));
        }
        found
    })
}
