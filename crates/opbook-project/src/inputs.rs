//! From what the user named, or did not name, to the paths that are read.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use globset::GlobBuilder;
use opbook_source::Sources;
use rustc_hash::FxHashSet;

use crate::config::FILE_NAME;
use crate::file_system::{BUNDLED, bundled_text};
use crate::paths::{join, tidy};
use crate::project::unreadable;
use crate::walk::{is_markdown, is_tablegen};
use crate::{Error, Project};

/// The files that [`Project::load`] reads.
#[derive(Clone, Debug, Default)]
pub enum Inputs {
    /// `.td` files, Markdown files, folders and globs to check or document. With none, those of
    /// the configuration or else [`Project::default_paths`], and the pages of the site.
    Paths(Vec<PathBuf>),
    /// The dialects that ship inside opbook.
    #[default]
    Bundled,
    /// The file that is open in an editor. It stands for no other, and may define nothing.
    Document(PathBuf),
    /// `--td`: definitions to know before all others. There may be none.
    Definitions(Vec<PathBuf>),
}

/// The paths to read.
#[derive(Clone, Default)]
pub(crate) struct Paths {
    /// Empty for the bundled dialects, and where `--td` was not given.
    pub(crate) all: Vec<PathBuf>,
    /// Those that a glob found, of which some may well hold nothing.
    pub(crate) matched: FxHashSet<PathBuf>,
    /// If the user gave none, what stands in.
    pub(crate) default: Option<String>,
}

/// Folders whose definitions are not the project's product, unless it has no others.
const ASIDE: [&str; 9] = [
    "test",
    "tests",
    "unittests",
    "integration_test",
    "examples",
    "samples",
    "third_party",
    "third-party",
    "external",
];

impl Inputs {
    pub(crate) fn given(&self) -> &[PathBuf] {
        match self {
            Inputs::Paths(paths) | Inputs::Definitions(paths) => paths,
            Inputs::Document(path) => std::slice::from_ref(path),
            Inputs::Bundled => &[],
        }
    }
}

impl Project {
    /// The paths that hold the definitions of a project in `folder`, relative to it: its subfolders
    /// with `.td` files, less tests, examples and other people's code. Empty if there is none.
    pub fn default_paths(&self, folder: &Path) -> Vec<String> {
        const LOOSE_FILES: &str = "*.td";
        let top = |file: &PathBuf| {
            let mut parts = file.strip_prefix(folder).unwrap_or(file).iter();
            match (parts.next(), parts.next()) {
                (Some(subfolder), Some(_)) => subfolder.to_string_lossy().into_owned(),
                _ => LOOSE_FILES.to_owned(),
            }
        };
        let all: BTreeSet<String> = self.walk(folder, is_tablegen).files.iter().map(top).collect();
        let (aside, own): (Vec<_>, Vec<_>) = all.into_iter().partition(|it| ASIDE.contains(&&**it));
        if own.is_empty() {
            aside
        } else if aside.is_empty() && own.iter().any(|it| it == LOOSE_FILES) {
            vec![".".into()]
        } else {
            own
        }
    }

    /// Fills in `self.paths`, and expands the globs and folders of the configuration.
    pub(crate) fn resolve_paths(&mut self) -> Result<(), Error> {
        let mut paths = Paths::default();
        let mut named = self.inputs.given().to_vec();
        let mut pages = Vec::new();
        if let Inputs::Paths(_) = self.inputs {
            self.config.site.pages = self.site_pages();
            if named.is_empty() {
                pages = self.config.site.pages.clone();
                named = self.paths_in_place_of_none(&mut paths.default)?;
            }
        }
        for path in named.iter().chain(&pages) {
            match self.expand(path) {
                None => paths.all.push(locate(path, &self.sources)?),
                Some(found) if found.is_empty() => {
                    let message = format!("no .td or Markdown file matches {}", path.display());
                    return Err(Error::plain(message));
                }
                Some(found) => {
                    paths.matched.extend(found.iter().cloned());
                    paths.all.extend(found);
                }
            }
        }
        self.paths = paths;
        let expand = |path: &PathBuf| self.expand(path).unwrap_or_else(|| vec![path.clone()]);
        self.config.paths = self.config.paths.iter().flat_map(expand).collect();
        Ok(())
    }

