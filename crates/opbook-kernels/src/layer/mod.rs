//! A layer of an int8 network: a convolution, a rescale and a clamp in one pass.
//!
//! Its weights are laid out once. Its sums are made a block at a time, and shrunk to bytes while
//! they are in the nearest cache.

mod columns;
mod depthwise;
mod padded;
mod panels;

use bytemuck::{cast_slice, cast_slice_mut};

use self::columns::Columns;
use self::depthwise::Taps;
use self::padded::Padded;
use self::panels::Panels;
use crate::convolution::Convolution;
use crate::parallel::split;
use crate::tile::{MOST, Words};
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
    Depthwise(Taps),
    /// A depthwise layer of three by three, a column of the window at a time.
    Columns(Columns),
    Product(Panels),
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
            columns.unwrap_or_else(|| Method::Depthwise(Taps::new(&padded, parameters, &mut bias)))
        } else {
            Method::Product(Panels::new(&padded, channels, parameters, &mut bias))
        };
        Some(Layer { padded, input_zp, outputs, terms, bias, method, shrink })
    }

    /// About how many bytes it holds.
    pub fn size(&self) -> u64 {
        let weights = match &self.method {
            Method::Depthwise(taps) => taps.size(),
            Method::Columns(_) => 12 * self.bias.len(),
            Method::Product(panels) => panels.size(),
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
            Method::Depthwise(taps) => {
                let input = self.padded.fill(input, zero, |x| x);
                self.in_blocks(1, 1, out, &|starts, sums| {
                    taps.run(cast_slice(&input), starts, bias, self.outputs, sums);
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
                if out.len() == self.outputs
                    && let Some(sums) = panels.multiply_row(&input, bias)
                {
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
