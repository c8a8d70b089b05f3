//! An allocator that puts large blocks in huge pages.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};

use crate::buffer::HUGE_PAGE;

/// The system's allocator, except that on Linux it asks for huge pages behind large blocks.
///
/// A run that documents one dialect spends more time on page faults than on anything else, and most
/// of them are in the evaluator's arena. So does reading a network's weights.
///
/// A block is large if it has more than `SMALL` bytes.
#[derive(Clone, Copy, Debug, Default)]
pub struct HugePageAllocator<const SMALL: usize = { HUGE_PAGE / 8 * 7 }>;

/// The layout to ask the system for, if `layout` is one for huge pages.
#[inline]
fn huge(layout: Layout, small: usize) -> Option<Layout> {
    let is_large = cfg!(target_os = "linux") && layout.size() > small;
    is_large.then(|| Some(layout.align_to(HUGE_PAGE).ok()?.pad_to_align())).flatten()
}

// SAFETY: every block comes from `System` and goes back to it with the same layout, which is a
// function of the caller's, and no smaller or less aligned.
unsafe impl<const SMALL: usize> GlobalAlloc for HugePageAllocator<SMALL> {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let huge = huge(layout, SMALL);
        // SAFETY: the caller promises a size that is not zero.
        let block = unsafe { System.alloc(huge.unwrap_or(layout)) };
        #[cfg(target_os = "linux")]
        if let Some(huge) = huge.filter(|_| !block.is_null()) {
            // SAFETY: the range is our block, and the advice changes no contents.
            unsafe { libc::madvise(block.cast(), huge.size(), libc::MADV_HUGEPAGE) };
        }
        block
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller promises a size that is not zero, and a new block has that size.
        unsafe {
            if huge(layout, SMALL).is_none() {
                return System.alloc_zeroed(layout);
            }
            let block = self.alloc(layout);
            if !block.is_null() {
                block.write_bytes(0, layout.size());
            }
            block
        }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: `alloc` derived the same layout for this block.
        unsafe { System.dealloc(block, huge(layout, SMALL).unwrap_or(layout)) }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller promises a block of ours, and a size that is valid for its alignment.
        unsafe {
            let wanted = Layout::from_size_align_unchecked(size, layout.align());
            if huge(layout, SMALL).is_none() && huge(wanted, SMALL).is_none() {
                return System.realloc(block, layout, size);
            }
            let moved = self.alloc(wanted);
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(block, layout.size().min(size));
                self.dealloc(block, layout);
            }
            moved
        }
    }
}

#[cfg(test)]
mod tests {
    #[global_allocator]
    static ALLOCATOR: super::HugePageAllocator = super::HugePageAllocator;

    #[test]
    fn contents_survive_growing_and_shrinking_across_the_threshold() {
        let mut numbers = Vec::new();
        for number in 0..1_500_000_u32 {
            numbers.push(number);
        }
        assert!(numbers.iter().copied().eq(0..1_500_000));
        numbers.truncate(1000);
        numbers.shrink_to_fit();
        assert!(numbers.into_iter().eq(0..1000));
    }
}
