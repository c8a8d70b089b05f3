//! The directives of `ml_program`.

use opbook_ir::{Arg, Attribute, NativeDirective, Parser, Result};

pub(crate) fn register(r: &mut crate::Registry) {
    for directive in [
        NativeDirective::new("SymbolVisibility", "A", parse_visibility),
        NativeDirective::new("TypedInitialValue", "AA", parse_initial_value),
        NativeDirective::new("TokenOrdering", "OT", parse_ordering),
    ] {
        r.natives.directive(directive.dialects(&["ml_program"]));
    }
}

fn parse_visibility(p: &mut Parser<'_>, arguments: &mut [Arg]) -> Result<()> {
    let words = ["public", "private", "nested"];
    arguments[0].set(Attribute::string(words[p.one_of(&words)?]));
    Ok(())
}

/// `(value) : type`; the value may be left out.
fn parse_initial_value(p: &mut Parser<'_>, arguments: &mut [Arg]) -> Result<()> {
    if p.at("(") {
        arguments[1].set(p.enclosed("(", ")", Parser::attribute)?);
    }
    arguments[0].set(p.colon_type()?);
    Ok(())
}

/// `ordering(%a, %b -> type)`, or `ordering(() -> type)`.
fn parse_ordering(p: &mut Parser<'_>, arguments: &mut [Arg]) -> Result<()> {
    p.expect("ordering")?;
    p.expect("(")?;
    if p.eat("(") {
        p.expect(")")?;
    } else {
        arguments[0].operands = p.operands()?;
    }
    p.expect("->")?;
    arguments[1].types.push(p.ty()?);
    p.expect(")")
}
