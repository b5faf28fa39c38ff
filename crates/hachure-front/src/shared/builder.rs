//! Hoisting effects out of expressions, with a temporary only where the order of evaluation needs one.
//!
//! Parsing an operand may emit statements. An operand parsed *earlier* is pure, and so would be evaluated after them:
//! take a [`Mark`] after it, and [`Core::settle`] it once the later operands are done.

use hachure_ir::{
    AssignStyle, BinaryOp, Block, Expr, ExprId, ExprKind, Flags, Item, Op, Stmt, StmtKind, Storage, TypeId, VariableId,
    Writes, for_each_statement,
};

use super::Core;

/// A point among the statements emitted so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark(usize);

impl Core<'_> {
    /// The point after the last statement.
    #[inline]
    pub fn mark(&self) -> Mark {
        Mark(self.statements.len())
    }

    /// Adds a statement at the module's present span.
    #[inline]
    pub fn emit(&mut self, kind: StmtKind) {
        self.statements.push(self.module.statement(kind));
    }

    /// Takes out the statements since `mark`.
    #[inline]
    pub fn take(&mut self, mark: Mark) -> Block {
        self.statements.drain(mark.0..).collect()
    }

    /// Adds statements that were taken out.
    pub fn put_back(&mut self, block: Block) {
        self.statements.extend(block);
    }

    /// A new temporary with the value that `value` has now.
    pub fn capture(&mut self, value: ExprId) -> ExprId {
        let span = self.module[value].span;
        let outer = std::mem::replace(&mut self.module.span, span);
        let temporary = self.module.temporary(value);
        self.emit(StmtKind::Declare(temporary));
        let captured = self.module.variable(temporary);
        self.module.span = outer;
        captured
    }

    /// Like [`Self::capture`], with a hint for the temporary's name.
    pub fn named(&mut self, hint: &str, value: ExprId) -> ExprId {
        let captured = self.capture(value);
        if let ExprKind::Variable(temporary) = self.module[captured].kind {
            self.module[temporary].name = self.module.symbols.intern(hint);
        }
        captured
    }

    /// An expression for `value` that may be used several times without computing it again.
    pub fn bind(&mut self, value: ExprId) -> ExprId {
        let expr = self.module[value];
        match () {
            _ if self.module.is_simple(value) || self.module.is_opaque(expr.ty) => value,
            _ if expr.is_constant() && expr.depth > 2 => self.module.fold(value).unwrap_or(value),
            _ if expr.is_constant_or_specialized() => value,
            _ => self.capture(value),
        }
    }

    /// Declares a new local with no value.
    pub fn local(&mut self, hint: &str, ty: TypeId) -> VariableId {
        let hint = self.module.symbols.intern(hint);
        let local = self.module.generate(hint, ty, Storage::Local);
        self.emit(StmtKind::Declare(local));
        local
    }

    /// Keeps an expression shallow enough to recurse over. Call it wherever a loop builds on its last result.
    #[inline]
    pub fn limit_depth(&mut self, value: ExprId) -> ExprId {
        if self.module[value].depth < Expr::MAX_DEPTH {
            return value;
        }
        let folded = self.module[value].is_constant().then(|| self.module.fold(value)).flatten();
        folded.unwrap_or_else(|| self.capture(value))
    }

    /// `value` as it was at `mark`, whatever the statements since then change. Later marks are stale afterwards.
    #[inline]
    pub fn settle(&mut self, value: ExprId, mark: Mark) -> ExprId {
        let mut operand = [value];
        self.settle_all(&mut operand, &[mark], |_| false);
        operand[0]
    }

    /// Like [`Self::settle`] for a place: it goes on naming the same thing.
    #[inline]
    pub fn settle_place(&mut self, place: ExprId, mark: Mark) -> ExprId {
        let mut operand = [place];
        self.settle_all(&mut operand, &[mark], |_| true);
        operand[0]
    }

    /// Settles operands that were parsed from left to right, each with the mark taken after it.
    #[inline]
    pub fn settle_all(&mut self, operands: &mut [ExprId], marks: &[Mark], is_place: impl Fn(usize) -> bool) {
        if marks.first().is_some_and(|&first| first != self.mark()) {
            self.settle_hoisted(operands, marks, &is_place);
        }
    }

    fn settle_hoisted(&mut self, operands: &mut [ExprId], marks: &[Mark], is_place: &dyn Fn(usize) -> bool) {
        // The later statements are set aside, last first, so that a temporary is added at the end.
        let (mut writes, mut later) = (Writes::default(), Vec::new());
        for (at, (operand, mark)) in operands.iter_mut().zip(marks).enumerate().rev() {
            let more = Writes::of(self.module, &self.statements[mark.0..]);
            writes.locals.extend(more.locals);
            writes.globals |= more.globals;
            later.extend(self.statements.drain(mark.0..).rev());
            if is_place(at) || self.module.is_opaque(self.module.ty(*operand)) {
                *operand = self.freeze_indices(*operand, &writes);
            } else if writes.affect(self.module, *operand) {
                *operand = self.capture(*operand);
            }
        }
        self.statements.extend(later.into_iter().rev());
    }

    /// Moves the indices in `place` that `writes` affect into temporaries.
    fn freeze_indices(&mut self, place: ExprId, writes: &Writes) -> ExprId {
        let Expr { kind: old, ty, .. } = self.module[place];
        let frozen = |core: &mut Self, index| {
            if writes.affect(core.module, index) { core.capture(index) } else { index }
        };
        let kind = match old {
            ExprKind::Index(base, index) => {
                let index = frozen(self, index);
                ExprKind::Index(self.freeze_indices(base, writes), index)
            }
            ExprKind::Intrinsic(Op::BytesAt, list) => {
                let [buffer, offset] = self.module[list] else { return place };
                let offset = frozen(self, offset);
                let buffer = self.freeze_indices(buffer, writes);
                ExprKind::Intrinsic(Op::BytesAt, self.module.list(&[buffer, offset]))
            }
            ExprKind::Member(base, index) => ExprKind::Member(self.freeze_indices(base, writes), index),
            ExprKind::Swizzle(base, swizzle) => ExprKind::Swizzle(self.freeze_indices(base, writes), swizzle),
            _ => old,
        };
        if kind == old { place } else { self.module.rebuild(place, kind, ty) }
    }

    /// Emits a store, and returns the value of the assignment as an expression.
    #[inline]
    pub fn assign(&mut self, mut target: ExprId, value: ExprId, style: AssignStyle) -> ExprId {
        // The result reads the place again, so in `a[a[0]] = x` the index must outlast the store.
        if self.module[target].depth > 0 && self.may_move_itself(target) {
            let mut writes = Writes::default();
            writes.add_place(self.module, target);
            target = self.freeze_indices(target, &writes);
        }
        self.emit(StmtKind::Assign { target, value, style });
        target
    }

    /// Whether a store to `place` may change its own indices.
    fn may_move_itself(&self, place: ExprId) -> bool {
        let root = self.module.root_variable(place);
        let is_global = root.is_none_or(|id| !self.module[id].storage.is_in_function());
        let mut uses = 0;
        self.module.any(place, &mut |part| match self.module[part].kind {
            ExprKind::Variable(id) if root == Some(id) => {
                uses += 1;
                uses > 1
            }
            // No store changes a length, so this takes back the mention that is about to be counted.
            ExprKind::Length(array) if self.module.root_variable(array) == root => {
                uses -= 1;
                false
            }
            ExprKind::Call(..) => is_global,
            _ => false,
        })
    }

    /// `++` or `--` on a numeric place, as `op` is `Add` or `Subtract`. Returns its value.
    pub fn step(&mut self, place: ExprId, op: BinaryOp, style: AssignStyle) -> ExprId {
        let old = (style == AssignStyle::Postfix).then(|| self.capture(place));
        let one = self.module.number(1.0, self.module.ty(place).scalar().unwrap_or(hachure_ir::Scalar::I32));
        let value = self.module.binary(op, place, one);
        let new = self.assign(place, value, style);
        old.unwrap_or(new)
    }

    /// The value of a call of any kind. One that has effects, or no value, becomes a statement here.
    #[inline]
    pub fn hoist(&mut self, call: ExprId) -> ExprId {
        let Expr { kind, ty, span, .. } = self.module[call];
        if let (ExprKind::Call(callee, _), Some(caller)) = (kind, self.function) {
            self.calls.push((caller, callee, span));
        }
        if ty == TypeId::VOID {
            self.emit(StmtKind::Evaluate(call));
            self.void()
        } else if self.module[call].has_effects() {
            self.capture(call)
        } else {
            call
        }
    }

    /// What stands for the value of a `void` expression. It never ends up in a statement.
    pub fn void(&mut self) -> ExprId {
        self.module.add(ExprKind::String(hachure_source::Symbol::EMPTY), TypeId::VOID)
    }

    /// The position since `mark` of the statement that declares `value`, if that is a temporary.
    fn declaration_of(&self, value: ExprId, mark: Mark) -> Option<(usize, VariableId)> {
        let ExprKind::Variable(id) = self.module[value].kind else { return None };
        let declares = |statement: &Stmt| matches!(statement.kind, StmtKind::Declare(declared) if declared == id);
        let position = self.statements[mark.0..].iter().rposition(declares)?;
        self.module[id].is(Flags::GENERATED).then_some((mark.0 + position, id))
    }

    /// Says that nothing uses `value`, an expression parsed since `mark`, so that it needs no temporary.
    #[inline]
    pub fn ignore(&mut self, value: ExprId, mark: Mark) {
        let Some((position, id)) = self.declaration_of(value, mark) else { return };
        let mut used = false;
        self.module.walk_block(&self.statements[position + 1..], &mut |part| {
            used |= self.module[part].kind == ExprKind::Variable(id)
        });
        match self.module[id].initializer {
            _ if used => {}
            Some(call) if self.module[call].has_effects() => self.statements[position].kind = StmtKind::Evaluate(call),
            _ => drop(self.statements.remove(position)),
        }
    }

    /// The initializer for a local whose value is `value`: the call itself, if that was the last thing hoisted.
    #[inline]
    pub fn adopt(&mut self, value: ExprId, mark: Mark) -> ExprId {
        match self.declaration_of(value, mark).map(|(position, id)| (position, self.module[id].initializer)) {
            Some((position, Some(initializer))) if position + 1 == self.statements.len() => {
                self.statements.pop();
                initializer
            }
            _ => value,
        }
    }

    /// `left && right` or `left || right` on scalar bools, where `right` was parsed after `mark`.
    pub fn short_circuit(&mut self, op: BinaryOp, left: ExprId, right: ExprId, mark: Mark) -> ExprId {
        if mark == self.mark() {
            return self.module.binary(op, left, right);
        }
        let mut body = self.take(mark);
        let result = self.capture(left);
        body.push(self.module.statement(StmtKind::assign(result, right)));
        let condition = if op == BinaryOp::And { result } else { self.module.not(result) };
        self.emit(StmtKind::branch(condition, body, Vec::new()));
        result
    }

    /// `condition ? accept : reject`, where each side comes with the statements that were hoisted out of it.
    pub fn choose(&mut self, condition: ExprId, mut accept: (Block, ExprId), mut reject: (Block, ExprId)) -> ExprId {
        let ty = self.module.ty(accept.1);
        let result = if ty == TypeId::VOID {
            self.void()
        } else if accept.0.is_empty() && reject.0.is_empty() {
            return self.module.select(condition, accept.1, reject.1);
        } else {
            let local = self.local("choice", ty);
            self.module[local].qualifiers.precision =
                self.module[accept.1].precision.max(self.module[reject.1].precision);
            let result = self.module.variable(local);
            for (block, value) in [&mut accept, &mut reject] {
                block.push(self.module.statement(StmtKind::assign(result, *value)));
            }
            result
        };
        self.emit(StmtKind::branch(condition, accept.0, reject.0));
        result
    }

    /// Lists a private global among the items. Outside functions, statements are the start-up code that runs before
    /// the entry point; once there is any, later initializers join it so as to keep their order.
    pub fn declare_private(&mut self, id: VariableId) {
        self.module.items.push(Item::Variable(id));
        if self.function.is_none()
            && !self.statements.is_empty()
            && let Some(value) = self.module[id].initializer.filter(|&value| !self.module[value].is_constant())
        {
            self.module[id].initializer = None;
            self.module[id].qualifiers.flags.remove(Flags::IMMUTABLE);
            let target = self.module.variable(id);
            self.emit(StmtKind::assign(target, value));
        }
    }

    /// Puts the start-up code in front of the entry point's body. Call it once, when the module has its entry point.
    pub fn place_start_up_code(&mut self) {
        let start_up = self.take(Mark(0));
        self.module.prepend_to_entry(start_up);
    }

    /// Whether a `return` has been emitted in the function being read.
    pub fn has_returned(&self) -> bool {
        Self::returns(&self.statements)
    }

    /// Whether `block` has a `return` anywhere.
    pub fn returns(block: &[Stmt]) -> bool {
        let mut found = false;
        for_each_statement(block, &mut |statement| found |= matches!(statement.kind, StmtKind::Return(_)));
        found
    }
}
