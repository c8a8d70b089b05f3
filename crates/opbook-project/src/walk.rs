//! Listing the files under a folder.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use opbook_source::{Cache, FileKind, FileSystem, FolderEntry};
use rustc_hash::FxHashSet;

use crate::discover::{is_checkout, is_tree};
use crate::parallel::{self, FILES_WORTH_A_THREAD};
use crate::paths::{folder_of, has_extension, name_of, tidy};
use crate::{Config, Project};

/// What was found under one folder.
#[derive(Default)]
pub(crate) struct Listing {
    /// Sorted. A file that links make reachable twice comes first by its own name.
    pub(crate) files: Vec<PathBuf>,
    /// Folders that were passed over, and what each is.
    pub(crate) skipped: Vec<(PathBuf, &'static str)>,
    /// With the reason.
    pub(crate) unreadable: Vec<(PathBuf, String)>,
}

/// What each folder holds, or why it cannot be listed. The walks for `.td` files, tests and C++
/// mostly pass through the same folders.
pub(crate) type FolderCache = Cache<OsString, Result<Vec<FolderEntry>, String>>;

pub(crate) fn is_tablegen(path: &Path) -> bool {
    has_extension(path, &["td"])
}

pub(crate) fn is_markdown(path: &Path) -> bool {
    has_extension(path, &["md", "markdown"])
}

impl Project {
    /// The files at any depth whose names `is_wanted` picks, apart from those in build folders, in
    /// copies of LLVM and in what is excluded.
    pub(crate) fn walk(&self, top: &Path, is_wanted: fn(&Path) -> bool) -> Listing {
        let fs = self.file_system();
        let mut walker = Walker {
            fs,
            folders: &self.folders,
            threads: self.threads(),
            config: &self.config,
            is_wanted,
            top_is_llvm: is_checkout(fs, top)
                || is_tree(fs, top)
                || is_tree(fs, &top.join("include")),
            seen: FxHashSet::default(),
            listing: Listing::default(),
        };
        // Links wait until the real folders are done, so that files keep their own names.
        let mut links = vec![tidy(top)];
        while !links.is_empty() {
            let done = walker.listing.files.len();
            for link in std::mem::take(&mut links) {
                match fs.canonical(&link) {
                    Ok(real) if fs.is_file(&real) => walker.listing.files.push(link),
                    Ok(real) => walker.visit((link, real), top, &mut links),
                    Err(error) => walker.listing.unreadable.push((link, error.to_string())),
                }
            }
            walker.listing.files[done..].sort();
            links.sort();
        }
        walker.listing.skipped.sort();
        walker.listing.unreadable.sort();
        walker.listing
    }
}

struct Walker<'p> {
    fs: &'p dyn FileSystem,
    folders: &'p FolderCache,
    threads: usize,
    config: &'p Config,
    is_wanted: fn(&Path) -> bool,
    top_is_llvm: bool,
    seen: FxHashSet<OsString>,
    listing: Listing,
}

/// A folder as it is spelt, and its real path.
type Folder = (PathBuf, PathBuf);

impl Walker<'_> {
    /// Goes down a level at a time, so that threads can share the listing.
    fn visit(&mut self, start: Folder, top: &Path, links: &mut Vec<PathBuf>) {
        let (fs, folders) = (self.fs, self.folders);
        let mut level = vec![start];
        while !level.is_empty() {
            level.retain(|(_, real)| self.seen.insert(real.clone().into()));
            let threads = self.threads.min(level.len() / FILES_WORTH_A_THREAD);
            let listed = parallel::map(&level, threads, |(folder, _)| {
                folders.get(folder.as_os_str(), || fs.list(folder).map_err(|it| it.to_string()))
            });
            for ((folder, real), entries) in std::mem::take(&mut level).into_iter().zip(listed) {
                match entries {
                    Err(why) => self.listing.unreadable.push((folder, why.clone())),
                    Ok(entries) => match self.foreign(&folder, &real, entries) {
                        Some(what) if folder != tidy(top) => {
                            self.listing.skipped.push((folder, what));
                        }
                        _ => self.sort_out(&(folder, real), entries, &mut level, links),
                    },
                }
            }
        }
    }

    fn sort_out(
        &mut self,
        (folder, real): &Folder,
        entries: &[FolderEntry],
        inner: &mut Vec<Folder>,
        links: &mut Vec<PathBuf>,
    ) {
        for &FolderEntry { ref name, kind } in entries {
            let is_wanted = (self.is_wanted)(name.as_ref());
            if name.as_encoded_bytes().starts_with(b".") || (kind == FileKind::File && !is_wanted) {
                continue;
            }
            let (path, real_path) = (tidy(&folder.join(name)), real.join(name));
            if self.config.excludes(&real_path) {
                self.listing.skipped.push((path, "excluded in opbook.toml"));
            } else if kind == FileKind::Folder {
                inner.push((path, real_path));
            } else if kind == FileKind::File {
                self.listing.files.push(path);
            } else if kind == FileKind::Link && self.fs.is_folder(&path) {
                // A link to a folder above would bring in all that lies beside the project.
                if self.fs.canonical(&path).is_ok_and(|target| !real.starts_with(target)) {
                    links.push(path);
                }
            } else if kind == FileKind::Link && is_wanted {
                links.push(path);
            }
        }
    }

    /// What `folder` is, if it is not the project's own source.
    fn foreign(&self, folder: &Path, real: &Path, entries: &[FolderEntry]) -> Option<&'static str> {
        let holds = |name: &str| entries.iter().any(|entry| entry.name == name);
        let name = name_of(folder);
        let markers = ["CMakeCache.txt", "tablegen_compile_commands.yml", "CACHEDIR.TAG"];
        let is_link =
            || self.fs.canonical(&folder_of(folder)).is_ok_and(|it| it.join(name) != real);
        let is_bazel_link = name.starts_with("bazel-") && is_link();
        if markers.into_iter().any(&holds) || is_bazel_link {
            Some("a build folder")
        } else if holds("pyvenv.cfg") || holds("conda-meta") || name == "node_modules" {
            Some("installed packages")
        } else if !self.top_is_llvm
            && holds("mlir")
            && (is_tree(self.fs, folder) || is_checkout(self.fs, folder))
        {
            Some("a copy of LLVM")
        } else {
            let witnesses = ["IR/Intrinsics.td", "Basic/Attr.td", "include/llvm/IR/Intrinsics.td"];
            let named = matches!(name, "llvm" | "clang");
            (named && witnesses.iter().any(|it| self.fs.is_file(&folder.join(it))))
                .then_some("not MLIR")
        }
    }
}
