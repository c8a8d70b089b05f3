//! Known misspellings, from the `typos-dict` crate.

mod bucket;

static ENTRIES: &str = include_str!(concat!(env!("OUT_DIR"), "/typos.txt"));
static OFFSETS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/typos.offsets"));

/// What `word` may be a slip for, in lower case, if it is a known misspelling.
pub(crate) fn corrections(word: &str) -> Option<Vec<&'static str>> {
    let offset = |index: usize| u32::from_le_bytes(OFFSETS.as_chunks().0[index]) as usize;
    let bucket = bucket::of(word);
    ENTRIES[offset(bucket)..offset(bucket + 1)].lines().find_map(|entry| {
        let (typo, rest) = entry.split_at_checked(word.len())?;
        let list = rest.strip_prefix('=').filter(|_| typo.eq_ignore_ascii_case(word))?;
        Some(list.split(',').filter(|correction| !correction.is_empty()).collect())
    })
}
