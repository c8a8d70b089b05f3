//! The files of one run.

use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::encoding::Encoding;
use crate::{Disk, FileId, FileSystem, Limit, Limits, SourceFile, Span};

/// Every file that a run has read, each once, shared between threads.
///
/// Files never change and are never dropped: to see edits, start a new `Sources`.
pub struct Sources {
    file_system: Box<dyn FileSystem>,
    limits: Limits,
    files: boxcar::Vec<Arc<SourceFile>>,
    index: Mutex<Index>,
}

/// What [`Sources::read`] found.
pub enum ReadFile<'p> {
    Known(FileId),
    /// It has no id yet.
    New(NewFile<'p>),
}

pub struct NewFile<'p> {
    path: &'p Path,
    text: String,
    encoding: Encoding,
}

/// The files that came from the file system.
#[derive(Clone, Default)]
struct Index {
    /// By every spelling that was asked for.
    by_path: FxHashMap<OsString, FileId>,
    /// Where [`Sources::find`] has found no file.
    absent: FxHashSet<OsString>,
    /// The lengths of all texts. A file that is alone with its length stands here, and the others
    /// in `by_real_path`.
    by_length: FxHashMap<usize, Option<FileId>>,
    by_real_path: FxHashMap<PathBuf, FileId>,
}

impl Index {
    fn note(&mut self, id: FileId, length: usize, real_path: Option<PathBuf>) {
        match real_path {
            Some(path) => _ = self.by_real_path.insert(path, id),
            None => _ = self.by_length.insert(length, Some(id)),
        }
    }
}

impl Default for Sources {
    /// Reads from the disk, within the default limits.
    fn default() -> Sources {
        Sources::new(Disk, Limits::default())
    }
}

impl Sources {
    pub fn new(file_system: impl FileSystem + 'static, limits: Limits) -> Sources {
        Sources {
            file_system: Box::new(file_system),
            limits,
            files: boxcar::Vec::new(),
            index: Mutex::default(),
        }
    }

    /// The same files under the same ids, but with `changed` read anew from `file_system`.
    pub fn revised(
        &self,
        file_system: impl FileSystem + 'static,
        changed: FileId,
    ) -> io::Result<Sources> {
        let old = self.file(changed);
        let (text, encoding) = self.decode(file_system.read(old.path(), self.max_size() + 1)?)?;
        let mut index = Index { absent: FxHashSet::default(), ..self.index().clone() };
        if index.by_length.get(&old.text().len()) == Some(&Some(changed)) {
            index.by_length.remove(&old.text().len());
        }
        let real = self.resolve_if_ambiguous(&mut index, old.path(), text.len());
        index.note(changed, text.len(), real);
        let new = Arc::new(SourceFile::new(changed, old.path().to_owned(), text, encoding));
        let files = self
            .files
            .iter()
            .map(|(_, file)| if file.id() == changed { &new } else { file }.clone());
        Ok(Sources {
            file_system: Box::new(file_system),
            limits: self.limits.clone(),
            files: files.collect(),
            index: Mutex::new(index),
        })
    }

    /// Where the files come from.
    pub fn file_system(&self) -> &dyn FileSystem {
        &*self.file_system
    }

    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// The file that has been loaded under this very spelling, if one has.
    pub fn loaded(&self, path: &Path) -> Option<FileId> {
        self.index().by_path.get(path.as_os_str()).copied()
    }

    /// Reads a file. All spellings of one file, through links too, give the same id.
    pub fn load(&self, path: &Path) -> io::Result<FileId> {
        Ok(self.keep(self.read(path)?))
    }

    /// The first half of [`Sources::load`]. Threads can do it at once, and leave the ids in order.
    pub fn read<'p>(&self, path: &'p Path) -> io::Result<ReadFile<'p>> {
        if let Some(id) = self.loaded(path) {
            return Ok(ReadFile::Known(id));
        }
        let (text, encoding) = self.decode(self.file_system.read(path, self.max_size() + 1)?)?;
        Ok(ReadFile::New(NewFile { path, text, encoding }))
    }

    /// The second half.
    pub fn keep(&self, read: ReadFile<'_>) -> FileId {
        let NewFile { path, text, encoding } = match read {
            ReadFile::Known(id) => return id,
            ReadFile::New(file) => file,
        };
        let mut index = self.index();
        let real = self.resolve_if_ambiguous(&mut index, path, text.len());
        let known = real.as_ref().and_then(|real| index.by_real_path.get(real).copied());
        let id = known.unwrap_or_else(|| {
            let id = self.push(path.to_owned(), text, encoding);
            index.note(id, self.file(id).text().len(), real);
            id
        });
        index.by_path.insert(path.into(), id);
        id
    }

    /// As [`Sources::load`], for one of the places that a search tries. If there is no file, it is
    /// not looked for again.
    pub fn find(&self, path: &Path) -> io::Result<Option<FileId>> {
        use ErrorKind::{IsADirectory, NotADirectory, NotFound};
        if self.index().absent.contains(path.as_os_str()) {
            return Ok(None);
        }
        match self.load(path) {
            Err(error) if matches!(error.kind(), NotFound | NotADirectory | IsADirectory) => {
                self.index().absent.insert(path.into());
                Ok(None)
            }
            loaded => loaded.map(Some),
        }
    }

    /// The real path of `path`, if a known file has `length` too, and so may be the same file.
    /// Resolving a path takes a system call for each of its parts, which most files are spared.
    fn resolve_if_ambiguous(
        &self,
        index: &mut Index,
        path: &Path,
        length: usize,
    ) -> Option<PathBuf> {
        let resolve =
            |path: &Path| self.file_system.canonical(path).unwrap_or_else(|_| path.into());
        if let Some(first) = index.by_length.get_mut(&length)?.take() {
            index.by_real_path.insert(resolve(self.file(first).path()), first);
        }
        Some(resolve(path))
    }

    /// Adds bytes that no file holds, such as standard input, and decodes them like a file.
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
        Encoding::decode(bytes)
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
