use std::collections::BTreeSet;
use std::fs::{self, File};

use opbook_exec::{Budget, Tensor, npy};
use opbook_ir::{ErrorKind, Type};

use super::arm::{Test, tests};
use super::{CURRENT, flatbuffer, run, transformed};

fn input(test: &Test, position: usize, ty: &Type, budget: &Budget) -> Tensor {
    npy::read(File::open(test.file("ifm_file", position)).unwrap(), ty, budget).unwrap().tensor
}

fn failure(test: &Test, scratch: &std::path::Path) -> Option<String> {
    let text = test.text().expect("a positive test can be translated");
    let results =
        match run(&CURRENT, &text, |position, ty, budget| input(test, position, ty, budget)) {
            Ok(results) => results,
            Err(error) => return Some(error.message),
        };
    results.iter().enumerate().find_map(|(position, (result, ty))| {
        npy::write(scratch, result, ty.element_or_self()).unwrap();
        if test.is_inexact(position) {
            return test.objection(position, scratch);
        }
        let same = fs::read(scratch).unwrap() == fs::read(test.file("ofm_file", position)).unwrap();
        (!same).then(|| format!("result {position} is not the reference model's file"))
    })
}

#[test]
fn results_conform() {
    let Some(tests) = tests() else { return };
    let (folder, mut failures) = (tempfile::tempdir().unwrap(), Vec::new());
    let positive: Vec<_> = tests.iter().filter(|test| !test.is_negative()).collect();
    for test in &positive {
        failures.extend(
            failure(test, &folder.path().join("result.npy"))
                .map(|why| format!("{}: {why}", test.name())),
        );
    }
    let inexact = positive.iter().filter(|test| test.is_inexact(0)).count();
    let operators: BTreeSet<_> = positive.iter().map(|test| test.operator()).collect();
    println!(
        "{} exact and {inexact} bounded tests of {} operators",
        positive.len() - inexact,
        operators.len()
    );
    assert!(failures.is_empty(), "{} failed:\n{}", failures.len(), failures.join("\n"));
    assert!(!positive.is_empty());
}

#[test]
fn the_checker_objects_to_a_wrong_result() {
    let Some(tests) = tests() else { return };
    let is_plain = |test: &&Test| {
        test.operator() == "add" && test.name().ends_with("_f32") && !test.is_negative()
    };
    let Some(test) = tests.iter().find(is_plain) else { return };
    let (mut result, ty) = run(&CURRENT, &test.text().unwrap(), |position, ty, budget| {
        input(test, position, ty, budget)
    })
    .unwrap()
    .remove(0);
    result.set_bits(0, result.bits(0) + 2);
    let folder = tempfile::tempdir().unwrap();
    npy::write(&folder.path().join("wrong.npy"), &result, ty.element_or_self()).unwrap();
    assert!(test.objection(0, &folder.path().join("wrong.npy")).is_some());
}

#[test]
fn negative_tests_are_refused() {
    let Some(tests) = tests() else { return };
    let (mut accepted, mut refused, mut unwritable) = (Vec::new(), 0, 0);
    for test in tests.iter().filter(|test| test.is_negative()) {
        let Some(text) = flatbuffer::to_mlir(&test.folder.join("test.tosa")) else {
            unwritable += 1;
            continue;
        };
        match transformed(&CURRENT, &text, "tosa-validate") {
            Ok(_) => accepted.push(test.name()),
            Err(error) if matches!(error.kind, ErrorKind::Constraint | ErrorKind::Native) => {
                refused += 1
            }
            Err(error) => {
                panic!("{} is refused for the wrong reason: {error}\n{text}", test.name())
            }
        }
    }
    println!("{refused} negative tests refused; {unwritable} cannot be written in MLIR");
    assert!(accepted.is_empty(), "accepted: {accepted:#?}");
}

#[test]
fn the_flatbuffer_reader_makes_no_fault_of_its_own() {
    let Some(tests) = tests() else { return };
    let mut seen = BTreeSet::new();
    for test in tests.iter().filter(|test| !test.is_negative() && seen.insert(test.operator())) {
        let text = flatbuffer::to_mlir(&test.folder.join("test.tosa")).expect("the graph is whole");
        if let Err(error) = transformed(&CURRENT, &text, "tosa-validate") {
            panic!("{}: {error}\n{text}", test.name());
        }
    }
}
