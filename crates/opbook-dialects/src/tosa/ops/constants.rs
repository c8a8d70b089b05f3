//! Literals, and arithmetic on shapes. At run time a shape is a tensor of `i64`.

use opbook_exec::{self as exec, Element, Tensor};
use opbook_ir::{Attribute, OpRef, Result, TypeKind};

use crate::tosa::node::{Node, Shape, Stage, shape_of};
use crate::tosa::operator::Operator;
use crate::tosa::run::Run;
use crate::tosa::types::{EVERY, UNCONSTRAINED, stored, types};
use crate::tosa::{shape_length, shapes_have_one_length};

pub(super) const OPERATORS: &[Operator] = &[
    Operator::new("tosa.const", ", values", types!("output" => EVERY), constant_rules, constant),
    // Padding may be i64 in this form, and unsigned types are in use.
    Operator::new("tosa.const", ", value", UNCONSTRAINED, constant_rules, constant).legacy(),
    Operator::new("tosa.const_shape", ", values", UNCONSTRAINED, shape_rules, |run| {
        let literal = Tensor::from_attribute(literal(run)?, run.budget)?;
        let length = shape_length(run.op.result_type(0)).unwrap_or(0);
        entries(run, &literal.values()[..length])
    }),
    Operator::new("tosa.add_shape", "input1 input2", UNCONSTRAINED, add_rules, |run| {
        let pairs = run.inputs[0].values::<i64>().iter().zip(run.inputs[1].values());
        let sums: Option<Vec<_>> = pairs.map(|(a, &b)| a.checked_add(b)).collect();
        entries(run, &sums.ok_or("has a sum that overflows")?)
    }),
];

fn literal<'a>(n: &Node<'a>) -> Result<&'a Attribute> {
    n.op.attr("values").or(n.op.attr("value")).ok_or_else(|| n.op.error("has no elements"))
}

/// Whether the literal of `op` takes little more memory as a tensor than it does in the program.
pub(in crate::tosa) fn is_worth_keeping(op: OpRef<'_>) -> bool {
    let dense = literal(&Node::new(op, Stage::Validate)).ok().and_then(Attribute::as_dense);
    dense.is_some_and(|dense| !dense.is_splat() || dense.len() <= 4096)
}

fn constant_rules(n: &Node<'_>) -> Result<Shape> {
    let Some(ty) = literal(n)?.ty() else { return Ok(None) };
    let result = n.op.result_type(0);
    n.check(
        matches!(ty.kind(), TypeKind::Tensor { .. }),
        format_args!("needs a tensor, but has {ty}"),
    )?;
    let (own, wanted) = (ty.element_or_self(), result.element_or_self());
    let is_storage = wanted.as_dialect().is_some() && own.as_integer().is_some();
    n.check(
        own.same_as(wanted) != Some(false)
            || is_storage && own.bit_width() == stored(wanted).bit_width(),
        format_args!("holds {own}, but declares {wanted}"),
    )?;
    Ok(shape_of(ty))
}

fn constant(run: &Run<'_>) -> exec::Result<Tensor> {
    Ok(Tensor::from_attribute(literal(run)?, run.budget)?)
}

fn shape_rules(n: &Node<'_>) -> Result<Shape> {
    let shape = literal(n)?.ty().and_then(|ty| ty.shape());
    let (Some(shape), Some(length)) = (shape, shape_length(n.op.result_type(0))) else {
        return Ok(None);
    };
    n.check(shape.len() == 1, format_args!("needs a 1-D literal, but has rank {}", shape.len()))?;
    n.check(
        shape[0] as usize == length || (shape[0], length) == (1, 0),
        format_args!("has {} values for a shape of {length}", shape[0]),
    )?;
    Ok(None)
}

fn add_rules(n: &Node<'_>) -> Result<Shape> {
    shapes_have_one_length(n.op).map(|()| None)
}

fn entries(run: &Run<'_>, values: &[i64]) -> exec::Result<Tensor> {
    let mut shape = Tensor::zeros(Element::I64, &[values.len()], run.budget)?;
    shape.values_mut().copy_from_slice(values);
    Ok(shape)
}
