//! What an error tells a program, apart from its message.

use std::sync::LazyLock;

use opbook_ir::{Details, ErrorKind, Expected, SlotKind, Topic, Type};

use crate::engine::Engine;

static ENGINE: LazyLock<Engine> = LazyLock::new(Engine::bundled);

/// The details of the first error in a function with that body, and the token found.
fn refusal(body: &str) -> (Details, Option<String>) {
    let text = format!("func.func @f(%i: i32, %x: f32) {{\n{body}\nreturn\n}}");
    let details = *ENGINE.read(&text).unwrap_err().details;
    let found = details.found.clone().map(|range| text[range].to_owned());
    (details, found)
}

#[test]
fn a_syntax_error_names_the_innermost_op_its_slot_and_what_could_come_next() {
    let (details, found) = refusal("%s = arith.addi %i, 1 : i32");
    assert_eq!(details.op.as_deref(), Some("arith.addi"));
    assert_eq!(details.slot, Some(SlotKind::Operand.at(1)));
    assert_eq!((details.expected, found), (vec![Expected::Value], Some("1".into())));

    let (details, found) = refusal("%s = arith.addi %i, %i overflo<nsw> : i32");
    assert_eq!(details.expected, [Expected::Token(":".into())]);
    assert_eq!((details.optional, found), (vec!["overflow".into()], Some("overflo".into())));

    let (details, _) = refusal("%s = arith.cmpi sltt, %i, %i : i32");
    assert!(details.expected.contains(&Expected::Token("uge".into())));
    assert_eq!(details.suggestion.as_deref(), Some("slt"));
}

#[test]
fn a_wrong_type_is_named_with_its_slot() {
    let (details, _) = refusal("%s = arith.addi %i, %i : i64");
    assert_eq!(details.types, [Type::int(64), Type::int(32)]);

    let (details, _) = refusal("%s = arith.negf %i : i32");
    assert_eq!(details.slot, Some(SlotKind::Operand.at(0)));
    assert_eq!((details.topic, details.types), (Some(Topic::Type), vec![Type::int(32)]));
}

#[test]
fn a_native_verifier_names_a_terminator_that_the_text_leaves_out() {
    let (details, _) = refusal("%c = arith.constant true\n%r = scf.if %c -> i32 {} else {}");
    assert_eq!((details.op.as_deref(), details.topic), (Some("scf.yield"), Some(Topic::Region)));
}

#[test]
fn a_property_that_the_op_lacks_is_a_warning() {
    let text = r#"%c = "arith.constant"() <{value = 1 : i32, valeu = 2}> : () -> i32"#;
    let report = opbook_ir::verify(&ENGINE.context, &ENGINE.valid(text));
    let [warning] = &report.warnings[..] else { panic!("{report:?}") };
    assert_eq!((warning.kind, &text[warning.range.clone()]), (ErrorKind::UnknownProperty, "valeu"));
    assert_eq!(warning.details.suggestion.as_deref(), Some("value"));
}

#[test]
fn a_hint_names_only_what_exists() {
    let help = |body: &str| {
        ENGINE.read(&format!("func.func @f(%x: f32) {{\n{body}\nfunc.return\n}}")).unwrap_err().help
    };
    assert_eq!(help("%m = alloc() : memref<3xf32>"), None);
    assert_eq!(help("%s = arith.addf %x, %x :"), None);
    assert_eq!(help("%s = arith.adf %x, %x : f32").unwrap(), "did you mean `arith.addf`?");
    assert_eq!(help("%s = arith.addf %x, %x : llvm.ptr").unwrap(), "did you mean `!llvm.ptr`?");
    assert_eq!(help("%s = llvm.constant(1) : i64").unwrap(), "did you mean `llvm.mlir.constant`?");
}

#[test]
fn the_syntax_in_a_note_shows_no_directive() {
    let note = ENGINE.read("%s = tensor.extract_slice %t").unwrap_err().note.unwrap();
    assert!(note.contains("%source ‹offsets› ‹sizes› ‹strides›"), "{note}");
}
