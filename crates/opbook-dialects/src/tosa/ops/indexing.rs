//! Picking and replacing rows by their numbers.

use opbook_exec::{self as exec, Fault, Tensor};
use opbook_ir::Result;
use opbook_kernels::{Undefined, layout};

use crate::tosa::node::{ALL_AXES, Node, Shape};
use crate::tosa::operator::Operator;
use crate::tosa::run::Run;
use crate::tosa::types::{MOVABLE, types};

/// Booleans are not in the tables of TOSA 1.0.2, but Arm's tests of TOSA 1.0 have them.
const ROWS: &str = MOVABLE;

pub(super) const OPERATORS: &[Operator] = &[
    Operator::new(
        "tosa.gather",
        "values indices",
        types!(["values output", "indices"] => [ROWS, "i32"]),
        gather_rules,
        gather,
    ),
    Operator::new(
        "tosa.scatter",
        "values_in indices input",
        types!(["values_in input values_out", "indices"] => [ROWS, "i32"]),
        scatter_rules,
        scatter,
    ),
];

fn gather_rules(n: &Node<'_>) -> Result<Shape> {
    n.keeps_element([0])?;
    let (values, indices) = (n.extents::<3>(0)?, n.extents::<2>(1)?);
    let batch = n.common("batch size", &[values[0], indices[0]], true)?;
    n.yields(Some(vec![batch, indices[1], values[2]]), ALL_AXES)
}

fn scatter_rules(n: &Node<'_>) -> Result<Shape> {
    n.keeps_element([0, 2])?;
    let (values, indices, input) = (n.extents::<3>(0)?, n.extents::<2>(1)?, n.extents::<3>(2)?);
    let batch = n.common("batch size", &[values[0], indices[0], input[0]], true)?;
    let length = n.common("row length", &[values[2], input[2]], true)?;
    let new = n.common("number of new rows", &[indices[1], input[1]], true)?;
    if let (Some(old), Some(new)) = (values[1].or_else(|| *n.declared()?.get(1)?), new) {
        n.check(new <= old, format_args!("cannot replace {new} of {old} rows"))?;
    }
    n.yields(Some(vec![batch, values[1], length]), ALL_AXES)
}

/// The row numbers. One that needs more than 32 bits is out of range, as -1 is.
fn indices(run: &Run<'_>) -> Vec<i32> {
    run.inputs[1].integers().into_iter().map(|index| index.try_into().unwrap_or(-1)).collect()
}

fn gather(run: &Run<'_>) -> exec::Result<Tensor> {
    let (values, mut out) = (run.inputs[0], run.output()?);
    let (indices, row) = (&indices(run), run.extents[2] * values.element().size());
    let done = layout::gather(values.bytes(), indices, run.extents[0], row, out.bytes_mut());
    done.map_err(|at| bad_index(run, at))?;
    Ok(out)
}

fn scatter(run: &Run<'_>) -> exec::Result<Tensor> {
    let (input, mut out) = (run.inputs[2], run.inputs[0].clone().unshared(run.budget)?);
    let (indices, row) = (&indices(run), run.extents[2] * input.element().size());
    let done = layout::scatter(input.bytes(), indices, run.extents[0], row, out.bytes_mut());
    done.map_err(|at| bad_index(run, at))?;
    Ok(out)
}

fn bad_index(run: &Run<'_>, at: Undefined) -> Fault {
    let (indices, last) = (run.inputs[1], run.inputs[0].shape()[1] as i64 - 1);
    let index = indices.integer(at.0);
    let why = if (0..=last).contains(&index) {
        "comes twice".into()
    } else {
        format!("is outside 0 to {last}")
    };
    run.undefined(indices, at, format_args!("the index {index} {why}"))
}
