//! Timing on a noisy machine.

use std::time::Instant;

/// The best time of each task over `rounds`, in microseconds. The tasks take turns, and noise only ever adds.
pub fn race<const N: usize>(rounds: usize, tasks: [&dyn Fn(); N]) -> [f64; N] {
    let mut best = [f64::INFINITY; N];
    for _ in 0..rounds {
        for (task, best) in tasks.iter().zip(&mut best) {
            *best = best.min(time(task));
        }
    }
    best
}

/// How many microseconds `task` takes.
pub fn time(task: impl FnOnce()) -> f64 {
    let start = Instant::now();
    task();
    start.elapsed().as_secs_f64() * 1e6
}

/// The value that `share` of `values` are below.
pub fn quantile(values: impl Iterator<Item = f64>, share: f64) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values.get((values.len() as f64 * share) as usize).copied().unwrap_or(f64::NAN)
}

/// The middle value.
pub fn median(values: impl Iterator<Item = f64>) -> f64 {
    quantile(values, 0.5)
}
