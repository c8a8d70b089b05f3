//! Moving elements about without looking at them. Elements are given by their size in bytes.

use bytemuck::{Pod, cast_slice, cast_slice_mut};

use crate::Undefined;
use crate::parallel::split;
use crate::simd::vectorized;

/// Calls a function that is generic over the element with the integer type of that size.
macro_rules! by_size {
    ($size:expr, $function:ident($($argument:expr),*)) => {
        match $size {
            1 => $function::<u8>($($argument),*),
            2 => $function::<u16>($($argument),*),
            4 => $function::<u32>($($argument),*),
            _ => $function::<u64>($($argument),*),
        }
    };
}

/// An order in which to read a tensor: a slice, reversal, transposition, repetition or broadcast.
#[derive(Clone, Debug)]
pub struct View {
    offset: usize,
    /// Extent and step of each axis, outermost first; never empty.
    axes: Vec<(usize, isize)>,
}

impl View {
    /// Starts at element `offset`; each axis has an extent and a step in elements.
    pub fn new(offset: usize, axes: impl IntoIterator<Item = (usize, isize)>) -> View {
        let mut merged: Vec<(usize, isize)> = Vec::new();
        for (extent, step) in axes.into_iter().filter(|&(extent, _)| extent != 1) {
            match merged.last_mut() {
                Some(outer) if outer.1 == step * extent as isize => {
                    *outer = (outer.0 * extent, step)
                }
                _ => merged.push((extent, step)),
            }
        }
        if merged.is_empty() {
            merged.push((1, 1));
        }
        View { offset, axes: merged }
    }

    /// Reads a tensor of shape `from` as one of shape `to`, by repeating its axes of extent 1.
    pub fn broadcast(from: &[usize], to: &[usize]) -> View {
        let step = |axis: usize| match from[axis] {
            1 => 0,
            _ => from[axis + 1..].iter().product::<usize>() as isize,
        };
        View::new(0, to.iter().copied().zip((0..from.len()).map(step)))
    }

    /// Where the element with this row-major position in the view is stored.
    pub fn source(&self, mut position: usize) -> usize {
        let mut at = self.offset as isize;
        for &(extent, step) in self.axes.iter().rev() {
            at += (position % extent) as isize * step;
            position /= extent;
        }
        at as usize
    }

    /// The view's elements from `start` on, as many as `scratch` holds; copied only if they must be.
    pub(crate) fn window<'a, T: Copy>(
        &self,
        input: &'a [T],
        start: usize,
        scratch: &'a mut [T],
    ) -> &'a [T] {
        if let [(_, 1)] = self.axes[..] {
            return &input[self.offset + start..][..scratch.len()];
        }
        self.read(input, start, scratch);
        scratch
    }

    fn read<T: Copy>(&self, input: &[T], mut start: usize, mut output: &mut [T]) {
        let (extent, step) = self.axes[self.axes.len() - 1];
        let (runs, run_step) = self.axes.iter().rev().nth(1).copied().unwrap_or((1, 0));
        // Runs can be as short as the three colours of a pixel, so most are found without dividing.
        let (mut at, mut runs_left) = (0, 0);
        while !output.is_empty() {
            let mut length = extent;
            if runs_left == 0 {
                (at, length) = (self.source(start), extent - start % extent);
                runs_left = if length == extent { runs - start / extent % runs } else { 1 };
            }
            let pixels = runs_left.min(output.len() / 3);
            if (extent, length, run_step) == (3, 3, 1) && pixels > 1 {
                let (run, rest) = output.split_at_mut(3 * pixels);
                let plane = |colour: isize| &input[at.wrapping_add_signed(colour * step)..];
                interleave([0, 1, 2].map(plane), run.as_chunks_mut().0);
                (at, runs_left, start) = (at + pixels, runs_left - pixels, start + run.len());
                output = rest;
                continue;
            }
            let (run, rest) = output.split_at_mut(length.min(output.len()));
            match step {
                0 => run.fill(input[at]),
                1 => run.copy_from_slice(&input[at..][..run.len()]),
                _ => {
                    for (i, to) in run.iter_mut().enumerate() {
                        *to = input[at.wrapping_add_signed(i as isize * step)];
                    }
                }
            }
            (at, runs_left) = (at.wrapping_add_signed(run_step), runs_left - 1);
            start += run.len();
            output = rest;
        }
    }
}

/// Makes pixels of an image's three planes.
fn interleave<T: Copy>([red, green, blue]: [&[T]; 3], pixels: &mut [[T; 3]]) {
    vectorized(
        #[inline(always)]
        move || {
            for (((pixel, &red), &green), &blue) in pixels.iter_mut().zip(red).zip(green).zip(blue)
            {
                *pixel = [red, green, blue];
            }
        },
    );
}

/// The step of each axis of a dense tensor, in elements.
pub fn strides(shape: &[usize]) -> Vec<isize> {
    (1..=shape.len()).map(|axis| shape[axis..].iter().product::<usize>() as isize).collect()
}

/// Copies what `view` sees of `input`.
pub fn copy(size: usize, input: &[u8], view: &View, output: &mut [u8]) {
    fn typed<T: Pod + Send + Sync>(input: &[u8], view: &View, output: &mut [u8]) {
        let input: &[T] = cast_slice(input);
        split(cast_slice_mut(output), 1, 1, &|start, output| view.read(input, start, output));
    }
    by_size!(size, typed(input, view, output));
}

