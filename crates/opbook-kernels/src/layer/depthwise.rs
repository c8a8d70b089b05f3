//! A depthwise layer of any size of window.
#![allow(unsafe_code)]

use bytemuck::{Pod, cast_slice, pod_read_unaligned};

use super::Parameters;
use super::padded::Padded;
use crate::Level;

/// A depthwise layer keeps the weights of this many taps in registers.
const TAPS: usize = 9;
/// The most 32-bit lanes that a vector has at any level.
pub(super) const LANES: usize = 16;

/// Takes from `bias` what an input of `zero` everywhere adds to each sum, and fills it with zeros up
/// to a multiple of [`LANES`].
pub(super) fn subtract_zero_point(bias: &mut Vec<i32>, weights: &[i8], zero: i32) {
    for tap in weights.chunks(bias.len()) {
        for (bias, &weight) in bias.iter_mut().zip(tap) {
            *bias = bias.wrapping_sub(i32::from(weight) * zero);
        }
    }
    bias.resize(bias.len().next_multiple_of(LANES), 0);
}

/// The weights, in the form that [`Depthwise`] takes.
pub(super) struct Taps {
    offsets: Vec<[usize; TAPS]>,
    weights: Vec<i32>,
}

impl Taps {
    /// Takes what the input's zero point adds to a sum from `bias`.
    pub(super) fn new(padded: &Padded, parameters: Parameters<'_>, bias: &mut Vec<i32>) -> Taps {
        let channels = bias.len();
        subtract_zero_point(bias, parameters.weights, parameters.input_zp.into());
        let mut offsets = vec![[0; TAPS]; (parameters.weights.len() / channels).div_ceil(TAPS)];
        let mut weights = vec![0; offsets.len() * TAPS * bias.len()];
        let rows = weights.chunks_mut(bias.len()).zip(parameters.weights.chunks(channels));
        for (tap, (row, own)) in rows.enumerate() {
            offsets[tap / TAPS][tap % TAPS] = padded.offset(tap);
            for (word, &weight) in row.iter_mut().zip(own) {
                *word = i32::from(weight) & 0xFFFF;
            }
        }
        Taps { offsets, weights }
    }

    /// In bytes.
    pub(super) fn size(&self) -> usize {
        4 * self.weights.len()
    }

    pub(super) fn run(
        &self,
        input: &[i8],
        starts: &[usize],
        bias: &[i32],
        channels: usize,
        sums: &mut [i32],
    ) {
        let Taps { offsets: taps, weights } = self;
        Depthwise { input, starts, taps, weights, bias, channels, sums }.run();
    }
}

/// A block of output pixels of a depthwise layer.
struct Depthwise<'a> {
    /// With [`LANES`] bytes to spare.
    input: &'a [i8],
    /// Where each pixel's window begins in the input.
    starts: &'a [usize],
    /// Where each tap lies from there.
    taps: &'a [[usize; TAPS]],
    /// For each tap, a row as long as the bias. A weight fills the lower half of its word.
    weights: &'a [i32],
    /// With zeros up to a multiple of [`LANES`].
    bias: &'a [i32],
    channels: usize,
    /// With [`LANES`] words to spare.
    sums: &'a mut [i32],
}

impl Depthwise<'_> {
    fn run(self) {
        match Level::current() {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: the processor supports the current level.
            Level::Avx512Vnni => unsafe { x86::depthwise_vnni(self) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: as above.
            Level::Avx512 => unsafe { x86::depthwise_512(self) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: as above.
            Level::Avx2 => unsafe { x86::depthwise_256(self) },
            _ => self.with::<8, [i32; 8]>(|sum, x, by| {
                std::array::from_fn(|i| {
                    sum[i].wrapping_add((i16::from(x[i]) * by[i] as i16).into())
                })
            }),
        }
    }

    /// `step` adds the products of `N` bytes and a vector of weights to a sum.
    #[inline(always)]
    fn with<const N: usize, V: Pod>(self, step: impl Fn(V, [i8; N], V) -> V) {
        let Depthwise { input, starts, taps, weights, bias, channels, sums } = self;
        let load = |words: &[i32]| pod_read_unaligned::<V>(cast_slice(&words[..N]));
        // The last vector of a pixel may spill into the next pixel, so it goes first.
        for first in (0..channels.div_ceil(N)).rev().map(|vector| vector * N) {
            for (group, taps) in taps.iter().enumerate() {
                let mut own = [V::zeroed(); TAPS];
                for (tap, own) in (group * TAPS..).zip(&mut own) {
                    *own = load(&weights[tap * bias.len() + first..]);
                }
                let (taps, bias) = (*taps, load(&bias[first..]));
                let reach = taps.into_iter().fold(0, usize::max) + N;
                for (pixel, &start) in starts.iter().enumerate() {
                    let seen = &input[start + first..][..reach];
                    let out = &mut sums[pixel * channels + first..][..N];
                    // Two sums halve the chain of steps that wait for each other.
                    let mut halves = [if group == 0 { bias } else { load(out) }, V::zeroed()];
                    for tap in 0..TAPS {
                        let x = seen[taps[tap]..].first_chunk().expect("it is within reach");
                        halves[tap % 2] = step(halves[tap % 2], *x, own[tap]);
                    }
                    let lanes: &[i32] = cast_slice(&halves);
                    for i in 0..N {
                        out[i] = lanes[i].wrapping_add(lanes[N + i]);
                    }
                }
            }
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    use super::Depthwise;

    #[target_feature(enable = "avx512f,avx512vnni")]
    pub(super) fn depthwise_vnni(block: Depthwise<'_>) {
        block.with::<16, _>(|sum, x, by| {
            _mm512_dpwssd_epi32(sum, _mm512_cvtepi8_epi32(cast(x)), by)
        });
    }

    #[target_feature(enable = "avx512f,avx512bw")]
    pub(super) fn depthwise_512(block: Depthwise<'_>) {
        block.with::<16, _>(|sum, x, by| {
            _mm512_add_epi32(sum, _mm512_madd_epi16(_mm512_cvtepi8_epi32(cast(x)), by))
        });
    }

    #[target_feature(enable = "avx2")]
    pub(super) fn depthwise_256(block: Depthwise<'_>) {
        block.with::<8, _>(|sum, x, by| {
            let x = _mm256_cvtepi8_epi32(_mm_cvtsi64_si128(cast(x)));
            _mm256_add_epi32(sum, _mm256_madd_epi16(x, by))
        });
    }
}
