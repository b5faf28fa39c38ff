//! Several stages, parsed together and linked.

use std::sync::Arc;

use hachure_reflect::link::{self, Limits, Summary, Unread};

use crate::{
    Error, HostLanguage, Includes, Messages, Options, ReadOptions, Reflection, Result, Slot, Source, SourceFile,
    Target, Translation,
    files::Folders,
    read::{self, Parsed},
};

/// How the stages of a program are fitted together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LinkOptions {
    /// The most that the program may use.
    pub limits: Limits,
    /// Drops outputs that the next stage doesn't read.
    pub drop_unread: bool,
}

/// Several shaders, each parsed and found valid.
#[derive(Clone, Debug)]
pub struct Program {
    stages: Vec<Parsed>,
    reflections: Vec<Reflection>,
    warnings: Messages,
}

impl Program {
    /// Parses and checks `sources`, in any order and any mix of languages, taking includes from the file system.
    pub fn parse(sources: &[Source], options: &ReadOptions) -> Result<Self> {
        Self::parse_with(sources, options, &Folders::new(options))
    }

    /// The same, taking what they include from `includes`.
    pub fn parse_with(sources: &[Source], options: &ReadOptions, includes: &dyn Includes) -> Result<Self> {
        let (stages, warnings) = read::parse_all(sources, options, includes)?;
        let reflections = warnings.locate(stages.iter().map(Parsed::reflect).collect())?;
        Ok(Self { stages, reflections, warnings })
    }

    /// The liberties that its sources took.
    pub fn warnings(&self) -> &Messages {
        &self.warnings
    }

    /// Its stages' files and every one that they included.
    pub fn files(&self) -> impl Iterator<Item = &SourceFile> {
        self.warnings.sources.files()
    }

    /// The interface of each stage, as its source declares it.
    pub fn reflections(&self) -> &[Reflection] {
        &self.reflections
    }

    /// Host structs and constants for the sources as they stand.
    pub fn bindings(&self, language: HostLanguage) -> Result<String> {
        self.warnings.locate(hachure_back::bindings::print(&self.reflections, language))
    }

    /// Checks that the stages fit together, and within the limits.
    pub fn link(&self, options: &LinkOptions) -> Result<Linked<'_>> {
        let mut warnings = Messages::new(Arc::clone(&self.warnings.sources), Vec::new());
        let summary = link::check(&self.reflections, &options.limits, &mut warnings.list);
        if warnings.has_errors() {
            return Err(Error::Invalid(warnings));
        }
        let unread = if options.drop_unread { Unread::Drop } else { Unread::Keep };
        Ok(Linked { program: self, summary, unread, warnings })
    }
}

/// A [`Program`] whose stages fit together.
#[derive(Clone, Debug)]
pub struct Linked<'a> {
    program: &'a Program,
    summary: Summary,
    unread: Unread,
    warnings: Messages,
}

impl Linked<'_> {
    /// What passes between each stage and the next.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// What linking found doubtful.
    pub fn warnings(&self) -> &Messages {
        &self.warnings
    }

    /// Translates the stages, in the order given, so that they agree on names, locations, bindings and uniform blocks.
    pub fn translate(&self, target: Target, options: &Options) -> Result<Vec<Translation>> {
        let sources = &self.warnings.sources;
        if let [only] = &self.program.stages[..] {
            return Ok(vec![Translation::of_module(|| only.module_for(target), target, options, sources)?]);
        }
        let mut stages: Vec<_> = self.program.stages.iter().map(|it| (it.module_for(target), it.rules)).collect();
        self.warnings.locate(link::agree(&mut stages, target, self.unread))?;

        // Each stage first picks its bindings alone. One whose choice doesn't suit the others is translated again.
        let translate =
            |at: usize, options: &Options| Translation::of_module(|| stages[at].0.clone(), target, options, sources);
        let mut translations = (0..stages.len()).map(|at| translate(at, options)).collect::<Result<Vec<_>>>()?;
        let alone = translations.iter().map(|it| it.reflect().cloned()).collect::<Result<Vec<_>>>()?;
        for (index, shared) in link::shared_slots(&self.program.reflections, &alone).into_iter().enumerate() {
            let blocks = alone[index].blocks.iter().map(|it| (it.declaration.original_name(), it.binding));
            let resources = alone[index].resources.iter().map(|it| (it.declaration.original_name(), it.detail.binding));
            let mut own: Vec<_> =
                blocks.chain(resources).map(|(name, at)| (name, at.set.unwrap_or(0), at.binding)).collect();
            own.sort_unstable();
            if shared.iter().all(|it| own.binary_search(&(&it.name, it.set, Some(it.binding))).is_ok()) {
                continue;
            }
            let mut options = options.clone();
            for link::Assigned { name, set, binding } in shared {
                options.bindings.map.entry(name).or_insert(Slot { set, binding });
            }
            translations[index] = translate(index, &options)?;
        }
        Ok(translations)
    }
}
