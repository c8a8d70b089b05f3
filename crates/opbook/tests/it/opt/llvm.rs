//! LLVM's own dialects, with its `mlir-opt` as the oracle.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use fastrand::Rng;
use opbook_testkit::Llvm;
use regex_lite::Regex;

use super::GENERIC;
use crate::sandbox::{Run, Sandbox};

const PROGRAMS: &str = include_str!("llvm.mlir");
const MARKER: &str = "// -----\n";

/// The generic form of each part; empty for one that is refused. A crash counts as a refusal.
fn theirs(llvm: &Llvm, parts: &[&str]) -> Vec<String> {
    let mut command = llvm.command("mlir-opt");
    command.args([GENERIC, "--split-input-file"]).env("LLVM_DISABLE_SYMBOLIZATION", "1");
    let output = opbook_testkit::run(&mut command, parts.join(&format!("\n{MARKER}")));
    match (output.status.code(), parts) {
        (Some(0 | 1), _) => String::from_utf8_lossy(&output.stdout)
            .split(MARKER)
            .map(|it| it.trim().to_owned())
            .collect(),
        (_, [_]) => vec![String::new()],
        _ => parts.chunks(parts.len().div_ceil(4)).flat_map(|some| theirs(llvm, some)).collect(),
    }
}

fn ours(llvm: &Llvm, flags: &[&str], input: &str) -> Vec<String> {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command();
    let run = Run::of(
        command.args(["opt", "--split-input-file", "-I"]).arg(llvm.include()).args(flags),
        input,
    );
    assert_eq!((run.status, run.stderr.as_str()), (0, ""));
    run.stdout.split(MARKER).map(|part| part.trim().to_owned()).collect()
}

#[test]
fn our_generic_form_is_llvms_and_it_reads_our_custom_form() {
    let Some(llvm) = opbook_testkit::llvm(22) else { return };
    let expected = theirs(&llvm, &PROGRAMS.split(MARKER).collect::<Vec<_>>());
    let custom = ours(&llvm, &[], &expected.join(&format!("\n{MARKER}")));
    let read_back = theirs(&llvm, &custom.iter().map(String::as_str).collect::<Vec<_>>());
    for (position, generic) in ours(&llvm, &[GENERIC], PROGRAMS).iter().enumerate() {
        assert!(*generic == expected[position], "{generic}\nLLVM:\n{}", expected[position]);
        assert!(
            *generic == read_back[position],
            "{}\nLLVM:\n{}",
            custom[position],
            read_back[position]
        );
        assert!(!custom[position].contains("\"("), "an op is generic:\n{}", custom[position]);
    }
}

#[test]
fn locations_are_those_that_llvm_prints() {
    let Some(llvm) = opbook_testkit::llvm(22) else { return };
    let input = "module {\nfunc.func @f(%a: i1 loc(#late), %b: i1) {\n  cf.br ^next(%a : i1) loc(\"name\"(#early))\n\
                 ^next(%c: i1):\n  %d = arith.ori %b, %c : i1\n  return loc(#late)\n}\n}\n#late = loc(\"a.py\":3:4)";
    let input = format!("#early = loc(fused[\"x\", \"y\"])\n{input}");
    let print = |input: &str| {
        let mut command = llvm.command("mlir-opt");
        command.args([GENERIC, "--mlir-print-debuginfo", "--mlir-print-local-scope"]);
        String::from_utf8(opbook_testkit::run(&mut command, input).stdout).unwrap()
    };
    assert!(print(&input).contains("loc(\"<stdin>\":6:8)"));
    for flags in [&["--mlir-print-debuginfo"][..], &["--mlir-print-debuginfo", GENERIC]] {
        assert_eq!(print(&ours(&llvm, flags, &input)[0]), print(&input));
    }
}

#[test]
fn an_unknown_generic_op_is_refused_only_where_llvm_refuses_it() {
    let Some(llvm) = opbook_testkit::llvm(22) else { return };
    let dialects = ["arith", "gpu", "llvm", "nvvm", "rocdl", "shape", "spirv"];
    let parts = dialects.map(|dialect| format!("\"{dialect}.unheard_of\"() : () -> ()"));
    let expected = theirs(&llvm, &parts.each_ref().map(String::as_str));
    let sandbox = Sandbox::new();
    let mut command = sandbox.command();
    command.args(["opt", GENERIC, "--split-input-file", "-I"]).arg(llvm.include());
    let run = Run::of(&mut command, &parts.join(&format!("\n{MARKER}")));
    assert_eq!(run.stdout.split(MARKER).map(str::trim).collect::<Vec<_>>(), expected);
}

