//! What a run asks of the rules.

use std::sync::Arc;

use opbook_judge::Tool;
use opbook_project::Config;
use opbook_source::{Diagnostic, Severity};
use rustc_hash::FxHashMap;

use crate::rule::severity_of;
use crate::{Level, Memory, Rule};

/// The rules' levels, and whatever else the command line decides.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Settings {
    levels: FxHashMap<&'static str, Level>,
    /// The project's own `*-opt`, to judge the examples.
    pub tool: Option<Arc<Tool>>,
    /// Whether our own passes judge the lowerings of dialects that are not bundled.
    pub embedded_passes: bool,
    /// Whether stale lowerings and wrong results come with a fix that writes what really happens.
    pub bless: bool,
    /// Is told now and then how many examples the tool has finished, and of how many.
    pub progress: Option<fn(usize, usize)>,
    /// Is told, example by example, each module that a judge was shown and what it answered.
    pub show_rounds: Option<fn(&str)>,
    /// From checks of this project since which only its documentation has changed.
    pub memory: Option<Arc<Memory>>,
}

impl Settings {
    /// The levels of `config`, or an error for each name in it that is no rule.
    pub fn new(config: &Config) -> Result<Settings, Vec<Diagnostic>> {
        let (mut settings, mut errors) = (Settings::default(), Vec::new());
        for entry in &config.rules {
            match Rule::named(&entry.rule) {
                Ok(rule) => settings.set_level(rule, entry.level),
                Err(message) => errors.push(Diagnostic::error("config", entry.span, message)),
            }
        }
        if errors.is_empty() { Ok(settings) } else { Err(errors) }
    }

    /// Overrides the rule's own level, and any that was set before.
    pub fn set_level(&mut self, rule: &Rule, level: Level) {
        self.levels.insert(rule.name, level);
    }

    /// The level in force.
    pub fn level(&self, rule: &Rule) -> Level {
        self.levels.get(rule.name).copied().unwrap_or(rule.level)
    }

    /// What becomes of a finding that was made with `severity`. One that its rule made milder than
    /// usual, because it is not sure, is never raised.
    pub fn severity(&self, rule: &str, severity: Severity) -> Option<Severity> {
        let Some(level) = self.levels.get(rule) else { return Some(severity) };
        let usual = Rule::named(rule).ok().and_then(Rule::severity);
        let wanted = severity_of(*level)?;
        Some(if usual.is_some_and(|usual| severity < usual) {
            severity.min(wanted)
        } else {
            wanted
        })
    }
}
