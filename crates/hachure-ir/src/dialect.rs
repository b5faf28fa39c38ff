//! Which versions of GLSL have a thing. The front end asks about the source's dialect, and the printer about the target's.

use hachure_source::{GlslVersion, Profile};

use crate::{Extension, Extensions, Stage, Stages};

/// The API whose rules a GLSL shader follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Api {
    /// OpenGL, OpenGL ES or WebGL.
    OpenGl,
    /// Vulkan.
    Vulkan,
}

/// One variety of GLSL.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Dialect {
    /// Its version and profile.
    pub version: GlslVersion,
    /// Whose rules it follows.
    pub api: Api,
}

/// The dialects and stages that have a keyword, function or variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Availability {
    /// The first desktop version that has it, or [`Self::NEVER`].
    pub desktop: u16,
    /// The first ESSL version that has it, or [`Self::NEVER`].
    pub es: u16,
    /// The first desktop version whose core profile lacks it again, or [`Self::NEVER`].
    pub desktop_end: u16,
    /// The first ESSL version that lacks it again, or [`Self::NEVER`].
    pub es_end: u16,
    /// The extensions that each bring it to other versions, the most widely supported first.
    pub extensions: &'static [Extension],
    /// The only API that has it.
    pub api: Option<Api>,
    /// The stages that have it.
    pub stages: Stages,
}

impl Availability {
    /// A version number that is never reached.
    pub const NEVER: u16 = u16::MAX;
    /// In every dialect.
    pub const ALWAYS: Self = Self::since(0, 0);
    /// In no dialect.
    pub const NOWHERE: Self = Self::since(Self::NEVER, Self::NEVER);

    /// From these desktop and ESSL versions on.
    pub const fn since(desktop: u16, es: u16) -> Self {
        Self {
            desktop,
            es,
            desktop_end: Self::NEVER,
            es_end: Self::NEVER,
            extensions: &[],
            api: None,
            stages: Stages::ALL,
        }
    }

    /// From this desktop version on, and not in ESSL.
    pub const fn desktop(version: u16) -> Self {
        Self::since(version, Self::NEVER)
    }

    /// Only with one of `extensions`.
    pub const fn with(extensions: &'static [Extension]) -> Self {
        Self::NOWHERE.or(extensions)
    }

    /// Also with one of `extensions`.
    #[must_use]
    pub const fn or(self, extensions: &'static [Extension]) -> Self {
        Self { extensions, ..self }
    }

    /// Gone from these core and ESSL versions on.
    #[must_use]
    pub const fn until(self, desktop_end: u16, es_end: u16) -> Self {
        Self { desktop_end, es_end, ..self }
    }

    /// Only under `api`.
    #[must_use]
    pub const fn under(self, api: Api) -> Self {
        Self { api: Some(api), ..self }
    }

    /// Only in `stages`.
    #[must_use]
    pub const fn during(self, stages: Stages) -> Self {
        Self { stages, ..self }
    }

    /// Only in these stages.
    #[must_use]
    pub const fn only(self, stages: &[Stage]) -> Self {
        self.during(Stages::of(stages))
    }

    /// Whether `dialect` is of the wrong API, or so new that the thing is gone.
    #[inline]
    pub fn excludes(&self, dialect: Dialect) -> bool {
        self.api.is_some_and(|api| api != dialect.api)
            || dialect.version.profile != Profile::Compatibility
                && dialect.version.at_least(self.desktop_end, self.es_end)
    }

    /// Whether `dialect` has it without any extension.
    #[inline]
    pub fn is_core(&self, dialect: Dialect) -> bool {
        dialect.version.at_least(self.desktop, self.es) && !self.excludes(dialect)
    }

    /// Whether `dialect` has it, given the `enabled` extensions.
    #[inline]
    pub fn holds(&self, dialect: Dialect, enabled: &Extensions) -> bool {
        (dialect.version.at_least(self.desktop, self.es) || self.extensions.iter().any(|&it| enabled.has(it)))
            && !self.excludes(dialect)
    }

    /// An extension that would bring it to `dialect`.
    pub fn extension_for(&self, dialect: Dialect) -> Option<Extension> {
        self.extensions.iter().copied().find(|extension| extension.exists_in(dialect) && !self.excludes(dialect))
    }
}
