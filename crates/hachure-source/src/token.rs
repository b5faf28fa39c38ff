//! What the preprocessor hands to a parser.

use crate::{GlslVersion, Span, Symbol};

macro_rules! token_kinds {
    ($($name:ident $text:literal)*) => {
        /// The class of a token. Keywords are identifiers here, since each language has its own.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum TokenKind {
            $(#[doc = concat!("`", $text, "`")] $name,)*
        }

        impl TokenKind {
            /// How punctuation is written, or what another class is called.
            pub const fn text(self) -> &'static str {
                [$($text),*][self as usize]
            }
        }
    };
}

token_kinds! {
    Identifier "a name"  Number "a number"  String "a string"  Character "a character"  End "the end of the file"
    Stray "a stray character"
    LeftParen "("  RightParen ")"  LeftBracket "["  RightBracket "]"  LeftBrace "{"  RightBrace "}"
    Dot "."  Comma ","  Semicolon ";"  Colon ":"  ColonColon "::"  Question "?"  Hash "#"  HashHash "##"  Ellipsis "..."
    Plus "+"  Minus "-"  Star "*"  Slash "/"  Percent "%"  PlusPlus "++"  MinusMinus "--"
    ShiftLeft "<<"  ShiftRight ">>"  Ampersand "&"  Pipe "|"  Caret "^"  Tilde "~"
    Bang "!"  AndAnd "&&"  OrOr "||"  XorXor "^^"
    Less "<"  Greater ">"  LessEqual "<="  GreaterEqual ">="  EqualEqual "=="  BangEqual "!="
    Assign "="  PlusAssign "+="  MinusAssign "-="  StarAssign "*="  SlashAssign "/="  PercentAssign "%="
    ShiftLeftAssign "<<="  ShiftRightAssign ">>="  AmpersandAssign "&="  PipeAssign "|="  CaretAssign "^="
}

impl TokenKind {
    /// Whether this is `=`, or an operator such as `+=`.
    #[inline]
    pub const fn assigns(self) -> bool {
        self as u8 >= Self::Assign as u8
    }
}

bitflags::bitflags! {
    /// What only the preprocessor needs to know about a token.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct TokenFlags: u8 {
        const AFTER_SPACE = 1;
        const STARTS_LINE = 2;
        /// The name of a macro, met during that macro's own expansion, and so never to be expanded.
        const PAINTED = 4;
        /// Its span is that of something else. Unless it is an identifier, its payload is its offset in the file.
        const DETACHED = 8;
    }
}

/// One token. The source map has its spelling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    /// Its class.
    pub kind: TokenKind,
    pub(crate) flags: TokenFlags,
    /// An identifier's symbol.
    pub(crate) payload: u32,
    /// Where it stands.
    pub span: Span,
}

impl Token {
    pub(crate) const fn new(kind: TokenKind, span: Span) -> Self {
        Self { kind, flags: TokenFlags::empty(), payload: 0, span }
    }

    /// The symbol, if this is an identifier.
    #[inline]
    pub fn symbol(self) -> Option<Symbol> {
        (self.kind == TokenKind::Identifier).then_some(Symbol(self.payload))
    }
}

/// Where a comment stands in relation to the code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    /// On lines of its own.
    OwnLine,
    /// After code on the same line.
    Trailing,
}

/// What an `#extension` line asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExtensionBehavior {
    /// Turn it on, and fail if it is unknown.
    Require,
    /// Turn it on, and warn if it is unknown.
    Enable,
    /// Turn it on; the author wants to hear of its uses.
    Warn,
    /// Turn it off.
    Disable,
}

/// Something between two tokens that a parser may care about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Aside {
    /// The index of the token that follows it.
    pub before: u32,
    /// Its text. A comment's includes the `//` or `/* */`.
    pub span: Span,
    /// What it is.
    pub kind: AsideKind,
}

/// The kinds of [`Aside`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AsideKind {
    /// One comment.
    Comment(Placement),
    /// One or more empty lines.
    BlankLine,
    /// `#extension name : behavior`.
    Extension(Symbol, ExtensionBehavior),
    /// A `#pragma` other than `once`, with the tokens after that word.
    Pragma(Box<[Token]>),
}

/// A whole translation unit after preprocessing.
#[derive(Clone, Debug)]
pub struct Preprocessed {
    /// The tokens. The last one, and no other, is [`TokenKind::End`].
    pub tokens: Vec<Token>,
    /// Comments and the directives that are a parser's business, in order.
    pub asides: Vec<Aside>,
    /// The stated or default GLSL version. HLSL has none.
    pub version: Option<GlslVersion>,
}
