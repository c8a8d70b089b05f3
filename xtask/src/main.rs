//! Developer chores, run as `cargo xtask NAME`.

mod bench;
mod generate;
mod measure;
mod packages;
mod score;
mod sweep;
mod synthesis;

use anyhow::{Result, bail};

/// A chore's name, and the function that gets the words after it.
type Chore = (&'static str, fn(&[String]) -> Result<()>);

const CHORES: &[Chore] = &[
    ("bench", bench::run),
    ("generate", generate::run),
    ("packages", packages::run),
    ("sweep", sweep::run),
    ("synthesis", synthesis::run),
    ("score-examples", score::run),
];

fn main() -> Result<()> {
    dispatch(CHORES, &std::env::args().skip(1).collect::<Vec<_>>())
}

fn dispatch(chores: &[Chore], words: &[String]) -> Result<()> {
    match chores.iter().find(|(name, _)| words.first().is_some_and(|word| word == name)) {
        Some((_, chore)) => chore(&words[1..]),
        None => {
            let names: Vec<_> = chores.iter().map(|(name, _)| *name).collect();
            bail!("choose one of: {}", names.join(", "))
        }
    }
}
