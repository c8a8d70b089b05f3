//! `opbook check --since`, in real repositories.

use std::process::Command;

use crate::check::{TAG, TYPO, farm, findings};
use crate::lsp::{farm_with_cpp_parser, parser};
use crate::sandbox::{Run, Sandbox};

const SINCE: [&str; 2] = ["--since", "main"];

/// A repository whose branch `main` has `files`, and in which another branch is checked out.
fn repository(files: &[(&str, &str)]) -> Option<Sandbox> {
    opbook_testkit::program("git")?;
    let sandbox = Sandbox::new();
    sandbox.write("opbook.toml", "paths = [\"include\"]");
    for (name, text) in files {
        sandbox.write(name, text);
    }
    git(&sandbox, "init --initial-branch=main");
    commit(&sandbox);
    git(&sandbox, "switch -c work");
    Some(sandbox)
}

fn git(sandbox: &Sandbox, line: &str) -> String {
    let mut command = Command::new("git");
    command.current_dir(sandbox.path("")).env("GIT_CONFIG_GLOBAL", sandbox.path(".git/none"));
    command.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]);
    let run = Run::of(command.args(line.split(' ')), "");
    assert_eq!(run.status, 0, "{run:?}");
    run.stdout
}

fn commit(sandbox: &Sandbox) {
    git(sandbox, "add --all");
    git(sandbox, "commit --allow-empty -m change");
}

fn sow(description: &str, arguments: &str, format: &str) -> String {
    let fields =
        format!("  let arguments = (ins {arguments});\n  let assemblyFormat = \"{format}\";\n}}");
    farm(&[("sow", description)]).replace("  }];\n}", &format!("  }}];\n{fields}"))
}

#[test]
fn a_changed_format_breaks_an_untouched_example() {
    let text = "Sows seperate `seed` at the given depth.\n```mlir\nfarm.sow %rye down 3\n```";
    let old = sow(text, "F32:$seed, I32Attr:$depth", "$seed `down` $depth attr-dict");
    let Some(sandbox) = repository(&[("include/Farm.td", &old)]) else { return };
    let run = sandbox.run(&["check", "--since", "main", "--deny-warnings"]);
    assert!(run.status == 0 && run.stdout.contains("and 1 already in main"), "{run:?}");

    sandbox.write("include/Farm.td", old.replace("$depth", "$furrow").replace("`down`", "`in`"));
    let index = std::fs::read(sandbox.path(".git/index")).unwrap();
    let expected = [
        "warning stale-description farm.sow",
        "error broken-example farm.sow",
        "warning undocumented-argument farm.sow",
    ];
    assert_eq!(findings(&sandbox, &SINCE), expected);
    assert_eq!(std::fs::read(sandbox.path(".git/index")).unwrap(), index);

    // What `main` did after the branch left it is no part of the change.
    commit(&sandbox);
    git(&sandbox, "switch main");
    commit(sandbox.write("include/Farm.td", farm(&[TAG])));
    git(&sandbox, "switch work");
    assert_eq!(findings(&sandbox, &SINCE), expected);
}

#[test]
fn a_changed_parser_breaks_an_untouched_example() {
    let files = [("include/Farm.td", &*farm_with_cpp_parser()), ("lib/Farm.cpp", &*parser("into"))];
    let Some(sandbox) = repository(&files) else { return };
    sandbox.write("lib/Farm.cpp", parser("onto"));
    assert_eq!(findings(&sandbox, &SINCE), ["error broken-example farm.sow"]);
    commit(&sandbox);
    assert_eq!(findings(&sandbox, &["--since", "HEAD"]), [""; 0]);
}

