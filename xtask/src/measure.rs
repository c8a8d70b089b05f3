//! Measures programs, for benchmarks that compare opbook with a peer in one run.

use std::env;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

/// What one run of a program cost.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cost {
    pub(crate) wall: Duration,
    /// User and system time, over all threads.
    pub(crate) cpu: Duration,
    pub(crate) peak_bytes: u64,
}

/// Builds the release binaries and gives the path of the one called `name`.
///
/// `OPBOOK_BIN_DIR` names a folder of ready binaries to measure instead.
pub(crate) fn binary(name: &str) -> Result<PathBuf> {
    let file = format!("{name}{}", env::consts::EXE_SUFFIX);
    if let Some(folder) = env::var_os("OPBOOK_BIN_DIR") {
        return Ok(PathBuf::from(folder).join(file));
    }
    let root = opbook_testkit::repository();
    let mut build = Command::new(env!("CARGO"));
    build.args(["build", "--release", "--package", "opbook"]).current_dir(root);
    ensure!(build.status()?.success(), "the release build failed");
    let target = env::var_os("CARGO_TARGET_DIR").map_or(root.join("target"), PathBuf::from);
    Ok(target.join("release").join(file))
}

/// Runs `command` without its output. It must exit with one of `statuses`.
pub(crate) fn once(command: &mut Command, statuses: &[i32]) -> Result<Cost> {
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    // On Linux a child starts with our peak memory as its own. This lowers ours to the present size.
    let _ = std::fs::write("/proc/self/clear_refs", "5");
    let start = Instant::now();
    let used = command.spawn().with_context(|| format!("cannot start {command:?}"))?.wait4()?;
    let wall = start.elapsed();
    let expected = used.status.code().is_some_and(|code| statuses.contains(&code));
    ensure!(expected, "{command:?} ended with {}", used.status);
    Ok(Cost { wall, cpu: used.rusage.utime + used.rusage.stime, peak_bytes: used.rusage.maxrss })
}

/// Runs the contenders in turn, `rounds` times over, and gives the least of each one's costs.
///
/// Taking turns spreads any other load evenly, and the least is what noise disturbs least.
pub(crate) fn in_turn<const N: usize>(
    rounds: usize,
    mut contenders: [&mut dyn FnMut() -> Result<Cost>; N],
) -> Result<[Cost; N]> {
    let mut best = [Cost { wall: Duration::MAX, cpu: Duration::MAX, peak_bytes: u64::MAX }; N];
    for _ in 0..rounds {
        for (best, contender) in best.iter_mut().zip(&mut contenders) {
            let cost = contender()?;
            best.wall = best.wall.min(cost.wall);
            best.cpu = best.cpu.min(cost.cpu);
            best.peak_bytes = best.peak_bytes.min(cost.peak_bytes);
        }
    }
    Ok(best)
}

/// Prints one comparison of times, as the peer's over ours.
pub(crate) fn report(work: &str, ours: Duration, peer: Duration) {
    let (ours, peer) = (ours.as_secs_f64() * 1e3, peer.as_secs_f64() * 1e3);
    println!("{work}: opbook {ours:.1} ms, peer {peer:.1} ms, peer/opbook {:.2}", peer / ours);
}
