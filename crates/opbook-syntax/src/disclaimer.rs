//! Whether a comment says that the statement beside it is not meant to be valid.

/// What can be said of a statement after "is", or alone.
const VERDICTS: [&str; 22] = [
    "invalid",
    "illegal",
    "incorrect",
    "wrong",
    "malformed",
    "ill formed",
    "forbidden",
    "disallowed",
    "unsupported",
    "rejected",
    "hypothetical",
    "error",
    "an error",
    "not allowed",
    "not permitted",
    "not valid",
    "not a valid",
    "not legal",
    "not ok",
    "not supported",
    "not yet supported",
    "not currently supported",
];

/// What says so wherever it stands.
const MARKS: [&str; 9] = [
    "expected error",
    "pseudocode",
    "pseudo code",
    "pseudo ir",
    "pseudo mlir",
    "pseudo syntax",
    "fails to verify",
    "fail to verify",
    "not verify",
];

const VERBS: &str = "is are be s";
const ADVERBS: &str = "also now still currently thus therefore a an";
const CONDITIONS: &str = "if when whenever unless whether where that which";

/// What may follow a verdict that opens a clause: "Invalid use", but not "Invalid lanes are zero".
const SEQUELS: &str =
    "example examples ir mlir code syntax use usage form case op because since as due in here to";

/// True for "This is not allowed" and "error: two results". False for "Invalidate the cache line"
/// and "Returns zero if the index is invalid".
pub fn says_invalid(comment: &str) -> bool {
    let comment = comment.to_lowercase();
    comment.split([',', ';', ':', '.', '(', ')', '!']).any(|clause| {
        let words = clause.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        is_disclaimer(&words.collect::<Vec<_>>())
    })
}

fn is_disclaimer(words: &[&str]) -> bool {
    let is_among = |list: &str, word: &str| list.split(' ').any(|it| it == word);
    let after = |at: usize, phrase: &str| {
        let length = phrase.split(' ').count();
        let is_there = words[at..].iter().copied().take(length).eq(phrase.split(' '));
        is_there.then_some(at + length)
    };
    for at in 0..words.len() {
        if is_among(CONDITIONS, words[at]) && at > 0 && words[at - 1] != "note" || words[0] == "if"
        {
            return false;
        }
        if MARKS.iter().any(|mark| after(at, mark).is_some()) {
            return true;
        }
        let Some(end) = VERDICTS.iter().find_map(|verdict| after(at, verdict)) else { continue };
        let said = match words[..at].iter().rfind(|word| !is_among(ADVERBS, word)) {
            Some(before) => is_among(VERBS, before),
            None => words.get(end).is_none_or(|next| is_among(SEQUELS, next)),
        };
        if said {
            return true;
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::says_invalid;

    #[test]
    fn only_a_verdict_on_the_statement_counts() {
        for comment in [
            "// This is not allowed:",
            "// Invalid",
            "// error: the types differ",
            "// Mixing ranks is also illegal.",
            "// Note that this is an invalid use",
            "// expected-error @below {{x}}",
            "// In pseudo-code:",
            "// Two results (not supported)",
        ] {
            assert!(says_invalid(comment), "{comment}");
        }
        for comment in [
            "// Invalidate the cache line.",
            "// Seed the pseudo-random generator.",
            "// Returns poison for invalid input.",
            "// Returns zero if the index is invalid",
            "// Invalid lanes read as zero.",
            "// Emits an error at run time.",
        ] {
            assert!(!says_invalid(comment), "{comment}");
        }
    }
}
