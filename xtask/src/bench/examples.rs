//! Checking all of LLVM 22's dialects, beside `mlir-tblgen` merely rendering them.

use std::process::Command;

use anyhow::{Context, Result};

use super::pages;
use crate::measure;

pub(super) fn run(_: &[String]) -> Result<()> {
    let llvm = opbook_testkit::llvm(22).context("LLVM 22 is the peer")?;
    let cores = std::thread::available_parallelism()?.get();
    let mut check = Command::new(measure::binary("opbook")?);
    check.arg("check").arg(llvm.include().join("mlir")).arg("-I").arg(llvm.include());
    let mut ours = || measure::once(&mut check, &[1]);
    let [ours, peer] = measure::in_turn(5, [&mut ours, &mut || pages::peer(&llvm, cores)])?;
    measure::report(
        &format!("check of the whole tree on {cores} cores, clock"),
        ours.wall,
        peer.wall,
    );
    measure::report("check of the whole tree, CPU", ours.cpu, peer.cpu);

    let judged = measure::once(check.arg("--opt").arg(llvm.wrapper("mlir-opt")), &[1])?;
    measure::report("the same with --opt mlir-opt, clock", judged.wall, peer.wall);
    Ok(())
}
