//! Edits users' files: for `--fix`, `--bless`, `example --write` and the editor.
//!
//! Edits are made in memory. The project is then read again, to show that only documentation has
//! changed, and only after that is a file written.

mod generated;
mod guard;
mod insert;

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use opbook_ods::Op;
use opbook_project::Project;
use opbook_prose::{Fence, Prose};
use opbook_source::{Diagnostic, Edit, FileId, Fix, SourceFile, apply_edits};

pub(crate) use self::generated::is_generated;
pub use self::guard::{Guard, Reach};
pub use self::insert::insertion;
use crate::Report;

/// Each fix can uncover another finding, but never many times over.
const MOST_ROUNDS: usize = 10;

/// The changes to a project's files that are not written yet.
pub struct Rewrite<'p> {
    original: &'p Project,
    /// Those that `original` was opened with.
    settings: opbook_project::Settings,
    /// Each file as it was read, with its new text.
    files: BTreeMap<PathBuf, (&'p SourceFile, String)>,
}

/// Why nothing may be written.
pub enum RewriteError {
    /// The project cannot be opened again.
    Project(opbook_project::Error),
    /// The edits do not have the effect that they were meant to have.
    Refused(String),
}

/// The outcome of [`Rewrite::fix`].
#[derive(Default)]
pub struct Fixed {
    /// How many fixes were made.
    pub count: usize,
    /// The project with them, and what is still wrong with it. `None` if there were none.
    pub after: Option<(Arc<Project>, Report)>,
}

/// The outcome of [`Rewrite::add_examples`].
#[derive(Default)]
pub struct Added<'o> {
    pub ops: Vec<&'o Op>,
    /// Each with the reason.
    pub refused: Vec<(&'o Op, &'static str)>,
}

