//! The syntax that `async` leaves to C++.

use opbook_ir::{
    Arg, DialectValue, NativeDirective, NativeValue, OpState, Param, Parser, Result, Type,
};

use crate::Registry;
use crate::syntax::{push, set_segments, type_named};

pub(crate) fn register(r: &mut Registry) {
    let execute = "dependencies* bodyOperands* token bodyResults* bodyRegion";
    r.parser("async.execute", execute, parse_execute);
    let awaited = NativeDirective::new("AwaitResultType", "TT", parse_awaited);
    r.natives.directive(awaited.dialects(&["async"]));
    r.natives.value(NativeValue::new("!async.value", "valueType").parse(parse_value_type));
}

fn parse_value_type(p: &mut Parser<'_>, value: &mut DialectValue) -> Result<()> {
    let ty = p.enclosed("<", ">", Parser::ty)?;
    value.push_text("<");
    value.push_type(&ty);
    value.push_text(">");
    value.set_param("valueType", Param::Type(ty));
    Ok(())
}

/// The `T` of `!async.value<T>`.
fn held(ty: &Type) -> Option<Type> {
    ty.as_dialect()?.param("valueType").and_then(Param::as_type).cloned()
}

fn parse_awaited(p: &mut Parser<'_>, arguments: &mut [Arg]) -> Result<()> {
    let ty = p.ty()?;
    arguments[1].types.extend(held(&ty));
    arguments[0].types.push(ty);
    Ok(())
}

/// `[%token] (%value as %inside: type) -> types attributes {…} { … }`.
fn parse_execute(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let token = type_named(p, "!async.token");
    let dependencies = if p.at("[") { p.list("[", "]", Parser::operand)? } else { Vec::new() };
    push(p, state, &dependencies, &token)?;
    let mut arguments = Vec::new();
    if p.at("(") {
        arguments = p.list("(", ")", |p| {
            let operand = p.operand()?;
            p.expect("as")?;
            let mut argument = p.argument(true, false)?;
            push(p, state, &[operand], &argument.ty)?;
            argument.ty = held(&argument.ty).unwrap_or_else(Type::unknown);
            Ok(argument)
        })?;
    }
    set_segments(state, &[dependencies.len(), arguments.len()]);
    state.result_types = [vec![token], p.optional_arrow_types()?].concat();
    p.optional_attr_dict_with_keyword(&mut state.attributes)?;
    state.regions.push(p.region(&arguments)?);
    Ok(())
}
