//! Findings that a project has accepted for now, so that only new ones fail.

mod entry;
mod file;
mod run;

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use opbook_project::{Error, Project};
use opbook_source::{Diagnostic, Severity, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use self::entry::{Entry, Key};
use self::file::Purpose;
use self::run::{Agreement, Run};
use crate::items::is_about_the_run;
use crate::rules::{stale_baseline, unread_definitions};
use crate::{Report, Settings};

const DEFAULT_NAME: &str = "opbook-baseline.txt";

/// A file of accepted findings. Each line accepts one.
#[derive(Clone, Debug, Default)]
pub struct Baseline {
    path: PathBuf,
    text: String,
    lines: Vec<Line>,
}

#[derive(Clone, Debug)]
struct Line {
    entry: Entry,
    range: Range<usize>,
}

/// What a baseline makes of some findings.
struct Matches {
    /// For each finding, how well the best line for it agrees.
    findings: Vec<Option<Agreement>>,
    /// For each line.
    is_used: Vec<bool>,
}

impl Baseline {
    /// Where the project's baseline is, or would be.
    pub fn path_of(project: &Project) -> PathBuf {
        project.config().baseline.clone().unwrap_or_else(|| {
            let path = project.folder().join(DEFAULT_NAME);
            path.strip_prefix(".").map_or(path.clone(), Path::to_owned)
        })
    }

    /// The project's own, which accepts nothing if there is no file.
    pub fn of_project(project: &Project) -> Result<Baseline, Error> {
        Ok(Baseline::read(&Baseline::path_of(project))?.unwrap_or_default())
    }

    /// `None` if there is no such file.
    pub fn read(path: &Path) -> Result<Option<Baseline>, Error> {
        file::read(path, Purpose::Applying)
    }

    /// The baseline that [`Baseline::record`] is to replace. It is empty if there is no file, and
    /// has both sides of a merge conflict. A file that is no baseline is an error.
    pub fn read_to_replace(path: &Path) -> Result<Baseline, Error> {
        let empty = || Baseline { path: path.to_owned(), ..Baseline::default() };
        Ok(file::read(path, Purpose::Replacing)?.unwrap_or_else(empty))
    }

    /// Writes the errors and warnings of `report` to the file, along with the old lines that this
    /// run could not have confirmed. Gives the number of lines.
    pub fn record(
        self,
        project: &Project,
        settings: &Settings,
        report: &Report,
    ) -> io::Result<usize> {
        let run = Run::new(project, &report.items, &self.path);
        let findings = report.diagnostics.iter().filter(|it| can_be_accepted(it));
        let found = findings.flat_map(|finding| run.occurrences(finding));
        let mut entries: Vec<Entry> = found.map(|it| run.entry(it, settings)).collect();
        let unused = self.unused(self.matches(&run, &report.diagnostics).is_used);
        entries.extend(unused.map(|it| &it.entry).filter(|it| !run.covers(it, settings)).cloned());
        entries.sort();
        file::write(&self.path, &entries)?;
        Ok(entries.len())
    }

    /// For each finding of `report`, whether it is accepted.
    pub fn accepted(&self, project: &Project, report: &Report) -> Vec<bool> {
        let run = Run::new(project, &report.items, &self.path);
        self.matches(&run, &report.diagnostics).findings.into_iter().map(is_accepted).collect()
    }

    /// Whether all the errors in reading the project's files are accepted.
    pub fn accepts_load_errors(&self, project: &Project) -> bool {
        let errors = project.load().diagnostics.iter().filter(|it| it.is_error());
        let errors: Vec<Diagnostic> = errors.cloned().collect();
        let run = Run::new(project, &[], &self.path);
        self.matches(&run, &errors).findings.into_iter().all(is_accepted)
    }

    /// Takes the accepted findings out of `report`, and gives their number. Adds a finding for each
    /// line that is no longer needed, and for each accepted error that leaves definitions unread.
    pub fn apply(&self, project: &Project, settings: &Settings, report: &mut Report) -> usize {
        if self.lines.is_empty() {
            return 0;
        }
        let run = Run::new(project, &report.items, &self.path);
        let matches = self.matches(&run, &report.diagnostics);
        let mut kept = Vec::new();
        // A line for an edited example is spoken of in that example's finding.
        let mut superseded = FxHashSet::default();
        for (mut finding, agreement) in report.diagnostics.drain(..).zip(&matches.findings) {
            match agreement {
                None => {}
                Some(Agreement::ExampleChanged) => {
                    superseded.extend(run::keys(project, &finding));
                    let note = "the baseline accepted this before the example was edited; \
                                `--write-baseline` accepts it again";
                    finding.notes.push(note.into());
                }
                Some(_) => {
                    report.accepted += 1;
                    kept.extend(unread_definitions::in_place_of(&finding, project, settings));
                    continue;
                }
            }
            kept.push(finding);
        }
        report.diagnostics = kept;

        let Some(severity) = settings.severity(stale_baseline::RULE.name, Severity::Note) else {
            return report.accepted;
        };
        let file = project.sources().add(&self.path, self.text.clone());
        let is_stale = |line: &&Line| {
            !superseded.contains(&line.entry.key) && run.covers(&line.entry, settings)
        };
        for line in self.unused(matches.is_used).filter(is_stale) {
            let span = Span::new(file, line.range.clone());
            let message = format!("the baseline's entry `{}` is no longer needed", line.entry.key);
            let note = Diagnostic::new(severity, stale_baseline::RULE.name, span, message);
            let note = note.with_item(&line.entry.key.item);
            report.diagnostics.push(note.with_help("`opbook check --write-baseline` removes it"));
        }
        report.accepted
    }

    /// What tells `finding` from others however its lines move: its item, rule and text.
    pub fn identity(project: &Project, finding: &Diagnostic) -> String {
        run::keys(project, finding)[0].to_string()
    }

    fn unused(&self, is_used: Vec<bool>) -> impl Iterator<Item = &Line> {
        self.lines.iter().zip(is_used).filter(|(_, is_used)| !is_used).map(|(line, _)| line)
    }

    fn matches(&self, run: &Run<'_>, findings: &[Diagnostic]) -> Matches {
        let mut free: FxHashMap<&Key, Vec<usize>> = FxHashMap::default();
        for (index, line) in self.lines.iter().enumerate().rev() {
            free.entry(&line.entry.key).or_default().push(index);
        }
        let mut is_used = vec![false; self.lines.len()];
        let mut take = |found: run::Occurrence<'_>| {
            let candidates = free.get_mut(&found.key)?;
            let mut best: Option<(Agreement, usize)> = None;
            for (position, &line) in candidates.iter().enumerate().rev() {
                let Some(agreement) = run.agreement(&self.lines[line].entry, &found) else {
                    continue;
                };
                if best.is_none_or(|(best, _)| agreement < best) {
                    best = Some((agreement, position));
                }
                if agreement == Agreement::Exact {
                    break;
                }
            }
            let (agreement, position) = best?;
            if is_accepted(Some(agreement)) {
                is_used[candidates.remove(position)] = true;
            }
            Some(agreement)
        };
        // An accepted finding in shared text stays so when another op comes to share it.
        let best = |finding: &Diagnostic| {
            if !can_be_accepted(finding) || self.lines.is_empty() {
                return None;
            }
            run.occurrences(finding).into_iter().filter_map(&mut take).min()
        };
        let findings = findings.iter().map(best).collect();
        Matches { findings, is_used }
    }
}

fn can_be_accepted(finding: &Diagnostic) -> bool {
    finding.severity > Severity::Note && !is_about_the_run(finding)
}

fn is_accepted(agreement: Option<Agreement>) -> bool {
    matches!(agreement, Some(Agreement::Exact | Agreement::Elsewhere))
}
