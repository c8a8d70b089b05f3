//! `tosa.pad`, in both forms.

use opbook_exec::{self as exec, Element, Tensor};
use opbook_ir::{Param, Result};
use opbook_kernels::layout;

use crate::quant::element_of;
use crate::tosa::node::{ALL_AXES, Node, Shape, Stage, compatible, saturated, show};
use crate::tosa::operator::Operator;
use crate::tosa::run::Run;
use crate::tosa::types::{MOVABLE, Types, types};

const TYPES: Types = types!("input1 pad_const output" => MOVABLE);

pub(super) const OPERATORS: &[Operator] = &[
    Operator::new("tosa.pad", "input1 padding pad_const", TYPES, rules, pad),
    Operator::new(
        "tosa.pad",
        "input1 padding pad_const?, quantization_info",
        TYPES,
        legacy_rules,
        pad,
    )
    .legacy(),
];

/// What the legacy form fills with when it has no `pad_const`.
pub(in crate::tosa) fn implied_fill(n: &Node<'_>) -> i64 {
    let info = n.op.attr("quantization_info").and_then(|info| info.as_dialect());
    match info.and_then(|info| info.param("input_zp")) {
        Some(&Param::Int(zero_point)) => zero_point as i64,
        _ => 0,
    }
}

fn rules(n: &Node<'_>) -> Result<Shape> {
    n.keeps_element([0, 2])?;
    let rank = n.shape(0).or(n.declared().filter(|_| n.stage != Stage::Verify)).map(|s| s.len());
    if let (Some(rank), Some(length)) = (rank, n.length(1)) {
        let message =
            format_args!("needs {} amounts of padding for rank {rank}, but has {length}", 2 * rank);
        // LLVM 22 checks nothing more of a pad whose result is unranked.
        if n.declared().is_none() && n.stage == Stage::Verify {
            return Ok(None);
        }
        n.check(length == 2 * rank, message)?;
    }
    padded(n)
}

fn legacy_rules(n: &Node<'_>) -> Result<Shape> {
    let wanted = vec![n.shape(0).map(|shape| shape.len() as i64), Some(2)];
    n.check(
        compatible(&n.shape(1), &Some(wanted.clone())),
        format_args!("needs padding of shape {}, but has {}", show(&wanted), n.op.operand_type(1)),
    )?;
    if let (2, Some(element)) = (n.op.operands.len(), element_of(&n.element(0))) {
        let (fill, (least, greatest)) = (implied_fill(n), element.range());
        let fits = if element.is_float() { fill == 0 } else { (least..=greatest).contains(&fill) };
        n.demand(fits, format_args!("has the zero point {fill}, which {element} cannot have"))?;
    }
    padded(n)
}

fn padded(n: &Node<'_>) -> Result<Shape> {
    let (input, padding) = (n.shape(0), n.integers(1));
    if input.is_none() && n.stage == Stage::Verify {
        return Ok(None);
    }
    let least = padding.iter().flatten().copied().min().unwrap_or(0);
    let negative = format_args!("has the negative padding {least}, which TOSA forbids");
    // LLVM 22's verifier lets -1 through, and then adds it like any other number.
    n.check(least >= -1, negative)?;
    n.demand(least >= 0, negative)?;
    let Some(input) = input.or_else(|| Some(vec![None; n.length(1)? / 2])) else { return Ok(None) };
    let extent = |(axis, extent): (usize, &Option<i64>)| {
        let sides = padding.as_ref()?.get(2 * axis..2 * axis + 2)?;
        let is_open = n.stage == Stage::Infer && sides.contains(&-1);
        let sum = i128::from(sides[0]) + i128::from((*extent)?) + i128::from(sides[1]);
        (!is_open).then(|| saturated(sum))
    };
    n.yields(Some(input.iter().enumerate().map(extent).collect()), ALL_AXES)
}

fn pad(run: &Run<'_>) -> exec::Result<Tensor> {
    let input = run.inputs[0];
    let fill = match run.inputs.get(2).copied() {
        Some(fill) if fill.len() == 1 => fill.clone(),
        Some(fill) => {
            return Err(format!("needs one value to fill with, but got {}", fill.len()).into());
        }
        None => {
            let mut fill = Tensor::zeros(input.element(), &[], run.budget)?;
            fill.fill(implied_fill(run) as u64);
            fill
        }
    };
    let amounts = run.wide(1, Element::I64)?;
    let pairs = amounts.values::<i64>().as_chunks::<2>().0;
    let padding: Vec<_> = pairs.iter().map(|pair| pair.map(|amount| amount as usize)).collect();
    let mut output = run.output()?;
    layout::pad(input.bytes(), input.shape(), &padding, fill.bytes(), output.bytes_mut());
    Ok(output)
}
