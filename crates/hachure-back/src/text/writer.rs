//! The text so far: lines, indentation, comments and `#line` directives.

use hachure_ir::{Comment, Comments, Module};
use hachure_source::{Diagnostic, Placement, Result, Span, Symbol};

use crate::{Locator, PrintOptions};

/// The column after which a list or a sum goes on in a new line.
const WIDTH: usize = 100;

/// How a `#line` directive says which file it means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileNames {
    /// By its name in quotes.
    Quoted,
    /// By a number, with the name in a comment. Before GLSL 330 the line's number is that of the directive itself.
    Numbered { counts_itself: bool },
}

/// The state of `#line` directives.
struct Lines<'m> {
    locate: Locator<'m>,
    style: FileNames,
    files: Vec<String>,
    /// The file and line that a compiler takes the text at `offset` to be.
    file: usize,
    line: u32,
    offset: usize,
}

/// Output in the making.
pub(crate) struct Writer<'m> {
    /// What is being printed.
    pub module: &'m Module,
    /// The text so far.
    pub out: String,
    indent: usize,
    line_start: usize,
    /// Whether an empty line is due before the next one.
    gap: bool,
    /// Where the last line ends that takes no trailing comment, being a comment or a directive.
    sealed: usize,
    /// Where the last comment on a line of its own ends.
    heading: usize,
    strip_comments: bool,
    lines: Option<Lines<'m>>,
    error: Option<Box<Diagnostic>>,
}

impl<'m> Writer<'m> {
    /// An empty text.
    pub fn new(module: &'m Module, options: &PrintOptions<'m>, style: FileNames) -> Self {
        Self {
            module,
            out: String::with_capacity(512 + 12 * module.expression_count()),
            indent: 0,
            line_start: 0,
            gap: false,
            sealed: 0,
            heading: 0,
            strip_comments: options.strip_comments,
            lines: options.lines.map(|locate| Lines { locate, style, files: vec![], file: 0, line: 0, offset: 0 }),
            error: None,
        }
    }

    /// The text, or the first error.
    pub fn finish(self) -> Result<String> {
        self.error.map_or(Ok(self.out), Err)
    }

    /// Records an error. Printing goes on, so that no caller has a result to check.
    #[cold]
    pub fn fail(&mut self, error: Box<Diagnostic>) {
        self.error.get_or_insert(error);
    }

    /// Appends text.
    #[inline]
    pub fn push(&mut self, text: &str) {
        self.out.push_str(text);
    }

    /// Appends a name.
    #[inline]
    pub fn name(&mut self, name: Symbol) {
        self.out.push_str(&self.module[name]);
    }

    /// Appends a number in decimal.
    #[inline]
    pub fn number(&mut self, number: impl itoa::Integer) {
        self.out.push_str(itoa::Buffer::new().format(number));
    }

    /// Starts a line.
    #[inline]
    pub fn line(&mut self) {
        self.close_gap();
        self.line_start = self.out.len();
        for _ in 0..self.indent {
            self.out.push_str("    ");
        }
    }

    /// Starts a line that comes from `span`.
    #[inline]
    pub fn line_at(&mut self, span: Span) {
        if self.lines.is_some() && span != Span::NONE {
            self.line_directive(span);
        }
        self.line();
    }

    /// Asks for an empty line before the next one, unless that follows a `{` or is a `}`.
    #[inline]
    pub fn gap(&mut self) {
        self.gap = true;
    }

    /// Like [`Self::gap`], unless a comment was just written that belongs to what comes next.
    pub fn gap_unless_commented(&mut self) {
        self.gap |= self.heading != self.out.len();
    }

    #[inline]
    fn close_gap(&mut self) {
        if std::mem::take(&mut self.gap) && !self.out.is_empty() && !self.out.ends_with("{\n") {
            self.out.push('\n');
        }
    }

    /// Takes back a line that was started at `start` and has stayed empty.
    pub fn take_back(&mut self, start: usize) {
        self.gap |= self.out.len() > start;
        self.out.truncate(start);
    }

    /// Keeps trailing comments off the last line, which isn't the source's.
    pub fn seal(&mut self) {
        self.sealed = self.out.len();
    }

    /// Ends the line with `{`, and indents what follows.
    #[inline]
    pub fn open(&mut self) {
        self.out.push_str("{\n");
        self.indent += 1;
    }

    /// Starts a line with the matching `}`.
    #[inline]
    pub fn close(&mut self) {
        self.gap = false;
        self.indent -= 1;
        self.line();
        self.out.push('}');
    }

    /// Indents what follows by one more level.
    pub fn indent(&mut self) {
        self.indent += 1;
    }

