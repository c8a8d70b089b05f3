//! The handwritten pages around a source file, which its links may point into.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use opbook_prose::Prose;
use opbook_source::{Disk, FileProvider, Sources};
use rustc_hash::{FxHashMap, FxHashSet};

/// Lists each folder and reads each page once. Nothing is read until a link needs it.
#[derive(Default)]
pub(crate) struct Pages {
    listings: Mutex<FxHashMap<PathBuf, Arc<[PathBuf]>>>,
    anchors: Mutex<FxHashMap<PathBuf, Option<Arc<Anchors>>>>,
}

/// The places in one text that a link can name.
pub(crate) struct Anchors(FxHashSet<String>);

impl Anchors {
    pub(crate) fn of(prose: &Prose) -> Anchors {
        let mut anchors: FxHashSet<String> = prose.anchors().into_iter().collect();
        for (open, close) in [("id=\"", '"'), ("name=\"", '"'), ("{#", '}')] {
            let named = prose.text().split(open).skip(1).filter_map(|rest| rest.split_once(close));
            anchors.extend(named.map(|(name, _)| name.to_lowercase()));
        }
        Anchors(anchors)
    }

    pub(crate) fn has(&self, anchor: &str) -> bool {
        // Repeated headings are numbered.
        let first = anchor.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches('-');
        anchor.is_empty() || [anchor, first].iter().any(|it| self.0.contains(&it.to_lowercase()))
    }
}

impl Pages {
    /// The files beside `file`, and those under the nearest `docs` folder above it within its
    /// repository.
    pub(crate) fn near(&self, file: &Path) -> Arc<[PathBuf]> {
        let file = std::path::absolute(file).unwrap_or_else(|_| file.to_owned());
        let folder = file.parent().unwrap_or(&file);
        let mut listings = self.listings.lock().unwrap_or_else(PoisonError::into_inner);
        let list = || {
            let mut files = Vec::new();
            walk(folder, 0, &mut files);
            for above in folder.ancestors().filter(|above| above.parent().is_some()) {
                if above.join("docs").is_dir() {
                    walk(&above.join("docs"), 8, &mut files);
                    break;
                } else if above.join(".git").exists() || above.join("opbook.toml").exists() {
                    break;
                }
            }
            files.into()
        };
        listings.entry(folder.to_owned()).or_insert_with(list).clone()
    }

    /// Those of the page at `path`, if it is Markdown.
    pub(crate) fn anchors(&self, path: &Path) -> Option<Arc<Anchors>> {
        const LARGEST: u64 = 16 << 20;
        path.extension().filter(|&extension| extension == "md")?;
        let read = || {
            let bytes = Disk.read(path, LARGEST).ok()?;
            let sources = Sources::default();
            let text = sources.file(sources.add_bytes(path, bytes).ok()?).text();
            Some(Arc::new(Anchors::of(&Prose::markdown(&text.into()))))
        };
        let mut known = self.anchors.lock().unwrap_or_else(PoisonError::into_inner);
        known.entry(path.to_owned()).or_insert_with(read).clone()
    }
}

/// Links to folders are not followed, so that there is no loop.
fn walk(folder: &Path, depth: usize, files: &mut Vec<PathBuf>) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        match entry.file_type() {
            Ok(kind) if kind.is_dir() && depth > 0 => walk(&entry.path(), depth - 1, files),
            Ok(_) if entry.path().is_file() => files.push(entry.path()),
            _ => {}
        }
    }
}
