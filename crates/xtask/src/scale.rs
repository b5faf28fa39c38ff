//! Whether time grows in step with the input.

use std::{fs, hint::black_box};

use anyhow::Result;
use hachure::{Language, Target};

use crate::{
    peer::NAGA,
    process::{self, Call},
    shaders::Sample,
    shapes::{self, SHAPES},
    timing::race,
};

/// What to time.
#[derive(clap::Args)]
pub struct Options {
    /// The lines of the smaller size
    #[arg(long, default_value_t = 20_000)]
    lines: usize,
    /// The targets to time
    #[arg(long, value_delimiter = ',', default_value = "hlsl50,glsl450,spirv")]
    to: Vec<Target>,
    /// Only the shapes whose name has this in it
    #[arg(long, default_value = "")]
    only: String,
    /// Times naga too, which takes minutes
    #[arg(long)]
    naga: bool,
}

const ROUNDS: usize = 3;

/// Prints the times of each shape at both sizes, through the library and through the command.
pub fn run(options: &Options) -> Result<()> {
    let (binary, folder) = (process::build_command()?, tempfile::tempdir()?);
    println!("Milliseconds for {} lines, and how much longer ten times as many take", options.lines);
    println!("{:37} {:>15} {:>15} {:>15}", "", "library", "command", "naga");
    let shapes = SHAPES.iter().filter(|shape| shape.0.contains(&options.only));
    for (&shape, language) in shapes.flat_map(|shape| [(shape, Language::Glsl), (shape, Language::Hlsl)]) {
        let sample = |lines| -> Result<Sample> {
            let (name, text) = shapes::source(shape, language, lines);
            let path = folder.path().join(format!("{lines}-{name}"));
            fs::write(&path, &text)?;
            Ok(Sample::new(&path.to_string_lossy(), text)?)
        };
        let (small, large) = (sample(options.lines)?, sample(10 * options.lines)?);
        for &target in &options.to {
            let label = format!("{:20} {language:?} to {:8}", shape.0, target.to_string());
            if let Err(error) = large.translate(target) {
                println!("{label} {}", error.to_string().lines().next().unwrap_or_default());
                continue;
            }
            let in_process = |sample: &Sample| drop(black_box(sample.translate(target)));
            let library = race(ROUNDS, [&|| in_process(&small), &|| in_process(&large)]);
            let calls =
                [&small, &large].map(|it| Call::new(&binary, ["translate", &it.name, "--to", &target.to_string()]));
            let command = race(ROUNDS, [&|| calls[0].run(), &|| calls[1].run()]);
            let growth = |[small, large]: [f64; 2]| format!("{:8.1} {:5.1}x", small / 1e3, large / small);
            print!("{label} {} {}", growth(library), growth(command));
            if options.naga && NAGA.accepts(&small, target) {
                let [naga] = race(1, [&|| _ = (NAGA.translate)(&small, target)]);
                print!(" {:8.1} {:5.1}x", naga / 1e3, naga / library[0]);
            }
            println!();
        }
    }
    Ok(())
}
