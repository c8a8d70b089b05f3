//! The syntax of SPIR-V's ops. They print in generic form.

use opbook_ir::{Arg, Attribute, NativeDirective, OpState, Parser, Result, Type};

use super::types;
use crate::syntax::{push, set_segments};
use crate::{Registry, function};

pub(super) fn register(r: &mut Registry) {
    r.parser("spirv.Constant", "value", constant);
    r.parser("spirv.SpecConstant", "sym_name default_value", specialization_constant);
    r.parser("spirv.Variable", "storage_class initializer?", variable);
    r.parser("spirv.Load", "ptr", load_or_store);
    r.parser("spirv.Store", "ptr value", load_or_store);
    r.parser("spirv.CompositeExtract", "composite indices", extract);
    r.parser("spirv.CompositeInsert", "object composite indices", insert);
    r.parser("spirv.func", "sym_name function_type function_control", func);
    r.parser(
        "spirv.BranchConditional",
        "condition trueTargetOperands* falseTargetOperands*",
        branch,
    );
    for name in ["spirv.GL.FClamp", "spirv.GL.SClamp", "spirv.GL.UClamp", "spirv.GL.Fma"] {
        r.parser(name, "x y z", ternary);
    }
    for name in ["spirv.IAddCarry", "spirv.ISubBorrow", "spirv.SMulExtended", "spirv.UMulExtended"]
    {
        r.parser(name, "operand1 operand2", extended);
    }
    r.natives
        .directive(NativeDirective::new("ImageOperands", "A", image_operands).dialects(&["spirv"]));
}

/// `"Case"` or `"One|Another"`, for the op's enum attribute `name`.
fn quoted_case(p: &mut Parser<'_>, op: &str, name: &str) -> Result<(String, Attribute)> {
    let (range, text) = (p.range(), p.string()?);
    let unknown = || p.error_at(range, format!("\"{text}\" is no {}", name.replace('_', " ")));
    let value = p.context().enum_attribute(op, name, &text).ok_or_else(unknown)?;
    Ok((text, value))
}

fn image_operands(p: &mut Parser<'_>, arguments: &mut [Arg]) -> Result<()> {
    if p.at("[") {
        arguments[0]
            .set(p.enclosed("[", "]", |p| quoted_case(p, "spirv.ImageRead", "image_operands"))?.1);
    }
    Ok(())
}

fn constant(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let value = p.attribute()?;
    let own = value.ty().filter(|ty| !matches!(ty.kind(), opbook_ir::TypeKind::Tensor { .. }));
    let is_open = value.is_unknown() || own.is_some_and(|ty| ty.as_dialect().is_some());
    state.result_types.push(match own {
        _ if is_open && p.at(":") => p.colon_type()?,
        Some(ty) => ty.clone(),
        None if is_open => Type::unknown(),
        None => p.colon_type()?,
    });
    state.attributes.set("value", value);
    Ok(())
}

fn specialization_constant(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    function::parse_name(p, state)?;
    if p.eat("spec_id") {
        state.attributes.set("spec_id", p.enclosed("(", ")", Parser::attribute)?);
    }
    p.expect("=")?;
    state.attributes.set("default_value", p.attribute()?);
    Ok(())
}

fn variable(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let initial = if p.eat("init") { Some(p.enclosed("(", ")", Parser::operand)?) } else { None };
    if p.at("bind") || p.at("built_in") {
        return Err(p.unreadable("C++ reads a variable's decorations"));
    }
    p.optional_attr_dict(&mut state.attributes)?;
    let (start, ty) = (p.range().start, p.colon_type()?);
    let class = types::storage_class(&ty)
        .and_then(|it| p.context().enum_attribute(&state.name, "storage_class", it));
    let (Some(class), Some(pointee)) = (class, types::member(&ty, 0)) else {
        return Err(if ty.is_unknown() {
            p.unreadable("the type is not known")
        } else {
            p.error_at(p.since(start), "expected a `!spirv.ptr`")
        });
    };
    state.attributes.set("storage_class", class);
    push(p, state, initial.as_slice(), &pointee)?;
    state.result_types.push(ty);
    Ok(())
}

