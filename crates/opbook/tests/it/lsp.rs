//! `opbook lsp`, over the real protocol.

use std::process::Command;

use opbook_testkit::Editor;
use serde_json::{Value, json};

use crate::check::{TYPO, farm};
use crate::sandbox::Sandbox;

/// A server, and one open document that was never saved.
struct Session {
    editor: Editor,
    sandbox: Sandbox,
    uri: String,
    text: String,
    diagnostics: Vec<Value>,
}

impl Session {
    fn new(text: &str) -> Session {
        Session::within(Sandbox::new(), text)
    }

    fn within(sandbox: Sandbox, text: &str) -> Session {
        let uri = Editor::uri(&sandbox.write("my farm/.keep", "").path("my farm/Farm.td"));
        let mut editor = Editor::start(sandbox.command().args(["lsp", "--stdio"]));
        let diagnostics = editor.open(&uri, text);
        Session { editor, sandbox, uri, text: text.into(), diagnostics }
    }

    /// The position right after the first `text`.
    fn after(&self, text: &str) -> Value {
        let before = &self.text[..self.text.find(text).unwrap() + text.len()];
        let character = before.rsplit('\n').next().unwrap().encode_utf16().count();
        json!({"line": before.matches('\n').count(), "character": character})
    }

    fn ask(&mut self, method: &str, after: &str) -> Value {
        let position = self.after(after);
        let params = json!({
            "textDocument": {"uri": self.uri},
            "position": position,
            "range": {"start": position, "end": position},
            "context": {"diagnostics": []},
        });
        self.editor.request(&format!("textDocument/{method}"), params)
    }

    /// Applies the action with this title, which has one edit.
    fn act(&mut self, after: &str, title: &str) {
        let actions = self.ask("codeAction", after);
        let action = actions.as_array().unwrap().iter().find(|it| it["title"] == title);
        let edit = &action.unwrap_or_else(|| panic!("{actions}"))["edit"]["changes"][&self.uri][0];
        self.diagnostics =
            self.editor.change(&self.uri, &edit["range"], edit["newText"].as_str().unwrap());
    }

    fn problems(&self) -> Vec<&str> {
        problems(&self.diagnostics)
    }
}

fn problems(diagnostics: &[Value]) -> Vec<&str> {
    diagnostics
        .iter()
        .filter(|it| it["severity"] != 4)
        .map(|it| it["code"].as_str().unwrap_or(""))
        .collect()
}

fn field<'v>(list: &'v Value, name: &str) -> Vec<&'v str> {
    list.as_array().unwrap().iter().map(|it| it[name].as_str().unwrap()).collect()
}

#[test]
fn a_fix_lands_on_its_word_after_any_script() {
    let mut session =
        Session::new(&farm(&[("sow", "Sows 🌾 é seperate rows.")]).replace('\n', "\r\n"));
    let typo = session.diagnostics.iter().find(|it| it["code"] == "misspelling").unwrap();
    assert_eq!(
        typo["range"],
        json!({"start": session.after("é "), "end": session.after("seperate")})
    );
    session.act("Sows", "Write `separate`");
    assert_eq!(session.problems(), [""; 0]);
    assert!(
        session.ask("hover", "So")["contents"]["value"]
            .as_str()
            .unwrap()
            .contains("Sows 🌾 é separate rows.")
    );
    assert_eq!(session.editor.request("textDocument/rename", json!({}))["code"], -32601);
    assert!(session.editor.quit().success());
}

#[test]
fn examples_are_checked_and_a_rule_can_be_allowed() {
    let mut session = Session::new(&farm(&[("sow", "```mlir\n\"farm.sow\"() : () -> i32\n```")]));
    assert_eq!(session.problems(), ["broken-example"]);
    session.act("\"farm.sow", "Allow `broken-example` in this definition");
    assert_eq!(session.problems(), [""; 0]);
}

#[test]
fn an_example_is_added_however_the_description_is_written() {
    let arguments = "let arguments = (ins I32:$seed);";
    for body in [
        format!(" {{\n  let description = [{{\n    Sows.\n  }}];\n  {arguments}\n}}"),
        format!(" {{\n  let description = \"Sows.\"; {arguments}\n}}"),
        format!(" {{ let description = [{{ Sows. }}]; {arguments} }}"),
        format!(" {{ {arguments} }}"),
        ";".into(),
    ] {
        let mut session =
            Session::new(&format!("{}def SowOp : Op<Farm, \"sow\">{body}\n", farm(&[])));
        session.act("def Sow", "Add an example");
        assert_eq!(session.problems(), [""; 0], "{body}");
        let page = session.ask("hover", "def Sow");
        let page = page["contents"]["value"].as_str().unwrap();
        assert!(
            page.contains("Example:\n\n```mlir\n")
                && page.contains("Sows.") == body.contains("Sows."),
            "{page}"
        );
    }
}

