//! The rule `unknown-fence-word`. Its findings come from the step over all examples.

use crate::{Level, Rule};

pub(crate) static RULE: Rule = Rule {
    name: "unknown-fence-word",
    summary: "a word after `mlir` that opbook does not know, or that contradicts another",
    level: Level::Deny,
    explanation: r#"
A misspelt word would quietly ask for less than its author meant. Options for site generators, in
braces or such as `title="…"`, are left alone.
"#,
    bad: r#"
let description = [{
  ```mlir ingore
  farm.sow <your field>
  ```
}];
"#,
    good: r#"
let description = [{
  ```mlir ignore
  farm.sow <your field>
  ```
}];
"#,
    has_fix: true,
    check: None,
};
