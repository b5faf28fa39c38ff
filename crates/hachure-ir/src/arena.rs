//! Flat tables whose entries are addressed by typed 32-bit handles.

use std::{marker::PhantomData, ops};

/// An index into one kind of table.
pub trait Handle: Copy {
    /// The handle of entry number `index`.
    fn from_index(index: usize) -> Self;
    /// The entry's number, for side tables.
    fn index(self) -> usize;
}

/// Declares handle types. They store one more than the index, so that an optional handle takes four bytes too.
macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(std::num::NonZeroU32);

        impl $name {
            /// The handle of entry number `index`.
            #[inline]
            pub const fn new(index: usize) -> Self {
                Self(std::num::NonZeroU32::MIN.saturating_add(index as u32))
            }

            /// The entry's number, for side tables.
            #[inline]
            pub const fn index(self) -> usize {
                self.0.get() as usize - 1
            }
        }

        impl Handle for $name {
            #[inline]
            fn from_index(index: usize) -> Self {
                Self::new(index)
            }

            #[inline]
            fn index(self) -> usize {
                self.index()
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, "{}({})", stringify!($name), self.index())
            }
        }
    )*};
}

handles! {
    /// A [`Type`](crate::Type). Equal types have equal handles.
    TypeId;
    /// A [`Struct`](crate::Struct).
    StructId;
    /// A [`Variable`](crate::Variable).
    VariableId;
    /// A [`Function`](crate::Function).
    FunctionId;
    /// An [`Expr`](crate::Expr).
    ExprId;
}

/// A table that only grows.
#[derive(Clone, Debug)]
pub struct Arena<H, T> {
    entries: Vec<T>,
    handle: PhantomData<H>,
}

impl<H: Handle, T> Arena<H, T> {
    /// An empty table with room for `capacity` entries.
    pub fn with_capacity(capacity: usize) -> Self {
        Self { entries: Vec::with_capacity(capacity), handle: PhantomData }
    }

    /// Adds an entry.
    #[inline]
    pub fn push(&mut self, entry: T) -> H {
        if self.entries.len() == self.entries.capacity() {
            self.grow();
        }
        self.entries.push(entry);
        H::from_index(self.entries.len() - 1)
    }

    /// A small table doubles. A large one grows by a quarter, so that little of a huge shader's memory lies idle.
    #[cold]
    fn grow(&mut self) {
        const SMALL: usize = 4096;
        let count = self.entries.len();
        self.entries.reserve_exact(count.clamp(4, SMALL).max(count / 4));
    }

    /// Exchanges two entries, and so what their handles stand for.
    pub fn swap(&mut self, left: H, right: H) {
        self.entries.swap(left.index(), right.index());
    }

    /// How many entries there are.
    #[inline]
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The handles of the present entries. The table may grow while they are visited.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = H> + use<H, T> {
        (0..self.entries.len()).map(H::from_index)
    }

    /// Each entry with its handle.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (H, &T)> {
        self.entries.iter().enumerate().map(|(index, entry)| (H::from_index(index), entry))
    }

    /// Each entry, for changing.
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.entries.iter_mut()
    }
}

impl<H: Handle, T> ops::Index<H> for Arena<H, T> {
    type Output = T;

    #[inline]
    fn index(&self, handle: H) -> &T {
        &self.entries[handle.index()]
    }
}

impl<H: Handle, T> ops::IndexMut<H> for Arena<H, T> {
    #[inline]
    fn index_mut(&mut self, handle: H) -> &mut T {
        &mut self.entries[handle.index()]
    }
}
