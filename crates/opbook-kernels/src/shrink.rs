//! The rescaling that follows most convolutions: `i32` to `i8`, by a factor below a quarter.
//!
//! No input is out of range for such a factor, and only the upper half of a product counts.
#![allow(unsafe_code)]

use crate::rescale::{Rescale, Rounding};
use crate::{Element, Level};

/// The most elements that are done at once.
const WIDEST: usize = 64;

/// Such a [`Rescale`], laid out for vectors.
#[derive(Clone, Debug)]
pub struct Shrink {
    /// One for each channel, and then the first [`WIDEST`] again.
    multipliers: Vec<i32>,
    /// Likewise. Each is less 32 for the lower half, and less 1 for the bit that rounds.
    shifts: Vec<i32>,
    rounds_twice: bool,
    zero_point: i8,
    bounds: [i8; 2],
}

impl Shrink {
    /// `None` if `rescale` is of another kind.
    pub fn new(rescale: &Rescale<'_>) -> Option<Shrink> {
        let Rescale { input, output, multipliers, shifts, scale32, rounding } = *rescale;
        let is_shrinking = (input.element, output.element) == (Element::I32, Element::I8)
            && !output.unsigned
            && scale32
            && rounding != Rounding::Inexact
            && shifts.iter().all(|&shift| shift > 32);
        if !is_shrinking {
            return None;
        }
        let (length, repeats) = (multipliers.len() + WIDEST, 1 + WIDEST.div_ceil(shifts.len()));
        let mut multipliers = multipliers.repeat(repeats);
        multipliers.truncate(length);
        Some(Shrink {
            multipliers,
            shifts: shifts.repeat(repeats)[..length].iter().map(|&it| i32::from(it) - 33).collect(),
            rounds_twice: rounding == Rounding::Double,
            zero_point: output.zero_point.try_into().ok()?,
            bounds: [i8::MIN, i8::MAX],
        })
    }

    /// The same, and then a clamp to these bounds.
    #[must_use]
    pub fn clamped(self, bounds: [i8; 2]) -> Shrink {
        Shrink { bounds, ..self }
    }

    pub(crate) fn channels(&self) -> usize {
        self.multipliers.len() - WIDEST
    }

    /// Fills `out`, on this thread. Both slices start at the first channel.
    pub(crate) fn run(&self, input: &[i32], out: &mut [i8]) {
        // After a rectifier, it does not matter how a negative input is rounded.
        #[cfg(target_arch = "x86_64")]
        let by_sign = self.rounds_twice && self.bounds[0] < self.zero_point;
        match Level::current() {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: the processor supports the current level.
            Level::Avx512 | Level::Avx512Vnni => unsafe {
                if by_sign {
                    x86::run_512::<true>(self, input, out)
                } else {
                    x86::run_512::<false>(self, input, out)
                }
            },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: as above.
            Level::Avx2 => unsafe {
                if by_sign {
                    x86::run_256::<true>(self, input, out)
                } else {
                    x86::run_256::<false>(self, input, out)
                }
            },
            _ => self.in_steps::<16>(input, out, |[x, multipliers, shifts]| {
                std::array::from_fn(|i| self.one(x[i], multipliers[i], shifts[i]))
            }),
        }
    }

    #[inline(always)]
    fn one(&self, x: i32, multiplier: i32, shift: i32) -> i8 {
        let nudge = i64::from(self.rounds_twice) * if x < 0 { -1 << 30 } else { 1 << 30 };
        let upper = ((i64::from(x) * i64::from(multiplier) + nudge) >> 32) as i32;
        let rounded = ((upper.wrapping_shr(shift as u32) + 1) >> 1) + i32::from(self.zero_point);
        rounded.max(self.bounds[0].into()).min(self.bounds[1].into()) as i8
    }

    /// Gives `step` the inputs, multipliers and shifts of `N` elements at a time.
    #[inline(always)]
    fn in_steps<const N: usize>(
        &self,
        input: &[i32],
        out: &mut [i8],
        step: impl Fn([&[i32; N]; 3]) -> [i8; N],
    ) {
        let (inputs, last_inputs) = input[..out.len()].as_chunks::<N>();
        let (outs, last_outs) = out.as_chunks_mut::<N>();
        let (mut last_input, mut last_out) = ([0; N], [0; N]);
        last_input[..last_inputs.len()].copy_from_slice(last_inputs);
        let last = usize::from(!last_inputs.is_empty());
        let channels = self.channels();
        let (mut channel, advance) = (0, N % channels);
        let whole = (inputs, outs);
        let partial = (&[last_input][..last], std::slice::from_mut(&mut last_out));
        for (inputs, outs) in [whole, partial] {
            for (input, out) in inputs.iter().zip(outs) {
                let multipliers = self.multipliers[channel..].first_chunk().expect("they repeat");
                let shifts = self.shifts[channel..].first_chunk().expect("they repeat");
                *out = step([input, multipliers, shifts]);
                channel += advance;
                if channel >= channels {
                    channel -= channels;
                }
            }
        }
        last_outs.copy_from_slice(&last_out[..last_outs.len()]);
    }
}

