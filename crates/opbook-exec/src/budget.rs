//! Keeping the memory of a run within its limit.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use opbook_source::{Limit, Limits};

use crate::TensorError;

/// The bytes that the tensors of one run may take at one time. Clones share the count.
#[derive(Clone, Debug)]
pub struct Budget {
    limit: u64,
    used: Arc<AtomicU64>,
}

/// Bytes of a [`Budget`], given back when this is dropped.
#[derive(Debug)]
pub struct Reservation {
    bytes: u64,
    used: Arc<AtomicU64>,
}

impl Budget {
    /// An unused budget of [`Limit::TensorMemory`].
    pub fn new(limits: &Limits) -> Budget {
        Budget { limit: limits.get(Limit::TensorMemory), used: Arc::default() }
    }

    /// Takes `bytes` from what is left.
    pub fn reserve(&self, bytes: u64) -> Result<Reservation, TensorError> {
        let within = |used: u64| used.checked_add(bytes).filter(|&total| total <= self.limit);
        match self.used.fetch_update(Relaxed, Relaxed, within) {
            Ok(_) => Ok(Reservation { bytes, used: self.used.clone() }),
            Err(_) => Err(TensorError::OverBudget { limit: self.limit }),
        }
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.used.fetch_sub(self.bytes, Relaxed);
    }
}
