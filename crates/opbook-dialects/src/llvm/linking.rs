//! The syntax of LLVM's globals and calls. They print in generic form.

use opbook_ir::{Attribute, OpState, Operand, Parser, Result};

use super::syntax::{parse_convention, parse_linkage, parse_marks};
use crate::syntax::{parse_flag, set_segments, type_named};
use crate::{Registry, function};

pub(super) fn register(r: &mut Registry) {
    r.parser("llvm.mlir.global", "global_type sym_name linkage initializer", parse_global);
    r.parser("llvm.call", "callee callee_operands* op_bundle_sizes", parse_call);
    let invoke = "callee callee_operands* normalDestOperands* unwindDestOperands* op_bundle_sizes";
    r.parser("llvm.invoke", invoke, parse_invoke);
    r.parser("llvm.call_intrinsic", "intrin args* op_bundle_sizes", parse_intrinsic);
    r.parser("llvm.landingpad", "cleanup res", parse_landing_pad);
    r.parser("llvm.mlir.alias", "alias_type sym_name linkage initializer", parse_alias);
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
            type_named(p, &format!("!llvm.array<{} x i8>", bytes.len()))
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
    let call = Call::parse(p, state)?;
    call.parse_types(p, state)?;
    set_segments(state, &[state.operands.len(), 0]);
    Ok(())
}

/// `@callee(%a) to ^normal unwind ^pad : (i32) -> f32`.
fn parse_invoke(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    parse_convention(p, state)?;
    let call = Call::parse(p, state)?;
    p.expect("to")?;
    let (normal, passed) = p.successor_with_operands()?;
    p.expect("unwind")?;
    let (pad, thrown) = p.successor_with_operands()?;
    state.successors = vec![normal, pad];
    call.parse_types(p, state)?;
    set_segments(state, &[state.operands.len(), passed.len(), thrown.len(), 0]);
    state.operands.extend(passed.into_iter().chain(thrown));
    Ok(())
}

/// `"llvm.name"(%a) : (i32) -> f32`.
fn parse_intrinsic(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    state.attributes.set("intrin", Attribute::string(&p.string()?));
    let call = Call { operands: p.list("(", ")", Parser::operand)?, is_indirect: false };
    call.parse_types(p, state)?;
    set_segments(state, &[state.operands.len(), 0]);
    Ok(())
}

/// The operands of a call, of which the first is the callee if the call is indirect.
struct Call {
    operands: Vec<Operand>,
    is_indirect: bool,
}

impl Call {
    fn parse(p: &mut Parser<'_>, state: &mut OpState) -> Result<Call> {
        let mut operands = p.operands()?;
        let is_indirect = !operands.is_empty();
        if !is_indirect {
            state.attributes.set("callee", Attribute::symbol(&p.symbol_name()?));
        }
        operands.extend(p.list("(", ")", Parser::operand)?);
        Ok(Call { operands, is_indirect })
    }

    /// `vararg(type) {…} : (types) -> type`.
    fn parse_types(self, p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
        if p.eat("vararg") {
            state.attributes.set("var_callee_type", p.enclosed("(", ")", Parser::ty)?.into());
        }
        if p.at("[") {
            return Err(p.unreadable("C++ reads operand bundles"));
        }
        p.optional_attr_dict(&mut state.attributes)?;
        p.expect(":")?;
        let mut types = Vec::new();
        if self.is_indirect {
            types.push(p.ty()?);
            p.expect(",")?;
        }
        let (inputs, dictionaries): (Vec<_>, _) =
            p.list("(", ")", function::attributed_type)?.into_iter().unzip();
        function::set_dictionaries(state, "arg_attrs", dictionaries);
        p.expect("->")?;
        state.result_types = function::parse_results(p, state)?;
        state.result_types.retain(|ty| !super::types::is_named(ty, "llvm.void"));
        types.extend(inputs);
        state.operands = p.resolve_all(&self.operands, &types)?;
        state.attributes.set("op_bundle_sizes", Attribute::dense_array(32, []));
        Ok(())
    }
}

/// `cleanup (catch %a : type) (filter %b : type) : type`.
fn parse_landing_pad(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    parse_flag(p, state, "cleanup", "cleanup");
    while p.eat("(") {
        p.one_of(&["catch", "filter"])?;
        let (operand, ty) = (p.operand()?, p.colon_type()?);
        state.operands.push(p.resolve(operand, &ty)?);
        p.expect(")")?;
    }
    state.result_types.push(p.colon_type()?);
    Ok(())
}

fn parse_alias(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    parse_linkage(p, state)?;
    parse_marks(p, state);
    parse_flag(p, state, "thread_local", "thread_local_");
    function::parse_name(p, state)?;
    p.optional_attr_dict(&mut state.attributes)?;
    state.attributes.set("alias_type", p.colon_type()?.into());
    state.regions.push(p.region(&[])?);
    Ok(())
}
