//! The geometry that convolutions and pools share.

use opbook_ir::Result;
use opbook_kernels::{Axis, Window};

use crate::tosa::node::{Extent, Node, Stage, saturated};
use crate::tosa::run::Run;

/// An attribute's entries, each of which must be at least `least`.
pub(super) fn at_least(n: &Node<'_>, name: &str, least: i64) -> Result<Vec<i64>> {
    let values = n.array(name);
    n.check(
        values.iter().all(|&value| value >= least),
        format_args!("needs at least {least} in `{name}`, but has {values:?}"),
    )?;
    fits_32_bits(n, name, &values)?;
    Ok(values)
}

pub(super) fn fits_32_bits(n: &Node<'_>, name: &str, values: &[i64]) -> Result<()> {
    n.demand(
        values.iter().all(|&value| i32::try_from(value).is_ok()),
        format_args!("needs 32-bit values in `{name}`, but has {values:?}"),
    )
}

/// How many places a window has on each spatial axis, by the attributes `pad`, `stride` and any
/// `dilation`.
pub(super) fn places(n: &Node<'_>, input: &[Extent], kernel: &[Extent]) -> Result<Vec<Extent>> {
    let (pad, stride) = (at_least(n, "pad", 0)?, at_least(n, "stride", 1)?);
    let dilation = at_least(n, "dilation", 1)?;
    let names = &["depth", "height", "width"][3 - input.len()..];
    let mut places = Vec::new();
    for (axis, name) in names.iter().enumerate() {
        let (Some(input), Some(kernel)) = (input[axis], kernel[axis]) else {
            places.push(None);
            continue;
        };
        let padded = i128::from(input) + i128::from(pad[2 * axis]) + i128::from(pad[2 * axis + 1]);
        let span = i128::from(kernel - 1) * i128::from(dilation.get(axis).map_or(1, |&d| d)) + 1;
        let (room, stride) = (padded - span, i128::from(stride[axis]));
        let uneven = format_args!(
            "has a window of {span} that cannot cross the padded {name} {padded} in whole strides of {stride}"
        );
        // LLVM 22 checks this only if the result is ranked, and infers a shape regardless.
        if n.stage == Stage::Verify && n.declared().is_some() {
            n.check(room % stride == 0, uneven)?;
        }
        n.demand(room >= 0 && room % stride == 0, uneven)?;
        places.push(Some(saturated(room / stride + 1)));
    }
    Ok(places)
}

/// The window that goes from the first operand to the result.
pub(super) fn window(run: &Run<'_>, kernel: &[usize]) -> Window {
    let transposed = run.op.attr("out_pad").is_some();
    let pad = run.array(if transposed { "out_pad" } else { "pad" });
    let (stride, dilation) = (run.array("stride"), run.array("dilation"));
    let mut axes = [Axis::UNIT; 3];
    for (i, axis) in axes[3 - kernel.len()..].iter_mut().enumerate() {
        *axis = Axis {
            input: run.inputs[0].shape()[i + 1],
            output: run.extents[i + 1],
            kernel: kernel[i],
            stride: stride[i] as usize,
            dilation: dilation.get(i).map_or(1, |&dilation| dilation as usize),
            before: pad[2 * i],
        };
    }
    Window { axes, transposed }
}

/// Verifies that `acc_type` suits elements of the first operand; `own_rules` lists what differs
/// from one op to another.
pub(super) fn accumulator(n: &Node<'_>, own_rules: &[(&str, &str)]) -> Result<()> {
    let (element, own) = (n.element(0), n.op.attr("acc_type").and_then(|ty| ty.as_type()));
    let shared = [("i8", "i32"), ("f16", "f16 or f32"), ("bf16", "f32"), ("f32", "f32")];
    let name = element.to_string();
    let mut rules = shared.iter().chain(own_rules);
    let Some((_, allowed)) = rules.find(|(input, _)| *input == name.trim_start_matches('u')) else {
        return Ok(());
    };
    let own = own.map(ToString::to_string).unwrap_or_default();
    n.check(
        allowed.split(" or ").any(|ty| ty == own),
        format_args!("needs {allowed} as `acc_type` for {element}, but has {own}"),
    )
}
