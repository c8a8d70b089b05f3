//! Joins a project's definitions with the native code.

use std::sync::Arc;

use opbook_ir::{Context, Dialects, FoundDialect};
use opbook_project::{Project, Provenance};

/// A context with the dialects that `project` can find, each loaded when it is first named.
pub fn context(project: &Arc<Project>) -> Context {
    let limits = project.sources().limits().clone();
    let context =
        Context::new(Arc::new(ProjectDialects(project.clone())), crate::natives(), limits);
    match project.openmp_version() {
        Some(version) => context.with_setting("openmp-version", version),
        None => context,
    }
}

struct ProjectDialects(Arc<Project>);

impl Dialects for ProjectDialects {
    fn find(&self, name: &str) -> Option<FoundDialect> {
        let loaded = self.0.dialect(name)?;
        let bundled = loaded.provenance == Provenance::Bundled;
        Some(FoundDialect {
            model: loaded.model.clone(),
            release: if let Provenance::Release(it) = loaded.provenance { Some(it) } else { None },
            bundled,
            // Our `func` is whole, so a name without its dialect can be known to be wrong.
            is_partial: bundled && name != "func" || loaded.is_incomplete,
        })
    }

    fn names(&self) -> Vec<String> {
        self.0.load().all.dialects.iter().map(|dialect| dialect.name.clone()).collect()
    }
}
