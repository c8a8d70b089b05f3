//! Ops that move elements about without changing them.

use opbook_exec::{self as exec, Tensor};
use opbook_ir::Result;
use opbook_kernels::layout::{self, View, strides};

use crate::tosa::node::{ALL_AXES, Extent, Node, Shape, Stage, Verified, show};
use crate::tosa::operator::{Compute, Operator};
use crate::tosa::run::Run;
use crate::tosa::types::{EVERY, MOVABLE, Types, types};

const TYPES: Types = types!("input1 output" => MOVABLE);

pub(super) const OPERATORS: &[Operator] = &[
    Operator::new(
        "tosa.identity",
        "input1",
        types!("input1 output" => EVERY),
        |n| n.yields(n.shape(0), Verified::Nothing),
        |run| Ok(run.inputs[0].clone()),
    ),
    Operator::special("tosa.reshape", "input1 shape", TYPES, reshape_rules, Compute::Reshape),
    Operator::new("tosa.transpose", "input1, perms", TYPES, transpose_rules, transpose),
    Operator::new("tosa.reverse", "input1, axis", TYPES, reverse_rules, reverse),
    Operator::new("tosa.slice", "input1 start size", TYPES, slice_rules, slice),
    Operator::new("tosa.tile", "input1 multiples", TYPES, tile_rules, tile),
    Operator::new("tosa.concat", "input1*, axis", TYPES, concat_rules, concat),
];

/// The number of elements, if every extent is known.
fn count(extents: impl IntoIterator<Item = Extent>) -> Option<i64> {
    extents.into_iter().try_fold(1i64, |count, extent| Some(count.saturating_mul(extent?)))
}

/// The input's extents, for an op whose shape operands have an entry for each axis.
fn input_for(n: &Node<'_>, operands: &[usize]) -> Result<Vec<Extent>> {
    n.keeps_element([0])?;
    let input = n.shape(0).unwrap_or_else(|| vec![None; n.length(1).unwrap_or(0).min(1 << 16)]);
    for &operand in operands {
        let (name, rank) = (n.name(operand), input.len());
        let length = n.length(operand).unwrap_or(rank);
        n.check(
            length == rank,
            format_args!("has {length} entries in {name} for a tensor of rank {rank}"),
        )?;
    }
    Ok(input)
}

fn reshape_rules(n: &Node<'_>) -> Result<Shape> {
    n.keeps_element([0])?;
    // LLVM 22 checks nothing more if the result is unranked.
    let is_checked = n.stage != Stage::Verify || n.declared().is_some();
    let Some(wanted) = n.integers(1).filter(|_| is_checked) else { return Ok(None) };
    let open = wanted.iter().filter(|&&extent| extent == -1).count();
    let wrong = format_args!("needs positive extents and at most one -1, but has {wanted:?}");
    n.check(open <= 1 && wanted.iter().all(|&extent| extent >= -1), wrong)?;
    n.demand(!wanted.contains(&0), wrong)?;
    let mut shape: Vec<_> = wanted.iter().map(|&extent| (extent >= 0).then_some(extent)).collect();
    let (given, fixed) =
        (n.shape(0).and_then(count), count(shape.iter().flatten().map(|&e| Some(e))));
    if let (Some(given), Some(fixed)) = (given, fixed) {
        let misfit = format_args!("cannot put {given} elements in the shape {wanted:?}");
        n.check(if open == 0 { fixed == given } else { fixed <= given }, misfit)?;
        n.demand(fixed > 0 && given % fixed == 0, misfit)?;
        if let Some(declared) = n.declared().filter(|_| n.stage != Stage::Infer) {
            let misfit =
                format_args!("cannot put {given} elements in the shape {}", show(&declared));
            n.check(
                count(declared.iter().copied()).is_none_or(|declared| declared == given),
                misfit,
            )?;
        }
        if fixed > 0 && n.stage != Stage::Verify {
            shape.iter_mut().for_each(|extent| *extent = extent.or(Some(given / fixed)));
        }
    }
    n.yields(Some(shape), ALL_AXES)
}

fn transpose_rules(n: &Node<'_>) -> Result<Shape> {
    let order = n.array("perms");
    let input = n.shape(0).unwrap_or_else(|| vec![None; order.len()]);
    let mut sorted = order.clone();
    sorted.sort_unstable();
    n.check(
        sorted.into_iter().eq(0..input.len() as i64),
        format_args!("needs each of {} axes once in `perms`, but has {order:?}", input.len()),
    )?;
    n.yields(Some(order.iter().map(|&axis| input[axis as usize]).collect()), ALL_AXES)
}

fn transpose(run: &Run<'_>) -> exec::Result<Tensor> {
    let steps = strides(run.inputs[0].shape());
    let steps = run.array("perms").into_iter().map(|axis| steps[axis as usize]);
    run.viewed(&View::new(0, run.extents.iter().copied().zip(steps)))
}

