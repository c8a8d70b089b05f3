//! The forms in which findings are printed. Each is a module with a `write`.

mod github;
mod json;
mod junit;
mod sarif;
mod text;

use std::io;
use std::path::{MAIN_SEPARATOR, Path};

use opbook_check::Report;
use opbook_project::Project;
use opbook_source::{Diagnostic, Position, Severity, Span, displayable};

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
    /// The least severity that fails the run.
    pub(super) failing: Severity,
    pub(super) lists_notes: bool,
    pub(super) lists_unchecked: bool,
    pub(super) has_coverage: bool,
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

/// The message, and on further lines whatever else the finding says.
pub(crate) fn full_message(finding: &Diagnostic) -> String {
    let mut text = finding.message.clone();
    text.extend(finding.label.iter().map(|label| format!(": {label}")));
    text.extend(finding.notes.iter().map(|note| format!("\nnote: {note}")));
    text.extend(finding.help.iter().map(|help| format!("\nhelp: {help}")));
    displayable(&text).into_owned()
}

pub(super) fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// `path` from the working directory, which in CI is the root of the checkout, if it lies there.
fn from_here(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    with_slashes(path.strip_prefix(here).unwrap_or(path))
}