/// `"Function" %pointer, %value ["Aligned", 4] : f32`; a load has no value.
fn load_or_store(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let (class, operands) = (quoted_case(p, "spirv.Variable", "storage_class")?.0, p.operands()?);
    if p.eat("[") {
        let (text, access) = quoted_case(p, &state.name, "memory_access")?;
        state.attributes.set("memory_access", access);
        if text.contains("Aligned") {
            p.expect(",")?;
            state.attributes.set("alignment", p.attribute_of_type(&Type::int(32))?);
        }
        p.expect("]")?;
    }
    let loads = &*state.name == "spirv.Load";
    if loads {
        p.optional_attr_dict(&mut state.attributes)?;
    }
    let ty = p.colon_type()?;
    let mut types = vec![types::pointer_type(&ty, &class)];
    if loads { &mut state.result_types } else { &mut types }.push(ty);
    state.operands = p.resolve_all(&operands, &types)?;
    Ok(())
}

fn extract(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let (composite, start, indices) = (p.operand()?, p.range().start, p.attribute()?);
    let (range, ty) = (p.since(start), p.colon_type()?);
    push(p, state, &[composite], &ty)?;
    let path = indices.as_ints().filter(|path| !path.is_empty());
    let member = path.and_then(|path| {
        path.into_iter().try_fold(ty.clone(), |outer, at| types::member(&outer, at))
    });
    state
        .result_types
        .push(member.ok_or_else(|| p.error_at(range, format!("{ty} has no such member")))?);
    state.attributes.set("indices", indices);
    Ok(())
}

fn insert(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let operands = p.operands()?;
    state.attributes.set("indices", p.attribute()?);
    let (member, (), composite) = (p.colon_type()?, p.expect("into")?, p.ty()?);
    state.operands = p.resolve_all(&operands, &[member, composite.clone()])?;
    state.result_types.push(composite);
    Ok(())
}

fn func(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    function::parse_name(p, state)?;
    let signature = function::parse_signature(p, state, false)?;
    state
        .attributes
        .set("function_type", Type::function(signature.inputs, signature.results).into());
    let control = quoted_case(p, &state.name, "function_control")?.1;
    state.attributes.set("function_control", control);
    p.optional_attr_dict_with_keyword(&mut state.attributes)?;
    let body = if p.at("{") { p.region(&signature.named)? } else { p.ir().new_region() };
    state.regions.push(body);
    Ok(())
}

fn branch(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let condition = p.operand()?;
    let mut sizes = vec![push(p, state, &[condition], &Type::int(1))?];
    if p.at("[") {
        let weights = p.list("[", "]", |p| p.attribute_of_type(&Type::int(32)))?;
        state.attributes.set("branch_weights", Attribute::array(weights));
    }
    for _ in 0..2 {
        p.expect(",")?;
        let (block, values) = p.successor_with_operands()?;
        sizes.push(values.len());
        state.successors.push(block);
        state.operands.extend(values);
    }
    set_segments(state, &sizes);
    Ok(())
}

fn ternary(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    if p.at("(") {
        return Err(p.unreadable("C++ reads the form with a function type"));
    }
    let operands = p.operands()?;
    p.optional_attr_dict(&mut state.attributes)?;
    state.result_types.push(p.colon_type()?);
    state.operands = p.resolve_each(&operands, &state.result_types[0])?;
    Ok(())
}

fn extended(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    p.optional_attr_dict(&mut state.attributes)?;
    let (operands, start, ty) = (p.operands()?, p.range().start, p.colon_type()?);
    let half = types::pair(&ty).or(Some(&ty).filter(|ty| ty.is_unknown()));
    let half = half
        .ok_or_else(|| p.error_at(p.since(start), "expected a `!spirv.struct` with two members"))?;
    push(p, state, &operands, half)?;
    state.result_types.push(ty);
    Ok(())
}
