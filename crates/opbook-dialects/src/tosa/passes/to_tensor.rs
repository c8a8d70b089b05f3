//! `tosa-to-tensor`: `tosa.pad` becomes `tensor.pad`.

use opbook_ir::{Attribute, Builder, DYNAMIC, OpId, OpState, Pass, PassRun, Result, Type};

use super::{arith, cast, constant, extract, lower_each, only_element};
use crate::tosa::node::{Node, Stage, literal};
use crate::tosa::operator::Operator;
use crate::tosa::ops::pad::implied_fill;

pub(super) const PASS: Pass = Pass {
    name: "tosa-to-tensor",
    summary: "Lower tosa.pad to tensor.pad",
    options: &[],
    run: |run| {
        lower_each(run, "tosa.pad", lower);
        Ok(())
    },
};

fn lower(run: &mut PassRun<'_>, id: OpId) -> Result<()> {
    let n = Node::new(run.op(id), Stage::Infer);
    let op = n.op;
    let Some(rank) = n.shape(0).map(|shape| shape.len()) else {
        return Err(op
            .error("cannot be lowered without a rank")
            .with_help("run `tosa-infer-shapes` first"));
    };
    // The legacy form's verifier leaves all of these to chance.
    (Operator::of(op)?.rules)(&n)?;
    n.keeps_element([0].into_iter().chain(op.operands.get(2).map(|_| 2)))?;
    n.check(
        n.declared().is_none_or(|shape| shape.len() == rank),
        "cannot be lowered: it changes the rank",
    )?;
    let amounts = n.integers(1);
    n.check(
        amounts.is_some() || n.shape(1).is_some(),
        "cannot be lowered: its padding is not known",
    )?;

    let (operands, result) = (op.operands.clone(), op.result_type(0).clone());
    let element = op.operand_type(0).element_or_self().clone();
    let known_fill = match operands.get(2) {
        Some(&fill) => literal(op, fill).and_then(Attribute::as_dense).map(|fill| fill.element(0)),
        None if element.as_float().is_some() => Some(Attribute::float(0.0, element.clone())),
        None => Some(Attribute::int(
            implied_fill(&n),
            Type::int(n.element(0).bit_width().unwrap_or(64)),
        )),
    };
    // `arith.constant` makes only signless integers.
    let known_fill =
        known_fill.filter(|fill| fill.ty().is_some_and(|ty| !crate::tosa::types::is_unsigned(ty)));

    let b = &mut Builder::before(run.ir, id);
    let fill = match known_fill.as_ref().and_then(|fill| Some((fill, fill.ty()?))) {
        Some((fill, ty)) => {
            b.value(OpState::new("arith.constant").attr("value", fill.clone()), ty.clone())
        }
        None => only_element(b, operands[2]),
    };
    let fill = cast(b, "builtin.unrealized_conversion_cast", fill, &element);
    let index = Type::index();
    let sides: Vec<_> = (0..2 * rank)
        .map(|i| match &amounts {
            Some(amounts) => constant(b, amounts[i], &index),
            None => {
                let amount = extract(b, operands[1], &[i as i64 / 2, i as i64 % 2]);
                arith(b, "index_cast", &[amount], &index)
            }
        })
        .collect();
    let body = b.region(&vec![index; rank], |b, _| {
        b.op(OpState::new("tensor.yield").operands([fill]));
    });
    let open = Attribute::dense_array(64, vec![DYNAMIC; rank]);
    let pad = OpState::new("tensor.pad")
        .operands([operands[0]])
        .operands(sides.iter().step_by(2).chain(sides.iter().skip(1).step_by(2)).copied())
        .segments([1, rank, rank])
        .attr("static_low", open.clone())
        .attr("static_high", open)
        .region(body);
    let padded =
        b.value(pad, Type::tensor(result.shape().unwrap_or(&vec![DYNAMIC; rank]), element));
    let same_element = result.with_element(b.ir.ty(padded).element_or_self().clone());
    let padded = cast(b, "tensor.cast", padded, &same_element);
    let padded = cast(b, "builtin.unrealized_conversion_cast", padded, &result);
    run.ir.replace_op(id, &[padded]);
    Ok(())
}
