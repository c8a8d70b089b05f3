//! Slices and regroupings of shapes, which `tensor` and `memref` check alike.

use opbook_ir::{Attribute, DYNAMIC, OpRef, Result, Type};

use crate::checks::{agree, ensure, extents_agree, shape_of};
use crate::index_list;

/// The lists of an op that selects a slice; an entry that is a value is [`DYNAMIC`].
pub(crate) struct Slice {
    pub(crate) offsets: Vec<i64>,
    pub(crate) sizes: Vec<i64>,
    pub(crate) strides: Vec<i64>,
}

/// Arithmetic in which an unknown, or an overflow, makes the result unknown.
pub(crate) fn known(a: i64, combine: fn(i64, i64) -> Option<i64>, b: i64) -> i64 {
    combine(a, b).filter(|_| a != DYNAMIC && b != DYNAMIC).unwrap_or(DYNAMIC)
}

impl Slice {
    pub(crate) fn of(op: OpRef<'_>) -> Result<Slice> {
        let offsets = index_list::verified(op, "offsets", "static_offsets")?;
        let sizes = index_list::verified(op, "sizes", "static_sizes")?;
        let strides = index_list::verified(op, "strides", "static_strides")?;
        let is_valid = |&n: &i64| n >= 0 || n == DYNAMIC;
        ensure!(op, offsets.iter().all(is_valid), "has a negative offset");
        ensure!(op, sizes.iter().all(is_valid), "has a negative size");
        Ok(Slice { offsets, sizes, strides })
    }

    /// Requires the slice to lie in `whole`, and `part` to be its type, less some extents of 1.
    pub(crate) fn verify(&self, op: OpRef<'_>, whole: &Type, part: &Type) -> Result<()> {
        let shape = shape_of(op, whole)?;
        for (noun, list) in
            [("offsets", &self.offsets), ("sizes", &self.sizes), ("strides", &self.strides)]
        {
            let (given, rank) = (list.len(), shape.len());
            ensure!(op, given == rank, "has {given} {noun}, but {whole} has rank {rank}");
        }
        same_elements(op, whole, part)?;
        let mut kept = shape_of(op, part)?.iter().peekable();
        let fits = self.sizes.iter().all(|size| kept.next_if_eq(&size).is_some() || *size == 1);
        let sizes = Type::tensor(&self.sizes[..], Type::index()).to_string();
        let sizes = sizes["tensor<".len()..].trim_end_matches("index>").trim_end_matches('x');
        ensure!(
            op,
            fits && kept.next().is_none(),
            "selects {sizes} elements, which {part} does not hold"
        );
        for (axis, &extent) in shape.iter().enumerate().filter(|(_, extent)| **extent != DYNAMIC) {
            let (first, size) = (self.offsets[axis], self.sizes[axis]);
            let span =
                known(known(size, i64::checked_sub, 1), i64::checked_mul, self.strides[axis]);
            let last = known(first, i64::checked_add, span);
            ensure!(
                op,
                size == 0 || first.max(last) < extent,
                "runs past the end of dimension {axis} of {whole}"
            );
        }
        Ok(())
    }
}

pub(crate) fn same_elements(op: OpRef<'_>, a: &Type, b: &Type) -> Result<()> {
    let same = agree(a.element_or_self(), b.element_or_self());
    ensure!(op, same, "needs one element type in {a} and {b}");
    Ok(())
}

/// Requires two types to have one element type, and shapes that may be equal at run time.
pub(crate) fn compatible(op: OpRef<'_>, a: &Type, b: &Type) -> Result<()> {
    let fits = a.shape().zip(b.shape()).is_none_or(|(a, b)| {
        a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| extents_agree(a, b))
    });
    ensure!(op, fits, "cannot cast {a} to {b}: their shapes differ");
    same_elements(op, a, b)
}

/// The groups in an op's `reassociation`.
pub(crate) fn groups(op: OpRef<'_>) -> Result<Vec<Vec<i64>>> {
    let groups = op.attr("reassociation").and_then(Attribute::as_array);
    (groups.and_then(|groups| groups.iter().map(Attribute::as_ints).collect()))
        .ok_or_else(|| op.unchecked("the reassociation is not known"))
}

/// Requires each dimension of `merged` to be the product of its group in `split`.
pub(crate) fn verify_regrouping(op: OpRef<'_>, split: &Type, merged: &Type) -> Result<()> {
    let (groups, many, few) = (groups(op)?, shape_of(op, split)?, shape_of(op, merged)?);
    same_elements(op, split, merged)?;
    ensure!(op, groups.len() == few.len(), "has {} groups for {merged}", groups.len());
    if few.is_empty() {
        ensure!(op, many.iter().all(|&extent| extent == 1), "cannot fit {split} into rank 0");
        return Ok(());
    }
    let in_order = groups.iter().flatten().copied().eq(0..many.len() as i64);
    ensure!(op, in_order, "must list each dimension of {split} once, in order");
    for (axis, (group, &extent)) in groups.iter().zip(few).enumerate() {
        let product = group.iter().fold(1, |n, &at| known(n, i64::checked_mul, many[at as usize]));
        ensure!(
            op,
            product == extent,
            "makes dimension {axis} of {merged} from a group of another size"
        );
    }
    Ok(())
}

/// [`verify_regrouping`] for an op that also states the extents that it makes.
pub(crate) fn verify_expansion(op: OpRef<'_>) -> Result<()> {
    let (stated, result) =
        (index_list::verified(op, "output_shape", "static_output_shape")?, op.result_type(0));
    let shape = shape_of(op, result)?;
    ensure!(op, stated.len() == shape.len(), "states {} extents for {result}", stated.len());
    verify_regrouping(op, result, op.operand_type(0))?;
    if stated.iter().zip(shape).any(|(&a, &b)| b != DYNAMIC && a != b) {
        return Err(op.unchecked("the stated extents differ from the result's"));
    }
    Ok(())
}
