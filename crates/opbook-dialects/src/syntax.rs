//! Phrases that the C++ parsers of many ops share.

use std::ops::Range;

use opbook_ir::{
    Argument, Attribute, OpRef, OpState, Operand, Parser, Printer, RegionId, Result, Type, Value,
};

/// Sets `operandSegmentSizes`.
pub(crate) fn set_segments(state: &mut OpState, sizes: &[usize]) {
    let sizes = Attribute::dense_array(32, sizes.iter().map(|&size| size as i64));
    state.attributes.set(SEGMENTS, sizes);
}

pub(crate) const SEGMENTS: &str = "operandSegmentSizes";

/// Appends operands that all have one type, and counts them.
pub(crate) fn push(
    p: &mut Parser<'_>,
    state: &mut OpState,
    operands: &[Operand],
    ty: &Type,
) -> Result<usize> {
    state.operands.extend(p.resolve_each(operands, ty)?);
    Ok(operands.len())
}

/// `(%a, %b)` or `[%a, %b]`, appended as indices.
pub(crate) fn parse_indices(
    p: &mut Parser<'_>,
    state: &mut OpState,
    open: &str,
    close: &str,
) -> Result<usize> {
    let operands = p.list(open, close, Parser::operand)?;
    push(p, state, &operands, &Type::index())
}

/// `%a, %b : i32, f32`.
pub(crate) fn parse_typed(p: &mut Parser<'_>) -> Result<Vec<Value>> {
    let (operands, types) = (p.operands()?, p.colon_types()?);
    p.resolve_all(&operands, &types)
}

pub(crate) fn print_typed(p: &mut Printer<'_>, values: &[Value]) {
    p.values(values);
    p.text(" : ");
    p.types_of(values);
}

/// Prints values between two texts.
pub(crate) fn print_between(p: &mut Printer<'_>, open: &str, values: &[Value], close: &str) {
    p.text(open);
    p.values(values);
    p.text(close);
}

/// `(%inside = %outside, …)`: a region's arguments, and the operands that they start as.
#[derive(Default)]
pub(crate) struct Assignments {
    arguments: Vec<Argument>,
    operands: Vec<Operand>,
}

impl Assignments {
    pub(crate) fn parse(p: &mut Parser<'_>) -> Result<Assignments> {
        let assignment = |p: &mut Parser<'_>| {
            let argument = p.argument(false, false)?;
            p.expect("=")?;
            Ok((argument, p.operand()?))
        };
        let (arguments, operands) = p.list("(", ")", assignment)?.into_iter().unzip();
        Ok(Assignments { arguments, operands })
    }

    /// `keyword(…) -> types`, if that is next; the types are also the op's results.
    pub(crate) fn parse_carried(
        p: &mut Parser<'_>,
        state: &mut OpState,
        keyword: &str,
    ) -> Result<Vec<Argument>> {
        if !p.eat(keyword) {
            return Ok(Vec::new());
        }
        let assignments = Assignments::parse(p)?;
        state.result_types = p.arrow_types()?;
        assignments.resolve(p, &mut state.operands, &state.result_types)
    }

    /// Gives both sides their types, and appends the operands.
    pub(crate) fn resolve(
        mut self,
        p: &mut Parser<'_>,
        operands: &mut Vec<Value>,
        types: &[Type],
    ) -> Result<Vec<Argument>> {
        operands.extend(p.resolve_all(&self.operands, types)?);
        for (argument, ty) in self.arguments.iter_mut().zip(types) {
            argument.ty = ty.clone();
        }
        Ok(self.arguments)
    }

    /// Prints nothing if there are no `operands`.
    pub(crate) fn print(
        p: &mut Printer<'_>,
        prefix: &str,
        arguments: &[Value],
        operands: &[Value],
    ) {
        if !operands.is_empty() {
            p.text(format_args!("{prefix}("));
            p.commas(arguments.iter().zip(operands), |p, (&argument, &operand)| {
                p.value(argument);
                print_between(p, " = ", &[operand], "");
            });
            p.text(")");
        }
    }
}

