//! What a rule is.

use opbook_source::{Diagnostic, Severity, nearest};

use crate::Level;
use crate::rules::RULES;
use crate::scope::{Context, Subject};

/// One kind of finding, with its manual.
#[derive(Debug)]
#[non_exhaustive]
pub struct Rule {
    /// As users write it, such as `collapsed-table`.
    pub name: &'static str,
    /// What it finds, as a noun phrase.
    pub summary: &'static str,
    /// The level unless the project sets another.
    pub level: Level,
    /// Why it matters and what to do, in Markdown.
    pub explanation: &'static str,
    /// The body of an op `farm.sow` that breaks the rule, or empty.
    pub bad: &'static str,
    /// The same, mended.
    pub good: &'static str,
    /// Whether `--fix` mends some of its findings.
    pub has_fix: bool,
    /// Absent where the findings come from a step over the whole run.
    pub(crate) check: Option<fn(&Context<'_>, &Subject<'_>, &mut Vec<Diagnostic>)>,
}

impl Rule {
    /// Every rule, in the order of the reference.
    pub fn all() -> impl Iterator<Item = &'static Rule> {
        RULES.iter().copied()
    }

    /// The rule with this name, or a message that suggests one.
    pub fn named(name: &str) -> Result<&'static Rule, String> {
        Rule::all().find(|rule| rule.name == name).ok_or_else(|| {
            match nearest(name, Rule::all().map(|rule| rule.name)) {
                Some(near) => format!("there is no rule `{name}`; did you mean `{near}`?"),
                None => format!("there is no rule `{name}`; `opbook explain` lists them"),
            }
        })
    }

    /// That of its findings by default; `None` if it is off.
    pub fn severity(&self) -> Option<Severity> {
        severity_of(self.level)
    }

    /// Its section of the rule reference, in Markdown, without a heading.
    pub fn manual(&self) -> String {
        let fix =
            if self.has_fix { " `opbook check --fix` mends it where that is safe." } else { "" };
        let level = self.severity().map_or("off", Severity::as_str);
        let mut text = format!(
            "Finds {}. Default: {level}.{fix}\n\n{}\n",
            self.summary,
            self.explanation.trim()
        );
        for (title, example) in [("Wrong", self.bad), ("Right", self.good)] {
            if !example.is_empty() {
                text +=
                    &format!("\n{title}:\n\n````tablegen\n{}\n````\n", example.trim_matches('\n'));
            }
        }
        text
    }
}

/// `None` for [`Level::Allow`].
pub(crate) fn severity_of(level: Level) -> Option<Severity> {
    match level {
        Level::Allow => None,
        Level::Note => Some(Severity::Note),
        Level::Warn => Some(Severity::Warning),
        Level::Deny => Some(Severity::Error),
    }
}
