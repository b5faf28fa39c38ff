//! The preprocessor. It pulls tokens straight from the lexer, so text without macros is touched once.

mod condition;
mod directive;
mod expand;
mod include;
mod macros;
mod print;

use self::macros::Macros;
use crate::{
    Aside, AsideKind, Diagnostic, GlslVersion, Includes, Placement, Preprocessed, Result, SourceFile, SourceMap, Span,
    Symbols, Token, TokenKind, bail,
    lexer::{Lexeme, Lexer},
    token::TokenFlags,
};

/// The most bytes of source, counting each included file once.
pub const MAX_SOURCE_BYTES: usize = 64 << 20;
/// How deeply files can include each other.
pub const MAX_INCLUDE_DEPTH: usize = 64;
/// How deeply macro calls can nest in each other's arguments, and operators in an `#if`.
pub const MAX_NESTING: usize = 128;
/// How many tokens macros and repeated includes can make, besides [`EXPANSION_PER_BYTE`] for each byte of source.
pub const MAX_EXPANSION: usize = 2_000_000;
/// See [`MAX_EXPANSION`].
pub const EXPANSION_PER_BYTE: usize = 4;
/// Warnings beyond this many from one shader would tell nobody anything.
const MAX_WARNINGS: usize = 100;

/// Whose rules apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rules {
    /// Those of the shader's `#version`, or of this version if it has none.
    Glsl(GlslVersion),
    /// C's, as HLSL has them.
    C,
}

/// Gives the value of a predefined macro, for the shader's GLSL version if it has one.
///
/// It is asked only about names that begin with a capital or an underscore. `__LINE__`, `__FILE__` and `__VERSION__`
/// are built in.
pub type Predefined<'a> = &'a dyn Fn(&str, Option<GlslVersion>) -> Option<i64>;

/// How to preprocess.
#[derive(Clone, Copy)]
pub struct Options<'a> {
    /// Whose rules apply.
    pub rules: Rules,
    /// Makes errors of the liberties that drivers allow, which otherwise get a warning.
    pub strict: bool,
    /// Records comments and empty lines.
    pub keep_comments: bool,
    /// Macros from outside the shader, as name and replacement.
    pub defines: &'a [(String, String)],
    /// The language's own macros.
    pub predefined: Predefined<'a>,
    /// Where included files come from. Without it `#include` is an error.
    pub includes: Option<&'a dyn Includes>,
}

impl Options<'_> {
    /// Lenient, with no comments, macros or includes.
    pub fn new(rules: Rules) -> Self {
        Self { rules, strict: false, keep_comments: false, defines: &[], predefined: &|_, _| None, includes: None }
    }
}

/// Preprocesses the main file of `sources`, adding to it what is included and expanded.
///
/// Warnings are added to `warnings`. The first error ends the work, since what follows it could mean anything.
pub fn run(
    sources: &mut SourceMap,
    symbols: &mut Symbols,
    options: &Options<'_>,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Preprocessed> {
    let (main, start) = (sources.main().clone(), sources.main_start());
    let length = main.text().len();
    let mut preprocessor = Preprocessor {
        sources,
        symbols,
        options,
        warnings,
        version: match options.rules {
            Rules::Glsl(version) => Some(version),
            Rules::C => None,
        },
        tokens: Vec::with_capacity(length.min(MAX_SOURCE_BYTES) / 3 + 8),
        asides: Vec::with_capacity(if options.keep_comments { 16 } else { 0 }),
        macros: Macros::default(),
        pending: Vec::new(),
        conditionals: Vec::new(),
        outer_conditionals: 0,
        includers: Vec::new(),
        included_once: Vec::new(),
        source_bytes: 0,
        budget: MAX_EXPANSION,
        nesting: 0,
        source_number: 0,
        line: LineState::Empty,
        seen: Seen::empty(),
    };
    preprocessor.admit(length, start)?;
    preprocessor.define_from_options()?;
    preprocessor.read(main.text(), start.start)?;
    let Preprocessor { mut tokens, mut asides, version, .. } = preprocessor;
    // Editors add and remove empty lines at the end, which must not show where code is put after them.
    asides.pop_if(|last| last.before as usize == tokens.len() && matches!(last.kind, AsideKind::BlankLine));
    let end = start.start + main.text().trim_end().len() as u32;
    tokens.push(Token::new(TokenKind::End, Span { start: end, end }));
    // They last as long as the parser does, so a large shader gives back what it didn't need.
    tokens.shrink_to(1 << 16);
    Ok(Preprocessed { tokens, asides, version })
}

/// What the current line has held so far.
#[derive(Clone, Copy, PartialEq, Eq)]
enum LineState {
    Empty,
    Comment,
    Code,
}

