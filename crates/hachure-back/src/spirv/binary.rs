//! The encoding of instructions, and the parts of a module that lie outside its functions.

use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;
use spirv::{Decoration, Op};

/// The id of a result.
pub type Id = u32;
/// A few operands, on the stack.
pub type Words = SmallVec<[u32; 8]>;

/// The most words in one instruction.
const LONGEST: usize = u16::MAX as usize;
/// The most bytes of text that fit in an instruction beside a few other operands.
pub const LONGEST_TEXT: usize = 4 * (LONGEST - 8);

/// Instructions in order.
#[derive(Default)]
pub struct Section {
    pub words: Vec<u32>,
    /// Whether some instruction had more operands than the format can count.
    pub overflowed: bool,
}

impl Section {
    pub fn with_capacity(words: usize) -> Self {
        Self { words: Vec::with_capacity(words), overflowed: false }
    }

    #[inline]
    pub fn push(&mut self, op: Op, operands: &[u32]) {
        self.push_joined(op, operands, &[]);
    }

    /// Adds an instruction whose operands come in two runs.
    #[inline]
    pub fn push_joined(&mut self, op: Op, head: &[u32], tail: &[u32]) {
        let length = 1 + head.len() + tail.len();
        self.overflowed |= length > LONGEST;
        self.words.reserve(length);
        self.words.push((length as u32) << 16 | op as u32);
        self.words.extend(head.iter().chain(tail));
    }

    /// Adds an instruction with a string between two runs of operands. The string ends at its first NUL.
    pub fn push_text(&mut self, op: Op, head: &[u32], text: &str, tail: &[u32]) {
        let text = &text.as_bytes()[..text.len().min(LONGEST_TEXT)];
        let text = &text[..text.iter().position(|&byte| byte == 0).unwrap_or(text.len())];
        let length = 2 + head.len() + text.len() / 4 + tail.len();
        self.overflowed |= length > LONGEST;
        self.words.push((length as u32) << 16 | op as u32);
        self.words.extend(head);
        let (whole, rest) = text.as_chunks::<4>();
        self.words.extend(whole.iter().map(|&bytes| u32::from_le_bytes(bytes)));
        self.words.push(rest.iter().rfold(0, |word, &byte| word << 8 | u32::from(byte)));
        self.words.extend(tail);
    }
}

/// Hands out ids, and collects the declarations of a module.
pub struct Declarations {
    /// One more than the highest id.
    pub bound: Id,
    pub imports: Section,
    pub sources: Section,
    pub names: Section,
    pub decorations: Section,
    /// Types, constants and global variables.
    pub globals: Section,
    keeps_names: bool,
    interned: FxHashMap<Words, Id>,
    /// Those with one or two operands, which most have, under a key that is quicker to compare.
    interned_short: FxHashMap<[u32; 4], Id>,
}

impl Declarations {
    pub fn new(keeps_names: bool) -> Self {
        Self {
            bound: 1,
            imports: Section::default(),
            sources: Section::default(),
            names: Section::with_capacity(if keeps_names { 200 } else { 0 }),
            decorations: Section::with_capacity(200),
            globals: Section::with_capacity(250),
            keeps_names,
            interned: FxHashMap::with_capacity_and_hasher(7, FxBuildHasher),
            interned_short: FxHashMap::with_capacity_and_hasher(48, FxBuildHasher),
        }
    }

    #[inline]
    pub fn id(&mut self) -> Id {
        self.bound += 1;
        self.bound - 1
    }

    /// Declares something that is distinct from any other. A type has no `result_type`.
    pub fn declare(&mut self, op: Op, result_type: Option<Id>, operands: &[u32]) -> Id {
        let id = self.id();
        match result_type {
            Some(ty) => self.globals.push_joined(op, &[ty, id], operands),
            None => self.globals.push_joined(op, &[id], operands),
        }
        id
    }

    /// Like [`Self::declare`], unless the same has been interned before.
    pub fn intern(&mut self, op: Op, result_type: Option<Id>, operands: &[u32]) -> Id {
        let (head, fresh) = ([op as u32, result_type.unwrap_or(0)], self.bound);
        let id = *match *operands {
            [only] => self.interned_short.entry([head[0] | 1 << 16, head[1], only, 0]).or_insert(fresh),
            [first, second] => self.interned_short.entry([head[0], head[1], first, second]).or_insert(fresh),
            _ => self.interned.entry(head.iter().chain(operands).copied().collect()).or_insert(fresh),
        };
        if id == fresh { self.declare(op, result_type, operands) } else { id }
    }

    /// Imports a set of extended instructions.
    pub fn import(&mut self, name: &str) -> Id {
        let id = self.id();
        self.imports.push_text(Op::ExtInstImport, &[id], name, &[]);
        id
    }

    pub fn string(&mut self, text: &str) -> Id {
        let id = self.id();
        self.sources.push_text(Op::String, &[id], text, &[]);
        id
    }

    pub fn name(&mut self, target: impl Into<Subject>, name: &str) {
        match target.into() {
            _ if !self.keeps_names => {}
            Subject::Whole(id) => self.names.push_text(Op::Name, &[id], name, &[]),
            Subject::Member(id, index) => self.names.push_text(Op::MemberName, &[id, index], name, &[]),
        }
    }

    pub fn decorate(&mut self, target: impl Into<Subject>, decoration: Decoration, operands: &[u32]) {
        match target.into() {
            Subject::Whole(id) => self.decorations.push_joined(Op::Decorate, &[id, decoration as u32], operands),
            Subject::Member(id, index) => {
                self.decorations.push_joined(Op::MemberDecorate, &[id, index, decoration as u32], operands);
            }
        }
    }

    /// Decorates `target` with a number, if there is one.
    pub fn decorate_with(&mut self, target: impl Into<Subject>, decoration: Decoration, value: Option<impl Into<u32>>) {
        if let Some(value) = value {
            self.decorate(target, decoration, &[value.into()]);
        }
    }
}

/// What a name or decoration is for.
#[derive(Clone, Copy)]
pub enum Subject {
    Whole(Id),
    /// The member with this number, of a struct type.
    Member(Id, u32),
}

impl From<Id> for Subject {
    fn from(id: Id) -> Self {
        Self::Whole(id)
    }
}
