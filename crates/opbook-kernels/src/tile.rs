//! The innermost loop of matrix products: a tile of sums that stays in vector registers.
//!
//! Floats and small integers share it, as 32-bit *words* of one of the kinds in [`Words`].
#![allow(unsafe_code)]

use bytemuck::{Pod, bytes_of, cast_slice, cast_slice_mut, pod_read_unaligned};

use crate::Level;

/// The most rows and columns that a tile has at any level.
pub(crate) const MOST: (usize, usize) = (8, 32);

pub(crate) type Word = [u8; 4];

/// What a word holds. The products of a word's integers are summed into an `i32`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Words {
    Float,
    /// Two `i16`.
    Pairs,
    /// Four bytes: unsigned in a row, and signed in a panel.
    Quads,
}

impl Words {
    /// The bytes of one value.
    pub(crate) fn value_size(self) -> usize {
        match self {
            Words::Float => 4,
            Words::Pairs => 2,
            Words::Quads => 1,
        }
    }
}

/// The tile of one instruction set and one kind of word.
#[derive(Clone, Copy)]
pub(crate) struct Tile {
    pub(crate) rows: usize,
    pub(crate) columns: usize,
    /// Needs the level that it was chosen for.
    run: unsafe fn(Work<'_>),
}

/// One multiplication of a tile's rows by a panel.
pub(crate) struct Operands<'a> {
    /// Rows come in equal pieces: here is the first piece of every row, then every second one.
    pub(crate) pieces: &'a [&'a [Word]],
    /// For each word of a row, one for each column.
    pub(crate) panel: &'a [Word],
    /// One for each column, which is added last.
    pub(crate) bias: &'a [Word],
    /// Takes the first `width` columns of as many rows as start in it, `stride` apart.
    pub(crate) out: &'a mut [Word],
    pub(crate) width: usize,
    pub(crate) stride: usize,
}

/// One multiplication of a single row, for which most of a tile would be idle, by many panels.
pub(crate) struct Row<'a> {
    pub(crate) words: &'a [Word],
    pub(crate) panels: &'a [Word],
    /// These two have a word for each column of each panel.
    pub(crate) bias: &'a [Word],
    pub(crate) out: &'a mut [Word],
}

/// The multiplication of a panel by rows that are windows on an image, a tile after another.
pub(crate) struct Windows<'a> {
    pub(crate) image: &'a [u8],
    /// The byte at which each window begins. They fill whole tiles.
    pub(crate) starts: &'a [usize],
    /// The bytes from there to each of its pieces, which have `length` words.
    pub(crate) pieces: &'a [usize],
    pub(crate) length: usize,
    pub(crate) panel: &'a [Word],
    pub(crate) bias: &'a [Word],
    /// Takes half of the panel's columns if `width` is no more, else all. Rows are `stride` apart.
    pub(crate) out: &'a mut [Word],
    pub(crate) width: usize,
    pub(crate) stride: usize,
}

