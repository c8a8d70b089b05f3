//! The rule `missing-summary`.

use opbook_ods::Definition;
use opbook_source::Diagnostic;

use crate::scope::{Context, Subject, finding};
use crate::{Level, Rule};

pub(crate) static RULE: Rule = Rule {
    name: "missing-summary",
    summary: "an op, type, attribute or pass without a summary",
    level: Level::Note,
    explanation: r#"
The summary is the one line that lists, search results and editors show.
"#,
    bad: r#"
let summary = "";
"#,
    good: r#"
let summary = "Sows a field";
"#,
    has_fix: false,
    check: Some(check),
};

fn check(_: &Context<'_>, subject: &Subject<'_>, found: &mut Vec<Diagnostic>) {
    let Some(
        definition @ (Definition::Op(_)
        | Definition::Type(_)
        | Definition::Attribute(_)
        | Definition::Pass(_)),
    ) = subject.definition
    else {
        return;
    };
    if definition.summary().trim().is_empty() {
        let finding = finding(subject.span(), format!("`{}` has no summary", subject.name));
        found.push(finding.with_help("add `let summary = \"…\";`"));
    }
}
