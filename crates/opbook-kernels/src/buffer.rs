//! Memory for tensors.

use std::ops::{Deref, DerefMut, RangeInclusive};
use std::sync::{Mutex, PoisonError};

use memmap2::MmapMut;

pub(crate) const HUGE_PAGE: usize = 2 << 20;
const CACHE_LINE: usize = 64;

/// Dropped buffers, the latest last. To use one again costs no page faults and no clearing, and it
/// is often still in cache.
static SPARE: Mutex<Vec<Storage>> = Mutex::new(Vec::new());
const SPARE_SIZES: RangeInclusive<usize> = 16 << 10..=8 << 20;
const SPARE_TOTAL: usize = 16 << 20;
const SPARE_COUNT: usize = 16;

/// Bytes that are aligned for every element type.
#[derive(Debug)]
pub struct Buffer {
    storage: Storage,
    len: usize,
}

#[derive(Debug)]
enum Storage {
    /// Words, and how many bytes of them are skipped to start on a cache line.
    Heap(Vec<u64>, usize),
    Mapped(MmapMut),
}

impl Buffer {
    /// `len` zero bytes, or `None` if the system has no room for them.
    pub fn zeroed(len: usize) -> Option<Buffer> {
        let Some(mut buffer) = Buffer::spare(len) else { return Buffer::new(len) };
        buffer.fill(0);
        Some(buffer)
    }

    /// `len` bytes of any value, for a kernel that writes all of them.
    pub fn to_overwrite(len: usize) -> Option<Buffer> {
        let mut buffer = Buffer::spare(len).or_else(|| Buffer::new(len))?;
        if cfg!(debug_assertions) {
            // So that tests notice a byte that is not written.
            buffer.fill(0xA5);
        }
        Some(buffer)
    }

    /// Working memory, which the caller has accounted for.
    pub(crate) fn scratch(len: usize) -> Buffer {
        Buffer::to_overwrite(len).unwrap_or_else(|| Buffer { storage: Storage::heap(len), len })
    }

    fn spare(len: usize) -> Option<Buffer> {
        if !SPARE_SIZES.contains(&len) {
            return None;
        }
        let mut spare = SPARE.lock().unwrap_or_else(PoisonError::into_inner);
        let fitting = spare.iter().rposition(|it| (len..=8 * len).contains(&it.bytes().len()))?;
        Some(Buffer { storage: spare.remove(fitting), len })
    }

    fn new(len: usize) -> Option<Buffer> {
        let storage = if len < HUGE_PAGE {
            Storage::heap(len)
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

impl Storage {
    fn heap(len: usize) -> Storage {
        if len < 16 * CACHE_LINE {
            return Storage::Heap(vec![0; len.div_ceil(8)], 0);
        }
        let words = vec![0; (len + CACHE_LINE).div_ceil(8)];
        let skipped = words.as_ptr().addr().wrapping_neg() % CACHE_LINE;
        Storage::Heap(words, skipped)
    }

    fn bytes(&self) -> &[u8] {
        match self {
            Storage::Heap(words, skipped) => &bytemuck::cast_slice(words)[*skipped..],
            Storage::Mapped(map) => map,
        }
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        if !SPARE_SIZES.contains(&self.storage.bytes().len()) {
            return;
        }
        let mut spare = SPARE.lock().unwrap_or_else(PoisonError::into_inner);
        spare.push(std::mem::replace(&mut self.storage, Storage::heap(0)));
        while spare.len() > SPARE_COUNT
            || spare.iter().map(|it| it.bytes().len()).sum::<usize>() > SPARE_TOTAL
        {
            spare.remove(0);
        }
    }
}

impl Deref for Buffer {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.storage.bytes()[..self.len]
    }
}

impl DerefMut for Buffer {
    fn deref_mut(&mut self) -> &mut [u8] {
        match &mut self.storage {
            Storage::Heap(words, skipped) => {
                &mut bytemuck::cast_slice_mut(words)[*skipped..][..self.len]
            }
            Storage::Mapped(map) => &mut map[..self.len],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_buffer_that_is_used_again_is_cleared_and_few_are_kept() {
        for len in (0..60).map(|step| 20_000 + step * 7919 % 50 * 60_000) {
            let mut buffer = Buffer::zeroed(len).unwrap();
            assert!(*buffer == vec![0; len]);
            buffer.fill(1);
        }
        let kept: usize = SPARE.lock().unwrap().iter().map(|it| it.bytes().len()).sum();
        assert!((1..=SPARE_TOTAL).contains(&kept));
    }
}
