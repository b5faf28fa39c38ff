//! What a build did.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    fmt::{self, Write},
    path::{Path, PathBuf},
};

use serde_json::json;

use super::{plan::Unit, state::Record};
use crate::{Error, MessageFormat, Messages, Severity};

/// How many variants of one program a line names before it only counts them.
const NAMED_VARIANTS: usize = 4;

/// How far a build has got.
#[derive(Clone, Copy, Debug)]
pub enum Progress<'a> {
    /// Another build has the output folder, and this one waits for it.
    Waiting,
    /// One more variant is done.
    Built {
        /// How many are done.
        done: usize,
        /// How many were out of date.
        total: usize,
        /// The program that this one belongs to.
        program: &'a str,
    },
}

/// What one variant had to say.
#[derive(Debug)]
struct Remarks {
    program: String,
    label: String,
    errors: Vec<Error>,
    warnings: Vec<Messages>,
}

/// What a build did. It displays as a one-line summary. Programs without variants count as one variant each.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// How many variants were built.
    pub built: usize,
    /// How many were up to date.
    pub fresh: usize,
    /// How many failed.
    pub failed: usize,
    /// How many files were written. One that came out the same is left alone.
    pub written: usize,
    /// How many stale files were removed.
    pub removed: usize,
    /// Groups of variants whose code is the same for every stage and target.
    pub equal: Vec<Vec<String>>,
    /// Every file that the outputs depend on.
    pub inputs: BTreeSet<PathBuf>,
    /// Where files were looked for in vain. One that appears there changes the build.
    pub missing: BTreeSet<PathBuf>,
    /// The folders that patterns were matched in.
    pub searched: BTreeSet<PathBuf>,
    remarks: Vec<Remarks>,
}

impl Report {
    pub(super) fn new(units: &[Unit<'_>], records: &[&Record], root: &Path) -> Self {
        let mut report = Self { fresh: units.len(), ..Self::default() };
        let dependencies: BTreeSet<_> = records.iter().flat_map(|record| &record.inputs).collect();
        for (path, hash) in dependencies {
            if hash.is_some() { &mut report.inputs } else { &mut report.missing }.insert(root.join(path));
        }
        let mut groups = BTreeMap::<_, Vec<usize>>::new();
        for (index, record) in records.iter().enumerate().filter(|(_, record)| record.key.is_some()) {
            groups.entry((&units[index].program.name, record.code)).or_default().push(index);
        }
        let mut groups: Vec<_> = groups.into_values().filter(|group| group.len() > 1).collect();
        groups.sort();
        report.equal = groups.iter().map(|group| group.iter().map(|&index| units[index].label()).collect()).collect();
        report
    }

    pub(super) fn add(&mut self, unit: Unit<'_>, written: usize, errors: Vec<Error>, warnings: Vec<Messages>) {
        self.fresh -= 1;
        self.written += written;
        *if errors.is_empty() { &mut self.built } else { &mut self.failed } += 1;
        if !errors.is_empty() || !warnings.is_empty() {
            self.remarks.push(Remarks { program: unit.program.name.clone(), label: unit.label(), errors, warnings });
        }
    }

    /// Each error, with the variant that it stopped.
    pub fn errors(&self) -> impl Iterator<Item = (&str, &Error)> {
        self.remarks.iter().flat_map(|remarks| remarks.errors.iter().map(|error| (remarks.label.as_str(), error)))
    }

    /// Each distinct message of a severity once. An error is followed by the variants that it stopped.
    pub fn render(&self, severity: Severity, format: MessageFormat) -> String {
        let mut distinct = Vec::<(String, Vec<&Remarks>)>::new();
        let mut positions = HashMap::new();
        for remarks in &self.remarks {
            let mut note = |key: String, render: &dyn Fn() -> String| {
                let position = *positions.entry(key).or_insert_with(|| {
                    distinct.push((render(), Vec::new()));
                    distinct.len() - 1
                });
                let (_, affected) = &mut distinct[position];
                affected.extend(affected.last().is_none_or(|last| last.label != remarks.label).then_some(remarks));
            };
            let mut lists: Vec<_> = remarks.warnings.iter().collect();
            for error in &remarks.errors {
                match error {
                    Error::Invalid(messages) => lists.push(messages),
                    _ if severity == Severity::Error => note(error.to_string(), &|| error.render(format)),
                    _ => {}
                }
            }
            for message in lists.iter().flat_map(|list| list.iter()).filter(|it| it.severity() == severity) {
                note(message.render(MessageFormat::Short), &|| message.render(format));
            }
        }
        let with_variants = |(text, affected): (String, Vec<&Remarks>)| match format {
            MessageFormat::Json => {
                let mut object: serde_json::Value = serde_json::from_str(&text).unwrap_or_default();
                object["variants"] = json!(affected.iter().map(|it| &it.label).collect::<Vec<_>>());
                format!("{object}\n")
            }
            _ if severity == Severity::Warning => text,
            _ => {
                let mut text = text.trim_end().to_owned() + "\n";
                for same in affected.chunk_by(|left, right| left.program == right.program) {
                    _ = writeln!(text, "  in {}", some_of(same.iter().map(|it| it.label.as_str())));
                }
                text + if format == MessageFormat::Short { "" } else { "\n" }
            }
        };
        distinct.into_iter().map(with_variants).collect()
    }

    /// A line for each of the first few groups of [`Self::equal`].
    pub fn render_equal(&self) -> String {
        let line = |group: &Vec<String>| format!("equal output: {}\n", some_of(group.iter().map(String::as_str)));
        let more = self
            .equal
            .len()
            .checked_sub(2 * NAMED_VARIANTS + 1)
            .map(|more| format!("equal output: {} more groups\n", more + 1));
        self.equal.iter().take(2 * NAMED_VARIANTS).map(line).chain(more).collect()
    }
}

fn some_of<'a>(labels: impl ExactSizeIterator<Item = &'a str>) -> String {
    let unnamed = labels.len().saturating_sub(NAMED_VARIANTS);
    let named = labels.take(NAMED_VARIANTS).collect::<Vec<_>>().join(", ");
    if unnamed == 0 { named } else { format!("{named} and {unnamed} more") }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} built, {} up to date", self.built, self.fresh)?;
        if self.failed > 0 {
            write!(f, ", {} failed", self.failed)?;
        }
        write!(f, "; {} file{} written", self.written, if self.written == 1 { "" } else { "s" })?;
        if self.removed > 0 {
            write!(f, ", {} removed", self.removed)?;
        }
        Ok(())
    }
}
