//! Arithmetic on the bits of one number, for execution and for folding.
//!
//! Undefined behaviour is a fault. Where MLIR gives poison, as for a shift by too much, these
//! functions give some number, and [`crate::poison`] says that it must not be used.

use std::cmp::Ordering;

use opbook_exec::{Fault, Result, scalar_width};
use opbook_ir::{FloatKind, Type};

/// How bits are to be read.
#[derive(Clone, Copy)]
pub(crate) struct Format {
    pub(crate) width: u32,
    pub(crate) float: Option<FloatKind>,
}

/// A function of two numbers of one format. One of a single number ignores the second.
pub(crate) type Binary = fn(Format, u64, u64) -> Result<u64>;
/// A conversion from the first format to the second.
pub(crate) type Cast = fn(Format, Format, u64) -> u64;

impl Format {
    /// The format of a scalar type, or of a shaped type's elements.
    pub(crate) fn of(ty: &Type) -> Result<Format> {
        let scalar = ty.element_or_self();
        Ok(Format { width: scalar_width(scalar)?, float: scalar.as_float() })
    }

    pub(crate) fn wrap(self, bits: u64) -> u64 {
        bits & (u64::MAX >> (64 - self.width))
    }

    pub(crate) fn signed(self, bits: u64) -> i64 {
        (bits << (64 - self.width)) as i64 >> (64 - self.width)
    }

    pub(crate) fn real(self, bits: u64) -> f64 {
        match self.float {
            Some(FloatKind::F32) => f32::from_bits(bits as u32).into(),
            Some(FloatKind::F64) | None => f64::from_bits(bits),
            Some(kind) => kind.to_f64(bits.into()),
        }
    }

    /// An `f64` has over twice the digits of the narrower formats, so computing a sum, product or
    /// quotient in it and rounding again gives the correctly rounded result.
    fn round(self, value: f64) -> u64 {
        match self.float {
            Some(FloatKind::F32) => (value as f32).to_bits().into(),
            Some(FloatKind::F64) | None => value.to_bits(),
            Some(kind) => kind.from_f64(value) as u64,
        }
    }

    /// Rounds an integer once: bits beyond an `f64`'s digits are first folded into the last one.
    fn round_integer(self, negative: bool, magnitude: u64) -> u64 {
        let excess =
            if self.width == 64 { 0 } else { 11_u32.saturating_sub(magnitude.leading_zeros()) };
        let sticky = u64::from(magnitude & ((1 << excess) - 1) != 0);
        let value = ((magnitude >> excess | sticky) << excess) as f64;
        self.round(if negative { -value } else { value })
    }

    fn divisor(self, bits: u64) -> Result<u64> {
        if bits == 0 { Err("divides by zero".into()) } else { Ok(bits) }
    }

    /// The quotient toward zero and the remainder.
    fn divide(self, a: u64, b: u64) -> Result<(i64, i64)> {
        let (a, b) = (self.signed(a), self.signed(self.divisor(b)?));
        if b == -1 && a == i64::MIN >> (64 - self.width) {
            return Err(Fault::from(format!("overflows: {a} divided by -1")));
        }
        Ok((a / b, a % b))
    }

    fn extreme(self, a: u64, b: u64, wanted: Ordering, keeps_nan: bool) -> u64 {
        let (x, y) = (self.real(a), self.real(b));
        let first = match (x.is_nan(), y.is_nan()) {
            (false, false) => x.total_cmp(&y) == wanted,
            (x_is_nan, _) => x_is_nan == keeps_nan,
        };
        if first { a } else { b }
    }
}

