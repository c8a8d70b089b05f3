//! How time and memory grow when a dialect gets ten times as large.

use std::fmt::Write;
use std::process::Command;

use anyhow::{Context, Result};

use crate::measure;

/// A dialect of `ops` ops, each of whose descriptions repeats `paragraph` that many times.
fn dialect(ops: usize, paragraph: &str, paragraphs: usize) -> String {
    let mut text = String::from(
        "include \"mlir/IR/OpBase.td\"\ninclude \"mlir/Interfaces/SideEffectInterfaces.td\"\n\
         def Farm : Dialect { let name = \"farm\"; let cppNamespace = \"::farm\"; }\n",
    );
    for op in 0..ops {
        let description = paragraph.replace('@', &op.to_string()).repeat(paragraphs);
        // Writing to a string cannot fail.
        let _ = writeln!(
            text,
            "def Sow{op}Op : Op<Farm, \"sow{op}\", [Pure, AllTypesMatch<[\"seed\", \"crop\"]>]> {{
  let summary = \"Sows row {op}\";
  let description = [{{\n{description}  }}];
  let arguments = (ins Arg<TensorOf<[F32, I32]>, \"the seed of row {op}\">:$seed,
                       DefaultValuedAttr<I32Attr, \"{op}\">:$depth);
  let results = (outs TensorOf<[F32, I32]>:$crop);
  let assemblyFormat = \"$seed attr-dict `:` type($seed)\";
}}"
        );
    }
    text
}

/// Makes a dialect with so many of what is measured.
type Input = fn(usize) -> String;

/// Makes the files of a folder, each with its name, for so many of what is measured.
type Fill = fn(usize) -> Vec<(String, String)>;

const PROSE: &str = "    Puts `seed` into row @, `depth` deep, and gives the `crop`.\n\n";
const EXAMPLE: &str = "    ```mlir\n    %crop = farm.sow@ %seed : tensor<4xf32>\n    ```\n\n";
const FINDING: &str = "    Puts the the `seed` into row @.\n\n";

pub(super) fn run(_: &[String]) -> Result<()> {
    let llvm = opbook_testkit::llvm(22).context("the dialect includes LLVM 22's prelude")?;
    let folder = tempfile::tempdir()?;
    let (generate, check) = (("opbook-tblgen", "-gen-dialect-doc"), ("opbook", "check"));
    let works: [(_, _, Input); 5] = [
        ("ops, documented", generate, |count| dialect(count, PROSE, 1)),
        ("ops, checked", check, |count| dialect(count, PROSE, 1)),
        ("examples, checked", check, |count| dialect(count / 10, EXAMPLE, 10)),
        ("findings, checked", check, |count| dialect(count / 10, FINDING, 10)),
        ("paragraphs of one description, checked", check, |count| dialect(1, PROSE, count)),
    ];
    for (work, (binary, command), input) in works {
        let contender = |count: usize| -> Result<_> {
            let file = folder.path().join(format!("Farm{count}.td"));
            std::fs::write(&file, input(count))?;
            let mut run = Command::new(measure::binary(binary)?);
            run.arg(command).arg(file).arg("-I").arg(llvm.include());
            Ok(move || measure::once(&mut run, &[0]))
        };
        compare(work, contender)?;
    }

    let page: Fill = |count| (0..count).map(|it| (format!("p{it}.md"), "Text.\n".into())).collect();
    let faulty: Fill =
        |count| (0..count).map(|it| (format!("R{it}.td"), format!("def A{it} : Nope;"))).collect();
    let sides: Fill = |count| {
        let old = dialect(count, EXAMPLE, 1);
        vec![
            ("new.td".into(), old.replace("$seed attr-dict", "`in` $seed attr-dict")),
            ("old.td".into(), old),
        ]
    };
    let works: [(_, &[&str], Fill); 3] = [
        ("identical files, checked", &["check", "."], page),
        ("faulty roots, checked", &["check", "."], faulty),
        ("changed ops, compared", &["diff", "old.td", "new.td"], sides),
    ];
    for (work, args, fill) in works {
        compare(work, |count| {
            let place = folder.path().join(format!("{count} {work}"));
            std::fs::create_dir(&place)?;
            for (name, text) in fill(count) {
                std::fs::write(place.join(name), text)?;
            }
            let mut run = Command::new(measure::binary("opbook")?);
            run.current_dir(place).args(args).arg("-I").arg(llvm.include());
            Ok(move || measure::once(&mut run, &[0, 1]))
        })?;
    }
    Ok(())
}

/// Prints what `work` costs at two sizes. `contender` prepares a run of one size.
fn compare<Run: FnMut() -> Result<measure::Cost>>(
    work: &str,
    contender: impl Fn(usize) -> Result<Run>,
) -> Result<()> {
    let [small, large] = measure::in_turn(5, [&mut contender(2_000)?, &mut contender(20_000)?])?;
    println!(
        "2,000 to 20,000 {work}: CPU {:.0} to {:.0} ms, {:.1} times; memory {:.1} times",
        small.cpu.as_secs_f64() * 1e3,
        large.cpu.as_secs_f64() * 1e3,
        large.cpu.div_duration_f64(small.cpu),
        large.peak_bytes as f64 / small.peak_bytes as f64,
    );
    Ok(())
}
