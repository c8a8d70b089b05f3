//! The rule `unsafe-pipeline`. Its findings come from the step over all examples.

use crate::{Level, Rule};

pub(crate) static RULE: Rule = Rule {
    name: "unsafe-pipeline",
    summary: "a pipeline that might lead the `--opt` tool to a file",
    level: Level::Deny,
    explanation: r#"
Some passes write files or load code, and documentation must not be able to ask for that. So an
option that could be a path is refused, and so is a string in the example that is an absolute or
climbing path. List a pass under `trusted-passes` in `opbook.toml` to let it have them.
"#,
    bad: "",
    good: "",
    has_fix: false,
    check: None,
};
