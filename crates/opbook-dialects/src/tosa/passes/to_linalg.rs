//! `tosa-to-linalg`: `tosa.rescale` becomes a `linalg.generic` around `tosa.apply_scale`.

use opbook_ir::{
    AffineExpr, AffineMap, Attribute, Builder, DYNAMIC, DenseElements, OpId, OpState, Pass,
    PassRun, Result, Type, Value, parse_attribute,
};
use opbook_kernels::rescale::Rounding;

use super::{arith, cast, constant, lower_each, only_element, resized};
use crate::tosa::node::{Node, Stage, compatible};
use crate::tosa::operator::Operator;
use crate::tosa::ops::rescale::Settings;

pub(super) const PASS: Pass = Pass {
    name: "tosa-to-linalg",
    summary: "Lower tosa.rescale to linalg.generic",
    options: &[],
    run: |run| {
        lower_each(run, "tosa.rescale", lower);
        Ok(())
    },
};

/// The only op that changes the sign, or the quantization, of a type and leaves its bits alone.
const REINTERPRET: &str = "builtin.unrealized_conversion_cast";

fn lower(run: &mut PassRun<'_>, id: OpId) -> Result<()> {
    let n = Node::new(run.op(id), Stage::Infer);
    let (op, settings) = (n.op, Settings::of(&n));
    let Some(rank) = n.shape(0).map(|shape| shape.len()) else {
        return Err(op
            .error("cannot be lowered without a rank")
            .with_help("run `tosa-infer-shapes` first"));
    };
    let operator = Operator::of(op)?;
    operator.types.check(op, &[]).or_else(|error| {
        // Unsigned types are not TOSA's, but LLVM lowers them, and they lose nothing here.
        let fits = |side: usize, most| {
            settings.types[side].as_integer().is_some_and(|(width, _)| width <= most)
        };
        if fits(0, 48) && fits(1, 32) { Ok(()) } else { Err(error) }
    })?;
    n.check(
        compatible(&(operator.rules)(&n)?, &n.declared()),
        "cannot be lowered: it changes the shape",
    )?;
    let (operands, result) = (op.operands.clone(), op.result_type(0).clone());
    let (per_channel, [multipliers, shifts]) = (n.flag("per_channel"), settings.scales(&n));

    let attribute = |text: &str| {
        parse_attribute(run.context, text, None)
            .map_err(|error| op.error(format_args!("cannot be lowered: {error}")))
    };
    let parallel = attribute("#linalg.iterator_type<parallel>")?;
    let double = settings.rounding == Rounding::Double;
    // One rounding is within the tolerance of INEXACT_ROUND, which LLVM 22 does not lower.
    let scale = match (settings.is_legacy, if double { "DOUBLE" } else { "SINGLE" }) {
        (true, _) => OpState::new("tosa.apply_scale").attr("double_round", Attribute::bool(double)),
        (false, mode) => OpState::new("tosa.apply_scale")
            .attr("rounding_mode", attribute(&format!("#tosa.rounding_mode<{mode}_ROUND>"))?),
    };

    let b = &mut Builder::before(run.ir, id);
    let stored = b.ir.ty(operands[0]).with_element(settings.types[0].clone());
    let mut inputs = vec![cast(b, REINTERPRET, operands[0], &stored)];
    let mut maps = vec![AffineMap::identity(rank as u32)];
    // The multiplier and the shift are each a scalar from outside the loop, or else an input of it.
    let scalars = [(1, multipliers, 32), (2, shifts, 8)].map(|(operand, known, width)| {
        inputs.push(match known.as_deref() {
            Some(&[only]) => return Some(constant(b, only, &Type::int(width))),
            Some(all) => {
                let ty = Type::tensor([all.len() as i64], Type::int(width));
                let literal = DenseElements::from_ints(ty.clone(), all.iter().copied());
                b.value(OpState::new("arith.constant").attr("value", literal), ty)
            }
            None if per_channel => operands[operand],
            None => return Some(only_element(b, operands[operand])),
        });
        maps.push(AffineMap {
            dims: rank as u32,
            symbols: 0,
            results: vec![AffineExpr::Dim(rank as u32 - 1)],
        });
        None
    });
    maps.push(maps[0].clone());
    let zero_points = [0, 1]
        .map(|side| settings.zero_points[side].ok_or_else(|| only_element(b, operands[3 + side])));

    let shape = result.shape().or(stored.shape()).unwrap_or_default().to_vec();
    let mut empty = OpState::new("tensor.empty");
    for axis in (0..rank).filter(|&axis| shape[axis] == DYNAMIC) {
        let axis = constant(b, axis as i64, &Type::index());
        empty
            .operands
            .push(b.value(OpState::new("tensor.dim").operands([inputs[0], axis]), Type::index()));
    }
    let output = Type::tensor(shape, settings.types[1].clone());
    let all = [&inputs[..], &[b.value(empty, output.clone())]].concat();
    let elements: Vec<_> =
        all.iter().map(|&value| b.ir.ty(value).element_or_self().clone()).collect();
    let body = b.region(&elements, |b, arguments| {
        let mut rest = arguments[1..].iter().copied();
        let scalars = scalars.map(|scalar| scalar.or_else(|| rest.next()).expect("it is an input"));
        rescale_one(b, &settings, arguments[0], scalars, zero_points, scale);
    });
    let generic = OpState::new("linalg.generic")
        .operands(all)
        .segments([inputs.len(), 1])
        .attr("indexing_maps", Attribute::array(maps.into_iter().map(Attribute::from)))
        .attr("iterator_types", Attribute::array(vec![parallel; rank]))
        .region(body);
    let value = b.value(generic, output);
    let value = cast(b, "tensor.cast", value, &result.with_element(settings.types[1].clone()));
    let value = cast(b, REINTERPRET, value, &result);
    run.ir.replace_op(id, &[value]);
    Ok(())
}

