//! The rule `unread-definitions`.

use opbook_project::Project;
use opbook_source::{Diagnostic, Severity};

use crate::{Level, Rule, Settings};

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

/// What to report of a finding that is left out, if it is an error in reading the files.
pub(crate) fn in_place_of(
    hidden: &Diagnostic,
    project: &Project,
    settings: &Settings,
) -> Option<Diagnostic> {
    if !hidden.is_error() || !project.load().diagnostics.contains(hidden) {
        return None;
    }
    let severity = settings.severity(RULE.name, Severity::Warning)?;
    let message = "some definitions are not checked, because of this old error in reading";
    let finding =
        Diagnostic::new(severity, RULE.name, hidden.span, message).with_note(&hidden.message);
    Some(finding.with_help("mend it, or leave the file out with `exclude` in opbook.toml"))
}
