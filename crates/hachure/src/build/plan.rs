//! Turns a [`Build`] into units of work: one for each variant of each program.

use std::{
    collections::HashSet,
    hash::{Hash, Hasher},
    path::{Path, PathBuf},
};

use xxhash_rust::xxh3::Xxh3Default;

use super::{Build, Program, StageFile, apply};
use crate::{
    Error, Result, Target, files,
    settings::{Settings, is_identifier},
};

/// The most variants that one program can have.
pub const MAX_VARIANTS: usize = 65_536;

/// A program with its files found and its options settled.
#[derive(Debug)]
pub(super) struct Planned {
    /// What tells it from other programs. A single shader's includes its extension.
    pub(super) name: String,
    /// What the names of its stages' files begin with.
    pub(super) stem: String,
    pub(super) stages: Vec<StageFile>,
    pub(super) variants: Vec<(String, Vec<String>)>,
    pub(super) targets: Vec<(Target, Settings)>,
    /// A hash of all that its outputs depend on, but for the variant and the contents of files.
    key: u64,
}

/// One variant of a program, for all its targets.
#[derive(Clone, Copy)]
pub(super) struct Unit<'a> {
    pub(super) program: &'a Planned,
    variant: usize,
}

impl Planned {
    /// Its variants. The last macro's value changes fastest.
    pub(super) fn units(&self) -> impl Iterator<Item = Unit<'_>> {
        let count = self.variants.iter().map(|(_, values)| values.len()).product();
        (0..count).map(|variant| Unit { program: self, variant })
    }
}

impl<'a> Unit<'a> {
    /// Its macros and their values.
    pub(super) fn defines(self) -> Vec<(&'a str, &'a str)> {
        let mut rest = self.variant;
        let pick = |(name, values): &'a (String, Vec<String>)| {
            let value = &values[rest % values.len()];
            rest /= values.len();
            (name.as_str(), value.as_str())
        };
        let mut defines: Vec<_> = self.program.variants.iter().rev().map(pick).collect();
        defines.reverse();
        defines
    }

    /// What follows the program's name in the names of its files: `.LIGHTS-4.SKINNED-0`.
    pub(super) fn suffix(self) -> String {
        self.defines()
            .into_iter()
            .flat_map(|(name, value)| [".".into(), name.into(), "-".into(), file_word(value)])
            .collect()
    }

    /// What the state file calls it.
    pub(super) fn id(self) -> String {
        self.program.name.clone() + &self.suffix()
    }

    /// What messages call it: `pbr (LIGHTS=4 SKINNED=0)`.
    pub(super) fn label(self) -> String {
        let defines: Vec<_> = self.defines().into_iter().map(|(name, value)| format!("{name}={value}")).collect();
        if defines.is_empty() {
            self.program.name.clone()
        } else {
            format!("{} ({})", self.program.name, defines.join(" "))
        }
    }

    pub(super) fn key(self) -> u64 {
        hash((self.program.key, self.defines()))
    }
}

