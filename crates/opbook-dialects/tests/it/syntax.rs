//! Parsers, printers and verifiers, against `mlir-opt` on the files in `tests/syntax`.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use opbook_ir::{ErrorKind, Form};
use opbook_testkit::{Llvm, files, llvm};

use crate::engine::{Engine, SEPARATOR, explain, generic_forms, tool};

/// How much of what `mlir-opt` does an engine must do too.
#[derive(PartialEq)]
enum Demand {
    Everything,
    /// The bundled dialects lack some ops.
    WhatIsDefined,
    /// On an earlier release, nothing valid may be called wrong.
    NoFalseAlarm,
}

pub(crate) fn corpus() -> Vec<String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join("syntax");
    let cases = |file| {
        let text = std::fs::read_to_string(file).unwrap();
        text.split(SEPARATOR).map(str::to_owned).collect::<Vec<_>>()
    };
    files(&folder, "mlir").into_iter().flat_map(cases).collect()
}

fn compare(llvm: &Llvm, engine: &Engine, demand: &Demand) {
    let corpus = corpus();
    let cases: Vec<&str> = corpus.iter().map(String::as_str).collect();
    let (mut faults, mut printed) = (Vec::new(), Vec::new());
    for (case, expected) in cases.iter().zip(generic_forms(llvm, &cases)) {
        match (engine.read(case), expected) {
            (Ok(_), _) if *demand == Demand::NoFalseAlarm => {}
            (Ok(module), Some(expected)) => {
                let generic = engine.print(&module, Form::Generic);
                let pairs = generic.trim().lines().zip(expected.lines());
                faults.extend(
                    pairs
                        .filter(|(a, b)| a != b)
                        .take(2)
                        .map(|(a, b)| format!("ours {a}\nLLVM {b}")),
                );
                printed.push((engine.print(&module, Form::Custom), expected));
            }
            (Ok(_), None) => faults.push(format!("accepted:\n{case}")),
            (Err(error), _) if !error.certain && *demand == Demand::NoFalseAlarm => {}
            (Err(error), _)
                if *demand == Demand::WhatIsDefined
                    && matches!(
                        error.kind,
                        ErrorKind::UnknownOp | ErrorKind::UnknownName | ErrorKind::UnknownDialect
                    ) => {}
            (Err(error), None) if error.certain => {}
            (Err(error), _) => faults.push(format!("not as LLVM: {}", explain(case, &error))),
        }
    }
    let texts: Vec<&str> = printed.iter().map(|(text, _)| &text[..]).collect();
    if !texts.is_empty() {
        for ((text, expected), reread) in printed.iter().zip(generic_forms(llvm, &texts)) {
            if reread.as_ref() != Some(expected) {
                faults.push(format!("printed as another module:\n{text}"));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn llvm_22s_definitions_are_read_and_printed_as_mlir_opt_does() {
    let Some(llvm) = llvm(22) else { return };
    compare(&llvm, &Engine::of(&llvm), &Demand::Everything);
}

#[test]
fn the_bundled_definitions_are_read_and_printed_as_mlir_opt_does() {
    let Some(llvm) = llvm(22) else { return };
    compare(&llvm, &Engine::bundled(), &Demand::WhatIsDefined);
}

#[test]
fn nothing_that_llvm_19_accepts_is_refused() {
    let Some(llvm) = llvm(19) else { return };
    compare(&llvm, &Engine::of(&llvm), &Demand::NoFalseAlarm);
}

#[test]
fn the_bundled_dialects_are_valid_under_llvms_own_prelude() {
    let Some(llvm) = llvm(22) else { return };
    let dialects = opbook_testkit::repository().join("dialects");
    let mut roots = files(&dialects, "td");
    roots.retain(|file| file.parent().is_some_and(|it| it == dialects || it.ends_with("legacy")));
    assert!(roots.len() > 10);
    for root in roots {
        for generator in ["-gen-op-defs", "-gen-typedef-defs", "-gen-attrdef-defs"] {
            let mut command = llvm.command("mlir-tblgen");
            command
                .arg(generator)
                .arg(&root)
                .arg("-I")
                .arg(&dialects)
                .arg("-I")
                .arg(llvm.include());
            let output = opbook_testkit::run(&mut command, "");
            let errors = String::from_utf8_lossy(&output.stderr);
            assert!(output.status.success(), "{generator} {}: {errors}", root.display());
        }
    }
}

/// Otherwise a dialect that is written on our prelude would not build with LLVM.
#[test]
fn every_public_name_of_the_prelude_is_one_of_llvms() {
    let Some(llvm) = llvm(22) else { return };
    let prelude = opbook_testkit::repository().join("dialects").join("prelude");
    let include = |file: &std::path::PathBuf| {
        format!("include {:?}\n", file.strip_prefix(&prelude).unwrap().to_string_lossy())
    };
    let root: String = files(&prelude.join("mlir"), "td").iter().map(include).collect();
    let names = |folder: &Path| -> BTreeSet<String> {
        let records = tool(&llvm, "llvm-tblgen", &["-I", &folder.to_string_lossy()], &root);
        let heads = records
            .lines()
            .filter_map(|line| line.strip_prefix("class ").or(line.strip_prefix("def ")));
        let names = heads.filter_map(|head| head.split([' ', '<']).next());
        names
            .filter(|name| !name.starts_with('_') && !name.starts_with("anonymous"))
            .map(str::to_owned)
            .collect()
    };
    let (ours, theirs) = (names(&prelude), names(&llvm.include()));
    assert!(ours.len() > 500);
    let after_22 = ["F8E5M3FNU", "Token", "TokenConsumerTrait", "TokenProducerTrait"];
    assert_eq!(ours.difference(&theirs).collect::<Vec<_>>(), after_22);
}

/// Words, numbers and names, and each other character alone.
fn tokens(text: &str) -> Vec<&str> {
    let kind = |letter: char| match letter {
        '0'..='9' => 1,
        'x' => 0,
        _ if letter.is_alphabetic() || "%_.".contains(letter) => 2,
        _ => 0,
    };
    let (mut tokens, mut start) = (Vec::new(), 0);
    for (at, letter) in text.char_indices().skip(1) {
        let word = &text[start..at];
        let first = word.chars().next().map_or(0, kind);
        if !(first == 2 && (kind(letter) > 0 || letter == 'x') || first == 1 && kind(letter) == 1) {
            tokens.push(word);
            start = at;
        }
    }
    tokens.push(&text[start..]);
    tokens
}

/// `text` with one token replaced by one of its kind, or left out.
fn mutant(random: &mut fastrand::Rng, text: &str) -> String {
    const TYPES: [&str; 6] = ["i1", "i32", "i64", "f16", "f32", "index"];
    let mut tokens = tokens(text);
    let names: Vec<&str> = tokens.iter().copied().filter(|it| it.starts_with('%')).collect();
    loop {
        let at = random.usize(..tokens.len());
        tokens[at] = match tokens[at] {
            old if old == "?" || old.parse::<u32>().is_ok() => {
                random.choice(["0", "1", "2", "4", "8", "?", "-1"]).unwrap()
            }
            old if TYPES.contains(&old) => random.choice(TYPES).unwrap(),
            old if old.starts_with('%') => random.choice(&names).unwrap(),
            old if !old.trim().is_empty() && random.u8(..8) == 0 => "",
            _ => continue,
        };
        return tokens.concat();
    }
}

/// Mutants of the cases, and the case that each came from. `OPBOOK_MUTANTS` asks for more.
pub(crate) fn mutants(cases: &[String], seed: u64) -> (Vec<&String>, Vec<String>) {
    let count = std::env::var("OPBOOK_MUTANTS").map_or(200, |count| count.parse().unwrap());
    let mut random = fastrand::Rng::with_seed(seed);
    // Weighted by length, so that each token is as likely as any other.
    let pool: Vec<&String> =
        cases.iter().flat_map(|case| vec![case; case.lines().count()]).collect();
    let originals: Vec<&String> = (0..count).map(|_| *random.choice(&pool).unwrap()).collect();
    let mutants = originals.iter().map(|case| mutant(&mut random, case)).collect();
    (originals, mutants)
}

/// What is wrong with our verdict on a mutant, given whether the tool `accepted` it.
pub(crate) fn disagreement(
    engine: &Engine,
    text: &str,
    original: &str,
    accepted: Option<bool>,
) -> Option<String> {
    let fault = match (engine.read(text), accepted) {
        (Err(error), Some(true)) if error.certain => format!("refused: {}", error.message),
        (Ok(module), Some(false))
            if opbook_ir::verify(&engine.context, &module).unknowns.is_empty() =>
        {
            "called complete".into()
        }
        (Ok(module), _) => {
            engine.print(&module, Form::Custom);
            return None;
        }
        _ => return None,
    };
    let changed = text.lines().zip(original.lines()).find(|(new, old)| new != old);
    Some(format!("{fault}\n{}", changed.map_or(text, |(new, _)| new)))
}

#[test]
fn mutants_that_mlir_opt_accepts_are_never_refused_and_none_that_it_rejects_is_complete() {
    let Some(llvm) = llvm(22) else { return };
    let (engine, corpus) = (Engine::of(&llvm), corpus());
    let (originals, mutants) = mutants(&corpus, 22);
    let texts: Vec<&str> = mutants.iter().map(String::as_str).collect();
    let judged = texts.iter().zip(originals).zip(verdicts(&|| llvm.command("mlir-opt"), &texts));
    let faults: Vec<String> = judged
        .filter_map(|((text, original), accepted)| disagreement(&engine, text, original, accepted))
        .collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// What the tool prints for the texts; `None` if it crashes, or loops, as it does on some mutants.
fn printed(mut tool: Command, texts: &[&str]) -> Option<String> {
    let folder = tempfile::tempdir().unwrap();
    let (input, output) = (folder.path().join("in.mlir"), folder.path().join("out.mlir"));
    std::fs::write(&input, texts.join(SEPARATOR)).unwrap();
    tool.arg("--split-input-file").arg(input).env("LLVM_DISABLE_SYMBOLIZATION", "1");
    let mut child =
        tool.stdout(File::create(&output).unwrap()).stderr(Stdio::null()).spawn().unwrap();
    let deadline = Instant::now() + Duration::from_millis(3000 + 20 * texts.len() as u64);
    while child.try_wait().unwrap().is_none() && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(10));
    }
    child.kill().unwrap();
    let has_ended = matches!(child.wait().unwrap().code(), Some(0 | 1));
    has_ended.then(|| String::from_utf8_lossy(&std::fs::read(output).unwrap()).into_owned())
}

/// Whether the tool accepts each text; `None` where it gives no answer.
pub(crate) fn verdicts(tool: &dyn Fn() -> Command, texts: &[&str]) -> Vec<Option<bool>> {
    if let Some(printed) = printed(tool(), texts) {
        return printed.split(SEPARATOR).map(|form| Some(!form.trim().is_empty())).collect();
    }
    match texts.split_at(texts.len() / 2) {
        ([], _) => vec![None],
        (left, right) => [verdicts(tool, left), verdicts(tool, right)].concat(),
    }
}
