//! Notices changes to a project's files.
//!
//! A build reads through [`Watched`], which notes every file read, every folder listed and every
//! path sought in vain. It looks at them again a few times a second: unlike the system's
//! notifications, that works on network and container mounts.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use opbook_source::{Disk, FileKind, FileSystem, FolderEntry};

const INTERVAL: Duration = Duration::from_millis(150);
/// Editors save in several steps.
const SETTLING: Duration = Duration::from_millis(30);

/// The disk, with a record of what was asked of it.
#[derive(Default)]
pub(super) struct Watched(Mutex<BTreeMap<(PathBuf, Question), Answer>>);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Question {
    Exists,
    Contents,
    Names,
}

#[derive(PartialEq)]
enum Answer {
    Missing,
    Present,
    /// The time of the last change, and the size.
    Contents(Option<SystemTime>, u64),
    Names(Vec<OsString>),
}

impl Watched {
    /// Watches a file that is read by other means.
    pub(super) fn add(&self, path: &Path) {
        self.note(path, Question::Contents);
    }

    /// Comes before the reading, so that a change during the build is a change afterwards.
    fn note(&self, path: &Path, question: Question) {
        let mut asked = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        asked.entry((path.to_owned(), question)).or_insert_with(|| ask(path, question));
    }

    /// Returns once something has changed.
    pub(super) fn wait(&self) {
        let asked = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        loop {
            let started = Instant::now();
            if asked.iter().any(|((path, question), answer)| ask(path, *question) != *answer) {
                return thread::sleep(SETTLING);
            }
            // However many files there are, looking takes a small share of one core.
            thread::sleep(INTERVAL.max(started.elapsed() * 20));
        }
    }
}

fn ask(path: &Path, question: Question) -> Answer {
    let Ok(metadata) = path.metadata() else { return Answer::Missing };
    match question {
        Question::Exists => Answer::Present,
        Question::Contents => Answer::Contents(metadata.modified().ok(), metadata.len()),
        Question::Names => {
            let is_scratch = |name: &[u8]| name.starts_with(b".") || name.ends_with(b"~");
            let names = Disk.list(path).into_iter().flatten().map(|entry| entry.name);
            let mut names: Vec<_> = names.filter(|it| !is_scratch(it.as_encoded_bytes())).collect();
            names.sort();
            Answer::Names(names)
        }
    }
}

impl FileSystem for Watched {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        self.note(path, Question::Contents);
        Disk.read(path, limit)
    }

    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        self.note(path, Question::Exists);
        Disk.canonical(path)
    }

    fn kind(&self, path: &Path) -> io::Result<FileKind> {
        self.note(path, Question::Exists);
        Disk.kind(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<FolderEntry>> {
        self.note(folder, Question::Names);
        Disk.list(folder)
    }
}
