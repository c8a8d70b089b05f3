//! `--verify-diagnostics`: holding errors against `// expected-error {{…}}` comments.

use opbook_source::Diagnostic;
use opbook_syntax::{Expectation, Place};

use super::Part;

/// What remains to report: errors that nothing expects, and expectations that nothing meets.
pub(super) fn check(part: &Part<'_>, found: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let (errors, mut remaining): (Vec<_>, Vec<_>) =
        found.into_iter().partition(Diagnostic::is_error);
    let first_line = part.file.line(part.range.start as u32);
    let mut open = opbook_syntax::expectations(part.text());
    open.retain(|it| it.message.is_some() && it.place != Place::Malformed);
    let lines: Vec<&str> = part.text().lines().collect();
    let mut any_met = false;
    for error in errors {
        let line = error.span.map(|span| part.file.line(span.range().start as u32) - first_line);
        let meets = |it: &Expectation<'_>| {
            let target = it.target(&lines, is_expectation);
            (target.is_none() || target == line) && it.matches(&error.message)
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
        let message =
            format!("expected error \"{}\" was not produced", it.message.unwrap_or_default());
        Diagnostic::error("", part.span(it.range), message)
    }));
    remaining
}

/// `@below` and `@above` pass over such lines.
fn is_expectation(line: &str) -> bool {
    line.trim_start().strip_prefix("//").is_some_and(|it| it.trim_start().starts_with("expected-"))
}
