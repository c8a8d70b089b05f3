//! Each kernel, at every level of vector instructions, against a plain scalar version of it.

mod convolution;
mod element;
mod layout;
mod rescale;

use std::sync::{Mutex, PoisonError};

use fastrand::Rng;
use opbook_kernels::Level;

/// Runs `case` with each of `seeds` seeds at each level.
fn for_all(seeds: u64, case: impl Fn(&mut Rng, &str)) {
    static ONE_LEVEL_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_LEVEL_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
    for level in Level::ALL {
        level.set_as_ceiling();
        for seed in 0..seeds {
            case(&mut Rng::with_seed(seed), &format!("seed {seed} at {level:?}"));
        }
    }
}

/// The index on each axis of a row-major position.
fn index_of(mut position: usize, shape: &[usize]) -> Vec<usize> {
    let mut index = vec![0; shape.len()];
    for axis in (0..shape.len()).rev() {
        (index[axis], position) = (position % shape[axis], position / shape[axis]);
    }
    index
}

fn position_of(index: &[usize], shape: &[usize]) -> usize {
    index.iter().zip(shape).fold(0, |position, (i, extent)| position * extent + i)
}
