//! Cuts a file's bytes into tokens, comments and line ends. The preprocessor drives it.

use memchr::{memchr, memchr3, memrchr};

use crate::{Preprocessed, SourceFile, SourceMap, Span, Symbols, Token, TokenKind, token::TokenFlags};

/// Cuts the compiler's own source, which has no directives, into tokens that all stand at `span` of the user's.
///
/// The map spells its literals and punctuation. Identifiers are spelled by `symbols` alone.
pub fn lex(text: &str, span: Span, symbols: &mut Symbols) -> (SourceMap, Preprocessed) {
    let sources = SourceMap::new(SourceFile::new("", text));
    let mut lexer = Lexer::new(sources.file_text(0), 0, false);
    let mut tokens = Vec::<Token>::with_capacity(text.len() / 2 + 1);
    while tokens.last().is_none_or(|last| last.kind != TokenKind::End) {
        if let Lexeme::Token(kind) = lexer.next() {
            let payload =
                if kind == TokenKind::Identifier { symbols.intern(lexer.spelling()).0 } else { lexer.start as u32 };
            tokens.push(Token { kind, flags: TokenFlags::DETACHED, payload, span });
        }
    }
    (sources, Preprocessed { tokens, asides: Vec::new(), version: None })
}

/// What the lexer found next. Its text runs from [`Lexer::start`] to [`Lexer::at`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lexeme {
    Token(TokenKind),
    Newline,
    Comment,
    UnterminatedComment,
    /// A backslash that joins two lines.
    Continuation,
}

/// A position in one inclusion of a file.
#[derive(Clone, Debug)]
pub(crate) struct Lexer<'t> {
    pub(crate) text: &'t str,
    /// The location of the first byte.
    pub(crate) base: u32,
    /// The offset of the last lexeme.
    pub(crate) start: usize,
    /// The offset after the last lexeme.
    pub(crate) at: usize,
    /// Whether a backslash at the end of a `//` comment continues it.
    pub(crate) comments_continue: bool,
}

static IN_WORD: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
        byte += 1;
    }
    table
};

#[inline(always)]
fn skip_while(bytes: &[u8], mut at: usize, wanted: impl Fn(u8) -> bool) -> usize {
    while at < bytes.len() && wanted(bytes[at]) {
        at += 1;
    }
    at
}

#[inline(always)]
fn skip_word(bytes: &[u8], at: usize) -> usize {
    skip_while(bytes, at, |byte| IN_WORD[usize::from(byte)])
}

#[inline(always)]
fn skip_spaces(bytes: &[u8], at: usize) -> usize {
    skip_while(bytes, at, |byte| matches!(byte, b' ' | b'\t' | 0x0b | 0x0c))
}

fn skip_continuations(bytes: &[u8], mut at: usize) -> usize {
    while bytes[at..].starts_with(b"\\\n") {
        at += 2;
    }
    at
}

/// The end of the number at `start`, with any suffix. HLSL's `1.xxx` is a number and a swizzle.
fn skip_number(bytes: &[u8], start: usize) -> usize {
    let digits = |at| skip_while(bytes, at, |byte| byte.is_ascii_digit());
    let mut at = digits(start);
    if bytes.get(at) == Some(&b'.') && !matches!(bytes.get(at + 1), Some(b'x' | b'r')) {
        at = digits(at + 1);
        at += usize::from(bytes[at..].starts_with(b"#INF"));
    }
    if let [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] = bytes[at..] {
        at += 2;
    }
    skip_word(bytes, at)
}

/// The end of the string at `start`, if it closes on its line.
fn skip_string(bytes: &[u8], start: usize) -> Option<usize> {
    let mut at = start + 1;
    loop {
        at += memchr3(b'"', b'\\', b'\n', bytes.get(at..)?)?;
        match bytes[at] {
            b'\n' => return None,
            b'\\' => at += 2,
            _ => return Some(at + 1),
        }
    }
}

