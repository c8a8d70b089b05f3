//! Teams of real threads.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Condvar, Mutex, PoisonError};
use std::thread;

use opbook_ir::RegionId;
use opbook_source::Limit;

use crate::machine::lock;
use crate::{Fault, Frame, Result};

/// Starting a thread, and waiting for others, take about as long as this many ops.
const STEPS_PER_THREAD: u64 = 2000;
const STEPS_PER_BARRIER: u64 = 500;

pub(crate) struct Team {
    size: usize,
    progress: Mutex<Progress>,
    changed: Condvar,
}

#[derive(Default)]
struct Progress {
    waiting: usize,
    barriers_passed: u64,
    someone_left: bool,
}

impl Frame<'_> {
    /// Whether a team is running this code.
    pub fn in_team(&self) -> bool {
        self.team.is_some()
    }

    /// Runs `region` on `size` threads, each with a copy of this frame, and waits for them.
    pub fn run_team(&mut self, region: RegionId, size: usize) -> Result<()> {
        let (machine, count) = (self.machine, size as u64);
        let limit = machine.limits.get(Limit::Threads);
        let admit = |running: u64| running.checked_add(count).filter(|&total| total <= limit);
        (machine.running_threads.fetch_update(Relaxed, Relaxed, admit))
            .map_err(|_| Fault::limit(Limit::Threads))?;
        self.spend(count * STEPS_PER_THREAD)?;
        let holder = machine.root.ir.region_op(region).unwrap_or(machine.root.id);
        let team = Team { size, progress: Mutex::default(), changed: Condvar::new() };
        let leave = |outcome: Result<()>| {
            // Recorded before the others hear of it, so that a fault it causes cannot come first.
            if let Err(fault) = outcome {
                machine.first_failure.get_or_init(|| machine.blame(fault, holder));
            }
            lock(&team.progress).someone_left = true;
            team.changed.notify_all();
        };
        let member = || {
            let mut frame = Frame::new(machine);
            (frame.values, frame.depth, frame.team) =
                (self.values.clone(), self.depth, Some(&team));
            leave(frame.enter(region, []).map(drop));
        };
        thread::scope(|scope| {
            for _ in 0..size {
                if let Err(error) = thread::Builder::new().spawn_scoped(scope, member) {
                    return leave(Err(format!("cannot start a thread: {error}").into()));
                }
            }
        });
        machine.running_threads.fetch_sub(count, Relaxed);
        machine.first_failure.get().map_or(Ok(()), |error| Err(error.clone().into()))
    }

    /// Waits until every thread of the team has called this. Fails if one never can.
    pub fn barrier(&mut self) -> Result<()> {
        let Some(team) = self.team else { return Ok(()) };
        self.spend(STEPS_PER_BARRIER)?;
        let mut progress = lock(&team.progress);
        progress.waiting += 1;
        if progress.waiting == team.size {
            (progress.waiting, progress.barriers_passed) = (0, progress.barriers_passed + 1);
            team.changed.notify_all();
            return Ok(());
        }
        let before = progress.barriers_passed;
        let blocked = |now: &mut Progress| now.barriers_passed == before && !now.someone_left;
        let after = team.changed.wait_while(progress, blocked);
        if after.unwrap_or_else(PoisonError::into_inner).barriers_passed == before {
            return Err("waits for a thread that has already left the region".into());
        }
        Ok(())
    }
}
