//! Inputs that would never end are refused, with the limit that they went past.

use opbook_source::{Disk, Limit, Limits, Sources};
use opbook_tablegen::{Frontend, Options};

fn refusal(text: &str, limits: Limits) -> Option<String> {
    let sources = Sources::new(Disk, limits);
    let file = sources.add("test.td", text.into());
    let mut frontend = Frontend::new(&sources);
    let records = frontend.load(file, &Options::default());
    assert!(records.diagnostics().len() <= 1, "{:?}", records.diagnostics());
    records.diagnostics().first().map(|error| error.help.clone().unwrap_or(error.message.clone()))
}

fn chain(first: &str, next: impl Fn(usize) -> String, length: usize) -> String {
    (1..length).fold(format!("defvar v0 = {first};"), |text, at| {
        text + &format!("defvar v{at} = {};", next(at - 1))
    })
}

#[test]
fn runaway_programs_meet_their_limit() {
    let nested = |open: &str, close: &str| {
        format!("defvar x = {}1{};", open.repeat(10_000), close.repeat(10_000))
    };
    let programs = [
        (nested("[", "]"), Limit::Nesting),
        (nested("!add(1, ", ")"), Limit::Nesting),
        ("if 1 then ".repeat(10_000) + "def a;", Limit::Nesting),
        (format!("def a {{ {}int x; }}", "list<".repeat(10_000)), Limit::Nesting),
        (
            "class A<int n> { int v = A<!add(n, 1)>.v; } def a : A<0>;".into(),
            Limit::InstantiationDepth,
        ),
        ("class A { A next = A<>; } def a : A;".into(), Limit::InstantiationDepth),
        ("defvar x = !range(1000000000);".into(), Limit::ListSize),
        ("defvar x = !listsplat(1, 1000000000);".into(), Limit::ListSize),
        ("foreach i = 0...1000000000 in def a # i;".into(), Limit::ListSize),
        ("def a { bits<1000000000> b; }".into(), Limit::ListSize),
        (
            r#"defvar x = !listsplat(!interleave(!range(99999), ""), 99999);"#.into(),
            Limit::ListSize,
        ),
        (chain("[1]", |at| format!("[v{at}, v{at}]"), 64), Limit::ListSize),
        (chain("\"ab\"", |at| format!("!strconcat(v{at}, v{at})"), 64), Limit::StringSize),
        ("foreach i = 0...999 in foreach j = 0...9999 in def;".into(), Limit::Records),
        (
            "defvar l = !range(9999); foreach i = l in foreach j = l in foreach k = l in {}".into(),
            Limit::EvaluationSteps,
        ),
    ];
    for (text, limit) in programs {
        assert_eq!(refusal(&text, Limits::default()), Some(limit.how_to_raise()), "{text:.80}");
    }
}

#[test]
fn a_raised_limit_does_not_overflow_the_stack() {
    let mut limits = Limits::default();
    limits.set(Limit::Nesting, 20_000);
    limits.set(Limit::InstantiationDepth, 20_000);
    let nested = format!(
        "class A<int n> {{ int x = {}n{}; }} def a : A<1>;",
        "!add(1, ".repeat(10_000),
        ")".repeat(10_000)
    );
    let recursive = "class A<int n> { int v = !if(n, A<!sub(n, 1)>.v, 0); } def a : A<10000>;";
    for text in [&nested, recursive] {
        assert_eq!(refusal(text, limits.clone()), None);
    }
}

#[test]
fn a_record_with_very_many_fields_finds_each() {
    let fields: String = (1..5_000).map(|i| format!("int f{i} = !add(f{}, 1);", i - 1)).collect();
    let program = |last: usize| {
        format!(
            "class A {{ int f0 = 0; {fields} }} def a : A {{ let f600 = 1600; }}
             assert !eq(a.f4999, {last}), \"wrong\";"
        )
    };
    assert_eq!(refusal(&program(5_999), Limits::default()), None);
    assert!(refusal(&program(4_999), Limits::default()).is_some());
}
