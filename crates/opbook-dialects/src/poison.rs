//! When an op that behaves as one of `arith`'s gives poison instead of a number.

use opbook_exec::{Poison, PoisonCause, Result, Scalar};
use opbook_ir::{Attribute, OpId, OpRef};

use crate::scalar::Format;

/// The operands and the result of one evaluation.
#[derive(Clone, Copy)]
struct Evaluation {
    input: Format,
    output: Format,
    a: u64,
    b: u64,
    result: u64,
}

/// Whether the result is a number.
type Condition = fn(Evaluation) -> bool;

/// All that must hold for one op to give a number.
pub(crate) struct Conditions {
    op: OpId,
    input: Format,
    output: Format,
    all: Vec<(Condition, PoisonCause)>,
    /// A division by poison may be one by zero, and so is undefined behaviour.
    divides: bool,
}

impl Conditions {
    pub(crate) fn of(op: OpRef<'_>, mnemonic: &str) -> Result<Conditions> {
        let mut all = Vec::from_iter(inherent(mnemonic));
        for flag in flags(op) {
            all.extend(promise(flag, mnemonic).map(|condition| (condition, PoisonCause::Flag)));
        }
        Ok(Conditions {
            op: op.id,
            input: Format::of(op.operand_type(0))?,
            output: Format::of(op.result_type(0))?,
            all,
            divides: mnemonic.ends_with('i')
                && (mnemonic.contains("div") || mnemonic.starts_with("rem")),
        })
    }

    /// What `function` makes of `a` and `b`, or poison. A function of one number gets it twice.
    #[inline]
    pub(crate) fn apply(
        &self,
        a: Scalar,
        b: Scalar,
        function: impl Fn(u64, u64) -> Result<u64>,
    ) -> Result<Scalar> {
        let (a, b) = match (a, b) {
            (Ok(a), Ok(b)) => (a, b),
            (_, Err(poison)) if self.divides => return Err(poison.into()),
            (Err(poison), Ok(0)) if self.divides => return function(0, 0).map(|_| Err(poison)),
            (Err(poison), _) | (_, Err(poison)) => return Ok(Err(poison)),
        };
        let result = function(a, b)?;
        let evaluation = Evaluation { input: self.input, output: self.output, a, b, result };
        Ok(match self.all.iter().find(|(holds, _)| !holds(evaluation)) {
            Some(&(_, cause)) => Err(Poison::new(self.op, cause)),
            None => Ok(result),
        })
    }
}

/// The words of the op's flags, such as `nsw` and `exact`.
fn flags(op: OpRef<'_>) -> Vec<&str> {
    let mut words = Vec::new();
    for name in ["overflowFlags", "fastmath", "fastmathFlags"] {
        let text = op.attr(name).and_then(Attribute::as_enum_case).unwrap_or_default();
        words.extend(text.split([',', '|']).map(str::trim));
    }
    // The `llvm` dialect keeps these two as bits of a property.
    let bits = op.attr("overflowFlags").and_then(Attribute::as_i64).unwrap_or(0);
    for (bit, word) in [(1, "nsw"), (2, "nuw")] {
        if bits & bit != 0 {
            words.push(word);
        }
    }
    if words.contains(&"fast") {
        words.extend(["nnan", "ninf"]);
    }
    for (name, word) in [("isExact", "exact"), ("isDisjoint", "disjoint"), ("nonNeg", "nneg")] {
        if op.attr(name).is_some_and(|flag| flag.as_bool() != Some(false)) {
            words.push(word);
        }
    }
    words
}

fn inherent(mnemonic: &str) -> Option<(Condition, PoisonCause)> {
    Some(match mnemonic {
        "shli" | "shrsi" | "shrui" => (|e| e.b < e.input.width.into(), PoisonCause::Shift),
        "fptosi" => (
            |e| (-e.limit() / 2.0..e.limit() / 2.0).contains(&e.input.real(e.a).trunc()),
            PoisonCause::Conversion,
        ),
        "fptoui" => {
            (|e| (0.0..e.limit()).contains(&e.input.real(e.a).trunc()), PoisonCause::Conversion)
        }
        _ => return None,
    })
}

/// What `flag` promises of the op. A shift is known to be shorter than its type.
fn promise(flag: &str, mnemonic: &str) -> Option<Condition> {
    Some(match (flag, mnemonic) {
        ("nsw", "addi") => |e| e.is_signed(|a, b| a + b),
        ("nsw", "subi") => |e| e.is_signed(|a, b| a - b),
        ("nsw", "muli") => |e| e.is_signed(|a, b| a * b),
        ("nsw", "shli") => |e| e.is_signed(|a, _| a << e.b),
        ("nsw", "trunci") => |e| e.is_signed(|a, _| a),
        ("nuw", "addi") => |e| e.a.checked_add(e.b) == Some(e.result),
        ("nuw", "subi") => |e| e.a >= e.b,
        ("nuw", "muli") => |e| e.a.checked_mul(e.b) == Some(e.result),
        ("nuw", "shli") => |e| e.result >> e.b == e.a,
        ("nuw", "trunci") => |e| e.result == e.a,
        ("exact", "divui") => |e| e.a.is_multiple_of(e.b),
        ("exact", "divsi") => |e| e.input.signed(e.a) % e.input.signed(e.b) == 0,
        ("exact", "shrsi" | "shrui") => |e| e.a >> e.b << e.b == e.a,
        ("disjoint", "ori") => |e| e.a & e.b == 0,
        ("nneg", _) => |e| e.input.signed(e.a) >= 0,
        ("nnan", _) => |e| !e.floats().any(f64::is_nan),
        ("ninf", _) => |e| !e.floats().any(f64::is_infinite),
        _ => return None,
    })
}

impl Evaluation {
    /// Whether the result, read as signed, is the exact `function` of the signed operands.
    fn is_signed(self, function: impl Fn(i128, i128) -> i128) -> bool {
        let exact = function(self.input.signed(self.a).into(), self.input.signed(self.b).into());
        exact == self.output.signed(self.result).into()
    }

    /// How many numbers the result's type has.
    fn limit(self) -> f64 {
        (1_u128 << self.output.width) as f64
    }

    /// Those of the operands and the result that are floats.
    fn floats(self) -> impl Iterator<Item = f64> {
        let all = [(self.input, self.a), (self.input, self.b), (self.output, self.result)];
        let floats = all.into_iter().filter(|(format, _)| format.float.is_some());
        floats.map(|(format, bits)| format.real(bits))
    }
}
