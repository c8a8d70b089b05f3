//! Operations on one element at a time. Narrower types are computed as `i32` or `f32`.

use crate::layout::View;
use crate::parallel::{split, try_split};
use crate::simd::vectorized;
use crate::{Element, Nan, Undefined};

/// Elements, and how they are broadcast to the output.
pub type Operand<'a, T> = (&'a [T], &'a View);

/// A function of two integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IntegerBinary {
    /// Undefined on overflow.
    Add,
    /// Undefined on overflow.
    Subtract,
    /// With a shift of 0, the low 32 bits. Else rounded, shifted, and undefined on overflow.
    Multiply {
        shift: u32,
    },
    /// Rounds towards zero. Undefined on a zero divisor and on overflow.
    Divide,
    And,
    Or,
    Xor,
    Maximum,
    Minimum,
    /// This and the other shifts are undefined unless the amount is less than the element's width.
    ShiftLeft,
    ShiftRightLogical,
    ShiftRightArithmetic {
        round: bool,
    },
}

/// A function of two floats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatBinary {
    Add,
    Subtract,
    Multiply,
    /// Undefined on a negative base, a zero base without a positive exponent, infinities and NaN.
    Power,
    Maximum(Nan),
    Minimum(Nan),
}

/// A test of two numbers, which fails if either is NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    Greater,
    GreaterOrEqual,
}

/// A function of one integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IntegerUnary {
    /// Undefined on overflow.
    Absolute,
    Not,
    LeadingZeros,
    /// `output_zp - (x - input_zp)`, saturated. Undefined if it overflows 32 bits.
    Negate {
        input_zp: i32,
        output_zp: i32,
    },
}

/// A function of one float.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatUnary {
    Absolute,
    Ceiling,
    Cosine,
    Erf,
    Exponential,
    Floor,
    Logarithm,
    Negate,
    Reciprocal,
    ReciprocalRoot,
    Sigmoid,
    Sine,
    Tanh,
}

impl IntegerBinary {
    /// Applies the function to values of type `element`, widened. Only the result's low bits count.
    pub fn run(
        self,
        element: Element,
        a: Operand<i32>,
        b: Operand<i32>,
        out: &mut [i32],
    ) -> Result<(), Undefined> {
        let width = element.width();
        let fitted = |wide: i64| (wide as i32, wide == i64::from(wide as i32));
        match self {
            Self::Add => zip(a, b, out, |a, b| {
                let sum = a.wrapping_add(b);
                (sum, (a ^ sum) & (b ^ sum) >= 0)
            }),
            Self::Subtract => zip(a, b, out, |a, b| fitted(i64::from(a) - i64::from(b))),
            Self::Multiply { shift: 0 } => zip(a, b, out, |a, b| (a.wrapping_mul(b), true)),
            // Halving last keeps the rounding term from overflowing when the shift is 63.
            Self::Multiply { shift } => zip(a, b, out, move |a, b| {
                fitted((((i64::from(a) * i64::from(b)) >> (shift - 1)) + 1) >> 1)
            }),
            Self::Divide => {
                zip(a, b, out, |a, b| a.checked_div(b).map_or((0, false), |q| (q, true)))
            }
            Self::And => zip(a, b, out, |a, b| (a & b, true)),
            Self::Or => zip(a, b, out, |a, b| (a | b, true)),
            Self::Xor => zip(a, b, out, |a, b| (a ^ b, true)),
            Self::Maximum => zip(a, b, out, |a, b| (a.max(b), true)),
            Self::Minimum => zip(a, b, out, |a, b| (a.min(b), true)),
            Self::ShiftLeft => {
                zip(a, b, out, move |a, b| (a.wrapping_shl(b as u32), (b as u32) < width))
            }
            Self::ShiftRightLogical => zip(a, b, out, move |a, b| {
                let unsigned = a as u32 & (u32::MAX >> (32 - width));
                (unsigned.wrapping_shr(b as u32) as i32, (b as u32) < width)
            }),
            Self::ShiftRightArithmetic { round } => zip(a, b, out, move |a, b| {
                let last_out = a.wrapping_shl(1).wrapping_shr(b as u32) & i32::from(round);
                (a.wrapping_shr(b as u32).wrapping_add(last_out), (b as u32) < width)
            }),
        }
    }

