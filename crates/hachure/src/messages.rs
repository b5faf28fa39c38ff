//! Errors and warnings, together with the source that they are about.

use std::{fmt, sync::Arc};

use hachure_source::{Coloring, Diagnostic, Location, Severity, SourceMap, Span};
use serde_json::{Value, json};

use crate::Error;

/// How messages are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MessageFormat {
    /// With the source lines concerned.
    #[default]
    Human,
    /// The same, in a terminal's colours.
    Colored,
    /// `FILE:LINE:COLUMN: error: message`, on one line.
    Short,
    /// One JSON object a line.
    Json,
}

/// Errors and warnings, in the order in which they arose. They display in [`MessageFormat::Human`].
#[derive(Clone, Debug)]
pub struct Messages {
    pub(crate) sources: Arc<SourceMap>,
    pub(crate) list: Vec<Diagnostic>,
}

impl Messages {
    pub(crate) fn new(sources: impl Into<Arc<SourceMap>>, list: Vec<Diagnostic>) -> Self {
        Self { sources: sources.into(), list }
    }

    /// Turns a fault in these messages' sources into an error.
    pub(crate) fn locate<T>(&self, result: hachure_source::Result<T>) -> crate::Result<T> {
        result.map_err(|fault| Error::Invalid(Self::new(Arc::clone(&self.sources), vec![*fault])))
    }

    pub(crate) fn has_errors(&self) -> bool {
        self.list.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// Each message.
    pub fn iter(&self) -> impl Iterator<Item = Message<'_>> {
        self.list.iter().map(|diagnostic| Message { sources: &self.sources, diagnostic })
    }

    /// All of them as text.
    pub fn render(&self, format: MessageFormat) -> String {
        self.iter().map(|message| message.render(format)).collect()
    }
}

impl fmt::Display for Messages {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(MessageFormat::Human))
    }
}

/// One error or warning.
#[derive(Clone, Copy, Debug)]
pub struct Message<'a> {
    sources: &'a SourceMap,
    diagnostic: &'a Diagnostic,
}

impl<'a> Message<'a> {
    /// Whether it is an error or a warning.
    pub fn severity(self) -> Severity {
        self.diagnostic.severity
    }

    /// What is wrong, in one sentence.
    pub fn text(self) -> &'a str {
        &self.diagnostic.message
    }

    /// Where it is wrong.
    pub fn location(self) -> Location<'a> {
        self.sources.locate(self.diagnostic.span)
    }

    /// The whole message, ending in a line feed.
    pub fn render(self, format: MessageFormat) -> String {
        let severity = if self.severity() == Severity::Error { "error" } else { "warning" };
        let short = format!("{}: {severity}: {}\n", self.location(), self.text());
        let mut whole = self.diagnostic.clone();
        self.sources.add_trail(&mut whole);
        let coloring = match format {
            MessageFormat::Short => return short,
            MessageFormat::Json => {
                let mut object = self.json(whole.span, &whole.message);
                object["severity"] = severity.into();
                object["labels"] = whole.labels.iter().map(|label| self.json(label.span, &label.message)).collect();
                object["notes"] = whole.notes.into();
                return format!("{object}\n");
            }
            MessageFormat::Human => Coloring::Plain,
            MessageFormat::Colored => Coloring::Ansi,
        };
        let without_excerpts = || whole.notes.iter().fold(short, |text, note| text + "  = " + note + "\n");
        self.sources.render(&whole, coloring).unwrap_or_else(without_excerpts)
    }

    fn json(self, span: Span, message: &str) -> Value {
        let (start, end) = (self.sources.locate(span), self.sources.locate_end(span));
        json!({
            "message": message, "file": start.file, "line": start.line, "column": start.column,
            "end_line": end.line, "end_column": end.column,
        })
    }
}
