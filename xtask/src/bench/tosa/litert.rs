//! `bench litert MODEL.tflite...`: int8 models through Arm's converter, beside LiteRT with XNNPACK.
//! Both have one thread, and opbook's result must be that of Arm's reference model.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::peers::{least, numbers, reference_model, time_of_call};
use crate::measure;

const ROUNDS: usize = 7;

/// Calls `@main` once, and then `COUNT` times more.
const REPEAT: &str = "
func.func @repeat(%x: INPUT) -> OUTPUT {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant COUNT : index
  %first = func.call @main(%x) : (INPUT) -> OUTPUT
  %last = scf.for %i = %zero to %count step %one iter_args(%y = %first) -> (OUTPUT) {
    %next = func.call @main(%x) : (INPUT) -> OUTPUT
    scf.yield %next : OUTPUT
  }
  return %last : OUTPUT
}
";

pub(in crate::bench) fn run(models: &[String]) -> Result<()> {
    ensure!(!models.is_empty(), "name some int8 .tflite files with one input and one output");
    models.iter().try_for_each(|model| compare(&Path::new(model).canonicalize()?))
}

fn compare(model: &Path) -> Result<()> {
    let (folder, binary) = (tempfile::tempdir()?, measure::binary("opbook")?);
    let litert = |action: &str| {
        let mut command = Command::new(opbook_testkit::repository().join("scripts/time-litert"));
        command.arg(action).arg(model).current_dir(folder.path());
        command
    };
    let opbook = |entry: &str| {
        let mut command = Command::new(&binary);
        let words = "run timed.mlir --threads 1 --verbose --input input.npy --expect reference.npy";
        command.args(words.split(' ')).args(["--entry", entry]).current_dir(folder.path());
        command
    };
    numbers(&mut litert("prepare"), "")?;
    let estimate = least(numbers(litert("time").arg("10"), "")?)?;
    let count = (Duration::from_millis(100).div_duration_f64(estimate) as u32).max(1);
    let module = fs::read_to_string(folder.path().join("model.mlir"))?;
    fs::write(folder.path().join("timed.mlir"), with_repeat(&module, count)?)?;
    fs::write(folder.path().join("graph.mlir"), for_reference_model(&module)?)?;
    measure::once(&mut reference_model(folder.path(), "")?, &[0])?;

    let [mut first, mut all, mut peer] = [Duration::MAX; 3];
    for _ in 0..ROUNDS {
        first = first.min(time_of_call(&mut opbook("main"))?);
        all = all.min(time_of_call(&mut opbook("repeat"))?);
        peer = peer.min(least(numbers(litert("time").arg(count.to_string()), "")?)?);
    }
    let [first, later, peer] =
        [first, all.saturating_sub(first) / count, peer].map(|time| time.as_secs_f64() * 1e6);
    println!(
        "{}: opbook {later:.1} us, peer {peer:.1} us, peer/opbook {:.2}; opbook's first {first:.0} us",
        model.file_stem().unwrap_or_default().display(),
        peer / later,
    );
    Ok(())
}

/// The types of the argument and the result of `@main`.
fn signature(module: &str) -> Result<(&str, &str)> {
    let types = || {
        let (input, rest) = module.split_once("@main(%arg0: ")?.1.split_once(") -> ")?;
        Some((input, rest.split(' ').next()?))
    };
    types().context("the converter wrote no @main")
}

/// The converter's module, with [`REPEAT`] before its closing brace.
fn with_repeat(module: &str, count: u32) -> Result<String> {
    let (input, output) = signature(module)?;
    let repeat = REPEAT.replace("INPUT", input).replace("OUTPUT", output);
    let (body, end) = module.split_at(module.rfind("\n}").context("the module has no end")?);
    Ok([body, &repeat.replace("COUNT", &count.to_string()), end].concat())
}

/// The module with a batch of 1, with names for its argument and result, and in generic form.
fn for_reference_model(module: &str) -> Result<Vec<u8>> {
    let (input, output) = signature(module)?;
    let named = |ty: &str, name: &str| format!("{ty} {{tosa.tensor_name = \"{name}\"}}");
    let signature = format!("%arg0: {}) -> ({})", named(input, "input"), named(output, "output"));
    let module = module.replace(&format!("%arg0: {input}) -> {output}"), &signature);
    let module = module.replace("<?x", "<1x").replace("dense<[-1,", "dense<[1,");
    let mut print = opbook_testkit::llvm(22).context("LLVM 22 prints it")?.command("mlir-opt");
    Ok(opbook_testkit::run(print.arg("--mlir-print-op-generic"), module).stdout)
}
