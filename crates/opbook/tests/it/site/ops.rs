//! What the page of an op, or of a pass, says.

use super::{text_of, values};
use crate::doc::FARM;
use crate::sandbox::Sandbox;

fn verdicts(page: &str) -> Vec<&str> {
    values(page, "class").into_iter().filter_map(|it| it.strip_prefix("verdict ")).collect()
}

/// The site of `FARM` and these definitions, read with LLVM 22's includes.
fn site(definitions: &str) -> Option<Sandbox> {
    let (llvm, sandbox) = (opbook_testkit::llvm(22)?, Sandbox::new());
    sandbox.write("farm.td", format!("{FARM}{definitions}"));
    let run =
        sandbox.run(&["doc", "farm.td", &format!("-I{}", llvm.include().display()), "-o", "site"]);
    assert_eq!(run.status, 0, "{run:?}");
    Some(sandbox)
}

fn assert_says(sandbox: &Sandbox, page: &str, expected: &[&str]) {
    let text = text_of(&sandbox.read(&format!("site/{page}.html")));
    for expected in expected {
        assert!(text.contains(expected), "{expected}\n{text}");
    }
}

#[test]
fn a_verdict_belongs_to_one_files_example() {
    let sandbox = Sandbox::new();
    let fence = |element: &str| format!("```mlir\n%a = arith.addi %b, %c : {element}\n```\n");
    sandbox.write("a/README.md", fence("f32")).write("b/README.md", fence("i32"));
    assert_eq!(sandbox.run(&["doc", "a/README.md", "b/README.md", "-o", "s"]).status, 0);
    assert_eq!(verdicts(&sandbox.read("s/guide/a-README.html")), ["broken"]);
    assert_eq!(verdicts(&sandbox.read("s/guide/b-README.html")), ["verified"]);

    for (folder, word) in [("v1", "in"), ("v2", "over")] {
        let op = format!(
            "def SowOp : Op<Farm, \"sow\"> {{ let assemblyFormat = \"`over` attr-dict\";\n\
             let description = [{{\n```mlir\nfarm.sow {word}\n```\n}}]; }}"
        );
        sandbox.write(&format!("{folder}/F.td"), format!("{FARM}{op}"));
    }
    assert_eq!(sandbox.run(&["doc", "v1", "v2", "-o", "t"]).status, 0);
    assert_eq!(verdicts(&sandbox.read("t/farm/op.sow.html")), ["broken"]);
    assert_eq!(verdicts(&sandbox.read("t/farm/op.sow-1.html")), ["verified"]);
}

#[test]
fn a_broken_example_shows_its_error_at_the_token() {
    let op = r#"def SowOp : Op<Farm, "sow"> {
      let arguments = (ins I32:$seed, I32:$rows);
      let assemblyFormat = "$seed `over` $rows attr-dict";
      let description = [{
        ```mlir
        // Twice.
        farm.sow %seed ovre %rows
        ```
      }];
    }"#;
    let Some(sandbox) = site(op) else { return };
    assert!(sandbox.read("site/farm/op.sow.html").contains("<mark>ovre</mark>"));
    assert_says(
        &sandbox,
        "farm/op.sow",
        &["Line 2: expected", "Mended, it reads:// Twice.\nfarm.sow %seed over %rows"],
    );
}

#[test]
fn constraints_and_defaults_read_as_mlir() {
    let op = r#"
    def Crops : TypedArrayAttrBase<CropAttr, "some crops">;
    def SowOp : Op<Farm, "sow"> {
      let arguments = (ins
        4DTensorOf<[I32, I<48>, F16, F32]>:$a,
        AnyTypeOf<[RankedTensorOf<[I8]>, RankedTensorOf<[BF16]>, NoneType]>:$b,
        VectorOfRankAndType<[1], [F32]>:$c,
        StridedMemRefOf<[Index]>:$d,
        Type<CPred<"isSoil($_self)">, "soil">:$e,
        DefaultValuedAttr<DenseI64ArrayAttr, "{ static_cast<int64_t>(1), 2 }">:$strides,
        DefaultValuedAttr<CropAttr, "{}">:$crop,
        DefaultValuedAttr<I64Attr, "pick()">:$depth,
        Crops:$rotation,
        TypeAttrOf<AnyTypeOf<[I32, F16]>>:$sum,
        ConfinedAttr<DenseI64ArrayAttr, [DenseArrayCount<2>]>:$pad);
    }"#;
    let Some(sandbox) = site(op) else { return };
    assert_says(
        &sandbox,
        "farm/op.sow",
        &[
            "tensor<?x?x?x?xT> where T is i32 | i48 | f16 | f32 in words4D tensor of 32-bit",
            "tensor<…xT> | none where T is i8 | bf16",
            "vector<Nxf32> in words",
            "memref<…xindex>, with further conditions",
            "esoil",
            "a type: i32 | f16",
            "array<i64: …> with exactly 2 elements",
            "default array<i64: 1, 2>",
            "default rye",
            "default computed in C++, by pick()",
            "A list, each one of rye, oat",
        ],
    );
}

