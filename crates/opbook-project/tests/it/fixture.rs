//! A project in a temporary folder.

use std::fs;
use std::path::{Path, PathBuf};

use opbook_ods::Model;
use opbook_project::{Error, Inputs, Project, Settings};

pub(crate) const FARM: &str = r#"
#ifndef FARM
#define FARM
include "mlir/IR/OpBase.td"
def Farm_Dialect : Dialect { let name = "farm"; let cppNamespace = "::farm"; }
class Farm_Op<string name, list<Trait> traits = []> : Op<Farm_Dialect, name, traits>;
#endif
"#;

pub(crate) struct Fixture(tempfile::TempDir);

impl Fixture {
    /// A repository with these files.
    pub(crate) fn new(files: &[(&str, &str)]) -> Fixture {
        let fixture = Fixture(tempfile::tempdir().unwrap());
        fs::create_dir(fixture.path(".git")).unwrap();
        for (name, text) in files {
            fixture.write(name, text);
        }
        fixture
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    /// Lays out the bundled prelude under `folder`, as a stand-in for LLVM's include folder.
    pub(crate) fn install_tree(&self, folder: &str) {
        for (name, text) in opbook_bundled::files() {
            if let Some(name) = name.strip_prefix("prelude/") {
                self.write(&format!("{folder}/{name}"), text);
            }
        }
    }

    pub(crate) fn try_open(&self, paths: &[&str]) -> Result<Project, Error> {
        let paths = paths.iter().map(|name| self.path(name)).collect();
        Project::open(Settings { inputs: Inputs::Paths(paths), ..Settings::default() })
    }

    pub(crate) fn open(&self, paths: &[&str]) -> Project {
        self.try_open(paths).unwrap()
    }

    /// `path` as this fixture's names are spelt.
    pub(crate) fn name(&self, path: &Path) -> String {
        path.strip_prefix(self.0.path()).unwrap().to_string_lossy().replace('\\', "/")
    }
}

pub(crate) fn op_names(model: &Model) -> Vec<&str> {
    let mut names: Vec<&str> = model.ops.iter().map(|op| &*op.name).collect();
    names.sort();
    names
}

/// A file that adds one op to [`FARM`].
pub(crate) fn farm_op(name: &str) -> String {
    format!("include \"Farm.td\"\ndef Farm_{name} : Farm_Op<\"{name}\">;\n")
}

pub(crate) fn messages(project: &Project) -> Vec<&str> {
    project.load().diagnostics.iter().map(|diagnostic| &*diagnostic.message).collect()
}
