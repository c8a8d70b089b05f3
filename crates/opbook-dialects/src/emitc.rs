//! The syntax of `emitc`'s ops and of its array type.

use opbook_ir::{
    Arg, Attribute, DYNAMIC, DialectValue, NativeDirective, NativeValue, OpState, Param, Parser,
    Result, Type,
};

use crate::Registry;
use crate::syntax::{parse_branches, parse_flag, parse_terminated, push};

pub(crate) fn register(r: &mut Registry) {
    r.parser("emitc.for", "lowerBound upperBound step", parse_for);
    r.parser("emitc.do", "bodyRegion conditionRegion", parse_do);
    r.parser("emitc.expression", "defs* do_not_inline", parse_expression);
    r.parser("emitc.include", "include is_standard_include", parse_include);
    r.parser("emitc.if", "condition thenRegion elseRegion", |p, state| {
        let condition = p.operand()?;
        push(p, state, &[condition], &Type::int(1))?;
        parse_branches(p, state, "emitc.yield")
    });
    r.natives.value(NativeValue::new("!emitc.array", "shape elementType").parse(parse_array));
    for name in ["EmitCFieldOpTypeAndInitialValue", "EmitCGlobalOpTypeAndInitialValue"] {
        r.natives.directive(NativeDirective::new(name, "AA", parse_variable).dialects(&["emitc"]));
    }
}

fn parse_array(p: &mut Parser<'_>, value: &mut DialectValue) -> Result<()> {
    let (start, (), shape, element) =
        (p.range().start, p.expect("<")?, p.dimensions(true)?, p.ty()?);
    if shape.is_empty() || shape.contains(&DYNAMIC) {
        return Err(p.error_at(p.since(start), "an array needs a static shape, of rank 1 or more"));
    }
    if element.as_float().is_none() && !element.is_int(32) {
        p.unchecked(p.since(start), "C++ decides what an `!emitc.array` may hold");
    }
    value.push_text("<");
    shape.iter().for_each(|extent| value.push_text(&format!("{extent}x")));
    value.push_type(&element);
    value.push_text(">");
    value
        .set_param("shape", Param::List(shape.into_iter().map(|n| Param::Int(n.into())).collect()));
    value.set_param("elementType", Param::Type(element));
    p.expect(">")
}

/// `type = value`, where the value takes its type from the variable's.
fn parse_variable(p: &mut Parser<'_>, arguments: &mut [Arg]) -> Result<()> {
    let ty = p.ty()?;
    let as_tensor = ty.as_dialect().and_then(|array| {
        let shape: Option<Vec<i64>> =
            array.param("shape")?.as_list()?.iter().map(Param::as_i64).collect();
        Some(Type::tensor(shape?, array.param("elementType")?.as_type()?.clone()))
    });
    if p.eat("=") {
        arguments[1].set(p.attribute_of_type(as_tensor.as_ref().unwrap_or(&ty))?);
    }
    arguments[0].set(ty);
    Ok(())
}

fn parse_for(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let (counter, bounds) = crate::scf::parse_range(p)?;
    let ty = if p.eat(":") { p.ty()? } else { Type::index() };
    push(p, state, &bounds, &ty)?;
    parse_terminated(p, state, &[counter.typed(ty)], "emitc.yield")?;
    p.optional_attr_dict(&mut state.attributes)
}

fn parse_do(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let (body, (), condition) = (p.region(&[])?, p.expect("while")?, p.region(&[])?);
    if p.ir().blocks(body).is_empty() {
        p.ir().new_block(body, &[]);
    }
    state.regions = vec![body, condition];
    p.optional_attr_dict_with_keyword(&mut state.attributes)
}

/// The operands' names stand for the region's arguments within it.
fn parse_expression(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let operands = p.operands()?;
    parse_flag(p, state, "noinline", "do_not_inline");
    p.expect(":")?;
    let inputs;
    (inputs, state.result_types) = p.function_type()?;
    state.operands = p.resolve_all(&operands, &inputs)?;
    if (1..operands.len()).any(|at| state.operands[..at].contains(&state.operands[at])) {
        return Err(p.unreadable("C++ decides what a repeated operand means"));
    }
    let arguments: Vec<_> = operands.iter().zip(inputs).map(|(name, ty)| name.typed(ty)).collect();
    state.regions.push(p.isolated_region(&arguments)?);
    Ok(())
}

fn parse_include(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    parse_flag(p, state, "<", "is_standard_include");
    state.attributes.set("include", Attribute::string(&p.string()?));
    state.attributes.get("is_standard_include").map_or(Ok(()), |_| p.expect(">"))
}
