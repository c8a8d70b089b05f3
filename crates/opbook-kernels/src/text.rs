//! Scanning and decoding the text of weights, which can be hundreds of megabytes.
#![allow(unsafe_code)]

use rayon::prelude::*;

use crate::parallel::try_split;
use crate::simd::vectorized;

/// What one thread scans at a time.
const PART: usize = 1 << 18;

/// A length within which `bytes` has no quote, backslash, blank or control character, and that is
/// less than 64 short of the first.
pub fn plain_prefix(bytes: &[u8]) -> usize {
    let scan = |part: &[u8]| {
        vectorized(
            #[inline(always)]
            || {
                let mut length = 0;
                for block in part.as_chunks::<64>().0 {
                    let mut plain = true;
                    for &byte in block {
                        plain &= (byte > b'"') & (byte != b'\\');
                    }
                    if !plain {
                        break;
                    }
                    length += 64;
                }
                length
            },
        )
    };
    let mut length = scan(&bytes[..bytes.len().min(PART)]);
    if length < PART {
        return length;
    }
    // A few parts at a time, since work past the end of the string is wasted.
    for parts in bytes[PART..].chunks(PART * rayon::current_num_threads()) {
        let lengths: Vec<_> = parts.par_chunks(PART).map(scan).collect();
        for own in lengths {
            length += own;
            if own < PART {
                return length;
            }
        }
    }
    length
}

/// The bytes that pairs of hexadecimal digits stand for; `None` if there is anything else.
pub fn decode_hex(digits: &[u8]) -> Option<Vec<u8>> {
    let (pairs, []) = digits.as_chunks::<2>() else { return None };
    // To clear the memory first would leave all its page faults to one thread.
    let mut bytes = Vec::with_capacity(pairs.len());
    let done = try_split(&mut bytes.spare_capacity_mut()[..pairs.len()], 1, 1, &|start, out| {
        let pairs = &pairs[start..][..out.len()];
        vectorized(
            #[inline(always)]
            || {
                let mut all = true;
                for &c in pairs.as_flattened() {
                    all &= (c.wrapping_sub(b'0') < 10) | ((c | 0x20).wrapping_sub(b'a') < 6);
                }
                for (out, &pair) in out.iter_mut().zip(pairs) {
                    let pair = u16::from_le_bytes(pair);
                    let values = (pair & 0x0f0f) + (pair >> 6 & 0x0101) * 9;
                    out.write((values << 4 | values >> 8) as u8);
                }
                if all { Ok(()) } else { Err(()) }
            },
        )
    });
    done.ok()?;
    // SAFETY: the parts cover that length, and each has written all its bytes.
    unsafe { bytes.set_len(pairs.len()) };
    Some(bytes)
}
