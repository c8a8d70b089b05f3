//! What is known of one document at one moment.

use std::cell::OnceCell;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use lsp_types::{Location, Uri};
use opbook_check::{Baseline, Guard, Memory, Reach};
use opbook_ods::Definition;
use opbook_project::{Project, Settings, Statement, Statements, differ_only_in_documentation};
use opbook_source::{Cache, Diagnostic, FileId, SourceFile, Span};

use super::position::Lines;

/// How long edits reuse the other files, which may change without a word from the editor.
const TRUST_IN_THE_DISK: Duration = Duration::from_secs(10);

pub(super) struct Analysis {
    pub(super) project: Arc<Project>,
    /// As the editor spells it.
    pub(super) uri: Uri,
    pub(super) id: FileId,
    /// Each with whether the baseline accepts it.
    pub(super) findings: Vec<(Diagnostic, bool)>,
    pub(super) statements: Statements,
    /// When the other files were read.
    read_at: Instant,
    memory: Arc<Memory>,
    lines: Cache<FileId, Lines>,
    guard: OnceCell<Guard>,
}

/// What kind of text a place is in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Surroundings {
    TableGen,
    Prose,
    Example,
}

impl Analysis {
    /// Checks the document at `path`. No tool is started: a folder that is merely opened must not
    /// get to run a program, so the configuration's `opt` is not used.
    ///
    /// `earlier` is one of the same document, since which no other file is known to have changed.
    pub(super) fn new(
        settings: Settings,
        path: &Path,
        uri: &Uri,
        earlier: Option<&Analysis>,
    ) -> Result<Analysis, String> {
        let earlier = earlier.filter(|it| it.read_at.elapsed() < TRUST_IN_THE_DISK);
        let (project, read_at) = match earlier {
            Some(it) => (
                it.project.edited(it.id, settings.overlay).map_err(|error| error.to_string())?,
                it.read_at,
            ),
            None => (Project::open(settings).map_err(|error| error.to_string())?, Instant::now()),
        };
        let project = Arc::new(project);
        let id = project.sources().load(path).map_err(|error| error.to_string())?;
        let (mut levels, wrong_rules) = match opbook_check::Settings::new(project.config()) {
            Ok(levels) => (levels, Vec::new()),
            Err(errors) => (Default::default(), errors),
        };
        let text = project.sources().file(id).text();
        let alike = earlier.filter(|it| differ_only_in_documentation(it.text(), text));
        let memory = alike.map(|it| it.memory.clone()).unwrap_or_default();
        levels.memory = Some(memory.clone());
        let mut report = opbook_check::check(&project, &levels);
        report.diagnostics.splice(0..0, wrong_rules);
        let accepted =
            Baseline::of_project(&project).unwrap_or_default().accepted(&project, &report);
        let findings = report.diagnostics.into_iter().zip(accepted).collect();
        let is_page = project.load().markdown.contains(&id);
        let statements = Statements::of(if is_page { "" } else { text });
        Ok(Analysis {
            project,
            uri: uri.clone(),
            id,
            findings,
            statements,
            read_at,
            memory,
            lines: Cache::default(),
            guard: OnceCell::new(),
        })
    }

    /// Whether a change to the file at `path` may matter here.
    pub(super) fn may_have_read(&self, path: &Path) -> bool {
        self.project.load().has_errors()
            || self
                .project
                .sources()
                .files()
                .any(|file| file.path().file_name() == path.file_name())
    }

    pub(super) fn file(&self) -> &SourceFile {
        self.project.sources().file(self.id)
    }

    pub(super) fn text(&self) -> &str {
        self.file().text()
    }

    /// Says which edits to the document change nothing but documentation.
    pub(super) fn guard(&self) -> &Guard {
        self.guard.get_or_init(|| Guard::new(&self.project, Reach::Inputs, [self.id]))
    }

    pub(super) fn range(&self, range: Range<usize>) -> lsp_types::Range {
        self.lines(self.id).range(self.text(), range)
    }

    pub(super) fn offsets(&self, range: lsp_types::Range) -> Range<usize> {
        self.lines(self.id).offsets(self.text(), range)
    }

    /// The protocol's location of `span`, unless it is in a file that only opbook can open.
    pub(super) fn location(&self, span: Span) -> Option<Location> {
        if self.project.is_bundled(span.file) {
            return None;
        }
        let file = self.project.sources().file(span.file);
        let is_here = span.file == self.id;
        let uri = if is_here {
            self.uri.clone()
        } else {
            crate::uri::of_file(file.path())?.parse().ok()?
        };
        Some(Location::new(uri, self.lines(span.file).range(file.text(), span.range())))
    }

    fn lines(&self, file: FileId) -> &Lines {
        self.lines.get(&file, || Lines::of(self.project.sources().file(file).text()))
    }

    /// The definitions that a statement of the document makes.
    pub(super) fn made_by(&self, statement: &Statement) -> impl Iterator<Item = Definition<'_>> {
        let whole = Span::new(self.id, statement.range.clone());
        self.project
            .load()
            .own
            .definitions()
            .filter(move |it| it.origin().span.is_some_and(|span| whole.contains(span)))
    }

    /// Judged by the text alone, so that it holds while a description is being typed.
    pub(super) fn surroundings(&self, offset: usize) -> Surroundings {
        let block = self
            .statements
            .code_blocks
            .iter()
            .find(|block| block.start <= offset && offset <= block.end);
        let start = match block {
            Some(block) => block.start,
            None if self.project.load().markdown.contains(&self.id) => 0,
            None => return Surroundings::TableGen,
        };
        let lines = self.text()[start..offset].lines().map(str::trim_start);
        let fences =
            lines.filter(|line| line.starts_with("```") || line.starts_with("~~~")).count();
        if fences % 2 == 1 { Surroundings::Example } else { Surroundings::Prose }
    }

    /// The name that `offset` is in or at the end of; with `dotted`, one such as `!tosa.shape`.
    pub(super) fn name_at(&self, offset: usize, dotted: bool) -> Range<usize> {
        let is_part = |c: char| c.is_ascii_alphanumeric() || c == '_' || dotted && c == '.';
        let before = self.text()[..offset].trim_end_matches(is_part);
        let sigil = usize::from(dotted && before.ends_with(['!', '#']));
        before.len() - sigil
            ..self.text().len() - self.text()[offset..].trim_start_matches(is_part).len()
    }
}
