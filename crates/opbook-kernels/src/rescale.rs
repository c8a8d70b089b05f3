//! Fixed-point scaling of integers: `(x - input_zp) * multiplier / 2^shift + output_zp`.

use bytemuck::{Pod, cast_slice, cast_slice_mut};

use crate::elementwise::map;
use crate::parallel::{split, try_split};
use crate::simd::vectorized;
use crate::{Element, Shrink, Undefined};

/// How the quotient is rounded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rounding {
    /// To nearest, ties upwards.
    Single,
    /// As if to 31 fractional bits first, and then to none.
    Double,
    /// In `f32` arithmetic, ties to even.
    Inexact,
}

/// The input or the output of a [`Rescale`].
#[derive(Clone, Copy, Debug)]
pub struct Side {
    /// An integer of 8 to 48 bits; at most 32 for the output.
    pub element: Element,
    /// Only for 8 and 16 bits.
    pub unsigned: bool,
    /// Zero, unless the element has 8 or 16 bits.
    pub zero_point: i32,
}

/// One rescaling. Channels are the innermost axis.
#[derive(Clone, Copy, Debug)]
pub struct Rescale<'a> {
    pub input: Side,
    pub output: Side,
    /// One for each channel, none negative.
    pub multipliers: &'a [i32],
    /// One for each channel, from 2 to 62.
    pub shifts: &'a [i8],
    /// Whether multipliers have 32 bits rather than 16. If so, a centred input must lie within
    /// `-2^(shift-1)..2^(shift-1)`; if not, the scaled value must fit in 32 bits, with and without
    /// the output's zero point.
    pub scale32: bool,
    pub rounding: Rounding,
}

impl Side {
    /// The least and the greatest value.
    pub fn range(&self) -> (i64, i64) {
        let (least, greatest) = self.element.range();
        if self.unsigned { (0, greatest - least) } else { (least, greatest) }
    }
}

/// `value * multiplier / 2^shift`, rounded once or twice. Wraps where the product does.
#[inline(always)]
pub fn scale(value: i64, multiplier: i32, shift: u32, double: bool) -> i64 {
    let nudge = if double & (shift > 31) { 1 << 30 } else { 0 };
    let round = half(shift).wrapping_add(if value < 0 { -nudge } else { nudge });
    value.wrapping_mul(multiplier.into()).wrapping_add(round).wrapping_shr(shift)
}

#[inline(always)]
fn half(shift: u32) -> i64 {
    1i64.wrapping_shl(shift.wrapping_sub(1))
}

