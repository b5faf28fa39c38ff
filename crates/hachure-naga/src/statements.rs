//! Statements.

use hachure_ir::{
    Arm, Case, ExprId, Loop, LoopKind, Scalar, Stmt, StmtKind, Storage, TypeId, VariableId, always_jumps,
    last_statement,
};
use hachure_source::Result;
use naga::{BinaryOperator, Expression, Handle, Statement, SwitchCase, SwitchValue};

use crate::{expressions::ResultIs, function::Body};

/// naga nests each `else if` in the one before, so a longer chain than this is written with a flag.
const MOST_NESTED_ARMS: usize = 16;

impl Body<'_, '_> {
    pub(crate) fn statements(&mut self, block: &[Stmt]) -> Result<()> {
        for statement in block {
            self.statement(statement)?;
            if statement.kind.is_jump() {
                break;
            }
        }
        Ok(())
    }

    fn statement(&mut self, statement: &Stmt) -> Result<()> {
        self.span = statement.span;
        match &statement.kind {
            StmtKind::Comments(_) => {}
            StmtKind::Declare(id) => self.declare(*id)?,
            StmtKind::Assign { target, value, .. } => {
                let (value, place) = (self.value(*value)?, self.writable_place(*target)?);
                self.write(place, value)?;
            }
            StmtKind::Evaluate(call) => _ = self.evaluate_for(*call, ResultIs::Dropped)?,
            StmtKind::Scope(block) => self.statements(block)?,
            StmtKind::If { arms, otherwise, .. } if arms.len() > MOST_NESTED_ARMS => {
                self.long_chain(arms, otherwise)?
            }
            StmtKind::If { arms, otherwise, .. } => self.chain(arms, otherwise)?,
            StmtKind::Switch { selector, cases, .. } => self.switch(*selector, cases)?,
            StmtKind::Loop(it) => self.repeat(it)?,
            StmtKind::Break => self.push(Statement::Break),
            StmtKind::Continue => self.push(Statement::Continue),
            StmtKind::Return(value) => {
                value.map(|value| self.value(value)).transpose().and_then(|value| self.leave(value))?
            }
            StmtKind::Discard => {
                self.push(Statement::Kill);
                // WGSL goes on after a `discard`, and this one may be all that ends a loop.
                if self.loops > 0 {
                    self.leave(None)?;
                }
            }
        }
        Ok(())
    }

    fn declare(&mut self, id: VariableId) -> Result<()> {
        let variable = &self.source[id];
        match (variable.storage, variable.initializer, self.converter.facts[id].is_shared_by_cases) {
            (Storage::Constant, ..) => self.converter.declare_constant(id),
            (_, Some(value), true) => {
                let (value, pointer) =
                    (self.value(value)?, self.pointer_to(id).ok_or_else(|| self.lacks("this variable"))?);
                self.store(pointer, value);
                Ok(())
            }
            (_, None, true) => Ok(()),
            (_, Some(value), false) => self.value(value).and_then(|value| self.bind(id, value)),
            (_, None, false) => self.allocate(id).map(drop),
        }
    }

    fn chain(&mut self, arms: &[Arm], otherwise: &[Stmt]) -> Result<()> {
        let Some((arm, rest)) = arms.split_first() else { return self.statements(otherwise) };
        let condition = self.value(arm.condition)?;
        self.branch(condition, |this| this.statements(&arm.body), |this| this.chain(rest, otherwise))
    }

    fn long_chain(&mut self, arms: &[Arm], otherwise: &[Stmt]) -> Result<()> {
        let pointer = self.local(Some("undecided".into()), TypeId::BOOL)?;
        let set = |this: &mut Self, value| this.number(value, TypeId::BOOL).map(|value| this.store(pointer, value));
        set(self, 1)?;
        for arm in arms {
            let undecided = self.add(Expression::Load { pointer });
            let test = |this: &mut Self| {
                let condition = this.value(arm.condition)?;
                this.branch(condition, |this| set(this, 0).and_then(|()| this.statements(&arm.body)), |_| Ok(()))
            };
            self.branch(undecided, test, |_| Ok(()))?;
        }
        let undecided = self.add(Expression::Load { pointer });
        self.branch(undecided, |this| this.statements(otherwise), |_| Ok(()))
    }

    pub(crate) fn break_if(&mut self, condition: Handle<Expression>) -> Result<()> {
        let leave = |this: &mut Self| {
            this.push(Statement::Break);
            Ok(())
        };
        self.branch(condition, leave, |_| Ok(()))
    }

