//! The project's own tools: `cargo xtask --help`.

use std::path::PathBuf;

use clap::Parser;
use hachure::Target;
use xtask::{bench, generate, process, scale, shaders, validate};

/// Benchmarks against peers, and validation with outside compilers.
#[derive(Parser)]
enum Task {
    /// Times the library on a folder of shaders, beside its peers and alone
    Bench {
        /// A folder of shaders
        #[arg(default_value = "corpus")]
        folder: PathBuf,
        /// The targets to time
        #[arg(long, value_delimiter = ',', default_value = "hlsl50,glsl450,spirv")]
        to: Vec<Target>,
        /// Print every shader's times
        #[arg(long)]
        each: bool,
        /// Only translate each shader this often with hachure, for a profiler to watch
        #[arg(long, value_name = "ROUNDS")]
        profile: Option<u32>,
    },
    /// Times generated shaders of several shapes, each at two sizes ten times apart
    Scale(scale::Options),
    /// Times whole processes on a small program, beside naga's and glslang's where those are installed
    Process {
        /// Its vertex shader
        vertex: PathBuf,
        /// Its fragment shader
        fragment: PathBuf,
    },
    /// Prints seeded random programs as JSON Lines, to run beside their translations on a driver
    Generate {
        /// The first seed
        #[arg(long, default_value_t = 0)]
        from: u64,
        /// How many programs
        count: u64,
    },
    /// Holds translations to glslang, spirv-val, DXC and Chromium's WebGL, where those are installed
    Validate {
        /// A folder of shaders
        #[arg(default_value = "corpus")]
        folder: PathBuf,
        /// Only these targets
        #[arg(long, value_delimiter = ',')]
        to: Vec<Target>,
    },
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Bench { folder, to, profile: Some(rounds), .. } => bench::profile(&shaders::load(&folder)?, &to, rounds),
        Task::Bench { folder, to, each, .. } => bench::run(&shaders::load(&folder)?, &to, each),
        Task::Scale(options) => scale::run(&options)?,
        Task::Process { vertex, fragment } => process::run(&vertex, &fragment)?,
        Task::Generate { from, count } => print!("{}", generate::corpus(from..from + count)),
        Task::Validate { folder, to } => validate::run(&shaders::load(&folder)?, &to)?,
    }
    Ok(())
}
