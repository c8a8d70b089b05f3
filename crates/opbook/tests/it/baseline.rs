//! `opbook check --write-baseline`, and the runs after it.

use crate::check::{TAG, TYPO, farm, findings};
use crate::sandbox::Sandbox;

const FILE: &str = "opbook-baseline.txt";

const BAD: &str = "```mlir\n%a = arith.addi %b, %c : f32\n```\n";

/// The first word of each entry.
fn items(sandbox: &Sandbox) -> Vec<String> {
    let text = sandbox.read(FILE);
    text.lines().skip(3).map(|line| line.split(' ').next().unwrap().to_owned()).collect()
}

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
    let expected = "version 2\nfarm.reap swallowed-html <f32> @ include/Farm.td\n\
                    farm.sow misspelling seperate @ include/Farm.td\n";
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
    assert_eq!(items(&sandbox), ["Page.md", "farm.reap"]);
    std::fs::remove_file(sandbox.path("Page.md")).unwrap();
    sandbox.run(&["check", "--write-baseline"]);
    assert_eq!(items(&sandbox), ["farm.reap"]);
}

#[test]
fn it_is_read_as_people_save_it() {
    let sandbox = recorded();
    let messy = format!("\u{FEFF}{}", sandbox.read(FILE).replace('\n', " \t\r\n").trim_end());
    let utf16: Vec<u8> = messy.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let with_cr = sandbox.read(FILE).replace('\n', "\r");
    for bytes in [messy.into_bytes(), utf16, with_cr.into_bytes()] {
        assert_eq!(findings(sandbox.write(FILE, bytes), &[]), [""; 0]);
    }
}

#[test]
fn a_file_that_cannot_be_understood_is_a_wrong_configuration() {
    let sandbox = recorded();
    for (text, message) in [
        ("version 3\n", "update opbook"),
        ("version 1\n<<<<<<< ours\n", "merge conflict"),
        ("notes\n", "expected `version 1`"),
    ] {
        let run = sandbox.write(FILE, text).run(&["check"]);
        assert!(run.status == 2 && run.stderr.contains(message), "{run:?}");
    }
    for text in ["My notes\nversion 2 of the plan\n", "# A heading\n", "version 3\na b c\n"] {
        assert_eq!(sandbox.write(FILE, text).run(&["check", "--write-baseline"]).status, 2);
        assert_eq!(sandbox.read(FILE), text);
    }
    assert_eq!(sandbox.run(&["check", "--baseline", "missing.txt"]).status, 2);
}

#[test]
fn a_line_is_for_one_file_where_names_are_shared() {
    for (name, text) in [("README.md", BAD.to_owned()), ("Farm.td", farm(&[TAG]))] {
        let (a, b) = (&*format!("a/{name}"), &*format!("b/{name}"));
        let sandbox = Sandbox::new();
        sandbox.write(a, &text).write(b, &text).run(&["check", a, "--write-baseline"]);
        assert_eq!(sandbox.run(&["check", a]).status, 0);
        assert_eq!(sandbox.run(&["check", b]).status, 1);
        let both = sandbox.run(&["check", b, a]).stdout;
        assert!(both.contains(b) && !both.contains(a), "{both}");

        sandbox.run(&["check", b, "--write-baseline"]);
        sandbox.write(a, "").run(&["check", a, "--write-baseline"]);
        assert_eq!(sandbox.run(&["check", b]).status, 0);
    }
}

#[test]
fn an_op_keeps_its_line_when_it_moves_to_another_file() {
    let sandbox = recorded();
    let op = farm(&[TAG]).replace(&farm(&[]), "include \"Farm.td\"\n");
    sandbox.write("include/Farm.td", farm(&[TYPO])).write("include/Reap.td", op);
    assert_eq!(findings(&sandbox, &[]), [""; 0]);
    assert_eq!(findings(&sandbox, &["include/Reap.td"]), [""; 0]);
}

#[test]
fn a_new_fault_behind_an_accepted_one_fails() {
    let sandbox = Sandbox::new();
    sandbox.write("a.md", BAD).run(&["check", "a.md", "--write-baseline"]);
    let reflowed = BAD.replace("%a = ", "// A sum.\n  %a =  ");
    assert_eq!(
        sandbox.write("a.md", format!("# Sums\n\n{reflowed}")).run(&["check", "a.md"]).status,
        0
    );
    let worse = BAD.replace("f32\n", "f32\n%d = arith.addf %e, %f : i32\n");
    let run = sandbox.write("a.md", worse).run(&["check", "a.md"]);
    assert!(run.status == 1 && run.stdout.contains("before the example was edited"), "{run:?}");
    assert_eq!(sandbox.run(&["check", "a.md", "--write-baseline"]).status, 0);
    let written = sandbox.read(FILE);
    let hashes: Vec<_> =
        written.lines().filter_map(|it| Some(it.split_once("example=")?.1)).collect();
    assert!(hashes.iter().all(|hash| *hash == hashes[0]), "{written}");
}

