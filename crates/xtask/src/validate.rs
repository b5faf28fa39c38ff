//! Holds translations to the compilers that users will give them to.

use std::{path::Path, process::Command};

use anyhow::{Result, ensure};
use hachure::{Code, Stage, Target, Translation};

use crate::{shaders::Sample, webgl};

/// An outside compiler: its program, the targets that it judges, and its arguments before the file.
struct Judge {
    program: &'static str,
    targets: &'static [&'static str],
    arguments: fn(&Translation) -> Vec<String>,
}

const JUDGES: [Judge; 4] = [
    Judge {
        program: "glslangValidator",
        targets: &["essl100", "glsl120", "essl300", "glsl330", "essl320", "glsl450"],
        arguments: |it| vec!["-S".into(), it.stage().word().into()],
    },
    Judge {
        program: "glslangValidator",
        targets: &["vulkan"],
        arguments: |it| ["--target-env", "vulkan1.3", "-S", it.stage().word()].map(String::from).into(),
    },
    Judge {
        program: "spirv-val",
        targets: &["spirv"],
        arguments: |_| ["--target-env", "vulkan1.3", "--scalar-block-layout"].map(String::from).into(),
    },
    Judge { program: "dxc", targets: &["hlsl50", "hlsl66"], arguments: dxc_arguments },
];

fn dxc_arguments(translation: &Translation) -> Vec<String> {
    use Stage::*;
    let profiles = [
        (Vertex, "vs"),
        (TessControl, "hs"),
        (TessEvaluation, "ds"),
        (Geometry, "gs"),
        (Fragment, "ps"),
        (Compute, "cs"),
        (Task, "as"),
        (Mesh, "ms"),
    ];
    let profile =
        profiles.into_iter().find(|&(stage, _)| stage == translation.stage()).map_or("lib", |(_, profile)| profile);
    let entry = translation.reflect().map_or("main", |reflection| &reflection.entry);
    ["-T", &format!("{profile}_6_6"), "-E", entry].map(String::from).into()
}

/// What `judge` says against a translation, if anything.
fn objection(judge: &Judge, translation: &Translation, scratch: &Path) -> Result<Option<String>> {
    let file = scratch.join("translation");
    match translation.code() {
        Code::Text(text) => std::fs::write(&file, text)?,
        Code::Words(words) => {
            std::fs::write(&file, words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>())?
        }
    }
    let output =
        Command::new(judge.program).args((judge.arguments)(translation)).arg(file).current_dir(scratch).output()?;
    Ok((!output.status.success())
        .then(|| String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned()))
}

/// Runs the one test that needs outside tools.
fn build_cmake_example() -> Result<Vec<(String, Option<String>)>> {
    let output = Command::new(env!("CARGO"))
        .args(["test", "--workspace", "--test", "end_to_end", "--", "--ignored"])
        .output()?;
    let objection = (!output.status.success()).then(|| String::from_utf8_lossy(&output.stdout).into_owned());
    Ok(vec![("the example".to_owned(), objection)])
}

fn is_installed(program: &str) -> bool {
    Command::new(program).arg("--version").output().is_ok()
}

/// Prints what each tool makes of the translations to the targets in `only`, or to all. Fails if one objects.
pub fn run(samples: &[Sample], only: &[Target]) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let translations = |names: &'static [&'static str]| {
        let targets =
            names.iter().filter_map(|name| name.parse().ok()).filter(|target| only.is_empty() || only.contains(target));
        targets.flat_map(|target: Target| {
            samples.iter().filter_map(move |it| Some((format!("{} to {target}", it.name), it.translate(target).ok()?)))
        })
    };
    let (mut passed, mut failed) = (0, 0);
    let mut tally = |tool: &str, verdicts: Option<Vec<(String, Option<String>)>>| {
        let Some(verdicts) = verdicts else { return println!("{tool}: not installed") };
        let objections: Vec<_> =
            verdicts.iter().filter_map(|(name, objection)| Some((name, objection.as_ref()?))).collect();
        objections.iter().for_each(|(name, objection)| println!("{name}: {}", objection.trim()));
        println!("{tool}: accepted {} of {}", verdicts.len() - objections.len(), verdicts.len());
        (passed, failed) = (passed + verdicts.len() - objections.len(), failed + objections.len());
    };
    for judge in &JUDGES {
        let verdicts = || {
            translations(judge.targets)
                .map(|(name, it)| Ok((name, objection(judge, &it, scratch.path())?)))
                .collect::<Result<_>>()
        };
        tally(
            &format!("{} ({})", judge.program, judge.targets.join(", ")),
            is_installed(judge.program).then(verdicts).transpose()?,
        );
    }
    let verdicts = || webgl::compile(translations(&["essl100", "essl300"]).collect(), scratch.path());
    tally("chromium (WebGL 1 and 2)", is_installed(webgl::BROWSER).then(verdicts).transpose()?);
    if only.is_empty() {
        let tools = ["cmake", "ninja", "cc"];
        tally(
            "cmake and ninja (examples/cmake)",
            tools.into_iter().all(is_installed).then(build_cmake_example).transpose()?,
        );
    }
    println!("{passed} passed, {failed} failed");
    ensure!(failed == 0, "some translations were rejected");
    Ok(())
}
