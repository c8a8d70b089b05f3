//! Seeded random types and attributes, against `mlir-opt`. `OPBOOK_SEED` tries others.

use fastrand::Rng;
use opbook_ir::FloatKind;

use crate::agrees_with_llvm;

const FLOATS: [&str; 18] = [
    "f4E2M1FN",
    "f6E2M3FN",
    "f6E3M2FN",
    "f8E5M2",
    "f8E4M3",
    "f8E4M3FN",
    "f8E5M2FNUZ",
    "f8E4M3FNUZ",
    "f8E4M3B11FNUZ",
    "f8E3M4",
    "f8E8M0FNU",
    "bf16",
    "f16",
    "tf32",
    "f32",
    "f64",
    "f80",
    "f128",
];

/// Checks `count` attributes, of which at least `least` must be valid.
fn compare(count: usize, least: usize, attribute: impl Fn(&mut Rng) -> String) {
    let seed = std::env::var("OPBOOK_SEED").ok().and_then(|seed| seed.parse().ok());
    let mut rng = Rng::with_seed(seed.unwrap_or(1));
    let op = |_| format!("\"t.op\"() {{a = {}}} : () -> ()", attribute(&mut rng));
    let accepted = agrees_with_llvm(&(0..count).map(op).collect::<Vec<_>>());
    assert!(accepted >= least, "only {accepted} of {count} are valid");
}

fn pick<'t>(rng: &mut Rng, choices: &[&'t str]) -> &'t str {
    choices[rng.usize(..choices.len())]
}

fn list(rng: &mut Rng, count: usize, item: impl Fn(&mut Rng) -> String) -> String {
    (0..count).map(|_| item(rng)).collect::<Vec<_>>().join(", ")
}

#[test]
fn floats_from_their_bits() {
    compare(900, 900, |rng| {
        let name = pick(rng, &FLOATS);
        let kind = FloatKind::from_name(name).unwrap();
        // In x87's format, the patterns without the leading bit are not numbers.
        let leading = if kind == FloatKind::F80 { 1 << 63 | 1 << 70 } else { 0 };
        format!("0x{:X} : {name}", rng.u128(..) >> (128 - kind.width()) | leading)
    });
}

#[test]
fn floats_from_decimals() {
    compare(900, 900, |rng| {
        let name = pick(rng, &FLOATS);
        let (digits, scale) = (10u64.pow(rng.u32(1..12)), [1, 4, 45][rng.usize(..3)]);
        let (whole, fraction, power) =
            (rng.u64(..digits), rng.u64(..digits), rng.i32(-scale..=scale));
        match name {
            // LLVM aborts on what these cannot hold.
            "f4E2M1FN" | "f6E2M3FN" | "f6E3M2FN" | "f8E8M0FNU" => {
                format!("{}.{fraction} : {name}", whole % 5)
            }
            _ => format!(
                "{}{}.{fraction}e{power} : {name}",
                pick(rng, &["", "-"]),
                whole % [10, digits][rng.usize(..2)]
            ),
        }
    });
}

fn expression(rng: &mut Rng, depth: u32) -> String {
    if depth == 0 || rng.usize(..6) == 0 {
        return pick(rng, &["i", "i", "j", "k", "m", "n", "0", "1", "2", "3", "4", "8"]).to_owned();
    }
    let left = expression(rng, depth - 1);
    let factor = pick(rng, &["1", "2", "2", "3", "4", "6", "-1", "-2", "n", "m"]);
    match rng.usize(..10) {
        0..3 => format!("({left} + {})", expression(rng, depth - 1)),
        3 | 4 => format!("{left} - {}", expression(rng, depth - 1)),
        5 => format!("-{left}"),
        6 => format!("{factor} * ({left})"),
        _ => format!("({left}) {} {factor}", pick(rng, &["*", "mod", "floordiv", "ceildiv"])),
    }
}

#[test]
fn affine_expressions() {
    compare(1500, 1500, |rng| {
        let depth = rng.u32(1..5);
        format!("affine_map<(i, j, k)[m, n] -> ({})>", expression(rng, depth))
    });
}

fn ty(rng: &mut Rng, depth: u32) -> String {
    let rank = rng.usize(..3);
    let shape: String =
        (0..rank).map(|_| pick(rng, &["1x", "4x", "4x", "16x", "?x", "0x", "[2]x"])).collect();
    let inner = |rng: &mut Rng| ty(rng, depth.saturating_sub(1));
    match rng.usize(..if depth == 0 { 3 } else { 9 }) {
        0 => format!("{}{}", pick(rng, &["i", "si", "ui"]), rng.u32(1..130)),
        1 => pick(rng, &FLOATS).to_owned(),
        2 => pick(rng, &["index", "index", "none"]).to_owned(),
        3 => format!("tensor<{shape}{}{}>", inner(rng), pick(rng, &["", "", ", 1", ", \"e\""])),
        4 => format!(
            "memref<{shape}{}{}>",
            inner(rng),
            pick(rng, &["", ", 0", ", 2", ", strided<[?]>", ", affine_map<(i) -> (i * 2)>, 1"])
        ),
        5 => format!("vector<{shape}{}>", inner(rng)),
        6 => format!("{}{}>", pick(rng, &["complex<", "tensor<*x", "memref<*x"]), inner(rng)),
        7 => format!("tuple<{}>", list(rng, rank, inner)),
        _ => format!("({}) -> ({})", list(rng, rank, inner), list(rng, 2 - rank, inner)),
    }
}

#[test]
fn types() {
    compare(800, 300, |rng| ty(rng, 3));
}

fn rows(rng: &mut Rng, shape: &[usize], element: &dyn Fn(&mut Rng) -> String) -> String {
    match shape {
        [] => element(rng),
        [size, inner @ ..] => format!("[{}]", list(rng, *size, |rng| rows(rng, inner, element))),
    }
}

#[test]
fn dense_elements() {
    compare(500, 250, |rng| {
        let shape: Vec<usize> = (0..rng.usize(..4)).map(|_| [1, 2, 3, 6][rng.usize(..4)]).collect();
        let element = pick(
            rng,
            &[
                "i1",
                "i3",
                "i8",
                "ui8",
                "si16",
                "i48",
                "i70",
                "index",
                "f16",
                "tf32",
                "f80",
                "f6E2M3FN",
                "complex<i8>",
                "complex<f32>",
            ],
        );
        let most = [1, 4, 300][rng.usize(..3)];
        let number = |rng: &mut Rng| match element.contains('f') {
            true => format!("{}.5", rng.i32(-most..=most) % 7),
            false => rng.i32(-most / 4..=most).to_string(),
        };
        let value = |rng: &mut Rng| match element.starts_with("complex") {
            true => format!("({}, {})", number(rng), number(rng)),
            false => number(rng),
        };
        let listed = if rng.usize(..5) == 0 { &[][..] } else { &shape };
        let sizes: String = shape.iter().map(|size| format!("{size}x")).collect();
        format!("dense<{}> : tensor<{sizes}{element}>", rows(rng, listed, &value))
    });
}
