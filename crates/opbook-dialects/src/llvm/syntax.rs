//! The syntax of LLVM's instructions that ODS leaves to C++.

use opbook_ir::{
    Arg, Attribute, NativeDirective, OpRef, OpState, Parser, Printer, Result, Type, TypeKind,
};

use super::{RELATIONS, number, types};
use crate::syntax::{enum_value, parse_flag, print_between, print_flag};
use crate::{RECENT, Registry, cf, function};

/// The predicates of `fcmp`, by their number.
const FLOAT_RELATIONS: [&str; 16] = [
    "_false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "ugt", "uge", "ult", "ule",
    "une", "uno", "_true",
];

/// The keywords before a function's name that are stored as integers, by their number.
const MARKS: [(&str, [&str; 3]); 2] = [
    ("visibility_", ["", "hidden", "protected"]),
    ("unnamed_addr", ["", "local_unnamed_addr", "unnamed_addr"]),
];

pub(super) fn register(r: &mut Registry) {
    r.syntax("llvm.func", "sym_name function_type linkage CConv", parse_func, print_func);
    r.syntax("llvm.alloca", "arraySize elem_type", parse_alloca, print_alloca);
    r.syntax("llvm.icmp", "predicate lhs rhs", parse_comparison, print_comparison);
    r.syntax("llvm.fcmp", "predicate lhs rhs", parse_comparison, print_comparison);
    for directive in [
        NativeDirective::new("ShuffleType", "TTA", infer_shuffled),
        NativeDirective::new("GEPIndices", "OA", parse_offsets),
        NativeDirective::new("SwitchOpCases", "TASOT", parse_cases),
    ] {
        r.natives.directive(directive.dialects(&["llvm"]).releases(RECENT));
    }
    let member = NativeDirective::new("InsertExtractValueElementType", "TTA", infer_member);
    r.natives.directive(member.print(|_, _| ()).dialects(&["llvm"]).releases(RECENT));
}

/// Reads the keyword of the enum attribute `name` if it is `written`, and otherwise sets `default`.
fn parse_keyword(
    p: &mut Parser<'_>,
    state: &mut OpState,
    name: &str,
    written: bool,
    default: &str,
) -> Result<()> {
    let word = if written { p.keyword()? } else { default };
    let value = enum_value(p, &format!("llvm.{}", name.to_lowercase()), word);
    let value = value.ok_or_else(|| p.unreadable(format!("`{word}` is not known as a {name}")))?;
    state.attributes.set(name, value);
    Ok(())
}

pub(super) fn parse_linkage(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    const KINDS: &str = "external available_externally linkonce linkonce_odr weak weak_odr \
                         appending internal private extern_weak common";
    let written = KINDS.split(' ').any(|kind| p.at(kind));
    parse_keyword(p, state, "linkage", written, "external")
}

pub(super) fn parse_convention(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let word = p.peek();
    let written =
        word.starts_with(char::is_alphabetic) && (word.contains("cc") || word.contains('_'));
    parse_keyword(p, state, "CConv", written, "ccc")
}

pub(super) fn parse_marks(p: &mut Parser<'_>, state: &mut OpState) {
    for (name, words) in MARKS {
        let case = (1..words.len()).find(|&case| p.eat(words[case])).unwrap_or(0);
        state.attributes.set(name, Attribute::int(case as i64, Type::int(64)));
    }
}

fn parse_func(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    parse_linkage(p, state)?;
    parse_marks(p, state);
    parse_convention(p, state)?;
    function::parse_name(p, state)?;
    let start = p.range().start;
    let signature = function::parse_signature(p, state, true)?;
    let all = signature.inputs.iter().chain(&signature.results);
    if let Some(ty) = all.into_iter().find(|ty| types::is_compatible(ty) == Some(false)) {
        return Err(
            p.error_at(p.since(start), format!("an LLVM function cannot take or return {ty}"))
        );
    }
    let result = match &signature.results[..] {
        [] => &Type::dialect("llvm.void", ""),
        [result] => result,
        _ => return Err(p.error_at(p.since(start), "an LLVM function has at most one result")),
    };
    let ty = types::function_type(result, &signature.inputs, signature.is_variadic);
    state.attributes.set("function_type", ty.into());
    if p.at("vscale_range") {
        return Err(p.unreadable("C++ reads `vscale_range`"));
    }
    if p.eat("comdat") {
        state.attributes.set("comdat", p.enclosed("(", ")", Parser::attribute)?);
    }
    p.optional_attr_dict_with_keyword(&mut state.attributes)?;
    let body = if p.at("{") { p.region(&signature.named)? } else { p.ir().new_region() };
    state.regions.push(body);
    Ok(())
}

