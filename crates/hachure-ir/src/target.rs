//! What a shader can be translated to.

use std::{fmt, str::FromStr};

use hachure_source::{Diagnostic, GlslVersion, Span};

use crate::{Api, Dialect, qualifiers::word_enum};

word_enum! {
    /// A Direct3D shader model. Its word follows `hlsl` in a target's name.
    ShaderModel {
        Level9_3 "40-9.3" V4_0 "40" V4_1 "41" V5_0 "50" V5_1 "51" V6_0 "60" V6_1 "61" V6_2 "62" V6_3 "63" V6_4 "64"
        V6_5 "65" V6_6 "66" V6_7 "67" V6_8 "68"
    }
}

word_enum! {
    /// A version of Vulkan that SPIR-V is written for.
    VulkanVersion { V1_0 "vulkan1.0" V1_1 "vulkan1.1" V1_2 "vulkan1.2" V1_3 "vulkan1.3" }
}

/// An output language and its version. It parses from, and displays as, its name on the command line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// GLSL for OpenGL, or ESSL: `glsl330`, `essl300`.
    Glsl(GlslVersion),
    /// GLSL for Vulkan: `vulkan`.
    Vulkan,
    /// HLSL: `hlsl50`.
    Hlsl(ShaderModel),
    /// SPIR-V for Vulkan: `spirv`.
    Spirv,
    /// WGSL: `wgsl`.
    Wgsl,
    /// Metal Shading Language: `msl`.
    Msl,
}

impl Target {
    /// Every target.
    pub fn all() -> impl Iterator<Item = Self> {
        let glsl =
            GlslVersion::DESKTOP.map(GlslVersion::desktop).into_iter().chain(GlslVersion::ES.map(GlslVersion::es));
        let hlsl = ShaderModel::ALL.iter().copied().map(Self::Hlsl);
        glsl.map(Self::Glsl).chain([Self::Vulkan]).chain(hlsl).chain([Self::Spirv, Self::Wgsl, Self::Msl])
    }

    /// The error for a construct that this target can't express. `able` is a target that can.
    #[cold]
    pub fn lacks(self, span: Span, what: &str, able: Self) -> Box<Diagnostic> {
        Diagnostic::error(span, format!("`{self}` can't express {what}")).with_note(format!("the target `{able}` can"))
    }

    /// Whether it is HLSL.
    #[inline]
    pub const fn is_hlsl(self) -> bool {
        matches!(self, Self::Hlsl(_))
    }

    /// Whether naga writes it.
    #[inline]
    pub const fn is_naga(self) -> bool {
        matches!(self, Self::Wgsl | Self::Msl)
    }

    /// Whether it is a version of OpenGL's GLSL before `desktop`, or of ESSL before `es`.
    #[inline]
    pub fn is_glsl_before(self, desktop: u16, es: u16) -> bool {
        matches!(self, Self::Glsl(version) if !version.at_least(desktop, es))
    }

    /// The variety of GLSL, if it is one. SPIR-V can say what Vulkan's can.
    pub const fn dialect(self) -> Option<Dialect> {
        match self {
            Self::Glsl(version) => Some(Dialect { version, api: Api::OpenGl }),
            Self::Vulkan | Self::Spirv => Some(Dialect { version: GlslVersion::desktop(460), api: Api::Vulkan }),
            _ => None,
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Glsl(version) => write!(f, "{}{}", if version.is_es() { "essl" } else { "glsl" }, version.number),
            Self::Vulkan => f.write_str("vulkan"),
            Self::Hlsl(model) => write!(f, "hlsl{}", model.word()),
            Self::Spirv => f.write_str("spirv"),
            Self::Wgsl => f.write_str("wgsl"),
            Self::Msl => f.write_str("msl"),
        }
    }
}

/// A name that is no [`Target`]'s.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownTarget(String);

impl fmt::Display for UnknownTarget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = Target::all().map(|target| target.to_string()).collect();
        write!(f, "there is no target `{}`; the targets are {}", self.0, names.join(", "))
    }
}

impl std::error::Error for UnknownTarget {}

impl FromStr for Target {
    type Err = UnknownTarget;

    fn from_str(name: &str) -> Result<Self, UnknownTarget> {
        Self::all().find(|target| target.to_string() == name).ok_or_else(|| UnknownTarget(name.to_owned()))
    }
}
