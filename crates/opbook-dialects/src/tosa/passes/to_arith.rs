//! `tosa-to-arith`: `tosa.const`, and on request `tosa.apply_scale`, become ops of `arith`.

use opbook_ir::{Attribute, Builder, OpId, OpState, Pass, PassRun, Result, Type, Value};
use opbook_kernels::rescale::Rounding;

use super::{arith, constant, lower_each, resized};
use crate::tosa::node::{Node, Stage, literal};
use crate::tosa::ops::rescale::rounding;
use crate::tosa::types::is_unsigned;

pub(super) const PASS: Pass = Pass {
    name: "tosa-to-arith",
    summary: "Lower tosa.const, and on request tosa.apply_scale, to arith",
    options: &["include-apply-rescale"],
    run: |run| {
        lower_each(run, "tosa.const", lower_constant);
        if matches!(run.option("include-apply-rescale"), Some("true" | "1")) {
            lower_each(run, "tosa.apply_scale", lower_scale);
        }
        Ok(())
    },
};

/// The values of `arith.cmpi`'s predicates.
const GREATER: i64 = 4;
const GREATER_OR_EQUAL: i64 = 5;

fn lower_constant(run: &mut PassRun<'_>, id: OpId) -> Result<()> {
    let op = run.op(id);
    let ty = op.result_type(0).clone();
    // `arith.constant` cannot make unsigned or quantized elements, so such a constant stays.
    if let Some(literal) =
        literal(op, op.results[0]).filter(|own| own.ty() == Some(&ty) && !is_unsigned(&ty))
    {
        let state = OpState::new("arith.constant").attr("value", literal.clone());
        let value = Builder::before(run.ir, id).value(state, ty);
        run.ir.replace_op(id, &[value]);
    }
    Ok(())
}

fn lower_scale(run: &mut PassRun<'_>, id: OpId) -> Result<()> {
    let n = Node::new(run.op(id), Stage::Infer);
    let (operands, result) = (n.op.operands.clone(), n.op.result_type(0).clone());
    let is_plain = |ty: &Type| {
        !is_unsigned(ty)
            && ty.shape() == result.shape()
            && ty.element().is_none_or(|_| ty.element_count().is_some())
    };
    n.check(
        n.op.ir.types(&operands).iter().chain([&result]).all(is_plain),
        "can be lowered only on signless integers of one static shape",
    )?;
    let double = rounding(&n) == Rounding::Double;

    let b = &mut Builder::before(run.ir, id);
    let [i1, i32, i64] = [1, 32, 64].map(|width| result.with_element(Type::int(width)));
    let compare = |b: &mut Builder<'_>, predicate: i64, value: Value, bound: i64| {
        let bound = constant(b, bound, &b.ir.ty(value).clone());
        let state =
            OpState::new("arith.cmpi").attr("predicate", Attribute::int(predicate, Type::int(64)));
        b.value(state.operands([value, bound]), i1.clone())
    };
    let one = constant(b, 1, &i64);
    let short_shift = arith(b, "extui", &[operands[2]], &i32);
    let [value, multiplier] = [0, 1].map(|operand| resized(b, operands[operand], 64, false));
    let product = arith(b, "muli", &[value, multiplier], &i64);
    let shift = resized(b, short_shift, 64, true);
    let whole = arith(b, "shli", &[one, shift], &i64);
    let half = arith(b, "shrui", &[whole, one], &i64);
    let mut sum = arith(b, "addi", &[product, half], &i64);
    if double {
        let [up, down] = [1 << 30, -(1 << 30)].map(|nudge| constant(b, nudge, &i64));
        let is_positive = compare(b, GREATER_OR_EQUAL, operands[0], 0);
        let nudge = arith(b, "select", &[is_positive, up, down], &i64);
        let nudged = arith(b, "addi", &[nudge, sum], &i64);
        let is_long = compare(b, GREATER, short_shift, 31);
        sum = arith(b, "select", &[is_long, nudged, sum], &i64);
    }
    let quotient = arith(b, "shrsi", &[sum, shift], &i64);
    let value = resized(b, quotient, result.element_or_self().bit_width().unwrap_or(32), false);
    run.ir.replace_op(id, &[value]);
    Ok(())
}
