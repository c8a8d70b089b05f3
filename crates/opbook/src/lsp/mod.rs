//! The language server: its message loop, and what it tells an editor that it can do.
//!
//! One thread answers in order. Documents are analysed when no message is waiting, so a burst of
//! keystrokes costs one analysis, or sooner if a request needs the answer.

mod actions;
mod analysis;
mod completion;
mod diagnostics;
mod navigation;
mod position;
mod symbols;
mod transport;
mod workspace;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::TryRecvError;

use lsp_types::notification::{self, Notification};
use lsp_types::request::{self, Request};
use lsp_types::{
    ClientCapabilities, CodeActionKind, CodeActionOptions, CodeActionParams, CompletionOptions,
    DidChangeWatchedFilesRegistrationOptions, DocumentSymbolParams, FileSystemWatcher, GlobPattern,
    InitializeResult, MarkupKind, OneOf, Registration, RegistrationParams, ServerCapabilities,
    ServerInfo, TextDocumentSyncKind, TextDocumentSyncOptions, WorkspaceSymbolParams,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use self::transport::{ErrorCode, Message, ResponseError};
use self::workspace::Workspace;
use crate::flags::Shared;

/// The files that a check reads, which may change while they are not open.
const WATCHED: [&str; 3] =
    ["**/*.{td,td.inc,md,mlir}", "**/*.{cpp,cc,cxx,h,hh,hpp,hxx}", "**/{opbook.toml,*baseline*}"];

struct Server<'s> {
    workspace: Workspace<'s>,
    /// `None` until `initialize`.
    client: Option<ClientCapabilities>,
    is_shut_down: bool,
}

/// Serves until the editor says `exit`, or goes away.
pub(crate) fn serve(shared: &Shared) -> Result<(), String> {
    let messages = transport::listen();
    let mut server =
        Server { workspace: Workspace::new(shared), client: None, is_shut_down: false };
    loop {
        let message = match messages.try_recv() {
            Err(TryRecvError::Empty) if server.publish_next() => continue,
            Err(_) => messages.recv().ok(),
            Ok(message) => Some(message),
        };
        // A bug in handling one message must not cost the user the session.
        match message {
            None => break,
            Some(Err(error)) => transport::respond(Value::Null, Err(error)),
            Some(Ok(Message { method: None, .. })) => {}
            Some(Ok(Message { id: Some(id), method: Some(method), params })) => {
                let answer = catch_unwind(AssertUnwindSafe(|| server.answer(&method, params)));
                let bug = |_| Err(ErrorCode::Internal.with("this is a bug in opbook"));
                transport::respond(id, answer.unwrap_or_else(bug));
            }
            Some(Ok(Message { id: None, method: Some(method), params })) => {
                if method == notification::Exit::METHOD {
                    break;
                }
                let _ = catch_unwind(AssertUnwindSafe(|| server.notice(&method, params)));
            }
        }
    }
    if server.is_shut_down { Ok(()) } else { Err("the editor left without `shutdown`".into()) }
}

