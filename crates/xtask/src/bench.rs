//! hachure and naga side by side on real shaders.

use std::{hint::black_box, time::Instant};

use hachure::{GlslVersion, Language, ReadOptions, Shader, SourceFile, Target};
use hachure_source::{SourceMap, Symbols, preprocess};

use crate::{
    peer::{self, Extent},
    shaders::Sample,
};

/// Rounds for each shader. The tasks take turns and the best time of each counts, since noise only ever adds.
const ROUNDS: usize = 30;

/// The best time of each task over `rounds`, in microseconds.
pub fn race<const N: usize>(rounds: usize, tasks: [&dyn Fn(); N]) -> [f64; N] {
    let mut best = [f64::INFINITY; N];
    for _ in 0..rounds {
        for (task, best) in tasks.iter().zip(&mut best) {
            let start = Instant::now();
            task();
            *best = best.min(start.elapsed().as_secs_f64() * 1e6);
        }
    }
    best
}

fn quantile(values: impl Iterator<Item = f64>, share: f64) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values.get((values.len() as f64 * share) as usize).copied().unwrap_or(f64::NAN)
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    quantile(values, 0.5)
}

fn preprocess_only(file: &SourceFile) {
    let options = preprocess::Options {
        keep_comments: true,
        ..preprocess::Options::new(preprocess::Rules::Glsl(GlslVersion::desktop(460)))
    };
    let mut symbols = Symbols::with_capacity(40 + file.text().len() / 48);
    black_box(preprocess::run(&mut SourceMap::new(file.clone()), &mut symbols, &options, &mut Vec::new()).ok());
}

fn both_accept(samples: &[Sample], target: Target) -> impl Iterator<Item = &Sample> {
    samples
        .iter()
        .filter(move |sample| sample.is_whole && sample.translate(target).is_ok() && peer::accepts(sample, target))
}

/// Prints the comparison for each target, and with `each` for every shader.
pub fn run(samples: &[Sample], targets: &[Target], each: bool) {
    println!("Medians in µs. A ratio is the median of the shaders' own ratios, with their 10th and 90th percentiles.");
    for &target in targets {
        let mut rows = Vec::new();
        for sample in both_accept(samples, target) {
            let file = SourceFile::new(&sample.name, &sample.text);
            let times = race(
                ROUNDS,
                [
                    &|| preprocess_only(&file),
                    &|| drop(black_box(Shader::parse(&sample.source, &ReadOptions::default()))),
                    &|| drop(black_box(sample.translate(target))),
                    &|| _ = peer::run(sample, Extent::Parse),
                    &|| _ = peer::run(sample, Extent::Validate),
                    &|| _ = peer::run(sample, Extent::Write(target)),
                ],
            );
            if each {
                println!("  {:9.1} {:9.1} {:5.2}x  {}", times[2], times[5], times[5] / times[2], sample.name);
            }
            rows.push(times);
        }
        let phase = |from: Option<usize>, to: usize| {
            median(rows.iter().map(|row| row[to] - from.map_or(0.0, |from| row[from])))
        };
        let ratio = |share| quantile(rows.iter().map(|row| row[5] / row[2]), share);
        println!("\nGLSL to {target}, {} shaders that both accept", rows.len());
        println!(
            "  hachure {:7.1} = preprocess {:.1} + parse {:.1} + lower and write {:.1}",
            phase(None, 2),
            phase(None, 0),
            phase(Some(0), 1),
            phase(Some(1), 2)
        );
        println!(
            "  naga    {:7.1} = parse {:.1} + validate {:.1} + write {:.1}",
            phase(None, 5),
            phase(None, 3),
            phase(Some(3), 4),
            phase(Some(4), 5)
        );
        println!("  hachure is {:.2}x naga ({:.2}x to {:.2}x)", ratio(0.5), ratio(0.1), ratio(0.9));
    }
    println!("\nhachure alone, on every shader that it accepts");
    for (language, is_hlsl) in [("GLSL", false), ("HLSL", true)] {
        let chosen =
            || samples.iter().filter(|sample| sample.is_whole && (sample.language == Language::Hlsl) == is_hlsl);
        for &target in targets {
            let accepted = chosen().filter(|sample| sample.translate(target).is_ok());
            let times: Vec<_> = accepted
                .map(|sample| (race(ROUNDS / 3, [&|| drop(black_box(sample.translate(target)))])[0], sample.text.len()))
                .collect();
            let (time, speed) = (
                median(times.iter().map(|&(time, _)| time)),
                median(times.iter().map(|&(time, bytes)| bytes as f64 / time)),
            );
            println!(
                "  {language} to {:8} {:4} shaders {time:7.1} µs {speed:6.1} MB/s",
                target.to_string(),
                times.len()
            );
        }
        let shaders: Vec<_> =
            chosen().filter_map(|sample| Shader::parse(&sample.source, &ReadOptions::default()).ok()).collect();
        let time = median(shaders.iter().map(|shader| race(ROUNDS / 3, [&|| drop(black_box(shader.reflect()))])[0]));
        println!("  {language} reflected   {:4} shaders {time:7.1} µs, after parsing", shaders.len());
    }
}

/// Translates, in a function that a profiler can single out.
#[inline(never)]
fn profiled(sample: &Sample, target: Target) {
    black_box(sample.translate(target).ok());
}

/// Only translates, so that a profiler sees little else.
pub fn profile(samples: &[Sample], targets: &[Target], rounds: u32) {
    for &target in targets {
        let is_hlsl = samples.iter().all(|sample| sample.language == Language::Hlsl);
        let chosen: Vec<_> = if is_hlsl { samples.iter().collect() } else { both_accept(samples, target).collect() };
        (0..rounds).for_each(|_| chosen.iter().for_each(|sample| profiled(sample, target)));
        println!("{target}: {} shaders, {rounds} rounds", chosen.len());
    }
}