/// `(%i, %j)`: the counters of a loop nest.
pub(crate) fn parse_counters(p: &mut Parser<'_>) -> Result<Vec<Argument>> {
    p.list("(", ")", |p| Ok(p.argument(false, false)?.name.typed(Type::index())))
}

/// Appends a region whose closing `terminator` may be left out.
pub(crate) fn parse_terminated(
    p: &mut Parser<'_>,
    state: &mut OpState,
    arguments: &[Argument],
    terminator: &str,
) -> Result<()> {
    let region = p.region(arguments)?;
    p.ensure_terminator(region, terminator);
    state.regions.push(region);
    Ok(())
}

/// `{ … } else { … } {…}`.
pub(crate) fn parse_branches(p: &mut Parser<'_>, state: &mut OpState, end: &str) -> Result<()> {
    parse_terminated(p, state, &[], end)?;
    if p.eat("else") {
        parse_terminated(p, state, &[], end)?;
    } else {
        state.regions.push(p.ir().new_region());
    }
    p.optional_attr_dict(&mut state.attributes)
}

pub(crate) fn print_branches(p: &mut Printer<'_>, op: OpRef<'_>, elided: &[&str]) {
    print_terminated(p, op, op.regions[0]);
    if op.body(1).is_some() {
        p.text(" else");
        print_terminated(p, op, op.regions[1]);
    }
    p.attr_dict(&op.attributes, elided);
}

/// ` { … }`, without the entry's label, and without a terminator that says nothing.
pub(crate) fn print_terminated(p: &mut Printer<'_>, op: OpRef<'_>, region: RegionId) {
    let end = op.ir.blocks(region).last().and_then(|&block| op.ir.last_op(block));
    let is_bare = end.is_some_and(|end| {
        let holds_ops = op.ir.children(end).next().is_some();
        op.ir[end].operands.is_empty() && op.ir[end].attributes.is_empty() && !holds_ops
    });
    p.text(" ");
    p.region(region, false, !is_bare);
}

/// ` -> (types)`, with brackets even for one; nothing if the op has no results.
pub(crate) fn print_result_list(p: &mut Printer<'_>, op: OpRef<'_>) {
    if !op.results.is_empty() {
        p.text(" -> (");
        p.types_of(&op.results);
        p.text(")");
    }
}

/// The arguments of the entry block of the op's region at that position.
pub(crate) fn entry_arguments<'a>(op: OpRef<'a>, region: usize) -> &'a [Value] {
    op.body(region).map_or(&[], |block| op.ir.arguments(block))
}

/// `(%inside = %outside) : (types) -> types {…} do {…}`
pub(crate) fn print_while(p: &mut Printer<'_>, op: OpRef<'_>) {
    Assignments::print(p, " ", entry_arguments(op, 0), &op.operands);
    p.text(" : ");
    p.function_type(&op.ir.types(&op.operands), &op.ir.types(&op.results));
    p.text(" ");
    p.region(op.regions[0], false, true);
    p.text(" do ");
    p.region(op.regions[1], true, true);
    p.attr_dict_with_keyword(&op.attributes, &[]);
}

/// Sets a unit attribute if its keyword is next.
pub(crate) fn parse_flag(p: &mut Parser<'_>, state: &mut OpState, keyword: &str, attribute: &str) {
    if p.eat(keyword) {
        state.attributes.set(attribute, Attribute::unit());
    }
}

pub(crate) fn print_flag(p: &mut Printer<'_>, op: OpRef<'_>, keyword: &str, attribute: &str) {
    if op.attr(attribute).is_some() {
        p.text(format_args!(" {keyword}"));
    }
}

