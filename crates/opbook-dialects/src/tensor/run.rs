//! Executing `tensor`.

use opbook_exec::{Fault, Frame, Poison, PoisonCause, Result, Tensor, Value};
use opbook_ir::{self as ir, OpRef, Type};

use crate::checks::{extents_agree, integers, shape_of};
use crate::quant::element_of;
use crate::{Registry, index_list, slice};

pub(super) fn register(r: &mut Registry) {
    let s = &mut r.semantics;
    s.op("tensor.empty", "O*T", |frame, op| {
        let mut tensor = allocate(frame, op, &op.operands)?;
        tensor.set_all(Err(Poison::new(op.id, PoisonCause::Uninitialised)), frame.budget())?;
        give(tensor, frame, op)
    });
    s.op("tensor.splat", "OO*T", |frame, op| {
        let mut tensor = allocate(frame, op, &op.operands[1..])?;
        tensor.set_all(frame.scalar_or_poison(op.operands[0])?, frame.budget())?;
        give(tensor, frame, op)
    });
    s.op("tensor.from_elements", "O*T", |frame, op| {
        let mut tensor = allocate(frame, op, &[])?;
        for (position, &element) in op.operands.iter().enumerate().take(tensor.len()) {
            tensor.set(position, frame.scalar_or_poison(element)?, frame.budget())?;
        }
        give(tensor, frame, op)
    });
    s.op("tensor.generate", "O*TR", |frame, op| {
        let mut tensor = allocate(frame, op, &op.operands)?;
        generate(frame, op, &mut tensor, |_| true)?;
        give(tensor, frame, op)
    });
    s.op("tensor.pad", "OO*TR", pad);
    s.op("tensor.rank", "OT", |frame, op| {
        frame.set(op.results[0], frame.tensor_with_poison(op.operands[0])?.shape().len() as u64);
        Ok(())
    });
    s.op("tensor.dim", "OOT", |frame, op| {
        let (shape, axis) =
            (frame.tensor_with_poison(op.operands[0])?.shape(), frame.scalar(op.operands[1])?);
        let extent = shape.get(axis as usize).ok_or_else(|| format!("has no dimension {axis}"))?;
        frame.set(op.results[0], *extent as u64);
        Ok(())
    });
    s.op("tensor.extract", "OO*T", |frame, op| {
        let tensor = frame.tensor_with_poison(op.operands[0])?;
        frame.set(op.results[0], tensor.get(position(frame, tensor.shape(), &op.operands[1..])?));
        Ok(())
    });
    s.op("tensor.insert", "OOO*T", |frame, op| {
        let mut tensor =
            frame.take(op, op.operands[1]).into_tensor_with_poison()?.unshared(frame.budget())?;
        let at = position(frame, tensor.shape(), &op.operands[2..])?;
        tensor.set(at, frame.scalar_or_poison(op.operands[0])?, frame.budget())?;
        give(tensor, frame, op)
    });
    s.op("tensor.extract_slice", "OO*T", extract_slice);
    s.op("tensor.insert_slice", "OOO*T", insert_slice);
    s.op("tensor.cast", "OT", |frame, op| {
        give(frame.take(op, op.operands[0]).into_tensor_with_poison()?, frame, op)
    });
    s.op("tensor.collapse_shape", "OT", |frame, op| {
        let shape = frame.tensor_with_poison(op.operands[0])?.shape();
        let product =
            |group: &Vec<i64>| group.iter().filter_map(|&at| shape.get(at as usize)).product();
        let merged: Vec<usize> = slice::groups(op)?.iter().map(product).collect();
        reshape(frame, op, &merged)
    });
    s.op("tensor.expand_shape", "OO*T", |frame, op| {
        let shape = extents(frame, &integers(op, "static_output_shape")?, &op.operands[1..])?;
        reshape(frame, op, &shape)
    });
}

