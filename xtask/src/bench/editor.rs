//! `bench editor [FILE.td INCLUDE]`: from an edit to its diagnostics, beside `mlir-tblgen` reading
//! the file; and the server's memory over many edits. The default is LLVM's `TosaOps.td`.

use std::fs;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use opbook_testkit::Editor;
use serde_json::json;

use crate::measure;

const EDITS: usize = 1000;

pub(super) fn run(words: &[String]) -> Result<()> {
    let llvm = opbook_testkit::llvm(22).context("LLVM 22 is the peer")?;
    let (path, include) = match words {
        [] => (llvm.include().join("mlir/Dialect/Tosa/IR/TosaOps.td"), llvm.include()),
        [file, include] => (fs::canonicalize(file)?, fs::canonicalize(include)?),
        _ => bail!("give a .td file and its project's include folder, or nothing"),
    };
    let mut peer = llvm.command("mlir-tblgen");
    peer.arg("-gen-op-doc").arg(&path).arg("-I").arg(llvm.include()).arg("-I").arg(include);

    let (uri, text) = (Editor::uri(&path), fs::read_to_string(&path)?);
    let line = 1 + text
        .lines()
        .position(|line| line.ends_with("description = [{"))
        .context("no description")?;
    let mut editor = Editor::start(
        Command::new(measure::binary("opbook")?).arg("lsp").arg("-I").arg(llvm.include()),
    );
    let usual = editor.open(&uri, &text).len();

    let (mut ours, mut theirs, mut memory) = (Vec::new(), Vec::new(), Vec::new());
    for edit in 0..EDITS {
        // Every other edit makes a typo, so that each must change the diagnostics.
        let (old, new) = if edit % 2 == 0 { (0, "Teh ") } else { (4, "") };
        let range = json!({"start": {"line": line, "character": 4}, "end": {"line": line, "character": 4 + old}});
        let start = Instant::now();
        let found = editor.change(&uri, &range, new).len();
        ours.push(start.elapsed());
        ensure!(found == usual + usize::from(old == 0), "edit {edit} gave the wrong diagnostics");
        if edit % 10 == 0 {
            theirs.push(measure::once(&mut peer, &[0])?.wall);
        }
        if (edit + 1) % (EDITS / 10) == 0 {
            memory
                .extend(resident_kilobytes(editor.process()).map(|size| (size >> 10).to_string()));
        }
    }
    measure::report("an edit, beside two readings (medians)", median(ours), 2 * median(theirs));
    println!("resident MiB after each tenth of {EDITS} edits: {}", memory.join(" "));
    Ok(())
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}

fn resident_kilobytes(process: u32) -> Option<u64> {
    let output =
        Command::new("ps").args(["-o", "rss=", "-p", &process.to_string()]).output().ok()?;
    String::from_utf8_lossy(&output.stdout).trim().parse().ok()
}
