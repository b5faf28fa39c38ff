//! `#if` and its relatives, and their integer expressions.

use super::Preprocessor;
use crate::{Diagnostic, Result, Span, Token, TokenKind, bail, lexer::Lexer};

/// An `#if` that has not met its `#endif`.
pub(super) struct Conditional {
    span: Span,
    /// Whether one of its branches has been chosen, or none can be.
    settled: bool,
    has_else: bool,
}

/// The directives that open, divide and close conditionals.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Branch {
    If,
    IfDefined,
    IfNotDefined,
    ElseIf,
    Else,
    End,
}

impl Branch {
    pub(super) fn named(name: &str) -> Option<Self> {
        Some(match name {
            "if" => Self::If,
            "ifdef" => Self::IfDefined,
            "ifndef" => Self::IfNotDefined,
            "elif" => Self::ElseIf,
            "else" => Self::Else,
            "endif" => Self::End,
            _ => return None,
        })
    }

    fn opens(self) -> bool {
        matches!(self, Self::If | Self::IfDefined | Self::IfNotDefined)
    }
}

impl Preprocessor<'_> {
    /// Obeys a conditional directive, and skips whatever that leaves out, up to the end of a directive's line.
    pub(super) fn conditional(&mut self, branch: Branch, span: Span, lexer: &mut Lexer<'_>) -> Result<()> {
        if self.branch(branch, span, lexer)? {
            return Ok(());
        }
        let depth = self.conditionals.len();
        while lexer.skip_line() && lexer.skip_to_directive() {
            let hash = lexer.span();
            let name = self.directive_name(lexer)?;
            let Some(branch) = Branch::named(&name) else { continue };
            let span = hash.to(lexer.span());
            if branch.opens() {
                self.conditionals.push(Conditional { span, settled: true, has_else: false });
            } else if self.conditionals.len() > depth {
                self.divide(branch, span)?;
            } else if self.branch(branch, span, lexer)? {
                return Ok(());
            }
        }
        self.check_conditionals_closed()
    }

    /// Says whether the lines after the directive are to be read.
    fn branch(&mut self, branch: Branch, span: Span, lexer: &mut Lexer<'_>) -> Result<bool> {
        if branch.opens() {
            self.conditionals.push(Conditional { span, settled: false, has_else: false });
        } else {
            self.divide(branch, span)?;
        }
        let settled = self.conditionals.last().is_some_and(|open| open.settled);
        let chosen = match branch {
            Branch::ElseIf if settled => return Ok(false),
            Branch::If | Branch::ElseIf => {
                let tokens = self.expand_line(lexer)?;
                let mut rest = &tokens[..];
                let value = self.expression(&mut rest)?;
                self.expect_end(rest[0])?;
                value != 0
            }
            Branch::IfDefined | Branch::IfNotDefined => {
                let name = self.next_in_line(lexer)?;
                let defined = self.is_defined(name)?;
                self.expect_line_end(lexer)?;
                defined == (branch == Branch::IfDefined)
            }
            Branch::Else => self.expect_line_end(lexer).map(|()| !settled)?,
            Branch::End => return self.expect_line_end(lexer).map(|()| true),
        };
        if let Some(open) = self.conditionals.last_mut() {
            open.settled |= chosen;
        }
        Ok(chosen)
    }

    /// Checks and records an `#elif`, `#else` or `#endif`.
    fn divide(&mut self, branch: Branch, span: Span) -> Result<()> {
        let Some(open) = self.conditionals[self.outer_conditionals..].last_mut() else {
            bail!(span, "this directive has no `#if` before it");
        };
        if branch == Branch::End {
            self.conditionals.pop();
        } else if std::mem::replace(&mut open.has_else, branch == Branch::Else) {
            return Err(Diagnostic::error(span, "only `#endif` can follow `#else`").with_label(open.span, "for this"));
        }
        Ok(())
    }

    pub(super) fn check_conditionals_closed(&self) -> Result<()> {
        match self.conditionals[self.outer_conditionals..].last() {
            Some(open) => bail!(open.span, "this conditional has no `#endif`"),
            None => Ok(()),
        }
    }

    fn is_defined(&mut self, name: Token) -> Result<bool> {
        if name.kind != TokenKind::Identifier {
            return Err(self.expected("a macro's name", name));
        }
        Ok(self.macro_named(name).is_some())
    }

    /// Takes an expression from the front of `rest`, which ends in [`TokenKind::End`].
    pub(super) fn expression(&mut self, rest: &mut &[Token]) -> Result<i64> {
        self.choice(rest, true).map(|value| value.bits)
    }

    /// An operand is not `live` where short-circuiting passes it over, and then it can't be at fault.
    fn choice(&mut self, rest: &mut &[Token], live: bool) -> Result<Value> {
        let condition = self.binary(rest, 1, live)?;
        if rest[0].kind != TokenKind::Question {
            return Ok(condition);
        }
        let (question, holds) = (take(rest), condition.bits != 0);
        if self.version.is_some() {
            self.liberty(Diagnostic::error(question.span, "GLSL's preprocessor has no `?:`"))?;
        }
        self.nested(question.span, |this| {
            let yes = this.choice(rest, live && holds)?;
            this.expect(rest, TokenKind::Colon)?;
            let no = this.choice(rest, live && !holds)?;
            Ok(Value { bits: if holds { yes.bits } else { no.bits }, unsigned: yes.unsigned || no.unsigned })
        })
    }

    fn binary(&mut self, rest: &mut &[Token], lowest: u8, live: bool) -> Result<Value> {
        let mut left = self.unary(rest, live)?;
        while precedence(rest[0].kind) >= lowest {
            let operator = take(rest);
            let passed_over = operator.kind == if left.bits == 0 { TokenKind::AndAnd } else { TokenKind::OrOr };
            let tighter = precedence(operator.kind) + 1;
            let right = self.nested(operator.span, |this| this.binary(rest, tighter, live && !passed_over))?;
            left = match left.apply(operator.kind, right) {
                None if live => bail!(operator.span, "division by zero in a preprocessor expression"),
                value => value.unwrap_or(left),
            };
        }
        Ok(left)
    }

    fn unary(&mut self, rest: &mut &[Token], live: bool) -> Result<Value> {
        let token = take(rest);
        let text = self.sources.spelling(token);
        match token.kind {
            TokenKind::Number => match Value::parse(text) {
                // GLSL's preprocessor computes in signed integers only.
                Some(value) => Ok(Value { unsigned: value.unsigned && self.version.is_none(), ..value }),
                None => Err(self.expected("an integer", token)),
            },
            TokenKind::Character if self.version.is_none() && text.len() == 3 => Ok(Value::from(text.as_bytes()[1])),
            TokenKind::Identifier if text == "defined" => {
                let next = take(rest);
                if next.kind != TokenKind::LeftParen {
                    return self.is_defined(next).map(Value::from);
                }
                let defined = self.is_defined(take(rest))?;
                self.expect(rest, TokenKind::RightParen).map(|()| defined.into())
            }
            TokenKind::Identifier if live && self.is_es() => {
                let fault = Diagnostic::error(token.span, format!("`{text}` is not a macro"));
                self.liberty(fault.with_note("ESSL doesn't take an undefined name for 0; test it with `defined`"))?;
                Ok(false.into())
            }
            TokenKind::Identifier => Ok((self.version.is_none() && text == "true").into()),
            TokenKind::LeftParen => {
                let value = self.nested(token.span, |this| this.choice(rest, live))?;
                self.expect(rest, TokenKind::RightParen).map(|()| value)
            }
            TokenKind::Plus | TokenKind::Minus | TokenKind::Tilde | TokenKind::Bang => {
                let value = self.nested(token.span, |this| this.unary(rest, live))?;
                Ok(match token.kind {
                    TokenKind::Minus => Value { bits: value.bits.wrapping_neg(), ..value },
                    TokenKind::Tilde => Value { bits: !value.bits, ..value },
                    TokenKind::Bang => (value.bits == 0).into(),
                    _ => value,
                })
            }
            _ => Err(self.expected("an expression", token)),
        }
    }

    fn expect(&self, rest: &mut &[Token], kind: TokenKind) -> Result<()> {
        let token = take(rest);
        if token.kind == kind { Ok(()) } else { Err(self.expected(&format!("`{}`", kind.text()), token)) }
    }
}

