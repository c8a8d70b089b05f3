//! Spreading work over threads.
//!
//! Dialects are loaded on demand, under locks, from within callers' thread pools. A pool that
//! steals work could re-enter such a lock, so the threads here are plain ones.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// Reading fewer files takes less time than starting a thread does.
pub(crate) const FILES_WORTH_A_THREAD: usize = 64;

/// One thread's access to the items that all threads share out.
pub(crate) struct Queue<'q, 'i, T, R> {
    items: &'i [T],
    next: &'q AtomicUsize,
    done: Vec<(usize, R)>,
}

impl<'i, T, R> Queue<'_, 'i, T, R> {
    /// Applies `work` to the next item. False if there is none.
    pub(crate) fn serve(&mut self, work: impl FnOnce(&'i T) -> R) -> bool {
        let index = self.next.fetch_add(1, Ordering::Relaxed);
        let Some(item) = self.items.get(index) else { return false };
        self.done.push((index, work(item)));
        true
    }
}

/// `work` applied to every item, in order.
pub(crate) fn map<'i, T: Sync, R: Send>(
    items: &'i [T],
    threads: usize,
    work: impl Fn(&'i T) -> R + Sync,
) -> Vec<R> {
    share_out(items, threads, |queue| while queue.serve(&work) {})
}

/// The results for all items, in order. Each thread calls `drain` once, to empty the queue.
pub(crate) fn share_out<'i, T: Sync, R: Send>(
    items: &'i [T],
    threads: usize,
    drain: impl Fn(&mut Queue<'_, 'i, T, R>) + Sync,
) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let worker = || {
        let mut queue = Queue { items, next: &next, done: Vec::new() };
        drain(&mut queue);
        queue.done
    };
    let mut done = thread::scope(|scope| {
        // Where the system refuses more threads, those that exist do the work.
        let others: Vec<_> = (1..threads.min(items.len()))
            .map_while(|_| thread::Builder::new().spawn_scoped(scope, worker).ok())
            .collect();
        let mut done = worker();
        for other in others {
            done.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        done
    });
    done.sort_unstable_by_key(|(index, _)| *index);
    done.into_iter().map(|(_, result)| result).collect()
}
