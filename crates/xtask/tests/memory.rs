//! Allocations, which show a regression on a machine too noisy to time.
//!
//! A debug build validates between passes, so these count only in `cargo test --release`.
#![cfg(not(debug_assertions))]

use std::{fmt::Write, path::Path};

use allocation_counter::measure;
use hachure::{Language, Target};
use xtask::{
    shaders,
    shapes::{self, SHAPES},
};

const TARGETS: [&str; 3] = ["hlsl50", "glsl450", "spirv"];

/// Set `UPDATE` to write the snapshot.
#[test]
fn the_corpus_allocates_as_in_its_snapshot() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut table = format!("{:16} {:>8} {:>8} {:>8}\n", "", TARGETS[0], TARGETS[1], TARGETS[2]);
    for sample in shaders::load(&root.join("../../corpus")).unwrap() {
        let [a, b, c] = TARGETS
            .map(|name| name.parse().unwrap())
            .map(|target| measure(|| drop(sample.translate(target).unwrap())).count_total);
        writeln!(table, "{:16} {a:8} {b:8} {c:8}", Path::new(&sample.name).file_name().unwrap().to_str().unwrap())
            .unwrap();
    }
    let snapshot = root.join("tests/allocations.snap");
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(&snapshot, &table).unwrap();
    }
    assert_eq!(table, std::fs::read_to_string(snapshot).unwrap());
}

fn peak(shape: shapes::Shape, language: Language, lines: usize, target: Target) -> u64 {
    let sample = shapes::sample(shape, language, lines).unwrap();
    measure(|| drop(sample.translate(target).unwrap())).bytes_max
}

/// Tables double as they grow, so the sizes are a power of two apart.
#[test]
fn peak_memory_grows_in_step_with_the_input() {
    for (&shape, target) in SHAPES.iter().flat_map(|shape| TARGETS.map(|name| (shape, name.parse().unwrap()))) {
        for language in [Language::Glsl, Language::Hlsl] {
            let [small, large] = [2_000, 16_000].map(|lines| peak(shape, language, lines, target));
            assert!(large < small * 10, "{} from {language:?} to {target}: {small} and {large} bytes", shape.0);
        }
    }
}
