//! The formats of types and attributes, against the parsers that mlir-tblgen generates.

use std::path::{Path, PathBuf};
use std::process::Command;

use opbook_project::{Inputs, Settings};
use opbook_testkit::{llvm, program, run};

use crate::engine::{Engine, tool};

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats")
}

/// Each verdict, `ok` or `no`, and its text.
fn verdicts() -> impl Iterator<Item = (&'static str, &'static str)> {
    let lines = include_str!("../formats/verdicts.txt").lines();
    lines.filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(' '))
}

#[test]
fn each_text_gets_the_verdict_of_the_generated_parser() {
    let Some(llvm) = llvm(22) else { return };
    let inputs = Inputs::Definitions(vec![folder().join("kiln.td")]);
    let engine =
        Engine::new(Settings { inputs, include_dirs: vec![llvm.include()], ..Settings::default() });
    let mut wrong = Vec::new();
    for (verdict, text) in verdicts() {
        match (verdict, opbook_ir::parse_attribute(&engine.context, text, None)) {
            ("ok", Ok(attribute)) if attribute.is_exact() => {}
            ("no", Err(error)) if error.certain => {}
            (_, outcome) => {
                wrong.push(format!("{verdict} {text}: {:?}", outcome.map_err(|it| it.message)))
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn the_verdicts_are_those_of_the_generated_parsers() {
    let (Some(llvm), Some(compiler)) = (llvm(22), program("g++")) else { return };
    let (build, include) = (tempfile::tempdir().unwrap(), llvm.include());
    let definitions = std::fs::read_to_string(folder().join("kiln.td")).unwrap();
    for part in ["dialect", "enum", "typedef", "attrdef"] {
        for half in ["decls", "defs"] {
            let arguments = [&format!("-gen-{part}-{half}"), "-I", include.to_str().unwrap()];
            let code = tool(&llvm, "mlir-tblgen", &arguments, &definitions);
            std::fs::write(build.path().join(format!("{part}-{half}.inc")), code).unwrap();
        }
    }
    // The tools' environment says where LLVM's libraries are, to the linker as to the loader.
    let in_llvms_environment = |program: &Path| {
        let (tool, mut command) = (llvm.command("mlir-opt"), Command::new(program));
        command.envs(tool.get_envs().filter_map(|(name, value)| Some((name, value?))));
        command
    };
    let judge = build.path().join("judge");
    let mut compile = in_llvms_environment(&compiler);
    compile.args(["-std=c++17", "-fno-rtti", "-fno-exceptions", "-DNDEBUG", "-Wall", "-Werror"]);
    compile.arg("-isystem").arg(&include).arg("-isystem").arg(build.path());
    compile.arg(folder().join("judge.cpp")).arg("-o").arg(&judge);
    compile.arg("-L").arg(llvm.prefix().join("lib")).args(["-lMLIR", "-lLLVM"]);
    let compiled = run(&mut compile, "");
    assert!(compiled.status.success(), "{}", String::from_utf8_lossy(&compiled.stderr));

    let input: String = verdicts().map(|(_, text)| format!("{text}\n")).collect();
    let output = String::from_utf8(run(&mut in_llvms_environment(&judge), input).stdout).unwrap();
    assert_eq!(output.lines().count(), verdicts().count());
    let wrong: Vec<_> =
        verdicts().zip(output.lines()).filter(|(ours, theirs)| ours.0 != *theirs).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}
