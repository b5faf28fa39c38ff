//! Reads `hachure.toml`.

use std::{ops::Range, path::Path};

use hachure_source::{Diagnostic, Result, SourceMap, Span, bail};
use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use super::{Build, Overrides, Program, StageFile, apply, plan};
use crate::{
    Error, Messages, SourceFile, Target, files,
    settings::{self, Form, Settings},
};

type Value<'a> = Spanned<DeValue<'a>>;

/// A key of a table, where the key stands, and its value.
type Entry<'a> = (&'a str, Span, &'a Value<'a>);

impl Build {
    /// The build that the manifest at `path` describes. A folder stands for the `hachure.toml` in it.
    pub fn from_manifest(path: impl AsRef<Path>) -> crate::Result<Self> {
        let path = path.as_ref();
        let path = if path.is_dir() { path.join("hachure.toml") } else { path.to_owned() };
        let file = files::read(&path).map_err(Error::reading(&path))?;
        let build = Self::from_manifest_text(&file)?;
        let root = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        Ok(Self { root: root.to_owned(), manifest: path.file_name().map(Into::into), ..build })
    }

    /// The build that a manifest describes, with paths relative to the working folder.
    pub fn from_manifest_text(manifest: &SourceFile) -> crate::Result<Self> {
        let faults = match DeTable::parse(manifest.text()) {
            Ok(table) => {
                let mut reader = Reader::default();
                reader.top_level(table.get_ref());
                if reader.faults.is_empty() {
                    return Ok(reader.build);
                }
                reader.faults
            }
            Err(fault) => vec![*Diagnostic::error(fault.span().map_or(Span::NONE, span), fault.message())],
        };
        Err(Error::Invalid(Messages::new(SourceMap::new(manifest.clone()), faults)))
    }
}

/// More errors than this from one manifest would tell nobody anything.
const MOST_FAULTS: usize = 50;

#[derive(Default)]
struct Reader {
    build: Build,
    faults: Vec<Diagnostic>,
}

impl Reader {
    /// Reads each entry, and goes on after one that is at fault.
    fn each<'a>(&mut self, entries: Vec<Entry<'a>>, mut read: impl FnMut(&mut Self, Entry<'a>) -> Result<()>) {
        for entry in entries {
            if self.faults.len() < MOST_FAULTS
                && let Err(fault) = read(self, entry)
            {
                self.faults.push(*fault);
            }
        }
    }

    fn top_level<'a>(&mut self, table: &'a DeTable<'a>) {
        const KEYS: [&str; 7] = ["out", "targets", "bindings", "reflection", "shaders", "target", "program"];
        self.each(in_order(table), |this, entry @ (key, _, value)| {
            match key {
                "out" => this.build.out = string(value)?.into(),
                "targets" => parsed_list(value, target)?.into_iter().for_each(|it| _ = this.build.target(it)),
                "bindings" => {
                    parsed_list(value, settings::host_language)?.into_iter().for_each(|it| _ = this.build.bindings(it))
                }
                "reflection" => this.build.reflection = boolean(value)?,
                "shaders" => parsed_list(value, pattern)?.iter().for_each(|it| _ = this.build.shaders(it)),
                "target" => this.each(entries(value)?, Self::target),
                "program" => this.each(entries(value)?, Self::program),
                _ => _ = option(entry, &KEYS, &mut this.build.settings)?,
            }
            Ok(())
        });
        let build = &self.build;
        if self.faults.is_empty() && build.targets.is_empty() && build.programs.iter().any(|it| it.targets.is_empty()) {
            let fault = Diagnostic::error(Span::NONE, "the manifest has no `targets`");
            self.faults.push(*fault.with_note("add a line such as `targets = [\"essl300\", \"hlsl50\"]` at the top"));
        }
    }

    fn target(&mut self, (name, at, value): Entry<'_>) -> Result<()> {
        let target = target(name).map_err(|fault| Diagnostic::error(at, fault))?;
        self.each(entries(value)?, |this, entry| {
            this.build.target_options.push((target, option(entry, &[], &mut Settings::default())?));
            Ok(())
        });
        Ok(())
    }

    fn program(&mut self, (name, at, value): Entry<'_>) -> Result<()> {
        const KEYS: [&str; 4] = ["stages", "shaders", "variants", "targets"];
        let (mut program, earlier) = (Program::new(name), self.faults.len());
        self.each(entries(value)?, |_, entry @ (key, _, value)| {
            match key {
                "stages" => program.stages = list(value).iter().map(stage_file).collect::<Result<_>>()?,
                "shaders" => program.patterns = parsed_list(value, pattern)?,
                "targets" => program = parsed_list(value, target)?.into_iter().fold(program.clone(), Program::target),
                "variants" => {
                    for (name, at, values) in entries(value)? {
                        let values = list(values).iter().map(macro_value).collect::<Result<Vec<_>>>()?;
                        program.variants.push((name.to_owned(), values));
                        plan::check_variants(&program.variants).map_err(|fault| Diagnostic::error(at, fault))?;
                    }
                }
                _ => program.options.extend(option(entry, &KEYS, &mut Settings::default())?),
            }
            Ok(())
        });
        if self.faults.len() == earlier {
            plan::check_program(&program).map_err(|fault| Diagnostic::error(at, fault))?;
        }
        self.build.programs.push(program);
        Ok(())
    }
}

