//! Turns locations into text and into places in files.
//!
//! Every inclusion of a file and every expansion of a macro gets its own range of locations, so a location alone says
//! how its token got there.

use std::{fmt, sync::OnceLock};

use crate::{Result, SourceFile, Span, Token, TokenKind, bail, lexer::scan, token::TokenFlags};

/// A place in a file, as `#line` directives would have it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location<'a> {
    /// The file's name.
    pub file: &'a str,
    /// The line, counted from 1.
    pub line: u32,
    /// The character in the line, counted from 1.
    pub column: u32,
}

impl fmt::Display for Location<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

#[derive(Clone, Copy, Debug)]
enum Content {
    /// An index into the files.
    File(u32),
    /// A macro's body, whose text starts at this location.
    Body(u32),
    /// A token that is in no file as it stands, whose text starts at this offset of the made text.
    Made(u32),
}

#[derive(Clone, Copy, Debug)]
struct Region {
    start: u32,
    /// The `#include`, or the macro's name where it was used.
    origin: Span,
    content: Content,
}

#[derive(Clone, Debug)]
struct File {
    source: SourceFile,
    line_starts: OnceLock<Vec<u32>>,
}

/// The effect of a `#line` directive, from `start` to the next one in the same inclusion.
#[derive(Clone, Debug)]
struct LineMark {
    start: u32,
    /// What is added to the index of a line to give its number.
    shift: i64,
    name: Option<Box<str>>,
}

/// A stretch of one inclusion of a file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Place<'a> {
    pub(crate) name: &'a str,
    pub(crate) file: usize,
    /// What is added to the index of a line to give its number.
    pub(crate) line_shift: i64,
    pub(crate) start: usize,
    pub(crate) end: usize,
}

/// The files and macro expansions of one compilation.
#[derive(Clone, Debug)]
pub struct SourceMap {
    files: Vec<File>,
    regions: Vec<Region>,
    made: String,
    /// Sorted by start.
    marks: Vec<LineMark>,
    /// The main file's index, and the location of its first byte.
    main: (usize, u32),
    /// The first unused location.
    end: u32,
}

impl SourceMap {
    /// A map that holds only the main file, whose locations are its byte offsets.
    pub fn new(main: SourceFile) -> Self {
        Self {
            end: u32::try_from(main.text().len() + 1).unwrap_or(u32::MAX),
            files: vec![File { source: main, line_starts: OnceLock::new() }],
            regions: vec![Region { start: 0, origin: Span::NONE, content: Content::File(0) }],
            made: String::new(),
            marks: Vec::new(),
            main: (0, 0),
        }
    }

    /// Makes `main` the file that is preprocessed next. The stages of a program share a map in this way, so that one
    /// message can point into several of them.
    pub fn begin(&mut self, main: &SourceFile) -> Result<()> {
        let Some(start) = self.add_file(main, Span::NONE) else {
            bail!(Span::NONE, "the stages are too large together")
        };
        self.main = (self.in_file(Span { start, end: start }, |span| span.start).1, start);
        Ok(())
    }

    /// The file that the latest compilation began with.
    pub fn main(&self) -> &SourceFile {
        &self.files[self.main.0].source
    }

    /// The start of that file.
    pub fn main_start(&self) -> Span {
        Span { start: self.main.1, end: self.main.1 }
    }

    /// Every file, once, beginning with the main one.
    pub fn files(&self) -> impl Iterator<Item = &SourceFile> {
        self.files.iter().map(|file| &file.source)
    }

    /// How `token` is written.
    #[inline]
    pub fn spelling(&self, token: Token) -> &str {
        if !token.flags.contains(TokenFlags::DETACHED) {
            return self.text(token.span);
        }
        match (token.kind, self.file_text(0), token.payload as usize) {
            (TokenKind::Identifier | TokenKind::End, ..) => "",
            (_, text, start) => &text[start..scan(text.as_bytes(), start).1],
        }
    }

    /// The text of `span`. If its ends lie in different expansions, that is the text that they were expanded from.
    #[inline]
    pub fn text(&self, span: Span) -> &str {
        self.file_text(0).get(span.start as usize..span.end as usize).unwrap_or_else(|| self.distant_text(span))
    }

    fn distant_text(&self, span: Span) -> &str {
        let region = self.region(span.start);
        if span.end < span.start || self.region(span.end).start != region.start {
            let place = self.place(span);
            return &self.file_text(place.file)[place.start..place.end];
        }
        let (start, end) = (span.start - region.start, span.end - region.start);
        match region.content {
            Content::File(file) => self.file_text(file as usize).get(start as usize..end as usize),
            Content::Body(body) => Some(self.text(Span { start: body + start, end: body + end })),
            Content::Made(text) => self.made.get((text + start) as usize..(text + end) as usize),
        }
        .unwrap_or_default()
    }

