//! Joins a project's definitions with the native code, and with its own C++.
//!
//! The crate is internal to opbook, and changes freely.

use std::path::PathBuf;
use std::sync::Arc;

use opbook_cpp::{Index, Program};
use opbook_ir::{Context, Dialects, FoundDialect};
use opbook_ods::Dialect;
use opbook_project::{Project, Provenance};
use opbook_source::Span;

/// A context with the dialects that `project` can find, each loaded when it is first named.
pub fn context(project: &Arc<Project>) -> Context {
    ProjectDialects { project: project.clone(), preferred: None }.context()
}

/// As [`context`], but the name of `dialect` means that one, though the project has several so
/// named: an old and a new form, say, or one for each chapter of a tutorial.
pub fn context_preferring(project: &Arc<Project>, dialect: &Arc<Dialect>) -> Context {
    ProjectDialects { project: project.clone(), preferred: Some(dialect.clone()) }.context()
}

struct ProjectDialects {
    project: Arc<Project>,
    preferred: Option<Arc<Dialect>>,
}

impl ProjectDialects {
    fn context(self) -> Context {
        let limits = self.project.sources().limits().clone();
        let project = self.project.clone();
        let cpp = Program::new(ProjectCpp { project: project.clone() });
        let context =
            Context::new(Arc::new(self), opbook_dialects::natives(), limits).with_interpreter(cpp);
        match project.openmp_version() {
            Some(version) => context.with_setting("openmp-version", version),
            None => context,
        }
    }
}

impl Dialects for ProjectDialects {
    fn find(&self, name: &str) -> Option<FoundDialect> {
        let loaded = self.project.dialect(name)?;
        let (mut model, mut provenance) = (loaded.model.clone(), loaded.provenance);
        if let Some(own) = self.preferred.as_ref().filter(|it| it.name == name) {
            model = self.project.model_around(own).into();
            provenance = own.origin.span.map_or(provenance, |it| self.project.provenance(it.file));
        }
        let bundled = provenance == Provenance::Bundled;
        Some(FoundDialect {
            model,
            release: release(provenance),
            bundled,
            // Our `func` is whole, so a name without its dialect can be known to be wrong.
            is_partial: bundled && name != "func" || loaded.is_incomplete,
        })
    }

    fn names(&self) -> Vec<String> {
        self.project.load().all.dialects.iter().map(|dialect| dialect.name.clone()).collect()
    }

    fn release(&self) -> Option<u32> {
        release(self.project.llvm()?.provenance)
    }
}

/// Native code is compared with the main branch, so that counts as the release that it leads to.
/// An earlier snapshot of it lies somewhere between two releases.
fn release(provenance: Provenance) -> Option<u32> {
    match provenance {
        Provenance::Release(major) => Some(major),
        Provenance::Development(major) if major >= opbook_dialects::LATER_RELEASES[0] => {
            Some(major)
        }
        _ => None,
    }
}

struct ProjectCpp {
    project: Arc<Project>,
}

impl opbook_cpp::Sources for ProjectCpp {
    fn index(&self) -> &Index {
        let files = self.project.file_system();
        self.project.derived_from_cpp(|| {
            Index::new(self.project.cpp_files(), &|path| files.read_text(path).ok())
        })
    }

    fn locate(&self, span: Span) -> (PathBuf, usize) {
        let file = self.project.sources().file(span.file);
        (file.path().to_owned(), file.line(span.start))
    }
}