#[test]
fn names_lead_to_their_definitions() {
    let sandbox = Sandbox::new();
    let base = farm(&[("reap", "Cuts.")])
        + "// An op of ours.\nclass Farm_Op<string name> : Op<Farm, name> {\n}\n";
    sandbox.write("my farm/Base.td", base);
    let text = "include \"Base.td\"\ndef SowOp : Farm_Op<\"sow\"> {\n  let arguments = (ins I32:$seed);\n  \
                let description = [{\n    Sows `seed`.\n    ```mlir\n    \"farm.reap\"() : () -> ()\n    arith.addi\n    ```\n  }];\n}\n\
                defvar best = Op_reap;";
    let mut session = Session::within(sandbox, text);
    let base = Editor::uri(&session.sandbox.path("my farm/Base.td"));
    for (after, uri, line) in [
        ("Base", &base, 0),
        ("Farm_", &base, 8),
        ("= Op_r", &base, 2),
        ("farm.re", &base, 2),
        ("`se", &session.uri.clone(), 2),
    ] {
        let location = session.ask("definition", after);
        assert_eq!(
            (&location["uri"], &location["range"]["start"]["line"]),
            (&json!(uri), &json!(line)),
            "{after}"
        );
    }
    for (after, expected) in [
        ("farm.re", "Cuts."),
        ("arith.a", "`arith.addi`"),
        ("Farm_", "// An op of ours.\nclass Farm_Op<string name> : Op<Farm, name>\n"),
    ] {
        let hover = session.ask("hover", after);
        assert!(hover["contents"]["value"].as_str().unwrap().contains(expected), "{hover}");
    }
    let symbols = session.ask("documentSymbol", "");
    assert_eq!(
        (field(&symbols, "name"), field(&symbols, "detail")),
        (vec!["SowOp", "best"], vec!["farm.sow", "defvar"])
    );
    assert_eq!(
        field(&session.editor.request("workspace/symbol", json!({"query": "REAP"})), "name"),
        ["farm.reap"]
    );
}

#[test]
fn completion_works_in_a_description_that_is_not_closed() {
    let half = "def SowOp : Op<Farm, \"sow\"> {\n  let description = [{\n    Sows `se\n    ```mlir\n    farm.r\n    arith.\n  let arguments = (ins I32:$seed);\n}";
    let mut session = Session::new(&(farm(&[("reap", "Cuts.")]) + half));
    assert!(!session.problems().is_empty());
    assert_eq!(field(&session.ask("completion", "`se"), "label"), ["seed"]);
    let ops = session.ask("completion", "farm.r");
    assert!(field(&ops, "label").contains(&"farm.reap"));
    assert_eq!(ops[0]["textEdit"]["range"]["start"], session.after("mlir\n    "));
    assert!(field(&session.ask("completion", "arith."), "label").contains(&"arith.addi"));
}

#[test]
fn every_prefix_of_a_file_gets_an_answer() {
    let whole = farm(&[("sow", "Sows é `x`.\n```mlir\n%0 = \"farm.sow\"() : () -> ()\n```")]);
    let mut session = Session::new("");
    for end in (0..whole.len()).step_by(5).filter(|&end| whole.is_char_boundary(end)) {
        session.text = whole[..end].into();
        let found = session.editor.change(&session.uri, &Value::Null, &session.text);
        assert!(found.iter().all(|it| it["code"].is_string()), "{found:?}");
        for method in ["hover", "definition", "completion", "codeAction", "documentSymbol"] {
            let answer = session.ask(method, &whole[..end]);
            assert!(answer.get("code").is_none(), "{method} after {:?}", session.text);
        }
    }
}

#[test]
fn a_fragment_is_read_through_its_root_and_follows_unsaved_changes_of_that() {
    let sandbox = Sandbox::new();
    let root = farm(&[]) + "include \"Farm.td\"\n";
    let fragment = farm(&[TYPO]).replace(&farm(&[]), "");
    sandbox.write("my farm/Root.td", &root).write("my farm/Farm.td", "");
    let mut session = Session::within(sandbox, &fragment);
    assert_eq!(session.problems(), ["misspelling"]);
    session.editor.open(
        &Editor::uri(&session.sandbox.path("my farm/Root.td")),
        &root.replace("def Farm ", "def Ranch "),
    );
    assert!(session.editor.diagnostics(&session.uri).iter().any(|it| it["severity"] == 1));
    session.editor.notify("textDocument/didClose", json!({"textDocument": {"uri": session.uri}}));
    assert_eq!(session.editor.diagnostics(&session.uri), [Value::Null; 0]);
}

