//! Where files come from: the disk, or memory laid over it.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

/// Supplies files, so that the disk, an editor's buffers and tests take the same path.
pub trait FileProvider: Send + Sync {
    /// At most the first `limit` bytes of the file.
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>>;

    /// A path that is equal for every spelling of one file, or an error if there is no such file.
    fn canonical(&self, path: &Path) -> io::Result<PathBuf>;
}

/// The file system.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl FileProvider for Disk {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        let file = File::open(path)?;
        let expected = file.metadata()?.len().min(limit);
        let mut bytes = Vec::with_capacity(expected as usize + 1);
        file.take(limit).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        path.metadata()?;
        // A pipe such as `/dev/fd/63` can be read, but has no path to resolve to.
        Ok(path.canonicalize().unwrap_or_else(|_| path.to_owned()))
    }
}

/// Files in memory, such as embedded dialects and unsaved buffers, which hide those on disk.
#[derive(Clone, Debug, Default)]
pub struct Overlay {
    files: FxHashMap<PathBuf, Cow<'static, str>>,
}

impl Overlay {
    /// Lays `text` over `path`. If the disk has that file, every spelling of it is covered.
    pub fn insert(&mut self, path: impl Into<PathBuf>, text: impl Into<Cow<'static, str>>) {
        let path = path.into();
        self.files.insert(Disk.canonical(&path).unwrap_or(path), text.into());
    }
}

impl FileProvider for Overlay {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        let canonical = || if self.files.is_empty() { None } else { Disk.canonical(path).ok() };
        match self.files.get(path).or_else(|| self.files.get(&canonical()?)) {
            Some(text) => Ok(text.as_bytes()[..text.len().min(limit as usize)].to_vec()),
            None => Disk.read(path, limit),
        }
    }

    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        if self.files.contains_key(path) { Ok(path.to_owned()) } else { Disk.canonical(path) }
    }
}
