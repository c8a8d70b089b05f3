//! Legal ops from Arm's generator, each changed in a way or two.

use std::collections::BTreeMap;

use fastrand::Rng;
use opbook_exec::{Tensor, element_of};
use opbook_ir::{Attribute, DYNAMIC, Type, TypeKind};

use super::{CURRENT, arm, run, verified};

#[derive(Clone)]
struct Case {
    name: String,
    /// Operands, then results; with the contents of those that are small constants.
    values: Vec<(Type, Option<Vec<i64>>)>,
    operands: usize,
    attributes: Vec<(String, Attribute)>,
}

/// The op that a test is about, unless it has regions.
fn case(text: &str) -> Option<Case> {
    let module = verified(&CURRENT, text).unwrap();
    let ir = &module.ir;
    let main = ir.symbol(module.root, "main")?;
    let op = &ir[ir.children(main).find(|&op| !ir[op].name.starts_with("tosa.const"))?];
    let contents = |value| {
        let literal = ir[ir.defining_op(value)?].attr("values")?.as_dense()?;
        let is_shape = ir.ty(value).as_dialect().is_some();
        (is_shape || literal.len() == 1).then(|| literal.ints().map_or(vec![0], Iterator::collect))
    };
    (op.dialect() == "tosa" && op.regions.is_empty()).then(|| Case {
        name: op.name.to_string(),
        values: op
            .operands
            .iter()
            .chain(&op.results)
            .map(|&value| (ir.ty(value).clone(), contents(value)))
            .collect(),
        operands: op.operands.len(),
        attributes: op
            .attributes
            .iter()
            .map(|(name, value)| (name.to_owned(), value.clone()))
            .collect(),
    })
}

fn nudge(rng: &mut Rng, values: &mut [i64]) {
    if !values.is_empty() {
        let value = &mut values[rng.usize(..values.len())];
        *value = rng.choice([*value + 1, *value - 1, 0, 1, -1, -2]).unwrap();
    }
}

impl Case {
    fn mutate(&mut self, rng: &mut Rng) {
        let position = rng.usize(..self.values.len() + self.attributes.len());
        let any_type = |rng: &mut Rng| {
            let name = rng.choice([
                "i1", "i8", "ui8", "i16", "i32", "i48", "i64", "f16", "bf16", "f32", "f64",
            ]);
            opbook_ir::parse_type(&CURRENT, name.unwrap()).unwrap()
        };
        let Some((ty, contents)) = self.values.get_mut(position) else {
            let attribute = &mut self.attributes[position - self.values.len()].1;
            if let Some(flag) = attribute.as_bool() {
                *attribute = Attribute::bool(!flag);
            } else if let Some(mut values) = attribute.as_i64().map(|value| [value]) {
                nudge(rng, &mut values);
                *attribute = Attribute::int(values[0], attribute.ty().unwrap().clone());
            } else if let Some(mut values) = attribute.as_ints() {
                nudge(rng, &mut values);
                *attribute = Attribute::dense_array(
                    if self.name == "tosa.transpose" { 32 } else { 64 },
                    values,
                );
            } else if attribute.as_type().is_some() {
                *attribute = any_type(rng).into();
            }
            return;
        };
        match (contents, ty.shape().map(<[i64]>::to_vec)) {
            (Some(values), None) if rng.u8(..5) == 0 => values.push(1),
            (Some(values), shape) if shape.is_none() || rng.bool() => nudge(rng, values),
            (contents, Some(mut shape)) => {
                let (mut element, axis) =
                    (ty.element_or_self().clone(), rng.usize(..shape.len().max(1)));
                let choice = rng.u8(..9);
                match (choice, shape.get_mut(axis)) {
                    (0 | 1, Some(extent)) => *extent = (*extent).max(0) + 1,
                    (2, Some(extent)) => *extent = 1,
                    (3, Some(extent)) => *extent = DYNAMIC,
                    (4, _) => drop(shape.pop()),
                    (5, _) => shape.push(1),
                    (6 | 7, _) => element = any_type(rng),
                    _ => {}
                }
                *ty = TypeKind::Tensor {
                    shape: (choice != 8).then_some(shape),
                    element,
                    encoding: None,
                }
                .into();
                *contents = None;
            }
            _ => {}
        }
    }

    fn text(&self) -> String {
        let (mut arguments, mut body, mut types) = (Vec::new(), String::new(), Vec::new());
        for (i, (ty, contents)) in self.values.iter().enumerate() {
            let mut own = ty.to_string();
            match contents {
                Some(values) if ty.as_dialect().is_some() => {
                    own = format!("!tosa.shape<{}>", values.len());
                    let literal = format!("dense<{values:?}> : tensor<{}xindex>", values.len());
                    body += &format!(
                        "%v{i} = \"tosa.const_shape\"() {{values = {literal}}} : () -> {own}\n"
                    );
                }
                Some(values) => {
                    let element = ty.element_or_self().clone();
                    let value = match element.as_float() {
                        Some(_) => format!("{}.0", values[0]),
                        None => Attribute::int(values[0], element).as_i64().unwrap().to_string(),
                    };
                    body += &format!(
                        "%v{i} = \"tosa.const\"() {{values = dense<{value}> : {ty}}} : () -> {ty}\n"
                    );
                }
                None if i < self.operands => arguments.push(format!("%v{i}: {ty}")),
                None => {}
            }
            types.push(own);
        }
        let names = |range: std::ops::Range<usize>| {
            range.map(|i| format!("%v{i}")).collect::<Vec<_>>().join(", ")
        };
        let (operands, results) = (names(0..self.operands), names(self.operands..types.len()));
        let (inputs, outputs) =
            (types[..self.operands].join(", "), types[self.operands..].join(", "));
        let attributes: Vec<_> =
            self.attributes.iter().map(|(name, value)| format!("{name} = {value}")).collect();
        format!(
            "func.func @main({}) -> ({outputs}) {{\n{body}{results} = \"{}\"({operands}) {{{}}} : ({inputs}) -> ({outputs})\n\
             return {results} : {outputs}\n}}\n",
            arguments.join(", "),
            self.name,
            attributes.join(", "),
        )
    }
}

