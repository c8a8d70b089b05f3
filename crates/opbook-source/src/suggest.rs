//! "Did you mean" suggestions.

/// The candidate that `name` is most likely a slip for, if any is close enough.
///
/// Case is ignored. Ties go to the first in alphabetical order, so hash order never shows.
pub fn nearest<'c>(name: &str, candidates: impl IntoIterator<Item = &'c str>) -> Option<&'c str> {
    let wanted = name.to_lowercase();
    let allowed = (name.len() / 3).clamp(1, 5);
    candidates
        .into_iter()
        .filter(|candidate| *candidate != name && candidate.len().abs_diff(name.len()) <= allowed)
        .map(|candidate| (strsim::osa_distance(&wanted, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= allowed && distance < name.len())
        .min()
        .map(|(_, candidate)| candidate)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggests_only_near_names() {
        assert_eq!(nearest("tosa.pda", ["tosa.add", "tosa.pad"]), Some("tosa.pad"));
        assert_eq!(nearest("walrus", ["tosa.pad"]), None);
        assert_eq!(nearest("x", ["y"]), None);
    }
}
