//! The verifiers of `memref`'s ops.

use opbook_ir::{AttrKind, Attribute, DYNAMIC, OpRef, Result, Type, TypeKind};

use crate::Registry;
use crate::checks::{
    agree, ensure, extents_agree, nothing_more, one_index_per_dimension,
    one_size_per_unknown_extent, referenced, shape_of, yields, yields_results,
};
use crate::slice::{self, Slice, known};

const VIEW: &str = "source offsets* sizes* strides* static_offsets static_sizes static_strides";

pub(super) fn register(r: &mut Registry) {
    let indexed = |op: OpRef<'_>| one_index_per_dimension(op, "memref");
    r.verifier("memref.alloc", "dynamicSizes* symbolOperands*", verify_allocation);
    r.verifier("memref.alloca", "dynamicSizes* symbolOperands*", verify_allocation);
    r.verifier("memref.load", "memref indices*", indexed);
    r.verifier("memref.store", "value memref indices*", indexed);
    r.verifier("memref.prefetch", "memref indices* ..", indexed);
    r.verifier("memref.dim", "source index", nothing_more);
    r.verifier("memref.cast", "source dest", verify_cast);
    r.verifier("memref.subview", VIEW, verify_subview);
    r.verifier("memref.reinterpret_cast", VIEW, verify_reinterpretation);
    r.verifier("memref.get_global", "name", verify_get_global);
    r.verifier("memref.alloca_scope", "bodyRegion", |op| {
        yields_results(op, "memref.alloca_scope.return")
    });
    r.verifier("memref.alloca_scope.return", "results*", nothing_more);
    r.verifier("memref.atomic_yield", "result", |op| {
        let Some(parent) = op.parent() else { return Ok(()) };
        yields(op, ("the memref holds", &op.ir.types(&parent.results)))
    });
    r.verifier("memref.collapse_shape", "src reassociation", |op| {
        slice::verify_regrouping(op, op.operand_type(0), op.result_type(0))?;
        plain_layouts(op)
    });
    r.verifier(
        "memref.expand_shape",
        "src reassociation output_shape* static_output_shape",
        |op| {
            slice::verify_expansion(op)?;
            plain_layouts(op)
        },
    );
}

fn layout(ty: &Type) -> Option<&Attribute> {
    if let TypeKind::MemRef { layout, .. } = ty.kind() { layout.as_ref() } else { None }
}

fn plain_layouts(op: OpRef<'_>) -> Result<()> {
    match layout(op.operand_type(0)).or(layout(op.result_type(0))) {
        Some(_) => Err(op.unchecked("C++ computes the result's layout")),
        None => same_space(op),
    }
}

fn same_space(op: OpRef<'_>) -> Result<()> {
    let [from, to] = [op.operand_type(0), op.result_type(0)].map(|ty| match ty.kind() {
        TypeKind::MemRef { memory_space, .. } => memory_space.as_ref(),
        _ => None,
    });
    ensure!(op, from == to, "cannot change the memory space");
    Ok(())
}

/// The strides and the offset of a ranked memref.
fn strided(op: OpRef<'_>, ty: &Type) -> Result<(Vec<i64>, i64)> {
    let shape = shape_of(op, ty)?;
    match layout(ty).map(Attribute::kind) {
        Some(AttrKind::Strided { strides, offset }) => Ok((strides.clone(), *offset)),
        None if !shape.contains(&0) => {
            let product =
                |inner: &[i64]| inner.iter().fold(1, |n, &m| known(n, i64::checked_mul, m));
            Ok(((1..=shape.len()).map(|axis| product(&shape[axis..])).collect(), 0))
        }
        _ => Err(op.unchecked(format_args!("C++ computes the strides of {ty}"))),
    }
}

fn verify_allocation(op: OpRef<'_>) -> Result<()> {
    let ty = op.result_type(0);
    one_size_per_unknown_extent(op, "dynamicSizes", ty)?;
    let wanted = match layout(ty).map(Attribute::kind) {
        None => 0,
        Some(AttrKind::AffineMap(map)) => map.symbols as usize,
        Some(AttrKind::Strided { strides, offset }) => {
            strides.iter().chain([offset]).filter(|&&n| n == DYNAMIC).count()
        }
        Some(_) => return Err(op.unchecked("C++ counts the layout's symbols")),
    };
    let given = op.values("symbolOperands").len();
    ensure!(op, given == wanted, "has {given} symbol operands, but {ty} needs {wanted}");
    Ok(())
}

fn verify_cast(op: OpRef<'_>) -> Result<()> {
    let (from, to) = (op.operand_type(0), op.result_type(0));
    slice::compatible(op, from, to)?;
    same_space(op)?;
    ensure!(op, from.shape().or(to.shape()).is_some(), "needs a rank on one side");
    if let (Some(shape), Some(_)) = (from.shape(), to.shape())
        && layout(from) != layout(to)
    {
        let (a, b) = (strided(op, from)?, strided(op, to)?);
        // The stride of a dimension with one element is never used.
        let fits = |axis: usize| {
            shape[axis] == 1
                || a.0.get(axis).zip(b.0.get(axis)).is_none_or(|(&a, &b)| extents_agree(a, b))
        };
        ensure!(
            op,
            extents_agree(a.1, b.1) && (0..shape.len()).all(fits),
            "cannot cast {from} to {to}: their layouts differ"
        );
    }
    Ok(())
}

fn verify_subview(op: OpRef<'_>) -> Result<()> {
    let (whole, part, slice) = (op.operand_type(0), op.result_type(0), Slice::of(op)?);
    slice.verify(op, whole, part)?;
    same_space(op)?;
    let ((strides, offset), stated) = (strided(op, whole)?, strided(op, part)?);
    let times = |a: i64, b: i64| if a == 0 || b == 0 { 0 } else { known(a, i64::checked_mul, b) };
    let moved = slice.offsets.iter().zip(&strides).map(|(&at, &stride)| times(at, stride));
    let offset = moved.fold(offset, |sum, step| known(sum, i64::checked_add, step));
    let strides: Vec<i64> =
        strides.iter().zip(&slice.strides).map(|(&a, &b)| times(a, b)).collect();
    let mut inferred = strides.iter();
    let kept = stated.0.iter().all(|stride| inferred.any(|other| other == stride));
    let layout = Attribute::from(AttrKind::Strided { strides, offset });
    ensure!(
        op,
        kept && stated.1 == offset,
        "gives the layout {layout}, which {part} does not have"
    );
    Ok(())
}

fn verify_reinterpretation(op: OpRef<'_>) -> Result<()> {
    let (result, slice) = (op.result_type(0), Slice::of(op)?);
    slice::same_elements(op, op.operand_type(0), result)?;
    same_space(op)?;
    let (strides, offset) = strided(op, result)?;
    for (noun, given, stated) in [
        ("sizes", &slice.sizes, shape_of(op, result)?),
        ("strides", &slice.strides, &strides),
        ("offset", &slice.offsets, &[offset]),
    ] {
        let fits = given.iter().zip(stated).all(|(&a, &b)| a == b || b == DYNAMIC);
        ensure!(
            op,
            fits && given.len() == stated.len(),
            "and its result type {result} differ in their {noun}"
        );
    }
    Ok(())
}

fn verify_get_global(op: OpRef<'_>) -> Result<()> {
    let global = referenced(op, "name", "memref.global")?;
    if let Some(ty) = global.attr("type").and_then(Attribute::as_type) {
        let stated = op.result_type(0);
        ensure!(op, agree(ty, stated), "has type {stated}, but the global has {ty}");
    }
    Ok(())
}
