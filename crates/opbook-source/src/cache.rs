//! Remembering answers, for all threads.

use std::borrow::Borrow;
use std::hash::{BuildHasher, Hash};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{PoisonError, RwLock};

use rustc_hash::{FxBuildHasher, FxHashMap};

const RECENT: usize = 128;

/// A map that only grows, and so hands out references that last as long as it does.
pub struct Cache<K, V> {
    positions: RwLock<FxHashMap<K, usize>>,
    /// Likely positions, by hash. Threads that only read would still fight over the lock.
    recent: [AtomicUsize; RECENT],
    items: boxcar::Vec<(K, V)>,
}

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        let recent = [const { AtomicUsize::new(usize::MAX / 2) }; RECENT];
        Self { positions: RwLock::default(), recent, items: boxcar::Vec::new() }
    }
}

impl<K: Hash + Eq, V> Cache<K, V> {
    /// The answer for `key`. `make` runs with no lock held, so it may use the cache itself. Two
    /// threads may then do the same work, but both get the first answer.
    pub fn get<Q>(&self, key: &Q, make: impl FnOnce() -> V) -> &V
    where
        K: Borrow<Q>,
        Q: Hash + Eq + ToOwned<Owned = K> + ?Sized,
    {
        let recent = &self.recent[FxBuildHasher.hash_one(key) as usize % RECENT];
        if let Some((own, value)) = self.items.get(recent.load(Ordering::Relaxed))
            && own.borrow() == key
        {
            return value;
        }
        let known = self.positions.read().unwrap_or_else(PoisonError::into_inner).get(key).copied();
        let position = known.unwrap_or_else(|| {
            let position = self.items.push((key.to_owned(), make()));
            let mut positions = self.positions.write().unwrap_or_else(PoisonError::into_inner);
            *positions.entry(key.to_owned()).or_insert(position)
        });
        recent.store(position, Ordering::Relaxed);
        &self.items[position].1
    }

    /// A copy of the answers that `is_valid` picks.
    pub fn keeping(&self, is_valid: impl Fn(&K, &V) -> bool) -> Cache<K, V>
    where
        K: Clone,
        V: Clone,
    {
        let kept = Cache::default();
        let positions = self.positions.read().unwrap_or_else(PoisonError::into_inner);
        for (key, value) in positions.values().map(|&position| &self.items[position]) {
            if is_valid(key, value) {
                kept.get(key, || value.clone());
            }
        }
        kept
    }
}
