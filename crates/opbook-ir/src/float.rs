//! MLIR's floating-point formats: rounding to them, and their decimal text.

use num_bigint::BigUint;

/// A floating-point format, named as MLIR spells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum FloatKind {
    F4E2M1FN,
    F6E2M3FN,
    F6E3M2FN,
    F8E5M2,
    F8E4M3,
    F8E4M3FN,
    F8E5M2FNUZ,
    F8E4M3FNUZ,
    F8E4M3B11FNUZ,
    F8E3M4,
    F8E8M0FNU,
    F8E5M3FNU,
    BF16,
    F16,
    TF32,
    F32,
    F64,
    F80,
    F128,
}

/// Which bit patterns are not finite numbers.
#[derive(Clone, Copy, PartialEq)]
enum Specials {
    Ieee,
    NanIsAllOnes,
    NanIsNegativeZero,
    None,
}

struct Format {
    kind: FloatKind,
    name: &'static str,
    exponent: u32,
    fraction: u32,
    bias: i64,
    specials: Specials,
}

/// In the order of [`FloatKind`].
const FORMATS: [Format; 19] = {
    use {FloatKind::*, Specials::*};
    const fn row(
        kind: FloatKind,
        name: &'static str,
        (exponent, fraction, bias): (u32, u32, i64),
        specials: Specials,
    ) -> Format {
        Format { kind, name, exponent, fraction, bias, specials }
    }
    [
        row(F4E2M1FN, "f4E2M1FN", (2, 1, 1), None),
        row(F6E2M3FN, "f6E2M3FN", (2, 3, 1), None),
        row(F6E3M2FN, "f6E3M2FN", (3, 2, 3), None),
        row(F8E5M2, "f8E5M2", (5, 2, 15), Ieee),
        row(F8E4M3, "f8E4M3", (4, 3, 7), Ieee),
        row(F8E4M3FN, "f8E4M3FN", (4, 3, 7), NanIsAllOnes),
        row(F8E5M2FNUZ, "f8E5M2FNUZ", (5, 2, 16), NanIsNegativeZero),
        row(F8E4M3FNUZ, "f8E4M3FNUZ", (4, 3, 8), NanIsNegativeZero),
        row(F8E4M3B11FNUZ, "f8E4M3B11FNUZ", (4, 3, 11), NanIsNegativeZero),
        row(F8E3M4, "f8E3M4", (3, 4, 3), Ieee),
        row(F8E8M0FNU, "f8E8M0FNU", (8, 0, 127), NanIsAllOnes),
        row(F8E5M3FNU, "f8E5M3FNU", (5, 3, 15), NanIsAllOnes),
        row(BF16, "bf16", (8, 7, 127), Ieee),
        row(F16, "f16", (5, 10, 15), Ieee),
        row(TF32, "tf32", (8, 10, 127), Ieee),
        row(F32, "f32", (8, 23, 127), Ieee),
        row(F64, "f64", (11, 52, 1023), Ieee),
        row(F80, "f80", (15, 63, 16383), Ieee),
        row(F128, "f128", (15, 112, 16383), Ieee),
    ]
};

enum Class {
    Nan,
    Infinite,
    /// `significand * 2^exponent`.
    Finite {
        significand: u128,
        exponent: i64,
    },
}

impl FloatKind {
    /// The format with that name in MLIR.
    pub fn from_name(name: &str) -> Option<Self> {
        FORMATS.iter().find(|format| format.name == name).map(|format| format.kind)
    }

