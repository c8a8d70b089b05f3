//! The formats of types and attributes, against the parsers that mlir-tblgen generates.

use std::path::{Path, PathBuf};

use opbook_project::{Inputs, Settings};
use opbook_testkit::llvm;

use crate::engine::{Engine, compiled_verdicts};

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
    let parts = ["dialect", "enum", "typedef", "attrdef"];
    let texts: Vec<String> = verdicts().map(|(_, text)| text.into()).collect();
    let Some(output) = compiled_verdicts(&folder().join("kiln.td"), &parts, &texts) else { return };
    let wrong: Vec<_> = verdicts().zip(output).filter(|(ours, theirs)| ours.0 != *theirs).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}
