//! Numeric loops: slices in, slices out.
//!
//! Tensors are dense and in row-major order. Large ones are split among the threads of the current
//! rayon pool, and the widest vector instructions of the processor are chosen at run time.
//!
//! Shapes are the caller's business: a slice of the wrong length panics. Values are not: a kernel
//! whose result is undefined for some of them returns [`Undefined`].
//!
//! This crate is internal to opbook, and changes freely.

mod buffer;
pub mod convolution;
mod element;
pub mod elementwise;
pub mod fft;
mod heap;
pub mod layer;
pub mod layout;
mod parallel;
pub mod pool;
mod product;
pub mod reduce;
pub mod rescale;
pub mod resize;
mod shrink;
mod simd;
mod threads;
mod tile;
mod window;

pub use buffer::Buffer;
pub use element::{Element, convert};
pub use heap::put_heap_in_huge_pages;
pub use shrink::Shrink;
pub use simd::Level;
pub use threads::thread_pool;
pub use window::{Axis, Window};

/// The first element of the output, counted in row-major order, that has no defined value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Undefined(pub usize);

/// What a maximum or minimum does on meeting a NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nan {
    /// The result is NaN.
    Propagate,
    /// The result is the other value.
    Ignore,
}

impl Nan {
    #[inline(always)]
    pub(crate) fn max(self, a: f32, b: f32) -> f32 {
        self.choose(a >= b, a, b)
    }

    #[inline(always)]
    pub(crate) fn min(self, a: f32, b: f32) -> f32 {
        self.choose(a < b, a, b)
    }

    /// `first` is a comparison, and so false if either value is NaN.
    #[inline(always)]
    fn choose(self, first: bool, a: f32, b: f32) -> f32 {
        let decisive = if self == Nan::Propagate { a } else { b };
        if first | decisive.is_nan() { a } else { b }
    }
}
