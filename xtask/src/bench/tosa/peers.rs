//! Runs one graph on opbook and on each peer.

use std::fmt::Write as _;
use std::fs;
use std::io::Write as _;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use serde_json::json;

use super::graph::{Graph, Tensor, random};
use crate::measure::{self, Cost};

pub(super) struct Bench {
    folder: tempfile::TempDir,
    venv: PathBuf,
    opbook: PathBuf,
    /// The graph with its weights as arguments, and its result.
    bare: (Graph, Tensor),
}

impl Bench {
    /// Writes the graph that `build` makes of one input, and seeded values for that input.
    pub(super) fn new(
        element: &'static str,
        shape: &[usize],
        build: &dyn Fn(&mut Graph, Tensor) -> Tensor,
    ) -> Result<Bench> {
        let [(graph, result), bare] = [false, true].map(|weights_are_arguments| {
            let mut graph = Graph::new(weights_are_arguments);
            let input = graph.argument(element, shape);
            let result = build(&mut graph, input);
            (graph, result)
        });
        let folder = tempfile::tempdir()?;
        fs::write(folder.path().join("graph.mlir"), graph.function(&result, ""))?;

        let (descr, bound) = match element {
            "i8" => ("|i1", 127.0),
            "i32" => ("<i4", 150_000.0),
            _ => ("<f4", 1.0),
        };
        let shape_text = format!("{shape:?}").replace('[', "(").replace(']', ")");
        let header =
            format!("{{'descr': '{descr}', 'fortran_order': False, 'shape': {shape_text}, }}");
        let mut file = fs::File::create(folder.path().join("input.npy"))?;
        file.write_all(b"\x93NUMPY\x01\x00\x76\x00")?;
        writeln!(file, "{header:117}")?;
        // A child's peak memory starts at its parent's, so the input is never held whole.
        let count = shape.iter().product::<usize>();
        let part = random(&mut Rng::with_seed(2), element, count.min(1 << 20), bound);
        (0..count.div_ceil(1 << 20)).try_for_each(|_| file.write_all(&part))?;
        let venv = opbook_testkit::tosa_venv().context("Arm's reference model is a peer")?;
        Ok(Bench { folder, venv, opbook: measure::binary("opbook")?, bare })
    }

    fn command(&self, program: impl AsRef<std::ffi::OsStr>, words: &str) -> Command {
        let mut command = Command::new(program);
        command.args(words.split_whitespace()).current_dir(self.folder.path());
        command
    }

    /// The cost of the whole process, and the time of the call within it.
    pub(super) fn opbook(&self, rounds: usize) -> Result<(Cost, Duration)> {
        let command = || {
            self.command(&self.opbook, "run graph.mlir --input input.npy --output-dir . --verbose")
        };
        let [process] = measure::in_turn(rounds, [&mut || measure::once(&mut command(), &[0])])?;
        let mut best = Duration::MAX;
        for _ in 0..rounds {
            best = best.min(time_of_call(&mut command())?);
        }
        Ok((process, best))
    }

    /// The whole process of the reference model.
    pub(super) fn reference(&self, rounds: usize) -> Result<Duration> {
        least_wall(rounds, reference_model(self.folder.path(), "")?)
    }

    /// The reference model's process if it reads and validates everything, but evaluates nothing.
    pub(super) fn reference_loading(&self, rounds: usize) -> Result<Duration> {
        least_wall(rounds, reference_model(self.folder.path(), "--eval 0 --output_tensors 0")?)
    }

    /// Fails unless opbook's result is within `tolerance` of what [`Self::reference`] left.
    pub(super) fn check(&self, tolerance: f64) -> Result<()> {
        let words =
            format!("run graph.mlir --input input.npy --expect reference.npy --atol {tolerance}");
        let output = self.command(&self.opbook, &words).output()?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        Ok(())
    }

