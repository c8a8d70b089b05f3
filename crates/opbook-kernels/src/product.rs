//! A convolution as a blocked matrix product of 32-bit words.
//!
//! A row of the left matrix is all that one output pixel sees. Unless pixels are very short, it is
//! never copied together: the tile is handed the input pixel under each tap, or one of padding.

use std::borrow::Cow;
use std::ops::Range;

use rayon::prelude::*;

use crate::parallel::split;
use crate::tile::{MOST, Operands, Tile, Word};
use crate::{Buffer, Window};

pub(crate) struct Product<'a> {
    pub(crate) window: &'a Window,
    pub(crate) tile: Tile,
    /// Bytes in one input pixel.
    pub(crate) pixel: usize,
    pub(crate) input: &'a [u8],
    /// The byte that stands for zero in the input. If it is not 0, the words are quads.
    pub(crate) zero: u8,
    /// For each output channel, a pixel for each tap.
    pub(crate) weights: &'a [u8],
    /// One word for each output channel.
    pub(crate) bias: &'a [Word],
}

/// The weights of as many output channels as the tile has columns.
struct Panel<'a> {
    weights: &'a [Word],
    bias: &'a [Word],
    width: usize,
}

impl Product<'_> {
    pub(crate) fn run(&self, out: &mut [Word]) {
        let (tile, channels, depth) = (self.tile, self.bias.len(), self.depth());
        let (pixels, threads) = (out.len() / channels, rayon::current_num_threads());
        let weights = self.whole_words();
        let weights = weights.as_chunks().0;
        let padding = vec![self.zero; 4 * depth];
        let padding = padding.as_chunks().0;
        let panels = channels.div_ceil(tile.columns);
        // The bias follows the weights, as one more row.
        let length = (depth + 1) * tile.columns;

        if pixels <= ((1 << 21) / depth).min(256)
            && panels >= 2 * threads
            && weights.len() > 1 << 12
        {
            // Few pixels and many weights: a thread takes a panel, and uses it while it is in cache.
            let gathered = self.gather(0..pixels);
            let pieces = self.pieces(0..pixels, gathered.as_deref(), padding);
            let mut strips = Buffer::scratch(4 * panels * pixels * tile.columns);
            let each = strips.as_chunks_mut().0.par_chunks_mut(pixels * tile.columns);
            each.enumerate().with_max_len(1 + (1 << 12) / length).for_each_init(
                || Buffer::scratch(4 * length),
                |packed, (number, strip)| {
                    let packed = packed.as_chunks_mut().0;
                    self.pack(weights, number, padding, packed);
                    let panel = Panel { width: tile.columns, ..self.panel(number, packed) };
                    self.multiply(&pieces, &panel, strip, tile.columns);
                },
            );
            let strips = strips.as_chunks().0;
            return split(out, channels, 2, &|start, out| {
                for (pixel, out) in (start / channels..).zip(out.chunks_mut(channels)) {
                    for (number, out) in out.chunks_mut(tile.columns).enumerate() {
                        let at = (number * pixels + pixel) * tile.columns;
                        out.copy_from_slice(&strips[at..][..out.len()]);
                    }
                }
            });
        }

        let mut packed = Buffer::scratch(4 * panels * length);
        split(packed.as_chunks_mut().0, length, 4, &|start, packed| {
            for (number, packed) in (start / length..).zip(packed.chunks_mut(length)) {
                self.pack(weights, number, padding, packed);
            }
        });
        // A block of pixels goes through every panel while its input is in cache.
        let most = ((1 << 17) / depth).clamp(1, 96);
        let block = (pixels / (4 * threads)).clamp(1, most).next_multiple_of(tile.rows);
        split(out, block * channels, depth.div_ceil(8), &|start, out| {
            for (number, out) in out.chunks_mut(block * channels).enumerate() {
                let first = start / channels + number * block;
                let pixels = first..first + out.len() / channels;
                let gathered = self.gather(pixels.clone());
                let pieces = self.pieces(pixels, gathered.as_deref(), padding);
                for (number, packed) in packed.as_chunks().0.chunks(length).enumerate() {
                    let out = &mut out[number * tile.columns..];
                    self.multiply(&pieces, &self.panel(number, packed), out, channels);
                }
            }
        });
    }

    /// Words in one row.
    fn depth(&self) -> usize {
        (self.window.taps() * self.pixel).div_ceil(4)
    }

    /// The weights, with zeros after those of each channel up to a whole word.
    fn whole_words(&self) -> Cow<'_, [u8]> {
        let (length, whole) = (self.window.taps() * self.pixel, 4 * self.depth());
        if length == whole {
            return self.weights.into();
        }
        let mut filled = vec![0; self.bias.len() * whole];
        for (filled, channel) in filled.chunks_mut(whole).zip(self.weights.chunks(length)) {
            filled[..length].copy_from_slice(channel);
        }
        filled.into()
    }

    fn channels_of(&self, panel: usize) -> Range<usize> {
        panel * self.tile.columns..self.bias.len().min((panel + 1) * self.tile.columns)
    }

    fn panel<'p>(&self, number: usize, packed: &'p [Word]) -> Panel<'p> {
        let (weights, bias) = packed.split_at(packed.len() - self.tile.columns);
        Panel { weights, bias, width: self.channels_of(number).len() }
    }

    /// Lays out one panel's weights and bias in the order in which the tile reads them.
    fn pack(&self, weights: &[Word], number: usize, padding: &[Word], packed: &mut [Word]) {
        let (own, depth, columns) = (self.channels_of(number), self.depth(), self.tile.columns);
        if own.len() < columns {
            // Leftovers may read as subnormal floats, which are slow to multiply.
            packed.fill([0; 4]);
        }
        let (panel, bias) = packed.split_at_mut(depth * columns);
        self.tile.pack(&weights[own.start * depth..own.end * depth], panel);
        bias[..own.len()].copy_from_slice(&self.bias[own]);
        if self.zero != 0 {
            // What a row of nothing but zero points sums to is taken from the bias.
            let mut sums = [[0; 4]; MOST.1];
            let pieces = &[padding; MOST.0][..self.tile.rows];
            let (out, none) = (&mut sums[..columns], &[[0; 4]; MOST.1]);
            let (width, stride) = (columns, columns);
            self.tile.multiply(Operands { pieces, panel, bias: none, out, width, stride });
            for (bias, sum) in bias.iter_mut().zip(sums) {
                let less = i32::from_ne_bytes(*bias).wrapping_sub(i32::from_ne_bytes(sum));
                *bias = less.to_ne_bytes();
            }
        }
    }

    /// The rows of these output pixels, if input pixels are too short or too odd to be pieces.
    fn gather(&self, pixels: Range<usize>) -> Option<Buffer> {
        let (pixel, length) = (self.pixel, 4 * self.depth());
        if pixel.is_multiple_of(4) && (pixel >= 32 || self.window.taps() == 1) {
            return None;
        }
        let mut rows = Buffer::scratch(pixels.len() * length);
        rows.fill(self.zero);
        self.window.spans(pixels, |span| {
            let rows = &mut rows[span.outputs.start * length..span.outputs.end * length];
            for run in span.taps.chunk_by(|a, b| (a.0 + 1, a.1 + 1) == *b) {
                let (to, from, bytes) = (run[0].0 * pixel, run[0].1 * pixel, run.len() * pixel);
                for (i, row) in rows.chunks_exact_mut(length).enumerate() {
                    let seen = &self.input[from + i * span.step * pixel..][..bytes];
                    row[to..][..bytes].copy_from_slice(seen);
                }
            }
        });
        Some(rows)
    }

    /// What these output pixels see: for each tile, for each tap, for each row. A row that was
    /// gathered is one piece.
    fn pieces<'a>(
        &'a self,
        pixels: Range<usize>,
        gathered: Option<&'a [u8]>,
        padding: &'a [Word],
    ) -> Vec<&'a [Word]> {
        let (rows, taps, words) = (self.tile.rows, self.window.taps(), self.pixel / 4);
        let count = pixels.len().next_multiple_of(rows);
        if let Some(gathered) = gathered {
            let own = gathered.as_chunks().0.chunks(padding.len());
            return own.chain(std::iter::repeat(padding)).take(count).collect();
        }
        let (input, mut pieces) = (self.input.as_chunks().0, vec![&padding[..words]; count * taps]);
        self.window.spans(pixels, |span| {
            let mut row = span.outputs.start % rows;
            for (i, output) in span.outputs.enumerate() {
                for &(tap, pixel) in span.taps {
                    pieces[(output - row) * taps + tap * rows + row] =
                        &input[(pixel + i * span.step) * words..][..words];
                }
                row = if row + 1 == rows { 0 } else { row + 1 };
            }
        });
        pieces
    }

    /// Writes one panel's channels into rows of `out` that are `stride` apart.
    fn multiply(&self, pieces: &[&[Word]], panel: &Panel<'_>, out: &mut [Word], stride: usize) {
        let &Panel { weights: panel, bias, width } = panel;
        let tiles = pieces.chunks(self.tile.rows * (self.depth() / pieces[0].len()));
        for (pieces, out) in tiles.zip(out.chunks_mut(self.tile.rows * stride)) {
            self.tile.multiply(Operands { pieces, panel, bias, out, width, stride });
        }
    }
}
