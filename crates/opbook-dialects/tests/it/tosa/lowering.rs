//! Our lowerings, compiled and run by LLVM, against the reference model's results.

use std::fs::{self, File};
use std::process::Command;

use opbook_exec::{Budget, Tensor, npy};
use opbook_ir::{Context, Type};

use super::{CURRENT, HALVE, LEGACY, Rescale, arm, pad, run, run_on, transformed, verified};

const LOWER: &str = "func.func(tosa-to-linalg,tosa-to-arith{include-apply-rescale=true},tosa-to-tensor,canonicalize)";

/// A lowered `@main`, with its arguments and the bits of its result.
struct Case {
    name: String,
    lowered: String,
    inputs: Vec<(Tensor, Type)>,
    expected: (Tensor, Type),
}

impl Case {
    fn new(
        name: &str,
        context: &Context,
        text: &str,
        tensor: impl Fn(Option<usize>, &Type) -> Tensor,
    ) -> Case {
        let module = verified(context, text).unwrap();
        let main = &module.ir[module.ir.symbol(module.root, "main").unwrap()];
        let (inputs, outputs) =
            main.attr("function_type").unwrap().as_type().unwrap().as_function().unwrap();
        let lowered =
            transformed(context, text, LOWER).unwrap_or_else(|error| panic!("{name}: {error}"));
        assert!(!lowered.contains("= tosa.") && !lowered.contains("\"tosa."), "{lowered}");
        let inputs =
            inputs.iter().enumerate().map(|(i, ty)| (tensor(Some(i), ty), ty.clone())).collect();
        Case {
            name: name.into(),
            lowered,
            inputs,
            expected: (tensor(None, &outputs[0]), outputs[0].clone()),
        }
    }

    /// From literals for the arguments, then for the result.
    fn literal(name: &str, context: &Context, text: &str, literals: &[&str]) -> Case {
        Case::new(name, context, text, |position, ty| {
            let literal = literals[position.unwrap_or(literals.len() - 1)];
            let literal = if literal.starts_with("dense") {
                literal.to_owned()
            } else {
                format!("dense<{literal}> : {ty}")
            };
            let attribute = opbook_ir::parse_attribute(context, &literal, None).unwrap();
            Tensor::from_attribute(&attribute, &Budget::new(context.limits())).unwrap()
        })
    }

    /// The function as `@case{number}`, and ops that call it and print the bits of each element.
    fn for_llvm(&self, number: usize) -> (String, String) {
        let (aliases, module) = self.lowered.split_at(self.lowered.find("module ").unwrap());
        let function = &module[module.find("func.func").unwrap()..module.rfind('}').unwrap()];
        let renamed = format!("{aliases}{function}").replace("#map", &format!("#case{number}map"));
        let mut calls = String::new();
        for (i, (tensor, ty)) in self.inputs.iter().enumerate() {
            let literal = tensor.to_attribute(ty.element_or_self()).unwrap();
            calls += &format!("%k{number}_{i} = arith.constant {literal}\n");
            calls += &format!(
                "%a{number}_{i} = tensor.cast %k{number}_{i} : {} to {ty}\n",
                literal.ty().unwrap()
            );
        }
        let names: Vec<_> = (0..self.inputs.len()).map(|i| format!("%a{number}_{i}")).collect();
        let types: Vec<_> = self.inputs.iter().map(|(_, ty)| ty.to_string()).collect();
        let (expected, ty) = &self.expected;
        let (element, width) = (ty.element_or_self(), expected.element().width());
        let (rank, names, types) = (expected.shape().len(), names.join(", "), types.join(", "));
        let axes: Vec<_> = (0..rank).map(|axis| format!("d{axis}")).collect();
        let (axes, kinds) = (axes.join(", "), vec!["\"parallel\""; rank].join(", "));
        calls += &format!(
            "%r{number} = func.call @case{number}({names}) : ({types}) -> {ty}
             %m{number} = bufferization.to_buffer %r{number} read_only : {ty} to {memref}
             linalg.generic {{indexing_maps = [affine_map<({axes}) -> ({axes})>], iterator_types = [{kinds}]}}
                 outs(%m{number} : {memref}) {{
             ^bb0(%x: {element}):
               %bits = arith.bitcast %x : {element} to i{width}
               %wide = arith.extui %bits : i{width} to i64
               vector.print %wide : i64
               linalg.yield %x : {element}
             }}\n",
            memref = ty.to_string().replace("tensor", "memref"),
        );
        (renamed.replace("@main", &format!("@case{number}")), calls)
    }
}

fn check(cases: &[Case]) {
    for case in cases {
        let results =
            run(&CURRENT, &case.lowered, |position, _, _| case.inputs[position].0.clone());
        let results =
            results.unwrap_or_else(|error| panic!("{}: {error}\n{}", case.name, case.lowered));
        assert!(results[0].0 == case.expected.0, "interpreted: {}\n{}", case.name, case.lowered);
    }
    let Some(_) = opbook_testkit::llvm(22) else { return };
    let (functions, calls): (String, String) =
        cases.iter().enumerate().map(|(i, case)| case.for_llvm(i)).unzip();
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("all.mlir");
    fs::write(&file, format!("{functions}\nfunc.func @entry() {{\n{calls}return\n}}")).unwrap();
    let output = Command::new(opbook_testkit::repository().join("scripts/run-with-llvm"))
        .arg(&file)
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let printed = String::from_utf8(output.stdout).unwrap();
    let mut bits = printed.lines().map(|line| line.parse::<u64>().unwrap());
    for Case { name, expected: (expected, _), lowered, .. } in cases {
        let own: Vec<_> = bits.by_ref().take(expected.len()).collect();
        assert_eq!(
            own,
            (0..expected.len()).map(|i| expected.bits(i)).collect::<Vec<_>>(),
            "{name}\n{lowered}"
        );
    }
}

