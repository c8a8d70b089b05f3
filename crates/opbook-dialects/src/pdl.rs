//! The directives of `pdl` and `pdl_interp`.

use opbook_ir::{Arg, Attribute, NativeDirective, Parser, Result};

use crate::Registry;
use crate::syntax::type_named;

pub(crate) fn register(r: &mut Registry) {
    for directive in [
        NativeDirective::new("OperationOpAttributes", "OA", parse_attribute_values),
        NativeDirective::new("CreateOperationOpAttributes", "OA", parse_attribute_values),
        NativeDirective::new("RangeType", "TT", parse_range_type),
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
        None => type_named(p, "!pdl.range<value>"),
    });
    Ok(())
}

/// A range of nothing states its type; otherwise its first element gives it.
fn parse_range_type(p: &mut Parser<'_>, arguments: &mut [Arg]) -> Result<()> {
    let ty = match arguments[0].types.first() {
        None => p.colon_type()?,
        Some(first) => match first.as_dialect().and_then(|it| it.name().strip_prefix("pdl.")) {
            Some("range") | None => first.clone(),
            Some(element) => type_named(p, &format!("!pdl.range<{element}>")),
        },
    };
    arguments[1].types.push(ty);
    Ok(())
}
