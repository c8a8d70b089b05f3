//! The folders in which a root's includes are searched.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use opbook_source::FileId;

use crate::Project;
use crate::file_system::{BUNDLED, bundled_path};
use crate::paths::{folder_of, join, upwards};

impl Project {
    /// The folders that serve `root`, in order, after the working directory.
    pub fn include_dirs(&self, root: FileId) -> Arc<[PathBuf]> {
        let folder = folder_of(self.sources.file(root).path());
        self.includes
            .get(&folder, || self.search_path(&folder, self.is_bundled(root)).into())
            .clone()
    }

    fn search_path(&self, folder: &Path, is_bundled: bool) -> Vec<PathBuf> {
        let prelude = bundled_path(opbook_bundled::PRELUDE);
        let mut folders = Vec::new();
        if is_bundled {
            folders.extend([prelude, BUNDLED.into(), folder.to_owned()]);
        } else {
            let llvm = self.llvm().map_or_else(|| vec![prelude], |llvm| llvm.include_dirs.clone());
            folders.extend(self.given_dirs.iter().cloned().chain(self.around(folder)).chain(llvm));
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
        let here = (!self.is_bundled(root)).then(|| PathBuf::from(name));
        let folders = self.include_dirs(root);
        let mut candidates = here.into_iter().chain(folders.iter().map(|it| it.join(name)));
        candidates.find_map(|path| self.sources.load(&path).ok())
    }

    /// `folder`, its parents within the project, and the `include` folders beside them.
    fn around(&self, folder: &Path) -> Vec<PathBuf> {
        let fs = self.file_system();
        let bounded = self.has_marked_folder();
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
        let beside = parents.iter().map(|it| join(it, "include")).filter(|it| fs.is_folder(it));
        parents.iter().cloned().chain(beside).collect()
    }
}
