//! The state that every parser has: a cursor over the tokens, the module being built, and the messages so far.

use hachure_ir::{Comment, Comments, FunctionId, Item, Module, Stmt, StmtKind, TypeId};
use hachure_source::{
    Aside, AsideKind, Diagnostic, Placement, Preprocessed, Result, Severity, SourceMap, Span, Symbol, Token, TokenKind,
    bail,
};
use rustc_hash::FxHashSet;

use super::{control::Jump, limits};

/// A parser's state, less what is particular to its language.
pub struct Core<'a> {
    /// The module being built.
    pub module: &'a mut Module,
    /// The files that the tokens came from.
    pub sources: &'a SourceMap,
    /// The index of the next token. A parser may set it, to look at tokens again.
    pub position: usize,
    /// The function whose body is being read.
    pub function: Option<FunctionId>,
    /// The innermost loops and switches, outermost first.
    pub jumps: Vec<Jump>,
    /// Whether the module is to have comments.
    pub keep_comments: bool,
    /// The statements of all the open blocks.
    pub(super) statements: Vec<Stmt>,
    pub(super) extents: Vec<Option<limits::Extent>>,
    pub(super) calls: Vec<(FunctionId, FunctionId, Span)>,
    tokens: &'a [Token],
    asides: &'a [Aside],
    /// The asides that have yet to be looked at for comments, and for directives.
    comments: &'a [Aside],
    directives: &'a [Aside],
    diagnostics: &'a mut Vec<Diagnostic>,
    errors: usize,
    nesting: u32,
    /// Names in code that was skipped after an error. That one of them is undeclared is no news.
    suspects: FxHashSet<Symbol>,
}

impl<'a> Core<'a> {
    /// Starts at the first token of `unit`.
    pub fn new(
        unit: &'a Preprocessed,
        sources: &'a SourceMap,
        module: &'a mut Module,
        diagnostics: &'a mut Vec<Diagnostic>,
        keep_comments: bool,
    ) -> Self {
        if keep_comments {
            module.comments.reserve(unit.asides.len(), unit.asides.len() * 32);
        }
        Self {
            module,
            sources,
            position: 0,
            function: None,
            jumps: Vec::new(),
            keep_comments,
            statements: Vec::with_capacity(32),
            extents: Vec::new(),
            calls: Vec::new(),
            tokens: &unit.tokens,
            asides: &unit.asides,
            comments: &unit.asides,
            directives: &unit.asides,
            diagnostics,
            errors: 0,
            nesting: 0,
            suspects: FxHashSet::default(),
        }
    }

