//! Huge pages for the system's allocator.
#![allow(unsafe_code)]

/// Has glibc serve the next 64 MiB of this thread's blocks from huge pages. Elsewhere it does
/// nothing.
///
/// A run that documents one dialect spends more time on page faults than on anything else. mimalloc
/// saves those too, but takes twice the memory there, and longer to start.
pub fn put_heap_in_huge_pages() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: the settings and the advice change no contents, and no block is read or written.
    unsafe {
        use std::hint::black_box;

        use crate::buffer::HUGE_PAGE;

        const ROOM: usize = 64 << 20;
        const USUAL_PAD: i32 = 128 << 10;

        libc::mallopt(libc::M_MMAP_THRESHOLD, ROOM as i32 / 2);
        libc::mallopt(libc::M_TRIM_THRESHOLD, i32::MAX);
        libc::mallopt(libc::M_TOP_PAD, ROOM as i32);
        // The heap has no room for this yet, and so grows by the pad.
        let block = black_box(libc::malloc(2 * USUAL_PAD as usize));
        libc::mallopt(libc::M_TOP_PAD, USUAL_PAD);
        if block.is_null() {
            return;
        }
        let before = block.addr().wrapping_neg() % HUGE_PAGE;
        libc::madvise(block.wrapping_byte_add(before), ROOM - HUGE_PAGE, libc::MADV_HUGEPAGE);
        libc::free(block);
        // What lies before the first huge page is never touched, and so takes no memory.
        black_box(libc::malloc(before));
    }
}
