//! `after=` and `--bless`.

use super::{Report, borrowed, mlir_opt, mlir_opt_of, page};
use crate::check::farm;
use crate::sandbox::Sandbox;

const PAD: &str = "
%sides = tosa.const_shape {values = dense<[1, 2, 3, 4]> : tensor<4xindex>} : () -> !tosa.shape<4>
%padded = tosa.pad %image, %sides, %fill : (tensor<1x2xf32>, !tosa.shape<4>, tensor<1xf32>) -> tensor<4x9xf32>";

const LOWERED: &str = "after=tosa-to-tensor
%p = tensor.pad %x low[1, 3] high[2, 4] {
^bb0(%i: index, %j: index):
  tensor.yield %v : f32
} : tensor<1x2xf32> to tensor<4x9xf32>";

const LOOP: &str = "
affine.for %i = 0 to 8 {
  %x = affine.load %m[%i] : memref<8xf32>
  %y = arith.negf %x : f32
  affine.store %y, %m[%i] : memref<8xf32>
}";

/// The verdict on the second block of each pair.
fn second_verdicts(pairs: &[(&str, String)], args: &[&str]) -> Vec<String> {
    let fences: Vec<&str> = pairs.iter().flat_map(|(before, after)| [*before, after]).collect();
    let report = Report::of_page(&fences, args);
    let verdicts = report.examples().iter().skip(1).step_by(2);
    verdicts.map(|it| super::text(&it["verdict"]).to_owned()).collect()
}

fn pad_lowers_before(args: &[&str]) {
    let blocks = [
        (LOWERED.to_owned(), "ok"),
        (LOWERED.replace("low[1, 3] high[2, 4]", "low[%a, %b] ..."), "ok"),
        (LOWERED.replace("tensor<4x9xf32>", "tensor<4 x 9 x f32>"), "ok"),
        (LOWERED.replace("low[1, 3] high[2, 4]", "low[2, 3] high[1, 4]"), "broken"),
        (LOWERED.replace("low[1, 3]", "low[-1, 3]").replace("4x9", "?x9"), "broken"),
        ("after=tosa-to-tensor\n...".to_owned(), "broken"),
    ];
    let pairs: Vec<_> = blocks.iter().map(|(block, _)| (PAD, block.clone())).collect();
    assert_eq!(second_verdicts(&pairs, args), blocks.map(|(_, verdict)| verdict));
}

#[test]
fn a_literal_matches_a_constant_before_both_judges() {
    pad_lowers_before(&["--opt", "embedded"]);
    let Some(flags) = mlir_opt() else { return };
    pad_lowers_before(&borrowed(&flags));
}

#[test]
fn blocks_match_by_structure() {
    let Some(flags) = mlir_opt() else { return };
    let (load, negate) = ("%a = memref.load %m[%i] : memref<8xf32>", "%b = arith.negf %a : f32");
    let store = |value| format!("memref.store {value}, %m[%i] : memref<8xf32>");
    let block = |body: &[&str]| {
        format!("after=lower-affine\nscf.for %i = %lo to %hi step %by {{\n{}\n}}", body.join("\n"))
    };
    let blocks = [
        (block(&[load, negate, &store("%b")]), "ok"),
        (block(&[load, "..."]), "ok"),
        (block(&["...", &store("%any")]), "ok"),
        (block(&[load, negate, &store("%a")]), "broken"),
        (block(&[load, negate]), "broken"),
        (block(&[negate, load, "..."]), "broken"),
    ];
    let pairs: Vec<_> = blocks.iter().map(|(block, _)| (LOOP, block.clone())).collect();
    assert_eq!(second_verdicts(&pairs, &borrowed(&flags)), blocks.map(|(_, verdict)| verdict));
}

#[test]
fn passes_find_their_own_level_and_blocks_chain() {
    let Some(flags) = mlir_opt() else { return };
    let fences = [
        "\n%y = tosa.abs %x : (tensor<2xf32>) -> tensor<2xf32>",
        "after='symbol-dce, tosa-to-linalg'\n%y = linalg.generic ... {\n...\n} -> tensor<2xf32>",
        "after=builtin.module(one-shot-bufferize,convert-linalg-to-loops)\n...\nscf.for ... {\n...\n%a = math.absf %b : f32\n...\n}\n...",
    ];
    let report = Report::of_page(&fences, &borrowed(&flags));
    assert_eq!(report.verdicts(), ["complete"; 3], "{}", report.run.stdout);
}

#[test]
fn without_a_judge_it_is_only_a_plain_example() {
    let report = Report::of_page(&[PAD, LOWERED, "after=cse\n%a = arith.addi %b, %b : f32"], &[]);
    assert_eq!(report.verdicts()[1..], ["unchecked", "broken"]);
    assert!(super::text(&report.examples()[1]["reason"]).contains("--opt"));
}

