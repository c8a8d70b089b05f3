//! Opening a project.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use opbook_ods::Reader;
use opbook_source::{Cache, Diagnostic, FileId, FileSystem, Limit, Limits, Overlay, Sources};

use crate::companions::Companions;
use crate::config::FILE_NAME;
use crate::discover::{Search, enclosing_tree, is_tree};
use crate::file_system::{BUNDLED, ProjectFiles};
use crate::includes::IncludeCache;
use crate::inputs::Paths;
use crate::paths::{folder_of, join, tidy, upwards};
use crate::roots::DeclarationCache;
use crate::search::SearchCache;
use crate::walk::FolderCache;
use crate::{Config, Inputs, Llvm, Loaded, LoadedDialect, Root};

/// What the command line or an editor says about a project.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub inputs: Inputs,
    /// `-I`
    pub include_dirs: Vec<PathBuf>,
    /// `-D`
    pub defines: Vec<String>,
    /// The configuration file. By default, the nearest above the first input, or else above the
    /// working directory.
    pub config: Option<PathBuf>,
    /// `--cpp`, which replaces the folders of the configuration.
    pub cpp: Option<Vec<PathBuf>>,
    /// `--tests`, which replaces the folders of the configuration.
    pub tests: Option<Vec<PathBuf>>,
    /// Where files come from: the disk or another tree, with any unsaved text.
    pub overlay: Overlay,
    /// Whether the inputs are one of several copies, such as a side of a diff. Includes then come
    /// first from around the inputs and from the LLVM tree that they lie in, and never from the
    /// working directory.
    pub is_self_contained: bool,
    /// `--openmp-version`
    pub openmp_version: Option<String>,
}

/// A wrong call or a wrong configuration.
pub struct Error {
    /// The files that the diagnostics point into.
    pub sources: Box<Sources>,
    pub diagnostics: Vec<Diagnostic>,
}

/// One view of a project's files. It reads each once: to see edits, open the project again.
///
/// Everything is read when it is first asked for, from any thread.
pub struct Project {
    pub(crate) sources: Sources,
    pub(crate) config: Config,
    pub(crate) folder: PathBuf,
    /// Whether a configuration or a repository shows where the project ends.
    pub(crate) has_marked_folder: bool,
    pub(crate) inputs: Inputs,
    pub(crate) paths: Paths,
    pub(crate) given_dirs: Vec<PathBuf>,
    pub(crate) is_self_contained: bool,
    pub(crate) defines: Vec<String>,
    pub(crate) cpp: Companions,
    pub(crate) tests: Companions,
    openmp_version: Option<String>,
    pub(crate) folders: FolderCache,
    pub(crate) includes: IncludeCache,
    pub(crate) skims: DeclarationCache,
    pub(crate) reader: Reader,
    pub(crate) search: SearchCache,
    pub(crate) dialects: Cache<String, Arc<OnceLock<Option<Arc<LoadedDialect>>>>>,
    pub(crate) loaded: OnceLock<Loaded>,
    llvm: OnceLock<Option<Llvm>>,
    decisions: Mutex<Vec<String>>,
}

