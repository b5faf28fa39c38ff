//! Errors and warnings as plain data. They are formatted only when somebody wants to read them.

use crate::Span;

/// A value, or the error that stopped it. The error is boxed so that the happy path stays in registers.
pub type Result<T, E = Box<Diagnostic>> = std::result::Result<T, E>;

/// Whether a message stops the compilation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Severity {
    /// The result is still right.
    Warning,
    /// There is no result.
    Error,
}

/// A second place that a message points to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    /// The place.
    pub span: Span,
    /// What it has to do with the message.
    pub message: String,
}

/// One message about a shader: a lower-case sentence with no full stop, with source text in backticks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// Error or warning.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// Where it is wrong.
    pub span: Span,
    /// Related places, such as an earlier declaration.
    pub labels: Vec<Label>,
    /// Advice on how to mend it.
    pub notes: Vec<String>,
}

impl Diagnostic {
    /// An error at `span`.
    #[cold]
    pub fn error(span: Span, message: impl Into<String>) -> Box<Self> {
        Box::new(Self { severity: Severity::Error, message: message.into(), span, labels: vec![], notes: vec![] })
    }

    /// A warning at `span`.
    #[cold]
    pub fn warning(span: Span, message: impl Into<String>) -> Box<Self> {
        Box::new(Self { severity: Severity::Warning, ..*Self::error(span, message) })
    }

    /// Also points to `span`.
    #[must_use]
    pub fn with_label(mut self: Box<Self>, span: Span, message: impl Into<String>) -> Box<Self> {
        self.labels.push(Label { span, message: message.into() });
        self
    }

    /// Adds a line of advice.
    #[must_use]
    pub fn with_note(mut self: Box<Self>, note: impl Into<String>) -> Box<Self> {
        self.notes.push(note.into());
        self
    }

    /// Adds "did you mean", if one of `candidates` is a plausible correction of `written`.
    #[must_use]
    pub fn with_suggestion<'a>(
        self: Box<Self>,
        written: &str,
        candidates: impl IntoIterator<Item = &'a str>,
    ) -> Box<Self> {
        let (lowered, tolerance) = (written.to_lowercase(), (written.len() / 3).min(4));
        let nearest = candidates
            .into_iter()
            .filter(|&candidate| candidate != written && candidate.len().abs_diff(written.len()) <= tolerance)
            .map(|candidate| {
                (
                    strsim::osa_distance(&lowered, &candidate.to_lowercase()),
                    candidate.len().abs_diff(written.len()),
                    candidate,
                )
            })
            .min();
        match nearest {
            Some((distance, _, name)) if distance <= tolerance => self.with_note(format!("did you mean `{name}`?")),
            _ => self,
        }
    }
}

/// Returns an error at a span from the enclosing function. The rest of the arguments are those of `format!`.
#[macro_export]
macro_rules! bail {
    ($span:expr, $($message:tt)+) => {
        return Err($crate::Diagnostic::error($span, format!($($message)+)))
    };
}
