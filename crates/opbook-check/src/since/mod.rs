//! `--since`: the findings that a change brought, by checking the project as it was before too.

mod matching;
mod predecessors;

use std::path::PathBuf;
use std::sync::Arc;

use opbook_project::config::FILE_NAME;
use opbook_project::{Inputs, Project};
use opbook_source::{Diagnostic, FileSystem, Overlay, Repository, Revision, Severity};

use self::predecessors::Predecessors;
use crate::items::is_about_the_run;
use crate::report::check_with;
use crate::rules::{stale_description, unread_definitions};
use crate::{Baseline, Level, Report, Rule, Settings};

/// Notes that become warnings for what a change adds.
const GAPS: [&str; 4] =
    ["missing-description", "missing-example", "missing-summary", "undocumented-argument"];

/// A project as it was at an earlier commit, with its findings.
pub struct Base {
    /// `None` if the commit had none of the inputs.
    checked: Option<Checked>,
}

struct Checked {
    project: Arc<Project>,
    report: Report,
    /// If a tool made `report`, the report without it.
    without_tool: Option<Report>,
}

impl Base {
    /// Checks the merge base of `HEAD` and `revision`. `opening` is what `current` was opened with.
    /// The error says what to do.
    pub fn open(
        current: &Project,
        opening: &opbook_project::Settings,
        settings: &Settings,
        revision: &str,
    ) -> Result<Base, String> {
        let repository = Repository::around(current.folder())?;
        let commit = repository.merge_base(revision)?;
        let files = Arc::new(repository.revision(&commit, current.paths())?);
        let mut inputs: Vec<PathBuf> = current.paths().to_vec();
        inputs.retain(|path| files.has(path));
        let mut project = open(current, opening, &files, &inputs)?;
        let origins = origins(current, project.as_ref(), &files);
        if !origins.is_empty() {
            inputs.extend(origins);
            project = open(current, opening, &files, &inputs)?;
        }
        let check = |project: Project| {
            let project = Arc::new(project);
            let report = crate::check(&project, settings);
            let mut embedded = settings.clone();
            let without_tool = embedded.tool.take().map(|_| crate::check(&project, &embedded));
            Checked { project, report, without_tool }
        };
        Ok(Base { checked: project.map(check) })
    }

    /// Checks `project`, and keeps the findings that are neither old nor in `baseline`.
    pub fn check(
        &self,
        project: &Arc<Project>,
        settings: &Settings,
        baseline: &Baseline,
    ) -> Report {
        let before =
            self.checked.as_ref().map(|old| (old, Predecessors::new(&old.project, project)));
        let mut report = check_with(project, settings, |subject, found| {
            let old = || before.as_ref()?.1.of(subject.definition?);
            if let Some(old) = old() {
                stale_description::check(old, subject, found);
            }
        });
        let is_old = match &before {
            Some((old, predecessors)) => {
                matching::old_findings(old, predecessors, project, &report)
            }
            None => vec![false; report.diagnostics.len()],
        };
        let (old, new): (Vec<_>, Vec<_>) = report
            .diagnostics
            .drain(..)
            .zip(is_old)
            .partition(|(finding, is_old)| *is_old && !is_about_the_run(finding));
        let old_count = old.len();
        // The old go first, so that they use up the baseline's lines for them.
        report.diagnostics.extend(old.into_iter().chain(new).map(|(finding, _)| finding));
        let accepted = baseline.accepted(project, &report);

        let mut kept = Vec::new();
        for (index, finding) in std::mem::take(&mut report.diagnostics).into_iter().enumerate() {
            if index >= old_count && !accepted[index] {
                kept.push(with_gaps_raised(finding, settings));
                continue;
            }
            if index >= old_count {
                report.accepted += 1;
            } else if finding.severity > Severity::Note {
                report.preexisting += 1;
            }
            kept.extend(unread_definitions::in_place_of(&finding, project, settings));
        }
        report.diagnostics = without_repeats(kept);
        report
    }
}

/// `current` with the files of `revision`, or `None` without `inputs`.
fn open(
    current: &Project,
    opening: &opbook_project::Settings,
    revision: &Arc<Revision>,
    inputs: &[PathBuf],
) -> Result<Option<Project>, String> {
    if inputs.is_empty() {
        return Ok(None);
    }
    let own_config = current.folder().join(FILE_NAME);
    let config = opening.config.clone().unwrap_or(own_config);
    let config_text = current.file_system().read_text(&config).ok();
    let mut settings = opbook_project::Settings {
        inputs: Inputs::Paths(inputs.to_vec()),
        config: config_text.as_ref().map(|_| config.clone()),
        overlay: Overlay::over(revision.clone()),
        ..opening.clone()
    };
    for folders in [&mut settings.cpp, &mut settings.tests].into_iter().flatten() {
        folders.retain(|folder| revision.exists(folder));
    }
    // The change may be the one that mends the configuration.
    let opened = Project::open(settings.clone()).or_else(|error| {
        settings.overlay.insert(config, config_text.ok_or(error)?);
        Project::open(settings)
    });
    opened.map(Some).map_err(|error| format!("the earlier revision cannot be read: {error}"))
}

/// The files outside the inputs from which definitions or pages have moved into them.
fn origins(current: &Project, old: Option<&Project>, revision: &Revision) -> Vec<PathBuf> {
    let old = old.map(Project::load);
    let known: rustc_hash::FxHashSet<&str> =
        old.iter().flat_map(|it| it.own.definitions()).map(|it| &*it.origin().name).collect();
    let records = current.load().own.definitions().map(|it| &*it.origin().name);
    let arrived: rustc_hash::FxHashSet<&str> = records.filter(|it| !known.contains(it)).collect();
    let path_of = |&page| current.sources().file(page).path();
    let has_new_page = current.load().markdown.iter().any(|it| !revision.has(path_of(it)));
    let is_origin = |path: &&std::path::Path| match path.extension().and_then(|it| it.to_str()) {
        Some("md" | "markdown") => has_new_page && !current.file_system().exists(path),
        Some("td") if !arrived.is_empty() => revision.read_text(path).is_ok_and(|text| {
            let statements = opbook_project::Statements::of(&text).definitions;
            statements
                .iter()
                .any(|it| !it.name.is_empty() && arrived.contains(&text[it.name.clone()]))
        }),
        _ => false,
    };
    revision.changed_files().filter(is_origin).map(PathBuf::from).collect()
}

fn with_gaps_raised(mut finding: Diagnostic, settings: &Settings) -> Diagnostic {
    let is_note = Rule::named(finding.rule).is_ok_and(|rule| settings.level(rule) == Level::Note);
    if is_note && GAPS.contains(&finding.rule) {
        finding.severity = Severity::Warning;
    }
    finding
}

/// Drops a `stale-name` where `stale-description` says the same and more.
fn without_repeats(mut findings: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let stale = findings.iter().filter(|it| it.rule == stale_description::RULE.name);
    let places: Vec<_> = stale
        .flat_map(|it| {
            let spans = it.span.into_iter().chain(it.related.iter().map(|label| label.span));
            spans.map(|span| (span, it.severity))
        })
        .collect();
    findings.retain(|finding| {
        let repeats = |&(span, severity): &(opbook_source::Span, Severity)| {
            let overlaps = finding.span.is_some_and(|own| own.contains(span) || span.contains(own));
            overlaps && severity >= finding.severity
        };
        finding.rule != "stale-name" || !places.iter().any(repeats)
    });
    findings
}
