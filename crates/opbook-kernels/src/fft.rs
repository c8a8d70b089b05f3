//! The two-dimensional discrete Fourier transform, for extents that are powers of two.

use std::f64::consts::TAU;

use rayon::prelude::*;

type Complex = [f64; 2];

/// A transform of each `height` by `width` plane. Neither direction divides by the size.
#[derive(Clone, Copy, Debug)]
pub struct Fft {
    pub height: usize,
    pub width: usize,
    pub inverse: bool,
}

impl Fft {
    /// Transforms in `f64`. Without imaginary input, only the first `width / 2 + 1` columns are
    /// written, since the rest mirror them.
    pub fn run(
        &self,
        real: &[f32],
        imaginary: Option<&[f32]>,
        [out_real, out_imaginary]: [&mut [f32]; 2],
    ) {
        let Fft { height, width, .. } = *self;
        let kept = if imaginary.is_some() { width } else { width / 2 + 1 };
        let roots = self.roots(height.max(width));
        let planes =
            out_real.par_chunks_mut(height * kept).zip(out_imaginary.par_chunks_mut(height * kept));
        planes.enumerate().for_each(|(number, (out_real, out_imaginary))| {
            let mut plane: Vec<Complex> = (number * height * width..(number + 1) * height * width)
                .map(|i| [real[i].into(), imaginary.map_or(0.0, |values| values[i].into())])
                .collect();
            if plane.as_flattened().iter().all(|x| x.is_finite()) {
                plane.chunks_mut(width).for_each(|row| transform(row, 1, &roots));
                transform(&mut plane, width, &roots);
            } else {
                plane = self.not_finite(&plane, imaginary.is_some(), &roots);
            }
            let results = plane.chunks(width).flat_map(|row| &row[..kept]);
            for ((real, imaginary), result) in out_real.iter_mut().zip(out_imaginary).zip(results) {
                [*real, *imaginary] = result.map(|x| x as f32);
            }
        });
    }

    /// The `count` roots of unity, exact on the axes.
    fn roots(&self, count: usize) -> Vec<Complex> {
        let root = |i: usize| {
            let (sin, cos) = libm::sincos(TAU * i as f64 / count as f64);
            let root = [cos, if self.inverse { sin } else { -sin }];
            if (4 * i).is_multiple_of(count) { root.map(f64::round) } else { root }
        };
        (0..count).map(root).collect()
    }

    /// Butterflies would mix infinities into NaN differently from the defining sum, so this takes
    /// that sum, over the only terms that matter.
    fn not_finite(&self, plane: &[Complex], complex: bool, roots: &[Complex]) -> Vec<Complex> {
        let (width, count) = (self.width, roots.len());
        let terms: Vec<_> =
            plane.iter().enumerate().filter(|(_, x)| !x.iter().all(|x| x.is_finite())).collect();
        let result = |to: usize| {
            let mut sum = [0.0f64; 2];
            for &(from, &value) in &terms {
                let down = (from / width) * (to / width) * (count / self.height);
                let across = (from % width) * (to % width) * (count / width);
                let mut term = multiply(value, roots[(down + across) % count]);
                // A real input has no imaginary part at the frequencies that are their own mirror.
                if !complex
                    && (2 * down).is_multiple_of(count)
                    && (2 * across).is_multiple_of(count)
                {
                    term[1] = 0.0;
                }
                sum = [sum[0] + term[0], sum[1] + term[1]];
                if sum.iter().all(|x| x.is_nan()) {
                    break;
                }
            }
            sum
        };
        (0..plane.len()).map(result).collect()
    }
}

fn multiply(a: Complex, b: Complex) -> Complex {
    [a[0] * b[0] - a[1] * b[1], a[0] * b[1] + a[1] * b[0]]
}

/// Transforms each column of `data`, which has rows of `width` values.
fn transform(data: &mut [Complex], width: usize, roots: &[Complex]) {
    let count = data.len() / width;
    for row in 1..count {
        let mirror = row.reverse_bits() >> (usize::BITS - count.ilog2());
        if row < mirror {
            (0..width).for_each(|x| data.swap(row * width + x, mirror * width + x));
        }
    }
    for half in (0..count.ilog2()).map(|stage| 1 << stage) {
        for group in data.chunks_mut(2 * half * width) {
            let (even, odd) = group.split_at_mut(half * width);
            let rows = even.chunks_mut(width).zip(odd.chunks_mut(width));
            for ((even, odd), &root) in rows.zip(roots.iter().step_by(roots.len() / (2 * half))) {
                for (even, odd) in even.iter_mut().zip(odd) {
                    let (a, b) = (*even, multiply(*odd, root));
                    (*even, *odd) = ([a[0] + b[0], a[1] + b[1]], [a[0] - b[0], a[1] - b[1]]);
                }
            }
        }
    }
}
