//! Names that are valid and distinct in the host's language.

use rustc_hash::{FxHashMap, FxHashSet};

use super::HostLanguage;

const RUST_KEYWORDS: &str = "_ Self abstract as async await become box break const continue crate do dyn else enum extern \
    false final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self static struct \
    super trait true try type typeof unsafe unsized use virtual where while yield";

/// The names that the generated Rust itself relies on.
const RUST_NEEDS: &str = "bytemuck core f32 f64 i16 i32 i64 i8 u16 u32 u64 u8 usize";

/// The keywords of C and C++, and the macros that usual headers and compilers define.
const C: &str = "NULL alignas alignof and and_eq asm assert auto bitand bitor bool break case catch char class co_await \
    co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype default delete do \
    double dynamic_cast else enum errno explicit export extern false far float for friend goto if inline int linux long \
    mutable namespace near new noexcept not not_eq nullptr offsetof operator or or_eq private protected public register \
    reinterpret_cast requires restrict return short signed sizeof static static_assert static_cast std struct switch \
    template this thread_local throw true try typedef typeid typename typeof union unix unsigned using virtual void \
    volatile while xor xor_eq";

/// Whether `name` is one of Rust's keywords.
pub fn is_rust_keyword(name: &str) -> bool {
    RUST_KEYWORDS.split(' ').any(|word| word == name)
}

/// The names of one scope.
pub(super) struct Names {
    language: HostLanguage,
    taken: FxHashSet<String>,
    /// The last number that was put after each name.
    numbers: FxHashMap<String, u32>,
}

impl Names {
    pub fn new(language: HostLanguage) -> Self {
        Self { language, taken: FxHashSet::default(), numbers: FxHashMap::default() }
    }

    /// Takes `wanted`; or else `fallback`, with a number after it if need be.
    pub fn take(&mut self, wanted: &str, fallback: &str) -> String {
        let mut name = self.valid(wanted);
        if self.taken.contains(&name) {
            let stem = self.valid(fallback);
            let number = self.numbers.entry(stem.clone()).or_insert(1);
            name.clone_from(&stem);
            while self.taken.contains(&name) {
                *number += 1;
                name = format!("{stem}{number}");
            }
        }
        self.taken.insert(name.clone());
        name
    }

    fn valid(&self, name: &str) -> String {
        let mut name = name.replace('$', "").replace(|it: char| !it.is_ascii_alphanumeric(), "_");
        let is_among = |words: &str| words.split(' ').any(|word| word == name);
        let is_reserved = match self.language {
            HostLanguage::Rust => is_rust_keyword(&name) || is_among(RUST_NEEDS),
            HostLanguage::C => is_among(C) || name.ends_with("_t"),
        };
        if is_reserved {
            name.push('_');
        }
        name
    }
}

/// `lightData` and `light_data` as `LightData`.
pub(super) fn upper_camel(name: &str) -> String {
    let words = name.split(|it: char| !it.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.map(|word| word[..1].to_ascii_uppercase() + &word[1..]).collect()
}

/// `lightData` as `LIGHT_DATA`.
pub(super) fn upper_snake(name: &str) -> String {
    let mut out = String::new();
    let mut previous = '_';
    for letter in name.chars() {
        if letter.is_ascii_uppercase() && previous.is_ascii_lowercase() {
            out.push('_');
        }
        out.push(letter.to_ascii_uppercase());
        previous = letter;
    }
    out
}
