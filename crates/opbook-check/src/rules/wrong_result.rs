//! The rule `wrong-result`. Its findings come from the step over all examples.

use crate::{Level, Rule};

pub(crate) static RULE: Rule = Rule {
    name: "wrong-result",
    summary: "a `==` comment that does not hold when its `run` example is executed",
    level: Level::Deny,
    explanation: r#"
`opbook check --bless` writes the result that was computed. Floats of 32 bits and more may differ by
four units in the last place, as mathematical libraries do.
"#,
    bad: r#"
let description = [{
  ```mlir run
  // %a = 2
  %square = arith.muli %a, %a : i32
  // %square == 5
  ```
}];
"#,
    good: r#"
let description = [{
  ```mlir run
  // %a = 2
  %square = arith.muli %a, %a : i32
  // %square == 4
  ```
}];
"#,
    has_fix: false,
    check: None,
};
