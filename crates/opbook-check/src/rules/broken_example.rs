//! The rule `broken-example`. Most of its findings come from the step over all examples.

use opbook_source::Diagnostic;

use crate::scope::{Context, Subject};
use crate::{Level, Rule};

pub(crate) static RULE: Rule = Rule {
    name: "broken-example",
    summary: "an example that is wrong wherever it might stand",
    level: Level::Deny,
    explanation: r#"
An example may use values, blocks, symbols and aliases that it never defines, leave out its parent,
and elide with `...`: none of that is held against it. Mark a fence `mlir invalid` if it is wrong on
purpose, and `mlir ignore` if it is only a sketch. A fence with `from=` is reported if the test or
the function that it names is gone.

Each statement at fault gets an error. The first has the fix, if small edits make the whole example
pass: a safe one where they are the only reading and add nothing, and else an unsafe one.

The finding is only a warning for a property in `<{…}>` that the op does not have, which MLIR drops
without a word. It is also one where opbook's own code for an op objects, and that code has not been
tested against the project's release of LLVM. `--opt` settles it.
"#,
    bad: r#"
let description = [{
  ```mlir
  %sum = arith.addf %a %b : f32
  ```
}];
"#,
    good: r#"
let description = [{
  ```mlir
  %sum = arith.addf %a, %b : f32
  ```
}];
"#,
    has_fix: true,
    check: Some(check),
};

fn check(_: &Context<'_>, subject: &Subject<'_>, found: &mut Vec<Diagnostic>) {
    let doc = subject.description();
    found.extend(doc.unfilled.iter().map(|(opening, why)| doc.finding(opening.clone(), why)));
}
