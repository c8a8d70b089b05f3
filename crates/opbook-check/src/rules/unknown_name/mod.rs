//! The rule `unknown-name`.

mod definitions;
mod passes;

use opbook_prose::Change;
use opbook_source::{Diagnostic, Safety};

use crate::scope::{Context, Doc, Subject};
use crate::words::{Token, sentences};
use crate::{Level, Rule};

pub(crate) static RULE: Rule = Rule {
    name: "unknown-name",
    summary: "an op, type, attribute, pass or pass option that the prose names, and that does not exist",
    level: Level::Warn,
    explanation: r#"
A name such as `farm.sow` is reported if its dialect has nothing of that name, and either has a name
that is nearly the same or the text treats it as an op. A type is reported if ODS defines all the types
of its dialect. A pass is reported if its name is nearly that of another, and an option if it
follows a pass that lacks it, as in `--farm-plough=depth=2`.

Many dotted names are no definitions, and pass: discardable attributes, intrinsics, a family such as
`farm.reap_*`, and whatever a sentence only imagines or remembers ("would", "formerly"). The fix is
safe where the names differ by one letter or by their punctuation.
"#,
    bad: r#"
let description = [{
  Sows what `farm.raep` will cut.
}];
"#,
    good: r#"
let description = [{
  Sows what `farm.reap` will cut.
}];
"#,
    has_fix: true,
    check: Some(check),
};

/// Words by which a sentence speaks of what does not exist, or no longer does.
const UNREAL: &[&str] = &[
    "would",
    "could",
    "might",
    "future",
    "hypothetical",
    "imagine",
    "suppose",
    "proposed",
    "propose",
    "planned",
    "todo",
    "formerly",
    "previously",
    "originally",
    "renamed",
    "removed",
    "deprecated",
    "legacy",
    "longer",
    "exist",
    "existed",
    "yet",
    "instead",
    "separate",
    "alternatively",
];

fn check(cx: &Context<'_>, subject: &Subject<'_>, found: &mut Vec<Diagnostic>) {
    for doc in &subject.docs {
        for run in doc.prose.runs().iter().filter(|it| may_hold_name(&doc.text()[it.range.clone()]))
        {
            let tokens = crate::words::tokens(doc.text(), run);
            for sentence in sentences(&tokens) {
                let place = Sentence { doc, tokens: sentence };
                definitions::check(cx, subject, &place, found);
                passes::check(cx, &place, found);
            }
        }
    }
}

/// Whether a dot or a hyphen stands inside a word.
fn may_hold_name(text: &str) -> bool {
    text.as_bytes()
        .windows(2)
        .any(|pair| matches!(pair[0], b'.' | b'-') && pair[1].is_ascii_alphabetic())
}

struct Sentence<'a> {
    doc: &'a Doc,
    tokens: &'a [Token<'a>],
}

impl Sentence<'_> {
    fn is_unreal(&self) -> bool {
        self.tokens.iter().any(|token| token.is_any(UNREAL))
    }

    /// `finding` with the fix that writes `meant` for the `written` at `start`.
    fn suggesting(
        &self,
        cx: &Context<'_>,
        finding: Diagnostic,
        (start, written): (usize, &str),
        (meant, safety): (&str, Safety),
    ) -> Diagnostic {
        let finding = finding.with_help(format!("did you mean `{meant}`?"));
        let change = Change::new(start..start + written.len(), meant);
        self.doc.with_changes(cx, finding, &format!("write `{meant}`"), &[change], safety)
    }
}
