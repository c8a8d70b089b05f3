//! What all commands share.

use crate::sandbox::Sandbox;

#[test]
fn a_wrong_call_exits_with_2() {
    let run = Sandbox::new().run(&["completion", "bash"]);
    assert_eq!(run.status, 2);
    assert!(run.stderr.contains("completions"), "{run:?}");
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let run = Sandbox::new().run(&["completions", shell]);
        assert!(run.status == 0 && run.stdout.contains("verbose"), "{run:?}");
    }
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let sandbox = Sandbox::new();
    let output = sandbox.command().args(["completions", "bash"]).stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), &*output.stderr), (Some(0), &b""[..]));
}
