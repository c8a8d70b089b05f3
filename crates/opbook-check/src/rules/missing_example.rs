//! The rule `missing-example`.

use opbook_prose::Fence;
use opbook_source::Diagnostic;

use crate::scope::{Context, Subject, finding};
use crate::{Level, Rule};

pub(crate) static RULE: Rule = Rule {
    name: "missing-example",
    summary: "an op without an example",
    level: Level::Note,
    explanation: r#"
An example shows the syntax faster than a grammar does. `opbook example OP` writes one to start from.
"#,
    bad: r#"
let description = [{
  Sows a field.
}];
"#,
    good: r#"
let description = [{
  Sows a field.

  ```mlir
  "farm.sow"() : () -> ()
  ```
}];
"#,
    has_fix: false,
    check: Some(check),
};

fn check(_: &Context<'_>, subject: &Subject<'_>, found: &mut Vec<Diagnostic>) {
    let Some(op) = subject.op() else { return };
    let is_example = |fence: &Fence| {
        fence.looks_like_mlir() || fence.language.is_empty() && fence.content.contains(&op.name)
    };
    if !subject.description().prose.fences().iter().any(is_example) {
        let finding = finding(subject.span(), format!("`{}` has no example", op.name));
        found.push(finding.with_help(format!("`opbook example {}` writes one", op.name)));
    }
}
