//! The syntax of OpenMP's clauses, and of the legacy update.

use opbook_ir::{
    Arg, Argument, Attribute, NativeDirective, NativeOp, OpRef, OpState, Parser, Printer, Result,
    Type, Value,
};

use super::atomic::{OPERATORS, clause};
use crate::Registry;
use crate::syntax::{print_between, print_typed};

/// The words of a hint, from the lowest bit up.
const HINTS: [&str; 4] = ["uncontended", "contended", "nonspeculative", "speculative"];

pub(super) fn register(r: &mut Registry) {
    let mut add = |directive: NativeDirective| {
        r.natives.directive(directive.dialects(&["omp"]).releases(&[16, 19, 22]));
    };
    add(NativeDirective::new("SynchronizationHint", "A", |p, arguments| {
        arguments[0].set(parse_hint(p)?);
        Ok(())
    })
    .print(|p, arguments| print_hint(p, arguments[0].attr.as_ref())));
    add(NativeDirective::new("ClauseAttr", "A", |p, arguments| {
        let name = arguments[0].name.clone();
        arguments[0].set(p.enum_keyword(&name)?);
        Ok(())
    })
    .print(|p, arguments| print_case(p, arguments[0].attr.as_ref())));
    add(NativeDirective::new("AllocateAndAllocator", "OTOT", parse_allocations)
        .print(print_allocations));
    add(NativeDirective::new("PrivateReductionRegion", "ROTAAAOTAA", parse_region)
        .print(print_region));
    for (name, signature) in [("omp.atomic.read", "x v"), ("omp.atomic.write", "address value")] {
        r.natives.op(NativeOp::new(name, signature).releases(&[14]).parse(parse_assignment));
    }
    let update = NativeOp::new("omp.atomic.update", "x expr binop").releases(&[14, 22]);
    r.natives.op(update.parse(parse_update).print(print_update));
}

fn parse_hint(p: &mut Parser<'_>) -> Result<Attribute> {
    let bits = if p.eat("none") { Vec::new() } else { p.separated(|p| p.one_of(&HINTS))? };
    Ok(Attribute::int(bits.into_iter().fold(0, |hint, bit| hint | 1 << bit), Type::int(64)))
}

fn print_hint(p: &mut Printer<'_>, hint: Option<&Attribute>) {
    let hint = hint.and_then(Attribute::as_i64).unwrap_or(0);
    if hint & 15 == 0 {
        // LLVM 22 prints nothing for bits that have no word, which it then cannot read.
        return p.text("none");
    }
    p.commas((0..HINTS.len()).filter(|bit| hint >> bit & 1 == 1), |p, bit| p.text(HINTS[bit]));
}

fn print_case(p: &mut Printer<'_>, attribute: Option<&Attribute>) {
    p.text(attribute.and_then(Attribute::as_enum_case).unwrap_or_default());
}

/// `%allocator : type -> %variable : type, …`.
fn parse_allocations(p: &mut Parser<'_>, arguments: &mut [Arg]) -> Result<()> {
    let mut one = |p: &mut Parser<'_>, at: usize| {
        arguments[at].operands.push(p.operand()?);
        arguments[at + 1].types.push(p.colon_type()?);
        Ok(())
    };
    p.separated(|p| one(p, 2).and_then(|()| p.expect("->")).and_then(|()| one(p, 0))).map(drop)
}

fn print_allocations(p: &mut Printer<'_>, arguments: &[Arg]) {
    p.commas(arguments[2].values.iter().zip(&arguments[0].values), |p, (&allocator, &variable)| {
        print_typed(p, &[allocator]);
        p.text(" -> ");
        print_typed(p, &[variable]);
    });
}

/// `byref @recipe %outside -> %inside, … : types)`. Returns the recipes and the `byref` flags.
fn parse_variables(
    p: &mut Parser<'_>,
    into: &mut [Arg],
    inside: &mut Vec<Argument>,
) -> Result<(Attribute, Attribute)> {
    let (mut recipes, mut flags) = (Vec::new(), Vec::new());
    let names = p.separated(|p| {
        flags.push(i64::from(p.eat("byref")));
        recipes.push(p.attribute()?);
        into[0].operands.push(p.operand()?);
        p.expect("->")?;
        Ok(p.argument(false, false)?.name)
    })?;
    into[1].types = p.colon_types()?;
    if names.len() != into[1].types.len() {
        return Err(p.expected("a type for each variable"));
    }
    inside.extend(names.iter().zip(&into[1].types).map(|(name, ty)| name.typed(ty.clone())));
    p.expect(")")?;
    Ok((Attribute::array(recipes), Attribute::dense_array(1, flags)))
}

fn parse_region(p: &mut Parser<'_>, arguments: &mut [Arg]) -> Result<()> {
    let mut inside = Vec::new();
    if p.eat("private") {
        p.expect("(")?;
        arguments[3].attr = Some(parse_variables(p, &mut arguments[1..], &mut inside)?.0);
        arguments[4].attr = p.eat("private_barrier").then(Attribute::unit);
    }
    if p.eat("reduction") {
        p.expect("(")?;
        if p.eat("mod") {
            p.expect(":")?;
            arguments[5].set(p.enum_keyword("reduction_mod")?);
            p.expect(",")?;
        }
        let (recipes, flags) = parse_variables(p, &mut arguments[6..], &mut inside)?;
        (arguments[8].attr, arguments[9].attr) = (Some(flags), Some(recipes));
    }
    arguments[0].regions.push(p.region(&inside)?);
    Ok(())
}

