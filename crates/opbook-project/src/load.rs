//! Reading the inputs into one model.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use opbook_ods::{Definition, Model};
use opbook_source::{Diagnostic, FileId, Span};
use rustc_hash::FxHashSet;

use crate::evaluate::Evaluated;
use crate::file_system::bundled_path;
use crate::paths::folder_of;
use crate::walk::{is_markdown, is_tablegen};
use crate::{Project, Provenance};

/// All that the inputs define. Each definition comes once, however many roots include it.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Loaded {
    /// What is defined under the paths given: the definitions to report on.
    pub own: Model,
    /// That, and all that it includes: the definitions to resolve names in.
    pub all: Arc<Model>,
    /// The `.td` files under the paths given.
    pub files: Vec<FileId>,
    /// The Markdown files among the paths given.
    pub markdown: Vec<FileId>,
    /// The files that were evaluated, sorted by path.
    pub roots: Vec<Root>,
    /// What went wrong in reading, each once. The rest of the input is still here.
    pub diagnostics: Vec<Diagnostic>,
    /// The files of the roots that had errors.
    pub(crate) only_in_faulty_roots: FxHashSet<FileId>,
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
            self.list_inputs(&mut loaded);
            let evaluated = self.evaluate_covering(&loaded.files);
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

            loaded.all = Model::merge(evaluated.iter().map(|it| &it.model)).into();
            loaded.own = loaded.all.filter(|definition| is_own(definition.origin().span));
            loaded.only_in_faulty_roots = only_in_faulty_roots(&evaluated);
            loaded.roots = evaluated.into_iter().map(|it| it.root).collect();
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
    /// to. A root that defines nothing itself stands for the files beside it that it includes.
    pub fn documented(&self) -> Model {
        let Loaded { own, all, files, roots, .. } = self.load();
        let file_of = |definition: Definition<'_>| Some(definition.origin().span?.file);
        let defining: FxHashSet<FileId> = own.definitions().filter_map(file_of).collect();
        let mut shown: FxHashSet<FileId> = files.iter().copied().collect();
        for root in roots.iter().filter(|root| !defining.contains(&root.file)) {
            let folder = |file| {
                self.file_system().canonical(&folder_of(self.sources.file(file).path())).ok()
            };
            if self.paths.iter().any(|path| path == self.sources.file(root.file).path()) {
                let home = folder(root.file);
                shown.extend(root.includes.iter().map(|it| it.0).filter(|&it| folder(it) == home));
            }
        }
        let is_shown =
            |definition: Definition<'_>| file_of(definition).is_none_or(|it| shown.contains(&it));
        let dialects: FxHashSet<&str> = (all.definitions().filter(|&it| is_shown(it)))
            .filter_map(|definition| Some(definition.dialect()?.name.as_str()))
            .collect();
        all.filter(|it| is_shown(it) || all.home(it).is_some_and(|it| dialects.contains(&*it.name)))
    }

    fn list_inputs(&self, loaded: &mut Loaded) {
        let mut paths: Vec<PathBuf> = Vec::new();
        if self.paths.is_empty() && !self.wants_definitions {
            let names = opbook_bundled::files().iter().map(|(name, _)| *name);
            let is_default = |name: &&str| {
                !name.starts_with(opbook_bundled::PRELUDE) && !name.starts_with("legacy/")
            };
            paths.extend(names.filter(is_default).map(bundled_path));
        }
        for path in &self.paths {
            if !self.file_system().is_folder(path) {
                paths.push(path.clone());
                continue;
            }
            let listing = self.walk(path, is_tablegen);
            for (path, what) in listing.skipped {
                self.note_decision(format!("{} is skipped: it is {what}", path.display()));
            }
            loaded
                .diagnostics
                .extend(listing.unreadable.iter().map(|(it, why)| unreadable(it, why)));
            if listing.files.is_empty() {
                let message = format!("there is no .td file under {}", path.display());
                let help = "`--verbose` lists the folders that were skipped";
                loaded
                    .diagnostics
                    .push(Diagnostic::warning("no-input", None, message).with_help(help));
            }
            paths.extend(listing.files);
        }
        let mut seen = FxHashSet::default();
        for path in paths {
            match self.sources.load(&path) {
                Ok(file) if !seen.insert(file) => {}
                Ok(file) if is_markdown(&path) => loaded.markdown.push(file),
                Ok(file) => loaded.files.push(file),
                Err(error) => loaded.diagnostics.push(unreadable(&path, &error)),
            }
        }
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

fn unreadable(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::error("unreadable-file", None, format!("cannot read {}: {error}", path.display()))
}
