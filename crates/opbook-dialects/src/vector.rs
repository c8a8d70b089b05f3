//! `vector`: the syntax that ODS leaves to C++, and the checks on scalable parts.

use opbook_ir::{
    AffineExpr, AffineMap, Attribute, Builder, InsertPoint, OpRef, OpState, Parser, Result, Type,
    TypeKind,
};

use crate::Registry;
use crate::checks::ensure;
use crate::syntax::{parse_iterator_types, parse_leading_attributes, push, set_segments};

pub(crate) fn register(r: &mut Registry) {
    let read = "base indices* permutation_map padding mask? in_bounds";
    r.parser("vector.transfer_read", read, parse_transfer);
    let write = "valueToStore base indices* permutation_map mask? in_bounds";
    r.parser("vector.transfer_write", write, parse_transfer);
    r.parser("vector.outerproduct", "lhs rhs acc? kind", parse_outer_product);
    r.parser("vector.mask", "mask passthru? maskRegion", parse_mask);
    r.parser("vector.contract", "lhs rhs acc indexing_maps iterator_types", parse_contract);
    r.verifier("vector.scalable.insert", "valueToStore dest pos", |op| {
        verify_position(op, op.operand_type(0))
    });
    r.verifier("vector.scalable.extract", "source pos", |op| {
        verify_position(op, op.result_type(0))
    });
}

fn verify_position(op: OpRef<'_>, part: &Type) -> Result<()> {
    if let (Some(at), Some(&[length @ (1..)])) =
        (op.attr("pos").and_then(Attribute::as_i64), part.shape())
    {
        ensure!(
            op,
            at % length == 0,
            "needs a position that is a multiple of {length}, the length of {part}"
        );
    }
    Ok(())
}

/// `%base[%i], %padding, %mask {…} : base, vector`, or `%vector, %base[%i], %mask {…} : vector, base`.
fn parse_transfer(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let writes = &*state.name == "vector.transfer_write";
    let after_comma = |p: &mut Parser<'_>| p.expect(",").and_then(|()| p.operand());
    let first = p.operand()?;
    let base = if writes { after_comma(p)? } else { first };
    let indices = p.list("[", "]", Parser::operand)?;
    let padding = if writes { None } else { Some(after_comma(p)?) };
    let mask = if p.at(",") { Some(after_comma(p)?) } else { None };
    p.optional_attr_dict(&mut state.attributes)?;
    let (start, left, (), right) = (p.range().start, p.colon_type()?, p.expect(",")?, p.ty()?);
    let (vector, shaped) = if writes { (left, right) } else { (right, left) };
    let (TypeKind::Vector { shape, .. }, Some(extents)) = (vector.kind(), shaped.shape()) else {
        return Err(match vector.is_unknown() || shaped.is_unknown() {
            true => p.unreadable("the types are not known"),
            false => p.error_at(p.since(start), "expected a vector, and a ranked memref or tensor"),
        });
    };
    if state.attributes.get("permutation_map").is_none() {
        // The vector runs along the last dimensions, less those that an element has itself.
        let own = shaped.element().and_then(Type::shape).map_or(0, <[i64]>::len);
        let Some(skipped) =
            (extents.len() + own).checked_sub(shape.len()).filter(|_| own <= shape.len())
        else {
            return Err(p.unreadable("C++ chooses the permutation for these ranks"));
        };
        let results = (skipped as u32..extents.len() as u32).map(AffineExpr::Dim).collect();
        state.attributes.set(
            "permutation_map",
            AffineMap { dims: extents.len() as u32, symbols: 0, results }.into(),
        );
    }
    let map = state.attributes.get("permutation_map").and_then(Attribute::as_affine_map).cloned();
    let map = map.ok_or_else(|| p.unreadable("the permutation is not known"))?;
    if state.attributes.get("in_bounds").is_none() {
        state
            .attributes
            .set("in_bounds", Attribute::array(map.results.iter().map(|_| Attribute::bool(false))));
    }
    let mut sizes = if writes { vec![push(p, state, &[first], &vector)?] } else { Vec::new() };
    sizes.extend([push(p, state, &[base], &shaped)?, push(p, state, &indices, &Type::index())?]);
    if let Some(padding) = padding {
        sizes.push(push(p, state, &[padding], shaped.element_or_self())?);
    }
    sizes.push(push(p, state, mask.as_slice(), &mask_type(&vector, &map))?);
    set_segments(state, &sizes);
    let is_tensor = matches!(shaped.kind(), TypeKind::Tensor { .. });
    state.result_types.extend(if writes { is_tensor.then_some(shaped) } else { Some(vector) });
    Ok(())
}

