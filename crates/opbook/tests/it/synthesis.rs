//! `opbook example`, generated examples on pages, and the rule `rejected-value`.

use opbook_testkit::Llvm;
use serde_json::Value;

use crate::sandbox::{Run, Sandbox};

const PRELUDE: &str = r#"include "mlir/IR/OpBase.td"
include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/SymbolInterfaces.td"
def Farm : Dialect { let name = "farm"; let useDefaultTypePrinterParser = 1; }
class Farm_Op<string name, list<Trait> traits = []> : Op<Farm, name, traits>;
def Silo : TypeDef<Farm, "Silo"> {
  let mnemonic = "silo";
  let parameters = (ins "unsigned":$floors, "::mlir::Type":$crop);
  let assemblyFormat = "`<` $floors `of` $crop `>`";
}
def Season : I32EnumAttr<"Season", "season", [I32EnumAttrCase<"Spring", 0, "spring">,
  I32EnumAttrCase<"Summer", 1, "summer">, I32EnumAttrCase<"Autumn", 2, "autumn">]>;
"#;

const SOW: &str = r#"
  let arguments = (ins Silo:$from, VectorOfLengthAndType<[6], [F16]>:$seeds,
                       ConfinedAttr<I32Attr, [IntMinValue<100>]>:$depth, Season:$season);
  let results = (outs AnyType:$crop);
  let assemblyFormat = "$seeds `from` $from `in` $season attr-dict `:` type($seeds) `,` qualified(type($from))";
"#;

const SOWN: &str = "\
func.func @example(%from: !farm.silo<4 of f32>, %seeds: vector<6xf16>) -> vector<6xf16> {
  %crop = farm.sow %seeds from %from in spring {depth = 100 : i32} : vector<6xf16>, !farm.silo<4 of f32>
  return %crop : vector<6xf16>
}
";

fn farm(definitions: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("Farm.td", format!("{PRELUDE}{definitions}"));
    sandbox
}

fn sow(more: &str) -> String {
    format!(
        "def SowOp : Farm_Op<\"sow\", [AllTypesMatch<[\"seeds\", \"crop\"]>]> {{{more}{SOW}}}\n"
    )
}

fn example(sandbox: &Sandbox, args: &[&str]) -> Run {
    sandbox.run(&[&["example", "--td", "Farm.td"], args].concat())
}

fn diagnostics(sandbox: &Sandbox, rule: &str, args: &[&str]) -> Vec<Value> {
    let run = sandbox.run(&[&["check", "--format", "json"], args].concat());
    let json: Value = serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{run:?}"));
    json["diagnostics"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| it["rule"] == rule && it["severity"] != "note")
        .cloned()
        .collect()
}

fn paths(llvm: &Llvm) -> [String; 2] {
    [llvm.include(), llvm.wrapper("mlir-opt")].map(|path| path.display().to_string())
}

#[test]
fn constraints_and_traits_are_met_in_custom_syntax() {
    let run = example(&farm(&sow("")), &["farm.sow"]);
    assert_eq!((run.status, &*run.stdout, &*run.stderr), (0, SOWN, ""));
}

#[test]
fn parents_terminators_successors_and_symbols_are_supplied() {
    let sandbox = farm(
        r#"
def FieldOp : Farm_Op<"field", [SingleBlockImplicitTerminator<"YieldOp">]> {
  let regions = (region SizedRegion<1>:$body);
  let results = (outs I64:$harvest);
}
def YieldOp : Farm_Op<"yield", [Terminator, HasParent<"FieldOp">]> { let arguments = (ins I64:$value); }
def RowOp : Farm_Op<"row", [HasParent<"FieldOp">]>;
def WalkOp : Farm_Op<"walk", [Terminator]> { let successors = (successor AnySuccessor:$gate); }
def BarnOp : Farm_Op<"barn", [Symbol]> { let arguments = (ins SymbolNameAttr:$sym_name); }
def StoreOp : Farm_Op<"store"> { let arguments = (ins FlatSymbolRefAttr:$barn); }
"#,
    );
    for (op, parts) in [
        ("farm.row", &["\"farm.field\"", "\"farm.row\"", "\"farm.yield\"(%value)"][..]),
        ("farm.yield", &["\"farm.field\"", "\"farm.yield\""]),
        ("farm.walk", &["\"farm.walk\"()[^bb1]", "^bb1:", "return"]),
        ("farm.store", &["sym_name = \"barn\"", "barn = @barn"]),
    ] {
        let run = example(&sandbox, &[op]);
        let places: Option<Vec<usize>> = parts.iter().map(|part| run.stdout.find(part)).collect();
        assert!(places.is_some_and(|it| it.is_sorted()), "{op}: {run:?}");
        let read = Run::of(sandbox.command().args(["opt", "--td", "Farm.td"]), &run.stdout);
        assert_eq!(read.status, 0, "{op}: {read:?}");
    }
}

