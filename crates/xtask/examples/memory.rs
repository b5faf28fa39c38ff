//! Peak memory beside naga's. It is a program of its own, since counting allocations would slow the benchmarks.

use allocation_counter::measure;
use xtask::{
    peer::{self, Extent},
    shaders::Sample,
    shapes::{self, SHAPES},
};

fn main() -> anyhow::Result<()> {
    let target = "hlsl50".parse()?;
    let megabytes = |task: &dyn Fn()| measure(task).bytes_max as f64 / 1e6;
    for &shape in SHAPES {
        let [small, large] = [20_000, 200_000].map(|lines| Sample::new("generated.frag", shapes::source(shape, lines)));
        let (small, large) = (small?, large?);
        let [ours, tenfold] = [&small, &large].map(|sample| megabytes(&|| drop(sample.translate(target))));
        let naga = megabytes(&|| _ = peer::run(&small, Extent::Write(target)));
        println!("{:20} {ours:6.1} MB, naga {naga:6.1} MB; ten times the lines take {:.1}x", shape.0, tenfold / ours);
    }
    Ok(())
}