    /// As [`run`](Self::run), for 64 bits. A product keeps its low bits, and takes no shift.
    pub fn run_64(
        self,
        a: Operand<i64>,
        b: Operand<i64>,
        out: &mut [i64],
    ) -> Result<(), Undefined> {
        zip(a, b, out, move |a, b| {
            let distance = u32::try_from(b).ok().filter(|&distance| distance < 64);
            let result = match self {
                Self::Add => a.checked_add(b),
                Self::Subtract => a.checked_sub(b),
                Self::Multiply { .. } => Some(a.wrapping_mul(b)),
                Self::Divide => a.checked_div(b),
                Self::And => Some(a & b),
                Self::Or => Some(a | b),
                Self::Xor => Some(a ^ b),
                Self::Maximum => Some(a.max(b)),
                Self::Minimum => Some(a.min(b)),
                Self::ShiftLeft => distance.map(|by| a << by),
                Self::ShiftRightLogical => distance.map(|by| (a as u64 >> by) as i64),
                Self::ShiftRightArithmetic { round } => {
                    distance.map(|by| (a >> by) + (a << 1 >> by & i64::from(round)))
                }
            };
            (result.unwrap_or(0), result.is_some())
        })
    }
}

impl FloatBinary {
    /// Applies the function to each pair.
    pub fn run(self, a: Operand<f32>, b: Operand<f32>, out: &mut [f32]) -> Result<(), Undefined> {
        match self {
            Self::Add => zip(a, b, out, |a, b| (a + b, true)),
            Self::Subtract => zip(a, b, out, |a, b| (a - b, true)),
            Self::Multiply => zip(a, b, out, |a, b| (a * b, true)),
            Self::Power => zip(a, b, out, |a, b| {
                let defined = a.is_finite() && b.is_finite() && (a > 0.0 || a == 0.0 && b > 0.0);
                (libm::pow(a.into(), b.into()) as f32, defined)
            }),
            Self::Maximum(nan) => zip(a, b, out, move |a, b| (nan.max(a, b), true)),
            Self::Minimum(nan) => zip(a, b, out, move |a, b| (nan.min(a, b), true)),
        }
    }
}

impl Comparison {
    /// Writes 1 where the test holds, else 0.
    pub fn run<T: Copy + Default + PartialOrd + Sync>(
        self,
        a: Operand<T>,
        b: Operand<T>,
        out: &mut [u8],
    ) {
        let done = match self {
            Self::Equal => zip(a, b, out, |a, b| ((a == b).into(), true)),
            Self::Greater => zip(a, b, out, |a, b| ((a > b).into(), true)),
            Self::GreaterOrEqual => zip(a, b, out, |a, b| ((a >= b).into(), true)),
        };
        debug_assert!(done.is_ok());
    }
}

impl IntegerUnary {
    /// Applies the function to values of type `element`, widened.
    pub fn run(self, element: Element, input: &[i32], out: &mut [i32]) -> Result<(), Undefined> {
        if matches!(self, Self::Absolute | Self::Negate { .. })
            && let Some(i) = input.iter().position(|&x| x == i32::MIN)
        {
            return Err(Undefined(i));
        }
        let (least, greatest) = (element.range().0 as i32, element.range().1 as i32);
        match self {
            Self::Absolute => map(input, out, i32::wrapping_abs),
            Self::Not if element == Element::Bool => map(input, out, |x| x ^ 1),
            Self::Not => map(input, out, |x| !x),
            Self::LeadingZeros => map(input, out, |x| x.leading_zeros() as i32),
            Self::Negate { input_zp, output_zp } => {
                map(input, out, move |x| (input_zp + output_zp - x).max(least).min(greatest));
            }
        }
        Ok(())
    }

    /// As [`run`](Self::run), for 64 bits, which have no zero point.
    pub fn run_64(self, input: &[i64], out: &mut [i64]) -> Result<(), Undefined> {
        for (position, (out, &x)) in out.iter_mut().zip(input).enumerate() {
            *out = match self {
                Self::Absolute => x.checked_abs().ok_or(Undefined(position))?,
                Self::Negate { .. } => x.checked_neg().ok_or(Undefined(position))?,
                Self::Not => !x,
                Self::LeadingZeros => x.leading_zeros().into(),
            };
        }
        Ok(())
    }
}

