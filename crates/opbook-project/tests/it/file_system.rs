//! A project is read through its file system alone.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use opbook_project::{Inputs, Project, Provenance, Settings};
use opbook_source::{Disk, FileKind, FileSystem, FolderEntry, Overlay};

use crate::fixture::{FARM, Fixture, farm_op, messages, op_names};

/// Shows the folder `real` as `shown`, which is not on the disk.
struct Moved {
    shown: PathBuf,
    real: PathBuf,
}

impl Moved {
    fn on_disk(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(self.real.join(path.strip_prefix(&self.shown).or(Err(io::ErrorKind::NotFound))?))
    }
}

impl FileSystem for Moved {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        Disk.read(&self.on_disk(path)?, limit)
    }

    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        self.kind(path).map(|_| path.to_owned())
    }

    fn kind(&self, path: &Path) -> io::Result<FileKind> {
        Disk.kind(&self.on_disk(path)?)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<FolderEntry>> {
        Disk.list(&self.on_disk(folder)?)
    }
}

#[test]
fn a_tree_that_is_not_on_the_disk_gives_its_settings_files_and_llvm() {
    let fixture = Fixture::new(&[
        ("opbook.toml", "exclude = [\"Old.td\"]"),
        ("include/Farm.td", FARM),
        ("include/Old.td", "broken"),
        ("include/Sow.td", &farm_op("sow")),
        ("lib/Farm.cpp", ""),
        ("vendor/llvm/Config/llvm-config.h", "#define LLVM_VERSION_MAJOR 16"),
    ]);
    fixture.install_tree("vendor");
    let shown = fixture.path("absent");
    let overlay = Overlay::over(Arc::new(Moved { shown: shown.clone(), real: fixture.path("") }));
    let inputs = Inputs::Paths(vec![shown.join("include")]);
    let project = Project::open(Settings { inputs, overlay, ..Settings::default() }).unwrap();
    assert_eq!(messages(&project), [""; 0]);
    assert_eq!(op_names(&project.load().own), ["farm.sow"]);
    assert_eq!(project.llvm().unwrap().provenance, Provenance::Release(16));
    assert!(project.cpp_files().contains(&shown.join("lib/Farm.cpp")));
}