fn reverse_rules(n: &Node<'_>) -> Result<Shape> {
    n.keeps_element([0])?;
    n.axis(&n.shape(0).or(n.declared()))?;
    n.yields(n.shape(0), Verified::Rank)
}

fn reverse(run: &Run<'_>) -> exec::Result<Tensor> {
    let (axis, mut steps) = (run.axis(&run.shape(0))?, strides(run.extents));
    let last = (run.extents[axis] - 1) * steps[axis] as usize;
    steps[axis] = -steps[axis];
    run.viewed(&View::new(last, run.extents.iter().copied().zip(steps)))
}

fn slice_rules(n: &Node<'_>) -> Result<Shape> {
    if n.shape(0).is_none() && n.stage == Stage::Verify {
        return n.keeps_element([0]).map(|()| None);
    }
    let (input, starts, sizes) = (input_for(n, &[1, 2])?, n.integers(1), n.integers(2));
    let mut shape = Vec::new();
    for (axis, &extent) in input.iter().enumerate() {
        let [start, size] =
            [&starts, &sizes].map(|values| values.as_ref().map(|values| values[axis]));
        // -1 is the rest of the axis: TOSA 1.0 lacks it, but front ends write it for a `?`.
        let size = match (size, extent, start) {
            (Some(-1), Some(extent), Some(start)) => Some(extent.saturating_sub(start)),
            (Some(-1), ..) => None,
            _ => size,
        };
        let (first, taken) = (start.unwrap_or(0), size.unwrap_or(1));
        n.demand(first >= 0, format_args!("starts at {first} on axis {axis}"))?;
        n.demand(taken > 0, format_args!("takes {taken} elements on axis {axis}"))?;
        n.demand(
            extent.is_none_or(|extent| first.saturating_add(taken) <= extent),
            format_args!(
                "takes {taken} elements from {first} on axis {axis}, which has {}",
                extent.unwrap_or(0)
            ),
        )?;
        shape.push(size.filter(|&size| size > 0));
    }
    n.yields(Some(shape), Verified::Rank)
}

fn slice(run: &Run<'_>) -> exec::Result<Tensor> {
    let steps = strides(run.inputs[0].shape());
    let offsets = run.inputs[1].values::<i64>().iter().zip(&steps);
    let first = offsets.map(|(&start, &step)| start as usize * step as usize).sum();
    run.viewed(&View::new(first, run.extents.iter().copied().zip(steps)))
}

fn tile_rules(n: &Node<'_>) -> Result<Shape> {
    let (input, multiples) = (input_for(n, &[1])?, n.integers(1));
    for &copies in multiples.iter().flatten() {
        let message = format_args!("needs positive `multiples`, but has {copies}");
        // LLVM 22's verifier takes -1 for a number that is not known.
        n.check(copies > 0 || copies == -1, message)?;
        n.demand(copies > 0, message)?;
    }
    let copies = |axis: usize| Some(multiples.as_ref()?[axis]).filter(|&copies| copies > 0);
    let shape = input.iter().enumerate().map(|(axis, &extent)| count([extent, copies(axis)]));
    n.yields(Some(shape.collect()), Verified::Rank)
}

fn tile(run: &Run<'_>) -> exec::Result<Tensor> {
    let (input, mut out) = (run.inputs[0], run.output()?);
    let axes = input.shape().iter().zip(run.extents).zip(strides(input.shape()));
    let view =
        View::new(0, axes.flat_map(|((&own, &whole), step)| [(whole / own, 0), (own, step)]));
    layout::copy(input.element().size(), input.bytes(), &view, out.bytes_mut());
    Ok(out)
}

fn concat_rules(n: &Node<'_>) -> Result<Shape> {
    let operands = 0..n.op.operands.len();
    n.check(!operands.is_empty(), "needs at least one operand")?;
    n.keeps_element(operands.clone())?;
    let ranked: Vec<_> = operands.clone().filter_map(|operand| n.shape(operand)).collect();
    let ranks: Vec<_> = ranked.iter().map(|shape| Some(shape.len() as i64)).collect();
    let Some(rank) = n.common("rank", &ranks, true)? else { return Ok(None) };
    let joined = n.axis(&Some(ranked[0].clone()))?;
    let extent = |axis: usize| {
        let extents: Vec<_> = ranked.iter().map(|shape| shape[axis]).collect();
        if axis != joined {
            return n.common(&format!("extent on axis {axis}"), &extents, true);
        }
        let sum =
            extents.into_iter().try_fold(0i64, |sum, extent| Some(sum.saturating_add(extent?)));
        Ok(sum.filter(|_| ranked.len() == operands.len()))
    };
    n.yields(Some((0..rank as usize).map(extent).collect::<Result<_>>()?), ALL_AXES)
}

fn concat(run: &Run<'_>) -> exec::Result<Tensor> {
    let (axis, mut out) = (run.axis(&run.shape(0))?, run.output()?);
    let inputs: Vec<_> = run.inputs.iter().map(|input| input.bytes()).collect();
    layout::concat(&inputs, run.extents[..axis].iter().product(), out.bytes_mut());
    Ok(out)
}