#[test]
fn a_new_fault_in_a_broken_example_is_reported_alone() {
    let page = "```mlir\n%a = arith.addi %b, %c : f32\n```\n";
    let Some(sandbox) = repository(&[("a.md", page)]) else { return };
    for fault in [
        "%d = arith.addf %e, %f : i32",
        "%d = arith.addf %e %f : f32",
        "%d = arith.addi %b, %b : f32",
    ] {
        sandbox.write("a.md", page.replace("f32\n", &format!("f32\n{fault}\n")));
        let run = sandbox.run(&["check", "a.md", "--since", "main"]);
        assert!(run.stdout.contains("a.md:3:") && run.stdout.contains(": 1 error,"), "{run:?}");
    }
}

#[test]
fn the_workflow_s_commands_work_in_its_shallow_clone() {
    let Some(sandbox) = repository(&[("include/Farm.td", &farm(&[TYPO]))]) else { return };
    commit(&sandbox);
    commit(sandbox.write("include/Farm.td", farm(&[TYPO, TAG])));
    git(&sandbox, "clone --no-local --depth=2 . shallow");
    let workflow = opbook_testkit::repository().join("docs/workflows/dialect-docs.yml");
    let workflow = std::fs::read_to_string(workflow).unwrap();
    let run = |command: &str| {
        let line = workflow
            .lines()
            .find_map(|it| it.split_once(&format!("run: opbook {command} ")))
            .unwrap()
            .1;
        let args = line.split(' ').take_while(|word| *word != ">>");
        Run::of(sandbox.command().current_dir(sandbox.path("shallow")).arg(command).args(args), "")
    };
    let check = run("check");
    assert!(check.stdout.starts_with("::error file=include/Farm.td,"), "{check:?}");
    assert!(!check.stdout.contains("misspelling"), "{check:?}");
    let diff = run("diff");
    assert!(diff.status == 0 && diff.stdout.contains("`farm.reap`"), "{diff:?}");
}

#[test]
fn what_moved_or_was_renamed_is_not_new() {
    let page = "A seperate page.\n";
    let files = [("include/Farm.td", &*farm(&[TYPO, TAG])), ("docs/a.md", page)];
    let Some(sandbox) = repository(&files) else { return };
    std::fs::remove_dir_all(sandbox.path("include")).unwrap();
    std::fs::remove_dir_all(sandbox.path("docs")).unwrap();
    let moved = farm(&[TAG, ("plant", TYPO.1)]);
    sandbox.write("lib/Ops.td", format!("// Moved.\n{moved}")).write("guide/b.md", page);
    sandbox.write("opbook.toml", "paths = [\"lib\", \"guide/b.md\"]");
    assert_eq!(findings(&sandbox, &SINCE), [""; 0]);
    commit(&sandbox);
    assert_eq!(findings(&sandbox, &SINCE), [""; 0]);
    assert_eq!(findings(&sandbox, &["lib/Ops.td", "--since", "main"]), [""; 0]);

    sandbox.write("guide/b.md", format!("Another seperate one.\n\n{page}"));
    sandbox.run(&["check", "--since", "main", "--fix"]);
    assert_eq!(sandbox.read("guide/b.md"), format!("Another separate one.\n\n{page}"));
    assert!(sandbox.read("lib/Ops.td").contains("seperate"));
}

#[test]
fn gaps_are_warnings_only_in_what_is_added() {
    let Some(sandbox) = repository(&[("include/Farm.td", &farm(&[TYPO]))]) else { return };
    sandbox.write("include/Reap.td", "include \"Farm.td\"\ndef Reap : Op<Farm, \"reap\">;\n");
    let gaps =
        ["description", "example", "summary"].map(|it| format!("warning missing-{it} farm.reap"));
    assert_eq!(findings(&sandbox, &SINCE), gaps);
    assert_eq!(findings(&sandbox, &["--since", "main", "--allow", "missing-example"]).len(), 2);
}

