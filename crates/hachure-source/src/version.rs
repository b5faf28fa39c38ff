//! What a `#version` line says.

use std::fmt;

/// The family of GLSL that a version number belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Profile {
    /// Desktop GLSL from 140 on, without the fixed-function built-ins.
    Core,
    /// Desktop GLSL with them: every version before 140, and later ones that ask.
    Compatibility,
    /// OpenGL ES and WebGL.
    Es,
}

/// A version of GLSL or ESSL.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GlslVersion {
    /// As written after `#version`.
    pub number: u16,
    /// The stated or implied profile.
    pub profile: Profile,
}

impl GlslVersion {
    /// The numbers of desktop GLSL.
    pub const DESKTOP: [u16; 13] = [110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460];
    /// The numbers of ESSL.
    pub const ES: [u16; 4] = [100, 300, 310, 320];

    /// A desktop version, in the profile that it has when none is named.
    pub const fn desktop(number: u16) -> Self {
        Self { number, profile: if number < 140 { Profile::Compatibility } else { Profile::Core } }
    }

    /// An ESSL version.
    pub const fn es(number: u16) -> Self {
        Self { number, profile: Profile::Es }
    }

    /// Whether this is ESSL.
    #[inline]
    pub const fn is_es(self) -> bool {
        matches!(self.profile, Profile::Es)
    }

    /// Whether this is at least `desktop` or `es`, whichever applies.
    #[inline]
    pub const fn at_least(self, desktop: u16, es: u16) -> bool {
        self.number >= if self.is_es() { es } else { desktop }
    }
}

impl fmt::Display for GlslVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", if self.is_es() { "ESSL" } else { "GLSL" }, self.number)
    }
}