fn mutate(rng: &mut Rng, program: &str) -> String {
    const TYPES: [&str; 10] = [
        "i1",
        "i32",
        "i64",
        "si8",
        "index",
        "f32",
        "f64",
        "vector<4xf32>",
        "vector<2xi1>",
        "tensor<?xf32>",
    ];
    const EXTRAS: [&str; 9] =
        [",", "()", "[]", "{}", "{a.b}", "0", ": i32", "loc(unknown)", "attributes {}"];
    static TOKEN: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#""[^"]*"|->|[%^@!#]?[\w.]+|\S"#).unwrap());
    let tokens: Vec<_> = TOKEN.find_iter(program).collect();
    let chosen = tokens[rng.usize(..tokens.len())];
    let class = |text: &str| {
        text.chars().next().map(|first| if first.is_alphabetic() { 'a' } else { first })
    };
    let peers: Vec<&str> = tokens
        .iter()
        .map(|it| it.as_str())
        .filter(|it| class(it) == class(chosen.as_str()))
        .collect();
    let mut lines: Vec<&str> = program.lines().collect();
    let (first, second) = (rng.usize(..lines.len()), rng.usize(..lines.len()));
    let with =
        |new: &str| format!("{}{new}{}", &program[..chosen.start()], &program[chosen.end()..]);
    match rng.usize(..10) {
        0..3 => {
            let present: Vec<&str> = TYPES.into_iter().filter(|ty| program.contains(ty)).collect();
            return program
                .replace(rng.choice(present).unwrap_or("i32"), rng.choice(TYPES).unwrap());
        }
        3..6 => return with(rng.choice(peers).unwrap()),
        6 => return with(&format!("{} {}", chosen.as_str(), rng.choice(EXTRAS).unwrap())),
        7 => return with(""),
        8 => lines.swap(first, second),
        _ => _ = lines.remove(first),
    }
    lines.join("\n")
}

/// `OPBOOK_SEED` and `OPBOOK_ROUNDS` make this a longer search.
#[test]
fn no_mutant_that_llvm_accepts_is_called_broken() {
    let Some(llvm) = opbook_testkit::llvm(22) else { return };
    let setting = |name| std::env::var(name).ok().and_then(|value| value.parse::<u64>().ok());
    let mut rng = Rng::with_seed(setting("OPBOOK_SEED").unwrap_or(1));
    let mut accepted: Vec<String> = PROGRAMS.split(MARKER).map(|it| it.trim().to_owned()).collect();
    let mut tried: BTreeSet<String> = accepted.iter().cloned().collect();
    let originals = accepted.len();
    // What is accepted is mutated again, so later rounds stray far from the originals.
    for _ in 0..setting("OPBOOK_ROUNDS").unwrap_or(3) {
        let mutants = (0..500).map(|_| {
            let parent = &accepted[rng.usize(..accepted.len())];
            mutate(&mut rng, parent)
        });
        let mutants: Vec<String> = mutants.filter(|it| tried.insert(it.clone())).collect();
        let outputs = theirs(&llvm, &mutants.iter().map(String::as_str).collect::<Vec<_>>());
        let valid = mutants
            .into_iter()
            .zip(outputs)
            .filter(|(text, output)| !text.is_empty() && !output.is_empty());
        accepted.extend(valid.map(|(text, _)| text));
    }
    let (tried, valid) = (tried.len() - originals, accepted.len() - originals);
    assert!(valid > tried / 30, "the mutants are too crude to show anything");

    let page: String = accepted.iter().map(|text| format!("```mlir\n{text}\n```\n\n")).collect();
    let sandbox = Sandbox::new();
    let mut command = sandbox.write("page.md", page).command();
    let run = Run::of(
        command.args(["check", "page.md", "--format", "json", "-I"]).arg(llvm.include()),
        "",
    );
    let report: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    let verdicts = report["examples"].as_array().unwrap();
    assert_eq!(verdicts.len(), accepted.len());
    for (example, text) in verdicts.iter().zip(&accepted) {
        assert_ne!(example["verdict"], "broken", "{text}\n{}", report["diagnostics"][0]);
    }
    println!("{tried} mutants, {valid} accepted by mlir-opt, none called broken");
}
