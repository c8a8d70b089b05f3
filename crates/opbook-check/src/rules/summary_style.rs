//! The rule `summary-style`.

use opbook_ods::Definition;
use opbook_prose::Change;
use opbook_source::Diagnostic;

use crate::scope::{Context, Subject};
use crate::{Level, Rule};

pub(crate) static RULE: Rule = Rule {
    name: "summary-style",
    summary: "an op's or pass's summary that is not one capitalised line without a full stop",
    level: Level::Allow,
    explanation: r#"
MLIR's guidelines ask for this form, and its own dialects vary. The summaries of types and
attributes are also parts of error messages, and are left alone.
"#,
    bad: r#"
let summary = "sows a field.";
"#,
    good: r#"
let summary = "Sows a field";
"#,
    has_fix: true,
    check: Some(check),
};

fn check(cx: &Context<'_>, subject: &Subject<'_>, found: &mut Vec<Diagnostic>) {
    let (Some(Definition::Op(_) | Definition::Pass(_)), Some(doc)) =
        (subject.definition, subject.summary())
    else {
        return;
    };
    let text = doc.text().trim_end();
    let first = text.split([' ', '\n']).next().unwrap_or("");
    if !first.is_empty() && first.bytes().all(|byte| byte.is_ascii_lowercase()) {
        let finding = doc.finding(0..first.len(), "this summary does not start with a capital");
        let change = Change::new(0..1, first[..1].to_ascii_uppercase());
        found.push(doc.fixable(cx, finding, "capitalise it", &[change]));
    }
    if text.ends_with('.') && !text.ends_with("..") && !text.ends_with("etc.") {
        let stop = text.len() - 1..text.len();
        let finding = doc.finding(stop.clone(), "this summary ends with a full stop");
        found.push(doc.fixable(cx, finding, "remove it", &[Change::new(stop, "")]));
    }
    if text.contains('\n') {
        let finding = doc.finding(0..text.len(), "this summary has several lines");
        found.push(finding.with_help("move the details to the description"));
    }
}
