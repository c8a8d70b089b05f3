//! A depthwise layer of three by three, for processors that multiply four bytes in one step.
//!
//! A column of the window makes a word for each channel. The next window mostly shares columns with
//! this one, and those stay in registers.
#![allow(unsafe_code)]

use super::Parameters;
use super::depthwise::{LANES, subtract_zero_point};
use super::padded::Padded;
use crate::Level;

pub(super) struct Columns {
    /// From a tap to the one on its right, and to the one below it.
    across: usize,
    down: usize,
    /// For each [`LANES`] channels, the words of the three columns.
    weights: Vec<[[[i8; 4]; LANES]; 3]>,
}

impl Columns {
    /// Takes from `bias` what the zero point adds to a sum, once the input is made unsigned.
    pub(super) fn new(
        padded: &Padded,
        parameters: Parameters<'_>,
        bias: &mut Vec<i32>,
    ) -> Option<Columns> {
        if Level::current() != Level::Avx512Vnni || padded.kernel() != [3, 3] {
            return None;
        }
        let channels = bias.len();
        subtract_zero_point(bias, parameters.weights, i32::from(parameters.input_zp) + 128);
        let mut weights = vec![[[[0; 4]; LANES]; 3]; bias.len() / LANES];
        for (tap, own) in parameters.weights.chunks(channels).enumerate() {
            for (channel, &weight) in own.iter().enumerate() {
                weights[channel / LANES][tap % 3][channel % LANES][tap / 3] = weight;
            }
        }
        Some(Columns { across: padded.offset(1), down: padded.offset(3), weights })
    }

    /// `input` and `sums` have [`LANES`] values to spare.
    #[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
    pub(super) fn run(
        &self,
        input: &[u8],
        starts: &[usize],
        bias: &[i32],
        channels: usize,
        sums: &mut [i32],
    ) {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: `new` saw that the processor has these instructions.
        unsafe {
            x86::run(self, input, starts, bias, channels, sums);
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    use super::{Columns, LANES};

    #[target_feature(enable = "avx512f,avx512bw,avx512vnni")]
    pub(super) fn run(
        columns: &Columns,
        input: &[u8],
        starts: &[usize],
        bias: &[i32],
        channels: usize,
        sums: &mut [i32],
    ) {
        let Columns { across, down, ref weights } = *columns;
        // Each byte of a word asks for that word's channel.
        let spread: [[u8; 4]; LANES] = std::array::from_fn(|channel| [channel as u8; 4]);
        // If the compiler knows the order, it makes three times as many shuffles.
        let spread: __m512i = std::hint::black_box(cast(spread));
        let reach = (2 * (across + down)).saturating_add(weights.len() * LANES);
        assert!(starts.iter().fold(0, |a, &b| a.max(b)) <= input[reach..].len());
        // The last vector of a pixel may spill into the next pixel, so it goes first.
        for (vector, (weights, bias)) in
            weights.iter().zip(bias.as_chunks::<LANES>().0).enumerate().rev()
        {
            let ([left, middle, right], bias): ([__m512i; 3], __m512i) =
                (cast(*weights), cast(*bias));
            let column = |top: usize| {
                // SAFETY: the furthest window lies in the input, with all its vectors.
                let row = |row: usize| unsafe {
                    let at = input.as_ptr().add(top + row * down + vector * LANES);
                    _mm512_shuffle_epi8(_mm512_broadcast_i32x4(_mm_loadu_si128(at.cast())), spread)
                };
                // The fourth byte is of no account, as its weight is 0.
                let words = _mm512_mask_mov_epi8(row(0), 0x2222_2222_2222_2222, row(1));
                _mm512_mask_mov_epi8(words, 0x4444_4444_4444_4444, row(2))
            };
            let (mut seen, mut second) = ([_mm512_setzero_si512(); 3], usize::MAX / 2);
            let sums = &mut sums[vector * LANES..];
            for (pixel, &start) in starts.iter().enumerate() {
                let last = column(start + 2 * across);
                seen = if start == second {
                    [seen[1], seen[2], last]
                } else if start == second + across {
                    [seen[2], column(start + across), last]
                } else {
                    [column(start), column(start + across), last]
                };
                second = start + across;
                let sum = _mm512_dpbusd_epi32(bias, seen[0], left);
                let sum = _mm512_dpbusd_epi32(sum, seen[1], middle);
                let sum: [i32; LANES] = cast(_mm512_dpbusd_epi32(sum, seen[2], right));
                sums[pixel * channels..][..LANES].copy_from_slice(&sum);
            }
        }
    }
}
