//! The grammar of expressions.

use hachure_ir::{AssignStyle, BinaryOp, ExprKind, Storage, TypeId};
use hachure_source::{Result, Span, Token, TokenKind, bail};

use super::{
    Parser, Version,
    names::{Binding, Path},
    type_syntax::Angles,
    types::{Access, Flavor, Ty, Value},
    words::Keyword,
};
use crate::shared::{Mark, binary_operator, compound_operator};

impl Parser<'_> {
    /// An expression, commas included.
    pub(super) fn expression(&mut self) -> Result<Value> {
        loop {
            let mark = self.mark();
            let value = self.assignment()?;
            if !self.eat(TokenKind::Comma) {
                return Ok(value);
            }
            self.ignore(value.expr, mark);
        }
    }

    /// An expression inside brackets, where `>` is an operator again.
    pub(super) fn enclosed(&mut self) -> Result<Value> {
        let outer = std::mem::take(&mut self.angles);
        let value = self.expression();
        self.angles = outer;
        value
    }

    pub(super) fn parenthesized(&mut self) -> Result<Value> {
        self.expect(TokenKind::LeftParen)?;
        let value = self.enclosed()?;
        self.expect(TokenKind::RightParen)?;
        Ok(value)
    }

    /// Reads an expression whose effects never happen.
    pub(super) fn unevaluated(&mut self, read: impl FnOnce(&mut Self) -> Result<Value>) -> Result<Value> {
        let mark = self.mark();
        let value = read(self);
        self.take(mark);
        value
    }

    /// The value of a `void` expression.
    pub(super) fn nothing(&mut self) -> Value {
        Value::new(self.void(), Ty::VOID)
    }

    pub(super) fn assignment(&mut self) -> Result<Value> {
        let (start, is_statement) = (self.peek().span, self.statement_start.take() == Some(self.position));
        // Many an argument is a number alone, which needn't go down through every level of the grammar.
        if self.at(TokenKind::Number) && matches!(self.peek_at(1).kind, TokenKind::Comma | TokenKind::RightParen) {
            let token = self.advance();
            return self.number(token);
        }
        let before = self.mark();
        let target = self.conditional()?;
        if self.peek().kind.assigns() { self.assign_to(target, start, before, is_statement) } else { Ok(target) }
    }

    /// The rest of an assignment that began at `start`, and whose `target` was read since `before`.
    fn assign_to(&mut self, target: Value, start: Span, before: Mark, is_statement: bool) -> Result<Value> {
        let op = compound_operator(self.advance().kind);
        self.descend()?;
        // As in DXC, the right side is evaluated first.
        let left_effects = self.take(before);
        let mut value = self.assignment()?;
        self.ascend();
        let mark = self.mark();
        self.put_back(left_effects);
        value.expr = self.settle(value.expr, mark);
        self.since(start);
        self.require_writable(target)?;
        if let Some(op) = op {
            value = self.compound(op, target, value)?;
        }
        let value = self.coerce(value, target.ty)?;
        if is_statement && !self.is_place(target.expr) {
            self.write(target.expr, value);
            return Ok(self.nothing());
        }
        let style = if op.is_some() { AssignStyle::Compound } else { AssignStyle::Plain };
        Ok(self.store(target, value, style))
    }

    #[inline]
    pub(super) fn conditional(&mut self) -> Result<Value> {
        let start = self.peek().span;
        let condition = self.binary_expression(0)?;
        if self.eat(TokenKind::Question) { self.alternatives(condition, start) } else { Ok(condition) }
    }

    /// The rest of a `?:` that began at `start`.
    fn alternatives(&mut self, mut condition: Value, start: Span) -> Result<Value> {
        self.descend()?;
        let (before, convergent) = (self.mark(), self.convergent);
        let mut accept = self.enclosed()?;
        self.expect(TokenKind::Colon)?;
        let (between, convergent_between) = (self.mark(), self.convergent);
        let mut reject = self.assignment()?;
        self.ascend();
        self.since(start);
        if self.options.version == Version::V2018 {
            let mut operands = [condition.expr, accept.expr];
            self.settle_all(&mut operands, &[before, between], |_| false);
            [condition.expr, accept.expr] = operands;
            if convergent != convergent_between {
                accept = self.evaluated_regardless(condition, accept);
            }
            if convergent_between != self.convergent {
                reject = self.evaluated_regardless(condition, reject);
            }
            return self.select(condition, accept, reject);
        }
        if condition.ty.id.components() > 1 {
            let error = self.cannot_convert(condition, Ty::BOOL);
            return Err(error.with_note("since HLSL 2021 `?:` takes a scalar: use `select`, or `--hlsl-version 2018`"));
        }
        let (second, first) = (self.take(between), self.take(before));
        self.select_lazily(condition, (first, accept), (second, reject))
    }

    /// An `operand` that involves other invocations, and that all of them evaluate whatever their `condition` is.
    fn evaluated_regardless(&mut self, condition: Value, operand: Value) -> Value {
        let varies = self.module.any(condition.expr, &mut |part| match self.module[part].kind {
            ExprKind::Variable(id) => {
                self.module[id].storage == Storage::Input || !self.module[id].storage.is_unchanging()
            }
            kind => matches!(kind, ExprKind::Call(..)),
        });
        let needs_temporary = varies && condition.ty.id.is_scalar() && operand.ty.id != TypeId::VOID;
        if needs_temporary { Value::new(self.bind(operand.expr), operand.ty) } else { operand }
    }

    /// Operands joined by operators that bind more tightly than `weakest`.
    #[inline]
    fn binary_expression(&mut self, weakest: u8) -> Result<Value> {
        let start = self.peek().span;
        let left = self.unary_expression()?;
        if binary_operator(self.peek().kind).is_some() { self.operators_after(left, start, weakest) } else { Ok(left) }
    }

    fn operators_after(&mut self, mut left: Value, start: Span, weakest: u8) -> Result<Value> {
        loop {
            let token = self.peek().kind;
            let Some((op, precedence)) = binary_operator(token).filter(|&(op, it)| it > weakest && op != BinaryOp::Xor)
            else {
                return Ok(left);
            };
            if self.angles != Angles::Outside && matches!(op, BinaryOp::Greater | BinaryOp::ShiftRight) {
                return Ok(left);
            }
            self.advance();
            let (mark, convergent) = (self.mark(), self.convergent);
            let mut right = self.binary_expression(precedence)?;
            self.since(start);
            left = if self.user_struct(left.ty.id).is_some() {
                self.call_operator(token, left, mark, &[right])?
            } else if matches!(op, BinaryOp::And | BinaryOp::Or) && self.options.version >= Version::V2021 {
                self.logical(op, left, right, mark)?
            } else {
                left.expr = self.settle(left.expr, mark);
                if matches!(op, BinaryOp::And | BinaryOp::Or) && convergent != self.convergent {
                    right = self.evaluated_regardless(left, right);
                }
                self.binary(op, left, right)?
            };
            left.expr = self.limit_depth(left.expr);
        }
    }

    fn unary_expression(&mut self) -> Result<Value> {
        use TokenKind::{Bang, LeftParen, Minus, MinusMinus, Plus, PlusPlus, Tilde};
        let token = self.peek();
        if !matches!(token.kind, Plus | Minus | Bang | Tilde | PlusPlus | MinusMinus | LeftParen) {
            let value = self.primary()?;
            return self.postfix(value, token.span);
        }
        self.prefixed(token)
    }

    /// An expression that starts with `token`, which is an operator or a parenthesis.
    fn prefixed(&mut self, token: Token) -> Result<Value> {
        use TokenKind::{LeftParen, MinusMinus, PlusPlus};
        self.advance();
        self.descend()?;
        let value = if token.kind != LeftParen {
            let operand = self.unary_expression()?;
            self.since(token.span);
            match token.kind {
                PlusPlus | MinusMinus => self.increment(token.kind, operand, AssignStyle::Prefix)?,
                _ => self.unary(token.kind, operand)?,
            }
        } else if self.at_type()? {
            let ty = self.abstract_type()?;
            self.expect(TokenKind::RightParen)?;
            let operand = self.unary_expression()?;
            self.since(token.span);
            self.cast(operand, ty)?
        } else {
            let value = self.enclosed()?;
            self.expect(TokenKind::RightParen)?;
            self.postfix(value, token.span)?
        };
        self.ascend();
        Ok(value)
    }

    #[inline]
    fn postfix(&mut self, value: Value, start: Span) -> Result<Value> {
        use TokenKind::{Dot, LeftBracket, LeftParen, MinusMinus, PlusPlus};
        let goes_on = matches!(self.peek().kind, Dot | LeftBracket | LeftParen | PlusPlus | MinusMinus);
        if goes_on { self.postfix_operators(value, start) } else { Ok(value) }
    }

    fn postfix_operators(&mut self, mut value: Value, start: Span) -> Result<Value> {
        loop {
            let (kind, mark) = (self.peek().kind, self.mark());
            value = match kind {
                TokenKind::Dot => {
                    self.advance();
                    self.member(value, start)?
                }
                TokenKind::LeftBracket => {
                    let index = self.subscript()?;
                    self.since(start);
                    if self.user_struct(value.ty.id).is_some() {
                        self.call_operator(kind, value, mark, &[index])?
                    } else {
                        value.expr = self.settle_place(value.expr, mark);
                        self.index(value, index)?
                    }
                }
                TokenKind::LeftParen if self.user_struct(value.ty.id).is_some() => {
                    let arguments = self.arguments()?;
                    let arguments = self.settled(arguments, 0);
                    self.since(start);
                    self.call_operator(kind, value, mark, &arguments)?
                }
                TokenKind::PlusPlus | TokenKind::MinusMinus => {
                    self.advance();
                    self.since(start);
                    self.increment(kind, value, AssignStyle::Postfix)?
                }
                _ => return Ok(value),
            };
            if value.access == Access::Read {
                value.expr = self.limit_depth(value.expr);
            }
        }
    }

    /// Reads `[index]`.
    pub(super) fn subscript(&mut self) -> Result<Value> {
        self.expect(TokenKind::LeftBracket)?;
        self.descend()?;
        let index = self.enclosed()?;
        self.ascend();
        self.expect(TokenKind::RightBracket)?;
        Ok(index)
    }

    #[inline]
    fn primary(&mut self) -> Result<Value> {
        let token = self.peek();
        // A variable is the commonest operand by far.
        if let Some(name) = token.symbol()
            && let Some(Binding::Variable(id, ty)) = self.look_up(name)
            && self.module[id].storage != Storage::Shared
            && self.peek_at(1).kind != TokenKind::ColonColon
        {
            self.position += 1;
            self.module.span = token.span;
            return Ok(self.variable_value(id, ty));
        }
        self.any_primary(token)
    }

    fn any_primary(&mut self, token: Token) -> Result<Value> {
        match token.kind {
            TokenKind::Number | TokenKind::Character => {
                self.advance();
                return if token.kind == TokenKind::Number { self.number(token) } else { self.character(token) };
            }
            TokenKind::String => return Ok(self.string()),
            TokenKind::Identifier | TokenKind::ColonColon => {}
            _ => return Err(self.expected("an expression")),
        }
        if let Some(ty) = self.try_type()? {
            let arguments = self.arguments()?;
            let (values, span) = (self.settled(arguments, 0), self.since(token.span));
            return match *values {
                [only] if ty.id.is_scalar() && self.scalar_count(only.ty.id) <= 1 || only.ty.id == ty.id => {
                    self.cast(only, ty)
                }
                _ if ty.id.is_numeric() => self.assemble(ty, values, span),
                _ => bail!(span, "only scalars, vectors and matrices have constructors"),
            };
        }
        let Some(keyword) = self.keyword() else {
            let path = self.path()?;
            self.since(token.span);
            return self.named_value(path);
        };
        if !matches!(keyword, Keyword::True | Keyword::False | Keyword::This | Keyword::Sizeof) {
            return Err(self.expected("an expression"));
        }
        self.core.module.span = self.advance().span;
        match (keyword, self.this) {
            (Keyword::This, Some(this)) => Ok(this),
            (Keyword::This, None) => bail!(token.span, "`this` belongs in a method that isn't static"),
            (Keyword::Sizeof, _) => self.size(),
            _ => Ok(Value::new(self.module.bool(keyword == Keyword::True), Ty::BOOL)),
        }
    }

    /// The rest of a `sizeof`.
    fn size(&mut self) -> Result<Value> {
        let (start, position) = (self.previous(), self.position);
        self.descend()?;
        let ty = if self.eat(TokenKind::LeftParen) && self.at_type()? {
            let ty = self.abstract_type()?;
            self.expect(TokenKind::RightParen)?;
            ty
        } else {
            self.position = position;
            self.unevaluated(Self::unary_expression)?.ty
        };
        self.ascend();
        let span = self.since(start);
        self.require_complete(ty, span)?;
        if ty.flavor == Flavor::Literal {
            bail!(span, "a literal without a suffix has no size");
        }
        let Some((size, _)) = self.size_of(ty.id) else { bail!(span, "`{}` has no size", self.describe(ty)) };
        Ok(Value::new(self.module.uint(size as u32), TypeId::UINT.into()))
    }

    /// What a name stands for, with the arguments after it if it is a function's.
    pub(super) fn named_value(&mut self, path: Path) -> Result<Value> {
        let Path { name, span, binding } = path;
        Ok(match binding {
            Some(Binding::Variable(id, ty)) => {
                if self.module[id].storage == Storage::Shared {
                    self.only_in(hachure_ir::Stages::WORKGROUP, "`groupshared` memory", span);
                }
                self.variable_value(id, ty)
            }
            Some(Binding::LoopVariable(id, ty)) => {
                if !self.outliving.contains(&id) {
                    self.outliving.push(id);
                }
                self.variable_value(id, ty)
            }
            Some(Binding::BlockMember(block, number, ty)) => {
                let block = self.module.variable(block);
                Value::new(self.module.member(block, number), ty)
            }
            Some(Binding::Constant(expr, ty)) => Value::new(expr, ty),
            Some(Binding::Field(class)) => {
                let Some(this) = self.this else { bail!(span, "`{}` needs an object", &self.module[name]) };
                self.inherited_field(this, class, name)?
            }
            Some(Binding::Functions(overloads)) => self.call(path, overloads, None)?,
            None if self.at(TokenKind::LeftParen) => self.call_undeclared(path)?,
            None => self.predeclared_constant(name, span)?,
            Some(_) => bail!(span, "`{}` is not a value", &self.module[name]),
        })
    }
}
