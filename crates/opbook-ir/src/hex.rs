//! Strings of hex digits. A network's weights make them hundreds of megabytes long.
//!
//! The inner loops have no branches, so that the compiler vectorises them.

use rayon::prelude::*;

/// How many bytes one thread takes at a time.
const PART: usize = 1 << 18;

/// A length within which `bytes` has no quote, backslash, blank or control character, and that is
/// less than 64 short of the first.
pub(crate) fn plain_prefix(bytes: &[u8]) -> usize {
    let is_plain = |block: &&[u8; 64]| {
        block.iter().fold(true, |plain, &byte| plain & (byte > b'"') & (byte != b'\\'))
    };
    let scan = |part: &[u8]| 64 * part.as_chunks().0.iter().take_while(is_plain).count();
    let mut length = scan(&bytes[..bytes.len().min(PART)]);
    if length < PART {
        return length;
    }
    // A few parts at a time, since work past the end of the string is wasted.
    for parts in bytes[PART..].chunks(PART * rayon::current_num_threads()) {
        for own in parts.par_chunks(PART).map(scan).collect::<Vec<_>>() {
            length += own;
            if own < PART {
                return length;
            }
        }
    }
    length
}

/// The bytes of the string token `"0x0A0B…"`; `None` if it holds anything else.
pub(crate) fn decode(token: &str) -> Option<Vec<u8>> {
    let digits = token.strip_prefix("\"0x")?.strip_suffix('"')?.as_bytes();
    let (pairs, []) = digits.as_chunks() else { return None };
    let mut bytes = vec![0; pairs.len()];
    let is_hex = if pairs.len() <= PART {
        decode_part((&mut bytes, pairs))
    } else {
        bytes.par_chunks_mut(PART).zip(pairs.par_chunks(PART)).all(decode_part)
    };
    is_hex.then_some(bytes)
}

fn decode_part((bytes, pairs): (&mut [u8], &[[u8; 2]])) -> bool {
    for (byte, &pair) in bytes.iter_mut().zip(pairs) {
        let pair = u16::from_le_bytes(pair);
        let values = (pair & 0x0f0f) + (pair >> 6 & 0x0101) * 9;
        *byte = (values << 4 | values >> 8) as u8;
    }
    let is_digit = |c: u8| (c.wrapping_sub(b'0') < 10) | ((c | 0x20).wrapping_sub(b'a') < 6);
    pairs.as_flattened().iter().fold(true, |all, &c| all & is_digit(c))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decoded(digits: &[u8]) -> Option<Vec<u8>> {
        decode(&format!("\"0x{}\"", String::from_utf8_lossy(digits)))
    }

    #[test]
    fn hex_is_skipped_and_decoded_up_to_the_first_other_byte() {
        let mut random = fastrand::Rng::with_seed(12);
        for count in [1, 31, 300, PART + 77] {
            let bytes: Vec<u8> = (0..count).map(|_| random.u8(..)).collect();
            let digits = if count % 2 == 0 { b"0123456789abcdef" } else { b"0123456789ABCDEF" };
            let pair = |byte: &u8| [byte >> 4, byte & 15].map(|half| digits[usize::from(half)]);
            let mut text: Vec<u8> = bytes.iter().flat_map(pair).collect();
            assert!(decoded(&text) == Some(bytes), "{count}");
            assert_eq!(decoded(&text[1..]), None, "{count}");

            let at = random.usize(text.len() / 2..text.len());
            text[at] = random.choice(*b"\"\\\n").unwrap();
            assert_eq!(decoded(&text), None, "{count}");
            assert!((at.saturating_sub(63)..=at).contains(&plain_prefix(&text)), "{count}");
        }
    }

    #[test]
    fn only_hex_digits_are_decoded() {
        for byte in 0..=255 {
            let expected = char::from(byte).to_digit(16).map(|value| vec![value as u8]);
            assert_eq!(decoded(&[b'0', byte]), expected);
        }
    }
}