/// A mask has the vector's extents in the order of the memory's dimensions.
fn mask_type(vector: &Type, map: &AffineMap) -> Type {
    let TypeKind::Vector { shape, scalable, .. } = vector.kind() else { return Type::unknown() };
    let axis = |dim| map.results.iter().position(|result| *result == AffineExpr::Dim(dim));
    let axes = (0..map.dims).filter_map(axis).filter(|&axis| axis < shape.len());
    let (shape, scalable): (Vec<_>, _) = axes.map(|axis| (shape[axis], scalable[axis])).unzip();
    if shape.is_empty() {
        return Type::vector([1], Type::int(1));
    }
    TypeKind::Vector { shape, scalable, element: Type::int(1) }.into()
}

fn parse_mask(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let mask = p.operand()?;
    let passed = if p.eat(",") { Some(p.operand()?) } else { None };
    let region = p.region(&[])?;
    state.regions.push(region);
    p.optional_attr_dict(&mut state.attributes)?;
    let ty = p.colon_type()?;
    state.result_types = p.optional_arrow_types()?;
    push(p, state, &[mask], &ty)?;
    if let Some(passed) = passed {
        let ty = state.result_types.first().ok_or_else(|| p.expected("`->` and a result type"))?;
        state.operands.push(p.resolve(passed, ty)?);
    }
    // The terminator that is left out yields the results of the one op that is masked.
    let ir = p.ir();
    let block = ir.blocks(region).first().copied().unwrap_or_else(|| ir.new_block(region, &[]));
    let last = ir.last_op(block);
    if last.is_none_or(|last| &*ir[last].name != "vector.yield") {
        let results = last.map(|last| ir[last].results.clone()).unwrap_or_default();
        let mut builder = Builder { ir, at: InsertPoint::End(block), range: state.range.clone() };
        builder.op(OpState::new("vector.yield").operands(results));
    }
    Ok(())
}

fn parse_contract(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let range = parse_leading_attributes(p, state)?;
    let operands = p.operands()?;
    p.optional_attr_dict(&mut state.attributes)?;
    parse_iterator_types(p, state, "vector.iterator_type", range)?;
    let (mut types, (), result) = (p.colon_types()?, p.expect("into")?, p.ty()?);
    types.push(result.clone());
    state.operands = p.resolve_all(&operands, &types)?;
    state.result_types.push(result);
    Ok(())
}

/// `%lhs, %rhs, %sum : vector, vector`. The right may be a scalar, and the sum may be left out.
fn parse_outer_product(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let operands = p.operands()?;
    p.optional_attr_dict(&mut state.attributes)?;
    let start = p.range().start;
    let left = p.colon_type()?;
    p.expect(",")?;
    let right = p.ty()?;
    let mut result = left.kind().clone();
    let TypeKind::Vector { shape, scalable, .. } = &mut result else {
        return Err(p.error_at(p.since(start), "expected a vector as the first type"));
    };
    if let TypeKind::Vector { shape: columns, scalable: flags, .. } = right.kind() {
        shape.extend(columns);
        scalable.extend(flags);
    }
    state.result_types.push(result.into());
    let types = [left, right, state.result_types[0].clone()];
    state.operands = p.resolve_all(&operands, &types[..operands.len().clamp(2, 3)])?;
    Ok(())
}
