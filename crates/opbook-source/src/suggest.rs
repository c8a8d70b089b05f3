//! "Did you mean" suggestions.

/// The candidate that `name` is most likely a slip for, if any is close enough.
///
/// Case is ignored. Ties go to the first in alphabetical order, so hash order never shows.
pub fn nearest<'c>(name: &str, candidates: impl IntoIterator<Item = &'c str>) -> Option<&'c str> {
    let wanted = name.to_lowercase();
    let allowed = (name.len() / 3).clamp(1, 5);
    let own = signs(name);
    // An edit adds one sign at most, and removes one at most.
    let may_be_near = |other: u128| {
        (own & !other).count_ones().max((other & !own).count_ones()) as usize <= allowed
    };
    candidates
        .into_iter()
        .filter(|candidate| *candidate != name && candidate.len().abs_diff(name.len()) <= allowed)
        .filter(|candidate| may_be_near(signs(candidate)))
        .map(|candidate| (strsim::osa_distance(&wanted, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= allowed && distance < name.len())
        .min()
        .map(|(_, candidate)| candidate)
}

/// A bit for each ASCII sign that `text` has, in either case.
fn signs(text: &str) -> u128 {
    text.bytes().filter(u8::is_ascii).fold(0, |set, byte| set | 1 << byte.to_ascii_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggests_only_near_names() {
        assert_eq!(nearest("tosa.pda", ["tosa.add", "tosa.pad"]), Some("tosa.pad"));
        assert_eq!(nearest("walrus", ["tosa.pad"]), None);
        assert_eq!(nearest("Wheat", ["cheap", "wheel", "CHEAT"]), Some("CHEAT"));
        assert_eq!(nearest("x", ["y"]), None);
    }
}
