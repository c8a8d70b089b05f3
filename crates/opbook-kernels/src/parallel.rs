//! Splitting an output among threads.
//!
//! The work is `dyn`, so that rayon's machinery is compiled once per element type and not once per
//! kernel.

use std::convert::Infallible;

use rayon::prelude::*;

use crate::threads::{in_pool, keep_awake};

/// Fewer simple operations than this are done sooner than another thread is woken.
const TASK: usize = 1 << 16;
/// The same, in a pool whose threads are kept awake.
const SMALL_TASK: usize = 1 << 14;

type Work<'a, T, E> = &'a (dyn Fn(usize, &mut [T]) -> Result<(), E> + Sync);

/// Calls `work(start, part)` on parts of `out` that are whole multiples of `unit` elements (but for
/// the last), where one element takes about `cost` operations. Returns the earliest failure.
pub(crate) fn try_split<T: Send, E: Ord + Send>(
    out: &mut [T],
    unit: usize,
    cost: usize,
    work: Work<T, E>,
) -> Result<(), E> {
    if out.is_empty() {
        return Ok(());
    }
    let task = if in_pool() { SMALL_TASK } else { TASK };
    let part = (task / cost.max(1)).max(1).next_multiple_of(unit);
    if out.len() <= part {
        return work(0, out);
    }
    if in_pool() {
        keep_awake();
    }
    // A few equal parts for each thread: more would only cost their handling.
    let count = out.len().div_ceil(part).min(4 * rayon::current_num_threads()).next_power_of_two();
    let part = out.len().div_ceil(count).next_multiple_of(unit);
    let parts = out.par_chunks_mut(part).enumerate().with_max_len(1);
    parts.filter_map(|(i, out)| work(i * part, out).err()).min().map_or(Ok(()), Err)
}

/// [`try_split`] for work that cannot fail.
pub(crate) fn split<T: Send>(
    out: &mut [T],
    unit: usize,
    cost: usize,
    work: &(dyn Fn(usize, &mut [T]) + Sync),
) {
    let Ok(()) = try_split::<_, Infallible>(out, unit, cost, &|start, out| {
        work(start, out);
        Ok(())
    });
}
