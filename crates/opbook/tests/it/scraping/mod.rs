//! Examples that are cut from a project's lit tests.

use serde_json::Value;

use crate::sandbox::{Run, Sandbox};

const RYE: &str = "!rye = !mill.sack<holding 25 kilograms of f32>\n";

fn mill() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("Mill.td", include_str!("Mill.td"));
    sandbox.write("test/ops.mlir", include_str!("ops.mlir"));
    sandbox
}

fn example(sandbox: &Sandbox, args: &[&str]) -> Run {
    sandbox.run(&[&["example", "--td", "Mill.td"], args].concat())
}

#[test]
fn the_use_that_teaches_most_is_printed_as_a_module() {
    let module = format!(
        "{RYE}func.func @mixes(%a: !rye, %b: !rye) {{\n  %plain = mill.mix %b, %a : !rye\n  return\n}}\n"
    );
    let sandbox = mill();
    let run = example(&sandbox, &["mill.mix"]);
    assert_eq!((run.status, &run.stdout), (0, &module));
    assert!(run.stderr.contains("test/ops.mlir:14"), "{run:?}");

    let saved = format!("\u{FEFF}{}", include_str!("ops.mlir").replace('\n', "\r\n"));
    sandbox.write("test/ops.mlir", saved).write("test/a.mlir", "// RUN: mill-opt %s\nmill.rest\n");
    assert_eq!(example(&sandbox, &["mill.mix"]).stdout, module);
}

#[test]
fn a_value_from_a_long_chain_becomes_an_argument() {
    assert_eq!(
        example(&mill(), &["mill.sift"]).stdout,
        "func.func @example(%second: tensor<8xf32>) {
  %sift = mill.sift %second at 40 : tensor<8xf32> to tensor<4xf32>
  return
}
"
    );
}

#[test]
fn an_op_that_is_defined_alike_lends_its_use() {
    let run = example(&mill(), &["mill.bolt"]);
    assert!(
        run.stdout.contains("%bolt = mill.bolt %second at 40") && run.stderr.is_empty(),
        "{run:?}"
    );
}

#[test]
fn what_is_no_test_of_valid_ir_gives_no_example() {
    let sandbox = mill();
    sandbox.write("test/input.mlir", "mill.jam\n");
    sandbox.write("test/fails.mlir", "// RUN: not mill-opt %s\nmill.jam\n");
    sandbox.write("test/stale.mlir", "// RUN: mill-opt %s\n\"mill.jam\"() ({}) : () -> ()\n");
    assert!(example(&sandbox, &["mill.jam"]).stderr.contains("is a guess"));
    sandbox.write("opbook.toml", "tests = []\n");
    assert!(example(&sandbox, &["mill.mix"]).stderr.contains("is a guess"));
    assert!(example(&sandbox, &["mill.mix", "--tests", "test"]).stderr.contains("is cut from"));
}

#[test]
fn the_statement_is_saved_with_its_parent_and_symbol() {
    let sandbox = mill();
    let run = example(&sandbox, &["mill.done", "mill.mix", "--write"]);
    assert_eq!(run.status, 0, "{run:?}");
    let written = sandbox.read("Mill.td").replace("\n    ", "\n");
    let done = "mill.stone @granite\nmill.grind %grain on @granite : tensor<8xf32> {\n  \
        mill.done %grain : tensor<8xf32>\n}\n";
    for fragment in [done, &format!("{RYE}%plain = mill.mix %b, %a : !rye\n")] {
        assert!(written.contains(&format!("```mlir\n{fragment}```")), "{written}");
    }
    assert_eq!(sandbox.run(&["check", "Mill.td"]).status, 0);
}

#[test]
fn coverage_tells_the_kinds_of_example_apart() {
    let sandbox = mill();
    example(&sandbox, &["mill.mix", "--write"]);
    let run = sandbox.run(&["check", "Mill.td", "--coverage", "--format", "json"]);
    let json: Value = serde_json::from_str(&run.stdout).unwrap();
    let ops = json["coverage"]["dialects"][0]["ops"].as_array().unwrap();
    let kind = |name: &str| ops.iter().find(|op| op["name"] == name).unwrap()["example"].as_str();
    assert_eq!(
        ["mill.mix", "mill.wheel", "mill.rest", "mill.jam"].map(kind),
        [Some("authored"), Some("test"), Some("generated"), None]
    );
    let text = sandbox.run(&["check", "Mill.td", "--coverage"]).stdout;
    assert!(text.contains("examples: 1 authored, 5 from tests, 2 generated, 1 without"), "{text}");
}

fn markdown(sandbox: &Sandbox, page: &str, args: &[&str]) -> String {
    let run = sandbox.run(&[&["doc", "-o", "md", "--format", "markdown"], args].concat());
    assert_eq!(run.status, 0, "{run:?}");
    sandbox.read(&format!("md/{page}.md"))
}

#[test]
fn pages_show_uses_with_their_verdicts() {
    let page = markdown(&mill(), "mill", &["Mill.td"]);
    for shown in [
        &*format!(
            "from `test/ops.mlir`:\n\n```mlir\n{RYE}%plain = mill.mix %b, %a : !rye\n```\n\n**Partly"
        ),
        "%soft = mill.mix gently %a, %b : !rye\n```",
        "```mlir\nmill.wheel turning left\n```\n\n**Unchecked**",
        &format!("```mlir\n{RYE}```\n\n**Verified**"),
    ] {
        assert!(page.contains(shown), "{shown}\n{page}");
    }
    assert!(!page.contains("CHECK") && !page.contains("%twice"), "{page}");
}