/// Takes the first token, but leaves the last one in place.
fn take(rest: &mut &[Token]) -> Token {
    let token = rest[0];
    *rest = &rest[usize::from(rest.len() > 1)..];
    token
}

/// How tightly a binary operator binds, or 0 for any other token.
fn precedence(kind: TokenKind) -> u8 {
    use TokenKind::*;
    match kind {
        OrOr => 1,
        AndAnd => 2,
        Pipe => 3,
        Caret => 4,
        Ampersand => 5,
        EqualEqual | BangEqual => 6,
        Less | Greater | LessEqual | GreaterEqual => 7,
        ShiftLeft | ShiftRight => 8,
        Plus | Minus => 9,
        Star | Slash | Percent => 10,
        _ => 0,
    }
}

/// A 64-bit integer.
#[derive(Clone, Copy)]
struct Value {
    bits: i64,
    unsigned: bool,
}

impl<T: Into<i64>> From<T> for Value {
    fn from(value: T) -> Self {
        Self { bits: value.into(), unsigned: false }
    }
}

impl Value {
    fn parse(text: &str) -> Option<Self> {
        let digits = text.trim_end_matches(['u', 'U', 'l', 'L']);
        let value = match digits.as_bytes() {
            [b'0', b'x' | b'X', ..] => u64::from_str_radix(&digits[2..], 16),
            [b'0', ..] => u64::from_str_radix(digits, 8),
            _ => digits.parse(),
        };
        Some(Self { bits: value.ok()? as i64, unsigned: text.contains(['u', 'U']) })
    }

    /// Gives nothing for a division by zero.
    fn apply(self, operator: TokenKind, other: Self) -> Option<Self> {
        use TokenKind::*;
        let unsigned = self.unsigned || other.unsigned && !matches!(operator, ShiftLeft | ShiftRight);
        let widen = |value: Self| if unsigned { i128::from(value.bits as u64) } else { value.bits.into() };
        let (left, right) = (widen(self), widen(other));
        let number = |value: i128| Self { bits: value as i64, unsigned };
        Some(match operator {
            OrOr => (left != 0 || right != 0).into(),
            AndAnd => (left != 0 && right != 0).into(),
            EqualEqual => (left == right).into(),
            BangEqual => (left != right).into(),
            Less => (left < right).into(),
            Greater => (left > right).into(),
            LessEqual => (left <= right).into(),
            GreaterEqual => (left >= right).into(),
            Pipe => number(left | right),
            Caret => number(left ^ right),
            Ampersand => number(left & right),
            ShiftLeft => number(left << right.clamp(0, 64)),
            ShiftRight => number(left >> right.clamp(0, 64)),
            Plus => number(left + right),
            Minus => number(left - right),
            Star => number(left.wrapping_mul(right)),
            Slash => number(left.checked_div(right)?),
            _ => number(left.checked_rem(right)?),
        })
    }
}
