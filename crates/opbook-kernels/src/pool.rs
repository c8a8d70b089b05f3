//! Pooling. Channels are the innermost axis, and every window must cover some of the input.

use std::convert::Infallible;

use crate::rescale::scale;
use crate::simd::vectorized;
use crate::{Element, Nan, Undefined, Window};

/// A window over pixels of `channels` values. Padding takes no part in a result.
#[derive(Clone, Copy, Debug)]
pub struct Pool {
    pub window: Window,
    pub channels: usize,
}

impl Pool {
    /// The greatest value under the window.
    pub fn maximum(&self, nan: Nan, input: &[f32], out: &mut [f32]) {
        let Ok(()) =
            self.window.each_pixel::<_, Infallible>(self.channels, 1, out, &|_, covered, out| {
                vectorized(
                    #[inline(always)]
                    || {
                        out.copy_from_slice(self.pixel(input, covered[0].1));
                        for &(_, pixel) in &covered[1..] {
                            for (out, &x) in out.iter_mut().zip(self.pixel(input, pixel)) {
                                *out = nan.max(*out, x);
                            }
                        }
                    },
                );
                Ok(())
            });
    }

    /// The mean of the values under the window, summed in `f64`.
    pub fn average(&self, input: &[f32], out: &mut [f32]) {
        let Ok(()) =
            self.window.each_pixel::<_, Infallible>(self.channels, 1, out, &|_, covered, out| {
                for (channel, out) in out.iter_mut().enumerate() {
                    let values =
                        covered.iter().map(|&(_, at)| f64::from(self.pixel(input, at)[channel]));
                    *out = (values.sum::<f64>() / covered.len() as f64) as f32;
                }
                Ok(())
            });
    }

    /// The mean of integers of type `element`, between an input and an output zero point. It divides
    /// by a fixed-point reciprocal, as TOSA does. Undefined if the sum overflows.
    pub fn average_integers(
        &self,
        element: Element,
        [input_zp, output_zp]: [i32; 2],
        input: &[i32],
        out: &mut [i32],
    ) -> Result<(), Undefined> {
        let (least, greatest) = element.range();
        self.window.each_pixel(self.channels, 1, out, &|start, covered, out| {
            let count = covered.len() as u64;
            let bits = count.next_power_of_two().ilog2();
            let reciprocal = ((((1 << 30) + 1) << bits) / count) as i32;
            if count << element.width() <= i32::MAX as u64 {
                // No sum can overflow, so the channels are summed side by side.
                out.fill(0);
                vectorized(
                    #[inline(always)]
                    || {
                        for &(_, at) in covered {
                            let each = out.iter_mut().zip(self.pixel(input, at));
                            each.for_each(|(sum, &x)| *sum += x - input_zp);
                        }
                    },
                );
            } else {
                for (channel, out) in out.iter_mut().enumerate() {
                    let sum = covered.iter().try_fold(0i32, |sum, &(_, at)| {
                        sum.checked_add(self.pixel(input, at)[channel] - input_zp)
                    });
                    *out = sum.ok_or(Undefined(start + channel))?;
                }
            }
            for out in out {
                let mean = scale((*out).into(), reciprocal, 30 + bits, false);
                *out = (mean + i64::from(output_zp)).clamp(least, greatest) as i32;
            }
            Ok(())
        })
    }

    #[inline(always)]
    fn pixel<'a, T>(&self, input: &'a [T], pixel: usize) -> &'a [T] {
        &input[pixel * self.channels..][..self.channels]
    }
}
