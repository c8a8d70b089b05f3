//! The quick ways in which a network's constants are read.

use fastrand::Rng;
use opbook_ir::{Context, ParseOptions, ReadAhead};

use crate::{agrees_with_llvm, generic};

fn literal(rng: &mut Rng) -> String {
    let numbers = [
        "0",
        "1",
        "-1",
        "007",
        "127",
        "128",
        "255",
        "256",
        "-128",
        "-129",
        "0x10",
        "1.5",
        "2147483648",
        "9223372036854775807",
        "18446744073709551615",
        "18446744073709551616",
        "",
    ];
    let common = if rng.bool() { 6 } else { numbers.len() };
    let items: Vec<_> = (0..2).map(|_| numbers[rng.usize(..common)]).collect();
    let items = items.join(rng.choice([", ", ", ", ",", " , "]).unwrap());
    let ty = rng.choice(["i1", "i4", "i8", "si8", "ui8", "i32", "i48", "i64", "si64", "index"]);
    format!("dense<[{items}]> : tensor<2x{}>", ty.unwrap())
}

#[test]
fn rows_of_integers_are_read_as_llvm_reads_them() {
    let rng = &mut Rng::with_seed(1);
    let texts = (0..400).map(|_| format!("\"a.b\"() {{v = {}}} : () -> ()", literal(rng)));

    let texts: Vec<_> = texts.collect();
    assert!(agrees_with_llvm(&texts) > 50);
}

#[test]
fn reading_ahead_changes_no_result_and_no_error() {
    let (context, rng) = (Context::bare(), &mut Rng::with_seed(2));
    let options = ParseOptions { allow_unregistered: true, ..ParseOptions::default() };
    let mut accepted = 0;
    for _ in 0..300 {
        let mut text = String::from("!t = tensor<2xi8>\n");
        for _ in 0..3 {
            let value = match rng.u8(..9) {
                0 => "dense<[1, 2]> : !t".into(),
                1 => "\" dense<[1, 2]> : tensor<2xi8>\"".into(),
                2 => "dense<\"0x0102\"> : tensor<2xi8>".into(),
                3 => "dense<1> : tensor<2xi8, distinct[0]<>>".into(),
                4 => "dense<1> : tensor<2xi8, #a.b>".into(),
                5 => "1 // dense<[1, 2]> : tensor<2xi8>\n".into(),
                6 => "[ dense<1> : tensor<i8>, distinct[0]<>]".into(),
                _ => literal(rng),
            };
            text += &format!("\"a.b\"() {{v = {value}}} : () -> ()\n");
        }
        let results = [
            opbook_ir::parse(&context, &text, options),
            ReadAhead::new(&context, &text).parse(options),
        ];
        let [plain, ahead] = results.map(|result| {
            let shown = |module: opbook_ir::Module| {
                (generic(&module), opbook_ir::verify(&context, &module).unknowns.len())
            };
            result.map(shown).map_err(|error| (error.range.clone(), error.to_string()))
        });
        assert_eq!(plain, ahead, "{text}");
        accepted += usize::from(plain.is_ok());
    }
    assert!((100..290).contains(&accepted), "{accepted}");
}