impl FloatUnary {
    /// Applies the function to each element. What is not exact is computed in `f64` and rounded.
    pub fn run(self, input: &[f32], out: &mut [f32]) {
        let precise: fn(f64) -> f64 = match self {
            Self::Absolute => return map(input, out, f32::abs),
            Self::Ceiling => return map(input, out, f32::ceil),
            Self::Floor => return map(input, out, f32::floor),
            Self::Negate => return map(input, out, |x| -x),
            Self::Reciprocal => return map(input, out, f32::recip),
            Self::ReciprocalRoot => return map(input, out, |x| f64::from(x).sqrt().recip() as f32),
            // Not the system's functions, whose last bit differs from one system to the next.
            Self::Cosine => libm::cos,
            Self::Erf => libm::erf,
            Self::Exponential => libm::exp,
            Self::Logarithm => libm::log,
            Self::Sigmoid => |x| 1.0 / (1.0 + libm::exp(-x)),
            Self::Sine => libm::sin,
            Self::Tanh => libm::tanh,
        };
        split(out, 1, 16, &|start, out| {
            out.iter_mut()
                .zip(&input[start..])
                .for_each(|(out, &x)| *out = precise(x.into()) as f32);
        });
    }
}

/// Limits integers to `least..=greatest`.
pub fn clamp<T: Copy + Ord + Send + Sync>(input: &[T], least: T, greatest: T, out: &mut [T]) {
    map(input, out, move |x| x.max(least).min(greatest));
}

/// Limits floats to `least..=greatest`. A NaN that is ignored becomes `least`.
pub fn clamp_floats(input: &[f32], least: f32, greatest: f32, nan: Nan, out: &mut [f32]) {
    map(input, out, move |x| nan.min(nan.max(x, least), greatest));
}

/// Replaces each value by its entry in a table that starts at -128.
pub fn look_up(input: &[i8], table: &[i8; 256], out: &mut [i8]) {
    map(input, out, |x| table[usize::from(x as u8 ^ 0x80)]);
}

/// Interpolates between entries that are 128 apart, starting at -32768; the result has 7 fractional
/// bits. Undefined where two neighbours differ by more than 16 bits can hold.
pub fn interpolate(input: &[i16], table: &[i16; 513], out: &mut [i32]) -> Result<(), Undefined> {
    try_split(out, 1, 4, &|start, out| {
        for (i, out) in (start..).zip(out) {
            let at = usize::from((input[i] as u16 ^ 0x8000) >> 7);
            let slope = table[at + 1].checked_sub(table[at]).ok_or(Undefined(i))?;
            *out = i32::from(table[at]) * 128 + i32::from(slope) * i32::from(input[i] & 127);
        }
        Ok(())
    })
}

pub(crate) fn map<T: Copy + Sync, R: Send>(
    input: &[T],
    out: &mut [R],
    f: impl Fn(T) -> R + Sync + Copy,
) {
    split(out, 1, 1, &|start, out| {
        let input = &input[start..];
        vectorized(
            #[inline(always)]
            move || out.iter_mut().zip(input).for_each(|(out, &x)| *out = f(x)),
        );
    });
}

/// `f` gives a result, and whether it is defined.
fn zip<T: Copy + Default + Sync, R: Send>(
    a: Operand<T>,
    b: Operand<T>,
    out: &mut [R],
    f: impl Fn(T, T) -> (R, bool) + Sync + Copy,
) -> Result<(), Undefined> {
    blocks(a, b, out, &|a, b, out| {
        vectorized(
            #[inline(always)]
            move || {
                let mut all = true;
                for ((out, &a), &b) in out.iter_mut().zip(a).zip(b) {
                    let (result, defined) = f(a, b);
                    *out = result;
                    all &= defined;
                }
                all
            },
        )
    })
}

type Block<'a, T, R> = &'a (dyn Fn(&[T], &[T], &mut [R]) -> bool + Sync);

/// Hands `run` short blocks with the broadcasting done, so that its loop is a plain one.
fn blocks<T: Copy + Default + Sync, R: Send>(
    a: Operand<T>,
    b: Operand<T>,
    out: &mut [R],
    run: Block<T, R>,
) -> Result<(), Undefined> {
    const BLOCK: usize = 1024;
    try_split(out, 1, 1, &|start, out| {
        let mut scratch = vec![T::default(); 2 * BLOCK.min(out.len())];
        let (left, right) = scratch.split_at_mut(BLOCK.min(out.len()));
        for (at, out) in (start..).step_by(BLOCK).zip(out.chunks_mut(BLOCK)) {
            let a = a.1.window(a.0, at, &mut left[..out.len()]);
            let b = b.1.window(b.0, at, &mut right[..out.len()]);
            if !run(a, b, out) {
                let first = (0..out.len()).find(|&i| !run(&a[i..=i], &b[i..=i], &mut out[i..=i]));
                return Err(Undefined(at + first.expect("some element failed")));
            }
        }
        Ok(())
    })
}
