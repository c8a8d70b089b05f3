//! The syntax of `linalg`'s ops.

use opbook_ir::{AttrKind, Attribute, Dictionary, OpRef, OpState, Parser, Printer, Result};

use crate::Registry;
use crate::syntax::{
    SEGMENTS, parse_iterator_types, parse_leading_attributes, parse_typed, print_typed,
    set_segments,
};

/// The attributes that `linalg.generic` prints first.
const LEADING: [&str; 4] = ["doc", "indexing_maps", "library_call", "iterator_types"];

pub(super) fn register(r: &mut Registry) {
    r.syntax("linalg.generic", super::GENERIC, parse_generic, print_generic);
    r.syntax("linalg.yield", "values*", parse_yield, print_yield);
}

/// `ins(…) outs(…)`, and how many operands each has.
pub(super) fn parse_operands(p: &mut Parser<'_>, state: &mut OpState) -> Result<[usize; 2]> {
    if p.at("<") {
        let properties = p.enclosed("<", ">", Parser::attribute)?;
        for (name, value) in properties.as_dictionary().iter().flat_map(|all| all.iter()) {
            state.attributes.set(name, value.clone());
        }
    }
    p.optional_attr_dict(&mut state.attributes)?;
    let mut counts = [0; 2];
    for (count, word) in counts.iter_mut().zip(["ins", "outs"]) {
        if p.eat(word) {
            let values = p.enclosed("(", ")", parse_typed)?;
            *count = values.len();
            state.operands.extend(values);
        }
    }
    Ok(counts)
}

pub(super) fn print_operands(p: &mut Printer<'_>, op: OpRef<'_>, inputs: usize) {
    let (inputs, outputs) = op.operands.split_at(inputs);
    for (word, values) in [("ins", inputs), ("outs", outputs)] {
        if !values.is_empty() {
            p.text(format_args!(" {word}("));
            print_typed(p, values);
            p.text(")");
        }
    }
}

fn parse_generic(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let range = parse_leading_attributes(p, state)?;
    parse_iterator_types(p, state, "linalg.iterator_type", range)?;
    let counts = parse_operands(p, state)?;
    set_segments(state, &counts);
    if p.eat("attrs") {
        p.expect("=")?;
        p.optional_attr_dict(&mut state.attributes)?;
    }
    state.regions.push(p.region(&[])?);
    state.result_types = p.optional_arrow_types()?;
    Ok(())
}

fn print_generic(p: &mut Printer<'_>, op: OpRef<'_>) {
    let mut leading: Dictionary =
        LEADING.iter().filter_map(|name| Some((name, op.attr(name)?.clone()))).collect();
    let kinds = op.attr("iterator_types").and_then(Attribute::as_array).unwrap_or_default();
    let words = kinds.iter().filter_map(Attribute::as_enum_case).map(Attribute::string);
    leading.set("iterator_types", Attribute::array(words));
    p.text(" ");
    p.attribute(&AttrKind::Dictionary(leading).into());
    print_operands(p, op, op.values("inputs").len());
    let elided = [&LEADING[..], &[SEGMENTS]].concat();
    if op.attributes.iter().any(|(name, _)| !elided.contains(&name)) {
        p.text(" attrs = ");
        p.attr_dict(&op.attributes, &elided);
    }
    p.text(" ");
    p.region(op.regions[0], true, true);
    p.optional_arrow_types(&op.ir.types(&op.results));
}

fn parse_yield(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let operands = p.operands()?;
    p.optional_attr_dict(&mut state.attributes)?;
    let types = if operands.is_empty() { Vec::new() } else { p.colon_types()? };
    state.operands = p.resolve_all(&operands, &types)?;
    Ok(())
}

fn print_yield(p: &mut Printer<'_>, op: OpRef<'_>) {
    let separators = if op.operands.is_empty() { ["", ""] } else { [" ", " : "] };
    p.text(separators[0]);
    p.values(&op.operands);
    p.attr_dict(&op.attributes, &[]);
    p.text(separators[1]);
    p.types_of(&op.operands);
}
