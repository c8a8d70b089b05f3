//! The documents that the editor has open, and which of them need another look.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use lsp_types::{
    DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams,
    PublishDiagnosticsParams, TextDocumentItem, TextDocumentPositionParams, Uri,
};
use opbook_project::Inputs;

use super::analysis::Analysis;
use super::diagnostics;
use super::position::Lines;
use crate::flags::Shared;
use crate::uri;

pub(super) struct Workspace<'s> {
    shared: &'s Shared,
    /// By URI.
    documents: BTreeMap<String, Document>,
    /// The documents whose diagnostics are out of date, the most urgent last.
    unpublished: Vec<Uri>,
}

struct Document {
    uri: Uri,
    path: PathBuf,
    text: String,
    version: i32,
    /// The last one, or why there is none.
    analysis: Result<Analysis, String>,
    state: State,
}

/// What has changed since a document's analysis.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum State {
    Current,
    /// Only its own text.
    Edited,
    Stale,
}

impl<'s> Workspace<'s> {
    pub(super) fn new(shared: &'s Shared) -> Workspace<'s> {
        Workspace { shared, documents: BTreeMap::new(), unpublished: Vec::new() }
    }

    pub(super) fn open(&mut self, params: DidOpenTextDocumentParams) {
        let Some(path) = path_of(&params.text_document) else { return };
        let TextDocumentItem { uri, text, version, .. } = params.text_document;
        let analysis = Err(String::new());
        let document =
            Document { uri: uri.clone(), path, text, version, analysis, state: State::Stale };
        self.documents.insert(uri.as_str().to_owned(), document);
        self.changed(&uri);
    }

    pub(super) fn change(&mut self, params: DidChangeTextDocumentParams) {
        let Some(document) = self.documents.get_mut(params.text_document.uri.as_str()) else {
            return;
        };
        for change in params.content_changes {
            let text = &mut document.text;
            let range = change.range.map_or(0..text.len(), |it| Lines::of(text).offsets(text, it));
            text.replace_range(range, &change.text);
        }
        document.version = params.text_document.version;
        self.changed(&params.text_document.uri);
    }

    pub(super) fn close(&mut self, params: DidCloseTextDocumentParams) {
        self.changed(&params.text_document.uri);
        self.documents.remove(params.text_document.uri.as_str());
    }

    /// Files that are not open may have changed: the configuration, an include, or C++.
    pub(super) fn forget_disk(&mut self) {
        self.invalidate(|_| true);
    }

    /// The next `publishDiagnostics` that is due.
    pub(super) fn next_diagnostics(&mut self) -> Option<PublishDiagnosticsParams> {
        let uri = self.unpublished.pop()?;
        self.refresh(&uri);
        let document = self.documents.get(uri.as_str());
        let found = match document.map(|it| &it.analysis) {
            Some(Ok(analysis)) => diagnostics::all(analysis),
            Some(Err(reason)) => vec![diagnostics::failure(reason)],
            None => Vec::new(),
        };
        Some(PublishDiagnosticsParams::new(uri, found, document.map(|it| it.version)))
    }

    /// That of the document as it is now.
    pub(super) fn analysis(&mut self, uri: &Uri) -> Option<&Analysis> {
        self.refresh(uri);
        self.documents.get(uri.as_str())?.analysis.as_ref().ok()
    }

    /// The analysis of a document, and an offset in it.
    pub(super) fn at(&mut self, place: &TextDocumentPositionParams) -> Option<(&Analysis, usize)> {
        let analysis = self.analysis(&place.text_document.uri)?;
        Some((
            analysis,
            analysis.offsets(lsp_types::Range::new(place.position, place.position)).start,
        ))
    }

    pub(super) fn analyses(&mut self) -> impl Iterator<Item = &Analysis> {
        self.unpublished.clone().iter().for_each(|uri| self.refresh(uri));
        self.documents.values().filter_map(|document| document.analysis.as_ref().ok())
    }

    /// Marks the document as edited, and as stale the others that may have read it.
    fn changed(&mut self, uri: &Uri) {
        let Some(document) = self.documents.get_mut(uri.as_str()) else { return };
        document.state = document.state.max(State::Edited);
        let path = document.path.clone();
        self.invalidate(|other| {
            other.uri != *uri
                && other.analysis.as_ref().ok().is_none_or(|it| it.may_have_read(&path))
        });
        self.unpublished.retain(|other| other != uri);
        self.unpublished.push(uri.clone());
    }

    fn invalidate(&mut self, is_affected: impl Fn(&Document) -> bool) {
        for document in self.documents.values_mut().filter(|it| is_affected(it)) {
            document.state = State::Stale;
            if !self.unpublished.contains(&document.uri) {
                self.unpublished.insert(0, document.uri.clone());
            }
        }
    }

    fn refresh(&mut self, uri: &Uri) {
        let Some(document) = self.documents.get(uri.as_str()) else { return };
        if document.state == State::Current {
            return;
        }
        let mut settings = self.shared.settings(Inputs::Document(document.path.clone()));
        for open in self.documents.values() {
            settings.overlay.insert(&open.path, open.text.clone());
        }
        let earlier =
            if document.state == State::Edited { document.analysis.as_ref().ok() } else { None };
        let analyse = || Analysis::new(settings, &document.path, uri, earlier);
        let bug = |_| Err("this file cannot be analysed, which is a bug in opbook".into());
        let analysis = catch_unwind(AssertUnwindSafe(analyse)).unwrap_or_else(bug);
        if let Some(document) = self.documents.get_mut(uri.as_str()) {
            document.analysis = analysis;
            document.state = State::Current;
        }
    }
}

/// The path under which a document is checked; its ending says whether it is Markdown. `None` for
/// a language that opbook does not check, which an editor may open here so that saves are heard of.
fn path_of(document: &TextDocumentItem) -> Option<PathBuf> {
    // A buffer that was never saved has no path, and gets a name in the working folder.
    let unsaved = || uri::encode(document.uri.as_str()).replace('/', "_").into();
    let path: PathBuf = uri::to_file(document.uri.as_str()).unwrap_or_else(unsaved);
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    match (extension.to_str(), document.language_id.as_str()) {
        (Some("td" | "md" | "markdown"), _) => Some(path),
        (_, "markdown") => Some(path.with_added_extension("md")),
        (Some("cpp" | "cc" | "cxx" | "h" | "hh" | "hpp" | "hxx" | "mlir" | "toml"), _) => None,
        (_, "c" | "cpp" | "mlir" | "toml") => None,
        _ => Some(path),
    }
}