impl Project {
    /// Reads the configuration, and makes sure that the inputs exist.
    pub fn open(settings: Settings) -> Result<Project, Error> {
        let Settings {
            inputs,
            include_dirs,
            mut defines,
            config,
            cpp,
            tests,
            overlay,
            is_self_contained,
            openmp_version,
        } = settings;
        let start = inputs.given().first().map_or(".".into(), |path| start_of(&overlay, path));
        let file = config.or_else(|| find_config(&overlay, &start));
        let file = file.or_else(|| find_config(&overlay, Path::new(".")));
        let config = read_config(file.as_deref(), &overlay)?;
        let sources = Sources::new(ProjectFiles::new(overlay), config.limits.clone());
        if let Some(file) = &file {
            // As the first file here too, it has the id that the configuration's spans hold.
            sources.load(file).map_err(|error| unreadable(file, &error))?;
        }

        defines.extend_from_slice(&config.defines);
        let folder = file
            .as_deref()
            .map_or_else(|| project_folder(sources.file_system(), &start), folder_of);
        let mut project = Project {
            has_marked_folder: file.is_some() || sources.file_system().exists(&folder.join(".git")),
            folder,
            cpp: Companions::new(cpp.or_else(|| config.cpp.clone()), &sources)?,
            tests: Companions::new(tests.or_else(|| config.tests.clone()), &sources)?,
            given_dirs: include_dirs.iter().chain(&config.includes).map(|it| tidy(it)).collect(),
            sources,
            config,
            inputs,
            is_self_contained,
            paths: Paths::default(),
            defines,
            openmp_version,
            folders: FolderCache::default(),
            includes: IncludeCache::default(),
            skims: DeclarationCache::default(),
            reader: Reader::default(),
            search: SearchCache::default(),
            dialects: Cache::default(),
            loaded: OnceLock::new(),
            llvm: OnceLock::new(),
            decisions: Mutex::default(),
        };
        project.note_decision(match file {
            Some(file) => format!("the configuration is {}", file.display()),
            None => format!("there is no {FILE_NAME}"),
        });
        if is_self_contained
            && let Some(tree) = enclosing_tree(project.sources.file_system(), &start)
        {
            project.given_dirs.retain(|it| !is_tree(project.sources.file_system(), it));
            project.given_dirs.insert(0, tree);
        }
        project.resolve_paths()?;
        Ok(project)
    }

    /// This project, loaded, after an edit to one `.td` or Markdown file, whose new text is in
    /// `overlay`. It takes all other files to be as they were, and so costs little more than
    /// evaluating the inputs: folders are not listed again, and unaffected dialects are kept.
    pub fn edited(&self, changed: FileId, overlay: Overlay) -> std::io::Result<Project> {
        let mut project = Project {
            sources: self.sources.revised(ProjectFiles::new(overlay), changed)?,
            config: self.config.clone(),
            folder: self.folder.clone(),
            is_self_contained: self.is_self_contained,
            paths: self.paths.clone(),
            inputs: self.inputs.clone(),
            given_dirs: self.given_dirs.clone(),
            defines: self.defines.clone(),
            cpp: self.cpp.clone(),
            tests: self.tests.clone(),
            folders: FolderCache::default(),
            has_marked_folder: self.has_marked_folder,
            includes: self.includes.for_edited_project(),
            skims: self.skims.without(changed),
            reader: Reader::default(),
            search: self.search.listings(),
            dialects: Cache::default(),
            loaded: OnceLock::new(),
            llvm: self.llvm.clone(),
            openmp_version: self.openmp_version.clone(),
            decisions: Mutex::default(),
        };
        project.dialects = self.dialects.keeping(|name, slot| {
            let Some(Some(found)) = slot.get() else { return false };
            let is_among_inputs =
                [self, &project].iter().any(|it| it.load().all.dialect(name).is_some());
            !is_among_inputs && found.roots.iter().flat_map(Root::files).all(|file| file != changed)
        });
        Ok(project)
    }

    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// Where the project's files come from. Whatever reads them must go through it.
    pub fn file_system(&self) -> &dyn FileSystem {
        self.sources.file_system()
    }

    /// The version of OpenMP that was asked for, if one was.
    pub fn openmp_version(&self) -> Option<&str> {
        self.openmp_version.as_deref()
    }

    pub fn config(&self) -> &Config {
        &self.config
    }

    /// The folder of the configuration, or else of the repository, or else of the first input.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The inputs, after defaults and globs. Empty for the bundled dialects.
    pub fn paths(&self) -> &[PathBuf] {
        &self.paths.all
    }

    /// If no path was given, what stands in, as a noun phrase: "include (from opbook.toml)".
    pub fn default_inputs(&self) -> Option<&str> {
        self.paths.default.as_deref()
    }

