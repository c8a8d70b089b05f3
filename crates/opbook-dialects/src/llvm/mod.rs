//! `llvm`: its types, and the instructions that lowered atomics and small programs use.

mod linking;
mod run;
mod syntax;
mod types;
mod verify;

use opbook_ir::{Attribute, Type};

pub(crate) use self::types::{is_pointer, pointer_type, signature, struct_type};
use crate::Registry;

// The numbers of the memory orders.
pub(crate) const MONOTONIC: i64 = 2;
pub(crate) const ACQUIRE: i64 = 4;
pub(crate) const RELEASE: i64 = 5;
pub(crate) const ACQ_REL: i64 = 6;
pub(crate) const SEQ_CST: i64 = 7;

/// Instructions, and the `arith` ops that compute the same.
const AS_ARITH: [(&str, &str); 22] = [
    ("llvm.add", "addi"),
    ("llvm.sub", "subi"),
    ("llvm.mul", "muli"),
    ("llvm.sdiv", "divsi"),
    ("llvm.udiv", "divui"),
    ("llvm.srem", "remsi"),
    ("llvm.urem", "remui"),
    ("llvm.and", "andi"),
    ("llvm.or", "ori"),
    ("llvm.xor", "xori"),
    ("llvm.shl", "shli"),
    ("llvm.ashr", "shrsi"),
    ("llvm.lshr", "shrui"),
    ("llvm.fadd", "addf"),
    ("llvm.fsub", "subf"),
    ("llvm.fmul", "mulf"),
    ("llvm.fdiv", "divf"),
    ("llvm.icmp", "cmpi"),
    ("llvm.sext", "extsi"),
    ("llvm.zext", "extui"),
    ("llvm.trunc", "trunci"),
    ("llvm.bitcast", "bitcast"),
];

/// The operators of `atomicrmw` by their number, each with the `arith` op that computes it, if any.
const RMW: [(&str, &str); 21] = [
    ("xchg", ""),
    ("add", "addi"),
    ("sub", "subi"),
    ("_and", "andi"),
    ("nand", ""),
    ("_or", "ori"),
    ("_xor", "xori"),
    ("max", "maxsi"),
    ("min", "minsi"),
    ("umax", "maxui"),
    ("umin", "minui"),
    ("fadd", "addf"),
    ("fsub", "subf"),
    ("fmax", "maxnumf"),
    ("fmin", "minnumf"),
    ("uinc_wrap", ""),
    ("udec_wrap", ""),
    ("usub_cond", ""),
    ("usub_sat", ""),
    ("fmaximum", "maximumf"),
    ("fminimum", "minimumf"),
];

/// The predicates of `icmp`, by their number.
const RELATIONS: [&str; 10] = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"];

pub(crate) fn register(r: &mut Registry) {
    types::register(r);
    syntax::register(r);
    linking::register(r);
    verify::register(r);
    run::register(r);
}

/// The mnemonic of the `arith` op that computes what the instruction `name` does.
pub(crate) fn as_arith(name: &str) -> Option<&'static str> {
    AS_ARITH.iter().find(|pair| pair.0 == name).map(|pair| pair.1)
}

/// The reverse of [`as_arith`].
pub(crate) fn from_arith(mnemonic: &str) -> Option<&'static str> {
    AS_ARITH.iter().find(|pair| pair.1 == mnemonic).map(|pair| pair.0)
}

/// The operator of `atomicrmw` that computes what `arith`'s `mnemonic` does.
pub(crate) fn rmw_for(mnemonic: &str) -> Option<&'static str> {
    RMW.iter().find(|pair| pair.1 == mnemonic).map(|pair| pair.0)
}

/// The `bin_op` attribute for one of `atomicrmw`'s keywords.
pub(crate) fn rmw_operator(keyword: &str) -> Attribute {
    case_number(RMW.iter().position(|pair| pair.0 == keyword))
}

/// The `predicate` attribute for one of `icmp`'s keywords.
pub(crate) fn relation(keyword: &str) -> Attribute {
    case_number(RELATIONS.iter().position(|word| *word == keyword))
}

fn case_number(position: Option<usize>) -> Attribute {
    Attribute::int(position.expect("callers name a listed case") as i64, Type::int(64))
}

/// The value of an enum attribute; 0 if it is left out.
fn number(op: opbook_ir::OpRef<'_>, name: &str) -> i64 {
    op.attr(name).and_then(Attribute::as_i64).unwrap_or(0)
}
