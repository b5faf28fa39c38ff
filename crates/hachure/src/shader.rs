//! A parsed shader.

use hachure_ir::dump::dump;

use crate::{
    Includes, Language, Messages, Options, ReadOptions, Reflection, Result, Source, SourceFile, Stage, Target,
    Translation,
    files::Folders,
    read::{self, Parsed},
    route,
};

/// One stage, parsed and found valid.
#[derive(Clone, Debug)]
pub struct Shader {
    parsed: Parsed,
    warnings: Messages,
}

impl Shader {
    /// Parses and checks `source`, taking what it includes from the file system.
    pub fn parse(source: &Source, options: &ReadOptions) -> Result<Self> {
        Self::parse_with(source, options, &Folders::new(options))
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

    /// Its interface, as its source declares it.
    pub fn reflect(&self) -> Result<Reflection> {
        self.warnings.locate(self.parsed.reflect())
    }

    /// Translates it for `target`.
    pub fn translate(&self, target: Target, options: &Options) -> Result<Translation> {
        self.warnings.locate(self.parsed.require_whole())?;
        Translation::of_module(|| self.parsed.module_for(target), target, options, &self.warnings.sources)
    }

    /// The text form of its IR, which is for reading and may change.
    pub fn ir(&self) -> String {
        let gap = self.parsed.require_whole().err().map(|fault| format!("// Incomplete: {}\n", fault.message));
        gap.unwrap_or_default() + &dump(&self.parsed.module)
    }

    /// The same, after the rewriting for `target`.
    pub fn lowered_ir(&self, target: Target, options: &Options) -> Result<String> {
        self.warnings.locate(self.parsed.require_whole())?;
        let mut module = self.parsed.module_for(target);
        self.warnings.locate(route::lower(&mut module, target, options, &mut Vec::new()))?;
        Ok(dump(&module))
    }
}
