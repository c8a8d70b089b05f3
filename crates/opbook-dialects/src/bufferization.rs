//! The syntax of `bufferization.alloc_tensor`.

use opbook_ir::{OpState, Parser, Result, Type};

use crate::syntax::{parse_indices, push, set_segments};

pub(crate) fn register(r: &mut crate::Registry) {
    r.parser("bufferization.alloc_tensor", "dynamic_sizes* copy? size_hint?", parse_allocation);
}

fn parse_allocation(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let extents = parse_indices(p, state, "(", ")")?;
    let copied = if p.eat("copy") { Some(p.enclosed("(", ")", Parser::operand)?) } else { None };
    let hint =
        if p.eat("size_hint") { Some(p.expect("=").and_then(|()| p.operand())?) } else { None };
    p.optional_attr_dict(&mut state.attributes)?;
    let ty = p.colon_type()?;
    let sizes = [
        extents,
        push(p, state, copied.as_slice(), &ty)?,
        push(p, state, hint.as_slice(), &Type::index())?,
    ];
    set_segments(state, &sizes);
    state.result_types.push(ty);
    Ok(())
}
