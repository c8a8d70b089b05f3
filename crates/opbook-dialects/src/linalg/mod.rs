//! `linalg`.

mod body;
mod catalog;
mod named;
mod run;
mod syntax;

use opbook_ir::{AffineExpr, AffineMap, Attribute, DYNAMIC, OpRef, Result, Type, TypeKind};

use crate::Registry;
use crate::checks::{ensure, passes, takes, yields};

const NAMED: &str = "inputs* outputs*";
const GENERIC: &str = "inputs* outputs* indexing_maps iterator_types region";

pub(crate) fn register(r: &mut Registry) {
    syntax::register(r);
    named::register(r);
    r.verifier("linalg.generic", GENERIC, |op| verify_nest(op, &maps(op)?, loops(op)?));
    r.verifier("linalg.yield", "values*", verify_yield);
    r.verifier("linalg.index", "dim", verify_index);
    run::register(r);
}

/// The map of each operand.
fn maps<'a>(op: OpRef<'a>) -> Result<Vec<&'a AffineMap>> {
    let maps = op.attr("indexing_maps").and_then(Attribute::as_array);
    (maps.and_then(|maps| maps.iter().map(Attribute::as_affine_map).collect()))
        .ok_or_else(|| op.unchecked("the indexing maps are not known"))
}

/// The number of loops of a `linalg.generic`.
fn loops(op: OpRef<'_>) -> Result<usize> {
    (op.attr("iterator_types").and_then(Attribute::as_array).map(<[_]>::len))
        .ok_or_else(|| op.unchecked("the iterator types are not known"))
}

/// How far each loop runs: as far as the first dimension that its counter alone indexes.
fn loop_extents(maps: &[&AffineMap], shapes: &[Vec<i64>], loops: usize) -> Option<Vec<i64>> {
    let dimensions =
        || maps.iter().zip(shapes).flat_map(|(map, shape)| map.results.iter().zip(shape));
    let extent =
        |at| dimensions().find(|(index, _)| **index == AffineExpr::Dim(at)).map(|(_, &n)| n);
    (0..loops as u32).map(extent).collect()
}

fn verify_nest(op: OpRef<'_>, maps: &[&AffineMap], loops: usize) -> Result<()> {
    let types = op.ir.types(&op.operands);
    ensure!(
        op,
        maps.len() == types.len(),
        "has {} indexing maps for {} operands",
        maps.len(),
        types.len()
    );
    if types.iter().any(|ty| matches!(ty.kind(), TypeKind::Vector { .. } | TypeKind::Unknown)) {
        return Err(op.unchecked("C++ decides how this operand is indexed"));
    }
    let has_tensor = types.iter().any(|ty| matches!(ty.kind(), TypeKind::Tensor { .. }));
    let has_memref = types.iter().any(|ty| matches!(ty.kind(), TypeKind::MemRef { .. }));
    ensure!(
        op,
        about Type,
        has_tensor != has_memref || types.is_empty(),
        "needs either tensors or memrefs among its operands, and not both"
    );
    let shapes: Vec<_> = types.iter().map(|ty| ty.shape().unwrap_or_default().to_vec()).collect();
    for (at, (map, ty)) in maps.iter().zip(&types).enumerate() {
        ensure!(op, map.symbols == 0, "cannot have symbols in indexing map #{at}");
        ensure!(
            op,
            map.dims as usize == loops,
            "has {loops} loops, but indexing map #{at} has {} dimensions",
            map.dims
        );
        ensure!(
            op,
            map.results.len() == shapes[at].len(),
            "needs indexing map #{at} to have a result for each dimension of {ty}"
        );
    }
    let Some(extents) = loop_extents(maps, &shapes, loops) else {
        return Err(op.error("has a loop whose extent no operand decides"));
    };
    let elements: Vec<Type> = types.iter().map(|ty| ty.element_or_self().clone()).collect();
    takes(op, 0, ("its operands hold", &elements))?;
    let mut tensors = op.ir.types(op.values("outputs"));
    tensors.retain(|ty| matches!(ty.kind(), TypeKind::Tensor { .. }));
    passes(op, ("has results", &op.results), ("its output tensors are", &tensors))?;
    if extents.contains(&DYNAMIC) { Ok(()) } else { verify_bounds(op, maps, &shapes, &extents) }
}

/// As MLIR does, looks at the first and at the last iteration only.
fn verify_bounds(
    op: OpRef<'_>,
    maps: &[&AffineMap],
    shapes: &[Vec<i64>],
    extents: &[i64],
) -> Result<()> {
    let first = vec![0; extents.len()];
    let last: Vec<i64> = extents.iter().map(|extent| extent - 1).collect();
    for (at, (map, shape)) in maps.iter().zip(shapes).enumerate() {
        for (axis, (index, &extent)) in map.results.iter().zip(shape).enumerate() {
            if extent == DYNAMIC || extent == 0 {
                continue;
            }
            let Some((start, end)) = index.evaluate(&first, &[]).zip(index.evaluate(&last, &[]))
            else {
                return Err(op.unchecked("C++ checks that computed indices stay in bounds"));
            };
            let wanted = start.max(end).saturating_add(1);
            let place = format_args!("dimension {axis} of operand #{at}");
            ensure!(op, start.min(end) >= 0, "has a negative index in {place}");
            if matches!(index, AffineExpr::Dim(_)) {
                ensure!(op, wanted == extent, "needs {place} to be {wanted}, not {extent}");
            }
            ensure!(op, wanted <= extent, "needs {place} to be at least {wanted}, not {extent}");
        }
    }
    Ok(())
}

fn structured_parent<'a>(op: OpRef<'a>) -> Result<OpRef<'a>> {
    (op.parent().filter(|parent| parent.fits(GENERIC) || parent.fits(NAMED)))
        .ok_or_else(|| op.unchecked("C++ checks it against its parent"))
}

fn verify_yield(op: OpRef<'_>) -> Result<()> {
    let outputs = op.ir.types(structured_parent(op)?.values("outputs"));
    if outputs.iter().any(|ty| matches!(ty.kind(), TypeKind::Vector { .. })) {
        return Err(op.unchecked("C++ decides how a vector is indexed"));
    }
    let elements: Vec<Type> = outputs.iter().map(|ty| ty.element_or_self().clone()).collect();
    yields(op, ("the outputs hold", &elements))
}

fn verify_index(op: OpRef<'_>) -> Result<()> {
    let loops = loops(structured_parent(op)?)?;
    let asked = op.attr("dim").and_then(Attribute::as_i64);
    ensure!(
        op, about Parent, asked.is_none_or(|at| at < loops as i64),
        "asks for a loop beyond the {loops} of its parent"
    );
    Ok(())
}
