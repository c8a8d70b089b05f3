//! What `check` and `doc` read: a green check has checked something.

use crate::sandbox::{Run, Sandbox};

const DIALECT: &str = r#"include "mlir/IR/OpBase.td"
def Grove_Dialect : Dialect { let name = "grove"; }
"#;
/// Its example is broken.
const SOW: &str = r#"def Grove_SowOp : Op<Grove_Dialect, "sow"> {
  let description = [{
    ```mlir
    grove.sow %seed in %rows : f32
    ```
  }];
  let arguments = (ins AnyFloat:$seed, Index:$rows);
  let assemblyFormat = "$seed `over` $rows attr-dict `:` type($seed)";
}
"#;
const BROKEN_PAGE: &str = "```mlir\n%a = arith.addi %b, %c : f32\n```\n";

fn grove() -> String {
    format!("{DIALECT}{SOW}")
}

/// The exit status, and the rule and the file of each error and warning.
fn check(sandbox: &Sandbox, args: &[&str]) -> (i32, Vec<String>) {
    let run = sandbox.run(&[&["check"], args].concat());
    let mut lines = run.stdout.lines();
    let mut found = Vec::new();
    while let Some(line) = lines.next() {
        let Some(rest) = line.strip_prefix("error[").or(line.strip_prefix("warning[")) else {
            continue;
        };
        let place = lines.next().and_then(|it| it.trim().strip_prefix("--> ")).unwrap_or("");
        let [rule, file] = [rest.split(']').next(), place.split(':').next()].map(Option::unwrap);
        found.push(format!("{rule} {}", file.replace('\\', "/")).trim().to_owned());
    }
    (run.status, found)
}

#[track_caller]
fn assert_fails(sandbox: &Sandbox, args: &[&str], findings: &[&str]) {
    let (status, found) = check(sandbox, args);
    assert_eq!(found, findings);
    assert_eq!(status, 1);
}

#[test]
fn no_path_means_the_projects_own_files_from_any_of_its_folders() {
    let sandbox = Sandbox::new();
    sandbox.write(".git/HEAD", "").write("docs/a.md", BROKEN_PAGE);
    sandbox.write("include/Ops.td", grove()).write("test/Bad.td", "broken");
    assert_fails(&sandbox, &[], &["broken-example include/Ops.td"]);
    let below = Run::of(sandbox.command().current_dir(sandbox.path("docs")).arg("check"), "");
    assert!(below.status == 1 && below.stdout.contains("broken-example"), "{below:?}");

    // A file at the top does not bring the tests in.
    sandbox.write("Base.td", "class Base;");
    assert_fails(&sandbox, &[], &["broken-example include/Ops.td"]);
}

#[test]
fn no_path_where_there_is_no_project_is_a_wrong_call() {
    let sandbox = Sandbox::new();
    sandbox.write(".git/HEAD", "").write("README.md", "Text.\n");
    for args in [&["check"][..], &["doc", "-o", "site"], &["serve"]] {
        let run = sandbox.run(args);
        assert!(run.status == 2 && run.stderr.contains("--bundled"), "{run:?}");
    }
    assert!(!sandbox.path("site").exists());
    sandbox.run(&["init"]);
    assert_eq!(sandbox.run(&["check"]).status, 2);
    assert_eq!(sandbox.run(&["check", "--bundled", "README.md"]).status, 2);
}

#[test]
fn the_bundled_dialects_are_read_on_request() {
    let sandbox = Sandbox::new();
    sandbox.write("Ops.td", grove()).write("opbook.toml", "paths = [\".\"]");
    assert_eq!(sandbox.run(&["doc", "--bundled", "--format", "markdown", "-o", "out"]).status, 0);
    assert!(sandbox.path("out/arith.md").exists() && !sandbox.path("out/grove.md").exists());
}

#[test]
fn a_path_that_yields_nothing_is_an_error() {
    let sandbox = Sandbox::new();
    sandbox
        .write("include/Grove.td", DIALECT)
        .write("src/main.cpp", "")
        .write("Empty.td", "// To do");
    sandbox.write("lib/Base.td", "class Base;");
    for args in [&["src"][..], &["include", "src"], &["include", "Empty.td"], &["lib"]] {
        assert_fails(&sandbox, args, &["no-input"]);
    }
    // `init` lists a folder that has only classes or patterns.
    assert_eq!(check(&sandbox, &["include", "lib"]), (0, Vec::new()));
    assert_eq!(sandbox.run(&["check", "include", "src/*.td"]).status, 2);
}

