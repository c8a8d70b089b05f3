//! All the examples of LLVM's own dialects, with each release's `mlir-opt` as the oracle.

use std::collections::BTreeSet;
use std::time::Duration;

use opbook_judge::{Judge, Tool};
use opbook_project::{Inputs, Project, Settings};

use super::{Report, text};
use crate::sandbox::Sandbox;

/// The embedded engine must find `found` percent of what the tool rejects, confirm `confirmed`
/// percent of what it accepts, and never contradict it. The figures are those of
/// `docs/accuracy.md`, less two points.
fn agrees_with(release: u32, found: usize, confirmed: usize) -> Option<Report> {
    let llvm = opbook_testkit::llvm(release)?;
    let (include, tool) =
        (llvm.include().display().to_string(), llvm.wrapper("mlir-opt").display().to_string());
    let args = [&format!("{include}/mlir"), "-I", &include, "--opt", &tool];
    let sandbox = Sandbox::new();
    let (ours, theirs) = (Report::of(&sandbox, &args[..3]), Report::of(&sandbox, &args));
    let judged =
        ours.examples().iter().zip(theirs.examples()).filter(|(_, it)| it["judge"] != "embedded");
    let judged: Vec<_> = judged.collect();
    assert!(judged.len() > 1000);
    for (our, their) in &judged {
        let is_false_alarm = our["verdict"] == "broken" && their["verdict"] == "ok";
        let is_false_pass = our["complete"] == true && their["verdict"] == "broken";
        assert!(!is_false_alarm && !is_false_pass, "{our}\n{their}");
    }
    for (verdict, least) in [("broken", found), ("ok", confirmed)] {
        let among: Vec<_> =
            judged.iter().filter(|(_, their)| text(&their["verdict"]) == verdict).collect();
        let agreed = among.iter().filter(|(our, _)| text(&our["verdict"]) == verdict).count();
        assert!(agreed * 100 >= among.len() * least, "{verdict}: {agreed} of {}", among.len());
    }
    Some(ours)
}

#[test]
fn llvm_22() {
    let Some(report) = agrees_with(22, 91, 96) else { return };
    let broken = report.verdicts().iter().filter(|&&verdict| verdict == "broken").count();
    // Only the first error of an example has its repair.
    let repairs = report.errors().filter(|it| it["rule"] == "broken-example");
    let safeties: Vec<_> = repairs.filter_map(|it| it["fix"]["safety"].as_str()).collect();
    let safe = safeties.iter().filter(|&&safety| safety == "safe").count();
    assert!(safe * 100 >= broken * 33, "{safe} safe repairs for {broken}");
    assert!(safeties.len() * 100 >= broken * 59, "{} repairs for {broken}", safeties.len());
}

#[test]
fn llvm_19() {
    agrees_with(19, 80, 92);
}

/// Without `--opt`, `opbook example` must give this share of LLVM 22's ops an example that the tool
/// accepts: the figure of `docs/accuracy.md`, less two points.
#[test]
fn most_generated_examples_are_accepted() {
    const LEAST_PERCENT: usize = 78;
    let Some(llvm) = opbook_testkit::llvm(22) else { return };
    let (include, folder) = (llvm.include(), llvm.include().join("mlir"));
    let inputs = Inputs::Paths(vec![folder.clone()]);
    let settings = Settings { inputs, include_dirs: vec![include.clone()], ..Settings::default() };
    let project = Project::open(settings).unwrap();
    let ops = &project.load().own.ops;
    let dialects: BTreeSet<&str> = ops.iter().map(|op| op.dialect.name.as_str()).collect();
    let sandbox = Sandbox::new();
    let mut command = sandbox.command();
    command.arg("example").args(dialects).arg("--td").arg(folder).arg("-I").arg(include);
    let made = String::from_utf8(command.output().unwrap().stdout).unwrap();
    let examples: Vec<&str> = made.split("// -----\n\n").collect();

    let tool = Tool::start(&llvm.wrapper("mlir-opt"), Duration::from_secs(60)).unwrap();
    // Each starts with a comment that names its op.
    let is_known = |example: &str| tool.knows(example[3..].split('.').next().unwrap());
    let answers = examples.iter().zip(tool.judge(&examples));
    let accepted =
        answers.filter(|(example, answer)| is_known(example) && answer.is_accepted()).count();
    assert!(accepted * 100 >= ops.len() * LEAST_PERCENT, "{accepted} of {}", ops.len());
}
