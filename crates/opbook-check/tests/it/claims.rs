//! The rules that hold what the prose claims against the definitions.

use opbook_source::{Safety, Severity};

use crate::{Found, check, sow};

fn described(fields: &str, text: &str) -> String {
    sow(&format!("{fields}\nlet description = [{{\n  {}\n}}];", text.replace('\n', "\n  ")))
}

fn assert_finds(rule: &str, (others, fields): (&str, &str), cases: &[(&str, &[&str])]) {
    for (text, expected) in cases {
        let found = check(rule, &format!("{others}\n{}", described(fields, text)));
        assert_eq!(found.pointed(), *expected, "{text}");
    }
}

fn messages(found: &Found) -> Vec<&str> {
    found.findings.iter().map(|it| it.message.as_str()).collect()
}

const PASSES: &str = r#"
include "mlir/Pass/PassBase.td"
def Fuse : Pass<"farm-fuse-stones"> { let options = [Option<"depth", "max-depth", "int", "2", "How deep">]; }
def ReapAll : Farm_Op<"reap_all">;
def ReapRow : Farm_Op<"reap_one_row">;"#;

#[test]
fn names_that_do_not_exist() {
    assert_finds(
        "unknown-name",
        (PASSES, ""),
        &[
            ("Puts what `farm.raep` made into a `!farm.sack`.", &["farm.raep", "!farm.sack"]),
            (
                "Becomes a `farm.plus` op, after `--farm-fuse-stonse`.",
                &["farm.plus", "farm-fuse-stonse"],
            ),
            (
                "Like farm.reaponerow or `farm.reap_two_row`.",
                &["farm.reaponerow", "farm.reap_two_row"],
            ),
            (
                "Run `--farm-fuse-stones=max-dept=1` or `farm-fuse-stones{wet}`.",
                &["max-dept", "wet"],
            ),
            ("Run `--farm-fuse-stones=\"max-depth=1\"`, `--farm-fuse-all` or -farm-dry.", &[]),
            ("It is lowered to a `farm.dig`. See `farm.nn.pad`.", &["farm.dig"]),
            ("The `farm.reaped` attribute, `farm.reap_*` ops, farm.reaps and `farm.h`.", &[]),
            ("A `farm.plough` op would help; `farm.size` is how large `other.thing` is.", &[]),
        ],
    );
    let found = check(
        "unknown-name",
        &format!("{PASSES}{}", described("", "`farm.raep`, `farm.reap_two_row`")),
    );
    let safeties: Vec<_> =
        found.findings.iter().flat_map(|it| &it.fix).map(|it| it.safety).collect();
    assert_eq!(safeties, [Safety::Safe, Safety::Unsafe]);
    assert!(found.fixed().contains("`farm.reap`, `farm.reap_one_row`"));
}

#[test]
fn an_op_that_llvm_lacks() {
    let Some(llvm) = opbook_testkit::llvm(22) else { return };
    let text = described("", "It becomes an `arith.plus` op, or an `arith.addi` op.");
    assert_eq!(
        crate::check_in(vec![llvm.include()], "unknown-name", &text).pointed(),
        ["arith.plus"]
    );
}

#[test]
fn claims_about_arguments() {
    let fields = r#"let arguments = (ins F32:$speed, DefaultValuedAttr<I32Attr, "3">:$turns,
        OptionalAttr<I32Attr>:$depth, DefaultValuedAttr<Farm_SeasonAttr, "Season::Spring">:$season,
        DefaultValuedAttr<I32Attr, "-1">:$rows, DefaultValuedAttr<I32Attr, "0">:$gap);"#;
    assert_finds(
        "wrong-claim",
        ("", fields),
        &[
            (
                "The optional `speed` says how fast. The `turns` operand defaults to 7.",
                &["optional", "operand", "7"],
            ),
            (
                "The attribute `speed` is optional. `depth` is required.",
                &["attribute", "optional", "required"],
            ),
            ("- `season`: when to sow. The default is `autumn`.", &["autumn"]),
            (
                "The result of this op is a field. This op has a single region.",
                &["result", "region"],
            ),
            ("The `speed` operand and the optional `depth` attribute; `turns` (default: 3).", &[]),
            (
                "`rows` defaults to 8. `turns` defaults to 2 for rye. `depth` is required if it is dry.",
                &[],
            ),
            ("`gap` defaults to 4.", &["4"]),
            ("`gap` defaults to 4. That is what 0 stands for.", &[]),
            ("The `speed` attribute of the parent. With `turns`, the default is 5.", &[]),
            ("The result of this op is stored in the barn, in a memory region.", &[]),
        ],
    );
}

#[test]
fn the_default_of_an_option() {
    let pass = |option: &str, help: &str| {
        format!(
            r#"include "mlir/Pass/PassBase.td"
            def P : Pass<"plan"> {{
              let description = "The option `preheat` (default: `false`) warms the chamber.";
              let options = [Option<"p", "{option}", "bool", "true", "{help}">];
            }}"#
        )
    };
    let found = check("wrong-claim", &pass("preheat", "Warm it first. Off by default."));
    assert_eq!(found.pointed(), ["false", "Off"]);
    assert_eq!(found.findings[0].message, "the default of `preheat` is `true`, not `false`");
    assert_eq!(
        check("wrong-claim", &pass("no-preheat", "Stay cold. Off by default.")).findings,
        []
    );
}

