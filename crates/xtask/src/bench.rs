//! The library on real shaders: beside its peers, and alone in all else that it does.

use std::{cmp::Reverse, hint::black_box, path::Path};

use hachure::{HostLanguage, Language, LinkOptions, Options, Program, ReadOptions, Shader, Source, Stage, Target};

use crate::{
    peer::{PEERS, Peer},
    shaders::Sample,
    timing::{median, quantile, race},
};

const ROUNDS: usize = 30;
/// How many shaders count as the largest.
const LARGEST: usize = 10;

/// Prints the comparison for each target, and with `each` for every shader.
pub fn run(samples: &[Sample], targets: &[Target], each: bool) {
    let mut samples: Vec<_> = samples.iter().filter(|sample| sample.is_whole).collect();
    samples.sort_by_key(|sample| Reverse(sample.text.len()));
    println!("Times are medians in µs. A ratio is the median of the shaders' own, with the 10th and 90th percentiles.");
    for &peer in PEERS {
        println!("\nGLSL beside {}, on the shaders that both accept", peer.name);
        targets.iter().for_each(|&target| compare(&samples, peer, target, each));
    }
    for (language, is_hlsl) in [("GLSL", false), ("HLSL", true)] {
        println!("\n{language} alone, on every shader that hachure accepts, and on the {LARGEST} largest");
        let chosen: Vec<_> = samples.iter().copied().filter(|it| (it.language == Language::Hlsl) == is_hlsl).collect();
        alone(&chosen, targets);
    }
}

fn compare(samples: &[&Sample], peer: Peer, target: Target, each: bool) {
    let mut rows = Vec::new();
    for sample in samples.iter().filter(|sample| sample.translate(target).is_ok() && peer.accepts(sample, target)) {
        let [ours, theirs] =
            race(ROUNDS, [&|| drop(black_box(sample.translate(target))), &|| _ = (peer.translate)(sample, target)]);
        if each {
            println!("    {ours:9.1} {theirs:9.1} {:6.2}x  {}", theirs / ours, sample.name);
        }
        rows.push((ours, theirs));
    }
    if rows.is_empty() {
        return;
    }
    let ratio = |rows: &[(f64, f64)], share| quantile(rows.iter().map(|(ours, theirs)| theirs / ours), share);
    println!(
        "  to {:8} {:4} shaders {:7.1} against {:7.1}: {:5.2}x ({:.2}x to {:.2}x); the {LARGEST} largest {:.2}x",
        target.to_string(),
        rows.len(),
        median(rows.iter().map(|row| row.0)),
        median(rows.iter().map(|row| row.1)),
        ratio(&rows, 0.5),
        ratio(&rows, 0.1),
        ratio(&rows, 0.9),
        ratio(&rows[..rows.len().min(LARGEST)], 0.5),
    );
}

/// Times each use of the library, from the text on.
fn alone(samples: &[&Sample], targets: &[Target]) {
    let reading = ReadOptions::default();
    let singles: Vec<_> = samples.iter().map(|sample| (vec![sample.source.clone()], sample.text.len())).collect();
    row("check", &singles, |sources| Shader::parse(&sources[0], &reading));
    for &target in targets {
        row(&format!("to {target}"), &singles, |sources| hachure::translate(&sources[0], target));
    }
    row("reflect as JSON", &singles, |sources| Ok(Shader::parse(&sources[0], &reading)?.reflect()?.to_json()));
    row("Rust bindings", &singles, |sources| Program::parse(sources, &reading)?.bindings(HostLanguage::Rust));
    let pairs = pairs(samples);
    for &target in targets {
        row(&format!("link to {target}"), &pairs, |sources| {
            Program::parse(sources, &reading)?.link(&LinkOptions::default())?.translate(target, &Options::default())
        });
    }
}

/// Sources that go through the library together, and their bytes.
type Job = (Vec<Source>, usize);

/// The vertex and fragment shaders whose names differ only in their extensions.
fn pairs(samples: &[&Sample]) -> Vec<Job> {
    let of = |stage| samples.iter().filter(move |sample| sample.stage == stage);
    let stem = |sample: &Sample| Path::new(&sample.name).with_extension("");
    let with_fragment = |vertex: &&Sample| {
        let fragment = of(Stage::Fragment).find(|fragment| stem(fragment) == stem(vertex))?;
        Some((vec![vertex.source.clone(), fragment.source.clone()], vertex.text.len() + fragment.text.len()))
    };
    let mut pairs: Vec<_> = of(Stage::Vertex).filter_map(with_fragment).collect();
    pairs.sort_by_key(|&(_, bytes)| Reverse(bytes));
    pairs
}

/// Prints the speed of `task` on those `jobs` that it succeeds with. The largest come first.
fn row<T>(name: &str, jobs: &[Job], task: impl Fn(&[Source]) -> hachure::Result<T>) {
    let timed = |(sources, bytes): &Job| (race(ROUNDS / 3, [&|| drop(black_box(task(sources)))])[0], *bytes as f64);
    let times: Vec<_> = jobs.iter().filter(|(sources, _)| task(sources).is_ok()).map(timed).collect();
    let summary = |times: &[(f64, f64)]| {
        let (time, speed) = (median(times.iter().map(|it| it.0)), median(times.iter().map(|it| it.1 / it.0)));
        format!("{time:7.1} µs {speed:6.1} MB/s")
    };
    if !times.is_empty() {
        println!("  {name:18} {:4} {}   {}", times.len(), summary(&times), summary(&times[..times.len().min(LARGEST)]));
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
        (0..rounds).for_each(|_| samples.iter().for_each(|sample| profiled(sample, target)));
        println!("{target}: {} shaders, {rounds} rounds", samples.len());
    }
}
