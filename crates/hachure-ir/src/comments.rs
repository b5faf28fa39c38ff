//! The source's comments, kept for the printers.

use std::ops::Range;

use hachure_source::Placement;

use crate::Item;

/// A run of comments and empty lines in a [`CommentStore`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Comments {
    start: u32,
    end: u32,
}

impl Comments {
    /// Whether the run has nothing in it.
    pub const fn is_empty(self) -> bool {
        self.start == self.end
    }

    /// How many entries it has.
    pub const fn len(self) -> usize {
        (self.end - self.start) as usize
    }

    /// Its first `count` entries, and the rest.
    pub const fn split_at(self, count: usize) -> (Self, Self) {
        let middle = self.start + count as u32;
        (Self { end: middle, ..self }, Self { start: middle, ..self })
    }
}

/// One entry of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comment<'a> {
    /// An empty line.
    BlankLine,
    /// A comment as written, with its `//` or `/* */`. A trailing one belongs on the line of the code before it.
    ///
    /// It is the user's text: it may hold any character, and end in a backslash.
    Text(&'a str, Placement),
}

/// All the comments of a module.
#[derive(Clone, Debug, Default)]
pub struct CommentStore {
    text: String,
    /// Where each entry's text ends, and its placement unless it is an empty line.
    entries: Vec<(u32, Option<Placement>)>,
}

impl CommentStore {
    /// Makes room for `entries` more entries, with `bytes` of text.
    pub fn reserve(&mut self, entries: usize, bytes: usize) {
        self.entries.reserve(entries);
        self.text.reserve(bytes);
    }

    /// Adds `comment` to the end of `run`, which is empty or the one that was last added to.
    pub fn push(&mut self, run: &mut Comments, comment: Comment<'_>) {
        let placement = match comment {
            Comment::BlankLine => None,
            Comment::Text(text, placement) => {
                self.text.push_str(text);
                Some(placement)
            }
        };
        if run.is_empty() {
            run.start = self.entries.len() as u32;
        }
        self.entries.push((self.text.len() as u32, placement));
        run.end = self.entries.len() as u32;
    }

    /// One run with the entries of two.
    pub fn join(&mut self, first: Comments, second: Comments) -> Comments {
        if first.is_empty() || second.is_empty() {
            return if first.is_empty() { second } else { first };
        }
        let start = self.entries.len() as u32;
        for index in (first.start..first.end).chain(second.start..second.end).map(|index| index as usize) {
            self.text.extend_from_within(self.extent(index));
            self.entries.push((self.text.len() as u32, self.entries[index].1));
        }
        Comments { start, end: self.entries.len() as u32 }
    }

    /// Whether `run` begins on the line of the code before it.
    pub fn trails(&self, run: Comments) -> bool {
        matches!(self.get(run).next(), Some(Comment::Text(_, Placement::Trailing)))
    }

    /// How many comments at the start of `run` are on the line of the code before it.
    pub fn count_trailing(&self, run: Comments) -> usize {
        self.get(run).take_while(|it| matches!(it, Comment::Text(_, Placement::Trailing))).count()
    }

    /// How many comments at the end of `run` are directly above the code after it.
    pub fn count_leading(&self, run: Comments) -> usize {
        self.get(run).rev().take_while(|it| matches!(it, Comment::Text(_, Placement::OwnLine))).count()
    }

    /// Where to insert into `items` so that the comments at its end stay with whatever comes next.
    ///
    /// A front end lists the comments that trail a declaration as an item of their own, which stays behind.
    pub fn start_of_last_run(&self, items: &[Item]) -> usize {
        let leads = |item: &&Item| matches!(item, Item::Comments(run) if !self.trails(*run));
        items.len() - items.iter().rev().take_while(leads).count()
    }

    /// Whether [`Self::push`] can add to `run`.
    pub fn can_extend(&self, run: Comments) -> bool {
        run.is_empty() || run.end as usize == self.entries.len()
    }

    /// The entries of `run`.
    pub fn get(&self, run: Comments) -> impl DoubleEndedIterator<Item = Comment<'_>> + Clone {
        (run.start as usize..run.end as usize).map(|index| {
            let text = &self.text[self.extent(index)];
            self.entries[index].1.map_or(Comment::BlankLine, |placement| Comment::Text(text, placement))
        })
    }

    /// Where the text of an entry is.
    #[inline]
    fn extent(&self, index: usize) -> Range<usize> {
        index.checked_sub(1).map_or(0, |previous| self.entries[previous].0) as usize..self.entries[index].0 as usize
    }
}
