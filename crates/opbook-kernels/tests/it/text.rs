use opbook_kernels::text::{decode_hex, plain_prefix};

use crate::for_all;

#[test]
fn hex_is_skipped_and_decoded_up_to_the_first_other_byte() {
    for_all(12, |rng, case| {
        // Now and then, enough for several threads.
        let count = if rng.u8(..6) == 0 { 450_000 } else { rng.usize(1..300) };
        let bytes: Vec<u8> = (0..count).map(|_| rng.u8(..)).collect();
        let digits = if rng.bool() { b"0123456789abcdef" } else { b"0123456789ABCDEF" };
        let pair = |byte: &u8| [byte >> 4, byte & 15].map(|half| digits[usize::from(half)]);
        let mut text: Vec<u8> = bytes.iter().flat_map(pair).collect();
        assert!(decode_hex(&text) == Some(bytes), "{case}");
        assert_eq!(decode_hex(&text[1..]), None, "{case}");

        let at = rng.usize(text.len() / 2..text.len());
        text[at] = rng.choice(*b"\"\\\n").unwrap();
        assert_eq!(decode_hex(&text), None, "{case}");
        assert!((at.saturating_sub(63)..=at).contains(&plain_prefix(&text)), "{case}");
    });
}

#[test]
fn only_hex_digits_are_decoded() {
    for byte in 0..=255 {
        let expected = char::from(byte).to_digit(16).map(|value| vec![value as u8]);
        assert_eq!(decode_hex(&[b'0', byte]), expected);
    }
}
