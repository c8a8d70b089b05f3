//! Resampling images of shape `[batch, height, width, channels]`.

use crate::parallel::split;

/// Output position `o` samples the input at `(o * denominator + offset) / numerator`.
#[derive(Clone, Copy, Debug)]
pub struct Sampling {
    pub input: usize,
    pub output: usize,
    pub numerator: i64,
    pub denominator: i64,
    pub offset: i64,
}

/// One resampling. Samples outside the image take the value at its edge.
#[derive(Clone, Copy, Debug)]
pub struct Resize {
    pub height: Sampling,
    pub width: Sampling,
    pub channels: usize,
}

impl Sampling {
    /// The input positions on either side of a sample, with weights that sum to the numerator.
    fn neighbours(&self, output: usize) -> [(usize, i64); 2] {
        let at = output as i64 * self.denominator + self.offset;
        let (whole, part) = (at.div_euclid(self.numerator), at.rem_euclid(self.numerator));
        let inside = |i: i64| i.clamp(0, self.input as i64 - 1) as usize;
        [(inside(whole), self.numerator - part), (inside(whole + 1), part)]
    }
}

impl Resize {
    /// Copies the nearest pixel, the later one on a tie. Elements have `size` bytes.
    pub fn nearest(&self, size: usize, input: &[u8], out: &mut [u8]) {
        let pixel = self.channels * size;
        self.each_pixel(pixel, out, |rows, columns, out| {
            let nearer = |[a, b]: [(usize, i64); 2]| if b.1 >= a.1 { b.0 } else { a.0 };
            let at = nearer(rows) * self.width.input + nearer(columns);
            out.copy_from_slice(&input[at * pixel..][..pixel]);
        });
    }

    /// Interpolates without dividing: results are too large by the product of the numerators.
    pub fn bilinear_integers(&self, input: &[i32], out: &mut [i64]) {
        self.each_pixel(self.channels, out, |rows, columns, out| {
            let corners = self.corners(rows, columns);
            for (channel, out) in out.iter_mut().enumerate() {
                *out = corners
                    .iter()
                    .map(|&(at, weight)| i64::from(input[at + channel]) * weight)
                    .sum();
            }
        });
    }

    /// Interpolates between the four pixels around each sample.
    pub fn bilinear(&self, input: &[f32], out: &mut [f32]) {
        let whole = (self.height.numerator * self.width.numerator) as f64;
        self.each_pixel(self.channels, out, |rows, columns, out| {
            let corners = self.corners(rows, columns);
            for (channel, out) in out.iter_mut().enumerate() {
                let term =
                    |&(at, weight): &(usize, i64)| f64::from(input[at + channel]) * weight as f64;
                *out = (corners.iter().map(term).sum::<f64>() / whole) as f32;
            }
        });
    }

    fn corners(&self, rows: [(usize, i64); 2], columns: [(usize, i64); 2]) -> [(usize, i64); 4] {
        std::array::from_fn(|i| {
            let (row, column) = (rows[i / 2], columns[i % 2]);
            ((row.0 * self.width.input + column.0) * self.channels, row.1 * column.1)
        })
    }

    /// Rows are counted through the whole batch.
    fn each_pixel<T: Send>(
        &self,
        pixel: usize,
        out: &mut [T],
        work: impl Fn([(usize, i64); 2], [(usize, i64); 2], &mut [T]) + Sync,
    ) {
        let columns: Vec<_> = (0..self.width.output).map(|x| self.width.neighbours(x)).collect();
        let line = pixel * self.width.output;
        split(out, line, 4, &|start, out| {
            for (row, out) in (start / line..).zip(out.chunks_mut(line)) {
                let top = row / self.height.output * self.height.input;
                let rows = self.height.neighbours(row % self.height.output);
                for (&columns, out) in columns.iter().zip(out.chunks_mut(pixel)) {
                    work(rows.map(|(row, weight)| (top + row, weight)), columns, out);
                }
            }
        });
    }
}
