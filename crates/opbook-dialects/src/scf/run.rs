//! Executing `scf`.

use opbook_exec::{Frame, Result, Value};
use opbook_ir::{Attribute, OpRef};

use crate::Registry;
use crate::scalar::Format;

pub(super) fn register(r: &mut Registry) {
    r.semantics.op("scf.for", "OOOO*T*R", run_for);
    r.semantics.op("scf.while", "O*T*RR", run_while);
    r.semantics.op("scf.execute_region", "T*R", |frame, op| run_region(frame, op, 0));
    r.semantics.op("scf.if", "OT*RR", |frame, op| match frame.scalar(op.operands[0])? {
        0 if op.body(1).is_none() => Ok(()),
        0 => run_region(frame, op, 1),
        _ => run_region(frame, op, 0),
    });
    r.semantics.op("scf.index_switch", "OT*RR*", |frame, op| {
        let chosen = frame.scalar(op.operands[0])? as i64;
        let cases = op.attr("cases").and_then(Attribute::as_ints).unwrap_or_default();
        run_region(frame, op, cases.iter().position(|&case| case == chosen).map_or(0, |at| at + 1))
    });
}

fn run_region(frame: &mut Frame<'_>, op: OpRef<'_>, region: usize) -> Result<()> {
    let results = frame.run(op.regions[region], [])?;
    frame.set_all(&op.results, results);
    Ok(())
}

fn run_for(frame: &mut Frame<'_>, op: OpRef<'_>) -> Result<()> {
    let (format, is_unsigned) = (Format::of(op.operand_type(0))?, op.attr("unsignedCmp").is_some());
    let bound = |at: usize| {
        let bits = frame.scalar(op.operands[at])?;
        Result::Ok(if is_unsigned { i128::from(bits) } else { format.signed(bits).into() })
    };
    let (mut counter, end, step) = (bound(0)?, bound(1)?, bound(2)?);
    if step <= 0 {
        return Err(format!("needs a positive step, not {step}").into());
    }
    let mut carried = frame.take_all(op, &op.operands[3..]);
    while counter < end {
        let arguments = [Value::Scalar(format.wrap(counter as u64))].into_iter();
        let last = frame.enter(op.regions[0], arguments.chain(carried.drain(..)))?;
        carried.extend(last.operands.iter().map(|&value| frame.take(last, value)));
        counter += step;
    }
    frame.set_all(&op.results, carried);
    Ok(())
}

fn run_while(frame: &mut Frame<'_>, op: OpRef<'_>) -> Result<()> {
    let mut carried = frame.take_all(op, &op.operands);
    loop {
        let condition = frame.enter(op.regions[0], carried.drain(..))?;
        carried.extend(condition.operands[1..].iter().map(|&value| frame.take(condition, value)));
        if frame.scalar(condition.operands[0])? == 0 {
            frame.set_all(&op.results, carried);
            return Ok(());
        }
        let last = frame.enter(op.regions[1], carried.drain(..))?;
        carried.extend(last.operands.iter().map(|&value| frame.take(last, value)));
    }
}
