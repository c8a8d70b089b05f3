//! Pooling and resampling.

use opbook_exec::Element::{F32, I32, I64};
use opbook_exec::{self as exec, Tensor};
use opbook_ir::Result;
use opbook_kernels::pool::Pool;
use opbook_kernels::resize::{Resize, Sampling};

use super::window::{accumulator, at_least, places, window};
use crate::tosa::node::{Extent, Node, Shape, Stage, Verified, saturated};
use crate::tosa::operator::Operator;
use crate::tosa::run::Run;
use crate::tosa::types::{FLOATS, ORDERED, types};

pub(super) const OPERATORS: &[Operator] = &[
    Operator::new(
        "tosa.max_pool2d",
        "input, kernel stride pad nan_mode",
        types!("input output" => ORDERED),
        |n| n.keeps_element([0]).and_then(|()| pool_rules(n)),
        maximum,
    )
    .bare_enums(),
    Operator::new(
        "tosa.avg_pool2d",
        "input input_zp output_zp, kernel stride pad acc_type",
        types!(["input output", "acc_type"] =>
            ["i8 i16", "i32"], ["f8E4M3FN f8E5M2 f16", "f16"], [FLOATS, "f32"]),
        average_rules,
        average,
    ),
    Operator::new(
        "tosa.resize",
        "input scale offset border, mode",
        types!(["input", "output"] =>
            ["i8", "i8 i32"], ["i16", "i16 i48"], ["f16", "f16"], ["bf16", "bf16"], ["f32", "f32"]),
        resize_rules,
        resize,
    )
    .bare_enums(),
];

fn pool_rules(n: &Node<'_>) -> Result<Shape> {
    let (input, kernel, pad) = (n.extents::<4>(0)?, at_least(n, "kernel", 1)?, n.array("pad"));
    n.check(
        pad.iter().enumerate().all(|(side, &pad)| pad < kernel[side / 2]),
        format_args!("needs less padding than the kernel {kernel:?}, but has {pad:?}"),
    )?;
    let places = places(n, &input[1..3], &[Some(kernel[0]), Some(kernel[1])])?;
    n.yields(Some(vec![input[0], places[0], places[1], input[3]]), Verified::Axes(1..3))
}

fn average_rules(n: &Node<'_>) -> Result<Shape> {
    accumulator(n, &[("i16", "i32")])?;
    n.zero_point(1, &n.element(0))?;
    n.zero_point(2, &n.result_element())?;
    pool_rules(n)
}

fn pool(run: &Run<'_>) -> Pool {
    let kernel: Vec<_> = run.array("kernel").into_iter().map(|extent| extent as usize).collect();
    Pool { window: window(run, &kernel), channels: run.extents[3] }
}

fn maximum(run: &Run<'_>) -> exec::Result<Tensor> {
    // Every type that is allowed here is exact in f32.
    let (input, mut out) = (run.wide(0, F32)?, run.to_overwrite(F32)?);
    pool(run).maximum(run.nan_mode(), input.values(), out.values_mut());
    run.finish(out)
}

fn average(run: &Run<'_>) -> exec::Result<Tensor> {
    let wide = if run.is_float() { F32 } else { I32 };
    let (input, mut out) = (run.wide(0, wide)?, run.scratch(wide)?);
    if run.is_float() {
        pool(run).average(input.values(), out.values_mut());
    } else {
        let (element, zeros) =
            (run.inputs[0].element(), [1, 2].map(|i| run.inputs[i].integer(0) as i32));
        let done = pool(run).average_integers(element, zeros, input.values(), out.values_mut());
        done.map_err(|at| run.undefined(&out, at, "the sum under the window overflows i32"))?;
    }
    run.finish(out)
}

fn resize_rules(n: &Node<'_>) -> Result<Shape> {
    let (input, from, to) = (n.extents::<4>(0)?, n.element(0), n.result_element());
    let (mode, widens) =
        (n.case("mode"), from.as_integer().is_some() && n.case("mode") == "BILINEAR");
    n.demand(
        widens == (from != to),
        format_args!("cannot resize {from} to {to} in the mode {mode}"),
    )?;
    let mut shape = vec![input[0], None, None, input[3]];
    if let (Some(scale), Some(offset), Some(border)) = (n.integers(1), n.integers(2), n.integers(3))
    {
        n.check(
            scale.iter().all(|&part| part > 0),
            format_args!("needs a positive scale, but has {scale:?}"),
        )?;
        for (axis, fraction) in scale.as_chunks::<2>().0.iter().enumerate() {
            let [numerator, denominator] = *fraction;
            let sampling = [numerator, denominator, offset[axis], border[axis]].map(i128::from);
            shape[axis + 1] = resampled(n, ["height", "width"][axis], input[axis + 1], sampling)?;
        }
    }
    n.yields(Some(shape), Verified::Axes(1..3))
}

fn resampled(n: &Node<'_>, name: &str, input: Extent, sampling: [i128; 4]) -> Result<Extent> {
    let [numerator, denominator, offset, border] = sampling;
    for (what, value, range) in [
        ("numerator", numerator, 1..2049),
        ("denominator", denominator, 1..16 * numerator),
        ("offset", offset, -numerator..16 * numerator),
        ("border", border, -16 * numerator..numerator),
        ("input", input.unwrap_or(1).into(), 1..16384),
    ] {
        let (least, greatest) = (range.start, range.end - 1);
        let message =
            format_args!("has {value} as the {what} of the {name}, outside {least} to {greatest}");
        n.demand(range.contains(&value), message)?;
    }
    // LLVM 22's verifier lets an extent of 1 be stretched to anything.
    let Some(input) = input.filter(|&input| input != 1 || n.stage != Stage::Verify) else {
        return Ok(None);
    };
    let room = i128::from(input - 1) * numerator - offset + border;
    let uneven = format_args!("cannot divide the scaled {name} {room} evenly by {denominator}");
    if n.stage == Stage::Verify && n.declared().is_some() {
        n.check(room % denominator == 0, uneven)?;
    }
    n.demand(room % denominator == 0, uneven)?;
    let output = room / denominator + 1;
    n.demand(output < 16384, format_args!("gives the {name} {output}, past 16383"))?;
    Ok(Some(saturated(output)))
}

fn resize(run: &Run<'_>) -> exec::Result<Tensor> {
    let (input, scale, offset) = (run.inputs[0], run.inputs[1], run.inputs[2]);
    let [height, width] = [0, 1].map(|axis| Sampling {
        input: input.shape()[axis + 1],
        output: run.extents[axis + 1],
        numerator: scale.integer(2 * axis),
        denominator: scale.integer(2 * axis + 1),
        offset: offset.integer(axis),
    });
    let resize = Resize { height, width, channels: run.extents[3] };
    let mut out;
    if run.case("mode") != "BILINEAR" {
        out = run.output()?;
        resize.nearest(input.element().size(), input.bytes(), out.bytes_mut());
    } else if run.is_float() {
        out = run.scratch(F32)?;
        resize.bilinear(run.wide(0, F32)?.values(), out.values_mut());
    } else {
        out = run.scratch(I64)?;
        resize.bilinear_integers(run.wide(0, I32)?.values(), out.values_mut());
    }
    run.finish(out)
}
