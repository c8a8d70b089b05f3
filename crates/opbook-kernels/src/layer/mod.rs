//! A layer of an int8 network: a convolution, a rescale and a clamp in one pass.
//!
//! Its weights are laid out once. Its sums are made a block at a time, and shrunk to bytes while
//! they are in the nearest cache.

mod columns;
mod depthwise;
mod padded;

use bytemuck::{cast_slice, cast_slice_mut};

use self::columns::Columns;
use self::depthwise::{Depthwise, LANES, TAPS};
use self::padded::Padded;
use crate::convolution::Convolution;
use crate::parallel::split;
use crate::tile::{MOST, Row, Tile, Windows, Word, Words};
use crate::{Buffer, Shrink};

/// About how many sums a block has.
const BLOCK: usize = 4096;

/// The weights of a convolution, whose zero point is 0, and what else is constant about it.
#[derive(Clone, Copy)]
pub struct Parameters<'a> {
    pub weights: &'a [i8],
    /// One for each output channel.
    pub bias: &'a [i32],
    pub input_zp: i8,
}

/// A layer for inputs of one shape.
pub struct Layer {
    padded: Padded,
    input_zp: i8,
    outputs: usize,
    /// Products for each output.
    terms: usize,
    bias: Vec<i32>,
    method: Method,
    shrink: Shrink,
}

enum Method {
    Depthwise {
        taps: Vec<[usize; TAPS]>,
        weights: Vec<i32>,
    },
    /// A depthwise layer of three by three, a column of the window at a time.
    Columns(Columns),
    Product(Panels),
}

/// A window is read in pieces: taps that lie side by side, and any bytes up to a whole word.
struct Panels {
    tile: Tile,
    words: Words,
    /// Bytes from the start of a window to each piece.
    pieces: Vec<usize>,
    /// Words in a piece.
    length: usize,
    weights: Buffer,
}

impl Layer {
    /// The layer for `inputs` values, or `None` if it is of a rare kind that is better done op by op.
    pub fn new(
        convolution: &Convolution,
        inputs: usize,
        parameters: Parameters<'_>,
        shrink: Shrink,
    ) -> Option<Layer> {
        let Convolution { window, channels, depthwise } = *convolution;
        let Parameters { weights, bias, input_zp } = parameters;
        let outputs = bias.len();
        if !convolution.cannot_overflow(input_zp, 0, bias)
            || (depthwise && outputs != channels)
            || ![1, outputs].contains(&shrink.channels())
        {
            return None;
        }
        let padded = Padded::new(&window, channels, inputs)?;
        let (terms, mut bias) = (weights.len() / outputs, bias.to_vec());
        let method = if depthwise {
            let columns = Columns::new(&padded, parameters, &mut bias).map(Method::Columns);
            columns.unwrap_or_else(|| Method::depthwise(&padded, parameters, &mut bias))
        } else {
            Method::Product(Panels::new(&padded, channels, parameters, &mut bias))
        };
        Some(Layer { padded, input_zp, outputs, terms, bias, method, shrink })
    }

    /// About how many bytes it holds.
    pub fn size(&self) -> u64 {
        let weights = match &self.method {
            Method::Depthwise { weights, .. } => 4 * weights.len(),
            Method::Columns(_) => 12 * self.bias.len(),
            Method::Product(panels) => panels.weights.len(),
        };
        (weights + 12 * self.bias.len()) as u64
    }

    /// About how many more it takes while it runs.
    pub fn workspace(&self) -> u64 {
        2 * self.padded.len() as u64
    }

    pub fn run(&self, input: &[i8], out: &mut [i8]) {
        let (zero, bias) = (self.input_zp, &self.bias[..]);
        match &self.method {
            Method::Depthwise { taps, weights } => {
                let input = self.padded.fill(input, zero, |x| x);
                let (input, channels) = (cast_slice(&input), self.outputs);
                self.in_blocks(1, 1, out, &|starts, sums| {
                    Depthwise { input, starts, taps, weights, bias, channels, sums }.run();
                });
            }
            Method::Columns(columns) => {
                let input = self.padded.fill(input, zero, |x| x as u8 ^ 0x80);
                self.in_blocks(1, 1, out, &|starts, sums| {
                    columns.run(&input, starts, bias, self.outputs, sums);
                });
            }
            Method::Product(panels) => {
                let input = match panels.words {
                    Words::Quads => self.padded.fill(input, zero, |x| x as u8 ^ 0x80),
                    _ => self.padded.fill(input, zero, move |x| i16::from(x) - i16::from(zero)),
                };
                if out.len() == self.outputs && panels.pieces.len() == 1 {
                    // A fully connected layer, with a batch of one.
                    let mut sums = vec![0; bias.len()];
                    panels.tile.multiply_row(Row {
                        words: &input.as_chunks().0[..panels.length],
                        panels: panels.weights.as_chunks().0,
                        bias: cast_slice(bias),
                        out: cast_slice_mut(&mut sums),
                    });
                    return self.shrink.run(&sums, out);
                }
                self.in_blocks(
                    panels.tile.rows,
                    panels.words.value_size(),
                    out,
                    &|starts, sums| {
                        panels.multiply(&input, starts, bias, self.outputs, cast_slice_mut(sums));
                    },
                );
            }
        }
    }

