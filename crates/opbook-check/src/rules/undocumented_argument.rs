//! The rule `undocumented-argument`.

use opbook_prose::undocumented_arguments;
use opbook_source::Diagnostic;

use crate::scope::{Context, Subject, finding};
use crate::{Level, Rule};

pub(crate) static RULE: Rule = Rule {
    name: "undocumented-argument",
    summary: "an argument that nothing describes",
    level: Level::Note,
    explanation: r#"
An operand, attribute or property counts as documented if it has a text of its own, as in
`Arg<I32, "rows to sow">`, or if the op's summary or description names it outside a fence.
"#,
    bad: r#"
let arguments = (ins AnyType:$seed, I32Attr:$depth);
let description = [{
  Sows `seed`.
}];
"#,
    good: r#"
let arguments = (ins AnyType:$seed, I32Attr:$depth);
let description = [{
  Sows `seed`, `depth` centimetres deep.
}];
"#,
    has_fix: false,
    check: Some(check),
};

fn check(_: &Context<'_>, subject: &Subject<'_>, found: &mut Vec<Diagnostic>) {
    let Some(op) = subject.op() else { return };
    for slot in undocumented_arguments(op, &subject.description().prose) {
        let finding = finding(
            slot.span,
            format!("`{}` does not describe its argument `{}`", op.name, slot.name),
        );
        found.push(
            finding.with_help(
                "name it in the description, or wrap its constraint in `Arg<…, \"text\">`",
            ),
        );
    }
}
