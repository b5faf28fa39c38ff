//! Why a call fails.

use std::{
    fmt, io,
    path::{Path, PathBuf},
};

use crate::Messages;

/// A value, or an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. Its `Debug` form is the readable one too, so that `unwrap` and `?` in `main` show it well.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A shader or manifest is at fault, or the target can't express the shader.
    #[error("{0}")]
    Invalid(Messages),
    /// The call itself is wrong or incomplete.
    #[error("{0}")]
    Usage(String),
    /// A file can't be read.
    #[error("can't read `{}`: {reason}", path.display())]
    Read {
        /// The file.
        path: PathBuf,
        /// What the system said.
        reason: io::Error,
    },
    /// A file can't be written.
    #[error("can't write `{}`: {reason}", path.display())]
    Write {
        /// The file.
        path: PathBuf,
        /// What the system said.
        reason: io::Error,
    },
}

impl Error {
    pub(crate) fn reading(path: &Path) -> impl FnOnce(io::Error) -> Self {
        |reason| Self::Read { path: path.to_owned(), reason }
    }

    pub(crate) fn writing(path: &Path) -> impl FnOnce(io::Error) -> Self {
        |reason| Self::Write { path: path.to_owned(), reason }
    }

    /// The text for a user, in `format`, ending in a line feed.
    pub fn render(&self, format: crate::MessageFormat) -> String {
        match (self, format) {
            (Self::Invalid(messages), _) => messages.render(format),
            (_, crate::MessageFormat::Json) => {
                format!("{}\n", serde_json::json!({ "severity": "error", "message": self.to_string() }))
            }
            _ => format!("error: {self}\n"),
        }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
