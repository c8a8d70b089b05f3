//! Notices changes to a project's files.
//!
//! It looks at them a few times a second. For the few hundred files of a project that costs next
//! to nothing, and unlike the system's notifications it works on network and container mounts.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, SystemTime};

use opbook_project::Project;

const INTERVAL: Duration = Duration::from_millis(150);
/// Editors save in several steps.
const SETTLING: Duration = Duration::from_millis(30);

pub(super) struct Watched {
    paths: Vec<PathBuf>,
    stamps: Vec<Stamp>,
}

/// The time of the last change, and the size. `None` for what is not there.
type Stamp = Option<(SystemTime, u64)>;

impl Watched {
    /// Watches every file that a build of `project` has read since it `started`.
    pub(super) fn new(project: &Project, started: SystemTime) -> Watched {
        let files = project.sources().files().filter(|file| !project.is_bundled(file.id()));
        let mut paths: BTreeSet<PathBuf> = files.map(|file| file.path().to_owned()).collect();
        paths.extend(project.config().site.pages.iter().cloned());
        paths.insert(project.folder().join("opbook.toml"));
        // A folder changes when a file is added to it, such as a new dialect or a missing include.
        for path in project.paths() {
            match path.parent().filter(|_| !path.is_dir()) {
                Some(parent) => drop(paths.insert(parent.join("."))),
                None => add_folders(path, &mut paths),
            }
        }
        let paths = Vec::from_iter(paths);
        // What changed during the build may not be in it.
        let is_settled =
            |stamp: &(SystemTime, u64)| !(started..=SystemTime::now()).contains(&stamp.0);
        Watched { stamps: paths.iter().map(|path| stamp(path).filter(is_settled)).collect(), paths }
    }

    /// Returns once something has changed.
    pub(super) fn wait(&mut self) {
        while self.paths.iter().map(|path| stamp(path)).eq(self.stamps.iter().copied()) {
            thread::sleep(INTERVAL);
        }
        thread::sleep(SETTLING);
        self.stamps = self.paths.iter().map(|path| stamp(path)).collect();
    }
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// `folder` and those below it, except hidden ones and build folders. Links are not followed.
fn add_folders(folder: &Path, paths: &mut BTreeSet<PathBuf>) {
    paths.insert(folder.to_owned());
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let is_skipped = || {
            entry.file_name().as_encoded_bytes().starts_with(b".")
                || ["CMakeCache.txt", "CACHEDIR.TAG"]
                    .iter()
                    .any(|it| entry.path().join(it).exists())
        };
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) && !is_skipped() {
            add_folders(&entry.path(), paths);
        }
    }
}