#[test]
fn misuse_is_an_error() {
    let (first, op) = ("\n%a = arith.constant 1 : i32", "%a = arith.constant 1 : i32");
    let fences = [
        &format!("after=canonicalize\n{op}"),
        first,
        &format!("after\n{op}"),
        first,
        &format!("after=no-such-pass\n{op}"),
    ];
    let expected = ["broken-example", "broken-example", "unknown-pass"];
    assert_eq!(Report::of_page(&fences, &["--opt", "embedded"]).rules(), expected);
    let Some(flags) = mlir_opt() else { return };
    assert_eq!(Report::of_page(&fences, &borrowed(&flags)).rules(), expected);
    let option = Report::of_page(
        &[first, &format!("after=canonicalize{{speed=9}}\n{op}")],
        &borrowed(&flags),
    );
    assert_eq!(option.rules(), ["unknown-pass"]);
}

#[test]
fn a_bare_after_means_the_documented_pass() {
    let Some(flags) = mlir_opt() else { return };
    let description = page(&[
        "\n%a = arith.addi %x, %x : i8\n%b = arith.addi %x, %x : i8\n%c = arith.muli %a, %b : i8",
        "after\n%a = arith.addi %x, %x : i8\n%c = arith.muli %a, %a : i8",
    ]);
    let sandbox = Sandbox::new();
    sandbox.write("Passes.td", format!("include \"mlir/Pass/PassBase.td\"\ndef CSE : Pass<\"cse\"> {{\nlet description = [{{\n{description}}}];\n}}"));
    assert_eq!(
        Report::of(&sandbox, &[&["Passes.td"], &borrowed(&flags)[..]].concat()).verdicts(),
        ["complete"; 2]
    );
}

#[test]
fn bless_rewrites_a_stale_block_in_place() {
    let Some(flags) = mlir_opt() else { return };
    let check = [&["check", "Farm.td"], &borrowed(&flags)[..]].concat();
    let with =
        |block: &str| farm(&[("sow", page(&[LOOP, block]).trim_end())]).replace('\n', "\r\n");
    let sandbox = Sandbox::new();
    let stale = with("after=lower-affine\n%y = arith.negf %x : f64");
    let run = sandbox.write("Farm.td", &stale).run(&[&check[..], &["--fix"]].concat());
    assert_eq!((run.status, sandbox.read("Farm.td")), (1, stale));
    for part in ["error[stale-lowering]", "-%y = arith.negf %x : f64", "+scf.for", "--bless"] {
        assert!(run.stdout.contains(part), "{part}\n{}", run.stdout);
    }

    assert_eq!(sandbox.run(&[&check[..], &["--bless"]].concat()).status, 0);
    let blessed = "after=lower-affine
%c0 = arith.constant 0 : index
%c8 = arith.constant 8 : index
%c1 = arith.constant 1 : index
scf.for %arg1 = %c0 to %c8 step %c1 {
  %0 = memref.load %m[%arg1] : memref<8xf32>
  %1 = arith.negf %0 : f32
  memref.store %1, %m[%arg1] : memref<8xf32>
}";
    assert_eq!(sandbox.read("Farm.td"), with(blessed));
    assert_eq!(sandbox.run(&check).status, 0);
}

const SUBTRACT: &str = "\n%r = arith.subi %x, %y : i32";
const BOTH: &str =
    "\n%t = arith.muli %x, %z : i32\n%u = arith.xori %x, %y : i32\n%r = arith.subi %t, %u : i32";

#[test]
fn names_numbers_and_module_attributes_count() {
    let Some(flags) = mlir_opt() else { return };
    let module = |value| {
        format!("module attributes {{a.b = {value} : i8}} {{\nfunc.func @f() {{\nreturn\n}}\n}}")
    };
    let (one, other) = (format!("\n{}", module(1)), module(2));
    let whole = "\nfunc.func @f(%x: i32, %y: i32) -> i32 {\n%r = arith.subi %x, %y : i32\nreturn %r : i32\n}";
    let cases = [
        (SUBTRACT, "%s = arith.subi %x, %y : i32", "ok"),
        (SUBTRACT, "%r = arith.subi %y, %x : i32", "broken"),
        (whole, "%r = arith.subi %y, %x : i32", "broken"),
        (BOTH, "%r = arith.subi %t, %u : i32", "ok"),
        (BOTH, "%r = arith.subi %u, %t : i32", "broken"),
        (BOTH, "%r = arith.subi %x, %u : i32", "broken"),
        ("\n%a = arith.constant 2.0e300 : f64", "%b = arith.constant 7.0e100 : f64", "broken"),
        ("\n%a = arith.constant -0.0 : f32", "%b = arith.constant 0.0 : f32", "broken"),
        (
            "\n%a = arith.constant 0.1234567891 : f32",
            "%b = arith.constant 0.1234567891 : f32",
            "ok",
        ),
        (SUBTRACT, "module {\n}", "broken"),
        (SUBTRACT, "return %zzz : f32", "broken"),
        (&one, &one[1..], "ok"),
        (&one, &other, "broken"),
    ];
    let pairs: Vec<_> =
        cases.iter().map(|(before, block, _)| (*before, format!("after=cse\n{block}"))).collect();
    assert_eq!(second_verdicts(&pairs, &borrowed(&flags)), cases.map(|it| it.2));
}

