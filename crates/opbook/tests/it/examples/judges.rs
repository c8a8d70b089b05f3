//! What one judge finds stays found with the other, and what neither can decide is said.

use super::{Report, borrowed, mlir_opt, page, text};
use crate::check::farm;
use crate::sandbox::Sandbox;

const WRONG: &str = "%a = arith.addi %b, %c : f32";

#[test]
fn a_location_does_not_hide_an_error_from_the_tool() {
    let Some(flags) = mlir_opt() else { return };
    let locations = [
        r#""my model.py":3:1"#,
        "unknown",
        r#""a name""#,
        r#"callsite("f"("a.py":1:1) at "b.py":2:2)"#,
        r#""<stdin>":1:1"#,
        r#""a.py":one"#,
    ];
    let cast = |to: &str, location: &str| {
        format!("\n%b = tensor.cast %a : tensor<4xf32> to tensor<{to}xf32> loc({location})")
    };
    let mut fences: Vec<_> = locations.iter().map(|it| cast("5", it)).collect();
    fences.extend([cast("?", locations[5]), cast("?", locations[0])]);
    let report = Report::of_page(&borrowed(&fences), &borrowed(&flags));
    assert_eq!(report.verdicts(), [&["broken"; 7][..], &["complete"]].concat());
    assert!(report.examples().iter().all(|it| it["judge"] == "mlir-opt"));
    assert!(report.findings()[0].starts_with("broken-example 2:6 "), "{:?}", report.findings());
}

#[test]
fn a_placeholder_or_an_alias_does_not_hide_an_error_from_the_tool() {
    let Some(flags) = mlir_opt() else { return };
    let fences = [
        "\nscf.parallel (%i) = (%lo) to (%hi) step (%one) {\n\"barn.touch\"(%i) : (index) -> ()\nscf.yield\n}",
        "\n%v = arith.truncf %x {fastmath = #flags} : f32 towards f16",
    ];
    assert_eq!(Report::of_page(&fences, &borrowed(&flags)).verdicts(), ["broken"; 2]);
}

#[test]
fn an_op_that_only_the_tool_lacks_is_unchecked() {
    let Some(flags) = mlir_opt() else { return };
    let definitions = r#"include "mlir/IR/OpBase.td"
def Arith : Dialect { let name = "arith"; }
def Halve : Op<Arith, "halve"> {
  let description = [{
    ```mlir
    arith.halve %x
    ```
  }];
  let arguments = (ins I32:$x);
  let assemblyFormat = "$x attr-dict";
}"#;
    let sandbox = Sandbox::new();
    let report = Report::of(
        sandbox.write("A.td", definitions),
        &[&["A.td"], &borrowed(&flags)[..]].concat(),
    );
    assert_eq!(report.verdicts(), ["unchecked"]);
    assert!(text(&report.examples()[0]["reason"]).starts_with("`mlir-opt` lacks `arith.halve`"));
}

#[test]
fn a_name_from_an_unreadable_op_stays_in_its_function() {
    let function = |name: &str, ty: &str, op: &str| {
        format!("func.func @{name}() -> {ty} {{\n%0 = {op}\nreturn %0 : {ty}\n}}\n")
    };
    let kale = function("kale", "i32", "elsewhere.seed : i32");
    let fences = [
        function("leek", "f32", "elsewhere.seed : f32"),
        function("main", "i32", "call @kale() : () -> i32"),
    ];
    let fences = fences.map(|second| format!("\nmodule {{\n{kale}{second}}}"));
    assert_eq!(Report::of_page(&borrowed(&fences), &[]).verdicts(), ["unchecked"; 2]);
}

#[test]
fn a_comment_excuses_only_what_it_calls_invalid() {
    let comments = [
        "Invalidate the cache line.",
        "Seed the pseudo-random generator.",
        "Returns poison for invalid input.",
        "Invalid:",
    ];
    let fences = comments.map(|comment| format!("\n// {comment}\n{WRONG}"));
    assert_eq!(
        Report::of_page(&borrowed(&fences), &[]).verdicts(),
        ["broken", "broken", "broken", "unchecked"]
    );
}

#[test]
fn a_project_can_fail_on_what_is_unchecked_or_accept_it() {
    let sandbox = Sandbox::new();
    sandbox.write("page.md", page(&["\nelsewhere.op", "ignore\nelsewhere.op"]));
    let report = Report::of(&sandbox, &["page.md", "--deny-warnings"]);
    assert_eq!((report.run.status, report.milder_rules()), (0, vec!["unchecked-example"]));
    let denying = ["check", "page.md", "--deny", "unchecked-example"];
    assert_eq!(sandbox.run(&denying).status, 1);
    sandbox.run(&[&denying[..], &["--write-baseline"]].concat());
    assert_eq!(sandbox.run(&denying).status, 0);
}

#[test]
fn every_statement_at_fault_is_reported() {
    let fence = format!(
        "\n{WRONG}\nscf.execute_region {{\n%d = arith.negf $e : f32\n%f = arith.negf %g : i8\nscf.yield\n}}"
    );
    let lines = |args: &[&str]| {
        let report = Report::of_page(&[&fence], args);
        report.errors().map(|it| it["line"].as_u64().unwrap()).collect::<Vec<_>>()
    };
    assert_eq!(lines(&[]), [2, 4, 5]);
    let Some(flags) = mlir_opt() else { return };
    assert_eq!(lines(&borrowed(&flags)), [2, 4, 5]);
}

#[test]
fn an_unknown_property_is_a_warning() {
    let fence =
        "\n%a = \"arith.addf\"(%b, %b) <{fastmth = #arith.fastmath<fast>}> : (f32, f32) -> f32";
    let report = Report::of_page(&[fence], &["--deny-warnings"]);
    assert_eq!((report.run.status, report.milder_rules()), (1, vec!["broken-example"]));
}

#[test]
fn twice_verbose_shows_the_rounds() {
    let sandbox = Sandbox::new();
    sandbox.write("Farm.td", farm(&[("sow", "```mlir\n%a = arith.negf %b : f32\n```")]));
    let rounds = sandbox.run(&["check", "Farm.td", "-vv"]).stderr;
    for part in
        ["`farm.sow`, block 1, round 1:", "| func.return", "`%b` is a free value of type `f32`"]
    {
        assert!(rounds.contains(part), "{rounds}");
    }
    assert!(!sandbox.run(&["check", "Farm.td", "-v"]).stderr.contains("round 1"));
}
