//! Finding, writing and applying the project's baseline.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use opbook_check::{Baseline, BaselineEntry, Report, Settings};
use opbook_project::Project;
use opbook_source::{Diagnostic, Severity, Sources, write_atomically};

use super::count;
use crate::outcome::{Failure, Outcome};
use crate::terminal;

pub(super) const STALE: &str = "stale-baseline";
const DEFAULT_NAME: &str = "opbook-baseline.txt";

/// Where the baseline is, or would be.
pub(crate) struct File {
    path: PathBuf,
    /// Named on the command line, so that it must exist.
    is_required: bool,
}

impl File {
    pub(crate) fn of(project: &Project, given: Option<&Path>) -> File {
        let default = || {
            let path = project.folder().join(DEFAULT_NAME);
            path.strip_prefix(".").map_or(path.clone(), Path::to_owned)
        };
        let path =
            given.or(project.config().baseline.as_deref()).map_or_else(default, Path::to_owned);
        File { path, is_required: given.is_some() }
    }

    /// Takes the accepted findings out of `report`, adds a note for each entry that is no longer
    /// needed, and says how many were accepted. `is_whole`: the run covers all of the project.
    pub(crate) fn apply(
        &self,
        project: &Project,
        settings: &Settings,
        report: &mut Report,
        is_whole: bool,
    ) -> Result<usize, Failure> {
        let Some(baseline) = self.read(self.is_required)? else { return Ok(0) };
        let before = report.diagnostics.len();
        let is_covered = covered(project, report, is_whole);
        let unused = baseline.apply(project.sources(), &mut report.diagnostics);
        let accepted = before - report.diagnostics.len();
        // A green check must not pass for a complete one while whole files go unread.
        let errors = project.load().diagnostics.iter().filter(|it| it.is_error());
        let hidden = errors.filter(|it| report.diagnostics.iter().all(|kept| kept.span != it.span));
        if let hidden @ 1.. = hidden.count() {
            terminal::warning(format_args!(
                "the baseline accepts {} in reading the files, so some definitions are not checked",
                count(hidden, "error")
            ));
        }
        let Some(severity) = settings.severity(STALE, Severity::Note) else { return Ok(accepted) };
        for entry in unused.entries().filter(|entry| is_covered(entry)) {
            let message = format!("the baseline's entry `{entry}` is no longer needed");
            let note = Diagnostic::new(severity, STALE, None, message).with_item(&entry.item);
            report.diagnostics.push(note.with_help("`opbook check --write-baseline` removes it"));
        }
        Ok(accepted)
    }

    /// Records the findings of `report`, and keeps the entries for what this run did not check.
    pub(super) fn write(&self, project: &Project, report: &Report, is_whole: bool) -> Outcome {
        let mut baseline = Baseline::of(project.sources(), &report.diagnostics);
        if let Some(old) = self.parse().ok().flatten() {
            let is_covered = covered(project, report, is_whole);
            baseline.adopt(old, |entry| !is_covered(entry));
        }
        let mut text = baseline.to_string();
        let sources = Sources::default();
        let old = sources.load(&self.path).ok().map(|id| sources.file(id));
        if let Some(old) = old.map(|old| old.text()).filter(|old| !old.trim().is_empty()) {
            if !old.lines().any(|line| line.starts_with("version ")) {
                return Err(Failure::Usage(format!(
                    "{} is no baseline, and is left as it is",
                    self.path.display()
                )));
            } else if old.contains("\r\n") {
                text = text.replace('\n', "\r\n");
            }
        }
        let bytes = old.map_or_else(|| text.clone().into_bytes(), |old| old.encode(&text));
        write_atomically(&self.path, &bytes)
            .map_err(|error| Failure::cannot_write(&self.path, &error))?;
        let lines = count(baseline.entries().count(), "line");
        terminal::note(format_args!("wrote {lines} to {}; commit it", self.path.display()));
        Ok(())
    }

    fn read(&self, is_required: bool) -> Result<Option<Baseline>, Failure> {
        match self.parse()? {
            None if is_required => Err(Failure::Usage(format!(
                "there is no baseline {}; `--write-baseline` writes one",
                self.path.display()
            ))),
            baseline => Ok(baseline),
        }
    }

    /// `None` if there is no such file.
    pub(crate) fn parse(&self) -> Result<Option<Baseline>, Failure> {
        let sources = Box::<Sources>::default();
        let id = match sources.load(&self.path) {
            Ok(id) => id,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            Err(error) => {
                return Err(Failure::Usage(format!(
                    "cannot read {}: {error}",
                    self.path.display()
                )));
            }
        };
        let parsed = Baseline::parse(&sources, id);
        parsed.map(Some).map_err(|error| {
            Failure::Project(opbook_project::Error { sources, diagnostics: vec![*error] })
        })
    }
}

/// Tells whether this run would have met an entry's finding, were it still there.
fn covered(
    project: &Project,
    report: &Report,
    is_whole: bool,
) -> impl Fn(&BaselineEntry) -> bool + use<> {
    let loaded = project.load();
    let files = loaded
        .files
        .iter()
        .filter_map(|&id| project.sources().file(id).path().file_name()?.to_str());
    let checked: HashSet<String> = report
        .items
        .iter()
        .map(String::as_str)
        .chain(files)
        .map(BaselineEntry::item_name)
        .collect();
    // What a folder that holds a dialect's definition does not have has been removed.
    let has_folders = project.paths().iter().all(|path| path.is_dir());
    // The definitions of a root that could not be read are missing, not removed.
    let is_whole = is_whole && !project.paths().is_empty() && !loaded.has_errors();
    move |entry| {
        let dialect = entry.item.trim_start_matches(['!', '#']).split('.').next().unwrap_or("");
        is_whole || checked.contains(&entry.item) || has_folders && checked.contains(dialect)
    }
}
