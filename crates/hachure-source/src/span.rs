//! Where a construct stands in the source.

/// A stretch of source. Its ends are locations that only the source map can turn into a file, line and column.
///
/// The two ends are resolved independently, so a span may begin or end inside a macro's expansion.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    /// The location of the first byte.
    pub start: u32,
    /// The location after the last byte.
    pub end: u32,
}

impl Span {
    /// No place in particular. A message with this span points at the start of the main file.
    pub const NONE: Self = Self { start: 0, end: 0 };

    /// From the start of this span to the end of `last`.
    #[must_use]
    pub const fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }
}
