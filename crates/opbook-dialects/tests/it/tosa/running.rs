//! Edge values, which are the reference model's, and what a run refuses.

use opbook_ir::ErrorKind;

use super::{CURRENT, HALVE, LEGACY, Rescale, pad, run_on};

const H: i64 = 1 << 30;
const M: i64 = i32::MAX as i64;

#[test]
fn rescale_has_the_edge_values_of_the_reference_model_in_both_forms() {
    let wide = Rescale { types: ["i32", "i32"], multipliers: &[M], ..HALVE };
    let unit = Rescale { shape: "3", shifts: &[30], ..HALVE };
    #[rustfmt::skip]
    let cases: &[(Rescale, &str, &[i32])] = &[
        (Rescale { shape: "6", ..HALVE }, "[1, -1, 3, -3, 5, -5]", &[1, 0, 2, -1, 3, -2]),
        (Rescale { shape: "6", shifts: &[32], ..HALVE }, "[1, -1, 2, -2, 5, -6]", &[0, 0, 1, 0, 1, -1]),
        (Rescale { shape: "6", shifts: &[32], rounding: "DOUBLE_ROUND", ..HALVE }, "[1, -1, 2, -2, 5, -6]", &[1, 0, 1, -1, 2, -2]),
        (Rescale { shape: "4", zero_points: [0, 10], ..unit }, "[117, 118, -138, -139]", &[127, 127, -128, -128]),
        (Rescale { shape: "3", shifts: &[62], ..wide }, "[2147483647, -2147483648, 1073741824]", &[1, -1, 0]),
        (Rescale { shape: "2", shifts: &[2], ..wide }, "[1, -2]", &[536870912, -1073741823]),
        (Rescale { types: ["i8", "i8"], unsigned: [true, false], zero_points: [128, 0], ..unit }, "[0, 128, 255]", &[-128, 0, 127]),
        (Rescale { types: ["i16", "i16"], unsigned: [true, false], zero_points: [32768, 0], ..unit }, "[0, 32768, 65535]", &[-32768, 0, 32767]),
        (Rescale { types: ["i16", "i8"], unsigned: [false, true], ..unit }, "[-5, 200, 300]", &[0, -56, -1]),
        (Rescale { types: ["i48", "i32"], scale32: false, multipliers: &[32767], shifts: &[40], ..unit }, "[140737488355327, -140737488355328, 4294967296]", &[4194176, -4194176, 128]),
        (Rescale { shape: "2x3", multipliers: &[H, H, H + H / 2], shifts: &[30, 31, 32], ..HALVE }, "[[10, 10, 10], [-7, -7, -7]]", &[10, 5, 4, -7, -3, -3]),
    ];
    for (rescale, input, expected) in cases {
        let expected: Vec<_> = expected.iter().map(|&value| f64::from(value)).collect();
        assert_eq!(run_on(&CURRENT, &rescale.current(), &[input]).unwrap(), expected, "{input}");
        assert_eq!(
            run_on(&LEGACY, &rescale.legacy(), &[input]).unwrap(),
            expected,
            "legacy {input}"
        );
    }
    let inexact = Rescale { rounding: "INEXACT_ROUND", ..HALVE }.current();
    assert_eq!(run_on(&CURRENT, &inexact, &["[1, -1, 3, 5]"]).unwrap(), [0.0, 0.0, 2.0, 2.0]);
}

/// A function of one op, whose operands are its arguments.
fn graph(op: &str, attributes: &str, operands: &[&str], result: &str) -> String {
    let types: Vec<_> = operands.iter().map(|ty| format!("tensor<{ty}>")).collect();
    let names: Vec<_> = (0..types.len()).map(|i| format!("%a{i}")).collect();
    let arguments: Vec<_> =
        names.iter().zip(&types).map(|(name, ty)| format!("{name}: {ty}")).collect();
    let (arguments, names, types) = (arguments.join(", "), names.join(", "), types.join(", "));
    format!(
        "func.func @main({arguments}) -> tensor<{result}> {{
           %y = tosa.{op} {names} {attributes} : ({types}) -> tensor<{result}>
           return %y : tensor<{result}>
         }}"
    )
}

