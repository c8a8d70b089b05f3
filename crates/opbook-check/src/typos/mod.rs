//! Known misspellings, from the `typos-dict` crate.

mod bucket;

use std::collections::BTreeSet;
use std::str::Lines;

static ENTRIES: &str = include_str!(concat!(env!("OUT_DIR"), "/typos.txt"));
static OFFSETS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/typos.offsets"));

/// What `word` may be a slip for, in lower case, if it is a known misspelling.
pub(crate) fn corrections(word: &str) -> Option<Vec<&'static str>> {
    entries_near(word).find_map(|entry| {
        let (typo, rest) = entry.split_at_checked(word.len())?;
        let list = rest.strip_prefix('=').filter(|_| typo.eq_ignore_ascii_case(word))?;
        Some(list.split(',').filter(|correction| !correction.is_empty()).collect())
    })
}

/// The words besides `listed` that are one slip away from `typo`, which is in lower case.
pub(crate) fn other_readings(typo: &str, listed: &str) -> Vec<String> {
    // Swapped, doubled or undoubled letters are far likelier than any other slip.
    let letters = |word: &str| {
        let mut letters = word.as_bytes().to_vec();
        letters.dedup();
        letters.sort_unstable();
        letters
    };
    let is_close = strsim::osa_distance(typo, listed) == 1;
    if !typo.is_ascii() || is_close && letters(typo) == letters(listed) {
        return Vec::new();
    }
    let mut near = BTreeSet::new();
    for at in 0..=typo.len() {
        let (start, end) = typo.split_at(at);
        let after_next = end.get(1..).unwrap_or("");
        near.insert(format!("{start}{after_next}"));
        for letter in 'a'..='z' {
            near.insert(format!("{start}{letter}{end}"));
            near.insert(format!("{start}{letter}{after_next}"));
        }
    }
    near.retain(|word| word != listed && word != typo);
    near.into_iter().filter(|word| entries_near(word).any(|entry| entry == word)).collect()
}

/// The lines that are filed under the same hash as `word`.
fn entries_near(word: &str) -> Lines<'static> {
    let offset = |index: usize| u32::from_le_bytes(OFFSETS.as_chunks().0[index]) as usize;
    let bucket = bucket::of(word);
    ENTRIES[offset(bucket)..offset(bucket + 1)].lines()
}