/// `each` mutants of every op; `None` without Arm's tools.
fn mutants(each: usize) -> Option<Vec<String>> {
    let mut by_op = BTreeMap::<_, Vec<_>>::new();
    let mut rng =
        Rng::with_seed(std::env::var("OPBOOK_TOSA_SEED").map_or(42, |seed| seed.parse().unwrap()));
    for test in arm::tests()?.iter().filter(|test| !test.is_negative()) {
        by_op.entry(test.operator()).or_default().push(test);
    }
    let mut texts = Vec::new();
    for tests in by_op.values() {
        let cases =
            rng.choose_multiple(tests, 8).into_iter().filter_map(|test| case(&test.text()?));
        let cases: Vec<_> = cases.collect();
        let variety = cases.first().map_or(0, |case| case.values.len() + case.attributes.len());
        for mut case in cases.into_iter().cycle().take(each * variety) {
            (0..rng.usize(1..3)).for_each(|_| case.mutate(&mut rng));
            texts.push(case.text());
        }
    }
    Some(texts)
}

/// What `mlir-opt` prints for each text: nothing if it refuses, and `None` if it crashes.
fn printed_by_llvm(llvm: &opbook_testkit::Llvm, texts: &[String]) -> Vec<Option<String>> {
    let mut command = llvm.command("mlir-opt");
    let output = opbook_testkit::run(
        command.arg("--split-input-file").env("LLVM_DISABLE_SYMBOLIZATION", "1"),
        texts.join("// -----\n"),
    );
    match (output.status.code(), texts.len()) {
        (Some(0 | 1), _) => String::from_utf8_lossy(&output.stdout)
            .split("// -----\n")
            .map(|it| Some(it.trim().to_owned()))
            .collect(),
        (_, 1) => vec![None],
        (_, count) => {
            texts.chunks(count.div_ceil(4)).flat_map(|part| printed_by_llvm(llvm, part)).collect()
        }
    }
}

#[test]
fn the_verifier_and_the_printer_agree_with_mlir_opt() {
    let (Some(llvm), Some(texts)) = (opbook_testkit::llvm(22), mutants(12)) else { return };
    let (mut differences, mut accepted) = (Vec::new(), 0);
    for (text, theirs) in texts.iter().zip(printed_by_llvm(&llvm, &texts)) {
        let Some(theirs) = theirs else { continue };
        accepted += usize::from(!theirs.is_empty());
        match super::transformed(&CURRENT, text, "") {
            Err(error) if !theirs.is_empty() => {
                differences.push(format!("STRICTER: {error}\n{text}"))
            }
            // In these two ops LLVM 22 computes with `?` as if it were a number, and so refuses.
            Ok(_)
                if ["transpose_conv2d", "table"].iter().any(|op| text.contains(op))
                    && text.contains('?') => {}
            Ok(_) if theirs.is_empty() => differences.push(format!("LAXER\n{text}")),
            // `mlir-opt` names each of several results, where we number them.
            Ok(_) if theirs.contains("%output_real") => {}
            Ok(ours) if ours.trim() != theirs.replace("  {values", " {values") => {
                differences.push(format!("PRINTED\n{ours}\n{theirs}"))
            }
            _ => {}
        }
    }
    println!("mlir-opt accepts {accepted} of {} mutants", texts.len());
    assert!(differences.is_empty(), "{} differ:\n{}", differences.len(), differences.join("\n"));
    assert!(accepted > texts.len() / 5 && accepted < texts.len() * 4 / 5);
}

#[test]
fn a_run_gives_the_declared_shape_or_an_error() {
    let Some(texts) = mutants(4) else { return };
    let mut finished = 0;
    for text in &texts {
        let results = run(&CURRENT, text, |_, ty, budget| {
            let shape: Vec<_> = ty
                .shape()
                .unwrap_or(&[2, 2])
                .iter()
                .map(|&extent| extent.try_into().unwrap_or(2))
                .collect();
            Tensor::zeros(element_of(ty.element_or_self()).unwrap(), &shape, budget).unwrap()
        });
        for (result, ty) in results.into_iter().flatten() {
            let fits = |(&declared, &found): (&i64, &usize)| {
                declared == DYNAMIC || declared as usize == found
            };
            assert!(
                ty.shape().is_none_or(|shape| shape.iter().zip(result.shape()).all(fits)),
                "{text}"
            );
            finished += 1;
        }
    }
    assert!(finished > texts.len() / 10);
}

#[test]
fn a_shape_of_negative_length_is_refused_as_mlir_opt_does() {
    let texts = [2, -1].map(|rank| format!("func.func private @f(!tosa.shape<{rank}>)\n"));
    assert_eq!(texts.each_ref().map(|text| verified(&CURRENT, text).is_ok()), [true, false]);
    let Some(llvm) = opbook_testkit::llvm(22) else { return };
    let accepted = printed_by_llvm(&llvm, &texts).into_iter().map(|it| !it.unwrap().is_empty());
    assert!(accepted.eq([true, false]));
}
