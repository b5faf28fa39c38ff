//! Builds from a Cargo build script, and writes the Rust module that leads to the results.

use std::{
    collections::{BTreeSet, HashMap},
    env,
    fmt::{self, Write},
    fs,
    path::{Path, PathBuf},
};

use super::{
    Build, Report,
    plan::{Planned, Unit, file_word},
    run::bindings_path,
    state::Record,
};
use crate::{Error, HostLanguage, MessageFormat, Result, Severity, Stage, Target, files};

impl Build {
    /// Builds into Cargo's `OUT_DIR`, and leaves there `NAME.rs`, a module with the code and Rust bindings of everything.
    ///
    /// It tells Cargo which files to watch and what to warn of. After an error it shows it and ends the process.
    pub fn compile(&self, name: &str) {
        if let Err(error) = self.try_compile(name) {
            eprint!("{}", error.render(MessageFormat::Human));
            std::process::exit(1);
        }
    }

    /// The same, but returns the error.
    pub fn try_compile(&self, name: &str) -> Result<Report> {
        let out_dir = env::var_os("OUT_DIR").map(PathBuf::from);
        let out_dir =
            out_dir.ok_or_else(|| Error::Usage("`OUT_DIR` isn't set; outside a build script, call `run`".into()))?;
        let mut build = self.clone();
        build.out(out_dir.join(name)).bindings(HostLanguage::Rust);
        build.jobs = build.jobs.or_else(|| env::var("NUM_JOBS").ok()?.parse().ok());
        let report = build.run_planned(&build.plan()?, &|_| {}, |units, records| {
            let (path, text) = (out_dir.join(format!("{name}.rs")), module(name, units, records)?);
            if fs::read_to_string(&path).is_ok_and(|old| old == text) {
                Ok(())
            } else {
                files::write(&path, text.as_bytes())
            }
        })?;

        // Cargo takes a missing path for changed, so the folder where a file could appear is watched instead. One that
        // holds Cargo's own output would always have changed too.
        let around_missing = report.missing.iter().filter_map(|path| path.ancestors().find(|folder| folder.is_dir()));
        let folders = around_missing.chain(report.searched.iter().map(PathBuf::as_path));
        let real_out_dir = out_dir.canonicalize().unwrap_or(out_dir);
        let folders = folders.filter(|folder| folder.canonicalize().is_ok_and(|real| !real_out_dir.starts_with(real)));
        for path in report.inputs.iter().map(PathBuf::as_path).chain(folders).collect::<BTreeSet<_>>() {
            println!("cargo::rerun-if-changed={}", one_line(files::tidy(Path::new("."), path).display()));
        }
        // The bindings derive bytemuck's traits in a crate that has such a feature, and most don't.
        println!("cargo::rustc-check-cfg=cfg(feature, values(\"bytemuck\"))");
        for line in report.render(Severity::Warning, MessageFormat::Short).lines() {
            println!("cargo::warning={}", line.replacen(" warning:", "", 1));
        }
        if report.failed > 0 {
            let errors = report.render(Severity::Error, MessageFormat::Human);
            return Err(Error::Usage(format!("the shaders don't build\n\n{errors}{report}")));
        }
        Ok(report)
    }
}

fn one_line(text: impl fmt::Display) -> String {
    text.to_string().replace(['\n', '\r'], " ")
}

/// `name` as the name of a module or a field.
fn snake_case(name: &str) -> String {
    let word = file_word(name).to_lowercase();
    if word.starts_with(|first: char| first.is_ascii_digit()) {
        format!("_{word}")
    } else if hachure_back::bindings::is_rust_keyword(&word) {
        word + "_"
    } else {
        word
    }
}

