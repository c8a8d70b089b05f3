//! `opbook run`: its files, flags and refusals.

use std::fs;
use std::process::Command;

use crate::sandbox::{Run, Sandbox};

/// Doubles its argument, and also returns the sums of the doubled rows.
const DOUBLE: &str = "func.func @main(%x: tensor<2x3xi32>) -> (tensor<2x3xi32>, tensor<2x1xi32>) {
  %y = tosa.add %x, %x : (tensor<2x3xi32>, tensor<2x3xi32>) -> tensor<2x3xi32>
  %z = tosa.reduce_sum %y {axis = 1 : i32} : (tensor<2x3xi32>) -> tensor<2x1xi32>
  return %y, %z : tensor<2x3xi32>, tensor<2x1xi32>
}";
const DOUBLED: &str =
    "dense<[[2, 4, 6], [8, 10, 12]]> : tensor<2x3xi32>\ndense<[[12], [30]]> : tensor<2x1xi32>\n";

fn npy(descr: &str, shape: &str, data: impl IntoIterator<Item = u8>) -> Vec<u8> {
    let header = format!("{{'descr': '{descr}', 'fortran_order': False, 'shape': ({shape}), }}");
    let start = b"\x93NUMPY\x01\x00\x76\x00".iter().copied();
    start.chain(format!("{header:117}\n").bytes()).chain(data).collect()
}

fn integers(shape: &str, values: &[i32]) -> Vec<u8> {
    npy("<i4", shape, values.iter().flat_map(|value| value.to_le_bytes()))
}

fn identity(ty: &str) -> String {
    format!(
        "func.func @main(%x: {ty}) -> {ty} {{\n%y = tosa.identity %x : ({ty}) -> {ty}\nreturn %y : {ty}\n}}"
    )
}

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("g.mlir", DOUBLE).write("x.npy", integers("2, 3", &[1, 2, 3, 4, 5, 6]));
    sandbox
}

fn run(sandbox: &Sandbox, words: &str) -> Run {
    sandbox.run(&format!("run {words}").split(' ').collect::<Vec<_>>())
}

#[track_caller]
fn assert_fails(run: &Run, status: i32, message: &str) {
    assert!(run.status == status && run.stderr.contains(message), "{run:#?}");
}

#[test]
fn prints_results_or_writes_them() {
    let sandbox = sandbox();
    assert_eq!(run(&sandbox, "g.mlir --input x.npy --threads 1").stdout, DOUBLED);
    let written = run(&sandbox, "g.mlir --input x.npy --output-dir new/out");
    assert_eq!((written.status, &*written.stdout), (0, ""));
    assert_eq!(fs::read(sandbox.path("new/out/result1.npy")).unwrap(), integers("2, 1", &[12, 30]));
}

#[test]
fn reads_every_layout_that_numpy_writes() {
    let Some(venv) = opbook_testkit::tosa_venv() else { return };
    let sandbox = sandbox();
    let script = "import numpy as np
x = np.arange(1, 7, dtype='<i4').reshape(2, 3)
for i, (array, version) in enumerate([(x, 2), (x, 3), (np.asfortranarray(x.astype('>i4')), 1), (x.astype('<u4'), 1)]):
    with open(f'{i}.npy', 'wb') as file:
        np.lib.format.write_array(file, array, (version, 0))";
    let mut python = Command::new(venv.join("bin/python"));
    assert!(python.args(["-c", script]).current_dir(sandbox.path("")).status().unwrap().success());
    for i in 0..4 {
        assert_eq!(run(&sandbox, &format!("g.mlir --input {i}.npy")).stdout, DOUBLED, "{i}");
    }
}

