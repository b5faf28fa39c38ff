//! The table of macros, `#define` and `#undef`.

use std::{fmt::Write, ops::Range};

use rustc_hash::FxHashMap;

use super::{Preprocessor, Seen, too_much_expansion};
use crate::{Diagnostic, Result, SourceFile, Span, Symbol, Token, TokenKind, bail, lexer::Lexer, token::TokenFlags};

/// What a macro's name stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Macro {
    /// An index into the definitions.
    Defined(u32),
    Predefined(i32),
    Line,
    File,
    Counter,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Slot {
    /// Nobody has asked yet whether the name is predefined.
    Unknown,
    Plain,
    Macro(Macro),
}

/// One token of a macro's body.
#[derive(Clone, Copy)]
pub(super) struct Part {
    pub(super) token: Token,
    /// The index of the parameter that it names.
    pub(super) parameter: Option<u32>,
}

#[derive(Clone)]
pub(super) struct Definition {
    pub(super) name: Span,
    /// A range of [`Macros::parts`]. A macro that takes no arguments has none.
    pub(super) parameters: Option<Range<usize>>,
    pub(super) variadic: bool,
    /// A range of [`Macros::parts`].
    pub(super) body: Range<usize>,
    /// The text of the body.
    pub(super) text: Span,
    /// Whether it is being expanded.
    pub(super) active: bool,
}

#[derive(Default)]
pub(super) struct Macros {
    /// By symbol.
    slots: Vec<Slot>,
    pub(super) definitions: Vec<Definition>,
    pub(super) parts: Vec<Part>,
    pub(super) counter: i64,
}

impl Macros {
    /// Forgets what was predefined, since that depends on the version.
    pub(super) fn forget_predefined(&mut self) {
        for slot in self.slots.iter_mut().filter(|slot| !matches!(slot, Slot::Macro(Macro::Defined(_)))) {
            *slot = Slot::Unknown;
        }
    }
}