/// `name` as the name of a type or an enumerator: `MAX_LIGHTS` gives `MaxLights`, and `0.5` gives `V0_5`.
fn camel_case(name: &str) -> String {
    let mut word = String::new();
    for part in file_word(name).split('_').filter(|part| !part.is_empty()) {
        let is_digit = |it: char| it.is_ascii_digit();
        word.extend((word.ends_with(is_digit) && part.starts_with(is_digit)).then_some('_'));
        word += &(part[..1].to_uppercase() + &part[1..].to_lowercase());
    }
    if word.starts_with(|first: char| first.is_ascii_alphabetic()) && word != "Self" {
        word
    } else {
        format!("V{word}")
    }
}

/// The name of the enum of a macro's values.
fn enum_name(name: &str) -> String {
    let word = camel_case(name);
    if word == "Variant" { word + "Value" } else { word }
}

/// Fails if two of `names` have one Rust name.
fn check_distinct<'a>(names: impl IntoIterator<Item = &'a String>, rust_name: fn(&str) -> String) -> Result<()> {
    let mut seen = HashMap::new();
    names.into_iter().try_for_each(|name| match seen.insert(rust_name(name), name) {
        Some(other) => Err(Error::Usage(format!("`{other}` and `{name}` would both be `{}` in Rust", rust_name(name)))),
        None => Ok(()),
    })
}

const WORDS: &str = "
/// SPIR-V has to be aligned, and included bytes are not.
#[allow(dead_code)]
const fn words<const COUNT: usize>(bytes: &[u8]) -> [u32; COUNT] {
    let (mut words, mut at) = ([0; COUNT], 0);
    while at < COUNT {
        words[at] = u32::from_le_bytes([bytes[4 * at], bytes[4 * at + 1], bytes[4 * at + 2], bytes[4 * at + 3]]);
        at += 1;
    }
    words
}
";

