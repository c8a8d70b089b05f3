//! A project's C++ parsers, interpreted, against the same C++ compiled.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use opbook_cpp::{Index, Program, Sources};
use opbook_ir::{Context, Error, ErrorKind, ParseOptions};
use opbook_project::{Inputs, Project, Settings};
use opbook_source::Span;

use crate::engine::{Engine, compiled_verdicts};

const HEADER: &str = include_str!("../loom/Loom.h");
const SOURCE: &str = include_str!("../loom/Loom.cpp");

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/loom")
}

struct Case {
    verdict: &'static str,
    module: String,
    words: &'static str,
}

fn module(body: &str) -> String {
    format!(
        "loom.pattern @f(%i: i32, %f: f32, %n: index, %p: i1, %y: !loom.y1, \
         %b: !loom.bolt<24xi32>, %c: !loom.card<a, b * 8>) {{ {body} loom.end }}"
    )
}

fn cases() -> impl Iterator<Item = Case> {
    let lines = include_str!("../loom/cases.txt").lines().filter(|line| !line.starts_with('#'));
    lines.filter_map(|line| line.split_once(' ')).map(|(verdict, rest)| {
        let (body, words) = rest.split_once(" => ").unwrap_or((rest, ""));
        Case { verdict, module: module(body), words }
    })
}

/// The dialect, with the bundled prelude.
fn project() -> Arc<Project> {
    let inputs = Inputs::Definitions(vec![folder().join("Loom.td")]);
    Arc::new(Project::open(Settings { inputs, ..Engine::settings(&[]) }).unwrap())
}

/// A context in which `source` is the text of `Loom.cpp`.
fn context(project: &Arc<Project>, source: &str) -> Context {
    struct Files(Index);
    impl Sources for Files {
        fn index(&self) -> &Index {
            &self.0
        }

        fn locate(&self, _: Span) -> (PathBuf, usize) {
            ("Loom.td".into(), 1)
        }
    }
    let read = |path: &Path| Some(if path == "Loom.h" { HEADER } else { source }.to_owned());
    let index = Index::new(&["Loom.h".into(), "Loom.cpp".into()], &read);
    opbook_context::context(project).with_interpreter(Program::new(Files(index)))
}

/// The verdict, as `cases.txt` spells it, and the error or doubt behind it.
fn judge(context: &Context, text: &str) -> (&'static str, Option<Error>) {
    let report = match opbook_ir::parse(context, text, ParseOptions::default()) {
        Ok(module) => opbook_ir::verify(context, &module),
        Err(error) => return (if error.certain { "no" } else { "unread" }, Some(error)),
    };
    let is_of_parser =
        |doubt: &Error| doubt.message.contains("Loom.") || doubt.kind == ErrorKind::Unreadable;
    match (report.errors.into_iter().next(), report.unknowns.into_iter().find(is_of_parser)) {
        (Some(error), _) => ("no", Some(error)),
        (None, Some(doubt)) => ("trusted", Some(doubt)),
        (None, None) => ("ok", None),
    }
}

fn assert_verdicts(source: &str) {
    let context = context(&project(), source);
    let mut wrong = Vec::new();
    for case in cases() {
        let (verdict, error) = judge(&context, &case.module);
        let message = error.map(|error| error.message).unwrap_or_default();
        if verdict != case.verdict || !message.contains(case.words) {
            wrong.push(format!("{}\n  is {verdict}, not {}: {message}", case.module, case.verdict));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn each_case_gets_its_verdict() {
    assert_verdicts(SOURCE);
}

#[test]
fn line_ends_and_tabs_change_no_verdict() {
    assert_verdicts(&SOURCE.replace('\n', "\r\n").replace("  ", "\t"));
}

#[test]
fn the_verdicts_are_those_of_the_compiled_parsers() {
    let parts = ["dialect", "enum", "type-interface", "typedef", "attrdef", "op"];
    let texts: Vec<String> = cases().map(|case| case.module).collect();
    let Some(output) = compiled_verdicts(&folder().join("Loom.td"), &parts, &texts) else { return };
    for (case, verdict) in cases().zip(output) {
        assert_eq!(verdict == "no", case.verdict == "no", "{}", case.module);
    }
}

#[test]
fn a_finding_names_the_line_of_cpp_that_refuses() {
    let (_, error) = judge(&context(&project(), SOURCE), &module("%0 = loom.roll %i in i32"));
    let line =
        1 + SOURCE.lines().position(|it| it.contains("parser.parseKeyword(keyword)")).unwrap();
    let note = format!("the C++ parser of `loom.roll` stops at Loom.cpp:{line}");
    assert_eq!(error.unwrap().note, Some(note));
}

#[test]
fn cpp_that_would_not_end_is_unreadable() {
    let project = project();
    let deep = format!("return {}1{};", "(".repeat(100_000), ")".repeat(100_000));
    let ambiguous = format!("{} parser.parseComma();", "a<".repeat(5_000));
    for body in [
        "while (true) parser.parseOptionalComma();",
        "return parse(parser, state);",
        "SmallVector<int> all(4000000000000, 1); return parser.parseComma();",
        "std::string s = \"ab\"; for (;;) { s = s + s; parser.parseOptionalComma(); }",
        "Type t; parser.parseColonType(t); for (;;) t = TupleType::get(parser.getContext(), {t, t});",
        "Attribute a; for (;;) a = ArrayAttr::get(parser.getContext(), {a, a});",
        "std::function<void()> f = [&] { f(); f(); }; if (unknown()) f(); f(); parser.parseComma();",
        "#if A\n parser.parseComma();\n#endif\n",
        "system(parser);",
        &deep,
        &ambiguous,
    ] {
        let source = format!(
            "mlir::ParseResult mill::loom::GuessOp::parse(OpAsmParser &parser, OperationState &state) {{\n{body}\n}}"
        );
        let (verdict, error) = judge(&context(&project, &source), "loom.guess : i32");
        assert_eq!(verdict, "unread", "{}: {error:?}", &body[..body.len().min(80)]);
    }
}

#[test]
fn damaged_cpp_causes_no_panic() {
    let project = project();
    let mut random = fastrand::Rng::with_seed(1);
    let cases: Vec<Case> = cases().filter(|case| case.verdict == "ok").collect();
    let rounds = std::env::var("OPBOOK_ROUNDS").map_or(20, |rounds| rounds.parse().unwrap());
    for _ in 0..rounds {
        let mut words: Vec<&str> =
            SOURCE.split_inclusive([' ', '(', ')', '.', ',', '<', '>']).collect();
        for _ in 0..12 {
            let (to, from) = (random.usize(..words.len()), random.usize(..words.len()));
            words[to] = if random.bool() { words[from] } else { "" };
        }
        let context = context(&project, &words.concat());
        cases.iter().for_each(|case| drop(judge(&context, &case.module)));
    }
}

#[test]
fn the_example_project_is_read_with_its_static_directive() {
    let folder = opbook_testkit::repository().join("examples/poly");
    let settings = Settings {
        inputs: Inputs::Definitions(vec![folder.join("include")]),
        include_dirs: vec![folder.join("include")],
        cpp: Some(vec![folder.join("lib")]),
        ..Engine::settings(&[])
    };
    let context = opbook_context::context(&Arc::new(Project::open(settings).unwrap()));
    for (power, verdict) in [("x ** 3", "ok"), ("x", "ok"), ("x * 3", "no"), ("y", "no")] {
        let text = format!(
            "func.func @f(%c: i32) {{ %p = poly.term %c * {power} : !poly.poly<8> return }}"
        );
        assert_eq!(judge(&context, &text).0, verdict, "{power}");
    }
}