/// Sets the op's result, which must have the shape that its type promises.
fn give(tensor: Tensor, frame: &mut Frame<'_>, op: OpRef<'_>) -> Result<()> {
    let (ty, actual) = (op.result_type(0), tensor.shape());
    let fits = |stated: &[i64]| {
        stated.len() == actual.len()
            && stated.iter().zip(actual).all(|(&a, &b)| extents_agree(a, b as i64))
    };
    if !ty.shape().is_none_or(fits) {
        return Err(format!("gives a tensor of shape {actual:?}, which is no {ty}").into());
    }
    frame.set(op.results[0], tensor);
    Ok(())
}

/// A shape or other list of counts, whose gaps `values` fill.
pub(crate) fn extents(
    frame: &Frame<'_>,
    fixed: &[i64],
    values: &[ir::Value],
) -> Result<Vec<usize>> {
    let count =
        |n| usize::try_from(n).map_err(|_| format!("cannot take the negative amount {n}").into());
    index_list::evaluate(frame, fixed, values)?.into_iter().map(count).collect()
}

/// A tensor with the element type of `ty`.
fn zeros(frame: &Frame<'_>, ty: &Type, shape: &[usize]) -> Result<Tensor> {
    let element = element_of(ty.element_or_self()).ok_or_else(|| Fault::unsupported(ty))?;
    Ok(Tensor::zeros(element, shape, frame.budget())?)
}

fn allocate(frame: &Frame<'_>, op: OpRef<'_>, sizes: &[ir::Value]) -> Result<Tensor> {
    let ty = op.result_type(0);
    zeros(frame, ty, &extents(frame, shape_of(op, ty)?, sizes)?)
}

/// The row-major position of the element at `indices`.
pub(crate) fn position(frame: &Frame<'_>, shape: &[usize], indices: &[ir::Value]) -> Result<usize> {
    let mut position = 0;
    for (axis, (&index, &extent)) in indices.iter().zip(shape).enumerate() {
        let index = frame.scalar(index)?;
        if index >= extent as u64 {
            let index = index as i64;
            return Err(
                format!("has the index {index} in dimension {axis}, of extent {extent}").into()
            );
        }
        position = position * extent + index as usize;
    }
    Ok(position)
}

/// Visits every index of a shape in row-major order.
pub(crate) fn for_each_index(
    shape: &[usize],
    mut visit: impl FnMut(&[i64]) -> Result<()>,
) -> Result<()> {
    let mut index = vec![0; shape.len()];
    while !shape.contains(&0) {
        visit(&index)?;
        let Some(axis) = (0..shape.len()).rfind(|&axis| index[axis] as usize + 1 < shape[axis])
        else {
            break;
        };
        index[axis] += 1;
        index[axis + 1..].fill(0);
    }
    Ok(())
}

/// Asks the op's region for each element that is `wanted`.
fn generate(
    frame: &mut Frame<'_>,
    op: OpRef<'_>,
    tensor: &mut Tensor,
    wanted: impl Fn(&[i64]) -> bool,
) -> Result<()> {
    let (shape, mut position) = (tensor.shape().to_vec(), 0);
    for_each_index(&shape, |index| {
        if wanted(index) {
            let end = frame.enter(op.regions[0], index.iter().map(|&i| Value::Scalar(i as u64)))?;
            tensor.set(position, frame.scalar_or_poison(end.operands[0])?, frame.budget())?;
        }
        position += 1;
        Ok(())
    })
}

