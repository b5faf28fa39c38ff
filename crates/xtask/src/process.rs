//! Whole processes on small shaders: the command beside its peers' commands, and each thing that it does.

use std::{
    ffi::{OsStr, OsString},
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};

use crate::timing::{median, time};

const ROUNDS: usize = 200;

/// A command line.
pub struct Call {
    program: PathBuf,
    arguments: Vec<OsString>,
}

impl Call {
    /// A call of `program`, which is a path or a name on `PATH`.
    pub fn new(program: impl AsRef<Path>, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Self {
        let arguments = arguments.into_iter().map(|argument| argument.as_ref().to_owned()).collect();
        Self { program: program.as_ref().to_owned(), arguments }
    }

    fn succeeds(&self) -> bool {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments).stdout(Stdio::null()).stderr(Stdio::null());
        command.status().is_ok_and(|status| status.success())
    }

    /// Runs it to its end.
    ///
    /// # Panics
    /// If it fails, since the time of a failure would mislead.
    pub fn run(&self) {
        assert!(self.succeeds(), "{} {:?} failed", self.program.display(), self.arguments);
    }
}

/// Builds the optimized `hachure` command, which lands beside this program.
pub fn build_command() -> Result<PathBuf> {
    let status =
        Command::new(env!("CARGO")).args(["build", "--quiet", "--release", "--package", "hachure-cli"]).status();
    ensure!(status.context("cargo doesn't run")?.success(), "the command doesn't build");
    Ok(std::env::current_exe()?.with_file_name(format!("hachure{}", std::env::consts::EXE_SUFFIX)))
}

/// Prints the median time of each command on a vertex and a fragment shader. Peers are looked for on `PATH`.
pub fn run(vertex: &Path, fragment: &Path) -> Result<()> {
    let (binary, folder) = (build_command()?, tempfile::tempdir()?);
    let expand = |word: &str| match word {
        "VERT" => vertex.to_owned(),
        "FRAG" => fragment.to_owned(),
        _ => word.strip_prefix("OUT/").map_or_else(|| word.into(), |name| folder.path().join(name)),
    };
    let call = |line: &'static str| {
        let mut words = line.split(' ');
        let program = words.next().filter(|&name| name != "hachure").map_or(&*binary, Path::new);
        (line, Call::new(program, words.map(expand)))
    };
    let lines = [
        "hachure translate FRAG --to hlsl50 -o OUT/a.hlsl",
        "naga --input-kind glsl --shader-stage frag FRAG OUT/b.hlsl",
        "hachure translate FRAG --to spirv -o OUT/a.spv",
        "naga --input-kind glsl --shader-stage frag FRAG OUT/b.spv",
        "glslang -V FRAG -o OUT/c.spv",
        "hachure check FRAG",
        "hachure reflect FRAG --format json",
        "hachure bindings VERT FRAG --lang rust",
        "hachure link VERT FRAG --to hlsl50 -o OUT/linked",
        "hachure --version",
    ];
    let (calls, failing): (Vec<_>, Vec<_>) = lines.into_iter().map(call).partition(|(_, call)| call.succeeds());
    let rounds: Vec<Vec<_>> =
        (0..ROUNDS).map(|_| calls.iter().map(|(_, call)| time(|| call.run())).collect()).collect();
    for (at, (line, _)) in calls.iter().enumerate() {
        println!("{:8.2} ms  {line}", median(rounds.iter().map(|round| round[at])) / 1e3);
    }
    failing.iter().for_each(|(line, _)| println!("   missing or failing: {line}"));
    Ok(())
}
