//! Which included files are reported on, although no path lists them.

use std::path::{Path, PathBuf};

use opbook_ods::{Definition, DefinitionKind};
use opbook_source::FileId;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::discover::is_tree;
use crate::paths::folder_of;
use crate::walk::is_tablegen;
use crate::{Loaded, Project, Root};

impl Project {
    /// Whether a command may rewrite `file`: it is reported on, and does not merely lie behind a
    /// link that leads out of the paths.
    pub fn may_edit(&self, file: FileId) -> bool {
        let loaded = self.load();
        let editable = loaded.editable.get_or_init(|| {
            let real = |path: &PathBuf| self.file_system().canonical(path).ok();
            let paths: FxHashSet<PathBuf> = self.paths().iter().filter_map(real).collect();
            let is_inside = |&file: &FileId| {
                self.real_path(file).is_some_and(|it| it.ancestors().any(|it| paths.contains(it)))
            };
            let listed = loaded.files.iter().chain(&loaded.markdown).copied().filter(is_inside);
            listed.chain(loaded.included_as_own.iter().copied()).collect()
        });
        !self.is_bundled(file) && editable.contains(&file)
    }

    /// The included files such as `Ops.td.inc`, which a search of the paths' folders passes over
    /// only for their ending.
    pub(crate) fn includes_under_folders(&self, roots: &[Root]) -> Vec<FileId> {
        let included: FxHashSet<FileId> = roots.iter().flat_map(Root::files).collect();
        let mut others = Vec::from_iter(included);
        others.retain(|&file| !is_tablegen(self.sources.file(file).path()));
        if !others.is_empty() {
            let fs = self.file_system();
            let folders = self.paths().iter().filter(|path| fs.is_folder(path));
            let folders: Vec<_> = folders.filter_map(|path| fs.canonical(path).ok()).collect();
            others.retain(|&file| folders.iter().any(|folder| self.is_source_under(folder, file)));
        }
        others
    }

    /// What each of `files` stands for, if it leaves the definitions to the files it includes.
    pub(crate) fn represented_by(&self, files: &[FileId], loaded: &Loaded) -> Vec<Vec<FileId>> {
        let mut defined: FxHashMap<FileId, Vec<Definition<'_>>> = FxHashMap::default();
        for definition in loaded.all.definitions() {
            if let Some(span) = definition.origin().span {
                defined.entry(span.file).or_default().push(definition);
            }
        }
        let defined_in = |file| defined.get(&file).map_or(&[][..], Vec::as_slice);
        let roots: FxHashMap<FileId, &Root> = loaded.roots.iter().map(|it| (it.file, it)).collect();
        let project = self.file_system().canonical(&self.folder).unwrap_or_default();
        let represented = |&file: &FileId| {
            let own = defined_in(file);
            if own.iter().any(|it| it.kind() != DefinitionKind::Dialect) {
                return Vec::new();
            }
            let mut included = FxHashSet::default();
            match roots.get(&file) {
                Some(root) => included.extend(root.files()),
                None => self.mark_included(vec![file], &mut included),
            }
            included.remove(&file);
            let beside = self.real_path(file).map(|it| folder_of(&it)).unwrap_or_default();
            let is_beside = |other| self.is_source_under(&beside, other);
            let is_in_project = |other| is_beside(other) || self.is_source_under(&project, other);
            let adds_to_own = |definition: &Definition<'_>| {
                let home = loaded.all.home(*definition);
                home.is_some_and(|home| own.iter().any(|it| *it.origin() == home.origin))
            };
            if !own.is_empty() {
                included.retain(|&it| defined_in(it).iter().any(adds_to_own) && is_in_project(it));
            } else if self.declarations(file).only_includes() {
                included.retain(|&it| is_in_project(it));
            } else {
                // Classes or patterns, which use what lies further away.
                included.retain(|&it| is_beside(it));
            }
            included.into_iter().collect()
        };
        files.iter().map(represented).collect()
    }

    /// Whether `file` lies under the real path `top`, and is not LLVM's, generated or excluded.
    fn is_source_under(&self, top: &Path, file: FileId) -> bool {
        let Some(real) = self.real_path(file).filter(|real| real.starts_with(top)) else {
            return false;
        };
        let fs = self.file_system();
        let is_foreign = |place: &Path| {
            let is_llvms = (place.ends_with("mlir") || place.ends_with("llvm"))
                && is_tree(fs, &folder_of(place));
            is_llvms || self.config.excludes(place) || fs.exists(&place.join("CMakeCache.txt"))
        };
        !real.ancestors().take_while(|place| *place != top).any(is_foreign)
    }

    fn real_path(&self, file: FileId) -> Option<PathBuf> {
        if self.is_bundled(file) {
            return None;
        }
        self.file_system().canonical(self.sources.file(file).path()).ok()
    }
}
