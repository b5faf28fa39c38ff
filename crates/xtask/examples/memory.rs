//! Peak memory beside naga's. It is a program of its own, since counting allocations would slow the benchmarks.

use allocation_counter::measure;
use hachure::Language;
use xtask::{
    peer::NAGA,
    shapes::{self, SHAPES},
};

fn main() -> anyhow::Result<()> {
    let megabytes = |task: &dyn Fn()| measure(task).bytes_max as f64 / 1e6;
    println!("Peak megabytes for 20,000 lines, and how many times that ten times the lines take");
    for (&shape, language) in SHAPES.iter().flat_map(|shape| [(shape, Language::Glsl), (shape, Language::Hlsl)]) {
        let (small, large) = (shapes::sample(shape, language, 20_000)?, shapes::sample(shape, language, 200_000)?);
        for name in ["hlsl50", "glsl450", "spirv"] {
            let target = name.parse()?;
            let [ours, tenfold] = [&small, &large].map(|sample| megabytes(&|| drop(sample.translate(target))));
            print!("{:20} {language:?} to {name:8} {ours:6.1} {:5.1}x", shape.0, tenfold / ours);
            if language == Language::Glsl && name != "spirv" {
                print!("   naga {:6.1}", megabytes(&|| _ = (NAGA.translate)(&small, target)));
            }
            println!();
        }
    }
    Ok(())
}