pub(super) fn hash(value: impl Hash) -> u64 {
    let mut hasher = Xxh3Default::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// A macro's value in letters, digits and underscores.
pub(super) fn file_word(value: &str) -> String {
    let unsigned = value.strip_prefix('-');
    let sign = if unsigned.is_some() { "minus" } else { "" };
    sign.chars()
        .chain(unsigned.unwrap_or(value).chars().map(|it| if it.is_ascii_alphanumeric() { it } else { '_' }))
        .collect()
}

/// Checks the last macro of `variants`, and how many variants they make together.
pub(super) fn check_variants(variants: &[(String, Vec<String>)]) -> Result<(), String> {
    let Some((name, values)) = variants.last() else { return Ok(()) };
    if !is_identifier(name) {
        return Err(format!("`{name}` is not a macro's name"));
    }
    if values.is_empty() {
        return Err(format!("`{name}` has no values"));
    }
    let mut words = HashSet::new();
    if let Some(value) = values.iter().find(|value| !words.insert(file_word(value).to_lowercase())) {
        return Err(format!("the value `{value}` of `{name}` would give the same file name as an earlier one"));
    }
    // Macros of one value each multiply nothing, but they still lengthen every name.
    let count = variants.iter().fold(1usize, |count, (_, values)| count.saturating_mul(values.len()));
    if count > MAX_VARIANTS || variants.len() > 64 {
        return Err(format!("this program goes beyond the limit of {MAX_VARIANTS} variants, or of 64 macros"));
    }
    Ok(())
}

pub(super) fn check_program(program: &Program) -> Result<(), String> {
    let name = &program.name;
    let is_plain = |part: &str| !part.is_empty() && !part.starts_with('.') && !part.contains(['\\', ':']);
    if program.stages.is_empty() == program.patterns.is_empty() {
        return Err(format!("the program `{name}` needs either `stages` or `shaders`"));
    }
    if program.patterns.is_empty() && (!name.split('/').all(is_plain) || name.contains(char::is_control)) {
        return Err(format!("`{name}` can't be the name of a file in the output folder"));
    }
    (1..=program.variants.len()).try_for_each(|count| check_variants(&program.variants[..count]))
}

/// The folder that everything matching `pattern` is in.
pub(super) fn pattern_folder(pattern: &str) -> PathBuf {
    let fixed = &pattern[..pattern.find(['*', '?', '[']).unwrap_or(pattern.len())];
    fixed[..fixed.rfind('/').map_or(0, |slash| slash + 1)].into()
}

impl Build {
    pub(super) fn plan(&self) -> Result<Vec<Planned>> {
        // The version alone would not tell two builds of the compiler apart.
        let executable = std::env::current_exe().and_then(|path| path.metadata()).ok();
        let tool = (env!("CARGO_PKG_VERSION"), executable.map(|it| (it.len(), it.modified().ok())));
        let mut planned = Vec::new();
        for program in &self.programs {
            check_program(program).map_err(Error::Usage)?;
            let targets = self.settings_for(program).map_err(Error::Usage)?;
            let settings = hash((tool, format!("{targets:?} {:?}", self.bindings), self.reflection));
            let mut add = |name: String, stem: String, stages: Vec<StageFile>| {
                let (key, variants) = (hash((settings, &stages)), program.variants.clone());
                planned.push(Planned { name, stem, stages, variants, targets: targets.clone(), key });
            };
            if program.patterns.is_empty() {
                add(program.name.clone(), program.name.clone(), program.stages.clone());
            }
            for pattern in &program.patterns {
                for (inner, file) in self.matches(pattern)? {
                    let slashed = |path: &Path| path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
                    add(slashed(&inner), slashed(&inner.with_file_name(files::shader_name(&inner))), vec![file.into()]);
                }
            }
        }
        let mut names = HashSet::new();
        match planned.iter().find(|program| !names.insert(&program.name)) {
            Some(second) => Err(Error::Usage(format!("two programs are called `{}`", second.name))),
            None => Ok(planned),
        }
    }

    fn settings_for(&self, program: &Program) -> Result<Vec<(Target, Settings)>, String> {
        let targets = if program.targets.is_empty() { &self.targets } else { &program.targets };
        if targets.is_empty() {
            return Err("the build has no target".into());
        }
        let settle = |&target| {
            let mut settings = self.settings.clone();
            let for_target = self.target_options.iter().filter(|(its, _)| *its == target).map(|(_, options)| options);
            for_target.chain([&program.options]).try_for_each(|options| apply(options, &mut settings))?;
            Ok((target, settings))
        };
        targets.iter().map(settle).collect()
    }

    /// The files that match `pattern`, in order, as paths from the pattern's folder and from the root.
    fn matches(&self, pattern: &str) -> Result<Vec<(PathBuf, PathBuf)>> {
        let folder = pattern_folder(pattern);
        let full = self.root.join(&folder);
        let full = full.canonicalize().map_err(Error::reading(&full))?;
        let rest = &pattern[folder.as_os_str().len()..];
        let options = glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() };
        let found = glob::glob_with(&format!("{}/{rest}", glob::Pattern::escape(&full.to_string_lossy())), options)
            .map_err(|fault| Error::Usage(format!("`{pattern}` is no pattern: {}", fault.msg)))?;
        let out = self.out_folder().canonicalize().ok();
        let is_output = |path: &Path| {
            let inside = out.as_ref().and_then(|out| path.strip_prefix(out).ok()?.iter().next()?.to_str());
            inside.is_some_and(|folder| folder.parse::<Target>().is_ok())
        };
        let mut files = Vec::new();
        for path in found {
            let path = path.map_err(|fault| Error::Read { path: fault.path().to_owned(), reason: fault.into() })?;
            let Ok(inner) = path.strip_prefix(&full) else { continue };
            if inner.iter().any(|part| part == "..") {
                return Err(Error::Usage(format!("`{pattern}` has `..` after a wildcard")));
            }
            if path.is_file() && !is_output(&path) {
                files.push((inner.to_owned(), folder.join(inner)));
            }
        }
        if files.is_empty() { Err(Error::Usage(format!("no file matches `{pattern}`"))) } else { Ok(files) }
    }
}
