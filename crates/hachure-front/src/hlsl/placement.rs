//! Which modifiers and suffixes each kind of declaration may have.

use hachure_source::{Result, Span, bail};

use super::{attributes::Annotations, words::Modifiers};

/// A kind of declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Declared {
    Global,
    Local,
    Parameter,
    Field,
    Function,
    Typedef,
}

/// Pairs of sets, where a modifier of one rules out those of the other.
const CONFLICTS: [(Modifiers, Modifiers); 4] = {
    use Modifiers as M;
    [
        (M::STATIC, M::UNIFORM.union(M::EXTERN).union(M::EXPORT)),
        (M::GROUPSHARED, M::UNIFORM.union(M::EXTERN)),
        (M::OUT, M::UNIFORM),
        (M::UNORM, M::SNORM),
    ]
};

impl Declared {
    /// Its name in a message, and the modifiers that it can't have.
    fn rules(self) -> (&'static str, Modifiers) {
        use Modifiers as M;
        let (direction, storage) = (M::IN | M::OUT, M::EXTERN | M::GROUPSHARED | M::SHARED);
        let linkage = M::INLINE | M::EXPORT;
        match self {
            Self::Global => ("a global variable", direction | linkage | (M::INTERPOLATION - M::FLAT)),
            Self::Local => ("a local variable", direction | linkage | M::INTERPOLATION | storage | M::UNIFORM),
            Self::Parameter => ("a parameter", linkage | storage | M::STATIC),
            Self::Field => ("a member", direction | linkage | storage | M::UNIFORM),
            Self::Function => ("a function", direction | M::GROUPSHARED | M::SHARED | M::UNIFORM),
            Self::Typedef => ("a typedef", direction | linkage | storage | M::STATIC | M::UNIFORM),
        }
    }

    /// Fails unless such a declaration, of the name at `span`, can have these `notes`.
    #[inline]
    pub fn check(self, notes: &Annotations, span: Span) -> Result<()> {
        let ((what, forbidden), given) = (self.rules(), notes.modifiers);
        if given.intersects(forbidden) || CONFLICTS.iter().any(|&(a, b)| given.intersects(a) && given.intersects(b)) {
            bail!(span, "{what} can't have these modifiers");
        } else if self == Self::Local && (notes.semantic.is_some() || notes.register.is_some()) {
            bail!(span, "{what} can't have a semantic or a register");
        }
        Ok(())
    }
}
