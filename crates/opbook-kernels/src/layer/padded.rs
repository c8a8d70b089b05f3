//! A layer's input with its padding written out, so that every window is a whole one.

use bytemuck::{Pod, cast_slice_mut};

use super::depthwise::LANES;
use crate::elementwise::map;
use crate::parallel::split;
use crate::simd::vectorized;
use crate::{Axis, Buffer, Window};

/// The geometry of a batch of padded images.
pub(super) struct Padded {
    /// Height and width.
    axes: [Axis; 2],
    extents: [usize; 2],
    channels: usize,
    batch: usize,
}

impl Padded {
    /// `None` for a window that is not a sliding one over images, or that lies mostly on padding.
    pub(super) fn new(window: &Window, channels: usize, inputs: usize) -> Option<Padded> {
        let [depth, height, width] = window.axes;
        if window.transposed
            || (depth.input, depth.output, depth.kernel, depth.before) != (1, 1, 1, 0)
        {
            return None;
        }
        let extent = |axis: Axis| {
            let reach = (axis.output - 1) * axis.stride + (axis.kernel - 1) * axis.dilation + 1;
            Some(reach.max(axis.input + usize::try_from(axis.before).ok()?))
        };
        let extents = [extent(height)?, extent(width)?];
        let pixels = height.input * width.input;
        if extents[0].saturating_mul(extents[1]) > 4 * pixels + 64 {
            return None;
        }
        Some(Padded { axes: [height, width], extents, channels, batch: inputs / channels / pixels })
    }

    /// How many values there are.
    pub(super) fn len(&self) -> usize {
        self.batch * self.extents[0] * self.extents[1] * self.channels
    }

    /// How many values lie between a window's first tap and this one.
    pub(super) fn offset(&self, tap: usize) -> usize {
        let [height, width] = self.axes;
        let (y, x) = (tap / width.kernel * height.dilation, tap % width.kernel * width.dilation);
        (y * self.extents[1] + x) * self.channels
    }

    /// How many taps in a row lie side by side.
    pub(super) fn adjacent_taps(&self) -> usize {
        if self.axes[1].dilation == 1 { self.axes[1].kernel } else { 1 }
    }

    /// The window's height and width.
    pub(super) fn kernel(&self) -> [usize; 2] {
        self.axes.map(|axis| axis.kernel)
    }

    /// Sets `starts` to the first byte that each of these output pixels sees, for values of that `size`.
    pub(super) fn starts(
        &self,
        pixels: std::ops::Range<usize>,
        size: usize,
        starts: &mut Vec<usize>,
    ) {
        let [height, width] = self.axes;
        let (mut row, mut x) = (pixels.start / width.output, pixels.start % width.output);
        starts.clear();
        while starts.len() < pixels.len() {
            let y = row / height.output * self.extents[0] + row % height.output * height.stride;
            let end = width.output.min(x + pixels.len() - starts.len());
            let pixel = self.channels * size;
            let (first, step) = (y * self.extents[1] * pixel, width.stride * pixel);
            starts.extend((x..end).map(|x| first + x * step));
            (row, x) = (row + 1, 0);
        }
    }

    /// `input` after `convert`, amid `padding`. Some values of no meaning follow.
    pub(super) fn fill<T: Pod + Send + Sync>(
        &self,
        input: &[i8],
        padding: i8,
        convert: impl Fn(i8) -> T + Sync + Copy,
    ) -> Buffer {
        let [height, width] = self.axes;
        let mut buffer = Buffer::scratch((self.len() + LANES) * size_of::<T>());
        let out = &mut cast_slice_mut::<u8, T>(&mut buffer)[..self.len()];
        if out.len() == input.len() {
            map(input, out, convert);
            return buffer;
        }
        let padding = convert(padding);
        let [row, before, inside] =
            [self.extents[1], width.before as usize, width.input].map(|it| it * self.channels);
        split(out, row, 1, &|start, out| {
            vectorized(
                #[inline(always)]
                || {
                    for (number, out) in (start / row..).zip(out.chunks_exact_mut(row)) {
                        let y = (number % self.extents[0]).wrapping_sub(height.before as usize);
                        if y >= height.input {
                            out.fill(padding);
                            continue;
                        }
                        let own = &input[(number / self.extents[0] * height.input + y) * inside..];
                        out[..before].fill(padding);
                        for (out, &x) in out[before..][..inside].iter_mut().zip(own) {
                            *out = convert(x);
                        }
                        out[before + inside..].fill(padding);
                    }
                },
            );
        });
        buffer
    }
}
