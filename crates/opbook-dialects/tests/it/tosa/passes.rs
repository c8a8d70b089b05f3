//! Validation, shape inference and simplification.

use super::{CURRENT, HALVE, LEGACY, Rescale, arm, pad, transformed, verified};

#[test]
fn validation_refuses_what_the_verifier_lets_through() {
    #[rustfmt::skip]
    let cases = [
        (Rescale { types: ["i32", "i64"], ..HALVE }.current(), "has i64 for `output`, which TOSA 1.0 does not allow"),
        (Rescale { types: ["i48", "i8"], ..HALVE }.current(), "cannot have `scale32` with a 48-bit input"),
        (Rescale { scale32: false, multipliers: &[1], rounding: "DOUBLE_ROUND", ..HALVE }.current(), "needs `scale32` to round twice"),
        (Rescale { types: ["i8", "i8"], unsigned: [true, true], ..HALVE }.current(), "cannot be unsigned on both sides"),
        (Rescale { unsigned: [false, true], ..HALVE }.current(), "cannot be unsigned with a 32-bit side"),
        (HALVE.current().replace("4xi8", "5xi8"), "gives the shape [4], but declares tensor<5xi8>"),
        (pad("1x2", &[-1, 2, 3, 4], "2x9"), "has the negative padding -1"),
        (pad("1", &[0, 0], "1").replace("f32", "f64"), "has f64 for `input1`"),
    ];
    for (text, message) in cases {
        verified(&CURRENT, &text).unwrap();
        let error = transformed(&CURRENT, &text, "tosa-validate").unwrap_err();
        assert!(error.message.contains(message), "{error}");
    }
}

#[test]
fn the_level_bounds_the_rank() {
    let text = pad("1x1x1x1x1x1x1", &[0; 14], "1x1x1x1x1x1x1");
    let error = transformed(&CURRENT, &text, "tosa-validate").unwrap_err();
    assert!(error.message.contains("has 7 as a rank, but the level `8k` allows 6"), "{error}");
    transformed(&CURRENT, &text, "tosa-validate{level=none}").unwrap();
}

#[test]
fn the_classic_pad_lowers_to_literal_amounts() {
    let lowered =
        transformed(&CURRENT, &pad("1x2", &[1, 2, 3, 4], "4x9"), "tosa-to-tensor,canonicalize");
    assert!(lowered.unwrap().contains("tensor.pad %arg0 low[1, 3] high[2, 4]"));
}

#[test]
fn the_legacy_form_leaves_its_rules_to_validation() {
    let pad = |amounts: &str, shape: &str, result: &str| {
        format!(
            "func.func @main(%x: tensor<1x2xf32>) {{
               %p = arith.constant dense<{amounts}> : tensor<{shape}xi32>
               %y = tosa.pad %x, %p : (tensor<1x2xf32>, tensor<{shape}xi32>) -> tensor<{result}>
               return
             }}"
        )
    };
    let texts = [
        pad("[[1, 2], [3, 4]]", "2x2", "5x9xf32"),
        pad("[[1, 2], [3, 4]]", "2x2", "4x9xi8"),
        pad("[[1, 2]]", "1x2", "?x?xf32"),
        pad("[[-1, 2], [3, 4]]", "2x2", "?x9xf32"),
        Rescale { zero_points: [1, 0], ..HALVE }.legacy(),
        Rescale { zero_points: [0, 128], ..HALVE }.legacy(),
        Rescale { scale32: false, ..HALVE }.legacy(),
        Rescale { multipliers: &[1, 2], shifts: &[9, 9], ..HALVE }.legacy(),
    ];
    for text in &texts {
        verified(&LEGACY, text).unwrap();
        assert!(transformed(&LEGACY, text, "tosa-validate").is_err(), "{text}");
    }
    let inferred = |amounts| {
        transformed(&LEGACY, &pad(amounts, "2x2", "?x?xf32"), "tosa-infer-shapes").unwrap()
    };
    assert!(inferred("[[1, 2], [3, 4]]").contains("-> tensor<4x9xf32>"));
    assert!(inferred("[[-1, 2], [3, 4]]").contains("-> tensor<?x9xf32>"));
    let Some(llvm) = opbook_testkit::llvm(19) else { return };
    let output = opbook_testkit::run(
        llvm.command("mlir-opt").arg("--split-input-file"),
        texts.join("\n// -----\n"),
    );
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

