//! Plain examples: what is completed, what is blamed, and where.

use super::{Report, borrowed, mlir_opt, page, text};
use crate::check::farm;
use crate::sandbox::Sandbox;

/// Each leaves something out, and is right where it could stand.
const GOOD: &[&str] = &[
    "%sum = arith.addi %a, %b : i32",
    "%0 = arith.addi %0, %1 : i32\n%0 = arith.addf %1, %1 : f32",
    "%a = arith.addi %pair#0, %pair#1 : i32",
    "%a = ... : f32\n...\n%b = arith.negf %a : f32",
    "cf.br ^next(%a : i32)\ncf.br ^next",
    "^entry(%a: i32):\n  cf.cond_br %c, ^entry(%a : i32), ^exit",
    "%r = call @elsewhere(%a) : (f32) -> i1\nreturn %r : i1\nreturn",
    "func.func private @f()\nfunc.func private @f(i32)",
    "func.func @f() -> i32 {\n  ...\n  return %computed : i32\n}",
    "func.func @f() {\n  // the body\n  %c = arith.constant 0 : i32\n  // and so on\n}",
    "scf.yield %a : f32",
    "scf.for %i = %lo to %hi step %by {\n  ...\n}",
    "%r = scf.if %c -> i32 {\n  ...\n} else {\n  ...\n}",
    "%p = tensor.pad %t low[1] high[2] {\n  ...\n} : tensor<2xf32> to tensor<5xf32>",
    "%x = memref.load %m[%i] : memref<4xf32, #layout>",
    "#map = affine_map<(i) -> (i)>\n#map = affine_map<(i, j) -> (j, i)>\nmemref<2x2xf32, #map>",
    "%a = arith.constant 1 : i32\n// Of floats:\n%b = arith.negf %a : f32",
    "%c = arith.constant 1 : i32\n// -----\n%c = arith.constant 2 : i32",
];

/// Each is wrong anywhere, at the token after `▶`.
const BAD: &[&str] = &[
    "%sum = ▶arith.addi %a, %b : f32",
    "%sum = arith.addi ▶$a, %b : i32",
    "%sum = arith.addi %a ▶%b : i32",
    "%x = ▶load %m[] : memref<f32>",
    "%a = arith.constant 1 : i32\n%b = arith.negf ▶%a : f32",
    "%a = arith.addi ... : i32\n...\n%b = ▶arith.negf %c : i32",
    "scf.for ... {\n  %b = ▶arith.negf %c : i32\n}",
    "elsewhere.loop {\n  %b = ▶arith.negf %c : i32\n}",
    "func.func @f() -> i32 {\n  return ▶%missing : i32\n}",
    "func.func @f(%a: i32) {\n  ▶%a = arith.constant 0 : i32\n  return\n}",
    "%sum = arith.addi %a,▶\u{A0}%b : i32",
    "tensor<4x▶f31>",
];

/// None can be decided, for the reason after it.
const UNDECIDED: &[(&str, &str)] = &[
    ("%a = arith.addi %b, ... : i32", "elided"),
    ("%a = arith.addi %b,\n  ... : i32", "elided"),
    (
        "!t = i8\n!t = f32\n%a = arith.addf %b, %b : !t\n%c = arith.addi %d, %d : !t",
        "`!t` has several definitions",
    ),
    ("...", "elided"),
    ("%a = elsewhere.op %b", "dialect `elsewhere` not found"),
    ("\"elsewhere.op\"() : () -> ()", "dialect `elsewhere` not found"),
    ("op ::= `farm.sow` ssa-use", "it is a grammar"),
    ("// This is not allowed:\n%a = arith.addi %b, %b : f32", "a comment says"),
];

fn judge_all(args: &[&str]) {
    let report = |examples: Vec<String>| {
        let fences: Vec<_> = examples.iter().map(|it| format!("\n{it}")).collect();
        Report::of_page(&borrowed(&fences), args)
    };
    let good = report(GOOD.iter().map(|it| it.to_string()).collect());
    assert_eq!((good.findings(), good.examples().len()), (vec![], GOOD.len()));
    for (example, verdict) in GOOD.iter().zip(good.examples()) {
        assert_eq!(verdict["verdict"], "ok", "{example}\n{verdict}");
    }

    let bad = report(BAD.iter().map(|it| it.replace('▶', "")).collect());
    assert_eq!(bad.verdicts(), ["broken"; BAD.len()], "{}", bad.run.stdout);
    for ((example, verdict), error) in BAD.iter().zip(bad.examples()).zip(bad.errors()) {
        let before = example.split('▶').next().unwrap();
        let line = verdict["line"].as_u64().unwrap() + before.split('\n').count() as u64;
        let column = before.rsplit('\n').next().unwrap().chars().count() as u64 + 1;
        assert_eq!(error["line"], line, "{example}\n{error}");
        // A shape and its element type are one token to us.
        assert!(error["column"] == column || example.starts_with("tensor"), "{example}\n{error}");
    }
    assert!(bad.findings().iter().any(|it| it.contains("a non-breaking space (U+00A0)")));

    let undecided = report(UNDECIDED.iter().map(|it| it.0.to_owned()).collect());
    assert_eq!(undecided.verdicts(), ["unchecked"; UNDECIDED.len()], "{}", undecided.run.stdout);
    for ((_, reason), verdict) in UNDECIDED.iter().zip(undecided.examples()) {
        assert!(text(&verdict["reason"]).starts_with(reason), "{verdict}");
    }
}

