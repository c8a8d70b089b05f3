//! Sums of products.

use opbook_exec::Element::{F32, I8, I16, I32, I64};
use opbook_exec::{self as exec, Tensor};
use opbook_ir::Result;
use opbook_kernels::convolution::Convolution;
use opbook_kernels::layout::{View, strides};
use opbook_kernels::{Axis, Undefined, Window};

use super::window::{accumulator, at_least, fits_32_bits, places, window};
use crate::tosa::node::{Extent, Node, Shape, Stage, Verified, agree, saturated};
use crate::tosa::operator::Operator;
use crate::tosa::run::Run;
use crate::tosa::types::{FLOATS, Types, types};

const SLIDING: &str = "input weight bias input_zp weight_zp, pad stride dilation acc_type";
const SPREADING: &str = "input weight bias input_zp weight_zp, out_pad stride acc_type";
const TYPES: Types = types!(["input", "weight", "output bias", "acc_type"] =>
    ["i8", "i4 i8", "i32", "i32"],
    ["i16", "i8", "i48", "i48"],
    ["f8E4M3FN", "f8E4M3FN", "f16", "f16"],
    ["f8E5M2", "f8E5M2", "f16", "f16"],
    ["f16", "f16", "f16", "f16 f32"],
    ["bf16", "bf16", "bf16", "f32"],
    ["f32", "f32", "f32", "f32"]);

pub(super) const OPERATORS: &[Operator] = &[
    Operator::new("tosa.conv2d", SLIDING, TYPES, dense_rules::<4>, |run| convolve(run, false)),
    Operator::new("tosa.conv3d", SLIDING, TYPES, dense_rules::<5>, |run| convolve(run, false)),
    Operator::new("tosa.depthwise_conv2d", SLIDING, TYPES, depthwise_rules, |run| {
        convolve(run, true)
    }),
    Operator::new("tosa.transpose_conv2d", SPREADING, TYPES, transposed_rules, |run| {
        convolve(run, false)
    }),
    Operator::new(
        "tosa.matmul",
        "a b a_zp b_zp",
        types!(["a b", "output"] =>
            ["i8", "i32"], ["i16", "i48"], ["f8E4M3FN f8E5M2 f16", "f16"], [FLOATS, "f32"]),
        matmul_rules,
        matmul,
    ),
];

fn dense_rules<const RANK: usize>(n: &Node<'_>) -> Result<Shape> {
    let (input, weight) = (n.extents::<RANK>(0)?, n.extents::<RANK>(1)?);
    n.common("number of input channels", &[input[RANK - 1], weight[RANK - 1]], false)?;
    shared_rules(n, input[0], places(n, &input[1..RANK - 1], &weight[1..RANK - 1])?, weight[0])
}

fn depthwise_rules(n: &Node<'_>) -> Result<Shape> {
    let (input, weight) = (n.extents::<4>(0)?, n.extents::<4>(1)?);
    let channels = n.common("number of input channels", &[input[3], weight[2]], false)?;
    let channels = channels.zip(weight[3]).map(|(channels, each)| channels.saturating_mul(each));
    shared_rules(n, input[0], places(n, &input[1..3], &weight[..2])?, channels)
}

fn transposed_rules(n: &Node<'_>) -> Result<Shape> {
    let (input, weight) = (n.extents::<4>(0)?, n.extents::<4>(1)?);
    n.common("number of input channels", &[input[3], weight[3]], false)?;
    let (stride, pad) = (at_least(n, "stride", 1)?, n.array("out_pad"));
    fits_32_bits(n, "out_pad", &pad)?;
    let mut extents = Vec::new();
    for (axis, sides) in pad.chunks(2).enumerate() {
        if let Some(kernel) = weight[axis + 1] {
            n.check(
                sides.iter().all(|&side| side > -kernel),
                format_args!("has {sides:?} in `out_pad`, which crops a whole filter of {kernel}"),
            )?;
        }
        extents.push(input[axis + 1].zip(weight[axis + 1]).map(|(input, kernel)| {
            let rest: i128 = [kernel, sides[0], sides[1]].map(i128::from).iter().sum();
            saturated(i128::from(input - 1) * i128::from(stride[axis]) + rest)
        }));
    }
    shared_rules(n, input[0], extents, weight[0])
}

fn shared_rules(
    n: &Node<'_>,
    batch: Extent,
    spatial: Vec<Extent>,
    channels: Extent,
) -> Result<Shape> {
    let ([input, weight, bias], result) =
        ([0, 1, 2].map(|operand| n.element(operand)), n.result_element());
    let is_float = |ty: &opbook_ir::Type| ty.as_float().is_some();
    let has_8_bit_float =
        [&input, &weight].iter().any(|ty| is_float(ty) && ty.bit_width() == Some(8));
    n.check(
        is_float(&input) == is_float(&weight) && (input == weight || !has_8_bit_float),
        format_args!("cannot multiply an input of {input} by weights of {weight}"),
    )?;
    n.check(
        bias == result || !is_float(&bias) || !is_float(&result),
        format_args!("needs {result} for `bias`, but has {bias}"),
    )?;
    n.zero_point(3, &input)?;
    n.zero_point(4, &weight)?;
    // LLVM 22 leaves the other 8-bit float to validation.
    accumulator(n, &[("i16", "i48"), ("f8E5M2", "f16")])?;

    let [biases] = n.extents(2)?;
    let declared = n.declared().and_then(|shape| *shape.last()?);
    // LLVM 22 compares the bias with the declared result, and not with the weights.
    let outputs = if n.stage == Stage::Verify { declared } else { channels.or(declared) };
    n.check(
        biases == Some(1) || agree(biases, outputs),
        format_args!(
            "has {} values in `bias` for {} channels",
            biases.unwrap_or(0),
            outputs.unwrap_or(0)
        ),
    )?;
    let (verified, channels) =
        (1..1 + spatial.len(), channels.or(biases.filter(|&count| count > 1)));
    n.yields(Some([vec![batch], spatial, vec![channels]].concat()), Verified::Axes(verified))
}

