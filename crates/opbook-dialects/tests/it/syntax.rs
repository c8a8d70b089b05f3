//! Parsers, printers and verifiers, against `mlir-opt` on the files in `tests/syntax`.

use std::path::Path;

use opbook_ir::{ErrorKind, Form};
use opbook_testkit::{Llvm, files, llvm};

use crate::engine::{Engine, SEPARATOR, explain, generic_forms};

/// How much of what `mlir-opt` does an engine must do too.
#[derive(PartialEq)]
enum Demand {
    Everything,
    /// The bundled dialects lack some ops.
    WhatIsDefined,
    /// On an earlier release, nothing valid may be called wrong.
    NoFalseAlarm,
}

fn compare(llvm: &Llvm, engine: &Engine, demand: &Demand) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join("syntax");
    let whole: Vec<String> =
        files(&folder, "mlir").iter().map(|file| std::fs::read_to_string(file).unwrap()).collect();
    let cases: Vec<&str> = whole.iter().flat_map(|text| text.split(SEPARATOR)).collect();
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