#[test]
fn a_baseline_s_line_for_an_old_finding_accepts_no_new_one() {
    let Some(sandbox) = repository(&[("include/Farm.td", &farm(&[TYPO]))]) else { return };
    sandbox.run(&["check", "--write-baseline"]);
    sandbox.write("include/Farm.td", farm(&[("sow", &format!("A seperate line.\n{}", TYPO.1))]));
    assert_eq!(findings(&sandbox, &SINCE), ["warning misspelling farm.sow"]);
    sandbox.run(&["check", "--write-baseline"]);
    assert_eq!(findings(&sandbox, &SINCE), [""; 0]);
}

#[test]
fn a_path_that_never_yielded_anything_is_no_old_finding() {
    let Some(sandbox) = repository(&[("include/notes.txt", "")]) else { return };
    let run = sandbox.run(&["check", "--since", "main", "--deny-warnings"]);
    assert!(run.status == 1 && run.stdout.contains("[no-input]"), "{run:?}");
}

#[test]
fn under_a_tool_only_the_new_rejection_is_reported() {
    let Some(llvm) = opbook_testkit::llvm(22) else { return };
    let fence = |to: &str| format!("```mlir\n%v = vector.broadcast %x : f32 to {to}\n```\n\n");
    let Some(sandbox) = repository(&[("a.md", &fence("vector<4xi32>"))]) else { return };
    let tool = llvm.wrapper("mlir-opt").display().to_string();
    let args = ["a.md", "--since", "main", "--opt", &tool];
    assert_eq!(findings(&sandbox, &args), [""; 0]);
    sandbox.write("a.md", fence("vector<8xi8>") + &fence("vector<4xi32>"));
    let run = sandbox.run(&[&["check"], &args[..]].concat());
    assert!(run.stdout.contains("a.md:2:") && run.stdout.contains(": 1 error,"), "{run:?}");
}

#[test]
fn a_revision_that_cannot_be_had_is_a_wrong_call() {
    let Some(sandbox) = repository(&[("include/Farm.td", &farm(&[TYPO]))]) else { return };
    let run = sandbox.run(&["check", "--since", "mian"]);
    assert!(run.status == 2 && run.stderr.contains("there is no revision `mian`"), "{run:?}");
    assert_eq!(sandbox.run(&["check", "--only", "stale-description"]).status, 2);
    commit(&sandbox);
    git(&sandbox, "clone --no-local --depth=1 --no-single-branch . shallow");
    for revision in ["HEAD^", "origin/main"] {
        let run = sandbox.run(&["check", "shallow/include", "--since", revision]);
        assert!(run.status == 2 && run.stderr.contains("git fetch --unshallow"), "{run:?}");
    }
}

/// In the file, `«old|new»` is what the change does, and `// expect:` gives the text that the
/// warning points at, or `note`, or `nothing`.
#[test]
fn stale_descriptions_are_found_and_no_others() {
    let cases = include_str!("since/stale.td");
    let side = |index: usize| -> String {
        let pick = |(position, piece): (usize, &'static str)| {
            if position % 2 == 1 { piece.split('|').nth(index).unwrap() } else { piece }
        };
        cases.split(['«', '»']).enumerate().map(pick).collect()
    };
    let Some(sandbox) = repository(&[("include/Farm.td", &side(0))]) else { return };
    let new = side(1);
    let args = ["check", "--since", "main", "--only", "stale-description", "--format", "json"];
    let run = sandbox.write("include/Farm.td", &new).run(&args);
    let json: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    let pointed = |finding: &serde_json::Value| {
        let [line, start, end] =
            ["line", "column", "end_column"].map(|it| finding[it].as_u64().unwrap() as usize - 1);
        if finding["severity"] == "note" {
            "note"
        } else {
            &new.lines().nth(line).unwrap()[start..end]
        }
    };
    let found: Vec<&str> = json["diagnostics"].as_array().unwrap().iter().map(pointed).collect();
    let expected = cases.lines().filter_map(|line| line.strip_prefix("// expect: "));
    assert_eq!(found, expected.filter(|it| *it != "nothing").collect::<Vec<_>>(), "{run:?}");
}
