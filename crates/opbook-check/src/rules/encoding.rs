//! The rule `encoding`.

use crate::{Level, Rule};

pub(crate) static RULE: Rule = Rule {
    name: "encoding",
    summary: "bytes that are not UTF-8",
    level: Level::Warn,
    explanation: r#"
Such a file was usually saved as Latin-1. It is still read, pages show U+FFFD for those bytes, and
`--fix` leaves them as they are. UTF-16 with its byte-order mark is read without a finding.
"#,
    bad: "",
    good: "",
    has_fix: false,
    check: None,
};