    /// The call alone, in the code of `mlir-runner -O3`. Its time does not depend on the values.
    pub(super) fn compiled(&self, rounds: usize) -> Result<Duration> {
        let (graph, result) = &self.bare;
        let mut text = graph.function(result, "attributes {no_inline}");
        text += "func.func private @rtclock() -> f64\nfunc.func @entry() {\n%zero = arith.constant 0 : index\n";
        for Tensor { name, ty, element, .. } in &graph.arguments {
            let value = if *element == "f32" { "0.001" } else { "1" };
            writeln!(
                text,
                "{name}_one = arith.constant {value} : {element}\n{name} = tensor.splat {name}_one : {ty}"
            )?;
        }
        let (names, types): (Vec<_>, Vec<_>) =
            graph.arguments.iter().map(|it| (&*it.name, &*it.ty)).unzip();
        let (names, types, Tensor { ty, element, .. }) =
            (names.join(", "), types.join(", "), result);
        let origin = vec!["%zero"; result.shape.len()].join(", ");
        for i in 0..rounds {
            writeln!(
                text,
                "%start{i} = func.call @rtclock() : () -> f64
                 %result{i} = func.call @main({names}) : ({types}) -> {ty}
                 %end{i} = func.call @rtclock() : () -> f64
                 %first{i} = tensor.extract %result{i}[{origin}] : {ty}
                 %time{i} = arith.subf %end{i}, %start{i} : f64
                 vector.print %first{i} : {element}
                 vector.print %time{i} : f64"
            )?;
        }
        fs::write(self.folder.path().join("timed.mlir"), text + "return\n}")?;
        let script = opbook_testkit::repository().join("scripts/run-with-llvm");
        least(numbers(&mut self.command(script, "timed.mlir"), "")?.into_iter().skip(1).step_by(2))
    }

    /// One NumPy `expression` of the input `x` and of `y`, a copy of it.
    pub(super) fn numpy(&self, expression: &str) -> Result<Duration> {
        let script = format!(
            "import numpy as np, timeit\nx = np.load('input.npy')\ny = x.copy()\n\
             print(min(timeit.repeat(lambda: {expression}, number=1, repeat=9)))"
        );
        least(numbers(&mut self.command(self.venv.join("bin/python"), "-"), &script)?)
    }

    /// One inference of the same layers in a warm session.
    pub(super) fn onnx(&self) -> Result<Duration> {
        let (graph, input) = (&self.bare.0, &self.bare.0.arguments[0]);
        let network =
            json!({"input": input.name, "float": input.element == "f32", "layers": graph.layers});
        let script = opbook_testkit::repository().join("scripts/time-onnx");
        least(numbers(&mut self.command(script, ""), &network.to_string())?)
    }
}

/// Arm's reference model on `graph.mlir` in `folder`, from `input.npy` to `reference.npy`.
pub(super) fn reference_model(folder: &Path, flags: &str) -> Result<Command> {
    let venv = opbook_testkit::tosa_venv().context("Arm's reference model is a peer")?;
    let python = fs::read_dir(venv.join("lib"))?.next().context("no Python")??.path();
    let tool = |name: &str, words: &str| {
        let mut command = Command::new(python.join("site-packages/tosa_tools/bin").join(name));
        // On a fatal error the model starts any gdb that it finds.
        command.args(words.split_whitespace()).current_dir(folder).env("PATH", folder);
        command
    };
    if !folder.join("graph.tosa").exists() {
        let words = "--serialize --retain-graph-input-output-names graph.mlir -o graph.tosa";
        measure::once(&mut tool("tosa-translate", words), &[0])?;
    }
    let description = json!({
        "tosa_file": "graph.tosa", "ifm_name": ["input"], "ifm_file": ["input.npy"],
        "ofm_name": ["output"], "ofm_file": ["reference.npy"],
    });
    fs::write(folder.join("desc.json"), description.to_string())?;
    Ok(tool("tosa_reference_model", &format!("--test_desc ./desc.json --tosa_level NONE {flags}")))
}

/// How long the entry function takes in `opbook run --verbose`, which must succeed.
pub(super) fn time_of_call(command: &mut Command) -> Result<Duration> {
    let output = command.output()?;
    let notes = String::from_utf8(output.stderr)?;
    ensure!(output.status.success(), "{command:?}: {notes}");
    let time = notes.split(" ran in ").nth(1).and_then(|rest| rest.split(' ').next());
    Ok(Duration::from_secs_f64(time.context("no time")?.parse::<f64>()? / 1e3))
}

fn least_wall(rounds: usize, mut command: Command) -> Result<Duration> {
    Ok(measure::in_turn(rounds, [&mut || measure::once(&mut command, &[0])])?[0].wall)
}

pub(super) fn numbers(command: &mut Command, input: &str) -> Result<Vec<f64>> {
    let output = opbook_testkit::run(command, input);
    ensure!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout)?.lines().map(|line| Ok(line.parse()?)).collect()
}

pub(super) fn least(seconds: impl IntoIterator<Item = f64>) -> Result<Duration> {
    seconds.into_iter().map(Duration::from_secs_f64).min().context("no time was printed")
}