#[test]
fn the_words_of_a_predicate_guide_the_guess_at_its_cpp() {
    let sandbox = farm(
        r#"def Count : Type<CPred<"::farm::isFarmIntegerType($_self)">, "a count">;
           def Barn : Type<CPred<"::llvm::isa<::farm::BarnType>($_self)">, "a barn">;
           def SowOp : Farm_Op<"sow"> { let arguments = (ins Count:$rows, Barn:$from); }
           def ReapOp : Farm_Op<"reap"> { let description = "Fills a `!farm.barn<red>`."; }"#,
    );
    // Only a dialect that parses types by hand can have one that ODS does not define.
    sandbox.write(
        "Farm.td",
        sandbox.read("Farm.td").replace("PrinterParser = 1", "PrinterParser = 0"),
    );
    let run = example(&sandbox, &["farm.sow"]);
    assert!(
        run.stdout.contains("(%rows: i32, %from: !farm.barn<red>)") && run.stderr.contains("guess"),
        "{run:?}"
    );
}

#[test]
fn a_constraint_that_cannot_be_met_is_named() {
    let sandbox = farm(
        r#"def Odd : Type<And<[I32.predicate, F32.predicate]>, "both whole and floating">;
           def SowOp : Farm_Op<"sow"> { let arguments = (ins Odd:$seed); }"#,
    );
    let run = example(&sandbox, &["farm.sow"]);
    assert_eq!((run.status, &*run.stdout), (1, ""));
    assert!(
        run.stderr.contains("must be both whole and floating") && run.stderr.contains("Farm.td:"),
        "{run:?}"
    );
    let run = example(&sandbox, &["farm.sew"]);
    assert!(run.status == 1 && run.stderr.contains("did you mean `farm.sow`?"), "{run:?}");
}

#[test]
fn every_op_of_the_example_project_gets_an_example() {
    let folder = opbook_testkit::repository().join("examples/poly/include").display().to_string();
    let run = Sandbox::new().run(&["example", "poly", "--td", &folder, "-I", &folder]);
    let source = std::fs::read_to_string(format!("{folder}/Poly/PolyOps.td")).unwrap();
    assert_eq!(run.status, 0, "{run:?}");
    assert_eq!(run.stdout.matches("// poly.").count(), source.matches("Op : Poly_Op<").count());
}

#[test]
fn an_example_is_written_once_however_the_description_is() {
    for description in [
        "",
        "\n  let description = \"Sows.\";",
        "\n  let description = [{ Sows. }];",
        "\n  let description = [{\n    Sows.\n  }];",
        "\n  let description = [{\n    Sows.\n  }] # \"More.\";",
        "\n  let description = [{}];",
    ] {
        for line_end in ["\n", "\r\n"] {
            let sandbox = Sandbox::new();
            sandbox
                .write("Farm.td", format!("{PRELUDE}{}", sow(description)).replace('\n', line_end));
            let run = example(&sandbox, &["farm.sow", "--write"]);
            assert_eq!((run.status, &*run.stdout), (0, ""), "{description}: {run:?}");
            let written = sandbox.read("Farm.td");
            let statement = SOWN.lines().nth(1).unwrap().trim();
            let lines =
                ["```mlir", statement, "```"].map(|line| format!("    {line}{line_end}")).concat();
            assert!(
                written.contains(&lines)
                    && written.contains("Sows.") == description.contains("Sows."),
                "{written}"
            );
            assert_eq!(written.matches('\n').count(), written.matches(line_end).count());
            assert_eq!(example(&sandbox, &["farm.sow", "--write"]).status, 0);
            assert_eq!(sandbox.read("Farm.td"), written);
        }
    }
}

#[test]
fn what_is_not_the_ops_own_is_never_written() {
    let definitions = r#"
class Told<string name> : Farm_Op<name> { let description = [{ Shared. }]; }
def SowOp : Told<"sow">;
foreach name = ["reap", "rake"] in def Op_#name : Farm_Op<name>;
"#;
    let sandbox = farm(definitions);
    for (op, why) in [
        ("farm.sow", "not written in its `def`"),
        ("farm.reap", "other ops too"),
        ("arith.addi", "bundled"),
    ] {
        let run = example(&sandbox, &[op, "--write"]);
        assert!(run.status == 1 && run.stderr.contains(why), "{run:?}");
    }
    assert_eq!(sandbox.read("Farm.td"), format!("{PRELUDE}{definitions}"));
}

