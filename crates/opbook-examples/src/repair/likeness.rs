//! How near a name is to the one that was written.

use super::Cost;

/// What it costs to read `written` as `name`; `None` if the two are not alike.
pub(super) fn likeness(written: &str, name: &str) -> Option<Cost> {
    if written == name {
        return None;
    }
    let (one, other) = (letters(written), letters(name));
    if one == other {
        return Some(Cost::Spelling);
    }
    let longest = one.len().max(other.len());
    // Only distances up to 2 count, and a slip lies between what the two start and end with.
    let (a, b) = differing_parts(&one, &other);
    let distance = match one.len().abs_diff(other.len()) {
        0..=2 if unshared_letters(a, b) <= 4 => strsim::osa_distance(a, b),
        _ => usize::MAX,
    };
    if distance == 1 && longest > 1 {
        return Some(Cost::Slip);
    }
    let (written, name) = (words(written), words(name));
    let shared = written.iter().filter(|word| name.contains(word)).count();
    let (dropped, added) = (written.len() - shared, name.len().saturating_sub(shared));
    match (dropped, added) {
        (0, 0) => Some(Cost::Form),
        // The name of the op's C++ class.
        (1, 0) if written.last().is_some_and(|word| word == "op") => Some(Cost::Form),
        _ if distance == 2 && longest >= 14 => Some(Cost::Form),
        _ if distance == 2 && longest >= 6 => Some(Cost::Likely),
        (1, 0) | (0, 1) if shared > 0 => Some(Cost::Likely),
        (1, 1) if shared > 0 => Some(Cost::Remote),
        _ if other.len() > 1 && one.starts_with(&other)
            || one.len() > 2 && other.starts_with(&one) =>
        {
            Some(Cost::Guess)
        }
        _ => None,
    }
}

/// Two ASCII texts without their common start and end.
fn differing_parts<'t>(a: &'t str, b: &'t str) -> (&'t str, &'t str) {
    let start = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
    let (a, b) = (&a[start..], &b[start..]);
    let end = a.bytes().rev().zip(b.bytes().rev()).take_while(|(a, b)| a == b).count();
    (&a[..a.len() - end], &b[..b.len() - end])
}

/// At least so many different bytes are in only one of the texts. An edit adds two at most.
fn unshared_letters(a: &str, b: &str) -> u32 {
    let set = |text: &str| text.bytes().fold(0_u128, |set, byte| set | 1 << (byte & 127));
    (set(a) ^ set(b)).count_ones()
}

/// The few of `names` that are most like `written`, the nearest first.
pub(super) fn nearest<'n>(
    written: &str,
    names: impl IntoIterator<Item = &'n str>,
) -> Vec<(Cost, &'n str)> {
    const MOST_GUESSES: usize = 3;
    let mut near: Vec<_> =
        names.into_iter().filter_map(|it| Some((likeness(written, it)?, it))).collect();
    near.sort();
    near.dedup();
    near.truncate(near.partition_point(|&(cost, _)| cost <= Cost::Form) + MOST_GUESSES);
    near
}

/// A name in lower case, without what parts its words.
pub(super) fn letters(name: &str) -> String {
    let mut letters = name.to_ascii_lowercase();
    letters.retain(|c| c.is_ascii_alphanumeric());
    letters
}

/// The words of `EXT.emit_MeshTasks`, in lower case.
pub(super) fn words(name: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    for part in name.split(|c: char| !c.is_ascii_alphanumeric()) {
        let bytes = part.as_bytes();
        for (at, byte) in bytes.iter().enumerate() {
            let opens_word = || {
                !bytes[at - 1].is_ascii_uppercase()
                    || bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase)
            };
            if at == 0 || byte.is_ascii_uppercase() && opens_word() {
                words.push(String::new());
            }
            words.last_mut().expect("a part starts a word").push(byte.to_ascii_lowercase().into());
        }
    }
    words
}
