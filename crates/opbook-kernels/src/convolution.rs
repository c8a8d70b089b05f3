//! Convolutions. A matrix product is one with a [pointwise](crate::Axis::pointwise) window.

use std::ops::{Add, Mul};

use bytemuck::{cast_slice, cast_slice_mut};

use crate::elementwise::map;
use crate::parallel::split;
use crate::product::Product;
use crate::simd::vectorized;
use crate::tile::{MOST, Tile, Word, Words};
use crate::{Buffer, Element, Undefined, Window};

/// A window over pixels of `channels` values. The bias has one value for each output channel.
#[derive(Clone, Copy, Debug)]
pub struct Convolution {
    pub window: Window,
    pub channels: usize,
    /// If so, weights are `[tap, output channel]`, and the output channels are shared out in order
    /// among the input's. If not, they are `[output channel, tap, input channel]`.
    pub depthwise: bool,
}

/// Integers, and the zero point that is taken from each.
pub type Centred<'a, T> = (&'a [T], T);

impl Convolution {
    /// Sums in `f32`, in an order of its own. Padding may be multiplied as zeros.
    pub fn floats(&self, input: &[f32], weights: &[f32], bias: &[f32], out: &mut [f32]) {
        if self.depthwise {
            return self.each_channel(input, |x| x, weights, bias, out);
        }
        self.product(Words::Float, cast_slice(input), 0, cast_slice(weights), cast_slice(bias))
            .expect("every level has floats")
            .run(cast_slice_mut(out));
    }

    /// About how many bytes [`floats`](Self::floats) or [`bytes`](Self::bytes) take while they run,
    /// given the number of input values and of output channels.
    pub fn workspace(&self, inputs: usize, outputs: usize) -> u64 {
        let [inputs, outputs, channels, taps] =
            [inputs, outputs, self.channels, self.window.taps()].map(|count| count as u64);
        if self.depthwise {
            return (outputs / channels * inputs + taps * outputs).saturating_mul(4);
        }
        let (rows, columns) = (MOST.0 as u64, MOST.1 as u64);
        let panels = 4 * (outputs.next_multiple_of(columns) + rows) * channels;
        taps.saturating_mul(panels + 16 * rows).saturating_add(2 * inputs)
    }

    /// Whether no bytes, less their zero points, can make [`bytes`](Self::bytes) overflow.
    pub fn cannot_overflow(&self, input_zp: i8, weight_zp: i8, bias: &[i32]) -> bool {
        let reach = |zero: i8| 128 + u64::from(zero.unsigned_abs());
        let terms =
            self.window.taps() as u64 * if self.depthwise { 1 } else { self.channels as u64 };
        let bias = bias.iter().map(|bias| bias.unsigned_abs()).max().unwrap_or(0);
        terms * reach(input_zp) * reach(weight_zp) + u64::from(bias) <= i32::MAX as u64
    }

    /// Sums in 32 bits without checking; the caller asks [`cannot_overflow`](Self::cannot_overflow).
    pub fn bytes(&self, input: Centred<i8>, weights: Centred<i8>, bias: &[i32], out: &mut [i32]) {
        if self.depthwise {
            let centre = |zero: i8| move |x: i8| i32::from(x) - i32::from(zero);
            let mut wide = Buffer::scratch(4 * weights.0.len());
            map(weights.0, cast_slice_mut(&mut wide), centre(weights.1));
            return self.each_channel(input.0, centre(input.1), cast_slice(&wide), bias, out);
        }
        let (bias, out) = (cast_slice(bias), cast_slice_mut(out));
        let unsigned = |x: i8| x as u8 ^ 0x80;
        let quads = self.product(Words::Quads, &[], unsigned(input.1), cast_slice(weights.0), bias);
        if let Some(product) = quads.filter(|_| weights.1 == 0) {
            let mut moved = Buffer::scratch(input.0.len());
            map(input.0, &mut moved, unsigned);
            return Product { input: &moved, ..product }.run(out);
        }
        let [input, weights] = [input, weights].map(|(values, zero)| {
            let mut wide = Buffer::scratch(2 * values.len());
            map(values, cast_slice_mut(&mut wide), move |x| i16::from(x) - i16::from(zero));
            wide
        });
        self.product(Words::Pairs, &input, 0, &weights, bias)
            .expect("every level has pairs")
            .run(out);
    }

