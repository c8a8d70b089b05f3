//! `omp-atomics-to-llvm`: LLVM compiles its output, and computes what the interpreter does.

use opbook_testkit::llvm;

use crate::engine::{Engine, SEPARATOR, compiled_results, tool};

/// A function in which `%x` holds `x`, `%e` is `e` and `%v` is spare. After `ops` it returns `%x`
/// in the low half of an `i64`, and `%v` in the high half.
fn case(number: usize, ty: &str, (x, e): (&str, &str), ops: &str) -> String {
    let word = if ty == "f32" { "i32" } else { ty };
    format!(
        "llvm.func @case{number}() -> i64 {{
           %one = llvm.mlir.constant(1 : i64) : i64
           %half = llvm.mlir.constant(32 : i64) : i64
           %start = llvm.mlir.constant({x} : {ty}) : {ty}
           %e = llvm.mlir.constant({e} : {ty}) : {ty}
           %x = llvm.alloca %one x {ty} : (i64) -> !llvm.ptr
           %v = llvm.alloca %one x {ty} : (i64) -> !llvm.ptr
           llvm.store %start, %x : {ty}, !llvm.ptr
           llvm.store %e, %v : {ty}, !llvm.ptr
           {ops}
           %final = llvm.load %x : !llvm.ptr -> {word}
           %kept = llvm.load %v : !llvm.ptr -> {word}
           %low = llvm.zext %final : {word} to i64
           %wide = llvm.zext %kept : {word} to i64
           %high = llvm.shl %wide, %half : i64
           %r = llvm.or %low, %high : i64
           llvm.return %r : i64
         }}\n"
    )
}

/// Runs `text` as it is, lowered, and lowered and compiled, and returns the results that all share.
fn agreed_results(engine: &Engine, text: &str) -> Vec<u64> {
    let (results, lowered) =
        (engine.results(text), engine.transform(text, "omp-atomics-to-llvm").unwrap());
    assert!(!lowered.contains("omp."), "{lowered}");
    assert_eq!(engine.results(&lowered), results);
    if let Some(llvm) = llvm(22) {
        assert_eq!(compiled_results(&llvm, &lowered), results);
        if !text.contains("memref") {
            tool(&llvm, "mlir-translate", &["--mlir-to-llvmir"], &lowered);
        }
    }
    results
}

#[test]
fn the_reported_inputs_give_the_values_that_their_first_lines_state() {
    let accepted = include_str!("../omp/reported.mlir").split(SEPARATOR);
    let function = |(at, text): (usize, &str)| {
        let ops = text.split_once(") {\n").unwrap().1.split("llvm.return").next().unwrap();
        let (ty, values) =
            if text.contains("f32") { ("f32", ("1.5", "2.0")) } else { ("i32", ("3", "4")) };
        case(at, ty, values, ops)
    };
    let text: String = accepted
        .filter(|it| it.starts_with("// expect: accept"))
        .enumerate()
        .map(function)
        .collect();
    let pair = |x: u32, v: u32| u64::from(x) | u64::from(v) << 32;
    let expected =
        [pair(19, 4), pair(12, 4), pair(4, 4), pair(3.5_f32.to_bits(), 1.5_f32.to_bits())];
    assert_eq!(agreed_results(&Engine::bundled(), &text), expected);
}

