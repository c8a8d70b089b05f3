//! Gathers what the site shows: the definitions, the project's pages, verdicts and findings.

use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use opbook_ods::Model;
use opbook_project::Project;
use opbook_render::File;
use opbook_render::html::{self, Evidence, Host, Inputs, Judged};
use opbook_source::{FileId, Limit, Severity};

use crate::commands::{check, example};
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
    pub(super) generate_examples: example::pages::When,

    #[command(flatten)]
    judge: check::judge::Choice,
}

pub(crate) struct Site {
    pub(crate) files: Vec<File>,
    pub(crate) evidence: Evidence,
}

impl Site {
    /// Says how many findings there are. They do not fail a build: that is what `check` is for.
    pub(crate) fn mention_findings(&self) {
        let of =
            |severity| self.evidence.findings.iter().filter(|it| it.severity == severity).count();
        let (errors, warnings) = (of(Severity::Error), of(Severity::Warning));
        if errors + warnings > 0 {
            let (errors, warnings) = (count(errors, "error"), count(warnings, "warning"));
            terminal::note(format_args!(
                "the documentation has {errors} and {warnings}; `opbook check` lists them"
            ));
        }
    }
}

pub(crate) fn has_pages(project: &Project) -> bool {
    !project.load().markdown.is_empty() || !project.config().site.pages.is_empty()
}

pub(crate) fn build(
    project: &Arc<Project>,
    documented: &Model,
    options: &Options,
) -> Result<Site, Failure> {
    let title = options.title.clone().or_else(|| project.config().site.title.clone());
    let title = title.unwrap_or_else(|| match &documented.dialects[..] {
        [only] => format!("The {} dialect", only.name),
        _ => "Dialect reference".into(),
    });
    let (pages, evidence) = (pages(project)?, evidence(project, documented, options)?);
    let host = Files::new(project);
    let inputs = Inputs {
        title: &title,
        sources: project.sources(),
        pages: &pages,
        evidence: &evidence,
        host: &host,
    };
    Ok(Site { files: html::files(documented, &project.load().all, &inputs), evidence })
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
pub(super) fn settings(
    project: &Project,
    options: &Options,
) -> Result<opbook_check::Settings, Failure> {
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

fn evidence(
    project: &Arc<Project>,
    documented: &Model,
    options: &Options,
) -> Result<Evidence, Failure> {
    let settings = settings(project, options)?;
    let report = opbook_check::check(project, &settings);
    let mut evidence = Evidence::default();
    for example in report.examples {
        let judged = Judged { verdict: example.verdict, judge: judge_name(&example.judge) };
        evidence.verdicts.insert((example.item, example.index), judged);
    }
    (evidence.findings, evidence.coverage) = (report.diagnostics, report.coverage);
    if options.generate_examples != example::pages::When::Never {
        let lacking = example::pages::lacking(&documented.ops);
        evidence.generated = example::pages::generate(project, settings.tool.as_deref(), &lacking);
    }
    Ok(evidence)
}

/// A tool goes by its file name, since its folder means nothing to readers.
fn judge_name(judge: &str) -> String {
    match judge {
        "embedded" => "opbook".into(),
        tool => Path::new(tool).file_name().unwrap_or_default().to_string_lossy().into_owned(),
    }
}

/// The project's files, as the site may show them.
struct Files<'p> {
    project: &'p Project,
    /// By file: its name for readers, and whether it lies in the project.
    names: rustc_hash::FxHashMap<FileId, (String, bool)>,
    folder: PathBuf,
}

impl<'p> Files<'p> {
    fn new(project: &'p Project) -> Files<'p> {
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let folder = real(project.folder());
        let tree = project.llvm().map(|llvm| real(&llvm.tree));
        let name = |file: &opbook_source::SourceFile| {
            let path = real(file.path());
            let inside = path.strip_prefix(&folder).ok().filter(|_| !project.is_bundled(file.id()));
            let shown = inside.or_else(|| path.strip_prefix(tree.as_ref()?).ok());
            let parts = shown.or(path.file_name().map(Path::new)).unwrap_or(&path).iter();
            let parts: Vec<_> = parts.map(|part| part.to_string_lossy()).collect();
            (file.id(), (parts.join("/"), inside.is_some()))
        };
        Files {
            project,
            names: project.sources().files().map(name).collect(),
            folder: folder.clone(),
        }
    }
}

impl Host for Files<'_> {
    fn name(&self, file: FileId) -> String {
        self.names[&file].0.clone()
    }

    fn url(&self, file: FileId, line: usize) -> Option<String> {
        let (name, is_own) = &self.names[&file];
        let template = self.project.config().site.source_url.as_ref().filter(|_| *is_own)?;
        let path =
            name.replace('%', "%25").replace(' ', "%20").replace('#', "%23").replace('?', "%3F");
        Some(template.replace("{line}", &line.to_string()).replace("{path}", &path))
    }

    fn image(&self, file: FileId, path: &str) -> Option<Vec<u8>> {
        let path = PathBuf::from(path.replace("%20", " "));
        let is_relative =
            path.components().all(|it| !matches!(it, Component::Prefix(_) | Component::RootDir));
        let page = self.project.sources().file(file).path();
        let real = page.parent().filter(|_| is_relative)?.join(path).canonicalize().ok()?;
        // A description must not publish a file from elsewhere on this machine.
        let metadata = real.metadata().ok().filter(|_| real.starts_with(&self.folder))?;
        let fits = metadata.len() <= self.project.sources().limits().get(Limit::FileSize);
        (metadata.is_file() && fits).then(|| fs::read(real).ok())?
    }
}
