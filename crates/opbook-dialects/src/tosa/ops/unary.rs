//! Functions of one element.

use opbook_exec::Element::{F32, I8, I16, I64};
use opbook_exec::{self as exec, Tensor};
use opbook_ir::{Attribute, Result};
use opbook_kernels::elementwise::{self, FloatUnary as Float, IntegerUnary as Integer};

use crate::tosa::node::{ALL_AXES, Node, Shape, agree, number};
use crate::tosa::operator::Operator;
use crate::tosa::run::Run;
use crate::tosa::types::{
    FLOATS, I32_AND_FLOATS, INTEGERS, INTEGERS_AND_FLOATS, is_unsigned, types,
};

/// An op that keeps the shape and element type of its one operand.
macro_rules! unary {
    ($name:literal($input:literal), $types:expr, $compute:expr) => {
        Operator::new($name, $input, types!(concat!($input, " output") => $types), same_shape, $compute)
    };
}

pub(super) const OPERATORS: &[Operator] = &[
    unary!("tosa.abs"("input1"), I32_AND_FLOATS, |run| either(
        run,
        Integer::Absolute,
        Float::Absolute
    )),
    unary!("tosa.bitwise_not"("input1"), INTEGERS, |run| integers(run, Integer::Not)),
    unary!("tosa.logical_not"("input1"), "i1", |run| integers(run, Integer::Not)),
    unary!("tosa.clz"("input1"), "i32", |run| integers(run, Integer::LeadingZeros)),
    unary!("tosa.ceil"("input1"), FLOATS, |run| floats(run, Float::Ceiling)),
    unary!("tosa.floor"("input1"), FLOATS, |run| floats(run, Float::Floor)),
    unary!("tosa.reciprocal"("input1"), FLOATS, |run| floats(run, Float::Reciprocal)),
    unary!("tosa.rsqrt"("input1"), FLOATS, |run| floats(run, Float::ReciprocalRoot)),
    unary!("tosa.exp"("input1"), FLOATS, |run| floats(run, Float::Exponential)),
    unary!("tosa.log"("input1"), FLOATS, |run| floats(run, Float::Logarithm)),
    unary!("tosa.sin"("input1"), FLOATS, |run| floats(run, Float::Sine)),
    unary!("tosa.cos"("input1"), FLOATS, |run| floats(run, Float::Cosine)),
    unary!("tosa.sigmoid"("input"), FLOATS, |run| floats(run, Float::Sigmoid)),
    unary!("tosa.tanh"("input"), FLOATS, |run| floats(run, Float::Tanh)),
    unary!("tosa.erf"("input"), FLOATS, |run| floats(run, Float::Erf)),
    Operator::new(
        "tosa.negate",
        "input1 input1_zp output_zp",
        types!("input1 output" => INTEGERS_AND_FLOATS),
        negate_rules,
        |run| {
            let [input_zp, output_zp] = [1, 2].map(|operand| run.inputs[operand].float(0) as i32);
            either(run, Integer::Negate { input_zp, output_zp }, Float::Negate)
        },
    ),
    Operator::new(
        "tosa.clamp",
        "input, min_val max_val nan_mode",
        types!("input output" => "i8 i16 f16 bf16 f32"),
        clamp_rules,
        clamp,
    )
    .bare_enums(),
    Operator::new(
        "tosa.cast",
        "input",
        types!(["input", "output"] =>
            ["i1", INTEGERS],
            ["i8", "i1 i16 i32 f16 bf16 f32"],
            ["i16", "i1 i8 i32 f16 bf16 f32"],
            ["i32", "i1 i8 i16 f16 bf16 f32"],
            ["f8E4M3FN f8E5M2", FLOATS],
            ["f16 bf16", "i8 i16 i32 f8E4M3FN f8E5M2 f32"],
            ["f32", "i8 i16 i32 f8E4M3FN f8E5M2 f16 bf16"]),
        same_shape,
        |run| run.finish(run.inputs[0].clone()),
    ),
    Operator::new(
        "tosa.table",
        "input1 table",
        types!(["input1 table", "output"] => ["i8", "i8"], ["i16", "i32"]),
        table_rules,
        table,
    ),
];

fn same_shape(n: &Node<'_>) -> Result<Shape> {
    n.yields(n.shape(0), ALL_AXES)
}

