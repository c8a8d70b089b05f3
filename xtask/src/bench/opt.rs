//! Reading, verifying and printing MLIR, beside `mlir-opt` on one thread.

use std::process::Command;

use anyhow::{Context, Result};

use crate::measure;

/// Ten ops, in a function whose name goes in place of `NAME`.
const FUNCTION: &str = "
func.func @NAME(%m: memref<?xf32>, %n: index, %x: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %x) -> (f32) {
    %v = memref.load %m[%i] : memref<?xf32>
    %more = arith.cmpf ogt, %v, %sum : f32
    %both = arith.addf %v, %sum fastmath<fast> : f32
    %next = arith.select %more, %v, %both : f32
    scf.yield %next : f32
  }
  return %r : f32
}";

pub(super) fn run(_: &[String]) -> Result<()> {
    let llvm = opbook_testkit::llvm(22).context("LLVM 22 is the peer")?;
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("input.mlir");
    for functions in [1, 1_000, 10_000] {
        let named = |number| FUNCTION.replace("NAME", &format!("f{number}"));
        std::fs::write(&file, (0..functions).map(named).collect::<String>())?;
        let (mut ours, mut peer) =
            (Command::new(measure::binary("opbook")?), llvm.command("mlir-opt"));
        ours.arg("opt").arg(&file);
        peer.arg("--mlir-disable-threading").arg(&file);
        let [ours, peer] = measure::in_turn(
            3,
            [&mut || measure::once(&mut ours, &[0]), &mut || measure::once(&mut peer, &[0])],
        )?;
        measure::report(&format!("{} ops, CPU", functions * 10), ours.cpu, peer.cpu);
        println!(
            "peak memory: opbook {} MiB, peer {} MiB",
            ours.peak_bytes >> 20,
            peer.peak_bytes >> 20
        );
    }
    Ok(())
}
