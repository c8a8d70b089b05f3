//! What is rejected, with which message and where; and what is still read afterwards.

use opbook_source::Sources;
use opbook_tablegen::{Frontend, Options};

use crate::{load, messages};

/// Programs that LLVM 22 rejects too, or crashes on.
const REJECTED: &[(&str, &str)] = &[
    ("def a; def a;", "1:12: `a` is already defined"),
    ("def a : Missing;", "1:9: there is no class `Missing`"),
    ("class A : A;", "1:11: `A` cannot inherit from itself"),
    ("class A; class B : A; def d : B, A;", "1:34: `A` is already inherited here"),
    ("class A { int x; } class A;", "1:26: `A` is already defined"),
    ("class A; def d { A a = A; }", "1:24: `A` is a class, not a value"),
    ("def d { let x = 1; }", "1:13: there is no field `x` to set"),
    ("def d { int x = \"s\"; }", "1:17: the field `x` takes `int` here, but this is `string`"),
    ("def d { int x; let x = x; }", "1:24: the field `x` is set to itself"),
    ("def d { int x; int y = x; let x = y; }", "1:31: the field `x` depends on itself"),
    ("def d { int x; int y = x; }", "1:20: the field `y` of `d` cannot be computed: it is `x`"),
    ("def d { int x = [1][3]; }", "1:13: the field `x` of `d` cannot be computed: it is `[1][3]`"),
    ("def d { bits<2> b = 9; }", "1:21: 9 does not fit in `bits<2>`"),
    ("def d { bits<2> b; let b{2} = 1; }", "1:24: `b` is `bits<2>`, and has no bit 2"),
    ("def d { int x = !div(1, 0); }", "1:17: division by zero"),
    ("def d { int x = !shl(1, 64); }", "1:17: a shift is by 0 to 63 bits, not by 64"),
    ("def d { int x = !sub(1); }", "1:17: `!sub` takes 2 operands, but has 1"),
    (
        "def d { int x = !size(1); }",
        "1:23: `!size` needs a string, a list or a dag here, but this is `int`",
    ),
    ("def d { int x = !cond(0: 1); }", "1:17: no condition of this `!cond` is true"),
    ("def d { int x = !ad(1, 2); }", "1:17: there is no operator `!ad`; did you mean `!add`?"),
    ("def d { int x = 18446744073709551616; }", "1:17: this number does not fit in 64 bits"),
    (
        "def d { list<int> l = [1, \"s\"]; }",
        "1:27: this is `string`, which does not go with `int` before it",
    ),
    (
        "def d { string s = \"a\\q\"; }",
        r#"1:22: unknown escape; a string has `\\`, `\'`, `\"`, `\t` and `\n`"#,
    ),
    (
        "def d { string s = !substr(\"abc\", 4); }",
        "1:20: `!substr` cannot start at 4 in a string of 3 bytes",
    ),
    ("def d { string s = NAME; }", "1:20: there is no record or variable `NAME`"),
    (
        "def a; def b; def d { dag x = !con((a), (b)); }",
        "1:31: `!con` cannot join the operators `a` and `b`",
    ),
    ("class A; def d { A a = !cast<A>(\"none\"); }", "1:24: there is no record `none`"),
    ("class A; def b; def d { A a = b; }", "1:31: the field `a` takes `A` here, but this is `{}`"),
    ("class A<int n>; def d : A;", "1:25: `A` needs a value for its template argument `n`"),
    ("class A<int n>; def d : A<1, 2>;", "1:30: `A` takes only 1 template arguments"),
    ("class A<int n>; def d : A<1, n = 2>;", "1:30: the argument `n` is given twice"),
    ("class A<int n> { assert n, \"zero\"; } def d : A<0>;", "1:25: assertion failed: zero"),
    ("class A; defset list<A> S = { def b; }", "1:35: `b` is no `A`"),
    ("foreach i = [1, 2] in def d;", "1:27: `d` is already defined"),
    (
        "foreach i = [1] in class A;",
        "1:20: a `class` cannot stand in a multiclass, `foreach` or `if`",
    ),
    ("def a; defvar a = 1;", "1:15: `a` is already defined"),
    ("def a {};", "1:9: no `;` follows the `}` of a record"),
    ("def\u{A0}a;", "1:4: a non-breaking space (U+00A0) stands where a plain space is needed"),
    ("/* open", "1:1: this `/*` has no `*/`"),
    ("#ifdef NEVER\ndef absent;", "1:1: missing `#endif`: the file ends inside this conditional"),
    ("#endif\n", "1:1: this `#endif` has no `#ifdef` or `#ifndef` in its file"),
    ("include \"nowhere.td\"", "1:10: cannot find the included file `nowhere.td`"),
    (
        "class L { int w; }\nlet w = 1 in {\n  def desk = L;\n}",
        "3:12: expected `:`, `{` or `;`, found `=`",
    ),
];

