//! The rule `stale-lowering`. Its findings come from the step over all examples.

use crate::{Level, Rule};

pub(crate) static RULE: Rule = Rule {
    name: "stale-lowering",
    summary: "an `after` block that is not what its pipeline makes of the example before it",
    level: Level::Deny,
    explanation: r#"
Either the lowering has changed by accident, or the documentation is behind. The finding shows the
difference, and `opbook check --bless` rewrites the block. The project's own tool judges, so without
`--opt` the block is unchecked.
"#,
    bad: "",
    good: "",
    has_fix: false,
    check: None,
};
