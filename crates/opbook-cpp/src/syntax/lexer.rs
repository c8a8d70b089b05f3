//! C++'s tokens.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Token {
    pub(crate) kind: Kind,
    pub(crate) start: usize,
    pub(crate) end: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A name or a keyword. It may hold a `$`, as the placeholders of ODS do.
    Word,
    Number,
    String,
    RawString,
    Character,
    /// A whole line of the preprocessor's.
    Directive,
    /// `>` always stands alone, since `>>` may close two lists of template arguments.
    Punctuation,
    End,
}

impl Token {
    pub(crate) fn range(self) -> Range<usize> {
        self.start..self.end
    }
}

/// The first token at or after `from`.
pub(crate) fn lex(text: &str, from: usize) -> Token {
    let bytes = text.as_bytes();
    let mut start = from;
    loop {
        start = match bytes[start..] {
            [b' ' | b'\t' | b'\n' | b'\r' | b'\\' | 0x0c, ..] => start + 1,
            [b'/', b'/' | b'*', ..] => after_comment(bytes, start),
            _ => break,
        };
    }
    let (kind, end) = match bytes[start..] {
        [] => (Kind::End, start),
        [b'R', b'"', ..] => (Kind::RawString, after_raw_string(bytes, start + 1)),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Kind::Number, after_number(bytes, start)),
        [first, ..] if is_in_word(first) => {
            let mut end = start + 1;
            while end < bytes.len() && is_in_word(bytes[end]) {
                end += 1;
            }
            (Kind::Word, end)
        }
        [b'"', ..] => (Kind::String, after_quoted(bytes, start)),
        [b'\'', ..] => (Kind::Character, after_quoted(bytes, start)),
        [b'#', ..] => (Kind::Directive, after_directive(bytes, start)),
        [b'.', b'.', b'.', ..] | [b'<', b'<', b'=', ..] => (Kind::Punctuation, start + 3),
        [b':', b':', ..]
        | [b'-', b'>' | b'-', ..]
        | [b'+', b'+', ..]
        | [b'&', b'&', ..]
        | [b'|', b'|', ..]
        | [b'<', b'<', ..]
        | [b'=' | b'!' | b'<' | b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^', b'=', ..] => {
            (Kind::Punctuation, start + 2)
        }
        _ => (Kind::Punctuation, start + 1),
    };
    Token { kind, start, end }
}

/// The offset past the `}` that closes the `{` at `open`, or the end of the text.
///
/// Most of a file is bodies that are never run, so this makes no tokens.
pub(crate) fn after_braces(text: &str, open: usize) -> usize {
    let bytes = text.as_bytes();
    let mut depth = 0usize;
    let mut at = open;
    while at < bytes.len() {
        at = match bytes[at] {
            b'{' => {
                depth += 1;
                at + 1
            }
            b'}' if depth <= 1 => return at + 1,
            b'}' => {
                depth -= 1;
                at + 1
            }
            b'/' if matches!(bytes.get(at + 1), Some(b'/' | b'*')) => after_comment(bytes, at),
            b'"' if bytes[at - 1] == b'R' => after_raw_string(bytes, at),
            // `1'000` holds no character.
            b'\'' if bytes[at - 1].is_ascii_digit() => at + 1,
            b'"' | b'\'' => after_quoted(bytes, at),
            _ => at + 1,
        };
    }
    bytes.len()
}

/// What a string or character token stands for, unless it has a numeric escape.
pub(crate) fn unquote(token: &str) -> Option<String> {
    let mut characters = token.get(1..token.len() - 1)?.chars();
    let mut text = String::new();
    while let Some(character) = characters.next() {
        text.push(match character {
            '\\' => match characters.next()? {
                'n' => '\n',
                't' => '\t',
                'r' => '\r',
                escaped @ ('\\' | '"' | '\'' | '?') => escaped,
                _ => return None,
            },
            plain => plain,
        });
    }
    Some(text)
}

/// Whether a name is written as macros are: `LLVM_DEBUG`.
pub(crate) fn is_macro(word: &str) -> bool {
    word.len() > 3 && word.contains('_') && !word.bytes().any(|byte| byte.is_ascii_lowercase())
}

fn is_in_word(byte: u8) -> bool {
    matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'$' | 0x80..)
}

fn after(bytes: &[u8], from: usize, mark: &[u8]) -> usize {
    memchr::memmem::find(&bytes[from..], mark).map_or(bytes.len(), |at| from + at + mark.len())
}

fn after_line(bytes: &[u8], from: usize) -> usize {
    memchr::memchr(b'\n', &bytes[from..]).map_or(bytes.len(), |at| from + at + 1)
}

fn after_comment(bytes: &[u8], start: usize) -> usize {
    if bytes[start + 1] == b'/' { after_line(bytes, start) } else { after(bytes, start + 2, b"*/") }
}

fn after_directive(bytes: &[u8], start: usize) -> usize {
    let mut end = after_line(bytes, start);
    while end < bytes.len()
        && (bytes[..end].ends_with(b"\\\n") || bytes[..end].ends_with(b"\\\r\n"))
    {
        end = after_line(bytes, end);
    }
    end
}

fn after_number(bytes: &[u8], start: usize) -> usize {
    let mut end = start + 1;
    while let Some(&byte) = bytes.get(end) {
        let is_exponent = matches!(byte, b'+' | b'-') && matches!(bytes[end - 1], b'e' | b'E');
        if !(byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'\'') || is_exponent) {
            break;
        }
        end += 1;
    }
    end
}

/// A literal that its line does not close ends with the line.
fn after_quoted(bytes: &[u8], start: usize) -> usize {
    let mut at = start + 1;
    while at < bytes.len() {
        match bytes[at] {
            b'\\' => at += 2,
            byte if byte == bytes[start] || byte == b'\n' => return at + 1,
            _ => at += 1,
        }
    }
    bytes.len()
}

fn after_raw_string(bytes: &[u8], quote: usize) -> usize {
    const LONGEST_DELIMITER: usize = 16;
    let rest = &bytes[quote + 1..];
    match rest.iter().take(LONGEST_DELIMITER + 1).position(|&byte| byte == b'(') {
        Some(length) => after(bytes, quote + 1, &[b")", &rest[..length], b"\""].concat()),
        None => after_quoted(bytes, quote),
    }
}
