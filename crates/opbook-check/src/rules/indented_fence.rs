//! The rule `indented-fence`.

use opbook_prose::{Misreading, MisreadingKind};
use opbook_source::Diagnostic;

use crate::scope::{Context, Doc, Subject};
use crate::{Level, Rule};

pub(crate) static RULE: Rule = Rule {
    name: "indented-fence",
    summary: "a fence that indentation keeps from being one",
    level: Level::Deny,
    explanation: r#"
A fence that is indented by four columns or more is no fence: the page shows the backticks, and
may join the code into a paragraph. mlir-tblgen only removes the indentation that all lines of a
description share, so one line that starts right after `[{`, or sticks out to the left, is enough
to cause this. opbook's own pages mend it, and the block is still checked as an example.
"#,
    bad: r#"
let description = [{Sows these:
    ```text
    rye, oats
    ```
}];
"#,
    good: r#"
let description = [{
    Sows these:
    ```text
    rye, oats
    ```
}];
"#,
    has_fix: true,
    check: Some(check),
};

fn check(cx: &Context<'_>, subject: &Subject<'_>, found: &mut Vec<Diagnostic>) {
    for doc in subject.blocks() {
        let mut last_culprit = None;
        for misreading in doc.misreadings() {
            let (message, label) = match misreading.kind {
                MisreadingKind::OpeningFence => {
                    ("this fence is indented too far to be one", "the page shows these backticks")
                }
                MisreadingKind::ClosingFence => {
                    ("this fence is indented too far to close its block", "the block runs on")
                }
                MisreadingKind::FenceContent => {
                    ("this line is indented less than its fence's list item", "the block ends here")
                }
                MisreadingKind::Paragraph => continue,
            };
            // One line that spoils several fences is one fault.
            if misreading.culprit.is_none() || last_culprit != misreading.culprit {
                let finding = doc.finding(misreading.range.clone(), message).with_label(label);
                found.push(with_cause(cx, doc, misreading, finding));
            }
            last_culprit = misreading.culprit;
        }
    }
}

/// `finding` with the line to blame, and the fix that aligns the whole description.
pub(super) fn with_cause(
    cx: &Context<'_>,
    doc: &Doc,
    misreading: &Misreading,
    finding: Diagnostic,
) -> Diagnostic {
    let finding = match misreading.culprit {
        Some(span) => finding
            .with_related(span, "this line sets the margin")
            .with_help("mlir-tblgen only removes the indentation that all lines share: start them in one column"),
        None => finding.with_help("align it with the text around it"),
    };
    // The edits cover the whole description, so only the first finding of each rule has them.
    let is_paragraph = |it: &Misreading| it.kind == MisreadingKind::Paragraph;
    let first = doc.misreadings().iter().find(|it| is_paragraph(it) == is_paragraph(misreading));
    match (first == Some(misreading)).then(|| doc.prose.reindent(cx.sources)).flatten() {
        Some(edits) => finding.with_fix("align the description's lines", edits),
        None => finding,
    }
}
