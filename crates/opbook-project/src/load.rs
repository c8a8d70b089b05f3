//! Reading the inputs into one model.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use opbook_ods::{Definition, Model};
use opbook_source::{Diagnostic, FileId, Span};
use rustc_hash::FxHashSet;

use crate::evaluate::Evaluated;
use crate::file_system::bundled_path;
use crate::parallel::{self, FILES_WORTH_A_THREAD};
use crate::unread::hidden_definitions;
use crate::walk::{is_markdown, is_tablegen};
use crate::{Inputs, Project, Provenance};

/// All that the inputs define. Each definition comes once, however many roots include it.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Loaded {
    /// What is defined under the paths given: the definitions to report on.
    pub own: Model,
    /// That, and all that it includes: the definitions to resolve names in.
    pub all: Arc<Model>,
    /// The TableGen files under the paths given, and those that a file of includes stands for.
    pub files: Vec<FileId>,
    /// The Markdown files among the paths given, or in a folder that has no `.td` file.
    pub markdown: Vec<FileId>,
    /// The files that were evaluated, sorted by path.
    pub roots: Vec<Root>,
    /// What went wrong in reading, each once. The rest of the input is still here.
    pub diagnostics: Vec<Diagnostic>,
    /// The files of the roots that had errors.
    pub(crate) only_in_faulty_roots: FxHashSet<FileId>,
    /// Those of `files` that are there because another includes them.
    pub(crate) included_as_own: Vec<FileId>,
    pub(crate) editable: OnceLock<FxHashSet<FileId>>,
}

/// A file that was evaluated as a whole program.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Root {
    pub file: FileId,
    /// Every file that it reaches, with the place of the name by which it first does.
    pub includes: Vec<(FileId, Span)>,
    pub provenance: Provenance,
}

impl Root {
    /// Itself, and every file that it reaches.
    pub fn files(&self) -> impl Iterator<Item = FileId> {
        [self.file].into_iter().chain(self.includes.iter().map(|(file, _)| *file))
    }
}

impl Loaded {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

impl Project {
    /// Reads the inputs, once. One bad root does not stop the others.
    pub fn load(&self) -> &Loaded {
        self.loaded.get_or_init(|| {
            let mut loaded = Loaded::default();
            let named = self.list_inputs(&mut loaded);
            let evaluated = self.evaluate_covering(&loaded.files);
            loaded.all = Model::merge(evaluated.iter().map(|it| &it.model)).into();
            loaded.roots = evaluated.iter().map(|it| it.root.clone()).collect();
            let mut empty = Vec::new();
            if let Inputs::Paths(_) = self.inputs {
                empty = self.add_included_files(&mut loaded, &named);
            }
            let own: FxHashSet<FileId> = loaded.files.iter().copied().collect();
            let is_own = |span: Option<Span>| span.is_none_or(|span| own.contains(&span.file));

            let texts =
                loaded.files.iter().chain(&loaded.markdown).map(|&it| self.sources.file(it));
            loaded.diagnostics.extend(texts.filter_map(|file| file.encoding_warning()));
            let mut seen = FxHashSet::default();
            for diagnostic in evaluated.iter().flat_map(|it| &it.diagnostics) {
                let matters = diagnostic.is_error() || is_own(diagnostic.span);
                if matters && seen.insert((diagnostic.span, &diagnostic.message)) {
                    loaded.diagnostics.push(diagnostic.clone());
                }
            }
            loaded.diagnostics.extend(hidden_definitions(&self.sources, &evaluated, &own));

            loaded.own = loaded.all.filter(|definition| is_own(definition.origin().span));
            loaded.only_in_faulty_roots = only_in_faulty_roots(&evaluated);
            if matches!(self.inputs, Inputs::Paths(_)) && !loaded.has_errors() {
                loaded.diagnostics.extend(self.nothing_defined(&loaded, &empty));
            }
            if !loaded.roots.is_empty() {
                let (files, roots) = (loaded.files.len(), loaded.roots.len());
                self.note_decision(format!(
                    "{files} TableGen files are read through {roots} root files"
                ));
            }
            loaded
        })
    }

    /// What pages should show: [`Loaded::own`], and the included rest of the dialects that it adds
    /// to.
    pub fn documented(&self) -> Model {
        let Loaded { all, files, .. } = self.load();
        let file_of = |definition: Definition<'_>| Some(definition.origin().span?.file);
        let shown: FxHashSet<FileId> = files.iter().copied().collect();
        let is_shown =
            |definition: Definition<'_>| file_of(definition).is_none_or(|it| shown.contains(&it));
        let dialects: FxHashSet<&str> = (all.definitions().filter(|&it| is_shown(it)))
            .filter_map(|definition| Some(definition.dialect()?.name.as_str()))
            .collect();
        all.filter(|it| is_shown(it) || all.home(it).is_some_and(|it| dialects.contains(&*it.name)))
    }

