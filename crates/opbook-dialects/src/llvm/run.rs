//! Executing LLVM's instructions. A pointer always points at the first element of its memory.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use opbook_exec::{Fault, Frame, Memory, Poison, PoisonCause, Result, Step, Value, scalar_width};
use opbook_ir::{Attribute, OpRef};

use super::{ACQ_REL, ACQUIRE, AS_ARITH, RELEASE, RMW, SEQ_CST, number};
use crate::checks::integers;
use crate::scalar::{self, Binary, Format};
use crate::{Registry, arith};

pub(super) fn register(r: &mut Registry) {
    let s = &mut r.semantics;
    for (name, mnemonic) in AS_ARITH {
        s.prepared(name, arith::parts(mnemonic), |op| {
            arith::prepare(op, super::as_arith(&op.name).unwrap_or_default())
        });
    }
    s.prepared("llvm.mlir.constant", "T", arith::prepare_constant);
    s.prepared("llvm.call", "O*T*", |op| crate::func::prepare_call(op, "llvm.func"));
    s.op("llvm.select", "OOOT", arith::select);
    s.op("llvm.alloca", "OT", |frame, op| {
        let element = op.attr("elem_type").and_then(Attribute::as_type).ok_or("has no type")?;
        let count = frame.scalar(op.operands[0])?;
        let fill = Err(Poison::new(op.id, PoisonCause::Uninitialised));
        let memory = Memory::new(element, &[count as usize], fill, frame.budget())?;
        frame.set(op.results[0], Value::Memory(Arc::new(memory)));
        frame.spend(8 + count / 16)
    });
    s.op("llvm.inttoptr", "OT", |frame, op| {
        frame.set(
            op.results[0],
            Value::Memory(frame.machine.memory_at(frame.scalar(op.operands[0])?)?),
        );
        Ok(())
    });
    s.op("llvm.load", "OT", |frame, op| {
        let cell = frame.get(op.operands[0]).memory()?.first(scalar_width(op.result_type(0))?)?;
        let scalar = cell.load(for_load(ordering(op, "ordering")));
        let format = Format::of(op.result_type(0))?;
        frame.set(op.results[0], scalar.map(|bits| format.wrap(bits)));
        Ok(())
    });
    s.op("llvm.store", "OO", |frame, op| {
        let cell = frame.get(op.operands[1]).memory()?.first(scalar_width(op.operand_type(0))?)?;
        let order = match ordering(op, "ordering") {
            Ordering::Acquire | Ordering::AcqRel => return Err("cannot acquire".into()),
            order => order,
        };
        cell.store(frame.scalar_or_poison(op.operands[0])?, order);
        Ok(())
    });
    s.prepared("llvm.atomicrmw", "OOT", prepare_rmw);
    s.op("llvm.cmpxchg", "OOOT", exchange);
    s.op("llvm.extractvalue", "OT", |frame, op| {
        let mut value = frame.get(op.operands[0]);
        for index in integers(op, "position")? {
            let Value::Aggregate(members) = value else {
                return Err(Fault::unsupported("this struct"));
            };
            value = members.get(index as usize).ok_or("has no such member")?;
        }
        frame.set(op.results[0], value.clone());
        Ok(())
    });
}

fn ordering(op: OpRef<'_>, name: &str) -> Ordering {
    match number(op, name) {
        ACQUIRE => Ordering::Acquire,
        RELEASE => Ordering::Release,
        ACQ_REL => Ordering::AcqRel,
        SEQ_CST => Ordering::SeqCst,
        _ => Ordering::Relaxed,
    }
}

fn for_load(order: Ordering) -> Ordering {
    match order {
        Ordering::Release => Ordering::Relaxed,
        Ordering::AcqRel => Ordering::Acquire,
        other => other,
    }
}

fn prepare_rmw(op: OpRef<'_>) -> Result<Step> {
    let &(word, mnemonic) = RMW.get(number(op, "bin_op") as usize).ok_or("has no operator")?;
    let function: Binary = match word {
        "xchg" => |_, _, new| Ok(new),
        "nand" => |format, a, b| Ok(format.wrap(!(a & b))),
        _ => {
            scalar::binary(mnemonic).ok_or_else(|| Fault::unsupported(format_args!("'{word}'")))?
        }
    };
    let (format, order) = (Format::of(op.operand_type(1))?, ordering(op, "ordering"));
    Ok(Box::new(move |frame, op| {
        let cell = frame.get(op.operands[0]).memory()?.first(format.width)?;
        let operand = frame.scalar_or_poison(op.operands[1])?;
        let mut old = cell.load(for_load(order));
        loop {
            let new = match (old, operand) {
                _ if word == "xchg" => operand,
                (Ok(old), Ok(operand)) => Ok(function(format, old, operand)?),
                (Err(poison), _) | (_, Err(poison)) => Err(poison),
            };
            match cell.exchange(old, new, order, for_load(order)) {
                Ok(()) => break,
                Err(found) => old = found,
            }
        }
        frame.set(op.results[0], old);
        Ok(())
    }))
}

fn exchange(frame: &mut Frame<'_>, op: OpRef<'_>) -> Result<()> {
    let cell = frame.get(op.operands[0]).memory()?.first(scalar_width(op.operand_type(1))?)?;
    let expected = frame.scalar(op.operands[1])?;
    let new = frame.scalar_or_poison(op.operands[2])?;
    let failure = for_load(ordering(op, "failure_ordering"));
    // Whether the exchange happens is a branch, so what it compares must be defined.
    let held = cell.load(failure)?;
    let outcome = if held == expected {
        cell.exchange(Ok(expected), new, ordering(op, "success_ordering"), failure)
    } else {
        Err(Ok(held))
    };
    let found = outcome.err().unwrap_or(Ok(expected));
    let pair = [found.into(), Value::Scalar(outcome.is_ok().into())];
    frame.set(op.results[0], Value::Aggregate(pair.into()));
    Ok(())
}