enum Work<'a> {
    Tile(Operands<'a>),
    Windows(Windows<'a>),
    Row(Row<'a>),
}

impl Tile {
    /// `None` if the processor has nothing for such words that beats [`Words::Pairs`].
    pub(crate) fn new(words: Words) -> Option<Tile> {
        let (rows, columns, run): (_, _, unsafe fn(Work<'_>)) = match (Level::current(), words) {
            #[cfg(target_arch = "x86_64")]
            (Level::Avx512 | Level::Avx512Vnni, Words::Float) => (8, 32, x86::floats_512),
            #[cfg(target_arch = "x86_64")]
            (Level::Avx512, Words::Pairs) => (8, 32, x86::pairs_512),
            #[cfg(target_arch = "x86_64")]
            (Level::Avx512Vnni, Words::Pairs) => (8, 32, x86::pairs_vnni),
            #[cfg(target_arch = "x86_64")]
            (Level::Avx512Vnni, Words::Quads) => (8, 32, x86::quads_vnni),
            #[cfg(target_arch = "x86_64")]
            (Level::Avx2, Words::Float) => (6, 16, x86::floats_256),
            #[cfg(target_arch = "x86_64")]
            (Level::Avx2, Words::Pairs) => (6, 16, x86::pairs_256),
            (_, Words::Float) => (4, 8, floats),
            (_, Words::Pairs) => (4, 8, pairs),
            (_, Words::Quads) => return None,
        };
        Some(Tile { rows, columns, run })
    }

    pub(crate) fn multiply(&self, operands: Operands<'_>) {
        // SAFETY: `new` chose the function for a level that the processor supports.
        unsafe { (self.run)(Work::Tile(operands)) }
    }

    pub(crate) fn multiply_windows(&self, windows: Windows<'_>) {
        // SAFETY: as above.
        unsafe { (self.run)(Work::Windows(windows)) }
    }

    pub(crate) fn multiply_row(&self, row: Row<'_>) {
        // SAFETY: as above.
        unsafe { (self.run)(Work::Row(row)) }
    }

    /// Transposes up to `columns` rows of weights into a panel. Other columns get any value.
    pub(crate) fn pack(&self, weights: &[Word], panel: &mut [Word]) {
        let depth = panel.len() / self.columns;
        let (mut columns, mut done) = (weights.len() / depth / 8 * 8, 0);
        #[cfg(target_arch = "x86_64")]
        if Level::current() >= Level::Avx2 {
            done = depth / 8 * 8;
            // SAFETY: the processor supports the current level.
            unsafe { x86::transpose(&weights[..columns * depth], depth, panel, self.columns) };
        }
        columns = columns.min(self.columns);
        for (column, channel) in weights.chunks(depth).enumerate() {
            let from = if column < columns { done } else { 0 };
            let rows = panel[from * self.columns..].chunks_exact_mut(self.columns);
            rows.zip(&channel[from..]).for_each(|(row, &word)| row[column] = word);
        }
    }
}

#[inline(always)]
fn load<V: Pod>(words: &[Word]) -> V {
    pod_read_unaligned(cast_slice(&words[..size_of::<V>() / 4]))
}

/// `step` adds a word times a vector of `LANES` words to a sum.
#[inline(always)]
fn multiply<const ROWS: usize, const LANES: usize, V: Pod>(
    work: Work<'_>,
    step: impl Fn(V, u32, V) -> V,
    add: impl Fn(V, V) -> V,
) {
    match work {
        Work::Tile(operands) => tile::<ROWS, LANES, V>(operands, step, add),
        Work::Windows(it) if it.width <= LANES => windows::<ROWS, 1, LANES, V>(it, step),
        Work::Windows(it) => windows::<ROWS, 2, LANES, V>(it, step),
        Work::Row(row) => one_row::<LANES, V>(row, step, add),
    }
}

/// Each of four words in a row has sums of its own, so that no step waits for the one before.
#[inline(always)]
fn one_row<const LANES: usize, V: Pod>(
    Row { words, panels, bias, out }: Row<'_>,
    step: impl Fn(V, u32, V) -> V,
    add: impl Fn(V, V) -> V,
) {
    let step = |sums: [V; 2], word: Word, [left, right]: &[[Word; LANES]; 2]| {
        let word = u32::from_ne_bytes(word);
        [step(sums[0], word, load(left)), step(sums[1], word, load(right))]
    };
    let add = |a: [V; 2], b: [V; 2]| [add(a[0], b[0]), add(a[1], b[1])];
    let panels = panels.as_chunks::<LANES>().0.as_chunks::<2>().0.chunks(words.len());
    let (fours, rest) = words.as_chunks::<4>();
    for ((panel, bias), out) in panels.zip(bias.chunks(2 * LANES)).zip(out.chunks_mut(2 * LANES)) {
        let mut sums = [[V::zeroed(); 2]; 4];
        for (words, weights) in fours.iter().zip(panel.as_chunks::<4>().0) {
            for i in 0..4 {
                sums[i] = step(sums[i], words[i], &weights[i]);
            }
        }
        let mut total = add(add(sums[0], sums[1]), add(sums[2], sums[3]));
        for (&word, weights) in rest.iter().zip(&panel[4 * fours.len()..]) {
            total = step(total, word, weights);
        }
        let total = add(total, [load(bias), load(&bias[LANES..])]);
        cast_slice_mut(&mut out[..2 * LANES]).copy_from_slice(bytes_of(&total));
    }
}

/// Adds `rows` times the first or both of a panel's two `VECTORS` to `sums`.
#[inline(always)]
fn accumulate<const ROWS: usize, const VECTORS: usize, const LANES: usize, V: Pod>(
    sums: &mut [[V; VECTORS]; ROWS],
    rows: [&[Word]; ROWS],
    panel: &[[[Word; LANES]; 2]],
    step: &impl Fn(V, u32, V) -> V,
) {
    for (k, weights) in panel.iter().enumerate() {
        for row in 0..ROWS {
            let word = u32::from_ne_bytes(rows[row][k]);
            for (sum, weights) in sums[row].iter_mut().zip(weights) {
                *sum = step(*sum, word, load(weights));
            }
        }
    }
}

#[inline(always)]
fn windows<const ROWS: usize, const VECTORS: usize, const LANES: usize, V: Pod>(
    Windows { image, starts, pieces, length, panel, bias, out, stride, .. }: Windows<'_>,
    step: impl Fn(V, u32, V) -> V,
) {
    let greatest = |places: &[usize]| places.iter().fold(0, |a, &b| a.max(b));
    let end = greatest(starts).saturating_add(greatest(pieces));
    assert!(length <= image[end..].len() / 4);
    let panel = panel.as_chunks::<LANES>().0.as_chunks::<2>().0;
    let bias: [V; VECTORS] = std::array::from_fn(|vector| load(&bias[vector * LANES..]));
    for (tile, starts) in starts.as_chunks::<ROWS>().0.iter().enumerate() {
        let mut sums = [bias; ROWS];
        for (number, &piece) in pieces.iter().enumerate() {
            let mut rows: [&[Word]; ROWS] = [&[]; ROWS];
            for row in 0..ROWS {
                // SAFETY: the furthest piece lies in the image, and a word is only bytes.
                rows[row] = unsafe {
                    std::slice::from_raw_parts(
                        image.as_ptr().add(starts[row] + piece).cast(),
                        length,
                    )
                };
            }
            accumulate(&mut sums, rows, &panel[number * length..][..length], &step);
        }
        let out = &mut out[tile * ROWS * stride..][..(ROWS - 1) * stride + VECTORS * LANES];
        for (row, sums) in sums.iter().enumerate() {
            out[row * stride..][..VECTORS * LANES].copy_from_slice(cast_slice(sums));
        }
    }
}

#[inline(always)]
fn tile<const ROWS: usize, const LANES: usize, V: Pod>(
    Operands { pieces, panel, bias, out, width, stride }: Operands<'_>,
    step: impl Fn(V, u32, V) -> V,
    add: impl Fn(V, V) -> V,
) {
    let mut sums = [[V::zeroed(); 2]; ROWS];
    let length = pieces[0].len();
    let mut panel = panel.as_chunks::<LANES>().0.as_chunks::<2>().0;
    for rows in pieces.as_chunks::<ROWS>().0 {
        let (part, rest) = panel.split_at(length);
        panel = rest;
        // Slices of one known length let the compiler drop the bounds checks.
        let mut cut: [&[Word]; ROWS] = [&[]; ROWS];
        for row in 0..ROWS {
            cut[row] = &rows[row][..length];
        }
        accumulate(&mut sums, cut, part, &step);
    }
    let mut done = sums;
    for vector in 0..2 {
        let bias = load(&bias[vector * LANES..]);
        for row in 0..ROWS {
            done[row][vector] = add(sums[row][vector], bias);
        }
    }
    if width == 2 * LANES && out.len() >= (ROWS - 1) * stride + width {
        for (row, done) in done.iter().enumerate() {
            out[row * stride..][..2 * LANES].copy_from_slice(cast_slice(done));
        }
    } else {
        for (out, done) in out.chunks_mut(stride).zip(&{ done }) {
            out[..width].copy_from_slice(&cast_slice(done)[..width]);
        }
    }
}

fn floats(work: Work<'_>) {
    multiply::<4, 4, [f32; 4]>(
        work,
        |sum, word, vector| std::array::from_fn(|i| sum[i] + f32::from_bits(word) * vector[i]),
        |a, b| std::array::from_fn(|i| a[i] + b[i]),
    );
}

fn pairs(work: Work<'_>) {
    let halves = |word: i32| (i32::from(word as i16), word >> 16);
    let step = |sum: [i32; 4], word: u32, vector: [i32; 4]| {
        std::array::from_fn(|i| {
            let (a, b) = (halves(word as i32), halves(vector[i]));
            sum[i].wrapping_add(a.0 * b.0).wrapping_add(a.1 * b.1)
        })
    };
    multiply::<4, 4, _>(work, step, |a, b| std::array::from_fn(|i| a[i].wrapping_add(b[i])));
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use super::{Word, Work, load, multiply};

    #[target_feature(enable = "avx512f")]
    pub(super) fn floats_512(work: Work<'_>) {
        let step = |sum, word, by| _mm512_fmadd_ps(_mm512_set1_ps(f32::from_bits(word)), by, sum);
        multiply::<8, 16, _>(work, step, |a, b| _mm512_add_ps(a, b));
    }

    #[target_feature(enable = "avx512f,avx512bw")]
    pub(super) fn pairs_512(work: Work<'_>) {
        let step = |sum, word, by| {
            _mm512_add_epi32(sum, _mm512_madd_epi16(_mm512_set1_epi32(word as i32), by))
        };
        multiply::<8, 16, _>(work, step, |a, b| _mm512_add_epi32(a, b));
    }

    #[target_feature(enable = "avx512f,avx512vnni")]
    pub(super) fn pairs_vnni(work: Work<'_>) {
        let step = |sum, word, by| _mm512_dpwssd_epi32(sum, _mm512_set1_epi32(word as i32), by);
        multiply::<8, 16, _>(work, step, |a, b| _mm512_add_epi32(a, b));
    }

    #[target_feature(enable = "avx512f,avx512vnni")]
    pub(super) fn quads_vnni(work: Work<'_>) {
        let step = |sum, word, by| _mm512_dpbusd_epi32(sum, _mm512_set1_epi32(word as i32), by);
        multiply::<8, 16, _>(work, step, |a, b| _mm512_add_epi32(a, b));
    }

    #[target_feature(enable = "avx2,fma")]
    pub(super) fn floats_256(work: Work<'_>) {
        let step = |sum, word, by| _mm256_fmadd_ps(_mm256_set1_ps(f32::from_bits(word)), by, sum);
        multiply::<6, 8, _>(work, step, |a, b| _mm256_add_ps(a, b));
    }

    #[target_feature(enable = "avx2")]
    pub(super) fn pairs_256(work: Work<'_>) {
        let step = |sum, word, by| {
            _mm256_add_epi32(sum, _mm256_madd_epi16(_mm256_set1_epi32(word as i32), by))
        };
        multiply::<6, 8, _>(work, step, |a, b| _mm256_add_epi32(a, b));
    }

    /// Transposes the whole blocks of 8 by 8 words in rows of `depth`, into rows of `columns`.
    #[target_feature(enable = "avx2")]
    pub(super) fn transpose(rows: &[Word], depth: usize, out: &mut [Word], columns: usize) {
        for (column, rows) in (0..).step_by(8).zip(rows.chunks_exact(8 * depth)) {
            for (at, out) in (0..).step_by(8).zip(out.chunks_exact_mut(8 * columns)) {
                // Weights are read once, so they come from memory. This runs eight rows ahead.
                for line in 0..4 {
                    let ahead = rows.as_ptr().wrapping_add(8 * (depth + at) + 16 * line);
                    _mm_prefetch::<_MM_HINT_T1>(ahead.cast());
                }
                for half in [0, 4] {
                    // Each vector has four words of two rows that are four apart.
                    let two = |row: usize| {
                        let four = |row: usize| load(&rows[row * depth + at + half..]);
                        _mm256_set_m128(four(row + 4), four(row))
                    };
                    let (a, b, c, d) = (two(0), two(1), two(2), two(3));
                    let low = (_mm256_unpacklo_ps(a, b), _mm256_unpacklo_ps(c, d));
                    let high = (_mm256_unpackhi_ps(a, b), _mm256_unpackhi_ps(c, d));
                    let done = [
                        _mm256_shuffle_ps::<0x44>(low.0, low.1),
                        _mm256_shuffle_ps::<0xEE>(low.0, low.1),
                        _mm256_shuffle_ps::<0x44>(high.0, high.1),
                        _mm256_shuffle_ps::<0xEE>(high.0, high.1),
                    ];
                    for (row, done) in (half..).zip(done) {
                        let words: [Word; 8] = bytemuck::cast(done);
                        out[row * columns + column..][..8].copy_from_slice(&words);
                    }
                }
            }
        }
    }
}
