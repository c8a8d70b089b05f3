//! Findings that a project has accepted for now, so that only new ones fail.

use std::collections::BTreeMap;
use std::fmt;

use opbook_source::{Diagnostic, FileId, Severity, Sources, Span, displayable};

const HEADER: &str = "\
# Findings that `opbook check` accepts for now: item, rule and the text pointed at.
# `opbook check --write-baseline` rewrites this file. In a merge, keep the lines of both sides.
";
const VERSION: &str = "version 1";

/// A set of accepted findings. It displays as its file: a sorted line for each.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Baseline {
    /// With how often each is accepted.
    entries: BTreeMap<BaselineEntry, usize>,
}

/// What tells a finding from others, wherever its lines and its file move.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct BaselineEntry {
    pub item: String,
    pub rule: String,
    /// The start of the text pointed at, without regard to blanks.
    pub text: String,
}

impl Baseline {
    /// Accepts the errors and warnings among `findings`.
    pub fn of(sources: &Sources, findings: &[Diagnostic]) -> Baseline {
        let mut baseline = Baseline::default();
        for finding in findings.iter().filter(|finding| finding.severity > Severity::Note) {
            for entry in BaselineEntry::all_of(sources, finding) {
                *baseline.entries.entry(entry).or_default() += 1;
            }
        }
        baseline
    }

    /// Reads a baseline file.
    pub fn parse(sources: &Sources, id: FileId) -> Result<Baseline, Box<Diagnostic>> {
        let file = sources.file(id);
        let mut baseline = Baseline::default();
        let mut has_version = false;
        for number in 1..=file.line(file.text().len() as u32) {
            let range = file.line_range(number);
            let line = file.text()[range.clone()].trim();
            let error = |message: &str, help: &str| {
                Err(Box::new(
                    Diagnostic::error("baseline", Span::new(id, range), message).with_help(help),
                ))
            };
            let rewrite = "`opbook check --write-baseline` writes the file anew";
            let words: Vec<&str> = line.split_whitespace().collect();
            match words[..] {
                [] | ["#", ..] => {}
                ["version", "1"] => has_version = true,
                ["version", number] if number.parse::<u32>().is_ok() => {
                    return error(
                        "this baseline is of a version that this opbook cannot read",
                        "update opbook",
                    );
                }
                ["<<<<<<<" | "=======" | ">>>>>>>", ..] => {
                    return error(
                        "this baseline has a merge conflict",
                        "delete the marks, and keep the lines of both sides",
                    );
                }
                _ if !has_version => return error(&format!("expected `{VERSION}`"), rewrite),
                [item, rule, ref text @ ..] => {
                    let entry = BaselineEntry {
                        item: item.into(),
                        rule: rule.into(),
                        text: text.join(" "),
                    };
                    *baseline.entries.entry(entry).or_default() += 1;
                }
                [_] => return error("expected an item, a rule and the text pointed at", rewrite),
            }
        }
        Ok(baseline)
    }

    /// Takes the accepted errors and warnings out of `findings`. What is left of the baseline
    /// are the entries that were not needed.
    pub fn apply(mut self, sources: &Sources, findings: &mut Vec<Diagnostic>) -> Baseline {
        findings.retain(|finding| !self.accepts(sources, finding));
        self
    }

    /// Whether there is an entry for this error or warning, which is then used up.
    pub fn accepts(&mut self, sources: &Sources, finding: &Diagnostic) -> bool {
        // An accepted finding in shared text stays so when another op comes to share it.
        finding.severity > Severity::Note
            && BaselineEntry::all_of(sources, finding).filter(|entry| self.take(entry)).count() > 0
    }

    /// In order, each as often as it is accepted.
    pub fn entries(&self) -> impl Iterator<Item = &BaselineEntry> {
        self.entries.iter().flat_map(|(entry, &count)| std::iter::repeat_n(entry, count))
    }

    /// Adds those entries of `other` that `wanted` picks.
    pub fn adopt(&mut self, other: Baseline, wanted: impl Fn(&BaselineEntry) -> bool) {
        for (entry, count) in other.entries.into_iter().filter(|(entry, _)| wanted(entry)) {
            self.entries.entry(entry).or_insert(count);
        }
    }

    fn take(&mut self, entry: &BaselineEntry) -> bool {
        self.entries.get_mut(entry).filter(|count| **count > 0).map(|count| *count -= 1).is_some()
    }
}

impl BaselineEntry {
    /// An entry for each item of `finding`. One without items goes by the name of its file.
    pub fn all_of<'f>(
        sources: &Sources,
        finding: &'f Diagnostic,
    ) -> impl Iterator<Item = BaselineEntry> + 'f {
        const LONGEST: usize = 60;
        let pointed = finding.span.map_or(finding.message.as_str(), |span| sources.slice(span));
        let pointed = displayable(pointed.trim_start().lines().next().unwrap_or(""));
        let text =
            pointed.split_whitespace().collect::<Vec<_>>().join(" ").replace(char::is_control, "?");
        let text = text[..text.floor_char_boundary(LONGEST)].trim_end().to_owned();
        let file = finding.span.and_then(|span| sources.file(span.file).path().file_name());
        let file = finding
            .items
            .is_empty()
            .then(|| file.unwrap_or_default().to_string_lossy().into_owned());
        finding.items.iter().cloned().chain(file).map(move |item| BaselineEntry {
            item: BaselineEntry::item_name(&item),
            rule: finding.rule.to_owned(),
            text: text.clone(),
        })
    }

    /// An item's name as one word.
    pub fn item_name(item: &str) -> String {
        match item {
            "" | "#" => "-".to_owned(),
            _ => displayable(item).replace(|c: char| c.is_whitespace() || c.is_control(), "_"),
        }
    }
}

impl fmt::Display for BaselineEntry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(format!("{} {} {}", self.item, self.rule, self.text).trim_end())
    }
}

impl fmt::Display for Baseline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{HEADER}{VERSION}")?;
        self.entries().try_for_each(|entry| writeln!(f, "{entry}"))
    }
}
