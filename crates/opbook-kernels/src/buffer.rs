//! Memory for tensors.

use std::ops::{Deref, DerefMut};

use memmap2::MmapMut;

pub(crate) const HUGE_PAGE: usize = 2 << 20;

/// Bytes that start as zero and are aligned for every element type.
#[derive(Debug)]
pub struct Buffer {
    storage: Storage,
    len: usize,
}

#[derive(Debug)]
enum Storage {
    Heap(Vec<u64>),
    Mapped(MmapMut),
}

impl Buffer {
    /// `len` zero bytes, or `None` if the system has no room for them.
    pub fn zeroed(len: usize) -> Option<Buffer> {
        let storage = if len < HUGE_PAGE {
            Storage::Heap(vec![0; len.div_ceil(8)])
        } else {
            // Page faults cost more than most kernels do, and huge pages need 512 times fewer.
            let map = MmapMut::map_anon(len.checked_next_multiple_of(HUGE_PAGE)?).ok()?;
            #[cfg(target_os = "linux")]
            let _ = map.advise(memmap2::Advice::HugePage);
            Storage::Mapped(map)
        };
        Some(Buffer { storage, len })
    }
}

impl Deref for Buffer {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match &self.storage {
            Storage::Heap(words) => &bytemuck::cast_slice(words)[..self.len],
            Storage::Mapped(map) => &map[..self.len],
        }
    }
}

impl DerefMut for Buffer {
    fn deref_mut(&mut self) -> &mut [u8] {
        match &mut self.storage {
            Storage::Heap(words) => &mut bytemuck::cast_slice_mut(words)[..self.len],
            Storage::Mapped(map) => &mut map[..self.len],
        }
    }
}
