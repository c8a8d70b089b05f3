//! `opbook check --write-baseline`, and the runs after it.

use crate::check::{TAG, TYPO, farm, findings};
use crate::sandbox::Sandbox;

const FILE: &str = "opbook-baseline.txt";

fn recorded() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write("opbook.toml", "paths = [\"include\"]")
        .write("include/Farm.td", farm(&[TYPO, TAG]));
    assert_eq!(sandbox.run(&["check"]).status, 1);
    assert_eq!(sandbox.run(&["check", "--write-baseline"]).status, 0);
    sandbox
}

#[test]
fn only_new_findings_fail_wherever_the_old_ones_move() {
    let sandbox = recorded();
    let expected = "version 1\nfarm.reap swallowed-html <f32>\nfarm.sow misspelling seperate\n";
    assert!(sandbox.read(FILE).ends_with(expected));
    std::fs::remove_file(sandbox.path("include/Farm.td")).unwrap();
    let twice = ("reap", "New text.\nFills a memref<f32> from a tensor<f32>.");
    sandbox.write("include/moved/Ops.td", farm(&[("plough", "A seperate op."), twice, TYPO]));
    assert_eq!(
        findings(&sandbox, &[]),
        ["warning misspelling farm.plough", "error swallowed-html farm.reap"]
    );
    assert_eq!(findings(&sandbox, &["--no-baseline"]).len(), 4);
}

#[test]
fn entries_that_are_not_needed_are_reported_but_only_for_what_was_checked() {
    let sandbox = recorded();
    let run = sandbox.write("include/Farm.td", farm(&[TAG])).run(&["check", "--deny-warnings"]);
    assert_eq!(run.status, 0);
    assert!(run.stdout.contains("`farm.sow misspelling seperate` is no longer needed"), "{run:?}");

    assert_eq!(
        findings(&sandbox, &["--deny", "stale-baseline"]),
        ["error stale-baseline farm.sow"]
    );

    let run = sandbox.write("Page.md", "Seperate.").run(&["check", "Page.md", "--write-baseline"]);
    assert!(!run.stdout.contains("no longer needed"));
    assert_eq!(sandbox.read(FILE).lines().filter(|line| line.contains("misspelling")).count(), 2);
    sandbox.run(&["check", "--write-baseline"]);
    assert!(!sandbox.read(FILE).contains("misspelling"));
}

#[test]
fn it_is_read_as_people_save_it() {
    let sandbox = recorded();
    let messy = format!("\u{FEFF}{}", sandbox.read(FILE).replace('\n', " \t\r\n").trim_end());
    let utf16: Vec<u8> = messy.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [messy.into_bytes(), utf16] {
        assert_eq!(findings(sandbox.write(FILE, bytes), &[]), [""; 0]);
    }
}

#[test]
fn a_file_that_cannot_be_understood_is_a_wrong_configuration() {
    let sandbox = recorded();
    for (text, message) in [
        ("version 2\n", "update opbook"),
        ("version 1\n<<<<<<< ours\n", "merge conflict"),
        ("notes\n", "expected `version 1`"),
    ] {
        let run = sandbox.write(FILE, text).run(&["check"]);
        assert!(run.status == 2 && run.stderr.contains(message), "{run:?}");
    }
    assert_eq!(sandbox.run(&["check", "--write-baseline"]).status, 2);
    assert_eq!(sandbox.read(FILE), "notes\n");
    assert_eq!(sandbox.run(&["check", "--baseline", "missing.txt"]).status, 2);
}