#[test]
fn the_embedded_engine_completes_fragments() {
    judge_all(&[]);
}

#[test]
fn mlir_opt_agrees() {
    let Some(flags) = mlir_opt() else { return };
    judge_all(&borrowed(&flags));
}

#[test]
fn a_tool_types_the_values_of_ops_that_only_it_can_parse() {
    let Some(flags) = mlir_opt() else { return };
    let load =
        "\n%0 = spirv.Load \"Function\" %pointer : f32\nspirv.Store \"Function\" %to, %0 : f32";
    let mismatched = "\n%0 = spirv.MatrixTimesMatrix %a, %b : !spirv.matrix<2 x vector<2xf32>>, \
        !spirv.matrix<3 x vector<2xf32>> -> !spirv.matrix<2 x vector<2xf32>>";
    let nested = "\nfunc.func @f(%a: !smt.bv<4>) {\n%0 = smt.bv.repeat 2 times %a : !smt.bv<4>\n\
        %1 = smt.bv.not %0 : !smt.bv<8>\nreturn\n}";
    let report = Report::of_page(&[load, mismatched, nested], &borrowed(&flags));
    assert_eq!(report.verdicts(), ["complete", "broken", "complete"]);
}

const ORCHARD: &str = r#"
def Row : Op<Farm, "row", [NoTerminator, SingleBlock]> {
  let regions = (region AnyRegion:$body);
}
def Prune : Op<Farm, "prune", [HasParent<"Row">]> {
  let description = [{
    ```
    prune ::= `farm.prune` value
    ```
    ```
    farm.prune %tree : i32
    ```
    ```mlir
    farm.purne %tree : i32
    ```
    ```mlir ignore
    farm.prune <a tree>
    ```
    ```mlir
    farm.graft %tree onto %stock
    ```
    ```mlir
    farm.spray
    ```
  }];
  let arguments = (ins AnyInteger:$tree);
  let assemblyFormat = "$tree `:` type($tree) attr-dict";
}
def Graft : Op<Farm, "graft"> { let hasCustomAssemblyFormat = 1; }
def Spray : Op<Farm, "spray"> { let assemblyFormat = "attr-dict"; let hasVerifier = 1; }
"#;

#[test]
fn a_dialect_is_judged_by_its_definitions() {
    let sandbox = Sandbox::new();
    sandbox.write("Farm.td", farm(&[]) + ORCHARD);
    let report = Report::of(&sandbox, &["Farm.td"]);
    assert_eq!(report.verdicts(), ["complete", "broken", "ignored", "unchecked", "ok"]);
    let first = &report.examples()[0];
    assert_eq!(
        (text(&first["item"]), &first["index"], &first["line"]),
        ("farm.prune", &2.into(), &12.into())
    );
    assert!(report.findings()[0].starts_with("broken-example 16:5 "), "{:?}", report.findings());

    let run = sandbox.run(&["check", "Farm.td", "--verbose"]);
    assert_eq!(run.status, 1);
    assert!(run.stdout.contains("will write `farm.prune` for `farm.purne`"), "{run:?}");
    assert!(run.stdout.contains("unchecked: Farm.td:21: `farm.prune`, block 5: "), "{run:?}");
    assert!(
        run.stdout.contains("; 5 examples: 2 ok (1 complete), 1 broken, 1 unchecked, 1 ignored"),
        "{run:?}"
    );
}

#[test]
fn a_misspelt_fence_word_is_an_error_with_a_fix() {
    let sandbox = Sandbox::new();
    sandbox.write("page.md", "```mlir ingore\nnot MLIR\n```\n");
    assert_eq!(
        Report::of(&sandbox, &["page.md"]).findings(),
        ["unknown-fence-word 1:9 `ingore` is not a fence word"]
    );
    assert_eq!(sandbox.run(&["check", "page.md", "--fix"]).status, 0);
    assert_eq!(sandbox.read("page.md"), "```mlir ignore\nnot MLIR\n```\n");
}

