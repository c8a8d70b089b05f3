//! Comments that look like assertions, and that nothing checks.

use std::ops::Range;

use opbook_syntax::{FenceMode, Kind, contents_comments, looks_like_assertion};

use super::Case;
use crate::{Outcome, Problem, ProblemKind, Reason};

/// Reports each such comment of an `ok` example, which is then not complete.
pub(super) fn report_unchecked(case: &Case, outcome: &mut Outcome) {
    let outline = &case.fragment.outline;
    let may_claim = outline.text.contains("==") || outline.text.contains("expected-");
    if !outcome.is_ok() || !may_claim {
        return;
    }
    let is_run = case.example.mode == FenceMode::Run;
    let is_invalid = matches!(case.example.mode, FenceMode::Invalid { .. });
    let contents = if is_run { contents_comments(outline.text) } else { Vec::new() };
    let is_result = |name: &str| {
        let mut results = outline.statements.ids().flat_map(|id| outline.results(id));
        results.any(|token| &outline.word(token)[1..] == name)
    };
    let is_value = |name: &str| {
        let mut values = outline.tokens.ids().filter(|&it| outline.kind(it) == Some(Kind::Value));
        values.any(|token| &outline.word(token)[1..] == name)
    };
    let problem = |comment: &Range<usize>| {
        let text = &outline.text[comment.clone()];
        let read = contents.iter().find(|it| comment.contains(&it.name_range.start));
        let (kind, help) = match (read, looks_like_assertion(text)) {
            (Some(read), _) if !read.is_assertion && is_result(&read.name[1..]) => {
                (ProblemKind::MalformedAssertion, format!("write `// {} == …`", read.name))
            }
            (Some(_), _) => return None,
            (None, Some(name)) if is_run && is_value(name) => {
                (ProblemKind::MalformedAssertion, format!("start the comment with `// %{name} ==`"))
            }
            (None, Some(name)) if is_result(name) && !contents_comments(text).is_empty() => {
                (ProblemKind::UncheckedClaim, "mark the fence `run`".into())
            }
            _ if text.contains("expected-error") && !is_invalid => {
                (ProblemKind::UncheckedClaim, "mark the fence `invalid`".into())
            }
            _ if ["expected-warning", "expected-note", "expected-remark"]
                .iter()
                .any(|it| text.contains(it)) =>
            {
                (ProblemKind::UncheckedClaim, "only `expected-error` is compared".into())
            }
            _ => return None,
        };
        let message = "this comment looks like an assertion, but is not checked";
        Some((Problem::new(kind, comment.clone(), message).with_help(help), text))
    };
    for (problem, comment) in outline.comments.iter().filter_map(problem) {
        outcome.leave_unverified(Reason::Unconfirmed(comment.trim_end().into()));
        outcome.problems.push(problem);
    }
}
