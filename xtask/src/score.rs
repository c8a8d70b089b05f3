//! `cargo xtask score-examples LABELS.tsv REPORT.json`: holds verdicts against labels.
//!
//! The report is that of `opbook check --format json`. The labels have a heading, then the
//! columns op, file, block, label and reason. `--list` also names every disagreement.

use std::collections::HashMap;
use std::fs;

use anyhow::{Context, Result, bail};
use serde_json::Value;

struct Row<'r> {
    op: &'r str,
    block: &'r str,
    label: &'r str,
    reason: &'r str,
    /// Null if opbook did not take the block for an example.
    example: &'r Value,
}

/// A figure's title, the rows that it is a share of, those that count, and whether more is better.
type Figure = (&'static str, fn(&Row) -> bool, fn(&Row) -> bool, bool);

const FIGURES: [Figure; 6] = [
    ("good examples called broken", is_good, is_called_broken, false),
    ("broken examples called ok", is_broken, is_called_ok, false),
    ("broken examples called complete", is_broken, |row| row.example["complete"] == true, false),
    ("broken examples found", is_broken, is_called_broken, true),
    ("ok examples confirmed", |row| row.label == "ok", is_called_ok, true),
    (
        "errors found among elisions",
        |row| row.reason.starts_with("elision-hides"),
        is_called_broken,
        true,
    ),
];

pub(crate) fn run(words: &[String]) -> Result<()> {
    let (labels, report, lists) = match words {
        [labels, report] => (labels, report, false),
        [labels, report, flag] if flag == "--list" => (labels, report, true),
        _ => bail!("usage: cargo xtask score-examples LABELS.tsv REPORT.json [--list]"),
    };
    let read = |path: &String| fs::read_to_string(path).with_context(|| format!("reading {path}"));
    let (labels, report) = (read(labels)?, serde_json::from_str::<Value>(&read(report)?)?);
    let examples = report["examples"].as_array().context("the report has no `examples`")?;
    let key = |example: &Value| {
        (example["item"].as_str().unwrap_or("").to_owned(), example["index"].to_string())
    };
    let examples: HashMap<_, _> = examples.iter().map(|it| (key(it), it)).collect();

    let mut rows = Vec::new();
    for line in labels.lines().skip(1) {
        let [op, _, block, label, reason] = line.split('\t').collect::<Vec<_>>()[..] else {
            bail!("this line does not have five columns: {line}");
        };
        let example =
            examples.get(&(op.to_owned(), block.to_owned())).map_or(&Value::Null, |it| it);
        rows.push(Row { op, block, label, reason, example });
    }
    for (title, is_among, counts, is_wanted) in FIGURES {
        let among: Vec<_> = rows.iter().filter(|row| is_among(row)).collect();
        let number = among.iter().filter(|row| counts(row)).count();
        let percent = 100.0 * number as f64 / among.len().max(1) as f64;
        println!("{title}: {number} of {} ({percent:.1}%)", among.len());
        for row in among.iter().filter(|row| lists && counts(row) != is_wanted) {
            let why = row.example["reason"].as_str().unwrap_or(row.reason);
            println!("    {} {} is {}: {why}", row.op, row.block, row.example["verdict"]);
        }
    }
    Ok(())
}

fn is_good(row: &Row) -> bool {
    row.label == "ok" || row.reason.starts_with("elision-ok")
}

fn is_broken(row: &Row) -> bool {
    row.label == "broken"
}

fn is_called_broken(row: &Row) -> bool {
    row.example["verdict"] == "broken"
}

fn is_called_ok(row: &Row) -> bool {
    row.example["verdict"] == "ok"
}
