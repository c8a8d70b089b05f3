//! Whole networks with seeded weights, on one 224 by 224 image.

use anyhow::Result;
use serde_json::json;

use super::graph::{Graph, Tensor};
use super::peers::Bench;
use crate::measure::report;

type Network = fn(&mut Graph, Tensor) -> Tensor;

/// `bench networks [mobilenet|resnet]`
pub(in crate::bench) fn run(words: &[String]) -> Result<()> {
    let networks: [(&str, _, Network, _); 2] =
        [("mobilenet", "i8", mobilenet_v2, 0.0), ("resnet", "f32", resnet_18, 1e-3)];
    for (name, element, build, tolerance) in networks {
        if !words.is_empty() && !words.iter().any(|word| word == name) {
            continue;
        }
        let bench = Bench::new(element, &[1, 224, 224, 3], &build)?;
        let (reference, (process, call)) = (bench.reference(5)?, bench.opbook(15)?);
        bench.check(tolerance)?;
        report(
            &format!("{name}, the process, beside the reference model"),
            process.wall,
            reference,
        );
        let evaluation = reference.saturating_sub(bench.reference_loading(5)?);
        report(&format!("{name}, the call, beside the reference model's"), call, evaluation);
        report(&format!("{name}, the call, beside mlir-runner -O3"), call, bench.compiled(2)?);
        report(&format!("{name}, the call, beside ONNX Runtime"), call, bench.onnx()?);
    }
    Ok(())
}

fn mobilenet_v2(graph: &mut Graph, image: Tensor) -> Tensor {
    let mut x = convolve(graph, &image, Some(32), [3, 2], true);
    let stages = [
        (1, 16, 1, 1),
        (6, 24, 2, 2),
        (6, 32, 3, 2),
        (6, 64, 4, 2),
        (6, 96, 3, 1),
        (6, 160, 3, 2),
        (6, 320, 1, 1),
    ];
    for (expansion, channels, blocks, stride) in stages {
        for block in 0..blocks {
            let mut y = x.clone();
            if expansion > 1 {
                y = convolve(graph, &y, Some(x.shape[3] * expansion), [1, 1], true);
            }
            y = convolve(graph, &y, None, [3, if block == 0 { stride } else { 1 }], true);
            y = convolve(graph, &y, Some(channels), [1, 1], false);
            x = if block == 0 { y } else { add(graph, &x, &y) };
        }
    }
    let x = convolve(graph, &x, Some(1280), [1, 1], true);
    classify(graph, &x)
}

fn resnet_18(graph: &mut Graph, image: Tensor) -> Tensor {
    let wide = convolve(graph, &image, Some(64), [7, 2], true);
    let window =
        "kernel = array<i64: 3, 3>, stride = array<i64: 2, 2>, pad = array<i64: 0, 1, 0, 1>";
    let mut x = graph.op("max_pool2d", &[&wide], window, "f32", &[1, 56, 56, 64]);
    graph.layers.push(json!({"op": "max_pool", "inputs": [wide.name], "output": x.name}));
    for channels in [64, 64, 128, 128, 256, 256, 512, 512] {
        let stride = channels / x.shape[3];
        let y = convolve(graph, &x, Some(channels), [3, stride], true);
        let y = convolve(graph, &y, Some(channels), [3, 1], false);
        if stride > 1 {
            x = convolve(graph, &x, Some(channels), [1, stride], false);
        }
        let sum = add(graph, &x, &y);
        x = rectify(graph, &sum);
    }
    classify(graph, &x)
}

