//! Blocks, branches, loops and switches, whose grammar both languages take from C.

use std::ops::DerefMut;

use hachure_ir::{Arm, Block, Case, Constructs, ExprId, ExprKind, Hint, Loop, LoopKind, StmtKind, TypeId};
use hachure_source::{Diagnostic, Result, Span, TokenKind, bail};
use rustc_hash::FxHashMap;

use super::Core;

/// Something that `break` can leave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Jump {
    /// A loop.
    Loop,
    /// A switch.
    Switch,
}

/// A parser, as control flow needs it. The provided methods start after their keyword, and emit one statement.
pub trait Grammar<'a>: DerefMut<Target = Core<'a>> {
    /// Parses any one statement.
    fn statement(&mut self) -> Result<()>;
    /// Parses an expression, commas included, for its effects alone.
    fn effects(&mut self) -> Result<()>;
    /// Parses the condition of an `if` or `do`, or with `may_declare` that of a `while` or `for`, as a scalar bool.
    fn condition(&mut self, may_declare: bool) -> Result<ExprId>;
    /// Parses what a switch selects by, as an integer scalar.
    fn selector(&mut self) -> Result<ExprId>;
    /// Parses the constant of a `case`, as a `ty`.
    fn case_label(&mut self, ty: TypeId) -> Result<ExprId>;
    /// Whether the next token is `keyword`: `else`, `if`, `while`, `case` or `default`.
    fn at_keyword(&mut self, keyword: &str) -> bool;
    /// Opens a scope for names, and returns how many were open before.
    fn open_scope(&mut self) -> usize;
    /// Closes scopes until `depth` are open.
    fn close_scopes(&mut self, depth: usize);
    /// Whether the body of a `for` or `while` is a scope apart from the one that its header opens.
    fn loop_body_is_a_scope(&self) -> bool;

    /// Parses statements up to and including `}`, and goes on after those with errors.
    fn statements_to_brace(&mut self) -> Result<()> {
        loop {
            self.keep_comments_here();
            if self.at(TokenKind::RightBrace) || self.at(TokenKind::End) {
                return self.closing_brace();
            }
            self.recovering_statement();
        }
    }

    /// Takes a `}`. After an error, its absence at the end of the file is no news.
    fn closing_brace(&mut self) -> Result<()> {
        if self.failed() && self.at(TokenKind::End) { Ok(()) } else { self.expect(TokenKind::RightBrace).map(drop) }
    }

    /// Parses one statement. If it has an error, reports that and skips it.
    fn recovering_statement(&mut self) {
        let start = self.checkpoint();
        let depth = self.open_scope();
        self.close_scopes(depth);
        if let Err(error) = self.statement() {
            self.close_scopes(depth);
            self.recover(error, start);
        }
    }

    /// Parses the statement or braces that a branch or loop controls, in the present scope.
    fn body(&mut self) -> Result<Block> {
        self.descend()?;
        let mark = self.mark();
        if self.eat(TokenKind::LeftBrace) {
            self.statements_to_brace()?;
        } else {
            self.keep_comments_here();
            self.statement()?;
        }
        self.ascend();
        Ok(self.take(mark))
    }

    /// Like [`Self::body`], in a scope of its own.
    fn scoped_body(&mut self) -> Result<Block> {
        let depth = self.open_scope();
        let body = self.body()?;
        self.close_scopes(depth);
        Ok(body)
    }

    /// Parses `(condition)`.
    fn parenthesized_condition(&mut self, may_declare: bool) -> Result<ExprId> {
        self.expect(TokenKind::LeftParen)?;
        let condition = self.condition(may_declare)?;
        self.expect(TokenKind::RightParen)?;
        Ok(condition)
    }

    /// An `if`, with all its `else if`s.
    fn if_statement(&mut self, hint: Option<Hint>) -> Result<()> {
        let span = self.previous();
        let condition = self.parenthesized_condition(false)?;
        self.if_arms(condition, span, hint)
    }

    /// The rest of an `if`, from after its first condition.
    fn if_arms(&mut self, condition: ExprId, span: Span, hint: Option<Hint>) -> Result<()> {
        let mut arms = vec![Arm { condition, body: self.scoped_body()? }];
        let mut otherwise = Vec::new();
        while self.at_keyword("else") {
            self.advance();
            if !self.at_keyword("if") {
                otherwise = self.scoped_body()?;
                break;
            }
            let (inner_span, mark) = (self.advance().span, self.mark());
            let condition = self.parenthesized_condition(false)?;
            if mark != self.mark() {
                // What was hoisted out of this condition must run only if the earlier ones failed.
                self.descend()?;
                self.if_arms(condition, inner_span, hint)?;
                self.ascend();
                otherwise = self.take(mark);
                break;
            }
            arms.push(Arm { condition, body: self.scoped_body()? });
        }
        self.module.span = span;
        self.emit(StmtKind::If { arms, otherwise, hint });
        Ok(())
    }

