//! JSON-RPC on standard input and output. No message, however malformed, ends the reading.

use std::io::{self, BufRead, Read, Write};
use std::sync::mpsc::{Receiver, channel};

use regex_lite::{Captures, Regex};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// A request if it has an id and a method, a notification if only a method, and else a response.
#[derive(Deserialize)]
pub(super) struct Message {
    pub(super) id: Option<Value>,
    pub(super) method: Option<String>,
    #[serde(default)]
    pub(super) params: Value,
}

#[derive(Serialize)]
pub(super) struct ResponseError {
    code: i32,
    message: String,
}

#[derive(Clone, Copy)]
pub(super) enum ErrorCode {
    Parse = -32700,
    InvalidRequest = -32600,
    MethodNotFound = -32601,
    InvalidParams = -32602,
    Internal = -32603,
    NotInitialized = -32002,
}

impl ErrorCode {
    pub(super) fn with(self, message: impl ToString) -> ResponseError {
        ResponseError { code: self as i32, message: message.to_string() }
    }
}

/// The messages of the editor, until it closes the stream.
pub(super) fn listen() -> Receiver<Result<Message, ResponseError>> {
    let (sender, receiver) = channel();
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        while read_body(&mut input).is_some_and(|body| sender.send(parse(&body)).is_ok()) {}
    });
    receiver
}

pub(super) fn respond(id: Value, outcome: Result<Value, ResponseError>) {
    send(match outcome {
        Ok(result) => json!({"id": id, "result": result}),
        Err(error) => json!({"id": id, "error": error}),
    });
}

pub(super) fn notify<N: lsp_types::notification::Notification>(params: N::Params) {
    send(json!({"method": N::METHOD, "params": params}));
}

/// The answer is not waited for.
pub(super) fn request<R: lsp_types::request::Request>(params: R::Params) {
    send(json!({"id": R::METHOD, "method": R::METHOD, "params": params}));
}

fn send(mut message: Value) {
    message["jsonrpc"] = "2.0".into();
    let body = message.to_string();
    let mut out = io::stdout().lock();
    // If the editor is gone, the end of the input says so.
    let _ = write!(out, "Content-Length: {}\r\n\r\n{body}", body.len()).and_then(|()| out.flush());
}

/// Passes over whatever stands before the next `Content-Length`.
fn read_body(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut length: Option<u64> = None;
    loop {
        let mut line = Vec::new();
        input.read_until(b'\n', &mut line).ok().filter(|&read| read > 0)?;
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        if let Some((_, number)) = line.rsplit_once("content-length:") {
            length = number.trim().parse().ok();
        } else if let Some(length) = length
            && line.trim().is_empty()
        {
            let mut body = Vec::new();
            input.by_ref().take(length).read_to_end(&mut body).ok()?;
            return Some(body);
        }
    }
}

fn parse(body: &[u8]) -> Result<Message, ResponseError> {
    let text = String::from_utf8_lossy(body);
    let value: Value = serde_json::from_str(&text)
        .or_else(|_| serde_json::from_str(&without_lone_surrogates(&text)))
        .map_err(|error| ErrorCode::Parse.with(error))?;
    let mut message =
        Message::deserialize(value).map_err(|it| ErrorCode::InvalidRequest.with(it))?;
    if let Some(Value::Object(document)) = message.params.get_mut("textDocument") {
        tolerate(document);
    }
    Ok(message)
}

/// Mends what the protocol's types refuse and some editors send: blanks and brackets in a URI, no
/// version, no language. To drop an edit for that would leave the server with the wrong text.
fn tolerate(document: &mut serde_json::Map<String, Value>) {
    if let Some(Value::String(uri)) = document.get_mut("uri") {
        *uri = crate::uri::valid(uri);
    }
    if !document.get("version").is_some_and(Value::is_number) {
        document.insert("version".into(), 0.into());
    }
    document.entry("languageId").or_insert("".into());
}

/// A JavaScript string may hold half of a pair, as while an emoji is being deleted. U+FFFD is as
/// wide, so positions stay right.
fn without_lone_surrogates(json: &str) -> String {
    let escape =
        Regex::new(r"(?i)\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)|\\.").expect("it is valid");
    let replace = |found: &Captures<'_>| found.get(1).map_or(&found[0], |_| "\u{FFFD}").to_owned();
    escape.replace_all(json, replace).into_owned()
}