    /// Every token.
    pub fn tokens(&self) -> &'a [Token] {
        self.tokens
    }

    /// The next token.
    #[inline]
    pub fn peek(&self) -> Token {
        self.tokens[self.position]
    }

    /// The token `ahead` places after the next.
    #[inline]
    pub fn peek_at(&self, ahead: usize) -> Token {
        self.tokens[(self.position + ahead).min(self.tokens.len() - 1)]
    }

    /// Whether the next token is a `kind`.
    #[inline]
    pub fn at(&self, kind: TokenKind) -> bool {
        self.peek().kind == kind
    }

    /// Takes the next token. The end of the file stays.
    #[inline]
    pub fn advance(&mut self) -> Token {
        let token = self.peek();
        self.position += usize::from(token.kind != TokenKind::End);
        token
    }

    /// Takes the next token if it is a `kind`, which isn't the end.
    #[inline]
    pub fn eat(&mut self, kind: TokenKind) -> bool {
        // Not `position += usize::from(found)`: where the caller branches on `found`, rustc 1.95 optimizes that wrongly.
        if !self.at(kind) {
            return false;
        }
        self.position += 1;
        true
    }

    /// Takes the next token, which must be the punctuation `kind`.
    #[inline]
    pub fn expect(&mut self, kind: TokenKind) -> Result<Span> {
        if self.eat(kind) { Ok(self.previous()) } else { Err(self.missing(kind)) }
    }

    /// Takes the comma before the next entry of a list that began at the token `first`, or else the closing `)`.
    #[inline]
    pub fn at_argument(&mut self, first: usize) -> Result<bool> {
        if self.eat(TokenKind::RightParen) {
            Ok(false)
        } else if self.position == first || self.eat(TokenKind::Comma) {
            Ok(true)
        } else {
            Err(self.expected("`,` or `)`"))
        }
    }

    #[cold]
    fn missing(&self, kind: TokenKind) -> Box<Diagnostic> {
        let error = self.expected(&format!("`{}`", kind.text()));
        if kind == TokenKind::Semicolon { error.with_label(self.previous(), "it belongs after this") } else { error }
    }

    /// The error for a next token that isn't `what`.
    #[cold]
    pub fn expected(&self, what: &str) -> Box<Diagnostic> {
        let token = self.peek();
        let found = match token.kind {
            TokenKind::Identifier | TokenKind::Number => format!("`{}`", self.spelling(token)),
            // It may be one that can't be seen, such as a no-break space.
            TokenKind::Stray if let Some(stray) = self.spelling(token).chars().next() => {
                format!("the stray character U+{:04X}", u32::from(stray))
            }
            TokenKind::String | TokenKind::Character | TokenKind::End => token.kind.text().to_owned(),
            kind => format!("`{}`", kind.text()),
        };
        Diagnostic::error(token.span, format!("expected {what}, found {found}"))
    }

    /// The text of an identifier or a literal.
    #[inline]
    pub fn spelling(&self, token: Token) -> &str {
        token.symbol().map_or_else(|| self.sources.spelling(token), |symbol| &self.module[symbol])
    }

    /// The span of the token last taken.
    #[inline]
    pub fn previous(&self) -> Span {
        self.tokens[self.position.saturating_sub(1)].span
    }

    /// The class of the token last taken.
    #[inline]
    pub fn previous_kind(&self) -> TokenKind {
        self.tokens[self.position.saturating_sub(1)].kind
    }

    /// Goes to the token at `position`, and to its comments, until [`Self::resume`].
    pub fn jump(&mut self, position: usize) -> Bookmark<'a> {
        let bookmark = Bookmark { position: self.position, comments: self.comments, nesting: self.nesting };
        self.position = position;
        self.skip_comments();
        bookmark
    }

    /// Comes back from [`Self::jump`], also after an error.
    pub fn resume(&mut self, bookmark: Bookmark<'a>) {
        Bookmark { position: self.position, comments: self.comments, nesting: self.nesting } = bookmark;
    }

    /// Passes over the comments among the tokens that have been taken.
    pub fn skip_comments(&mut self) {
        self.comments = &self.asides[self.asides.partition_point(|aside| (aside.before as usize) < self.position)..];
    }

    /// From `start` to the token last taken. What is built next gets this span.
    #[inline]
    pub fn since(&mut self, start: Span) -> Span {
        self.module.span = start.to(self.previous());
        self.module.span
    }

    /// Goes one level deeper into the source's nesting. An error needs no matching [`Self::ascend`].
    #[inline]
    pub fn descend(&mut self) -> Result<()> {
        self.nesting += 1;
        if self.nesting > limits::NESTING {
            bail!(self.peek().span, "this passes the limit of {} levels of nesting", limits::NESTING);
        }
        Ok(())
    }

    /// Comes back from [`Self::descend`].
    #[inline]
    pub fn ascend(&mut self) {
        self.nesting -= 1;
    }

    /// The next `#extension` or `#pragma` that stands before the next token and hasn't been returned yet.
    #[inline]
    pub fn next_directive(&mut self) -> Option<&'a Aside> {
        while let [aside, rest @ ..] = self.directives
            && aside.before as usize <= self.position
        {
            self.directives = rest;
            if matches!(aside.kind, AsideKind::Extension(..) | AsideKind::Pragma(_)) {
                return Some(aside);
            }
        }
        None
    }

    /// Adds to `run` the comments before the next token; with `only`, just the leading ones of that placement.
    #[inline]
    pub fn gather_comments(&mut self, run: &mut Comments, only: Option<Placement>) {
        while let [aside, rest @ ..] = self.comments
            && aside.before as usize <= self.position
            && self.keep_comments
        {
            let here = aside.before as usize == self.position;
            let comment = match aside.kind {
                _ if here && only.is_some_and(|only| aside.kind != AsideKind::Comment(only)) => return,
                AsideKind::Comment(placement) => Some(Comment::Text(self.sources.text(aside.span), placement)),
                AsideKind::BlankLine if here => Some(Comment::BlankLine),
                _ => None,
            };
            self.comments = rest;
            if let Some(comment) = comment {
                self.module.comments.push(run, comment);
            }
        }
    }

    /// Adds the comments before the next token as a statement, or outside a function as an item.
    #[inline]
    pub fn keep_comments_here(&mut self) {
        if self.comments.first().is_none_or(|aside| aside.before as usize > self.position) {
            return;
        }
        for only in [Some(Placement::Trailing), None].into_iter().skip(usize::from(self.function.is_some())) {
            let mut run = Comments::default();
            self.gather_comments(&mut run, only);
            match self.function {
                _ if run.is_empty() => {}
                Some(_) => self.statements.push(Stmt { kind: StmtKind::Comments(run), span: self.peek().span }),
                None => self.module.items.push(Item::Comments(run)),
            }
        }
    }

    /// Lists `item` before the declaration being read, and before the comments above that.
    pub fn declare_ahead(&mut self, item: Item) {
        let position = self.module.comments.start_of_last_run(&self.module.items);
        self.module.items.insert(position, item);
    }

    /// Records an error or a warning, and goes on.
    #[cold]
    #[expect(clippy::boxed_local, reason = "every error arrives boxed")]
    pub fn report(&mut self, diagnostic: Box<Diagnostic>) {
        self.errors += usize::from(diagnostic.severity == Severity::Error);
        if !diagnostic.message.is_empty() && self.errors <= limits::ERRORS {
            self.diagnostics.push(*diagnostic);
        }
    }

    /// Whether any error has been reported.
    pub fn failed(&self) -> bool {
        self.errors > 0
    }

    /// The error for an undeclared name. It is silent if an earlier error is the likely cause.
    #[cold]
    pub fn undeclared(&self, name: Symbol, span: Span) -> Box<Diagnostic> {
        let message = if self.suspects.contains(&name) {
            String::new()
        } else {
            format!("`{}` is not declared", &self.module[name])
        };
        Diagnostic::error(span, message)
    }

    /// The error for a member or method `name` that a `ty` lacks. `described` is that type in the source's words.
    #[cold]
    pub fn missing_member(&self, ty: TypeId, described: &str, name: Symbol, span: Span) -> Box<Diagnostic> {
        let members = self.module.members(ty).iter().map(|member| &self.module[member.name]);
        Diagnostic::error(span, format!("{described} has no member `{}`", &self.module[name]))
            .with_suggestion(&self.module[name], members)
    }

    /// Where a statement or declaration starts, for [`Self::recover`].
    #[inline]
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint { position: self.position, nesting: self.nesting, jumps: self.jumps.len(), function: self.function }
    }

    /// Reports `error`, and skips the statement or declaration that began at `start`.
    #[cold]
    pub fn recover(&mut self, error: Box<Diagnostic>, start: Checkpoint) {
        self.report(error);
        let failed_at = self.position;
        (self.position, self.nesting, self.function) = (start.position, start.nesting, start.function);
        self.jumps.truncate(start.jumps);
        let (mut braces, mut parentheses, mut is_body) = (0_u32, 0_u32, false);
        loop {
            let after_parenthesis = self.position > 0 && self.tokens[self.position - 1].kind == TokenKind::RightParen;
            let token = self.advance();
            self.suspects.extend(token.symbol());
            let ends = match token.kind {
                TokenKind::End => return,
                TokenKind::LeftParen | TokenKind::RightParen => {
                    parentheses =
                        parentheses.saturating_add_signed(if token.kind == TokenKind::LeftParen { 1 } else { -1 });
                    false
                }
                TokenKind::LeftBrace => {
                    is_body |= braces == 0 && (after_parenthesis || self.position == start.position + 1);
                    (braces, parentheses) = (braces + 1, 0);
                    false
                }
                TokenKind::RightBrace if braces == 0 => {
                    // It closes the enclosing block, which wants to see it, unless nothing else would be skipped.
                    self.position -= usize::from(self.position > start.position + 1);
                    return;
                }
                TokenKind::RightBrace => {
                    braces -= 1;
                    braces == 0 && is_body
                }
                TokenKind::Semicolon => {
                    braces == 0 && (parentheses == 0 || self.spelling(self.tokens[start.position]) != "for")
                }
                _ => false,
            };
            if self.errors >= limits::ERRORS {
                self.position = self.tokens.len() - 1;
            } else if ends
                && self.position >= failed_at
                && self.peek().symbol().is_none_or(|next| &self.module[next] != "else")
            {
                return;
            }
        }
    }
}

/// A place to come back to from elsewhere in the source.
pub struct Bookmark<'a> {
    position: usize,
    comments: &'a [Aside],
    nesting: u32,
}

/// A place to go back to after an error.
#[derive(Clone, Copy)]
pub struct Checkpoint {
    position: usize,
    nesting: u32,
    jumps: usize,
    function: Option<FunctionId>,
}
