//! TOSA 1.0, as LLVM 22 spells it, and pad and rescale as LLVM 19 did.
//!
//! An op is one [`Operator`] in `ops`. Its rules are written once and serve four purposes: the
//! verifier, validation, shape inference, and the check of actual shapes and values in a run.

mod fusion;
mod int64;
mod later;
mod level;
mod node;
mod operator;
mod ops;
mod passes;
mod run;
mod signs;
mod syntax;
mod target;
mod types;

use opbook_exec::Semantics;
use opbook_ir::{NativeValue, Natives, OpRef, Param, Result, Type};

use self::node::{Node, Stage};
use self::operator::Operator;
pub use self::signs::signed_reader;
use crate::Registry;

pub(crate) fn register(registry: &mut Registry) {
    define(&mut registry.natives);
    execute(&mut registry.semantics);
    registry.simplifier("tosa.pad", passes::simplify::pad);
    registry.simplifier("tosa.add_shape", passes::simplify::add_shape);
}

fn define(natives: &mut Natives) {
    for operator in Operator::all() {
        natives.op(operator.native.verify(verify));
    }
    later::define(natives);
    natives.directive(syntax::VARIABLE_TYPE);
    natives.value(NativeValue::new("!tosa.shape", "rank").verify(
        |shape| match shape.param("rank") {
            Some(&Param::Int(rank)) if rank < 0 => {
                Err(format!("a shape cannot have {rank} entries"))
            }
            _ => Ok(()),
        },
    ));
    natives.type_test("tosa::isa_tosa_shape_type", |ty| {
        (!ty.is_unknown()).then(|| shape_length(ty).is_some())
    });
    natives.op_trait("TosaResolvableShapeOperands", shapes_are_resolvable);
    natives.op_trait("TosaElementwiseOperator", |_| Ok(()));
    natives.op_trait("TosaShapeOperator", |_| Ok(()));
    natives.op_trait("TosaShapeOperatorWithSameRanks", shapes_have_one_length);
    passes::ALL.iter().for_each(|&pass| natives.pass(pass));
}

fn execute(semantics: &mut Semantics) {
    for operator in Operator::all().filter(|operator| operator.name != "tosa.yield") {
        semantics.prepared(operator.name, "O*T*R*", run::prepare);
    }
    semantics.constant("tosa.const", ops::constants::is_worth_keeping);
    semantics.constant("tosa.const_shape", ops::constants::is_worth_keeping);
    semantics.constant("tosa.reshape", |_| true);
    semantics.validator(|root| {
        let demands = passes::Demands {
            level: level::Level::choose(root, None)?,
            has_int64: root.context.setting("tosa-version") != Some("1.0"),
            target: None,
        };
        passes::violations(root, &demands).into_iter().next().map_or(Ok(()), Err)
    });
}

fn verify(op: OpRef<'_>) -> Result<()> {
    shapes_are_resolvable(op)?;
    let operator = Operator::of(op)?;
    if operator.is_legacy {
        // Up to LLVM 19, these ops had no verifier beyond their declared types.
        return Ok(());
    }
    let mut types = op.operands.iter().chain(&op.results).map(|&value| op.ir.ty(value));
    if types.any(|ty| ty.element_or_self().is_unknown())
        || op.attributes.iter().any(|(_, value)| value.is_unknown())
    {
        return Err(op.unchecked("a type or an attribute is left out"));
    }
    (operator.rules)(&Node::new(op, Stage::Verify)).map(drop)
}

/// Whether `word` is one of `words`, which blanks part.
fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|it| it == word)
}

/// The number of entries in a `!tosa.shape`.
fn shape_length(ty: &Type) -> Option<usize> {
    let shape = ty.as_dialect().filter(|ty| ty.name() == "tosa.shape")?;
    shape.body().trim_matches(['<', '>', ' ']).parse().ok()
}

fn shapes_are_resolvable(op: OpRef<'_>) -> Result<()> {
    for &operand in op.operands.iter().filter(|&&value| shape_length(op.ir.ty(value)).is_some()) {
        let source = op.ir.defining_op(operand).map(|id| &*op.ir[id].name);
        if !source.is_some_and(|name| name == "tosa.dim" || name.ends_with("_shape")) {
            return Err(op
                .error("shape operand is not compile time resolvable")
                .with_kind(opbook_ir::ErrorKind::UndefinedValue)
                .with_help("make the shape with `tosa.const_shape`"));
        }
    }
    Ok(())
}

fn shapes_have_one_length(op: OpRef<'_>) -> Result<()> {
    let values = op.operands.iter().chain(&op.results);
    let mut lengths = values.filter_map(|&value| shape_length(op.ir.ty(value)));
    let first = lengths.next();
    match first.zip(lengths.find(|&length| Some(length) != first)) {
        Some((a, b)) => {
            Err(op.error(format_args!("needs shapes of one length, but has {a} and {b}")))
        }
        None => Ok(()),
    }
}
