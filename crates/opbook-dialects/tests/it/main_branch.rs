//! LLVM's main branch: its syntax, and native code against one of its tools.
//!
//! No package has the branch's `.td` files, so those of LLVM 22 stand in for them.

use std::path::Path;
use std::process::Command;

use opbook_ir::Form;
use opbook_project::{Inputs, Settings};
use opbook_testkit::{Llvm, files, llvm, main_opt, run};

use crate::engine::{Engine, SEPARATOR, explain};
use crate::syntax::{corpus, mutants, verdicts};

/// Writes LLVM 22's definitions into `tree`, with the version and the defaults of the main branch.
fn stand_in(llvm: &Llvm, tree: &Path, roots: &[&Path]) -> Engine {
    let write = |name: &Path, text: &str| {
        std::fs::create_dir_all(tree.join(name).parent().unwrap()).unwrap();
        std::fs::write(tree.join(name), text).unwrap();
    };
    for file in files(&llvm.include().join("mlir"), "td") {
        let name = file.strip_prefix(llvm.include()).unwrap();
        let mut text = std::fs::read_to_string(&file).unwrap();
        if name.ends_with("IR/DialectBase.td") {
            text = text.replace(
                "bit isExtensible",
                "bit useStrictPropertiesInAssemblyFormat = 1;\nbit isExtensible",
            );
        } else if name.ends_with("IR/CommonTypeConstraints.td") {
            let any = r#"AnyType : Type<Neg<CPred<"::llvm::isa<::mlir::TokenType>($_self)">>"#;
            text = text.replace(r#"AnyType : Type<CPred<"true">"#, any);
        }
        write(name, &text);
    }
    let version = "#define LLVM_VERSION_MAJOR 24\n#define LLVM_VERSION_MINOR 0\n";
    write(Path::new("llvm/Config/llvm-config.h"), version);
    let inputs = Inputs::Definitions(roots.iter().map(|it| it.to_path_buf()).collect());
    Engine::new(Settings { inputs, include_dirs: vec![tree.to_owned()], ..Settings::default() })
}

#[test]
fn its_formats_are_read_and_printed() {
    let Some(llvm) = llvm(22) else { return };
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/main/kiln.td");
    let tree = tempfile::tempdir().unwrap();
    let engine = stand_in(&llvm, tree.path(), &[&root]);
    let lines = include_str!("../main/formats.txt").lines().filter(|line| !line.starts_with('#'));
    for (verdict, op) in lines.filter_map(|line| line.split_once(' ')) {
        let text = format!("%pot = builtin.unrealized_conversion_cast to i32\n{op}\n");
        if verdict == "no" {
            assert!(engine.read(&text).is_err_and(|error| error.certain), "{op}");
            continue;
        }
        let module = engine.valid(&text);
        assert_eq!(opbook_ir::verify(&engine.context, &module).unknowns, [], "{op}");
        let reread = engine.valid(&engine.print(&module, Form::Custom));
        assert_eq!(engine.print(&reread, Form::Generic), engine.print(&module, Form::Generic));
    }
}

#[test]
fn its_builtin_syntax_is_read_as_its_tool_reads_it_and_is_refused_on_22() {
    let (Some(llvm), Some(tool)) = (llvm(22), main_opt()) else { return };
    let tree = tempfile::tempdir().unwrap();
    let (engine, on_22) = (stand_in(&llvm, tree.path(), &[]), Engine::of(&llvm));
    let text = include_str!("../main/builtin.mlir");
    let cases: Vec<&str> = text.split(SEPARATOR).collect();
    let output =
        run(Command::new(tool).args(["--split-input-file", "--mlir-print-op-generic"]), text);
    let printed = String::from_utf8(output.stdout).unwrap();
    assert_eq!(printed.split(SEPARATOR).count(), cases.len());
    let accepted_by_22 = verdicts(&|| llvm.command("mlir-opt"), &cases);
    for ((case, theirs), by_22) in cases.iter().zip(printed.split(SEPARATOR)).zip(accepted_by_22) {
        let ours = engine.read(case).map(|module| engine.print(&module, Form::Generic));
        assert_eq!(ours.as_deref().unwrap_or_default().trim(), theirs.trim(), "{case}\n{ours:?}");
        assert_eq!(Some(on_22.read(case).is_ok()), by_22, "{case}");
    }
}

/// `OPBOOK_MUTANTS` asks for a longer run.
#[test]
fn native_code_refuses_nothing_that_its_tool_accepts_and_completes_nothing_that_it_rejects() {
    let (Some(llvm), Some(tool)) = (llvm(22), main_opt()) else { return };
    let tree = tempfile::tempdir().unwrap();
    let engine = stand_in(&llvm, tree.path(), &[]);
    let judge = |texts: &[String]| {
        verdicts(&|| Command::new(&tool), &texts.iter().map(String::as_str).collect::<Vec<_>>())
    };
    let all = corpus();
    let mut faults = Vec::new();
    let mut shared = Vec::new();
    for (case, accepted) in all.iter().zip(judge(&all)) {
        // A case that only 22 accepts has a dialect that the tool lacks, or a format that changed.
        match (engine.read(case), accepted) {
            (Err(error), Some(true)) => faults.push(format!("refused: {}", explain(case, &error))),
            (Ok(_), Some(true)) => shared.push(case.clone()),
            _ => {}
        }
    }
    for dialect in opbook_dialects::COMPARED_WITH_MAIN {
        assert!(shared.iter().any(|case| case.contains(&format!("{dialect}."))), "{dialect}");
    }
    let (originals, mutants) = mutants(&shared, 24);
    for ((text, original), accepted) in mutants.iter().zip(originals).zip(judge(&mutants)) {
        faults.extend(crate::syntax::disagreement(&engine, text, original, accepted));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