/// Surrounds `input` with copies of the element `fill`: `padding` before and after on each axis.
pub fn pad(input: &[u8], shape: &[usize], padding: &[[usize; 2]], fill: &[u8], output: &mut [u8]) {
    // An axis without padding is folded into the one outside it, which makes the rows longer.
    let mut axes = vec![[0, 1, 0]];
    for (&extent, &[before, after]) in shape.iter().zip(padding) {
        match axes.last_mut() {
            Some(outer) if before + after == 0 => *outer = outer.map(|part| part * extent),
            _ => axes.push([before, extent, after]),
        }
    }
    by_size!(fill.len(), pad_rows(input, &axes, fill, output));
}

fn pad_rows<T: Pod + Send + Sync>(input: &[u8], axes: &[[usize; 3]], fill: &[u8], out: &mut [u8]) {
    let (input, fill): (&[T], T) = (cast_slice(input), bytemuck::pod_read_unaligned(fill));
    let (&[before, extent, after], outer) = axes.split_last().expect("there is always an axis");
    let width = before + extent + after;
    let source_row = |mut row: usize| {
        let (mut source, mut step) = (0, 1);
        for &[before, extent, after] in outer.iter().rev() {
            let width = before + extent + after;
            source += (row % width).checked_sub(before).filter(|&i| i < extent)? * step;
            (row, step) = (row / width, step * extent);
        }
        Some(source)
    };
    split(cast_slice_mut(out), 1, 1, &|mut start, mut output: &mut [T]| {
        while !output.is_empty() {
            let column = start % width;
            let (run, rest) = output.split_at_mut((width - column).min(output.len()));
            let (first, end) = (before.max(column), (before + extent).min(column + run.len()));
            match source_row(start / width).filter(|_| first < end) {
                Some(row) => {
                    let source = &input[row * extent + first - before..][..end - first];
                    run[..first - column].fill(fill);
                    run[first - column..end - column].copy_from_slice(source);
                    run[end - column..].fill(fill);
                }
                None => run.fill(fill),
            }
            start += run.len();
            output = rest;
        }
    });
}

/// Cuts each input into `rows` equal rows, and joins the rows that have the same number.
pub fn concat(inputs: &[&[u8]], rows: usize, output: &mut [u8]) {
    let width = output.len() / rows;
    split(output, width, 1, &|start, output| {
        for (row, mut output) in (start / width..).zip(output.chunks_mut(width)) {
            for input in inputs {
                let length = input.len() / rows;
                let (part, rest) = output.split_at_mut(length);
                part.copy_from_slice(&input[row * length..][..length]);
                output = rest;
            }
        }
    });
}

/// Picks rows of `row` bytes from each of `batches` batches. Fails with the position in `indices` of
/// one that is out of range.
pub fn gather(
    values: &[u8],
    indices: &[i32],
    batches: usize,
    row: usize,
    output: &mut [u8],
) -> Result<(), Undefined> {
    let (rows, picks) = (values.len() / batches / row, indices.len() / batches);
    if let Some(i) = indices.iter().position(|&index| index as usize >= rows) {
        return Err(Undefined(i));
    }
    split(output, row, 1, &|start, output| {
        for (i, output) in (start / row..).zip(output.chunks_mut(row)) {
            output
                .copy_from_slice(&values[(i / picks * rows + indices[i] as usize) * row..][..row]);
        }
    });
    Ok(())
}

/// The reverse of [`gather`]: overwrites rows of `values`. Fails with the position in `indices` of
/// one that is out of range or repeats within its batch.
pub fn scatter(
    input: &[u8],
    indices: &[i32],
    batches: usize,
    row: usize,
    values: &mut [u8],
) -> Result<(), Undefined> {
    let (rows, picks) = (values.len() / batches / row, indices.len() / batches);
    let mut written = vec![false; batches * rows];
    for (i, (&index, input)) in indices.iter().zip(input.chunks(row)).enumerate() {
        let target = (i / picks * rows).wrapping_add(index as usize);
        if index as usize >= rows || std::mem::replace(&mut written[target], true) {
            return Err(Undefined(i));
        }
        values[target * row..][..row].copy_from_slice(input);
    }
    Ok(())
}

/// Takes each element from the first of `choices` where `condition` is 1, else from the second.
pub fn select(
    size: usize,
    condition: (&[u8], &View),
    choices: [(&[u8], &View); 2],
    output: &mut [u8],
) {
    fn typed<T: Pod + Send + Sync>(
        (condition, view): (&[u8], &View),
        [yes, no]: [(&[u8], &View); 2],
        output: &mut [u8],
    ) {
        split(cast_slice_mut(output), 1, 2, &|start, output: &mut [T]| {
            let (mut flags, mut others) = (vec![0; output.len()], output.to_vec());
            yes.1.read(cast_slice(yes.0), start, output);
            let others = no.1.window(cast_slice(no.0), start, &mut others);
            let flags = view.window(condition, start, &mut flags);
            for ((out, &other), &flag) in output.iter_mut().zip(others).zip(flags) {
                *out = if flag == 0 { other } else { *out };
            }
        });
    }
    by_size!(size, typed(condition, choices, output));
}
