//! Which text opbook may change.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use opbook_project::{NonDocFingerprint, Project};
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
    pub(super) fields: NonDocFingerprint,
}

impl Guard {
    /// A guard for edits to `files`. It evaluates the roots that reach them once more.
    pub fn new(project: &Project, reach: Reach, files: impl IntoIterator<Item = FileId>) -> Guard {
        let files: BTreeSet<FileId> = files.into_iter().collect();
        let real = |path: &Path| project.file_system().canonical(path).ok();
        let mut folders: Vec<PathBuf> = Vec::new();
        if reach == Reach::Project {
            let paths = project.paths().iter().chain(&project.config().paths);
            folders.extend(paths.filter_map(|it| real(it)).chain(real(project.folder())));
        }
        let verdict = |id: FileId| {
            let file = project.sources().file(id);
            let is_inside =
                real(file.path()).is_some_and(|path| folders.iter().any(|it| path.starts_with(it)));
            if project.is_bundled(id) {
                Err("it is bundled with opbook; give your own definition with `--td`")
            } else if !is_inside && !project.may_edit(id) {
                Err("its file is outside the project; name it with `--td`")
            } else if is_generated(file.text()) {
                Err("its file is marked as generated; change what generates it")
            } else {
                Ok(())
            }
        };
        let verdicts = files.into_iter().map(|id| (id, verdict(id))).collect();
        let mut guard = Guard { verdicts, fields: NonDocFingerprint::default() };
        guard.fields = project.non_doc_fingerprint(&guard.files());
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
