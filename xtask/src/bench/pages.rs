//! Documenting all of LLVM 22's dialects, beside `mlir-tblgen`.

use std::process::Command;
use std::sync::Mutex;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use opbook_testkit::Llvm;

use crate::measure::{self, Cost};

/// Root files and dialects that together cover every op of LLVM 22.
fn pages() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("llvm22-pages.tsv").lines().skip(1).filter_map(|line| line.split_once('\t'))
}

fn render(mut tool: Command, llvm: &Llvm, (file, dialect): (&str, &str)) -> Result<Cost> {
    let file = llvm.include().join(file);
    tool.args(["-gen-dialect-doc", "-dialect", dialect, "-I"]).arg(llvm.include());
    tool.arg("-I").arg(file.parent().context("a file has a folder")?).arg(file);
    measure::once(&mut tool, &[0])
}

/// What `mlir-tblgen` takes for all the pages, with that many runs at a time.
pub(super) fn peer(llvm: &Llvm, jobs: usize) -> Result<Cost> {
    let (todo, start) = (Mutex::new(pages()), Instant::now());
    let work = || -> Result<Vec<Cost>> {
        let next = || todo.lock().expect("no worker panics").next();
        std::iter::from_fn(next)
            .map(|page| render(llvm.command("mlir-tblgen"), llvm, page))
            .collect()
    };
    let costs = thread::scope(|scope| {
        let workers: Vec<_> = (0..jobs).map(|_| scope.spawn(work)).collect();
        workers
            .into_iter()
            .map(|worker| worker.join().expect("no worker panics"))
            .collect::<Result<Vec<_>>>()
    })?;
    let costs = costs.concat();
    let peak_bytes = costs.iter().map(|cost| cost.peak_bytes).max().unwrap_or(0);
    Ok(Cost { wall: start.elapsed(), cpu: costs.iter().map(|cost| cost.cpu).sum(), peak_bytes })
}

pub(super) fn run(_: &[String]) -> Result<()> {
    let llvm = opbook_testkit::llvm(22).context("LLVM 22 is the peer")?;
    one_by_one(&llvm)?;
    whole_tree(&llvm)
}

fn one_by_one(llvm: &Llvm) -> Result<()> {
    let binary = measure::binary("opbook-tblgen")?;
    let mut costs = Vec::new();
    for page in pages() {
        let mut ours = || render(Command::new(&binary), llvm, page);
        let mut peer = || render(llvm.command("mlir-tblgen"), llvm, page);
        costs.push((page.0, measure::in_turn(5, [&mut ours, &mut peer])?));
    }
    let total = |side: usize| costs.iter().map(|(_, cost)| cost[side].cpu).sum::<Duration>();
    measure::report(&format!("{} pages, a process each, CPU", costs.len()), total(0), total(1));
    let worst = |what: &str, amount: fn(&Cost) -> f64| {
        let ratios = costs.iter().map(|(file, [ours, peer])| (amount(peer) / amount(ours), file));
        if let Some((ratio, file)) = ratios.min_by(|a, b| a.0.total_cmp(&b.0)) {
            println!("our worst page by {what}: {file}, peer/opbook {ratio:.2}");
        }
    };
    worst("CPU", |cost| cost.cpu.as_secs_f64());
    worst("peak memory", |cost| cost.peak_bytes as f64);
    Ok(())
}

fn whole_tree(llvm: &Llvm) -> Result<()> {
    let (cores, out) = (thread::available_parallelism()?.get(), tempfile::tempdir()?);
    let mut doc = Command::new(measure::binary("opbook")?);
    doc.args(["doc", "--format", "markdown"])
        .arg(llvm.include().join("mlir"))
        .arg("-I")
        .arg(llvm.include());
    doc.arg("-o").arg(out.path().join("pages"));
    let mut ours = || {
        let cost = measure::once(&mut doc, &[0])?;
        std::fs::remove_dir_all(out.path().join("pages"))?;
        Ok(cost)
    };
    let [ours, peer] = measure::in_turn(5, [&mut ours, &mut || peer(llvm, cores)])?;
    measure::report(&format!("the whole tree on {cores} cores, clock"), ours.wall, peer.wall);
    Ok(())
}
