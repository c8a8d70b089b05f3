//! `affine`.
//!
//! Which values may stand for a dimension or a symbol depends on what surrounds an example, so
//! the verifiers leave that unchecked.

mod access;
mod loops;

use opbook_ir::{
    AffineMap, AttrKind, Attribute, IntegerSet, OpRef, OpState, Parser, Printer, Result, Type,
    Value,
};

use crate::Registry;
use crate::checks::{ensure, nothing_more, yields};
use crate::syntax::{parse_branches, parse_indices, print_between, print_branches};

pub(crate) fn register(r: &mut Registry) {
    for (name, signature) in [
        ("affine.apply", "map mapOperands*"),
        ("affine.min", "map operands*"),
        ("affine.max", "map operands*"),
    ] {
        r.syntax(name, signature, parse_apply, print_apply);
        r.verifier(name, signature, verify_apply);
    }
    r.syntax("affine.if", "thenRegion elseRegion ..", parse_if, print_if);
    r.verifier("affine.yield", "operands*", |op| {
        let Some(parent) = op.parent() else { return nothing_more(op) };
        yields(op, ("its parent has results", &op.ir.types(&parent.results)))
    });
    access::register(r);
    loops::register(r);
}

fn map<'a>(op: OpRef<'a>, name: &str) -> Option<&'a AffineMap> {
    op.attr(name)?.as_affine_map()
}

/// The numbers of dimensions and symbols of a map or a set.
fn inputs(attribute: &Attribute) -> Option<(usize, usize)> {
    match attribute.kind() {
        AttrKind::AffineMap(AffineMap { dims, symbols, .. })
        | AttrKind::IntegerSet(IntegerSet { dims, symbols, .. }) => {
            Some((*dims as usize, *symbols as usize))
        }
        _ => None,
    }
}

/// `#map(%dim)[%symbol]`. Returns the map or set, and how many operands it took.
fn parse_applied(p: &mut Parser<'_>, state: &mut OpState) -> Result<(Attribute, usize)> {
    let (start, attribute) = (p.range().start, p.attribute()?);
    let dims = parse_indices(p, state, "(", ")")?;
    let symbols = if p.at("[") { parse_indices(p, state, "[", "]")? } else { 0 };
    // `affine.min` and `affine.max` only compare the total, and that in their verifiers.
    let is_lenient = matches!(&*state.name, "affine.min" | "affine.max");
    match inputs(&attribute) {
        Some(wanted) if wanted != (dims, symbols) && !is_lenient => {
            let message = format!(
                "this takes {} dimensions and {} symbols, but is given {dims} and {symbols}",
                wanted.0, wanted.1
            );
            Err(p.error_at(p.since(start), message))
        }
        _ => Ok((attribute, dims + symbols)),
    }
}

fn print_applied(p: &mut Printer<'_>, attribute: &Attribute, operands: &[Value]) {
    let dims = inputs(attribute).map_or(operands.len(), |(dims, _)| dims.min(operands.len()));
    p.attribute(attribute);
    print_between(p, "(", &operands[..dims], ")");
    if dims < operands.len() {
        print_between(p, "[", &operands[dims..], "]");
    }
}

fn parse_apply(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let map = parse_applied(p, state)?.0;
    state.attributes.set("map", map);
    state.result_types.push(Type::index());
    p.optional_attr_dict(&mut state.attributes)
}

fn print_apply(p: &mut Printer<'_>, op: OpRef<'_>) {
    p.text(" ");
    op.attr("map").inspect(|map| print_applied(p, map, &op.operands));
    p.attr_dict(&op.attributes, &["map"]);
}

fn verify_apply(op: OpRef<'_>) -> Result<()> {
    let map = map(op, "map").ok_or_else(|| op.unchecked("the map is not known"))?;
    let (wanted, given) = ((map.dims + map.symbols) as usize, op.operands.len());
    ensure!(op, wanted == given, "has {given} operands for a map with {wanted} inputs");
    ensure!(op, !map.results.is_empty(), "needs a map with a result");
    if &*op.name != "affine.apply" {
        return Ok(());
    }
    ensure!(op, map.results.len() == 1, "needs a map with one result");
    leave_inputs_unchecked(op, &op.operands)
}

fn leave_inputs_unchecked(op: OpRef<'_>, inputs: &[Value]) -> Result<()> {
    match inputs {
        [] => Ok(()),
        _ => Err(op.unchecked("C++ decides which values are valid dimensions and symbols")),
    }
}

fn parse_if(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let set = parse_applied(p, state)?.0;
    state.attributes.set("condition", set);
    state.result_types = p.optional_arrow_types()?;
    parse_branches(p, state, "affine.yield")
}

fn print_if(p: &mut Printer<'_>, op: OpRef<'_>) {
    p.text(" ");
    op.attr("condition").inspect(|set| print_applied(p, set, &op.operands));
    p.optional_arrow_types(&op.ir.types(&op.results));
    print_branches(p, op, &["condition"]);
}
