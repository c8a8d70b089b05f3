//! The files that go with a project's definitions: its C++ and its lit tests.

use std::any::Any;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use opbook_source::Sources;

use crate::inputs::locate;
use crate::paths::has_extension;
use crate::{Error, Inputs, Project};

/// Where the files of one kind are, and once they have been listed, which they are.
#[derive(Clone)]
pub(crate) struct Companions {
    /// `None` if the user has not said.
    given: Option<Vec<PathBuf>>,
    files: Arc<OnceLock<Vec<PathBuf>>>,
    /// What a crate further up has made of the files.
    derived: Arc<OnceLock<Box<dyn Any + Send + Sync>>>,
}

impl Companions {
    /// Fails if one of the `given` paths does not exist. Empty ones are dropped.
    pub(crate) fn new(given: Option<Vec<PathBuf>>, sources: &Sources) -> Result<Companions, Error> {
        let existing = |paths: Vec<PathBuf>| {
            let named = paths.iter().filter(|path| !path.as_os_str().is_empty());
            named.map(|path| locate(path, sources)).collect()
        };
        Ok(Companions {
            given: given.map(existing).transpose()?,
            files: Arc::default(),
            derived: Arc::default(),
        })
    }
}

impl Project {
    /// The project's C++ sources and headers, sorted. The first call lists the folders.
    pub fn cpp_files(&self) -> &[PathBuf] {
        let is_cpp =
            |path: &Path| has_extension(path, &["cpp", "cc", "cxx", "h", "hh", "hpp", "hxx"]);
        self.cpp.files.get_or_init(|| self.list_companions(&self.cpp, "C++", is_cpp))
    }

    /// What `make` returns at the first call. It is kept as long as the list of C++ files is, so
    /// an edit to a `.td` file does not read them again.
    ///
    /// # Panics
    /// If an earlier call made another type.
    pub fn derived_from_cpp<T: Any + Send + Sync>(&self, make: impl FnOnce() -> T) -> &T {
        let derived = self.cpp.derived.get_or_init(|| Box::new(make()));
        derived.downcast_ref().expect("one type is derived from the C++")
    }

    /// The project's `.mlir` files, sorted. The first call lists the folders.
    pub fn test_files(&self) -> &[PathBuf] {
        let is_mlir = |path: &Path| has_extension(path, &["mlir"]);
        self.tests.files.get_or_init(|| self.list_companions(&self.tests, "test", is_mlir))
    }

    fn list_companions(
        &self,
        companions: &Companions,
        kind: &str,
        is_wanted: fn(&Path) -> bool,
    ) -> Vec<PathBuf> {
        let places = match &companions.given {
            Some(given) => given.as_slice(),
            None if self.is_users() => std::slice::from_ref(&self.folder),
            None => return Vec::new(),
        };
        let mut files: Vec<PathBuf> =
            places.iter().flat_map(|place| self.walk(place, is_wanted).files).collect();
        files.sort();
        files.dedup();
        for place in places {
            let count = files.iter().filter(|it| place == "." || it.starts_with(place)).count();
            self.note_decision(format!("{count} {kind} files are under {}", place.display()));
        }
        files
    }

    /// Whether there is a project of the user's at all. The bundled dialects have none, and
    /// `opbook opt` may be called in any folder, such as a home folder.
    fn is_users(&self) -> bool {
        let has_own_inputs =
            self.paths().iter().any(|it| !it.starts_with(crate::file_system::BUNDLED));
        has_own_inputs || (matches!(self.inputs, Inputs::Definitions(_)) && self.has_marked_folder)
    }
}
