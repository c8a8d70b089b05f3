//! The verifiers of LLVM's instructions.

use std::cmp::Ordering;

use opbook_ir::{AttrKind, Attribute, OpRef, Result, Type};

use super::{ACQ_REL, ACQUIRE, MONOTONIC, RELEASE, RMW, is_pointer, number, types};
use crate::Registry;
use crate::arith::verify_width;
use crate::checks::{agree, ensure, integers, nothing_more, passes, referenced};
use crate::syntax::entry_arguments;

pub(super) fn register(r: &mut Registry) {
    r.verifier("llvm.func", "sym_name function_type", verify_func);
    r.verifier("llvm.return", "arg?", verify_return);
    r.verifier("llvm.call", "callee callee_operands* op_bundle_sizes", verify_call);
    r.verifier("llvm.alloca", "arraySize elem_type", nothing_more);
    r.verifier("llvm.load", "addr res", |op| verify_access(op, op.result_type(0), RELEASE));
    r.verifier("llvm.store", "value addr", |op| verify_access(op, op.operand_type(0), ACQUIRE));
    r.verifier("llvm.atomicrmw", "bin_op ptr val ordering", verify_rmw);
    r.verifier("llvm.cmpxchg", "ptr cmp val success_ordering failure_ordering", verify_exchange);
    r.verifier("llvm.extractvalue", "container position", |op| {
        let member = types::member_type(op.operand_type(0), &integers(op, "position")?);
        ensure!(
            op,
            member.is_some_and(|ty| agree(&ty, op.result_type(0))),
            "has no member of its result type there"
        );
        Ok(())
    });
    r.verifier("llvm.mlir.constant", "value", verify_constant);
    for name in ["llvm.sext", "llvm.zext"] {
        r.verifier(name, "arg res", |op| {
            ensure!(
                op,
                op.operand_type(0).shape() == op.result_type(0).shape(),
                "cannot change the shape"
            );
            verify_width(op, Ordering::Greater)
        });
    }
    r.verifier("llvm.bitcast", "arg res", |op| {
        match [op.operand_type(0), op.result_type(0)].map(|ty| is_pointer(ty.element_or_self())) {
            [false, false] => Ok(()),
            [true, true] => Err(op.unchecked("C++ compares the address spaces")),
            _ => Err(op.error("can cast a pointer only to a pointer")),
        }
    });
}

fn signature(op: OpRef<'_>, function: OpRef<'_>) -> Result<(Vec<Type>, Vec<Type>, bool)> {
    (function.attr("function_type").and_then(Attribute::as_type).and_then(types::signature))
        .ok_or_else(|| op.unchecked("the signature is not known"))
}

fn verify_func(op: OpRef<'_>) -> Result<()> {
    let linkage = op.attr("linkage").and_then(Attribute::as_enum_case).unwrap_or("external");
    ensure!(op, linkage != "common", "cannot have 'common' linkage");
    if op.body(0).is_none() {
        ensure!(
            op, about Region, matches!(linkage, "external" | "extern_weak"),
            "has no body, and so cannot be '{linkage}'"
        );
    } else {
        passes(
            op,
            ("has a body that takes", entry_arguments(op, 0)),
            ("its type takes", &signature(op, op)?.0),
        )?;
    }
    let further =
        ["comdat", "always_inline", "optimize_none", "arg_attrs", "res_attrs", "personality"];
    match further.into_iter().find(|name| op.attr(name).is_some()) {
        Some(name) => Err(op.unchecked(format_args!("C++ checks '{name}'"))),
        None => Ok(()),
    }
}

fn verify_return(op: OpRef<'_>) -> Result<()> {
    let mut around = op.ir.ancestors(op.id).map(|id| op.at(id));
    let Some(function) = around.find(|outer| &*outer.name == "llvm.func") else { return Ok(()) };
    passes(op, ("returns", &op.operands), ("the function has results", &signature(op, function)?.1))
}

fn verify_call(op: OpRef<'_>) -> Result<()> {
    let path = op.attr("callee").and_then(Attribute::as_symbol);
    let is_plain =
        path.is_some_and(|path| op.lookup(path).is_none_or(|it| &*it.name == "llvm.func"));
    if !is_plain || op.attr("var_callee_type").is_some() {
        return Err(op.unchecked("C++ checks this kind of call"));
    }
    let (inputs, results, is_variadic) = signature(op, referenced(op, "callee", "llvm.func")?)?;
    ensure!(op, !is_variadic, "calls a variadic function, and so needs `vararg(…)`");
    passes(op, ("passes", op.values("callee_operands")), ("the callee takes", &inputs))?;
    passes(op, ("has results", &op.results), ("the callee returns", &results))
}

fn verify_atomic_type(op: OpRef<'_>, ty: &Type) -> Result<()> {
    let fits =
        is_pointer(ty) || ty.bit_width().is_some_and(|bits| bits >= 8 && bits.is_power_of_two());
    ensure!(op, fits, "cannot access {ty} atomically");
    Ok(())
}

fn verify_access(op: OpRef<'_>, ty: &Type, meaningless: i64) -> Result<()> {
    let order = number(op, "ordering");
    if order == 0 {
        ensure!(op, op.attr("syncscope").is_none(), "has a syncscope, but is not atomic");
        return Ok(());
    }
    verify_atomic_type(op, ty)?;
    ensure!(op, order != meaningless && order != ACQ_REL, "cannot have this memory order");
    ensure!(op, op.attr("alignment").is_some(), "is atomic, and so needs an alignment");
    Ok(())
}

fn verify_rmw(op: OpRef<'_>) -> Result<()> {
    ensure!(op, number(op, "ordering") >= MONOTONIC, "needs at least the order 'monotonic'");
    let ty = op.operand_type(1);
    match RMW.get(number(op, "bin_op") as usize).map_or("", |pair| pair.0) {
        "xchg" => return verify_atomic_type(op, ty),
        word if word.starts_with('f') => {
            ensure!(
                op,
                ty.element_or_self().as_float().is_some(),
                "needs floats for '{word}', not {ty}"
            );
        }
        word => {
            let fits = [8, 16, 32, 64].into_iter().any(|width| ty.is_int(width));
            ensure!(op, fits, "needs an integer of 8, 16, 32 or 64 bits for '{word}', not {ty}");
        }
    }
    Ok(())
}

fn verify_exchange(op: OpRef<'_>) -> Result<()> {
    verify_atomic_type(op, op.operand_type(2))?;
    let (success, failure) = (number(op, "success_ordering"), number(op, "failure_ordering"));
    ensure!(op, success.min(failure) >= MONOTONIC, "needs at least the order 'monotonic'");
    ensure!(
        op,
        failure != RELEASE && failure != ACQ_REL,
        "stores nothing when it fails, and so cannot release then"
    );
    Ok(())
}

fn verify_constant(op: OpRef<'_>) -> Result<()> {
    let ty = op.result_type(0);
    match op.attr("value").map(Attribute::kind) {
        Some(AttrKind::Integer { .. }) if ty.as_integer().is_some() => Ok(()),
        Some(AttrKind::Float { ty: own, .. }) if own == ty => Ok(()),
        Some(AttrKind::Integer { .. }) if ty.as_float().is_some() => {
            Err(op.error(format_args!("cannot make {ty} from an integer")))
        }
        _ => Err(op.unchecked("C++ matches this attribute with the type")),
    }
}
