//! Finding free locations and bindings.

use std::ops::Range;

use smallvec::SmallVec;

/// The numbers in use. Each `Pool` counts by itself.
#[derive(Debug)]
pub struct Taken<Pool = ()> {
    /// Sorted, and within a pool neither overlapping nor touching.
    runs: SmallVec<[(Pool, Range<u32>); 8]>,
}

impl<Pool> Default for Taken<Pool> {
    fn default() -> Self {
        Self { runs: SmallVec::new() }
    }
}

impl<Pool: Copy + Ord> Taken<Pool> {
    /// The first of `count` free numbers in a row, from `first` on.
    pub fn first_free(&self, pool: Pool, mut first: u32, count: u32) -> u32 {
        let from = self.runs.partition_point(|(other, run)| (*other, run.end) <= (pool, first));
        for (_, run) in self.runs[from..].iter().take_while(|(other, _)| *other == pool) {
            if first.saturating_add(count) <= run.start {
                break;
            }
            first = run.end;
        }
        first
    }

    /// Takes `count` numbers from `first` on, whether or not they were free.
    pub fn take(&mut self, pool: Pool, first: u32, count: u32) {
        let mut joined = first..first.saturating_add(count);
        let from = self.runs.partition_point(|(other, run)| (*other, run.end) < (pool, joined.start));
        let to = self.runs.partition_point(|(other, run)| (*other, run.start) <= (pool, joined.end));
        for (_, run) in self.runs.drain(from..to) {
            joined = joined.start.min(run.start)..joined.end.max(run.end);
        }
        self.runs.insert(from, (pool, joined));
    }

    /// Takes the first `count` free numbers in a row from `first` on, and returns where they start.
    pub fn allocate(&mut self, pool: Pool, first: u32, count: u32) -> u32 {
        let first = self.first_free(pool, first, count);
        self.take(pool, first, count);
        first
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_go_into_the_first_gap_of_their_pool_that_fits() {
        let mut taken = Taken::default();
        taken.take('t', 1, 2);
        taken.take('t', 5, 1);
        assert_eq!([3, 2, 1, 1].map(|count| taken.allocate('t', 0, count)), [6, 3, 0, 9]);
        assert_eq!(taken.allocate('s', 0, 4), 0);
    }
}
