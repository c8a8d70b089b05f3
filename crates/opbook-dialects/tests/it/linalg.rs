//! Every named op of `linalg`, against `mlir-opt`.

use opbook_ir::{Form, Module};
use opbook_testkit::{Llvm, llvm};

use crate::engine::{Engine, generic_forms};

/// The extents and the element type of each operand; a scalar has no extents.
type Operands = Vec<(Option<Vec<u32>>, &'static str)>;

fn program(name: &str, attributes: &str, operands: &Operands) -> String {
    let ty = |(shape, element): &(Option<Vec<u32>>, &str)| match shape {
        Some(shape) => {
            format!(
                "memref<{}{element}>",
                shape.iter().map(|n| format!("{n}x")).collect::<String>()
            )
        }
        None => (*element).to_owned(),
    };
    let types: Vec<String> = operands.iter().map(ty).collect();
    let names: Vec<String> = (0..types.len()).map(|at| format!("%v{at}")).collect();
    let arguments: Vec<String> =
        names.iter().zip(&types).map(|(a, b)| format!("{a}: {b}")).collect();
    let last = types.len() - 1;
    format!(
        "func.func @f({}) {{\n{name} {attributes} ins({} : {}) outs({} : {})\nreturn\n}}\n",
        arguments.join(", "),
        names[..last].join(", "),
        types[..last].join(", "),
        names[last],
        types[last],
    )
}

/// The operands of each op, with every extent 1. The ranks come from the C++ that LLVM generates.
fn smallest_instances(llvm: &Llvm) -> Vec<(String, Operands)> {
    let folder = llvm.include().join("mlir/Dialect/Linalg/IR");
    let read = |ending| {
        std::fs::read_to_string(folder.join(format!("LinalgNamedStructuredOps.yamlgen.{ending}")))
    };
    let (definitions, code) = (read("td").unwrap(), read("cpp.inc").unwrap());
    let instance = |definition: &str| {
        let (class, rest) = definition.split_once(" : LinalgStructuredBase_Op<\"")?;
        let name = rest.split('"').next()?;
        let function = |name| code.split_once(&format!("{class}::{name}"))?.1.split("\n}").next();
        let count = function("getNumRegionArgs")?.split("return ").nth(1)?[..1].parse().ok()?;
        let rank = |map: &str| {
            map.split_once("-> (").map_or(0, |(_, results)| {
                results.split(')').next().unwrap().split(',').filter(|it| !it.is_empty()).count()
            })
        };
        let mut ranks: Vec<usize> =
            function("getIndexingMaps")?.split("affine_map<").skip(1).map(rank).collect();
        if ranks.is_empty() {
            ranks = if name == "fill" { vec![0, 2] } else { vec![2; count] };
        }
        let is_integer =
            name.contains("unsigned") || name.contains("quantized") || name.ends_with("_q");
        let operand = |(at, rank): (usize, usize)| {
            let is_output = at == count - 1;
            let element = match (name, at) {
                ("select", 0) => "i1",
                ("fill_rng_2d", 0 | 1) => "f64",
                ("fill_rng_2d", 2) => "i32",
                _ if is_integer => {
                    if is_output || name == "div_unsigned" {
                        "i32"
                    } else {
                        "i8"
                    }
                }
                _ if name.contains('_') && !is_output => "f16",
                _ => "f32",
            };
            ((rank > 0 || is_output).then(|| vec![1; rank]), element)
        };
        Some((format!("linalg.{name}"), ranks.into_iter().enumerate().map(operand).collect()))
    };
    definitions.split("\ndef ").filter_map(instance).collect()
}

/// The generic form, without the indexing maps that MLIR caches on an op.
fn generic(engine: &Engine, mut module: Module) -> String {
    for op in module.ir.walk(module.root) {
        module.ir.attributes_mut(op).remove("linalg.memoized_indexing_maps");
    }
    engine.print(&module, Form::Generic)
}

#[test]
fn each_named_op_has_the_region_and_takes_the_shapes_that_it_does_in_mlir_opt() {
    let Some(llvm) = llvm(22) else { return };
    let (engine, mut random) = (Engine::of(&llvm), fastrand::Rng::with_seed(7));
    let instances = smallest_instances(&llvm);
    assert!(instances.len() > 80);
    let mut texts = Vec::new();
    for (name, smallest) in &instances {
        texts.push(program(name, "", smallest));
        let windows = smallest[0].0.as_ref().map_or(0, Vec::len).saturating_sub(2);
        let slides = name.contains("pooling") || name.contains("d_n") && !name.contains('g');
        // One dimension of each operand grows, so that some instances stay valid.
        for round in 0..8 {
            let mut operands = smallest.clone();
            for shape in operands.iter_mut().filter_map(|it| it.0.as_mut()) {
                let axis = random.usize(..=shape.len());
                shape.iter_mut().skip(axis).take(1).for_each(|extent| *extent = 2);
            }
            let factor = if round % 2 == 0 { "strides" } else { "dilations" };
            let attributes = format!("{{{factor} = dense<2> : tensor<{windows}xi64>}}");
            texts.push(program(
                name,
                if slides && round < 4 { &attributes } else { "" },
                &operands,
            ));
        }
    }
    let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
    let mut accepted = 0;
    for (text, theirs) in texts.iter().zip(generic_forms(&llvm, &texts)) {
        accepted += usize::from(theirs.is_some());
        let theirs = theirs.map(|form| generic(&engine, engine.valid(&form)));
        let ours = engine.read(text).map(|module| generic(&engine, module));
        assert!(ours.as_ref().ok() == theirs.as_ref(), "{text}\n{ours:?}\n{theirs:?}");
    }
    assert!(accepted > instances.len());
}
