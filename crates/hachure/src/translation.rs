//! A shader in a target's language.

use std::sync::{Arc, OnceLock};

use hachure_ir::Module;
use hachure_source::{Diagnostic, SourceMap};

use crate::{
    Code, Error, HostLanguage, Messages, Options, ReadOptions, Reflection, Result, Source, SourceFile, Stage, Target,
    files::Folders, read, route,
};

/// A translated shader, and what a host needs to know about it.
#[derive(Clone, Debug)]
pub struct Translation {
    code: Code,
    module: Module,
    target: Target,
    warnings: Messages,
    reflection: OnceLock<Box<Reflection>>,
}

impl Translation {
    /// Parses and translates `source`. For a single target this is faster than going by way of a
    /// [`Shader`](crate::Shader), and its warnings include those about the source.
    pub fn new(source: &Source, reading: &ReadOptions, target: Target, options: &Options) -> Result<Self> {
        let parse = || read::parse(source, reading, &Folders::new(reading));
        let (parsed, warnings) = parse()?;
        warnings.locate(parsed.require_whole())?;
        Self::attempt(parsed.into_module_for(target), target, options, warnings).or_else(|error| {
            let (parsed, warnings) = parse()?;
            Self::retry(parsed.into_module_for(target), target, options, warnings, error)
        })
    }

    /// Lowering uses up a module, so `module` makes one for each attempt.
    pub(crate) fn of_module(
        module: impl Fn() -> Module,
        target: Target,
        options: &Options,
        sources: &Arc<SourceMap>,
    ) -> Result<Self> {
        let silence = || Messages::new(Arc::clone(sources), Vec::new());
        Self::attempt(module(), target, options, silence())
            .or_else(|error| Self::retry(module(), target, options, silence(), error))
    }

    fn attempt(mut module: Module, target: Target, options: &Options, mut warnings: Messages) -> Result<Self> {
        let lowered = route::lower(&mut module, target, options, &mut warnings.list);
        match lowered.and_then(|()| route::print(&module, target, options, &warnings.sources)) {
            Ok(code) => Ok(Self { code, module, target, warnings, reflection: OnceLock::new() }),
            Err(fault) => {
                warnings.list.push(*fault);
                Err(Error::Invalid(warnings))
            }
        }
    }

    /// What the entry point doesn't use is kept where the target can express it, but is never the reason for a refusal.
    #[cold]
    fn retry(
        mut module: Module,
        target: Target,
        options: &Options,
        warnings: Messages,
        mut error: Error,
    ) -> Result<Self> {
        if hachure_passes::cleanup::remove_unreached_code(&mut module) {
            match Self::attempt(module.clone(), target, options, warnings.clone()) {
                Err(again) => error = again,
                done => return done,
            }
        }
        let obstacle = match &error {
            Error::Invalid(messages) if !options.remove_unused => messages.list.last().cloned(),
            _ => None,
        };
        let Some(obstacle) = obstacle else { return Err(error) };
        let pruning = Options { remove_unused: true, ..options.clone() };
        let mut translation = Self::attempt(module, target, &pruning, warnings)?;
        let message =
            format!("declarations that the entry point doesn't use are left out, because {}", obstacle.message);
        translation.warnings.list.push(*Diagnostic::warning(obstacle.span, message));
        Ok(translation)
    }

    /// The shader in the target's language.
    pub fn code(&self) -> &Code {
        &self.code
    }

    /// The same, owned.
    pub fn into_code(self) -> Code {
        self.code
    }

    /// The shader as naga holds it, which wgpu takes as `ShaderSource::Naga`. The target must be `wgsl`.
    #[cfg(feature = "naga")]
    pub fn naga_module(&self) -> Result<hachure_naga::naga::Module> {
        if self.target != Target::Wgsl {
            return Err(Error::Usage(format!("naga's module comes with the target `wgsl`, not `{}`", self.target)));
        }
        self.warnings.locate(hachure_naga::convert(&self.module, self.target)).map(|converted| converted.module)
    }

    /// Its stage.
    pub fn stage(&self) -> Stage {
        self.module.stage
    }

    /// Its target.
    pub fn target(&self) -> Target {
        self.target
    }

    /// What the host should know about the translation.
    pub fn warnings(&self) -> &Messages {
        &self.warnings
    }

    /// The files that it was made from.
    pub fn files(&self) -> impl Iterator<Item = &SourceFile> {
        self.warnings.sources.files()
    }

    /// Its interface in the target: final names and bindings, and whatever the translation added.
    pub fn reflect(&self) -> Result<&Reflection> {
        if let Some(known) = self.reflection.get() {
            return Ok(known);
        }
        let reflection = self.warnings.locate(hachure_reflect::reflect(&self.module, self.target.into()))?;
        Ok(self.reflection.get_or_init(|| Box::new(reflection)))
    }

    /// Host structs and constants for one translated shader, or for the stages of one [`Linked`](crate::Linked) program.
    pub fn bindings(stages: &[Self], language: HostLanguage) -> Result<String> {
        let Some(first) = stages.first() else { return Err(Error::Usage("there is no shader".into())) };
        let reflections = stages.iter().map(|stage| stage.reflect().cloned()).collect::<Result<Vec<_>>>()?;
        first.warnings.locate(hachure_back::bindings::print(&reflections, language))
    }
}
