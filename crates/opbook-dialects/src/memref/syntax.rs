//! The syntax of `memref`'s ops.

use opbook_ir::{
    Arg, AttrKind, Attribute, NativeDirective, NativeOp, OpRef, OpState, Parser, Printer, Result,
    Type,
};

use crate::syntax::{
    parse_memref_type, parse_prefetch_hints, parse_terminated, print_between, print_prefetch_hints,
    print_result_list, print_terminated, push,
};
use crate::{RECENT, Registry};

pub(super) fn register(r: &mut Registry) {
    r.syntax("memref.alloca_scope", "bodyRegion", parse_scope, print_scope);
    r.syntax("memref.transpose", "in permutation", parse_transpose, print_transpose);
    r.syntax("memref.generic_atomic_rmw", "memref indices* atomic_body", parse_rmw, print_rmw);
    r.syntax("memref.dma_start", "operands*", parse_dma, print_dma);
    let prefetch = "memref indices* isWrite localityHint isDataCache";
    r.syntax("memref.prefetch", prefetch, parse_prefetch, |p, op| {
        print_access(p, &op.operands);
        print_prefetch_hints(p, op);
    });
    let distinct = NativeOp::new("memref.distinct_objects", "operands* results*");
    r.natives.op(distinct.infer(|ir, state| Ok(ir.types(&state.operands))));
    let global = NativeDirective::new("GlobalMemrefOpTypeAndInitialValue", "AA", parse_global);
    r.natives.directive(global.print(print_global).dialects(&["memref"]).releases(RECENT));
}

/// `%m[%i, %j]`, whose type comes later.
struct Access(opbook_ir::Operand, Vec<opbook_ir::Operand>);

impl Access {
    fn parse(p: &mut Parser<'_>) -> Result<Access> {
        Ok(Access(p.operand()?, p.list("[", "]", Parser::operand)?))
    }

    fn push(&self, p: &mut Parser<'_>, state: &mut OpState, ty: &Type) -> Result<()> {
        push(p, state, &[self.0], ty)?;
        push(p, state, &self.1, &Type::index()).map(drop)
    }
}

fn print_access(p: &mut Printer<'_>, values: &[opbook_ir::Value]) {
    print_between(p, " ", &values[..1], "");
    print_between(p, "[", &values[1..], "]");
}

fn parse_scope(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    state.result_types = p.optional_arrow_types()?;
    parse_terminated(p, state, &[], "memref.alloca_scope.return")?;
    p.optional_attr_dict(&mut state.attributes)
}

fn print_scope(p: &mut Printer<'_>, op: OpRef<'_>) {
    print_result_list(p, op);
    print_terminated(p, op, op.regions[0]);
    p.attr_dict(&op.attributes, &[]);
}

fn parse_transpose(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let source = p.operand()?;
    state.attributes.set("permutation", p.affine_map()?.into());
    p.optional_attr_dict(&mut state.attributes)?;
    let ty = parse_memref_type(p, ":")?.0;
    push(p, state, &[source], &ty)?;
    state.result_types.push(parse_memref_type(p, "to")?.0);
    Ok(())
}

fn print_transpose(p: &mut Printer<'_>, op: OpRef<'_>) {
    print_between(p, " ", &op.operands, " ");
    op.attr("permutation").and_then(Attribute::as_affine_map).inspect(|map| p.text(map));
    p.attr_dict(&op.attributes, &["permutation"]);
    p.text(" : ");
    p.types_of(&op.operands);
    p.text(" to ");
    p.types_of(&op.results);
}

fn parse_rmw(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let (access, (ty, element)) = (Access::parse(p)?, parse_memref_type(p, ":")?);
    access.push(p, state, &ty)?;
    state.regions.push(p.region(&[])?);
    state.result_types.push(element);
    p.optional_attr_dict(&mut state.attributes)
}

fn print_rmw(p: &mut Printer<'_>, op: OpRef<'_>) {
    print_access(p, &op.operands);
    p.text(" : ");
    p.ty(op.operand_type(0));
    p.text(" ");
    p.region(op.regions[0], true, true);
    p.attr_dict(&op.attributes, &[]);
}

fn parse_prefetch(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let access = Access::parse(p)?;
    parse_prefetch_hints(p, state)?;
    let ty = parse_memref_type(p, ":")?.0;
    access.push(p, state, &ty)
}

fn parse_dma(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let source = Access::parse(p)?;
    let target = p.expect(",").and_then(|()| Access::parse(p))?;
    let count = p.expect(",").and_then(|()| p.operand())?;
    let tag = p.expect(",").and_then(|()| Access::parse(p))?;
    let strides = if p.eat(",") { p.operands()? } else { Vec::new() };
    for (access, separator, after) in
        [(source, ":", &[][..]), (target, ",", &[count]), (tag, ",", &strides)]
    {
        let ty = parse_memref_type(p, separator)?.0;
        access.push(p, state, &ty)?;
        push(p, state, after, &Type::index())?;
    }
    Ok(())
}

fn print_dma(p: &mut Printer<'_>, op: OpRef<'_>) {
    let (mut rest, mut memrefs) = (&op.operands[..], Vec::new());
    while let Some(&first) = rest.first() {
        p.text(if rest.len() < op.operands.len() { "," } else { "" });
        let rank = op.ir.ty(first).shape().map(<[i64]>::len);
        let values = rest.split_off(..rest.len().min(1 + rank.unwrap_or(0))).unwrap_or_default();
        if rank.is_some() {
            print_access(p, values);
            memrefs.push(first);
        } else {
            print_between(p, " ", values, "");
        }
    }
    p.attr_dict(&op.attributes, &[]);
    p.text(" : ");
    p.types_of(&memrefs);
}

fn parse_global(p: &mut Parser<'_>, arguments: &mut [Arg]) -> Result<()> {
    let (start, ty) = (p.range().start, p.ty()?);
    arguments[0].set(ty.clone());
    let contents = match (ty.shape(), ty.element(), ty.element_count()) {
        (Some(shape), Some(element), Some(_)) => Type::tensor(shape, element.clone()),
        _ if ty.is_unknown() => ty,
        _ => return Err(p.error_at(p.since(start), "expected a memref of a static shape")),
    };
    if p.eat("=") {
        arguments[1].set(if p.eat("uninitialized") {
            Attribute::unit()
        } else {
            p.attribute_of_type(&contents)?
        });
    }
    Ok(())
}

fn print_global(p: &mut Printer<'_>, arguments: &[Arg]) {
    arguments[0].attr.as_ref().inspect(|ty| p.attribute(ty));
    match &arguments[1].attr {
        Some(value) if *value.kind() == AttrKind::Unit => p.text(" = uninitialized"),
        Some(value) => {
            p.text(" = ");
            p.attribute_without_type(value);
        }
        None => {}
    }
}