    /// Undoes [`Self::indent`].
    pub fn outdent(&mut self) {
        self.indent -= 1;
    }

    /// Separates two entries of a list, in a new line if this one has grown long.
    #[inline]
    pub fn comma(&mut self) {
        self.out.push(',');
        self.space();
    }

    /// Appends a space, or goes on in a new line if this one has grown long.
    #[inline]
    pub fn space(&mut self) {
        if self.out.len() > self.line_start + WIDTH {
            self.out.push('\n');
            self.line();
            self.out.push_str("   ");
        }
        self.out.push(' ');
    }

    /// Writes comments and empty lines. The last line has been ended.
    pub fn comments(&mut self, run: Comments) {
        self.module.comments.get(run).for_each(|comment| self.comment(comment));
    }

    /// Writes the part of a member's comments that stands above it.
    pub fn comments_above(&mut self, run: Comments) {
        self.module.comments.get(run).filter(|&it| !is_trailing(it)).for_each(|comment| self.comment(comment));
    }

    /// Writes the part of a member's comments that follows it. Its line has been ended.
    pub fn comments_after(&mut self, run: Comments) {
        self.module.comments.get(run).filter(|&it| is_trailing(it)).for_each(|comment| self.comment(comment));
    }

    fn comment(&mut self, comment: Comment<'_>) {
        let Comment::Text(text, placement) = comment else { return self.gap() };
        if self.strip_comments {
            return;
        }
        let trails = placement == Placement::Trailing && self.sealed != self.out.len() && self.out.ends_with('\n');
        if trails {
            self.out.pop();
            self.out.push(' ');
        } else {
            self.line();
        }
        let text = text.trim_end();
        if text.bytes().fold(false, |found, byte| found | (byte < b' ') | (byte == b'\\') | (byte == b'?')) {
            self.unusual_comment(text);
        } else {
            self.out.push_str(text);
        }
        self.out.push('\n');
        if !trails {
            self.heading = self.out.len();
        }
        if !trails || text.starts_with("//") {
            self.sealed = self.out.len();
        }
    }

    /// Writes a comment so that it ends where it did, whether or not the reader joins lines at a backslash or `??/`.
    fn unusual_comment(&mut self, text: &str) {
        let is_line = text.starts_with("//");
        for (number, line) in text.lines().flat_map(|line| line.split('\r')).enumerate() {
            if number > 0 {
                self.out.push('\n');
                if is_line {
                    self.line();
                    self.out.push_str("// ");
                }
            }
            if line.bytes().fold(true, |is_plain, byte| is_plain & (matches!(byte, b' '..=b'~') | (byte == b'\t'))) {
                self.out.push_str(line);
            } else {
                self.out.extend(line.chars().map(|it| if it.is_control() && it != '\t' { ' ' } else { it }));
            }
            self.out.truncate(self.out.trim_end_matches([' ', '\t']).len());
            if self.out.ends_with('\\') || self.out.ends_with("??/") {
                self.out.push_str(" .");
            }
        }
        if !is_line && !self.out.ends_with("*/") {
            // The source's own `*/` was split by a line continuation.
            self.out.push_str(" */");
        }
    }

    #[cold]
    fn line_directive(&mut self, span: Span) {
        self.close_gap();
        let Self { out, lines: Some(lines), .. } = self else { return };
        let (name, line) = (lines.locate)(span);
        let known = lines.files.iter().position(|file| *file == name);
        let skipped = out.as_bytes()[lines.offset.min(out.len())..].iter().filter(|&&byte| byte == b'\n').count();
        if known != Some(lines.file) || lines.line + skipped as u32 != line {
            let file = known.unwrap_or(lines.files.len());
            let counts_itself = lines.style == FileNames::Numbered { counts_itself: true };
            out.push_str("#line ");
            out.push_str(itoa::Buffer::new().format(if counts_itself { line.saturating_sub(1) } else { line }));
            if known != Some(lines.file) {
                let harmless = name.chars().map(|it| match it {
                    '\\' => '/',
                    '"' | '?' => '_',
                    _ if it.is_control() => '_',
                    _ => it,
                });
                if lines.style != FileNames::Quoted {
                    out.push(' ');
                    out.push_str(itoa::Buffer::new().format(file));
                    out.push_str(" //");
                }
                out.push_str(" \"");
                out.extend(harmless);
                out.push('"');
            }
            out.push('\n');
            lines.file = file;
            lines.files.extend(known.is_none().then_some(name));
        }
        (lines.line, lines.offset) = (line, out.len());
    }
}

fn is_trailing(comment: Comment<'_>) -> bool {
    matches!(comment, Comment::Text(_, Placement::Trailing))
}
