//! The files that a project sees: the bundled ones, an editor's buffers and the disk.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use opbook_source::{FileKind, FileSystem, FolderEntry, Overlay};
use rustc_hash::FxHashSet;

/// The folder in which the bundled files appear.
pub(crate) const BUNDLED: &str = "<bundled>";

pub(crate) struct ProjectFiles {
    overlay: Overlay,
    /// Every root asks for the same includes in the same wrong folders.
    missing: Mutex<FxHashSet<PathBuf>>,
}

pub(crate) fn bundled_path(name: &str) -> PathBuf {
    Path::new(BUNDLED).join(name)
}

/// The text of a bundled file, by its path below [`BUNDLED`].
pub(crate) fn bundled_text(name: &Path) -> Option<&'static str> {
    let parts: Option<Vec<&str>> = name.iter().map(|part| part.to_str()).collect();
    opbook_bundled::file(&parts?.join("/"))
}

impl ProjectFiles {
    pub(crate) fn new(overlay: Overlay) -> ProjectFiles {
        ProjectFiles { overlay, missing: Mutex::default() }
    }
}

impl FileSystem for ProjectFiles {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        if let Ok(name) = path.strip_prefix(BUNDLED) {
            return Ok(bundled_text(name).ok_or(io::ErrorKind::NotFound)?.into());
        }
        let missing = || self.missing.lock().unwrap_or_else(PoisonError::into_inner);
        if missing().contains(path) {
            return Err(io::ErrorKind::NotFound.into());
        }
        self.overlay.read(path, limit).inspect_err(|error| {
            if error.kind() == io::ErrorKind::NotFound {
                missing().insert(path.to_owned());
            }
        })
    }

    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        if path.starts_with(BUNDLED) { Ok(path.to_owned()) } else { self.overlay.canonical(path) }
    }

    fn kind(&self, path: &Path) -> io::Result<FileKind> {
        match path.strip_prefix(BUNDLED) {
            Ok(name) => {
                Ok(bundled_text(name).map(|_| FileKind::File).ok_or(io::ErrorKind::NotFound)?)
            }
            Err(_) => self.overlay.kind(path),
        }
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<FolderEntry>> {
        self.overlay.list(folder)
    }
}
