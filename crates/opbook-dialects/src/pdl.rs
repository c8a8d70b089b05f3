//! The directives of `pdl` and `pdl_interp`.

use opbook_ir::{Arg, Attribute, NativeDirective, Parser, Result};

use crate::Registry;

pub(crate) fn register(r: &mut Registry) {
    for directive in [
        NativeDirective::new("OperationOpAttributes", "OA", parse_attribute_values),
        NativeDirective::new("CreateOperationOpAttributes", "OA", parse_attribute_values),
        NativeDirective::new("ResultsValueType", "AT", parse_results_type),
    ] {
        r.natives.directive(directive.dialects(&["pdl", "pdl_interp"]));
    }
}

/// `{"name" = %value, …}`, if that is next.
pub(crate) fn parse_attribute_values(p: &mut Parser<'_>, arguments: &mut [Arg]) -> Result<()> {
    let entry = |p: &mut Parser<'_>| {
        Ok((Attribute::string(&p.string()?), p.expect("=").and_then(|()| p.operand())?))
    };
    let pairs = if p.at("{") { p.list("{", "}", entry)? } else { Vec::new() };
    let names: Vec<_>;
    (names, arguments[0].operands) = pairs.into_iter().unzip();
    arguments[1].set(Attribute::array(names));
    Ok(())
}

/// One group of results states its type; all of them together are a range.
fn parse_results_type(p: &mut Parser<'_>, arguments: &mut [Arg]) -> Result<()> {
    arguments[1].types.push(match arguments[0].attr {
        Some(_) => p.expect("->").and_then(|()| p.ty())?,
        None => opbook_ir::parse_type(p.context(), "!pdl.range<value>")
            .unwrap_or_else(|_| opbook_ir::Type::unknown()),
    });
    Ok(())
}
