//! The grammar of expressions.

use hachure_ir::{
    AssignStyle, BinaryOp, ExprFlags, ExprId, ExprKind, Flags, Literal, Scalar, Scalars, Swizzle, Type, TypeId,
};
use hachure_source::{Result, Span, Symbol, Token, TokenKind, bail};

use super::{
    features,
    keywords::Keyword,
    parser::{Binding, Parser, Word},
};
use crate::shared::{Magnitude, Number, SEARCHED_MEMBERS, binary_operator, compound_operator};

/// An expression that has been read.
#[derive(Clone, Copy)]
pub struct Operand {
    pub expr: ExprId,
    /// Whether the source wrote a variable or a part of one. The value of `a = b` is `a` too, but can't be assigned to.
    pub is_place: bool,
}

impl From<ExprId> for Operand {
    #[inline]
    fn from(expr: ExprId) -> Self {
        Self { expr, is_place: false }
    }
}

impl Parser<'_> {
    /// Reads an expression with any commas.
    #[inline]
    pub fn expression(&mut self) -> Result<Operand> {
        let mut mark = self.mark();
        let mut operand = self.assignment()?;
        while self.eat(TokenKind::Comma) {
            self.ignore(operand.expr, mark);
            self.impurities += u32::from(self.at_least(120, 300));
            mark = self.mark();
            operand = self.assignment()?.expr.into();
        }
        Ok(operand)
    }

    /// Reads an expression without commas, for its value.
    #[inline]
    pub fn value(&mut self) -> Result<ExprId> {
        let operand = self.assignment()?;
        self.read(operand)
    }

    /// Whether anything has kept an expression from being constant, since the count was `impurities`.
    pub fn impure_since(&self, impurities: u32) -> bool {
        self.impurities != impurities
    }

    /// Reads a constant integer, which may be specialized. `what` is for the message.
    pub fn constant_integer(&mut self, what: &str) -> Result<(ExprId, i64)> {
        let (start, mark, impurities) = (self.peek().span, self.mark(), self.impurities);
        let expr = self.value()?;
        let ty = self.module.ty(expr);
        let is_plain =
            ty.is_scalar() && ty.is_of(Scalars::INTEGERS) && mark == self.mark() && !self.impure_since(impurities);
        match self.module.evaluate_integer(expr).filter(|_| is_plain) {
            Some(value) => Ok((expr, value)),
            None => bail!(self.since(start), "{what} must be a constant integer"),
        }
    }

    pub fn assignment(&mut self) -> Result<Operand> {
        self.descend()?;
        let start = self.peek().span;
        let mut left = self.unary()?;
        if binary_operator(self.peek().kind).is_some() {
            left = self.binary(left, start, 0)?.into();
        }
        let token = self.peek().kind;
        let result = match (token, compound_operator(token)) {
            (TokenKind::Question, _) => self.conditional(left, start)?.into(),
            (TokenKind::Assign, op) | (_, op @ Some(_)) => {
                self.check_writable(left, start)?;
                self.advance();
                let mark = self.mark();
                let right = self.value()?;
                let target = self.settle_place(left.expr, mark);
                let span = self.since(start);
                let value = match op {
                    Some(op) => self.read(left).and_then(|_| self.compound_value(op, target, right, span))?,
                    None => self
                        .check_whole_value(self.module.ty(target), span)
                        .and_then(|()| self.convert(right, self.module.ty(target)))?,
                };
                self.module.span = span;
                self.assign(target, value, if op.is_some() { AssignStyle::Compound } else { AssignStyle::Plain }).into()
            }
            _ => left,
        };
        self.ascend();
        Ok(result)
    }

    fn conditional(&mut self, condition: Operand, start: Span) -> Result<ExprId> {
        let condition = self.read(condition)?;
        self.check_condition(condition)?;
        self.advance();
        let mark = self.mark();
        let accept = self.expression()?;
        let (accept, accept_block) = (self.read_or_void(accept)?, self.take(mark));
        self.expect(TokenKind::Colon)?;
        let reject = self.assignment()?;
        let (reject, reject_block) = (self.read_or_void(reject)?, self.take(mark));
        let span = self.since(start);
        let (accept, reject) = self.unify(accept, reject)?;
        let ty = self.module.ty(accept);
        if ty != self.module.ty(reject) {
            bail!(
                span,
                "the two sides of `?:` are {} and {}",
                self.describe(ty),
                self.describe(self.module.ty(reject))
            );
        }
        self.check_whole_value(ty, span)?;
        self.module.span = span;
        let choice = self.choose(condition, (accept_block, accept), (reject_block, reject));
        Ok(self.limit_depth(choice))
    }

    /// Reads operators that bind tighter than `floor`, after their first operand.
    fn binary(&mut self, first: Operand, start: Span, floor: u8) -> Result<ExprId> {
        let mut left = self.read(first)?;
        while let Some((op, precedence)) =
            binary_operator(self.peek().kind).filter(|&(_, precedence)| precedence > floor)
        {
            self.advance();
            let (mark, right_start) = (self.mark(), self.peek().span);
            let right = self.unary()?;
            let right = self.binary(right, right_start, precedence)?;
            let span = self.since(start);
            left = if matches!(op, BinaryOp::And | BinaryOp::Or) {
                self.check_condition(left)?;
                self.check_condition(right)?;
                self.short_circuit(op, left, right, mark)
            } else {
                let left = self.settle(left, mark);
                self.binary_operation(op, left, right, span)?
            };
            left = self.limit_depth(left);
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<Operand> {
        use TokenKind::*;
        let token = self.peek();
        if !matches!(token.kind, Plus | Minus | Bang | Tilde | PlusPlus | MinusMinus) {
            return self.postfix();
        }
        self.advance();
        self.descend()?;
        let operand = self.unary()?;
        self.ascend();
        let span = self.since(token.span);
        let result = match token.kind {
            PlusPlus | MinusMinus => self.increment(operand, token.kind, AssignStyle::Prefix, span)?,
            _ => self.read(operand).and_then(|value| self.unary_operation(token.kind, value, span))?,
        };
        Ok(self.limit_depth(result).into())
    }

    fn postfix(&mut self) -> Result<Operand> {
        let start = self.peek().span;
        let mut operand = self.primary()?;
        loop {
            let kind = self.peek().kind;
            match kind {
                TokenKind::Dot => operand = self.field(operand, start)?,
                TokenKind::LeftBracket => {
                    self.advance();
                    let mark = self.mark();
                    let index = self.expression()?;
                    let index = self.read(index)?;
                    self.expect(TokenKind::RightBracket)?;
                    let base = if operand.is_place {
                        self.settle_place(operand.expr, mark)
                    } else {
                        self.settle(operand.expr, mark)
                    };
                    let span = self.since(start);
                    operand.expr = self.index(base, index, span)?;
                }
                TokenKind::PlusPlus | TokenKind::MinusMinus => {
                    self.advance();
                    let span = self.since(start);
                    operand = self.increment(operand, kind, AssignStyle::Postfix, span)?.into();
                }
                TokenKind::LeftParen
                    if let Type::Subroutine(id) = self.module.types.get(self.module.ty(operand.expr)) =>
                {
                    operand = self.subroutine_call(id, operand.expr, start)?.into();
                }
                _ => return Ok(operand),
            }
            let limited = self.limit_depth(operand.expr);
            operand = Operand { expr: limited, is_place: operand.is_place && limited == operand.expr };
        }
    }

    /// Reads a `.` and the member, swizzle or method after it.
    fn field(&mut self, base: Operand, start: Span) -> Result<Operand> {
        self.advance();
        let Some(name) = self.peek().symbol() else { return Err(self.expected("a member or a swizzle")) };
        let name_span = self.advance().span;
        let (span, ty) = (self.since(start), self.module.ty(base.expr));
        if self.at(TokenKind::LeftParen) && &self.module[name] == "length" {
            self.advance();
            self.expect(TokenKind::RightParen)?;
            return self.length(base.expr, span).map(Operand::from);
        } else if ty.is_vector() || ty.is_scalar() {
            let swizzle =
                Swizzle::parse(&self.module[name]).filter(|it| it.components().iter().all(|&at| at < ty.rows()));
            let Some(swizzle) = swizzle else {
                bail!(name_span, "`{}` is not a swizzle of {}", &self.module[name], self.describe(ty))
            };
            if ty.is_scalar() {
                self.tolerate(&features::PACK_420, "a swizzle of a scalar", span)?;
            }
            return Ok(Operand {
                expr: self.module.swizzle(base.expr, swizzle),
                is_place: base.is_place && !swizzle.repeats(),
            });
        }
        let Some(index) = self.member_number(ty, name) else {
            return Err(self.missing_member(ty, &self.describe(ty), name, name_span));
        };
        let is_place = base.is_place || matches!(self.module.types.get(ty), Type::BufferReference(_));
        let member_ty = self.module.members(ty)[index].ty;
        Ok(Operand { expr: self.module.add(ExprKind::Member(base.expr, index as u32), member_ty), is_place })
    }

    fn member_number(&mut self, ty: TypeId, name: Symbol) -> Option<usize> {
        let members = self.core.module.members(ty);
        if members.len() <= SEARCHED_MEMBERS {
            return members.iter().position(|member| member.name == name);
        }
        let numbers = || members.iter().enumerate().map(|(number, member)| (member.name, number)).collect();
        self.member_numbers.entry(ty).or_insert_with(numbers).get(&name).copied()
    }

    fn primary(&mut self) -> Result<Operand> {
        let token = self.peek();
        self.module.span = token.span;
        let Some(name) = token.symbol() else {
            return match token.kind {
                TokenKind::Number => self.number(token).map(Operand::from),
                TokenKind::String if self.extensions.has(hachure_ir::Extension::EXT_debug_printf) => {
                    let text = self.sources.spelling(self.advance());
                    let text = self.module.symbols.intern(text.get(1..text.len() - 1).unwrap_or_default());
                    let ty = self.module.types.intern(Type::String);
                    Ok(self.module.add(ExprKind::String(text), ty).into())
                }
                TokenKind::LeftParen => {
                    self.advance();
                    let inner = self.expression()?;
                    self.expect(TokenKind::RightParen).map(|_| inner)
                }
                _ => Err(self.expected("an expression")),
            };
        };
        match self.word(token) {
            Word::Name => self.named(name, token.span),
            Word::Type(_) => self.constructor().map(Operand::from),
            Word::Keyword(Keyword::Bool(value)) => {
                self.advance();
                Ok(self.module.bool(value).into())
            }
            Word::Keyword(Keyword::Flag(Flags::NON_UNIFORM)) => self.call(name).map(Operand::from),
            Word::Reserved => Err(self.unknown(name, token.span)),
            _ => Err(self.expected("an expression")),
        }
    }

    /// Reads a variable, or a call of something that has a name.
    #[inline]
    fn named(&mut self, name: Symbol, span: Span) -> Result<Operand> {
        let is_call = self.peek_at(1).kind == TokenKind::LeftParen;
        let expr = match self.scopes.get(name) {
            Some(Binding::Type(_)) => return self.constructor().map(Operand::from),
            Some(Binding::Variable(id))
                if !is_call || matches!(self.module.types.get(self.module[id].ty), Type::Subroutine(_)) =>
            {
                self.module.variable(id)
            }
            _ if is_call => return self.call(name).map(Operand::from),
            Some(Binding::Member(id, index)) => {
                let block = self.module.variable(id);
                self.module.member(block, index)
            }
            Some(_) => bail!(span, "`{}` is not a variable", &self.module[name]),
            None => return self.built_in(name),
        };
        self.advance();
        Ok(Operand { expr, is_place: true })
    }

    fn number(&mut self, token: Token) -> Result<ExprId> {
        use Scalar::*;
        let (text, span) = (self.sources.spelling(token), token.span);
        self.advance();
        let Number { magnitude, suffix } = Number::parse(text, span)?;
        let scalar = match (magnitude, suffix) {
            (Magnitude::Float(_), "") => F32,
            (Magnitude::Integer { .. }, "") => I32,
            (Magnitude::Float(_), "f" | "F") => self.tolerate(&features::V120, "the suffix `f`", span).map(|()| F32)?,
            (Magnitude::Float(_), "lf" | "LF") => F64,
            (Magnitude::Float(_), "hf" | "HF") => F16,
            (Magnitude::Integer { .. }, "u" | "U") => U32,
            (Magnitude::Integer { .. }, "l" | "L") => I64,
            (Magnitude::Integer { .. }, "ul" | "UL") => U64,
            (Magnitude::Integer { .. }, "s" | "S") => I16,
            (Magnitude::Integer { .. }, "us" | "US") => U16,
            _ => bail!(span, "`{text}` is not a valid number"),
        };
        if !suffix.is_empty() {
            self.require(features::of_scalar(scalar), "a literal of this type", span)?;
        }
        Ok(match magnitude {
            Magnitude::Float(value) => self.module.literal(Literal::float(value), scalar),
            Magnitude::Integer { value, .. } if scalar.bits() < 64 && value >> 32 != 0 => {
                bail!(span, "`{text}` doesn't fit in 32 bits")
            }
            Magnitude::Integer { value, radix } => {
                let spelling = if radix == 16 { ExprFlags::HEXADECIMAL } else { ExprFlags::empty() };
                self.module.add_spelled(
                    ExprKind::Literal(Literal::integer(value as i64, scalar)),
                    TypeId::of(scalar),
                    spelling,
                )
            }
        })
    }
}