/// The body of the loop. A zero point is a number, or else the value that holds it.
fn rescale_one(
    b: &mut Builder<'_>,
    settings: &Settings,
    x: Value,
    [multiplier, shift]: [Value; 2],
    zero_points: [std::result::Result<i64, Value>; 2],
    scale: OpState,
) {
    let (i32, widths) = (Type::int(32), [settings.width(0).max(32), 32]);
    // LLVM 22 sign-extends a zero point that is not constant even on an unsigned side.
    let widen = |b: &mut Builder<'_>, value, side: usize| {
        let signless = cast(b, REINTERPRET, value, &Type::int(settings.width(side)));
        resized(b, signless, widths[side], settings.unsigned[side])
    };
    let [input_zp, output_zp] = [0, 1].map(|side| match zero_points[side] {
        Ok(number) => constant(b, number, &Type::int(widths[side])),
        Err(value) => widen(b, value, side),
    });
    let x = widen(b, x, 0);
    let centred = arith(b, "subi", &[x, input_zp], &Type::int(widths[0]));
    let multiplier = resized(b, multiplier, 32, false);
    let scaled = b.value(scale.operands([centred, multiplier, shift]), i32.clone());
    let moved = arith(b, "addi", &[scaled, output_zp], &i32);
    let count = 1i64 << settings.width(1);
    let least = if settings.unsigned[1] { 0 } else { -count / 2 };
    let [least, greatest] =
        [least, (least + count - 1).min(i32::MAX.into())].map(|bound| constant(b, bound, &i32));
    let raised = arith(b, "maxsi", &[least, moved], &i32);
    let clamped = arith(b, "minsi", &[greatest, raised], &i32);
    let narrow = resized(b, clamped, settings.width(1), false);
    let result = cast(b, REINTERPRET, narrow, &settings.types[1]);
    b.op(OpState::new("linalg.yield").operands([result]));
}