#[test]
fn data_without_a_defined_result_names_the_op_the_element_and_the_values() {
    let pair = |op| graph(op, "", &["2x2xi32", "1x2xi32"], "2x2xi32");
    let window = "{pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>, acc_type = i32}";
    let scale16 =
        Rescale { scale32: false, multipliers: &[4], shifts: &[2], zero_points: [0, 1], ..HALVE };
    #[rustfmt::skip]
    let cases: &[(String, &[&str], &str)] = &[
        (Rescale { shifts: &[3], ..HALVE }.current(), &["[3, -4, 4, 0]"], "'tosa.rescale' op has no defined result at element [2]: the input 4 is outside -4 to 3, the range for shift 3"),
        (scale16.current(), &["[0, 2147483647, 0, 0]"], "[1]: the input 2147483647 with multiplier 4 and shift 2 scales to 2147483647"),
        (Rescale { shifts: &[63], ..HALVE }.current(), &["0"], "[0]: the shift 63 is outside 2 to 62"),
        (Rescale { shape: "2", multipliers: &[1, -1], shifts: &[9, 9], ..HALVE }.current(), &["0"], "[1]: the multiplier -1 is negative"),
        (pair("add"), &["[[0, 0], [0, 2147483647]]", "[[5, 1]]"], "[1, 1]: 2147483647 + 1 overflows i32"),
        (pair("sub"), &["-2", "[[0, 2147483647]]"], "[0, 1]: -2 - 2147483647 overflows i32"),
        (pair("intdiv"), &["7", "[[1, 0]]"], "[0, 1]: 7 / 0 has no value in i32"),
        (pair("logical_left_shift"), &["7", "[[31, 32]]"], "[0, 1]: 7 is shifted by 32, which is outside 0 to 31"),
        (graph("mul", "", &["1xi32", "1xi32", "1xi8"], "1xi32"), &["65536", "65536", "1"], "65536 * 65536 with shift 1 overflows"),
        (graph("mul", "", &["1xi8", "1xi8", "1xi8"], "1xi32"), &["1", "1", "1"], "the shift is 1, but i8 needs 0"),
        (graph("pow", "", &["2xf32", "1xf32"], "2xf32"), &["[1.0, -1.5]", "2.0"], "[1]: TOSA has no -1.5 to the power 2.0"),
        (graph("abs", "", &["2xi32"], "2xi32"), &["[1, -2147483648]"], "[1]: negating -2147483648 overflows"),
        (graph("reduce_sum", "{axis = 0 : i32}", &["3xi32"], "1xi32"), &["[2147483647, 1, -9]"], "the partial sum 2147483647 + 1 overflows"),
        (graph("gather", "", &["1x2x1xi8", "1x2xi32"], "1x2x1xi8"), &["0", "[[1, 2]]"], "[0, 1]: the index 2 is outside 0 to 1"),
        (graph("scatter", "", &["1x2x1xi8", "1x2xi32", "1x2x1xi8"], "1x2x1xi8"), &["0", "1", "0"], "[0, 1]: the index 1 comes twice"),
        (graph("conv2d", window, &["1x1x1x1xi8", "1x1x1x1xi8", "1xi32", "1xi8", "1xi8"], "1x1x1x1xi32"), &["1", "1", "2147483647", "0", "0"], "the partial sum 2147483648 overflows i32"),
        (graph("negate", "", &["1xi16", "1xi16", "1xi16"], "1xi16"), &["0", "3", "0"], "has 3 for `input1_zp`"),
    ];
    for (text, inputs, message) in cases {
        let error = run_on(&CURRENT, text, inputs).unwrap_err();
        assert!(error.message.contains(message), "{error}");
        assert!(text[error.range].contains("tosa."));
    }
}

#[test]
fn padding_may_be_computed_and_extents_left_open() {
    let computed = pad("2", &[1, 1], "6").replace("%p = ", "%q = ").replace(
        "%c = ",
        "%p = tosa.add_shape %q, %q : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>\n%c = ",
    );
    assert_eq!(
        run_on(&CURRENT, &computed, &["[1.0, 2.0]"]).unwrap(),
        [7.0, 7.0, 1.0, 2.0, 7.0, 7.0]
    );
    assert_eq!(
        run_on(&CURRENT, &pad("2", &[0, 1], "?"), &["[1.0, 2.0]"]).unwrap(),
        [1.0, 2.0, 7.0]
    );
    let error = run_on(&CURRENT, &pad("1x2", &[-1, 2, 3, 4], "?x9"), &["0.0"]).unwrap_err();
    assert!(error.message.contains("negative padding -1"), "{error}");
}

