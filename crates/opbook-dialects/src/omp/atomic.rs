//! What an atomic op does, whichever form it is written in.

use opbook_ir::{Attribute, BlockId, OpRef, Signedness, Type, Value};

/// A `memory_order` clause.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    Relaxed,
    Acquire,
    Release,
    AcqRel,
    SeqCst,
}

/// The legacy update's operators, by their number.
pub(super) const OPERATORS: [&str; 13] = [
    "add", "mul", "sub", "div", "and", "or", "xor", "shiftr", "shiftl", "max", "min", "eqv", "neqv",
];

/// One atomic access.
pub(super) struct Atomic {
    pub(super) address: Value,
    pub(super) ty: Type,
    /// The clause's order, without the half that has no meaning for a plain load or store.
    pub(super) order: Order,
    pub(super) change: Option<Change>,
    pub(super) kept: Option<Kept>,
}

/// How the new value is found.
#[derive(Clone, Copy)]
pub(super) enum Change {
    To(Value),
    /// The block receives the old value and yields the new.
    By(BlockId),
    Operator(Operator),
}

/// A legacy update.
#[derive(Clone, Copy)]
pub(super) struct Operator {
    /// The `arith` op that computes it.
    pub(super) mnemonic: &'static str,
    pub(super) operand: Value,
    pub(super) old_is_left: bool,
    /// Whether every bit of that op's result is flipped.
    pub(super) inverted: bool,
}

/// Which value the op hands out, and where to.
#[derive(Clone, Copy)]
pub(super) enum Kept {
    OldAt(Value),
    NewAt(Value),
    OldAsResult(Value),
}

/// A clause's attribute. LLVM 15 to 19 add `_val` to its name.
pub(super) fn clause<'a>(op: OpRef<'a>, name: &str) -> Option<&'a Attribute> {
    op.attr(name).or_else(|| op.attr(&format!("{name}_val")))
}

impl Order {
    pub(super) fn of(op: OpRef<'_>) -> Order {
        match clause(op, "memory_order").and_then(Attribute::as_enum_case) {
            Some("acquire") => Order::Acquire,
            Some("release") => Order::Release,
            Some("acq_rel") => Order::AcqRel,
            Some("seq_cst") => Order::SeqCst,
            _ => Order::Relaxed,
        }
    }

    /// What is left of it for an access that only loads.
    pub(super) fn for_load(self) -> Order {
        match self {
            Order::Release => Order::Relaxed,
            Order::AcqRel => Order::Acquire,
            other => other,
        }
    }

    fn for_store(self) -> Order {
        match self {
            Order::Acquire => Order::Relaxed,
            Order::AcqRel => Order::Release,
            other => other,
        }
    }
}

impl Atomic {
    /// Reads an op. The error says why it has no meaning.
    pub(super) fn of(op: OpRef<'_>) -> Result<Atomic, String> {
        // On a release that the verifier was not compared with, its refusal was only a warning.
        super::verify::structure(op)?;
        let order = Order::of(op);
        if &*op.name == "omp.atomic.capture" {
            let pair: Vec<_> = op.ir.children(op.id).take(2).map(|id| op.at(id)).collect();
            let &[first, second] = &pair[..] else { return Err("needs two ops".into()) };
            let (first, second) = (Atomic::of(first)?, Atomic::of(second)?);
            if first.ty != second.ty {
                return Err(format!("accesses one location as {} and as {}", first.ty, second.ty));
            }
            let kept = match (first.kept, second.kept) {
                (None, Some(Kept::OldAt(destination))) => Some(Kept::NewAt(destination)),
                (kept, _) => kept,
            };
            return Ok(Atomic { order, change: first.change.or(second.change), kept, ..first });
        }
        let address = op.operands[0];
        let access = |ty: &Type, order, change, kept| {
            let destination = if let Some(Kept::OldAt(v)) = kept { Some(v) } else { None };
            let pointees = [address].into_iter().chain(destination);
            match pointees.filter_map(|v| op.ir.ty(v).element()).find(|held| *held != ty) {
                Some(held) => Err(format!("accesses a memref of {held} as {ty}")),
                None => Ok(Atomic { address, ty: ty.clone(), order, change, kept }),
            }
        };
        match (&*op.name, op.body(0)) {
            ("omp.atomic.read", _) => match op.results.first() {
                Some(&result) => access(
                    op.ir.ty(result),
                    order.for_load(),
                    None,
                    Some(Kept::OldAsResult(result)),
                ),
                None => {
                    let stated = op.attr("element_type").and_then(Attribute::as_type);
                    let ty = stated.or(op.operand_type(0).element()).ok_or("has no value type")?;
                    access(ty, order.for_load(), None, Some(Kept::OldAt(op.operands[1])))
                }
            },
            ("omp.atomic.write", _) => access(
                op.operand_type(1),
                order.for_store(),
                Some(Change::To(op.operands[1])),
                None,
            ),
            (_, Some(block)) => {
                let &old = op.ir.arguments(block).first().ok_or("needs a region argument")?;
                access(op.ir.ty(old), order, Some(Change::By(block)), None)
            }
            (_, None) => {
                access(op.operand_type(1), order, Some(Change::Operator(Operator::of(op)?)), None)
            }
        }
    }
}

impl Operator {
    fn of(op: OpRef<'_>) -> Result<Operator, String> {
        let number = op.attr("binop").and_then(Attribute::as_i64);
        let word = *number.and_then(|n| OPERATORS.get(n as usize)).ok_or("has no operator")?;
        let (signed, unsigned, float) = match word {
            "add" => ("addi", "addi", Some("addf")),
            "mul" => ("muli", "muli", Some("mulf")),
            "sub" => ("subi", "subi", Some("subf")),
            "div" => ("divsi", "divui", Some("divf")),
            "max" => ("maxsi", "maxui", Some("maxnumf")),
            "min" => ("minsi", "minui", Some("minnumf")),
            "and" => ("andi", "andi", None),
            "or" => ("ori", "ori", None),
            "shiftr" => ("shrsi", "shrui", None),
            "shiftl" => ("shli", "shli", None),
            _ => ("xori", "xori", None),
        };
        let ty = op.operand_type(1);
        let mnemonic = match ty.as_integer() {
            Some((_, Signedness::Unsigned)) => unsigned,
            Some(_) => signed,
            None if ty.is_index() => signed,
            None if ty.as_float().is_none() => return Err(format!("needs numbers, not {ty}")),
            None => float.ok_or_else(|| format!("needs integers for '{word}', not {ty}"))?,
        };
        let old_is_left = op.attr("isXBinopExpr").is_some();
        Ok(Operator { mnemonic, operand: op.operands[1], old_is_left, inverted: word == "eqv" })
    }
}
