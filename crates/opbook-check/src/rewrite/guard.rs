//! Which text opbook may change.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use opbook_project::{Project, Substance};
use opbook_source::{Edit, FileId};

use super::generated::is_generated;

/// The files that edits may go to.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// Those that were checked, and not one that is merely included or linked there.
    Inputs,
    /// Any under the inputs or the project's folder.
    Project,
}

/// Passes the edits that change nothing but the documentation in the user's own files.
pub struct Guard {
    verdicts: BTreeMap<FileId, Result<(), &'static str>>,
    /// What the records hold besides documentation.
    pub(super) fields: Substance,
}

impl Guard {
    /// A guard for edits to `files`. It evaluates the roots that reach them once more.
    pub fn new(project: &Project, reach: Reach, files: impl IntoIterator<Item = FileId>) -> Guard {
        let files: BTreeSet<FileId> = files.into_iter().collect();
        let real = |path: &Path| project.file_system().canonical(path).ok();
        let mut folders: Vec<PathBuf> = project.paths().iter().filter_map(|it| real(it)).collect();
        if reach == Reach::Project {
            folders.extend(project.config().paths.iter().filter_map(|it| real(it)));
            folders.extend(real(project.folder()));
        }
        let loaded = project.load();
        let verdict = |id: FileId| {
            let file = project.sources().file(id);
            let is_input = loaded.files.contains(&id) || loaded.markdown.contains(&id);
            let is_inside =
                real(file.path()).is_some_and(|path| folders.iter().any(|it| path.starts_with(it)));
            if project.is_bundled(id) {
                Err("it is bundled with opbook; give your own definition with `--td`")
            } else if !is_inside || reach == Reach::Inputs && !is_input {
                Err("its file is outside the project; name it with `--td`")
            } else if is_generated(file.text()) {
                Err("its file is marked as generated; change what generates it")
            } else {
                Ok(())
            }
        };
        let verdicts = files.into_iter().map(|id| (id, verdict(id))).collect();
        let mut guard = Guard { verdicts, fields: Substance::default() };
        guard.fields = project.substance(&guard.files());
        guard
    }

    /// The error says why not, of the definition that `edit` is for.
    pub fn permits(&self, edit: &Edit) -> Result<(), &'static str> {
        self.verdicts.get(&edit.span.file).copied().unwrap_or(Err("it is in another file"))?;
        if self.fields.is_touched_by(edit.span) {
            return Err("its text is also that of a field which is no documentation");
        }
        Ok(())
    }

    /// Those that may be edited.
    pub(super) fn files(&self) -> Vec<FileId> {
        self.verdicts.iter().filter(|(_, verdict)| verdict.is_ok()).map(|(&id, _)| id).collect()
    }
}
