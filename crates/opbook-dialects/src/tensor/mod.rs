//! `tensor`.

mod run;
mod simplify;

use opbook_ir::{DYNAMIC, NativeOp, OpRef, Result, Type};

pub(crate) use self::run::{extents, for_each_index, position};
use crate::checks::{
    ensure, extents_agree, nothing_more, one_index_per_dimension, one_size_per_unknown_extent,
    shape_of, takes, terminator, yields,
};
use crate::slice::{self, Slice, known};
use crate::{Registry, index_list};

const EXTRACT_SLICE: &str =
    "source offsets* sizes* strides* static_offsets static_sizes static_strides";
const INSERT_SLICE: &str =
    "source dest offsets* sizes* strides* static_offsets static_sizes static_strides";

/// The names that MLIR's printer gives to results.
const NAMES: [(&str, &str); 17] = [
    ("tensor.cast", "cast"),
    ("tensor.collapse_shape", "collapsed"),
    ("tensor.concat", "concat"),
    ("tensor.dim", "dim"),
    ("tensor.expand_shape", "expanded"),
    ("tensor.extract", "extracted"),
    ("tensor.extract_slice", "extracted_slice"),
    ("tensor.from_elements", "from_elements"),
    ("tensor.gather", "gather"),
    ("tensor.generate", "generated"),
    ("tensor.insert", "inserted"),
    ("tensor.insert_slice", "inserted_slice"),
    ("tensor.pad", "padded"),
    ("tensor.rank", "rank"),
    ("tensor.reshape", "reshape"),
    ("tensor.scatter", "scatter"),
    ("tensor.splat", "splat"),
];

pub(crate) fn register(r: &mut Registry) {
    r.verifier("tensor.empty", "dynamicSizes*", verify_sizes);
    r.verifier("tensor.splat", "input dynamicSizes*", verify_sizes);
    r.verifier("tensor.generate", "dynamicExtents* body", |op| {
        one_size_per_unknown_extent(op, "dynamicExtents", op.result_type(0))?;
        verify_element_region(op)
    });
    r.verifier("tensor.pad", "source low* high* static_low static_high region", verify_pad);
    r.verifier("tensor.yield", "value", nothing_more);
    r.verifier("tensor.dim", "source index", nothing_more);
    r.verifier("tensor.extract", "tensor indices*", |op| one_index_per_dimension(op, "tensor"));
    r.verifier("tensor.insert", "scalar dest indices*", |op| one_index_per_dimension(op, "dest"));
    r.verifier("tensor.extract_slice", EXTRACT_SLICE, |op| {
        Slice::of(op)?.verify(op, op.operand_type(0), op.result_type(0))
    });
    r.verifier("tensor.insert_slice", INSERT_SLICE, verify_insertion);
    r.verifier("tensor.parallel_insert_slice", INSERT_SLICE, |op| {
        verify_insertion(op)?;
        Err(op.unchecked("C++ checks its parent"))
    });
    r.verifier("tensor.cast", "source dest", |op| {
        slice::compatible(op, op.operand_type(0), op.result_type(0))
    });
    r.verifier("tensor.collapse_shape", "src reassociation", |op| {
        slice::verify_regrouping(op, op.operand_type(0), op.result_type(0))
    });
    let expansion = "src reassociation output_shape* static_output_shape";
    r.verifier("tensor.expand_shape", expansion, slice::verify_expansion);
    r.verifier("tensor.concat", "dim inputs*", verify_concat);
    r.verifier("tensor.reshape", "source shape", verify_reshape);
    for (name, _) in NAMES {
        r.natives.op(NativeOp::new(name, "..").result_name(|op| {
            NAMES.iter().find(|(name, _)| **name == *op.name).map(|(_, result)| (*result).into())
        }));
    }
    run::register(r);
    simplify::register(r);
}

fn verify_sizes(op: OpRef<'_>) -> Result<()> {
    one_size_per_unknown_extent(op, "dynamicSizes", op.result_type(0))
}

fn verify_insertion(op: OpRef<'_>) -> Result<()> {
    Slice::of(op)?.verify(op, op.operand_type(1), op.operand_type(0))
}

/// Requires the region to take the indices of an element of the result, and to yield that element.
fn verify_element_region(op: OpRef<'_>) -> Result<()> {
    let result = op.result_type(0);
    let indices = vec![Type::index(); shape_of(op, result)?.len()];
    takes(op, 0, ("it must take", &indices))?;
    let Some(end) = op.body(0).and_then(|block| terminator(op, block)) else { return Ok(()) };
    let element = [result.element_or_self().clone()];
    yields(end, ("the tensor holds", &element))
}

/// The extents after padding, where the lists decide them.
fn padded(source: &[i64], low: &[i64], high: &[i64]) -> Vec<i64> {
    let add = |a, b| known(a, i64::checked_add, b);
    source.iter().zip(low).zip(high).map(|((&n, &low), &high)| add(add(n, low), high)).collect()
}

fn verify_pad(op: OpRef<'_>) -> Result<()> {
    let (source, result) = (op.operand_type(0), op.result_type(0));
    let (shape, stated) = (shape_of(op, source)?, shape_of(op, result)?);
    let low = index_list::verified(op, "low", "static_low")?;
    let high = index_list::verified(op, "high", "static_high")?;
    let ranks = [low.len(), high.len(), stated.len()];
    ensure!(
        op,
        ranks == [shape.len(); 3],
        "needs a low and a high amount for each dimension of {source}, and a result of that rank"
    );
    let inferred = padded(shape, &low, &high);
    ensure!(
        op,
        inferred.iter().zip(stated).all(|(&a, &b)| a == b || a == DYNAMIC),
        "specified type '{result}' does not match the inferred type '{}'",
        Type::tensor(&inferred[..], source.element_or_self().clone())
    );
    verify_element_region(op)
}

fn verify_concat(op: OpRef<'_>) -> Result<()> {
    ensure!(op, !op.operands.is_empty(), "needs at least one input");
    let result = op.result_type(0);
    let (shape, mut total) = (shape_of(op, result)?, 0);
    let axis = op.attr("dim").and_then(|dim| dim.as_i64()).unwrap_or(0) as usize;
    ensure!(op, axis < shape.len(), "joins along a dimension that {result} lacks");
    for input in op.ir.types(&op.operands) {
        slice::same_elements(op, &input, result)?;
        let own = shape_of(op, &input)?;
        let fits = |at: usize| at == axis || extents_agree(own[at], shape[at]);
        ensure!(
            op,
            own.len() == shape.len() && (0..own.len()).all(fits),
            "cannot make {result} from {input}"
        );
        total = known(total, i64::checked_add, own[axis]);
    }
    ensure!(
        op,
        extents_agree(total, shape[axis]),
        "joins {total} slices, which {result} does not have"
    );
    Ok(())
}

fn verify_reshape(op: OpRef<'_>) -> Result<()> {
    let (source, result) = (op.operand_type(0), op.result_type(0));
    slice::same_elements(op, source, result)?;
    let counts = source.element_count().zip(result.element_count());
    ensure!(op, counts.is_none_or(|(a, b)| a == b), "cannot make {result} from {source}");
    let (length, rank) = (shape_of(op, op.operand_type(1))?, result.shape().map(<[i64]>::len));
    ensure!(
        op,
        rank.is_none_or(|rank| length == [rank as i64]),
        "needs a shape with an entry for each dimension of {result}"
    );
    Ok(())
}
