//! The rule `stale-baseline`.

use crate::{Level, Rule};

pub(crate) static RULE: Rule = Rule {
    name: "stale-baseline",
    summary: "a line of the baseline that is no longer needed",
    level: Level::Note,
    explanation: r#"
The finding that the line accepts has been mended, or its definition is gone. Left in place, the
line would let the same fault come back unseen. `opbook check --write-baseline` removes it. Deny
this rule to make the baseline only ever shrink.
"#,
    bad: "",
    good: "",
    has_fix: false,
    check: None,
};
