//! Element types, and conversion between them.

use std::fmt;

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use half::{bf16, f16};

use crate::parallel::split;
use crate::simd::vectorized;

/// How one element is stored. Integers are sign-extended to their storage; a boolean is 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Element {
    Bool,
    /// Stored in a byte.
    I4,
    I8,
    I16,
    I32,
    /// Stored in eight bytes.
    I48,
    I64,
    /// The format without infinities, `f8E4M3FN`.
    F8E4M3,
    F8E5M2,
    F16,
    BF16,
    F32,
    F64,
}

use Element::*;

impl Element {
    /// The bits that carry the value.
    pub const fn width(self) -> u32 {
        match self {
            Bool => 1,
            I4 => 4,
            I8 | F8E4M3 | F8E5M2 => 8,
            I16 | F16 | BF16 => 16,
            I32 | F32 => 32,
            I48 => 48,
            I64 | F64 => 64,
        }
    }

    /// The bytes that it is stored in.
    pub const fn size(self) -> usize {
        self.width().div_ceil(8).next_power_of_two() as usize
    }

    pub const fn is_float(self) -> bool {
        matches!(self, F8E4M3 | F8E5M2 | F16 | BF16 | F32 | F64)
    }

    /// The least and greatest value of an integer type, read as signed.
    pub const fn range(self) -> (i64, i64) {
        match self {
            Bool => (0, 1),
            _ => (i64::MIN >> (64 - self.width()), i64::MAX >> (64 - self.width())),
        }
    }

    /// The integer that the low bits of `bits` stand for.
    #[inline(always)]
    pub fn to_integer(self, bits: u64) -> i64 {
        let spare = 64 - self.width();
        if self == Bool { (bits & 1) as i64 } else { (bits as i64) << spare >> spare }
    }

    /// The number that the low bits of `bits` stand for.
    #[inline(always)]
    pub fn to_float(self, bits: u64) -> f64 {
        match self {
            F8E4M3 => e4m3_to_float(bits as u8),
            F8E5M2 => f16::from_bits((bits as u16) << 8).to_f64(),
            F16 => f16::from_bits(bits as u16).to_f64(),
            BF16 => f32::from_bits((bits as u32) << 16).into(),
            F32 => f32::from_bits(bits as u32).into(),
            F64 => f64::from_bits(bits),
            _ => self.to_integer(bits) as f64,
        }
    }

    /// The bits of the nearest value, ties to even. Integers saturate, and take NaN to zero; floats
    /// overflow to infinity, or to NaN if they have none.
    #[inline(always)]
    pub fn nearest(self, value: f64) -> u64 {
        match self {
            Bool => (value != 0.0).into(),
            F8E4M3 => to_byte_float(value, 3, 0x7f).into(),
            F8E5M2 => to_byte_float(value, 2, 0x7c).into(),
            F16 => f16::from_f32(round_to_odd(value)).to_bits().into(),
            BF16 => bf16::from_f32(round_to_odd(value)).to_bits().into(),
            F32 => (value as f32).to_bits().into(),
            F64 => value.to_bits(),
            _ => (value.round_ties_even() as i64).clamp(self.range().0, self.range().1) as u64,
        }
    }
}

/// As MLIR spells the type.
impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            F8E4M3 => f.write_str("f8E4M3FN"),
            F8E5M2 => f.write_str("f8E5M2"),
            BF16 => f.write_str("bf16"),
            _ => write!(f, "{}{}", if self.is_float() { 'f' } else { 'i' }, self.width()),
        }
    }
}

/// Converts every element. Between integers the low bits are kept, and any non-zero value is true;
/// all else is [`Element::nearest`].
pub fn convert(from: Element, input: &[u8], to: Element, output: &mut [u8]) {
    const BLOCK: usize = 512;
    split(output, to.size(), 1, &|start, output| {
        let input = &input[start / to.size() * from.size()..];
        let mut block = [0u64; BLOCK];
        for (output, input) in
            output.chunks_mut(BLOCK * to.size()).zip(input.chunks(BLOCK * from.size()))
        {
            let block = &mut block[..output.len() / to.size()];
            vectorized(
                #[inline(always)]
                || convert_block(from, input, block, to, output),
            );
        }
    });
}

#[inline(always)]
fn convert_block(from: Element, input: &[u8], block: &mut [u64], to: Element, output: &mut [u8]) {
    #[inline(always)]
    fn load<T: Pod>(input: &[u8], block: &mut [u64], widen: impl Fn(T) -> u64) {
        block.iter_mut().zip(cast_slice(input)).for_each(|(to, &from)| *to = widen(from));
    }
    #[inline(always)]
    fn store<T: Pod>(block: &[u64], output: &mut [u8], narrow: impl Fn(u64) -> T) {
        cast_slice_mut(output).iter_mut().zip(block).for_each(|(to, &from)| *to = narrow(from));
    }
    #[inline(always)]
    fn update(block: &mut [u64], change: impl Fn(u64) -> u64) {
        block.iter_mut().for_each(|bits| *bits = change(*bits));
    }

    match from.size() {
        1 => load(input, block, |x: i8| x as u64),
        2 => load(input, block, |x: i16| x as u64),
        4 => load(input, block, |x: i32| x as u64),
        _ => load(input, block, |x: u64| x),
    }
    if from.is_float() || to.is_float() {
        // Naming the commonest type lets its loop be vectorised.
        match from {
            F32 => update(block, |bits| F32.to_float(bits).to_bits()),
            _ => update(block, |bits| from.to_float(bits).to_bits()),
        }
        match to {
            F32 => update(block, |bits| F32.nearest(f64::from_bits(bits))),
            _ => update(block, |bits| to.nearest(f64::from_bits(bits))),
        }
    } else if to == Bool {
        update(block, |bits| (bits != 0).into());
    } else {
        update(block, |bits| to.to_integer(bits) as u64);
    }
    match to.size() {
        1 => store(block, output, |x| x as u8),
        2 => store(block, output, |x| x as u16),
        4 => store(block, output, |x| x as u32),
        _ => store(block, output, |x| x),
    }
}

/// Narrows so that a second rounding, to a shorter format, is as good as a single one.
#[inline(always)]
fn round_to_odd(value: f64) -> f32 {
    let near = value as f32;
    if f64::from(near) == value || !near.is_finite() {
        return near;
    }
    f32::from_bits((near.to_bits() - u32::from(f64::from(near).abs() > value.abs())) | 1)
}

fn e4m3_to_float(bits: u8) -> f64 {
    let (exponent, fraction) = (bits >> 3 & 15, f64::from(bits & 7));
    let magnitude = match exponent {
        _ if bits & 0x7f == 0x7f => f64::NAN,
        0 => fraction / 512.0,
        _ => (8.0 + fraction) * f64::from(1 << exponent) / 1024.0,
    };
    if bits & 0x80 == 0 { magnitude } else { -magnitude }
}

/// Rounds to an 8-bit float with `fraction` bits after the point, whose first code past the finite
/// ones is `overflow`.
fn to_byte_float(value: f64, fraction: i32, overflow: u8) -> u8 {
    let sign = u8::from(value.is_sign_negative()) << 7;
    if !value.is_finite() {
        return sign | if value.is_nan() { 0x7f } else { overflow };
    }
    let least = 2 - (1 << (6 - fraction));
    let exponent = ((value.abs().to_bits() >> 52) as i32 - 1023).max(least);
    // A significand that rounds up to the next power of two carries into the exponent by itself.
    let significand = libm::scalbn(value.abs(), fraction - exponent).round_ties_even() as i32;
    sign | (((exponent - least) << fraction) + significand).min(overflow.into()) as u8
}
