//! Standard output, standard error and the exit status.

use std::{
    io::{self, IsTerminal, Write},
    process::ExitCode,
};

use clap::ColorChoice;
use hachure::{Error, MessageFormat, Messages, Result};

use crate::arguments::MessageStyle;

/// Tells the user what happened, and remembers the worst of it.
pub struct Console {
    pub format: MessageFormat,
    pub quiet: bool,
    status: u8,
}

impl Console {
    pub fn new(style: MessageStyle, color: ColorChoice, quiet: bool) -> Self {
        let suits_color = || io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|it| it.is_empty());
        let format = match (style, color) {
            (MessageStyle::Short, _) => MessageFormat::Short,
            (MessageStyle::Json, _) => MessageFormat::Json,
            (_, ColorChoice::Always) => MessageFormat::Colored,
            (_, ColorChoice::Auto) if suits_color() => MessageFormat::Colored,
            _ => MessageFormat::Human,
        };
        Self { format, quiet, status: 0 }
    }

    /// Writes to standard error. If that is closed there is nobody left to tell.
    pub fn tell(&self, text: &str) {
        _ = io::stderr().write_all(text.as_bytes());
    }

    pub fn warn(&self, warnings: &Messages) {
        if !self.quiet && !warnings.is_empty() {
            self.tell(&warnings.render(self.format));
        }
    }

    pub fn fail(&mut self, error: &Error) {
        self.tell(&error.render(self.format));
        self.note_failure(error);
    }

    /// Counts `error` towards the exit status.
    pub fn note_failure(&mut self, error: &Error) {
        self.status = self.status.max(if matches!(error, Error::Invalid(_)) { 1 } else { 2 });
    }

    pub fn has_failed(&self) -> bool {
        self.status != 0
    }

    pub fn exit_code(&self) -> ExitCode {
        self.status.into()
    }
}

/// Writes to standard output. A reader that has seen enough and gone is no failure.
pub fn print(bytes: &[u8]) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(reason) if reason.kind() != io::ErrorKind::BrokenPipe => Err(Error::Write { path: "-".into(), reason }),
        _ => Ok(()),
    }
}
