//! The folders in which a root's includes are searched.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use opbook_source::{Cache, FileId, Span};
use rustc_hash::FxHashMap;

use crate::Project;
use crate::file_system::{BUNDLED, bundled_path};
use crate::paths::{folder_of, join, name_of, tidy, upwards};
use crate::walk::is_tablegen;

/// What has been found out about where includes are.
#[derive(Default)]
pub(crate) struct IncludeCache {
    /// Include paths, by the folder of the root.
    by_folder: Cache<PathBuf, Vec<PathBuf>>,
    /// Whether a folder has one named `include`.
    has_include: Cache<OsString, bool>,
    /// The further folders that a root turned out to need.
    inferred: Mutex<FxHashMap<FileId, Vec<PathBuf>>>,
    /// All the project's TableGen files, by the last part of their paths.
    by_name: Arc<OnceLock<FxHashMap<String, Vec<PathBuf>>>>,
}

impl IncludeCache {
    /// What stays true when a file's text changes.
    pub(crate) fn for_edited_project(&self) -> IncludeCache {
        IncludeCache {
            by_folder: self.by_folder.keeping(|_, _| true),
            has_include: Cache::default(),
            inferred: Mutex::default(),
            by_name: self.by_name.clone(),
        }
    }

    fn inferred(&self) -> MutexGuard<'_, FxHashMap<FileId, Vec<PathBuf>>> {
        self.inferred.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Project {
    /// The folders that serve `root`, in order, after the working directory.
    pub(crate) fn include_dirs(&self, root: FileId) -> Vec<PathBuf> {
        let inferred = self.includes.inferred().get(&root).cloned().unwrap_or_default();
        [self.usual_include_dirs(root), &inferred].concat()
    }

    pub(crate) fn skips_working_dir(&self, root: FileId) -> bool {
        self.is_self_contained || self.is_bundled(root)
    }

    fn usual_include_dirs(&self, root: FileId) -> &[PathBuf] {
        let folder = folder_of(self.sources.file(root).path());
        let search = || self.search_path(&folder, self.is_bundled(root));
        self.includes.by_folder.get(&folder, search).as_slice()
    }

    /// Adds the folder that holds the include which is `missing` to those of `root`, if the project
    /// plainly has one. Says whether that is new.
    pub(crate) fn infer_include_dir(&self, root: FileId, missing: Span) -> bool {
        let name = self.sources.slice(missing);
        // The including file may be a root of its own in the build, with its folder on the path.
        let near = || {
            let mut folders =
                self.around(&folder_of(self.sources.file(missing.file).path())).into_iter();
            folders.find(|folder| self.file_system().is_file(&folder.join(name)))
        };
        let near = if self.is_bundled(missing.file) { None } else { near() };
        let Some(folder) = near.or_else(|| self.plain_include_dir(root, name)) else {
            return false;
        };
        let mut inferred = self.includes.inferred();
        let folders = inferred.entry(root).or_default();
        if folders.contains(&folder) {
            return false;
        }
        let root = self.sources.file(root).path().display();
        self.note_decision(format!(
            "{} serves includes of {root}: it has {name}",
            folder.display()
        ));
        folders.push(folder);
        true
    }

    /// The only folder that holds `name`. A bare file name is too likely to match by chance.
    fn plain_include_dir(&self, root: FileId, name: &str) -> Option<PathBuf> {
        if self.is_bundled(root) || !name.contains('/') {
            return None;
        }
        let [only] = self.folders_that_hold(name).try_into().ok()?;
        Some(only)
    }

    /// The project's folders that would serve `include "name"`. The first call lists the project.
    pub(crate) fn folders_that_hold(&self, name: &str) -> Vec<PathBuf> {
        // LLVM's own files come from its tree alone, and listing a checkout of it would be slow.
        if name.starts_with("mlir/") || name.starts_with("llvm/") {
            return Vec::new();
        }
        let by_name = self.includes.by_name.get_or_init(|| {
            let mut by_name: FxHashMap<String, Vec<PathBuf>> = FxHashMap::default();
            let is_wanted = |file: &Path| is_tablegen(file) || name_of(file).ends_with(".td.inc");
            for file in self.walk(&self.folder, is_wanted).files {
                by_name.entry(name_of(&file).into()).or_default().push(file);
            }
            by_name
        });
        let name = Path::new(name);
        let files =
            by_name.get(name_of(name)).into_iter().flatten().filter(|it| it.ends_with(name));
        files.filter_map(|file| file.ancestors().nth(name.iter().count()).map(tidy)).collect()
    }

    fn search_path(&self, folder: &Path, is_bundled: bool) -> Vec<PathBuf> {
        let prelude = bundled_path(opbook_bundled::PRELUDE);
        let mut folders = Vec::new();
        if is_bundled {
            folders.extend([prelude, BUNDLED.into(), folder.to_owned()]);
        } else {
            let llvm = self.llvm().map_or_else(|| vec![prelude], |llvm| llvm.include_dirs.clone());
            let (given, around) = (self.given_dirs.clone(), self.around(folder));
            let ranks =
                if self.is_self_contained { [around, given, llvm] } else { [given, around, llvm] };
            folders.extend(ranks.into_iter().flatten());
        }
        let mut distinct = Vec::new();
        for folder in folders {
            if !distinct.contains(&folder) {
                distinct.push(folder);
            }
        }
        distinct
    }

    /// The file that `include "name"` means under `root`.
    pub fn resolve_include(&self, root: FileId, name: &str) -> Option<FileId> {
        let here = (!self.skips_working_dir(root)).then(|| PathBuf::from(name));
        let folders = self.usual_include_dirs(root);
        let mut candidates = here.into_iter().chain(folders.iter().map(|it| it.join(name)));
        let found = candidates.find_map(|path| self.sources.find(&path).ok()?);
        found.or_else(|| self.sources.load(&join(&self.plain_include_dir(root, name)?, name)).ok())
    }

    /// `folder`, its parents within the project, and the `include` folders beside them.
    fn around(&self, folder: &Path) -> Vec<PathBuf> {
        let fs = self.file_system();
        let bounded = self.has_marked_folder;
        let spelt_inside = upwards(folder).position(|it| it == self.folder);
        let inside = spelt_inside.or_else(|| {
            let (own, top) = (fs.canonical(folder).ok()?, fs.canonical(&self.folder).ok()?);
            Some(own.strip_prefix(top).ok()?.components().count())
        });
        let levels = match inside.filter(|_| bounded) {
            Some(levels) => levels,
            // With nothing to mark the project's edge, a customary name has to.
            None => (upwards(folder).take(8))
                .position(|it| it.ends_with("include") || it.ends_with("lib"))
                .map_or(0, |at| at + 1)
                .max(inside.unwrap_or(0)),
        };
        // The folders of the system itself belong to no project.
        let in_use = |it: &PathBuf| it == folder || it.is_relative() || it.components().count() > 2;
        let parents: Vec<PathBuf> = upwards(folder).take(levels + 1).filter(in_use).collect();
        let has_include = |it: &&PathBuf| {
            *self.includes.has_include.get(it.as_os_str(), || fs.is_folder(&join(it, "include")))
        };
        let beside = parents.iter().filter(has_include).map(|it| join(it, "include"));
        parents.iter().cloned().chain(beside).collect()
    }
}
