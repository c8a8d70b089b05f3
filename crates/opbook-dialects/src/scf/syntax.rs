//! The syntax of `scf`'s ops.

use opbook_ir::{
    Arg, Attribute, NativeDirective, OpRef, OpState, Operand, Parser, Printer, Result, Type,
};

use super::{FOR, FORALL, PARALLEL};
use crate::syntax::{
    Assignments, SEGMENTS, entry_arguments, parse_branches, parse_counters, parse_flag,
    parse_indices, parse_terminated, print_between, print_branches, print_flag, print_result_list,
    print_terminated, print_while, push, set_segments,
};
use crate::{RECENT, Registry, index_list};

const BOUNDS: [(&str, &str); 3] = [
    ("dynamicLowerBound", "staticLowerBound"),
    ("dynamicUpperBound", "staticUpperBound"),
    ("dynamicStep", "staticStep"),
];

pub(super) fn register(r: &mut Registry) {
    r.syntax("scf.for", FOR, parse_for, print_for);
    r.syntax("scf.if", "condition thenRegion elseRegion", parse_if, print_if);
    r.syntax("scf.while", "inits* before after", parse_while, print_while);
    r.syntax("scf.execute_region", "region", parse_execute, print_execute);
    r.syntax("scf.parallel", PARALLEL, parse_parallel, print_parallel);
    r.syntax("scf.forall", FORALL, parse_forall, print_forall);
    r.syntax("scf.forall.in_parallel", "region", parse_in_parallel, print_in_parallel);
    let cases = NativeDirective::new("SwitchCases", "AR", parse_cases).print(print_cases);
    r.natives.directive(cases.dialects(&["scf", "emitc"]).releases(RECENT));
}

/// `%i = %from to %limit step %stride`: the counter, and the three bounds.
pub(crate) fn parse_range(p: &mut Parser<'_>) -> Result<(Operand, Vec<Operand>)> {
    let counter = p.argument(false, false)?.name;
    let mut bounds = Vec::new();
    for word in ["=", "to", "step"] {
        p.expect(word)?;
        bounds.push(p.operand()?);
    }
    Ok((counter, bounds))
}

fn parse_for(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    parse_flag(p, state, "unsigned", "unsignedCmp");
    let (counter, bounds) = parse_range(p)?;
    let mut arguments = Assignments::parse_carried(p, state, "iter_args")?;
    let ty = if p.eat(":") { p.ty()? } else { Type::index() };
    state.operands.splice(..0, p.resolve_each(&bounds, &ty)?);
    arguments.insert(0, counter.typed(ty));
    parse_terminated(p, state, &arguments, "scf.yield")?;
    p.optional_attr_dict(&mut state.attributes)
}

fn print_for(p: &mut Printer<'_>, op: OpRef<'_>) {
    print_flag(p, op, "unsigned", "unsignedCmp");
    let (counter, carried) = entry_arguments(op, 0).split_at(1);
    print_between(p, " ", counter, "");
    for (word, &bound) in [" = ", " to ", " step "].into_iter().zip(&op.operands) {
        print_between(p, word, &[bound], "");
    }
    Assignments::print(p, " iter_args", carried, &op.operands[3..]);
    print_result_list(p, op);
    if !op.operand_type(0).is_index() {
        p.text("  : ");
        p.ty(op.operand_type(0));
    }
    print_terminated(p, op, op.regions[0]);
    p.attr_dict(&op.attributes, &["unsignedCmp"]);
}

fn parse_if(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let condition = p.operand()?;
    push(p, state, &[condition], &Type::int(1))?;
    state.result_types = p.optional_arrow_types()?;
    parse_branches(p, state, "scf.yield")
}

fn print_if(p: &mut Printer<'_>, op: OpRef<'_>) {
    print_between(p, " ", &op.operands, "");
    print_result_list(p, op);
    print_branches(p, op, &[]);
}

fn parse_while(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let assignments = if p.at("(") { Assignments::parse(p)? } else { Assignments::default() };
    p.expect(":")?;
    let inputs;
    (inputs, state.result_types) = p.function_type()?;
    let arguments = assignments.resolve(p, &mut state.operands, &inputs)?;
    state.regions.push(p.region(&arguments)?);
    p.expect("do")?;
    state.regions.push(p.region(&[])?);
    p.optional_attr_dict_with_keyword(&mut state.attributes)
}

fn parse_execute(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    state.result_types = p.optional_arrow_types()?;
    parse_flag(p, state, "no_inline", "no_inline");
    state.regions.push(p.region(&[])?);
    p.optional_attr_dict(&mut state.attributes)
}

fn print_execute(p: &mut Printer<'_>, op: OpRef<'_>) {
    p.optional_arrow_types(&op.ir.types(&op.results));
    print_flag(p, op, "no_inline", "no_inline");
    p.text(" ");
    p.region(op.regions[0], false, true);
    p.attr_dict(&op.attributes, &["no_inline"]);
}

