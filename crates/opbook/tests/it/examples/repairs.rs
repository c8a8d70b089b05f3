//! `--fix` and `--unsafe-fixes` on broken examples.

use super::{Report, borrowed, mlir_opt, page, text};
use crate::check::farm;
use crate::sandbox::Sandbox;

/// The language and the text of each fence.
fn fences(page: &str) -> Vec<(&str, &str)> {
    page.split("```").skip(1).step_by(2).map(|fence| fence.split_once('\n').unwrap()).collect()
}

fn mends_as_the_page_says(flags: &[&str]) {
    const CASES: &str = include_str!("repairs.md");
    let sandbox = Sandbox::new();
    for (more, levels) in [(None, &["safe"][..]), (Some("--unsafe-fixes"), &["safe", "unsafe"])] {
        sandbox.write("page.md", CASES);
        let args = ["check", "page.md", "--only", "broken-example", "--fix"];
        sandbox.run(&[&args[..], more.as_slice(), flags].concat());
        let (before, after) = (fences(CASES), sandbox.read("page.md"));
        for (position, (language, mended)) in fences(&after).into_iter().enumerate() {
            let wanted = before
                .get(position + 1)
                .filter(|next| language == "mlir" && levels.contains(&next.0));
            assert_eq!(mended, wanted.unwrap_or(&before[position]).1, "{more:?}");
        }
    }
}

#[test]
fn each_family_mends_at_its_level() {
    mends_as_the_page_says(&[]);
}

#[test]
fn mlir_opt_accepts_the_repairs() {
    let Some(flags) = mlir_opt() else { return };
    mends_as_the_page_says(&borrowed(&flags));
}

#[test]
fn a_repair_that_the_tool_rejects_is_not_offered() {
    let Some(flags) = mlir_opt() else { return };
    // Only C++ knows that the rows of one matrix must be the columns of the other.
    let fence = "\n%0 = spirv.MatrixTimesMatrix $a, $b : !spirv.matrix<2 x vector<2xf32>>, \
        !spirv.matrix<3 x vector<3xf32>> -> !spirv.matrix<2 x vector<2xf32>>";
    let has_fix =
        |flags: &[&str]| Report::of_page(&[fence], flags).errors().any(|it| !it["fix"].is_null());
    assert!(!has_fix(&borrowed(&flags)));
    assert!(
        Report::of_page(&[&fence.replace('3', "2")], &borrowed(&flags))
            .errors()
            .any(|it| it["fix"]["safety"] == "safe")
    );
}

#[test]
fn a_description_keeps_its_margin_and_line_ends() {
    let with = |op: &str| {
        farm(&[("sow", page(&[&format!("\n// Twice.\n{op}\n{op}")]).trim_end())])
            .replace('\n', "\r\n")
    };
    let sandbox = Sandbox::new();
    sandbox.write("Farm.td", with("\"farm.swo\"() : () -> ()"));
    assert_eq!(sandbox.run(&["check", "Farm.td", "--fix"]).status, 0);
    assert_eq!(sandbox.read("Farm.td"), with("\"farm.sow\"() : () -> ()"));
}

#[test]
fn hints_name_what_exists_and_show_the_op_at_fault() {
    let fences = [
        "\n%bin = alloc() : memref<3xf32>\nelsewhere.op",
        "\nscf.execute_region {\n%side = negf %area : f32\nelsewhere.op\n}",
        "\n%sum = arith.addf %left, %right :\n%x = elsewhere.op",
    ];
    let report = Report::of_page(&fences, &[]);
    let helps: Vec<_> = report.errors().map(|it| text(&it["help"])).collect();
    assert_eq!(helps[..2], ["did you mean `memref.alloc`?", "did you mean `arith.negf`?"]);
    assert!(helps[2].starts_with("this use of `arith.addf` is valid"), "{helps:?}");
}

#[test]
fn the_documented_op_is_preferred_to_a_nearer_name() {
    let ops = r#"
def In : Op<Farm, "RoundIn"> { let assemblyFormat = "attr-dict"; }
def Up : Op<Farm, "ext.RoundUp"> {
  let assemblyFormat = "attr-dict";
  let description = [{
    ```mlir
    farm.RoundUp
    ```
  }];
}"#;
    let sandbox = Sandbox::new();
    let report = Report::of(sandbox.write("Farm.td", farm(&[]) + ops), &["Farm.td"]);
    let error = report.errors().next().unwrap();
    assert_eq!(
        (text(&error["help"]), text(&error["fix"]["safety"])),
        ("did you mean `farm.ext.RoundUp`?", "safe")
    );
}