impl Rescale<'_> {
    /// Rescales every element, saturating to the output's range.
    pub fn run(&self, input: &[u8], output: &mut [u8]) -> Result<(), Undefined> {
        if let Some(shrink) = Shrink::new(self) {
            let input = cast_slice(input);
            split(cast_slice_mut(output), shrink.channels(), 1, &|start, output| {
                shrink.run(&input[start..], output);
            });
            return Ok(());
        }
        let zero = self.input.zero_point;
        if let Some(factor) = self.whole_factor() {
            map(cast_slice(input), cast_slice_mut(output), move |x: i8| {
                (i32::from(x) - zero) * factor
            });
            return Ok(());
        }
        if self.scale_words(input, output) {
            return Ok(());
        }
        // Subtracting in 32 bits shows the compiler that a 32-bit multiplication will do.
        let centre = move |x: i32| i64::from(x.wrapping_sub(zero));
        match (self.input.element.size(), self.input.unsigned) {
            (1, false) => self.from(input, output, move |x: i8| centre(x.into())),
            (1, true) => self.from(input, output, move |x: u8| centre(x.into())),
            (2, false) => self.from(input, output, move |x: i16| centre(x.into())),
            (2, true) => self.from(input, output, move |x: u16| centre(x.into())),
            (4, _) => self.from(input, output, |x: i32| x.into()),
            _ => self.from(input, output, |x: i64| x),
        }
    }

    /// Whether it has one 32-bit scale and a result of `i32`, as before the sum of two layers.
    fn has_one_scale(&self) -> bool {
        self.shifts.len() == 1
            && self.scale32
            && self.rounding != Rounding::Inexact
            && self.output.element == Element::I32
    }

    /// The factor, if it is a whole number, and the inputs are signed bytes and so all in range.
    fn whole_factor(&self) -> Option<i32> {
        let (multiplier, shift) = (self.multipliers[0], self.shifts[0] as u32);
        let is_whole = self.has_one_scale()
            && (self.input.element, self.input.unsigned) == (Element::I8, false)
            && (9..=30).contains(&shift)
            && multiplier.trailing_zeros() >= shift;
        is_whole.then(|| multiplier >> shift)
    }

    /// From `i32` to `i32` by one scale. False if that is not what it does, or if an input is out
    /// of range.
    fn scale_words(&self, input: &[u8], output: &mut [u8]) -> bool {
        if !self.has_one_scale() || self.input.element != Element::I32 {
            return false;
        }
        let (input, multiplier) = (cast_slice::<u8, i32>(input), self.multipliers[0]);
        let (shift, double) = (self.shifts[0] as u32, self.rounding == Rounding::Double);
        let done = try_split(cast_slice_mut::<u8, i32>(output), 1, 2, &|start, output| {
            let magnitudes = vectorized(
                #[inline(always)]
                move || {
                    let mut magnitudes = 0;
                    for (out, &x) in output.iter_mut().zip(&input[start..]) {
                        magnitudes |= x ^ (x >> 31);
                        *out = scale(x.into(), multiplier, shift, double) as i32;
                    }
                    magnitudes
                },
            );
            if i64::from(magnitudes) < half(shift) { Ok(()) } else { Err(()) }
        });
        done.is_ok()
    }

    /// The multipliers and shifts, repeated to give loops long runs however few channels there are.
    fn repeated(&self, inputs: usize) -> (Vec<i32>, Vec<i8>) {
        let repeats = inputs.clamp(1, 512).div_ceil(self.multipliers.len());
        (self.multipliers.repeat(repeats), self.shifts.repeat(repeats))
    }

    fn from<I: Pod + Sync>(
        &self,
        input: &[u8],
        output: &mut [u8],
        centre: impl Fn(I) -> i64 + Sync + Copy,
    ) -> Result<(), Undefined> {
        let (input, size) = (cast_slice::<u8, I>(input), self.output.element.size());
        let (multipliers, shifts) = self.repeated(input.len());
        let period = multipliers.len();
        try_split(output, period * size, 1, &|start, output| {
            let mut wide = vec![0; period];
            for (at, output) in
                (start / size..).step_by(period).zip(output.chunks_mut(period * size))
            {
                let wide = &mut wide[..output.len() / size];
                let input = &input[at..][..wide.len()];
                let mut run = |from: usize, to: usize| {
                    let channels = (&multipliers[from..to], &shifts[from..to]);
                    self.is_defined_on(&input[from..to], channels, &mut wide[from..to], centre)
                };
                if !run(0, input.len()) {
                    let first = (0..input.len()).find(|&i| !run(i, i + 1));
                    return Err(Undefined(at + first.expect("some element failed")));
                }
                narrow(wide, output);
            }
            Ok(())
        })
    }

    /// Computes a run of elements, and tells whether all of them met their requirement.
    fn is_defined_on<I: Copy>(
        &self,
        input: &[I],
        (multipliers, shifts): (&[i32], &[i8]),
        output: &mut [i32],
        centre: impl Fn(I) -> i64,
    ) -> bool {
        let (zero, (least, greatest)) = (i64::from(self.output.zero_point), self.output.range());
        let past_input =
            |value: i64, shift| (value.wrapping_add(half(shift)) as u64).wrapping_shr(shift);
        let past_32_bits =
            |y: i64| (y.wrapping_add(1 << 31) | y.wrapping_add(zero + (1 << 31))) as u64 >> 32;
        macro_rules! each {
            (|$value:ident, $multiplier:ident, $shift:ident| $scaled_and_excess:expr) => {
                vectorized(
                    #[inline(always)]
                    || {
                        let mut excess = 0;
                        let channels = multipliers.iter().zip(shifts);
                        for ((out, &x), (&$multiplier, &shift)) in
                            output.iter_mut().zip(input).zip(channels)
                        {
                            let ($value, $shift) = (centre(x), u32::from(shift as u8));
                            let (scaled, own): (i64, u64) = $scaled_and_excess;
                            excess |= own;
                            *out = scaled.wrapping_add(zero).max(least).min(greatest) as i32;
                        }
                        excess == 0
                    },
                )
            };
        }
        match (self.rounding, self.scale32) {
            (Rounding::Single, true) => each!(|v, m, s| (scale(v, m, s, false), past_input(v, s))),
            (Rounding::Double, true) => each!(|v, m, s| (scale(v, m, s, true), past_input(v, s))),
            (Rounding::Inexact, scale32) => each!(|v, m, s| {
                let factor = m as f32 * f32::from_bits(127u32.wrapping_sub(s) << 23);
                let excess =
                    if scale32 { past_input(v, s) } else { past_32_bits(scale(v, m, s, false)) };
                ((v as f32 * factor).round_ties_even() as i64, excess)
            }),
            (_, false) => each!(|v, m, s| {
                let scaled = scale(v, m, s, false);
                (scaled, past_32_bits(scaled))
            }),
        }
    }
}

fn narrow(wide: &[i32], output: &mut [u8]) {
    vectorized(
        #[inline(always)]
        || match output.len() / wide.len() {
            1 => output.iter_mut().zip(wide).for_each(|(out, &x)| *out = x as u8),
            2 => cast_slice_mut(output).iter_mut().zip(wide).for_each(|(out, &x)| *out = x as u16),
            _ => output.copy_from_slice(cast_slice(wide)),
        },
    );
}