#[test]
fn writing_keeps_what_the_run_could_not_confirm() {
    let sandbox = recorded();
    for flags in [["--only", "misspelling"], ["--allow", "swallowed-html"]] {
        sandbox.run(&["check", "--write-baseline", flags[0], flags[1]]);
        assert_eq!(items(&sandbox), ["farm.reap", "farm.sow"]);
    }
    let conflict = "<<<<<<< HEAD\nx.y stale-name a\n=======\nx.z stale-name b\n>>>>>>> b\n";
    sandbox.write(FILE, sandbox.read(FILE) + conflict).write("a.md", "");
    assert_eq!(sandbox.run(&["check", "a.md", "--write-baseline"]).status, 0);
    assert_eq!(items(&sandbox), ["farm.reap", "farm.sow", "x.y", "x.z"]);

    sandbox.write("include/Farm.td", "include \"Gone.td\"\n").run(&["check", "--write-baseline"]);
    assert_eq!(items(&sandbox), ["Farm.td", "farm.reap", "farm.sow", "x.y", "x.z"]);
    assert_eq!(findings(&sandbox, &[]), ["warning unread-definitions null"]);
}

#[test]
fn what_only_the_tool_finds_outlasts_a_run_without_it() {
    let Some(llvm) = opbook_testkit::llvm(22) else { return };
    let tool = llvm.wrapper("mlir-opt").display().to_string();
    let sandbox = Sandbox::new();
    let page = "```mlir\n%v = vector.broadcast %x : f32 to vector<4xi32>\n```\n";
    sandbox.write("v.md", page).run(&["check", "v.md", "--opt", &tool, "--write-baseline"]);
    assert!(sandbox.read(FILE).ends_with(" judge=tool\n"));
    let run = sandbox.run(&["check", "v.md", "--write-baseline"]);
    assert!(!run.stdout.contains("no longer needed"), "{run:?}");
    assert_eq!(sandbox.run(&["check", "v.md", "--opt", &tool]).status, 0);
    sandbox.write("v.md", page.replace("xi32", "xf32")).run(&["check", "v.md", "--write-baseline"]);
    assert_eq!(items(&sandbox), [""; 0]);
}

#[test]
fn the_files_of_the_first_release_open_whole() {
    let sandbox = Sandbox::new();
    let stored = opbook_testkit::repository().join("crates/opbook/tests/fixtures/stored");
    for name in ["opbook.toml", FILE, "docs/guide.md", "include/Mill.td"] {
        sandbox.write(name, std::fs::read(stored.join(name)).unwrap());
    }
    let before = items(&sandbox);
    for args in [
        &["check", "--deny-warnings"],
        &["check", "--write-baseline"],
        &["check", "--deny-warnings"],
    ] {
        let run = sandbox.run(args);
        assert!(run.status == 0 && run.stdout.contains("and 5 in the baseline"), "{run:?}");
    }
    assert_eq!(items(&sandbox), before);
    assert!(sandbox.read(FILE).contains("\nmill.grind misspelling untill @ include/Mill.td\n"));
}

#[test]
fn coverage_and_allow_comments_are_for_one_of_two_namesakes() {
    let sandbox = Sandbox::new();
    let example =
        |types| farm(&[("sow", &format!("```mlir\n\"farm.sow\"() : () -> {types}\n```"))]);
    let allowing = example("()").replace("def Op_", "// opbook: allow(broken-example)\ndef Op_");
    sandbox.write("v1/Farm.td", example("i32")).write("v2/Farm.td", allowing);
    assert_eq!(findings(&sandbox, &["v1", "v2"]), ["error broken-example farm.sow"]);
    let run = sandbox.run(&["check", "v1", "v2", "--coverage", "--format", "json"]);
    assert_eq!(run.stdout.matches("\"passing_example\":true").count(), 1, "{run:?}");
}

#[test]
fn an_allow_comment_that_is_only_shown_allows_nothing() {
    let (sandbox, comment) = (Sandbox::new(), "<!-- opbook: allow(broken-example) -->");
    sandbox.write("a.md", format!("````markdown\n{comment}\n````\n\n{BAD}"));
    assert_eq!(findings(&sandbox, &["a.md"]), ["error broken-example a.md"]);
    sandbox.write("a.md", format!("Text.\n{comment}\n\n{BAD}"));
    assert_eq!(findings(&sandbox, &["a.md"]), [""; 0]);
}
