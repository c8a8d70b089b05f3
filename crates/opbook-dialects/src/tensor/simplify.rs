//! What `canonicalize` does to `tensor`'s ops.

use opbook_ir::{
    Attribute, Builder, DYNAMIC, OpId, OpRef, OpState, PassRun, Type, TypeKind, Value,
};

use crate::Registry;
use crate::arith::replace_with_constant;
use crate::syntax::SEGMENTS;

pub(super) fn register(r: &mut Registry) {
    r.simplifier("tensor.dim", |pass, op| fold(pass, op, static_extent));
    r.simplifier("tensor.extract", |pass, op| fold(pass, op, constant_element));
    r.simplifier("tensor.cast", drop_cast);
    r.simplifier("tensor.pad", inline_amounts);
}

fn fold(pass: &mut PassRun<'_>, op: OpId, value: fn(OpRef<'_>) -> Option<Attribute>) -> bool {
    value(pass.op(op)).map(|value| replace_with_constant(pass, op, value)).is_some()
}

fn integer(op: OpRef<'_>, value: Value) -> Option<i64> {
    op.constant(value)?.as_i64()
}

fn static_extent(op: OpRef<'_>) -> Option<Attribute> {
    let &extent = op.operand_type(0).shape()?.get(integer(op, op.operands[1])? as usize)?;
    (extent != DYNAMIC).then(|| Attribute::int(extent, Type::index()))
}

fn constant_element(op: OpRef<'_>) -> Option<Attribute> {
    let (elements, ty) = (op.constant(op.operands[0])?.as_dense()?, op.result_type(0));
    let mut position = 0_u64;
    for (&index, &extent) in op.operands[1..].iter().zip(elements.ty().shape()?) {
        let index = integer(op, index).filter(|index| (0..extent).contains(index))?;
        position = position.checked_mul(extent as u64)?.checked_add(index as u64)?;
    }
    // `arith.constant` takes no integer that has a sign.
    let is_plain = ty.bit_width().is_some_and(|width| ty.is_int(width)) || ty.as_float().is_some();
    Some(elements.element(position)).filter(|it| (is_plain || ty.is_index()) && it.ty() == Some(ty))
}

fn drop_cast(pass: &mut PassRun<'_>, id: OpId) -> bool {
    let op = pass.op(id);
    let (source, is_needed) = (op.operands[0], op.operand_type(0) != op.result_type(0));
    if !is_needed {
        pass.ir.replace_op(id, &[source]);
    }
    !is_needed
}

/// Writes constant amounts as numbers. The result's type must then state the extents they decide.
fn inline_amounts(pass: &mut PassRun<'_>, id: OpId) -> bool {
    let op = pass.op(id);
    let inline = |dynamic: &str, fixed: &str| {
        let (mut values, mut left) = (op.values(dynamic).iter(), Vec::new());
        let mut numbers = op.attr(fixed)?.as_ints()?;
        for number in numbers.iter_mut().filter(|number| **number == DYNAMIC) {
            let &value = values.next()?;
            match integer(op, value) {
                Some(amount) if amount != DYNAMIC => *number = amount,
                _ => left.push(value),
            }
        }
        Some((numbers, left))
    };
    let (source, result, old_type) = (op.operands[0], op.results[0], op.result_type(0).clone());
    let (Some((low, low_left)), Some((high, high_left)), Some(shape)) =
        (inline("low", "static_low"), inline("high", "static_high"), op.operand_type(0).shape())
    else {
        return false;
    };
    let TypeKind::Tensor { shape: Some(stated), element, encoding: None } = old_type.kind() else {
        return false;
    };
    let inferred = super::padded(shape, &low, &high);
    let pairs = || inferred.iter().copied().zip(stated.iter().copied());
    if 1 + low_left.len() + high_left.len() == op.operands.len()
        || inferred.iter().any(|&extent| extent < 0 && extent != DYNAMIC)
        || !pairs().all(|(a, b)| crate::checks::extents_agree(a, b))
    {
        return false;
    }
    let new_type =
        Type::tensor(pairs().map(|(a, b)| a.max(b)).collect::<Vec<_>>(), element.clone());
    let attributes = pass.ir.attributes_mut(id);
    attributes.set("static_low", Attribute::dense_array(64, low));
    attributes.set("static_high", Attribute::dense_array(64, high));
    let sizes = [1, low_left.len() as i64, high_left.len() as i64];
    attributes.set(SEGMENTS, Attribute::dense_array(32, sizes));
    pass.ir.set_operands(id, &[vec![source], low_left, high_left].concat());
    if new_type != old_type {
        let mut builder = Builder::before(pass.ir, id);
        builder.at = opbook_ir::InsertPoint::After(id);
        let cast = builder.op(OpState::new("tensor.cast").results([old_type]));
        pass.ir.replace_uses(result, pass.ir[cast].results[0]);
        pass.ir.set_operands(cast, &[result]);
        pass.ir.set_type(result, new_type);
    }
    true
}
