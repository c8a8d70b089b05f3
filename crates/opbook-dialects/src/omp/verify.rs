//! The verifiers of the atomic ops and of `omp.parallel`.
//!
//! A message keeps the phrase by which `mlir-opt`'s is known, so that one `expected-error` serves
//! both tools.

use opbook_ir::{Attribute, ErrorKind, NativeOp, OpRef, Result, Topic, Type, TypeKind, VerifyOp};

use super::atomic::{Order, clause};
use crate::checks::{agree, ensure, nothing_more, terminator};
use crate::syntax::entry_arguments;
use crate::{Registry, llvm};

pub(super) fn register(r: &mut Registry) {
    let mut add = |name, signature, releases, verify: VerifyOp| {
        r.natives.op(NativeOp::new(name, signature).releases(releases).verify(verify));
    };
    let since_16 = &[16, 19, 22];
    add("omp.atomic.read", "x v element_type", &[19, 22], verify_read);
    add("omp.atomic.read", "x v", &[14, 16], verify_read);
    add("omp.atomic.read", "address result", &[22], verify_read);
    add("omp.atomic.write", "x expr", since_16, verify_write);
    add("omp.atomic.write", "address value", since_16, verify_write);
    add("omp.atomic.update", "x region", since_16, verify_update);
    add("omp.atomic.update", "x expr binop", &[22], verify_write);
    add("omp.atomic.capture", "region", since_16, verify_capture);
    // LLVM 14 looks at no pointee, nor at an update's hint.
    add("omp.atomic.write", "address value", &[14], verify_clauses);
    add("omp.atomic.update", "x expr binop", &[14], verify_order);
    add("omp.yield", "results*", since_16, nothing_more);
    add("omp.critical.declare", "sym_name", since_16, verify_hint);
    add(
        "omp.parallel",
        "allocate_vars* allocator_vars* private_vars* reduction_vars*",
        &[22],
        verify_parallel,
    );
    for name in ["omp::PointerLikeType", "acc::PointerLikeType"] {
        r.natives.type_test(name, is_pointer_like);
    }
}

/// Checks all that running or lowering an atomic op relies on; the error is the reason.
pub(super) fn structure(op: OpRef<'_>) -> std::result::Result<(), String> {
    let outcome = match (&*op.name, op.operands.len() + op.results.len(), op.regions.len()) {
        ("omp.atomic.capture", 0, 1) => verify_capture(op),
        ("omp.atomic.update", 1, 1) => verify_update(op),
        (_, 2, 0) if op.results.is_empty() || &*op.name == "omp.atomic.read" => Ok(()),
        _ => return Err("has a definition that opbook does not know".into()),
    };
    match outcome {
        Err(error) if error.kind != ErrorKind::Unchecked => Err(format!("is invalid: {error}")),
        _ => Ok(()),
    }
}

fn is_pointer_like(ty: &Type) -> Option<bool> {
    match ty.kind() {
        TypeKind::MemRef { shape: Some(_), .. } => Some(true),
        _ if llvm::is_pointer(ty) => Some(true),
        TypeKind::Dialect(_) | TypeKind::Unknown => None,
        _ => Some(false),
    }
}

fn verify_hint(op: OpRef<'_>) -> Result<()> {
    let hint = clause(op, "hint").and_then(Attribute::as_i64).unwrap_or(0);
    ensure!(op, hint & 3 != 3, "has the hints uncontended and contended, which cannot be combined");
    ensure!(
        op,
        hint & 12 != 12,
        "has the hints nonspeculative and speculative, which cannot be combined"
    );
    Ok(())
}

fn verify_order(op: OpRef<'_>) -> Result<()> {
    let version = op.context.setting("openmp-version").unwrap_or("5.0");
    let is_wide = version > "5.0";
    let access = &op.name["omp.atomic.".len()..];
    let (forbidden, allowed) = match (access, Order::of(op), is_wide) {
        ("read", Order::Release, true) => ("release", "relaxed, acquire, acq_rel or seq_cst"),
        ("write", Order::Acquire, true) => ("acquire", "relaxed, release, acq_rel or seq_cst"),
        ("read", Order::Release | Order::AcqRel, false) => {
            ("acq_rel or release", "relaxed, acquire or seq_cst")
        }
        ("write" | "update", Order::Acquire | Order::AcqRel, false) => {
            ("acq_rel or acquire", "relaxed, release or seq_cst")
        }
        _ => return Ok(()),
    };
    let error = op.error(format_args!("memory-order must not be {forbidden} for atomic {access}s"));
    let mut error = error.with_help(format!("OpenMP {version} allows {allowed}"));
    let attributes = op.definition().map_or(&[][..], |it| &it.attributes);
    if let Some(index) = attributes.iter().position(|it| it.name.starts_with("memory_order")) {
        error = error.in_slot(opbook_ir::SlotKind::Attribute.at(index));
    }
    Err(match Order::of(op) == Order::AcqRel || access == "update" {
        true => error.with_note("OpenMP 5.1 allows this order; `--openmp-version 5.1` selects it"),
        false => error,
    })
}

