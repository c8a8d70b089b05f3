//! TOSA graphs, beside Arm's reference model, LLVM's compiled code, NumPy, ONNX Runtime and LiteRT.

mod graph;
mod litert;
mod networks;
mod peers;

use anyhow::Result;

use self::graph::{Graph, Tensor};
use self::peers::Bench;
use crate::measure::report;

pub(super) use self::litert::run as litert;
pub(super) use self::networks::run as networks;

/// Pad and rescale, on 16M elements.
pub(super) fn run(_: &[String]) -> Result<()> {
    for channels in [1, 256] {
        let name = if channels == 1 { "rescale per tensor" } else { "rescale per channel" };
        let build = |graph: &mut Graph, x: Tensor| graph.rescale(&x, 1e-3, channels, "i8", 3);
        let bench = Bench::new("i32", &[65536, 256], &build)?;
        let call = whole_process(name, &bench, 80 << 20)?;
        report(&format!("{name}, the call, beside mlir-runner -O3"), call, bench.compiled(5)?);
        report(&format!("{name}, the call, beside a copy"), call, bench.numpy("np.copyto(y, x)")?);
    }
    let bench = Bench::new("f32", &[4096, 4096], &|graph, x| {
        let operands = [x, graph.shape(&[1, 2, 3, 4]), graph.constant("f32", &[1], "7.0")];
        graph.op("pad", &operands.each_ref(), "", "f32", &[4099, 4103])
    })?;
    let call = whole_process("pad", &bench, 4 * (4096 * 4096 + 4099 * 4103))?;
    let numpy = bench.numpy("np.pad(x, ((1, 2), (3, 4)), constant_values=7)")?;
    report("pad, the call, beside numpy.pad", call, numpy);
    Ok(())
}

/// Reports on the whole process, whose input and output have `bytes`; returns the time of the call.
fn whole_process(name: &str, bench: &Bench, bytes: u64) -> Result<std::time::Duration> {
    let (reference, (process, call)) = (bench.reference(3)?, bench.opbook(9)?);
    bench.check(0.0)?;
    report(&format!("{name}, the process, beside the reference model"), process.wall, reference);
    let (peak, ratio) = (process.peak_bytes >> 20, process.peak_bytes as f64 / bytes as f64);
    println!("{name}, peak memory: {peak} MiB, {ratio:.2} times input plus output");
    Ok(call)
}
