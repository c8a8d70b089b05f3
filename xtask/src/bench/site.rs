//! The HTML site of all of LLVM 22, beside `mlir-tblgen`'s Markdown pages, and its search.

use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::pages;
use crate::measure;

pub(super) fn run(_: &[String]) -> Result<()> {
    let llvm = opbook_testkit::llvm(22).context("LLVM 22 is the peer")?;
    let (binary, out) = (measure::binary("opbook")?, tempfile::tempdir()?);
    let mut round = 0;
    let mut ours = || {
        // A new folder each time, since a rebuild writes only what has changed.
        round += 1;
        let mut doc = Command::new(&binary);
        doc.arg("doc").arg(llvm.include().join("mlir")).arg("-I").arg(llvm.include());
        measure::once(doc.arg("-o").arg(out.path().join(round.to_string())), &[0])
    };
    let [ours, peer] = measure::in_turn(3, [&mut ours, &mut || pages::peer(&llvm, 1)])?;
    measure::report("the site, against the pages one by one, clock", ours.wall, peer.wall);
    measure::report("the same, CPU", ours.cpu, peer.cpu);

    let (Some(node), Some(chromium)) =
        (opbook_testkit::program("node"), opbook_testkit::program("chromium"))
    else {
        return Ok(());
    };
    let mut search = Command::new(node);
    search.arg(opbook_testkit::repository().join("tests/browser/search-speed.js"));
    let status = search.arg(out.path().join("1/index.html")).env("CHROMIUM", chromium).status()?;
    ensure!(status.success(), "timing the search failed; it needs `npm ci` in tests/browser");
    Ok(())
}