#[test]
fn a_file_of_includes_stands_for_what_it_includes_from_the_project() {
    let sandbox = Sandbox::new();
    sandbox.write("include/grove/Ops.td", grove());
    sandbox.write("bindings/All.td", "include \"grove/Ops.td\"");
    for path in ["bindings/All.td", "bindings"] {
        assert_fails(&sandbox, &[path], &["broken-example include/grove/Ops.td"]);
    }

    sandbox.write("Grove.td", format!("{DIALECT}include \"Sow.td\"")).write("Sow.td", SOW);
    assert_fails(&sandbox, &["Grove.td"], &["broken-example Sow.td"]);
    sandbox.write("Barn.td", "include \"Grove.td\"\ndef Barn : Dialect { let name = \"barn\"; }");
    assert_eq!(check(&sandbox, &["Barn.td"]), (0, Vec::new()));
}

#[test]
fn an_included_file_counts_whatever_its_ending_and_can_be_fixed() {
    let sandbox = Sandbox::new();
    let op =
        "def SowOp : Op<Grove_Dialect, \"sow\"> { let description = [{ A basket<apple> full. }]; }";
    sandbox.write("a/Ops.td.inc", op).write("a/made/CMakeCache.txt", "");
    sandbox.write("a/made/Ops.inc", op.replace("ow", "ew"));
    sandbox.write(
        "a/Grove.td",
        format!("{DIALECT}include \"Ops.td.inc\"\ninclude \"made/Ops.inc\"\n"),
    );
    assert_fails(&sandbox, &["a"], &["swallowed-html a/Ops.td.inc"]);
    assert_eq!(sandbox.run(&["check", "a/Grove.td", "--fix"]).status, 0);
    assert!(sandbox.read("a/Ops.td.inc").contains("`basket<apple>`"));
}

#[test]
fn definitions_that_the_preprocessor_hides_from_every_root_are_reported() {
    let sandbox = Sandbox::new();
    let guarded = |text: &str| format!("#ifndef FARM_TD\n#define FARM_TD\n{text}#endif\n");
    sandbox.write("b/D.td", guarded(DIALECT)).write("b/Ops.td", guarded(SOW));
    sandbox.write("b/All.td", "include \"D.td\"\ninclude \"Ops.td\"\ninclude \"D.td\"\n");
    assert_fails(&sandbox, &["b", "--deny-warnings"], &["unread-definitions b/Ops.td"]);
    let said = sandbox.run(&["check", "b"]).stdout;
    assert!(said.contains("the include guard `FARM_TD` too") && said.contains("D.td:2"), "{said}");

    sandbox.write("c/F.td", format!("{DIALECT}#ifdef EXP\n{SOW}#endif\n"));
    assert_fails(&sandbox, &["c", "--deny-warnings"], &["unread-definitions c/F.td"]);
    assert_fails(&sandbox, &["c", "-DEXP"], &["broken-example c/F.td"]);

    // No choice of macros would read both branches.
    sandbox.write("c/F.td", format!("{DIALECT}#ifdef NEW\ndef A;\n#else\ndef B;\n#endif\n"));
    assert_eq!(check(&sandbox, &["c"]), (0, Vec::new()));
}

#[test]
fn markdown_is_found_by_folder_by_glob_and_as_a_page_of_the_site() {
    let sandbox = Sandbox::new();
    sandbox.write("include/a/IR/Grove.td", DIALECT).write("include/a/Bad.td", "broken");
    sandbox.write("docs/deep/a.md", BROKEN_PAGE).write("docs/b.md", "Text.\n");
    let broken = ["broken-example docs/deep/a.md"];
    assert_fails(&sandbox, &["docs"], &broken);
    assert_eq!(check(&sandbox, &["docs/*.md"]), (0, Vec::new()));
    sandbox.write("opbook.toml", "paths = [\"include/*/IR\", \"docs/**/*.md\"]");
    assert_fails(&sandbox, &[], &broken);
    for pages in ["docs/deep/a.md", "docs", "docs/*/*.md"] {
        let settings = format!("paths = [\"include/a/IR\"]\n[site]\npages = [\"{pages}\"]");
        assert_fails(sandbox.write("opbook.toml", settings), &[], &broken);
    }
    assert_eq!(check(&sandbox, &["include/a/IR"]), (0, Vec::new()));
}

#[test]
fn an_include_root_that_the_project_plainly_has_is_found() {
    let sandbox = Sandbox::new();
    sandbox.write("src/grove/Grove.td", DIALECT);
    sandbox.write("bindings/Sow.td", format!("include \"grove/Grove.td\"\n{SOW}"));
    assert_fails(&sandbox, &[], &["broken-example bindings/Sow.td"]);

    sandbox.write("old/grove/Grove.td", DIALECT);
    assert_fails(&sandbox, &["bindings"], &["missing-include bindings/Sow.td"]);
    let said = sandbox.run(&["check", "bindings"]).stdout;
    assert!(said.contains("add `-I old` or `-I src`"), "{said}");
}
