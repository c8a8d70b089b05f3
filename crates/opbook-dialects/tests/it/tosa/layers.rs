//! Int8 layers, whose ops run as one, and ops that run more than once.

use std::fs::{self, File};
use std::process::Command;

use fastrand::Rng;
use opbook_exec::{Budget, Element, Tensor, npy};
use opbook_ir::Type;
use serde_json::json;

use super::{CURRENT, arm, run, run_on};

/// Constants with seeded contents take the place of each `RANDOM<least,greatest,count>`.
const NETWORK: &str = include_str!("../../tosa/layers.mlir");

fn network(rng: &mut Rng) -> String {
    let mut parts = NETWORK.split("RANDOM<");
    let mut text = parts.next().unwrap().to_owned();
    for part in parts {
        let (numbers, rest) = part.split_once('>').unwrap();
        let numbers: Vec<i32> = numbers.split(',').map(|it| it.parse().unwrap()).collect();
        let size = if rest.split_once('>').unwrap().0.ends_with("i8") { 1 } else { 4 };
        let values = (0..numbers[2]).map(|_| rng.i32(numbers[0]..=numbers[1]).to_le_bytes());
        let bytes = values.flat_map(|bytes| bytes.into_iter().take(size));
        let hex: String = bytes.map(|byte| format!("{byte:02X}")).collect();
        text += &format!("dense<\"0x{hex}\">{rest}");
    }
    text
}

#[test]
fn a_network_equals_the_reference_model_on_its_first_and_on_a_later_call() {
    if opbook_testkit::tosa_venv().is_none() {
        return;
    }
    for seed in 0..3 {
        let (folder, mut rng) = (tempfile::tempdir().unwrap(), Rng::with_seed(seed));
        let (text, path) = (network(&mut rng), |name: &str| folder.path().join(name));
        let budget = Budget::new(CURRENT.limits());
        let mut input = Tensor::zeros(Element::I8, &[1, 9, 9, 3], &budget).unwrap();
        rng.fill(input.bytes_mut());
        npy::write(&path("input.npy"), &input, &Type::int(8)).unwrap();
        fs::write(path("graph.mlir"), &text).unwrap();
        let description = json!({
            "tosa_file": "graph.tosa", "ifm_name": ["input"], "ifm_file": ["input.npy"],
            "ofm_name": ["output"], "ofm_file": ["output.npy"],
        });
        fs::write(path("desc.json"), description.to_string()).unwrap();
        let succeed = |mut command: Command, words: &str| {
            // On a fatal error the model starts any gdb that it finds.
            command.args(words.split(' ')).current_dir(&folder).env("PATH", folder.path());
            let output = opbook_testkit::run(&mut command, "");
            assert!(output.status.success(), "{output:?}");
        };
        let words = "--serialize --retain-graph-input-output-names graph.mlir -o graph.tosa";
        succeed(arm::tool("tosa-translate"), words);
        succeed(arm::tool("tosa_reference_model"), "--test_desc ./desc.json");

        let calls =
            "func.func @main(%x: tensor<1x9x9x3xi8>) -> (tensor<1x40xi8>, tensor<1x40xi8>) {
            %first = call @network(%x) : (tensor<1x9x9x3xi8>) -> tensor<1x40xi8>
            %later = call @network(%x) : (tensor<1x9x9x3xi8>) -> tensor<1x40xi8>
            return %first, %later : tensor<1x40xi8>, tensor<1x40xi8>
        }";
        let program = text.replace("@main", "@network") + calls;
        for (result, ty) in run(&CURRENT, &program, |_, _, _| input.clone()).unwrap() {
            let expected =
                npy::read(File::open(path("output.npy")).unwrap(), &ty, &budget).unwrap();
            assert_eq!(result.integers(), expected.tensor.integers(), "seed {seed}");
            assert!(result.integers().windows(2).filter(|it| it[0] != it[1]).count() > 20);
        }
    }
}

/// `@layer` doubles, divides by eight and clamps to 0 to 9. `@main` calls it on each argument.
fn two_calls(shapes: [&str; 2], result: &str) -> String {
    let [a, b] = shapes.map(|shape| format!("tensor<{shape}x1x1x1xi8>"));
    let (open, sums) = ("tensor<?x1x1x1xi8>", "tensor<?x1x1x1xi32>");
    let constant = |name: &str, value: i64, ty: &str| {
        format!(
            "%{name} = \"tosa.const\"() {{values = dense<{value}> : tensor<{ty}>}} : () -> tensor<{ty}>"
        )
    };
    let constants = [
        constant("w", 2, "1x1x1x1xi8"),
        constant("z", 0, "1xi8"),
        constant("b", 0, "1xi32"),
        constant("m", 1 << 30, "1xi32"),
        constant("s", 33, "1xi8"),
    ]
    .join("\n");
    format!(
        "func.func @layer(%x: {open}) -> {result} {{
           {constants}
           %c = tosa.conv2d %x, %w, %b, %z, %z {{pad = array<i64: 0, 0, 0, 0>, acc_type = i32,
             stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>}}
             : ({open}, tensor<1x1x1x1xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> {sums}
           %r = tosa.rescale %c, %m, %s, %b, %z {{scale32 = true, rounding_mode = SINGLE_ROUND,
             per_channel = false, input_unsigned = false, output_unsigned = false}}
             : ({sums}, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> {open}
           %y = tosa.clamp %r {{min_val = 0 : i8, max_val = 9 : i8}} : ({open}) -> {result}
           return %y : {result}
         }}
         func.func @main(%a: {a}, %b: {b}) -> {result} {{
           %0 = tensor.cast %a : {a} to {open}
           %1 = tensor.cast %b : {b} to {open}
           %2 = call @layer(%0) : ({open}) -> {result}
           %3 = call @layer(%1) : ({open}) -> {result}
           return %3 : {result}
         }}"
    )
}

#[test]
fn a_later_call_may_bring_another_shape() {
    let inputs = ["7", "[[[[-8]]], [[[12]]], [[[100]]]]"];
    let text = two_calls(["1", "3"], "tensor<?x1x1x1xi8>");
    assert_eq!(run_on(&CURRENT, &text, &inputs).unwrap(), [0.0, 3.0, 9.0]);
}

#[test]
fn a_fused_op_still_applies_its_rules_on_each_call() {
    for shapes in [["2", "2"], ["1", "2"]] {
        let text = two_calls(shapes, "tensor<1x1x1x1xi8>");
        let error = run_on(&CURRENT, &text, &["7", "7"]).unwrap_err();
        assert!(error.message.starts_with("'tosa.clamp' op gives the shape [2, 1"), "{error:?}");
    }
}

#[test]
fn rules_that_read_an_operand_are_applied_to_each_of_its_values() {
    let text = "func.func @f(%x: tensor<1xi16>, %zero: tensor<1xi16>) -> tensor<1xi16> {
          %y = tosa.negate %x, %zero, %zero : (tensor<1xi16>, tensor<1xi16>, tensor<1xi16>) -> tensor<1xi16>
          return %y : tensor<1xi16>
        }
        func.func @main(%a: tensor<1xi16>, %b: tensor<1xi16>) -> tensor<1xi16> {
          %0 = call @f(%b, %a) : (tensor<1xi16>, tensor<1xi16>) -> tensor<1xi16>
          %1 = call @f(%a, %b) : (tensor<1xi16>, tensor<1xi16>) -> tensor<1xi16>
          return %1 : tensor<1xi16>
        }";
    let error = run_on(&CURRENT, text, &["0", "5"]).unwrap_err();
    assert!(error.message.contains("has 5 for `input1_zp`"), "{error:?}");
}