#[test]
fn a_pass_reaches_every_op_that_it_is_for() {
    let Some(flags) = mlir_opt() else { return };
    let function = |dialect: &str| {
        format!(
            "{dialect}.func @f(%h: tensor<2xf32>) -> tensor<2xf32> {{\n\
            %g = tosa.exp %h : (tensor<2xf32>) -> tensor<2xf32>\n{dialect}.return %g : tensor<2xf32>\n}}"
        )
    };
    for unchanged in
        [function("ml_program"), format!("module {{\nmodule @in {{\n{}\n}}\n}}", function("func"))]
    {
        let fences = [format!("\n{unchanged}"), format!("after=tosa-to-linalg\n{unchanged}")];
        assert_eq!(
            Report::of_page(&borrowed(&fences), &borrowed(&flags)).rules(),
            ["stale-lowering"]
        );
    }
    let on_nothing = [SUBTRACT, &format!("after=gpu.module(canonicalize){SUBTRACT}")];
    for args in [&borrowed(&flags)[..], &["--opt", "embedded"]] {
        assert!(
            Report::of_page(&on_nothing, args).findings()[0]
                .contains("no pass of this pipeline ran")
        );
    }
}

#[test]
fn the_tools_of_old_releases_run_pipelines() {
    let sum =
        "\n%a = arith.constant 1 : i32\n%b = arith.constant 2 : i32\n%c = arith.addi %a, %b : i32";
    let block =
        |pipeline: &str, value| format!("after={pipeline}\n%c = arith.constant {value} : i32");
    let pairs = [
        (sum, block("canonicalize", 3)),
        (sum, block("builtin.module(canonicalize)", 3)),
        (sum, block("affine-scalrep,canonicalize", 3)),
        (sum, block("canonicalize", 4)),
    ];
    for flags in [14, 15].into_iter().filter_map(mlir_opt_of) {
        assert_eq!(
            second_verdicts(&pairs, &borrowed(&flags)),
            ["ok", "ok", "ok", "broken"],
            "{flags:?}"
        );
    }
}

#[test]
fn bless_keeps_comments_and_margins_and_fills_empty_blocks() {
    let sum =
        "\n%a = arith.constant 1 : i32\n%b = arith.addi %a, %a : i32\n%c = arith.muli %x, %b : i32";
    let with = |block: &str| {
        let quoted: String =
            page(&[sum, block]).lines().map(|line| format!("> {line}\n")).collect();
        format!("{}\n{quoted}", page(&[sum, block]))
    };
    let sandbox = Sandbox::new();
    let bless = |block: &str| {
        sandbox.write("page.md", with(block));
        assert_eq!(sandbox.run(&["check", "page.md", "--opt", "embedded", "--bless"]).status, 0);
        sandbox.read("page.md")
    };
    let blessed = bless(
        "after=canonicalize\n// Folded.\n%b = arith.constant 3 : i32 // The sum.\n// The end.",
    );
    let lines: Vec<_> = blessed.lines().skip(6).take(4).collect();
    assert!(
        lines[0] == "// Folded." && lines[1].ends_with("constant 2 : i32 // The sum."),
        "{blessed}"
    );
    assert!(lines[2].contains("arith.muli %x, ") && lines[3] == "// The end.", "{blessed}");
    assert_eq!(blessed, with(&format!("after=canonicalize\n{}", lines.join("\n"))));
    assert_eq!(bless("after=canonicalize").matches("arith.constant 2").count(), 2);
}

#[test]
fn bless_writes_brackets_that_would_end_a_description_and_mends_a_block_that_only_matches() {
    let Some(flags) = mlir_opt() else { return };
    let slice = |size: &str| {
        format!("%h = tensor.extract_slice %q[0] [{size}] [1] : tensor<8xf32> to tensor<?xf32>")
    };
    let fences = [
        "\n%s = arith.addi %a, %b {beds = [{rows = 2} ]} : i32",
        "after=cse\n...",
        &format!("\n%three = arith.constant 3 : index\n{}", slice("%three")),
        &format!("after=cse\n{}", slice("3")),
    ];
    let sandbox = Sandbox::new();
    sandbox.write("Farm.td", farm(&[("sow", page(&fences).trim_end())]));
    let check = [&["check", "Farm.td"], &borrowed(&flags)[..]].concat();
    assert_eq!(sandbox.run(&[&check[..], &["--bless"]].concat()).status, 0);
    assert!(sandbox.read("Farm.td").contains("[{rows = 2 : i64} ]"));
    assert_eq!(sandbox.run(&check).status, 0);
}
