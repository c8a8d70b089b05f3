//! Which input pixels a sliding window covers.

use std::ops::Range;

/// One spatial axis of a [`Window`].
#[derive(Clone, Copy, Debug)]
pub struct Axis {
    pub input: usize,
    pub output: usize,
    pub kernel: usize,
    pub stride: usize,
    pub dilation: usize,
    /// Padding before the input; if transposed, before the output, where it may be negative.
    pub before: i64,
}

/// A window that slides over batches of pixels. A *tap* is a position in the kernel.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    /// Depth, height and width.
    pub axes: [Axis; 3],
    /// Whether the window slides over the output, and each input pixel is spread over it.
    pub transposed: bool,
}

/// Neighbouring output pixels that have the same taps on the input.
pub(crate) struct Span<'a> {
    /// Counted from the first pixel that was asked for.
    pub(crate) outputs: Range<usize>,
    /// Each such tap, and the input pixel under it for the first output pixel.
    pub(crate) taps: &'a [(usize, usize)],
    /// How many input pixels further on the next output pixel finds them.
    pub(crate) step: usize,
}

impl Axis {
    /// An axis that the data does not have.
    pub const UNIT: Axis = Axis::pointwise(1);

    /// Each of `extent` pixels sees only itself.
    pub const fn pointwise(extent: usize) -> Axis {
        Axis { input: extent, output: extent, kernel: 1, stride: 1, dilation: 1, before: 0 }
    }

    /// How many outputs from this one on have all their taps on the input.
    fn inside(&self, output: usize) -> usize {
        let origin = (output * self.stride) as i64 - self.before;
        let room = self.input as i64 - 1 - ((self.kernel - 1) * self.dilation) as i64 - origin;
        if origin < 0 || room < 0 {
            return 0;
        }
        (room as usize / self.stride + 1).min(self.output - output)
    }

    /// Calls `visit(tap, input)` for the taps of `output` that fall on the input, in order.
    #[inline]
    fn covered(&self, transposed: bool, output: usize, mut visit: impl FnMut(usize, usize)) {
        let (input, stride) = (self.input as i64, self.stride as i64);
        if transposed {
            let origin = output as i64 - self.before;
            let first = origin.rem_euclid(stride).max(origin - (input - 1) * stride);
            for tap in (first..(origin + 1).min(self.kernel as i64)).step_by(self.stride) {
                visit(tap as usize, ((origin - tap) / stride) as usize);
            }
        } else {
            let origin = output as i64 * stride - self.before;
            let mut tap = if origin < 0 { (-origin as usize).div_ceil(self.dilation) } else { 0 };
            let mut at = (origin + (tap * self.dilation) as i64) as usize;
            while tap < self.kernel && at < self.input {
                visit(tap, at);
                (tap, at) = (tap + 1, at + self.dilation);
            }
        }
    }
}

impl Window {
    /// How many taps the kernel has.
    pub fn taps(&self) -> usize {
        self.axes.iter().fold(1, |taps, axis| axis.kernel.saturating_mul(taps))
    }

    /// Fills `pairs` with each tap of output pixel `pixel` that is not padding, and its input pixel.
    fn covered(&self, pixel: usize, pairs: &mut Vec<(usize, usize)>) {
        let [depth, height, width] = &self.axes;
        let (x, rest) = (pixel % width.output, pixel / width.output);
        let (y, rest) = (rest % height.output, rest / height.output);
        let (z, batch) = (rest % depth.output, rest / depth.output);
        pairs.clear();
        depth.covered(self.transposed, z, |tap, z| {
            let plane = batch * depth.input + z;
            height.covered(self.transposed, y, |row_tap, y| {
                let (tap, row) = (tap * height.kernel + row_tap, plane * height.input + y);
                width.covered(self.transposed, x, |column_tap, x| {
                    pairs.push((tap * width.kernel + column_tap, row * width.input + x));
                });
            });
        });
    }

    /// Visits these output pixels in order.
    pub(crate) fn spans(&self, pixels: Range<usize>, mut visit: impl FnMut(Span<'_>)) {
        let is_pointwise = |axis: &Axis| {
            (axis.kernel, axis.stride, axis.before, axis.output) == (1, 1, 0, axis.input)
        };
        if self.axes.iter().all(is_pointwise) {
            return visit(Span { outputs: 0..pixels.len(), taps: &[(0, pixels.start)], step: 1 });
        }
        let (width, mut taps, mut done) = (&self.axes[2], Vec::new(), 0);
        while done < pixels.len() {
            let pixel = pixels.start + done;
            let alike = if self.transposed { 1 } else { width.inside(pixel % width.output).max(1) };
            let outputs = done..pixels.len().min(done + alike);
            done = outputs.end;
            self.covered(pixel, &mut taps);
            visit(Span { outputs, taps: &taps, step: width.stride });
        }
    }

    /// Splits `out`, which has `channels` values per pixel, among threads, and calls
    /// `work(position, covered, pixel)` on each pixel. One tap of one value takes `cost` operations.
    pub(crate) fn each_pixel<T: Send, E: Ord + Send>(
        &self,
        channels: usize,
        cost: usize,
        out: &mut [T],
        work: Pixel<T, E>,
    ) -> Result<(), E> {
        let cost = cost.saturating_mul(self.taps());
        crate::parallel::try_split(out, channels, cost, &|start, out| {
            let mut pairs = Vec::new();
            for (pixel, out) in (start / channels..).zip(out.chunks_mut(channels)) {
                self.covered(pixel, &mut pairs);
                work(pixel * channels, &pairs, out)?;
            }
            Ok(())
        })
    }
}

type Pixel<'a, T, E> = &'a (dyn Fn(usize, &[(usize, usize)], &mut [T]) -> Result<(), E> + Sync);