impl<'p> Rewrite<'p> {
    pub fn new(original: &'p Project, settings: opbook_project::Settings) -> Rewrite<'p> {
        Rewrite { original, settings, files: BTreeMap::new() }
    }

    /// Makes the fixes that are `wanted`, and has `check` look again, until none is left.
    pub fn fix(
        &mut self,
        report: &Report,
        wanted: impl Fn(&Diagnostic, &Fix) -> bool,
        check: impl Fn(&Arc<Project>) -> Report,
    ) -> Result<Fixed, RewriteError> {
        let mut fixed = Fixed::default();
        for _ in 0..MOST_ROUNDS {
            let (project, report) = match &fixed.after {
                Some((project, report)) => (&**project, report),
                None => (self.original, report),
            };
            let findings = report.diagnostics.iter();
            let mut fixes: Vec<&Fix> =
                findings.filter_map(|it| it.fix.as_ref().filter(|fix| wanted(it, fix))).collect();
            // Of two that touch, the safe one goes first: it may be all that is needed.
            fixes.sort_by_key(|fix| fix.safety);
            let files = fixes.iter().flat_map(|fix| &fix.edits).map(|edit| edit.span.file);
            let guard = Guard::new(project, Reach::Inputs, files);
            fixes.retain(|fix| fix.edits.iter().all(|edit| guard.permits(edit).is_ok()));
            let (count, edits) = without_overlap(&fixes);
            if count == 0 {
                break;
            }
            let next = Arc::new(self.apply(project, &guard, edits)?);
            let report = check(&next);
            fixed = Fixed { count: fixed.count + count, after: Some((next, report)) };
        }
        Ok(fixed)
    }

    /// Puts each example into the description of its op, unless it is there already.
    pub fn add_examples<'o>(
        &mut self,
        examples: &[(&'o Op, &str)],
    ) -> Result<Added<'o>, RewriteError> {
        let project = self.original;
        let files = examples.iter().filter_map(|(op, _)| Some(op.origin.span?.file));
        let guard = Guard::new(project, Reach::Project, files);
        let mut added = Added::default();
        let mut planned = Vec::new();
        for &(op, example) in examples.iter().filter(|(op, example)| !shows(op, example)) {
            match insertion(project, &guard, op, example) {
                Ok(edit) => planned.push((op, example, edit)),
                Err(why) => added.refused.push((op, why)),
            }
        }
        if planned.is_empty() {
            return Ok(added);
        }
        let after =
            self.apply(project, &guard, planned.iter().map(|(_, _, edit)| edit).collect())?;
        for (op, example, _) in planned {
            let dialect = after.dialect(&op.dialect.name);
            if !dialect.is_some_and(|it| it.model.op(&op.name).is_some_and(|op| shows(op, example)))
            {
                return Err(RewriteError::Refused(format!(
                    "an example added to the `def` of `{}` would not show as one, so nothing was written",
                    op.name
                )));
            }
            added.ops.push(op);
        }
        Ok(added)
    }

    /// The files that change, sorted by path: each as it was read, with its new text.
    pub fn changes(&self) -> impl ExactSizeIterator<Item = (&SourceFile, &str)> {
        self.files.values().map(|(file, text)| (*file, text.as_str()))
    }

    /// Writes every file that can be written, and gives the others.
    pub fn write(&self) -> Vec<(&Path, io::Error)> {
        let failures = self.changes().filter_map(|(file, text)| {
            let (old, new) = (file.encode(file.text()), file.encode(text));
            Some((file.path(), opbook_source::rewrite(file.path(), &old, &new).err()?))
        });
        failures.collect()
    }

    /// Makes `edits` to the files of `current`, and gives the project with them.
    fn apply(
        &mut self,
        current: &Project,
        guard: &Guard,
        edits: BTreeSet<&Edit>,
    ) -> Result<Project, RewriteError> {
        let same_file = |project: &Project, id: FileId| {
            let path = current.sources().file(id).path();
            let unreadable = |error| format!("cannot read {}: {error}", path.display());
            project.sources().load(path).map_err(|error| RewriteError::Refused(unreadable(error)))
        };
        let edits: Vec<&Edit> = edits.into_iter().collect();
        for edits in edits.chunk_by(|a, b| a.span.file == b.span.file) {
            let file = current.sources().file(edits[0].span.file);
            let text = apply_edits(file.text(), edits.iter().copied()).ok_or_else(|| {
                RewriteError::Refused(format!("two edits to {} overlap", file.path().display()))
            })?;
            let original = self.original.sources().file(same_file(self.original, file.id())?);
            self.files.insert(file.path().to_owned(), (original, text));
        }
        let mut settings = self.settings.clone();
        for (path, (_, text)) in &self.files {
            settings.overlay.insert(path, text.clone());
        }
        let next = Project::open(settings).map_err(RewriteError::Project)?;
        let errors = |it: &Project| it.load().diagnostics.iter().filter(|it| it.is_error()).count();
        let has_new_errors = errors(&next) > errors(current);
        let files = guard.files().into_iter().map(|id| same_file(&next, id));
        let files: Vec<FileId> = files.collect::<Result<_, _>>()?;
        if has_new_errors || !next.non_doc_fingerprint(&files).equals(&guard.fields) {
            let message = "the edits would change more than documentation, so none was made; make them by hand";
            return Err(RewriteError::Refused(message.into()));
        }
        Ok(next)
    }
}

/// As many of `fixes` as do not touch each other: their number, and their edits.
fn without_overlap<'f>(fixes: &[&'f Fix]) -> (usize, BTreeSet<&'f Edit>) {
    let mut chosen: BTreeSet<&Edit> = BTreeSet::new();
    let mut count = 0;
    for fix in fixes {
        let is_apart = |first: &Edit, second: &Edit| {
            first.span.file != second.span.file || first.span.end < second.span.start
        };
        let is_free = |edit: &Edit| {
            let before = chosen.range::<&Edit, _>(..edit).next_back();
            let after = chosen.range::<&Edit, _>(edit..).next();
            before.is_none_or(|it| is_apart(it, edit)) && after.is_none_or(|it| is_apart(edit, it))
        };
        if fix.edits.iter().all(is_free) {
            chosen.extend(&fix.edits);
            count += 1;
        }
    }
    (count, chosen)
}

fn shows(op: &Op, example: &str) -> bool {
    let is_it = |fence: &Fence| fence.content.split_whitespace().eq(example.split_whitespace());
    Prose::description(&op.description).fences().iter().any(is_it)
}
