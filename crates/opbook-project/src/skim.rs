//! Skimming the many files on an include path, of which few will be evaluated.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use opbook_source::FileId;
use rustc_hash::FxHashMap;

use crate::declarations::Declarations;
use crate::paths::name_of;
use crate::{Project, parallel};

/// A file that has been skimmed, but perhaps not loaded.
#[derive(Clone)]
pub(crate) struct Skimmed {
    pub(crate) path: Arc<Path>,
    pub(crate) declarations: Arc<Declarations>,
}

/// The skimmed files of one folder.
pub(crate) struct SkimmedFolder {
    pub(crate) files: Vec<Skimmed>,
    /// Positions in `files`, by the last part of each name that they include.
    includers: OnceLock<FxHashMap<String, Vec<usize>>>,
}

impl SkimmedFolder {
    pub(crate) fn new(files: Vec<Skimmed>) -> Arc<SkimmedFolder> {
        Arc::new(SkimmedFolder { files, includers: OnceLock::new() })
    }

    /// The files that include one of this name, in whatever folder.
    pub(crate) fn includers_of(&self, name: &str) -> impl Iterator<Item = &Skimmed> {
        let includers = self.includers.get_or_init(|| {
            let mut includers: FxHashMap<String, Vec<usize>> = FxHashMap::default();
            for (position, file) in self.files.iter().enumerate() {
                for include in &file.declarations.includes {
                    includers.entry(name_of(include.as_ref()).into()).or_default().push(position);
                }
            }
            includers
        });
        includers.get(name).into_iter().flatten().map(|&position| &self.files[position])
    }
}

impl Project {
    /// Those of `paths` that can be read.
    pub(crate) fn skim(&self, paths: &[PathBuf]) -> Vec<Skimmed> {
        let skim = |path: &PathBuf| {
            let declarations = match self.sources.loaded(path) {
                Some(file) => self.declarations(file),
                // Dropping each text costs far fewer page faults than keeping them all.
                None => Declarations::of(&self.file_system().read_text(path).ok()?).into(),
            };
            Some(Skimmed { path: path.as_path().into(), declarations })
        };
        let threads = self.threads().min(paths.len() / parallel::FILES_WORTH_A_THREAD);
        parallel::map(paths, threads, skim).into_iter().flatten().collect()
    }

    pub(crate) fn load_skimmed(&self, skimmed: &Skimmed) -> Option<FileId> {
        self.sources.load(&skimmed.path).ok()
    }

    /// Compares names first, so that most hosts need not be loaded.
    pub(crate) fn seems_to_include(&self, host: &Skimmed, file: FileId) -> bool {
        let name = name_of(self.sources.file(file).path());
        let mut named = host.declarations.includes.iter().filter(|include| include.ends_with(name));
        named.any(|include| {
            self.load_skimmed(host)
                .is_some_and(|it| self.resolve_include(it, include) == Some(file))
        })
    }
}
