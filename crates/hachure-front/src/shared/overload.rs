//! Choosing among the overloads that a call could mean.

/// The outcome of a choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice<T> {
    /// No overload takes the arguments.
    None,
    /// This one is the best.
    Best(T),
    /// This one is no worse than any other, but not better than each.
    Ambiguous(T),
}

/// Picks the candidate whose conversions `beat` those of every other.
pub fn choose<T, C>(candidates: &[(T, C)], beat: impl Fn(&C, &C) -> bool) -> Choice<&(T, C)> {
    let Some(best) = candidates.iter().reduce(|best, next| if beat(&next.1, &best.1) { next } else { best }) else {
        return Choice::None;
    };
    let is_alone = candidates.iter().all(|other| std::ptr::eq(other, best) || beat(&best.1, &other.1));
    if is_alone { Choice::Best(best) } else { Choice::Ambiguous(best) }
}