    /// Where `span` begins. For the product of a macro, that is where the macro was used.
    pub fn locate(&self, span: Span) -> Location<'_> {
        self.location_of(self.place(span))
    }

    /// Where `span` ends.
    pub fn locate_end(&self, span: Span) -> Location<'_> {
        let place = self.place(span);
        self.location_of(Place { start: place.end, ..place })
    }

    fn location_of<'a>(&self, place: Place<'a>) -> Location<'a> {
        let index = self.line_index(place.file, place.start);
        let line_start = self.line_starts(place.file)[index] as usize;
        let column = self.file_text(place.file)[line_start..place.start].chars().count() as u32 + 1;
        Location { file: place.name, line: (index as i64 + place.line_shift).max(1) as u32, column }
    }

    /// The number of the line where `span` begins.
    pub(crate) fn line(&self, span: Span) -> i64 {
        let place = self.place(span);
        self.line_index(place.file, place.start) as i64 + place.line_shift
    }

    #[inline]
    pub(crate) fn file_text(&self, file: usize) -> &str {
        self.files[file].source.text()
    }

    pub(crate) fn line_starts(&self, file: usize) -> &[u32] {
        self.files[file].line_starts.get_or_init(|| {
            let breaks = memchr::memchr_iter(b'\n', self.file_text(file).as_bytes());
            std::iter::once(0).chain(breaks.map(|at| at as u32 + 1)).collect()
        })
    }

    pub(crate) fn line_index(&self, file: usize, offset: usize) -> usize {
        self.line_starts(file).partition_point(|&start| start as usize <= offset) - 1
    }

    fn region(&self, location: u32) -> Region {
        self.regions[self.regions.partition_point(|region| region.start <= location) - 1]
    }

    /// Follows one end of a span out of all expansions, to the start of its inclusion, its file and its location.
    fn in_file(&self, mut span: Span, end: fn(Span) -> u32) -> (u32, usize, u32) {
        loop {
            let region = self.region(end(span));
            match region.content {
                Content::File(file) => return (region.start, file as usize, end(span)),
                _ => span = region.origin,
            }
        }
    }

    pub(crate) fn place(&self, span: Span) -> Place<'_> {
        let (base, file, start) = self.in_file(span, |span| span.start);
        let (end_base, _, end) = self.in_file(span, |span| span.end);
        let end = if end_base == base { end.max(start) } else { start };
        let source = &self.files[file].source;
        let offset = |location: u32| {
            let wanted = ((location - base) as usize).min(source.text().len());
            (0..=wanted).rfind(|&at| source.text().is_char_boundary(at)).unwrap_or(0)
        };
        let mark = self.marks[..self.marks.partition_point(|mark| mark.start <= start)].last();
        let mark = mark.filter(|mark| mark.start >= base);
        Place {
            name: mark.and_then(|mark| mark.name.as_deref()).unwrap_or(source.name()),
            file,
            line_shift: mark.map_or(1, |mark| mark.shift),
            start: offset(start),
            end: offset(end),
        }
    }

    /// The macros that `span` came through, innermost first, each with the part of its body that is concerned.
    pub(crate) fn macro_trail(&self, mut span: Span) -> impl Iterator<Item = (&str, Span)> {
        std::iter::from_fn(move || {
            loop {
                let region = self.region(span.start);
                let inner = std::mem::replace(&mut span, region.origin);
                match region.content {
                    Content::File(_) => return None,
                    Content::Made(_) => {}
                    Content::Body(body) => {
                        let end = if self.region(inner.end).start == region.start { inner.end } else { inner.start };
                        let in_body = |location| body + (location - region.start);
                        return Some((
                            self.text(region.origin),
                            Span { start: in_body(inner.start), end: in_body(end) },
                        ));
                    }
                }
            }
        })
    }

    /// The `#include` lines that led to `span`, innermost first.
    pub(crate) fn include_trail(&self, span: Span) -> impl Iterator<Item = Span> {
        let includer = |&span: &Span| Some(self.region(self.in_file(span, |span| span.start).0).origin);
        std::iter::successors(includer(&span), includer).take_while(|&origin| origin != Span::NONE)
    }

    /// Reserves locations for `length` bytes, unless there are none left.
    fn add(&mut self, length: usize, origin: Span, content: Content) -> Option<u32> {
        let start = self.end;
        self.end = start.checked_add(u32::try_from(length + 1).ok()?)?;
        self.regions.push(Region { start, origin, content });
        Some(start)
    }

    /// The index of the file called `name`.
    pub(crate) fn find_file(&self, name: &str) -> Option<usize> {
        self.files().position(|file| file.name() == name)
    }

    /// Adds an inclusion of `source`, and returns the location of its first byte.
    pub(crate) fn add_file(&mut self, source: &SourceFile, directive: Span) -> Option<u32> {
        let known = self.files().position(|file| file == source);
        let index = known.unwrap_or_else(|| {
            self.files.push(File { source: source.clone(), line_starts: OnceLock::new() });
            self.files.len() - 1
        });
        self.add(source.text().len(), directive, Content::File(index as u32))
    }

    /// Adds an expansion of the macro body `body`, and returns the location of its first byte.
    pub(crate) fn add_expansion(&mut self, body: Span, name: Span) -> Option<u32> {
        self.add((body.end - body.start) as usize, name, Content::Body(body.start))
    }

    /// Adds the text of a token that `origin` gave rise to.
    pub(crate) fn add_made(&mut self, text: &str, origin: Span) -> Option<Span> {
        let start = self.add(text.len(), origin, Content::Made(self.made.len() as u32))?;
        self.made.push_str(text);
        Some(Span { start, end: start + text.len() as u32 })
    }

    /// Gives the line that begins at `start` the number `line`, and its file a new name if there is one.
    pub(crate) fn renumber(&mut self, start: u32, line: i64, name: Option<&str>) {
        let place = self.place(Span { start, end: start });
        let shift = line - self.line_index(place.file, place.start) as i64;
        let mark = LineMark { start, shift, name: Some(name.unwrap_or(place.name).into()) };
        self.marks.insert(self.marks.partition_point(|mark| mark.start <= start), mark);
    }
}
