//! `opbook opt`: its flags, and a dialect that only ODS describes.

mod llvm;

use crate::sandbox::{Run, Sandbox};

const FARM: &str = include_str!("farm.td");
const GENERIC: &str = "--mlir-print-op-generic";

fn opt(args: &[&str], input: &str) -> Run {
    let sandbox = Sandbox::new();
    Run::of(
        sandbox.write("farm.td", FARM).command().args(["opt", "--td", "farm.td"]).args(args),
        input,
    )
}

fn succeeds(args: &[&str], input: &str) -> String {
    let run = opt(args, input);
    assert_eq!((run.status, run.stderr.as_str()), (0, ""), "{input}");
    run.stdout
}

#[test]
fn every_directive_reads_and_prints() {
    let (custom, generic) = include_str!("directives.mlir").split_once("// -----\n").unwrap();
    for input in [custom, generic] {
        assert_eq!(succeeds(&[GENERIC], input).trim_end(), generic.trim_end());
        assert_eq!(succeeds(&[], input).trim_end(), custom.trim_end());
    }
}

#[test]
fn faults_are_named() {
    succeeds(&["-split-input-file", "-verify-diagnostics"], include_str!("faults.mlir"));
}

#[test]
fn errors_show_the_syntax_and_suggest_names() {
    for (input, advice) in [
        (
            "%0 = farm.mix %a %b : i32",
            "the syntax is: farm.mix %lhs, %rhs {attributes}? : type(result)",
        ),
        ("%0 = farm.mux %a, %b : i32", "did you mean `farm.mix`?"),
        ("%0 = farm.sow barly", "did you mean `barley`?"),
        ("farm.tag {soil = #farm.soil<dept = 1>}", "did you mean `depth`?"),
        ("farm.tag {soil = #farm.sol<depth = 1>}", "did you mean `#farm.soil`?"),
        (
            "%0 = \"farm.sow\"() {corp = 0 : i32} : () -> !farm.seed",
            "did you mean `crop` for `corp`?",
        ),
        ("farm.magic 7", "write it in generic form"),
        ("\"mill.grind\"() : () -> ()", "--allow-unregistered-dialect"),
    ] {
        let run = opt(&[], input);
        assert!(run.status == 1 && run.stderr.contains(advice), "{input}\n{}", run.stderr);
    }
}

#[test]
fn what_cpp_decides_passes_and_is_listed_on_request() {
    let input = "%0 = \"farm.magic\"() : () -> !farm.spell<any ] text>";
    assert!(opt(&[], input).stderr.contains("this `<` is never closed"));
    let input = input.replace(']', "[old]");
    assert!(succeeds(&[], &input).contains("!farm.spell<any [old] text>"));
    let notes = opt(&["--verbose"], &input).stderr;
    for reason in ["`!farm.spell` has a C++ parser", "it has a C++ verifier", "is enchanted"] {
        assert!(notes.contains(reason), "{notes}");
    }
}

#[test]
fn parts_fail_alone_and_at_their_own_lines() {
    let run = opt(&["--split-input-file"], "farm.tag\r\n// -----\r\nfarm.tog\r\n// -----\r\n");
    assert_eq!(run.stdout, "module {\n  farm.tag\n}\n\n// -----\n// -----\nmodule {\n}\n\n");
    assert!(run.status == 1 && run.stderr.contains("<stdin>:3:1"), "{run:?}");
}

#[test]
fn expectations_must_be_met_and_errors_expected() {
    let verify = |input| opt(&["--verify-diagnostics"], input);
    assert_eq!(verify("farm.tog // expected-error {{no op}}").status, 0);
    assert_eq!(verify("farm.tog\n// expected-error-re@-1 {{no op `{{f.*g}}`}}").status, 0);
    assert!(verify("farm.tog").stderr.contains("unexpected error: there is no op"));
    for input in [
        "farm.tag // expected-error {{no op}}",
        "// expected-error {{no op}}\nfarm.tog",
        "farm.tog // expected-error {{other}}",
    ] {
        let run = verify(input);
        assert!(run.status == 1 && run.stderr.contains("was not produced"), "{run:?}");
    }
}

#[test]
fn passes_come_as_flags_or_as_a_pipeline() {
    let input = "func.func @f() {\n  %unused = arith.constant 1 : i32\n  return\n}";
    assert!(succeeds(&[], input).contains("arith.constant"));
    for flag in [
        "--canonicalize",
        "-canonicalize",
        "--pass-pipeline=builtin.module(func.func(canonicalize))",
    ] {
        assert!(!succeeds(&[flag], input).contains("arith.constant"));
    }
    for flags in [
        &["--pass-pipeline=canonicalise"][..],
        &["--canonicalize=no-such=1"],
        &["--canonicalize", "--pass-pipeline=canonicalize"],
    ] {
        assert_eq!(opt(flags, input).status, 2);
    }
}

#[test]
fn a_failure_leaves_the_output_file_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("good.mlir", "\u{feff}module {}").write("bad.mlir", "module {");
    assert_eq!(sandbox.run(&["opt", "good.mlir", "-o", "out.mlir"]).status, 0);
    assert_eq!(sandbox.run(&["opt", "bad.mlir", "-o", "out.mlir"]).status, 1);
    assert_eq!(sandbox.run(&["opt", "absent.mlir", "-o", "out.mlir"]).status, 2);
    assert_eq!(sandbox.read("out.mlir"), "module {\n}\n\n");
}

/// A dialect that takes a name for which there is native code, but defines the op otherwise.
#[test]
fn native_code_stands_down_or_doubts_itself() {
    let sandbox = Sandbox::new();
    let define = |arguments: &str| {
        let op =
            format!("let arguments = (ins {arguments}); let results = (outs AnyType:$result);");
        let text = format!(
            "include \"mlir/IR/OpBase.td\"\ndef D : Dialect {{ let name = \"arith\"; }}\n\
             def ConstantOp : Op<D, \"constant\"> {{ {op} let hasVerifier = 1; }}"
        );
        sandbox.write("arith.td", text);
    };
    let run = |attributes: &str| {
        let input = format!("%0 = \"arith.constant\"() <{{{attributes}}}> : () -> si8");
        Run::of(sandbox.command().args(["opt", "--td", "arith.td"]), &input)
    };
    define("AnyAttr:$value, AnyAttr:$other");
    let other = run("value = 1 : si8, other");
    assert_eq!((other.status, other.stderr.as_str()), (0, ""));

    define("AnyAttr:$value");
    let untested = run("value = 1 : si8");
    assert!(untested.status == 0 && untested.stderr.contains("untested on this"), "{untested:?}");
}
