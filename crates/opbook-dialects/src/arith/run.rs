//! Executing and folding `arith`. LLVM's instructions that mean the same come here too.

use opbook_exec::{Fault, Frame, Result, Scalar, Step, Tensor, Value};
use opbook_ir::{self as ir, AttrKind, Attribute, Builder, OpId, OpRef, OpState, PassRun};

use crate::Registry;
use crate::poison::Conditions;
use crate::quant::element_of;
use crate::scalar::{self, Binary, Cast, Format};

const MNEMONICS: &str = "addi subi muli divsi divui ceildivsi ceildivui floordivsi remsi remui \
    andi ori xori shli shrsi shrui maxsi maxui minsi minui negf addf subf mulf divf remf maximumf \
    minimumf maxnumf minnumf addui_extended mulsi_extended mului_extended extsi extui trunci extf \
    truncf sitofp uitofp fptosi fptoui index_cast index_castui bitcast cmpi cmpf";

pub(super) fn register(registry: &mut Registry) {
    for mnemonic in MNEMONICS.split(' ') {
        let name = format!("arith.{mnemonic}");
        registry
            .semantics
            .prepared(&name, parts(mnemonic), |op| prepare(op, &op.name["arith.".len()..]));
        registry.simplifier(&name, fold);
    }
    registry.semantics.prepared("arith.constant", "T", prepare_constant);
    registry.semantics.op("arith.select", "OOOT", select);
    registry.simplifier("arith.select", fold_select);
}

/// The operands and results of `arith`'s `mnemonic`, as [`opbook_exec::Semantics`] spells them.
pub(crate) fn parts(mnemonic: &str) -> &'static str {
    if scalar::extended(mnemonic).is_some() {
        "OOTT"
    } else if mnemonic == "negf" || scalar::cast(mnemonic).is_some() {
        "OT"
    } else {
        "OOT"
    }
}

/// How one result follows from the first and the last operand.
#[derive(Clone, Copy)]
enum Function {
    Binary(Binary, Format),
    Cast(Cast, Format, Format),
    Compare(i64, Format),
}

impl Function {
    /// A function for each result of an op that behaves as `arith`'s `mnemonic` does.
    fn of(op: OpRef<'_>, mnemonic: &str) -> Result<Vec<Function>> {
        let format = Format::of(op.operand_type(0))?;
        let integer = |name| op.attr(name).and_then(Attribute::as_i64).unwrap_or(0);
        if integer("roundingmode") != 0 {
            return Err(Fault::unsupported("rounding other than to nearest even"));
        }
        let (first, second) = scalar::extended(mnemonic).unzip();
        Ok(if let Some(function) = scalar::binary(first.unwrap_or(mnemonic)) {
            [function].into_iter().chain(second).map(|f| Function::Binary(f, format)).collect()
        } else if let Some(cast) = scalar::cast(mnemonic) {
            vec![Function::Cast(cast, format, Format::of(op.result_type(0))?)]
        } else {
            vec![Function::Compare(integer("predicate"), format)]
        })
    }

    #[inline]
    fn apply(self, a: u64, b: u64) -> Result<u64> {
        match self {
            Function::Binary(function, format) => function(format, a, b),
            Function::Cast(cast, from, to) => Ok(cast(from, to, a)),
            Function::Compare(predicate, format) => {
                Ok(scalar::compare(format, predicate, a, b).into())
            }
        }
    }
}

/// Prepares an op that behaves as `arith`'s `mnemonic` does.
pub(crate) fn prepare(op: OpRef<'_>, mnemonic: &str) -> Result<Step> {
    let outputs: Vec<_> = op.results.iter().copied().zip(Function::of(op, mnemonic)?).collect();
    let (lhs, rhs) = (op.operands[0], op.operands[op.operands.len() - 1]);
    let conditions = Conditions::of(op, mnemonic)?;
    if let (None, &[(result, function)]) = (op.operand_type(0).element(), &outputs[..]) {
        return Ok(Box::new(move |frame, _| {
            let (a, b) = (frame.scalar_or_poison(lhs)?, frame.scalar_or_poison(rhs)?);
            frame.set(result, conditions.apply(a, b, |a, b| function.apply(a, b))?);
            Ok(())
        }));
    }
    Ok(Box::new(move |frame, op| {
        for &(result, function) in &outputs {
            let apply = |[a, b]: [Scalar; 2]| conditions.apply(a, b, |a, b| function.apply(a, b));
            map(frame, op, [lhs, rhs], result, apply)?;
        }
        Ok(())
    }))
}

