//! Nested scopes, looked up by a symbol's index with no hashing.

use hachure_source::Symbol;

struct Entry<T> {
    name: Symbol,
    value: T,
    /// What [`Scopes::newest`] had for the name before this entry hid it.
    hidden: u32,
}

/// What each name means at the present point.
pub struct Scopes<T> {
    /// For each symbol, one more than the index of its visible entry, or 0.
    newest: Vec<u32>,
    entries: Vec<Entry<T>>,
    /// The index of the first entry of each open scope but the global one.
    starts: Vec<u32>,
}

impl<T: Copy> Scopes<T> {
    /// The global scope alone, with room for `symbols` names.
    pub fn new(symbols: usize) -> Self {
        Self { newest: vec![0; symbols], entries: Vec::with_capacity(symbols.min(256)), starts: Vec::with_capacity(8) }
    }

    /// How many scopes are open inside the global one.
    #[inline]
    pub fn depth(&self) -> usize {
        self.starts.len()
    }

    /// Opens a scope, and returns the depth before it.
    #[inline]
    pub fn open(&mut self) -> usize {
        self.starts.push(self.entries.len() as u32);
        self.starts.len() - 1
    }

    /// Closes scopes until `depth` are open.
    #[inline]
    pub fn close(&mut self, depth: usize) {
        let Some(&start) = self.starts.get(depth) else { return };
        self.starts.truncate(depth);
        for entry in self.entries.drain(start as usize..).rev() {
            self.newest[entry.name.index()] = entry.hidden;
        }
    }

    /// Gives `name` a meaning in the innermost scope. It hides any other, even one of the same scope.
    #[inline]
    pub fn declare(&mut self, name: Symbol, value: T) {
        if name.index() >= self.newest.len() {
            self.newest.resize(name.index() + 1, 0);
        }
        let hidden = std::mem::replace(&mut self.newest[name.index()], self.entries.len() as u32 + 1);
        self.entries.push(Entry { name, value, hidden });
    }

    /// What `name` means.
    #[inline]
    pub fn get(&self, name: Symbol) -> Option<T> {
        self.all(name).next()
    }

    /// What `name` means in the innermost scope itself.
    #[inline]
    pub fn get_innermost(&self, name: Symbol) -> Option<T> {
        self.get(name).filter(|_| self.newest[name.index()] > self.starts.last().copied().unwrap_or(0))
    }

    /// The visible meaning of `name`, and then those that it hides: a function's other overloads, for one.
    #[inline]
    pub fn all(&self, name: Symbol) -> impl Iterator<Item = T> {
        let entry = |number: u32| self.entries.get((number as usize).wrapping_sub(1));
        std::iter::successors(self.newest.get(name.index()).and_then(|&number| entry(number)), move |it| {
            entry(it.hidden)
        })
        .map(|entry| entry.value)
    }

    /// Every name that has a meaning.
    pub fn names(&self) -> impl Iterator<Item = Symbol> {
        self.entries.iter().map(|entry| entry.name)
    }
}
