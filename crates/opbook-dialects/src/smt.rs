//! The syntax that `smt` leaves to C++.

use opbook_ir::{
    Attribute, ErrorKind, Ir, NativeOp, OpState, Param, Parser, Result, Signedness, Type,
};

use crate::Registry;
use crate::syntax::{push, type_named};

pub(crate) fn register(r: &mut Registry) {
    r.parser("smt.eq", "inputs* result", parse_comparison);
    r.parser("smt.distinct", "inputs* result", parse_comparison);
    r.parser("smt.int.constant", "value result", parse_integer);
    r.parser("smt.bv.repeat", "input result", parse_repeat);
    r.natives.op(NativeOp::new("smt.bv.constant", "value result").infer(type_of_value));
}

/// The type after `#smt.bv<5> :`.
fn type_of_value(_: &Ir, state: &OpState) -> Result<Vec<Type>> {
    let ty = state.attributes.get("value").and_then(Attribute::ty).cloned();
    let unknown =
        || opbook_ir::Error::new(ErrorKind::Unchecked, state.range.clone(), "it has no type");
    Ok(vec![ty.ok_or_else(unknown)?])
}

/// `%a, %b, %c : type`.
fn parse_comparison(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let operands = p.operands()?;
    p.optional_attr_dict(&mut state.attributes)?;
    let ty = p.colon_type()?;
    state.result_types.push(type_named(p, "!smt.bool"));
    push(p, state, &operands, &ty).map(drop)
}

/// A number of any size. MLIR stores it unsigned, with four bits for each digit and room for a sign.
fn parse_integer(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let is_negative = p.eat("-");
    let digits = p.peek().trim_start_matches("0x").trim_start_matches('0').len() as u32;
    let width = if digits == 0 { 64 } else { 4 * digits };
    let magnitude = p.wide_integer()?;
    let width = width + u32::from(magnitude.bits() == u64::from(width));
    let value = if is_negative { -magnitude } else { magnitude };
    state
        .attributes
        .set("value", Attribute::int(value, Type::integer(width, Signedness::Unsigned)));
    state.result_types.push(type_named(p, "!smt.int"));
    p.optional_attr_dict(&mut state.attributes)
}

/// `3 times %bits : !smt.bv<4>`.
fn parse_repeat(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let (range, count) = (p.range(), p.integer()?);
    if count < 1 {
        return Err(p.error_at(range, "the count must be positive"));
    }
    p.expect("times")?;
    let input = p.operand()?;
    p.optional_attr_dict(&mut state.attributes)?;
    let ty = p.colon_type()?;
    let width = ty.as_dialect().and_then(|it| it.param("width")).and_then(Param::as_i64);
    state.result_types.push(match width.and_then(|width| width.checked_mul(count)) {
        Some(width) => type_named(p, &format!("!smt.bv<{width}>")),
        None => Type::unknown(),
    });
    push(p, state, &[input], &ty).map(drop)
}