    /// Sums one term at a time. Fails with the first partial sum that `accumulator` cannot hold.
    pub fn checked(
        &self,
        accumulator: Element,
        (input, input_zp): Centred<i16>,
        (weights, weight_zp): Centred<i16>,
        bias: &[i64],
        out: &mut [i64],
    ) -> Result<(), (Undefined, i64)> {
        let (least, greatest) = accumulator.range();
        let add = |sum: i64, term: i64| match sum + term {
            sum if (least..=greatest).contains(&sum) => Ok(sum),
            sum => Err(sum),
        };
        let (channels, taps) = (self.channels, self.window.taps());
        let terms = if self.depthwise { 1 } else { channels };
        self.window.each_pixel(bias.len(), terms, out, &|start, covered, out| {
            for (channel, out) in out.iter_mut().enumerate() {
                let sum = covered.iter().try_fold(0, |sum, &(tap, pixel)| {
                    let (x, w) = if self.depthwise {
                        (channel / (bias.len() / channels), tap * bias.len() + channel)
                    } else {
                        (0, (channel * taps + tap) * channels)
                    };
                    let mut pairs =
                        input[pixel * channels + x..][..terms].iter().zip(&weights[w..]);
                    pairs.try_fold(sum, |sum, (&x, &w)| {
                        let x = i64::from(x) - i64::from(input_zp);
                        add(sum, x * (i64::from(w) - i64::from(weight_zp)))
                    })
                });
                let sum = sum.and_then(|sum| add(sum, bias[channel]));
                *out = sum.map_err(|sum| (Undefined(start + channel), sum))?;
            }
            Ok(())
        })
    }

    fn product<'a>(
        &'a self,
        words: Words,
        input: &'a [u8],
        zero: u8,
        weights: &'a [u8],
        bias: &'a [Word],
    ) -> Option<Product<'a>> {
        let (window, pixel) = (&self.window, weights.len() / bias.len() / self.window.taps());
        Some(Product { window, tile: Tile::new(words)?, pixel, input, zero, weights, bias })
    }

    fn each_channel<T: Copy + Sync, S>(
        &self,
        input: &[T],
        centre: impl Fn(T) -> S + Sync + Copy,
        weights: &[S],
        bias: &[S],
        out: &mut [S],
    ) where
        S: Copy + Default + Add<Output = S> + Mul<Output = S> + Send + Sync,
    {
        let channels = bias.len();
        let repeated: Vec<T>;
        let input = if channels == self.channels {
            input
        } else {
            let copies = channels / self.channels;
            repeated = input.iter().flat_map(|&x| std::iter::repeat_n(x, copies)).collect();
            &repeated
        };
        split(out, channels, self.window.taps().div_ceil(4), &|start, out| {
            self.window.spans(start / channels..(start + out.len()) / channels, |span| {
                let out = &mut out[span.outputs.start * channels..span.outputs.end * channels];
                vectorized(
                    #[inline(always)]
                    || {
                        for (i, out) in out.chunks_exact_mut(channels).enumerate() {
                            let input = &input[input.len().min(i * span.step * channels)..];
                            let sources = Sources { covered: span.taps, input, weights, bias };
                            let done = sources.sum::<64>(0, centre, out);
                            let done = sources.sum::<32>(done, centre, out);
                            let done = sources.sum::<8>(done, centre, out);
                            sources.sum::<1>(done, centre, out);
                        }
                    },
                );
            });
        });
    }
}

/// What one pixel of a depthwise convolution is made from.
struct Sources<'a, T, S> {
    covered: &'a [(usize, usize)],
    input: &'a [T],
    weights: &'a [S],
    bias: &'a [S],
}

impl<T: Copy, S: Copy + Default + Add<Output = S> + Mul<Output = S>> Sources<'_, T, S> {
    /// Computes channels from `first` on, `N` at a time in registers; returns where it stopped.
    #[inline(always)]
    fn sum<const N: usize>(
        &self,
        mut first: usize,
        centre: impl Fn(T) -> S,
        out: &mut [S],
    ) -> usize {
        let channels = out.len();
        while first + N <= channels {
            let mut sums = [S::default(); N];
            for &(tap, pixel) in self.covered {
                let input = &self.input[pixel * channels + first..][..N];
                let weights = &self.weights[tap * channels + first..][..N];
                for i in 0..N {
                    sums[i] = sums[i] + centre(input[i]) * weights[i];
                }
            }
            let (out, bias) = (&mut out[first..][..N], &self.bias[first..][..N]);
            for i in 0..N {
                sums[i] = sums[i] + bias[i];
            }
            out.copy_from_slice(&sums);
            first += N;
        }
        first
    }
}