impl Server<'_> {
    /// Gives whether any diagnostics were due.
    fn publish_next(&mut self) -> bool {
        if self.is_shut_down {
            return false;
        }
        let due = self.workspace.next_diagnostics();
        due.map(transport::notify::<notification::PublishDiagnostics>).is_some()
    }

    fn answer(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        if self.is_shut_down {
            return Err(ErrorCode::InvalidRequest.with("the server is shut down"));
        }
        let Some(client) = &self.client else {
            if method != request::Initialize::METHOD {
                return Err(ErrorCode::NotInitialized.with("`initialize` comes first"));
            }
            let capabilities = ClientCapabilities::deserialize(&params["capabilities"]);
            self.client = Some(capabilities.unwrap_or_default());
            return Ok(json!(introduction()));
        };
        let (workspace, features) = (&mut self.workspace, client.text_document.as_ref());
        match method {
            request::CodeActionRequest::METHOD => call(params, |query: CodeActionParams| {
                Some(actions::code_actions(workspace.analysis(&query.text_document.uri)?, &query))
            }),
            request::Completion::METHOD => call(params, |place| {
                let (analysis, offset) = workspace.at(&place)?;
                completion::completion(analysis, offset)
            }),
            request::GotoDefinition::METHOD => call(params, |place| {
                let (analysis, offset) = workspace.at(&place)?;
                navigation::definition(analysis, offset)
            }),
            request::HoverRequest::METHOD => call(params, |place| {
                let formats = features.and_then(|it| it.hover.as_ref()?.content_format.as_ref());
                let has_markdown = formats.is_none_or(|it| it.contains(&MarkupKind::Markdown));
                let kind = if has_markdown { MarkupKind::Markdown } else { MarkupKind::PlainText };
                let (analysis, offset) = workspace.at(&place)?;
                navigation::hover(analysis, offset, kind)
            }),
            request::DocumentSymbolRequest::METHOD => call(params, |it: DocumentSymbolParams| {
                let support = features.and_then(|it| it.document_symbol.as_ref());
                let is_flat =
                    support.is_some_and(|it| it.hierarchical_document_symbol_support != Some(true));
                Some(symbols::of_document(workspace.analysis(&it.text_document.uri)?, is_flat))
            }),
            request::WorkspaceSymbolRequest::METHOD => call(params, |it: WorkspaceSymbolParams| {
                symbols::of_workspace(workspace.analyses(), &it.query)
            }),
            request::Shutdown::METHOD => {
                self.is_shut_down = true;
                Ok(Value::Null)
            }
            request::Initialize::METHOD => {
                Err(ErrorCode::InvalidRequest.with("the server is initialised already"))
            }
            _ => Err(ErrorCode::MethodNotFound.with(format!("opbook has no `{method}`"))),
        }
    }

    /// A notification that makes no sense is dropped, as the protocol wants.
    fn notice(&mut self, method: &str, params: Value) -> Option<()> {
        let client = self.client.as_ref()?;
        match method {
            notification::Initialized::METHOD if can_watch_files(client) => watch_files(),
            notification::DidOpenTextDocument::METHOD => {
                self.workspace.open(serde_json::from_value(params).ok()?);
            }
            notification::DidChangeTextDocument::METHOD => {
                self.workspace.change(serde_json::from_value(params).ok()?);
            }
            notification::DidCloseTextDocument::METHOD => {
                self.workspace.close(serde_json::from_value(params).ok()?);
            }
            notification::DidSaveTextDocument::METHOD
            | notification::DidChangeWatchedFiles::METHOD
            | notification::DidChangeConfiguration::METHOD => self.workspace.forget_disk(),
            _ => {}
        }
        Some(())
    }
}

/// Handlers take only the parameters that they need, so that a fault in another one does no harm.
fn call<P: DeserializeOwned, R: Serialize>(
    params: Value,
    handle: impl FnOnce(P) -> R,
) -> Result<Value, ResponseError> {
    let params = serde_json::from_value(params).map_err(|it| ErrorCode::InvalidParams.with(it))?;
    Ok(json!(handle(params)))
}

fn introduction() -> InitializeResult {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::INCREMENTAL),
        save: Some(true.into()),
        ..Default::default()
    };
    let code_action_kinds = Some(vec![CodeActionKind::QUICKFIX]);
    let trigger_characters = Some([".", "`", "$"].map(String::from).into());
    let capabilities = ServerCapabilities {
        text_document_sync: Some(sync.into()),
        code_action_provider: Some(
            CodeActionOptions { code_action_kinds, ..Default::default() }.into(),
        ),
        completion_provider: Some(CompletionOptions { trigger_characters, ..Default::default() }),
        definition_provider: Some(OneOf::Left(true)),
        document_symbol_provider: Some(OneOf::Left(true)),
        hover_provider: Some(true.into()),
        workspace_symbol_provider: Some(OneOf::Left(true)),
        ..Default::default()
    };
    let version = Some(env!("CARGO_PKG_VERSION").into());
    InitializeResult {
        capabilities,
        server_info: Some(ServerInfo { name: "opbook".into(), version }),
    }
}

fn can_watch_files(client: &ClientCapabilities) -> bool {
    let watching = client.workspace.as_ref().and_then(|it| it.did_change_watched_files);
    watching.is_some_and(|it| it.dynamic_registration == Some(true))
}

fn watch_files() {
    let watcher = |glob: &str| FileSystemWatcher {
        glob_pattern: GlobPattern::String(glob.into()),
        kind: None,
    };
    let options =
        DidChangeWatchedFilesRegistrationOptions { watchers: WATCHED.map(watcher).into() };
    let registration = Registration {
        id: "files".into(),
        method: notification::DidChangeWatchedFiles::METHOD.into(),
        register_options: Some(json!(options)),
    };
    let registrations = vec![registration];
    transport::request::<request::RegisterCapability>(RegistrationParams { registrations });
}