#[test]
fn a_guess_is_never_saved() {
    let sandbox = farm(&sow("let hasVerifier = 1;"));
    let before = sandbox.read("Farm.td");
    let run = example(&sandbox, &["farm.sow", "--write"]);
    assert!(run.status == 1 && run.stderr.contains("is a guess, so it was not saved"), "{run:?}");
    assert_eq!(sandbox.read("Farm.td"), before);
}

#[test]
fn a_generated_file_is_never_edited() {
    let sandbox = Sandbox::new();
    let before =
        format!("// This file is automatically generated. Do not edit.\n{PRELUDE}{}", sow(""));
    let run = example(sandbox.write("Farm.td", &before), &["farm.sow", "--write"]);
    assert!(run.status == 1 && run.stderr.contains("generated"), "{run:?}");
    assert_eq!(sandbox.read("Farm.td"), before);
}

#[test]
fn pages_show_a_generated_example_unless_it_is_a_guess() {
    for (more, is_shown) in [
        ("", true),
        ("let hasVerifier = 1;", false),
        ("let description = [{\n```mlir ignore\n```\n}];", false),
    ] {
        let sandbox = farm(&sow(more));
        assert_eq!(sandbox.run(&["doc", "Farm.td", "-o", "md", "--format", "markdown"]).status, 0);
        let page = sandbox.read("md/farm.md");
        assert_eq!(
            page.contains(&format!("```mlir\n{SOWN}```\n\n**Verified** by opbook")),
            is_shown,
            "{page}"
        );
        let page = sandbox.run(&["show", "farm.sow", "--td", "Farm.td"]).stdout;
        assert_eq!(page.contains("Generated example"), is_shown, "{page}");
        assert_eq!(sandbox.run(&["doc", "Farm.td", "-o", "site"]).status, 0);
        let pages = opbook_testkit::files(&sandbox.path("site"), "html");
        let shows = |path| std::fs::read_to_string(path).unwrap().contains("Generated example");
        assert_eq!(pages.iter().any(shows), is_shown, "{more}");
    }
    let run = example(&farm(&sow("let hasVerifier = 1;")), &["farm.sow"]);
    assert!(run.stdout == SOWN && run.stderr.contains("is a guess"), "{run:?}");
}

#[test]
fn markdown_for_very_many_ops_gets_examples_on_request() {
    let sandbox = farm("foreach n = 0...500 in def Op#n : Farm_Op<\"op\"#n>;");
    for (when, count) in [("auto", 0), ("always", 501), ("never", 0)] {
        let run = sandbox.run(&[
            "doc",
            "Farm.td",
            "-o",
            "md",
            "--format",
            "markdown",
            "--generate-examples",
            when,
        ]);
        assert_eq!(run.stderr.contains("--generate-examples always"), when == "auto", "{run:?}");
        assert_eq!(sandbox.read("md/farm.md").matches("```mlir").count(), count, "{when}");
    }
}

#[test]
fn a_broken_example_gets_a_correct_one_as_help() {
    let sandbox = farm(&sow("let description = [{\n```mlir\n%0 = farm.sow %a to %b\n```\n}];"));
    let run = sandbox.run(&["check", "Farm.td"]);
    assert!(run.status == 1 && SOWN.lines().all(|line| run.stdout.contains(line)), "{run:?}");
}

#[test]
fn only_an_offer_of_a_refused_value_is_reported() {
    for (prose, is_reported) in [
        ("`season` can be `spring` or `autumn`.", true),
        ("If present, `season` is one of \"spring\", \"summer\" and \"autumn\".", true),
        ("The seasons:\n\n- `spring`: early\n- `autumn`: late", true),
        ("`season` can be `autumn`, but not `summer`.", true),
        ("`season` can be `spring` or `summer`.", false),
        ("`season` can be `spring`, not `autumn`.", false),
        ("`season` may be any season except `autumn`.", false),
        ("`season` can't be `autumn`.", false),
        ("These are not allowed:\n\n- `autumn`", false),
        ("A season is `spring`, `summer` or `autumn`. Here `autumn` is invalid.", false),
        ("From version 2.1, `autumn` is allowed.", false),
    ] {
        let sandbox = farm(&format!(
            "def SowOp : Farm_Op<\"sow\"> {{ let description = [{{\n{prose}\n}}];
               let arguments = (ins ConfinedAttr<Season, [IntMaxValue<1>]>:$season); }}"
        ));
        assert_eq!(
            diagnostics(&sandbox, "rejected-value", &["Farm.td"]).len(),
            usize::from(is_reported),
            "{prose}"
        );
    }
}