    fn paths_in_place_of_none(&self, said: &mut Option<String>) -> Result<Vec<PathBuf>, Error> {
        let file = self.config.file.as_deref().unwrap_or(FILE_NAME.as_ref()).display();
        let (paths, reason) = if self.config.paths.is_empty() {
            let names = self.default_paths(&self.folder);
            let paths = names.iter().map(|name| join(&self.folder, name)).collect();
            (paths, "where the project's .td files are".to_owned())
        } else {
            (self.config.paths.clone(), format!("from {file}"))
        };
        let names: Vec<_> = paths.iter().map(|path| path.display().to_string()).collect();
        *said = Some(if !paths.is_empty() {
            format!("{} ({reason})", names.join(", "))
        } else if !self.config.site.pages.is_empty() {
            format!("the pages of the site (from {file})")
        } else {
            let folder = self.file_system().canonical(&self.folder).unwrap_or(self.folder.clone());
            let message =
                format!("no path was given, and there is no .td file under {}", folder.display());
            let mut error = Error::plain(message);
            error.diagnostics[0].help = Some(
                "run opbook in your project, or name its files or folders; `--bundled` reads the \
                 dialects that ship with opbook"
                    .into(),
            );
            return Err(error);
        });
        Ok(paths)
    }

    /// `[site] pages` as files. What yields none stays as it is, for its reader to report.
    fn site_pages(&self) -> Vec<PathBuf> {
        let mut pages = Vec::new();
        for entry in &self.config.site.pages {
            let places = self.expand(entry).unwrap_or_else(|| vec![entry.clone()]);
            let before = pages.len();
            for place in places.iter().filter(|place| !is_tablegen(place)) {
                pages.extend(self.walk(place, is_markdown).files);
            }
            if pages.len() == before {
                pages.push(entry.clone());
            }
        }
        let mut seen = FxHashSet::default();
        pages.retain(|page| seen.insert(page.clone()));
        pages
    }

    /// The `.td` files, Markdown files and folders of such that `pattern` matches. `None` if it is
    /// no glob, or if something has that very name.
    fn expand(&self, pattern: &Path) -> Option<Vec<PathBuf>> {
        let fs = self.file_system();
        if !pattern.to_str()?.contains(['*', '?', '[', '{']) || fs.exists(pattern) {
            return None;
        }
        let pattern = tidy(pattern);
        let base = pattern.ancestors().find(|it| fs.exists(it)).unwrap_or("".as_ref());
        let rest = pattern.strip_prefix(base).ok()?.to_str()?.replace('\\', "/");
        let glob = GlobBuilder::new(&rest).literal_separator(true).build().ok()?.compile_matcher();
        let mut found = BTreeSet::new();
        for file in self.walk(&tidy(base), |it| is_tablegen(it) || is_markdown(it)).files {
            let inside = file.strip_prefix(base).unwrap_or(&file);
            let mut places = inside.ancestors().filter(|it| !it.as_os_str().is_empty());
            found.extend(places.find(|it| glob.is_match(it)).map(|it| tidy(&base.join(it))));
        }
        Some(found.into_iter().collect())
    }
}

/// `path` if it exists, or else the bundled file of that name, such as `legacy/tosa.td`.
pub(crate) fn locate(path: &Path, sources: &Sources) -> Result<PathBuf, Error> {
    let path = tidy(path);
    match sources.file_system().kind(&path) {
        Ok(_) => Ok(path),
        Err(_) if path.starts_with("legacy") && bundled_text(&path).is_some() => {
            Ok(Path::new(BUNDLED).join(path))
        }
        Err(error) => Err(unreadable(&path, &error)),
    }
}
