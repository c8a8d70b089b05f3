//! The ops of `affine` that index a memref with expressions: `%m[%i + 1]`.

use opbook_ir::{
    AffineMap, NativeOp, OpRef, OpState, Operand, Parser, Printer, Result, Type, Value,
};

use super::{leave_inputs_unchecked, map};
use crate::checks::{agree, ensure, shape_of};
use crate::syntax::{
    parse_memref_type, parse_prefetch_hints, print_between, print_prefetch_hints, push,
};
use crate::{RECENT, Registry};

pub(super) fn register(r: &mut Registry) {
    for (name, signature) in [
        ("affine.load", "memref indices* map"),
        ("affine.vector_load", "memref indices* map"),
        ("affine.store", "value memref indices* map"),
        ("affine.vector_store", "value memref indices* map"),
    ] {
        r.syntax(name, signature, parse_transfer, print_transfer);
        r.verifier(name, signature, verify_transfer);
    }
    r.syntax("affine.prefetch", "memref indices* map ..", parse_prefetch, |p, op| {
        print_access(p, op, "map", &mut &op.operands[..]);
        print_prefetch_hints(p, op);
    });
    for name in ["affine.dma_start", "affine.dma_wait"] {
        r.natives.op(NativeOp::new(name, "C++").parse(parse_dma).print(print_dma).releases(RECENT));
    }
}

struct Access(Operand, (AffineMap, Vec<Operand>));

impl Access {
    fn parse(p: &mut Parser<'_>) -> Result<Access> {
        Ok(Access(p.operand()?, p.affine_map_of_operands("[", "]")?))
    }

    fn push(self, p: &mut Parser<'_>, state: &mut OpState, name: &str, ty: &Type) -> Result<()> {
        let Access(memref, (map, indices)) = self;
        state.attributes.set(name, map.into());
        push(p, state, &[memref], ty)?;
        push(p, state, &indices, &Type::index()).map(drop)
    }
}

/// Prints the access that `rest` starts with, and takes its operands off.
fn print_access(p: &mut Printer<'_>, op: OpRef<'_>, name: &str, rest: &mut &[Value]) {
    let Some(map) = map(op, name) else { return };
    let Some(values) = rest.split_off(..=(map.dims + map.symbols) as usize) else { return };
    print_between(p, " ", &values[..1], "[");
    p.affine_map_of_operands(map, &values[1..]);
    p.text("]");
}

fn parse_transfer(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let stores = state.name.ends_with("store");
    let stored = if stores { Some((p.operand()?, p.expect(",")?).0) } else { None };
    let access = Access::parse(p)?;
    p.optional_attr_dict(&mut state.attributes)?;
    let (ty, mut moved) = parse_memref_type(p, ":")?;
    if state.name.contains("vector") {
        p.expect(",")?;
        moved = p.ty()?;
    }
    match stored {
        Some(value) => state.operands.push(p.resolve(value, &moved)?),
        None => state.result_types.push(moved),
    }
    access.push(p, state, "map", &ty)
}

/// The value that is loaded or stored, and the memref with its indices.
fn parts<'a>(op: OpRef<'a>) -> (Value, &'a [Value]) {
    let data = &op.ir[op.id];
    data.results
        .first()
        .map_or_else(|| (data.operands[0], &data.operands[1..]), |&v| (v, &data.operands[..]))
}

fn print_transfer(p: &mut Printer<'_>, op: OpRef<'_>) {
    let (moved, access) = parts(op);
    if op.results.is_empty() {
        print_between(p, " ", &[moved], ",");
    }
    print_access(p, op, "map", &mut &access[..]);
    p.attr_dict(&op.attributes, &["map"]);
    p.text(" : ");
    p.types_of(&[access[0], moved][..if op.name.contains("vector") { 2 } else { 1 }]);
}

fn verify_transfer(op: OpRef<'_>) -> Result<()> {
    let (moved, access) = parts(op);
    let (moved, ty) = (op.ir.ty(moved), op.ir.ty(access[0]));
    let map = map(op, "map").ok_or_else(|| op.unchecked("the map is not known"))?;
    let (given, rank) = (map.results.len(), shape_of(op, ty)?.len());
    ensure!(op, given == rank, "has {given} subscripts, but {ty} has rank {rank}");
    let inputs = (map.dims + map.symbols) as usize;
    ensure!(op, inputs + 1 == access.len(), "needs an operand for each input of its map");
    let element = if op.name.contains("vector") { moved.element_or_self() } else { moved };
    ensure!(op, agree(element, ty.element_or_self()), "cannot move {moved} through {ty}");
    leave_inputs_unchecked(op, &access[1..])
}

fn parse_prefetch(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let access = Access::parse(p)?;
    parse_prefetch_hints(p, state)?;
    p.optional_attr_dict(&mut state.attributes)?;
    let ty = parse_memref_type(p, ":")?.0;
    access.push(p, state, "map", &ty)
}

fn dma_maps(name: &str) -> &'static [&'static str] {
    if name == "affine.dma_start" { &["src_map", "dst_map", "tag_map"] } else { &["tag_map"] }
}

fn parse_dma(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let mut accesses = Vec::new();
    for &name in dma_maps(&state.name) {
        accesses.push((name, Access::parse(p)?));
        p.expect(",")?;
    }
    let amounts = p.separated(Parser::operand)?;
    for (at, (name, access)) in accesses.into_iter().enumerate() {
        let ty = parse_memref_type(p, if at == 0 { ":" } else { "," })?.0;
        access.push(p, state, name, &ty)?;
    }
    push(p, state, &amounts, &Type::index()).map(drop)
}

fn print_dma(p: &mut Printer<'_>, op: OpRef<'_>) {
    let (mut rest, mut memrefs) = (&op.operands[..], Vec::new());
    for name in dma_maps(&op.name) {
        memrefs.extend(rest.first());
        print_access(p, op, name, &mut rest);
        p.text(",");
    }
    print_between(p, " ", rest, " : ");
    p.types_of(&memrefs);
}