/// The kind and end of the token at `start`, which is no white space and no comment.
#[inline(always)]
pub(crate) fn scan(bytes: &[u8], start: usize) -> (TokenKind, usize) {
    use TokenKind::*;
    let ahead = |distance| bytes.get(start + distance).copied().unwrap_or(0);
    let or_assign = |plain, assign| if ahead(1) == b'=' { (assign, 2) } else { (plain, 1) };
    let (kind, length) = match bytes[start] {
        b'a'..=b'z' | b'A'..=b'Z' | b'_' => return (Identifier, skip_word(bytes, start + 1)),
        b'0'..=b'9' => return (Number, skip_number(bytes, start)),
        b'.' if ahead(1).is_ascii_digit() => return (Number, skip_number(bytes, start)),
        b'.' if ahead(1) == b'.' && ahead(2) == b'.' => (Ellipsis, 3),
        b'.' => (Dot, 1),
        b'(' => (LeftParen, 1),
        b')' => (RightParen, 1),
        b'[' => (LeftBracket, 1),
        b']' => (RightBracket, 1),
        b'{' => (LeftBrace, 1),
        b'}' => (RightBrace, 1),
        b',' => (Comma, 1),
        b';' => (Semicolon, 1),
        b'?' => (Question, 1),
        b'~' => (Tilde, 1),
        b':' if ahead(1) == b':' => (ColonColon, 2),
        b':' => (Colon, 1),
        b'#' if ahead(1) == b'#' => (HashHash, 2),
        b'#' => (Hash, 1),
        b'+' if ahead(1) == b'+' => (PlusPlus, 2),
        b'+' => or_assign(Plus, PlusAssign),
        b'-' if ahead(1) == b'-' => (MinusMinus, 2),
        b'-' => or_assign(Minus, MinusAssign),
        b'*' => or_assign(Star, StarAssign),
        b'/' => or_assign(Slash, SlashAssign),
        b'%' => or_assign(Percent, PercentAssign),
        b'=' => or_assign(Assign, EqualEqual),
        b'!' => or_assign(Bang, BangEqual),
        b'&' if ahead(1) == b'&' => (AndAnd, 2),
        b'&' => or_assign(Ampersand, AmpersandAssign),
        b'|' if ahead(1) == b'|' => (OrOr, 2),
        b'|' => or_assign(Pipe, PipeAssign),
        b'^' if ahead(1) == b'^' => (XorXor, 2),
        b'^' => or_assign(Caret, CaretAssign),
        b'<' if ahead(1) == b'<' && ahead(2) == b'=' => (ShiftLeftAssign, 3),
        b'<' if ahead(1) == b'<' => (ShiftLeft, 2),
        b'<' => or_assign(Less, LessEqual),
        b'>' if ahead(1) == b'>' && ahead(2) == b'=' => (ShiftRightAssign, 3),
        b'>' if ahead(1) == b'>' => (ShiftRight, 2),
        b'>' => or_assign(Greater, GreaterEqual),
        b'\'' if ahead(2) == b'\'' && !matches!(ahead(1), b'\\' | b'\n') => (Character, 3),
        b'\'' if ahead(3) == b'\'' && ahead(1) == b'\\' => (Character, 4),
        b'"' => match skip_string(bytes, start) {
            Some(end) => return (String, end),
            // Taking the rest of the line keeps a line of open quotes from being scanned again and again.
            None => return (Stray, skip_while(bytes, start, |byte| byte != b'\n')),
        },
        _ => return (Stray, skip_while(bytes, start + 1, |byte| byte & 0xc0 == 0x80)),
    };
    (kind, start + length)
}

impl<'t> Lexer<'t> {
    pub(crate) fn new(text: &'t str, base: u32, comments_continue: bool) -> Self {
        Self { text, base, start: 0, at: 0, comments_continue }
    }

    /// Where the last lexeme stands.
    #[inline]
    pub(crate) fn span(&self) -> Span {
        Span { start: self.base + self.start as u32, end: self.base + self.at as u32 }
    }

