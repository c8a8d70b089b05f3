//! `opbook diff`, and the model that `opbook doc --format json` stores for it.

use std::collections::BTreeSet;
use std::process::Command;

use serde_json::Value;

use crate::sandbox::{Run, Sandbox};

const HEAD: &str = r#"include "mlir/IR/OpBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
include "mlir/Pass/PassBase.td"
def Farm : Dialect { let name = "farm"; let cppNamespace = "::farm"; let useDefaultTypePrinterParser = 1; }
class FarmOp<string name, dag takes, list<Trait> traits = []> : Op<Farm, name, traits> { let arguments = takes; }
"#;

const SOW: &str = r#"def SowOp : FarmOp<"sow", (ins F32:$seed, Index:$rows)> {
  let summary = "Sows";
  let description = [{
    Puts `seed` into <b>rows</b>.

    ```mlir
    farm.sow %seed in %rows
    ```
  }];
  let assemblyFormat = "$seed `in` $rows attr-dict";
}
"#;

/// A model of format 1, as the first release that wrote any did. Later releases must read it.
const STORED: &str = include_str!("../fixtures/model-1.json");

fn farm(definitions: &str) -> String {
    format!("{HEAD}{definitions}")
}

fn changes(run: Run) -> Vec<Value> {
    assert_eq!(run.status, 0, "{run:?}");
    let json: Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!(json["version"], 1);
    json["changes"].as_array().unwrap().clone()
}

fn between(old: &str, new: &str) -> Vec<Value> {
    let sandbox = Sandbox::new();
    sandbox.write("old.td", farm(old)).write("new.td", farm(new));
    changes(sandbox.run(&["diff", "old.td", "new.td", "--format", "json"]))
}