    /// Has `sum` make the sums of the pixels whose windows start at these bytes, for values of that
    /// `size`. It gets a multiple of `rows` pixels, and has room for a tile's columns after them.
    fn in_blocks(
        &self,
        rows: usize,
        size: usize,
        out: &mut [i8],
        sum: &(dyn Fn(&[usize], &mut [i32]) + Sync),
    ) {
        let outputs = self.outputs;
        split(out, rows * outputs, 1 + self.terms / 64, &|start, out| {
            let block = (BLOCK.min(out.len()) / outputs).max(MOST.0).next_multiple_of(rows);
            let mut sums = Buffer::scratch(4 * (block * outputs + MOST.1));
            let (sums, mut starts) = (cast_slice_mut(&mut sums), Vec::with_capacity(block));
            for (first, out) in
                (start / outputs..).step_by(block).zip(out.chunks_mut(block * outputs))
            {
                self.padded.starts(first..first + out.len() / outputs, size, &mut starts);
                starts.resize(starts.len().next_multiple_of(rows), 0);
                sum(&starts, sums);
                self.shrink.run(sums, out);
            }
        });
    }
}

impl Method {
    /// Takes what the input's zero point adds to a sum from `bias`.
    fn depthwise(padded: &Padded, parameters: Parameters<'_>, bias: &mut Vec<i32>) -> Method {
        let channels = bias.len();
        let count = parameters.weights.len() / channels;
        bias.resize(channels.next_multiple_of(LANES), 0);
        let mut taps = vec![[0; TAPS]; count.div_ceil(TAPS)];
        let mut weights = vec![0; taps.len() * TAPS * bias.len()];
        let rows = weights.chunks_mut(bias.len()).zip(parameters.weights.chunks(channels));
        for (tap, (row, own)) in rows.enumerate() {
            taps[tap / TAPS][tap % TAPS] = padded.offset(tap);
            for ((word, bias), &weight) in row.iter_mut().zip(&mut *bias).zip(own) {
                *word = i32::from(weight) & 0xFFFF;
                *bias -= i32::from(weight) * i32::from(parameters.input_zp);
            }
        }
        Method::Depthwise { taps, weights }
    }
}

impl Panels {
    /// Takes what the input's zero point adds to a sum from `bias`, unless the input is centred.
    fn new(
        padded: &Padded,
        channels: usize,
        parameters: Parameters<'_>,
        bias: &mut Vec<i32>,
    ) -> Panels {
        let (words, tile) = [Words::Quads, Words::Pairs]
            .into_iter()
            .find_map(|words| Some((words, Tile::new(words)?)))
            .expect("every level has pairs");
        let (terms, size) = (parameters.weights.len() / bias.len(), words.value_size());
        let values = padded.adjacent_taps() * channels;
        let firsts = (0..terms / channels).step_by(padded.adjacent_taps());
        let pieces: Vec<_> = firsts.map(|tap| padded.offset(tap) * size).collect();
        let length = (values * size).div_ceil(4);
        let panel = pieces.len() * length * tile.columns;

        let mut weights = Buffer::scratch(4 * bias.len().div_ceil(tile.columns) * panel);
        split(weights.as_chunks_mut().0, panel, 4, &|start, packed| {
            let own = parameters.weights.chunks(terms * tile.columns).skip(start / panel);
            for (packed, own) in packed.chunks_mut(panel).zip(own) {
                if values.is_multiple_of(4) && words == Words::Quads {
                    tile.pack(cast_slice(own), packed);
                } else {
                    tile.pack(&in_whole_words(own, values, words), packed);
                }
            }
        });
        if words == Words::Quads {
            let zero = i32::from(parameters.input_zp) + 128;
            crate::simd::vectorized(
                #[inline(always)]
                || {
                    for (bias, own) in bias.iter_mut().zip(parameters.weights.chunks(terms)) {
                        let sum: i32 = own.iter().map(|&weight| i32::from(weight)).sum();
                        *bias = bias.wrapping_sub(sum.wrapping_mul(zero));
                    }
                },
            );
        }
        bias.resize(bias.len().next_multiple_of(tile.columns), 0);
        Panels { tile, words, pieces, length, weights }
    }

    fn multiply(
        &self,
        image: &[u8],
        starts: &[usize],
        bias: &[i32],
        stride: usize,
        sums: &mut [Word],
    ) {
        let Panels { tile, ref pieces, length, .. } = *self;
        let panels = self.weights.as_chunks().0.chunks(pieces.len() * length * tile.columns);
        // The last panel of a pixel may spill into the next pixel, so it goes first.
        for (number, panel) in panels.enumerate().rev() {
            let first = number * tile.columns;
            let (bias, out, width) =
                (cast_slice(&bias[first..]), &mut sums[first..], stride - first);
            tile.multiply_windows(Windows {
                image,
                starts,
                pieces,
                length,
                panel,
                bias,
                out,
                width,
                stride,
            });
        }
    }
}

/// `weights` as such words, with zeros after each piece of that many `values`.
fn in_whole_words(weights: &[i8], values: usize, words: Words) -> Vec<Word> {
    let length = (values * words.value_size()).div_ceil(4);
    let mut whole = vec![[0; 4]; weights.len() / values * length];
    for (piece, own) in whole.chunks_mut(length).zip(weights.chunks(values)) {
        if words == Words::Quads {
            piece.as_flattened_mut()[..values].copy_from_slice(cast_slice(own));
        } else {
            let halves = piece.as_flattened_mut().as_chunks_mut().0.iter_mut().zip(own);
            halves.for_each(|(half, &weight)| *half = i16::from(weight).to_ne_bytes());
        }
    }
    whole
}
