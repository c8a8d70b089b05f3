//! The innermost loop of matrix products: a tile of sums that stays in vector registers.
//!
//! Floats and small integers share it. A *word* is 32 bits: one `f32`, or two `i16` that are
//! multiplied pairwise and summed into an `i32`.
#![allow(unsafe_code)]

use crate::Level;

/// The most rows and columns that a tile has at any level.
pub(crate) const MOST: (usize, usize) = (8, 32);

/// The tile of one instruction set and one kind of word.
#[derive(Clone, Copy)]
pub(crate) struct Tile {
    pub(crate) rows: usize,
    pub(crate) columns: usize,
    /// Needs the level that it was chosen for.
    run: unsafe fn(&[&[u32]], &[u32], &mut Sums),
}

pub(crate) type Sums = [[u32; MOST.1]; MOST.0];

impl Tile {
    pub(crate) fn new(float: bool) -> Tile {
        match (Level::current(), float) {
            #[cfg(target_arch = "x86_64")]
            (Level::Avx512, true) => Tile { rows: 8, columns: 32, run: x86::floats_512 },
            #[cfg(target_arch = "x86_64")]
            (Level::Avx512, false) => Tile { rows: 8, columns: 32, run: x86::pairs_512 },
            #[cfg(target_arch = "x86_64")]
            (Level::Avx2, true) => Tile { rows: 6, columns: 16, run: x86::floats_256 },
            #[cfg(target_arch = "x86_64")]
            (Level::Avx2, false) => Tile { rows: 6, columns: 16, run: x86::pairs_256 },
            (_, true) => Tile { rows: 4, columns: 8, run: floats },
            (_, false) => Tile { rows: 4, columns: 8, run: pairs },
        }
    }

    /// Multiplies `rows` rows by a panel that holds `columns` words for each word of a row.
    ///
    /// Rows come in equal pieces: `pieces` has the first piece of every row, then every second one.
    pub(crate) fn multiply(&self, pieces: &[&[u32]], panel: &[u32], sums: &mut Sums) {
        // SAFETY: `new` chose the function for a level that the processor supports.
        unsafe { (self.run)(pieces, panel, sums) }
    }
}

/// A tile of `ROWS` by two vectors of `LANES` words. `step` adds a word times a vector to a sum.
#[inline(always)]
fn tile<const ROWS: usize, const LANES: usize, V: bytemuck::Pod>(
    pieces: &[&[u32]],
    panel: &[u32],
    out: &mut Sums,
    step: impl Fn(V, u32, V) -> V,
) {
    let mut sums = [[V::zeroed(); 2]; ROWS];
    let length = pieces[0].len();
    let mut panel = panel.as_chunks::<LANES>().0.as_chunks::<2>().0;
    for rows in pieces.as_chunks::<ROWS>().0 {
        let (part, rest) = panel.split_at(length);
        panel = rest;
        // Slices of one known length let the compiler drop the bounds checks below.
        let mut cut: [&[u32]; ROWS] = [&[]; ROWS];
        for row in 0..ROWS {
            cut[row] = &rows[row][..length];
        }
        for (k, [left, right]) in part.iter().enumerate() {
            let load = |words: &[u32]| bytemuck::pod_read_unaligned(bytemuck::cast_slice(words));
            let (left, right): (V, V) = (load(left), load(right));
            for row in 0..ROWS {
                let word = cut[row][k];
                sums[row] = [step(sums[row][0], word, left), step(sums[row][1], word, right)];
            }
        }
    }
    for (out, sums) in out.iter_mut().zip(&sums) {
        out[..2 * LANES].copy_from_slice(bytemuck::cast_slice(sums));
    }
}

fn floats(pieces: &[&[u32]], panel: &[u32], sums: &mut Sums) {
    tile::<4, 4, [f32; 4]>(pieces, panel, sums, |sum, word, vector| {
        std::array::from_fn(|i| sum[i] + f32::from_bits(word) * vector[i])
    });
}

fn pairs(pieces: &[&[u32]], panel: &[u32], sums: &mut Sums) {
    let halves = |word: i32| (i32::from(word as i16), word >> 16);
    tile::<4, 4, [i32; 4]>(pieces, panel, sums, |sum, word, vector| {
        std::array::from_fn(|i| {
            let (a, b) = (halves(word as i32), halves(vector[i]));
            sum[i].wrapping_add(a.0 * b.0).wrapping_add(a.1 * b.1)
        })
    });
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use super::{Sums, tile};

    #[target_feature(enable = "avx512f")]
    pub(super) fn floats_512(pieces: &[&[u32]], panel: &[u32], sums: &mut Sums) {
        tile::<8, 16, __m512>(pieces, panel, sums, |sum, word, vector| {
            _mm512_fmadd_ps(_mm512_set1_ps(f32::from_bits(word)), vector, sum)
        });
    }

    #[target_feature(enable = "avx512f,avx512vnni")]
    pub(super) fn pairs_512(pieces: &[&[u32]], panel: &[u32], sums: &mut Sums) {
        tile::<8, 16, __m512i>(pieces, panel, sums, |sum, word, vector| {
            _mm512_dpwssd_epi32(sum, _mm512_set1_epi32(word as i32), vector)
        });
    }

    #[target_feature(enable = "avx2,fma")]
    pub(super) fn floats_256(pieces: &[&[u32]], panel: &[u32], sums: &mut Sums) {
        tile::<6, 8, __m256>(pieces, panel, sums, |sum, word, vector| {
            _mm256_fmadd_ps(_mm256_set1_ps(f32::from_bits(word)), vector, sum)
        });
    }

    #[target_feature(enable = "avx2")]
    pub(super) fn pairs_256(pieces: &[&[u32]], panel: &[u32], sums: &mut Sums) {
        tile::<6, 8, __m256i>(pieces, panel, sums, |sum, word, vector| {
            _mm256_add_epi32(sum, _mm256_madd_epi16(_mm256_set1_epi32(word as i32), vector))
        });
    }
}
