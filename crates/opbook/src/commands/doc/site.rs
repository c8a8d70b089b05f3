//! Builds the pages of a project in memory, as a site or as Markdown.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use opbook_check::{Baseline, Settings};
use opbook_ods::Model;
use opbook_project::Project;
use opbook_prose::Flavor;
use opbook_render::markdown::{self, Destination};
use opbook_render::{Evidence, File, Inputs, html};
use opbook_source::{Diagnostic, FileId, Severity};

use super::evidence;
use super::files::Files;
use crate::commands::{check, diff, example};
use crate::flags::Shared;
use crate::outcome::Failure;
use crate::terminal::{self, count};

/// The flags that `doc` and `serve` share.
#[derive(Clone, clap::Args)]
#[group(id = "site")]
pub(crate) struct Options {
    /// The site's title [default: that of opbook.toml, or else one made of the dialects' names]
    #[arg(long)]
    title: Option<String>,

    /// Whether to show a generated example for an op that has none
    #[arg(long, value_enum, value_name = "WHEN", default_value_t)]
    generate_examples: example::pages::When,

    #[command(flatten)]
    judge: check::judge::Choice,
}

impl Options {
    /// The program that judges the examples, as it was named.
    pub(crate) fn tool<'a>(&'a self, project: &'a Project) -> Option<&'a Path> {
        self.judge.program(project)
    }
}

pub(crate) struct Site {
    pub(crate) files: Vec<File>,
    /// Those that the baseline does not accept.
    pub(crate) findings: Vec<Diagnostic>,
    /// What the pages cannot show.
    pub(crate) warnings: Vec<Diagnostic>,
}

impl Site {
    /// Says how many findings there are. They do not fail a build: that is what `check` is for.
    pub(super) fn mention_findings(&self) {
        let of = |severity| self.findings.iter().filter(|it| it.severity == severity).count();
        let (errors, warnings) = (of(Severity::Error), of(Severity::Warning));
        if errors + warnings > 0 {
            let (errors, warnings) = (count(errors, "error"), count(warnings, "warning"));
            terminal::note(format_args!(
                "the documentation has {errors} and {warnings}; `opbook check` lists them"
            ));
        }
    }
}

/// Whether reading the files gave an error that the baseline does not accept.
pub(crate) fn has_new_load_errors(project: &Project) -> Result<bool, Failure> {
    Ok(project.load().has_errors() && !Baseline::of_project(project)?.accepts_load_errors(project))
}

pub(crate) fn has_pages(project: &Project) -> bool {
    !project.load().markdown.is_empty() || !project.config().site.pages.is_empty()
}

pub(crate) fn build(
    project: &Arc<Project>,
    documented: &Model,
    options: &Options,
    shared: &Shared,
) -> Result<Site, Failure> {
    let pages = pages(project)?;
    let changes = diff::since_configured(project, documented, shared)?;
    let (mut evidence, findings) = checked(project, documented, options)?;
    evidence.changes = changes;
    let inputs = Inputs {
        title: &title(project, documented, options),
        sources: project.sources(),
        pages: &pages,
        evidence: &evidence,
        host: &Files::new(project),
    };
    let (files, warnings) = html::files(documented, &project.load().all, &inputs);
    Ok(Site { files, findings, warnings })
}

/// The pages that are to go into `folder`.
pub(super) fn build_markdown(
    project: &Arc<Project>,
    documented: &Model,
    options: &Options,
    flavor: Option<Flavor>,
    folder: &Path,
) -> Result<Site, Failure> {
    let (evidence, findings) = match flavor {
        Some(_) => checked(project, documented, options)?,
        None => {
            let settings = settings(project, options)?;
            (
                evidence::unchecked(project, documented, &settings, options.generate_examples),
                Vec::new(),
            )
        }
    };
    let inputs = Inputs {
        title: &title(project, documented, options),
        sources: project.sources(),
        pages: &[],
        evidence: &evidence,
        host: &Files::new(project),
    };
    let destination = Destination { flavor, folder: &real_path(folder) };
    let files = markdown::files(documented, &project.load().all, &inputs, destination);
    Ok(Site { files, findings, warnings: Vec::new() })
}

/// The canonical path of a folder whose last parts may not exist yet.
pub(super) fn real_path(folder: &Path) -> PathBuf {
    let folder = std::path::absolute(folder).unwrap_or_else(|_| folder.to_owned());
    let resolve = |it: &Path| Some(it.canonicalize().ok()?.join(folder.strip_prefix(it).ok()?));
    folder.ancestors().find_map(resolve).unwrap_or_else(|| folder.clone())
}

fn title(project: &Project, documented: &Model, options: &Options) -> String {
    let title = options.title.clone().or_else(|| project.config().site.title.clone());
    title.unwrap_or_else(|| match &documented.dialects[..] {
        [only] => format!("The {} dialect", only.name),
        _ => "Dialect reference".into(),
    })
}

/// Checks the project. Also gives the findings that the baseline does not accept.
fn checked(
    project: &Arc<Project>,
    documented: &Model,
    options: &Options,
) -> Result<(Evidence, Vec<Diagnostic>), Failure> {
    let (settings, baseline) = (settings(project, options)?, Baseline::of_project(project)?);
    let mut report = opbook_check::check(project, &settings);
    let evidence =
        evidence::checked(project, documented, &settings, &report, options.generate_examples);
    baseline.apply(project, &settings, &mut report);
    Ok((evidence, report.diagnostics))
}

/// Those of the configuration in its order, then those given as paths.
fn pages(project: &Project) -> Result<Vec<FileId>, Failure> {
    let load = |path: &PathBuf| {
        project.sources().load(path).map_err(|error| {
            Failure::Usage(format!(
                "cannot read {}, a page under `[site]`: {error}",
                path.display()
            ))
        })
    };
    let listed: Vec<_> = project.config().site.pages.iter().map(load).collect::<Result<_, _>>()?;
    let mut pages = Vec::new();
    for &page in listed.iter().chain(&project.load().markdown) {
        if !pages.contains(&page) {
            pages.push(page);
        }
    }
    Ok(pages)
}

/// The rules' levels, and the tool if there is one.
pub(super) fn settings(project: &Project, options: &Options) -> Result<Settings, Failure> {
    let mut settings = check::settings(project)?;
    match options.judge.apply(project, &mut settings) {
        // A job that only publishes need not have built the tool that the configuration names.
        Err(Failure::Usage(why)) if !options.judge.is_explicit() => {
            terminal::note(format_args!("{why}; opbook judges the examples itself"));
        }
        outcome => outcome?,
    }
    Ok(settings)
}
