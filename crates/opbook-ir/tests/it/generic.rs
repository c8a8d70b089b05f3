//! Every builtin type and attribute, regions and blocks, against `mlir-opt`.

use opbook_ir::{Context, ErrorKind, ParseOptions};

use crate::{agrees_with_llvm, read};

fn parts(text: &str) -> Vec<String> {
    text.split("// -----\n").map(str::to_owned).collect()
}

#[test]
fn valid_text_prints_as_llvm_prints_it() {
    let parts = parts(include_str!("valid.mlir"));
    assert_eq!(agrees_with_llvm(&parts), parts.len());
}

/// Each part marks the place of its error with `▶`, and starts with the message as a comment.
#[test]
fn invalid_text_is_refused_at_the_fault() {
    let marked = parts(include_str!("invalid.mlir"));
    let texts: Vec<String> = marked.iter().map(|part| part.replace('▶', "")).collect();
    for (marked, text) in marked.iter().zip(&texts) {
        let Err(error) = read(text) else { panic!("accepted:\n{text}") };
        assert_eq!(format!("// {error}"), text.lines().next().unwrap());
        assert_eq!(Some(error.range.start), marked.find('▶'), "{marked}");
        assert!(error.certain, "{marked}");
    }
    assert_eq!(agrees_with_llvm(&texts), 0);
}

#[test]
fn characters_from_word_processors_are_named() {
    for (text, message, help) in [
        ("\"a.b\"()\u{a0}: () -> ()", "a non-breaking space (U+00A0)", "an ordinary space"),
        ("\"a.b\"() {a = “x”} : () -> ()", "a curly quote (U+201C)", "`\"`"),
        ("\"a.b\"() {a = \"x”} : () -> ()", "a curly quote (U+201D)", "`\"`"),
        ("\"a.b\"() : () -> tensor<2×f32>", "a multiplication sign (U+00D7)", "`x`"),
        ("\"a.b\"() : () → ()", "an arrow (U+2192)", "`->`"),
        ("\u{200b}\"a.b\"() : () -> ()", "an invisible character (U+200B)", "nothing"),
    ] {
        let error = read(text).unwrap_err();
        assert!(error.message.ends_with(message), "{error}");
        assert_eq!(error.help, Some(format!("replace it with {help}")));
        assert!(!text[error.range].is_ascii());
    }
}

#[test]
fn free_values_are_typed_by_their_uses() {
    let (context, options) =
        (Context::bare(), ParseOptions { free_values: true, allow_unregistered: true });
    let text = r#"module { "a.b"(%x, %y#1, %x) : (i8, f32, i8) -> () }"#;
    let module = opbook_ir::parse(&context, text, options).unwrap();
    let free = module
        .free_values
        .iter()
        .map(|it| format!("{} {} {}", it.name, it.offset, module.ir.ty(it.value)));
    assert_eq!(free.collect::<Vec<_>>(), ["%x 15 i8", "%y#1 19 f32"]);
    assert_eq!(opbook_ir::verify(&context, &module).errors, []);
}

#[test]
fn what_needs_a_missing_dialect_is_never_certain() {
    let error = read("farm.plough").unwrap_err();
    assert_eq!((error.kind, error.certain), (ErrorKind::UnknownDialect, false));

    // The dialect's own parser may well make one type of both.
    let text = r#"%0 = "a.b"() : () -> !farm.field<0x10> "a.c"(%0) : (!farm.field<16>) -> ()"#;
    let unknowns = opbook_ir::verify(&Context::bare(), &read(text).unwrap()).unknowns;
    assert!(unknowns.iter().any(|it| it.message.ends_with("are one type")), "{unknowns:?}");
}

#[test]
fn brackets_end_a_dialects_text_also_within_a_comment() {
    for sigil in ['!', '#'] {
        for body in ["<//c>", "<//>", "< //c>", "<b//c>", "<b //c>", ".b<//c>", "<\"//\">"] {
            let text = format!("\"a.b\"() {{v = {sigil}a{body}\n, w}} : () -> ()");
            let module = crate::read(&text).unwrap_or_else(|error| panic!("{text}: {error}"));
            let op = module.ir.children(module.root).next().unwrap();
            assert!(module.ir[op].attr("w").is_some(), "{text}");
            // A word is the first token after the comment.
            assert!(crate::read(&text.replace(", w", "w")).is_err(), "{text}");
        }
    }
}
