//! Profiles and extensions, against `mlir-opt`.

use std::fmt::Write;

use opbook_ir::{Module, OpId};
use opbook_testkit::llvm;

use super::tables::{combinations, documented, retyped};
use super::{CURRENT, HALVE, Rescale, transformed};

const EXTENSIONS: &str = "int16,int4,bf16,fp8e4m3,fp8e5m2,fft,variable,controlflow,int64,dynamic";

/// A function of just this op, whose tensors are arguments.
fn alone(module: &Module, id: OpId) -> String {
    let (ir, op) = (&module.ir, &module.ir[id]);
    let (mut arguments, mut shapes) = (Vec::new(), String::new());
    for (at, &operand) in op.operands.iter().enumerate() {
        let ty = ir.ty(operand);
        if ty.element().is_some() {
            arguments.push(format!("%a{at}: {ty}"));
        } else {
            let values = ir[ir.defining_op(operand).unwrap()].attr("values").unwrap();
            writeln!(shapes, "%a{at} = tosa.const_shape {{values = {values}}} : () -> {ty}")
                .unwrap();
        }
    }
    let list = |items: Vec<String>| items.join(", ");
    let types = |values| list(ir.types(values).iter().map(ToString::to_string).collect());
    format!(
        "func.func @case({}) {{\n{shapes}\"{}\"({}) {{{}}} : ({}) -> ({})\nreturn\n}}",
        list(arguments),
        op.name,
        list((0..op.operands.len()).map(|at| format!("%a{at}")).collect()),
        list(op.attributes.iter().map(|(name, value)| format!("{name} = {value}")).collect()),
        types(&op.operands),
        types(&op.results),
    )
}

/// Each op with each of its documented types, and with `i64` in their place.
fn cases() -> Vec<String> {
    let mut cases = Vec::new();
    // The variables' ops need a declaration. Arm's tests give gather and scatter more than LLVM does.
    for op in documented().iter().filter(|op| !op.name.starts_with("tosa.variable")) {
        let mut rows = op.rows.clone();
        rows.retain(|row| row[0] != "i1" || !["tosa.gather", "tosa.scatter"].contains(&op.name));
        for row in op.rows.iter().filter(|_| op.columns.len() <= 2) {
            let cells: Vec<_> = row.iter().map(|ty| vec![ty.clone(), "i64".into()]).collect();
            rows.extend(combinations(&cells).into_iter().filter(|row| row.contains(&"i64".into())));
        }
        cases
            .extend(rows.iter().map(|row| retyped(op, row)).map(|(module, id)| alone(&module, id)));
    }
    for rounding in ["SINGLE_ROUND", "DOUBLE_ROUND", "INEXACT_ROUND"] {
        cases.push(Rescale { rounding, ..HALVE }.current().replace("@main", "@case"));
    }
    cases.retain(|case| super::verified(&CURRENT, case).is_ok());
    // The specification ties the types of a resize to its mode, and LLVM does not.
    cases.retain(|it| !it.contains("resize") || transformed(&CURRENT, it, "tosa-validate").is_ok());
    cases
}

#[test]
fn a_target_admits_what_mlir_opt_lets_it() {
    let Some(llvm) = llvm(22) else { return };
    let cases = cases();
    assert!(cases.len() > 350, "only {} cases", cases.len());
    let numbered =
        cases.iter().enumerate().map(|(at, it)| it.replace("@case", &format!("@case{at}")));
    let input = numbered.collect::<Vec<_>>().join("\n// -----\n");
    let mut differences = Vec::new();
    for target in [
        "profiles=pro_int".to_owned(),
        "profiles=pro_int,pro_fp extensions=dynamic,int16,fp8e4m3,doubleround".to_owned(),
        "profiles=pro_fp extensions=dynamic,bf16,inexactround".to_owned(),
        format!("specification_version=1.1.draft profiles=pro_int extensions={EXTENSIONS}"),
        format!("specification_version=1.1.draft profiles=pro_fp extensions={EXTENSIONS}"),
    ] {
        let mut command = llvm.command("mlir-opt");
        command.arg(format!("--tosa-attach-target={target}"));
        command.args(["--tosa-validate=strict-op-spec-alignment", "--split-input-file"]);
        let printed = String::from_utf8(opbook_testkit::run(&mut command, &input).stdout).unwrap();
        let pipeline = format!("tosa-attach-target{{{target}}},tosa-validate");
        for (at, case) in cases.iter().enumerate() {
            let theirs = printed.contains(&format!("@case{at}("));
            let ours = transformed(&CURRENT, case, &pipeline).map(drop);
            if ours.is_ok() != theirs {
                let op = case.lines().rev().nth(2).unwrap();
                differences.push(format!("{target}: {op}: {:?}", ours.map_err(|it| it.message)));
            }
        }
    }
    assert!(differences.is_empty(), "{}", differences[..differences.len().min(20)].join("\n"));
}

#[test]
fn the_attribute_is_the_one_that_mlir_opt_attaches() {
    let Some(llvm) = llvm(22) else { return };
    for options in ["level=none", "profiles=pro_fp,pro_int extensions=bf16,fft"] {
        let mut command = llvm.command("mlir-opt");
        let theirs =
            opbook_testkit::run(command.arg(format!("--tosa-attach-target={options}")), "");
        let ours = transformed(&CURRENT, "", &format!("tosa-attach-target{{{options}}}")).unwrap();
        assert_eq!(ours.trim(), String::from_utf8_lossy(&theirs.stdout).trim());
    }
}

#[test]
fn a_wrong_target_is_refused() {
    for (options, message) in [
        ("profiles=pro_float", "cannot have `pro_float`"),
        ("extensions=int64", "`int64`, which came after TOSA 1.0"),
    ] {
        let pipeline = format!("tosa-attach-target{{{options}}},tosa-validate");
        let error = transformed(&CURRENT, "", &pipeline).unwrap_err();
        assert!(error.message.contains(message), "{error}");
    }
}
