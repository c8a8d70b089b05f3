//! Remembering answers, for all threads.

use std::borrow::Borrow;
use std::hash::Hash;
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

pub(crate) struct Memo<K, V>(Mutex<FxHashMap<K, V>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Memo<K, V> {
        Memo(Mutex::default())
    }
}

impl<K: Hash + Eq, V: Clone> Memo<K, V> {
    /// A copy of the answers that `is_valid` picks.
    pub(crate) fn keeping(&self, is_valid: impl Fn(&K, &V) -> bool) -> Memo<K, V>
    where
        K: Clone,
    {
        let known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let valid = known.iter().filter(|(key, value)| is_valid(key, value));
        Memo(Mutex::new(valid.map(|(key, value)| (key.clone(), value.clone())).collect()))
    }

    /// Computes outside the lock: two threads may do the same work, but both get the first answer.
    pub(crate) fn get<Q>(&self, key: &Q, make: impl FnOnce() -> V) -> V
    where
        K: Borrow<Q>,
        Q: Hash + Eq + ToOwned<Owned = K> + ?Sized,
    {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = lock().get(key).cloned();
        known.unwrap_or_else(|| {
            let made = make();
            lock().entry(key.to_owned()).or_insert(made).clone()
        })
    }
}
