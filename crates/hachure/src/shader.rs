//! A parsed shader, and its translations.

use std::sync::Arc;

use hachure_ir::{Module, dump::dump};
use hachure_source::SourceMap;

use crate::{
    Code, Includes, Language, Messages, Options, ReadOptions, Result, Source, SourceFile, Stage, Target,
    files::{self, Folders},
    read::{self, Parsed},
    route,
};

/// One stage, parsed and found valid.
#[derive(Clone, Debug)]
pub struct Shader {
    pub(crate) parsed: Parsed,
    pub(crate) warnings: Messages,
}

impl Shader {
    /// Parses and checks `source`, taking what it includes from the file system.
    pub fn parse(source: &Source, options: &ReadOptions) -> Result<Self> {
        Self::parse_with(source, options, &Folders::new(options, &files::read))
    }

    /// The same, taking what it includes from `includes`.
    pub fn parse_with(source: &Source, options: &ReadOptions, includes: &dyn Includes) -> Result<Self> {
        read::parse(source, options, includes).map(|(parsed, warnings)| Self { parsed, warnings })
    }

    /// Its stage.
    pub fn stage(&self) -> Stage {
        self.parsed.module.stage
    }

    /// Its language.
    pub fn language(&self) -> Language {
        self.parsed.language
    }

    /// The liberties that its source took.
    pub fn warnings(&self) -> &Messages {
        &self.warnings
    }

    /// Its own file and every one that it included.
    pub fn files(&self) -> impl Iterator<Item = &SourceFile> {
        self.warnings.sources.files()
    }

    /// The text form of its IR, which is for reading and may change.
    pub fn ir(&self) -> String {
        dump(&self.parsed.module)
    }

    /// Translates it for `target`.
    pub fn translate(&self, target: Target, options: &Options) -> Result<Translation> {
        Translation::new(self.parsed.module_for(target).clone(), target, options, Arc::clone(&self.warnings.sources))
    }

    /// The same, and a little faster, for the last translation of a shader.
    pub fn into_translation(self, target: Target, options: &Options) -> Result<Translation> {
        let module = match (self.parsed.by_registers, target) {
            (Some(module), Target::Hlsl(_)) => *module,
            _ => self.parsed.module,
        };
        Translation::new(module, target, options, self.warnings.sources)
    }
}

impl Parsed {
    pub(crate) fn module_for(&self, target: Target) -> &Module {
        self.by_registers.as_deref().filter(|_| matches!(target, Target::Hlsl(_))).unwrap_or(&self.module)
    }
}

/// A shader that has been rewritten to use only what its target has.
#[derive(Clone, Debug)]
pub struct Translation {
    pub(crate) module: Module,
    target: Target,
    options: Options,
    warnings: Messages,
}

impl Translation {
    pub(crate) fn new(mut module: Module, target: Target, options: &Options, sources: Arc<SourceMap>) -> Result<Self> {
        let mut warnings = Messages::new(sources, Vec::new());
        route::lower(&mut module, target, options, &mut warnings.list).map_err(|fault| warnings.with_error(*fault))?;
        Ok(Self { module, target, options: options.clone(), warnings })
    }

    /// Writes it in the target's language.
    pub fn code(&self) -> Result<Code> {
        route::print(&self.module, self.target, &self.options, &self.warnings.sources)
            .map_err(|fault| self.warnings.with_error(*fault))
    }

    /// Its stage.
    pub fn stage(&self) -> Stage {
        self.module.stage
    }

    /// Its target.
    pub fn target(&self) -> Target {
        self.target
    }

    /// What the host should know about the translation. The source's warnings are in [`Shader::warnings`].
    pub fn warnings(&self) -> &Messages {
        &self.warnings
    }

    /// The text form of its IR, which is for reading and may change.
    pub fn ir(&self) -> String {
        dump(&self.module)
    }
}