#[test]
fn what_the_baseline_accepts_is_only_a_hint() {
    let sandbox = Sandbox::new();
    sandbox
        .write("opbook.toml", "")
        .write("opbook-baseline.txt", "version 1\nfarm.sow misspelling seperate\n");
    let session = Session::within(sandbox, &farm(&[TYPO, ("reap", "A seperate op.")]));
    assert_eq!(session.problems(), ["misspelling"]);
}

#[cfg(unix)]
#[test]
fn the_program_that_the_configuration_names_is_never_started() {
    use std::os::unix::fs::PermissionsExt;

    let sandbox = Sandbox::new();
    let script = format!("#!/bin/sh\ntouch '{}'\n", sandbox.path("started").display());
    sandbox.write("opbook.toml", "opt = \"./my-opt\"").write("my-opt", script);
    std::fs::set_permissions(sandbox.path("my-opt"), std::fs::Permissions::from_mode(0o755))
        .unwrap();
    let text = farm(&[("sow", "```mlir\n\"farm.sow\"() : () -> ()\n```"), ("reap", "Cuts.")]);
    let mut session = Session::within(sandbox, &text);
    session.act("Cuts", "Add an example");
    assert!(!session.sandbox.path("started").exists());
    session.sandbox.write("Farm.td", text).run(&["check", "Farm.td"]);
    assert!(session.sandbox.path("started").exists());
}

#[test]
fn neovim_shows_a_finding_and_applies_its_fix() {
    let Some(neovim) = opbook_testkit::program("nvim") else { return };
    let (sandbox, text) = (Sandbox::new(), farm(&[("sow", "Sows 🌾 seperate rows.")]));
    sandbox.write("Farm.td", &text).write("session.vim", include_str!("lsp/neovim.vim"));
    let mut command = Command::new(neovim);
    command
        .args(["--headless", "--clean", "-n", "Farm.td", "-S", "session.vim"])
        .current_dir(sandbox.path(""));
    for name in ["XDG_CACHE_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME"] {
        command.env(name, sandbox.path("home"));
    }
    let output = opbook_testkit::run(command.env("OPBOOK", env!("CARGO_BIN_EXE_opbook")), "");
    assert!(output.status.success(), "{output:?}");
    assert_eq!(sandbox.read("Farm.td"), text.replace("seperate", "separate"));
}

#[test]
fn edits_keep_other_dialects_and_a_save_reads_them_again() {
    let sandbox = Sandbox::new();
    let barn = |name: &str| farm(&[(name, "Holds.")]).replace("farm", "barn");
    sandbox.write("my farm/Barn.td", barn("store"));
    let text =
        farm(&[("sow", "```mlir\n\"farm.sow\"() : () -> ()\n\"barn.store\"() : () -> ()\n```")]);
    let mut session = Session::within(sandbox, &text);
    for (text, expected) in [
        (text.replace("def Op_sow", "def"), 0),
        (text.replace("\"sow\"", "\"saw\""), 1),
        (text.clone(), 0),
    ] {
        let found = session.editor.change(&session.uri, &Value::Null, &text);
        assert_eq!(
            problems(&found).iter().filter(|rule| **rule == "broken-example").count(),
            expected
        );
    }
    session.sandbox.write("my farm/Barn.td", barn("keep"));
    session.editor.notify("textDocument/didSave", json!({"textDocument": {"uri": session.uri}}));
    assert_eq!(problems(&session.editor.diagnostics(&session.uri)), ["broken-example"]);
}

#[test]
fn a_table_is_judged_again_when_it_or_its_op_changes() {
    let text = r#"include "mlir/IR/OpBase.td"
def Farm_Dialect : Dialect { let name = "farm"; let summary = "A farm"; }
def Farm_SowOp : Op<Farm_Dialect, "sow"> {
  let summary = "Sows a field";
  let arguments = (ins TensorOf<[I8, I16]>:$seed);
  let results = (outs TensorOf<[F32]>:$crop);
  let description = [{
    | Seed  | Crop    |
    |-------|---------|
    | int8  | float32 |
    | int16 | float32 |
  }];
}
"#;
    let mut session = Session::new(text);
    let narrow = text.replace("[I8, I16]", "[I8]");
    for (text, is_wrong) in [
        (text.replace("int16", "int32"), true),
        (text.to_owned(), false),
        (narrow.clone(), true),
        (narrow.replace("A farm", "The farm"), true),
        (text.to_owned(), false),
    ] {
        let found = session.editor.change(&session.uri, &Value::Null, &text);
        assert_eq!(problems(&found).contains(&"wrong-table"), is_wrong, "{text}");
    }
}

