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
mod workspace;

use std::panic::{AssertUnwindSafe, catch_unwind};

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};

use self::analysis::Analysis;
use self::workspace::Workspace;
use crate::flags::Shared;

/// Answers a request about one document, given the request's parameters.
type Handler = fn(&Analysis, &Value) -> Option<Value>;

const HANDLERS: &[(&str, Handler)] = &[
    ("textDocument/codeAction", actions::code_actions),
    ("textDocument/completion", completion::completion),
    ("textDocument/definition", navigation::definition),
    ("textDocument/documentSymbol", symbols::of_document),
    ("textDocument/hover", navigation::hover),
];

/// Serves until the editor says `exit`, or goes away.
pub(crate) fn serve(shared: &Shared) -> Result<(), String> {
    let (connection, threads) = Connection::stdio();
    let outcome = converse(&connection, shared);
    drop(connection);
    // After a failed start the reader may wait for input for ever.
    let was_shut_down = outcome?;
    threads.join().map_err(|error| format!("the editor's messages cannot be read: {error}"))?;
    if was_shut_down { Ok(()) } else { Err("the editor left without `shutdown`".into()) }
}

fn converse(connection: &Connection, shared: &Shared) -> Result<bool, String> {
    let (id, _) = connection.initialize_start().map_err(|error| error.to_string())?;
    let send = |message: Message| drop(connection.sender.send(message));
    send(Response::new_ok(id, introduction()).into());

    let mut workspace = Workspace::new(shared);
    let mut is_shut_down = false;
    loop {
        while connection.receiver.is_empty()
            && !is_shut_down
            && let Some(params) = workspace.next_diagnostics()
        {
            send(Notification::new("textDocument/publishDiagnostics".into(), params).into());
        }
        match connection.receiver.recv() {
            Ok(Message::Request(request)) if is_shut_down => {
                let code = ErrorCode::InvalidRequest as i32;
                send(Response::new_err(request.id, code, "the server is shut down".into()).into());
            }
            Ok(Message::Request(request)) => {
                is_shut_down = request.method == "shutdown";
                send(answer(&mut workspace, request).into());
            }
            Ok(Message::Notification(notification)) if notification.method == "exit" => break,
            Ok(Message::Notification(notification)) => {
                workspace.notice(&notification.method, &notification.params)
            }
            Ok(Message::Response(_)) => {}
            Err(_) => break,
        }
    }
    Ok(is_shut_down)
}

fn introduction() -> Value {
    json!({
        "serverInfo": {"name": "opbook", "version": env!("CARGO_PKG_VERSION")},
        "capabilities": {
            "textDocumentSync": {"openClose": true, "change": 2, "save": true},
            "codeActionProvider": {"codeActionKinds": ["quickfix"]},
            "completionProvider": {"triggerCharacters": [".", "`", "$"]},
            "definitionProvider": true,
            "documentSymbolProvider": true,
            "hoverProvider": true,
            "workspaceSymbolProvider": true,
        },
    })
}

fn answer(workspace: &mut Workspace<'_>, Request { id, method, params }: Request) -> Response {
    let handler = HANDLERS.iter().find(|(name, _)| *name == method);
    if handler.is_none() && !matches!(&*method, "shutdown" | "workspace/symbol") {
        return Response::new_err(
            id,
            ErrorCode::MethodNotFound as i32,
            format!("opbook has no `{method}`"),
        );
    }
    let handle = || match handler {
        Some((_, handle)) => {
            handle(workspace.analysis(params["textDocument"]["uri"].as_str()?)?, &params)
        }
        None => Some(symbols::of_workspace(workspace.analyses(), params["query"].as_str()?)),
    };
    // A bug in one answer must not cost the user the session.
    match catch_unwind(AssertUnwindSafe(handle)) {
        Ok(result) => Response::new_ok(id, result),
        Err(_) => {
            Response::new_err(id, ErrorCode::InternalError as i32, "this is a bug in opbook".into())
        }
    }
}