/// The function of the `arith` op with this mnemonic.
pub(crate) fn binary(mnemonic: &str) -> Option<Binary> {
    Some(match mnemonic {
        "addi" => |f, a, b| Ok(f.wrap(a.wrapping_add(b))),
        "subi" => |f, a, b| Ok(f.wrap(a.wrapping_sub(b))),
        "muli" => |f, a, b| Ok(f.wrap(a.wrapping_mul(b))),
        "divsi" => |f, a, b| Ok(f.wrap(f.divide(a, b)?.0 as u64)),
        "divui" => |f, a, b| Ok(a / f.divisor(b)?),
        "ceildivui" => |f, a, b| Ok(a.div_ceil(f.divisor(b)?)),
        "ceildivsi" => |f, a, b| {
            let (quotient, rest) = f.divide(a, b)?;
            Ok(f.wrap((quotient + i64::from(rest != 0 && (rest < 0) == (f.signed(b) < 0))) as u64))
        },
        "floordivsi" => |f, a, b| {
            let (quotient, rest) = f.divide(a, b)?;
            Ok(f.wrap((quotient - i64::from(rest != 0 && (rest < 0) != (f.signed(b) < 0))) as u64))
        },
        "remsi" => |f, a, b| Ok(f.wrap(f.signed(a).wrapping_rem(f.signed(f.divisor(b)?)) as u64)),
        "remui" => |f, a, b| Ok(a % f.divisor(b)?),
        "andi" => |_, a, b| Ok(a & b),
        "ori" => |_, a, b| Ok(a | b),
        "xori" => |_, a, b| Ok(a ^ b),
        "shli" => |f, a, b| Ok(f.wrap(a << b.min(63))),
        "shrui" => |_, a, b| Ok(a >> b.min(63)),
        "shrsi" => |f, a, b| Ok(f.wrap((f.signed(a) >> b.min(63)) as u64)),
        "maxsi" => |f, a, b| Ok(if f.signed(a) > f.signed(b) { a } else { b }),
        "minsi" => |f, a, b| Ok(if f.signed(a) < f.signed(b) { a } else { b }),
        "maxui" => |_, a, b| Ok(a.max(b)),
        "minui" => |_, a, b| Ok(a.min(b)),
        "negf" => |f, a, _| match f.real(a) {
            x if x.is_nan() && f.width > 8 => Ok(a ^ 1 << (f.width - 1)),
            x => Ok(f.round(-x)),
        },
        "addf" => |f, a, b| Ok(f.round(f.real(a) + f.real(b))),
        "subf" => |f, a, b| Ok(f.round(f.real(a) - f.real(b))),
        "mulf" => |f, a, b| Ok(f.round(f.real(a) * f.real(b))),
        "divf" => |f, a, b| Ok(f.round(f.real(a) / f.real(b))),
        "remf" => |f, a, b| Ok(f.round(f.real(a) % f.real(b))),
        "maximumf" => |f, a, b| Ok(f.extreme(a, b, Ordering::Greater, true)),
        "minimumf" => |f, a, b| Ok(f.extreme(a, b, Ordering::Less, true)),
        "maxnumf" => |f, a, b| Ok(f.extreme(a, b, Ordering::Greater, false)),
        "minnumf" => |f, a, b| Ok(f.extreme(a, b, Ordering::Less, false)),
        _ => return None,
    })
}

/// The function for the second result of the `arith` op with this mnemonic, and the op that
/// computes its first.
pub(crate) fn extended(mnemonic: &str) -> Option<(&'static str, Binary)> {
    Some(match mnemonic {
        "addui_extended" => ("addi", |f, a, b| Ok((f.wrap(a.wrapping_add(b)) < a).into())),
        "mului_extended" => ("muli", |f, a, b| Ok(((a as u128 * b as u128) >> f.width) as u64)),
        "mulsi_extended" => ("muli", |f, a, b| {
            Ok(f.wrap(((f.signed(a) as i128 * f.signed(b) as i128) >> f.width) as u64))
        }),
        _ => return None,
    })
}

/// The conversion of the `arith` op with this mnemonic.
pub(crate) fn cast(mnemonic: &str) -> Option<Cast> {
    Some(match mnemonic {
        "extsi" | "index_cast" => |from, to, x| to.wrap(from.signed(x) as u64),
        "extui" | "trunci" | "index_castui" | "bitcast" => |_, to, x| to.wrap(x),
        "extf" | "truncf" => |from, to, x| to.round(from.real(x)),
        "sitofp" => {
            |from, to, x| to.round_integer(from.signed(x) < 0, from.signed(x).unsigned_abs())
        }
        "uitofp" => |_, to, x| to.round_integer(false, x),
        "fptosi" => |from, to, x| to.wrap(from.real(x) as i64 as u64),
        "fptoui" => |from, to, x| to.wrap(from.real(x) as u64),
        _ => return None,
    })
}

/// Whether two numbers stand in the relation that `arith.cmpi` or `arith.cmpf` numbers `predicate`.
pub(crate) fn compare(format: Format, predicate: i64, a: u64, b: u64) -> bool {
    // For each predicate, the outcomes that satisfy it: less 1, equal 2, greater 4, unordered 8.
    const INTEGER: [u8; 10] = [2, 5, 1, 3, 4, 6, 1, 3, 4, 6];
    const FLOAT: [u8; 16] = [0, 2, 4, 6, 1, 3, 5, 7, 10, 12, 14, 9, 11, 13, 8, 15];
    let (table, outcome): (&[u8], _) = match format.float {
        Some(_) => (&FLOAT, format.real(a).partial_cmp(&format.real(b))),
        None if predicate < 6 => (&INTEGER, Some(format.signed(a).cmp(&format.signed(b)))),
        None => (&INTEGER, Some(a.cmp(&b))),
    };
    let bit = outcome.map_or(8, |ordering| 1 << (ordering as i8 + 1));
    table.get(predicate as usize).is_some_and(|outcomes| outcomes & bit != 0)
}
