//! The source's comments, kept for the printers.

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

    /// Where to insert into `items` so that the comments at its end stay with whatever comes next.
    ///
    /// A front end lists the comments that trail a declaration as an item of their own, which stays behind.
    pub fn start_of_last_run(&self, items: &[Item]) -> usize {
        let leads = |item: &&Item| matches!(item, Item::Comments(run) if !matches!(self.get(*run).next(), Some(Comment::Text(_, Placement::Trailing))));
        items.len() - items.iter().rev().take_while(leads).count()
    }

    /// Whether [`Self::push`] can add to `run`.
    pub fn can_extend(&self, run: Comments) -> bool {
        run.is_empty() || run.end as usize == self.entries.len()
    }

    /// The entries of `run`.
    pub fn get(&self, run: Comments) -> impl DoubleEndedIterator<Item = Comment<'_>> + Clone {
        (run.start as usize..run.end as usize).map(|index| {
            let start = index.checked_sub(1).map_or(0, |previous| self.entries[previous].0);
            let (end, placement) = self.entries[index];
            let text = &self.text[start as usize..end as usize];
            placement.map_or(Comment::BlankLine, |placement| Comment::Text(text, placement))
        })
    }
}
