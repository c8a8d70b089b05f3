//! Reductions along one axis.

use std::ops::Add;

use crate::parallel::try_split;
use crate::simd::vectorized;
use crate::{Nan, Undefined};

/// A tensor seen as `[outer, length, inner]`, of which the middle axis is reduced.
#[derive(Clone, Copy, Debug)]
pub struct Along {
    pub length: usize,
    pub inner: usize,
}

/// What is made of the values along the axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reduction {
    Sum,
    Product,
    Maximum(Nan),
    Minimum(Nan),
}

impl Along {
    /// Reduces integers. Undefined if a partial result overflows.
    pub fn integers<T>(self, how: Reduction, input: &[T], out: &mut [T]) -> Result<(), Undefined>
    where
        T: Copy + Ord + Add<Output = T> + Send + Sync + Into<i128> + TryFrom<i128>,
    {
        let add = |sum: Option<T>, _, x: T| (sum?.into() + x.into()).try_into().ok();
        let multiply = |sum: Option<T>, _, x: T| (sum?.into() * x.into()).try_into().ok();
        let cannot_overflow = || {
            let Some(&first) = input.first() else { return true };
            let widen = |(least, greatest): (T, T), &x: &T| (least.min(x), greatest.max(x));
            let (least, greatest) = vectorized(
                #[inline(always)]
                || input.iter().fold((first, first), widen),
            );
            [least, greatest].iter().all(|&x| T::try_from(x.into() * self.length as i128).is_ok())
        };
        match how {
            Reduction::Sum if cannot_overflow() => {
                self.fold(input, out, |x| x, |a, _, x| a + x, Some)
            }
            Reduction::Sum => self.fold(input, out, Some, add, |sum| sum),
            Reduction::Product => self.fold(input, out, Some, multiply, |sum| sum),
            Reduction::Maximum(_) => self.fold(input, out, |x| x, |a, _, x| a.max(x), Some),
            Reduction::Minimum(_) => self.fold(input, out, |x| x, |a, _, x| a.min(x), Some),
        }
    }

    /// Reduces floats; sums and products are kept in `f64`.
    pub fn floats(self, how: Reduction, input: &[f32], out: &mut [f32]) -> Result<(), Undefined> {
        let narrow = |x: f64| Some(x as f32);
        match how {
            Reduction::Sum => self.fold(input, out, f64::from, |a, _, x| a + f64::from(x), narrow),
            Reduction::Product => {
                self.fold(input, out, f64::from, |a, _, x| a * f64::from(x), narrow)
            }
            Reduction::Maximum(nan) => self.fold(input, out, |x| x, |a, _, x| nan.max(a, x), Some),
            Reduction::Minimum(nan) => self.fold(input, out, |x| x, |a, _, x| nan.min(a, x), Some),
        }
    }

    /// The position of the first maximum. A NaN is above all numbers if it propagates, else below.
    pub fn position_of_maximum<T: Copy + PartialOrd + Sync>(
        self,
        nan: Nan,
        input: &[T],
        out: &mut [i32],
    ) -> Result<(), Undefined> {
        let is_nan = |x: T| x.partial_cmp(&x).is_none();
        let step = |(best, at): (T, usize), i, x: T| {
            let by_nan = is_nan(best) != is_nan(x) && is_nan(x) == (nan == Nan::Propagate);
            if x > best || by_nan { (x, i) } else { (best, at) }
        };
        self.fold(input, out, |x| (x, 0), step, |(_, at)| at.try_into().ok())
    }

    fn fold<T: Copy + Sync, S: Copy, R: Send>(
        self,
        input: &[T],
        out: &mut [R],
        first: impl Fn(T) -> S + Sync,
        step: impl Fn(S, usize, T) -> S + Sync,
        finish: impl Fn(S) -> Option<R> + Sync,
    ) -> Result<(), Undefined> {
        let Along { length, inner } = self;
        // Neighbouring results are computed together, so that the input is read in rows.
        try_split(out, inner.min(64), length, &|mut start, mut out| {
            let mut states = Vec::new();
            while !out.is_empty() {
                let (run, rest) = out.split_at_mut((inner - start % inner).min(out.len()));
                let input = &input[start / inner * length * inner + start % inner..];
                states.clear();
                states.extend(input[..run.len()].iter().map(|&x| first(x)));
                if let [state] = &mut states[..] {
                    *state = (1..length).fold(*state, |state, i| step(state, i, input[i * inner]));
                } else {
                    for i in 1..length {
                        for (state, &x) in states.iter_mut().zip(&input[i * inner..]) {
                            *state = step(*state, i, x);
                        }
                    }
                }
                for (out, &state) in run.iter_mut().zip(&states) {
                    *out = finish(state).ok_or(Undefined(start))?;
                    start += 1;
                }
                out = rest;
            }
            Ok(())
        })
    }
}
