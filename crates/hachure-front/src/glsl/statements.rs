//! Statements. Branches, loops and switches are the shared [`Grammar`]'s.

use hachure_ir::{Availability, ExprId, Extension, Hint, LoopKind, Scalar, Scalars, Stage, StmtKind, TypeId};
use hachure_source::{Diagnostic, Result, TokenKind, bail};

use super::{
    features,
    keywords::Keyword,
    parser::{Parser, Word},
};
use crate::shared::Grammar;

impl<'a> Grammar<'a> for Parser<'a> {
    fn statement(&mut self) -> Result<()> {
        self.directives();
        let hint = if self.at(TokenKind::LeftBracket) { self.attributes()? } else { None };
        let start = self.peek().span;
        let keyword = match self.peek().kind {
            TokenKind::Semicolon => return self.expect(TokenKind::Semicolon).map(drop),
            TokenKind::LeftBrace => return self.scope_statement(),
            _ if self.at_declaration() => return self.declaration(),
            _ => self.keyword().filter(|keyword| !matches!(keyword, Keyword::Bool(_) | Keyword::Flag(_))),
        };
        let Some(keyword) = keyword else {
            self.effects()?;
            return self.expect(TokenKind::Semicolon).map(drop);
        };
        let token = self.advance();
        match keyword {
            Keyword::If => self.if_statement(hint),
            Keyword::For => self.loop_statement(LoopKind::For, hint),
            Keyword::While => self.loop_statement(LoopKind::While, hint),
            Keyword::Do => self.loop_statement(LoopKind::DoWhile, hint),
            Keyword::Switch => match self.switch_statement(hint)? {
                Some(label) => self.liberty(Diagnostic::error(label, "the last label of a switch needs a statement")),
                None => Ok(()),
            },
            Keyword::Break => self.jump_statement(StmtKind::Break),
            Keyword::Continue => self.jump_statement(StmtKind::Continue),
            Keyword::Return => self.return_statement(),
            Keyword::Discard => {
                self.require(&Availability::ALWAYS.only(&[Stage::Fragment]), "`discard`", start)?;
                self.jump_statement(StmtKind::Discard)
            }
            Keyword::Statement(op) => {
                self.require(&op.row().signatures[0].availability, "this statement", start)?;
                let call = self.module.at(start).intrinsic_of(op, &[], TypeId::VOID);
                self.hoist(call);
                self.expect(TokenKind::Semicolon).map(drop)
            }
            _ => bail!(start, "`{}` can't start a statement here", self.spelling(token)),
        }
    }

    fn effects(&mut self) -> Result<()> {
        let mark = self.mark();
        let value = self.expression()?.expr;
        self.ignore(value, mark);
        Ok(())
    }

    fn condition(&mut self, may_declare: bool) -> Result<ExprId> {
        let value = if may_declare && self.at_declaration() {
            let (written, declared) = (self.qualifiers()?, self.type_specifier()?);
            let (name, span) = self.name()?;
            if !self.at(TokenKind::Assign) {
                return Err(self.expected("`=`"));
            }
            let id = self.local_variable(&written, declared, name, span)?;
            self.module.variable(id)
        } else {
            let operand = self.expression()?;
            self.read(operand)?
        };
        self.check_condition(value).map(|()| value)
    }

    fn selector(&mut self) -> Result<ExprId> {
        let operand = self.expression()?;
        let value = self.read(operand)?;
        match self.module.ty(value) {
            ty if !ty.is_scalar() || !ty.is_of(Scalars::INTEGERS) => {
                bail!(self.module[value].span, "a switch selects by an integer, not {}", self.describe(ty))
            }
            ty if ty.scalar().is_some_and(|scalar| scalar.bits() < 32) => Ok(self.module.convert(value, Scalar::I32)),
            _ => Ok(value),
        }
    }

    fn case_label(&mut self, ty: TypeId) -> Result<ExprId> {
        let (label, _) = self.constant_integer("a case label")?;
        let span = self.module[label].span;
        if !self.module[label].is_constant() {
            bail!(span, "a case label can't depend on a specialization constant");
        } else if self.module.ty(label) != ty {
            self.tolerate(&features::INT_TO_UINT, "a case label of another type than the switch", span)?;
        }
        Ok(self.module.convert(label, ty.scalar().unwrap_or(Scalar::I32)))
    }

    #[inline]
    fn at_keyword(&mut self, keyword: &str) -> bool {
        self.keyword().is_some() && self.spelling(self.peek()) == keyword
    }

    #[inline]
    fn open_scope(&mut self) -> usize {
        self.scopes.open()
    }

    #[inline]
    fn close_scopes(&mut self, depth: usize) {
        self.scopes.close(depth);
        while self.precisions.pop_if(|(declared_at, ..)| *declared_at > depth).is_some() {}
    }

    fn loop_body_is_a_scope(&self) -> bool {
        false
    }
}

impl Parser<'_> {
    /// Whether a declaration comes next, rather than an expression that starts with a constructor.
    #[inline]
    fn at_declaration(&mut self) -> bool {
        let token = self.peek();
        if let Word::Keyword(keyword) = self.word(token) {
            let is_call = matches!(keyword, Keyword::Flag(_)) && self.peek_at(1).kind == TokenKind::LeftParen;
            return keyword.is_qualifier() && !is_call
                || matches!(keyword, Keyword::Struct | Keyword::DefaultPrecision);
        } else if self.type_named(token).is_none() {
            // Two names in a row are a declaration with a misspelled type.
            return token.kind == TokenKind::Identifier && self.peek_at(1).kind == TokenKind::Identifier;
        }
        let (mut ahead, mut brackets) = (1, 0);
        loop {
            match self.peek_at(ahead).kind {
                TokenKind::LeftBracket => brackets += 1,
                TokenKind::RightBracket if brackets > 0 => brackets -= 1,
                TokenKind::End | TokenKind::Semicolon => return true,
                kind if brackets == 0 => return kind != TokenKind::LeftParen,
                _ => {}
            }
            ahead += 1;
        }
    }

    /// Reads `[[unroll]]` and the like.
    fn attributes(&mut self) -> Result<Option<Hint>> {
        let start = self.advance().span;
        self.require(&Availability::with(&[Extension::EXT_control_flow_attributes]), "an attribute", start)?;
        self.expect(TokenKind::LeftBracket)?;
        let mut hint = None;
        loop {
            let token = self.advance();
            hint = match token.symbol().map(|name| &self.module[name]) {
                Some("unroll") => Some(Hint::Unroll(None)),
                Some("dont_unroll" | "loop") => Some(Hint::KeepLoop),
                Some("flatten") => Some(Hint::Flatten),
                Some("dont_flatten" | "branch") => Some(Hint::Branch),
                // The others only promise the optimizer things, and change no result.
                Some(_) => hint,
                None => bail!(token.span, "expected the name of an attribute"),
            };
            if self.eat(TokenKind::LeftParen) {
                self.effects()?;
                self.expect(TokenKind::RightParen)?;
            }
            if !self.eat(TokenKind::Comma) {
                self.expect(TokenKind::RightBracket)?;
                return self.expect(TokenKind::RightBracket).map(|_| hint);
            }
        }
    }
}
