//! The rule `ragged-table`.

use opbook_prose::FlawKind;
use opbook_source::Diagnostic;

use crate::scope::{Context, Subject};
use crate::{Level, Rule};

pub(crate) static RULE: Rule = Rule {
    name: "ragged-table",
    summary: "table rows that do not match their header",
    level: Level::Deny,
    explanation: r#"
A row's cells beyond those of the header are dropped without a trace. The usual cause is a `|` in
a cell, which ends the cell even inside backticks: write `\|`. If the row of dashes has another
number of cells than the header, there is no table at all. Short rows lose nothing, and pass.
"#,
    bad: r#"
let description = [{
  | Flags | Meaning |
  |---|---|
  | `wet|dry` | any soil |
}];
"#,
    good: r#"
let description = [{
  | Flags | Meaning |
  |---|---|
  | `wet\|dry` | any soil |
}];
"#,
    has_fix: true,
    check: Some(check),
};

fn check(cx: &Context<'_>, subject: &Subject<'_>, found: &mut Vec<Diagnostic>) {
    for doc in subject.blocks() {
        for flaw in doc.prose.flaws() {
            let (finding, title) = match flaw.kind {
                FlawKind::SurplusCells { header, row } => {
                    let message =
                        format!("this row has {row} cells, but its table has {header} columns");
                    let finding =
                        doc.finding(flaw.range.clone(), message).with_label("this is dropped");
                    (
                        finding.with_help("write a `|` in a cell as `\\|`, or add a column"),
                        "escape the pipes in code",
                    )
                }
                FlawKind::MismatchedDelimiterRow { header, delimiter } => {
                    let message = format!(
                        "the header has {header} cells, but the row of dashes has {delimiter}"
                    );
                    let finding = doc
                        .finding(flaw.range.clone(), message)
                        .with_label("this renders as one paragraph");
                    (
                        finding.with_help("give both the same number of cells"),
                        "match the dashes to the header",
                    )
                }
                _ => continue,
            };
            found.push(doc.mendable(cx, finding, title, flaw));
        }
    }
}
