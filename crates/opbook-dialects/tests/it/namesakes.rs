//! A project may give the name of an op that opbook knows to quite another op.

use std::collections::BTreeSet;
use std::fmt::Write;

use opbook_exec::Machine;
use opbook_ir::{ErrorKind, Pipeline};
use opbook_project::Inputs;

use crate::engine::Engine;

/// Every op that can be run, but those of the dialects that a test itself needs.
fn names() -> BTreeSet<(&'static str, &'static str)> {
    let names = opbook_dialects::semantics().names().filter_map(|name| name.split_once('.'));
    names.filter(|(dialect, _)| !["builtin", "func"].contains(dialect)).collect()
}

/// An engine in which each of those ops takes anything.
fn engine() -> Engine {
    let mut text = String::from(
        r#"include "mlir/IR/OpBase.td"
        class Loose<Dialect dialect, string name> : Op<dialect, name, [NoTerminator]> {
          let arguments = (ins Variadic<AnyType>:$anything);
          let results = (outs Variadic<AnyType>:$whatever);
          let regions = (region VariadicRegion<AnyRegion>:$bodies);
        }
        "#,
    );
    for dialect in names().into_iter().map(|(dialect, _)| dialect).collect::<BTreeSet<_>>() {
        writeln!(text, "def D{dialect} : Dialect {{ let name = \"{dialect}\"; }}").unwrap();
    }
    for (number, (dialect, mnemonic)) in names().into_iter().enumerate() {
        writeln!(text, "def Op{number} : Loose<D{dialect}, \"{mnemonic}\">;").unwrap();
    }
    let mut settings = Engine::settings(&["prelude"]);
    settings.inputs = Inputs::Definitions(vec!["Namesakes.td".into()]);
    settings.overlay.insert("Namesakes.td", text);
    Engine::new(settings)
}

fn program(name: &str, ty: &str, [operands, results, regions]: [usize; 3]) -> String {
    let list = |item: &str, count| vec![item; count].join(", ");
    format!(
        "func.func @main(%x: {ty}) {{\n{}\"{name}\"({}) {} : ({}) -> ({})\nreturn\n}}",
        if results == 0 { String::new() } else { format!("%r:{results} = ") },
        list("%x", operands),
        if regions == 0 { String::new() } else { format!("({})", list("{ ^bb0: }", regions)) },
        list(ty, operands),
        list(ty, results),
    )
}

/// Runs and lowers the program, and gives the kind of the run's error.
fn outcome(engine: &Engine, text: &str) -> Option<ErrorKind> {
    let module = engine.read(text).ok()?;
    let root = module.op(&engine.context, module.root);
    let main = module.ir.children(module.root).next().unwrap();
    let ty = module.ir.ty(module.ir.arguments(module.ir.entry_block(main, 0).unwrap())[0]);
    let machine = Machine::new(opbook_dialects::semantics(), root, engine.context.limits());
    let contents = opbook_exec::Tensor::zeros(opbook_exec::Element::I32, &[1], &machine.budget);
    let argument = machine.argument(contents.unwrap(), ty).unwrap();
    let error = machine.validate().and_then(|()| machine.call(main, vec![argument])).err();
    for pass in opbook_dialects::natives().passes() {
        let pipeline = Pipeline::parse(&engine.context, pass.name).map_err(|it| it.message);
        let _ = pipeline.unwrap().run(&engine.context, &mut engine.valid(text));
    }
    error.map(|error| error.kind)
}

#[test]
fn no_namesake_makes_a_run_or_a_pass_panic() {
    let engine = engine();
    let mut panics = BTreeSet::new();
    for name in names().into_iter().map(|(dialect, mnemonic)| format!("{dialect}.{mnemonic}")) {
        for counts in [[0, 0, 0], [0, 1, 0], [1, 0, 1], [1, 1, 0], [2, 1, 0], [3, 1, 1], [1, 1, 2]]
        {
            for ty in ["i32", "tensor<1xi32>"] {
                let run = || outcome(&engine, &program(&name, ty, counts));
                if std::panic::catch_unwind(std::panic::AssertUnwindSafe(run)).is_err() {
                    panics.insert(name.clone());
                }
            }
        }
    }
    assert_eq!(panics, BTreeSet::new());
}

#[test]
fn a_namesake_with_other_parts_is_unchecked() {
    let engine = engine();
    for counts in [[0, 1, 0], [3, 1, 0], [2, 2, 0], [2, 1, 1]] {
        let text = program("arith.addi", "i32", counts);
        assert_eq!(outcome(&engine, &text), Some(ErrorKind::Unchecked), "{text}");
    }
    assert_eq!(outcome(&engine, &program("arith.addi", "i32", [2, 1, 0])), None);
}
