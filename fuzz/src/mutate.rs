//! Changes inputs by tokens, groups and lines, because a change of bytes rarely leaves a shader valid.

use std::ops::Range;

use fastrand::Rng;

/// Gives a fuzz target these mutations, with the words of the given texts.
#[macro_export]
macro_rules! mutate_with {
    ($($words:expr),+) => {
        static MUTATOR: std::sync::LazyLock<$crate::mutate::Mutator> =
            std::sync::LazyLock::new(|| $crate::mutate::Mutator::new(&[$($words),+]));

        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
            match MUTATOR.mutate(&data[..size], seed) {
                Some(text) if text.len() <= most => $crate::mutate::store(&text, data),
                _ => libfuzzer_sys::fuzzer_mutate(data, size, most),
            }
        });

        libfuzzer_sys::fuzz_crossover!(|first: &[u8], second: &[u8], out: &mut [u8], seed: u32| {
            $crate::mutate::cross(first, second, seed).map_or(0, |text| $crate::mutate::store(&text, out))
        });
    };
}

/// A vocabulary, made from lines of three kinds. In all of them `¶` is a line break.
///
/// - Words that can stand for each other, with spaces between them.
/// - `group: ` and a pattern to put around a token or a bracketed group, which `@` stands for.
/// - `line: ` and a pattern to put around a line or a block.
///
/// In a pattern, `$` is some name from nearby.
#[derive(Default)]
pub struct Mutator {
    kinds: Vec<Vec<&'static str>>,
    around_groups: Vec<&'static str>,
    around_lines: Vec<&'static str>,
}

impl Mutator {
    pub fn new(texts: &[&'static str]) -> Self {
        let mut mutator = Self::default();
        for line in texts.iter().flat_map(|text| text.lines()).filter(|line| !line.is_empty()) {
            match line.split_once(": ") {
                Some(("group", pattern)) => mutator.around_groups.push(pattern),
                Some(("line", pattern)) => mutator.around_lines.push(pattern),
                _ => mutator.kinds.push(line.split(' ').collect()),
            }
        }
        mutator
    }

    /// `None` leaves it to libFuzzer's own mutations.
    pub fn mutate(&self, bytes: &[u8], seed: u32) -> Option<String> {
        let random = &mut Rng::with_seed(seed.into());
        let text = Text::new(bytes)?;
        let mut changed = (0..8).find_map(|_| self.change(&text, random)).filter(|_| random.u8(..16) != 0)?;
        if random.u8(..4) == 0 {
            choose_anew(&mut changed, random);
        }
        Some(changed)
    }

    fn change(&self, text: &Text<'_>, random: &mut Rng) -> Option<String> {
        let at = random.usize(..text.tokens.len());
        let (token, group, lines) = (text.tokens[at].clone(), text.group(at), text.lines(at));
        let word = text.token(at);
        let other = text.near(at, random);
        Some(match random.u8(..20) {
            0..5 => text.replace(token, self.sibling(word, random)?),
            5..7 => text.rename(word, self.sibling(word, random)?),
            7..9 if is_name(word) => text.replace(token, text.name_near(at, random)?),
            9 => text.replace(group, &text.text[text.group(other)]),
            10..13 => text.replace(group.clone(), &text.fill(random.choice(&self.around_groups)?, group, at, random)?),
            13..16 => text.replace(lines.clone(), &text.fill(random.choice(&self.around_lines)?, lines, at, random)?),
            16 => text.replace(if random.bool() { lines } else { group }, ""),
            17 => text.replace(lines.start..lines.start, &text.text[text.lines(other)]),
            18 => {
                let kind = random.choice(&self.kinds)?;
                let new = random.choice(kind)?.replace('¶', "\n");
                text.replace(token.start..if random.bool() { token.start } else { token.end }, &format!("{new} "))
            }
            19 if is_name(word) => text.rename(word, text.name_near(at, random)?),
            _ => return None,
        })
    }

    fn sibling(&self, word: &str, random: &mut Rng) -> Option<&'static str> {
        let is_number = word.starts_with(|first: char| first.is_ascii_digit());
        let word = if !is_number {
            word
        } else if word.contains('.') {
            "0.0"
        } else {
            "0"
        };
        let kinds: Vec<_> = self.kinds.iter().filter(|kind| kind.contains(&word)).collect();
        let kind = random.choice(kinds)?;
        random.choice(kind).copied()
    }
}

/// Brings a group, a line or a block from `second` into `first`, or makes it another stage.
pub fn cross(first: &[u8], second: &[u8], seed: u32) -> Option<String> {
    let random = &mut Rng::with_seed(seed.into());
    let (first, second) = (Text::new(first)?, Text::new(second)?);
    let (to, from) = (random.usize(..first.tokens.len()), random.usize(..second.tokens.len()));
    let start = first.lines(to).start;
    Some(match random.u8(..16) {
        0 => format!("{}\x0c{}", first.text, second.text),
        1..4 => first.replace(first.group(to), &second.text[second.group(from)]),
        4..8 => first.replace(start..start, &second.text[second.lines(from)]),
        _ => {
            // A word in a like setting is likely to be of a like kind.
            let setting = |text: &Text<'_>, at: usize| {
                let initial = |at: usize| Some(text.text.as_bytes()[text.tokens.get(at)?.start]);
                (initial(at.wrapping_sub(1)), initial(at + 1))
            };
            let to = (to..first.tokens.len()).find(|&at| is_name(first.token(at)))?;
            let is_like = |&at: &usize| is_name(second.token(at)) && setting(&second, at) == setting(&first, to);
            let from = (from..second.tokens.len()).chain(0..from).find(is_like)?;
            first.replace(first.tokens[to].clone(), second.token(from))
        }
    })
}

