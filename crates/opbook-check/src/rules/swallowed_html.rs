//! The rule `swallowed-html`.

use opbook_prose::FlawKind;
use opbook_source::Diagnostic;

use crate::scope::{Context, Subject};
use crate::{Level, Rule};

pub(crate) static RULE: Rule = Rule {
    name: "swallowed-html",
    summary: "words in angle brackets that are taken for HTML",
    level: Level::Deny,
    explanation: r#"
Markdown passes anything that looks like a tag to the browser, which shows nothing for it:
`memref<f32>` reads "memref". Put it in backticks, or write `\<`. Deliberate HTML passes: an
element with an end tag or with attributes, `<br>`, and comments.
"#,
    bad: r#"
let description = [{
  Sows into a memref<f32>, up to <row count> rows.
}];
"#,
    good: r#"
let description = [{
  Sows into a `memref<f32>`, up to \<row count> rows.
}];
"#,
    has_fix: true,
    check: Some(check),
};

fn check(cx: &Context<'_>, subject: &Subject<'_>, found: &mut Vec<Diagnostic>) {
    for doc in subject.markdown() {
        for flaw in doc.prose.flaws() {
            let (message, label) = match flaw.kind {
                FlawKind::SwallowedTag => (
                    "these angle brackets are taken for an HTML tag",
                    "this vanishes from the page",
                ),
                FlawKind::AccidentalLink => (
                    "these angle brackets are taken for a link",
                    "the brackets vanish from the page",
                ),
                FlawKind::UnclosedComment => {
                    ("this comment is never closed", "all that follows vanishes from the page")
                }
                _ => continue,
            };
            let help = match flaw.kind {
                FlawKind::UnclosedComment => "end it with `-->`",
                _ => "put the text in backticks, or write `\\<`",
            };
            let finding =
                doc.finding(flaw.range.clone(), message).with_label(label).with_help(help);
            found.push(doc.mendable(cx, finding, "keep the angle brackets as text", flaw));
        }
    }
}
