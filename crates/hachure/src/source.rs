//! A shader's text, and how to read it.

use std::path::{Path, PathBuf};

use crate::{Error, Result, SourceFile, Stage, files};

/// A language that shaders are read in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Language {
    /// GLSL by the rules of OpenGL or OpenGL ES, as its `#version` says. Without one it is GLSL 110.
    Glsl,
    /// The same, but without a `#version` it is ESSL 100.
    Essl,
    /// GLSL by Vulkan's rules.
    Vulkan,
    /// HLSL.
    Hlsl,
}

/// An edition of HLSL.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum HlslVersion {
    /// HLSL 2018, whose logical operators take vectors and don't short-circuit.
    V2018,
    /// HLSL 2021.
    #[default]
    V2021,
}

/// The text of one stage of a program.
///
/// The stage and the language are worked out from the name and the text, unless they are stated.
#[derive(Clone, Debug)]
pub struct Source {
    /// The name and the text.
    pub file: SourceFile,
    /// The stage, if it is stated.
    pub stage: Option<Stage>,
    /// The name of HLSL's entry point, if it is stated. It is usually `main`.
    pub entry: Option<String>,
    /// The language, if it is stated for this file. It overrides [`ReadOptions::language`].
    pub language: Option<Language>,
}

impl Source {
    /// A text that messages call `name`. Includes are looked for beside the file of that name.
    pub fn new(name: &str, text: &str) -> Self {
        SourceFile::new(name, text).into()
    }

    /// The file at `path`, in any of the usual encodings.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        files::read(path).map(Self::from).map_err(Error::reading(path))
    }

    /// States the stage.
    #[must_use]
    pub fn stage(self, stage: Stage) -> Self {
        Self { stage: Some(stage), ..self }
    }

    /// States the entry point.
    #[must_use]
    pub fn entry(self, name: impl Into<String>) -> Self {
        Self { entry: Some(name.into()), ..self }
    }

    /// States the language.
    #[must_use]
    pub fn language(self, language: Language) -> Self {
        Self { language: Some(language), ..self }
    }
}

impl From<SourceFile> for Source {
    fn from(file: SourceFile) -> Self {
        Self { file, stage: None, entry: None, language: None }
    }
}

/// Which files `#include` can reach.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum IncludeScope {
    /// Any file.
    #[default]
    Anywhere,
    /// Only those inside [`ReadOptions::include`], after following links and `..`.
    Confined,
    /// None.
    Off,
}

/// How shaders are read.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ReadOptions {
    /// The language of sources that don't state one. By default each is recognized.
    pub language: Option<Language>,
    /// Macros, as name and replacement. A later one overrides an earlier one.
    pub defines: Vec<(String, String)>,
    /// The folders that are searched for included files, in order.
    pub include: Vec<PathBuf>,
    /// Which files can be included.
    pub include_scope: IncludeScope,
    /// Makes errors of the liberties that drivers allow, which otherwise get a warning.
    pub strict: bool,
    /// The edition of HLSL.
    pub hlsl_version: HlslVersion,
    /// Gives HLSL's `half` and `min16` types 16 bits, and allows `float16_t` and its relatives.
    pub enable_16bit_types: bool,
}

impl ReadOptions {
    /// Defines a macro.
    #[must_use]
    pub fn define(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.defines.push((name.into(), value.into()));
        self
    }

    /// Adds a folder to search for included files.
    #[must_use]
    pub fn include(mut self, folder: impl Into<PathBuf>) -> Self {
        self.include.push(folder.into());
        self
    }
}
