//! An example for every op of LLVM 22, beside `opbook check` on the same tree.

use std::process::Command;

use anyhow::{Context, Result};

use crate::{measure, synthesis};

pub(super) fn run(_: &[String]) -> Result<()> {
    let llvm = opbook_testkit::llvm(22).context("LLVM 22 is the input")?;
    let mut example = synthesis::command(&llvm, synthesis::dialects(&llvm)?.keys())?;
    let mut check = Command::new(measure::binary("opbook")?);
    check.arg("check").arg(llvm.include().join("mlir")).arg("-I").arg(llvm.include());
    let [example, check] = measure::in_turn(
        5,
        [&mut || measure::once(&mut example, &[0, 1]), &mut || measure::once(&mut check, &[0, 1])],
    )?;
    for (clock, example, check) in
        [("clock", example.wall, check.wall), ("CPU", example.cpu, check.cpu)]
    {
        let (example, check) = (example.as_secs_f64() * 1e3, check.as_secs_f64() * 1e3);
        println!(
            "LLVM 22, {clock}: example {example:.0} ms, check {check:.0} ms, example/check {:.2}",
            example / check
        );
    }
    Ok(())
}