bitflags::bitflags! {
    /// What has come up so far that later directives depend on.
    #[derive(Clone, Copy)]
    struct Seen: u8 {
        const DIRECTIVE = 1;
        const VERSION = 2;
        const INCLUDE_EXTENSION = 4;
        const CONTINUATION_EXTENSION = 8;
        /// Line continuations have had their warning.
        const CONTINUATION = 16;
        const LINE_EXTENSION = 32;
    }
}

struct Preprocessor<'a> {
    sources: &'a mut SourceMap,
    symbols: &'a mut Symbols,
    options: &'a Options<'a>,
    warnings: &'a mut Vec<Diagnostic>,
    version: Option<GlslVersion>,
    tokens: Vec<Token>,
    asides: Vec<Aside>,
    macros: Macros,
    /// Tokens that wait to be scanned again for macros, the next one last.
    pending: Vec<Token>,
    conditionals: Vec<condition::Conditional>,
    /// How many of the open conditionals belong to the files that include this one.
    outer_conditionals: usize,
    /// The files that are being read. It stays empty until one is included.
    includers: Vec<SourceFile>,
    included_once: Vec<SourceFile>,
    source_bytes: usize,
    /// How many more tokens may be made.
    budget: usize,
    nesting: usize,
    /// GLSL's `__FILE__`.
    source_number: i64,
    line: LineState,
    seen: Seen,
}