fn module(folder: &str, units: &[Unit<'_>], records: &[&Record]) -> Result<String> {
    let variants: Vec<_> = units.iter().copied().zip(records.iter().copied()).collect();
    let programs: Vec<_> = variants.chunk_by(|left, right| std::ptr::eq(left.0.program, right.0.program)).collect();
    check_distinct(programs.iter().map(|variants| &variants[0].0.program.name), snake_case)?;
    let mut out = format!("// Generated by hachure.\n{WORDS}");
    for variants in programs {
        let program = variants[0].0.program;
        check_distinct(program.variants.iter().map(|(name, _)| name), enum_name)?;
        program.variants.iter().try_for_each(|(_, values)| check_distinct(values, camel_case))?;
        if variants.iter().any(|(_, record)| record.stages != variants[0].1.stages) {
            return Err(Error::Usage(format!("the variants of `{}` are not all for the same stages", program.name)));
        }
        _ = writeln!(
            out,
            "\n#[doc = {:?}]\n#[allow(dead_code, unused_imports)]",
            format!("The program `{}`.", program.name)
        );
        _ = writeln!(out, "pub mod {} {{", snake_case(&program.name));
        _ = variant_types(&mut out, program, variants);
        for &(target, _) in &program.targets {
            _ = target_module(&mut out, folder, target, variants);
        }
        out += "}\n";
    }
    Ok(out)
}

fn variant_types(out: &mut String, program: &Planned, variants: &[(Unit<'_>, &Record)]) -> fmt::Result {
    const DERIVE: &str = "#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]";
    if program.variants.is_empty() {
        return Ok(());
    }
    let (mut fields, mut index) = (String::new(), String::from("0"));
    for (name, values) in &program.variants {
        writeln!(out, "    /// The values of `{name}`.\n    {DERIVE}\n    pub enum {} {{", enum_name(name))?;
        for value in values {
            writeln!(out, "        #[doc = {:?}]\n        {},", format!("`{value}`"), camel_case(value))?;
        }
        writeln!(out, "    }}\n")?;
        writeln!(fields, "        /// `{name}`\n        pub {}: {},", snake_case(name), enum_name(name))?;
        let value = format!("self.{} as usize", snake_case(name));
        index = if index == "0" { value } else { format!("({index}) * {} + {value}", values.len()) };
    }
    writeln!(out, "    /// A value for each macro.\n    {DERIVE}\n    pub struct Variant {{\n{fields}    }}\n")?;
    writeln!(
        out,
        "    impl Variant {{\n        /// Every variant.\n        pub const ALL: [Self; {}] = [",
        variants.len()
    )?;
    for (unit, _) in variants {
        let field = |(name, value)| format!("{}: {}::{}", snake_case(name), enum_name(name), camel_case(value));
        writeln!(
            out,
            "            Self {{ {} }},",
            unit.defines().into_iter().map(field).collect::<Vec<_>>().join(", ")
        )?;
    }
    writeln!(out, "        ];\n\n        /// Its position in [`Self::ALL`].")?;
    writeln!(out, "        pub const fn index(self) -> usize {{\n            {index}\n        }}\n    }}")
}

fn target_module(out: &mut String, folder: &str, target: Target, variants: &[(Unit<'_>, &Record)]) -> fmt::Result {
    let (program, has_variants) = (variants[0].0.program, !variants[0].0.program.variants.is_empty());
    let stages: Vec<_> = variants[0].1.stages.iter().filter_map(|word| Stage::from_word(word)).collect();
    // Files that are alike are included only once.
    let mut first_alike = HashMap::new();
    let mut shared = |path: String, record: &Record| {
        let hash = record.outputs.iter().find(|output| output.path == path).map(|output| output.hash);
        first_alike.entry(hash).or_insert_with(|| format!("{folder}/{path}")).clone()
    };

    writeln!(out, "\n    /// Its translation to `{target}`.\n    pub mod {} {{", snake_case(&target.to_string()))?;
    writeln!(
        out,
        "        /// The code of each stage.\n        #[derive(Clone, Copy, Debug)]\n        pub struct Code {{"
    )?;
    for stage in &stages {
        let ty = if target == Target::Spirv { "[u32]" } else { "str" };
        writeln!(
            out,
            "            /// The {} shader.\n            pub {}: &'static {ty},",
            stage.description(),
            stage.word()
        )?;
    }
    writeln!(out, "        }}\n\n        static ALL: [Code; {}] = [", variants.len())?;
    for &(unit, record) in variants {
        writeln!(out, "            Code {{")?;
        for &stage in &stages {
            let path = shared(
                files::output_name(&format!("{target}/{}{}", program.stem, unit.suffix()), stage, target),
                record,
            );
            let value = match target {
                Target::Spirv => format!(
                    "&super::super::words::<{{ include_bytes!({path:?}).len() / 4 }}>(include_bytes!({path:?}))"
                ),
                _ => format!("include_str!({path:?})"),
            };
            writeln!(out, "                {}: {value},", stage.word())?;
        }
        writeln!(out, "            }},")?;
    }
    let (parameter, index) = if has_variants { ("variant: super::Variant", "variant.index()") } else { ("", "0") };
    writeln!(
        out,
        "        ];\n\n        /// The code.\n        pub fn code({parameter}) -> Code {{\n            ALL[{index}]\n        }}"
    )?;

    writeln!(out, "\n        /// Host structs and constants.\n        pub mod bindings {{")?;
    let paths: Vec<_> = variants
        .iter()
        .map(|&(unit, record)| shared(bindings_path(unit, target, HostLanguage::Rust), record))
        .collect();
    let is_uniform = paths.iter().all(|path| *path == paths[0]);
    if is_uniform {
        writeln!(out, "            include!({:?});", paths[0])?;
    }
    let mut modules = HashMap::new();
    for ((unit, _), path) in variants.iter().zip(&paths).filter(|_| has_variants) {
        let name = snake_case(&unit.suffix()[1..]);
        let body = match modules.entry(path).or_insert_with(|| name.clone()) {
            _ if is_uniform => "pub use super::*;".to_owned(),
            first if *first == name => format!("include!({path:?});"),
            first => format!("pub use super::{first}::*;"),
        };
        writeln!(
            out,
            "            #[doc = {:?}]\n            pub mod {name} {{ {body} }}",
            format!("For {}.", unit.label())
        )?;
    }
    writeln!(out, "        }}\n    }}")
}