fn print_func(p: &mut Printer<'_>, op: OpRef<'_>) {
    let case = |name, default| {
        op.attr(name).and_then(Attribute::as_enum_case).filter(|case| *case != default)
    };
    let marks = MARKS.map(|(name, words)| words.get(number(op, name) as usize).copied());
    let words = [case("linkage", "external"), marks[0], marks[1], case("CConv", "ccc")];
    for word in words.into_iter().flatten().filter(|word| !word.is_empty()) {
        p.text(format_args!(" {word}"));
    }
    function::print_name(p, op);
    let ty = op.attr("function_type").and_then(Attribute::as_type);
    let (inputs, results, is_variadic) = ty.and_then(types::signature).unwrap_or_default();
    function::print_signature(p, op, (&inputs, &results), is_variadic);
    let elided = [
        "sym_name",
        "function_type",
        "arg_attrs",
        "res_attrs",
        "linkage",
        "CConv",
        MARKS[0].0,
        MARKS[1].0,
    ];
    p.attr_dict_with_keyword(&op.attributes, &elided);
    function::print_body(p, op);
}

fn parse_alloca(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    parse_flag(p, state, "inalloca", "inalloca");
    let count = p.operand()?;
    p.expect("x")?;
    state.attributes.set("elem_type", p.ty()?.into());
    p.optional_attr_dict(&mut state.attributes)?;
    if state.attributes.get("alignment").and_then(Attribute::as_i64) == Some(0) {
        state.attributes.remove("alignment");
    }
    p.expect(":")?;
    let inputs;
    (inputs, state.result_types) = p.function_type()?;
    state.operands = p.resolve_all(&[count], &inputs)?;
    Ok(())
}

fn print_alloca(p: &mut Printer<'_>, op: OpRef<'_>) {
    print_flag(p, op, "inalloca", "inalloca");
    print_between(p, " ", &op.operands, " x ");
    op.attr("elem_type").inspect(|ty| p.attribute(ty));
    p.attr_dict(&op.attributes, &["elem_type", "inalloca"]);
    p.text(" : ");
    p.function_type(&op.ir.types(&op.operands), &op.ir.types(&op.results));
}

fn relations(name: &str) -> &'static [&'static str] {
    if name == "llvm.icmp" { &RELATIONS } else { &FLOAT_RELATIONS }
}

fn parse_comparison(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let (known, range, word) = (relations(&state.name), p.range(), p.string()?);
    let Some(case) = known.iter().position(|relation| *relation == word) else {
        let error = p.error_at(range, format!("there is no predicate \"{word}\""));
        return Err(error.suggesting(&word, known.iter().copied()));
    };
    state.attributes.set("predicate", Attribute::int(case as i64, Type::int(64)));
    let operands = p.operands()?;
    p.optional_attr_dict(&mut state.attributes)?;
    let ty = p.colon_type()?;
    state.result_types.push(ty.with_element(Type::int(1)));
    state.operands = p.resolve_all(&operands, &[ty.clone(), ty])?;
    Ok(())
}

fn print_comparison(p: &mut Printer<'_>, op: OpRef<'_>) {
    p.text(" ");
    p.string(relations(&op.name).get(number(op, "predicate") as usize).unwrap_or(&""));
    print_between(p, " ", &op.operands, "");
    let is_default = op.attr("fastmathFlags").and_then(Attribute::as_enum_case) == Some("none");
    p.attr_dict(&op.attributes, &["predicate", if is_default { "fastmathFlags" } else { "" }]);
    p.text(" : ");
    p.ty(op.operand_type(0));
}

fn infer_member(p: &mut Parser<'_>, arguments: &mut [Arg]) -> Result<()> {
    let position = arguments[2].attr.as_ref().and_then(Attribute::as_ints).unwrap_or_default();
    let container = arguments[1].types.first().cloned().unwrap_or_else(Type::unknown);
    let missing = || p.error(format!("{container} has no member at {position:?}"));
    arguments[0].types = vec![types::member_type(&container, &position).ok_or_else(missing)?];
    Ok(())
}

/// The result is the operands' type, with the length of the mask.
fn infer_shuffled(p: &mut Parser<'_>, arguments: &mut [Arg]) -> Result<()> {
    let mask = arguments[2].attr.as_ref().and_then(Attribute::as_ints).unwrap_or_default();
    let mut kind = arguments[0].types.first().map_or(TypeKind::Unknown, |ty| ty.kind().clone());
    match &mut kind {
        TypeKind::Vector { shape, .. } if shape.len() == 1 => shape[0] = mask.len() as i64,
        TypeKind::Unknown | TypeKind::Dialect(_) => kind = TypeKind::Unknown,
        _ => return Err(p.error("expected a vector of one dimension")),
    }
    arguments[1].types.push(kind.into());
    Ok(())
}

/// `%i, 2`; each value leaves the least `i32` among the numbers.
fn parse_offsets(p: &mut Parser<'_>, arguments: &mut [Arg]) -> Result<()> {
    let numbers = p.separated(|p| {
        if !p.at_operand() {
            return p.integer();
        }
        arguments[0].operands.push(p.operand()?);
        Ok(i32::MIN.into())
    })?;
    arguments[1].set(Attribute::dense_array(32, numbers));
    Ok(())
}

fn parse_cases(p: &mut Parser<'_>, arguments: &mut [Arg]) -> Result<()> {
    let values =
        p.list("[", "]", |p| Ok((p.integer()?, cf::parse_case(p, &mut arguments[2..])?).0))?;
    arguments[1].attr = cf::case_values(values, &arguments[0]);
    Ok(())
}