fn parse_parallel(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let counters = parse_counters(p)?;
    let rank = counters.len();
    for word in ["=", "to", "step"] {
        p.expect(word)?;
        let start = p.range().start;
        if parse_indices(p, state, "(", ")")? != rank {
            return Err(
                p.error_at(p.since(start), format!("expected {rank} values, one for each loop"))
            );
        }
    }
    let initial = if p.eat("init") { p.list("(", ")", Parser::operand)? } else { Vec::new() };
    state.result_types = p.optional_arrow_types()?;
    state.operands.extend(p.resolve_all(&initial, &state.result_types)?);
    set_segments(state, &[rank, rank, rank, initial.len()]);
    parse_terminated(p, state, &counters, "scf.reduce")?;
    p.optional_attr_dict(&mut state.attributes)
}

fn print_parallel(p: &mut Printer<'_>, op: OpRef<'_>) {
    print_between(p, " (", entry_arguments(op, 0), ")");
    for (open, name) in [(" = (", "lowerBound"), (" to (", "upperBound"), (" step (", "step")] {
        print_between(p, open, op.values(name), ")");
    }
    if op.value("initVals").is_some() {
        print_between(p, " init (", op.values("initVals"), ")");
    }
    p.optional_arrow_types(&op.ir.types(&op.results));
    p.text(" ");
    p.region(op.regions[0], false, true);
    p.attr_dict(&op.attributes, &[SEGMENTS]);
}

fn parse_forall(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let mut arguments = parse_counters(p)?;
    let after = |p: &mut Parser<'_>, word| {
        p.expect(word)?;
        index_list::parse(p, "(", ")")
    };
    let lists = if p.at("in") {
        let all = |number| (Vec::new(), vec![number; arguments.len()]);
        [all(0), after(p, "in")?, all(1)]
    } else {
        [after(p, "=")?, after(p, "to")?, after(p, "step")?]
    };
    let mut sizes = Vec::new();
    for ((operands, numbers), (_, name)) in lists.into_iter().zip(BOUNDS) {
        sizes.push(push(p, state, &operands, &Type::index())?);
        state.attributes.set(name, Attribute::dense_array(64, numbers));
    }
    arguments.extend(Assignments::parse_carried(p, state, "shared_outs")?);
    sizes.push(state.result_types.len());
    set_segments(state, &sizes);
    parse_terminated(p, state, &arguments, "scf.forall.in_parallel")?;
    let block = p.ir().blocks(state.regions[0])[0];
    let ir = p.ir();
    // The implicit terminator has a region, which a bare op of its name lacks.
    if let Some(end) = ir.last_op(block).filter(|&end| ir[end].regions.is_empty())
        && &*ir[end].name == "scf.forall.in_parallel"
    {
        let mut builder = opbook_ir::Builder::before(ir, end);
        let region = builder.region(&[], |_, _| ());
        builder.op(OpState::new("scf.forall.in_parallel").region(region));
        ir.erase(end);
    }
    p.optional_attr_dict(&mut state.attributes)
}

fn print_forall(p: &mut Printer<'_>, op: OpRef<'_>) {
    let numbers =
        BOUNDS.map(|(_, name)| op.attr(name).and_then(Attribute::as_ints).unwrap_or_default());
    let (counters, shared) = entry_arguments(op, 0).split_at(numbers[0].len());
    print_between(p, " (", counters, ")");
    let is_plain = numbers[0].iter().all(|&n| n == 0) && numbers[2].iter().all(|&n| n == 1);
    let words = if is_plain { ["", "in", ""] } else { ["=", "to", "step"] };
    for at in (0..3).filter(|&at| !words[at].is_empty()) {
        p.text(format_args!(" {} (", words[at]));
        index_list::print(p, op.values(BOUNDS[at].0), &numbers[at]);
        p.text(")");
    }
    Assignments::print(p, " shared_outs", shared, op.values("outputs"));
    print_result_list(p, op);
    print_terminated(p, op, op.regions[0]);
    p.attr_dict(&op.attributes, &[SEGMENTS, BOUNDS[0].1, BOUNDS[1].1, BOUNDS[2].1]);
}

fn parse_in_parallel(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let region = p.region(&[])?;
    if p.ir().blocks(region).is_empty() {
        p.ir().new_block(region, &[]);
    }
    state.regions.push(region);
    p.optional_attr_dict(&mut state.attributes)
}

fn print_in_parallel(p: &mut Printer<'_>, op: OpRef<'_>) {
    p.text(" ");
    p.region(op.regions[0], false, true);
    p.attr_dict(&op.attributes, &[]);
}

fn parse_cases(p: &mut Parser<'_>, arguments: &mut [Arg]) -> Result<()> {
    let mut values = Vec::new();
    while p.eat("case") {
        values.push(p.integer()?);
        arguments[1].regions.push(p.region(&[])?);
    }
    arguments[0].set(Attribute::dense_array(64, values));
    Ok(())
}

fn print_cases(p: &mut Printer<'_>, arguments: &[Arg]) {
    let values = arguments[0].attr.as_ref().and_then(Attribute::as_ints).unwrap_or_default();
    for (value, &region) in values.into_iter().zip(&arguments[1].regions) {
        p.newline();
        p.text(format_args!("case {value} "));
        p.region(region, false, true);
    }
}
