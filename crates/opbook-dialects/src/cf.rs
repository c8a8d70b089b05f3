//! `cf`. LLVM's branches have the same operands, and so come here too.

use std::ops::Range;

use opbook_exec::Frame;
use opbook_ir::{
    Arg, Attribute, DenseElements, NativeDirective, OpRef, Parser, Printer, Result, Type,
};

use crate::checks::{ensure, integers, jumps_with};
use crate::scalar::Format;
use crate::{RECENT, Registry};

pub(crate) fn register(r: &mut Registry) {
    for name in ["cf.br", "llvm.br"] {
        r.verifier(name, "destOperands* dest", |op| jumps_with(op, 0, &op.operands));
        r.semantics.jump(name, "O*S", |_, op| Ok((0, 0..op.operands.len())));
    }
    for name in ["cf.cond_br", "llvm.cond_br"] {
        r.verifier(name, "condition trueDestOperands* falseDestOperands*", verify_conditional);
        r.semantics.jump(name, "OO*SS", |frame, op| {
            let middle = 1 + op.ir.arguments(op.successors[0]).len();
            let holds = frame.scalar(op.operands[0])? != 0;
            Ok(if holds { (0, 1..middle) } else { (1, middle..op.operands.len()) })
        });
    }
    let switch = "flag defaultOperands* caseOperands* case_operand_segments";
    r.verifier("cf.switch", switch, verify_switch);
    r.semantics.jump("cf.switch", "OO*SS*", take_case);
    let cases = NativeDirective::new("SwitchOpCases", "TSOTASOT", parse_cases).print(print_cases);
    r.natives.directive(cases.dialects(&["cf", "spirv"]).releases(RECENT));
    r.semantics.op("cf.assert", "O", |frame, op| match frame.scalar(op.operands[0])? {
        0 => {
            Err(format!("failed: {}", op.attr("msg").and_then(Attribute::as_str).unwrap_or(""))
                .into())
        }
        _ => Ok(()),
    });
}

fn verify_conditional(op: OpRef<'_>) -> Result<()> {
    let weights = op.attr("branch_weights").and_then(Attribute::as_ints).unwrap_or_default();
    ensure!(op, matches!(weights.len(), 0 | 2), "has {} weights for 2 successors", weights.len());
    ensure!(op, weights != [0, 0], "needs a weight that is not zero");
    jumps_with(op, 0, op.values("trueDestOperands"))?;
    jumps_with(op, 1, op.values("falseDestOperands"))
}

/// The operands that go to each successor of a switch, the default first.
fn shares(op: OpRef<'_>) -> Result<Vec<Range<usize>>> {
    let sizes = integers(op, "case_operand_segments")?.into_iter().map(|size| size as usize);
    let mut end = 1_usize;
    let share = |size| {
        let start = end;
        end = start.saturating_add(size);
        start..end
    };
    Ok([op.values("defaultOperands").len()].into_iter().chain(sizes).map(share).collect())
}

fn verify_switch(op: OpRef<'_>) -> Result<()> {
    let values = op.attr("case_values").and_then(Attribute::as_dense);
    let (count, blocks) = (values.map_or(0, DenseElements::len), op.successors.len() - 1);
    ensure!(op, count == blocks as u64, "has {count} case values for {blocks} blocks");
    if let Some(element) = values.and_then(|values| values.ty().element()) {
        let flag = op.operand_type(0);
        ensure!(op, element == flag, "has cases of type {element} for a flag of type {flag}");
    }
    for (successor, share) in shares(op)?.into_iter().enumerate().take(blocks + 1) {
        jumps_with(op, successor, op.operands.get(share).unwrap_or_default())?;
    }
    Ok(())
}

fn take_case(frame: &Frame<'_>, op: OpRef<'_>) -> opbook_exec::Result<(usize, Range<usize>)> {
    let (flag, format) = (frame.scalar(op.operands[0])?, Format::of(op.operand_type(0))?);
    let values = op.attr("case_values").and_then(Attribute::as_dense).and_then(DenseElements::ints);
    let found = values.and_then(|mut all| all.position(|value| format.wrap(value as u64) == flag));
    let successor = found.map_or(0, |case| case + 1);
    Ok((successor, shares(op)?.get(successor).cloned().unwrap_or(0..0)))
}

/// `: ^block(%a : i32)`, into the arguments for successors, operands and types.
pub(crate) fn parse_case(p: &mut Parser<'_>, arguments: &mut [Arg]) -> Result<()> {
    let [blocks, operands, types, ..] = arguments else { return Ok(()) };
    p.expect(":")?;
    blocks.successors.push(p.successor()?);
    let before = (operands.operands.len(), types.types.len());
    if p.eat("(") {
        operands.operands.extend(p.operands()?);
        types.types.extend(p.colon_types()?);
        p.expect(")")?;
    }
    operands.groups.push(operands.operands.len() - before.0);
    types.groups.push(types.types.len() - before.1);
    Ok(())
}

/// The attribute for the values of a switch's cases, if there are any.
pub(crate) fn case_values(values: Vec<i64>, flag: &Arg) -> Option<Attribute> {
    let flag =
        flag.types.first().filter(|flag| flag.as_integer().is_some() && !values.is_empty())?;
    Some(DenseElements::from_ints(Type::vector([values.len() as i64], flag.clone()), values).into())
}

fn parse_cases(p: &mut Parser<'_>, arguments: &mut [Arg]) -> Result<()> {
    p.expect("default")?;
    parse_case(p, &mut arguments[1..])?;
    arguments[2..4].iter_mut().for_each(|plain| plain.groups.clear());
    let mut values = Vec::new();
    while p.eat(",") {
        values.push(p.integer()?);
        parse_case(p, &mut arguments[5..])?;
    }
    arguments[4].attr = case_values(values, &arguments[0]);
    Ok(())
}

fn print_cases(p: &mut Printer<'_>, arguments: &[Arg]) {
    let [flag, default, passed, _, values, blocks, operands, _] = arguments else { return };
    p.text("  default: ");
    p.successor_with_operands(default.successors[0], &passed.values);
    let Some(values) = values.attr.as_ref().and_then(Attribute::as_dense).and_then(|v| v.ints())
    else {
        return;
    };
    let format = flag.types.first().and_then(|flag| Format::of(flag).ok());
    let mut rest = &operands.values[..];
    for ((value, &block), &size) in values.zip(&blocks.successors).zip(&operands.groups) {
        p.text(",");
        p.newline();
        p.text(format_args!("  {}: ", format.map_or(value as u64, |f| f.wrap(value as u64))));
        p.successor_with_operands(block, rest.split_off(..size).unwrap_or_default());
    }
    p.newline();
}
