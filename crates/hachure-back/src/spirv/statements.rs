//! Statements, as structured control flow.

use hachure_ir::{Arm, Case, ExprId, Flags, Hint, Loop, LoopKind, Scalar, Stmt, StmtKind, Storage, TypeId, VariableId};
use hachure_ir::{Literal, VulkanVersion};
use smallvec::SmallVec;
use spirv::{LoopControl, Op, SelectionControl};

use super::{
    Writer,
    binary::{Id, Words},
    constants::literal_words,
};

/// The most `else if`s that are nested. SPIR-V limits the depth, so a longer chain goes on after them.
const LONGEST_CHAIN: usize = 32;

fn selection_control(hint: Option<Hint>) -> u32 {
    match hint {
        Some(Hint::Flatten) => SelectionControl::FLATTEN.bits(),
        Some(Hint::Branch) => SelectionControl::DONT_FLATTEN.bits(),
        _ => 0,
    }
}

fn loop_control(hint: Option<Hint>) -> u32 {
    match hint {
        Some(Hint::Unroll(_)) => LoopControl::UNROLL.bits(),
        Some(Hint::KeepLoop) => LoopControl::DONT_UNROLL.bits(),
        _ => 0,
    }
}

impl Writer<'_> {
    pub(super) fn begin_block(&mut self, label: Id) {
        self.perform(Op::Label, &[label]);
        self.function.block = Some(label);
    }

    pub(super) fn end_block(&mut self, op: Op, operands: &[u32]) {
        self.perform(op, operands);
        self.function.block = None;
    }

    /// Jumps to `target`, unless the block has ended. Returns the block that jumps.
    pub(super) fn branch(&mut self, target: Id) -> Option<Id> {
        let from = self.function.block?;
        self.end_block(Op::Branch, &[target]);
        Some(from)
    }

    /// Goes on in a block that runs if `condition` holds. Otherwise control goes to `other`, which may be `merge`.
    pub(super) fn begin_selection(&mut self, condition: Id, other: Id, merge: Id, hint: Option<Hint>) {
        let taken = self.out.id();
        self.perform(Op::SelectionMerge, &[merge, selection_control(hint)]);
        self.end_block(Op::BranchConditional, &[condition, taken, other]);
        self.begin_block(taken);
    }

    pub(super) fn statements(&mut self, block: &[Stmt]) {
        for statement in block {
            match statement.kind {
                StmtKind::Comments(_) => {}
                _ if self.function.block.is_some() => {
                    self.span = statement.span;
                    self.mark_line();
                    self.statement(&statement.kind);
                }
                // It never runs, but later cases of a switch see the variable.
                StmtKind::Declare(id) => _ = self.declare(id),
                _ => {}
            }
        }
    }

    /// Brings a local into being, and returns whether it needs initializing.
    fn declare(&mut self, id: VariableId) -> bool {
        let is_variable = self.module[id].storage != Storage::Constant || self.bind_constant(id);
        if is_variable {
            self.declare_local(id);
        }
        is_variable
    }

    /// Stores the initializer of a variable, if it has one.
    pub(super) fn initialize(&mut self, id: VariableId) {
        if let Some(value) = self.module[id].initializer {
            let value = self.value_with(value, self.module[id].is(Flags::PRECISE));
            let place = self.variable_place(id);
            self.store(&place, value);
        }
    }

    fn value_with(&mut self, expr: ExprId, precise: bool) -> Id {
        self.function.precise = precise;
        let value = self.value(expr);
        self.function.precise = false;
        value
    }

    fn statement(&mut self, statement: &StmtKind) {
        let module = self.module;
        match *statement {
            StmtKind::Comments(_) => {}
            StmtKind::Declare(id) => {
                if self.declare(id) {
                    self.initialize(id);
                }
            }
            StmtKind::Assign { target, value, .. } => {
                let precise = module.root_variable(target).is_some_and(|id| module[id].is(Flags::PRECISE));
                let (place, value) = (self.place(target), self.value_with(value, precise));
                self.store(&place, value);
            }
            StmtKind::Evaluate(expr) => _ = self.value(expr),
            StmtKind::Scope(ref block) => self.statements(block),
            StmtKind::If { ref arms, ref otherwise, hint } if arms.len() > LONGEST_CHAIN => {
                self.long_chain(arms, otherwise, hint);
            }
            StmtKind::If { ref arms, ref otherwise, hint } => {
                let mut rest = |this: &mut Self| this.statements(otherwise);
                self.chain(arms, hint, if otherwise.is_empty() { None } else { Some(&mut rest) });
            }
            StmtKind::Switch { selector, ref cases, hint } => self.switch(selector, cases, hint),
            StmtKind::Loop(ref it) => self.repetition(it),
            StmtKind::Break => _ = self.branch(self.function.break_target),
            StmtKind::Continue => _ = self.branch(self.function.continue_target),
            StmtKind::Return(value) => {
                let value = value.map(|value| self.value_with(value, self.function.precise_result));
                self.leave(value);
            }
            StmtKind::Discard if self.vulkan >= VulkanVersion::V1_3 => self.end_block(Op::TerminateInvocation, &[]),
            StmtKind::Discard => self.end_block(Op::Kill, &[]),
        }
    }

    /// Runs the first of `arms` whose condition holds, or else what `otherwise` writes.
    fn chain(&mut self, arms: &[Arm], hint: Option<Hint>, otherwise: Option<&mut dyn FnMut(&mut Self)>) {
        // Each merge block, and whether anything but the `else` leads to it.
        let mut merges = SmallVec::<[(Id, bool); 4]>::new();
        for (at, arm) in arms.iter().enumerate() {
            let (condition, merge) = (self.value(arm.condition), self.out.id());
            let other = if at + 1 < arms.len() || otherwise.is_some() { self.out.id() } else { merge };
            self.begin_selection(condition, other, merge, hint);
            self.statements(&arm.body);
            merges.push((merge, self.branch(merge).is_some() || other == merge));
            if other != merge {
                self.begin_block(other);
            }
        }
        if let Some(write) = otherwise {
            write(self);
        }
        for (merge, is_reached) in merges.into_iter().rev() {
            let is_reached = self.branch(merge).is_some() || is_reached;
            self.begin_block(merge);
            if !is_reached {
                self.end_block(Op::Unreachable, &[]);
            }
        }
    }

    /// Writes a chain in pieces. A flag tells each piece that no arm of the one before has run.
    fn long_chain(&mut self, arms: &[Arm], otherwise: &[Stmt], hint: Option<Hint>) {
        let flag = self.scratch(TypeId::BOOL);
        let [no, yes] = [false, true].map(|value| self.literal(Literal::bool(value), Scalar::Bool));
        self.store(&flag, yes);
        for piece in arms.chunks(LONGEST_CHAIN).map(Some).chain([None]) {
            let (undecided, merge) = (self.load(&flag), self.out.id());
            self.begin_selection(undecided, merge, merge, None);
            self.store(&flag, no);
            match piece {
                Some(arms) => self.chain(arms, hint, Some(&mut |this| this.store(&flag, yes))),
                None => self.statements(otherwise),
            }
            self.branch(merge);
            self.begin_block(merge);
        }
    }

    fn switch(&mut self, selector: ExprId, cases: &[Case], hint: Option<Hint>) {
        let scalar = self.module.ty(selector).scalar().unwrap_or(Scalar::I32);
        let (value, merge) = (self.value(selector), self.out.id());
        self.limit(cases.len(), 16_383, "cases in a switch");
        let is_empty = |case: &Case| hachure_ir::last_statement(&case.body).is_none();
        // An empty case shares the label of what follows it.
        let mut labels = vec![merge; cases.len() + 1];
        for (at, case) in cases.iter().enumerate().rev() {
            labels[at] = if is_empty(case) && at + 1 < cases.len() { labels[at + 1] } else { self.out.id() };
        }
        let mut operands = Words::from_slice(&[value, merge]);
        for (case, &label) in cases.iter().zip(&labels) {
            match case.label.map(|it| self.evaluator.evaluate(it).and_then(|it| it.as_scalar())) {
                Some(value) => {
                    operands.extend(literal_words(value.unwrap_or(Literal::ZERO), scalar).into_iter().chain([label]))
                }
                None => operands[1] = label,
            }
        }
        self.perform(Op::SelectionMerge, &[merge, selection_control(hint)]);
        self.end_block(Op::Switch, &operands);
        let outer = std::mem::replace(&mut self.function.break_target, merge);
        for (case, labels) in cases.iter().zip(labels.windows(2)).filter(|(_, labels)| labels[0] != labels[1]) {
            self.begin_block(labels[0]);
            self.statements(&case.body);
            self.branch(labels[1]);
        }
        self.function.break_target = outer;
        self.begin_block(merge);
    }

    /// Starts a loop, and returns the labels of its header, its continue target and its merge block.
    fn begin_loop(&mut self, hint: Option<Hint>) -> [Id; 3] {
        let [header, first, next, merge] = [(); 4].map(|()| self.out.id());
        self.branch(header);
        self.begin_block(header);
        self.perform(Op::LoopMerge, &[merge, next, loop_control(hint)]);
        self.branch(first);
        self.begin_block(first);
        [header, next, merge]
    }

    fn break_unless(&mut self, condition: Id, merge: Id) {
        let body = self.out.id();
        self.end_block(Op::BranchConditional, &[condition, body, merge]);
        self.begin_block(body);
    }

    fn repetition(&mut self, it: &Loop) {
        self.statements(&it.init);
        let [header, next, merge] = self.begin_loop(it.hint);
        let test = |this: &mut Self| {
            this.statements(&it.test);
            it.condition.filter(|_| this.function.block.is_some()).map(|condition| this.value(condition))
        };
        let frame = &mut self.function;
        let outer = (frame.break_target, frame.continue_target);
        (frame.break_target, frame.continue_target) = (merge, next);
        if it.kind != LoopKind::DoWhile
            && let Some(condition) = test(self)
        {
            self.break_unless(condition, merge);
        }
        self.statements(&it.body);
        self.branch(next);
        self.begin_block(next);
        self.statements(&it.step);
        match (it.kind == LoopKind::DoWhile).then(|| test(self)).flatten() {
            Some(condition) => self.end_block(Op::BranchConditional, &[condition, header, merge]),
            None => _ = self.branch(header),
        }
        (self.function.break_target, self.function.continue_target) = outer;
        self.begin_block(merge);
    }

    /// Writes a loop over the elements of an array of type `ty`. `body` is given the index.
    pub(super) fn for_each_index(&mut self, ty: TypeId, body: &mut dyn FnMut(&mut Self, Id)) {
        let Some(length) = self.signed_length(ty) else {
            self.needs_direct3d("the whole value of an array whose length is up to the host");
            return;
        };
        let (counter, zero, one) =
            (self.scratch(TypeId::INT), self.number(0, TypeId::INT), self.number(1, TypeId::INT));
        self.store(&counter, zero);
        let [header, next, merge] = self.begin_loop(None);
        let index = self.load(&counter);
        let is_inside = self.emit(Op::SLessThan, TypeId::BOOL, &[index, length]);
        self.break_unless(is_inside, merge);
        body(self, index);
        self.branch(next);
        self.begin_block(next);
        let index = self.load(&counter);
        let following = self.emit(Op::IAdd, TypeId::INT, &[index, one]);
        self.store(&counter, following);
        self.branch(header);
        self.begin_block(merge);
    }
}
