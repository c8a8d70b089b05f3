//! Ops that combine elements position by position, with broadcasting.

use opbook_exec::Element::{F32, I32, I64};
use opbook_exec::{self as exec, Fault, Tensor};
use opbook_ir::Result;
use opbook_kernels::elementwise::{Comparison, FloatBinary as Float, IntegerBinary as Integer};
use opbook_kernels::{Undefined, layout};

use crate::tosa::node::{ALL_AXES, Node, Shape, Verified, show};
use crate::tosa::operator::Operator;
use crate::tosa::run::Run;
use crate::tosa::types::{FLOATS, I32_AND_FLOATS, INTEGERS, types};

/// An op whose operands and result have one element type.
macro_rules! binary {
    ($name:literal $(+ $attribute:literal)?, $types:expr, $compute:expr) => {
        Operator::new(
            $name,
            concat!("input1 input2" $(, ", ", $attribute)?),
            types!("input1 input2 output" => $types),
            |n| n.yields(broadcast(n, 2)?, ALL_AXES),
            $compute,
        )
    };
}

pub(super) const OPERATORS: &[Operator] = &[
    binary!("tosa.add", I32_AND_FLOATS, |run| either(run, Integer::Add, Float::Add)),
    binary!("tosa.sub", I32_AND_FLOATS, |run| either(run, Integer::Subtract, Float::Subtract)),
    binary!("tosa.intdiv", "i32", |run| integers(run, Integer::Divide)),
    binary!("tosa.pow", FLOATS, |run| floats(run, Float::Power)),
    binary!("tosa.maximum" + "nan_mode", I32_AND_FLOATS, |run| {
        either(run, Integer::Maximum, Float::Maximum(run.nan_mode()))
    })
    .bare_enums(),
    binary!("tosa.minimum" + "nan_mode", I32_AND_FLOATS, |run| {
        either(run, Integer::Minimum, Float::Minimum(run.nan_mode()))
    })
    .bare_enums(),
    binary!("tosa.bitwise_and", INTEGERS, |run| integers(run, Integer::And)),
    binary!("tosa.bitwise_or", INTEGERS, |run| integers(run, Integer::Or)),
    binary!("tosa.bitwise_xor", INTEGERS, |run| integers(run, Integer::Xor)),
    binary!("tosa.logical_and", "i1", |run| integers(run, Integer::And)),
    binary!("tosa.logical_or", "i1", |run| integers(run, Integer::Or)),
    binary!("tosa.logical_xor", "i1", |run| integers(run, Integer::Xor)),
    binary!("tosa.logical_left_shift", INTEGERS, |run| integers(run, Integer::ShiftLeft)),
    binary!("tosa.logical_right_shift", INTEGERS, |run| integers(run, Integer::ShiftRightLogical)),
    binary!("tosa.arithmetic_right_shift" + "round", INTEGERS, |run| {
        integers(run, Integer::ShiftRightArithmetic { round: run.flag("round") })
    }),
    comparison("tosa.equal", |run| compare(run, Comparison::Equal)),
    comparison("tosa.greater", |run| compare(run, Comparison::Greater)),
    comparison("tosa.greater_equal", |run| compare(run, Comparison::GreaterOrEqual)),
    Operator::new(
        "tosa.mul",
        "input1 input2 shift",
        types!(["input1 input2", "output"] =>
            [INTEGERS, "i32"], ["f16", "f16"], ["bf16", "bf16"], ["f32", "f32"]),
        multiply_rules,
        multiply,
    ),
    Operator::new(
        "tosa.select",
        "input1 input2 input3",
        types!("input2 input3 output" => "i1 i8 i16 i32 f16 bf16 f32"),
        |n| n.keeps_element([1, 2]).and_then(|()| n.yields(broadcast(n, 3)?, ALL_AXES)),
        select,
    ),
];

const fn comparison(name: &'static str, compute: fn(&Run<'_>) -> exec::Result<Tensor>) -> Operator {
    let types = types!("input1 input2" => I32_AND_FLOATS);
    Operator::new(name, "input1 input2", types, |n| n.yields(broadcast(n, 2)?, ALL_AXES), compute)
}

/// The shape that the first `count` operands are repeated to.
fn broadcast(n: &Node<'_>, count: usize) -> Result<Shape> {
    let shapes: Vec<_> = (0..count).map(|operand| n.shape(operand)).collect();
    let mut ranked = shapes.iter().flatten();
    let Some(mut joint) = ranked.next().cloned() else { return Ok(None) };
    for shape in ranked {
        let (a, b) = (joint.len(), shape.len());
        n.check(a == b, format_args!("needs operands of one rank, but has {a} and {b}"))?;
        let each = joint.iter().zip(shape).map(|(&a, &b)| match (a, b) {
            (Some(1), other) | (other, Some(1)) | (None, other) | (other, None) => Some(other),
            _ => (a == b).then_some(a),
        });
        let clash =
            || n.op.error(format_args!("cannot broadcast {} with {}", show(&joint), show(shape)));
        joint = each.collect::<Option<_>>().ok_or_else(clash)?;
    }
    if shapes.contains(&None) {
        // An unranked operand may stretch any axis of extent 1.
        joint.iter_mut().for_each(|extent| *extent = extent.filter(|&extent| extent != 1));
    }
    Ok(Some(joint))
}

