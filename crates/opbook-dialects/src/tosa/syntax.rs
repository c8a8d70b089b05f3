//! The hand-written syntax of TOSA ops.

use opbook_ir::{
    Arg, Attribute, Context, DYNAMIC, DenseElements, NativeDirective, OpRef, OpState, Operand,
    Parser, Printer, Result, Type,
};

use crate::syntax::{Assignments, entry_arguments};

/// Whether the op `op` has an enum attribute called `name`.
fn is_enum(context: &Context, op: &str, name: &str) -> bool {
    let mut slots = context.definition(op).into_iter().flat_map(|op| &op.attributes);
    slots.any(|slot| slot.name == name && slot.constraint.enumeration.is_some())
}

/// `%a, %b {name = WORD} : (type, type) -> type`
pub(super) fn parse_with_enums(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let operands = p.operands()?;
    if p.at("{") {
        p.list("{", "}", |p| {
            let range = p.range();
            let name = p.keyword_or_string()?;
            p.expect("=")?;
            let is_bare = p.peek().starts_with(char::is_alphabetic)
                && is_enum(p.context(), &state.name, &name);
            let value = if is_bare { p.enum_keyword(&name)? } else { p.attribute()? };
            match state.attributes.set(&name, value) {
                Some(_) => Err(p.error_at(range, format!("the attribute `{name}` is given twice"))),
                None => Ok(()),
            }
        })?;
    }
    p.expect(":")?;
    let (inputs, results) = p.function_type()?;
    state.operands = p.resolve_all(&operands, &inputs)?;
    state.result_types = results;
    Ok(())
}

pub(super) fn print_with_enums(p: &mut Printer<'_>, op: OpRef<'_>) {
    p.text(" ");
    p.values(&op.operands);
    let is_default = |name, value| op.context.default_attribute(&op.name, name) == Some(value);
    let shown: Vec<_> =
        op.attributes.iter().filter(|&(name, value)| !is_default(name, value)).collect();
    if !shown.is_empty() {
        p.text(" {");
        p.commas(shown, |p, (name, value)| {
            p.keyword_or_string(name);
            p.text(" = ");
            match value.as_enum_case().filter(|_| is_enum(op.context, &op.name, name)) {
                Some(case) => p.text(case),
                None => p.attribute(value),
            }
        });
        p.text("}");
    }
    p.text(" : ");
    p.function_type(&op.ir.types(&op.operands), &op.ir.types(&op.results));
}

/// `%c (%x = %a) : type (types) -> types {…} else {…}`; without inputs, `%c : type -> types`.
pub(super) fn parse_if(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let condition = p.operand()?;
    let inputs = if p.at("(") { Some(assignments(p)?) } else { None };
    let ty = p.colon_type()?;
    state.operands.push(p.resolve(condition, &ty)?);
    state.result_types = match inputs {
        Some((_, operands)) => {
            let (inputs, results) = p.function_type()?;
            state.operands.extend(p.resolve_all(&operands, &inputs)?);
            results
        }
        None => p.optional_arrow_types()?,
    };
    state.regions.push(p.region(&[])?);
    let otherwise = if p.eat("else") { p.region(&[])? } else { p.ir().new_region() };
    state.regions.push(otherwise);
    p.optional_attr_dict(&mut state.attributes)
}

pub(super) fn print_if(p: &mut Printer<'_>, op: OpRef<'_>) {
    let (inputs, results) = (&op.operands[1..], op.ir.types(&op.results));
    p.text(" ");
    p.value(op.operands[0]);
    Assignments::print(p, " ", entry_arguments(op, 0), inputs);
    p.text(" : ");
    p.ty(op.operand_type(0));
    if !inputs.is_empty() {
        p.text(" ");
        p.function_type(&op.ir.types(inputs), &results);
    } else if results.is_empty() {
        p.text(" -> ()");
    } else {
        p.optional_arrow_types(&results);
    }
    p.text(" ");
    p.region(op.regions[0], true, true);
    p.text(" else ");
    p.region(op.regions[1], true, true);
    p.attr_dict(&op.attributes, &[]);
}

/// `(%x = %a) : (types) -> types {…} do {…}`
pub(super) fn parse_while(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let (names, operands) = if p.at("(") { assignments(p)? } else { Default::default() };
    p.expect(":")?;
    let (inputs, results) = p.function_type()?;
    state.operands = p.resolve_all(&operands, &inputs)?;
    state.result_types = results;
    let arguments: Vec<_> =
        names.into_iter().zip(inputs).map(|(name, ty)| name.typed(ty)).collect();
    state.regions.push(p.region(&arguments)?);
    p.expect("do")?;
    state.regions.push(p.region(&[])?);
    p.optional_attr_dict_with_keyword(&mut state.attributes)
}

/// `(%x = %a, %y = %b)`, as the names on the left and those on the right.
fn assignments(p: &mut Parser<'_>) -> Result<(Vec<Operand>, Vec<Operand>)> {
    let pair = |p: &mut Parser<'_>| {
        let name = p.operand()?;
        p.expect("=")?;
        Ok((name, p.operand()?))
    };
    Ok(p.list("(", ")", pair)?.into_iter().unzip())
}

/// `: tensor<2xf32>` or `= dense<…> : tensor<2xf32>`, for the shape, element type and first value.
pub(super) const VARIABLE_TYPE: NativeDirective =
    NativeDirective::new("VariableOpTypeOrInitialValue", "AAA", parse_variable_type)
        .dialects(&["tosa"])
        .print(print_variable_type);

fn parse_variable_type(p: &mut Parser<'_>, args: &mut [Arg]) -> Result<()> {
    let start = p.range().start;
    let ty = if p.eat("=") {
        args[2].attr.insert(p.attribute()?).ty().cloned()
    } else {
        Some(p.colon_type()?)
    };
    let Some((shape, element)) = ty.as_ref().and_then(|ty| ty.shape().zip(ty.element())) else {
        return Err(p.error_at(p.since(start), "expected a ranked tensor type"));
    };
    let extents = Type::tensor([shape.len() as i64], Type::index());
    args[0].set(DenseElements::from_ints(extents, shape.iter().map(|&extent| extent.max(-1))));
    args[1].set(element.clone());
    Ok(())
}

fn print_variable_type(p: &mut Printer<'_>, args: &[Arg]) {
    if let Some(initial) = &args[2].attr {
        p.text("= ");
        p.attribute(initial);
    } else if let Some(ty) = variable_type(args[0].attr.as_ref(), args[1].attr.as_ref()) {
        p.text(": ");
        p.ty(&ty);
    }
}

/// The tensor type that the attributes `var_shape` and `type` stand for.
pub(super) fn variable_type(
    shape: Option<&Attribute>,
    element: Option<&Attribute>,
) -> Option<Type> {
    let shape = shape?.as_dense().filter(|shape| shape.len() < 1 << 16)?;
    let extents = shape.ints()?.map(|extent| if extent < 0 { DYNAMIC } else { extent });
    Some(Type::tensor(extents.collect::<Vec<_>>(), element?.as_type()?.clone()))
}
