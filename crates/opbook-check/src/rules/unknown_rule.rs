//! The rule `unknown-rule`.

use crate::{Level, Rule};

pub(crate) static RULE: Rule = Rule {
    name: "unknown-rule",
    summary: "an allow comment that names no rule",
    level: Level::Warn,
    explanation: r#"
`// opbook: allow(rule)` above a definition, or inside it, silences that rule for it. With a
misspelt name it would silence nothing.
"#,
    bad: r#"
// opbook: allow(misspeling)
"#,
    good: r#"
// opbook: allow(misspelling)
"#,
    has_fix: false,
    check: None,
};