impl Preprocessor<'_> {
    /// Reads one inclusion of a file to its end.
    fn read(&mut self, text: &str, base: u32) -> Result<()> {
        let mut lexer = Lexer::new(text, base, self.has_continuations());
        let outer = std::mem::replace(&mut self.outer_conditionals, self.conditionals.len());
        self.line = LineState::Empty;
        loop {
            let token = self.next_in_file(&mut lexer)?;
            match token.kind {
                TokenKind::End => break,
                TokenKind::Identifier if self.macro_named(token).is_some() => self.expand_in_file(token, &mut lexer)?,
                _ => self.tokens.push(token),
            }
        }
        self.check_conditionals_closed()?;
        self.outer_conditionals = outer;
        self.line = LineState::Empty;
        Ok(())
    }

    /// The next token of code, after obeying any directives before it.
    #[inline(always)]
    fn next_in_file(&mut self, lexer: &mut Lexer<'_>) -> Result<Token> {
        let previous_end = lexer.at;
        loop {
            match lexer.next() {
                Lexeme::Token(TokenKind::Hash) if self.line != LineState::Code => {
                    self.directive(lexer)?;
                    self.line = LineState::Empty;
                }
                Lexeme::Token(kind) => {
                    let spaced = lexer.start != previous_end;
                    let mut token = self.token(kind, lexer)?;
                    token.flags.set(TokenFlags::AFTER_SPACE, spaced);
                    token.flags.set(TokenFlags::STARTS_LINE, self.line != LineState::Code);
                    self.line = LineState::Code;
                    return Ok(token);
                }
                Lexeme::Newline => {
                    if self.line == LineState::Empty && self.options.keep_comments {
                        self.blank_line(lexer.span());
                    }
                    self.line = LineState::Empty;
                }
                Lexeme::Comment => self.comment(lexer),
                other => self.irregular(other, lexer)?,
            }
        }
    }

    /// The next token of a directive. At the end of the line that is [`TokenKind::End`], as often as it is asked for.
    fn next_in_line(&mut self, lexer: &mut Lexer<'_>) -> Result<Token> {
        let mut spaced = false;
        loop {
            let previous_end = lexer.at;
            let lexeme = lexer.next();
            spaced |= lexer.start != previous_end || lexeme == Lexeme::Comment;
            match lexeme {
                Lexeme::Token(kind) => {
                    let mut token = self.token(kind, lexer)?;
                    token.flags.set(TokenFlags::AFTER_SPACE, spaced);
                    return Ok(token);
                }
                Lexeme::Newline => {
                    lexer.at = lexer.start;
                    return Ok(Token::new(TokenKind::End, lexer.span()));
                }
                Lexeme::Comment => {}
                other => self.irregular(other, lexer)?,
            }
        }
    }

    /// The token that the lexer has just found.
    #[inline(always)]
    fn token(&mut self, kind: TokenKind, lexer: &mut Lexer<'_>) -> Result<Token> {
        if lexer.touches_backslash()
            && let Some((kind, text)) = lexer.rejoin()
        {
            self.irregular(Lexeme::Continuation, lexer)?;
            return self.make_token(kind, &text, lexer.span());
        }
        let mut token = Token::new(kind, lexer.span());
        if kind == TokenKind::Identifier {
            token.payload = self.symbols.intern(lexer.spelling()).0;
        }
        Ok(token)
    }

    /// A token whose text is in no file.
    fn make_token(&mut self, kind: TokenKind, text: &str, origin: Span) -> Result<Token> {
        self.spend(2 + text.len() / 8, origin)?;
        let span = self.sources.add_made(text, origin).ok_or_else(|| too_much_expansion(origin))?;
        let mut token = Token::new(kind, span);
        if kind == TokenKind::Identifier {
            token.payload = self.symbols.intern(text).0;
        }
        Ok(token)
    }

    #[cold]
    fn irregular(&mut self, lexeme: Lexeme, lexer: &Lexer<'_>) -> Result<()> {
        let span = Span { end: lexer.span().start + 1, ..lexer.span() };
        if lexeme == Lexeme::UnterminatedComment {
            bail!(span, "this comment has no closing `*/`");
        }
        if self.has_continuations() || self.seen.contains(Seen::CONTINUATION) {
            return Ok(());
        }
        self.seen |= Seen::CONTINUATION;
        self.liberty(
            Diagnostic::error(span, "this version has no line continuations")
                .with_note("they need GLSL 420, ESSL 300 or `GL_ARB_shading_language_420pack`"),
        )
    }

    fn has_continuations(&self) -> bool {
        self.version.is_none_or(|version| version.at_least(420, 300))
            || self.seen.contains(Seen::CONTINUATION_EXTENSION)
    }

    fn is_es(&self) -> bool {
        self.version.is_some_and(GlslVersion::is_es)
    }

    fn comment(&mut self, lexer: &Lexer<'_>) {
        let placement = if self.line == LineState::Code { Placement::Trailing } else { Placement::OwnLine };
        if self.line == LineState::Empty {
            self.line = LineState::Comment;
        }
        if !self.options.keep_comments {
            return;
        }
        // Printers are handed only comments that mean the same with and without line continuations.
        let text = lexer.spelling();
        let kept = match text.as_bytes() {
            [b'/', b'/', ..] => text.find('\n').map_or(text, |newline| &text[..newline - 1]),
            [b'/', b'*', .., b'*', b'/'] => text,
            _ => return,
        };
        let start = lexer.span().start;
        self.aside(Span { start, end: start + kept.len() as u32 }, AsideKind::Comment(placement));
    }

    fn blank_line(&mut self, span: Span) {
        let before = self.tokens.len() as u32;
        if !self.asides.last().is_some_and(|last| last.before == before && matches!(last.kind, AsideKind::BlankLine)) {
            self.aside(span, AsideKind::BlankLine);
        }
    }

    fn aside(&mut self, span: Span, kind: AsideKind) {
        self.asides.push(Aside { before: self.tokens.len() as u32, span, kind });
    }

    /// Reports something that the specification forbids and drivers allow.
    fn liberty(&mut self, fault: Box<Diagnostic>) -> Result<()> {
        if self.options.strict && self.version.is_some() {
            return Err(fault);
        }
        self.warn(*fault);
        Ok(())
    }

    fn warn(&mut self, warning: Diagnostic) {
        if self.warnings.len() < MAX_WARNINGS {
            self.warnings.push(Diagnostic { severity: crate::Severity::Warning, ..warning });
        }
    }

    /// Counts a file that is read for the first time.
    fn admit(&mut self, bytes: usize, span: Span) -> Result<()> {
        self.source_bytes += bytes;
        if self.source_bytes > MAX_SOURCE_BYTES {
            bail!(span, "the source is larger than the limit of {} MB", MAX_SOURCE_BYTES >> 20);
        }
        self.budget += bytes * EXPANSION_PER_BYTE;
        Ok(())
    }

    #[inline]
    fn spend(&mut self, tokens: usize, span: Span) -> Result<()> {
        self.budget = self.budget.checked_sub(tokens).ok_or_else(|| too_much_expansion(span))?;
        Ok(())
    }

    /// Runs `work` one level deeper.
    fn nested<T>(&mut self, span: Span, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.nesting == MAX_NESTING {
            bail!(span, "macro calls or `#if` operators nest deeper than the limit of {MAX_NESTING}");
        }
        self.nesting += 1;
        let result = work(self);
        self.nesting -= 1;
        result
    }

    /// The error for `found` standing where `wanted` should.
    #[cold]
    fn expected(&self, wanted: &str, found: Token) -> Box<Diagnostic> {
        let message = match found.kind {
            TokenKind::End => format!("expected {wanted} before the end of the line"),
            _ => format!("expected {wanted}, found `{}`", self.sources.spelling(found)),
        };
        Diagnostic::error(found.span, message)
    }
}

#[cold]
fn too_much_expansion(span: Span) -> Box<Diagnostic> {
    Diagnostic::error(span, "macros and includes expand beyond the limit").with_note(format!(
        "the limit is {MAX_EXPANSION} tokens, and {EXPANSION_PER_BYTE} more for each byte of source"
    ))
}
