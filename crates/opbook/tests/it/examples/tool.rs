//! `--opt` with a tool that misbehaves, and what a tool is kept from.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use super::{Report, borrowed, mlir_opt, page, text};
use crate::sandbox::Sandbox;

/// Accepts everything, but for the words that it is told to crash or hang at. It logs beside itself.
const MOCK: &str = r#"#!/bin/sh
[ "$1" = --show-dialects ] && { echo "Available Dialects: arith,builtin,func"; exit; }
{ echo "folder $PWD [$(ls -A)]"; printf 'argument %s\n' "$@"; } >> "$0.log"
number=0
while IFS= read -r line; do
  number=$((number + 1))
  case $line in
    '`') echo "<stdin>:$number:1: error: unexpected character" >&2 ;;
    *%crash*) kill -KILL $$ ;;
    *%hang*) sleep 600 & echo $! > "$0.tmp"; mv "$0.tmp" "$0.child"; wait ;;
  esac
done
"#;

fn with_mock(fences: &[&str]) -> Sandbox {
    with_script(fences, MOCK)
}

/// A tool that lists its dialects, runs the shell's `command` if its arguments match `pattern`, and
/// else accepts everything.
fn with_failing_mock(fences: &[&str], pattern: &str, command: &str) -> Sandbox {
    let script =
        MOCK.replace("number=0", &format!("case \"$*\" in {pattern}) {command};; esac\nnumber=0"));
    with_script(fences, &script)
}

fn with_script(fences: &[&str], script: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("page.md", page(fences)).write("mock", script);
    fs::set_permissions(sandbox.path("mock"), fs::Permissions::from_mode(0o755)).unwrap();
    sandbox
}

fn constant(name: &str) -> String {
    format!("\n%{name} = arith.constant 1 : i32")
}

