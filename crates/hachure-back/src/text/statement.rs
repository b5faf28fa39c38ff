//! Statements. Loops have been made fit to print: they have no `test`, and their `init` and `step` fit in one line.

use hachure_ir::{
    AssignStyle, BinaryOp, Case, ExprId, ExprKind, Hint, Literal, Loop, LoopKind, Scalar, Stmt, StmtKind, VariableId,
};

use super::{Expressions, Position, Precedence, Printer};

/// The statements, which both languages write alike.
pub(crate) trait Statements<'m>: Printer<'m> {
    /// Writes `block` in braces, and leaves the line of the `}` open.
    fn braced(&mut self, block: &[Stmt]) {
        self.open();
        block.iter().for_each(|statement| self.statement(statement));
        self.close();
    }

    /// Writes a statement, in lines of its own.
    fn statement(&mut self, statement: &Stmt) {
        if let StmtKind::Comments(run) = statement.kind {
            return self.comments(run);
        }
        self.line_at(statement.span);
        match &statement.kind {
            StmtKind::Scope(block) => self.braced(block),
            StmtKind::If { arms, otherwise, hint } => {
                self.hinted(*hint);
                for (position, arm) in arms.iter().enumerate() {
                    self.push(if position == 0 { "if (" } else { " else if (" });
                    self.expression(arm.condition, Precedence::Any);
                    self.push(") ");
                    self.braced(&arm.body);
                }
                if !otherwise.is_empty() {
                    self.push(" else ");
                    self.braced(otherwise);
                }
            }
            StmtKind::Switch { selector, cases, hint } => {
                self.hinted(*hint);
                self.switch(*selector, cases);
            }
            StmtKind::Loop(it) => self.repeat(it),
            kind => {
                self.simple_statement(kind);
                self.push(";");
            }
        }
        self.push("\n");
    }

    /// Writes a variable's name, array dimensions and initializer.
    fn declarator(&mut self, id: VariableId) {
        let variable = &self.module[id];
        self.name(variable.name);
        self.dimensions(variable.ty, variable.written_length);
        if let Some(value) = variable.initializer {
            self.push(" = ");
            self.initializer(value);
        }
    }

    /// Writes the attribute for a hint, if there is one.
    #[inline]
    fn hinted(&mut self, hint: Option<Hint>) {
        if let Some(hint) = hint {
            self.hint(hint);
        }
    }

    /// Writes a statement that holds no others, without its semicolon.
    fn simple_statement(&mut self, kind: &StmtKind) {
        match *kind {
            StmtKind::Declare(id) => {
                self.specifiers(id);
                self.push(" ");
                self.declarator(id);
            }
            StmtKind::Assign { target, value, style } => self.assignment(target, value, style),
            StmtKind::Evaluate(call) => self.expression(call, Precedence::Any),
            StmtKind::Return(Some(value)) => {
                self.push("return ");
                self.value(value, Position::Returned);
            }
            StmtKind::Return(None) => self.push("return"),
            StmtKind::Break => self.push("break"),
            StmtKind::Continue => self.push("continue"),
            StmtKind::Discard => self.push("discard"),
            _ => debug_assert!(false, "a loop's header holds a compound statement"),
        }
    }

    /// Writes an assignment in the source's style, if its value still suits that.
    fn assignment(&mut self, target: ExprId, value: ExprId, style: AssignStyle) {
        let module = self.module;
        let (op, right) = match module[value].kind {
            ExprKind::Binary(op, left, right)
                if style != AssignStyle::Plain
                    && !op.yields_bool()
                    && module.same(left, target)
                    && self.is_infix(value) =>
            {
                (op, right)
            }
            _ => {
                self.expression(target, Precedence::Any);
                self.push(" = ");
                return self.value(value, Position::Assigned);
            }
        };
        let is_one = || {
            let one = module.ty(right).scalar().map(|scalar| Literal::float(1.0).convert(Scalar::F64, scalar));
            one.is_some() && module.as_literal(right) == one
        };
        let step = if op == BinaryOp::Add { "++" } else { "--" };
        match style {
            AssignStyle::Prefix | AssignStyle::Postfix if op <= BinaryOp::Subtract && is_one() => {
                self.push(if style == AssignStyle::Prefix { step } else { "" });
                self.expression(target, Precedence::Postfix);
                self.push(if style == AssignStyle::Postfix { step } else { "" });
            }
            _ => {
                self.expression(target, Precedence::Any);
                self.push(" ");
                self.push(op.symbol());
                self.push("= ");
                self.value(right, Position::Operand(Some(op)));
            }
        }
    }

    /// Writes a `switch`.
    fn switch(&mut self, selector: ExprId, cases: &[Case]) {
        self.push("switch (");
        self.expression(selector, Precedence::Any);
        self.push(") ");
        self.open();
        for (position, case) in cases.iter().enumerate() {
            self.line_at(case.span);
            match case.label {
                Some(label) => {
                    self.push("case ");
                    self.expression(label, Precedence::Or);
                }
                None => self.push("default"),
            }
            let mut rest = case.body.as_slice();
            if let [Stmt { kind: StmtKind::Scope(block), .. }, after @ ..] = rest {
                self.push(": ");
                self.braced(block);
                self.push("\n");
                rest = after;
            } else {
                self.push(":\n");
            }
            self.indent();
            rest.iter().for_each(|statement| self.statement(statement));
            if position + 1 == cases.len() && does_nothing(&case.body) {
                self.line();
                self.push("break;\n");
            }
            self.outdent();
        }
        self.close();
    }

    /// Writes a loop.
    fn repeat(&mut self, it: &Loop) {
        debug_assert!(it.test.is_empty(), "a loop has statements before its condition");
        self.hinted(it.hint);
        let condition = |printer: &mut Self| {
            printer.push("while (");
            match it.condition {
                Some(condition) => printer.expression(condition, Precedence::Any),
                None => printer.push("true"),
            }
        };
        if it.kind == LoopKind::DoWhile {
            self.push("do ");
            self.braced(&it.body);
            self.push(" ");
            condition(self);
            return self.push(");");
        }
        if it.kind == LoopKind::While && it.init.is_empty() && it.step.is_empty() {
            condition(self);
        } else {
            self.push("for (");
            self.clause(&it.init);
            self.push(";");
            if let Some(condition) = it.condition {
                self.push(" ");
                self.expression(condition, Precedence::Any);
            }
            self.push(if it.step.is_empty() { ";" } else { "; " });
            self.clause(&it.step);
        }
        self.push(") ");
        self.braced(&it.body);
    }

    /// Writes declarations of one type, or assignments and calls, as a part of a `for` header.
    fn clause(&mut self, block: &[Stmt]) {
        self.list(block.iter().enumerate(), |printer, (position, statement)| match statement.kind {
            StmtKind::Declare(id) if position > 0 => printer.declarator(id),
            ref kind => printer.simple_statement(kind),
        });
    }
}

impl<'m, P: Printer<'m>> Statements<'m> for P {}

/// Whether a compiler may find no statement in `block`, which the last label of a switch must have.
fn does_nothing(block: &[Stmt]) -> bool {
    block.iter().all(|statement| match &statement.kind {
        StmtKind::Scope(inner) => does_nothing(inner),
        kind => matches!(kind, StmtKind::Comments(_) | StmtKind::Declare(_)),
    })
}
