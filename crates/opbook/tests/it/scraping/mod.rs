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
