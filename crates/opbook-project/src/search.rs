//! The files among which a dialect, or a partial file's host, is searched.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use opbook_source::{Cache, FileId, FileKind};
use rustc_hash::FxHashSet;

use crate::declarations::{NameHash, hash_of};
use crate::evaluate::Evaluated;
use crate::file_system::bundled_path;
use crate::paths::{children, folder_of, join, name_of, tidy};
use crate::skim::{Skimmed, SkimmedFolder};
use crate::walk::{is_markdown, is_tablegen};
use crate::{Inputs, Project, Root};

/// A place in which dialects are searched.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum SearchTier {
    /// The inputs, the folders that serve their includes, and those that were given.
    Project,
    Discovered,
    Bundled,
}

/// A dialect whose name is not written out in its `def`.
pub(crate) struct ComputedDialect {
    pub(crate) name: String,
    pub(crate) record: NameHash,
    pub(crate) file: FileId,
}

#[derive(Default)]
pub(crate) struct SearchCache {
    contents: [OnceLock<Vec<Skimmed>>; 3],
    computed_dialects: [OnceLock<Vec<ComputedDialect>>; 3],
    under: Cache<PathBuf, Arc<SkimmedFolder>>,
    directly_in: Cache<PathBuf, Arc<SkimmedFolder>>,
}

impl SearchCache {
    /// What stays true when a file's text changes: which files the folders hold.
    pub(crate) fn listings(&self) -> SearchCache {
        SearchCache {
            contents: Default::default(),
            computed_dialects: Default::default(),
            under: self.under.keeping(|_, _| true),
            directly_in: self.directly_in.keeping(|_, _| true),
        }
    }
}

impl Project {
    /// In the order of search.
    pub(crate) fn search_tiers(&self) -> &'static [SearchTier] {
        let only_bundled = self.load().roots.iter().all(|root| self.is_bundled(root.file));
        if let Inputs::Definitions(_) = self.inputs {
            &[SearchTier::Project, SearchTier::Bundled, SearchTier::Discovered]
        } else if only_bundled && self.load().markdown.is_empty() {
            &[SearchTier::Bundled]
        } else {
            &[SearchTier::Project, SearchTier::Discovered, SearchTier::Bundled]
        }
    }

    pub(crate) fn files_of_tier(&self, tier: SearchTier) -> &[Skimmed] {
        self.search.contents[tier as usize].get_or_init(|| match tier {
            SearchTier::Project => {
                let loaded = self.load();
                let own = loaded.files.iter().copied().filter(|&file| !self.is_bundled(file));
                let paths: Vec<_> =
                    own.map(|file| self.sources.file(file).path().to_owned()).collect();
                [self.skim(&paths), flatten(&self.files_near(loaded.roots.iter()))].concat()
            }
            SearchTier::Discovered => {
                let folders = self.llvm().into_iter().flat_map(|llvm| &llvm.include_dirs);
                flatten(&self.files_under(folders.map(|folder| join(folder, "mlir")).collect()))
            }
            SearchTier::Bundled => {
                let names = opbook_bundled::files().iter().map(|(name, _)| *name);
                let current = names.filter(|name| !name.starts_with("legacy/"));
                self.skim(&current.map(bundled_path).collect::<Vec<_>>())
            }
        })
    }

    /// Evaluates the files of `tier` that seem to hold such a dialect. Most tiers have none.
    pub(crate) fn computed_dialects(&self, tier: SearchTier) -> &[ComputedDialect] {
        self.search.computed_dialects[tier as usize].get_or_init(|| {
            let files = self.files_of_tier(tier);
            let classes: FxHashSet<_> =
                files.iter().flat_map(|it| &it.declarations.dialect_classes).collect();
            let may_hold_one = |file: &&Skimmed| {
                let uses = |class: &&NameHash| file.declarations.uses.binary_search(class).is_ok();
                file.declarations.has_computed_dialect || classes.iter().any(uses)
            };
            let mut files: Vec<_> =
                files.iter().filter(may_hold_one).filter_map(|it| self.load_skimmed(it)).collect();
            let mut seen = FxHashSet::default();
            files.retain(|&file| seen.insert(file));
            let evaluated = self.evaluate_covering(&files);
            let dialects = evaluated.iter().flat_map(|it| &it.model.dialects);
            let found = dialects.filter_map(|dialect| {
                let file =
                    dialect.origin.span.map(|span| span.file).filter(|it| seen.contains(it))?;
                Some(ComputedDialect {
                    name: dialect.name.clone(),
                    record: hash_of(&dialect.origin.name),
                    file,
                })
            });
            found.collect()
        })
    }

    /// The files among which one that includes `alone` may be.
    pub(crate) fn neighbours(&self, alone: &Evaluated) -> Vec<Arc<SkimmedFolder>> {
        let path = self.sources.file(alone.root.file).path();
        let folders = self.include_dirs(alone.root.file);
        let in_tree = folders.iter().filter(|it| it.ends_with("include") && path.starts_with(it));
        let mut files = self.files_near([&alone.root].into_iter());
        files.extend(self.files_under(in_tree.cloned().collect()));
        files
    }

    /// The files beside `roots`, in the folders that were given, and in those parts of the
    /// project that `roots` take includes from.
    fn files_near<'r>(&self, roots: impl Iterator<Item = &'r Root>) -> Vec<Arc<SkimmedFolder>> {
        let mut folders: Vec<PathBuf> = self.given_dirs.clone();
        folders.extend(self.config.paths.iter().filter(|path| !is_markdown(path)).cloned());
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
                // A build's include path has the project's own folders among those of LLVM.
                let is_llvm = |it: &Path| {
                    matches!(name_of(it), "mlir" | "llvm") && discovered.contains(&folder_of(it))
                };
                folders.extend(top.filter(|it| !is_llvm(it)).map(tidy));
            }
            beside.push(folder_of(self.sources.file(root.file).path()));
        }
        let mut seen = FxHashSet::default();
        beside.retain(|folder| seen.insert(folder.clone()));
        let mut files = self.files_under(folders);
        files.extend(beside.iter().map(|folder| self.files_in(folder)));
        files
    }

    fn files_under(&self, folders: Vec<PathBuf>) -> Vec<Arc<SkimmedFolder>> {
        let mut walked: FxHashSet<PathBuf> = FxHashSet::default();
        let mut files = Vec::new();
        for folder in folders {
            if !folder.ancestors().any(|above| walked.contains(above)) {
                let read = || SkimmedFolder::new(self.skim(&self.walk(&folder, is_tablegen).files));
                files.push(self.search.under.get(&folder, read).clone());
                walked.insert(folder);
            }
        }
        files
    }

    /// The `.td` files directly in `folder`.
    pub(crate) fn files_in(&self, folder: &Path) -> Arc<SkimmedFolder> {
        let read = || {
            let mut files = children(self.file_system(), folder, FileKind::File);
            files.retain(|file| is_tablegen(file));
            SkimmedFolder::new(self.skim(&files))
        };
        self.search.directly_in.get(folder, read).clone()
    }
}

fn flatten(folders: &[Arc<SkimmedFolder>]) -> Vec<Skimmed> {
    folders.iter().flat_map(|folder| folder.files.iter().cloned()).collect()
}
