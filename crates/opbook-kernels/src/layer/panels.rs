//! The weights of a convolution, laid out for a matrix product.

use bytemuck::{cast_slice, cast_slice_mut};

use super::Parameters;
use super::padded::Padded;
use crate::Buffer;
use crate::parallel::split;
use crate::tile::{Row, Tile, Windows, Word, Words};

/// A window is read in pieces: taps that lie side by side, and any bytes up to a whole word.
pub(super) struct Panels {
    pub(super) tile: Tile,
    pub(super) words: Words,
    /// Bytes from the start of a window to each piece.
    pieces: Vec<usize>,
    /// Words in a piece.
    length: usize,
    weights: Buffer,
}

impl Panels {
    /// Takes what the input's zero point adds to a sum from `bias`, unless the input is centred.
    pub(super) fn new(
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

    /// In bytes.
    pub(super) fn size(&self) -> usize {
        self.weights.len()
    }

    /// The sums of a fully connected layer with a batch of one, if the window is in one piece.
    pub(super) fn multiply_row(&self, input: &[u8], bias: &[i32]) -> Option<Vec<i32>> {
        (self.pieces.len() == 1).then(|| {
            let mut sums = vec![0; bias.len()];
            self.tile.multiply_row(Row {
                words: &input.as_chunks().0[..self.length],
                panels: self.weights.as_chunks().0,
                bias: cast_slice(bias),
                out: cast_slice_mut(&mut sums),
            });
            sums
        })
    }

    pub(super) fn multiply(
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
