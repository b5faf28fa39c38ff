//! Source files, and the trait through which included ones arrive.

use std::{borrow::Cow, io, sync::Arc};

use encoding_rs::{Encoding, SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// A named text whose lines all end in a line feed. Clones share the text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceFile {
    name: Arc<str>,
    text: Arc<str>,
}

impl SourceFile {
    /// A file that messages call `name`.
    pub fn new(name: &str, text: &str) -> Self {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let text = match memchr::memchr(b'\r', text.as_bytes()) {
            Some(_) => text.replace("\r\n", "\n").replace('\r', "\n").into(),
            None => text.into(),
        };
        Self { name: name.into(), text }
    }

    /// A file as it was saved: in UTF-8, UTF-16, Shift JIS or Latin-1.
    pub fn decode(name: &str, bytes: &[u8]) -> Self {
        // A byte-order mark overrides the guess.
        let (text, ..): (Cow<'_, str>, _, _) = guess_encoding(bytes).decode(bytes);
        Self::new(name, &text)
    }

    /// What messages call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its text.
    #[inline]
    pub fn text(&self) -> &str {
        &self.text
    }
}

/// Shift JIS has to be told from Latin-1 because the second byte of a character may read as a backslash, which at the
/// end of a comment would swallow the next line.
fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    match bytes {
        [1..=255, 0, ..] => UTF_16LE,
        [0, 1..=255, ..] => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        // Kana and common kanji begin with bytes that Latin-1 leaves unused.
        _ if bytes.iter().any(|byte| matches!(byte, 0x81..=0x9f))
            && SHIFT_JIS.decode_without_bom_handling_and_without_replacement(bytes).is_some() =>
        {
            SHIFT_JIS
        }
        _ => WINDOWS_1252,
    }
}

/// One `#include`.
#[derive(Clone, Copy, Debug)]
pub struct IncludeRequest<'a> {
    /// The path as written, with backslashes turned into slashes.
    pub path: &'a str,
    /// Whether it was written in `<>`.
    pub angled: bool,
    /// The files that are being read, from the main one to the one with the directive.
    pub includers: &'a [SourceFile],
}

/// Finds the files that a shader includes.
pub trait Includes {
    /// The file for `request`. One file should have one name, however it was reached.
    fn open(&self, request: &IncludeRequest<'_>) -> io::Result<SourceFile>;
}

impl<F: Fn(&IncludeRequest<'_>) -> io::Result<SourceFile>> Includes for F {
    fn open(&self, request: &IncludeRequest<'_>) -> io::Result<SourceFile> {
        self(request)
    }
}
