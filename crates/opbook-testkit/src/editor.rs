//! A client of the Language Server Protocol, for tests and benchmarks.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

/// A session with a server that runs as a child process. It panics if the server stops answering.
pub struct Editor {
    server: Child,
    messages: Receiver<Value>,
    /// Notifications that came while a response was awaited.
    early: VecDeque<Value>,
    counter: u64,
}

impl Editor {
    /// Starts the server, and initialises it.
    pub fn start(command: &mut Command) -> Editor {
        Editor::start_with(command, json!({}))
    }

    /// [`Editor::start`] for an editor that declares what it can do.
    pub fn start_with(command: &mut Command, capabilities: Value) -> Editor {
        let mut server = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("the server starts");
        let mut output = BufReader::new(server.stdout.take().expect("it is piped"));
        let (sender, messages) = channel();
        thread::spawn(move || while read(&mut output).is_some_and(|it| sender.send(it).is_ok()) {});
        let mut editor = Editor { server, messages, early: VecDeque::new(), counter: 0 };
        editor.request("initialize", json!({"capabilities": capabilities}));
        editor.notify("initialized", json!({}));
        editor
    }

    /// The `file:` URI of an absolute path.
    pub fn uri(path: &Path) -> String {
        let path = path.to_string_lossy().replace('\\', "/").replace(' ', "%20");
        format!("file:///{}", path.trim_start_matches('/'))
    }

    /// The id of the server's process.
    pub fn process(&self) -> u32 {
        self.server.id()
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({"jsonrpc": "2.0", "method": method, "params": params}));
    }

    /// The result, or else the error.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.counter += 1;
        self.send(
            json!({"jsonrpc": "2.0", "id": self.counter, "method": method, "params": params}),
        );
        loop {
            let mut message = self.receive();
            if message["id"] == self.counter {
                let field = if message["error"].is_null() { "result" } else { "error" };
                return message[field].take();
            }
            self.early.push_back(message);
        }
    }

    /// Opens a document, and waits for its diagnostics.
    pub fn open(&mut self, uri: &str, text: &str) -> Vec<Value> {
        self.counter += 1;
        let document =
            json!({"uri": uri, "languageId": "tablegen", "version": self.counter, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": document}));
        self.diagnostics_of(uri, Some(self.counter))
    }

    /// Replaces `range` of a document, or with `null` all of it, and waits for its diagnostics.
    pub fn change(&mut self, uri: &str, range: &Value, text: &str) -> Vec<Value> {
        self.counter += 1;
        let change = if range.is_null() {
            json!({"text": text})
        } else {
            json!({"range": range, "text": text})
        };
        let params = json!({"textDocument": {"uri": uri, "version": self.counter}, "contentChanges": [change]});
        self.notify("textDocument/didChange", params);
        self.diagnostics_of(uri, Some(self.counter))
    }

    /// Waits for the next diagnostics of a document, and passes over those of others.
    pub fn diagnostics(&mut self, uri: &str) -> Vec<Value> {
        self.diagnostics_of(uri, None)
    }

    /// Waits for the server to call `method`, and gives the parameters.
    pub fn wait_for(&mut self, method: &str) -> Value {
        loop {
            let mut message = self.early.pop_front().unwrap_or_else(|| self.receive());
            if message["method"] == method {
                return message["params"].take();
            }
        }
    }

    /// Shuts the server down as the protocol says.
    pub fn quit(mut self) -> ExitStatus {
        self.request("shutdown", Value::Null);
        self.notify("exit", Value::Null);
        self.server.wait().expect("the child is ours")
    }

    fn diagnostics_of(&mut self, uri: &str, version: Option<u64>) -> Vec<Value> {
        loop {
            let params = self.early.pop_front().unwrap_or_else(|| self.receive())["params"].take();
            if params["uri"] == uri && version.is_none_or(|version| params["version"] == version) {
                let Value::Object(mut params) = params else { continue };
                let Some(Value::Array(found)) = params.remove("diagnostics") else { continue };
                return found;
            }
        }
    }

    fn send(&mut self, message: Value) {
        self.send_text(&message.to_string());
    }

    /// Sends `body` as a message, whatever it is.
    pub fn send_text(&mut self, body: &str) {
        let input = self.server.stdin.as_mut().expect("it is piped");
        let framed = format!("Content-Length: {}\r\n\r\n{body}", body.len());
        input.write_all(framed.as_bytes()).expect("the server listens");
    }

    fn receive(&self) -> Value {
        self.messages.recv_timeout(Duration::from_secs(120)).expect("the server answers")
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        // It may have ended already.
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}

fn read(output: &mut impl BufRead) -> Option<Value> {
    let mut header = String::new();
    while !header.ends_with("\r\n\r\n") {
        output.read_line(&mut header).ok().filter(|&length| length > 0)?;
    }
    let length = header.lines().find_map(|line| line.strip_prefix("Content-Length: "))?;
    let mut body = vec![0; length.parse().ok()?];
    output.read_exact(&mut body).ok()?;
    serde_json::from_slice(&body).ok()
}
