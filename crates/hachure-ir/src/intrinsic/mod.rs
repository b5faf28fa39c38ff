//! The built-in functions other than those on textures: one table, which every part of the compiler reads.

mod signature;
mod table;

pub use signature::{Instance, Pattern, Signature};
pub use table::Op;

use crate::{Direction, TypeId};

bitflags::bitflags! {
    /// What is special about a built-in function.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Traits: u16 {
        /// It is constant when its arguments are.
        const FOLDS = 1 << 0;
        /// It changes something.
        const EFFECTS = 1 << 1;
        /// With `EFFECTS`: it changes only its arguments.
        const ONLY_ARGUMENTS = 1 << 2;
        /// It reads something beside its arguments that other calls change.
        const READS_STATE = 1 << 3;
        /// Its result is `highp`, whatever its arguments are.
        const HIGH_PRECISION = 1 << 4;
        /// It involves other invocations, so it must not move into or out of a branch.
        const CONVERGENT = 1 << 5;
        /// Its first argument is a place in a buffer or shared memory, which it changes in place.
        const ATOMIC = 1 << 6;
        /// It ends the invocation. GLSL writes it as a keyword, without parentheses.
        const TERMINATES = 1 << 7;
        /// Its signatures don't tell the whole story: see its documentation.
        const IRREGULAR = 1 << 8;
    }
}

/// One built-in function.
#[derive(Debug)]
pub struct Row {
    /// Its name in GLSL, or empty.
    pub glsl: &'static str,
    /// The HLSL function that computes the same from the same arguments, or empty.
    pub hlsl: &'static str,
    /// What is special about it.
    pub traits: Traits,
    /// Its overloads.
    pub signatures: &'static [Signature],
    /// Its value for one component of each argument, if it is such a function of floats.
    pub formula: Option<fn(&[f64]) -> f64>,
}

impl Op {
    /// Its row of the table.
    #[inline]
    pub fn row(self) -> &'static Row {
        &table::ROWS[self as usize]
    }

    /// Whether it has any of `traits`.
    #[inline]
    pub fn is(self, traits: Traits) -> bool {
        self.row().traits.intersects(traits)
    }

    /// Whether it writes to its argument number `index`.
    pub fn writes(self, index: usize) -> bool {
        let parameter = self.row().signatures.first().and_then(|signature| signature.parameters.get(index));
        parameter.is_some_and(|parameter| parameter.direction != Direction::In)
    }

    /// The first overload that takes exactly these types.
    pub fn find(self, arguments: &[TypeId]) -> Option<(&'static Signature, Instance)> {
        self.row().signatures.iter().find_map(|signature| Some((signature, signature.exact(arguments)?)))
    }
}
