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

#[test]
fn a_result_that_is_poison_or_uninitialised_is_an_error() {
    let sandbox = Sandbox::new();
    for (body, message) in [
        (
            "%a = arith.constant 1.0e20 : f32\n%r = arith.fptosi %a : f32 to i32",
            "returns poison: 'arith.fptosi' converted",
        ),
        (
            "%m = memref.alloc() : memref<i32>\n%r = memref.load %m[] : memref<i32>",
            "returns an uninitialised element",
        ),
    ] {
        sandbox
            .write("p.mlir", format!("func.func @main() -> i32 {{\n{body}\nreturn %r : i32\n}}"));
        assert_fails(&run(&sandbox, "p.mlir"), 1, message);
    }
    for example in [
        "// %x = 1.0e20\n%y = arith.fptosi %x : f32 to i32\n// %y == 2147483647",
        "%m = memref.alloc() : memref<i32>\n%y = memref.load %m[] : memref<i32>\n// %y == 0",
    ] {
        let page = format!("```mlir run\n{example}\n```\n");
        let blessed = sandbox.write("a.md", &page).run(&["check", "a.md", "--bless"]);
        assert_eq!((blessed.status, sandbox.read("a.md")), (1, page), "{blessed:#?}");
    }
}

#[test]
fn an_unsigned_input_is_refused_where_it_would_be_read_as_negative() {
    let sandbox = Sandbox::new();
    sandbox
        .write("big.npy", npy("|u1", "2,", [7, 255]))
        .write("small.npy", npy("|u1", "2,", [7, 9]));
    sandbox.write("moved.mlir", identity("tensor<2xi8>")).write(
        "cast.mlir",
        "func.func @main(%x: tensor<2xi8>) -> tensor<2xi32> {
           %y = tosa.reverse %x {axis = 0 : i32} : (tensor<2xi8>) -> tensor<2xi8>
           %z = tosa.cast %y : (tensor<2xi8>) -> tensor<2xi32>
           return %z : tensor<2xi32>
         }",
    );
    let message = "'tosa.cast' op would read the 255 at element [1] of big.npy as -1";
    assert_fails(&run(&sandbox, "cast.mlir --input big.npy"), 1, message);
    assert_eq!(
        run(&sandbox, "cast.mlir --input small.npy").stdout,
        "dense<[9, 7]> : tensor<2xi32>\n"
    );
    assert_eq!(run(&sandbox, "moved.mlir --input big.npy").status, 0);
}

#[test]
fn the_entry_is_the_function_at_the_top() {
    let main =
        |n| format!("func.func @main() -> i32 {{ %r = arith.constant {n} : i32 return %r : i32 }}");
    let sandbox = Sandbox::new();
    sandbox.write("p.mlir", format!("module @lib {{ {} }} {}", main(1), main(2)));
    assert_eq!(run(&sandbox, "p.mlir").stdout, "2 : i32\n");
    sandbox.write("p.mlir", format!("module @a {{ {} }} module @b {{ {} }}", main(1), main(2)));
    assert_fails(&run(&sandbox, "p.mlir"), 2, "2 nested modules have a @main");
}

#[test]
fn the_file_to_compare_with_is_not_overwritten() {
    let (sandbox, gold) = (Sandbox::new(), integers("2,", &[9, 9]));
    sandbox.write("p.mlir", identity("tensor<2xi32>")).write("x.npy", integers("2,", &[1, 1]));
    sandbox.write("gold/result0.npy", &gold);
    let refused =
        run(&sandbox, "p.mlir --input x.npy --expect gold/result0.npy --output-dir ./gold");
    assert_fails(&refused, 2, "would overwrite gold/result0.npy");
    assert_eq!(fs::read(sandbox.path("gold/result0.npy")).unwrap(), gold);
}

#[test]
fn errors_and_dumps_name_the_layer() {
    let sandbox = Sandbox::new();
    sandbox.write("g.mlir", include_str!("graphs/layers.mlir"));
    assert_fails(&run(&sandbox, "g.mlir --dump-intermediates d"), 1, "\"head/scale_logits\"");
    assert_eq!(sandbox.read("d/layers.tsv"), "0001-line4-tosa.add.npy\tstem/bias\n");
}

#[test]
fn graphs_run_as_front_ends_write_them() {
    let sandbox = Sandbox::new();
    let on =
        |text: &str, flags: &str| run(sandbox.write("g.mlir", text), &format!("g.mlir{flags}"));
    let slice = on(include_str!("graphs/slice-to-the-end.mlir"), "");
    assert_eq!(slice.stdout, "dense<[[2, 3], [5, 6]]> : tensor<2x2xi8>\n", "{slice:#?}");
    let indices = include_str!("graphs/i64-indices.mlir");
    assert_eq!(on(indices, "").stdout, "dense<[2, 0]> : tensor<2xi32>\n");
    assert_fails(&on(indices, " --tosa-version 1.0"), 1, "the `int64` extension");
    assert_fails(&on(include_str!("graphs/block-scaled.mlir"), ""), 1, "came after TOSA 1.0");
    let stripped = on(include_str!("graphs/resource-without-data.mlir"), "");
    assert_fails(&stripped, 1, "`stripped_weights`, but the file has no data for it");
}

#[test]
fn a_binary_program_is_refused_with_the_command_that_converts_it() {
    let sandbox = Sandbox::new();
    sandbox.write("g.mlirbc", b"ML\xEFR\x0DMLIR22\0").write("g.tosa", b"\x10\0\0\0TOSA\x08\0");
    assert_fails(&run(&sandbox, "g.mlirbc"), 1, "is MLIR bytecode, and opbook reads text");
    assert_fails(&sandbox.run(&["opt", "g.tosa"]), 1, "`tosa-translate --deserialize g.tosa");
}

#[test]
fn what_arms_tools_print_is_the_same_program() {
    let Some(venv) = opbook_testkit::tosa_venv() else { return };
    let sandbox = Sandbox::new();
    let generic = |text: &str| {
        let printed =
            Run::of(sandbox.command().args(["opt", "--mlir-print-op-generic", "-"]), text);
        assert_eq!(printed.status, 0, "{printed:#?}");
        printed.stdout
    };
    let ours = generic(include_str!("graphs/attributes.mlir"));
    let theirs = Run::of(&mut Command::new(venv.join("bin/tosa-opt")), &ours);
    assert!(theirs.stdout.contains("axis(1) nan_mode<IGNORE>"), "{theirs:#?}");
    assert_eq!(generic(&theirs.stdout), ours);
}

#[test]
fn an_attribute_of_a_front_end_starts_no_search_for_its_dialect() {
    let sandbox = sandbox();
    sandbox.write("g.mlir", format!("module attributes {{tfl.schema_version = 3}} {{ {DOUBLE} }}"));
    let ran = run(&sandbox, "g.mlir --input x.npy --verbose");
    assert_eq!(ran.stdout, DOUBLED);
    assert!(!ran.stderr.contains("MLIR tree") && !ran.stderr.contains("tfl"), "{}", ran.stderr);
}
