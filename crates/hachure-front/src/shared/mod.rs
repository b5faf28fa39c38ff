//! What the two front ends have in common: reading tokens, scopes, overloads, control flow and hoisting effects.

mod builder;
mod calls;
mod control;
mod core;
pub mod limits;
mod number;
mod operators;
pub mod overload;
mod scopes;

pub use self::core::{Checkpoint, Core};
pub use builder::Mark;
pub use control::{Grammar, Jump};
pub use number::{Magnitude, Number};
pub use operators::{binary_operator, compound_operator};
pub use scopes::Scopes;

/// How many members of a struct are searched one by one. Among more, a hash table finds a name sooner.
pub const SEARCHED_MEMBERS: usize = 32;