fn verify_clauses(op: OpRef<'_>) -> Result<()> {
    verify_order(op)?;
    verify_hint(op)
}

/// Whether the address operand may hold a `value`. An opaque pointer holds anything.
fn holds(op: OpRef<'_>, value: &Type) -> Result<bool> {
    let address = op.operand_type(0);
    match address.element() {
        Some(element) => Ok(agree(element, value)),
        None if llvm::is_pointer(address) => Ok(true),
        None => Err(op.unchecked(format_args!("C++ knows what {address} points at"))),
    }
}

fn verify_pointee(op: OpRef<'_>, value: &Type) -> Result<()> {
    let address = op.operand_type(0);
    ensure!(
        op,
        holds(op, value)?,
        "address must dereference to value type, but {address} does not hold {value}"
    );
    Ok(())
}

fn verify_read(op: OpRef<'_>) -> Result<()> {
    verify_clauses(op)?;
    match op.operands[..] {
        [x, v] if x == v => Err(op.error("read and write must not be to the same location")),
        [_] => verify_pointee(op, op.result_type(0)),
        _ => Ok(()),
    }
}

fn verify_write(op: OpRef<'_>) -> Result<()> {
    verify_clauses(op)?;
    verify_pointee(op, op.operand_type(1))
}

fn verify_update(op: OpRef<'_>) -> Result<()> {
    verify_clauses(op)?;
    let &[old] = entry_arguments(op, 0) else {
        return Err(op
            .error("the region must accept exactly one argument, the old value")
            .about(Topic::Region));
    };
    let old = op.ir.ty(old);
    let end = op.body(0).and_then(|block| terminator(op, block));
    let Some(&[new]) = end.as_ref().map(|end| &end.operands[..]) else {
        return Err(op
            .error("only updated value must be returned: yield exactly one")
            .about(Topic::Region));
    };
    let new = op.ir.ty(new);
    ensure!(
        op, about Region, agree(old, new),
        "input and yielded value must have the same type, not {old} and {new}"
    );
    ensure!(
        op, about Region, holds(op, old)?,
        "needs an address whose element type is the same as that of the region argument, {old}"
    );
    Ok(())
}

fn verify_capture(op: OpRef<'_>) -> Result<()> {
    verify_hint(op)?;
    let ops: Vec<_> = op.ir.children(op.id).map(|id| op.at(id)).collect();
    let &[first, second, _] = &ops[..] else {
        return Err(op
            .error("expected three operations in its region: two atomic ops, and the terminator")
            .about(Topic::Region));
    };
    let pair =
        [first, second].map(|op| op.ir[op.id].name.strip_prefix("omp.atomic.").unwrap_or_default());
    if !matches!(pair, ["read", "update" | "write"] | ["update", "read"]) {
        let error = first
            .error("starts an invalid sequence of operations in the capture region")
            .about(Topic::Region);
        return Err(error
            .with_help("write a read and an update in either order, or a read and then a write"));
    }
    let same = first.operands.first() == second.operands.first();
    ensure!(first, same, "and the {} after it must access the same address", pair[1]);
    for inner in [first, second] {
        let has_hint = clause(inner, "hint").is_some_and(|hint| hint.as_i64() != Some(0));
        ensure!(op, !has_hint, "operations inside capture region must not have hint clause");
        let has_order = clause(inner, "memory_order").is_some();
        ensure!(
            op,
            !has_order,
            "operations inside capture region must not have memory_order clause"
        );
    }
    Ok(())
}

fn verify_parallel(op: OpRef<'_>) -> Result<()> {
    let paired = op.values("allocate_vars").len() == op.values("allocator_vars").len();
    ensure!(op, paired, "needs an allocator for each variable to allocate");
    if op.value("private_vars").or(op.value("reduction_vars")).is_some() {
        return Err(
            op.unchecked("C++ checks private and reduction variables against their recipes")
        );
    }
    if op.ir.children(op.id).any(|child| &*op.ir[child].name == "omp.distribute") {
        return Err(op.unchecked("C++ checks composite constructs"));
    }
    ensure!(
        op,
        op.attr("omp.composite").is_none(),
        "is marked composite, but holds no 'omp.distribute'"
    );
    Ok(())
}