fn print_variables(
    p: &mut Printer<'_>,
    outside: &Arg,
    recipes: &Arg,
    flags: &[i64],
    inside: &[Value],
) {
    let recipes = recipes.attr.as_ref().and_then(Attribute::as_array).unwrap_or_default();
    p.commas(
        outside.values.iter().zip(recipes).zip(inside).enumerate(),
        |p, (at, ((&from, recipe), &to))| {
            p.text(if flags.get(at).is_some_and(|&flag| flag != 0) { "byref " } else { "" });
            p.attribute(recipe);
            print_between(p, " ", &[from], " -> ");
            p.value(to);
        },
    );
    p.text(" : ");
    p.types_of(&outside.values);
    p.text(") ");
}

fn print_region(p: &mut Printer<'_>, arguments: &[Arg]) {
    let [region, private, _, copies, barrier, modifier, reduced, _, flags, reductions] = arguments
    else {
        return;
    };
    let (ir, region) = (p.ir(), region.regions[0]);
    let inside = ir.blocks(region).first().map_or(&[][..], |&entry| ir.arguments(entry));
    if !private.values.is_empty() {
        p.text("private(");
        print_variables(p, private, copies, &[], inside);
        p.text(if barrier.attr.is_some() { "private_barrier " } else { "" });
    }
    if !reduced.values.is_empty() {
        p.text("reduction(");
        if let Some(kind) = modifier.attr.as_ref().and_then(Attribute::as_enum_case) {
            p.text(format_args!("mod: {kind}, "));
        }
        let flags = flags.attr.as_ref().and_then(Attribute::as_ints).unwrap_or_default();
        print_variables(
            p,
            reduced,
            reductions,
            &flags,
            inside.get(private.values.len()..).unwrap_or_default(),
        );
    }
    p.region(region, false, true);
}

fn parse_clauses(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    while let Some(name) = ["hint", "memory_order"].into_iter().find(|name| p.at(name)) {
        if state.attributes.get(name).is_some() {
            return Err(p.error(format!("the `{name}` clause can appear at most once")));
        }
        p.expect(name)?;
        let value = p.enclosed("(", ")", |p| {
            if name == "hint" { parse_hint(p) } else { p.enum_keyword(name) }
        })?;
        state.attributes.set(name, value);
    }
    Ok(())
}

/// LLVM 14's `%v = %x hint(…) : address` and `%x = %e hint(…) : address, value`.
fn parse_assignment(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let (left, (), right) = (p.operand()?, p.expect("=")?, p.operand()?);
    parse_clauses(p, state)?;
    state.operands = if &*state.name == "omp.atomic.read" {
        let ty = p.colon_type()?;
        p.resolve_each(&[right, left], &ty)?
    } else {
        let types = p.colon_types()?;
        p.resolve_all(&[left, right], &types)?
    };
    Ok(())
}

/// `%x = %x add %e hint(…) memory_order(…) : address, value`.
fn parse_update(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let name = |p: &mut Parser<'_>| Ok((p.peek().to_owned(), p.operand()?));
    let (address, _) = (name(p)?, p.expect("=")?);
    let (left, range, word, right) = (name(p)?, p.range(), p.keyword()?.to_lowercase(), name(p)?);
    let Some(operator) = OPERATORS.iter().position(|known| *known == word) else {
        return Err(p
            .error_at(range, format!("there is no operator `{word}`"))
            .suggesting(&word, OPERATORS));
    };
    state.attributes.set("binop", Attribute::int(operator as i64, Type::int(64)));
    let other = if left.0 == address.0 {
        state.attributes.set("isXBinopExpr", Attribute::unit());
        right.1
    } else if right.0 == address.0 {
        left.1
    } else {
        let message = format!("`{}` must stand on one side of the operator", address.0);
        return Err(p.error_at(p.since(left.1.range().start), message));
    };
    parse_clauses(p, state)?;
    let types = p.colon_types()?;
    state.operands = p.resolve_all(&[address.1, other], &types)?;
    p.optional_attr_dict(&mut state.attributes)
}

fn print_update(p: &mut Printer<'_>, op: OpRef<'_>) {
    let left = usize::from(op.attr("isXBinopExpr").is_none());
    let word = op.attr("binop").and_then(Attribute::as_i64).and_then(|n| OPERATORS.get(n as usize));
    print_between(p, " ", &op.operands[..1], " = ");
    p.value(op.operands[left]);
    p.text(format_args!(" {} ", word.unwrap_or(&"")));
    p.value(op.operands[1 - left]);
    if let Some(hint) = clause(op, "hint").filter(|hint| hint.as_i64() != Some(0)) {
        p.text(" hint(");
        print_hint(p, Some(hint));
        p.text(")");
    }
    if let Some(order) = clause(op, "memory_order").and_then(Attribute::as_enum_case) {
        p.text(format_args!(" memory_order({order})"));
    }
    p.text(" : ");
    p.types_of(&op.operands);
    p.attr_dict(&op.attributes, &["binop", "isXBinopExpr", "hint", "memory_order"]);
}
