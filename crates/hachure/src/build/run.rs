//! Brings an output folder up to date.

use std::{
    borrow::Cow,
    collections::{BTreeMap, HashMap, HashSet},
    fs,
    sync::{
        Mutex,
        atomic::{AtomicUsize, Ordering},
    },
};

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::{
    Build, Progress, Report,
    inputs::{Inputs, Recorder},
    locked,
    plan::{Planned, Unit, hash, pattern_folder},
    state::{Output, Record, State, stamp},
};
use crate::{
    Code, Error, HostLanguage, Messages, Program, Result, Source, Target, Translation,
    files::{self, Disk, Folders},
    settings::Settings,
};

/// Build scripts are compiled without optimization, which makes the compiler's frames several times larger.
const STACK_BYTES: usize = 32 << 20;

/// The path of a unit's bindings from the output folder.
pub(super) fn bindings_path(unit: Unit<'_>, target: Target, language: HostLanguage) -> String {
    let extension = if language == HostLanguage::Rust { "rs" } else { "h" };
    format!("{target}/{}.{extension}", unit.id())
}

/// What became of a unit that was out of date.
#[derive(Default)]
struct Attempt {
    record: Record,
    /// The contents of the record's outputs, until they are written.
    contents: Vec<Vec<u8>>,
    written: usize,
    errors: Vec<Error>,
    warnings: Vec<Messages>,
}

impl Attempt {
    fn add(&mut self, path: String, bytes: Vec<u8>) -> u64 {
        let hash = xxh3_64(&bytes);
        self.record.outputs.push(Output { path, hash, stamp: 0 });
        self.contents.push(bytes);
        hash
    }

    fn warn(&mut self, warnings: &Messages) {
        self.warnings.extend((!warnings.is_empty()).then(|| warnings.clone()));
    }
}

impl Build {
    /// Builds what is out of date, and removes what earlier builds wrote that is no longer wanted.
    ///
    /// Programs that fail are in the report, and don't stop the others. An error means that the build as a whole failed.
    pub fn run(&self) -> Result<Report> {
        self.run_with(&|_| {})
    }

