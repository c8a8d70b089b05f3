//! The documents that the editor has open, and which of them need another look.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use opbook_project::{Inputs, Settings};
use opbook_source::Overlay;
use serde_json::{Value, json};

use super::analysis::Analysis;
use super::{diagnostics, position};
use crate::flags::Shared;
use crate::uri;

pub(super) struct Workspace<'s> {
    shared: &'s Shared,
    /// By URI.
    documents: BTreeMap<String, Document>,
    /// The URIs whose diagnostics are out of date, the most urgent last.
    unpublished: Vec<String>,
}

struct Document {
    path: PathBuf,
    text: String,
    version: Value,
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

    /// Takes in a notification. One that makes no sense is dropped, as the protocol wants.
    pub(super) fn notice(&mut self, method: &str, params: &Value) {
        let given = &params["textDocument"];
        let uri = given["uri"].as_str().unwrap_or_default();
        match (method, self.documents.get_mut(uri)) {
            ("textDocument/didOpen", _) => {
                // A buffer that was never saved has no path, and gets a name in the working folder.
                let path = uri::to_file(uri)
                    .unwrap_or_else(|| format!("{}.td", uri::encode(uri).replace('/', "_")).into());
                let text = given["text"].as_str().unwrap_or_default().to_owned();
                let analysis = Err(String::new());
                let document = Document {
                    path,
                    text,
                    version: given["version"].clone(),
                    analysis,
                    state: State::Stale,
                };
                self.documents.insert(uri.to_owned(), document);
                self.changed(uri);
            }
            ("textDocument/didChange", Some(document)) => {
                for change in params["contentChanges"].as_array().into_iter().flatten() {
                    let range = position::offsets(&document.text, &change["range"]);
                    let range = range.unwrap_or(0..document.text.len());
                    document.text.replace_range(range, change["text"].as_str().unwrap_or_default());
                }
                document.version = given["version"].clone();
                self.changed(uri);
            }
            ("textDocument/didClose", Some(_)) => {
                self.changed(uri);
                self.documents.remove(uri);
            }
            // Files that are not open may have changed, the configuration among them.
            (
                "textDocument/didSave"
                | "workspace/didChangeWatchedFiles"
                | "workspace/didChangeConfiguration",
                _,
            ) => {
                self.invalidate(uri, State::Stale, |_| true);
            }
            _ => {}
        }
    }

    /// The parameters of the next `publishDiagnostics` that is due.
    pub(super) fn next_diagnostics(&mut self) -> Option<Value> {
        let uri = self.unpublished.pop()?;
        self.refresh(&uri);
        let Some(document) = self.documents.get(&uri) else {
            return Some(json!({"uri": uri, "diagnostics": []}));
        };
        let found = match &document.analysis {
            Ok(analysis) => diagnostics::all(analysis),
            Err(reason) => diagnostics::failure(reason),
        };
        let mut params = json!({"uri": uri, "version": document.version});
        params["diagnostics"] = found;
        Some(params)
    }

    /// That of the document as it is now.
    pub(super) fn analysis(&mut self, uri: &str) -> Option<&Analysis> {
        self.refresh(uri);
        self.documents.get(uri)?.analysis.as_ref().ok()
    }

    pub(super) fn analyses(&mut self) -> impl Iterator<Item = &Analysis> {
        self.unpublished.clone().iter().for_each(|uri| self.refresh(uri));
        self.documents.values().filter_map(|document| document.analysis.as_ref().ok())
    }

    fn changed(&mut self, uri: &str) {
        let path = self.documents[uri].path.clone();
        self.invalidate(uri, State::Edited, |analysis| analysis.may_have_read(&path));
    }

    /// Marks `first` as `own`, and the documents whose analysis is `affected`.
    fn invalidate(&mut self, first: &str, own: State, affected: impl Fn(&Analysis) -> bool) {
        for (uri, document) in &mut self.documents {
            if uri == first || document.analysis.as_ref().map_or(true, &affected) {
                document.state = document.state.max(if uri == first { own } else { State::Stale });
                self.unpublished.retain(|other| other != uri);
                self.unpublished
                    .insert(if uri == first { self.unpublished.len() } else { 0 }, uri.clone());
            }
        }
    }

    fn refresh(&mut self, uri: &str) {
        let Some(path) = self
            .documents
            .get(uri)
            .filter(|it| it.state != State::Current)
            .map(|it| it.path.clone())
        else {
            return;
        };
        let mut overlay = Overlay::default();
        self.documents.values().for_each(|open| overlay.insert(&open.path, open.text.clone()));
        let settings =
            Settings { overlay, ..self.shared.settings(Inputs::Paths(vec![path.clone()])) };
        let Some(document) = self.documents.get_mut(uri) else { return };
        let earlier = document.analysis.as_ref().ok().filter(|_| document.state == State::Edited);
        let analysis =
            catch_unwind(AssertUnwindSafe(|| Analysis::new(settings, &path, uri, earlier)));
        document.analysis = analysis.unwrap_or_else(|_| {
            Err("this file cannot be analysed, which is a bug in opbook".into())
        });
        document.state = State::Current;
    }
}
