//! Statements. The shared grammar has the branches and loops.

use hachure_ir::{ExprId, Hint, LoopKind, Scalars, Stage, Stages, StmtKind, TypeId};
use hachure_source::{Result, TokenKind, bail};

use super::{
    Parser,
    attributes::Annotations,
    declarations::Declarator,
    names::Binding,
    types::{Ty, Value},
    words::Keyword,
};
use crate::shared::Grammar;

impl<'a> Grammar<'a> for Parser<'a> {
    fn statement(&mut self) -> Result<()> {
        self.angles = Default::default();
        let attributes = self.attributes()?;
        let Some(keyword) = self.keyword() else {
            return match self.peek().kind {
                TokenKind::LeftBrace => self.scope_statement(),
                TokenKind::Semicolon => self.expect(TokenKind::Semicolon).map(drop),
                _ => self.simple_statement(attributes),
            };
        };
        let hint = self.hint(&attributes)?;
        let branch_hint = hint.filter(|hint| matches!(hint, Hint::Branch | Hint::Flatten));
        let loop_hint = hint.filter(|_| branch_hint.is_none());
        let span = self.advance().span;
        match keyword {
            Keyword::If => self.if_statement(branch_hint),
            Keyword::Switch => self.switch_statement(branch_hint).map(drop),
            Keyword::For => self.for_statement(loop_hint),
            Keyword::While => self.loop_statement(LoopKind::While, loop_hint),
            Keyword::Do => self.loop_statement(LoopKind::DoWhile, loop_hint),
            Keyword::Break => self.jump_statement(StmtKind::Break),
            Keyword::Continue => self.jump_statement(StmtKind::Continue),
            Keyword::Return => self.return_statement(),
            Keyword::Discard => {
                self.only_in(Stages::of(&[Stage::Fragment]), "`discard`", span);
                self.jump_statement(StmtKind::Discard)
            }
            Keyword::Typedef | Keyword::Using | Keyword::StaticAssert => {
                self.position -= 1;
                self.attributed_declaration(attributes)
            }
            _ => {
                self.position -= 1;
                self.simple_statement(attributes)
            }
        }
    }

    fn effects(&mut self) -> Result<()> {
        loop {
            let mark = self.mark();
            let value = self.assignment()?;
            self.ignore(value.expr, mark);
            if !self.eat(TokenKind::Comma) {
                return Ok(());
            }
        }
    }

    fn condition(&mut self, _: bool) -> Result<ExprId> {
        let value = self.expression_or_declaration()?;
        self.truth(value)
    }

    fn selector(&mut self) -> Result<ExprId> {
        let value = self.expression_or_declaration()?;
        let is_integer = value.ty.id.is_of(Scalars::INTEGERS);
        if value.ty.id.components() > 1 || !value.ty.id.is_numeric() {
            return Err(self.cannot_convert(value, Ty::INT));
        }
        Ok(self.cast(value, if is_integer { value.ty.sized(1) } else { Ty::INT })?.expr)
    }

    fn case_label(&mut self, ty: TypeId) -> Result<ExprId> {
        let label = self.conditional()?;
        if !self.module[label.expr].is_constant() || !label.ty.id.is_scalar() || label.ty.id.is_of(Scalars::FLOATS) {
            bail!(self.module[label.expr].span, "a case's label is a constant integer");
        }
        Ok(self.cast(label, ty.into())?.expr)
    }

    fn at_keyword(&mut self, keyword: &str) -> bool {
        self.keyword().is_some() && self.spelling(self.peek()) == keyword
    }

    fn open_scope(&mut self) -> usize {
        self.names.scopes.open()
    }

    fn close_scopes(&mut self, depth: usize) {
        self.names.scopes.close(depth);
    }

    fn loop_body_is_a_scope(&self) -> bool {
        true
    }
}

impl Parser<'_> {
    /// A declaration of variables, or an expression.
    fn simple_statement(&mut self, attributes: Vec<super::attributes::Attribute>) -> Result<()> {
        if self.at_type()? {
            return self.attributed_declaration(attributes);
        }
        if let (Some(name), TokenKind::Identifier) = (self.peek().symbol(), self.peek_at(1).kind)
            && self.keyword().is_none()
            && self.look_up(name).is_none()
        {
            return self.attributed_declaration(attributes);
        }
        self.statement_start = Some(self.position);
        self.effects()?;
        self.expect(TokenKind::Semicolon).map(drop)
    }

    fn expression_or_declaration(&mut self) -> Result<Value> {
        if !self.at_type()? {
            return self.expression();
        }
        let mut notes = Annotations::default();
        let ty = self.modified_type(&mut notes)?;
        let (name, span) = self.name()?;
        self.declare_local(Declarator { name, span, ty, length: None, notes }, false)?;
        self.named_value(super::names::Path { name, span, binding: self.look_up(name) })
    }

    fn for_statement(&mut self, hint: Option<Hint>) -> Result<()> {
        let first = self.loop_variables.len();
        self.loop_statement(LoopKind::For, hint)?;
        while self.loop_variables.len() > first
            && let Some((id, ty)) = self.loop_variables.pop()
        {
            self.names.set(self.core.module[id].name, Binding::LoopVariable(id, ty));
        }
        Ok(())
    }

    fn return_statement(&mut self) -> Result<()> {
        let span = self.previous();
        let result = self.function.map_or(Ty::VOID, |id| self.callables[id.index()].result);
        let value = match self.peek().kind {
            TokenKind::Semicolon if result.id != TypeId::VOID => {
                bail!(span, "this function must return a `{}`", self.describe(result));
            }
            TokenKind::Semicolon => None,
            TokenKind::LeftBrace => Some(self.initial_value(result)?.expr),
            _ => {
                let value = self.expression()?;
                Some(self.coerce(value, result)?).filter(|_| result.id != TypeId::VOID)
            }
        };
        self.since(span);
        self.emit(StmtKind::Return(value));
        self.expect(TokenKind::Semicolon).map(drop)
    }
}