const PROGRAMS: [&str; 4] = [
    "func.func @total(%buffer: memref<?xf32>, %count: index) -> f32 {
  %zero = arith.constant 0 : index
  %step = arith.constant 1 : index
  %start = arith.constant 0.0 : f32
  %total = scf.for %position = %zero to %count step %step iter_args(%partial = %start) -> (f32) {
    %element = memref.load %buffer[%position] : memref<?xf32>
    %next = arith.addf %partial, %element : f32
    scf.yield %next : f32
  }
  return %total : f32
}",
    "func.func @larger(%first: i32, %second: i32) -> i64 {
  %above = arith.cmpi sgt, %first, %second : i32
  cf.cond_br %above, ^done(%first : i32), ^done(%second : i32)
^done(%chosen: i32):
  %wide = arith.extsi %chosen : i32 to i64
  return %wide : i64
}",
    "func.func @layer(%input: tensor<2x3xf32>, %bias: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %shifted = tosa.add %input, %bias : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  %squashed = tosa.sigmoid %shifted : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return %squashed : tensor<2x3xf32>
}",
    "func.func @corner(%grid: tensor<4x4xi8>, %row: index, %flag: i1) -> i8 {
  %cell = tensor.extract %grid[%row, %row] : tensor<4x4xi8>
  %result = scf.if %flag -> (i8) {
    %square = arith.muli %cell, %cell : i8
    scf.yield %square : i8
  } else {
    scf.yield %cell : i8
  }
  return %result : i8
}",
];

/// `program` with one character dropped, doubled, swapped with the next or mistyped.
fn slipped(program: &str, random: &mut fastrand::Rng) -> String {
    let mut bytes = program.as_bytes().to_vec();
    let places: Vec<_> =
        (0..bytes.len() - 1).filter(|&at| !bytes[at].is_ascii_whitespace()).collect();
    let at = places[random.usize(..places.len())];
    match random.usize(..4) {
        0 => drop(bytes.remove(at)),
        1 => bytes.insert(at, bytes[at]),
        2 if bytes[at + 1] != b'\n' => bytes.swap(at, at + 1),
        _ if bytes[at].is_ascii_alphabetic() => bytes[at] = random.lowercase() as u8,
        _ if bytes[at].is_ascii_digit() => bytes[at] = random.digit(10) as u8,
        _ => bytes[at] = *random.choice(b"$;,.:()[]<>").unwrap(),
    }
    String::from_utf8(bytes).unwrap()
}

/// A program without its blanks, and with its values and blocks numbered by their first mention.
fn without_names(program: &str) -> String {
    let mut names = Vec::new();
    let mut pieces = program.split(['%', '^']);
    let mut text = pieces.next().unwrap().to_owned();
    for piece in pieces {
        let (name, rest) =
            piece.split_at(piece.find(|c: char| !c.is_alphanumeric()).unwrap_or(piece.len()));
        if !names.contains(&name) {
            names.push(name);
        }
        text += &format!("%{}_{rest}", names.iter().position(|it| *it == name).unwrap());
    }
    text.split_whitespace().collect()
}

#[test]
fn one_slip_of_the_hand_is_undone_and_never_becomes_another_program() {
    let mut random = fastrand::Rng::with_seed(16);
    let originals: Vec<_> = PROGRAMS.iter().cycle().take(400).collect();
    let slips: Vec<_> =
        originals.iter().map(|it| format!("\n{}", slipped(it, &mut random))).collect();
    let sandbox = Sandbox::new();
    sandbox.write("page.md", page(&borrowed(&slips)));
    let args = ["page.md", "--only", "broken-example"];
    let before = Report::of(&sandbox, &args);
    sandbox.run(&[&["check", "--fix"], &args[..]].concat());
    let after = sandbox.read("page.md");
    let (mut broken, mut undone) = (0, 0);
    for (position, (_, mended)) in fences(&after).into_iter().enumerate() {
        let slip = &slips[position][1..];
        if before.examples()[position]["verdict"] != "broken" {
            assert_eq!(mended.trim_end(), slip);
            continue;
        }
        broken += 1;
        if mended.trim_end() != slip {
            assert_eq!(
                without_names(mended),
                without_names(originals[position]),
                "{slip}\n{mended}"
            );
            undone += 1;
        }
    }
    println!("{undone} of {broken} undone");
    assert!(broken > 300 && undone * 100 >= broken * 90, "{undone} of {broken}");
}
