//! The directives of `irdl`.

use opbook_ir::{Arg, Attribute, NativeDirective, Parser, Result};

use crate::{Registry, pdl};

pub(crate) fn register(r: &mut Registry) {
    for directive in [
        NativeDirective::new("SingleBlockRegion", "R", parse_body),
        NativeDirective::new("NamedValueList", "OA", parse_named_values),
        NativeDirective::new("NamedValueListWithVariadicity", "OAA", parse_named_values),
        NativeDirective::new("AttributesOp", "OA", pdl::parse_attribute_values),
    ] {
        r.natives.directive(directive.dialects(&["irdl"]));
    }
}

fn parse_body(p: &mut Parser<'_>, arguments: &mut [Arg]) -> Result<()> {
    let region = if p.at("{") { p.region(&[])? } else { p.ir().new_region() };
    if p.ir().blocks(region).is_empty() {
        p.ir().new_block(region, &[]);
    }
    arguments[0].regions.push(region);
    Ok(())
}

/// `(name: variadic %constraint, …)`; the middle word only if there is an argument for it.
fn parse_named_values(p: &mut Parser<'_>, arguments: &mut [Arg]) -> Result<()> {
    let (has_kinds, mut kinds) = (arguments.len() > 2, Vec::new());
    let pairs = p.list("(", ")", |p| {
        let name = Attribute::string(p.keyword()?);
        p.expect(":")?;
        let written =
            ["single", "optional", "variadic"].into_iter().find(|kind| has_kinds && p.eat(kind));
        kinds.push(written.unwrap_or("single"));
        Ok((name, p.operand()?))
    })?;
    let names: Vec<_>;
    (names, arguments[0].operands) = pairs.into_iter().unzip();
    arguments[1].set(Attribute::array(names));
    if has_kinds {
        let text = format!("#irdl<variadicity_array[{}]>", kinds.join(", "));
        let kinds = opbook_ir::parse_attribute(p.context(), &text, None);
        arguments[2].set(
            kinds.map_err(|_| p.unreadable("the variadicities are stored in an unknown way"))?,
        );
    }
    Ok(())
}
