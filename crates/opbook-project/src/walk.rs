//! Listing the `.td` files of a folder.

use std::io;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::Config;
use crate::discover::{is_checkout, is_tree};
use crate::paths::{name_of, tidy};

/// What was found under one folder.
#[derive(Default)]
pub(crate) struct Listing {
    /// Sorted. A file that links make reachable twice comes first by its own name.
    pub(crate) files: Vec<PathBuf>,
    /// Folders that were passed over, and what each is.
    pub(crate) skipped: Vec<(PathBuf, &'static str)>,
    pub(crate) unreadable: Vec<(PathBuf, io::Error)>,
}

pub(crate) fn is_tablegen(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("td"))
}

/// The `.td` files directly in `folder`, sorted.
pub(crate) fn siblings(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut files: Vec<_> =
        entries.map(|it| tidy(&it.path())).filter(|it| is_tablegen(it) && it.is_file()).collect();
    files.sort();
    files
}

/// The `.td` files at any depth, apart from build folders, vendored LLVM and what is excluded.
pub(crate) fn walk(top: &Path, config: &Config) -> Listing {
    let top_is_llvm = is_checkout(top) || is_tree(top) || is_tree(&top.join("include"));
    let mut walker =
        Walker { config, top_is_llvm, seen: Default::default(), listing: Listing::default() };
    // Links wait until the real folders are done, so that files keep their own names.
    let mut links = vec![tidy(top)];
    while !links.is_empty() {
        let done = walker.listing.files.len();
        for link in std::mem::take(&mut links) {
            match link.canonicalize() {
                Ok(real) if real.is_file() => walker.listing.files.push(link),
                Ok(real) => walker.visit(link, real, top, &mut links),
                Err(error) => walker.listing.unreadable.push((link, error)),
            }
        }
        walker.listing.files[done..].sort();
        links.sort();
    }
    walker.listing.skipped.sort();
    walker.listing
}

struct Walker<'c> {
    config: &'c Config,
    top_is_llvm: bool,
    seen: FxHashSet<PathBuf>,
    listing: Listing,
}

impl Walker<'_> {
    fn visit(&mut self, folder: PathBuf, real: PathBuf, top: &Path, links: &mut Vec<PathBuf>) {
        let mut pending = vec![(folder, real)];
        while let Some((folder, real)) = pending.pop() {
            if !self.seen.insert(real.clone()) {
                continue;
            }
            let entries: Vec<_> = match folder.read_dir() {
                Ok(entries) => (entries.flatten())
                    .filter_map(|entry| Some((entry.file_name(), entry.file_type().ok()?)))
                    .collect(),
                Err(error) => {
                    self.listing.unreadable.push((folder, error));
                    continue;
                }
            };
            let holds = |name: &str| entries.iter().any(|(own, _)| own == name);
            if let Some(what) = self.foreign(&folder, holds).filter(|_| folder != tidy(top)) {
                self.listing.skipped.push((folder, what));
                continue;
            }
            for (name, kind) in entries {
                let tablegen = is_tablegen(name.as_ref());
                if name.as_encoded_bytes().starts_with(b".") || (kind.is_file() && !tablegen) {
                    continue;
                }
                let path = tidy(&folder.join(&name));
                if self.config.excludes(&real.join(&name)) {
                    self.listing.skipped.push((path, "excluded in opbook.toml"));
                } else if kind.is_dir() {
                    pending.push((path, real.join(name)));
                } else if kind.is_file() {
                    self.listing.files.push(path);
                } else if kind.is_symlink() && path.is_dir() {
                    // A link to a folder above would bring in all that lies beside the project.
                    if path.canonicalize().is_ok_and(|target| !real.starts_with(target)) {
                        links.push(path);
                    }
                } else if kind.is_symlink() && tablegen {
                    links.push(path);
                }
            }
        }
    }

    /// What `folder` is, if it is not the project's own source.
    fn foreign(&self, folder: &Path, holds: impl Fn(&str) -> bool) -> Option<&'static str> {
        let name = name_of(folder);
        let markers = ["CMakeCache.txt", "tablegen_compile_commands.yml", "CACHEDIR.TAG"];
        if markers.into_iter().any(&holds) || (name.starts_with("bazel-") && folder.is_symlink()) {
            Some("a build folder")
        } else if holds("pyvenv.cfg") || holds("conda-meta") || name == "node_modules" {
            Some("installed packages")
        } else if !self.top_is_llvm && holds("mlir") && (is_tree(folder) || is_checkout(folder)) {
            Some("a copy of LLVM")
        } else {
            let witnesses = ["IR/Intrinsics.td", "Basic/Attr.td", "include/llvm/IR/Intrinsics.td"];
            let named = matches!(name, "llvm" | "clang");
            (named && witnesses.iter().any(|it| folder.join(it).is_file())).then_some("not MLIR")
        }
    }
}
