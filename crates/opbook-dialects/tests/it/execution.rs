//! The interpreter and `canonicalize`, against code that LLVM compiles or folds.

use opbook_exec::Machine;
use opbook_ir::{Error, ErrorKind};
use opbook_source::{Limit, Limits};
use opbook_testkit::llvm;

use crate::engine::{Engine, compiled_results, tool};

const PROGRAMS: &str = include_str!("../programs/support.mlir");

#[test]
fn programs_compute_what_llvm_compiles_them_to() {
    let (Some(llvm), engine) = (llvm(22), Engine::bundled()) else { return };
    let expected = compiled_results(&llvm, PROGRAMS);
    assert_eq!(expected.len(), 7);
    assert_eq!(engine.results(PROGRAMS), expected);
    let simplified = engine.transform(PROGRAMS, "canonicalize").unwrap();
    assert!(simplified.contains("low[2, 0]"), "{simplified}");
    assert_eq!(engine.results(&simplified), expected);
    assert_eq!(compiled_results(&llvm, &simplified), expected);
}

/// A constant that is often at an edge of its type.
fn constant(random: &mut fastrand::Rng, ty: &str) -> String {
    let width: u32 = ty.trim_start_matches(char::is_alphabetic).parse().unwrap();
    let (top, any) = (1_u64 << (width - 1), random.u64(..) >> (64 - width));
    if ty.starts_with('i') {
        let bits = random.choice([0, 1, any % 7, top, top - 1, top | (top - 1), any, any]).unwrap();
        return format!("{} : {ty}", bits & (top | (top - 1)));
    }
    match random.u8(..3) {
        0 => format!("{:.2} : {ty}", f64::from(random.i16(-999..999)) / 4.0),
        _ => format!("{:#x} : {ty}", random.choice([0, 1, top, top - 1, any, any]).unwrap()),
    }
}

/// Functions that apply every `arith` op to constants.
fn arithmetic() -> Vec<String> {
    const INTEGER: &str = "addi subi muli divsi divui ceildivsi ceildivui floordivsi remsi remui \
                           andi ori xori shli shrsi shrui maxsi maxui minsi minui";
    const FLOAT: &str = "addf subf mulf divf remf maximumf minimumf maxnumf minnumf";
    let mut ops: Vec<(&str, String, &str)> = Vec::new();
    for ty in ["i8", "i33", "i64"] {
        ops.extend(INTEGER.split(' ').map(|op| (ty, format!("%r = arith.{op} %a, %b : {ty}"), ty)));
        for relation in "eq ne slt sle sgt sge ult ule ugt uge".split(' ') {
            ops.push((ty, format!("%r = arith.cmpi {relation}, %a, %b : {ty}"), "i1"));
        }
        for op in ["mulsi", "mului"] {
            ops.push((ty, format!("%low, %r = arith.{op}_extended %a, %b : {ty}"), ty));
        }
        ops.push((ty, format!("%sum, %r = arith.addui_extended %a, %b : {ty}, i1"), "i1"));
    }
    for ty in ["bf16", "f16", "f32", "f64"] {
        ops.extend(FLOAT.split(' ').map(|op| (ty, format!("%r = arith.{op} %a, %b : {ty}"), ty)));
        ops.push((ty, format!("%r = arith.negf %a : {ty}"), ty));
        for relation in
            "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true".split(' ')
        {
            ops.push((ty, format!("%r = arith.cmpf {relation}, %a, %b : {ty}"), "i1"));
        }
        for (op, from, to) in [
            ("sitofp", "i64", ty),
            ("uitofp", "i64", ty),
            ("fptosi", ty, "i16"),
            ("fptoui", ty, "i16"),
        ] {
            ops.push((from, format!("%r = arith.{op} %a : {from} to {to}"), to));
        }
    }
    for (op, from, to) in [
        ("extsi", "i8", "i33"),
        ("extui", "i8", "i64"),
        ("trunci", "i64", "i8"),
        ("extf", "f16", "f64"),
        ("truncf", "f32", "bf16"),
        ("bitcast", "i32", "f32"),
        ("index_cast", "i8", "index"),
        ("index_castui", "i8", "index"),
    ] {
        ops.push((from, format!("%r = arith.{op} %a : {from} to {to}"), to));
    }
    let mut random = fastrand::Rng::with_seed(5);
    let function = |(at, (from, op, to)): (usize, &(&str, String, &str))| {
        let [a, b] = [(); 2].map(|()| constant(&mut random, from));
        format!(
            "func.func @case{at}() -> {to} {{\n%a = arith.constant {a}\n%b = arith.constant {b}\n\
             {op}\nreturn %r : {to}\n}}\n"
        )
    };
    ops.iter().cycle().take(ops.len() * 8).enumerate().map(function).collect()
}

