//! Measures a run of similar bytes sixteen at a time, since a loop over single bytes ends where the
//! processor cannot foresee it.
//!
//! A test takes sixteen bytes as one number, and sets the high bit of each that passes.

const ONES: u128 = u128::from_le_bytes([1; 16]);
const HIGH_BITS: u128 = ONES << 7;

/// How many bytes at the start of `text` pass the test, which a zero must fail.
#[inline(always)]
pub(super) fn run_length(text: &[u8], test: impl Fn(u128) -> u128) -> usize {
    let mut length = 0;
    loop {
        let failed = !test(first_sixteen(&text[length..])) & HIGH_BITS;
        if failed != 0 {
            return length + failed.trailing_zeros() as usize / 8;
        }
        length += 16;
    }
}

/// With zeros past the end of `text`.
#[inline(always)]
pub(super) fn first_sixteen(text: &[u8]) -> u128 {
    match text.first_chunk() {
        Some(&bytes) => u128::from_le_bytes(bytes),
        None => text.iter().rfold(0, |bytes, &byte| bytes << 8 | u128::from(byte)),
    }
}

/// The test for ASCII from `least` to `greatest`.
#[inline(always)]
pub(super) fn within(bytes: u128, least: u8, greatest: u8) -> u128 {
    let reaches = |bound: u8| (bytes & !HIGH_BITS) + ONES * u128::from(0x80 - bound);
    reaches(least) & !reaches(greatest + 1) & !bytes
}

/// The test for letters, digits and `_`.
#[inline(always)]
pub(super) fn of_words(bytes: u128) -> u128 {
    let lower_case = bytes | (ONES * 0x20);
    within(lower_case, b'a', b'z') | within(bytes, b'0', b'9') | within(bytes, b'_', b'_')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_ends_at_any_other_byte_in_any_place() {
        for (byte, place) in (0..=255).flat_map(|byte| (0..40).map(move |place| (byte, place))) {
            let mut text = [b'x'; 40];
            text[place] = byte;
            let goes_on = byte.is_ascii_alphanumeric() || byte == b'_';
            assert_eq!(run_length(&text, of_words), if goes_on { 40 } else { place });
        }
    }
}