#[test]
fn each_mistake_has_one_located_message() {
    let wrong: Vec<_> = REJECTED
        .iter()
        .map(|(text, expected)| (text, expected, messages(text)))
        .filter(|(_, expected, got)| *got != [**expected])
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn llvm_rejects_the_same() {
    let Some(llvm) = opbook_testkit::llvm(22) else { return };
    for (text, _) in REJECTED {
        assert!(
            !opbook_testkit::run(&mut llvm.command("llvm-tblgen"), text).status.success(),
            "{text}"
        );
    }
}

#[test]
fn reading_goes_on_after_errors_without_echoes() {
    let text = r#"
class Op { string doc = "none"; bits<2> b; }
def a : Op { let doc = = "x"; let b = {1, , 0} }
def lost : Opp { let doc = "lost"; }
def c : Op { Op uses = lost; let doc = "kept" }
def d : Op { let doc = "unclosed";
def e : Op;
"#;
    let lines: Vec<_> = messages(text).iter().map(|message| message[..1].to_owned()).collect();
    assert_eq!(lines, ["3", "3", "4", "5", "7"]);
    load(text, |records, _| {
        let docs = ["a", "c", "d", "e"].map(|name| records.get(name).unwrap().str("doc").unwrap());
        assert_eq!(docs, ["none", "kept", "unclosed", "none"]);
    });
}

#[test]
fn programs_that_trouble_llvm_22_are_read() {
    let field = |text: &str, name: &str| {
        load(text, |records, _| {
            assert!(!records.has_errors(), "{text}");
            records.get("d").unwrap().get(name).unwrap().to_string()
        })
    };
    assert_eq!(field("#ifndef G\n#define G\ndef d { int x = 1; }\n#endif", "x"), "1");
    let gear = "class G<bit f> { int t = 3; bits<4> m; let m{3...2} = !cond(f : t, true : 0b01); } def d : G<true>;";
    assert_eq!(field(gear, "m"), "{ 1, 1, ?, ? }");
    let down = "class D<int n> { int l = n; list<int> s = !if(!gt(l, 0), [n] # D<!sub(n, 1)>.s, []); } def d : D<3>;";
    assert_eq!(field(down, "s"), "[3, 2, 1]");
    assert_eq!(field("def o; def p; def d { dag x = !setop((o 1), p); }", "x"), "(p 1)");
    assert_eq!(
        messages(r#"defvar s = !subst("", "a", "b");"#),
        ["1:12: `!subst` cannot replace the empty string"]
    );
}

#[test]
fn a_field_hides_an_argument_with_a_warning() {
    let text = r#"class B { string k = "field"; } class C<string k> : B { string held = k; } def c : C<"argument">;"#;
    assert_eq!(
        messages(text),
        ["1:71: this is the field `k`, which hides the template argument of that name"]
    );
    load(text, |records, _| assert_eq!(records.get("c").unwrap().str("held"), Some("field")));
}

#[test]
fn include_cycles_are_shown_unless_guarded() {
    let folder = tempfile::tempdir().unwrap();
    let errors = |guard: &str, end: &str| {
        std::fs::write(
            folder.path().join("a.td"),
            format!("\u{FEFF}{guard}include \"b.td\"\r\n{end}"),
        )
        .unwrap();
        std::fs::write(folder.path().join("b.td"), "include \"a.td\"").unwrap();
        let sources = Sources::default();
        let options = Options { include_dirs: vec![folder.path().into()], ..Options::default() };
        let mut frontend = Frontend::new(&sources);
        let records = frontend.load(sources.load(&folder.path().join("a.td")).unwrap(), &options);
        let prefix = folder.path().join("").display().to_string();
        records
            .diagnostics()
            .iter()
            .map(|error| error.message.replace(&prefix, ""))
            .collect::<Vec<_>>()
    };
    assert_eq!(errors("", ""), ["include cycle: a.td -> b.td -> a.td"]);
    assert_eq!(errors("#ifndef A\r\n#define A\r\n", "#endif\r\n"), [""; 0]);
}

#[test]
fn damaged_files_never_panic() {
    let mut random = fastrand::Rng::with_seed(1);
    for path in opbook_testkit::files(
        &std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/language"),
        "td",
    ) {
        let text = std::fs::read_to_string(path).unwrap();
        let words: Vec<_> = text.split_inclusive(|c: char| !c.is_alphanumeric()).collect();
        for _ in 0..200 {
            let mut damaged = words.clone();
            for _ in 0..random.usize(1..4) {
                damaged[random.usize(..words.len())] =
                    if random.bool() { "" } else { words[random.usize(..words.len())] };
            }
            load(&damaged.concat(), |records, sources| {
                records.write_json(&mut std::io::sink()).unwrap();
                assert!(
                    records
                        .diagnostics()
                        .iter()
                        .all(|one| !crate::located(one, sources).is_empty())
                );
            });
        }
    }
}
