//! Executing teams and atomics, on real threads with the machine's atomic instructions.

use std::sync::atomic::Ordering;

use opbook_exec::{Fault, Frame, Poison, PoisonCause, Result, Scalar, Step, Value, scalar_width};
use opbook_ir::OpRef;

use super::atomic::{Atomic, Change, Kept, Order};
use crate::Registry;
use crate::scalar::{self, Format};

pub(super) fn register(registry: &mut Registry) {
    for name in super::ATOMICS {
        registry.semantics.prepared(name, "O*T*R*", prepare);
    }
    registry.semantics.op("omp.parallel", "O*R", parallel);
    registry.semantics.op("omp.barrier", "", |frame, _| frame.barrier());
}

fn parallel(frame: &mut Frame<'_>, op: OpRef<'_>) -> Result<()> {
    if ["private_vars", "reduction_vars"].iter().any(|name| op.value(name).is_some()) {
        return Err(Fault::unsupported("a 'private' or 'reduction' clause"));
    }
    let size = match (op.value("if_expr"), op.value("num_threads")) {
        (Some(condition), _) if frame.scalar(condition)? == 0 => 1,
        (_, Some(count)) => match Format::of(op.ir.ty(count))?.signed(frame.scalar(count)?) {
            count @ ..=0 => return Err(format!("asks for {count} threads").into()),
            count => count as usize,
        },
        _ if frame.in_team() => 1,
        _ => frame.machine.threads,
    };
    frame.run_team(op.regions[0], size)
}

fn ordering(order: Order) -> Ordering {
    match order {
        Order::Relaxed => Ordering::Relaxed,
        Order::Acquire => Ordering::Acquire,
        Order::Release => Ordering::Release,
        Order::AcqRel => Ordering::AcqRel,
        Order::SeqCst => Ordering::SeqCst,
    }
}

/// Computes the new value from the old.
type Update = Box<dyn Fn(&mut Frame<'_>, Scalar) -> Result<Scalar> + Send + Sync>;

fn update(op: OpRef<'_>, change: Change, format: Format) -> Result<Update> {
    Ok(match change {
        Change::To(value) => Box::new(move |frame, _| frame.scalar_or_poison(value)),
        Change::By(block) => {
            let region = op.ir.block_region(block).ok_or("has no region")?;
            Box::new(move |frame, old| {
                let end = frame.enter(region, [Value::from(old)])?;
                frame.scalar_or_poison(end.operands[0])
            })
        }
        Change::Operator(operator) => {
            let function = scalar::binary(operator.mnemonic).ok_or("has no operator")?;
            let flipped = if operator.inverted { format.wrap(u64::MAX) } else { 0 };
            let shifts = operator.mnemonic.starts_with("sh");
            let too_far = Poison::new(op.id, PoisonCause::Shift);
            Box::new(move |frame, old| {
                let other = frame.scalar_or_poison(operator.operand)?;
                let (a, b) = if operator.old_is_left { (old, other) } else { (other, old) };
                Ok(match (a, b) {
                    (Ok(_), Ok(b)) if shifts && b >= format.width.into() => Err(too_far),
                    (Ok(a), Ok(b)) => Ok(function(format, a, b)? ^ flipped),
                    (Err(poison), _) | (_, Err(poison)) => Err(poison),
                })
            })
        }
    })
}

fn prepare(op: OpRef<'_>) -> Result<Step> {
    let Atomic { address, ty, order, change, kept } = Atomic::of(op)?;
    let (width, format) = (scalar_width(&ty)?, Format::of(&ty)?);
    let (order, load_order) = (ordering(order), ordering(order.for_load()));
    if let (Some(Change::To(value)), None) = (change, kept) {
        return Ok(Box::new(move |frame, _| {
            frame.get(address).memory()?.first(width)?.store(frame.scalar_or_poison(value)?, order);
            Ok(())
        }));
    }
    let update = change.map(|change| update(op, change, format)).transpose()?;
    Ok(Box::new(move |frame, _| {
        // The frame is borrowed afresh for each access, since the update needs it in between.
        let mut old = frame.get(address).memory()?.first(width)?.load(load_order);
        let mut new = old;
        while let Some(update) = &update {
            new = update(frame, old.map(|bits| format.wrap(bits)))?;
            let cell = frame.get(address).memory()?.first(width)?;
            match cell.exchange(old, new, order, load_order) {
                Ok(()) => break,
                Err(found) => old = found,
            }
        }
        let (destination, scalar) = match kept {
            Some(Kept::OldAt(destination)) => (destination, old),
            Some(Kept::NewAt(destination)) => (destination, new),
            Some(Kept::OldAsResult(result)) => {
                frame.set(result, old.map(|bits| format.wrap(bits)));
                return Ok(());
            }
            None => return Ok(()),
        };
        frame.get(destination).memory()?.first(width)?.store(scalar, Ordering::Relaxed);
        Ok(())
    }))
}