    /// Whether `file` ships inside opbook, and so cannot be written.
    pub fn is_bundled(&self, file: FileId) -> bool {
        self.sources.file(file).path().starts_with(BUNDLED)
    }

    /// The MLIR tree that serves includes. Without one, the bundled prelude does.
    pub fn llvm(&self) -> Option<&Llvm> {
        let search = || {
            let fs = self.file_system();
            let start = self.paths().first().map_or(self.folder.clone(), |path| start_of(fs, path));
            let found = Search {
                fs,
                given: &self.given_dirs,
                start: &start,
                project: &self.folder,
                skips_working_dir: self.is_self_contained,
            }
            .run();
            self.note_decision(match &found {
                Some(Llvm { tree, provenance, reason, .. }) => {
                    format!("MLIR's files are those in {} ({provenance}): {reason}", tree.display())
                }
                None => "no MLIR tree was found, so the bundled prelude serves includes".into(),
            });
            found
        };
        self.llvm.get_or_init(search).as_ref()
    }

    /// How many threads work should be spread over.
    pub fn threads(&self) -> usize {
        static CORES: OnceLock<usize> = OnceLock::new();
        let cores =
            *CORES.get_or_init(|| std::thread::available_parallelism().map_or(1, usize::from));
        cores.min(self.config.limits.get(Limit::Threads).try_into().unwrap_or(usize::MAX)).max(1)
    }

    /// What was chosen and why, since the last call: lines for `--verbose`.
    pub fn take_decisions(&self) -> Vec<String> {
        std::mem::take(&mut self.decisions.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub(crate) fn note_decision(&self, decision: String) {
        self.decisions.lock().unwrap_or_else(PoisonError::into_inner).push(decision);
    }
}

fn start_of(fs: &dyn FileSystem, path: &Path) -> PathBuf {
    if fs.is_folder(path) { tidy(path) } else { folder_of(path) }
}

/// A repository's configuration is never above it.
fn find_config(fs: &dyn FileSystem, start: &Path) -> Option<PathBuf> {
    let stop = |folder: &PathBuf| {
        fs.is_file(&folder.join(FILE_NAME)) || fs.is_folder(&folder.join(".git"))
    };
    Some(join(&upwards(start).find(stop)?, FILE_NAME)).filter(|file| fs.is_file(file))
}

fn project_folder(fs: &dyn FileSystem, start: &Path) -> PathBuf {
    let repository = upwards(start).find(|folder| fs.exists(&folder.join(".git")));
    let below_here = start.is_relative() && !start.starts_with("..");
    repository.unwrap_or_else(|| if below_here { ".".into() } else { start.to_owned() })
}

fn read_config(file: Option<&Path>, overlay: &Overlay) -> Result<Config, Error> {
    let mut config = Config::default();
    if let Some(file) = file {
        let sources = Box::new(Sources::new(overlay.clone(), Limits::default()));
        let id = sources.load(file).map_err(|error| unreadable(file, &error))?;
        config = match Config::parse(overlay, sources.file(id)) {
            Ok(config) => config,
            Err(diagnostics) => return Err(Error { sources, diagnostics }),
        };
    }
    config.limits = config.limits.with_environment().map_err(Error::plain)?;
    Ok(config)
}

pub(crate) fn unreadable(path: &Path, error: &std::io::Error) -> Error {
    Error::plain(format!("cannot read {}: {error}", path.display()))
}

impl Error {
    pub(crate) fn plain(message: String) -> Error {
        Error { sources: Box::default(), diagnostics: vec![Diagnostic::error("", None, message)] }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, diagnostic) in self.diagnostics.iter().enumerate() {
            f.write_str(if index == 0 { "" } else { "\n" })?;
            if let Some(span) = diagnostic.span {
                let file = self.sources.file(span.file);
                write!(f, "{}:{}: ", file.path().display(), file.line(span.start))?;
            }
            f.write_str(&diagnostic.message)?;
        }
        Ok(())
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