#[test]
fn lowered_tests_of_arm_give_the_reference_results() {
    let Some(tests) = arm::tests() else { return };
    let budget = Budget::new(CURRENT.limits());
    let is_wanted = |test: &&arm::Test| {
        // LLVM cannot compile 8-bit floats, and inexact rounding has no one right result.
        ["pad", "rescale"].contains(&&*test.operator())
            && !test.is_negative()
            && !["_f8", "_rmI"].iter().any(|it| test.name().contains(it))
    };
    let cases = tests.iter().filter(is_wanted).map(|test| {
        Case::new(&test.name(), &CURRENT, &test.text().unwrap(), |position, ty| {
            let path =
                position.map_or_else(|| test.file("ofm_file", 0), |i| test.file("ifm_file", i));
            npy::read(File::open(path).unwrap(), ty, &budget).unwrap().tensor
        })
    });
    check(&cases.filter(|case| case.expected.0.len() < 2000).collect::<Vec<_>>());
}

#[test]
fn lowerings_are_right_where_those_of_llvm_are_wrong_or_missing() {
    let at_run_time = |shape: &str, count: usize, unsigned: [bool; 2]| {
        let types = format!(
            "tensor<{shape}xi8>, tensor<{count}xi16>, tensor<{count}xi8>, tensor<1xi8>, tensor<1xi8>"
        );
        let arguments: Vec<_> =
            types.split(", ").enumerate().map(|(i, ty)| format!("%a{i}: {ty}")).collect();
        format!(
            "func.func @main({}) -> tensor<{shape}xi8> {{
               %y = tosa.rescale %a0, %a1, %a2, %a3, %a4 {{scale32 = false, rounding_mode = SINGLE_ROUND,
                 per_channel = {}, input_unsigned = {}, output_unsigned = {}}} : ({types}) -> tensor<{shape}xi8>
               return %y : tensor<{shape}xi8>
             }}",
            arguments.join(", "),
            count > 1,
            unsigned[0],
            unsigned[1],
        )
    };
    let computed = pad("2", &[1, 0], "4").replace("%p = ", "%q = ").replace(
        "%c = ",
        "%p = tosa.add_shape %q, %q : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>\n%c = ",
    );
    let legacy_pad = "func.func @main(%x: tensor<2xi8>, %p: tensor<1x2xi64>) -> tensor<5xi8> {
          %y = tosa.pad %x, %p {quantization_info = #tosa.pad_quant<input_zp = -3>}
              : (tensor<2xi8>, tensor<1x2xi64>) -> tensor<5xi8>
          return %y : tensor<5xi8>
        }";
    let open = |values: &str| format!("dense<{values}> : tensor<3xi8>");
    let double = Rescale { shifts: &[32], rounding: "DOUBLE_ROUND", ..HALVE };
    #[rustfmt::skip]
    check(&[
        Case::literal("unsigned input", &CURRENT, &at_run_time("?", 1, [true, false]), &[&open("[0, 128, 255]"), "4", "2", "128", "0", &open("[-128, 0, 127]")]),
        Case::literal("unsigned output", &CURRENT, &at_run_time("3", 3, [false, true]), &["[-128, 0, 50]", "[4, 4, 8]", "2", "0", "128", "[0, 128, 228]"]),
        Case::literal("inexact", &CURRENT, &Rescale { rounding: "INEXACT_ROUND", ..HALVE }.current(), &["[2, -2, 100, 1000]", "[1, -1, 50, 127]"]),
        Case::literal("computed padding", &CURRENT, &computed, &["[1.0, 2.0]", "[7.0, 7.0, 1.0, 2.0]"]),
        Case::literal("legacy pad", &LEGACY, legacy_pad, &["[1, 2]", "[[1, 2]]", "[-3, 1, 2, -3, -3]"]),
        Case::literal("legacy rescale", &LEGACY, &double.legacy(), &["[1, -2, 5, -6]", "[1, -1, 2, -2]"]),
    ]);
}

#[test]
fn unsigned_types_of_the_legacy_form_lower_to_what_llvm_accepts() {
    let rescale = Rescale {
        types: ["i8", "i8"],
        unsigned: [true, false],
        zero_points: [128, 0],
        shifts: &[30],
        ..HALVE
    };
    let lowered = transformed(&LEGACY, &rescale.legacy(), LOWER).unwrap();
    assert_eq!(
        run_on(&LEGACY, &lowered, &["[0, 128, 200, 255]"]).unwrap(),
        [-128.0, 0.0, 72.0, 127.0]
    );
    for llvm in [19, 22].into_iter().filter_map(opbook_testkit::llvm) {
        let output = opbook_testkit::run(&mut llvm.command("mlir-opt"), &lowered);
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }
}

#[test]
fn what_cannot_be_lowered_is_refused() {
    let cases = [
        (Rescale { types: ["i32", "i64"], ..HALVE }.current(), "has i64 for `output`"),
        (Rescale { shape: "*", ..HALVE }.current(), "without a rank"),
        (pad("*", &[1, 1], "*"), "without a rank"),
    ];
    for (text, message) in cases {
        let error = transformed(&CURRENT, &text, LOWER).unwrap_err();
        assert!(error.message.contains(message), "{error}");
    }
}
