//! `--verify-diagnostics`: holding errors against `// expected-error {{…}}` comments.

use std::ops::Range;

use opbook_source::Diagnostic;
use regex_lite::Regex;

use super::Part;

const DESIGNATOR: &str = "expected-error";

struct Expectation<'t> {
    /// The line of the part, from 0; `None` for `@unknown`.
    line: Option<usize>,
    text: &'t str,
    is_pattern: bool,
    range: Range<usize>,
}

/// What remains to report: errors that nothing expects, and expectations that nothing meets.
pub(super) fn check(part: &Part<'_>, found: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let (errors, mut remaining): (Vec<_>, Vec<_>) =
        found.into_iter().partition(Diagnostic::is_error);
    let first_line = part.file.line(part.range.start as u32);
    let mut open = expectations(part.text());
    let mut any_met = false;
    for error in errors {
        let line = error.span.map(|span| part.file.line(span.range().start as u32) - first_line);
        let meets = |it: &Expectation<'_>| {
            (it.line.is_none() || it.line == line) && it.matches(&error.message)
        };
        match open.iter().position(meets) {
            Some(position) => {
                open.remove(position);
                any_met = true;
            }
            // mlir-opt stops at a function's first fault, so its tests never name the others.
            None if any_met => {}
            None => {
                let mut error = error;
                error.message.insert_str(0, "unexpected error: ");
                remaining.push(error);
            }
        }
    }
    remaining.extend(open.into_iter().map(|it| {
        Diagnostic::error(
            "",
            part.span(it.range),
            format!("expected error \"{}\" was not produced", it.text),
        )
    }));
    remaining
}

fn expectations(text: &str) -> Vec<Expectation<'_>> {
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let is_code = |&line: &usize| {
        !lines[line]
            .trim_start()
            .strip_prefix("//")
            .is_some_and(|it| it.trim_start().starts_with("expected-"))
    };
    let mut end = 0;
    let read = |(number, line): (usize, &&str)| {
        end += line.len();
        let start = end - line.len() + line.find(DESIGNATOR)?;
        let written = text[start..end].trim_end();
        let (head, rest) = written[DESIGNATOR.len()..].split_once("{{")?;
        let place = head.trim_start_matches("-re").trim();
        let line = match place {
            "" => Some(number),
            "@unknown" => None,
            "@below" => (number + 1..lines.len()).find(is_code),
            "@above" => (0..number).rev().find(is_code),
            _ => Some(number.saturating_add_signed(place.strip_prefix('@')?.parse().ok()?)),
        };
        let (text, is_pattern) = (rest.strip_suffix("}}")?, head.starts_with("-re"));
        Some(Expectation { line, text, is_pattern, range: start..start + written.len() })
    };
    lines.iter().enumerate().filter_map(read).collect()
}

impl Expectation<'_> {
    /// In a pattern, what stands in an inner `{{…}}` is a regular expression.
    fn matches(&self, message: &str) -> bool {
        if !self.is_pattern {
            return message.contains(self.text);
        }
        let piece = |piece: &str| match piece.split_once("}}") {
            Some((pattern, literal)) => format!("(?:{pattern}){}", regex_lite::escape(literal)),
            None => regex_lite::escape(piece),
        };
        let pattern: String = self.text.split("{{").map(piece).collect();
        Regex::new(&pattern).is_ok_and(|pattern| pattern.is_match(message))
    }
}