#[test]
fn grammars() {
    let fields = r#"let arguments = (ins F32:$from, F32:$onto, OptionalAttr<Farm_SeasonAttr>:$season);
        let assemblyFormat = "$from `to` $onto (`in` $season^)? attr-dict";"#;
    let example = "\n```\n```mlir\nfarm.sow %a to %b\n```";
    assert_finds(
        "wrong-grammar",
        ("", fields),
        &[
            ("```\nsow-op ::= `farm.reap` ssa-use `into` ssa-use\n```", &["farm.reap", "into"]),
            ("```\nsow-op ::= `farm.sow` ssa-use `,` ssa-use\n```", &["sow-op"]),
            (
                "```\nop ::= `farm.sow` a `to` b (`in` s)?\ns ::= `spring` | `Summer`\n```",
                &["Summer"],
            ),
            (&format!("```\nop ::= `farm.sow` ssa-use `,` `to` ssa-use{example}"), &["op"]),
            (&format!("```\nop ::= `farm.sow` ssa-use `to` target (`in` `spring`)?{example}"), &[]),
            ("```\nseason ::= `wet` | `dry`\n```", &[]),
        ],
    );
}

#[test]
fn tables_of_types() {
    let fields = "let arguments = (ins TensorOf<[I8]>:$input);\nlet results = (outs TensorOf<[I16]>:$output);";
    let table = "| `input` | `output` |\n|---|---|\n| i8 | i16 |\n| f32 | i16 |\n| int8 | int64 |";
    assert_finds(
        "wrong-table",
        ("", fields),
        &[
            (table, &["f32", "int64"]),
            (&format!("These are not supported:\n\n{table}"), &[]),
            ("| Input | Works |\n|-|-|\n| i8 | yes |\n| f32 | no |", &[]),
            ("Element types: `i8`, `fp16`.", &["fp16"]),
        ],
    );
}

#[test]
fn a_table_is_held_to_the_traits_and_its_omissions_are_a_note() {
    let table = r#"{
      let arguments = (ins AnyTensor:$input);
      let results = (outs AnyTensor:$output);
      let description = [{
        | Input | Output |
        |---|---|
        | i8 | i8 |
        | f32 | i16 |
        | i16 | f32 |
      }];
    }"#;
    let op = format!(
        "def Sift : Op<Farm_Dialect, \"sift\", [SameOperandsAndResultElementType]> {table}"
    );
    let found = check("wrong-table", &op);
    assert_eq!(found.pointed(), ["| Input | Output |", "| f32 | i16 |", "| i16 | f32 |"]);
    assert_eq!(found.findings[0].severity, Severity::Note);
    assert_eq!(
        found.findings[0].notes,
        ["`input` = `f32`, `output` = `f32`", "`input` = `i16`, `output` = `i16`"]
    );
}

#[test]
fn a_row_is_excused_by_an_attribute_that_follows_the_types_whatever_its_name() {
    let refused = |traits: &str, attribute: &str| {
        let op = format!(
            r#"def Sift : Op<Farm_Dialect, "sift", [{traits}]> {{
              let arguments = (ins AnyTensor:$input, {attribute});
              let results = (outs AnyTensor:$output);
              let description = [{{
                | Input | Output |
                |---|---|
                | i64 | i64 |
                | f32 | i16 |
              }}];
            }}"#
        );
        check("wrong-table", &op).findings.iter().any(|it| it.severity != Severity::Note)
    };
    // The first is a word of the verifier's message.
    for name in ["element", "mesh"] {
        assert!(refused("SameOperandsAndResultElementType", &format!("I32Attr:${name}")), "{name}");
    }
    assert!(!refused(r#"AllElementTypesMatch<["input", "mesh"]>"#, "I64ElementsAttr:$mesh"));
}

#[test]
fn restrictions_hold_for_their_own_op_and_are_tested() {
    let ops = |restriction: &str| {
        format!(
            r#"defvar text = [{{ `season` can be one of `spring`, `summer` or `autumn`. {restriction} }}];
            class Milling<string name, AttrConstraint limit> : Farm_Op<name> {{
              let description = text;
              let arguments = (ins ConfinedAttr<Farm_SeasonAttr, [limit]>:$season);
            }}
            def Wet : Milling<"wet", IntMaxValue<1>>;
            def Dry : Milling<"dry", IntMinValue<1>>;"#
        )
    };
    let right = ops("Wet milling must not use `autumn`; dry milling must not use `spring`.");
    assert_eq!(check("rejected-value", &right).findings, []);
    let joined = ops("Wet milling cannot have `spring`, and dry milling cannot have `autumn`.");
    assert_eq!(check("rejected-value", &joined).findings.len(), 4);
    let swapped = ops("Wet milling must not use `spring`; dry milling must not use `autumn`.");
    assert_eq!(
        messages(&check("rejected-value", &swapped)),
        [
            "`farm.dry` refuses `spring` for `season`, but its description offers it",
            "`farm.wet` refuses `autumn` for `season`, but its description offers it",
            "`farm.wet` takes `spring` for `season`, but its description forbids it",
            "`farm.dry` takes `autumn` for `season`, but its description forbids it",
        ]
    );
}

#[test]
fn values_that_only_cpp_could_refuse_get_a_note() {
    let fields = "let arguments = (ins Farm_SeasonAttr:$season);\nlet hasVerifier = 1;";
    let found = check("rejected-value", &described(fields, "`season` is `spring` or `summer`."));
    let [note] = &found.findings[..] else { panic!("{:?}", found.findings) };
    assert_eq!(note.severity, Severity::Note);
    assert!(note.help.as_ref().unwrap().contains("--opt"));
}