#[test]
fn one_fault_is_found_among_thousands_of_unreadable_statements() {
    let many = "elsewhere.op %a\n".repeat(3000);
    let flat = format!("\n{many}%b = arith.negf %c : i32");
    let nested = format!("\nfunc.func @f() {{\n{many}%b = arith.negf %c : i32\n}}");
    assert_eq!(Report::of_page(&[&flat, &nested], &[]).verdicts(), ["broken", "broken"]);
}

#[test]
fn no_damage_to_an_example_upsets_the_check() {
    let mut random = fastrand::Rng::with_seed(4);
    let pieces =
        ["{", "}", "(", ")", "<", "...", "\n", "%a", "^b:", "#m", "= ", ":", "\"", "é", "//", ","];
    let damaged = |example: &&str| {
        let mut text = example.replace('▶', "");
        for _ in 0..random.usize(1..4) {
            let at = text.floor_char_boundary(random.usize(..=text.len()));
            let end = text.floor_char_boundary(at + random.usize(..6));
            text.replace_range(at..end, pieces[random.usize(..pieces.len())]);
        }
        let words = ["", "", "invalid", "run", "after=canonicalize", "invalid under=canonicalize"];
        format!("{}\n{text}", words[random.usize(..words.len())])
    };
    let fences: Vec<_> = GOOD.iter().chain(BAD).cycle().take(3000).map(damaged).collect();
    let report = Report::of_page(&borrowed(&fences), &["--opt", "embedded"]);
    assert_eq!((report.run.status, report.examples().len()), (1, fences.len()));
}

#[test]
fn dialects_of_one_name_each_judge_their_own_examples() {
    let chapter = |op: &str| farm(&[(op, &format!("```mlir\n\"farm.{op}\"() : () -> ()\n```"))]);
    let sandbox = Sandbox::new();
    sandbox.write("one/Farm.td", chapter("sow")).write("two/Farm.td", chapter("reap"));
    assert_eq!(Report::of(&sandbox, &["."]).verdicts(), ["complete"; 2]);
}

#[test]
fn an_example_past_a_limit_is_refused_with_the_remedy() {
    let deep = format!("\n{}{}", "module {\n".repeat(10_000), "}\n".repeat(10_000));
    let doubling = (1..60).map(|n| format!("\n#a{n} = [#a{0}, #a{0}]", n - 1));
    let report =
        Report::of_page(&[&deep, &format!("\n#a0 = 1{}", doubling.collect::<String>())], &[]);
    assert_eq!((report.rules(), report.verdicts()), (vec!["limit"; 2], vec!["unchecked"; 2]));
    assert!(report.errors().all(|error| text(&error["help"]).contains("OPBOOK_LIMITS")));
}

#[test]
fn a_bare_name_on_a_page_means_what_the_op_around_it_says() {
    let definitions = r#"
        include "mlir/IR/OpBase.td"
        include "mlir/IR/OpAsmInterface.td"
        def Farm : Dialect { let name = "farm"; }
        class Holder<string name> : Op<Farm, name, [OpAsmOpInterface]> {
          let regions = (region AnyRegion:$body);
          let assemblyFormat = "$body attr-dict";
          let extraClassDeclaration = [{
            static ::llvm::StringRef getDefaultDialect() { return "farm"; }
          }];
        }
        def Plan : Holder<"plan">;
        def Field : Holder<"field">;
        def Call : Op<Farm, "call"> {
          let arguments = (ins FlatSymbolRefAttr:$vet);
          let results = (outs AnyType:$bill);
          let assemblyFormat = "$vet attr-dict `:` functional-type(operands, results)";
        }
        def Rest : Op<Farm, "rest", [Terminator]> { let assemblyFormat = "attr-dict"; }
    "#;
    let example = "\nfarm.plan {\nfield {\n%0 = call @vet : () -> i32\nrest\n}\nrest\n}";
    let sandbox = Sandbox::new();
    sandbox.write("Farm.td", definitions).write("page.md", page(&[example]));
    assert_eq!(Report::of(&sandbox, &["Farm.td", "page.md"]).verdicts(), ["complete"]);
}

#[test]
fn a_bare_name_in_an_unknown_op_is_not_held_to_funcs_syntax() {
    let fences = [
        "\nkiln.entry @fire(%a: i32) {\n  return %a : brick<4>\n}",
        "\nfunc.func @fire(%a: i32) {\n  return %a : brick<4>\n}",
    ];
    assert_eq!(Report::of_page(&fences, &[]).verdicts(), ["unchecked", "broken"]);
}
