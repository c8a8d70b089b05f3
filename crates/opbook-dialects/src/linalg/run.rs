//! Executing `linalg.generic`, one point of its nest at a time.

use std::sync::atomic::Ordering::Relaxed;

use opbook_exec::{Frame, Result, Value, scalar_width};
use opbook_ir::{AffineMap, Attribute, OpRef};

use crate::Registry;
use crate::tensor::for_each_index;

pub(super) fn register(r: &mut Registry) {
    r.semantics.op("linalg.generic", "O*T*R", run_generic);
    r.semantics.op("linalg.index", "T", |frame, op| {
        let at = op.attr("dim").and_then(Attribute::as_i64).unwrap_or(0) as usize;
        let &counter = frame.counters.get(at).ok_or("is not within a loop nest")?;
        frame.set(op.results[0], counter as u64);
        Ok(())
    });
}

fn shape(operand: &Value) -> Vec<i64> {
    let shape = match operand {
        Value::Tensor(tensor) => tensor.shape(),
        Value::Memory(memory) => memory.shape(),
        _ => &[],
    };
    shape.iter().map(|&extent| extent as i64).collect()
}

fn position(map: &AffineMap, shape: &[i64], counters: &[i64]) -> Result<usize> {
    let mut position = 0;
    for (index, &extent) in map.results.iter().zip(shape) {
        let Some(index) = index.evaluate(counters, &[]).filter(|at| (0..extent).contains(at))
        else {
            return Err(
                format!("reaches outside an operand of shape {shape:?} at {counters:?}").into()
            );
        };
        position = position * extent + index;
    }
    Ok(position as usize)
}

fn run_generic(frame: &mut Frame<'_>, op: OpRef<'_>) -> Result<()> {
    let (maps, loops, inputs) = (super::maps(op)?, super::loops(op)?, op.values("inputs").len());
    let mut operands = frame.take_all(op, &op.operands);
    for output in &mut operands[inputs..] {
        *output = match std::mem::take(output) {
            Value::Tensor(tensor) => tensor.unshared(frame.budget())?.into(),
            buffer => buffer,
        };
    }
    let shapes: Vec<_> = operands.iter().map(shape).collect();
    let extents =
        super::loop_extents(&maps, &shapes, loops).ok_or("has a loop without an extent")?;
    let extents: Vec<usize> = extents.into_iter().map(|extent| extent as usize).collect();
    let width = |at| scalar_width(op.operand_type(at).element_or_self());
    let outer = std::mem::take(&mut frame.counters);
    let (mut elements, mut positions) = (Vec::new(), Vec::new());
    for_each_index(&extents, |counters| {
        positions.clear();
        for (at, operand) in operands.iter().enumerate() {
            let position = position(maps[at], &shapes[at], counters)?;
            positions.push(position);
            elements.push(match operand {
                Value::Tensor(tensor) => tensor.get(position).into(),
                Value::Memory(memory) => memory.cells(width(at)?)?[position].load(Relaxed).into(),
                scalar => scalar.clone(),
            });
        }
        counters.clone_into(&mut frame.counters);
        let end = frame.enter(op.regions[0], elements.drain(..))?;
        for (at, &value) in (inputs..operands.len()).zip(&end.operands) {
            let scalar = frame.scalar_or_poison(value)?;
            match &mut operands[at] {
                Value::Tensor(tensor) => tensor.set(positions[at], scalar, frame.budget())?,
                buffer => buffer.memory()?.cells(width(at)?)?[positions[at]].store(scalar, Relaxed),
            }
        }
        Ok(())
    })?;
    frame.counters = outer;
    frame.set_all(
        &op.results,
        operands.drain(inputs..).filter(|output| matches!(output, Value::Tensor(_))),
    );
    Ok(())
}
