//! The passes on TOSA, under LLVM's names.

mod infer_shapes;
pub(super) mod simplify;
mod to_arith;
mod to_linalg;
mod to_tensor;

use opbook_ir::{
    Attribute, Builder, DenseElements, Error, OpId, OpRef, OpState, Pass, PassRun, Result, Type,
    Value,
};
use rayon::prelude::*;

use super::int64;
use super::level::Level;
use super::node::{Node, Stage};
use super::operator::Operator;
use super::target::{self, Target};

pub(super) const ALL: &[Pass] = &[
    Pass {
        name: "tosa-validate",
        summary: "Refuse TOSA ops that TOSA 1.0 forbids",
        // The second is only accepted, as what it asks for is always done.
        options: &["level", "strict-op-spec-alignment"],
        run: |run| {
            let root = run.op(run.root);
            let target = Target::of(root)?;
            let level = run.option("level").or(target.as_ref().map(|target| target.level));
            let has_int64 = target.as_ref().is_some_and(|target| target.has_extension("int64"));
            let demands = Demands { level: Level::choose(root, level)?, has_int64, target };
            let errors = violations(root, &demands);
            run.errors.extend(errors);
            Ok(())
        },
    },
    target::ATTACH,
    infer_shapes::PASS,
    to_tensor::PASS,
    to_linalg::PASS,
    to_arith::PASS,
];

/// What a graph is held to.
pub(super) struct Demands<'a> {
    pub(super) level: Level,
    pub(super) has_int64: bool,
    /// Without one, both profiles and every extension of TOSA 1.0 are allowed.
    pub(super) target: Option<Target<'a>>,
}

/// For each TOSA op within `root`, the first rule of the specification that it breaks.
pub(super) fn violations(root: OpRef<'_>, demands: &Demands<'_>) -> Vec<Error> {
    const OPS_WORTH_A_THREAD: usize = 200;
    let ops = root.ir.walk(root.id);
    let violation = |&id: &OpId| {
        let op = Some(root.at(id)).filter(|op| op.dialect() == "tosa")?;
        validate(op, demands).and_then(|()| demands.level.check(op)).err()
    };
    match ops.len() < 2 * OPS_WORTH_A_THREAD {
        true => ops.iter().filter_map(violation).collect(),
        false => ops.par_iter().with_min_len(OPS_WORTH_A_THREAD).filter_map(violation).collect(),
    }
}

fn validate(op: OpRef<'_>, demands: &Demands<'_>) -> Result<()> {
    let operator = Operator::of(op)?;
    // A constant takes the blame only if no TOSA op uses it, since that op can say more.
    let is_used = |&value| op.ir.users(value).iter().any(|&user| op.ir[user].dialect() == "tosa");
    if !(op.has_trait("ConstantLike") && op.results.iter().any(is_used)) {
        check_types(op, operator, demands.has_int64)?;
    }
    if let Some(target) = &demands.target {
        target.check(op, operator)?;
    }
    let shape = (operator.rules)(&Node::new(op, Stage::Validate))?;
    match shape.into_iter().flatten().flatten().find(|&extent| extent < 1) {
        Some(extent) => Err(op.error(format_args!("gives a result with the extent {extent}"))),
        None => Ok(()),
    }
}

fn check_types(op: OpRef<'_>, operator: &Operator, has_int64: bool) -> Result<()> {
    let Err(error) = operator.types.check(op, &[]) else { return Ok(()) };
    if operator.is_legacy {
        return Err(error);
    }
    match operator.types.check(op, int64::rows(&operator.name["tosa.".len()..])) {
        Ok(()) if has_int64 => Ok(()),
        Ok(()) => Err(error.with_note("the `int64` extension of TOSA 1.1 allows it")),
        Err(with_int64) if has_int64 => Err(with_int64),
        Err(_) => Err(error),
    }
}

/// Calls `lower` on each op called `name`, and goes on past those that it refuses.
fn lower_each(run: &mut PassRun<'_>, name: &str, lower: fn(&mut PassRun<'_>, OpId) -> Result<()>) {
    for op in run.ir.walk(run.root) {
        if *run.ir[op].name == *name
            && let Err(error) = Operator::of(run.op(op)).map(drop).and_then(|()| lower(run, op))
        {
            run.errors.push(error);
        }
    }
}

/// An integer of type `ty`; for a shaped type, a splat.
fn constant(b: &mut Builder<'_>, value: i64, ty: &Type) -> Value {
    let literal = match ty.element() {
        Some(_) => DenseElements::from_ints(ty.clone(), [value]).into(),
        None => Attribute::int(value, ty.clone()),
    };
    b.value(OpState::new("arith.constant").attr("value", literal), ty.clone())
}

/// An op of `arith` with one result.
fn arith(b: &mut Builder<'_>, name: &str, operands: &[Value], ty: &Type) -> Value {
    b.value(OpState::new(&format!("arith.{name}")).operands(operands.iter().copied()), ty.clone())
}

/// Extends or truncates an integer to `width` bits.
fn resized(b: &mut Builder<'_>, value: Value, width: u32, unsigned: bool) -> Value {
    let ty = b.ir.ty(value).clone();
    let name = match ty.element_or_self().bit_width().unwrap_or(width).cmp(&width) {
        std::cmp::Ordering::Equal => return value,
        std::cmp::Ordering::Greater => "trunci",
        std::cmp::Ordering::Less if unsigned => "extui",
        std::cmp::Ordering::Less => "extsi",
    };
    arith(b, name, &[value], &ty.with_element(Type::int(width)))
}

/// The element of `tensor` at `index`.
fn extract(b: &mut Builder<'_>, tensor: Value, index: &[i64]) -> Value {
    let element = b.ir.ty(tensor).element_or_self().clone();
    let index: Vec<_> = index.iter().map(|&i| constant(b, i, &Type::index())).collect();
    b.value(OpState::new("tensor.extract").operands([tensor]).operands(index), element)
}

/// `value` as type `ty`, through the op `name` if it has another.
fn cast(b: &mut Builder<'_>, name: &str, value: Value, ty: &Type) -> Value {
    if b.ir.ty(value) == ty {
        return value;
    }
    b.value(OpState::new(name).operands([value]), ty.clone())
}

/// The first element of a tensor that has only one, whatever its declared rank.
fn only_element(b: &mut Builder<'_>, tensor: Value) -> Value {
    let ty = b.ir.ty(tensor).clone();
    let ranked = Type::tensor(ty.shape().unwrap_or(&[1]), ty.element_or_self().clone());
    let tensor = cast(b, "tensor.cast", tensor, &ranked);
    extract(b, tensor, &vec![0; ranked.shape().map_or(0, <[i64]>::len)])
}