/// Without a number of `channels` it is depthwise. Weights and scales keep the spread of the values.
fn convolve(
    graph: &mut Graph,
    x: &Tensor,
    channels: Option<usize>,
    [kernel, stride]: [usize; 2],
    rectified: bool,
) -> Tensor {
    let (side, inputs, is_float) = (x.shape[1], x.shape[3], x.element == "f32");
    let (outputs, sum) = (channels.unwrap_or(inputs), if is_float { "f32" } else { "i32" });
    let mut input = x.clone();
    if kernel < stride {
        // TOSA wants every pixel to be within a window.
        let size = [1, side - 1, side - 1, inputs];
        let (start, extents) = (graph.shape(&[0; 4]), graph.shape(&size));
        input = graph.op("slice", &[x, &start, &extents], "", x.element, &size);
    }
    let (op, shape, terms) = match channels {
        Some(_) => ("conv2d", [outputs, kernel, kernel, inputs], kernel * kernel * inputs),
        None => ("depthwise_conv2d", [kernel, kernel, inputs, 1], kernel * kernel),
    };
    let bound = (if rectified { 6.0 } else { 3.0 } / terms as f32).sqrt();
    let weights = graph.weights(x.element, &shape, if is_float { bound } else { 127.0 });
    let bias = graph.weights(sum, &[outputs], if is_float { 0.1 } else { 1000.0 });
    let zeros = [x.zero_point, 0].map(|zero| graph.zero_point(x.element, zero));
    let padding = kernel.saturating_sub(stride);
    let (before, after) = (padding / 2, padding.div_ceil(2));
    let attributes = format!(
        "pad = array<i64: {before}, {after}, {before}, {after}>, stride = array<i64: {stride}, {stride}>, \
         dilation = array<i64: 1, 1>, acc_type = {sum}"
    );
    let operands = [&input, &weights, &bias, &zeros[0], &zeros[1]];
    let mut y =
        graph.op(op, &operands, &attributes, sum, &[1, side / stride, side / stride, outputs]);
    if !is_float {
        y = graph.rescale(
            &y,
            f64::from(bound) / 127.0,
            outputs,
            "i8",
            if rectified { -128 } else { 0 },
        );
    }
    graph.layers.push(json!({
        "op": "conv", "inputs": [x.name], "output": y.name, "stride": stride, "pads": [before, before, after, after],
        "weights": [outputs, terms / (kernel * kernel), kernel, kernel], "groups": if channels.is_some() { 1 } else { inputs },
    }));
    if rectified { rectify(graph, &y) } else { y }
}

fn rectify(graph: &mut Graph, x: &Tensor) -> Tensor {
    let bounds = match x.element {
        "f32" => "min_val = 0.0 : f32, max_val = 3.0e38 : f32",
        _ => "min_val = -128 : i8, max_val = 112 : i8",
    };
    let y = graph.op("clamp", &[x], bounds, x.element, &x.shape);
    graph.layers.push(json!({"op": "rectify", "inputs": [x.name], "output": y.name}));
    Tensor { zero_point: x.zero_point, ..y }
}

fn add(graph: &mut Graph, a: &Tensor, b: &Tensor) -> Tensor {
    let sum = if a.element == "f32" {
        graph.op("add", &[a, b], "", "f32", &a.shape)
    } else {
        let wide = [a, b].map(|x| graph.rescale(x, 1024.0, 1, "i32", 0));
        let sum = graph.op("add", &wide.each_ref(), "", "i32", &a.shape);
        graph.rescale(&sum, 0.7 / 1024.0, 1, "i8", 0)
    };
    graph.layers.push(json!({"op": "add", "inputs": [a.name, b.name], "output": sum.name}));
    sum
}

fn classify(graph: &mut Graph, x: &Tensor) -> Tensor {
    let (zero, sum) =
        (graph.zero_point(x.element, x.zero_point), if x.element == "f32" { "f32" } else { "i32" });
    let window = format!(
        "kernel = array<i64: 7, 7>, stride = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, acc_type = {sum}"
    );
    let mean =
        graph.op("avg_pool2d", &[x, &zero, &zero], &window, x.element, &[1, 1, 1, x.shape[3]]);
    graph.layers.push(json!({"op": "mean", "inputs": [x.name], "output": mean.name}));
    convolve(graph, &Tensor { zero_point: x.zero_point, ..mean }, Some(1000), [1, 1], false)
}
