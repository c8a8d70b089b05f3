//! Benchmarks, run as `cargo xtask bench NAME`. Each prints ratios to a peer measured in turn.

mod editor;
mod examples;
mod growth;
mod opt;
mod pages;
mod records;
mod site;
mod synthesis;
mod tosa;

use anyhow::Result;

use crate::Chore;

const BENCHMARKS: &[Chore] = &[
    ("editor", editor::run),
    ("examples", examples::run),
    ("growth", growth::run),
    ("litert", tosa::litert),
    ("opt", opt::run),
    ("networks", tosa::networks),
    ("pages", pages::run),
    ("records", records::run),
    ("synthesis", synthesis::run),
    ("site", site::run),
    ("tosa", tosa::run),
];

pub(crate) fn run(words: &[String]) -> Result<()> {
    crate::dispatch(BENCHMARKS, words)
}
