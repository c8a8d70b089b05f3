//! `--dump-json` of LLVM's intrinsics, beside `llvm-tblgen`.

use std::process::Command;

use anyhow::{Context, Result};

use crate::measure;

pub(super) fn run(_: &[String]) -> Result<()> {
    let llvm = opbook_testkit::llvm(22).context("LLVM 22 is the peer")?;
    let dump = |mut command: Command| {
        let include = llvm.include();
        command
            .arg("--dump-json")
            .arg(include.join("llvm/IR/Intrinsics.td"))
            .arg("-I")
            .arg(include);
        move || measure::once(&mut command, &[0])
    };
    let mut ours = dump(Command::new(measure::binary("opbook-tblgen")?));
    let [ours, peer] = measure::in_turn(3, [&mut ours, &mut dump(llvm.command("llvm-tblgen"))])?;
    measure::report("Intrinsics.td, clock", ours.wall, peer.wall);
    measure::report("Intrinsics.td, CPU", ours.cpu, peer.cpu);
    let (ours, peer) = (ours.peak_bytes >> 20, peer.peak_bytes >> 20);
    println!(
        "peak memory: opbook {ours} MiB, peer {peer} MiB, peer/opbook {:.1}",
        peer as f64 / ours as f64
    );
    Ok(())
}
