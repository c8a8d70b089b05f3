//! `arith`.

mod run;

use std::cmp::Ordering;

use opbook_ir::{
    AttrKind, NativeOp, OpRef, OpState, Parser, Printer, Result, Signedness, Type, TypeKind,
};

pub(crate) use self::run::{parts, prepare, prepare_constant, replace_with_constant, select};
use crate::Registry;
use crate::checks::{agree, ensure, nothing_more};

pub(crate) fn register(r: &mut Registry) {
    r.verifier("arith.constant", "value result", verify_constant);
    r.natives.op(NativeOp::new("arith.constant", "value result").result_name(constant_name));
    let choice = "condition true_value false_value result";
    r.syntax("arith.select", choice, parse_select, print_select);
    r.verifier("arith.select", choice, verify_select);
    for name in ["arith.extsi", "arith.extui", "arith.extf"] {
        r.verifier(name, "in out", |op| verify_width(op, Ordering::Greater));
    }
    for name in ["arith.trunci", "arith.truncf"] {
        r.verifier(name, "in out", |op| verify_width(op, Ordering::Less));
    }
    r.verifier("arith.bitcast", "in out", |op| verify_width(op, Ordering::Equal));
    for name in ["arith.index_cast", "arith.index_castui"] {
        r.verifier(name, "in out", verify_index_cast);
    }
    for name in ["arith.sitofp", "arith.uitofp", "arith.fptosi", "arith.fptoui"] {
        r.verifier(name, "in out", nothing_more);
    }
    run::register(r);
}

fn verify_constant(op: OpRef<'_>) -> Result<()> {
    let ty = op.result_type(0);
    let sign = ty.as_integer().map(|(_, sign)| sign);
    ensure!(op, sign.is_none_or(|sign| sign == Signedness::Signless), "needs a signless integer");
    match op.attr("value").map(|value| value.kind()) {
        Some(AttrKind::String { .. }) => Err(op.error("needs an integer, a float or elements")),
        Some(AttrKind::Dialect(..)) => Err(op.unchecked("C++ decides whether this holds elements")),
        Some(AttrKind::Dense(elements)) => {
            let scales =
                matches!(ty.kind(), TypeKind::Vector { scalable, .. } if scalable.contains(&true));
            ensure!(
                op,
                !scales || elements.is_splat(),
                "can fill a scalable vector with one value only"
            );
            Ok(())
        }
        _ => Ok(()),
    }
}

fn constant_name(op: OpRef<'_>) -> Option<String> {
    let AttrKind::Integer { value, ty } = op.attr("value")?.kind() else {
        return Some("cst".into());
    };
    Some(match op.attr("value")?.as_bool() {
        Some(truth) => truth.to_string(),
        None if ty.is_index() => format!("c{value}"),
        None => format!("c{value}_{ty}"),
    })
}

/// Requires the result's elements to compare in width to the operand's as `wanted`.
pub(crate) fn verify_width(op: OpRef<'_>, wanted: Ordering) -> Result<()> {
    let (from, to) = (op.operand_type(0), op.result_type(0));
    let widths = to.element_or_self().bit_width().zip(from.element_or_self().bit_width());
    let relation = match wanted {
        Ordering::Greater => "wider than",
        Ordering::Less => "narrower than",
        Ordering::Equal => "as wide as",
    };
    ensure!(
        op,
        widths.is_none_or(|(to, from)| to.cmp(&from) == wanted),
        "cannot cast {from} to {to}: the result must be {relation} the operand"
    );
    Ok(())
}

fn verify_index_cast(op: OpRef<'_>) -> Result<()> {
    let (from, to) = (op.operand_type(0), op.result_type(0));
    let one_index = from.element_or_self().is_index() != to.element_or_self().is_index();
    ensure!(op, one_index, "cannot cast {from} to {to}: exactly one side must be an index");
    Ok(())
}

fn parse_select(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let operands = p.operands()?;
    p.optional_attr_dict(&mut state.attributes)?;
    let first = p.colon_type()?;
    let (condition, ty) = if p.eat(",") { (first, p.ty()?) } else { (Type::int(1), first) };
    state.operands = p.resolve_all(&operands, &[condition, ty.clone(), ty.clone()])?;
    state.result_types.push(ty);
    Ok(())
}

fn print_select(p: &mut Printer<'_>, op: OpRef<'_>) {
    p.text(" ");
    p.values(&op.operands);
    p.attr_dict(&op.attributes, &[]);
    p.text(" : ");
    let skipped = usize::from(op.operand_type(0).element().is_none());
    p.types_of(&op.operands[skipped..2]);
}

fn verify_select(op: OpRef<'_>) -> Result<()> {
    let (condition, ty) = (op.operand_type(0), op.result_type(0));
    let fits = condition.is_int(1) || agree(condition, &ty.with_element(Type::int(1)));
    ensure!(op, fits, "needs an i1, or one for each element of {ty}, not {condition}");
    Ok(())
}