impl Preprocessor<'_> {
    /// The macro that the identifier `name` stands for.
    #[inline(always)]
    pub(super) fn macro_named(&mut self, name: Token) -> Option<Macro> {
        match self.macros.slots.get(name.payload as usize) {
            Some(Slot::Plain) => None,
            Some(&Slot::Macro(found)) => Some(found),
            _ => self.first_look(Symbol(name.payload)),
        }
    }

    fn first_look(&mut self, symbol: Symbol) -> Option<Macro> {
        let name = &self.symbols[symbol];
        let found = match (name.as_bytes().first(), self.version) {
            (Some(b'a'..=b'z'), _) => None,
            _ if name == "__LINE__" => Some(Macro::Line),
            _ if name == "__FILE__" => Some(Macro::File),
            (_, None) if name == "__COUNTER__" => Some(Macro::Counter),
            (_, Some(version)) if name == "__VERSION__" => Some(Macro::Predefined(version.number.into())),
            _ => (self.options.predefined)(name, self.version).map(|value| Macro::Predefined(value as i32)),
        };
        let slots = &mut self.macros.slots;
        if slots.len() <= symbol.index() {
            slots.resize((2 * symbol.index()).max(128), Slot::Unknown);
        }
        slots[symbol.index()] = found.map_or(Slot::Plain, Slot::Macro);
        found
    }

    pub(super) fn define_from_options(&mut self) -> Result<()> {
        if self.options.defines.is_empty() {
            return Ok(());
        }
        let mut text = String::new();
        for (name, value) in self.options.defines {
            _ = writeln!(text, "{} {}", name.replace(['\n', '\r'], " "), value.replace(['\n', '\r'], " "));
        }
        let file = SourceFile::new("<command line>", &text);
        let base = self.sources.add_file(&file, Span::NONE).ok_or_else(|| too_much_expansion(Span::NONE))?;
        let mut lexer = Lexer::new(file.text(), base, false);
        // The host is not bound by the names that GLSL reserves, and a later value simply wins.
        let (version, warnings) = (self.version.take(), self.warnings.len());
        while lexer.at < file.text().len() {
            self.define(&mut lexer)?;
            lexer.skip_line();
        }
        self.version = version;
        self.warnings.truncate(warnings);
        self.macros.forget_predefined();
        self.seen = Seen::empty();
        Ok(())
    }

    /// Reads the name that `#define` or `#undef` is about to change.
    fn changeable_name(&mut self, lexer: &mut Lexer<'_>) -> Result<(Token, Option<Macro>)> {
        let name = self.next_in_line(lexer)?;
        let Some(symbol) = name.symbol() else { return Err(self.expected("a macro's name", name)) };
        let old = self.macro_named(name);
        let text = &self.symbols[symbol];
        if text == "defined" {
            bail!(name.span, "`defined` can't be a macro's name");
        }
        if self.version.is_some() {
            if text.starts_with("GL_") {
                self.liberty(Diagnostic::error(name.span, "macro names that begin with `GL_` are reserved"))?;
            } else if text.starts_with("__") && old.is_some_and(|old| !matches!(old, Macro::Defined(_))) {
                bail!(name.span, "the predefined macro `{text}` can't be changed");
            }
        }
        Ok((name, old))
    }

    pub(super) fn undefine(&mut self, lexer: &mut Lexer<'_>) -> Result<()> {
        let (name, _) = self.changeable_name(lexer)?;
        self.macros.slots[name.payload as usize] = Slot::Plain;
        self.expect_line_end(lexer)
    }

    pub(super) fn define(&mut self, lexer: &mut Lexer<'_>) -> Result<()> {
        let (name, old) = self.changeable_name(lexer)?;
        let mut indices = FxHashMap::default();
        let (mut parameters, mut variadic) = (None, false);
        let mut text_start = lexer.span().end;
        let mut token = self.next_in_line(lexer)?;
        if token.kind == TokenKind::LeftParen && !token.flags.contains(TokenFlags::AFTER_SPACE) {
            let first = self.macros.parts.len();
            variadic = self.parameters(lexer, &mut indices)?;
            parameters = Some(first..self.macros.parts.len());
            text_start = lexer.span().end;
            token = self.next_in_line(lexer)?;
        }
        token.flags = TokenFlags::empty();
        let first = self.macros.parts.len();
        while token.kind != TokenKind::End {
            let parameter = token.symbol().and_then(|symbol| indices.get(&symbol).copied());
            self.macros.parts.push(Part { token, parameter });
            token = self.next_in_line(lexer)?;
        }
        let body = first..self.macros.parts.len();
        let ends = [self.macros.parts[first..].first(), self.macros.parts[first..].last()];
        if let Some(part) = ends.into_iter().flatten().find(|part| part.token.kind == TokenKind::HashHash) {
            bail!(part.token.span, "`##` needs a token on each side");
        }
        let text = Span { start: text_start, end: lexer.span().end };
        let definition = Definition { name: name.span, parameters, variadic, body, text, active: false };
        if let Some(Macro::Defined(old)) = old {
            self.check_redefinition(old, &definition)?;
        }
        self.macros.slots[name.payload as usize] = Slot::Macro(Macro::Defined(self.macros.definitions.len() as u32));
        self.macros.definitions.push(definition);
        Ok(())
    }

    /// Reads a parameter list after its `(`, and says whether it ends in `...`.
    fn parameters(&mut self, lexer: &mut Lexer<'_>, indices: &mut FxHashMap<Symbol, u32>) -> Result<bool> {
        loop {
            let token = self.next_in_line(lexer)?;
            let symbol = match token.kind {
                TokenKind::RightParen if indices.is_empty() => return Ok(false),
                TokenKind::Identifier => Symbol(token.payload),
                TokenKind::Ellipsis => self.symbols.intern("__VA_ARGS__"),
                _ => return Err(self.expected("a parameter's name", token)),
            };
            if indices.insert(symbol, indices.len() as u32).is_some() {
                bail!(token.span, "this macro has two parameters called `{}`", &self.symbols[symbol]);
            }
            self.macros.parts.push(Part { token: Token { flags: TokenFlags::empty(), ..token }, parameter: None });
            let mut variadic = token.kind == TokenKind::Ellipsis;
            let mut next = self.next_in_line(lexer)?;
            if next.kind == TokenKind::Ellipsis && !variadic {
                (variadic, next) = (true, self.next_in_line(lexer)?);
            }
            if variadic && self.version.is_some() {
                self.liberty(Diagnostic::error(token.span, "GLSL has no variadic macros"))?;
            }
            match next.kind {
                TokenKind::RightParen => return Ok(variadic),
                TokenKind::Comma if !variadic => {}
                _ => return Err(self.expected(if variadic { "`)`" } else { "`,` or `)`" }, next)),
            }
        }
    }

    fn check_redefinition(&mut self, old: u32, new: &Definition) -> Result<()> {
        let old = &self.macros.definitions[old as usize];
        let written = |range: &Range<usize>| {
            self.macros.parts[range.clone()].iter().map(|part| (part.token.flags, self.sources.spelling(part.token)))
        };
        let same_parameters = match (&old.parameters, &new.parameters) {
            (Some(old), Some(new)) => written(old).eq(written(new)),
            (old, new) => old == new,
        };
        if same_parameters && written(&old.body).eq(written(&new.body)) {
            return Ok(());
        }
        let message = format!("the macro `{}` is defined again, differently", self.sources.text(new.name));
        self.liberty(Diagnostic::error(new.name, message).with_label(old.name, "the earlier definition"))
    }
}