fn wait_until(what: &str, holds: impl Fn() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(60), "never: {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// An orphan may linger as a zombie where nothing reaps it.
fn has_ended(process: &str) -> bool {
    let stat = fs::read_to_string(format!("/proc/{}/stat", process.trim()));
    let probe = Command::new("sh").args(["-c", "kill -0 $0", process.trim()]).output().unwrap();
    !probe.status.success() || stat.is_ok_and(|stat| stat.contains(") Z "))
}

#[test]
fn a_crash_or_a_hang_costs_one_verdict() {
    let sandbox = with_mock(&borrowed(&["a", "crash", "b", "hang", "c"].map(constant)));
    let report = Report::of(&sandbox, &["page.md", "--opt", "./mock", "--opt-timeout", "2"]);
    assert_eq!(report.verdicts(), ["complete", "unchecked", "complete", "unchecked", "complete"]);
    let reason = |index: usize| text(&report.examples()[index]["reason"]);
    assert!(reason(1).starts_with("`mock` crashed"), "{}", reason(1));
    assert_eq!((reason(3), report.run.status), ("`mock` hung for 2 s", 0));
    wait_until("the tool's child ends", || has_ended(&sandbox.read("mock.child")));
}

#[test]
fn the_tool_and_its_children_end_with_us() {
    for signal in ["INT", "KILL"] {
        let sandbox = with_mock(&[&constant("hang")]);
        let mut command = sandbox.command();
        command.args(["check", "page.md", "--opt", "./mock", "--opt-timeout", "5"]);
        let mut opbook = command.stdout(Stdio::null()).spawn().unwrap();
        wait_until("the tool starts", || sandbox.path("mock.child").exists());
        Command::new("sh")
            .args(["-c", "kill -s $0 $1", signal, &opbook.id().to_string()])
            .status()
            .unwrap();
        opbook.wait().unwrap();
        wait_until("the tool's child ends", || has_ended(&sandbox.read("mock.child")));
        let log = sandbox.read("mock.log");
        assert!(!fs::exists(log.split(' ').nth(1).unwrap()).unwrap(), "{log}");
    }
}

#[test]
fn examples_go_in_batches_to_an_empty_folder_and_a_pipeline_is_one_argument() {
    let mut fences = vec![constant("a"); 30];
    fences.push(format!("after='cse --verbose; true'{}", constant("a")));
    let sandbox = with_mock(&borrowed(&fences));
    Report::of(&sandbox, &["page.md", "--opt", "./mock"]);
    let log = sandbox.read("mock.log");
    assert_eq!(log.matches("--split-input-file").count(), 1, "{log}");
    assert!(
        log.contains("argument --pass-pipeline=builtin.module(cse --verbose; true)\n"),
        "{log}"
    );
    assert!(!log.contains("argument --verbose"), "{log}");
    assert!(
        log.lines().filter(|it| it.starts_with("folder")).all(|it| it.ends_with(" []")),
        "{log}"
    );
}

#[test]
fn a_pass_gets_a_path_only_if_it_is_trusted() {
    let Some(flags) = mlir_opt() else { return };
    let sandbox = Sandbox::new();
    let target = sandbox.path("snapshot.mlir");
    let after =
        format!("after='snapshot-op-locations{{filename={}}}'{}", target.display(), constant("a"));
    sandbox.write("page.md", page(&[&constant("a"), &after]));
    let args = [&["page.md"], &borrowed(&flags)[..]].concat();
    assert_eq!(Report::of(&sandbox, &args).rules(), ["unsafe-pipeline"]);
    assert!(!target.exists());
    sandbox.write("opbook.toml", "trusted-passes = [\"snapshot-op-locations\"]\n");
    assert_eq!(Report::of(&sandbox, &args).verdicts(), ["complete"; 2]);
    assert!(target.exists());
}

#[test]
fn what_is_no_such_tool_is_a_wrong_call() {
    let sandbox = with_mock(&[&constant("a")]);
    for (tool, message) in
        [("./absent", "cannot start `./absent`"), ("true", "does not answer `--show-dialects`")]
    {
        let run = sandbox.run(&["check", "page.md", "--opt", tool]);
        assert!(run.status == 2 && run.stderr.contains(message), "{run:?}");
    }
}

#[test]
fn a_tool_that_judges_nothing_fails_the_run() {
    for command in [
        "kill -KILL $$",
        "exit 0",
        "exit 1",
        "exec sleep 30",
        "exec 2>&1",
        "echo garbage >&2; exit",
    ] {
        let sandbox = with_failing_mock(&[&constant("a")], "*", command);
        let report = Report::of(&sandbox, &["page.md", "--opt", "./mock", "--opt-timeout", "1"]);
        assert_eq!((report.run.status, report.rules()), (1, vec!["tool"]), "{command}");
    }
}

#[test]
fn a_failure_is_no_rejection_and_no_output_is_no_match() {
    let (example, ours) = (constant("a"), ["page.md", "--opt", "./mock"]);
    let under = format!("invalid under=cse{example}");
    let sandbox =
        with_failing_mock(&[&under], "*pipeline*", "echo 'LLVM ERROR: out of memory' >&2; exit 1");
    assert_eq!(Report::of(&sandbox, &ours).verdicts(), ["unchecked"]);
    let after = format!("after=cse{example}");
    for command in
        ["exit 0", "echo 'debug build'; exit 0", "printf 'debug build\\nmodule {\\n}\\n'; exit 0"]
    {
        let sandbox = with_failing_mock(&[&example, &after], "*pipeline*", command);
        assert_eq!(Report::of(&sandbox, &ours).rules(), ["stale-lowering"], "{command}");
    }
}

#[test]
fn a_symbol_whose_statement_was_left_out_is_not_missing() {
    let cases = r#"    *@sweep*) complain "no symbol sweep is defined" ;;
    *@barn*) has_barn=1 ;;
    '// -----') has_barn= ;;
    *'"barn"'*) [ "$has_barn" ] || complain "'barn' is no class" ;;
    *%crash*)"#;
    let complain = r#"complain() { printf '<stdin>:%s:1: %s\n' $number "error: 'a' op $1" $number "note: see current operation" >&2; }
number=0"#;
    let script = MOCK.replace("    *%crash*)", cases).replace("number=0", complain);
    let fences = [
        "\narith.class @barn {\narith.method \"m\", @sweep\n}\narith.new \"barn\"",
        "\narith.new \"barn\"",
    ];
    let report = Report::of(&with_script(&fences, &script), &["page.md", "--opt", "./mock"]);
    assert_eq!(report.verdicts(), ["ok", "broken"]);
}