/// Forgets the shapes that Arm's generator declares, and expects inference to find them again.
#[test]
fn inference_finds_the_shape_of_every_op() {
    let Some(tests) = arm::tests() else { return };
    let mut counts = std::collections::BTreeMap::<_, usize>::new();
    for test in tests.iter().filter(|test| !test.is_negative()) {
        if *counts.entry(test.operator()).and_modify(|count| *count += 1).or_default() >= 8 {
            continue;
        }
        let mut module = verified(&CURRENT, &test.text().unwrap()).unwrap();
        let ops = module
            .ir
            .walk(module.root)
            .into_iter()
            .filter(|&op| !module.ir[op].name.starts_with("tosa.const"));
        let results: Vec<_> = ops.flat_map(|op| module.ir[op].results.clone()).collect();
        let results: Vec<_> =
            results.into_iter().filter(|&it| module.ir.ty(it).element().is_some()).collect();
        let declared = module.ir.types(&results);
        for (&result, ty) in results.iter().zip(&declared) {
            let element = ty.element_or_self().clone();
            module.ir.set_type(
                result,
                opbook_ir::TypeKind::Tensor { shape: None, element, encoding: None }.into(),
            );
        }
        let pipeline = opbook_ir::Pipeline::parse(&CURRENT, "tosa-infer-shapes").unwrap();
        // The function's own type was left alone, so verifying it afterwards fails.
        let _ = pipeline.run(&CURRENT, &mut module);
        assert_eq!(module.ir.types(&results), declared, "{}", test.name());
    }
}

#[test]
fn passes_print_what_llvm_prints() {
    let Some(llvm) = opbook_testkit::llvm(22) else { return };
    let growing = "func.func @main(%x: tensor<2x3xi8>, %c: tensor<i1>) -> tensor<*xi8> {
          %y = tosa.while_loop (%a = %x) : (tensor<2x3xi8>) -> tensor<2x3xi8> {
            tosa.yield %c : tensor<i1>
          } do {
          ^bb0(%a: tensor<2x3xi8>):
            %b = tosa.bitwise_not %a : (tensor<2x3xi8>) -> tensor<*xi8>
            tosa.yield %b : tensor<*xi8>
          } attributes {note}
          %z = tosa.cond_if %c (%a = %y) : tensor<i1> (tensor<2x3xi8>) -> tensor<*xi8> {
          ^bb0(%a: tensor<*xi8>):
            tosa.yield %a : tensor<*xi8>
          } else {
          ^bb0(%a: tensor<*xi8>):
            %b = tosa.concat %a, %a {axis = 0 : i32} : (tensor<*xi8>, tensor<*xi8>) -> tensor<*xi8>
            tosa.yield %b : tensor<*xi8>
          }
          return %z : tensor<*xi8>
        }
        tosa.variable @v = dense<1.0> : tensor<2xf32>
        tosa.variable @w : tensor<2x?xf32>";
    let cases = [
        (pad("1x2", &[1, 2, 3, 4], "*"), "tosa-infer-shapes"),
        (pad("1x2", &[-1, 2, 3, 4], "?x?"), "tosa-infer-shapes"),
        (pad("?x2", &[1, 2, 3, 4], "?x?"), "tosa-infer-shapes"),
        (growing.to_owned(), "tosa-infer-shapes"),
        (pad("2x3", &[0, 0, 0, 0], "2x3"), "canonicalize"),
        (pad("2x3", &[0, 0, 0, 0], "?x3"), "canonicalize"),
        (pad("1x2", &[-1, 2, 3, 4], "?x9"), "tosa-to-tensor,canonicalize"),
    ];
    for (text, passes) in cases {
        let pipeline = format!("builtin.module(func.func({passes}))");
        let theirs = opbook_testkit::run(
            llvm.command("mlir-opt").arg(format!("--pass-pipeline={pipeline}")),
            &text,
        );
        let ours = transformed(&CURRENT, &text, &pipeline).unwrap();
        let theirs = String::from_utf8_lossy(&theirs.stdout).replace("  {values", " {values");
        assert_eq!(ours.trim(), theirs.trim(), "{passes}");
    }
}
