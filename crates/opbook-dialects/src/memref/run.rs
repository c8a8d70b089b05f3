//! Executing `memref`, for buffers without a layout.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use opbook_exec::{Fault, Frame, Memory, Poison, PoisonCause, Result, Value, scalar_width};
use opbook_ir::{OpRef, Type, TypeKind};

use crate::Registry;
use crate::checks::{extents_agree, shape_of};
use crate::tensor::{extents, position};

pub(super) fn register(r: &mut Registry) {
    let s = &mut r.semantics;
    s.op("memref.alloc", "O*T", allocate);
    s.op("memref.alloca", "O*T", allocate);
    s.op("memref.dealloc", "O", |frame, op| frame.get(op.operands[0]).memory()?.free());
    s.op("memref.load", "OO*T", |frame, op| {
        let memory = frame.get(op.operands[0]).memory()?;
        let at = position(frame, memory.shape(), &op.operands[1..])?;
        frame.set(op.results[0], memory.cells(scalar_width(op.result_type(0))?)?[at].load(Relaxed));
        Ok(())
    });
    s.op("memref.store", "OOO*", |frame, op| {
        let scalar = frame.scalar_or_poison(op.operands[0])?;
        let memory = frame.get(op.operands[1]).memory()?;
        let at = position(frame, memory.shape(), &op.operands[2..])?;
        memory.cells(scalar_width(op.operand_type(0))?)?[at].store(scalar, Relaxed);
        Ok(())
    });
    s.op("memref.copy", "OO", copy);
    s.op("memref.cast", "OT", cast);
    s.op("memref.dim", "OOT", |frame, op| {
        let (memory, axis) = (frame.get(op.operands[0]).memory()?, frame.scalar(op.operands[1])?);
        let extent = memory.shape().get(axis as usize);
        frame.set(op.results[0], *extent.ok_or_else(|| format!("has no dimension {axis}"))? as u64);
        Ok(())
    });
    s.op("memref.extract_aligned_pointer_as_index", "OT", |frame, op| {
        frame.set(op.results[0], frame.machine.address_of(frame.get(op.operands[0]).memory()?));
        Ok(())
    });
}

fn without_layout(ty: &Type) -> Result<&Type> {
    match ty.kind() {
        TypeKind::MemRef { layout: None, .. } => Ok(ty),
        _ => Err(Fault::unsupported("a memref with a layout")),
    }
}

fn allocate(frame: &mut Frame<'_>, op: OpRef<'_>) -> Result<()> {
    let ty = without_layout(op.result_type(0))?;
    let shape = extents(frame, shape_of(op, ty)?, &op.operands)?;
    let fill = Err(Poison::new(op.id, PoisonCause::Uninitialised));
    let memory = Memory::new(ty.element_or_self(), &shape, fill, frame.budget())?;
    frame.spend(8 + shape.iter().fold(1_u64, |n, &extent| n.saturating_mul(extent as u64)) / 16)?;
    frame.set(op.results[0], Value::Memory(Arc::new(memory)));
    Ok(())
}

fn cast(frame: &mut Frame<'_>, op: OpRef<'_>) -> Result<()> {
    let (memory, ty) = (frame.get(op.operands[0]).memory()?, without_layout(op.result_type(0))?);
    let actual = memory.shape();
    let fits = |stated: &[i64]| {
        stated.len() == actual.len()
            && stated.iter().zip(actual).all(|(&a, &b)| extents_agree(a, b as i64))
    };
    if !ty.shape().is_none_or(fits) {
        return Err(format!("gives a buffer of shape {actual:?}, which is no {ty}").into());
    }
    frame.set(op.results[0], Value::Memory(memory.clone()));
    Ok(())
}

fn copy(frame: &mut Frame<'_>, op: OpRef<'_>) -> Result<()> {
    let (from, to) = (frame.get(op.operands[0]).memory()?, frame.get(op.operands[1]).memory()?);
    if from.shape() != to.shape() {
        return Err(format!("copies the shape {:?} to {:?}", from.shape(), to.shape()).into());
    }
    let width = scalar_width(op.operand_type(0).element_or_self())?;
    let (from, to) = (from.cells(width)?, to.cells(width)?);
    from.iter().zip(to).for_each(|(from, to)| to.store(from.load(Relaxed), Relaxed));
    frame.spend(from.len() as u64 / 16)
}
