//! Threads for runs that take milliseconds, in which the system's scheduler is slow to help.
#![allow(unsafe_code)]

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

static AWAKE: AtomicBool = AtomicBool::new(false);

/// A pool of `threads`, of which the current thread is one for the rest of its life.
pub fn thread_pool(threads: usize) -> Result<ThreadPool, ThreadPoolBuildError> {
    let start = |worker: rayon::ThreadBuilder| {
        thread::Builder::new().spawn(|| worker.run()).map(|handle| move_away(&handle))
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

pub(crate) fn are_awake() -> bool {
    AWAKE.load(Relaxed)
}

/// Runs `body` while the other threads of the current pool look for work instead of sleeping.
///
/// To wake a thread takes longer than many of a network's ops do.
pub fn with_threads_awake<R>(body: impl FnOnce() -> R) -> R {
    const PATIENCE: Duration = Duration::from_micros(500);
    /// Also ends the wait if `body` panics.
    struct Raise<'a>(&'a AtomicBool);
    impl Drop for Raise<'_> {
        fn drop(&mut self) {
            self.0.store(true, Relaxed);
            AWAKE.store(false, Relaxed);
        }
    }

    if AWAKE.swap(true, Relaxed) {
        return body();
    }
    let (own, done) = (rayon::current_thread_index(), AtomicBool::new(false));
    rayon::in_place_scope(|scope| {
        scope.spawn_broadcast(|_, thread| {
            let mut last_work = Instant::now();
            while Some(thread.index()) != own && !done.load(Relaxed) {
                if rayon::yield_now() == Some(rayon::Yield::Executed) {
                    last_work = Instant::now();
                } else if last_work.elapsed() < PATIENCE {
                    thread::yield_now();
                } else {
                    thread::sleep(last_work.elapsed().min(100 * PATIENCE) / 10);
                }
            }
        });
        let _done = Raise(&done);
        body()
    })
}
