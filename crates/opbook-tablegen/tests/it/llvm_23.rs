//! What the language gained after LLVM 22. No oracle has it, so each program stands beside the
//! longer one that it is said to mean, which LLVM 22 reads.

use crate::{load, messages};

/// The fields of the record `d`, printed.
fn fields(text: &str) -> Vec<String> {
    assert_eq!(messages(text), [""; 0], "{text}");
    load(text, |records, _| {
        let fields = records.get("d").unwrap().fields();
        fields.map(|(name, value)| format!("{name} = {value}")).collect()
    })
}

#[test]
fn each_addition_means_what_its_longer_spelling_does() {
    let base =
        "def op; class A<string t = \"z\"> { string s = t; list<int> l = [1]; dag g = (op 1:$a); }";
    let pairs = [
        (r#"def d : A<"b"> { let append s = "c"; let prepend s = "a"; }"#, r#"def d : A<"abc">;"#),
        (r#"def d : A<?> { let append s = "c"; }"#, r#"def d : A<"c">;"#),
        (
            "class B<int n> : A { let append l = [n]; } class C<int n> : B<!add(n, 1)> { let prepend l = [n]; } def d : C<5>;",
            "def d : A { let l = [5, 1, 6]; }",
        ),
        ("def d : A { let append g = (op 2:$b); }", "def d : A { let g = (op 1:$a, 2:$b); }"),
        (
            r#"let l = [2] in let append l = [3], s = "x" in def d : A<"b"> { let append l = [4]; }"#,
            r#"def d : A<"x"> { let l = [2, 3, 4]; }"#,
        ),
        (
            r#"multiclass M { def "" : A; } foreach i = [7] in let prepend l = [i] in defm d : M;"#,
            "def d : A { let l = [7, 1]; }",
        ),
        ("def d { int append = 0; let append = 1; }", "def d { int append = 1; }"),
        ("def d { list<int> l = !sort(n, [3, -1, 2], n); }", "def d { list<int> l = [-1, 2, 3]; }"),
        (
            r#"class S<list<string> w> { list<string> l = !sort(x, w, !substr(x, 0, 1)); } def d : S<["b2", "a", "b1"]>;"#,
            r#"def d { list<string> l = ["a", "b2", "b1"]; }"#,
        ),
        (
            r#"def d { string w = !switch(2, 1: "one", 2: "two", "many"); }"#,
            r#"def d { string w = "two"; }"#,
        ),
        (
            r#"class S<string k> { list<int> l = !switch(k, "a": [1], "b": [2], []); } def d : S<"z">;"#,
            "def d { list<int> l = []; }",
        ),
    ];
    for (short, long) in pairs {
        assert_eq!(
            fields(&format!("{base} {short}")),
            fields(&format!("{base} {long}")),
            "{short}"
        );
    }
}

#[test]
fn appended_text_leads_back_to_both_lets() {
    let text = r#"class Op { string doc = "Heats."; } def d : Op { let append doc = " Slowly."; }"#;
    load(text, |records, sources| {
        let doc = records.get("d").unwrap().text("doc").unwrap();
        let pieces: Vec<_> = doc.pieces().iter().map(|piece| sources.slice(piece.span)).collect();
        assert_eq!(pieces, ["Heats.", " Slowly."]);
    });
}

#[test]
fn misuse_is_an_error_at_its_place() {
    let cases = [
        (
            "def d { int n = 1; let append n = 2; }",
            "1:31: the field `n` is `int`, but only a string, a list or a dag can be added to",
        ),
        (
            "def d { list<int> l = !sort(n, [1], [n]); }",
            "1:37: `!sort` needs a number or a string here, but this is `list<int>`",
        ),
        ("def d { int n = !switch(1, 2); }", "1:17: `!switch` needs at least one case"),
        (
            "def d { int n = !switch(1, 1: 2); }",
            "1:32: expected `,` and a case, or the default value, found `)`",
        ),
    ];
    for (text, message) in cases {
        assert_eq!(messages(text), [message]);
    }
}
