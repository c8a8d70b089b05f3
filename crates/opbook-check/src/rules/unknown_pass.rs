//! The rule `unknown-pass`. Its findings come from the step over all examples.

use crate::{Level, Rule};

pub(crate) static RULE: Rule = Rule {
    name: "unknown-pass",
    summary: "a pipeline that names a pass or an option which its judge does not have",
    level: Level::Deny,
    explanation: r#"
The pass was renamed or removed, so the block after `after=` or `under=` no longer shows anything
that a reader can reproduce.
"#,
    bad: "",
    good: "",
    has_fix: false,
    check: None,
};