#[test]
fn what_cpp_decides_is_said() {
    let ops = r#"
    def SowOp : Op<Farm, "sow", [DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]> {
      let arguments = (ins I32:$seed, I64Attr:$hint);
      let assemblyFormat = "$seed `` custom<Rows>(ref($seed)) `hint` `(` custom<Hint>($hint) `)` attr-dict";
    }
    def TillOp : Op<Farm, "till", [RecursiveMemoryEffects, AttrSizedOperandSegments,
                                   DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]> {
      let arguments = (ins I32:$field, Optional<I32>:$depth, Variadic<I32>:$tools);
    }
    def CountOp : Op<Farm, "count", [Pure]> {
      let arguments = (ins CropAttr:$crop, I64Attr:$rows, UnitAttr:$twice);
      let assemblyFormat = "qualified($crop) attr-dict";
    }"#;
    let Some(sandbox) = site(ops) else { return };
    assert_says(
        &sandbox,
        "farm/op.sow",
        &["%seed custom<Rows>() hint(custom<Hint>($hint))", "Effectsdeclared in C++"],
    );
    assert_says(
        &sandbox,
        "farm/op.till",
        &[
            "operandSegmentSizes = array<i32: 1, count(%depth), count(%tools)>",
            "those of the ops in its regions; more that C++ declares",
        ],
    );
    assert_says(
        &sandbox,
        "farm/op.count",
        &[
            "farm.count #farm<crop (rye | oat)>",
            "attr-dict ::= {rows = …, (twice)?}",
            "Effectsnone",
        ],
    );
    assert_says(&sandbox, "traits/trait.Pure", &["farm.count"]);
}

#[test]
fn the_directives_of_llvms_main_are_shown() {
    let op = r#"def SowOp : Op<Farm, "sow"> {
      let arguments = (ins CropAttr:$crop, OptionalAttr<I64Attr>:$rows, OptionalAttr<I64Attr>:$depth);
      let assemblyFormat = "enum($crop) oilist<`,`>(`rows` `=` $rows | `depth` `=` $depth) attr-dict";
    }"#;
    let Some(sandbox) = site(op) else { return };
    assert_says(
        &sandbox,
        "farm/op.sow",
        &["farm.sow (rye | oat) (rows = $rows | depth = $depth)… attr-dict", "joined by `,`"],
    );
}

#[test]
fn many_passes_are_grouped_and_say_what_they_run_on() {
    let pass = |name: String| format!("def : Pass<\"{name}\", \"::mlir::func::FuncOp\">;\n");
    let names = (0..5)
        .flat_map(|n| [format!("farm-weed{n}"), format!("farm-to-mill{n}"), format!("tidy{n}")]);
    let Some(sandbox) = site(&format!(
        "include \"mlir/Pass/PassBase.td\"\n{}",
        names.map(pass).collect::<String>()
    )) else {
        return;
    };
    assert_says(
        &sandbox,
        "passes/index",
        &["Generaltidy0 · on func.func", "Conversionsfarm-to-mill0", "farmfarm-weed0"],
    );
}

#[test]
fn only_confirmed_results_are_drawn_and_no_splat_is() {
    let sandbox = Sandbox::new();
    let page = |sum: &str| {
        format!(
            "```mlir run\n// %a = dense<[1, 2]>\n// %b = dense<1>\n%c = arith.addi %a, %b : tensor<2xi32>\n// %c == dense<{sum}>\n```\n"
        )
    };
    sandbox.write("true.md", page("[2, 3]")).write("false.md", page("[2, 9]"));
    assert_eq!(sandbox.run(&["doc", "true.md", "false.md", "-o", "site"]).status, 0);
    let grids = ["true", "false"]
        .map(|it| sandbox.read(&format!("site/guide/{it}.html")).matches("class=\"grid\"").count());
    assert_eq!(grids, [2, 0]);
}

#[test]
fn source_links_reach_above_the_configuration() {
    let sandbox = Sandbox::new();
    let config = "paths = [\"../include\"]\n[site]\nsource-url = \"https://code.example/main/docs/{path}#L{line}\"\n";
    sandbox.write("docs/opbook.toml", config).write("include/the farm.td", FARM);
    assert_eq!(sandbox.run(&["doc", "--config", "docs/opbook.toml", "-o", "site"]).status, 0);
    let page = sandbox.read("site/farm/index.html");
    assert!(page.contains("\"https://code.example/main/include/the%20farm.td#L5\""), "{page}");
}

#[test]
fn source_links_spare_a_vendored_copy_of_llvm() {
    let Some(llvm) = opbook_testkit::llvm(22) else { return };
    let sandbox = Sandbox::new();
    let op = "def SowOp : Op<Farm, \"sow\", [Pure]>;";
    let config = "paths = [\"farm.td\"]\n[site]\nsource-url = \"https://code.example/{path}\"\n";
    sandbox.write("opbook.toml", config).write("farm.td", format!("{FARM}{op}"));
    let run = sandbox.run(&["vendor", "third", &format!("-I{}", llvm.include().display())]);
    assert_eq!(run.status, 0, "{run:?}");
    assert_eq!(sandbox.run(&["doc", "-I", "third", "-o", "site"]).status, 0);
    assert!(sandbox.read("site/farm/op.sow.html").contains("https://code.example/farm.td"));
    let page = sandbox.read("site/interfaces/interface.MemoryEffectOpInterface.html");
    assert!(page.contains("../src/SideEffectInterfaces.td.html#L"), "{page}");
}

#[test]
fn the_health_page_rounds_down_and_links_a_finding_in_a_base_class() {
    let sandbox = Sandbox::new();
    let base = "class Base<string name> : Op<Farm, name> {\n\
                let description = [{\n```mlir\nfarm.nothing\n```\n}]; }\n";
    let ops = "def A : Base<\"a\">; def B : Base<\"b\">; def C : Op<Farm, \"c\">;";
    sandbox.write("base.inc", base).write("farm.td", format!("{FARM}include \"base.inc\"\n{ops}"));
    assert_eq!(sandbox.run(&["doc", "farm.td", "-o", "site"]).status, 0);
    let page = sandbox.read("site/farm/health.html");
    // Five marks of twelve.
    assert!(page.contains("41.6% covered") && page.contains("../src/base.inc.html#L4"), "{page}");
}
