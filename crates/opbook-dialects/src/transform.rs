//! The directives of `transform` that most scripts use.

use opbook_ir::{Arg, NativeDirective, Parser, Result};

use crate::Registry;

pub(crate) fn register(r: &mut Registry) {
    for directive in [
        NativeDirective::new("SequenceOpOperands", "OTOT", parse_bindings),
        NativeDirective::new("SemiFunctionType", "TT", parse_semi_function),
        NativeDirective::new("SemiFunctionType", "TTC", parse_semi_function),
    ] {
        r.natives.directive(directive.dialects(&["transform"]));
    }
}

/// `%root, %extra : type, type`, if that is next. The types may stand in brackets.
fn parse_bindings(p: &mut Parser<'_>, arguments: &mut [Arg]) -> Result<()> {
    let mut operands = p.operands()?;
    if operands.is_empty() {
        return Ok(());
    }
    p.expect(":")?;
    let is_bracketed = p.eat("(");
    let mut types = p.types()?;
    (arguments[2].operands, arguments[3].types) = (operands.split_off(1), types.split_off(1));
    (arguments[0].operands, arguments[1].types) = (operands, types);
    if is_bracketed { p.expect(")") } else { Ok(()) }
}

/// `type`, or `(type) -> types`.
fn parse_semi_function(p: &mut Parser<'_>, arguments: &mut [Arg]) -> Result<()> {
    if !p.at("(") {
        arguments[0].types.push(p.ty()?);
        return Ok(());
    }
    arguments[0].types.push(p.enclosed("(", ")", Parser::ty)?);
    arguments[1].types = p.arrow_types()?;
    Ok(())
}
