//! Turns a file's bytes into text and back, without loss.

use std::borrow::Cow;
use std::io;

use encoding_rs::{UTF_8, UTF_16BE};

/// A byte that is not UTF-8 stands in the text as this private-use character plus its value.
const STRAY_BASE: u32 = 0x10_FF00;
const UTF8_MARK: &[u8] = b"\xEF\xBB\xBF";

/// `text` as bytes, with every byte that was not UTF-8 in its file put back as it was.
pub fn original_bytes(text: &str) -> Cow<'_, [u8]> {
    if !may_hold_strays(text) {
        return Cow::Borrowed(text.as_bytes());
    }
    let mut bytes = Vec::with_capacity(text.len());
    for c in text.chars() {
        match stray_byte(c) {
            Some(byte) => bytes.push(byte),
            None => bytes.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes()),
        }
    }
    Cow::Owned(bytes)
}

/// `text` for readers: every byte that was not UTF-8 in its file becomes U+FFFD.
pub fn displayable(text: &str) -> Cow<'_, str> {
    if !may_hold_strays(text) {
        return Cow::Borrowed(text);
    }
    text.chars().map(|c| stray_byte(c).map_or(c, |_| char::REPLACEMENT_CHARACTER)).collect()
}

fn may_hold_strays(text: &str) -> bool {
    memchr::memchr(0xF4, text.as_bytes()).is_some()
}

pub(crate) fn stray_byte(c: char) -> Option<u8> {
    u8::try_from((c as u32).checked_sub(STRAY_BASE)?).ok().filter(|byte| !byte.is_ascii())
}

/// How a file was stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Encoding {
    form: Form,
    marked: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Form {
    #[default]
    Utf8,
    /// UTF-8 but for some bytes, as in a file saved as Latin-1.
    Mixed,
    Utf16 {
        big_endian: bool,
    },
}

impl Encoding {
    /// Fails only for a file that is marked as UTF-16 and is not.
    pub(crate) fn decode(mut bytes: Vec<u8>) -> io::Result<(String, Encoding)> {
        let (named, mark) = encoding_rs::Encoding::for_bom(&bytes).unwrap_or((UTF_8, 0));
        bytes.drain(..mark);
        let marked = mark > 0;
        if named != UTF_8 {
            let text = named.decode_without_bom_handling_and_without_replacement(&bytes);
            let message = "it is marked as UTF-16, but is not valid UTF-16";
            let text = text.ok_or_else(|| io::Error::new(io::ErrorKind::InvalidData, message))?;
            let form = Form::Utf16 { big_endian: named == UTF_16BE };
            return Ok((text.into_owned(), Encoding { form, marked }));
        }
        Ok(match String::from_utf8(bytes) {
            Ok(text) => (text, Encoding { form: Form::Utf8, marked }),
            Err(error) => (escape_strays(error.as_bytes()), Encoding { form: Form::Mixed, marked }),
        })
    }

    pub(crate) fn encode(self, text: &str) -> Vec<u8> {
        let mark = if self.marked { UTF8_MARK } else { &[] };
        match self.form {
            Form::Utf8 => [mark, text.as_bytes()].concat(),
            Form::Mixed => [mark, &original_bytes(text)].concat(),
            Form::Utf16 { big_endian } => {
                let bytes = if big_endian { u16::to_be_bytes } else { u16::to_le_bytes };
                [0xFEFF].into_iter().chain(text.encode_utf16()).flat_map(bytes).collect()
            }
        }
    }

    pub(crate) fn has_strays(self) -> bool {
        self.form == Form::Mixed
    }
}

fn escape_strays(bytes: &[u8]) -> String {
    let escape = |&byte: &u8| char::from_u32(STRAY_BASE + u32::from(byte));
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            match stray_byte(c) {
                // A real character from the range that we borrow is escaped too, so it comes back.
                Some(_) => text.extend(c.to_string().as_bytes().iter().filter_map(escape)),
                None => text.push(c),
            }
        }
        text.extend(chunk.invalid().iter().filter_map(escape));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_comes_back_as_it_was() {
        let files: [(&[u8], &str); 6] = [
            (b"caf\xC3\xA9\r\n", "café\r\n"),
            (b"\xEF\xBB\xBFcaf\xC3\xA9", "café"),
            (b"\xFF\xFEa\0\xE9\0", "aé"),
            (b"\xFE\xFF\0a\0\xE9", "aé"),
            (b"caf\xE9!", "caf\u{FFFD}!"),
            (b"\xE9\xF4\x8F\xBF\xA9", "\u{FFFD}\u{FFFD}\u{FFFD}\u{FFFD}\u{FFFD}"),
        ];
        for (bytes, shown) in files {
            let (text, encoding) = Encoding::decode(bytes.to_vec()).unwrap();
            assert_eq!(displayable(&text), shown);
            assert_eq!(encoding.encode(&text), bytes);
        }
    }

    #[test]
    fn cut_utf16_is_refused() {
        assert_eq!(Encoding::decode(b"\xFF\xFEa\0b".to_vec()).ok(), None);
    }
}
