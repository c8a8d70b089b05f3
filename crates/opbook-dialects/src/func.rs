//! `func`, and the ops of other dialects that are written as `func.func` is.

use opbook_exec::{Frame, Step, Value};
use opbook_ir::{NativeOp, OpRef, Result, Type};

use crate::checks::{agree, ensure, nothing_more, passes, referenced};
use crate::{RECENT, Registry, function};

const WRITTEN_ALIKE: [&str; 8] = [
    "func.func",
    "async.func",
    "emitc.func",
    "ml_program.func",
    "ml_program.subgraph",
    "pdl_interp.func",
    "shape.func",
    "transform.named_sequence",
];

pub(crate) fn register(r: &mut Registry) {
    for name in WRITTEN_ALIKE {
        r.syntax(name, "sym_name function_type", function::parse, function::print);
    }
    let func = NativeOp::new("func.func", "sym_name function_type").releases(RECENT);
    r.natives.op(func.verify(verify_func).handles_opaque().default_dialect("func"));
    r.verifier("func.return", "operands*", verify_return);
    r.verifier("func.call", "callee operands*", verify_call);
    r.verifier("func.call_indirect", "callee callee_operands*", nothing_more);
    r.verifier("func.constant", "value", verify_constant);
    r.natives.op(NativeOp::new("func.constant", "value").result_name(|_| Some("f".into())));

    r.semantics.prepared("func.call", "O*T*", |op| prepare_call(op, "func.func"));
    r.semantics.op("func.call_indirect", "OO*T*", call_indirect);
    r.semantics.op("func.constant", "T", |frame, op| {
        frame.set(op.results[0], Value::Function(referenced(op, "value", "func.func")?.id));
        Ok(())
    });
}

fn signature<'a>(op: OpRef<'_>, function: OpRef<'a>) -> Result<(&'a [Type], &'a [Type])> {
    function::signature_of(function).ok_or_else(|| op.unchecked("the signature is not known"))
}

fn verify_func(op: OpRef<'_>) -> Result<()> {
    let is_public = op.attr("sym_visibility").is_none_or(|it| it.as_str() == Some("public"));
    if is_public && op.body(0).is_none() {
        return Err(op.error("symbol declaration cannot have public visibility"));
    }
    Ok(())
}

fn verify_return(op: OpRef<'_>) -> Result<()> {
    let Some(function) = op.parent().filter(|parent| &*parent.name == "func.func") else {
        return Ok(());
    };
    passes(op, ("returns", &op.operands), ("the function has results", signature(op, function)?.1))
}

fn verify_call(op: OpRef<'_>) -> Result<()> {
    let (inputs, results) = signature(op, referenced(op, "callee", "func.func")?)?;
    passes(op, ("passes", &op.operands), ("the callee takes", inputs))?;
    passes(op, ("has results", &op.results), ("the callee returns", results))
}

fn verify_constant(op: OpRef<'_>) -> Result<()> {
    let (inputs, results) = signature(op, referenced(op, "value", "func.func")?)?;
    let (stated, actual) = (op.result_type(0), Type::function(inputs, results));
    ensure!(op, agree(stated, &actual), "has type {stated}, but the function has {actual}");
    Ok(())
}

/// Prepares an op whose `callee` names an op called `kind`.
pub(crate) fn prepare_call(op: OpRef<'_>, kind: &str) -> opbook_exec::Result<Step> {
    let callee = referenced(op, "callee", kind)?.id;
    Ok(Box::new(move |frame, op| {
        let arguments = frame.take_all(op, &op.operands);
        let results = frame.call(callee, arguments)?;
        frame.set_all(&op.results, results);
        Ok(())
    }))
}

fn call_indirect(frame: &mut Frame<'_>, op: OpRef<'_>) -> opbook_exec::Result<()> {
    let Value::Function(callee) = *frame.get(op.operands[0]) else {
        return Err("calls a value that holds no function".into());
    };
    let arguments = frame.take_all(op, &op.operands[1..]);
    let results = frame.call(callee, arguments)?;
    frame.set_all(&op.results, results);
    Ok(())
}
