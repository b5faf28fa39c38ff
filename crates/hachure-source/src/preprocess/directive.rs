//! Tells the directives apart, and obeys the small ones.

use std::borrow::Cow;

use super::{Preprocessor, Seen, condition::Branch};
use crate::{
    AsideKind, Diagnostic, ExtensionBehavior, GlslVersion, Profile, Result, Span, Token, TokenKind, bail,
    lexer::{Lexeme, Lexer},
};

const DIRECTIVES: [&str; 14] = [
    "define",
    "undef",
    "if",
    "ifdef",
    "ifndef",
    "elif",
    "else",
    "endif",
    "include",
    "line",
    "error",
    "pragma",
    "version",
    "extension",
];

impl Preprocessor<'_> {
    /// Obeys the directive whose `#` was just read, and moves to the next line that counts.
    #[inline(never)]
    pub(super) fn directive(&mut self, lexer: &mut Lexer<'_>) -> Result<()> {
        let hash = lexer.span();
        let name = self.directive_name(lexer)?;
        let span = hash.to(lexer.span());
        let is_glsl = self.version.is_some();
        match &*name {
            "" => {}
            "define" => self.define(lexer)?,
            "undef" => self.undefine(lexer)?,
            "version" if is_glsl => self.version(span, lexer)?,
            "extension" if is_glsl => self.extension(span, lexer)?,
            "pragma" => self.pragma(span, lexer)?,
            "line" => self.line(lexer)?,
            "include" => self.include(span, lexer)?,
            "error" => return Err(self.authors_message(span, "#error", lexer)?),
            "warning" => {
                let message = self.authors_message(span, "#warning", lexer)?;
                self.liberty(message)?;
            }
            other => match Branch::named(other) {
                Some(branch) => self.conditional(branch, span, lexer)?,
                None => {
                    let language = if is_glsl { "GLSL" } else { "HLSL" };
                    let fault = Diagnostic::error(span, format!("{language} has no directive `#{other}`"));
                    return Err(fault.with_suggestion(other, DIRECTIVES));
                }
            },
        }
        self.seen |= Seen::DIRECTIVE;
        lexer.comments_continue = self.has_continuations();
        lexer.skip_line();
        Ok(())
    }

    /// The next token's text, which is empty at the end of the line. It is kept out of the shader's symbols.
    pub(super) fn directive_name<'t>(&mut self, lexer: &mut Lexer<'t>) -> Result<Cow<'t, str>> {
        loop {
            match lexer.next() {
                Lexeme::Token(_) => {
                    let joined = if lexer.touches_backslash() { lexer.rejoin() } else { None };
                    return Ok(joined.map_or(lexer.spelling().into(), |(_, text)| text.into()));
                }
                Lexeme::Newline => {
                    lexer.at = lexer.start;
                    return Ok("".into());
                }
                Lexeme::Comment => {}
                other => self.irregular(other, lexer)?,
            }
        }
    }

    /// Adds the rest of the line to `tokens`, and returns the token that ends it.
    pub(super) fn rest_of_line(&mut self, lexer: &mut Lexer<'_>, tokens: &mut Vec<Token>) -> Result<Token> {
        loop {
            match self.next_in_line(lexer)? {
                end @ Token { kind: TokenKind::End, .. } => return Ok(end),
                token => tokens.push(token),
            }
        }
    }

    pub(super) fn expect_line_end(&mut self, lexer: &mut Lexer<'_>) -> Result<()> {
        match self.next_in_line(lexer)? {
            Token { kind: TokenKind::End, .. } => Ok(()),
            extra => self.liberty(self.expected("the end of the directive", extra)),
        }
    }

    pub(super) fn expect_end(&self, token: Token) -> Result<()> {
        if token.kind == TokenKind::End { Ok(()) } else { Err(self.expected("the end of the directive", token)) }
    }

    fn authors_message(&mut self, span: Span, name: &str, lexer: &mut Lexer<'_>) -> Result<Box<Diagnostic>> {
        let mut tokens = Vec::new();
        self.rest_of_line(lexer, &mut tokens)?;
        Ok(Diagnostic::error(span, format!("{name} {}", self.join(&tokens, span)?).trim_end()))
    }

    fn version(&mut self, span: Span, lexer: &mut Lexer<'_>) -> Result<()> {
        if self.seen.contains(Seen::VERSION) {
            bail!(span, "a shader can have only one `#version`");
        }
        if !self.tokens.is_empty() {
            bail!(span, "`#version` must come before any code");
        }
        let on_first_line = !lexer.text[..lexer.start].contains('\n');
        // Whether this line may be continued is only known once it has been read.
        self.seen |= Seen::VERSION | Seen::CONTINUATION;
        let written = self.directive_name(lexer)?;
        let number =
            written.parse().ok().filter(|it| GlslVersion::DESKTOP.contains(it) || GlslVersion::ES.contains(it));
        let Some(number) = number else {
            let fault = Diagnostic::error(span.to(lexer.span()), format!("there is no GLSL version `{written}`"));
            let list = |numbers: &[u16]| numbers.iter().map(u16::to_string).collect::<Vec<_>>().join(", ");
            return Err(fault.with_note(format!(
                "GLSL has {}; ESSL has {}",
                list(&GlslVersion::DESKTOP),
                list(&GlslVersion::ES)
            )));
        };
        let profile = self.directive_name(lexer)?;
        let whole = span.to(lexer.span());
        let version = match (&*profile, number) {
            ("", 100) | ("es", 300..=320) => GlslVersion::es(number),
            (_, 300..=320) => bail!(whole, "version {number} is ESSL, and is written `#version {number} es`"),
            ("", _) | ("core", 150..) => GlslVersion::desktop(number),
            ("compatibility", 150..) => GlslVersion { number, profile: Profile::Compatibility },
            _ => bail!(lexer.span(), "version {number} has no profile `{profile}`"),
        };
        self.version = Some(version);
        self.macros.forget_predefined();
        self.seen.remove(Seen::CONTINUATION);
        if self.seen.contains(Seen::DIRECTIVE) {
            self.liberty(Diagnostic::error(whole, "`#version` must come before other directives"))?;
        } else if version.is_es() && number >= 300 && !on_first_line {
            self.liberty(Diagnostic::error(whole, format!("in {version} `#version` must be on the first line")))?;
        }
        let end = self.next_in_line(lexer)?;
        self.expect_end(end)
    }

    fn extension(&mut self, span: Span, lexer: &mut Lexer<'_>) -> Result<()> {
        let name = self.next_in_line(lexer)?;
        let Some(symbol) = name.symbol() else { return Err(self.expected("an extension's name", name)) };
        let colon = self.next_in_line(lexer)?;
        if colon.kind != TokenKind::Colon {
            return Err(self.expected("`:`", colon));
        }
        let word = self.next_in_line(lexer)?;
        let behavior = match self.sources.spelling(word) {
            "require" => ExtensionBehavior::Require,
            "enable" => ExtensionBehavior::Enable,
            "warn" => ExtensionBehavior::Warn,
            "disable" => ExtensionBehavior::Disable,
            _ => return Err(self.expected("`require`, `enable`, `warn` or `disable`", word)),
        };
        self.expect_line_end(lexer)?;
        let brings = match &self.symbols[symbol] {
            "all" if matches!(behavior, ExtensionBehavior::Require | ExtensionBehavior::Enable) => {
                bail!(word.span, "`#extension all` can only `warn` or `disable`")
            }
            "GL_GOOGLE_include_directive" | "GL_ARB_shading_language_include" => {
                Seen::INCLUDE_EXTENSION | Seen::LINE_EXTENSION
            }
            "GL_GOOGLE_cpp_style_line_directive" => Seen::LINE_EXTENSION,
            "GL_ARB_shading_language_420pack" => Seen::CONTINUATION_EXTENSION,
            _ => Seen::empty(),
        };
        self.seen.set(brings, behavior != ExtensionBehavior::Disable);
        let span = span.to(word.span);
        if self.is_es() && !self.tokens.is_empty() {
            self.liberty(Diagnostic::error(span, "in ESSL `#extension` must come before any code"))?;
        }
        self.aside(span, AsideKind::Extension(symbol, behavior));
        Ok(())
    }

    fn pragma(&mut self, span: Span, lexer: &mut Lexer<'_>) -> Result<()> {
        let mut tokens = Vec::new();
        let end = self.rest_of_line(lexer, &mut tokens)?;
        self.spend(tokens.len(), span)?;
        match tokens[..] {
            [word] if self.sources.spelling(word) == "once" => {
                self.included_once.push(self.includers.last().unwrap_or(self.sources.main()).clone());
            }
            _ => self.aside(span.to(end.span), AsideKind::Pragma(tokens.into())),
        }
        Ok(())
    }

    fn line(&mut self, lexer: &mut Lexer<'_>) -> Result<()> {
        let tokens = self.expand_line(lexer)?;
        let mut rest = &tokens[..];
        if rest[0].kind == TokenKind::Identifier && self.sources.spelling(rest[0]) != "defined" {
            return Err(self.expected("a line number", rest[0]));
        }
        let number = self.expression(&mut rest)?;
        if !(0..=i32::MAX.into()).contains(&number) {
            bail!(tokens[0].span, "a line number must be between 0 and {}", i32::MAX);
        }
        let mut name = None;
        if rest[0].kind == TokenKind::String {
            if self.version.is_some() && !self.seen.contains(Seen::LINE_EXTENSION) {
                let message = "a file name in `#line` needs `GL_GOOGLE_cpp_style_line_directive`";
                self.liberty(Diagnostic::error(rest[0].span, message))?;
            }
            name = Some(self.sources.spelling(rest[0]).trim_matches('"').replace("\\\\", "\\"));
            rest = &rest[1..];
        } else if rest[0].kind != TokenKind::End {
            self.source_number = self.expression(&mut rest)?.clamp(0, i32::MAX.into());
        }
        self.expect_end(rest[0])?;
        // Before GLSL 330 the number is that of the directive's own line.
        let own_line = self.version.is_some_and(|version| !version.at_least(330, 100));
        if lexer.at < lexer.text.len() {
            self.sources.renumber(lexer.span().end + 1, number + i64::from(own_line), name.as_deref());
        }
        Ok(())
    }
}
