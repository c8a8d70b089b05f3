//! The syntax that `shape` leaves to C++.

use opbook_ir::{DenseElements, OpState, Parser, Result, Type};

use crate::Registry;
use crate::syntax::{parse_terminated, push, type_named};

pub(crate) fn register(r: &mut Registry) {
    r.parser("shape.assuming", "witness results* doRegion", parse_assuming);
    r.parser("shape.const_shape", "shape result", parse_constant);
    r.parser("shape.reduce", "shape initVals* result* region", parse_reduce);
}

/// `%witness -> (types) { … }`.
fn parse_assuming(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let witness = p.operand()?;
    push(p, state, &[witness], &type_named(p, "!shape.witness"))?;
    state.result_types = p.optional_arrow_types()?;
    parse_terminated(p, state, &[], "shape.assuming_yield")?;
    p.optional_attr_dict(&mut state.attributes)
}

/// `[1, 2] : type`.
fn parse_constant(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    p.optional_attr_dict(&mut state.attributes)?;
    let (start, written) = (p.range().start, p.attribute()?);
    let Some(extents) = written.as_array().and(written.as_ints()) else {
        return Err(p.error_at(p.since(start), "expected extents such as `[1, 2]`"));
    };
    let ty = Type::tensor([extents.len() as i64], Type::index());
    state.attributes.set("shape", DenseElements::from_ints(ty, extents).into());
    state.result_types.push(p.colon_type()?);
    Ok(())
}

/// `(%shape, %initial) : type -> types { … }`.
fn parse_reduce(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let operands = p.list("(", ")", Parser::operand)?;
    let shape = p.colon_type()?;
    state.result_types = p.optional_arrow_types()?;
    state.operands = p.resolve_all(&operands, &[&[shape], &state.result_types[..]].concat())?;
    state.regions.push(p.region(&[])?);
    p.optional_attr_dict(&mut state.attributes)
}