/// Copies as much of `text` as fits, and says how much that is.
pub fn store(text: &str, buffer: &mut [u8]) -> usize {
    let size = text.len().min(buffer.len());
    buffer[..size].copy_from_slice(&text.as_bytes()[..size]);
    size
}

/// Changes the number on the last line, and with it the targets and options.
fn choose_anew(text: &mut String, random: &mut Rng) {
    let kept = text.trim_end().trim_end_matches(|last: char| last.is_ascii_digit()).len();
    if text[..kept].rsplit('\n').next().is_some_and(|line| line.starts_with("// ")) {
        text.truncate(kept);
    } else if text.contains(';') {
        text.push_str("\n// ");
    } else {
        return;
    }
    text.push_str(&random.u32(..).to_string());
}

fn is_name(token: &str) -> bool {
    token.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
}

struct Text<'a> {
    text: &'a str,
    tokens: Vec<Range<usize>>,
}

impl<'a> Text<'a> {
    fn new(bytes: &'a [u8]) -> Option<Self> {
        let text = str::from_utf8(bytes).ok()?;
        let is_operator = |byte: u8| matches!(byte, b'+' | b'-' | b'<' | b'>' | b'=' | b'&' | b'|' | b'#' | b':');
        let is_letter = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii();
        let (mut tokens, mut start) = (Vec::new(), 0);
        while let Some((&first, rest)) = bytes[start..].split_first() {
            let continues = |&&byte: &&u8| match first {
                b'0'..=b'9' => is_letter(byte) || byte == b'.',
                _ if is_letter(first) => is_letter(byte),
                _ => first.is_ascii_punctuation() && byte == b'=' || is_operator(first) && byte == first,
            };
            let end = start + 1 + rest.iter().take_while(continues).count();
            tokens.extend((!first.is_ascii_whitespace()).then_some(start..end));
            start = end;
        }
        (!tokens.is_empty()).then_some(Self { text, tokens })
    }

    fn token(&self, at: usize) -> &'a str {
        &self.text[self.tokens[at].clone()]
    }

    fn near(&self, at: usize, random: &mut Rng) -> usize {
        let reach = if random.bool() { 40 } else { self.tokens.len() };
        random.usize(at.saturating_sub(reach)..self.tokens.len().min(at + reach))
    }

    fn name_near(&self, at: usize, random: &mut Rng) -> Option<&'a str> {
        (self.near(at, random)..self.tokens.len()).map(|at| self.token(at)).find(|token| is_name(token))
    }

    /// The first token from `at` on that `is_last` accepts, and that leaves no bracket open.
    fn balanced(&self, at: usize, is_last: impl Fn(usize) -> bool) -> usize {
        let mut depth = 0;
        let closes = |&at: &usize| {
            match self.text.as_bytes()[self.tokens[at].start] {
                b'(' | b'[' | b'{' => depth += 1,
                b')' | b']' | b'}' => depth -= 1,
                _ => {}
            }
            depth <= 0 && is_last(at)
        };
        (at..self.tokens.len()).find(closes).unwrap_or(at)
    }

    /// A token, with the arguments, indices and members that follow it.
    fn group(&self, at: usize) -> Range<usize> {
        let goes_on = |at: usize| at + 1 < self.tokens.len() && matches!(self.token(at + 1), "(" | "[" | ".");
        let last = self.balanced(at, |at| self.token(at) != "." && !goes_on(at));
        self.tokens[at].start..self.tokens[last].end
    }

    /// A token's line, and those of any block that it opens.
    fn lines(&self, at: usize) -> Range<usize> {
        let start = self.text[..self.tokens[at].start].rfind('\n').map_or(0, |before| before + 1);
        let line_end = |from: usize| self.text[from..].find('\n').map_or(self.text.len(), |more| from + more + 1);
        let ends_line = |at: usize| {
            let next = self.tokens.get(at + 1);
            next.is_none_or(|next| {
                self.text[self.tokens[at].end..next.start].contains('\n') && self.token(at + 1) != "{"
            })
        };
        let first = self.tokens.partition_point(|token| token.start < start);
        start..line_end(self.tokens[self.balanced(first, ends_line)].end)
    }

    fn replace(&self, range: Range<usize>, new: &str) -> String {
        [&self.text[..range.start], new, &self.text[range.end..]].concat()
    }

    fn rename(&self, old: &str, new: &str) -> String {
        let (mut renamed, mut done) = (String::new(), 0);
        for token in self.tokens.iter().filter(|&token| &self.text[token.clone()] == old) {
            renamed.extend([&self.text[done..token.start], new]);
            done = token.end;
        }
        renamed + &self.text[done..]
    }

    fn fill(&self, pattern: &str, inner: Range<usize>, at: usize, random: &mut Rng) -> Option<String> {
        Some(pattern.replace('¶', "\n").replace('$', self.name_near(at, random)?).replace('@', &self.text[inner]))
    }
}
