//! All the examples of LLVM's own dialects, with each release's `mlir-opt` as the oracle.

use super::{Report, text};
use crate::sandbox::Sandbox;

/// The embedded engine must find `found` percent of what the tool rejects, confirm `confirmed`
/// percent of what it accepts, and never contradict it. The figures are those of
/// `docs/accuracy.md`, less two points.
fn agrees_with(release: u32, found: usize, confirmed: usize) {
    let Some(llvm) = opbook_testkit::llvm(release) else { return };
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
}

#[test]
fn llvm_22() {
    agrees_with(22, 90, 94);
}

#[test]
fn llvm_19() {
    agrees_with(19, 80, 91);
}