#[test]
fn arithmetic_gives_what_mlir_opt_folds_it_to() {
    let (Some(llvm), engine) = (llvm(22), Engine::bundled()) else { return };
    let functions = arithmetic();
    let folded = tool(&llvm, "mlir-opt", &["--canonicalize"], &functions.concat());
    // What LLVM leaves alone is undefined, or poison.
    let is_constant =
        |text: &str| text.matches(" = ").count() == 1 && text.contains("arith.constant");
    let (ours, theirs): (String, String) =
        (functions.iter().zip(folded.split("func.func").skip(1)))
            .filter(|(_, text)| is_constant(text))
            .map(|(function, text)| {
                (&function[..], format!("func.func{}}}\n", text.split('}').next().unwrap()))
            })
            .unzip();
    let (actual, expected) = (engine.run_cases(&ours), engine.results(&theirs));
    let simplified = engine.run_cases(&engine.transform(&ours, "canonicalize").unwrap());
    assert!(expected.len() > functions.len() * 3 / 4);
    let is_nan = |function: &str, bits: u64| match function.split(' ').nth(3).unwrap() {
        "f64" => f64::from_bits(bits).is_nan(),
        "f32" => f32::from_bits(bits as u32).is_nan(),
        "f16" => bits & 0x7fff > 0x7c00,
        ty => ty == "bf16" && bits & 0x7fff > 0x7f80,
    };
    let mut faults = Vec::new();
    for (at, function) in ours.split("func.func").skip(1).enumerate() {
        // LLVM folds 0 / 0 to 0, which any value would justify.
        let (Ok(actual), Ok(simplified)) = (&actual[at], &simplified[at]) else {
            assert!(["div", "rem"].iter().any(|it| function.contains(it)), "{function}");
            continue;
        };
        let agrees =
            |bits| bits == expected[at] || is_nan(function, bits) && is_nan(function, expected[at]);
        if !agrees(actual[0]) || !agrees(simplified[0]) {
            faults.push(format!("{function}gave {:#x}, not {:#x}", actual[0], expected[at]));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn run_with(limits: &Limits, body: &str) -> Result<(), Error> {
    let engine = Engine::bundled();
    let module = engine.valid(&format!(
        "func.func @main() {{
           %true = arith.constant true
           %c0 = arith.constant 0 : index
           %c1 = arith.constant 1 : index
           %c9 = arith.constant 9 : index
           {body}
           return
         }}"
    ));
    let machine =
        Machine::new(opbook_dialects::semantics(), module.op(&engine.context, module.root), limits);
    machine.call(module.ir.symbol(module.root, "main").unwrap(), Vec::new()).map(drop)
}

#[test]
fn undefined_behaviour_is_an_error_that_names_the_op() {
    for (body, message) in [
        ("%q = arith.divui %c1, %c0 : index", "'arith.divui' op divides by zero"),
        ("scf.for %i = %c0 to %c9 step %c0 {}", "'scf.for' op needs a positive step, not 0"),
        (
            "%t = tensor.empty() : tensor<4xf32>\n%x = tensor.extract %t[%c9] : tensor<4xf32>",
            "'tensor.extract' op has the index 9 in dimension 0, of extent 4",
        ),
        (
            "%t = tensor.empty(%c9) : tensor<?xf32>\n%u = tensor.cast %t : tensor<?xf32> to tensor<4xf32>",
            "'tensor.cast' op gives a tensor of shape [9], which is no tensor<4xf32>",
        ),
        (
            "%m = memref.alloc() : memref<i8>\nmemref.dealloc %m : memref<i8>\n%x = memref.load %m[] : memref<i8>",
            "'memref.load' op uses memory that was freed",
        ),
        (
            "omp.parallel num_threads(%c9 : index) { %q = arith.remui %c1, %c0 : index\nomp.barrier\nomp.terminator }",
            "'arith.remui' op divides by zero",
        ),
    ] {
        let error = run_with(&Limits::default(), body).unwrap_err();
        assert_eq!((&error.message[..], error.certain), (message, true));
    }
}

/// Each part of the file starts with a line that says what the run makes of it.
#[test]
fn poison_is_an_error_only_where_it_is_looked_at() {
    for part in include_str!("../programs/poison.mlir").split("// -----\n").skip(1) {
        let expected = part.lines().next().unwrap().trim_start_matches("// ");
        let outcome = run_with(&Limits::default(), part).map_err(|error| error.message);
        assert_eq!(outcome.err().as_deref().unwrap_or("runs"), expected, "{part}");
    }
}

#[test]
fn what_cannot_run_is_unchecked() {
    let error = run_with(&Limits::default(), "%x = arith.constant 1 : i128").unwrap_err();
    assert_eq!(error.kind, ErrorKind::Unchecked, "{error}");
}

#[test]
fn runaway_programs_stop_at_a_limit() {
    let mut limits = Limits::default();
    limits.set(Limit::InterpreterSteps, 200_000);
    let spin = "scf.while : () -> () { scf.condition(%true) } do { scf.yield }";
    let in_team = format!("omp.parallel num_threads(%c9 : index) {{ {spin}\nomp.terminator }}");
    for (body, limit) in [
        (spin, Limit::InterpreterSteps),
        (&in_team, Limit::InterpreterSteps),
        ("func.call @main() : () -> ()", Limit::CallDepth),
        ("%m = memref.alloc() : memref<99999999999x99999999999xi8>", Limit::TensorMemory),
        (
            "%n = arith.constant 100000 : i32\nomp.parallel num_threads(%n : i32) { omp.terminator }",
            Limit::Threads,
        ),
    ] {
        let error = run_with(&limits, body).unwrap_err();
        assert_eq!(error.kind, ErrorKind::Limit, "{error}");
        assert!(error.message.contains(limit.meaning()), "{error}");
    }
}

#[test]
fn tensors_are_freed_after_their_last_use() {
    let mut limits = Limits::default();
    limits.set(Limit::TensorMemory, 25_000);
    let mut chain = "%t0 = arith.constant dense<1> : tensor<10000xi8>\n".to_owned();
    for at in 0..5 {
        chain += &format!("%t{} = arith.addi %t{at}, %t{at} : tensor<10000xi8>\n", at + 1);
    }
    run_with(&limits, &chain).unwrap();
    chain += "%late = arith.addi %t0, %t5 : tensor<10000xi8>";
    assert_eq!(run_with(&limits, &chain).unwrap_err().kind, ErrorKind::Limit);
}