fn stage_file(value: &Value<'_>) -> Result<StageFile> {
    if let DeValue::String(file) = value.get_ref() {
        return Ok(file.as_ref().into());
    }
    let mut stage = StageFile::default();
    for entry @ (key, _, value) in entries(value)? {
        match key {
            "file" => stage.file = string(value)?.into(),
            "stage" => stage.stage = Some(parsed(value, settings::stage)?),
            "entry" => stage.entry = Some(string(value)?.into()),
            "from" => stage.language = Some(parsed(value, settings::language)?),
            _ => return Err(unknown_key(entry, ["file", "stage", "entry", "from"].into_iter())),
        }
    }
    if stage.file.as_os_str().is_empty() {
        bail!(span(value.span()), "this stage has no `file`");
    }
    Ok(stage)
}

/// Reads a key that is one of the options, and applies it to `settings`. `other_keys` could stand in its place.
fn option(entry: Entry<'_>, other_keys: &[&'static str], settings: &mut Settings) -> Result<Overrides> {
    let (key, _, value) = entry;
    let Some(setting) = settings::ALL.iter().find(|setting| setting.name == key) else {
        return Err(unknown_key(entry, other_keys.iter().copied().chain(settings::ALL.iter().map(|it| it.name))));
    };
    let values = match (setting.form, value.get_ref()) {
        (Form::Switch, _) => vec![(value, boolean(value)?.to_string())],
        (Form::One(_), _) => vec![(value, scalar(value)?)],
        (Form::Many(_), DeValue::Table(table)) => {
            let text = if key == "define" { macro_value } else { scalar };
            let pair = |(name, _, value)| Ok((value, format!("{name}={}", text(value)?)));
            in_order(table).into_iter().map(pair).collect::<Result<_>>()?
        }
        (Form::Many(_), _) => list(value).iter().map(|value| Ok((value, scalar(value)?))).collect::<Result<_>>()?,
    };
    let checked = values.into_iter().map(|(value, text)| {
        let pair = (key.to_owned(), text);
        apply(std::slice::from_ref(&pair), settings).map_err(|fault| Diagnostic::error(span(value.span()), fault))?;
        Ok(pair)
    });
    checked.collect()
}

fn unknown_key<'a>((key, at, _): Entry<'_>, known: impl Iterator<Item = &'a str> + Clone) -> Box<Diagnostic> {
    let fault = Diagnostic::error(at, format!("there is no key `{key}` here"));
    let fault = fault.with_suggestion(&key.replace('_', "-"), known.clone());
    match known.clone().find(|name| *name == key.replace('_', "-")) {
        Some(name) => Diagnostic::error(at, fault.message).with_note(format!("did you mean `{name}`?")),
        None if fault.notes.is_empty() => {
            fault.with_note(format!("the keys are {}", known.collect::<Vec<_>>().join(", ")))
        }
        None => fault,
    }
}

fn span(range: Range<usize>) -> Span {
    Span { start: range.start as u32, end: range.end as u32 }
}

fn mismatch(wanted: &str, value: &Value<'_>) -> Box<Diagnostic> {
    Diagnostic::error(span(value.span()), format!("expected {wanted}, found this {}", value.get_ref().type_str()))
}

fn in_order<'a>(table: &'a DeTable<'a>) -> Vec<Entry<'a>> {
    let mut entries: Vec<Entry<'a>> =
        table.iter().map(|(key, value)| (&**key.get_ref(), span(key.span()), value)).collect();
    entries.sort_by_key(|(_, at, _)| at.start);
    entries
}

fn entries<'a>(value: &'a Value<'a>) -> Result<Vec<Entry<'a>>> {
    value.get_ref().as_table().map(in_order).ok_or_else(|| mismatch("a table", value))
}

/// One value stands for a list of one.
fn list<'a>(value: &'a Value<'a>) -> &'a [Value<'a>] {
    value.get_ref().as_array().map_or(std::slice::from_ref(value), |array| array)
}

fn string<'a>(value: &'a Value<'a>) -> Result<&'a str> {
    value.get_ref().as_str().ok_or_else(|| mismatch("a string", value))
}

fn boolean(value: &Value<'_>) -> Result<bool> {
    value.get_ref().as_bool().ok_or_else(|| mismatch("`true` or `false`", value))
}

fn scalar(value: &Value<'_>) -> Result<String> {
    match value.get_ref() {
        DeValue::String(text) => Ok(text.to_string()),
        DeValue::Boolean(truth) => Ok(truth.to_string()),
        DeValue::Float(number) => Ok(number.as_str().to_owned()),
        DeValue::Integer(number) => match i64::from_str_radix(number.as_str(), number.radix()) {
            Ok(number) => Ok(number.to_string()),
            Err(_) => bail!(span(value.span()), "this number is too large"),
        },
        _ => Err(mismatch("a string or a number", value)),
    }
}

/// `true` and `false` become 1 and 0, which `#if` understands.
fn macro_value(value: &Value<'_>) -> Result<String> {
    value.get_ref().as_bool().map_or_else(|| scalar(value), |truth| Ok(u8::from(truth).to_string()))
}

fn parsed<T>(value: &Value<'_>, parse: fn(&str) -> Result<T, String>) -> Result<T> {
    parse(string(value)?).map_err(|fault| Diagnostic::error(span(value.span()), fault))
}

fn parsed_list<T>(value: &Value<'_>, parse: fn(&str) -> Result<T, String>) -> Result<Vec<T>> {
    list(value).iter().map(|value| parsed(value, parse)).collect()
}

fn target(name: &str) -> Result<Target, String> {
    name.parse::<Target>().map_err(|unknown| unknown.to_string())
}

fn pattern(text: &str) -> Result<String, String> {
    glob::Pattern::new(text).map(|_| text.to_owned()).map_err(|fault| format!("this is no pattern: {}", fault.msg))
}
