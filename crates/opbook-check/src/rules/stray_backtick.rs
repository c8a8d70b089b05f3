//! The rule `stray-backtick`.

use std::ops::Range;

use opbook_prose::{Closing, Inline, InlineKind, Run};
use opbook_source::Diagnostic;

use crate::scope::{Context, Role, Subject};
use crate::{Level, Rule};

pub(crate) static RULE: Rule = Rule {
    name: "stray-backtick",
    summary: "a backtick without a partner",
    level: Level::Warn,
    explanation: r#"
A backtick that is left over shows on the page, and often pairs up with the next one, so that the
words between two names are set as code and the names are not. To show a backtick, write `` \` ``.
"#,
    bad: r#"
let description = [{
  Sows `seed into `field`.
}];
"#,
    good: r#"
let description = [{
  Sows `seed` into `field`.
}];
"#,
    has_fix: false,
    check: Some(check),
};

fn check(_: &Context<'_>, subject: &Subject<'_>, found: &mut Vec<Diagnostic>) {
    // The help of a pass's option is printed as it is, and is no Markdown.
    for doc in subject.docs.iter().filter(|doc| doc.role != Role::Help) {
        // A summary with just one may well mean it, as in Verilog's `include.
        let fewest = if doc.role == Role::Summary { 2 } else { 1 };
        if doc.text().matches('`').count() < fewest {
            continue;
        }
        if doc.prose.fences().iter().any(|fence| fence.closing != Closing::Closed) {
            continue;
        }
        for range in doc.prose.runs().iter().filter_map(|run| stray(doc.text(), run)) {
            let finding = doc.finding(range, "this backtick has no partner");
            found.push(finding.with_help("close the code span, or write `\\`` to show a backtick"));
        }
    }
}

/// The backtick that is most likely the odd one, if `run` has one left over.
fn stray(text: &str, run: &Run) -> Option<Range<usize>> {
    let of_kind = |kind| run.inlines.iter().filter(move |inline: &&Inline| inline.kind == kind);
    let left_over = of_kind(InlineKind::Text).find_map(|inline| {
        let ticks =
            text[inline.range.clone()].match_indices('`').map(|(at, _)| inline.range.start + at);
        ticks.into_iter().find(|&at| !text[..at].ends_with('\\'))
    })?;
    // After the odd one, every span opens where it should close.
    let is_inside_out = |span: &&Inline| {
        let inner = text[span.range.clone()].trim_matches('`');
        span.range.start < left_over
            && (inner.starts_with([' ', '\n', ',', '.']) || inner.ends_with([' ', '\n', '(']))
    };
    let start =
        of_kind(InlineKind::Code).find(is_inside_out).map_or(left_over, |span| span.range.start);
    Some(start..text.len() - text[start..].trim_start_matches('`').len())
}
