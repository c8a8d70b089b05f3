//! Finding which old thing is which new one.

use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Old,
    New,
}

/// Two lists, as far as they have been matched.
pub(super) struct Pairing<T> {
    pub(super) pairs: Vec<(T, T)>,
    pub(super) removed: Vec<T>,
    pub(super) added: Vec<T>,
}

impl<T: Copy> Pairing<T> {
    pub(super) fn of(old: impl IntoIterator<Item = T>, new: impl IntoIterator<Item = T>) -> Self {
        Pairing { pairs: Vec::new(), removed: Vec::from_iter(old), added: Vec::from_iter(new) }
    }

    /// Pairs what is left and has the same key. Several with one key are paired in order.
    pub(super) fn by(self, key: impl Fn(Side, T) -> Option<String>) -> Self {
        self.pair(key, false)
    }

    /// Likewise, but only where one old and one new thing have the key.
    pub(super) fn by_unique(self, key: impl Fn(Side, T) -> Option<String>) -> Self {
        self.pair(key, true)
    }

    fn pair(mut self, key: impl Fn(Side, T) -> Option<String>, only_unique: bool) -> Self {
        if self.removed.is_empty() || self.added.is_empty() {
            return self;
        }
        let mut positions: FxHashMap<String, [Vec<usize>; 2]> = FxHashMap::default();
        for (side, items) in [(Side::Old, &self.removed), (Side::New, &self.added)] {
            for (position, &item) in items.iter().enumerate() {
                if let Some(key) = key(side, item) {
                    positions.entry(key).or_default()[side as usize].push(position);
                }
            }
        }
        let groups =
            positions.into_values().filter(|[old, new]| !only_unique || old.len() * new.len() == 1);
        let mut found: Vec<_> = groups.flat_map(|[old, new]| old.into_iter().zip(new)).collect();
        found.sort_unstable();
        let mut old: Vec<_> = self.removed.into_iter().map(Some).collect();
        let mut new: Vec<_> = self.added.into_iter().map(Some).collect();
        self.pairs.extend(found.into_iter().filter_map(|(a, b)| old[a].take().zip(new[b].take())));
        self.removed = old.into_iter().flatten().collect();
        self.added = new.into_iter().flatten().collect();
        self
    }
}
