//! Threads for runs that take milliseconds, in which the system's scheduler is slow to help.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

thread_local! {
    static IN_POOL: Cell<bool> = const { Cell::new(false) };
}

/// A pool of `threads`, of which the current thread is one for the rest of its life.
pub fn thread_pool(threads: usize) -> Result<ThreadPool, ThreadPoolBuildError> {
    IN_POOL.set(true);
    let start = |worker: rayon::ThreadBuilder| {
        let run = move || {
            IN_POOL.set(true);
            worker.run();
        };
        thread::Builder::new().spawn(run).map(|handle| move_away(&handle))
    };
    ThreadPoolBuilder::new().num_threads(threads).use_current_thread().spawn_handler(start).build()
}

/// Linux may queue a new thread behind its parent for milliseconds, while other cores are idle.
#[cfg(target_os = "linux")]
fn move_away(handle: &JoinHandle<()>) {
    use std::os::unix::thread::JoinHandleExt;
    let (thread, size) = (handle.as_pthread_t() as libc::pthread_t, size_of::<libc::cpu_set_t>());
    // SAFETY: zeros are a valid set, the sizes are right, the core is checked to be within the set,
    // and the handle keeps the thread's id valid.
    unsafe {
        let mut allowed: libc::cpu_set_t = std::mem::zeroed();
        let own = libc::sched_getcpu() as usize;
        if own < 8 * size && libc::sched_getaffinity(0, size, &mut allowed) == 0 {
            let mut others = allowed;
            libc::CPU_CLR(own, &mut others);
            libc::pthread_setaffinity_np(thread, size, &others);
            libc::pthread_setaffinity_np(thread, size, &allowed);
        }
    }
}

#[cfg(not(target_os = "linux"))]
fn move_away(_: &JoinHandle<()>) {}

/// Whether this thread is one of a [`thread_pool`].
pub(crate) fn in_pool() -> bool {
    IN_POOL.get()
}

/// Has the pool's other threads look for work instead of sleeping, until there is none for a while.
///
/// To wake a thread takes longer than many of a network's ops do.
pub(crate) fn keep_awake() {
    const PATIENCE: Duration = Duration::from_micros(500);
    static AWAKE: AtomicUsize = AtomicUsize::new(0);
    let others = rayon::current_num_threads() - 1;
    if others == 0 || AWAKE.compare_exchange(0, others, Relaxed, Relaxed).is_err() {
        return;
    }
    rayon::spawn_broadcast(|thread| {
        if thread.index() == 0 {
            return;
        }
        // This may run on top of a job that another thread waits for, so it must end by itself.
        let mut last_work = Instant::now();
        while last_work.elapsed() < PATIENCE {
            match rayon::yield_now() {
                Some(rayon::Yield::Executed) => last_work = Instant::now(),
                _ => thread::yield_now(),
            }
        }
        AWAKE.fetch_sub(1, Relaxed);
    });
}
