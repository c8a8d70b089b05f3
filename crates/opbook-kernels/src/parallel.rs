//! Splitting an output among threads.
//!
//! The work is `dyn`, so that rayon's machinery is compiled once per element type and not once per
//! kernel.

use std::convert::Infallible;

use rayon::prelude::*;

/// Fewer simple operations than this are done sooner than another thread is woken.
const TASK: usize = 1 << 16;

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
    let part = (TASK / cost.max(1)).max(1).next_multiple_of(unit);
    if out.len() <= part {
        return work(0, out);
    }
    let parts = out.par_chunks_mut(part).enumerate();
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
