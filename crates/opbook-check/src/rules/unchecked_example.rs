//! The rule `unchecked-example`. Its findings come from the step over all examples.

use crate::{Level, Rule};

pub(crate) static RULE: Rule = Rule {
    name: "unchecked-example",
    summary: "an example, or an assertion in one, that nothing has checked",
    level: Level::Note,
    explanation: r#"
An example is unchecked if opbook can neither pass nor fail it: a statement is cut short by `...`,
its dialect was not found, only C++ can parse it, or the `--opt` tool crashed on it. The finding
gives the reason. It also points at a `// %x == 1` outside a `run` fence, and at an
`expected-error` outside an `invalid` one.

Deny the rule to keep new examples checkable, with a baseline for the old ones. A fence that is
marked `mlir ignore` is not reported.
"#,
    bad: r#"
let description = [{
  ```mlir
  %sum = arith.addi %a, ... : i32
  ```
}];
"#,
    good: r#"
let description = [{
  ```mlir
  %sum = arith.addi %a, %b : i32
  ```
}];
"#,
    has_fix: false,
    check: None,
};