    /// Loads the files of the paths. Gives the TableGen files that are paths themselves.
    fn list_inputs(&self, loaded: &mut Loaded) -> Vec<FileId> {
        let mut paths: Vec<(PathBuf, bool)> = Vec::new();
        if let Inputs::Bundled = self.inputs {
            let names = opbook_bundled::files().iter().map(|(name, _)| *name);
            let is_default = |name: &&str| {
                !name.starts_with(opbook_bundled::PRELUDE) && !name.starts_with("legacy/")
            };
            paths.extend(names.filter(is_default).map(|name| (bundled_path(name), false)));
        }
        for path in self.paths() {
            if self.file_system().is_folder(path) {
                let files = self.list_folder(path, &mut loaded.diagnostics);
                paths.extend(files.into_iter().map(|file| (file, false)));
            } else {
                paths.push((path.clone(), true));
            }
        }
        let pages: FxHashSet<&PathBuf> = self.config.site.pages.iter().collect();
        let mut named = Vec::new();
        let mut seen = FxHashSet::default();
        let threads = self.threads().min(paths.len() / FILES_WORTH_A_THREAD);
        let read = parallel::map(&paths, threads, |(path, _)| self.sources.read(path));
        for ((path, is_named), read) in paths.iter().zip(read) {
            let is_page = is_markdown(path) || pages.contains(path);
            match read.map(|it| self.sources.keep(it)) {
                Ok(file) if is_page => loaded.markdown.extend(seen.insert(file).then_some(file)),
                Ok(file) => {
                    loaded.files.extend(seen.insert(file).then_some(file));
                    named.extend(is_named.then_some(file));
                }
                Err(error) => loaded.diagnostics.push(unreadable(path, &error)),
            }
        }
        named
    }

    /// Its `.td` files, or if it has none, its Markdown files.
    fn list_folder(&self, folder: &Path, diagnostics: &mut Vec<Diagnostic>) -> Vec<PathBuf> {
        let mut listing = self.walk(folder, is_tablegen);
        if listing.files.is_empty() && !matches!(self.inputs, Inputs::Definitions(_)) {
            listing = self.walk(folder, is_markdown);
        }
        for (path, what) in listing.skipped {
            self.note_decision(format!("{} is skipped: it is {what}", path.display()));
        }
        diagnostics.extend(listing.unreadable.iter().map(|(it, why)| unreadable(it, why)));
        if listing.files.is_empty() {
            let message = format!("there is no .td or Markdown file under {}", folder.display());
            let help = "`--verbose` lists the folders that were skipped";
            diagnostics.push(Diagnostic::error("no-input", None, message).with_help(help));
        }
        listing.files
    }

    /// Adds the included files that the paths stand for. Gives those of the `named` files that hold
    /// no statement and stand for no other file.
    fn add_included_files(&self, loaded: &mut Loaded, named: &[FileId]) -> Vec<FileId> {
        let mut listed: FxHashSet<FileId> = loaded.files.iter().copied().collect();
        let mut added = self.includes_under_folders(&loaded.roots);
        let is_listed = |span: Option<Span>| span.is_some_and(|it| listed.contains(&it.file));
        let defines = loaded.all.definitions().any(|it| is_listed(it.origin().span));
        // A folder that defines nothing is treated as its files would be if they were named.
        let hosts = if defines { named } else { &loaded.files };
        let mut empty = Vec::new();
        if !hosts.is_empty() {
            for (&host, files) in hosts.iter().zip(self.represented_by(hosts, loaded)) {
                let is_matched = self.paths.matched.contains(self.sources.file(host).path());
                if files.is_empty() && !is_matched && self.declarations(host).only_includes() {
                    empty.push(host);
                }
                added.extend(files);
            }
        }
        added.retain(|&file| listed.insert(file));
        added.sort_by_key(|&file| self.sources.file(file).path());
        loaded.files.extend(&added);
        loaded.included_as_own = added;
        empty
    }

    /// An error if the paths as a whole yield nothing, or if there are `empty` files among them.
    fn nothing_defined(&self, loaded: &Loaded, empty: &[FileId]) -> Option<Diagnostic> {
        let paths: Vec<&Path> = if loaded.own.is_empty() && loaded.markdown.is_empty() {
            self.paths().iter().map(PathBuf::as_path).collect()
        } else {
            empty.iter().map(|&file| self.sources.file(file).path()).collect()
        };
        if paths.is_empty() {
            return None;
        }
        let names: Vec<_> = paths.iter().map(|path| path.display().to_string()).collect();
        let message = format!(
            "there is nothing to document in {}: it defines no dialect, op, type, attribute, enum, \
             interface or pass",
            names.join(", ")
        );
        let help = "give the file that defines the ops, or its folder";
        Some(Diagnostic::error("no-input", None, message).with_help(help))
    }
}

/// The files that only roots with errors have read.
pub(crate) fn only_in_faulty_roots(evaluated: &[Evaluated]) -> FxHashSet<FileId> {
    let files = |faulty| {
        evaluated.iter().filter(move |it| (it.errors() > 0) == faulty).flat_map(Evaluated::files)
    };
    let mut only_in_faulty_roots: FxHashSet<FileId> = files(true).collect();
    for file in files(false) {
        only_in_faulty_roots.remove(&file);
    }
    only_in_faulty_roots
}

fn unreadable(path: &Path, error: &impl Display) -> Diagnostic {
    Diagnostic::error("unreadable-file", None, format!("cannot read {}: {error}", path.display()))
}
