//! A convolution as a blocked matrix product of 32-bit words.
//!
//! A row of the left matrix is all that one output pixel sees. It is never copied together: the tile
//! is handed the input pixel under each tap, or zeros for padding.

use rayon::prelude::*;

use crate::Window;
use crate::parallel::split;
use crate::tile::{MOST, Tile};

pub(crate) struct Product<'a> {
    pub(crate) window: &'a Window,
    pub(crate) float: bool,
    /// Words in one input pixel.
    pub(crate) words: usize,
    pub(crate) input: &'a [u32],
    /// For each output channel, `words` words for each tap.
    pub(crate) weights: &'a [u32],
    /// One word for each output channel.
    pub(crate) bias: &'a [u32],
}

impl Product<'_> {
    pub(crate) fn run(&self, out: &mut [u32]) {
        let tile = Tile::new(self.float);
        let (channels, depth) = (self.bias.len(), self.window.taps() * self.words);
        let (pixels, threads) = (out.len() / channels, rayon::current_num_threads());
        let zeros = vec![0; self.words];
        let panels = channels.div_ceil(tile.columns);

        if pixels <= 256 && panels >= threads && self.weights.len() > 1 << 16 {
            // Few pixels and many weights: a thread takes a panel, and uses it while it is in cache.
            let pieces = self.pieces(tile, 0, pixels, &zeros);
            let strips: Vec<Vec<u32>> = (0..panels)
                .into_par_iter()
                .map_init(
                    || vec![0; depth * tile.columns],
                    |panel, number| {
                        self.pack(tile, number, panel);
                        let bias = self.bias_of(tile, number);
                        let mut strip = vec![0; pixels * bias.len()];
                        self.multiply(tile, &pieces, panel, bias, &mut strip, bias.len());
                        strip
                    },
                )
                .collect();
            for (pixel, out) in out.chunks_mut(channels).enumerate() {
                for (out, strip) in out.chunks_mut(tile.columns).zip(&strips) {
                    out.copy_from_slice(&strip[pixel * out.len()..][..out.len()]);
                }
            }
            return;
        }

        let length = depth * tile.columns;
        let mut packed = vec![0; panels * length];
        split(&mut packed, length, 1, &|start, packed| {
            for (number, panel) in (start / length..).zip(packed.chunks_mut(length)) {
                self.pack(tile, number, panel);
            }
        });
        // A block of pixels goes through every panel while its input is in cache.
        let block = (pixels / (2 * threads)).clamp(1, 96).next_multiple_of(tile.rows);
        split(out, block * channels, depth / 32, &|start, out| {
            for (number, out) in out.chunks_mut(block * channels).enumerate() {
                let first = start / channels + number * block;
                let pieces = self.pieces(tile, first, out.len() / channels, &zeros);
                for (number, panel) in packed.chunks(length).enumerate() {
                    let (bias, out) =
                        (self.bias_of(tile, number), &mut out[number * tile.columns..]);
                    self.multiply(tile, &pieces, panel, bias, out, channels);
                }
            }
        });
    }

    fn bias_of(&self, tile: Tile, panel: usize) -> &[u32] {
        let rest = &self.bias[panel * tile.columns..];
        &rest[..rest.len().min(tile.columns)]
    }

    /// Transposes the weights of one panel's channels, so that the tile reads them in order.
    fn pack(&self, tile: Tile, number: usize, panel: &mut [u32]) {
        const RUN: usize = 64;
        let depth = panel.len() / tile.columns;
        let weights = &self.weights[number * tile.columns * depth..];
        for (at, panel) in (0..).step_by(RUN).zip(panel.chunks_mut(RUN * tile.columns)) {
            for (column, channel) in weights.chunks(depth).take(tile.columns).enumerate() {
                for (row, &word) in panel.chunks_exact_mut(tile.columns).zip(&channel[at..]) {
                    row[column] = word;
                }
            }
        }
    }

    /// What `count` output pixels see: for each tile, for each tap, for each row.
    fn pieces<'a>(
        &'a self,
        tile: Tile,
        first: usize,
        count: usize,
        zeros: &'a [u32],
    ) -> Vec<&'a [u32]> {
        let taps = self.window.taps();
        let mut pieces = vec![zeros; count.next_multiple_of(tile.rows) * taps];
        let mut covered = Vec::new();
        for i in 0..count {
            self.window.covered(first + i, &mut covered);
            let row = i % tile.rows;
            for &(tap, pixel) in &covered {
                pieces[(i - row) * taps + tap * tile.rows + row] =
                    &self.input[pixel * self.words..][..self.words];
            }
        }
        pieces
    }

    /// Writes one panel's channels into rows of `out` that are `stride` apart.
    fn multiply(
        &self,
        tile: Tile,
        pieces: &[&[u32]],
        panel: &[u32],
        bias: &[u32],
        out: &mut [u32],
        stride: usize,
    ) {
        let mut sums = [[0; MOST.1]; MOST.0];
        let tiles = pieces.chunks(tile.rows * self.window.taps());
        for (pieces, out) in tiles.zip(out.chunks_mut(tile.rows * stride)) {
            tile.multiply(pieces, panel, &mut sums);
            for (out, sums) in out.chunks_mut(stride).zip(&sums) {
                let each = out.iter_mut().zip(sums).zip(bias);
                if self.float {
                    let add = |a, b| (f32::from_bits(a) + f32::from_bits(b)).to_bits();
                    each.for_each(|((out, &sum), &bias)| *out = add(sum, bias));
                } else {
                    each.for_each(|((out, &sum), &bias)| *out = sum.wrapping_add(bias));
                }
            }
        }
    }
}
