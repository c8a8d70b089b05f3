//! The syntax of OpenMP's loop nests.

use opbook_ir::{Arg, Attribute, NativeDirective, OpState, Parser, Result, Type};

use crate::Registry;
use crate::syntax::{parse_flag, push};

pub(super) fn register(r: &mut Registry) {
    let nest = "loop_lower_bounds* loop_upper_bounds* loop_steps* loop_inclusive region";
    r.parser("omp.loop_nest", nest, parse_nest);
    for directive in [
        NativeDirective::new("OrderClause", "AA", parse_order),
        NativeDirective::new("ScheduleClause", "AAAOT", parse_schedule),
    ] {
        r.natives.directive(directive.dialects(&["omp"]));
    }
}

/// `(%i) : type = (%from) to (%to) inclusive step (%step) collapse(1) tiles(4) { … }`.
fn parse_nest(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let names = p.list("(", ")", |p| Ok(p.argument(false, false)?.name))?;
    let ty = p.colon_type()?;
    for word in ["=", "to", "step"] {
        if word == "step" {
            parse_flag(p, state, "inclusive", "loop_inclusive");
        }
        p.expect(word)?;
        let (start, operands) = (p.range().start, p.list("(", ")", Parser::operand)?);
        if operands.len() != names.len() {
            return Err(p.error_at(p.since(start), "expected one value for each loop"));
        }
        push(p, state, &operands, &ty)?;
    }
    if p.eat("collapse") {
        let count = p.enclosed("(", ")", Parser::integer)?;
        if count > 1 {
            state.attributes.set("collapse_num_loops", Attribute::int(count, Type::int(64)));
        }
    }
    if p.eat("tiles") {
        let sizes = p.enclosed("(", ")", |p| p.separated(Parser::integer))?;
        state.attributes.set("tile_sizes", Attribute::dense_array(64, sizes));
    }
    let counters: Vec<_> = names.iter().map(|name| name.typed(ty.clone())).collect();
    state.regions.push(p.region(&counters)?);
    p.optional_attr_dict(&mut state.attributes)
}

/// `reproducible:concurrent`, or `concurrent`.
fn parse_order(p: &mut Parser<'_>, arguments: &mut [Arg]) -> Result<()> {
    if p.at("reproducible") || p.at("unconstrained") {
        arguments[1].set(p.enum_keyword("order_mod")?);
        p.expect(":")?;
    }
    arguments[0].set(p.enum_keyword("order")?);
    Ok(())
}

/// `dynamic = %chunk : type, monotonic, simd`.
fn parse_schedule(p: &mut Parser<'_>, arguments: &mut [Arg]) -> Result<()> {
    let takes_chunk = !p.at("auto") && !p.at("runtime") && !p.at("distribute");
    arguments[0].set(p.enum_keyword("schedule_kind")?);
    if takes_chunk && p.eat("=") {
        arguments[3].operands.push(p.operand()?);
        arguments[4].types.push(p.colon_type()?);
    }
    if !p.eat(",") {
        return Ok(());
    }
    if p.eat("simd") {
        arguments[1].attr = p.context().enum_attribute("omp.wsloop", "schedule_mod", "none");
        arguments[2].set(Attribute::unit());
        return Ok(());
    }
    arguments[1].set(p.enum_keyword("schedule_mod")?);
    if p.eat(",") {
        p.expect("simd")?;
        arguments[2].set(Attribute::unit());
    }
    Ok(())
}