    fn repeat(&mut self, it: &Loop) -> Result<()> {
        self.statements(&it.init)?;
        self.converter.has_branches = true;
        self.loops += 1;
        let is_finished = |this: &mut Self| -> Result<_> {
            this.statements(&it.test)?;
            Ok(it.condition.map(|condition| this.value(condition)).transpose()?.map(|condition| this.not(condition)))
        };
        let body = self.nested(|this| {
            if it.kind != LoopKind::DoWhile
                && let Some(finished) = is_finished(this)?
            {
                this.break_if(finished)?;
            }
            this.statements(&it.body)
        })?;
        let mut break_if = None;
        let continuing = self.nested(|this| {
            this.statements(&it.step)?;
            if it.kind == LoopKind::DoWhile {
                break_if = is_finished(this)?;
            }
            Ok(())
        })?;
        self.loops -= 1;
        self.push(Statement::Loop { body, continuing, break_if });
        Ok(())
    }

    /// WGSL's cases don't fall through, so each run of cases that does becomes one.
    fn switch(&mut self, selector: ExprId, cases: &[Case]) -> Result<()> {
        let (value, ty) = self.typed(selector)?;
        let scalar = match ty.scalar() {
            Some(Scalar::I64 | Scalar::U64) => return Err(self.lacks("a `switch` on a 64-bit integer")),
            Some(Scalar::U32) => Scalar::U32,
            _ => Scalar::I32,
        };
        let selector = self.convert(value, ty, scalar);
        self.converter.has_branches = true;
        for statement in cases.iter().flat_map(|case| &case.body) {
            if let StmtKind::Declare(id) = statement.kind
                && self.converter.facts[id].is_shared_by_cases
            {
                self.allocate(id)?;
            }
        }
        let mut converted = Vec::with_capacity(cases.len() + 1);
        for run in cases.split_inclusive(|case| always_jumps(&case.body)) {
            let label = |case: &Case| match case.label.and_then(|label| self.source.evaluate_integer(label)) {
                Some(number) if scalar == Scalar::U32 => SwitchValue::U32(number as u32),
                Some(number) => SwitchValue::I32(number as i32),
                None => SwitchValue::Default,
            };
            let labels: Vec<_> = run.iter().map(label).collect();
            let mut body = self.nested(|this| this.run_of_cases(selector, run, &labels))?;
            if matches!(body.last(), Some(Statement::Break)) {
                body.cull(body.len() - 1..);
            }
            converted.extend(labels.into_iter().map(|value| SwitchCase {
                value,
                body: naga::Block::new(),
                fall_through: true,
            }));
            if let Some(last) = converted.last_mut() {
                (last.body, last.fall_through) = (body, false);
            }
        }
        if converted.iter().all(|case| case.value != SwitchValue::Default) {
            converted.push(SwitchCase { value: SwitchValue::Default, body: naga::Block::new(), fall_through: false });
        }
        self.push(Statement::Switch { selector, cases: converted });
        Ok(())
    }

    /// Runs each case's statements unless the selector picks a later case of the run.
    fn run_of_cases(&mut self, selector: Handle<Expression>, run: &[Case], labels: &[SwitchValue]) -> Result<()> {
        let Some((last, earlier)) = run.split_last() else { return Ok(()) };
        let is_any_of = |this: &mut Self, labels: &[SwitchValue]| {
            let literals = labels.iter().filter_map(|label| match *label {
                SwitchValue::I32(number) => Some(naga::Literal::I32(number)),
                SwitchValue::U32(number) => Some(naga::Literal::U32(number)),
                SwitchValue::Default => None,
            });
            let tests = literals.map(|literal| {
                let label = this.add(Expression::Literal(literal));
                this.apply(BinaryOperator::Equal, selector, label)
            });
            let tests: Vec<_> = tests.collect();
            this.reduce(BinaryOperator::LogicalOr, &tests).map_or_else(|| this.number(0, TypeId::BOOL), Ok)
        };
        let (mut entered, mut first) = (None, 0);
        for (at, case) in earlier.iter().enumerate().filter(|(_, case)| last_statement(&case.body).is_some()) {
            let own = &labels[std::mem::replace(&mut first, at + 1)..=at];
            let condition = if own.contains(&SwitchValue::Default) {
                is_any_of(self, &labels[at + 1..]).map(|later| self.not(later))?
            } else {
                let here = is_any_of(self, own)?;
                entered.map_or(here, |before| self.apply(BinaryOperator::LogicalOr, before, here))
            };
            entered = Some(condition);
            self.branch(condition, |this| this.statements(&case.body), |_| Ok(()))?;
        }
        self.statements(&last.body)
    }
}
