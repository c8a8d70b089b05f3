//! Ops that combine the elements along one axis.

use opbook_exec::Element::{F32, I32, I64};
use opbook_exec::{self as exec, Tensor};
use opbook_ir::Result;
use opbook_kernels::reduce::{Along, Reduction};

use crate::tosa::node::{ALL_AXES, Node, Shape};
use crate::tosa::operator::Operator;
use crate::tosa::run::Run;
use crate::tosa::types::{FLOATS, I32_AND_FLOATS, INTEGERS_AND_FLOATS, ORDERED, types};

macro_rules! reduction {
    ($name:literal $(+ $attribute:literal)?, $types:expr, $compute:expr) => {
        Operator::new(
            $name,
            concat!("input, axis" $(, " ", $attribute)?),
            types!("input output" => $types),
            rules,
            $compute,
        )
    };
}

pub(super) const OPERATORS: &[Operator] = &[
    reduction!("tosa.reduce_sum", I32_AND_FLOATS, |run| reduce(run, Reduction::Sum)),
    reduction!("tosa.reduce_product", FLOATS, |run| reduce(run, Reduction::Product)),
    reduction!("tosa.reduce_max" + "nan_mode", INTEGERS_AND_FLOATS, maximum).bare_enums(),
    reduction!("tosa.reduce_min" + "nan_mode", INTEGERS_AND_FLOATS, minimum).bare_enums(),
    reduction!("tosa.reduce_any", "i1", maximum),
    reduction!("tosa.reduce_all", "i1", minimum),
    Operator::new(
        "tosa.argmax",
        "input, axis nan_mode",
        types!(["input", "output"] => [ORDERED, "i32"]),
        argmax_rules,
        argmax,
    )
    .bare_enums(),
];

fn rules(n: &Node<'_>) -> Result<Shape> {
    n.keeps_element([0])?;
    let mut shape = n.shape(0).or_else(|| Some(vec![None; n.declared()?.len()]));
    let axis = n.axis(&shape)?;
    shape.iter_mut().for_each(|shape| shape[axis] = Some(1));
    n.yields(shape, ALL_AXES)
}

fn argmax_rules(n: &Node<'_>) -> Result<Shape> {
    let result = n.op.result_type(0).element_or_self();
    n.check(result.as_integer().is_some(), format_args!("gives integers, but declares {result}"))?;
    let Some(mut shape) = n.shape(0) else { return Ok(None) };
    shape.remove(n.axis(&n.shape(0))?);
    n.yields(Some(shape), ALL_AXES)
}

fn along(run: &Run<'_>) -> exec::Result<Along> {
    let (shape, axis) = (run.inputs[0].shape(), run.axis(&run.shape(0))?);
    Ok(Along { length: shape[axis], inner: shape[axis + 1..].iter().product() })
}

fn maximum(run: &Run<'_>) -> exec::Result<Tensor> {
    reduce(run, Reduction::Maximum(run.nan_mode()))
}

fn minimum(run: &Run<'_>) -> exec::Result<Tensor> {
    reduce(run, Reduction::Minimum(run.nan_mode()))
}

fn reduce(run: &Run<'_>, how: Reduction) -> exec::Result<Tensor> {
    let (along, wide) = (along(run)?, run.working_element());
    let (input, mut out) = (run.wide(0, wide)?, run.scratch(wide)?);
    let done = match wide {
        F32 => along.floats(how, input.values(), out.values_mut()),
        I64 => along.integers::<i64>(how, input.values(), out.values_mut()),
        _ => along.integers::<i32>(how, input.values(), out.values_mut()),
    };
    done.map_err(|at| {
        let first = at.0 / along.inner * along.length * along.inner + at.0 % along.inner;
        let terms = (0..along.length).map(|i| i128::from(input.integer(first + i * along.inner)));
        let mut sums = terms.scan(0, |sum, term| Some((std::mem::replace(sum, *sum + term), term)));
        let half = 1_i128 << (wide.width() - 1);
        let (sum, term) =
            sums.find(|(sum, term)| !(-half..half).contains(&(sum + term))).unwrap_or_default();
        run.undefined(&out, at, format_args!("the partial sum {sum} + {term} overflows {wide}"))
    })?;
    run.finish(out)
}

fn argmax(run: &Run<'_>) -> exec::Result<Tensor> {
    let (along, nan, wide) = (along(run)?, run.nan_mode(), run.working_element());
    let (input, mut out) = (run.wide(0, wide)?, run.scratch(I32)?);
    let done = match wide {
        F32 => along.position_of_maximum::<f32>(nan, input.values(), out.values_mut()),
        I64 => along.position_of_maximum::<i64>(nan, input.values(), out.values_mut()),
        _ => along.position_of_maximum::<i32>(nan, input.values(), out.values_mut()),
    };
    done.map_err(|at| run.undefined(&out, at, "the position overflows i32"))?;
    run.finish(out)
}