fn matmul_rules(n: &Node<'_>) -> Result<Shape> {
    let (a, b) = (n.extents::<3>(0)?, n.extents::<3>(1)?);
    n.zero_point(2, &n.element(0))?;
    n.zero_point(3, &n.element(1))?;
    let batch = n.common("batch size", &[a[0], b[0]], false)?;
    n.common("length for the rows of `a` and the columns of `b`", &[a[2], b[1]], false)?;
    n.yields(Some(vec![batch, a[1], b[2]]), Verified::Nothing)
}

fn convolve(run: &Run<'_>, depthwise: bool) -> exec::Result<Tensor> {
    let (convolution, bias) = geometry_and_bias(run, depthwise)?;
    sum(run, &convolution, 1, run.inputs[1], &bias)
}

/// The bias has a value for each output channel.
pub(in crate::tosa) fn geometry_and_bias(
    run: &Run<'_>,
    depthwise: bool,
) -> exec::Result<(Convolution, Tensor)> {
    let (input, weights) = (run.inputs[0].shape(), run.inputs[1].shape());
    let kernel = if depthwise { &weights[..2] } else { &weights[1..weights.len() - 1] };
    let convolution =
        Convolution { window: window(run, kernel), channels: input[input.len() - 1], depthwise };
    let channels = &run.extents[run.extents.len() - 1..];
    let bias = run.inputs[2].viewed(
        &View::broadcast(run.inputs[2].shape(), channels),
        channels,
        run.budget,
    )?;
    Ok((convolution, bias))
}

fn matmul(run: &Run<'_>) -> exec::Result<Tensor> {
    let (b, rows) = (run.inputs[1], run.extents[1]);
    let &[batches, depth, columns] = b.shape() else { unreachable!("the rules fix the rank") };
    let steps = strides(b.shape());
    let view = View::new(0, [(batches, steps[0]), (columns, 1), (depth, steps[1])]);
    let transposed = b.viewed(&view, &[batches, columns, depth], run.budget)?;
    let window =
        Window { axes: [Axis::UNIT, Axis::UNIT, Axis::pointwise(rows)], transposed: false };
    let bias = Tensor::zeros(run.output_element()?, &[columns], run.budget)?;
    sum(
        run,
        &Convolution { window, channels: depth, depthwise: false },
        batches,
        &transposed,
        &bias,
    )
}

/// Convolves each of `batches` parts of the first operand with its own part of `weights`. The zero
/// points are the last two operands.
fn sum(
    run: &Run<'_>,
    convolution: &Convolution,
    batches: usize,
    weights: &Tensor,
    bias: &Tensor,
) -> exec::Result<Tensor> {
    let [input_zp, weight_zp] =
        [2, 1].map(|back| run.inputs[run.inputs.len() - back].float(0) as i8);
    let accumulator = run.output_element()?;
    let (narrow, wide) = if run.is_float() {
        (F32, F32)
    } else if accumulator == I32 && convolution.cannot_overflow(input_zp, weight_zp, bias.values())
    {
        (I8, I32)
    } else {
        (I16, I64)
    };
    let (input, weights) = (run.wide(0, narrow)?, weights.converted(narrow, run.budget)?);
    let (bias, mut out) = (bias.converted(wide, run.budget)?, run.to_overwrite(wide)?);
    let _workspace = match narrow {
        I16 => None,
        _ => Some(run.budget.reserve(convolution.workspace(input.len() / batches, bias.len()))?),
    };
    for batch in 0..batches {
        let part = |of: &Tensor| batch * (of.len() / batches)..(batch + 1) * (of.len() / batches);
        let (x, w, y) = (part(&input), part(&weights), part(&out));
        match narrow {
            F32 => convolution.floats(
                &input.values()[x],
                &weights.values()[w],
                bias.values(),
                &mut out.values_mut()[y],
            ),
            I8 => {
                let (input, weights) =
                    ((&input.values()[x], input_zp), (&weights.values()[w], weight_zp));
                convolution.bytes(input, weights, bias.values(), &mut out.values_mut()[y]);
            }
            _ => {
                let input = (&input.values()[x], input_zp.into());
                let (weights, first) = ((&weights.values()[w], weight_zp.into()), y.start);
                let done = convolution.checked(
                    accumulator,
                    input,
                    weights,
                    bias.values(),
                    &mut out.values_mut()[y],
                );
                done.map_err(|(at, sum)| {
                    let why = format_args!("the partial sum {sum} overflows {accumulator}");
                    run.undefined(&out, Undefined(first + at.0), why)
                })?;
            }
        }
    }
    run.finish(out)
}
