//! Files, spans and diagnostics, and the one lexer and preprocessor that GLSL and HLSL share.

mod diagnostic;
mod file;
mod lexer;
pub mod preprocess;
mod render;
mod source_map;
mod span;
mod symbol;
mod token;
mod version;
mod words;

pub use diagnostic::{Diagnostic, Label, Result, Severity};
pub use file::{IncludeRequest, Includes, SourceFile};
pub use lexer::lex;
pub use render::Coloring;
pub use source_map::{Location, SourceMap};
pub use span::Span;
pub use symbol::{Symbol, Symbols};
pub use token::{Aside, AsideKind, ExtensionBehavior, Placement, Preprocessed, Token, TokenKind};
pub use version::{GlslVersion, Profile};
pub use words::WordTable;