    /// The same, telling `progress` how far it has got, from any thread.
    pub fn run_with(&self, progress: &(dyn Fn(Progress<'_>) + Sync)) -> Result<Report> {
        self.run_planned(&self.plan()?, progress, |_, _| Ok(()))
    }

    /// If all goes well, `finish` is given the record of each unit while the folder is still locked.
    pub(super) fn run_planned(
        &self,
        programs: &[Planned],
        progress: &(dyn Fn(Progress<'_>) + Sync),
        finish: impl FnOnce(&[Unit<'_>], &[&Record]) -> Result<()>,
    ) -> Result<Report> {
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(self.jobs.map_or(0, usize::from)).stack_size(STACK_BYTES);
        let pool = pool.build().map_err(|fault| Error::Usage(format!("can't start the build's threads: {fault}")))?;
        let state = State::open(self.out_folder(), || progress(Progress::Waiting))?;
        let run = Run { build: self, inputs: Inputs::new(&self.root), state: &state, claims: Mutex::default() };
        let stage_files = programs.iter().flat_map(|program| &program.stages).map(|stage| &stage.file);
        stage_files.chain(&self.manifest).for_each(|file| run.inputs.protect(file));

        let units: Vec<_> = programs.iter().flat_map(Planned::units).collect();
        let old: Vec<_> = units.iter().map(|unit| state.records.get(&unit.id())).collect();
        let attempts = pool.install(|| run.update(&units, &old, progress));
        let records: Vec<_> =
            attempts.iter().zip(&old).flat_map(|(new, old)| new.as_ref().map(|it| &it.record).or(*old)).collect();

        let mut report = Report::new(&units, &records, &self.root);
        report.inputs.extend(self.manifest.iter().map(|manifest| self.root.join(manifest)));
        let patterns = self.programs.iter().flat_map(|program| &program.patterns);
        report.searched.extend(patterns.map(|pattern| self.root.join(pattern_folder(pattern))));
        if attempts.iter().any(Option::is_some) || units.len() != state.records.len() || !state.strays.is_empty() {
            report.removed = run.remove_stale(&records)?;
            state.save(&units.iter().map(|unit| unit.id()).zip(records.iter().copied()).collect::<BTreeMap<_, _>>())?;
        }
        if records.iter().all(|record| record.key.is_some()) {
            finish(&units, &records)?;
        }
        for (unit, attempt) in units.iter().zip(attempts) {
            if let Some(Attempt { written, errors, warnings, .. }) = attempt {
                report.add(*unit, written, errors, warnings);
            }
        }
        Ok(report)
    }
}

struct Run<'a> {
    build: &'a Build,
    inputs: Inputs<'a>,
    state: &'a State,
    /// The id of the unit that each output belongs to.
    claims: Mutex<HashMap<String, String>>,
}

impl Run<'_> {
    /// Builds the units that are out of date. The others get no attempt.
    fn update(
        &self,
        units: &[Unit<'_>],
        old: &[Option<&Record>],
        progress: &(dyn Fn(Progress<'_>) + Sync),
    ) -> Vec<Option<Attempt>> {
        let is_fresh = |unit: &Unit<'_>, record: &Record| {
            record.key == Some(unit.key())
                && self.inputs.still_hold(&record.inputs)
                && record.outputs.iter().all(|output| self.state.is_intact(output))
        };
        let fresh: Vec<_> =
            units.par_iter().zip(old).map(|(unit, old)| old.filter(|old| is_fresh(unit, old))).collect();
        let total = fresh.iter().filter(|record| record.is_none()).count();
        if total == 0 {
            return units.iter().map(|_| None).collect();
        }
        for (unit, record) in units.iter().zip(&fresh) {
            _ = record.map(|record| self.claim(*unit, record));
        }

        let done = AtomicUsize::new(0);
        let build = |((&unit, &old), fresh): ((&Unit<'_>, &Option<&Record>), &Option<&Record>)| {
            fresh.is_none().then(|| {
                let mut attempt = self.compile(unit);
                self.commit(unit, &mut attempt, old, Foreign::Wait);
                let done = done.fetch_add(1, Ordering::Relaxed) + 1;
                progress(Progress::Built { done, total, program: &unit.program.name });
                attempt
            })
        };
        let mut attempts: Vec<_> = units.par_iter().zip(old).zip(&fresh).map(build).collect();
        attempts.par_iter_mut().zip(units).zip(old).for_each(|((attempt, &unit), &old)| {
            if let Some(attempt) = attempt.as_mut().filter(|attempt| !attempt.contents.is_empty()) {
                self.commit(unit, attempt, old, Foreign::Replace);
            }
        });
        attempts
    }

    fn compile(&self, unit: Unit<'_>) -> Attempt {
        let (mut attempt, targets) = (Attempt::default(), &unit.program.targets);
        let disk = Recorder { inputs: &self.inputs, dependencies: Default::default() };
        for (index, (_, first)) in targets.iter().enumerate() {
            // Targets that read the sources in the same way share one parse.
            if targets[..index].iter().any(|(_, earlier)| earlier.read == first.read) {
                continue;
            }
            match self.parse(unit, first, &disk) {
                Ok(program) => {
                    attempt.warn(program.warnings());
                    for (target, settings) in targets[index..].iter().filter(|(_, it)| it.read == first.read) {
                        let result = self.translate(unit, &program, *target, settings, &mut attempt);
                        attempt.errors.extend(result.err());
                    }
                }
                Err(error) => attempt.errors.push(error),
            }
        }
        attempt.record.inputs = disk.dependencies.into_inner();
        attempt
    }

    fn parse(&self, unit: Unit<'_>, settings: &Settings, disk: &Recorder<'_>) -> Result<Program> {
        let sources = unit.program.stages.iter().map(|it| {
            let file = disk.read(&files::tidy(disk.root(), &it.file)).map_err(Error::reading(&it.file))?;
            Ok(Source { file, stage: it.stage, entry: it.entry.clone(), language: it.language })
        });
        let sources = sources.collect::<Result<Vec<_>>>()?;
        let options =
            unit.defines().into_iter().fold(settings.read.clone(), |it, (name, value)| it.define(name, value));
        Program::parse_with(&sources, &options, &Folders { options: &options, disk })
    }

    fn translate(
        &self,
        unit: Unit<'_>,
        program: &Program,
        target: Target,
        settings: &Settings,
        attempt: &mut Attempt,
    ) -> Result<()> {
        let linked = program.link(&settings.link)?;
        attempt.warn(linked.warnings());
        let stages = linked.translate(target, &settings.translate)?;
        for &language in &self.build.bindings {
            attempt.add(bindings_path(unit, target, language), Translation::bindings(&stages, language)?.into_bytes());
        }
        attempt.record.stages = stages.iter().map(|stage| stage.stage().word().to_owned()).collect();
        let stem = format!("{target}/{}{}", unit.program.stem, unit.suffix());
        for stage in stages {
            attempt.warn(stage.warnings());
            if self.build.reflection {
                attempt.add(format!("{stem}.{}.json", stage.stage().word()), stage.reflect()?.to_json().into_bytes());
            }
            let path = files::output_name(&stem, stage.stage(), target);
            let bytes = match stage.into_code() {
                Code::Text(text) => text.into_bytes(),
                words => Cow::into_owned(words.bytes()),
            };
            attempt.record.code = hash((attempt.record.code, attempt.add(path, bytes)));
        }
        Ok(())
    }

    fn claim(&self, unit: Unit<'_>, record: &Record) -> Result<()> {
        let (id, mut claims) = (unit.id(), locked(&self.claims));
        for output in &record.outputs {
            let owner = claims.entry(output.path.clone()).or_insert_with(|| id.clone());
            if *owner != id {
                let (first, second) = (owner.as_str().min(&id), owner.as_str().max(&id));
                return Err(Error::Usage(format!("`{first}` and `{second}` would both write `{}`", output.path)));
            }
        }
        Ok(())
    }

    /// Writes a unit's outputs if it has no errors. A unit that fails keeps its last good files, but not its key.
    fn commit(&self, unit: Unit<'_>, attempt: &mut Attempt, old: Option<&Record>, foreign: Foreign) {
        let old = old.map_or(&[][..], |record| &record.outputs);
        if attempt.errors.is_empty() {
            match self.claim(unit, &attempt.record).and_then(|()| self.write(attempt, old, foreign)) {
                Ok(false) => return,
                Ok(true) => attempt.record.key = Some(unit.key()),
                Err(error) => attempt.errors.push(error),
            }
        }
        if !attempt.errors.is_empty() {
            attempt.record.outputs.retain(|output| output.stamp != 0);
            let kept: Vec<_> =
                old.iter().filter(|old| attempt.record.outputs.iter().all(|new| new.path != old.path)).collect();
            attempt.record.outputs.extend(kept.into_iter().cloned());
        }
        attempt.contents = Vec::new();
    }

    /// Writes the outputs that differ from what is there, and says whether that could be done yet.
    fn write(&self, attempt: &mut Attempt, old: &[Output], foreign: Foreign) -> Result<bool> {
        let mut changed = Vec::new();
        for (output, bytes) in attempt.record.outputs.iter().zip(&attempt.contents) {
            let path = self.state.out.join(&output.path);
            let Ok(metadata) = path.symlink_metadata() else {
                changed.push(true);
                continue;
            };
            if foreign == Foreign::Wait
                && !old.iter().any(|old| old.path == output.path && old.stamp == stamp(&metadata))
            {
                return Ok(false);
            }
            if self.inputs.is_source(&path) {
                return Err(files::is_a_source(&path));
            }
            let is_same_size = metadata.is_file() && metadata.len() == bytes.len() as u64;
            changed.push(!is_same_size || fs::read(&path).ok().as_ref() != Some(bytes));
        }
        self.state.announce(&attempt.record.outputs)?;
        for ((output, bytes), changed) in attempt.record.outputs.iter_mut().zip(&attempt.contents).zip(changed) {
            let path = self.state.out.join(&output.path);
            if changed {
                files::replace(&path, bytes).map_err(Error::writing(&path))?;
                attempt.written += 1;
            }
            output.stamp = stamp(&path.symlink_metadata().map_err(Error::writing(&path))?);
        }
        Ok(true)
    }

    /// Removes the files that a build wrote and no unit has any more, unless they have been changed or are sources.
    fn remove_stale(&self, records: &[&Record]) -> Result<usize> {
        let wanted: HashSet<_> = records.iter().flat_map(|record| &record.outputs).map(|output| &output.path).collect();
        let known = self.state.records.values().flat_map(|record| &record.outputs).chain(&self.state.strays);
        let mut removed = 0;
        for output in known.filter(|output| !wanted.contains(&output.path)) {
            if self.state.is_intact(output) && !self.inputs.is_source(&self.state.out.join(&output.path)) {
                self.state.remove(output)?;
                removed += 1;
            }
        }
        Ok(removed)
    }
}

/// What to do about a file in an output's place that the last build didn't leave there. It may be a source, which is
/// only known for sure once every unit has been read.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Foreign {
    Wait,
    Replace,
}
