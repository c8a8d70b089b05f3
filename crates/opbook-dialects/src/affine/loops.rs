//! `affine.for` and `affine.parallel`.

use opbook_ir::{
    AffineExpr, AffineMap, Attribute, DenseElements, OpRef, OpState, Parser, Printer, Result, Type,
    Value,
};

use super::{leave_inputs_unchecked, map, parse_applied, print_applied};
use crate::Registry;
use crate::scf::carries_results;
use crate::syntax::{
    Assignments, SEGMENTS, entry_arguments, parse_counters, parse_terminated, print_between,
    print_result_list, print_terminated, push, set_segments,
};

const FOR: &str = "lowerBoundOperands* upperBoundOperands* inits* lowerBoundMap upperBoundMap step";
const PARALLEL: &str = "reductions lowerBoundsMap lowerBoundsGroups upperBoundsMap \
                        upperBoundsGroups steps mapOperands*";
/// The attributes of each side of `affine.parallel`, and the word that joins several bounds.
const SIDES: [[&str; 3]; 2] = [
    ["lowerBoundsMap", "lowerBoundsGroups", "max"],
    ["upperBoundsMap", "upperBoundsGroups", "min"],
];

pub(super) fn register(r: &mut Registry) {
    r.syntax("affine.for", FOR, parse_for, print_for);
    r.verifier("affine.for", FOR, |op| {
        carries_results(op, vec![Type::index()], "inits")?;
        leave_inputs_unchecked(op, &op.operands[..op.operands.len() - op.results.len()])
    });
    r.syntax("affine.parallel", PARALLEL, parse_parallel, print_parallel);
}

/// A number, a value, or a map with its operands. Returns how many operands it took.
fn parse_bound(p: &mut Parser<'_>, state: &mut OpState, name: &str, word: &str) -> Result<usize> {
    let (start, has_word) = (p.range().start, p.eat(word));
    let single = |symbols, result| AffineMap { dims: 0, symbols, results: vec![result] }.into();
    let (bound, count): (Attribute, _) = if p.at_operand() {
        let value = p.operand()?;
        (single(1, AffineExpr::Symbol(0)), push(p, state, &[value], &Type::index())?)
    } else if p.at_integer() {
        (single(0, AffineExpr::Constant(p.integer()?)), 0)
    } else {
        parse_applied(p, state)?
    };
    if !has_word && bound.as_affine_map().is_some_and(|map| map.results.len() > 1) {
        return Err(
            p.error_at(p.since(start), format!("a bound with several results needs `{word}`"))
        );
    }
    state.attributes.set(name, bound);
    Ok(count)
}

fn parse_for(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let counter = p.argument(false, false)?.name.typed(Type::index());
    p.expect("=")?;
    let lower = parse_bound(p, state, "lowerBoundMap", "max")?;
    p.expect("to")?;
    let upper = parse_bound(p, state, "upperBoundMap", "min")?;
    let (start, step) = (p.range().start, if p.eat("step") { p.integer()? } else { 1 });
    if step < 0 {
        return Err(p.error_at(p.since(start), "the step cannot be negative"));
    }
    state.attributes.set("step", Attribute::int(step, Type::index()));
    let mut arguments = Assignments::parse_carried(p, state, "iter_args")?;
    set_segments(state, &[lower, upper, arguments.len()]);
    arguments.insert(0, counter);
    parse_terminated(p, state, &arguments, "affine.yield")?;
    p.optional_attr_dict(&mut state.attributes)
}

fn print_bound(p: &mut Printer<'_>, bound: &Attribute, operands: &[Value], word: &str) {
    match (bound.as_affine_map().map(|map| &map.results[..]), operands) {
        (Some([AffineExpr::Constant(number)]), []) => p.text(number),
        (Some([AffineExpr::Symbol(0)]), &[value]) => p.value(value),
        (results, _) => {
            p.text(if matches!(results, Some([_])) { "" } else { word });
            print_applied(p, bound, operands);
        }
    }
}

fn print_for(p: &mut Printer<'_>, op: OpRef<'_>) {
    let (counter, carried) = entry_arguments(op, 0).split_at(1);
    print_between(p, " ", counter, "");
    for (before, side, word) in [(" = ", "lowerBound", "max "), (" to ", "upperBound", "min ")] {
        p.text(before);
        let operands = op.values(&format!("{side}Operands"));
        op.attr(&format!("{side}Map")).inspect(|bound| print_bound(p, bound, operands, word));
    }
    if let Some(step) = op.attr("step").and_then(Attribute::as_i64).filter(|&step| step != 1) {
        p.text(format_args!(" step {step}"));
    }
    Assignments::print(p, " iter_args", carried, op.values("inits"));
    print_result_list(p, op);
    print_terminated(p, op, op.regions[0]);
    p.attr_dict(&op.attributes, &["lowerBoundMap", "upperBoundMap", "step", SEGMENTS]);
}

/// Gives the inputs of an expression new numbers.
fn renumber(expression: &AffineExpr, dims: &[u32], symbols: &[u32]) -> AffineExpr {
    match expression {
        AffineExpr::Dim(at) => AffineExpr::Dim(dims[*at as usize]),
        AffineExpr::Symbol(at) => AffineExpr::Symbol(symbols[*at as usize]),
        AffineExpr::Constant(_) => expression.clone(),
        AffineExpr::Binary(op, a, b) => {
            AffineExpr::binary(*op, renumber(a, dims, symbols), renumber(b, dims, symbols))
        }
    }
}

