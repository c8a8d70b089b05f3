//! The files among which a dialect, or a fragment's host, is searched.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use opbook_source::FileId;
use rustc_hash::FxHashSet;

use crate::evaluate::Evaluated;
use crate::memo::Memo;
use crate::paths::{folder_of, join, tidy};
use crate::provider::bundled_path;
use crate::{Project, Root, parallel, walk};

/// A place in which dialects are searched.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Shelf {
    /// The inputs, the folders that serve their includes, and those that were given.
    Project,
    Discovered,
    Bundled,
}

#[derive(Default)]
pub(crate) struct Shelves {
    contents: [OnceLock<Vec<FileId>>; 3],
    under: Memo<PathBuf, Arc<[FileId]>>,
    directly_in: Memo<PathBuf, Arc<[FileId]>>,
}

impl Shelves {
    /// What stays true when a file's text changes: which files the folders hold.
    pub(crate) fn listings(&self) -> Shelves {
        Shelves {
            contents: Default::default(),
            under: self.under.keeping(|_, _| true),
            directly_in: self.directly_in.keeping(|_, _| true),
        }
    }
}

impl Project {
    /// In the order of search.
    pub(crate) fn shelves(&self) -> &'static [Shelf] {
        let only_bundled = self.load().roots.iter().all(|root| self.is_bundled(root.file));
        if self.wants_definitions {
            &[Shelf::Project, Shelf::Bundled, Shelf::Discovered]
        } else if only_bundled && self.load().markdown.is_empty() {
            &[Shelf::Bundled]
        } else {
            &[Shelf::Project, Shelf::Discovered, Shelf::Bundled]
        }
    }

    pub(crate) fn shelf(&self, shelf: Shelf) -> &[FileId] {
        self.shelves.contents[shelf as usize].get_or_init(|| match shelf {
            Shelf::Project => {
                let loaded = self.load();
                let own = loaded.files.iter().copied().filter(|&file| !self.is_bundled(file));
                own.chain(self.files_near(loaded.roots.iter())).collect()
            }
            Shelf::Discovered => {
                let folders = self.llvm().into_iter().flat_map(|llvm| &llvm.include_dirs);
                self.files_under(folders.map(|folder| join(folder, "mlir")).collect())
            }
            Shelf::Bundled => {
                let names = opbook_bundled::files().iter().map(|(name, _)| *name);
                let current = names.filter(|name| !name.starts_with("legacy/"));
                self.read_all(&current.map(bundled_path).collect::<Vec<_>>())
            }
        })
    }

    /// The files among which one that includes `alone` may be.
    pub(crate) fn neighbours(&self, alone: &Evaluated) -> Vec<FileId> {
        let path = self.sources.file(alone.root.file).path();
        let folders = self.include_dirs(alone.root.file);
        let in_tree = folders.iter().filter(|it| it.ends_with("include") && path.starts_with(it));
        let mut files = self.files_near([&alone.root].into_iter());
        files.extend(self.files_under(in_tree.cloned().collect()));
        files
    }

    /// The files beside `roots`, in the folders that were given, and in those parts of the
    /// project that `roots` take includes from.
    fn files_near<'r>(&self, roots: impl Iterator<Item = &'r Root>) -> Vec<FileId> {
        let mut folders: Vec<PathBuf> = self.given_dirs.clone();
        folders.extend(self.config.paths.iter().filter(|path| path.is_dir()).cloned());
        let mut beside = Vec::new();
        let mut seen = FxHashSet::default();
        for root in roots.filter(|root| !self.is_bundled(root.file)) {
            let discovered = self.llvm().map_or(&[][..], |llvm| &llvm.include_dirs);
            for &(file, span) in root.includes.iter().filter(|(file, _)| seen.insert(*file)) {
                let name = Path::new(self.sources.slice(span));
                let (path, depth) = (self.sources.file(file).path(), name.components().count());
                // For `circt/Dialect/HW/HW.td`, the folder `circt`.
                let top = path.ancestors().nth(depth.saturating_sub(1));
                let top =
                    top.filter(|_| depth > 1 && path.ends_with(name) && !self.is_bundled(file));
                folders.extend(top.filter(|it| !discovered.contains(&folder_of(it))).map(tidy));
            }
            beside.push(folder_of(self.sources.file(root.file).path()));
        }
        beside.dedup();
        let mut files = self.files_under(folders);
        files.extend(beside.iter().flat_map(|folder| self.files_in(folder).to_vec()));
        files
    }

    fn files_under(&self, folders: Vec<PathBuf>) -> Vec<FileId> {
        let mut walked: Vec<PathBuf> = Vec::new();
        let mut files = Vec::new();
        for folder in folders {
            if !walked.iter().any(|done| folder.starts_with(done)) {
                let read = || self.read_all(&walk::walk(&folder, &self.config).files).into();
                files.extend(self.shelves.under.get(&folder, read).iter());
                walked.push(folder);
            }
        }
        files
    }

    /// The `.td` files directly in `folder`.
    pub(crate) fn files_in(&self, folder: &Path) -> Arc<[FileId]> {
        self.shelves.directly_in.get(folder, || self.read_all(&walk::siblings(folder)).into())
    }

    /// The files that can be read, with their outlines made.
    fn read_all(&self, paths: &[PathBuf]) -> Vec<FileId> {
        const FILES_WORTH_A_THREAD: usize = 64;
        let threads = self.threads().min(paths.len() / FILES_WORTH_A_THREAD);
        let read = |(): &mut (), path: &PathBuf| {
            self.sources.load(path).ok().inspect(|&file| drop(self.outline(file)))
        };
        parallel::map(paths, threads, || (), read).into_iter().flatten().collect()
    }
}
