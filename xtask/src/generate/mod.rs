//! `cargo xtask generate [--check]`: writes the pages that are made from the code.

mod commands;
mod configuration;
mod rules;

use std::fs;

use anyhow::{Context, Result, bail, ensure};

/// A file's path in the repository, and the function that makes its text.
type Page = (&'static str, fn() -> String);

const PAGES: &[Page] = &[
    ("docs/commands.md", commands::page),
    ("docs/configuration.md", configuration::page),
    ("docs/rules.md", rules::page),
];

const BANNER: &str = "<!-- Made from the code by `cargo xtask generate`. Do not edit. -->\n\n";

pub(crate) fn run(words: &[String]) -> Result<()> {
    let only_check = match words {
        [] => false,
        [flag] if flag == "--check" => true,
        _ => bail!("usage: cargo xtask generate [--check]"),
    };
    let mut stale = Vec::new();
    for (name, make) in PAGES {
        let (path, text) = (opbook_testkit::repository().join(name), format!("{BANNER}{}", make()));
        if fs::read_to_string(&path).is_ok_and(|present| present.replace("\r\n", "\n") == text) {
            continue;
        } else if only_check {
            stale.push(*name);
        } else {
            fs::write(&path, text).with_context(|| format!("cannot write {name}"))?;
            println!("wrote {name}");
        }
    }
    ensure!(stale.is_empty(), "out of date: {}; run `cargo xtask generate`", stale.join(", "));
    Ok(())
}

/// `text` as it must stand in a cell of a Markdown table.
fn cell(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").replace('|', "\\|")
}