fn headline(change: &Value) -> String {
    let fields = ["change", "kind", "was", "item", "impact"].map(|name| change[name].as_str());
    fields.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn headlines(changes: &[Value]) -> Vec<String> {
    changes.iter().map(headline).collect()
}

fn texts(change: &Value) -> Vec<&str> {
    change["details"].as_array().unwrap().iter().map(|it| it["text"].as_str().unwrap()).collect()
}

#[test]
fn each_change_to_an_argument_is_told_with_its_impact() {
    let cases = [
        (
            "I32:$a",
            "I32:$a, I32:$b",
            "breaks",
            "new required operand `b`: “32-bit signless integer”",
        ),
        ("I32:$a", "I32:$a, Optional<F32>:$b", "none", "new optional operand `b`: “32-bit float”"),
        ("I32:$a, F32:$b", "I32:$a", "breaks", "operand `b` was removed"),
        ("I32:$a", "I32:$b", "none", "operand `a` was renamed to `b`"),
        ("StrAttr:$a", "StrAttr:$b", "breaks", "attribute `a` was renamed to `b`"),
        ("Optional<I32>:$a", "I32:$a", "breaks", "operand `a` is now required"),
        ("I32:$a", "Variadic<I32>:$a", "none", "operand `a` is now variadic"),
        (
            "I32Attr:$a",
            "I32:$a",
            "breaks",
            "attribute `a` is now an operand: “32-bit signless integer”",
        ),
        ("I32:$a, F32:$b", "F32:$b, I32:$a", "breaks", "the operands are now in the order `b, a`"),
        (
            "I32:$a",
            "AnyInteger:$a",
            "none",
            "operand `a` is now “integer”, not “32-bit signless integer”: it now also takes `i64`",
        ),
        (
            r#"AnyTypeOf<[I32, I<7>], "crop">:$a"#,
            r#"AnyTypeOf<[I32], "crop">:$a"#,
            "breaks",
            "operand `a` no longer takes `i7`",
        ),
        (
            r#"AnyTypeOf<[I32], "crop">:$a"#,
            r#"AnyTypeOf<[F16, I32], "crop">:$a"#,
            "none",
            "operand `a` now also takes `f16`",
        ),
        (
            r#"Type<CPred<"f($_self)">, "crop">:$a"#,
            r#"Type<CPred<"g($_self)">, "crop">:$a"#,
            "possible",
            "operand `a` has another C++ condition",
        ),
        (
            r#"DefaultValuedAttr<I32Attr, "1">:$a"#,
            r#"DefaultValuedAttr<I32Attr, "2">:$a"#,
            "none",
            "the default of `a` is now `2`, not `1`",
        ),
    ];
    let op = |index: usize, takes: &str| {
        format!("def O{index} : FarmOp<\"o{index:02}\", (ins {takes})>;\n")
    };
    let old: String = cases.iter().enumerate().map(|(index, case)| op(index, case.0)).collect();
    let new: String = cases.iter().enumerate().map(|(index, case)| op(index, case.1)).collect();
    let found = between(&old, &new);
    let told: Vec<_> =
        found.iter().map(|it| (it["impact"].as_str().unwrap(), texts(it).join("; "))).collect();
    assert_eq!(told, cases.map(|(_, _, impact, text)| (impact, text.to_owned())));
    assert!(found.iter().all(|it| it["breaking"] == (it["impact"] != "none")));
}

#[test]
fn wording_order_and_tablegen_structure_are_no_change() {
    let old = r#"
        def Seed : TypeDef<Farm, "Seed"> { let mnemonic = "seed"; }
        def A : FarmOp<"a", (ins AnyTypeOf<[I32, F32]>:$x, Seed:$s, I32Attr:$p, StrAttr:$q), [Pure, Commutative]> {
          let summary = "Old words";
          let assemblyFormat = "$x `,` $s attr-dict `:` type($x)";
        }
        def B : FarmOp<"b", (ins Type<CPred<"$_self.isa<::mlir::IndexType>()">, "an index">:$x)>;"#;
    let new = r#"
        def Renamed_Seed : TypeDef<Farm, "Kernel"> { let mnemonic = "seed"; }
        multiclass Make { def "" : FarmOp<"b", (ins Type<CPred<"::llvm::isa<IndexType>($_self)">, "a position">:$x)>; }
        defm Made : Make;
        def Crop : AnyTypeOf<[F32, I32], "a crop">;
        def Farm_AOp : FarmOp<"a", (ins StrAttr:$q, Arg<Crop, "it">:$x, Renamed_Seed:$s, I32Attr:$p), [Commutative, Pure]> {
          let summary = "New words";
          let assemblyFormat = [{
            $x `` `,` $s
            attr-dict `:` type( $x )
          }];
        }"#;
    assert_eq!(headlines(&between(old, new)), [""; 0]);
}

#[test]
fn definitions_of_every_kind_are_added_removed_renamed_and_changed() {
    let old = r#"
        def Till : FarmOp<"till", (ins I32:$a)>;
        def Weed : FarmOp<"weed", (ins I32:$a)> { let summary = "Weeds"; }
        def Hoe : FarmOp<"hoe", (ins UnitAttr:$deep)> { let assemblyFormat = "attr-dict"; }
        def Seed : TypeDef<Farm, "Seed"> { let mnemonic = "seed"; }
        def Soil : I32EnumAttr<"Soil", "", [I32EnumAttrCase<"clay", 0>, I32EnumAttrCase<"sand", 1>]>;
        def Grows : OpInterface<"Grows"> { let methods = [InterfaceMethod<"", "int", "days">]; }
        def Water : Pass<"water"> { let options = [Option<"l", "litres", "int", "1", "How much">, Option<"h", "hot", "bool", "", "Warm">]; }"#;
    let new = r#"
        def Till : FarmOp<"plough", (ins I32:$a)>;
        def Reap : FarmOp<"reap", (ins I32:$a)> { let summary = "Reaps"; }
        def Hoe : FarmOp<"hoe", (ins UnitAttr:$deep), [Commutative]> { let assemblyFormat = "(`deep` $deep^)? attr-dict"; }
        def Seed : TypeDef<Farm, "Seed"> { let mnemonic = "seed"; let parameters = (ins "int":$size); let assemblyFormat = "`<` $size `>`"; }
        def Soil : I32EnumAttr<"Soil", "", [I32EnumAttrCase<"clay", 0>, I32EnumAttrCase<"loam", 2>]>;
        def Grows : OpInterface<"Grows"> { let methods = [InterfaceMethod<"", "long", "days">]; }
        def Water : Pass<"water"> { let options = [Option<"l", "liters", "int", "2", "How much">]; }"#;
    let found = between(old, new);
    assert_eq!(
        headlines(&found),
        [
            "changed op farm.hoe none",
            "renamed op farm.till farm.plough breaks",
            "added op farm.reap none",
            "removed op farm.weed breaks",
            "changed type !farm.seed breaks",
            "changed enum Soil breaks",
            "changed interface Grows none",
            "changed pass water breaks",
        ]
    );
    assert_eq!(texts(&found[5]), ["case `sand` was removed", "new case `loam`"]);
    assert_eq!(
        texts(&found[7]),
        [
            "option `hot` was removed",
            "option `litres` was renamed to `liters`",
            "the default of `liters` is now `2`, not `1`"
        ]
    );
}

#[test]
fn a_renamed_enum_changes_no_op_and_types_without_a_summary_go_by_their_names() {
    let definitions = |enumeration: &str, crop: &str| {
        format!(
            r#"def {enumeration} : I32EnumAttr<"{enumeration}", "{enumeration}", [I32EnumAttrCase<"clay", 0>]>;
            def Rye : TypeDef<Farm, "Rye"> {{ let mnemonic = "rye"; }}
            def Oat : TypeDef<Farm, "Oat"> {{ let mnemonic = "oat"; }}
            def A : FarmOp<"a", (ins {enumeration}:$soil, {crop}:$crop)>;"#
        )
    };
    let found =
        between(&definitions("Soil", "Rye"), &definitions("Ground", "AnyTypeOf<[Rye, Oat]>"));
    assert_eq!(headlines(&found), ["changed op farm.a none", "renamed enum Soil Ground none"]);
    assert_eq!(
        texts(&found[0]),
        ["operand `crop` is now “!farm.oat or !farm.rye”, not “!farm.rye”"]
    );
}

#[test]
fn the_ops_of_a_renamed_dialect_are_renamed() {
    let dialect = |name: &str| {
        format!(
            "def {name} : Dialect {{ let name = \"{name}\"; }} def {name}_A : Op<{name}, \"a\">;"
        )
    };
    let found = between(&dialect("barn"), &dialect("shed"));
    assert_eq!(
        headlines(&found),
        ["renamed dialect barn shed breaks", "renamed op barn.a shed.a breaks"]
    );
}

#[test]
fn a_break_is_proved_by_an_old_example_and_fails_the_run_only_on_request() {
    let sandbox = Sandbox::new();
    let reap = |ty: &str| format!("def ReapOp : FarmOp<\"reap\", (ins {ty}:$crop)>;");
    sandbox.write("old/Farm.td", farm(SOW) + &reap("I32"));
    sandbox.write("new/Farm.td", farm(&SOW.replace("`in`", "`over`")) + &reap("F32"));
    let [reap, sow] = &changes(sandbox.run(&["diff", "old", "new", "--format", "json"]))[..] else {
        panic!()
    };
    assert_eq!(headline(sow), "changed op farm.sow breaks");
    assert_eq!(sow["proof"]["example"].as_str().unwrap().trim(), "farm.sow %seed in %rows");
    assert!(sow["proof"]["error"].as_str().unwrap().contains("over"), "{sow}");

    assert_eq!(sow["proof"]["repair"], "farm.sow %seed over %rows\n");
    let renamed = between(SOW, &SOW.replace("\"sow\"", "\"plant\""));
    assert_eq!(renamed[0]["proof"]["repair"], "farm.plant %seed in %rows\n");

    // The generated example is checked here by the two definitions themselves.
    assert_eq!(reap["proof"]["generated"], true);
    sandbox.write("proof.mlir", reap["proof"]["example"].as_str().unwrap());
    let status = |side: &str| sandbox.run(&["opt", "proof.mlir", "--td", side]).status;
    assert_eq!((status("old/Farm.td"), status("new/Farm.td")), (0, 1));

    let run = sandbox.run(&["diff", "old", "new", "--deny-breaking", "--format", "markdown"]);
    assert!(
        run.status == 1
            && run.stdout.contains("### Breaking changes\n\n- Changed op `farm.reap`\n"),
        "{run:?}"
    );
    let run = sandbox.run(&["diff", "old", "old", "--deny-breaking"]);
    assert_eq!((run.status, &*run.stdout), (0, "No change from `old` to `old`\n"));
}

#[test]
fn an_example_that_breaks_through_another_op_proves_nothing() {
    let definitions = |ty: &str, traits: &str| {
        format!(
            "def A : FarmOp<\"a\", (ins {ty}:$x)>;\n\
             def B : FarmOp<\"b\", (ins), [{traits}]> {{ let description = [{{\n```mlir\n\
             \"farm.a\"(%x) : (i32) -> ()\n\"farm.b\"() : () -> ()\n```\n}}]; }}"
        )
    };
    let found = between(&definitions("I32", ""), &definitions("F32", "Pure"));
    assert_eq!(headlines(&found), ["changed op farm.a breaks", "changed op farm.b none"]);
}

#[test]
fn the_stored_model_has_verdicts_and_no_path_and_stands_for_its_sources() {
    let sandbox = Sandbox::new();
    sandbox.write("include/Farm.td", farm(SOW));
    let whole_path = sandbox.path("include").display().to_string();
    assert_eq!(sandbox.run(&["doc", &whole_path, "--format", "json", "-o", "out"]).status, 0);
    let text = sandbox.read("out/model.json");
    assert!(!text.contains("Farm.td"));
    let model: Value = serde_json::from_str(&text).unwrap();
    let sow = &model["ops"][0];
    assert_eq!(sow["operands"][0]["constraint"], "32-bit float");
    assert!(sow["description"].as_str().unwrap().starts_with("Puts `seed`"));
    assert_eq!(sow["examples"][0]["verdict"], "ok");

    sandbox.write("first.json", STORED);
    for stored in ["out/model.json", "first.json"] {
        sandbox.write("include/Farm.td", farm(SOW));
        assert_eq!(
            headlines(&changes(sandbox.run(&["diff", stored, "include", "--format", "json"]))),
            [""; 0]
        );
        sandbox.write("include/Farm.td", farm(&SOW.replace("`in`", "`over`")));
        let found = changes(sandbox.run(&["diff", stored, "include", "--format", "json"]));
        assert!(found[0]["proof"].is_object(), "{found:?}");
    }

    let run = sandbox
        .write("next.json", STORED.replace("\"version\": 1", "\"version\": 2"))
        .run(&["diff", "next.json", "include"]);
    assert!(run.status == 2 && run.stderr.contains("version 2"), "{run:?}");
    sandbox.write("out/model.json", "{\"mine\": 1}");
    assert_eq!(sandbox.run(&["doc", "include", "--format", "json", "-o", "out"]).status, 1);
    assert_eq!(sandbox.read("out/model.json"), "{\"mine\": 1}");
}

#[test]
fn a_state_that_cannot_be_read_is_not_taken_for_an_empty_one() {
    let sandbox = Sandbox::new();
    sandbox
        .write("old.td", farm(SOW))
        .write("new.td", farm(&format!("include \"Gone.td\"\n{SOW}")));
    let run = sandbox.run(&["diff", "old.td", "new.td"]);
    assert!(run.status == 1 && run.stdout.is_empty() && run.stderr.contains("Gone.td"), "{run:?}");
    assert_eq!(sandbox.run(&["diff", "old.td", "absent.td"]).status, 2);
}

#[test]
fn revisions_are_read_from_git_for_the_command_and_for_the_site() {
    let Some(git) = opbook_testkit::program("git") else { return };
    let sandbox = Sandbox::new();
    let commit = || {
        let identity = [
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.org",
            "-c",
            "commit.gpgsign=false",
        ];
        for args in [&["init", "-q"][..], &["add", "-A"], &["commit", "-qm", "Change"]] {
            let status =
                Command::new(&git).current_dir(sandbox.path("")).args(identity).args(args).status();
            assert!(status.unwrap().success());
        }
    };
    sandbox.write("include/Farm.td", farm(SOW)).write("test/Bad.td", "broken");
    commit();
    sandbox.write("include/Farm.td", farm(&SOW.replace("`in`", "`over`")));
    commit();
    sandbox
        .write("lib/Passes.td", "include \"mlir/Pass/PassBase.td\"\ndef Water : Pass<\"water\">;");
    let diff = |args: &[&str]| {
        headlines(&changes(sandbox.run(&[&["diff", "--format", "json"], args].concat())))
    };
    let (sow, water) = ("changed op farm.sow breaks", "added pass water none");
    assert_eq!(diff(&["HEAD~", "HEAD"]), [sow]);
    assert_eq!(diff(&["HEAD~", "."]), [sow, water]);
    assert_eq!(diff(&["HEAD~", ".", "lib"]), [water]);
    assert_eq!(diff(&["HEAD~", "include"]), [sow]);

    sandbox.write("opbook.toml", "[site]\nchanges-since = \"HEAD~\"");
    assert_eq!(sandbox.run(&["doc", "-o", "site"]).status, 0);
    let page = sandbox.read("site/changes.html");
    assert!(page.contains("farm.sow") && page.contains("water"), "{page}");
}

#[test]
fn between_releases_the_ops_that_come_and_go_are_those_of_mlir_tblgen() {
    let (Some(old), Some(new)) = (opbook_testkit::llvm(19), opbook_testkit::llvm(22)) else {
        return;
    };
    let [(old_file, before), (new_file, after)] = [old, new].map(|llvm| {
        let file = llvm.include().join("mlir/Dialect/Vector/IR/VectorOps.td");
        let page = Run::of(
            llvm.command("mlir-tblgen").arg("-gen-op-doc").arg(&file).arg("-I").arg(llvm.include()),
            "",
        )
        .stdout;
        let names = page.lines().filter_map(|line| line.strip_prefix("### `")?.split('`').next());
        (file.display().to_string(), names.map(str::to_owned).collect::<BTreeSet<_>>())
    });
    let mut ops = before.clone();
    let found = changes(Sandbox::new().run(&["diff", &old_file, &new_file, "--format", "json"]));
    for change in found.iter().filter(|it| it["kind"] == "op") {
        let name = change["item"].as_str().unwrap();
        match change["change"].as_str().unwrap() {
            "added" => assert!(ops.insert(name.into())),
            "removed" => assert!(ops.remove(name)),
            "renamed" => {
                assert!(ops.remove(change["was"].as_str().unwrap()) && ops.insert(name.into()))
            }
            _ => assert!(before.contains(name) && after.contains(name)),
        }
    }
    assert!(before != after && ops == after);
}

#[test]
fn tosa_from_16_to_22_reads_as_a_maintainer_would_write_it() {
    let (Some(old), Some(new)) = (opbook_testkit::llvm(16), opbook_testkit::llvm(22)) else {
        return;
    };
    let [old, new] =
        [old, new].map(|it| it.include().join("mlir/Dialect/Tosa/IR").display().to_string());
    let found = changes(Sandbox::new().run(&["diff", &old, &new, "--format", "json"]));
    let says = |op: &str, words: &[&str]| {
        let told = texts(found.iter().find(|it| it["item"] == op).unwrap());
        assert!(told.iter().any(|text| words.iter().all(|it| text.contains(it))), "{told:#?}");
    };
    says("tosa.pad", &["operand `padding` is now", "hape"]);
    says("tosa.pad", &["operand `pad_const` is now required"]);
    says("tosa.rescale", &["attribute `multiplier` is now an operand"]);
    says("tosa.rescale", &["attribute `shift` is now an operand"]);
}
