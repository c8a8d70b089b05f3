//! The syntax that MLIR's function-like ops share.

use opbook_ir::{
    Argument, AttrKind, Attribute, Dictionary, OpRef, OpState, Parser, Printer, Result, Topic, Type,
};

/// The attributes that the signature and the name stand for.
pub(crate) const IN_SIGNATURE: [&str; 5] =
    ["sym_name", "sym_visibility", "function_type", "arg_attrs", "res_attrs"];

/// `(%a: i32 {…}) -> (f32 {…})`.
#[derive(Default)]
pub(crate) struct Signature {
    /// Empty if only the types were written.
    pub(crate) named: Vec<Argument>,
    pub(crate) inputs: Vec<Type>,
    pub(crate) results: Vec<Type>,
    pub(crate) is_variadic: bool,
}

/// Reads a signature, and gives `state` the attributes of its arguments and results.
pub(crate) fn parse_signature(
    p: &mut Parser<'_>,
    state: &mut OpState,
    may_be_variadic: bool,
) -> Result<Signature> {
    let mut signature = Signature::default();
    let mut dictionaries = Vec::new();
    p.list("(", ")", |p| {
        if signature.is_variadic {
            return Err(p.error("`...` must be the last argument"));
        }
        if may_be_variadic && p.eat("...") {
            signature.is_variadic = true;
            return Ok(());
        }
        let is_named =
            if signature.inputs.is_empty() { p.at_operand() } else { !signature.named.is_empty() };
        let (ty, attributes) = if is_named {
            let argument = p.argument(true, true)?;
            signature.named.push(argument.clone());
            (argument.ty, argument.attributes)
        } else {
            let input = attributed_type(p)?;
            p.optional_location()?;
            input
        };
        signature.inputs.push(ty);
        dictionaries.push(attributes);
        Ok(())
    })?;
    set_dictionaries(state, "arg_attrs", dictionaries);
    if p.eat("->") {
        signature.results = parse_results(p, state)?;
    }
    Ok(signature)
}

/// `type` or `(type {…}, …)`.
pub(crate) fn parse_results(p: &mut Parser<'_>, state: &mut OpState) -> Result<Vec<Type>> {
    if !p.at("(") {
        return Ok(vec![p.ty()?]);
    }
    let (types, dictionaries) = p.list("(", ")", attributed_type)?.into_iter().unzip();
    set_dictionaries(state, "res_attrs", dictionaries);
    Ok(types)
}

pub(crate) fn attributed_type(p: &mut Parser<'_>) -> Result<(Type, Dictionary)> {
    let (ty, mut attributes) = (p.ty()?, Dictionary::default());
    p.optional_attr_dict(&mut attributes)?;
    Ok((ty, attributes))
}

pub(crate) fn set_dictionaries(state: &mut OpState, name: &str, dictionaries: Vec<Dictionary>) {
    if dictionaries.iter().any(|dictionary| !dictionary.is_empty()) {
        let items = dictionaries.into_iter().map(|each| AttrKind::Dictionary(each).into());
        state.attributes.set(name, Attribute::array(items));
    }
}

/// Reads the body, if there is one.
pub(crate) fn parse_body(
    p: &mut Parser<'_>,
    state: &mut OpState,
    named: &[Argument],
) -> Result<()> {
    if !p.at("{") {
        state.regions.push(p.ir().new_region());
        return Ok(());
    }
    let start = p.range().start;
    let body = p.region(named)?;
    if p.ir().blocks(body).is_empty() {
        let error =
            p.error_at(p.since(start), "a function's body cannot be empty").about(Topic::Region);
        return Err(error.with_help("end it with a terminator, or leave the braces out"));
    }
    state.regions.push(body);
    Ok(())
}

pub(crate) fn parse_name(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    state.attributes.set("sym_name", Attribute::string(&p.symbol_name()?));
    Ok(())
}

/// `private @name(…) -> … attributes {…} { … }`.
pub(crate) fn parse(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    if let Some(word) = ["public", "private", "nested"].into_iter().find(|word| p.eat(word)) {
        state.attributes.set("sym_visibility", Attribute::string(word));
    }
    parse_name(p, state)?;
    let Signature { named, inputs, results, .. } = parse_signature(p, state, false)?;
    state.attributes.set("function_type", Type::function(inputs, results).into());
    let (start, mut written) = (p.range().start, Dictionary::default());
    p.optional_attr_dict_with_keyword(&mut written)?;
    for (name, value) in written.iter() {
        if IN_SIGNATURE[..3].contains(&name) {
            let message = format!("`{name}` follows from the signature, and cannot be given again");
            return Err(p.error_at(p.since(start), message));
        }
        state.attributes.set(name, value.clone());
    }
    parse_body(p, state, &named)
}

/// The inputs and results in an op's `function_type`.
pub(crate) fn signature_of<'a>(op: OpRef<'a>) -> Option<(&'a [Type], &'a [Type])> {
    op.attr("function_type")?.as_type()?.as_function()
}

pub(crate) fn print_name(p: &mut Printer<'_>, op: OpRef<'_>) {
    p.text(" ");
    p.symbol_name(op.attr("sym_name").and_then(Attribute::as_str).unwrap_or_default());
}

pub(crate) fn print_signature(
    p: &mut Printer<'_>,
    op: OpRef<'_>,
    (inputs, results): (&[Type], &[Type]),
    is_variadic: bool,
) {
    let dictionary = |name, at: usize| op.attr(name)?.as_array()?.get(at)?.as_dictionary();
    let arguments = op.body(0).map_or(&[][..], |entry| op.ir.arguments(entry));
    p.text("(");
    p.commas(inputs.iter().enumerate(), |p, (at, ty)| {
        match arguments.get(at) {
            Some(&argument) => p.argument(argument),
            None => p.ty(ty),
        }
        dictionary("arg_attrs", at).inspect(|attributes| p.attr_dict(attributes, &[]));
        arguments.get(at).inspect(|&&argument| p.argument_location(argument));
    });
    if is_variadic {
        p.text(if inputs.is_empty() { "..." } else { ", ..." });
    }
    p.text(")");
    if dictionary("res_attrs", 0).is_none_or(Dictionary::is_empty) && results.len() < 2 {
        return p.optional_arrow_types(results);
    }
    p.text(" -> (");
    p.commas(results.iter().enumerate(), |p, (at, ty)| {
        p.ty(ty);
        dictionary("res_attrs", at).inspect(|attributes| p.attr_dict(attributes, &[]));
    });
    p.text(")");
}

pub(crate) fn print_body(p: &mut Printer<'_>, op: OpRef<'_>) {
    if op.body(0).is_some() {
        p.text(" ");
        p.region(op.regions[0], false, true);
    }
}

pub(crate) fn print(p: &mut Printer<'_>, op: OpRef<'_>) {
    if let Some(visibility) = op.attr("sym_visibility").and_then(Attribute::as_str) {
        p.text(format_args!(" {visibility}"));
    }
    print_name(p, op);
    print_signature(p, op, signature_of(op).unwrap_or_default(), false);
    p.attr_dict_with_keyword(&op.attributes, &IN_SIGNATURE);
    print_body(p, op);
}