#[test]
fn a_wrong_file_names_the_argument_and_both_sides() {
    let sandbox = sandbox();
    let whole = integers("2, 3", &[0; 6]);
    for (contents, message) in [
        (npy("<f8", "2, 3", [0; 48]), "expected `i32` elements (int32), found float64"),
        (integers("3, 2", &[0; 6]), "expected the shape of `tensor<2x3xi32>`, found [3, 2]"),
        (integers("2, 3", &[0; 5]), "the file is cut short: expected 24 bytes of data, found 20"),
        (whole[..40].to_vec(), "the file is cut short in its header"),
        (npy("|O", "2, 3", []), "expected an array of plain numbers"),
        (b"PK\x03\x04 and so on".to_vec(), "this is an .npz archive"),
        (Vec::new(), "this is not a .npy file"),
    ] {
        sandbox.write("bad.npy", contents);
        let message = format!("bad.npy, for argument 0 of @main: {message}");
        assert_fails(&run(&sandbox, "g.mlir --input bad.npy"), 1, &message);
    }
    sandbox.write("g.mlir", identity("tensor<2xi4>")).write("bad.npy", npy("|i1", "2,", [7, 8]));
    assert_fails(
        &run(&sandbox, "g.mlir --input bad.npy"),
        1,
        "element [1] is 8, but `i4` holds -8 to 7",
    );
}

#[test]
fn a_wrong_call_has_status_2() {
    let sandbox = sandbox();
    assert_fails(
        &run(&sandbox, "g.mlir"),
        2,
        "@main takes 1 argument (tensor<2x3xi32>), but --input gives 0",
    );
    assert_fails(&run(&sandbox, "g.mlir --entry mian"), 2, "did you mean `--entry main`?");
    assert_fails(&run(&sandbox, "g.mlir --input none.npy"), 2, "cannot read none.npy");
    assert_fails(&run(&sandbox, "g.mlir --input x.npy --expect x.npy"), 2, "@main has 2 results");
    assert_fails(&run(&sandbox, "g.mlir --threads 100000"), 2, "exceeds the limit");
}

#[test]
fn an_undefined_result_points_at_the_op_and_writes_nothing() {
    let sandbox = sandbox();
    sandbox.write("x.npy", integers("2, 3", &[0, 0, 0, 0, 1 << 30, 0]));
    let failed = run(&sandbox, "g.mlir --input x.npy --output-dir out");
    assert_fails(
        &failed,
        1,
        "'tosa.add' op has no defined result at element [1, 1]: 1073741824 + 1073741824",
    );
    assert_fails(&failed, 1, "g.mlir:2:");
    assert!(!sandbox.path("out/result0.npy").exists());
}

#[test]
fn expect_reports_the_first_and_the_worst_mismatch() {
    let sandbox = sandbox();
    sandbox
        .write("y.npy", integers("2, 3", &[2, 5, 6, 8, 1, 12]))
        .write("z.npy", integers("2, 1", &[12, 30]));
    let words = "g.mlir --input x.npy --expect y.npy --expect z.npy";
    let report = "result 0 differs from y.npy in 2 of 6 elements\n       \
        first: [0, 1] is 4, expected 5 (off by 1)\n       worst: [1, 1] is 10, expected 1 (off by 9)";
    assert_fails(&run(&sandbox, words), 1, report);
    assert_fails(&run(&sandbox, &format!("{words} --atol 1")), 1, "in 1 of 6 elements");
    assert_eq!(run(&sandbox, &format!("{words} --atol 9")).status, 0);

    let floats = |values: [f32; 2]| npy("<f4", "2,", values.map(f32::to_le_bytes).concat());
    sandbox.write("g.mlir", identity("tensor<2xf32>")).write("x.npy", floats([f32::NAN, 1.0]));
    sandbox.write("y.npy", floats([f32::NAN, f32::INFINITY]));
    assert_fails(
        &run(&sandbox, "g.mlir --input x.npy --expect y.npy --rtol 1"),
        1,
        "first: [1] is 1.0, expected inf",
    );
}

#[test]
fn intermediates_are_named_by_order_line_and_op() {
    let sandbox = sandbox();
    assert_eq!(run(&sandbox, "g.mlir --input x.npy --dump-intermediates all").stdout, DOUBLED);
    let dumped = |name: &str| fs::read(sandbox.path("all").join(name)).unwrap();
    assert_eq!(dumped("0000-line2-tosa.add.npy"), integers("2, 3", &[2, 4, 6, 8, 10, 12]));
    assert_eq!(dumped("0001-line3-tosa.reduce_sum.npy"), integers("2, 1", &[12, 30]));
}