    /// A `for`, `while` or `do`.
    fn loop_statement(&mut self, kind: LoopKind, hint: Option<Hint>) -> Result<()> {
        let (span, depth, mark) = (self.previous(), self.open_scope(), self.mark());
        let mut it = Loop { kind, init: vec![], test: vec![], condition: None, body: vec![], step: vec![], hint };
        match kind {
            LoopKind::For => {
                self.expect(TokenKind::LeftParen)?;
                self.descend()?;
                self.statement()?;
                self.ascend();
                it.init = self.take(mark);
                if let Some(odd) = it
                    .init
                    .iter()
                    .find(|it| it.kind.is_jump() || matches!(it.kind, StmtKind::Loop(_) | StmtKind::Scope(_)))
                {
                    bail!(odd.span, "a `for` starts with a declaration or an expression");
                }
                if !self.at(TokenKind::Semicolon) {
                    it.condition = Some(self.condition(true)?);
                    it.test = self.take(mark);
                }
                self.expect(TokenKind::Semicolon)?;
                if !self.at(TokenKind::RightParen) {
                    self.effects()?;
                    it.step = self.take(mark);
                }
                self.expect(TokenKind::RightParen)?;
            }
            LoopKind::While => {
                it.condition = Some(self.parenthesized_condition(true)?);
                it.test = self.take(mark);
            }
            LoopKind::DoWhile => {}
        }
        self.jumps.push(Jump::Loop);
        it.body =
            if kind == LoopKind::DoWhile || self.loop_body_is_a_scope() { self.scoped_body()? } else { self.body()? };
        self.jumps.pop();
        if kind == LoopKind::DoWhile {
            if !self.at_keyword("while") {
                return Err(self.expected("`while`"));
            }
            self.advance();
            it.condition = Some(self.parenthesized_condition(false)?);
            it.test = self.take(mark);
            self.expect(TokenKind::Semicolon)?;
        }
        self.close_scopes(depth);
        self.module.at(span).usage.constructs |= Constructs::LOOP;
        self.emit(StmtKind::Loop(Box::new(it)));
        Ok(())
    }

    /// Reads a block that stands as a statement.
    fn scope_statement(&mut self) -> Result<()> {
        let (span, body) = (self.peek().span, self.scoped_body()?);
        self.module.span = span;
        self.emit(StmtKind::Scope(body));
        Ok(())
    }

    /// A `switch`. Returns the place of a last label that has no statement, which some dialects forbid.
    fn switch_statement(&mut self, hint: Option<Hint>) -> Result<Option<Span>> {
        let span = self.previous();
        self.expect(TokenKind::LeftParen)?;
        let selector = self.selector()?;
        self.expect(TokenKind::RightParen)?;
        self.expect(TokenKind::LeftBrace)?;
        self.descend()?;
        let (depth, mark, ty) = (self.open_scope(), self.mark(), self.module.ty(selector));
        let (mut cases, mut seen, mut bare_label) = (Vec::<Case>::new(), FxHashMap::default(), None);
        let first_inner = self.module.variables.len();
        self.jumps.push(Jump::Switch);
        loop {
            self.keep_comments_here();
            let (is_case, is_end) =
                (self.at_keyword("case"), self.at(TokenKind::RightBrace) || self.at(TokenKind::End));
            if !is_case && !is_end && !self.at_keyword("default") {
                if cases.is_empty() {
                    return Err(self.expected("`case` or `default`"));
                }
                bare_label = None;
                self.recovering_statement();
                continue;
            }
            if let Some(last) = cases.last_mut() {
                last.body = self.take(mark);
            }
            if is_end {
                break;
            }
            let start = self.advance().span;
            let label = if is_case { Some(self.case_label(ty)?) } else { None };
            // Some targets give each case a scope, so a label can't go on naming a constant of an earlier one.
            let label = label.map(|label| {
                let module = &*self.module;
                let is_inner = module.any(
                    label,
                    &mut |part| matches!(module[part].kind, ExprKind::Variable(id) if id.index() >= first_inner),
                );
                is_inner.then(|| self.module.fold(label)).flatten().unwrap_or(label)
            });
            let span = self.since(start);
            self.expect(TokenKind::Colon)?;
            if let Some(first) = seen.insert(label.and_then(|label| self.module.evaluate_integer(label)), span) {
                self.report(Diagnostic::error(span, "this switch has this label already").with_label(first, "here"));
            }
            bare_label = Some(span);
            cases.push(Case { label, body: Vec::new(), span });
        }
        self.closing_brace()?;
        self.jumps.pop();
        self.close_scopes(depth);
        self.ascend();
        self.module.at(span).usage.constructs |= Constructs::SWITCH;
        if !cases.is_empty() {
            self.emit(StmtKind::Switch { selector, cases, hint });
        }
        Ok(bare_label)
    }

    /// A `break`, `continue` or `discard`, with its semicolon.
    fn jump_statement(&mut self, kind: StmtKind) -> Result<()> {
        let span = self.previous();
        match kind {
            StmtKind::Break if self.jumps.is_empty() => bail!(span, "`break` belongs in a loop or a switch"),
            StmtKind::Continue if !self.jumps.contains(&Jump::Loop) => bail!(span, "`continue` belongs in a loop"),
            _ => {}
        }
        self.module.span = span;
        self.emit(kind);
        self.expect(TokenKind::Semicolon).map(drop)
    }
}
