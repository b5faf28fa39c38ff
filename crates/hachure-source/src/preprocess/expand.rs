//! Macro expansion, by C's rules.
//!
//! A replacement goes on the stack of pending tokens, above a marker that ends the macro's time as an active one. Only
//! arguments, which are expanded alone before they are substituted, need recursion.

use std::ops::Range;

use smallvec::SmallVec;

use super::{
    Preprocessor,
    macros::{Definition, Macro, Part},
    too_much_expansion,
};
use crate::{
    Diagnostic, Result, Span, Symbol, Token, TokenKind, bail,
    lexer::{Lexer, scan},
    token::TokenFlags,
};

const SPACING: TokenFlags = TokenFlags::AFTER_SPACE.union(TokenFlags::STARTS_LINE);

/// What one run of expansion reads.
struct Input<'l, 't> {
    /// The pending tokens below this belong to an outer run.
    floor: usize,
    /// Where a call's arguments go on when the pending tokens run out.
    file: Option<&'l mut Lexer<'t>>,
    /// The symbol `defined`, where its operand must be left alone.
    defined: Option<Symbol>,
}

/// The arguments of one call.
#[derive(Default)]
struct Arguments {
    /// The arguments as written, followed by the expansions of those that have needed one.
    tokens: Vec<Token>,
    written: SmallVec<[Range<usize>; 4]>,
    expanded: SmallVec<[Option<Range<usize>>; 4]>,
}

fn respace(token: &mut Token, like: Token) {
    token.flags = token.flags.difference(SPACING) | like.flags & SPACING;
}

