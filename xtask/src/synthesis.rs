//! `cargo xtask synthesis [--opt [--budget=N]] [DIALECT]...`: how many of LLVM 22's ops get an example that
//! `mlir-opt` accepts. With `--why`, it lists those that do not.

use std::collections::BTreeMap;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use opbook_judge::{Judge, Tool};
use opbook_project::{Inputs, Project, Settings};
use opbook_testkit::Llvm;

use crate::measure;

#[derive(Default)]
struct Row {
    ops: usize,
    made: usize,
    accepted: usize,
    /// Those that rest on no guess, and those of them that were accepted.
    proven: (usize, usize),
}

pub(crate) fn run(words: &[String]) -> Result<()> {
    let llvm = opbook_testkit::llvm(22).context("LLVM 22 is the oracle")?;
    let has = |flag: &str| words.iter().any(|word| word == flag);
    let mut sizes = dialects(&llvm)?;
    sizes.retain(|name, _| has(name) || words.iter().all(|word| word.starts_with("--")));
    let mut command = command(&llvm, sizes.keys())?;
    if has("--opt") {
        command.arg("--opt").arg(llvm.wrapper("mlir-opt"));
        command.args(words.iter().filter(|word| word.starts_with("--budget=")));
    }
    let output = command.output()?;
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(!output.stdout.is_empty(), "opbook made no example: {errors}");
    let text = String::from_utf8(output.stdout)?;
    let examples: Vec<&str> = text.split("// -----\n\n").collect();
    let tool = Tool::start(&llvm.wrapper("mlir-opt"), Duration::from_secs(60))
        .map_err(|it| anyhow!(it))?;

    let mut rows: BTreeMap<&str, Row> =
        sizes.iter().map(|(name, &ops)| (name.as_str(), Row { ops, ..Row::default() })).collect();
    let mut all = Row { ops: sizes.values().sum(), ..Row::default() };
    for (example, answer) in examples.iter().zip(tool.judge(&examples)) {
        let title =
            example.lines().next().and_then(|line| line.strip_prefix("// ")).context("no title")?;
        let dialect = title.split('.').next().unwrap_or(title);
        let accepted = usize::from(answer.is_accepted() && tool.knows(dialect));
        let proven = usize::from(!title.ends_with("(a guess)"));
        for row in [rows.get_mut(dialect).context("an op of no dialect")?, &mut all] {
            (row.made, row.accepted) = (row.made + 1, row.accepted + accepted);
            row.proven = (row.proven.0 + proven, row.proven.1 + proven * accepted);
        }
        if let Some(fault) = answer.faults.first().filter(|_| has("--why")) {
            println!("refused {title}: {}", fault.message);
        }
    }
    if has("--why") {
        errors.lines().filter(|line| line.starts_with("error")).for_each(|line| println!("{line}"));
    }
    println!("| Dialect | Ops | Made | Accepted | Share |\n|---|--:|--:|--:|--:|");
    for (name, row) in rows.iter().chain([(&"all", &all)]) {
        let share = 100.0 * row.accepted as f64 / row.ops as f64;
        println!("| {name} | {} | {} | {} | {share:.1}% |", row.ops, row.made, row.accepted);
    }
    println!("\nOf the {} that rest on no guess, {} were accepted.", all.proven.0, all.proven.1);
    Ok(())
}

/// The number of ops of each dialect that has any.
pub(crate) fn dialects(llvm: &Llvm) -> Result<BTreeMap<String, usize>> {
    let inputs = Inputs::Paths(vec![llvm.include().join("mlir")]);
    let settings = Settings { inputs, include_dirs: vec![llvm.include()], ..Settings::default() };
    let project = Project::open(settings)?;
    let mut sizes = BTreeMap::new();
    for op in &project.load().own.ops {
        *sizes.entry(op.dialect.name.clone()).or_default() += 1;
    }
    Ok(sizes)
}

/// `opbook example` for whole dialects of LLVM's.
pub(crate) fn command<'n>(
    llvm: &Llvm,
    dialects: impl Iterator<Item = &'n String>,
) -> Result<Command> {
    let mut command = Command::new(measure::binary("opbook")?);
    command.arg("example").args(dialects).arg("--td").arg(llvm.include().join("mlir"));
    command.arg("-I").arg(llvm.include());
    Ok(command)
}
