//! `#include`.

use super::{MAX_INCLUDE_DEPTH, Preprocessor, Seen, too_much_expansion};
use crate::{Diagnostic, IncludeRequest, Result, SourceFile, Span, TokenKind, bail, lexer::Lexer};

/// What looking for a file costs of the expansion budget.
const SEARCH_COST: usize = 100;

impl Preprocessor<'_> {
    pub(super) fn include(&mut self, directive: Span, lexer: &mut Lexer<'_>) -> Result<()> {
        let (written, span) = self.include_path(lexer)?;
        if self.version.is_some() && !self.seen.contains(Seen::INCLUDE_EXTENSION) {
            self.seen |= Seen::INCLUDE_EXTENSION;
            let fault = Diagnostic::error(directive, "`#include` needs an extension in GLSL");
            self.liberty(fault.with_note("add `#extension GL_GOOGLE_include_directive : require`"))?;
        }
        if self.nesting > 0 {
            bail!(directive, "`#include` can't stand among a macro's arguments");
        }
        let Some(includes) = self.options.includes else { bail!(directive, "includes are turned off") };
        if self.includers.is_empty() {
            self.includers.push(self.sources.main().clone());
        }
        self.spend(SEARCH_COST, span)?;
        let path = written[1..written.len() - 1].replace('\\', "/");
        let request = IncludeRequest { path: &path, angled: written.starts_with('<'), includers: &self.includers };
        let file = includes
            .open(&request)
            .map_err(|reason| Diagnostic::error(span, format!("can't include `{path}`: {reason}")))?;
        if self.included_once.iter().any(|once| is_same_file(once, &file)) {
            return Ok(());
        }
        if self.includers.len() > MAX_INCLUDE_DEPTH {
            return Err(self.too_deep(&file, span));
        }
        let repeated = self.sources.find_file(file.name()).is_some();
        if !repeated {
            self.admit(file.text().len(), span)?;
        }
        let base = self.sources.add_file(&file, span).ok_or_else(|| too_much_expansion(span))?;
        let size = |this: &Self| this.tokens.len() + 2 * (this.asides.len() + this.macros.parts.len());
        let (size_before, budget_before) = (size(self), self.budget);
        self.includers.push(file.clone());
        if repeated {
            self.spend(file.text().len() / 32, span).map_err(|fault| self.cycle(&file, span).unwrap_or(fault))?;
        }
        self.read(file.text(), base)?;
        self.includers.pop();
        if repeated {
            // What macros and inner includes made has been paid for already.
            self.spend((size(self) - size_before).saturating_sub(budget_before.saturating_sub(self.budget)), span)?;
        }
        Ok(())
    }

    /// The path with its quotes or brackets, which a macro may supply.
    fn include_path(&mut self, lexer: &mut Lexer<'_>) -> Result<(String, Span)> {
        if let Some(path) = lexer.path() {
            let span = lexer.span();
            return self.expect_line_end(lexer).map(|()| (path.to_owned(), span));
        }
        let tokens = self.expand_line(lexer)?;
        let path = &tokens[..tokens.len() - 1];
        match path {
            [only] if only.kind == TokenKind::String => {}
            [open, .., close] if open.kind == TokenKind::Less && close.kind == TokenKind::Greater => {}
            _ => return Err(self.expected("a path in `\"\"` or `<>`", tokens[0])),
        }
        Ok((self.join(path, tokens[0].span)?, tokens[0].span))
    }

    fn too_deep(&mut self, file: &SourceFile, span: Span) -> Box<Diagnostic> {
        self.includers.push(file.clone());
        self.cycle(file, span).unwrap_or_else(|| {
            Diagnostic::error(span, format!("includes nest deeper than the limit of {MAX_INCLUDE_DEPTH}"))
        })
    }

    /// The error for `file`, the last of the includers, if it is also among those before it.
    fn cycle(&self, file: &SourceFile, span: Span) -> Option<Box<Diagnostic>> {
        let start = self.includers.split_last()?.1.iter().rposition(|it| is_same_file(it, file))?;
        let names: Vec<_> = self.includers[start..].iter().map(SourceFile::name).collect();
        let fault = Diagnostic::error(span, format!("files include each other without end: {}", names.join(" -> ")));
        Some(fault.with_note("add `#pragma once` or an include guard"))
    }
}

/// One file may be reached by several paths, through links or `..`.
fn is_same_file(left: &SourceFile, right: &SourceFile) -> bool {
    left.name().rsplit(['/', '\\']).next() == right.name().rsplit(['/', '\\']).next() && left.text() == right.text()
}