impl Preprocessor<'_> {
    /// Expands the macro `name`, which was just read from the file, into the output.
    #[inline(never)]
    pub(super) fn expand_in_file(&mut self, name: Token, lexer: &mut Lexer<'_>) -> Result<()> {
        let mut input = Input { floor: self.pending.len(), file: Some(lexer), defined: None };
        self.pending.push(name);
        while let Some(token) = self.next_expanded(&mut input)? {
            self.tokens.push(token);
        }
        Ok(())
    }

    /// The rest of a directive with its macros expanded, ending in [`TokenKind::End`].
    pub(super) fn expand_line(&mut self, lexer: &mut Lexer<'_>) -> Result<Vec<Token>> {
        let mut tokens = Vec::new();
        let end = self.rest_of_line(lexer, &mut tokens)?;
        let mut input = Input { floor: self.pending.len(), file: None, defined: self.symbols.get("defined") };
        self.pending.extend(tokens.drain(..).rev());
        while let Some(token) = self.next_expanded(&mut input)? {
            tokens.push(token);
            if token.symbol().is_some() && token.symbol() == input.defined {
                tokens.extend(self.next_pending(input.floor));
                if tokens.last().is_some_and(|last| last.kind == TokenKind::LeftParen) {
                    tokens.extend(self.next_pending(input.floor));
                }
            }
        }
        tokens.push(end);
        Ok(tokens)
    }

    /// Drops the markers on top of the pending tokens, and returns the token under them without taking it.
    fn peek_pending(&mut self, floor: usize) -> Option<Token> {
        loop {
            let token = *self.pending[floor..].last()?;
            if token.kind != TokenKind::End {
                return Some(token);
            }
            self.macros.definitions[token.payload as usize].active = false;
            self.pending.pop();
        }
    }

    fn next_pending(&mut self, floor: usize) -> Option<Token> {
        let mut token = self.peek_pending(floor)?;
        self.pending.pop();
        if token.kind == TokenKind::Identifier
            && let Some(Macro::Defined(index)) = self.macro_named(token)
            && self.macros.definitions[index as usize].active
        {
            token.flags |= TokenFlags::PAINTED;
        }
        Some(token)
    }

    fn next_expanded(&mut self, input: &mut Input<'_, '_>) -> Result<Option<Token>> {
        while let Some(token) = self.next_pending(input.floor) {
            if token.kind != TokenKind::Identifier || token.flags.contains(TokenFlags::PAINTED) {
                return Ok(Some(token));
            }
            match self.macro_named(token) {
                None => return Ok(Some(token)),
                Some(Macro::Defined(index)) if !self.replace(index, token, input)? => return Ok(Some(token)),
                Some(Macro::Defined(_)) => {}
                Some(built_in) => return self.built_in_value(built_in, token).map(Some),
            }
        }
        Ok(None)
    }

    fn built_in_value(&mut self, which: Macro, name: Token) -> Result<Token> {
        let number = |value: i64| (TokenKind::Number, value.to_string());
        let (kind, text) = match which {
            Macro::Predefined(value) => number(value.into()),
            Macro::Line => number(self.sources.line(name.span)),
            Macro::File if self.version.is_some() => number(self.source_number),
            Macro::File => (TokenKind::String, format!("{:?}", self.sources.place(name.span).name)),
            _ => {
                self.macros.counter += 1;
                number(self.macros.counter - 1)
            }
        };
        Ok(Token { flags: name.flags, ..self.make_token(kind, &text, name.span)? })
    }

    /// Puts a macro's replacement on the pending tokens, unless it takes arguments and none follow.
    fn replace(&mut self, index: u32, name: Token, input: &mut Input<'_, '_>) -> Result<bool> {
        let definition = self.macros.definitions[index as usize].clone();
        let mut arguments = Arguments::default();
        if let Some(parameters) = &definition.parameters {
            let called = match self.peek_pending(input.floor) {
                Some(next) => next.kind == TokenKind::LeftParen,
                None => input.file.as_ref().is_some_and(|lexer| lexer.sees_parenthesis()),
            };
            if !called {
                return Ok(false);
            }
            self.nested(name.span, |this| this.collect(&mut arguments, name, &definition, parameters.len(), input))?;
        }
        self.pending.push(Token { payload: index, ..Token::new(TokenKind::End, name.span) });
        let start = self.pending.len();
        self.substitute(&definition, name, &mut arguments, input.defined)?;
        if let Some(first) = self.pending.get_mut(start) {
            respace(first, name);
        }
        self.pending[start..].reverse();
        self.macros.definitions[index as usize].active = true;
        Ok(true)
    }

    /// Reads a call from its `(` to its `)`.
    fn collect(
        &mut self,
        arguments: &mut Arguments,
        name: Token,
        definition: &Definition,
        wanted: usize,
        input: &mut Input<'_, '_>,
    ) -> Result<()> {
        let Arguments { tokens, written, expanded } = arguments;
        let (mut depth, mut start) = (0usize, 0);
        loop {
            let token = match (self.next_pending(input.floor), &mut input.file) {
                (Some(token), _) => token,
                (None, Some(lexer)) => self.next_in_file(lexer)?,
                (None, None) => Token::new(TokenKind::End, name.span),
            };
            match token.kind {
                TokenKind::End => bail!(name.span, "the call of `{}` has no closing `)`", self.sources.spelling(name)),
                TokenKind::LeftParen if depth == 0 => depth = 1,
                TokenKind::RightParen if depth == 1 => break,
                TokenKind::Comma if depth == 1 && !(definition.variadic && written.len() + 1 == wanted) => {
                    written.push(start..tokens.len());
                    start = tokens.len();
                }
                kind => {
                    match kind {
                        TokenKind::LeftParen => depth += 1,
                        TokenKind::RightParen => depth -= 1,
                        _ => {}
                    }
                    tokens.push(token);
                }
            }
        }
        if wanted > 0 || !written.is_empty() || !tokens.is_empty() {
            written.push(start..tokens.len());
        }
        if definition.variadic && written.len() + 1 == wanted {
            written.push(0..0);
        }
        if written.len() != wanted {
            let (text, plural) = (self.sources.spelling(name), if wanted == 1 { "" } else { "s" });
            let message = format!("the macro `{text}` takes {wanted} argument{plural}, but is given {}", written.len());
            return Err(Diagnostic::error(name.span, message).with_label(definition.name, "it is defined here"));
        }
        expanded.resize(wanted, None);
        self.spend(tokens.len() + wanted, name.span)
    }

    /// Pushes the body on the pending tokens in reading order, with arguments substituted and `#` and `##` applied.
    fn substitute(
        &mut self,
        definition: &Definition,
        name: Token,
        arguments: &mut Arguments,
        defined: Option<Symbol>,
    ) -> Result<()> {
        self.spend(definition.body.len() + 2, name.span)?;
        let text = definition.text;
        let base = self.sources.add_expansion(text, name.span).ok_or_else(|| too_much_expansion(name.span))?;
        let part_at = |this: &Self, at: usize| (at < definition.body.end).then(|| this.macros.parts[at]);
        // While a `##` waits for its right side, where its left side begins.
        let (mut pasting, mut at) = (None, definition.body.start);
        while let Some(Part { mut token, parameter }) = part_at(self, at) {
            at += 1;
            if (text.start..text.end).contains(&token.span.start) {
                token.span =
                    Span { start: token.span.start - text.start + base, end: token.span.end - text.start + base };
            }
            let quoted = part_at(self, at).and_then(|next| next.parameter).filter(|_| token.kind == TokenKind::Hash);
            if quoted.is_some() {
                at += 1;
            }
            let before_paste = part_at(self, at).is_some_and(|next| next.token.kind == TokenKind::HashHash);
            let start = self.pending.len();
            if let Some(quoted) = quoted {
                let string = self.quote(&arguments.tokens[arguments.written[quoted as usize].clone()], token.span)?;
                self.pending.push(string);
            } else if let Some(parameter) = parameter {
                let range = if before_paste || pasting.is_some() {
                    arguments.written[parameter as usize].clone()
                } else {
                    self.expand_argument(arguments, parameter as usize, name.span, defined)?
                };
                self.spend(range.len(), name.span)?;
                self.pending.extend_from_slice(&arguments.tokens[range]);
            } else {
                self.pending.push(token);
            }
            if let Some(first) = self.pending.get_mut(start) {
                respace(first, token);
            }
            if pasting.is_some_and(|left| left < start) {
                let is_rest = definition.variadic && parameter == Some(arguments.written.len() as u32 - 1);
                if is_rest && self.pending[start - 1].kind == TokenKind::Comma {
                    // `, ## __VA_ARGS__` drops the comma when nothing follows it.
                    if start == self.pending.len() {
                        self.pending.pop();
                    }
                } else if start < self.pending.len() {
                    self.paste(start, token.span)?;
                }
            }
            (pasting, at) = if before_paste { (pasting.or(Some(start)), at + 1) } else { (None, at) };
        }
        Ok(())
    }

    fn expand_argument(
        &mut self,
        arguments: &mut Arguments,
        index: usize,
        call: Span,
        defined: Option<Symbol>,
    ) -> Result<Range<usize>> {
        if let Some(range) = &arguments.expanded[index] {
            return Ok(range.clone());
        }
        let mut range = arguments.written[index].clone();
        let written = &arguments.tokens[range.clone()];
        if written.iter().any(|&token| token.kind == TokenKind::Identifier && self.macro_named(token).is_some()) {
            let mut input = Input { floor: self.pending.len(), file: None, defined };
            self.pending.extend(written.iter().rev());
            range.start = arguments.tokens.len();
            self.nested(call, |this| {
                while let Some(token) = this.next_expanded(&mut input)? {
                    arguments.tokens.push(token);
                }
                Ok(())
            })?;
            range.end = arguments.tokens.len();
        }
        arguments.expanded[index] = Some(range.clone());
        Ok(range)
    }

    /// Joins the pending token at `right` to the one before it.
    fn paste(&mut self, right: usize, origin: Span) -> Result<()> {
        if self.version.is_some_and(|version| !version.at_least(130, 300)) {
            self.liberty(Diagnostic::error(origin, "`##` needs GLSL 130 or ESSL 300"))?;
        }
        let left = self.pending[right - 1];
        let text = [self.sources.spelling(left), self.sources.spelling(self.pending[right])].concat();
        let (kind, length) = scan(text.as_bytes(), 0);
        if length < text.len() {
            return self.liberty(Diagnostic::error(origin, format!("`##` makes `{text}`, which is not one token")));
        }
        self.pending[right - 1] = Token { flags: left.flags & SPACING, ..self.make_token(kind, &text, origin)? };
        self.pending.remove(right);
        Ok(())
    }

    fn quote(&mut self, tokens: &[Token], origin: Span) -> Result<Token> {
        let text = self.join(tokens, origin)?.replace('\\', "\\\\").replace('"', "\\\"");
        self.make_token(TokenKind::String, &format!("\"{text}\""), origin)
    }

    /// The text of `tokens`, with one space wherever they had any.
    pub(super) fn join(&mut self, tokens: &[Token], origin: Span) -> Result<String> {
        let mut text = String::new();
        for &token in tokens {
            self.spend(1 + self.sources.spelling(token).len() / 8, origin)?;
            if token.flags.intersects(SPACING) && !text.is_empty() {
                text.push(' ');
            }
            text.push_str(self.sources.spelling(token));
        }
        Ok(text)
    }
}