/// As [`Shrink::one`]. Products are made in two vectors, of the even and of the odd elements. The
/// last bit is rounded off in 16 bits, where saturation changes only what is clamped anyway.
#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    use super::Shrink;

    #[target_feature(enable = "avx512f,avx512bw")]
    pub(super) fn run_512<const BY_SIGN: bool>(shrink: &Shrink, input: &[i32], out: &mut [i8]) {
        let [nudge, sign] =
            [30, 31].map(|bit| _mm512_set1_epi64(i64::from(shrink.rounds_twice) << bit));
        let offset = _mm512_set1_epi16(2 * i16::from(shrink.zero_point) + 1);
        let [least, greatest] = shrink.bounds.map(|bound| _mm512_set1_epi8(bound));
        let order = _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
        let product = |x, by| {
            let less = if BY_SIGN { _mm512_and_si512(x, sign) } else { _mm512_setzero_si512() };
            let nudge = _mm512_sub_epi64(nudge, less);
            _mm512_add_epi64(_mm512_mul_epi32(x, by), nudge)
        };
        let round =
            |a, b| _mm512_srai_epi16::<1>(_mm512_adds_epi16(_mm512_packs_epi32(a, b), offset));
        shrink.in_steps::<64>(input, out, |[x, multipliers, shifts]| {
            let [x, by, shifts]: [[__m512i; 4]; 3] = [cast(*x), cast(*multipliers), cast(*shifts)];
            let scaled = |i: usize| {
                let odd = product(_mm512_srli_epi64::<32>(x[i]), _mm512_srli_epi64::<32>(by[i]));
                let upper = _mm512_mask_shuffle_epi32::<0xF5>(odd, 0x5555, product(x[i], by[i]));
                _mm512_srav_epi32(upper, shifts[i])
            };
            let bytes =
                _mm512_packs_epi16(round(scaled(0), scaled(1)), round(scaled(2), scaled(3)));
            let bytes = _mm512_permutexvar_epi32(order, bytes);
            cast(_mm512_min_epi8(_mm512_max_epi8(bytes, least), greatest))
        });
    }

    #[target_feature(enable = "avx2")]
    pub(super) fn run_256<const BY_SIGN: bool>(shrink: &Shrink, input: &[i32], out: &mut [i8]) {
        let [nudge, sign] =
            [30, 31].map(|bit| _mm256_set1_epi64x(i64::from(shrink.rounds_twice) << bit));
        let offset = _mm256_set1_epi16(2 * i16::from(shrink.zero_point) + 1);
        let [least, greatest] = shrink.bounds.map(|bound| _mm256_set1_epi8(bound));
        let order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
        let product = |x, by| {
            let less = if BY_SIGN { _mm256_and_si256(x, sign) } else { _mm256_setzero_si256() };
            let nudge = _mm256_sub_epi64(nudge, less);
            _mm256_add_epi64(_mm256_mul_epi32(x, by), nudge)
        };
        let round =
            |a, b| _mm256_srai_epi16::<1>(_mm256_adds_epi16(_mm256_packs_epi32(a, b), offset));
        shrink.in_steps::<32>(input, out, |[x, multipliers, shifts]| {
            let [x, by, shifts]: [[__m256i; 4]; 3] = [cast(*x), cast(*multipliers), cast(*shifts)];
            let scaled = |i: usize| {
                let odd = product(_mm256_srli_epi64::<32>(x[i]), _mm256_srli_epi64::<32>(by[i]));
                let even = _mm256_srli_epi64::<32>(product(x[i], by[i]));
                _mm256_srav_epi32(_mm256_blend_epi32::<0x55>(odd, even), shifts[i])
            };
            let bytes =
                _mm256_packs_epi16(round(scaled(0), scaled(1)), round(scaled(2), scaled(3)));
            let bytes = _mm256_permutevar8x32_epi32(bytes, order);
            cast(_mm256_min_epi8(_mm256_max_epi8(bytes, least), greatest))
        });
    }
}
