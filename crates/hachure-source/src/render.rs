//! Draws diagnostics with the source lines that they are about.

use std::ops::Range;

use codespan_reporting::{diagnostic as codespan, files, term};

use crate::{Diagnostic, Label, Severity, SourceMap, source_map::Place};

/// Whether text is for a terminal that shows colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coloring {
    /// Plain text.
    Plain,
    /// Text with ANSI escapes.
    Ansi,
}

/// How many steps of a macro or include trail are shown.
const TRAIL_LENGTH: usize = 6;
/// Source that is longer than this, as a minified shader's one line is, would bury the message.
const LONGEST_EXCERPT: usize = 2000;

impl SourceMap {
    /// Adds to `diagnostic` the macros and includes that its place came through.
    pub fn add_trail(&self, diagnostic: &mut Diagnostic) {
        let macros = self.macro_trail(diagnostic.span).take(TRAIL_LENGTH);
        diagnostic.labels.extend(macros.map(|(name, span)| Label { span, message: format!("in the macro `{name}`") }));
        let includers = self.include_trail(diagnostic.span).take(TRAIL_LENGTH);
        diagnostic.notes.extend(includers.map(|span| format!("included from {}", self.locate(span))));
    }

    /// The text of `diagnostic` with excerpts of the source, unless its line is too long to show.
    pub fn render(&self, diagnostic: &Diagnostic, coloring: Coloring) -> Option<String> {
        let files = Excerpts(self);
        let label = |style, span| {
            let place = self.place(span);
            let file = Place { start: 0, end: 0, ..place };
            let line = files::Files::line_range(&files, file, self.line_index(place.file, place.start)).ok()?;
            // A whole function or block is marked by its first line.
            let end = place.end.min(line.start + self.file_text(place.file)[line.clone()].trim_end().len());
            (line.len() <= LONGEST_EXCERPT)
                .then(|| codespan::Label::new(style, file, place.start..end.max(place.start)))
        };
        let mut marks = vec![label(codespan::LabelStyle::Primary, diagnostic.span)?];
        marks.extend(diagnostic.labels.iter().filter_map(|Label { span, message }| {
            Some(label(codespan::LabelStyle::Secondary, *span)?.with_message(message))
        }));
        let report = match diagnostic.severity {
            Severity::Error => codespan::Diagnostic::error(),
            Severity::Warning => codespan::Diagnostic::warning(),
        };
        let report = report.with_message(&diagnostic.message).with_labels(marks).with_notes(diagnostic.notes.clone());
        let config = term::Config::default();
        if coloring == Coloring::Ansi {
            let mut writer = term::termcolor::Ansi::new(Vec::new());
            term::emit_to_write_style(&mut writer, &config, &files, &report).ok()?;
            String::from_utf8(writer.into_inner()).ok()
        } else {
            term::emit_into_string(&config, &files, &report).ok()
        }
    }
}

/// The source map as codespan sees it: each stretch that `#line` has renamed or renumbered is a file of its own.
struct Excerpts<'a>(&'a SourceMap);

impl<'a, 'map: 'a> files::Files<'a> for Excerpts<'map> {
    type FileId = Place<'map>;
    type Name = &'a str;
    type Source = &'a str;

    fn name(&'a self, place: Place<'map>) -> Result<&'a str, files::Error> {
        Ok(place.name)
    }

    fn source(&'a self, place: Place<'map>) -> Result<&'a str, files::Error> {
        Ok(self.0.file_text(place.file))
    }

    fn line_index(&'a self, place: Place<'map>, offset: usize) -> Result<usize, files::Error> {
        Ok(self.0.line_index(place.file, offset))
    }

    fn line_number(&'a self, place: Place<'map>, index: usize) -> Result<usize, files::Error> {
        Ok((index as i64 + place.line_shift).max(1) as usize)
    }

    fn line_range(&'a self, place: Place<'map>, index: usize) -> Result<Range<usize>, files::Error> {
        let starts = self.0.line_starts(place.file);
        let start = |index| starts.get(index).map_or(self.0.file_text(place.file).len(), |&start: &u32| start as usize);
        Ok(start(index)..start(index + 1))
    }
}
