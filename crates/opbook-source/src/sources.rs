//! The files of one run.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use crate::encoding::Encoding;
use crate::{Disk, FileId, FileProvider, Limit, Limits, SourceFile, Span};

/// Every file that a run has read, each once, shared between threads.
///
/// Files never change and are never dropped: to see edits, start a new `Sources`.
pub struct Sources {
    provider: Box<dyn FileProvider>,
    limits: Limits,
    files: boxcar::Vec<Arc<SourceFile>>,
    index: Mutex<Index>,
}

/// The files that came from the provider.
#[derive(Clone, Default)]
struct Index {
    /// By every spelling that was asked for.
    by_path: FxHashMap<PathBuf, FileId>,
    by_length: FxHashMap<usize, Vec<FileId>>,
}

impl Default for Sources {
    /// Reads from the disk, within the default limits.
    fn default() -> Sources {
        Sources::new(Disk, Limits::default())
    }
}

impl Sources {
    pub fn new(provider: impl FileProvider + 'static, limits: Limits) -> Sources {
        Sources {
            provider: Box::new(provider),
            limits,
            files: boxcar::Vec::new(),
            index: Mutex::default(),
        }
    }

    /// The same files under the same ids, but with `changed` read anew from `provider`.
    pub fn revised(
        &self,
        provider: impl FileProvider + 'static,
        changed: FileId,
    ) -> io::Result<Sources> {
        let old = self.file(changed);
        let (text, encoding) = self.decode(provider.read(old.path(), self.max_size() + 1)?)?;
        let mut index = self.index().clone();
        index.by_length.retain(|_, peers| {
            peers.retain(|&peer| peer != changed);
            !peers.is_empty()
        });
        index.by_length.entry(text.len()).or_default().push(changed);
        let new = Arc::new(SourceFile::new(changed, old.path().to_owned(), text, encoding));
        let files = self
            .files
            .iter()
            .map(|(_, file)| if file.id() == changed { &new } else { file }.clone());
        Ok(Sources {
            provider: Box::new(provider),
            limits: self.limits.clone(),
            files: files.collect(),
            index: Mutex::new(index),
        })
    }

    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// Reads a file. All spellings of one file, through links too, give the same id.
    pub fn load(&self, path: &Path) -> io::Result<FileId> {
        if let Some(&id) = self.index().by_path.get(path) {
            return Ok(id);
        }
        let (text, encoding) = self.decode(self.provider.read(path, self.max_size() + 1)?)?;
        let mut index = self.index();
        let peers = index.by_length.entry(text.len()).or_default();
        // Resolving a path takes a system call for each part, so it waits until the texts are equal.
        let canonical = |path: &Path| self.provider.canonical(path).ok();
        let is_same =
            |known: &SourceFile| known.text() == text && canonical(known.path()) == canonical(path);
        let id = peers
            .iter()
            .copied()
            .find(|&peer| is_same(self.file(peer)))
            .unwrap_or_else(|| *peers.push_mut(self.push(path.to_owned(), text, encoding)));
        index.by_path.insert(path.to_owned(), id);
        Ok(id)
    }

    /// Adds bytes that no provider has, such as standard input, and decodes them like a file.
    pub fn add_bytes(&self, name: impl Into<PathBuf>, bytes: Vec<u8>) -> io::Result<FileId> {
        let (text, encoding) = self.decode(bytes)?;
        Ok(self.push(name.into(), text, encoding))
    }

    fn decode(&self, bytes: Vec<u8>) -> io::Result<(String, Encoding)> {
        if bytes.len() as u64 > self.max_size() {
            let (limit, how) = (self.max_size(), Limit::FileSize.how_to_raise());
            let message = format!("it is larger than the limit of {limit} bytes; {how}");
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
        }
        Encoding::decode(bytes).ok_or_else(|| {
            io::Error::new(
                io::ErrorKind::InvalidData,
                "it is marked as UTF-16, but is not valid UTF-16",
            )
        })
    }

    /// Adds text that we made ourselves. [`Sources::load`] does not find it.
    pub fn add(&self, name: impl Into<PathBuf>, text: String) -> FileId {
        self.push(name.into(), text, Encoding::default())
    }

    /// Panics on an id of another `Sources`.
    pub fn file(&self, id: FileId) -> &SourceFile {
        &self.files[id.0 as usize]
    }

    pub fn slice(&self, span: Span) -> &str {
        &self.file(span.file).text()[span.range()]
    }

    /// The files read so far, in no stable order.
    pub fn files(&self) -> impl Iterator<Item = &SourceFile> {
        self.files.iter().map(|(_, file)| &**file)
    }

    fn push(&self, path: PathBuf, text: String, encoding: Encoding) -> FileId {
        let index = self.files.push_with(|index| {
            Arc::new(SourceFile::new(FileId(index as u32), path, text, encoding))
        });
        FileId(index as u32)
    }

    /// Decoding can make a byte four, and offsets have 32 bits.
    fn max_size(&self) -> u64 {
        self.limits.get(Limit::FileSize).min(u64::from(u32::MAX / 4))
    }

    fn index(&self) -> MutexGuard<'_, Index> {
        self.index.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Overlay;

    #[test]
    fn spellings_of_one_file_share_an_id_and_an_overlay() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.td");
        std::fs::write(&path, "saved").unwrap();
        std::fs::create_dir(folder.path().join("sub")).unwrap();
        let mut overlay = Overlay::default();
        overlay.insert(&path, "unsaved");
        let sources = Sources::new(overlay, Limits::default());
        let id = sources.load(&folder.path().join("sub/../a.td")).unwrap();
        assert_eq!(sources.load(&path).unwrap(), id);
        assert_eq!(sources.file(id).text(), "unsaved");
    }

    #[test]
    fn a_file_past_the_limit_is_refused_with_the_remedy() {
        let mut limits = Limits::default();
        limits.set(Limit::FileSize, 3);
        let error = Sources::new(Disk, limits).add_bytes("big", b"four".to_vec()).unwrap_err();
        assert!(error.to_string().contains("file-size"), "{error}");
    }
}
