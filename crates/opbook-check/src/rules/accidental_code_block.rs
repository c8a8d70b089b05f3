//! The rule `accidental-code-block`.

use opbook_prose::{FlawKind, MisreadingKind};
use opbook_source::Diagnostic;

use super::indented_fence::with_cause;
use crate::scope::{Context, Subject};
use crate::{Level, Rule};

pub(crate) static RULE: Rule = Rule {
    name: "accidental-code-block",
    summary: "sentences that are indented so far that they render as code",
    level: Level::Warn,
    explanation: r#"
After an empty line, four columns of indentation start a code block: no wrapping, no links, and
the backticks show. It happens when a list or paragraph is indented for looks, and when the first
line starts right after `[{`, since mlir-tblgen only removes the indentation that all lines share.
If code was meant, use a fence.
"#,
    bad: r#"
let description = [{Sows a field.

    The field must be bare.
}];
"#,
    good: r#"
let description = [{
    Sows a field.

    The field must be bare.
}];
"#,
    has_fix: true,
    check: Some(check),
};

fn check(cx: &Context<'_>, subject: &Subject<'_>, found: &mut Vec<Diagnostic>) {
    const MESSAGE: &str = "this text is indented so far that it renders as code";
    for doc in subject.blocks() {
        // All the misreadings of a text have one cause. If it spoils a fence, `indented-fence` reports it.
        let spoils_fence =
            doc.misreadings().iter().any(|it| it.kind == MisreadingKind::OpeningFence);
        let first = doc.misreadings().iter().find(|it| it.kind == MisreadingKind::Paragraph);
        if !spoils_fence && let Some(misreading) = first {
            found.push(with_cause(
                cx,
                doc,
                misreading,
                doc.finding(misreading.range.clone(), MESSAGE),
            ));
        }
        for flaw in doc.prose.flaws().iter().filter(|flaw| flaw.kind == FlawKind::IndentedProse) {
            let help = "indent it by less than four columns, or use a fence if it is code";
            let finding = doc.finding(flaw.range.clone(), MESSAGE).with_help(help);
            found.push(doc.mendable(cx, finding, "remove the indentation", flaw));
        }
    }
}
