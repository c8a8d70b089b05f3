//! The syntax of LLVM's globals and calls. They print in generic form.

use opbook_ir::{Attribute, OpState, Parser, Result, Type};

use super::syntax::{parse_convention, parse_linkage, parse_marks};
use crate::syntax::{parse_flag, set_segments};
use crate::{Registry, function};

pub(super) fn register(r: &mut Registry) {
    r.parser("llvm.mlir.global", "global_type sym_name linkage initializer", parse_global);
    r.parser("llvm.call", "callee callee_operands* op_bundle_sizes", parse_call);
}

fn parse_global(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    parse_linkage(p, state)?;
    parse_marks(p, state);
    parse_flag(p, state, "thread_local", "thread_local_");
    parse_flag(p, state, "constant", "constant");
    function::parse_name(p, state)?;
    p.expect("(")?;
    let value = if p.at(")") { None } else { Some(p.attribute()?) };
    p.expect(")")?;
    if p.eat("comdat") {
        state.attributes.set("comdat", p.enclosed("(", ")", Parser::attribute)?);
    }
    p.optional_attr_dict(&mut state.attributes)?;
    let ty = match value.as_ref().map(Attribute::kind) {
        Some(opbook_ir::AttrKind::String { bytes, .. }) if !p.at(":") => {
            opbook_ir::parse_type(p.context(), &format!("!llvm.array<{} x i8>", bytes.len()))
                .unwrap_or_else(|_| Type::unknown())
        }
        _ => p.colon_type()?,
    };
    state.attributes.set("global_type", ty.into());
    value.map(|value| state.attributes.set("value", value));
    let initializer = if p.at("{") { p.region(&[])? } else { p.ir().new_region() };
    state.regions.push(initializer);
    Ok(())
}

/// `@callee(%a) : (i32) -> f32`, or `%pointer(%a) : !llvm.ptr, (i32) -> f32`.
fn parse_call(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    parse_convention(p, state)?;
    let tail = ["none", "notail", "musttail", "tail"].into_iter().find(|word| p.eat(word));
    let text = format!("#llvm.tailcallkind<{}>", tail.unwrap_or("none"));
    let kind = opbook_ir::parse_attribute(p.context(), &text, None);
    state
        .attributes
        .set("TailCallKind", kind.map_err(|_| p.unreadable("the kind of tail call is not known"))?);
    let mut operands = p.operands()?;
    let is_indirect = !operands.is_empty();
    if !is_indirect {
        state.attributes.set("callee", Attribute::symbol(&p.symbol_name()?));
    }
    operands.extend(p.list("(", ")", Parser::operand)?);
    if p.eat("vararg") {
        state.attributes.set("var_callee_type", p.enclosed("(", ")", Parser::ty)?.into());
    }
    if p.at("[") {
        return Err(p.unreadable("C++ reads operand bundles"));
    }
    p.optional_attr_dict(&mut state.attributes)?;
    p.expect(":")?;
    let mut types = if is_indirect { vec![(p.ty()?, p.expect(",")?).0] } else { Vec::new() };
    let (inputs, dictionaries): (Vec<_>, _) =
        p.list("(", ")", function::attributed_type)?.into_iter().unzip();
    function::set_dictionaries(state, "arg_attrs", dictionaries);
    p.expect("->")?;
    state.result_types = function::parse_results(p, state)?;
    types.extend(inputs);
    state.operands = p.resolve_all(&operands, &types)?;
    set_segments(state, &[operands.len(), 0]);
    state.attributes.set("op_bundle_sizes", Attribute::dense_array(32, []));
    Ok(())
}