fn pad(frame: &mut Frame<'_>, op: OpRef<'_>) -> Result<()> {
    let source = frame.tensor_with_poison(op.operands[0])?.clone();
    let low = extents(frame, &integers(op, "static_low")?, op.values("low"))?;
    let high = extents(frame, &integers(op, "static_high")?, op.values("high"))?;
    let amounts: Vec<[usize; 2]> = low.iter().zip(high).map(|(&low, high)| [low, high]).collect();
    let grow =
        |(&n, [low, high]): (&usize, &[usize; 2])| n.saturating_add(*low).saturating_add(*high);
    let shape: Vec<usize> = source.shape().iter().zip(&amounts).map(grow).collect();
    let mut result = zeros(frame, op.result_type(0), &shape)?;
    let mut fill = zeros(frame, op.result_type(0), &[])?;
    let is_uniform = op.body(0).is_some_and(|block| {
        op.ir.arguments(block).iter().all(|&index| op.ir.users(index).is_empty())
    });
    if is_uniform && result.len() > source.len() {
        generate(frame, op, &mut fill, |_| true)?;
    }
    if source.poison().is_none() && fill.poison().is_none() {
        let (from, to) = (source.bytes(), result.bytes_mut());
        opbook_kernels::layout::pad(from, source.shape(), &amounts, fill.bytes(), to);
    } else {
        result.set_all(fill.get(0), frame.budget())?;
        let mut from = 0;
        for_each_index(source.shape(), |index| {
            let axes = index.iter().zip(&low).zip(&shape);
            let to = axes.fold(0, |to, ((&i, low), extent)| to * extent + low + i as usize);
            result.set(to, source.get(from), frame.budget())?;
            from += 1;
            Ok(())
        })?;
    }
    if !is_uniform {
        let is_old = |axis: usize, i: i64| {
            (low[axis]..low[axis] + source.shape()[axis]).contains(&(i as usize))
        };
        generate(frame, op, &mut result, |index| {
            !index.iter().enumerate().all(|(axis, &i)| is_old(axis, i))
        })?;
    }
    give(result, frame, op)
}

fn reshape(frame: &mut Frame<'_>, op: OpRef<'_>, shape: &[usize]) -> Result<()> {
    let source = frame.take(op, op.operands[0]).into_tensor_with_poison()?;
    let count = source.len();
    let misfit = || format!("cannot give {count} elements the shape {shape:?}");
    give(source.reshaped(shape).ok_or_else(misfit)?, frame, op)
}

/// Visits each element of the op's slice, with its position in the slice and in the `whole`.
fn for_each_selected(
    frame: &Frame<'_>,
    op: OpRef<'_>,
    (whole, sizes): (&[usize], &[usize]),
    mut visit: impl FnMut(usize, usize) -> Result<()>,
) -> Result<()> {
    let offsets =
        index_list::evaluate(frame, &integers(op, "static_offsets")?, op.values("offsets"))?;
    let strides =
        index_list::evaluate(frame, &integers(op, "static_strides")?, op.values("strides"))?;
    let mut count = 0;
    for_each_index(sizes, |index| {
        let mut position = 0;
        for (axis, &extent) in whole.iter().enumerate() {
            let at = offsets[axis].saturating_add(index[axis].saturating_mul(strides[axis]));
            if at as u64 >= extent as u64 {
                return Err(format!(
                    "selects the index {at} in dimension {axis}, of extent {extent}"
                )
                .into());
            }
            position = position * extent + at as usize;
        }
        visit(count, position)?;
        count += 1;
        Ok(())
    })
}

fn extract_slice(frame: &mut Frame<'_>, op: OpRef<'_>) -> Result<()> {
    let (source, ty) = (frame.tensor_with_poison(op.operands[0])?, op.result_type(0));
    let sizes = extents(frame, &integers(op, "static_sizes")?, op.values("sizes"))?;
    // Only extents of 1 are ever dropped, so the dynamic ones are the result's too.
    let mut part = zeros(frame, ty, &extents(frame, shape_of(op, ty)?, op.values("sizes"))?)?;
    for_each_selected(frame, op, (source.shape(), &sizes), |to, from| {
        Ok(part.set(to, source.get(from), frame.budget())?)
    })?;
    give(part, frame, op)
}

fn insert_slice(frame: &mut Frame<'_>, op: OpRef<'_>) -> Result<()> {
    let mut whole =
        frame.take(op, op.operands[1]).into_tensor_with_poison()?.unshared(frame.budget())?;
    let (part, shape) = (frame.tensor_with_poison(op.operands[0])?, whole.shape().to_vec());
    let sizes = extents(frame, &integers(op, "static_sizes")?, op.values("sizes"))?;
    if !sizes.iter().filter(|&&n| n != 1).eq(part.shape().iter().filter(|&&n| n != 1)) {
        return Err(
            format!("selects {sizes:?} elements for a tensor of shape {:?}", part.shape()).into()
        );
    }
    for_each_selected(frame, op, (&shape, &sizes), |from, to| {
        Ok(whole.set(to, part.get(from), frame.budget())?)
    })?;
    give(whole, frame, op)
}