    /// The last lexeme's text.
    #[inline]
    pub(crate) fn spelling(&self) -> &'t str {
        &self.text[self.start..self.at]
    }

    #[inline(always)]
    pub(crate) fn next(&mut self) -> Lexeme {
        let bytes = self.text.as_bytes();
        let start = skip_spaces(bytes, self.at);
        let (lexeme, end) = match bytes.get(start) {
            None => (Lexeme::Token(TokenKind::End), start),
            Some(b'\n') => (Lexeme::Newline, start + 1),
            Some(b'/' | b'\\') => self.after_slash(start),
            Some(_) => {
                let (kind, end) = scan(bytes, start);
                (Lexeme::Token(kind), end)
            }
        };
        (self.start, self.at) = (start, end);
        lexeme
    }

    fn after_slash(&self, start: usize) -> (Lexeme, usize) {
        let bytes = self.text.as_bytes();
        let second =
            if bytes[start] == b'/' { skip_continuations(bytes, start + 1) } else { skip_spaces(bytes, start + 1) };
        match (bytes[start], bytes.get(second)) {
            (b'/', Some(b'/')) => (Lexeme::Comment, self.line_comment_end(second)),
            (b'/', Some(b'*')) => match self.block_comment_end(second + 1) {
                Some(end) => (Lexeme::Comment, end),
                None => (Lexeme::UnterminatedComment, bytes.len()),
            },
            (b'\\', Some(b'\n')) => (Lexeme::Continuation, second + 1),
            _ => {
                let (kind, end) = scan(bytes, start);
                (Lexeme::Token(kind), end)
            }
        }
    }

    fn line_comment_end(&self, mut at: usize) -> usize {
        let bytes = self.text.as_bytes();
        while let Some(distance) = memchr(b'\n', &bytes[at..]) {
            at += distance;
            if bytes[at - 1] != b'\\' || !self.comments_continue {
                return at;
            }
            at += 1;
        }
        bytes.len()
    }

    fn block_comment_end(&self, body: usize) -> Option<usize> {
        let bytes = self.text.as_bytes();
        memchr::memchr_iter(b'/', &bytes[body..]).map(|at| body + at).find_map(|slash| {
            let mut before = &bytes[body..slash];
            while let Some(shorter) = before.strip_suffix(b"\\\n") {
                before = shorter;
            }
            before.ends_with(b"*").then_some(slash + 1)
        })
    }

    /// Whether a line continuation touches the end of the last token.
    #[inline]
    pub(crate) fn touches_backslash(&self) -> bool {
        self.text.as_bytes().get(self.at) == Some(&b'\\')
    }

    /// Scans the last token again across line continuations. If that lengthens it, returns its kind and joined text.
    #[cold]
    pub(crate) fn rejoin(&mut self) -> Option<(TokenKind, String)> {
        let bytes = self.text.as_bytes();
        let (mut joined, mut ends, mut at) = (Vec::new(), Vec::new(), self.start);
        let (kind, length) = loop {
            let window = 2 * joined.len() + 16;
            while joined.len() < window && at < bytes.len() {
                joined.push(bytes[at]);
                ends.push(at + 1);
                at = skip_continuations(bytes, at + 1);
            }
            let (kind, length) = scan(&joined, 0);
            // No token depends on more than four bytes after its end.
            if length + 4 < joined.len() || at == bytes.len() {
                break (kind, length);
            }
        };
        (ends[length - 1] > self.at).then(|| {
            self.at = ends[length - 1];
            (kind, String::from_utf8_lossy(&joined[..length]).into_owned())
        })
    }

    /// Whether the next token, on this line or a later one, is `(`.
    pub(crate) fn sees_parenthesis(&self) -> bool {
        let mut ahead = self.clone();
        loop {
            if let Lexeme::Token(kind) = ahead.next() {
                return kind == TokenKind::LeftParen;
            }
        }
    }

    /// Takes the text of `"path"` or `<path>`, in which a backslash is no escape, if one comes next on this line.
    pub(crate) fn path(&mut self) -> Option<&'t str> {
        let bytes = self.text.as_bytes();
        let start = skip_spaces(bytes, self.at);
        let close = match bytes.get(start)? {
            b'"' => b'"',
            b'<' => b'>',
            _ => return None,
        };
        let last = skip_while(bytes, start + 1, |byte| byte != close && byte != b'\n');
        (bytes.get(last) == Some(&close)).then(|| {
            (self.start, self.at) = (start, last + 1);
            self.spelling()
        })
    }

    /// Moves to the start of the next line, and says whether there is one.
    pub(crate) fn skip_line(&mut self) -> bool {
        loop {
            match self.next() {
                Lexeme::Newline => return true,
                Lexeme::Token(TokenKind::End) => return false,
                _ => {}
            }
        }
    }

    /// From the start of a line, moves past the `#` of the next directive, and says whether there is one.
    pub(crate) fn skip_to_directive(&mut self) -> bool {
        let bytes = self.text.as_bytes();
        loop {
            // Lines with no directive, comment or continuation in them need no lexing.
            let Some(distance) = memchr3(b'#', b'/', b'\\', &bytes[self.at..]) else { return false };
            self.at += memrchr(b'\n', &bytes[self.at..self.at + distance]).map_or(0, |newline| newline + 1);
            loop {
                match self.next() {
                    Lexeme::Token(TokenKind::Hash) => return true,
                    Lexeme::Token(_) if !self.skip_line() => return false,
                    Lexeme::Token(_) | Lexeme::Newline => break,
                    _ => {}
                }
            }
        }
    }
}