#[test]
fn quantized_types_run_as_their_stored_integers() {
    let (from, to) = ("!quant.uniform<u8:f32, 0.5:10>", "!quant.uniform<i8:f32, 0.5:0>");
    let rescale = Rescale {
        shape: "2",
        types: ["i8", "i8"],
        unsigned: [true, false],
        zero_points: [10, 0],
        shifts: &[30],
        ..HALVE
    };
    let text = (rescale.current().replace("%x: tensor<2xi8>", &format!("%x: tensor<2x{from}>")))
        .replace("(tensor<2xi8>", &format!("(tensor<2x{from}>"))
        .replace("2xi8", &format!("2x{to}"));
    assert_eq!(run_on(&CURRENT, &text, &["[10, 110]"]).unwrap(), [0.0, 100.0]);
}

#[test]
fn a_huge_result_is_refused_before_it_is_made() {
    let error =
        run_on(&CURRENT, &pad("1x1", &[0, 99_999_999_999, 0, 99_999_999_999], "?x?"), &["0.0"])
            .unwrap_err();
    assert_eq!(error.kind, ErrorKind::Limit, "{error}");
}

#[test]
fn a_variable_must_be_written_before_it_is_read() {
    let text = "tosa.variable @v : tensor<1xi8>
        func.func @main() -> tensor<1xi8> {
          %v = tosa.variable_read @v : tensor<1xi8>
          return %v : tensor<1xi8>
        }";
    assert!(
        run_on(&CURRENT, text, &[]).unwrap_err().message.contains("before anything is written")
    );
    assert_eq!(
        run_on(
            &CURRENT,
            &text.replace("@v : tensor<1xi8>\n        func", "@v = dense<3> : tensor<1xi8> func"),
            &[]
        )
        .unwrap(),
        [3.0]
    );
}

#[test]
fn a_custom_operator_is_refused_without_being_called_wrong() {
    let attributes = r#"{operator_name = "sort", domain_name = "mine", implementation_attrs = ""}"#;
    let error =
        run_on(&CURRENT, &graph("custom", attributes, &["1xi8"], "1xi8"), &["0"]).unwrap_err();
    assert_eq!(error.kind, ErrorKind::Unchecked);
    assert!(error.message.contains(r#"the operator "sort" of "mine""#), "{error}");
}

#[test]
fn the_int64_extension_computes_in_64_bits() {
    const BIG: f64 = (1_i64 << 40) as f64;
    let pair = |op| graph(op, "", &["2xi64", "1xi64"], "2xi64");
    let axis = "{axis = 0 : i32}";
    let big = "[1099511627776, -3]";
    #[rustfmt::skip]
    let cases: &[(String, &[&str], &[f64])] = &[
        (pair("add"), &[big, "1"], &[BIG + 1.0, -2.0]),
        (pair("intdiv"), &[big, "2"], &[BIG / 2.0, -1.0]),
        (pair("logical_right_shift"), &[big, "40"], &[1.0, 16_777_215.0]),
        (graph("arithmetic_right_shift", "{round = true}", &["2xi64", "1xi64"], "2xi64"), &[big, "1"], &[BIG / 2.0, -1.0]),
        (graph("mul", "", &["2xi64", "1xi64", "1xi8"], "2xi64"), &[big, "4", "0"], &[BIG * 4.0, -12.0]),
        (graph("greater", "", &["2xi64", "1xi64"], "2xi1"), &[big, "1"], &[1.0, 0.0]),
        (graph("clz", "", &["2xi64"], "2xi64"), &[big], &[23.0, 0.0]),
        (graph("reduce_sum", axis, &["2xi64"], "1xi64"), &[big], &[BIG - 3.0]),
        (graph("argmax", axis, &["2x1xi64"], "1xi64"), &["[[1099511627776], [1099511627777]]"], &[1.0]),
        (graph("gather", "", &["1x2x1xi8", "1x1xi64"], "1x1x1xi8"), &["[[[5], [6]]]", "1"], &[6.0]),
        (graph("cast", "", &["2xi64"], "2xi32"), &[big], &[0.0, -3.0]),
    ];
    for (text, inputs, expected) in cases {
        assert_eq!(run_on(&CURRENT, text, inputs).unwrap(), *expected, "{text}");
    }
    let error = run_on(&CURRENT, &pair("add"), &["9223372036854775807", "1"]).unwrap_err();
    assert!(error.message.contains("9223372036854775807 + 1 overflows i64"), "{error}");
    let gather = graph("gather", "", &["1x2x1xi8", "1x1xi64"], "1x1x1xi8");
    let error = run_on(&CURRENT, &gather, &["0", "4294967297"]).unwrap_err();
    assert!(error.message.contains("the index 4294967297 is outside 0 to 1"), "{error}");
}