    /// The name in MLIR.
    pub fn name(self) -> &'static str {
        self.format().name
    }

    /// The bits in a value.
    pub fn width(self) -> u32 {
        let sign = u32::from(self.has_sign());
        sign + self.format().exponent + self.format().fraction + u32::from(self == Self::F80)
    }

    /// The bits of the nearest value, ties to even.
    #[allow(clippy::wrong_self_convention)]
    pub fn from_f64(self, value: f64) -> u128 {
        match self {
            Self::F64 => value.to_bits().into(),
            Self::F32 => (value as f32).to_bits().into(),
            _ => match Self::F64.classify(value.to_bits().into()) {
                (negative, Class::Finite { significand, exponent }) => {
                    self.round(negative, significand, exponent)
                }
                (negative, Class::Infinite) => self.overflow(negative),
                (negative, Class::Nan) => self.nan(negative),
            },
        }
    }

    /// The value of `bits`, rounded to `f64`.
    pub fn to_f64(self, bits: u128) -> f64 {
        match self.classify(bits) {
            (negative, Class::Finite { significand, exponent }) => {
                f64::from_bits(Self::F64.round(negative, significand, exponent) as u64)
            }
            (true, Class::Infinite) => f64::NEG_INFINITY,
            (false, Class::Infinite) => f64::INFINITY,
            (_, Class::Nan) => f64::NAN,
        }
    }

    /// The text that MLIR prints: six digits if they read back, else all, else the bits in hex.
    pub(crate) fn text(self, bits: u128) -> String {
        let hex = || format!("0x{bits:X}");
        let (negative, Class::Finite { significand, exponent }) = self.classify(bits) else {
            return hex();
        };
        let sign = if negative { "-" } else { "" };
        if significand == 0 {
            return format!("{sign}0.000000e+00");
        }
        let (digits, power) = decimal(significand, exponent, 6);
        if self.round_decimal(negative, &digits, power) == bits {
            let power = power + digits.len() as i64 - 1;
            return format!("{sign}{}.{:0<6}e{power:+03}", &digits[..1], &digits[1..]);
        }
        let precision = 2 + (self.format().fraction as usize + 1) * 59 / 196;
        let (digits, power) = decimal(significand, exponent, precision);
        let leading = power + digits.len() as i64 - 1;
        if (0..=3).contains(&power) && digits.len() + power as usize <= precision {
            // A whole number has no point, so it would read back as an integer.
            hex()
        } else if power >= 0 || leading < -3 {
            format!("{sign}{}.{:0<1}E{leading:+}", &digits[..1], &digits[1..])
        } else if leading >= 0 {
            let (whole, fraction) = digits.split_at(leading as usize + 1);
            format!("{sign}{whole}.{fraction}")
        } else {
            format!("{sign}0.{}{digits}", "0".repeat((-leading - 1) as usize))
        }
    }

    fn has_sign(self) -> bool {
        !matches!(self, Self::F8E8M0FNU | Self::F8E5M3FNU)
    }

    fn format(self) -> &'static Format {
        &FORMATS[self as usize]
    }

    fn classify(self, mut bits: u128) -> (bool, Class) {
        let &Format { exponent, fraction, bias, specials, .. } = self.format();
        if self == Self::F80 {
            bits = bits >> 64 << 63 | bits & ones(63);
        }
        let negative = bits >> (exponent + fraction) & 1 == 1;
        let magnitude = bits & ones(exponent + fraction);
        let (biased, low) = (magnitude >> fraction, magnitude & ones(fraction));
        let class = match specials {
            Specials::Ieee if biased == ones(exponent) && low == 0 => Class::Infinite,
            Specials::Ieee if biased == ones(exponent) => Class::Nan,
            Specials::NanIsAllOnes if magnitude == ones(exponent + fraction) => Class::Nan,
            Specials::NanIsNegativeZero if negative && magnitude == 0 => Class::Nan,
            _ if biased == 0 && fraction > 0 => {
                Class::Finite { significand: low, exponent: 1 - bias - i64::from(fraction) }
            }
            _ => Class::Finite {
                significand: low | 1 << fraction,
                exponent: biased as i64 - bias - i64::from(fraction),
            },
        };
        (negative, class)
    }

    fn assemble(self, negative: bool, magnitude: u128) -> u128 {
        let &Format { exponent, fraction, .. } = self.format();
        let negative = negative && self.has_sign();
        let bits = u128::from(negative) << (exponent + fraction) | magnitude;
        if self == Self::F80 {
            // x87 stores the leading bit that the other formats imply.
            return bits >> 63 << 64 | u128::from(magnitude >> 63 != 0) << 63 | bits & ones(63);
        }
        bits
    }

    fn nan(self, negative: bool) -> u128 {
        let &Format { exponent, fraction, specials, .. } = self.format();
        match specials {
            Specials::Ieee => self.assemble(negative, ones(exponent + 1) << (fraction - 1)),
            Specials::NanIsNegativeZero => self.assemble(true, 0),
            _ => self.assemble(negative, ones(exponent + fraction)),
        }
    }

    fn overflow(self, negative: bool) -> u128 {
        let &Format { exponent, fraction, specials, .. } = self.format();
        match specials {
            Specials::Ieee => self.assemble(negative, ones(exponent) << fraction),
            _ => self.nan(negative),
        }
    }

    /// The bits nearest to `significand * 2^exponent`, for a significand below 2^127.
    fn round(self, negative: bool, significand: u128, exponent: i64) -> u128 {
        let &Format { exponent: exponent_bits, fraction, bias, specials, .. } = self.format();
        let zero = self.assemble(negative && specials != Specials::NanIsNegativeZero, 0);
        if significand == 0 {
            return zero;
        }
        let lowest = i64::from(fraction > 0);
        let biased = (i64::from(significand.ilog2()) + exponent + bias).max(lowest);
        if biased > ones(exponent_bits) as i64 {
            return self.overflow(negative);
        }
        let dropped = biased - bias - i64::from(fraction) - exponent;
        let kept = match dropped {
            ..=0 => significand << -dropped,
            128.. => 0,
            _ => {
                let (kept, rest) = (significand >> dropped, significand & ones(dropped as u32));
                let half = 1 << (dropped - 1);
                kept + u128::from(rest > half || rest == half && kept & 1 == 1)
            }
        };
        let magnitude = (((biased as u128) << fraction) + kept).saturating_sub(1 << fraction);
        let largest = match specials {
            Specials::Ieee => (ones(exponent_bits) << fraction) - 1,
            Specials::NanIsAllOnes => ones(exponent_bits + fraction) - 1,
            _ => ones(exponent_bits + fraction),
        };
        match magnitude {
            0 => zero,
            _ if magnitude > largest => self.overflow(negative),
            _ => self.assemble(negative, magnitude),
        }
    }

    /// The bits nearest to `digits * 10^power`.
    fn round_decimal(self, negative: bool, digits: &str, power: i64) -> u128 {
        let scale = |power: i64| BigUint::from(10u8).pow(power.max(0) as u32);
        let mut numerator = digits.parse::<BigUint>().unwrap_or_default() * scale(power);
        let mut denominator = scale(-power);
        let shift = 120 + denominator.bits() as i64 - numerator.bits() as i64;
        numerator <<= shift.max(0);
        denominator <<= (-shift).max(0);
        let quotient = &numerator / &denominator;
        let inexact = &quotient * denominator != numerator;
        let significand = u128::try_from(quotient).unwrap_or_default();
        self.round(negative, significand | u128::from(inexact), -shift)
    }
}

fn ones(count: u32) -> u128 {
    (1 << count) - 1
}

/// At most `precision` digits of a positive number, and the power of ten of the last one.
fn decimal(significand: u128, exponent: i64, precision: usize) -> (String, i64) {
    let zeros = significand.trailing_zeros();
    let (mut number, exponent) = (BigUint::from(significand >> zeros), exponent + i64::from(zeros));
    let mut power = exponent.min(0);
    number <<= exponent.max(0);
    number *= BigUint::from(5u8).pow(-power as u32);
    // LLVM cuts digits off by an estimate before it rounds, and the result can show it.
    let spare_bits = number.bits().saturating_sub((precision as u64 * 196).div_ceil(59));
    let cut = spare_bits * 59 / 196;
    number /= BigUint::from(10u8).pow(cut as u32);
    power += cut as i64;
    let mut digits = number.to_string();
    if digits.len() > precision {
        let excess = digits.len() - precision;
        let unit = BigUint::from(10u8).pow(excess as u32);
        digits = ((number + &unit / 2u8) / unit).to_string();
        power += excess as i64;
    }
    let kept = digits.trim_end_matches('0').len();
    power += (digits.len() - kept) as i64;
    digits.truncate(kept);
    (digits, power)
}
