//! `invalid`, with `expected-error` and `under=`.

use super::{Report, borrowed, mlir_opt};

const WRONG: &str = "%a = arith.addi %b, %b : f32";
const RIGHT: &str = "%a = arith.addi %b, %b : i32";

#[test]
fn it_must_be_rejected_on_the_line_expected() {
    let fences = [
        format!("invalid\n{WRONG}"),
        format!("invalid\n{RIGHT}\n// expected-error @below {{{{any words}}}}\n{WRONG}"),
        format!(
            "invalid\n{WRONG} // expected-error {{{{one}}}}\n{WRONG}\n// expected-error@-1 {{{{two}}}}"
        ),
        format!("invalid\n{RIGHT}"),
        format!("invalid\n// expected-error @+1 {{{{any words}}}}\n{RIGHT}\n{WRONG}"),
        "invalid\nelsewhere.op".into(),
    ];
    let report = Report::of_page(&borrowed(&fences), &[]);
    assert_eq!(report.verdicts(), ["complete", "ok", "ok", "broken", "broken", "unchecked"]);
    let findings = report.findings();
    assert!(
        findings[0].ends_with("this example is marked `invalid`, but opbook accepts it"),
        "{findings:?}"
    );
    assert!(findings[1].contains("the error is not on the line that expects one"), "{findings:?}");
}

#[test]
fn a_tool_must_say_what_is_expected() {
    let Some(flags) = mlir_opt() else { return };
    let expecting = |comment: &str| format!("invalid\n// {comment}\n{WRONG}");
    let fences = [
        expecting("expected-error {{must be signless-integer-like}}"),
        expecting("expected-error-re @below {{operand #{{[0-9]+}} must}}"),
        expecting("expected-error {{must be green}}"),
        expecting("expected-error {{must be}}")
            + &format!("\n// expected-error @below {{{{no}}}}\n{RIGHT}"),
    ];
    let report = Report::of_page(&borrowed(&fences), &borrowed(&flags));
    assert_eq!(report.verdicts(), ["complete", "complete", "broken", "broken"]);
    assert!(
        report.findings()[0]
            .contains("expected the error \"must be green\", but it is: 'arith.addi' op")
    );
}

#[test]
fn under_asks_a_pipeline_to_reject_it() {
    let Some(flags) = mlir_opt() else { return };
    let under = |ty: &str| {
        format!(
            "invalid under=tosa-attach-target{{profiles=pro_int}},tosa-validate{{strict-op-spec-alignment}}\n%a = tosa.abs %b : ({ty}) -> {ty}"
        )
    };
    let fences =
        [under("tensor<2xf32>"), under("tensor<2xi32>"), format!("invalid under=cse\n{WRONG}")];
    let flags = borrowed(&flags);
    assert_eq!(
        Report::of_page(&borrowed(&fences), &flags).verdicts(),
        ["complete", "broken", "broken"]
    );
    assert_eq!(
        Report::of_page(&borrowed(&fences), &flags[2..]).verdicts(),
        ["unchecked", "unchecked", "broken"]
    );
}
