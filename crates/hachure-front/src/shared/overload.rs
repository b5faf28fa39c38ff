//! Choosing among the overloads that a call could mean.

use smallvec::SmallVec;

/// What it costs to convert each argument for one overload: 0 for an exact match, and more for worse.
pub type Costs = SmallVec<[u32; 8]>;

/// The outcome of a choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice<T> {
    /// No overload takes the arguments.
    None,
    /// This one is the best.
    Best(T),
    /// Neither of these two is better than the other.
    Ambiguous(T, T),
}

/// Picks the candidate that is no worse than any other for any argument, and better than each for one.
///
/// A language that ranks by a total gives each candidate that one cost.
pub fn choose<T: Copy>(candidates: &[(T, Costs)]) -> Choice<T> {
    let beats = |a: &Costs, b: &Costs| a != b && a.iter().zip(b).all(|(a, b)| a <= b);
    let Some(best) = candidates.iter().reduce(|best, next| if beats(&next.1, &best.1) { next } else { best }) else {
        return Choice::None;
    };
    match candidates.iter().find(|&other| !std::ptr::eq(other, best) && !beats(&best.1, &other.1)) {
        Some(rival) => Choice::Ambiguous(best.0, rival.0),
        None => Choice::Best(best.0),
    }
}