#[test]
fn tensors_are_freed_after_their_last_use_and_count_until_then() {
    let ty = "tensor<250000xf32>";
    let chain: String =
        (0..20).map(|i| format!("%{} = tosa.abs %{i} : ({ty}) -> {ty}\n", i + 1)).collect();
    let sandbox = Sandbox::new();
    sandbox.write("x.npy", npy("<f4", "250000,", vec![0; 1_000_000]));
    sandbox.write(
        "g.mlir",
        format!("func.func @main(%0: {ty}) -> {ty} {{\n{chain}return %20 : {ty}\n}}"),
    );
    let within = |bytes: u32| {
        let mut command = sandbox.command();
        command.env("OPBOOK_LIMITS", format!("tensor-memory={bytes}"));
        Run::of(command.args(["run", "g.mlir", "--input", "x.npy", "--output-dir", "out"]), "")
    };
    assert_eq!(within(2_100_000).status, 0);
    assert_fails(&within(1_900_000), 1, "limit of 1900000 bytes of tensors");
    assert_fails(&within(900_000), 1, "OPBOOK_LIMITS=tensor-memory=N");
}

#[test]
fn weights_may_be_resources() {
    let program = r#"func.func @main() -> tensor<2xi16> {
          %w = "tosa.const"() {values = dense_resource<w> : tensor<2xi16>} : () -> tensor<2xi16>
          return %w : tensor<2xi16>
        }
        {-# dialect_resources: { builtin: { w: "0x020000000100FEFF" } } #-}"#;
    let printed = Run::of(Sandbox::new().command().args(["run", "-"]), program);
    assert_eq!(printed.stdout, "dense<[1, -2]> : tensor<2xi16>\n", "{printed:#?}");
}

/// Sums 600,000 ones and threes from 4.8 MB of text, after enough ops to be verified in parts.
fn with_weights(last: &str) -> String {
    let ones = "\"tosa.const\"() {values = dense<1> : tensor<1xi32>} : () -> tensor<1xi32>\n";
    let (hex, ty) = ("0100000003000000".repeat(300_000), "tensor<600000xi32>");
    format!(
        "func.func @main() -> tensor<1xi32> {{\n{}\
         %w = \"tosa.const\"() {{values = dense<\"0x{hex}\"> : {ty}}} : () -> {ty}\n\
         %s = tosa.reduce_sum %w {{axis = 0 : i32}} : ({ty}) -> tensor<1xi32>\n\
         {last}\nreturn %s : tensor<1xi32>\n}}",
        ones.repeat(500)
    )
}

#[test]
fn a_program_with_weights_runs_however_it_is_saved() {
    let sandbox = Sandbox::new();
    for (text, flags) in [
        (with_weights(""), ""),
        (with_weights(""), " --threads 1"),
        (with_weights("").replace('\n', "\r\n"), " --threads 3"),
        (with_weights("// café"), ""),
        (format!("\u{feff}{}", with_weights("")), ""),
    ] {
        let run = run(sandbox.write("w.mlir", text), &format!("w.mlir{flags}"));
        assert_eq!(run.stdout, "dense<1200000> : tensor<1xi32>\n", "{}", run.stderr);
    }
}

#[test]
fn faults_in_a_program_with_weights_have_their_place() {
    let sandbox = Sandbox::new();
    for (last, message) in [
        ("%t = tosa.abs %nothing : (tensor<1xi32>) -> tensor<1xi32>", "%nothing"),
        ("%t = tosa.abs %s : (tensor<1xi32>) -> tensor<2xi32>", "'tosa.abs' op"),
        (
            "%t = tosa.logical_left_shift %s, %s : (tensor<1xi32>, tensor<1xi32>) -> tensor<1xi32>",
            "no defined result",
        ),
    ] {
        let run = run(sandbox.write("w.mlir", with_weights(last)), "w.mlir");
        assert_fails(&run, 1, "w.mlir:504:");
        assert_fails(&run, 1, message);
    }
}
