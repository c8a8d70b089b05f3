//! The rule `collapsed-table`.

use opbook_prose::FlawKind;
use opbook_source::Diagnostic;

use crate::scope::{Context, Subject};
use crate::{Level, Rule};

pub(crate) static RULE: Rule = Rule {
    name: "collapsed-table",
    summary: "aligned columns that Markdown joins into a paragraph",
    level: Level::Deny,
    explanation: r#"
Markdown joins the lines of a paragraph and squeezes their blanks, so columns that line up in the
source become one run of words on the page. The same happens to a table drawn with `+---+`, and to
one that lacks the row of dashes under its header. The fix writes a Markdown table where the first
row is plainly a header, and puts anything else, such as a matrix or a drawing, in a fence.
"#,
    bad: r#"
let description = [{
  Crop    Season
  rye     autumn
  oats    spring
}];
"#,
    good: r#"
let description = [{
  | Crop | Season |
  | ---- | ------ |
  | rye  | autumn |
  | oats | spring |
}];
"#,
    has_fix: true,
    check: Some(check),
};

fn check(cx: &Context<'_>, subject: &Subject<'_>, found: &mut Vec<Diagnostic>) {
    for doc in subject.blocks() {
        for flaw in doc.prose.flaws() {
            let (message, help) = match flaw.kind {
                FlawKind::AlignedColumns => (
                    "these aligned lines render as one paragraph",
                    "write a Markdown table, or put them in a fence",
                ),
                FlawKind::Drawing => {
                    ("these aligned lines render as one paragraph", "put them in a fence")
                }
                FlawKind::MissingDelimiterRow => (
                    "these rows render as one paragraph",
                    "put a row such as `|---|---|` under the header",
                ),
                _ => continue,
            };
            let finding = doc
                .finding(flaw.range.clone(), message)
                .with_label("Markdown joins them")
                .with_help(help);
            found.push(doc.mendable(cx, finding, "turn them into a table", flaw));
        }
    }
}