fn multiply_rules(n: &Node<'_>) -> Result<Shape> {
    let ([a, b], result) = ([n.element(0), n.element(1)], n.result_element());
    if let Some((width, _)) = result.as_integer() {
        n.check(
            a == b && a.as_integer().is_some_and(|(own, _)| own <= width),
            format_args!("cannot multiply {a} by {b} into {result}"),
        )?;
    } else {
        n.keeps_element([0, 1])?;
        let shift = n.number(2).unwrap_or(0.0);
        n.check(shift == 0.0, format_args!("needs a shift of 0 for floats, but has {shift}"))?;
    }
    n.yields(broadcast(n, 2)?, Verified::Rank)
}

fn multiply(run: &Run<'_>) -> exec::Result<Tensor> {
    let (element, shift) = (run.inputs[0].element(), run.inputs[2].integer(0));
    let (greatest, allowed) = if element == I32 { (63, "from 0 to 63") } else { (0, "0") };
    if !(0..=greatest).contains(&shift) {
        return Err(format!(
            "has no defined result: the shift is {shift}, but {element} needs {allowed}"
        )
        .into());
    }
    either(run, Integer::Multiply { shift: shift as u32 }, Float::Multiply)
}

fn either(run: &Run<'_>, integer: Integer, float: Float) -> exec::Result<Tensor> {
    if run.is_float() { floats(run, float) } else { integers(run, integer) }
}

fn integers(run: &Run<'_>, function: Integer) -> exec::Result<Tensor> {
    let (element, wide) = (run.inputs[0].element(), run.working_element());
    let (a, b, mut out) = (run.wide(0, wide)?, run.wide(1, wide)?, run.to_overwrite(wide)?);
    let [left, right] = &[0, 1].map(|operand| run.broadcast(operand));
    let done = match wide {
        I64 => function.run_64((a.values(), left), (b.values(), right), out.values_mut()),
        _ => function.run(element, (a.values(), left), (b.values(), right), out.values_mut()),
    };
    done.map_err(|at| {
        undefined(run, &out, at, |a, b| match function {
            Integer::Add => format!("{a} + {b} overflows {element}"),
            Integer::Subtract => format!("{a} - {b} overflows {element}"),
            Integer::Multiply { shift } => {
                format!("{a} * {b} with shift {shift} overflows {element}")
            }
            Integer::Divide => format!("{a} / {b} has no value in {element}"),
            _ => format!("{a} is shifted by {b}, which is outside 0 to {}", element.width() - 1),
        })
    })?;
    run.finish(out)
}

fn floats(run: &Run<'_>, function: Float) -> exec::Result<Tensor> {
    let (a, b, mut out) = (run.wide(0, F32)?, run.wide(1, F32)?, run.to_overwrite(F32)?);
    let views = [0, 1].map(|operand| run.broadcast(operand));
    let done = function.run((a.values(), &views[0]), (b.values(), &views[1]), out.values_mut());
    done.map_err(|at| {
        undefined(run, &out, at, |a, b| format!("TOSA has no {a} to the power {b}"))
    })?;
    run.finish(out)
}

/// `why` is given the two values that meet at the element.
fn undefined(
    run: &Run<'_>,
    out: &Tensor,
    at: Undefined,
    why: impl Fn(String, String) -> String,
) -> Fault {
    let [a, b] =
        [0, 1].map(|operand| run.inputs[operand].show(run.broadcast(operand).source(at.0)));
    run.undefined(out, at, why(a, b))
}

fn compare(run: &Run<'_>, test: Comparison) -> exec::Result<Tensor> {
    let wide = run.working_element();
    let (a, b, mut out) = (run.wide(0, wide)?, run.wide(1, wide)?, run.output()?);
    let [left, right] = &[0, 1].map(|operand| run.broadcast(operand));
    match wide {
        F32 => test.run::<f32>((a.values(), left), (b.values(), right), out.bytes_mut()),
        I64 => test.run::<i64>((a.values(), left), (b.values(), right), out.bytes_mut()),
        _ => test.run::<i32>((a.values(), left), (b.values(), right), out.bytes_mut()),
    }
    Ok(out)
}

fn select(run: &Run<'_>) -> exec::Result<Tensor> {
    let (views, mut out) = ([0, 1, 2].map(|operand| run.broadcast(operand)), run.output()?);
    let [condition, yes, no] = [0, 1, 2].map(|i| (run.inputs[i].bytes(), &views[i]));
    layout::select(out.element().size(), condition, [yes, no], out.bytes_mut());
    Ok(out)
}
