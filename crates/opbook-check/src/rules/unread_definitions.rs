//! The rule `unread-definitions`.

use opbook_source::Diagnostic;

use crate::{Level, Rule};

pub(crate) static RULE: Rule = Rule {
    name: "unread-definitions",
    summary: "definitions that are not read",
    level: Level::Warn,
    explanation: r#"
Definitions that are not read are not checked and get no pages, so a passing check says nothing about
them. They go unread behind an include guard that was copied from another file, behind an `#ifdef`
whose macro neither `-D` nor `defines` sets, and after an error that the baseline accepts, such as a
missing include. Mend the cause, or leave the file out with `exclude` in `opbook.toml`.
"#,
    bad: "",
    good: "",
    has_fix: false,
    check: None,
};

/// What is reported in place of `error`.
pub(crate) fn finding(error: &Diagnostic) -> Diagnostic {
    let message = "the baseline accepts an error in reading, so some definitions are not checked";
    Diagnostic::warning(RULE.name, error.span, message)
        .with_note(&error.message)
        .with_help("mend it, or leave the file out with `exclude` in opbook.toml")
}
