//! MLIR's tokens.

/// A token, as a range of the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Token {
    pub(crate) kind: Kind,
    pub(crate) start: usize,
    pub(crate) end: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A bare identifier, keyword or builtin type.
    Word,
    Punctuation,
    Integer,
    Float,
    String,
    /// `%name`
    Value,
    /// `^name`
    Block,
    /// `@name` or `@"name"`
    Symbol,
    /// `#name`
    Hash,
    /// `!name`
    Bang,
    /// A character that starts no token.
    Stray,
    /// A string that its line does not close, or that has an unknown escape.
    BadString,
    End,
}

/// The classes of bytes, a bit for each.
const BLANK: u8 = 1;
const DIGIT: u8 = 2;
const HEX: u8 = 4;
/// May go on a bare identifier.
const WORD: u8 = 8;
/// May stand after `%`, `^`, `#` or `!`.
const SUFFIX: u8 = 16;
const IN_LINE: u8 = 32;

static CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < classes.len() {
        classes[byte] = match byte as u8 {
            b'\n' | b'\r' => BLANK,
            b' ' | b'\t' | 0 => IN_LINE | BLANK,
            b'0'..=b'9' => IN_LINE | SUFFIX | WORD | HEX | DIGIT,
            b'a'..=b'f' | b'A'..=b'F' => IN_LINE | SUFFIX | WORD | HEX,
            b'g'..=b'z' | b'G'..=b'Z' | b'_' | b'$' | b'.' => IN_LINE | SUFFIX | WORD,
            b'-' => IN_LINE | SUFFIX,
            _ => IN_LINE,
        };
        byte += 1;
    }
    classes
};

/// The first token at or after `from`.
pub(crate) fn lex(text: &str, from: usize) -> Token {
    let bytes = text.as_bytes();
    let at = |position: usize| if position < bytes.len() { bytes[position] } else { 0 };
    let run = |mut position: usize, class: u8| {
        while position < bytes.len() && CLASSES[bytes[position] as usize] & class != 0 {
            position += 1;
        }
        position
    };
    let mut start = run(from, BLANK);
    while at(start) == b'/' && at(start + 1) == b'/' {
        start = run(run(start, IN_LINE), BLANK);
    }
    let digits = |from| run(from, DIGIT);
    let word = |from| run(from, WORD);
    let (first, second) = (at(start), at(start + 1));
    let (kind, end) = match first {
        0 if start >= bytes.len() => (Kind::End, start),
        b'a'..=b'z' | b'A'..=b'Z' | b'_' => (Kind::Word, word(start)),
        b'0' if second == b'x' && at(start + 2).is_ascii_hexdigit() => {
            (Kind::Integer, run(start + 2, HEX))
        }
        b'0'..=b'9' if at(digits(start)) != b'.' => (Kind::Integer, digits(start)),
        b'0'..=b'9' => {
            let end = digits(digits(start) + 1);
            let exponent = end + 1 + usize::from(matches!(at(end + 1), b'+' | b'-'));
            let has_exponent = matches!(at(end), b'e' | b'E') && at(exponent).is_ascii_digit();
            (Kind::Float, if has_exponent { digits(exponent) } else { end })
        }
        b'"' => string(bytes, start, Kind::String),
        b'@' if second == b'"' => string(bytes, start + 1, Kind::Symbol),
        b'@' if second.is_ascii_alphabetic() || second == b'_' => (Kind::Symbol, word(start + 1)),
        b'{' | b'#' | b'.'
            if matches!(&[first, second, at(start + 2)], b"{-#" | b"#-}" | b"...") =>
        {
            (Kind::Punctuation, start + 3)
        }
        b'%' | b'^' | b'#' | b'!' if CLASSES[usize::from(second)] & SUFFIX != 0 => {
            let kind = match first {
                b'%' => Kind::Value,
                b'^' => Kind::Block,
                b'#' => Kind::Hash,
                _ => Kind::Bang,
            };
            (kind, if second.is_ascii_digit() { digits(start + 1) } else { run(start + 1, SUFFIX) })
        }
        b'-' if second == b'>' => (Kind::Punctuation, start + 2),
        b':' | b',' | b'=' | b'<' | b'>' | b'(' | b')' | b'[' | b']' | b'{' | b'}' | b'+'
        | b'-' | b'*' | b'?' | b'|' | b'/' => (Kind::Punctuation, start + 1),
        _ => (Kind::Stray, text.ceil_char_boundary(start + 1)),
    };
    Token { kind, start, end }
}

fn string(bytes: &[u8], quote: usize, kind: Kind) -> (Kind, usize) {
    // Weights make strings of many megabytes, which are skipped a block at a time.
    let rest = &bytes[quote + 1..];
    let is_hex = rest.starts_with(b"0x");
    let mut position = quote + 1 + if is_hex { crate::hex::plain_prefix(rest) } else { 0 };
    loop {
        position += match bytes[position..] {
            [b'"', ..] => return (kind, position + 1),
            [b'\\', b'"' | b'\\' | b'n' | b't', ..] => 2,
            [b'\\', high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => 3,
            [] | [b'\\' | b'\n' | 0x0b | 0x0c, ..] => return (Kind::BadString, position),
            _ => 1,
        };
    }
}

/// The bytes that a well-formed string token stands for.
pub(crate) fn unquote(token: &str) -> Vec<u8> {
    let written = opbook_source::original_bytes(&token[1..token.len() - 1]);
    let mut rest = &*written;
    let mut bytes = Vec::with_capacity(rest.len());
    loop {
        let (byte, length) = match *rest {
            [] => return bytes,
            [b'\\', b'n', ..] => (b'\n', 2),
            [b'\\', b't', ..] => (b'\t', 2),
            [b'\\', escaped @ (b'"' | b'\\'), ..] => (escaped, 2),
            [b'\\', high, low, ..] => (hex_byte(high, low).unwrap_or(0), 3),
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}

fn hex_byte(high: u8, low: u8) -> Option<u8> {
    Some((char::from(high).to_digit(16)? * 16 + char::from(low).to_digit(16)?) as u8)
}

/// The name of a character that word processors and web pages put in place of ASCII, and the
/// ASCII that was probably meant.
pub(crate) fn lookalike(character: char) -> Option<(&'static str, &'static str)> {
    Some(match character {
        '\u{a0}' | '\u{202f}' | '\u{2007}' => ("a non-breaking space", "an ordinary space"),
        '\u{2000}'..='\u{200a}' | '\u{3000}' => ("a typographic space", "an ordinary space"),
        '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{ad}' => {
            ("an invisible character", "nothing")
        }
        '\u{2018}'..='\u{201f}' => ("a curly quote", "`\"`"),
        '\u{2010}'..='\u{2015}' | '\u{2212}' => ("a typographic dash", "`-`"),
        '\u{d7}' => ("a multiplication sign", "`x`"),
        '\u{2192}' => ("an arrow", "`->`"),
        '\u{2026}' => ("an ellipsis character", "`...`"),
        _ => return None,
    })
}