/// A memref type after `separator`, and its element type.
pub(crate) fn parse_memref_type(p: &mut Parser<'_>, separator: &str) -> Result<(Type, Type)> {
    p.expect(separator)?;
    let (start, ty) = (p.range().start, p.ty()?);
    match ty.kind() {
        opbook_ir::TypeKind::MemRef { shape: Some(_), element, .. } => {
            Ok((ty.clone(), element.clone()))
        }
        opbook_ir::TypeKind::Unknown => Ok((ty.clone(), ty)),
        _ => Err(p.error_at(p.since(start), format!("expected a ranked memref, found {ty}"))),
    }
}

/// `, read, locality<3>, data`, as both `prefetch` ops write it.
pub(crate) fn parse_prefetch_hints(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    p.expect(",")?;
    state.attributes.set("isWrite", Attribute::bool(p.one_of(&["read", "write"])? == 1));
    p.expect(",")?;
    p.expect("locality")?;
    let locality = p.enclosed("<", ">", |p| p.attribute_of_type(&Type::int(32)))?;
    state.attributes.set("localityHint", locality);
    p.expect(",")?;
    state.attributes.set("isDataCache", Attribute::bool(p.one_of(&["instr", "data"])? == 1));
    Ok(())
}

pub(crate) fn print_prefetch_hints(p: &mut Printer<'_>, op: OpRef<'_>) {
    let number = |name| op.attr(name).and_then(Attribute::as_i64).unwrap_or(0);
    let access = if number("isWrite") != 0 { "write" } else { "read" };
    let cache = if number("isDataCache") != 0 { "data" } else { "instr" };
    p.text(format_args!(", {access}, locality<{}>, {cache}", number("localityHint")));
    p.attr_dict(&op.attributes, &["isWrite", "localityHint", "isDataCache", "map"]);
    p.text(" : ");
    p.ty(op.operand_type(0));
}

/// The type with that text; unknown if the dialect's definitions cannot read it.
pub(crate) fn type_named(p: &Parser<'_>, text: &str) -> Type {
    opbook_ir::parse_type(p.context(), text).unwrap_or_else(|_| Type::unknown())
}

/// The attribute `#name<case>`, if the enum has that case.
pub(crate) fn enum_value(p: &Parser<'_>, name: &str, case: &str) -> Option<Attribute> {
    let is_word = case.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    let value = opbook_ir::parse_attribute(p.context(), &format!("#{name}<{case}>"), None);
    value.ok().filter(|value| is_word && value.as_enum_case() == Some(case))
}

/// The dictionary, or its alias, that a structured op starts with. Returns where it stands.
pub(crate) fn parse_leading_attributes(
    p: &mut Parser<'_>,
    state: &mut OpState,
) -> Result<Range<usize>> {
    let (start, leading) = (p.range().start, p.attribute()?);
    match leading.as_dictionary() {
        Some(attributes) => state.attributes = attributes.clone(),
        None if leading.is_unknown() => {
            return Err(p.unreadable("the op's attributes are not known"));
        }
        None => return Err(p.error_at(p.since(start), "expected `{indexing_maps = …}`")),
    }
    Ok(p.since(start))
}

/// Turns the strings in `iterator_types`, which were read at `range`, into the enum attribute `kind`.
pub(crate) fn parse_iterator_types(
    p: &Parser<'_>,
    state: &mut OpState,
    kind: &str,
    range: Range<usize>,
) -> Result<()> {
    let convert = |written: &Attribute| match written.as_str() {
        Some(word) => enum_value(p, kind, word).ok_or_else(|| {
            let message = format!("there is no iterator type \"{word}\"");
            p.error_at(range.clone(), message).suggesting(word, ["parallel", "reduction"])
        }),
        None => Ok(written.clone()),
    };
    if let Some(written) = state.attributes.get("iterator_types").and_then(Attribute::as_array) {
        let converted = written.iter().map(convert).collect::<Result<Vec<_>>>()?;
        state.attributes.set("iterator_types", Attribute::array(converted));
    }
    Ok(())
}
