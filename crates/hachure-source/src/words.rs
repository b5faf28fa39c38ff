//! Hash tables of words, built at compile time so that keywords and built-ins cost nothing at start-up.

/// A fixed map from words to values. `SLOTS` is a power of two, at least twice the number of entries.
///
/// A word that is listed twice, or a table that is too full, fails to compile.
pub struct WordTable<T: 'static, const SLOTS: usize> {
    entries: &'static [(&'static str, T)],
    /// One more than the index of the entry, or zero for a free slot.
    slots: [u16; SLOTS],
}

impl<T, const SLOTS: usize> WordTable<T, SLOTS> {
    /// Indexes `entries`. An entry whose word is empty is left out.
    pub const fn new(entries: &'static [(&'static str, T)]) -> Self {
        assert!(SLOTS.is_power_of_two() && SLOTS >= 2 * entries.len(), "the table needs more slots");
        let mut slots = [0; SLOTS];
        let mut index = 0;
        while index < entries.len() {
            let word = entries[index].0.as_bytes();
            index += 1;
            if word.is_empty() {
                continue;
            }
            let mut slot = hash(word) % SLOTS;
            while slots[slot] != 0 {
                assert!(!equal(word, entries[slots[slot] as usize - 1].0.as_bytes()), "a word is listed twice");
                slot = (slot + 1) % SLOTS;
            }
            slots[slot] = index as u16;
        }
        Self { entries, slots }
    }

    /// The value for `word`.
    #[inline]
    pub fn get(&self, word: &str) -> Option<&'static T> {
        if word.is_empty() {
            return None;
        }
        let mut slot = hash(word.as_bytes()) % SLOTS;
        loop {
            let (candidate, value) = &self.entries[usize::from(self.slots[slot].checked_sub(1)?)];
            if *candidate == word {
                return Some(value);
            }
            slot = (slot + 1) % SLOTS;
        }
    }

    /// Every word with its value, as listed.
    pub const fn entries(&self) -> &'static [(&'static str, T)] {
        self.entries
    }
}

/// Samples the length and five bytes of a word that isn't empty, so that long names cost no more than short ones.
#[inline]
const fn hash(word: &[u8]) -> usize {
    let last = word.len() - 1;
    let bytes =
        [word[0], word[last], word[last / 2], word[last.saturating_sub(2)], word[last * 3 / 4], last as u8, 0, 0];
    (u64::from_le_bytes(bytes).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 48) as usize
}

const fn equal(left: &[u8], right: &[u8]) -> bool {
    let mut at = 0;
    while at < left.len() && at < right.len() && left[at] == right[at] {
        at += 1;
    }
    at == left.len() && at == right.len()
}
