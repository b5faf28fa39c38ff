//! Whether time grows in step with the input.

use std::hint::black_box;

use anyhow::Result;
use hachure::Target;

use crate::{
    bench::race,
    peer::{self, Extent},
    shaders::Sample,
    shapes::{self, SHAPES},
};

/// Prints the times of the shapes whose names have `only` in them.
pub fn run(lines: usize, targets: &[Target], only: &str) -> Result<()> {
    println!(
        "{:20} {:8} {:>12} {:>10} {:>7} {:>13} {:>7}",
        "ms",
        "",
        format!("{lines} lines"),
        "naga",
        "ratio",
        format!("{} lines", 10 * lines),
        "growth"
    );
    for &shape in SHAPES.iter().filter(|shape| shape.0.contains(only)) {
        let [small, large] =
            [lines, 10 * lines].map(|lines| Sample::new("generated.frag", shapes::source(shape, lines)));
        let (small, large) = (small?, large?);
        for &target in targets {
            large.translate(target)?;
            let [ours, tenfold] =
                race(3, [&|| drop(black_box(small.translate(target))), &|| drop(black_box(large.translate(target)))])
                    .map(|time| time / 1e3);
            let [naga] = match peer::accepts(&small, target) {
                true => race(2, [&|| _ = peer::run(&small, Extent::Write(target))]).map(|time| time / 1e3),
                false => [f64::NAN],
            };
            println!(
                "{:20} {:8} {ours:12.1} {naga:10.1} {:6.1}x {tenfold:13.1} {:6.1}x",
                shape.0,
                target.to_string(),
                naga / ours,
                tenfold / ours
            );
        }
    }
    Ok(())
}
