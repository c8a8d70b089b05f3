//! The OpenMP verifiers, and execution on threads.

use opbook_ir::Form;
use opbook_project::Settings;
use opbook_testkit::llvm;

use crate::engine::{Engine, SEPARATOR, generic_forms};

fn cases() -> Vec<&'static str> {
    let files = [include_str!("../omp/verify.mlir"), include_str!("../omp/reported.mlir")];
    files.iter().flat_map(|file| file.split(SEPARATOR)).collect()
}

fn check_first_lines(engine: &Engine) {
    for case in cases() {
        let outcome = engine.read(case).map(drop);
        assert_eq!(outcome.is_ok(), case.starts_with("// expect: accept"), "{case}{outcome:?}");
        assert!(outcome.err().is_none_or(|error| error.certain), "{case}");
    }
}

#[test]
fn each_case_is_accepted_or_rejected_as_its_first_line_says() {
    check_first_lines(&Engine::bundled());
}

#[test]
fn the_same_holds_on_llvms_own_definitions_and_for_mlir_opt() {
    let Some(llvm) = llvm(22) else { return };
    check_first_lines(&Engine::of(&llvm));
    let engine = Engine::bundled();
    for (case, expected) in cases().into_iter().zip(generic_forms(&llvm, &cases())) {
        let ours = engine.read(case).ok().map(|module| engine.print(&module, Form::Generic));
        assert_eq!(ours.as_deref().map(str::trim), expected.as_deref(), "{case}");
    }
}

#[test]
fn earlier_releases_agree_on_orders_and_hints() {
    for (release, read_types) in
        [(14, "memref<i32>"), (16, "memref<i32>"), (19, "memref<i32>, i32")]
    {
        let Some(llvm) = llvm(release) else { continue };
        let (engine, mut texts) = (Engine::of(&llvm), Vec::new());
        let orders = ["relaxed", "acquire", "release", "acq_rel", "seq_cst"]
            .map(|it| format!("memory_order({it})"));
        for clause in orders
            .iter()
            .map(|it| &it[..])
            .chain(["hint(contended, uncontended)", "hint(contended)"])
        {
            let update = match release {
                14 => format!("%x = %x add %e {clause} : memref<i32>, i32"),
                _ => {
                    format!("{clause} %x : memref<i32> {{ ^bb0(%old: i32): omp.yield(%e : i32) }}")
                }
            };
            let (function, end) = if release == 14 {
                ("builtin.func", "std.return")
            } else {
                ("func.func", "return")
            };
            for op in [
                format!("read %v = %x {clause} : {read_types}"),
                format!("write %x = %e {clause} : memref<i32>, i32"),
                format!("update {update}"),
            ] {
                let values = "%x: memref<i32>, %v: memref<i32>, %e: i32";
                texts.push((
                    format!("{function} @f({values}) {{\nomp.atomic.{op}\n{end}\n}}\n"),
                    op,
                ));
            }
        }
        for (text, op) in &texts {
            let accepted =
                opbook_testkit::run(&mut llvm.command("mlir-opt"), text).status.success();
            let options = opbook_ir::ParseOptions { free_values: true, ..Default::default() };
            let module =
                opbook_ir::parse(&engine.context, &format!("omp.atomic.{op}"), options).unwrap();
            let errors = opbook_ir::verify(&engine.context, &module).errors;
            assert_eq!(
                errors.iter().any(|error| error.certain),
                !accepted,
                "{release}: {op}: {errors:?}"
            );
        }
    }
}

#[test]
fn openmp_5_1_reads_acq_rel_as_the_half_that_applies() {
    let engine =
        Engine::new(Settings { openmp_version: Some("5.1".into()), ..Engine::settings(&[]) });
    let text = "llvm.func @case() -> i64 {
        %one = llvm.mlir.constant(1 : i64) : i64
        %x = llvm.alloca %one x i64 : (i64) -> !llvm.ptr
        %v = llvm.alloca %one x i64 : (i64) -> !llvm.ptr
        omp.atomic.write %x = %one memory_order(acq_rel) : !llvm.ptr, i64
        omp.atomic.read %v = %x memory_order(acq_rel) : !llvm.ptr, !llvm.ptr, i64
        %r = llvm.load %v : !llvm.ptr -> i64
        llvm.return %r : i64
    }";
    assert_eq!(engine.results(text), [1]);
    let lowered = engine.transform(text, "omp-atomics-to-llvm").unwrap();
    assert!(lowered.contains("atomic release") && lowered.contains("atomic acquire"), "{lowered}");
}

/// Eight threads, each of which runs `body` on the counter `%x` that many times.
fn counting(ty: &str, rounds: u32, body: &str) -> String {
    let point = if ty == "f64" { ".0" } else { "" };
    format!(
        "func.func @case() -> {ty} {{
           %c0 = arith.constant 0 : index
           %c1 = arith.constant 1 : index
           %threads = arith.constant 8 : i32
           %rounds = arith.constant {rounds} : index
           %zero = arith.constant 0{point} : {ty}
           %one = arith.constant 1{point} : {ty}
           %x = memref.alloca() : memref<{ty}>
           memref.store %zero, %x[] : memref<{ty}>
           omp.parallel num_threads(%threads : i32) {{
             scf.for %i = %c0 to %rounds step %c1 {{ {body} }}
             omp.terminator
           }}
           %r = memref.load %x[] : memref<{ty}>
           return %r : {ty}
         }}"
    )
}

fn update(ty: &str, ops: &str) -> String {
    format!(
        "omp.atomic.update %x : memref<{ty}> {{ ^bb0(%old: {ty}): {ops}\nomp.yield(%new : {ty}) }}"
    )
}

#[test]
fn eight_threads_lose_no_update() {
    let text = counting("i32", 100_000, &update("i32", "%new = arith.addi %old, %one : i32"));
    assert_eq!(Engine::bundled().results(&text), [800_000]);
}

#[test]
fn nor_do_floats_legacy_ops_or_the_lowered_forms() {
    let two_ops = "%less = arith.subf %zero, %one : f64\n%new = arith.subf %old, %less : f64";
    for (engine, ty, body, expected) in [
        (Engine::bundled(), "f64", &update("f64", two_ops)[..], 24_000_f64.to_bits()),
        (Engine::legacy(), "i32", "omp.atomic.update %x = %one add %x : memref<i32>, i32", 24_000),
    ] {
        let text = counting(ty, 3000, body);
        assert_eq!(engine.results(&text), [expected]);
        let lowered = engine.transform(&text, "omp-atomics-to-llvm").unwrap();
        assert!(!lowered.contains("omp.atomic"), "{lowered}");
        assert_eq!(engine.results(&lowered), [expected]);
    }
}

#[test]
fn a_race_loses_updates_and_nothing_worse() {
    let racy = "%old = memref.load %x[] : memref<i32>
                %new = arith.addi %old, %one : i32
                memref.store %new, %x[] : memref<i32>";
    assert!((1..=24_000).contains(&Engine::bundled().results(&counting("i32", 3000, racy))[0]));
}

#[test]
fn a_barrier_holds_threads_until_all_have_arrived() {
    let body = update("i32", "%new = arith.addi %old, %one : i32")
        + "\nomp.barrier
           %seen = memref.load %x[] : memref<i32>
           %rest = arith.remui %seen, %threads : i32
           %whole = arith.cmpi eq, %rest, %zero : i32
           cf.assert %whole, \"a thread is behind\"
           omp.barrier";
    assert_eq!(Engine::bundled().results(&counting("i32", 20, &body)), [160]);
}
