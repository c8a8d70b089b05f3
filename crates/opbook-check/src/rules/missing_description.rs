//! The rule `missing-description`.

use opbook_ods::Definition;
use opbook_source::Diagnostic;

use crate::scope::{Context, Subject, finding};
use crate::{Level, Rule};

pub(crate) static RULE: Rule = Rule {
    name: "missing-description",
    summary: "a definition without a description",
    level: Level::Note,
    explanation: r#"
Dialects, ops, types, attributes, interfaces and passes should say what they are for. An enum, and
an attribute that only wraps one, is described by its cases.
"#,
    bad: r#"
let description = "";
"#,
    good: r#"
let description = [{
  Sows a field.
}];
"#,
    has_fix: false,
    check: Some(check),
};

fn check(_: &Context<'_>, subject: &Subject<'_>, found: &mut Vec<Diagnostic>) {
    let needs_one = match subject.definition {
        None | Some(Definition::Enum(_)) => false,
        Some(Definition::Attribute(it)) => it.enumeration.is_none(),
        Some(_) => true,
    };
    if needs_one && subject.description().text().is_empty() {
        let finding = finding(subject.span(), format!("`{}` has no description", subject.name));
        found.push(finding.with_help("add `let description = [{ … }];`"));
    }
}
