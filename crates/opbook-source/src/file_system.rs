//! Where files come from: the disk, or any other tree, with unsaved text laid over it.

use std::borrow::Cow;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, path};

use rustc_hash::FxHashMap;

use crate::encoding::Encoding;

/// Supplies files and folders, so that the disk, an editor's buffers and a Git revision are all
/// read by the same code. A relative path starts at the working directory.
pub trait FileSystem: Send + Sync {
    /// At most the first `limit` bytes of the file.
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>>;

    /// A path that is equal for every spelling of one file or folder, or an error if there is none.
    fn canonical(&self, path: &Path) -> io::Result<PathBuf>;

    /// What is at `path`. Links are followed, so this is never [`FileKind::Link`].
    fn kind(&self, path: &Path) -> io::Result<FileKind>;

    /// What `folder` directly holds, in no particular order.
    fn list(&self, folder: &Path) -> io::Result<Vec<FolderEntry>>;

    fn exists(&self, path: &Path) -> bool {
        self.kind(path).is_ok()
    }

    fn is_file(&self, path: &Path) -> bool {
        matches!(self.kind(path), Ok(FileKind::File))
    }

    fn is_folder(&self, path: &Path) -> bool {
        matches!(self.kind(path), Ok(FileKind::Folder))
    }

    /// The decoded text of a file that no span will point into; see [`crate::Sources::load`] for
    /// the others. Only the first 256 MiB are read.
    fn read_text(&self, path: &Path) -> io::Result<String> {
        Ok(Encoding::decode(self.read(path, 256 << 20)?)?.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    File,
    Folder,
    /// A symbolic link.
    Link,
    /// A pipe, a socket or a device.
    Other,
}

/// One name in a folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FolderEntry {
    pub name: OsString,
    pub kind: FileKind,
}

/// The machine's own files.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl FileSystem for Disk {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        let file = File::open(path)?;
        let expected = file.metadata()?.len().min(limit);
        let mut bytes = Vec::with_capacity(expected as usize + 1);
        file.take(limit).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        // A pipe such as `/dev/fd/63` can be read, but has no path to resolve to.
        path.canonicalize().or_else(|_| path.metadata().map(|_| path.to_owned()))
    }

    fn kind(&self, path: &Path) -> io::Result<FileKind> {
        Ok(path.metadata()?.file_type().into())
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<FolderEntry>> {
        let describe = |entry: fs::DirEntry| {
            Some(FolderEntry { name: entry.file_name(), kind: entry.file_type().ok()?.into() })
        };
        Ok(folder.read_dir()?.flatten().filter_map(describe).collect())
    }
}

impl From<fs::FileType> for FileKind {
    fn from(kind: fs::FileType) -> FileKind {
        if kind.is_file() {
            FileKind::File
        } else if kind.is_dir() {
            FileKind::Folder
        } else if kind.is_symlink() {
            FileKind::Link
        } else {
            FileKind::Other
        }
    }
}

/// Files in memory, such as unsaved buffers, which hide those of another file system: by default,
/// the disk.
#[derive(Clone)]
pub struct Overlay {
    base: Arc<dyn FileSystem>,
    /// By their canonical paths.
    files: FxHashMap<PathBuf, Cow<'static, str>>,
}

impl Overlay {
    /// `base`, with nothing laid over it yet.
    pub fn over(base: Arc<dyn FileSystem>) -> Overlay {
        Overlay { base, files: FxHashMap::default() }
    }

    /// Lays `text` over every spelling of `path`, which need not exist.
    pub fn insert(&mut self, path: impl Into<PathBuf>, text: impl Into<Cow<'static, str>>) {
        self.files.insert(self.key(&path.into()), text.into());
    }

    fn key(&self, path: &Path) -> PathBuf {
        let in_real_folder = || {
            let path = path::absolute(path).ok()?;
            Some(self.base.canonical(path.parent()?).ok()?.join(path.file_name()?))
        };
        self.base.canonical(path).ok().or_else(in_real_folder).unwrap_or_else(|| path.to_owned())
    }

    fn get(&self, path: &Path) -> Option<(&PathBuf, &Cow<'static, str>)> {
        if self.files.is_empty() {
            return None;
        }
        self.files.get_key_value(path).or_else(|| self.files.get_key_value(&self.key(path)))
    }
}

impl FileSystem for Overlay {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        match self.get(path) {
            Some((_, text)) => Ok(text.as_bytes()[..text.len().min(limit as usize)].to_vec()),
            None => self.base.read(path, limit),
        }
    }

    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        self.base.canonical(path).or_else(|error| Ok(self.get(path).ok_or(error)?.0.clone()))
    }

    fn kind(&self, path: &Path) -> io::Result<FileKind> {
        self.base.kind(path).or_else(|error| self.get(path).map(|_| FileKind::File).ok_or(error))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<FolderEntry>> {
        let mut entries = self.base.list(folder)?;
        if self.files.is_empty() {
            return Ok(entries);
        }
        let folder = self.base.canonical(folder)?;
        let inside = self.files.keys().filter(|file| file.parent() == Some(&folder));
        let unsaved = inside.filter(|file| !self.base.exists(file)).filter_map(|it| it.file_name());
        entries.extend(unsaved.map(|name| FolderEntry { name: name.into(), kind: FileKind::File }));
        Ok(entries)
    }
}

impl Default for Overlay {
    fn default() -> Overlay {
        Overlay::over(Arc::new(Disk))
    }
}

impl fmt::Debug for Overlay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.files.keys()).finish()
    }
}

/// `path` as text, with `/` between its parts on every system.
pub fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_buffer_that_was_never_saved_is_listed_in_its_folder() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("saved.td"), "").unwrap();
        let mut overlay = Overlay::default();
        overlay.insert(folder.path().join("saved.td"), "edited");
        overlay.insert(folder.path().join("new.td"), "new");
        let mut names: Vec<_> =
            overlay.list(folder.path()).unwrap().into_iter().map(|entry| entry.name).collect();
        names.sort();
        assert_eq!(names, ["new.td", "saved.td"]);
        assert!(overlay.is_file(&folder.path().join("./new.td")));
        assert_eq!(overlay.read_text(&folder.path().join("saved.td")).unwrap(), "edited");
    }
}
