//! `// expected-error @below {{message}}`, as MLIR's `--verify-diagnostics` reads it.

use std::ops::Range;

const DESIGNATOR: &str = "expected-error";

/// One `expected-error` comment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expectation<'t> {
    /// What stands between `{{` and `}}`; `None` if the comment has no such part.
    pub message: Option<&'t str>,
    /// Whether it is `expected-error-re`, in whose message `{{…}}` holds a regular expression.
    pub is_pattern: bool,
    /// The bytes from `expected-error` to the end of the comment.
    pub range: Range<usize>,
    /// The comment's own line, counted from 0.
    pub line: usize,
    pub place: Place,
}

/// Where an error is expected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// The comment has no `@`.
    OwnLine,
    /// `@below`
    Below,
    /// `@above`
    Above,
    /// `@+2` or `@-1`
    Offset(isize),
    /// `@unknown`: anywhere.
    Unknown,
    /// Other words stand where the place belongs.
    Malformed,
}

/// The `expected-error` comments of `text`, in order.
pub fn expectations(text: &str) -> Vec<Expectation<'_>> {
    if !text.contains(DESIGNATOR) {
        return Vec::new();
    }
    let (mut line, mut counted) = (0, 0);
    let read = |comment: Range<usize>| {
        let start = comment.start + text[comment.clone()].find(DESIGNATOR)?;
        line += text[counted..start].matches('\n').count();
        counted = start;
        let written = text[start..comment.end].trim_end();
        let rest = &written[DESIGNATOR.len()..];
        let (head, message) = match rest.split_once("{{") {
            Some((head, tail)) => (head, tail.rsplit_once("}}").map(|(message, _)| message)),
            None => (rest, None),
        };
        let place = match head.trim_start_matches("-re").trim().strip_prefix('@').map(str::trim) {
            None if head.trim_start_matches("-re").trim().is_empty() => Place::OwnLine,
            None => Place::Malformed,
            Some("below") => Place::Below,
            Some("above") => Place::Above,
            Some("unknown") => Place::Unknown,
            Some(offset) => offset.parse().map_or(Place::Malformed, Place::Offset),
        };
        let range = start..start + written.len();
        Some(Expectation { message, is_pattern: head.starts_with("-re"), range, line, place })
    };
    crate::lex(text).1.into_iter().filter_map(read).collect()
}

impl Expectation<'_> {
    /// Whether an error with this message is the one expected.
    pub fn matches(&self, message: &str) -> bool {
        let wanted = self.message.unwrap_or_default();
        if !self.is_pattern {
            return message.contains(wanted);
        }
        let piece = |piece: &str| match piece.split_once("}}") {
            Some((pattern, literal)) => format!("(?:{pattern}){}", regex_lite::escape(literal)),
            None => regex_lite::escape(piece),
        };
        let pattern: String = wanted.split("{{").map(piece).collect();
        regex_lite::Regex::new(&pattern).is_ok_and(|pattern| pattern.is_match(message))
    }

    /// The line, counted from 0, on which the error is expected; `None` if no line is named.
    /// `lines` are those of the text. `@below` and `@above` pass over those that `is_skipped`.
    pub fn target(&self, lines: &[&str], is_skipped: impl Fn(&str) -> bool) -> Option<usize> {
        let counts = |&line: &usize| !is_skipped(lines[line]);
        match self.place {
            Place::OwnLine => Some(self.line),
            Place::Below => (self.line + 1..lines.len()).find(counts),
            Place::Above => (0..self.line).rev().find(counts),
            Place::Offset(offset) => Some(self.line.saturating_add_signed(offset)),
            Place::Unknown | Place::Malformed => None,
        }
    }
}
