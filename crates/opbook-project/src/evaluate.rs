//! From root files to models.

use opbook_ods::Model;
use opbook_source::{Diagnostic, FileId};

use crate::{Project, Provenance, Root};

/// What one root gave.
pub(crate) struct Evaluated {
    pub(crate) root: Root,
    pub(crate) model: Model,
    pub(crate) diagnostics: Vec<Diagnostic>,
}

impl Evaluated {
    pub(crate) fn errors(&self) -> usize {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count()
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = FileId> {
        self.root.files()
    }
}

impl Project {
    pub(crate) fn evaluate(&self, roots: &[FileId]) -> Vec<Evaluated> {
        let _ = &self.defines;
        let refuse = |&file: &FileId| Evaluated {
            root: Root { file, includes: Vec::new(), provenance: self.provenance(file) },
            model: Model::default(),
            diagnostics: vec![Diagnostic::error(
                "tablegen",
                None,
                "TableGen cannot be evaluated yet",
            )],
        };
        roots.iter().map(refuse).collect()
    }

    /// Whose definitions `file` is read with.
    pub fn provenance(&self, file: FileId) -> Provenance {
        if self.is_bundled(file) {
            Provenance::Bundled
        } else {
            self.llvm().map_or(Provenance::Unknown, |llvm| llvm.provenance)
        }
    }
}
