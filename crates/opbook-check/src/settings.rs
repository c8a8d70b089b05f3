//! What a project asks of the rules.

use opbook_source::Severity;
use rustc_hash::FxHashMap;

use crate::{Level, Rule};

/// Rule levels and the options of single rules.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    levels: FxHashMap<&'static str, Level>,
    /// What `phrase` finds beyond its own list.
    pub banned_phrases: Vec<BannedPhrase>,
    /// Words that `misspelling` accepts.
    pub accepted_words: Vec<String>,
    /// The columns beyond which `long-line` finds a line.
    pub line_length: usize,
}

/// Words that a project does not want in its documentation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BannedPhrase {
    pub phrase: String,
    pub replacement: Option<String>,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings { levels: FxHashMap::default(), banned_phrases: Vec::new(), accepted_words: Vec::new(), line_length: 80 }
    }
}

impl Settings {
    /// Overrides the rule's own level, and any that was set before.
    pub fn set_level(&mut self, rule: &Rule, level: Level) {
        self.levels.insert(rule.name, level);
    }

    pub fn level(&self, rule: &Rule) -> Level {
        self.levels.get(rule.name).copied().unwrap_or(rule.level)
    }

    /// What becomes of a finding that was made with `severity`. One that its rule made milder than
    /// usual, because it is not sure, is never raised.
    pub(crate) fn severity(&self, rule: &str, severity: Severity) -> Option<Severity> {
        let Some(level) = self.levels.get(rule) else { return Some(severity) };
        let usual = Rule::named(rule).ok().and_then(|rule| rule.level.severity());
        let wanted = level.severity()?;
        Some(if usual.is_some_and(|usual| severity < usual) { severity.min(wanted) } else { wanted })
    }
}
