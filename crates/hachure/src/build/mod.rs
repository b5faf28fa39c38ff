//! Builds programs, in all their variants and for all their targets, incrementally and on every core.
//!
//! `hachure build` is [`Build::from_manifest`] and [`Build::run`]. A Cargo build script ends in [`Build::compile`]:
//!
//! ```no_run
//! use hachure::{Target, build::{Build, Program}};
//!
//! Build::new()
//!     .target(Target::Spirv)
//!     .include("shaders/lib")
//!     .program(Program::new("pbr").stage("shaders/pbr.vert").stage("shaders/pbr.frag").variant("LIGHTS", [1, 4]))
//!     .compile("shaders");
//! ```
//!
//! The crate then has its shaders from `include!(concat!(env!("OUT_DIR"), "/shaders.rs"))`.

mod cargo;
mod inputs;
mod manifest;
mod plan;
mod report;
mod run;
mod state;

use std::{
    num::NonZeroUsize,
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

pub use plan::MAX_VARIANTS;
pub use report::{Progress, Report};

use crate::{
    HostLanguage, Language, Stage, Target,
    settings::{self, Settings},
};

/// Options by name and value, which are applied in order.
type Overrides = Vec<(String, String)>;

/// What to build. Paths are relative to the manifest, or else to the working folder.
#[derive(Clone, Debug)]
pub struct Build {
    root: PathBuf,
    /// Relative to the root.
    manifest: Option<PathBuf>,
    out: PathBuf,
    targets: Vec<Target>,
    bindings: Vec<HostLanguage>,
    reflection: bool,
    settings: Settings,
    target_options: Vec<(Target, Overrides)>,
    programs: Vec<Program>,
    jobs: Option<NonZeroUsize>,
}

impl Default for Build {
    fn default() -> Self {
        Self {
            root: ".".into(),
            manifest: None,
            out: "build".into(),
            targets: Vec::new(),
            bindings: Vec::new(),
            reflection: true,
            settings: Settings::default(),
            target_options: Vec::new(),
            programs: Vec::new(),
            jobs: None,
        }
    }
}

impl Build {
    /// A build of nothing, into the folder `build`.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the folder that is written into.
    pub fn out(&mut self, folder: impl Into<PathBuf>) -> &mut Self {
        self.out = folder.into();
        self
    }

    /// Adds a target for every program that has none of its own.
    pub fn target(&mut self, target: Target) -> &mut Self {
        self.targets.extend((!self.targets.contains(&target)).then_some(target));
        self
    }

    /// Also writes host bindings in `language`.
    pub fn bindings(&mut self, language: HostLanguage) -> &mut Self {
        self.bindings.extend((!self.bindings.contains(&language)).then_some(language));
        self
    }

    /// Sets whether each stage's reflection is written as JSON. By default it is.
    pub fn reflection(&mut self, wanted: bool) -> &mut Self {
        self.reflection = wanted;
        self
    }

    /// Adds a folder to search for included files.
    pub fn include(&mut self, folder: impl Into<PathBuf>) -> &mut Self {
        self.settings.read.include.push(folder.into());
        self
    }

    /// Defines a macro.
    pub fn define(&mut self, name: &str, value: impl ToString) -> &mut Self {
        self.settings.read.defines.push((name.into(), value.to_string()));
        self
    }

    /// Changes the options that hold for all programs and targets.
    pub fn configure(&mut self, change: impl FnOnce(&mut Settings)) -> &mut Self {
        change(&mut self.settings);
        self
    }

    /// Sets an option, named as in [`settings::ALL`], for one target.
    pub fn target_option(&mut self, target: Target, name: &str, value: impl ToString) -> &mut Self {
        self.target_options.push((target, vec![(name.into(), value.to_string())]));
        self
    }

    /// Adds a program.
    pub fn program(&mut self, program: Program) -> &mut Self {
        self.programs.push(program);
        self
    }

    /// Adds every file that matches `pattern` as a shader on its own.
    pub fn shaders(&mut self, pattern: &str) -> &mut Self {
        self.program(Program::each(pattern))
    }

    /// Sets how many threads work at once. By default there is one for each core.
    pub fn jobs(&mut self, jobs: NonZeroUsize) -> &mut Self {
        self.jobs = Some(jobs);
        self
    }

    /// The folder that is written into, as a path from the working folder.
    pub fn out_folder(&self) -> PathBuf {
        self.root.join(&self.out)
    }
}

/// Stages that are linked together, or a pattern for shaders that each stand alone.
#[derive(Clone, Debug, Default)]
pub struct Program {
    name: String,
    stages: Vec<StageFile>,
    patterns: Vec<String>,
    variants: Vec<(String, Vec<String>)>,
    targets: Vec<Target>,
    options: Overrides,
}

impl Program {
    /// A program whose outputs are called `name`.
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Every file that matches `pattern`, each as a program of one stage. `*`, `?`, `[...]` and `**` have their usual
    /// meanings, and the outputs are named by the part of the path from the first of them on.
    pub fn each(pattern: &str) -> Self {
        Self { patterns: vec![pattern.into()], ..Self::default() }
    }

    /// Adds a stage: a path, or a [`StageFile`].
    #[must_use]
    pub fn stage(mut self, stage: impl Into<StageFile>) -> Self {
        self.stages.push(stage.into());
        self
    }

    /// Builds the program once for each value of the macro `name`, and for every combination with other such macros.
    #[must_use]
    pub fn variant(mut self, name: &str, values: impl IntoIterator<Item = impl ToString>) -> Self {
        self.variants.push((name.into(), values.into_iter().map(|value| value.to_string()).collect()));
        self
    }

    /// Adds a target. A program that has any is not built for the build's own.
    #[must_use]
    pub fn target(mut self, target: Target) -> Self {
        self.targets.extend((!self.targets.contains(&target)).then_some(target));
        self
    }

    /// Sets an option, named as in [`settings::ALL`]. It overrides the build's and the target's.
    #[must_use]
    pub fn option(mut self, name: &str, value: impl ToString) -> Self {
        self.options.push((name.into(), value.to_string()));
        self
    }
}

/// One stage of a [`Program`], with whatever its file's name and text don't tell.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct StageFile {
    /// The file.
    pub file: PathBuf,
    /// The stage.
    pub stage: Option<Stage>,
    /// HLSL's entry point.
    pub entry: Option<String>,
    /// The language.
    pub language: Option<Language>,
}

impl<P: AsRef<Path>> From<P> for StageFile {
    fn from(file: P) -> Self {
        Self { file: file.as_ref().to_owned(), ..Self::default() }
    }
}

/// A thread that panics ends the build anyway, so poison needs no handling of its own.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn apply(overrides: &[(String, String)], to: &mut Settings) -> Result<(), String> {
    overrides.iter().try_for_each(|(name, value)| {
        let setting =
            settings::ALL.iter().find(|it| it.name == name).ok_or_else(|| format!("there is no option `{name}`"))?;
        (setting.apply)(to, value).map_err(|fault| format!("`{name}`: {fault}"))
    })
}