fn either(run: &Run<'_>, integer: Integer, float: Float) -> exec::Result<Tensor> {
    if run.is_float() { floats(run, float) } else { integers(run, integer) }
}

fn integers(run: &Run<'_>, function: Integer) -> exec::Result<Tensor> {
    let wide = run.working_element();
    let (input, mut out) = (run.wide(0, wide)?, run.scratch(wide)?);
    let done = match wide {
        I64 => function.run_64(input.values(), out.values_mut()),
        _ => function.run(run.inputs[0].element(), input.values(), out.values_mut()),
    };
    done.map_err(|at| {
        run.undefined(&input, at, format_args!("negating {} overflows {wide}", input.show(at.0)))
    })?;
    run.finish(out)
}

fn floats(run: &Run<'_>, function: Float) -> exec::Result<Tensor> {
    let mut out = run.scratch(F32)?;
    function.run(run.wide(0, F32)?.values(), out.values_mut());
    run.finish(out)
}

fn negate_rules(n: &Node<'_>) -> Result<Shape> {
    n.keeps_element([0])?;
    n.zero_point(1, &n.element(0))?;
    n.zero_point(2, &n.result_element())?;
    same_shape(n)
}

pub(in crate::tosa) fn bounds(n: &Node<'_>) -> [f64; 2] {
    ["min_val", "max_val"].map(|name| n.op.attr(name).and_then(number).unwrap_or(0.0))
}

fn clamp_rules(n: &Node<'_>) -> Result<Shape> {
    let element = n.element(0);
    for name in ["min_val", "max_val"] {
        let Some(ty) = n.op.attr(name).and_then(Attribute::ty) else { continue };
        let quantized = n.op.operand_type(0).element_or_self().as_dialect().is_some();
        let fits =
            *ty == element || quantized && is_unsigned(ty) && ty.bit_width() == element.bit_width();
        n.check(fits, format_args!("needs {element} for `{name}`, but has {ty}"))?;
    }
    let [least, greatest] = bounds(n);
    n.check(
        least <= greatest,
        format_args!("needs bounds in order, but has {least} and {greatest}"),
    )?;
    same_shape(n)
}

fn clamp(run: &Run<'_>) -> exec::Result<Tensor> {
    let ([least, greatest], input) = (bounds(run), run.inputs[0]);
    let mut out = run.to_overwrite(if run.is_float() { F32 } else { run.output_element()? })?;
    match input.element() {
        I8 => elementwise::clamp(input.values(), least as i8, greatest as i8, out.values_mut()),
        I16 => elementwise::clamp(input.values(), least as i16, greatest as i16, out.values_mut()),
        _ => {
            let (input, nan) = (run.wide(0, F32)?, run.nan_mode());
            elementwise::clamp_floats(
                input.values(),
                least as f32,
                greatest as f32,
                nan,
                out.values_mut(),
            );
        }
    }
    run.finish(out)
}

fn table_rules(n: &Node<'_>) -> Result<Shape> {
    let ([length], element) = (n.extents(1)?, n.element(0));
    let wanted = if element.is_int(8) { 256 } else { 513 };
    n.demand(
        agree(length, Some(wanted)),
        format_args!("needs {wanted} entries for {element}, but has {}", length.unwrap_or(0)),
    )?;
    same_shape(n)
}

fn table(run: &Run<'_>) -> exec::Result<Tensor> {
    const CHECKED: &str = "the rules have counted the entries";
    let (input, table, mut out) = (run.inputs[0], run.inputs[1], run.output()?);
    if input.element() == I8 {
        elementwise::look_up(
            input.values(),
            table.values().try_into().expect(CHECKED),
            out.values_mut(),
        );
        return Ok(out);
    }
    let entries: &[i16; 513] = table.values().try_into().expect(CHECKED);
    elementwise::interpolate(input.values(), entries, out.values_mut()).map_err(|at| {
        let x = input.integer(at.0);
        let [a, b] = [0, 1].map(|next| entries[(x + 32768) as usize / 128 + next]);
        run.undefined(
            input,
            at,
            format_args!(
                "{x} lies between the entries {a} and {b}, whose difference overflows i16"
            ),
        )
    })?;
    Ok(out)
}