#[test]
fn no_message_ends_the_server() {
    let mut session = Session::new(&farm(&[TYPO]));
    for body in [
        r#"{"jsonrpc":"#,
        r#"{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"x"}}"#,
        r#"{"jsonrpc":"2.0","id":1e30,"method":"textDocument/hover","params":7}"#,
        r#"{"jsonrpc":"2.0","method":"textDocument/didChange","params":{"textDocument":1}}"#,
        "[]",
        "",
    ] {
        session.editor.send_text(body);
        assert!(session.ask("hover", "def Op_s")["contents"].is_object(), "{body}");
    }
    let half_an_emoji = r#"{"method":"textDocument/didOpen","params":{"textDocument":
        {"uri":"untitled:a b","languageId":"markdown","version":1,"text":"\ud83d\\ud83d\r\ud83c\udf3e seperate"}}}"#;
    session.editor.send_text(half_an_emoji);
    let found = session.editor.diagnostics("untitled:a%20b");
    assert_eq!(problems(&found), ["misspelling"]);
    assert_eq!(found[0]["range"]["start"], json!({"line": 1, "character": 3}));
    assert_eq!(session.editor.request("textDocument/hover", json!({}))["code"], -32602);
    assert!(session.editor.quit().success());
}

#[test]
fn the_server_goes_by_what_the_editor_can_do() {
    let sandbox = Sandbox::new();
    let capabilities = json!({
        "workspace": {"didChangeWatchedFiles": {"dynamicRegistration": true}},
        "textDocument": {"hover": {"contentFormat": ["plaintext"]}, "documentSymbol": {}},
    });
    let mut command = sandbox.command();
    let mut editor = Editor::start_with(command.args(["lsp", "--clientProcessId=1"]), capabilities);
    let watchers = editor.wait_for("client/registerCapability").to_string();
    assert!(watchers.contains("workspace/didChangeWatchedFiles") && watchers.contains("cpp"));
    let (uri, text) = (Editor::uri(&sandbox.path("Farm.td")), farm(&[TYPO]));
    let diagnostics = editor.open(&uri, &text);
    let mut session = Session { editor, sandbox, uri, text, diagnostics };
    assert_eq!(session.ask("hover", "def Op_s")["contents"]["kind"], "plaintext");
    assert_eq!(session.ask("documentSymbol", "")[0]["location"]["uri"], session.uri);
}

#[test]
fn a_generated_file_gets_no_edits() {
    let mut session = Session::new(&format!("// @generated\n{}", farm(&[TYPO])));
    assert_eq!(session.problems(), ["misspelling"]);
    assert_eq!(session.ask("codeAction", "Sows"), json!([]));
}

#[test]
fn an_unsafe_fix_is_marked_and_never_preferred() {
    let mut session = Session::new(&farm(&[("sow", "The hook is involed once.")]));
    let action = &session.ask("codeAction", "hook")[0];
    assert_eq!(
        json!([action["title"], action["isPreferred"]]),
        json!(["Write `involved` (unsafe)", false])
    );
}

/// A dialect whose op is read by the C++ of [`parser`], and has an example with the word `into`.
pub(crate) fn farm_with_cpp_parser() -> String {
    let fields = "  }];\n  let hasCustomAssemblyFormat = 1;\n}";
    farm(&[("sow", "```mlir\nfarm.sow into\n```")])
        .replace("  }];\n}", fields)
        .replace("Op_sow", "SowOp")
}

/// C++ that reads `farm.sow KEYWORD`.
pub(crate) fn parser(keyword: &str) -> String {
    format!(
        "using namespace farm;\n\
         ParseResult SowOp::parse(OpAsmParser &parser, OperationState &result) {{\n  \
         return parser.parseKeyword(\"{keyword}\");\n}}\n"
    )
}

#[test]
fn saving_a_parser_checks_its_examples_again() {
    let sandbox = Sandbox::new();
    sandbox.write("opbook.toml", "").write("lib/Farm.cpp", parser("into"));
    let mut session = Session::within(sandbox, &farm_with_cpp_parser());
    assert_eq!(session.problems(), [""; 0]);
    let uri = Editor::uri(&session.sandbox.path("lib/Farm.cpp"));

    session.sandbox.write("lib/Farm.cpp", parser("onto"));
    let changes = json!({"changes": [{"uri": uri, "type": 2}]});
    session.editor.notify("workspace/didChangeWatchedFiles", changes);
    assert_eq!(problems(&session.editor.diagnostics(&session.uri)), ["broken-example"]);

    // An editor that watches no files, but has the server attached to C++ too.
    let document = json!({"uri": uri, "languageId": "cpp", "version": 1, "text": parser("into")});
    session.editor.notify("textDocument/didOpen", json!({"textDocument": document}));
    session.sandbox.write("lib/Farm.cpp", parser("into"));
    session.editor.notify("textDocument/didSave", json!({"textDocument": {"uri": uri}}));
    let published = session.editor.wait_for("textDocument/publishDiagnostics");
    assert_eq!(published["uri"], session.uri);
    assert_eq!(problems(published["diagnostics"].as_array().unwrap()), [""; 0]);
}
