//! Identifiers, interned once by the lexer.

use rustc_hash::FxBuildHasher;
use string_interner::{StringInterner, Symbol as _, backend::StringBackend, symbol::SymbolU32};

/// An interned identifier. Symbols are numbered densely from zero, so a `Vec` can map them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol(pub(crate) u32);

impl Symbol {
    /// The empty string: the name of whatever has none.
    pub const EMPTY: Self = Self(0);

    /// The symbol's number, below [`Symbols::count`].
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// The identifiers of one compilation.
#[derive(Clone, Debug)]
pub struct Symbols(StringInterner<StringBackend<SymbolU32>, FxBuildHasher>);

impl Symbols {
    /// A table with room for `capacity` identifiers.
    pub fn with_capacity(capacity: usize) -> Self {
        let mut interner = StringInterner::with_capacity_and_hasher(capacity, FxBuildHasher);
        interner.get_or_intern("");
        Self(interner)
    }

    /// The symbol for `text`, which is added if it is new.
    #[inline]
    pub fn intern(&mut self, text: &str) -> Symbol {
        Symbol(self.0.get_or_intern(text).to_usize() as u32)
    }

    /// The symbol for the first `length` bytes of another.
    pub fn intern_prefix(&mut self, symbol: Symbol, length: usize) -> Symbol {
        let prefix = &self[symbol][..length];
        match self.get(prefix) {
            Some(known) => known,
            None => self.intern(&String::from(prefix)),
        }
    }

    /// The symbol for `text`, if anything has used it.
    #[inline]
    pub fn get(&self, text: &str) -> Option<Symbol> {
        self.0.get(text).map(|symbol| Symbol(symbol.to_usize() as u32))
    }

    /// How many symbols there are.
    #[inline]
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Every symbol with its text, in order of first use.
    pub fn iter(&self) -> impl Iterator<Item = (Symbol, &str)> {
        self.0.iter().map(|(symbol, text)| (Symbol(symbol.to_usize() as u32), text))
    }
}

impl Default for Symbols {
    fn default() -> Self {
        Self::with_capacity(0)
    }
}

impl std::ops::Index<Symbol> for Symbols {
    type Output = str;

    #[inline]
    fn index(&self, symbol: Symbol) -> &str {
        SymbolU32::try_from_usize(symbol.index()).and_then(|symbol| self.0.resolve(symbol)).unwrap_or_default()
    }
}