/// Applies `function` to scalars, or to each element of tensors of one shape.
fn map<const N: usize>(
    frame: &mut Frame<'_>,
    op: OpRef<'_>,
    inputs: [ir::Value; N],
    result: ir::Value,
    function: impl Fn([Scalar; N]) -> Result<Scalar>,
) -> Result<()> {
    let inputs = inputs.map(|input| frame.get(input).clone());
    let mut bits = [Ok(0); N];
    let Some(scalar) = op.ir.ty(result).element() else {
        for (bits, input) in bits.iter_mut().zip(&inputs) {
            *bits = input.scalar_or_poison()?;
        }
        frame.set(result, function(bits)?);
        return Ok(());
    };
    let tensors = inputs.iter().map(Value::tensor_with_poison).collect::<Result<Vec<_>>>()?;
    let shape = tensors[0].shape();
    if let Some(other) = tensors.iter().find(|tensor| tensor.shape() != shape) {
        return Err(format!("has operands of the shapes {shape:?} and {:?}", other.shape()).into());
    }
    let unsupported = || Fault::unsupported(format_args!("a tensor of {scalar}"));
    let mut output =
        Tensor::zeros(element_of(scalar).ok_or_else(unsupported)?, shape, frame.budget())?;
    frame.spend(output.len() as u64 / 4)?;
    for position in 0..output.len() {
        let element = function(std::array::from_fn(|i| tensors[i].get(position)))?;
        output.set(position, element, frame.budget())?;
    }
    frame.set(result, output);
    Ok(())
}

/// Prepares an op whose result is its attribute `value`.
pub(crate) fn prepare_constant(op: OpRef<'_>) -> Result<Step> {
    let value = op.attr("value").ok_or("has no value")?.clone();
    let (result, ty) = (op.results[0], op.result_type(0));
    // `llvm.mlir.constant` may give a number another type than its attribute's.
    let number = match (value.kind(), value.as_i64()) {
        (AttrKind::Integer { .. }, Some(integer)) => Some(Format::of(ty)?.wrap(integer as u64)),
        (AttrKind::Float { bits, .. }, _) => Some(Format::of(ty)?.wrap(*bits as u64)),
        _ => None,
    };
    Ok(Box::new(move |frame, _| {
        match number {
            Some(bits) => frame.set(result, bits),
            None => frame.set(result, Value::constant(&value, frame.budget())?),
        }
        Ok(())
    }))
}

/// Executes an op whose operands are a condition and two choices.
pub(crate) fn select(frame: &mut Frame<'_>, op: OpRef<'_>) -> Result<()> {
    let [condition, yes, no] = [0, 1, 2].map(|position| op.operands[position]);
    if let Value::Scalar(holds) = *frame.get(condition) {
        let chosen = frame.take(op, if holds != 0 { yes } else { no });
        frame.set(op.results[0], chosen);
        return Ok(());
    }
    if let Value::Poison(poison) = *frame.get(condition)
        && op.result_type(0).element().is_some()
    {
        return Err(poison.into());
    }
    map(frame, op, [condition, yes, no], op.results[0], |[holds, a, b]| {
        Ok(holds.and_then(|holds| if holds != 0 { a } else { b }))
    })
}

/// The bits of a scalar constant.
fn constant_bits(op: OpRef<'_>, value: ir::Value) -> Option<u64> {
    let (format, constant) = (Format::of(op.ir.ty(value)).ok()?, op.constant(value)?);
    match constant.kind() {
        AttrKind::Integer { .. } => Some(format.wrap(constant.as_i64()? as u64)),
        AttrKind::Float { bits, .. } => Some(*bits as u64),
        _ => None,
    }
}

/// Replaces the one result of `op` with an `arith.constant`.
pub(crate) fn replace_with_constant(pass: &mut PassRun<'_>, op: OpId, value: Attribute) {
    let ty = pass.op(op).result_type(0).clone();
    let constant = OpState::new("arith.constant").attr("value", value);
    let constant = Builder::before(pass.ir, op).value(constant, ty);
    pass.ir.replace_op(op, &[constant]);
}

fn fold(pass: &mut PassRun<'_>, id: OpId) -> bool {
    let op = pass.op(id);
    let mnemonic = &op.name["arith.".len()..];
    let (lhs, rhs) = (op.operands[0], op.operands[op.operands.len() - 1]);
    let (a, b) = (constant_bits(op, lhs), constant_bits(op, rhs));
    if let (Some(a), Some(b), Ok(&[function])) = (a, b, Function::of(op, mnemonic).as_deref())
        && let Ok(conditions) = Conditions::of(op, mnemonic)
        && let Ok(Ok(bits)) = conditions.apply(Ok(a), Ok(b), |a, b| function.apply(a, b))
        && let Some(value) = Value::Scalar(bits).to_attribute(op.result_type(0))
    {
        replace_with_constant(pass, id, value);
        return true;
    }
    let unchanged = match (mnemonic, a, b) {
        ("addi" | "subi" | "ori" | "xori" | "shli" | "shrsi" | "shrui", _, Some(0))
        | ("muli" | "divsi" | "divui", _, Some(1)) => lhs,
        ("addi" | "ori" | "xori", Some(0), _) | ("muli", Some(1), _) => rhs,
        _ => return false,
    };
    pass.ir.replace_op(id, &[unchanged]);
    true
}

fn fold_select(pass: &mut PassRun<'_>, id: OpId) -> bool {
    let op = pass.op(id);
    let Some(holds) = constant_bits(op, op.operands[0]) else { return false };
    let chosen = op.operands[if holds != 0 { 1 } else { 2 }];
    pass.ir.replace_op(id, &[chosen]);
    true
}
