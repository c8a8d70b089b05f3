//! Known misspellings, from the `typos-dict` crate.

mod bucket;

use std::collections::BTreeSet;
use std::str::Lines;

static ENTRIES: &str = include_str!(concat!(env!("OUT_DIR"), "/typos.txt"));
static OFFSETS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/typos.offsets"));
static TYPOS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/typos.filter"));
static WORDS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/words.filter"));

/// What `word` may be a slip for, in lower case, if it is a known misspelling.
pub(crate) fn corrections(word: &str) -> Option<Vec<&'static str>> {
    entries_near(word, TYPOS).find_map(|entry| {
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
    let (mut near, mut word) = (BTreeSet::new(), String::new());
    let mut consider = |start: &str, letter: Option<char>, end: &str| {
        word.clear();
        word.push_str(start);
        word.extend(letter);
        word.push_str(end);
        if word != listed && word != typo && entries_near(&word, WORDS).any(|it| it == word) {
            near.insert(word.clone());
        }
    };
    for at in 0..=typo.len() {
        let (start, end) = typo.split_at(at);
        let after_next = end.get(1..).unwrap_or("");
        consider(start, None, after_next);
        for letter in 'a'..='z' {
            consider(start, Some(letter), end);
            consider(start, Some(letter), after_next);
        }
    }
    near.into_iter().collect()
}

/// The lines that are filed under the same hash as `word`; none if `filter` rules it out.
fn entries_near(word: &str, filter: &[u8]) -> Lines<'static> {
    let offset = |index: usize| u32::from_le_bytes(OFFSETS.as_chunks().0[index]) as usize;
    let hash = bucket::hash(word);
    let (bit, bucket) = (hash % bucket::FILTER, hash % bucket::COUNT);
    if filter[bit / 8] >> (bit % 8) & 1 == 0 {
        return "".lines();
    }
    ENTRIES[offset(bucket)..offset(bucket + 1)].lines()
}
