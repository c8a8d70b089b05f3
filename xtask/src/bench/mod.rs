//! Benchmarks, run as `cargo xtask bench NAME`. Each prints ratios to a peer measured in turn.

mod records;

use anyhow::Result;

use crate::Chore;

const BENCHMARKS: &[Chore] = &[("records", records::run)];

pub(crate) fn run(words: &[String]) -> Result<()> {
    crate::dispatch(BENCHMARKS, words)
}
