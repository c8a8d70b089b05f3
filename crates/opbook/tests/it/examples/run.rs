//! `run`, and blessing its results.

use super::{Report, page};
use crate::sandbox::Sandbox;

const ADD: &str = "run
// %x = dense<[[1, 2],
//             [3, 4]]>
%y = tosa.add %x, %x : (tensor<2x2xi32>, tensor<2x2xi32>) -> tensor<2x2xi32>
// %y == dense<[[2, 4],
//              [6, 8]]>";

const STORE: &str = "run
// %m = dense<0.0>
// %v = 1.5
%twice = arith.addf %v, %v : f32
memref.store %twice, %m[] : memref<f32>
// %twice == 3.0
// %m == dense<3.0>";

const FUNCTION: &str = "run
// %n = 7
func.func @main(%n: i32) -> i32 {
  %square = arith.muli %n, %n : i32
  return %square : i32
}
// %square == 49";

#[test]
fn tensors_scalars_and_memory_are_asserted() {
    let report = Report::of_page(&[ADD, STORE, FUNCTION], &[]);
    assert_eq!(report.verdicts(), ["complete"; 3], "{}", report.run.stdout);
}

#[test]
fn what_is_missing_or_wrong_is_named() {
    for (fence, finding) in [
        (ADD.replace('8', "9"), "wrong-result 5:10 `%y` is `dense<[[2, 4], [6, 8]]>`"),
        (STORE.replace("== 3.0", "== 3.001"), "wrong-result 6:14 `%twice` is `3.000000e+00`"),
        (ADD.replace("==", "is"), "broken-example 1:1 a `run` example must assert a result"),
        (ADD.replace("%y ==", "%z =="), "broken-example 5:4 the example has no value `%z`"),
        (STORE.replace("// %v = 1.5\n", ""), "broken-example 3:21 `%v` needs contents"),
        (ADD.replace("[3, 4]", "[3, 4], [5, 6]"), "broken-example 2:9 this does not fit `%x`"),
    ] {
        let findings = Report::of_page(&[&fence], &[]).findings();
        assert!(matches!(&findings[..], [only] if only.starts_with(finding)), "{findings:?}");
    }
}

#[test]
fn an_endless_loop_meets_the_limit() {
    let fence = "run\n%a = arith.constant 1 : i32\n// %a == 1\ncf.br ^again\n^again:\ncf.br ^again";
    let sandbox = Sandbox::new();
    sandbox
        .write("page.md", page(&[fence]))
        .write("opbook.toml", "[limits]\ninterpreter-steps = 1000\n");
    let run = sandbox.run(&["check", "page.md"]);
    assert!(run.status == 1 && run.stdout.contains("interpreter-steps"), "{run:?}");
}

#[test]
fn bless_writes_the_results() {
    let sandbox = Sandbox::new();
    sandbox.write("page.md", page(&[&ADD.replace('8', "9"), &FUNCTION.replace("49", "?")]));
    assert_eq!(sandbox.run(&["check", "page.md", "--bless"]).status, 0);
    let joined = ADD.replace(",\n//              [6", ", [6");
    assert_eq!(sandbox.read("page.md"), page(&[&joined, FUNCTION]));
}

#[test]
fn bless_keeps_the_remarks_around_a_result() {
    let with = |twice: &str, pair: &str| {
        page(&[&format!(
            "run\n// %x = 3\n%y = arith.addi %x, %x : i32\n// %y == {twice} (twice the input)\n\
            %t = tensor.from_elements %y, %y : tensor<2xi32>\n// %t == {pair}\n// A remark."
        )])
    };
    let sandbox = Sandbox::new();
    sandbox.write("page.md", with("7", "dense<[1, 2]"));
    assert_eq!(sandbox.run(&["check", "page.md", "--bless"]).status, 0);
    assert_eq!(sandbox.read("page.md"), with("6", "dense<6>"));
}

#[test]
fn a_comment_that_only_looks_like_an_assertion_is_reported() {
    let square =
        "run\n// %x = 3\n%y = arith.addi %x, %x : i32\n// %y == 6\n%z = arith.muli %y, %y : i32";
    let mut fences =
        ["%z = 99", "Result: %z == 99", "z == 99"].map(|it| format!("{square}\n// {it}")).to_vec();
    fences.push("\n%a = arith.constant 1 : i32\n// %a == 2".into());
    let report = Report::of_page(&super::borrowed(&fences), &[]);
    assert_eq!(report.verdicts(), ["ok"; 4]);
    assert_eq!(
        report.milder_rules(),
        ["wrong-result", "wrong-result", "wrong-result", "unchecked-example"]
    );
}
