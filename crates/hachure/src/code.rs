//! A translated shader.

use std::{borrow::Cow, fmt};

/// A shader in a target's language. It displays as its text, or as SPIR-V's words in hexadecimal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Code {
    /// Source text.
    Text(String),
    /// The words of a SPIR-V module.
    Words(Vec<u32>),
}

impl Code {
    /// The text, unless this is SPIR-V.
    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The words, if this is SPIR-V.
    pub fn words(&self) -> Option<&[u32]> {
        if let Self::Words(words) = self { Some(words) } else { None }
    }

    /// What a file would hold: UTF-8, or little-endian words.
    pub fn bytes(&self) -> Cow<'_, [u8]> {
        match self {
            Self::Text(text) => text.as_bytes().into(),
            Self::Words(words) => words.iter().flat_map(|word| word.to_le_bytes()).collect(),
        }
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => f.write_str(text),
            Self::Words(words) => words.iter().try_for_each(|word| writeln!(f, "{word:#010x},")),
        }
    }
}