#[test]
fn the_memory_orders_that_llvm_promises_and_refuses_are_found() {
    let six = [
        "read acq_rel",
        "read release",
        "update acq_rel",
        "update acquire",
        "write acq_rel",
        "write acquire",
    ];
    for (release, has_tool, expected) in [
        (22, false, &six[..]),
        (22, true, &six),
        (19, true, &six),
        (16, true, &[]),
        (14, true, &six),
    ] {
        let Some(llvm) = opbook_testkit::llvm(release) else { continue };
        let [include, tool] = paths(&llvm);
        let file = format!("{include}/mlir/Dialect/OpenMP/OpenMPOps.td");
        let args = [&file, "-I", &include, "--opt", &tool];
        let pair = |finding: &Value| {
            let source = std::fs::read_to_string(finding["file"].as_str().unwrap()).unwrap();
            let [line, column] =
                ["line", "column"].map(|key| finding[key].as_u64().unwrap() as usize - 1);
            let word = source.lines().nth(line).unwrap()[column..]
                .trim_start_matches('`')
                .split('`')
                .next()
                .unwrap();
            format!(
                "{} {word}",
                finding["items"][0].as_str().unwrap().trim_start_matches("omp.atomic.")
            )
        };
        let found =
            diagnostics(&Sandbox::new(), "rejected-value", &args[..if has_tool { 5 } else { 3 }]);
        let mut pairs: Vec<String> = found.iter().map(pair).collect();
        pairs.sort();
        assert_eq!(pairs, expected, "LLVM {release}, with a tool: {has_tool}");
    }
}

#[test]
fn the_search_meets_verifiers_that_only_the_tool_has() {
    let Some(llvm) = opbook_testkit::llvm(22) else { return };
    let [include, tool] = paths(&llvm);
    let ops = [
        "vector.extract_strided_slice",
        "vector.shape_cast",
        "vector.yield",
        "spirv.FConvert",
        "spirv.Load",
    ];
    let args = [&["example", "-I", &include, "--opt", &tool], &ops[..]].concat();
    let run = Sandbox::new().run(&args);
    assert_eq!(run.status, 0, "{run:?}");
    let judged = Run::of(llvm.command("mlir-opt").arg("--split-input-file"), &run.stdout);
    assert!(judged.status == 0 && ops.iter().all(|op| judged.stdout.contains(op)), "{judged:?}");
    assert_eq!(Sandbox::new().run(&args).stdout, run.stdout);
}

#[test]
fn a_generated_example_is_no_no_op() {
    let Some(llvm) = opbook_testkit::llvm(22) else { return };
    let [include, _] = paths(&llvm);
    let shown = [
        ("tosa.conv2d", "-> tensor<1x6x6x4xf32>"),
        ("tosa.rescale", "rounding_mode"),
        ("tosa.concat", "(tensor<4xf32>, tensor<4xf32>) -> tensor<8xf32>"),
        ("tosa.transpose", "(tensor<4x8xf32>) -> tensor<8x4xf32>"),
        ("tensor.cast", "to tensor<?xf32>"),
        ("omp.terminator", "omp.parallel {"),
        ("omp.taskwait", "omp.taskwait\n"),
    ];
    let args = [&["example", "-I", &include], &shown.map(|(op, _)| op)[..]].concat();
    let run = Sandbox::new().run(&args);
    assert_eq!((run.status, &*run.stderr), (0, ""));
    let flags = ["--split-input-file", "--canonicalize"];
    let simplified = Run::of(llvm.command("mlir-opt").args(flags), &run.stdout);
    assert_eq!(simplified.status, 0, "{simplified:?}");
    for (op, text) in shown {
        assert!(run.stdout.contains(text) && simplified.stdout.contains(op), "{op}: {run:?}");
    }
}

#[test]
fn a_type_whose_syntax_is_made_up_is_not_printed() {
    let sandbox = farm(
        r#"def Cart : TypeDef<Farm, "Cart"> {
             let mnemonic = "cart";
             let parameters = (ins "unsigned":$wheels);
             let hasCustomAssemblyFormat = 1;
           }
           def PullOp : Farm_Op<"pull"> { let arguments = (ins Cart:$cart); }"#,
    );
    let run = example(&sandbox, &["farm.pull"]);
    assert_eq!((run.status, &*run.stdout), (1, ""), "{run:?}");
}
