//! The tables in the bundled OpenMP docs, held against the verifier and the interpreter.

use opbook_ir::{Form, ParseOptions};
use opbook_project::Settings;

use crate::engine::Engine;

const READ: &str = "omp.atomic.read %v = %x CLAUSE : memref<i32>, memref<i32>, i32";
const WRITE: &str = "omp.atomic.write %x = %e CLAUSE : memref<i32>, i32";
const UPDATE: &str =
    "omp.atomic.update CLAUSE %x : memref<i32> { ^bb0(%old: i32): omp.yield(%e : i32) }";

/// The rows, without backticks, of the table whose first heading is `heading`.
fn table(description: &str, heading: &str) -> Vec<Vec<String>> {
    let cells = |line: &str| -> Vec<String> {
        line.trim().trim_matches('|').split('|').map(|cell| cell.trim().replace('`', "")).collect()
    };
    let lines =
        description.lines().skip_while(|line| !line.contains('|') || cells(line)[0] != heading);
    lines.skip(2).take_while(|line| line.contains('|')).map(cells).collect()
}

fn op_table(engine: &Engine, op: &str, heading: &str) -> Vec<Vec<String>> {
    table(engine.context.definition(op).unwrap().description.as_str(), heading)
}

fn dialect_table(engine: &Engine, heading: &str) -> Vec<Vec<String>> {
    table(engine.context.definition("omp.parallel").unwrap().dialect.description.as_str(), heading)
}

fn function(op: &str) -> String {
    format!("func.func @f(%x: memref<i32>, %v: memref<i32>, %e: i32) {{\n{op}\nreturn\n}}")
}

fn capture(first: &str, second: &str) -> String {
    let inner = format!("{first}\n{second}").replace("CLAUSE", "");
    format!("omp.atomic.capture CLAUSE {{\n{inner}\n}}")
}

fn with_clause(op: &str, clause: &str) -> String {
    function(&op.replace("CLAUSE", clause))
}

#[test]
fn each_table_of_memory_orders_is_what_the_verifier_allows() {
    let legacy = [
        "%r = omp.atomic.read %x CLAUSE : memref<i32> -> i32",
        WRITE,
        "omp.atomic.update %x = %x add %e CLAUSE : memref<i32>, i32",
    ];
    for (files, ops) in [
        (&[][..], &[READ, WRITE, UPDATE, &capture(READ, UPDATE)][..]),
        (&["legacy/omp.td"], &legacy),
    ] {
        for (column, version) in [(1, "5.0"), (2, "5.1")] {
            let engine = Engine::new(Settings {
                openmp_version: Some(version.into()),
                ..Engine::settings(files)
            });
            for op in ops {
                let name = op.split(' ').find(|word| word.starts_with("omp.")).unwrap();
                let rows = op_table(&engine, name, "memory_order");
                let orders: Vec<&str> = rows.iter().map(|row| &row[0][..]).collect();
                assert_eq!(orders, ["relaxed", "acquire", "release", "acq_rel", "seq_cst"]);
                for row in &rows {
                    let text = with_clause(op, &format!("memory_order({})", row[0]));
                    assert_eq!(
                        engine.read(&text).is_ok(),
                        row[column].starts_with("allowed"),
                        "{version}: {text}"
                    );
                    if let Some((_, meant)) = row[column].split_once("means ") {
                        let lowered = engine.transform(&text, "omp-atomics-to-llvm").unwrap();
                        assert!(lowered.contains(&format!("atomic {meant} ")), "{lowered}");
                    }
                }
            }
        }
    }
}

#[test]
fn each_order_lowers_to_the_one_in_the_table() {
    let engine = Engine::bundled();
    let rows = dialect_table(&engine, "Order");
    assert_eq!(rows.len(), 5);
    for row in rows {
        let clause = format!("memory_order({})", row[0].split(',').next().unwrap());
        let lowered =
            engine.transform(&with_clause(&capture(READ, WRITE), &clause), "omp-atomics-to-llvm");
        assert!(lowered.unwrap().contains(&format!("%arg2 {} :", row[2])), "{row:?}");
    }
}

#[test]
fn the_table_of_hints_has_their_values_and_every_clash() {
    let engine = Engine::bundled();
    let rows = dialect_table(&engine, "Word");
    assert_eq!(rows.len(), 5);
    for row in &rows {
        let module = engine.valid(&with_clause(WRITE, &format!("hint({})", row[0])));
        let generic = engine.print(&module, Form::Generic);
        assert!(generic.contains(&format!("hint = {} : i64", row[1])), "{generic}");
    }
    for (first, second) in rows[1..].iter().flat_map(|a| rows[1..].iter().map(move |b| (a, b))) {
        let text = with_clause(WRITE, &format!("hint({}, {})", first[0], second[0]));
        assert_eq!(engine.read(&text).is_err(), first[3] == second[0], "{text}");
    }
}

#[test]
fn the_table_of_pairs_has_all_that_a_capture_allows() {
    let engine = Engine::bundled();
    let rows = op_table(&engine, "omp.atomic.capture", "First");
    for (first, second) in
        [READ, WRITE, UPDATE].into_iter().flat_map(|a| [READ, WRITE, UPDATE].map(|b| (a, b)))
    {
        let row = rows.iter().find(|row| first.starts_with(&row[0]) && second.starts_with(&row[1]));
        let text = with_clause(&capture(first, second), "");
        assert_eq!(
            engine.read(&text).is_ok(),
            row.is_some_and(|row| row[2] == "allowed"),
            "{text}"
        );
    }
}

#[test]
fn the_table_of_operators_is_what_they_compute() {
    let engine = Engine::legacy();
    let rows = op_table(&engine, "omp.atomic.update", "binop");
    assert_eq!(rows.len(), 13);
    for (number, row) in rows.iter().enumerate() {
        let program = |ty: &str, point: &str| {
            format!(
                "func.func @case() -> {ty} {{
                   %twelve = arith.constant 12{point} : {ty}
                   %two = arith.constant 2{point} : {ty}
                   %x = memref.alloca() : memref<{ty}>
                   omp.atomic.write %x = %twelve : memref<{ty}>, {ty}
                   omp.atomic.update %x = %x {} %two : memref<{ty}>, {ty}
                   %r = omp.atomic.read %x : memref<{ty}> -> {ty}
                   return %r : {ty}
                 }}",
                row[0]
            )
        };
        let expected: i32 = row[2].parse().unwrap();
        assert_eq!(engine.results(&program("i32", "")), [u64::from(expected as u32)], "{row:?}");
        let on_floats = engine.run_cases(&program("f64", ".0")).remove(0).ok();
        assert_eq!(
            on_floats,
            (row[3] == "yes").then(|| vec![f64::from(expected).to_bits()]),
            "{row:?}"
        );
        let module =
            opbook_ir::parse(&engine.context, &program("i32", ""), ParseOptions::default());
        assert!(
            engine
                .print(&module.unwrap(), Form::Generic)
                .contains(&format!("binop = {number} : i64"))
        );
    }
}