/// `(0, max(%i, 4))`, as one map over the distinct values, and the size of each group.
fn parse_side(
    p: &mut Parser<'_>,
    state: &mut OpState,
    [map, groups, word]: [&str; 3],
) -> Result<()> {
    let (mut dims, mut symbols, mut results) = (Vec::new(), Vec::new(), Vec::new());
    let sizes = p.list("(", ")", |p| {
        let (own, operands) = if p.eat(word) {
            p.affine_map_of_operands("(", ")")?
        } else {
            p.affine_expr_of_operands()?
        };
        let values = p.resolve_each(&operands, &Type::index())?;
        let numbers = |values: &[Value], known: &mut Vec<Value>| -> Vec<u32> {
            let number = |value: &Value| {
                known.iter().position(|other| other == value).unwrap_or_else(|| {
                    known.push(*value);
                    known.len() - 1
                }) as u32
            };
            values.iter().map(number).collect()
        };
        let (own_dims, own_symbols) = values.split_at(own.dims as usize);
        let (own_dims, own_symbols) =
            (numbers(own_dims, &mut dims), numbers(own_symbols, &mut symbols));
        results.extend(own.results.iter().map(|result| renumber(result, &own_dims, &own_symbols)));
        Ok(own.results.len() as i64)
    })?;
    let ty = Type::tensor([sizes.len() as i64], Type::int(32));
    state.attributes.set(groups, DenseElements::from_ints(ty, sizes).into());
    let whole = AffineMap { dims: dims.len() as u32, symbols: symbols.len() as u32, results };
    state.attributes.set(map, whole.into());
    state.operands.extend(dims.into_iter().chain(symbols));
    Ok(())
}

/// The keywords of `arith`'s kinds of reduction, by their number in LLVM 22.
const REDUCTIONS: [&str; 16] = [
    "addf", "addi", "andi", "assign", "maximumf", "maxnumf", "maxs", "maxu", "minimumf", "minnumf",
    "mins", "minu", "mulf", "muli", "ori", "xori",
];

fn parse_parallel(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let counters = parse_counters(p)?;
    for (word, side) in ["=", "to"].into_iter().zip(SIDES) {
        p.expect(word)?;
        parse_side(p, state, side)?;
    }
    let steps =
        if p.eat("step") { p.list("(", ")", Parser::integer)? } else { vec![1; counters.len()] };
    let kind = |p: &mut Parser<'_>| {
        let (range, word) = (p.range(), p.string()?);
        let unknown = || {
            p.error_at(range, format!("there is no reduction \"{word}\""))
                .suggesting(&word, REDUCTIONS)
        };
        REDUCTIONS.iter().position(|kind| *kind == word).map(|at| at as i64).ok_or_else(unknown)
    };
    let reductions = if p.eat("reduce") { p.list("(", ")", kind)? } else { Vec::new() };
    for (name, numbers) in [("steps", steps), ("reductions", reductions)] {
        let items = numbers.into_iter().map(|number| Attribute::int(number, Type::int(64)));
        state.attributes.set(name, Attribute::array(items));
    }
    state.result_types = p.optional_arrow_types()?;
    parse_terminated(p, state, &counters, "affine.yield")?;
    p.optional_attr_dict(&mut state.attributes)
}

fn print_parallel(p: &mut Printer<'_>, op: OpRef<'_>) {
    print_between(p, " (", entry_arguments(op, 0), ")");
    let mut operands = &op.operands[..];
    for (before, [name, groups, word]) in [" = (", " to ("].into_iter().zip(SIDES) {
        let sizes = op.attr(groups).and_then(Attribute::as_dense).and_then(DenseElements::ints);
        let (Some(whole), Some(sizes)) = (map(op, name), sizes) else { continue };
        let Some(own) = operands.split_off(..(whole.dims + whole.symbols) as usize) else {
            continue;
        };
        let mut results = &whole.results[..];
        p.text(before);
        p.commas(sizes.take(whole.results.len()), |p, size| {
            let results = results.split_off(..size as usize).unwrap_or_default().to_vec();
            p.text(if size == 1 { String::new() } else { format!("{word}(") });
            p.affine_map_of_operands(
                &AffineMap { results, dims: whole.dims, symbols: whole.symbols },
                own,
            );
            p.text(if size == 1 { "" } else { ")" });
        });
        p.text(")");
    }
    let numbers = |name| op.attr(name).and_then(Attribute::as_ints).unwrap_or_default();
    if numbers("steps").iter().any(|&step| step != 1) {
        p.text(" step (");
        p.commas(numbers("steps"), Printer::text);
        p.text(")");
    }
    if !op.results.is_empty() {
        p.text(" reduce (");
        p.commas(numbers("reductions"), |p, kind| {
            p.string(REDUCTIONS.get(kind as usize).unwrap_or(&""))
        });
        p.text(")");
    }
    print_result_list(p, op);
    print_terminated(p, op, op.regions[0]);
    p.attr_dict(
        &op.attributes,
        &["reductions", "steps", SIDES[0][0], SIDES[0][1], SIDES[1][0], SIDES[1][1]],
    );
}