#[test]
fn every_form_order_and_type_lowers_to_the_same_values() {
    let mut functions = Vec::new();
    let mut orders = ["relaxed", "acquire", "release", "acq_rel", "seq_cst"].into_iter().cycle();
    for (ty, values, operators) in [
        ("i1", ("1", "1"), "add xor"),
        ("i8", ("-100", "3"), "add sub mul and or xor sdiv"),
        ("i24", ("-100", "3"), "add sub"),
        ("i32", ("29", "-7"), "add sub mul srem"),
        ("f32", ("1.5", "-0.25"), "fadd fsub fmul fdiv"),
    ] {
        let read = format!("omp.atomic.read %v = %x : !llvm.ptr, !llvm.ptr, {ty}");
        let write = format!("omp.atomic.write %x = %e : !llvm.ptr, {ty}");
        let mut capture = |first: &str, second: &str| {
            format!(
                "omp.atomic.capture memory_order({}) {{\n{first}\n{second}\n}}",
                orders.next().unwrap()
            )
        };
        let mut forms = vec![read.clone(), write.clone(), capture(&read, &write)];
        for operator in operators.split(' ') {
            for operands in ["%old, %e", "%e, %old", "%old, %old", "%e, %e"] {
                let update = format!(
                    "omp.atomic.update %x : !llvm.ptr {{ ^bb0(%old: {ty}):
                       %new = llvm.{operator} {operands} : {ty}
                       omp.yield(%new : {ty}) }}"
                );
                forms.extend([capture(&read, &update), capture(&update, &read), update]);
            }
        }
        for form in forms {
            functions.push(case(functions.len(), ty, values, &form));
        }
    }
    assert_eq!(agreed_results(&Engine::bundled(), &functions.concat()).len(), functions.len());
}

#[test]
fn every_legacy_operator_lowers_to_the_same_values() {
    let mut functions = Vec::new();
    let all = "add mul sub div and or xor shiftr shiftl max min eqv neqv";
    for (ty, values, operators) in [
        ("i32", ("12", "2"), all),
        ("i7", ("5", "3"), all),
        ("i8", ("-12", "5"), "div max min"),
        ("f32", ("1.5", "-4.0"), "add mul sub div max min"),
    ] {
        for operator in operators.split(' ') {
            for right in [format!("%x {operator} %e"), format!("%e {operator} %x")] {
                let ops = format!(
                    "omp.atomic.update %x = {right} memory_order(release) : !llvm.ptr, {ty}
                     %seen = omp.atomic.read %x memory_order(acquire) : !llvm.ptr -> {ty}
                     omp.atomic.write %v = %seen : !llvm.ptr, {ty}"
                );
                functions.push(case(functions.len(), ty, values, &ops));
            }
        }
    }
    assert_eq!(agreed_results(&Engine::legacy(), &functions.concat()).len(), functions.len());
}

#[test]
fn memrefs_and_loops_that_allow_one_block_lower_too() {
    let text = "func.func @case() -> i64 {
        %c0 = arith.constant 0 : index
        %c1 = arith.constant 1 : index
        %c3 = arith.constant 3 : index
        %x = memref.alloca() : memref<index>
        omp.atomic.write %x = %c1 : memref<index>, index
        scf.for %i = %c0 to %c3 step %c1 {
          omp.atomic.update %x : memref<index> {
          ^bb0(%old: index):
            %new = arith.muli %old, %c3 : index
            omp.yield(%new : index)
          }
        }
        %final = memref.load %x[] : memref<index>
        %r = arith.index_cast %final : index to i64
        return %r : i64
    }";
    assert_eq!(agreed_results(&Engine::bundled(), text), [27]);
}

#[test]
fn a_callee_changes_its_callers_memory() {
    let callee = "llvm.func @double(%x: !llvm.ptr) {
        omp.atomic.update %x : !llvm.ptr {
        ^bb0(%old: i32):
          %new = llvm.add %old, %old : i32
          omp.yield(%new : i32)
        }
        llvm.return
    }";
    let caller = case(0, "i32", ("21", "0"), "llvm.call @double(%x) : (!llvm.ptr) -> ()");
    assert_eq!(agreed_results(&Engine::bundled(), &(caller + callee)), [42]);
}

#[test]
fn what_llvm_cannot_do_atomically_is_refused() {
    for (address, value, reason) in [
        ("!llvm.ptr", "vector<3xi8>", "LLVM has no atomic instruction for vector<3xi8>"),
        ("memref<i8, strided<[], offset: ?>>", "i8", "is not known"),
    ] {
        let text = format!(
            "func.func @f(%x: {address}, %e: {value}) {{
               omp.atomic.write %x = %e : {address}, {value}
               return
             }}"
        );
        let errors = Engine::bundled().transform(&text, "omp-atomics-to-llvm").unwrap_err();
        assert!(errors[0].message.ends_with(reason), "{}", errors[0]);
    }
}