const PASSES: &str = r#"include "mlir/Pass/PassBase.td"
def Lower : Pass<"convert-index-to-llvm"> { let description = [{
  DESCRIPTION
}]; }
"#;

const LOWERING: &str = "\
// RUN: mlir-opt %s --convert-index-to-llvm=index-bitwidth=32 | FileCheck %s

func.func @kept(%a: i32) -> i32 {
  %0 = arith.addi %a, %a : i32
  return %a : i32
}

func.func private @sink(index)

// CHECK-LABEL: @sum
// Adds in 32 bits.
func.func @sum(%a: index, %b: index) {
  // CHECK: llvm.add
  %0 = index.add %a, %b
  call @sink(%0) : (index) -> ()
  return
}
";

fn passes(description: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("Passes.td", PASSES.replace("DESCRIPTION", description));
    sandbox.write("test/lower.mlir", LOWERING);
    sandbox
}

#[test]
fn a_pass_shows_an_input_and_with_a_tool_its_output() {
    let sandbox = passes("Lowers.");
    let page = sandbox.run(&["show", "convert-index-to-llvm", "--td", "Passes.td"]).stdout;
    assert!(page.contains("index-bitwidth=32") && page.contains("index.add %a, %b"), "{page}");
    assert!(!page.contains("@kept") && !page.contains("llvm.add"), "{page}");

    let Some(llvm) = opbook_testkit::llvm(22) else { return };
    let [include, tool] =
        [llvm.include(), llvm.wrapper("mlir-opt")].map(|it| it.display().to_string());
    let ops = format!("{include}/mlir/Dialect/Index/IR/IndexOps.td");
    let args = ["Passes.td", &ops, "-I", &include, "--opt", &tool, "--generate-examples", "never"];
    let run = sandbox.run(&[&["doc", "-o", "md", "--format", "markdown"], &args[..]].concat());
    assert_eq!(run.status, 0, "{run:?}");
    let files = opbook_testkit::files(&sandbox.path("md"), "md");
    let pages: String = files.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect();
    let has_line = |start: &str, word: &str| {
        pages.lines().any(|line| line.starts_with(start) && line.contains(word))
    };
    assert!(has_line("- ", "index.add %arg0") && has_line("+ ", "llvm.add"), "{pages}");
    assert!(
        has_line("| [`convert-index-to-llvm`]", "llvm.add") && !pages.contains("@kept"),
        "{pages}"
    );
}

#[test]
fn a_fence_or_a_line_is_filled_from_the_test_that_it_names() {
    let sum = "func.func private @sink(index)\n\n// Adds in 32 bits.\nfunc.func @sum(%a: index, %b: index) {\n  %0 = index.add";
    for (description, has_all) in [
        ("```mlir from=test/lower.mlir#sum\n  ```", false),
        ("Lowers.\n  (* example filepath=test/lower.mlir *)", true),
    ] {
        let sandbox = passes(description);
        let run = sandbox.run(&["check", "Passes.td"]);
        assert!(run.status == 0 && run.stdout.contains("1 example"), "{run:?}");
        let mut tblgen = std::process::Command::new(env!("CARGO_BIN_EXE_opbook-tblgen"));
        let prelude = opbook_testkit::repository().join("dialects/prelude");
        tblgen.args(["--gen-pass-doc", "--improved", "Passes.td", "-I"]).arg(prelude);
        let improved = Run::of(tblgen.current_dir(sandbox.path("")), "");
        assert_eq!(improved.status, 0, "{improved:?}");
        for page in [markdown(&sandbox, "passes", &["Passes.td"]), improved.stdout] {
            assert!(page.contains(sum) && page.contains("index-bitwidth=32"), "{page}");
            assert_eq!(page.contains("@kept"), has_all, "{page}");
            assert!(!page.contains("CHECK") && !page.contains("filepath"), "{page}");
        }
    }
}

#[test]
fn a_fence_that_names_what_is_gone_or_broken_is_an_error() {
    for (fence, why) in [
        ("from=test/gone.mlir\n", "`test/gone.mlir` does not exist"),
        ("from=test/lower.mlir#summ\n", "has no `@summ`; did you mean `sum`?"),
        ("from=../lower.mlir\n", "is outside the project"),
        ("from=Passes.td\n", "is not a `.mlir` file"),
        ("from=test/lower.mlir\n  index.add\n", "must be empty"),
        ("from=test/broken.mlir\n", "arith.addi"),
    ] {
        let sandbox = passes(&format!("```mlir {fence}  ```"));
        sandbox.write("test/broken.mlir", "%0 = arith.addi %a, %b : f32\n");
        let run = sandbox.run(&["check", "Passes.td"]);
        assert!(run.status == 1 && run.stdout.contains(why), "{fence}: {run:?}");
        assert!(run.stdout.contains("Passes.td:3:3"), "{run:?}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_cannot_lead_a_fence_out_of_the_project() {
    let (sandbox, outside) = (passes("```mlir from=test/link.mlir\n  ```"), passes(""));
    std::os::unix::fs::symlink(outside.path("test/lower.mlir"), sandbox.path("test/link.mlir"))
        .unwrap();
    let run = sandbox.run(&["check", "Passes.td"]);
    assert!(run.status == 1 && run.stdout.contains("is outside the project"), "{run:?}");
}
