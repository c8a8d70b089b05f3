//! `bench growth [WORD]`: how time and memory grow when an input gets ten times as large.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result};

use crate::measure;

const PRELUDE: &str = r#"include "mlir/IR/OpBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
def Farm : Dialect { let name = "farm"; let cppNamespace = "::farm"; }
"#;

/// In each of these texts, `@` stands for a number.
const OP: &str = r#"def Sow@Op : Op<Farm, "sow@", [Pure, AllTypesMatch<["seed", "crop"]>]> {
  let summary = "Sows row @";
  let description = [{
DESCRIPTION  }];
  let arguments = (ins Arg<TensorOf<[F32, I32]>, "the seed of row @">:$seed,
                       DefaultValuedAttr<I32Attr, "@">:$depth);
  let results = (outs TensorOf<[F32, I32]>:$crop);
  let assemblyFormat = "$seed attr-dict `:` type($seed)";
}
"#;
const FORMAT: &str = r#"assemblyFormat = "$seed attr-dict `:` type($seed)""#;
const PARSER: &str =
    "ParseResult farm::Sow@Op::parse(OpAsmParser &parser, OperationState &result) {
  OpAsmParser::UnresolvedOperand seed;
  Type type;
  if (parser.parseOperand(seed) || parser.parseColonType(type) ||
      parser.resolveOperand(seed, type, result.operands))
    return failure();
  result.addTypes(type);
  return success();
}
";
const TEST: &str = "// RUN: farm-opt %s
func.func private @sow(%seed: tensor<4xf32>) -> tensor<4xf32> {
  %crop = farm.sowN %seed : tensor<4xf32>
  return %crop : tensor<4xf32>
}
";

const PROSE: &str = "    Puts `seed` into row @, `depth` deep, and gives the `crop`.\n\n";
const EXAMPLE: &str = "    ```mlir\n    %crop = farm.sow@ %seed : tensor<4xf32>\n    ```\n\n";
const FINDING: &str = "    Puts the the `seed` into row @.\n\n";

/// The files of a folder, each with its name.
type Files = Vec<(String, String)>;

/// What grows, the command, and the files for so many of it.
type Work = (&'static str, &'static str, fn(usize) -> Files);

const WORKS: &[Work] = &[
    ("ops, documented", "opbook-tblgen -gen-dialect-doc Farm.td", |count| farm(count, PROSE)),
    ("ops, checked", "opbook check Farm.td", |count| farm(count, PROSE)),
    ("examples", "opbook check Farm.td", |count| farm(count / 10, &EXAMPLE.repeat(10))),
    ("findings", "opbook check Farm.td", |count| farm(count / 10, &FINDING.repeat(10))),
    ("paragraphs of one description", "opbook check Farm.td", |count| {
        farm(1, &PROSE.repeat(count))
    }),
    ("examples of unknown ops", "opbook check Farm.td", |count| {
        farm(count, &EXAMPLE.replace("sow@", "reap@"))
    }),
    ("examples to repair", "opbook check Farm.td --fix --diff", |count| {
        farm(count, &EXAMPLE.replace(" : ", " "))
    }),
    ("C++ files with a parser", "opbook check Farm.td", |count| {
        let ops = dialect(count, EXAMPLE).replace(FORMAT, "hasCustomAssemblyFormat = 1");
        let parser = |op| (format!("Sow{op}.cpp"), numbered(PARSER, op));
        (0..count).map(parser).chain([("Farm.td".into(), ops)]).collect()
    }),
    ("tests to cut examples from", "opbook doc Farm.td --format markdown -o out", |count| {
        let test = |op| (format!("sow{op}.mlir"), TEST.replace("sowN", &format!("sow{op}")));
        (0..count).map(test).chain(farm(count, PROSE)).collect()
    }),
    ("anchor links of one page", "opbook doc page.md -o out", |count| {
        let section = |it| numbered("## Row @\n\n[The row](#row-@)\n\n", it);
        vec![("page.md".into(), (0..count).map(section).collect())]
    }),
    ("identical files", "opbook check .", |count| {
        (0..count).map(|it| (format!("p{it}.md"), "Text.\n".into())).collect()
    }),
    ("faulty roots", "opbook check .", |count| {
        (0..count).map(|it| (format!("R{it}.td"), numbered("def A@ : Nope;", it))).collect()
    }),
    ("changed ops", "opbook diff old.td new.td", |count| {
        let old = dialect(count, EXAMPLE);
        let new = old.replace("$seed attr-dict", "`in` $seed attr-dict");
        vec![("new.td".into(), new), ("old.td".into(), old)]
    }),
];

fn numbered(text: &str, number: usize) -> String {
    text.replace('@', &number.to_string())
}

/// A dialect of `ops` ops with this `description`.
fn dialect(ops: usize, description: &str) -> String {
    let op = OP.replace("DESCRIPTION", description);
    (0..ops).fold(PRELUDE.to_owned(), |text, number| text + &numbered(&op, number))
}

fn farm(ops: usize, description: &str) -> Files {
    vec![("Farm.td".into(), dialect(ops, description))]
}

pub(super) fn run(words: &[String]) -> Result<()> {
    let llvm = opbook_testkit::llvm(22).context("the dialect includes LLVM 22's prelude")?;
    let wanted = WORKS.iter().filter(|work| words.iter().all(|word| work.0.contains(word)));
    for (what, command, files) in wanted {
        let (binary, arguments) = command.split_once(' ').context("a command has arguments")?;
        let contender = |count: usize| -> Result<_> {
            let folder = tempfile::tempdir()?;
            for (name, text) in files(count) {
                fs::write(folder.path().join(name), text)?;
            }
            let mut run = Command::new(measure::binary(binary)?);
            run.current_dir(&folder).args(arguments.split(' ')).arg("-I").arg(llvm.include());
            Ok(move || {
                let _ = fs::remove_dir_all(folder.path().join("out"));
                measure::once(&mut run, &[0, 1])
            })
        };
        let [small, large] =
            measure::in_turn(3, [&mut contender(2_000)?, &mut contender(20_000)?])?;
        println!(
            "2,000 to 20,000 {what}: CPU {:.0} to {:.0} ms, {:.1} times; memory {:.1} times",
            small.cpu.as_secs_f64() * 1e3,
            large.cpu.as_secs_f64() * 1e3,
            large.cpu.div_duration_f64(small.cpu),
            large.peak_bytes as f64 / small.peak_bytes as f64,
        );
    }
    Ok(())
}
