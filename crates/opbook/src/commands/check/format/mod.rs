//! The forms in which findings are printed. Each is a module with a `write`.

mod github;
mod json;
mod junit;
mod sarif;
mod text;

use std::io;
use std::path::{Path, PathBuf};

use opbook_check::Report;
use opbook_project::Project;
use opbook_source::{Diagnostic, Position, Safety, Severity, Span, with_slashes};

use crate::terminal::Stream;

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub(super) enum Format {
    /// For people, with the source lines
    #[default]
    Text,
    /// One object with every finding and every example
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// SARIF 2.1.0, with fixes
    Sarif,
    /// JUnit XML, with a test case for each definition
    Junit,
}

/// What there is to print.
pub(super) struct Output<'a> {
    pub(super) project: &'a Project,
    pub(super) report: &'a Report,
    /// How many findings the baseline took out.
    pub(super) accepted: usize,
    /// The revision of `--since`.
    pub(super) since: Option<&'a str>,
    /// The least severity that fails the run.
    pub(super) failing: Severity,
    pub(super) lists_notes: bool,
    pub(super) lists_unchecked: bool,
    pub(super) has_coverage: bool,
    /// By op. Empty without `has_coverage`.
    pub(super) example_kinds:
        std::collections::BTreeMap<String, opbook_check::supplied::ExampleKind>,
}

/// A span as people count it.
struct Place<'a> {
    path: &'a Path,
    start: Position,
    /// Past the last character.
    end: Position,
}

impl Format {
    pub(super) fn write(self, output: &Output<'_>, out: &mut Stream) -> io::Result<()> {
        match self {
            Format::Text => text::write(output, out),
            Format::Json => json::write(output, out),
            Format::Github => github::write(output, out),
            Format::Sarif => sarif::write(output, out),
            Format::Junit => junit::write(output, out),
        }
    }
}

impl<'a> Output<'a> {
    fn place(&self, span: Span) -> Place<'a> {
        let file = self.project.sources().file(span.file);
        Place { path: file.path(), start: file.position(span.start), end: file.position(span.end) }
    }

    /// Errors and warnings, and notes if they were asked for.
    fn listed(&self) -> impl Iterator<Item = &'a Diagnostic> {
        let all = self.lists_notes;
        self.report
            .diagnostics
            .iter()
            .filter(move |finding| all || finding.severity > Severity::Note)
    }
}

/// The top of the repository, where GitHub wants paths to start.
struct Checkout(PathBuf);

impl Checkout {
    /// Without a `.git`, as after a download, it is the runner's workspace or the working directory.
    fn of(project: &Project) -> Checkout {
        let real = |path: &Path| Path::new(".").join(path).canonicalize().unwrap_or_default();
        let folder = real(project.folder());
        let repository = folder.ancestors().find(|it| it.join(".git").exists());
        let workspace = PathBuf::from(std::env::var_os("GITHUB_WORKSPACE").unwrap_or_default());
        Checkout(repository.map_or_else(|| real(&workspace), Path::to_owned))
    }

    /// `path` from the top if it lies there, and otherwise absolute.
    fn name(&self, path: &Path) -> String {
        let Ok(real) = path.canonicalize() else { return with_slashes(path) };
        with_slashes(real.strip_prefix(&self.0).unwrap_or(&real))
    }
}

fn safety_word(safety: Safety) -> &'static str {
    match safety {
        Safety::Safe => "safe",
        Safety::Unsafe => "unsafe",
    }
}

/// `path` from the working directory, if it lies there.
pub(super) fn from_here(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    with_slashes(path.strip_prefix(here).unwrap_or(path))
}
