//! Lines and their indentation.

use std::ops::Range;

const TAB_STOP: usize = 4;

/// One line of a text, as byte offsets.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Line {
    pub(crate) start: usize,
    /// The first byte that is no blank.
    pub(crate) body: usize,
    /// Past the last byte that is no blank.
    pub(crate) body_end: usize,
    /// Before the line end.
    pub(crate) end: usize,
    /// After the line end.
    pub(crate) next: usize,
    /// The column of `body`, from 0.
    pub(crate) indent: usize,
}

impl Line {
    pub(crate) fn is_blank(&self) -> bool {
        self.body == self.body_end
    }

    pub(crate) fn range(&self) -> Range<usize> {
        self.body..self.body_end
    }

    pub(crate) fn of<'t>(&self, text: &'t str) -> &'t str {
        &text[self.range()]
    }
}

/// The lines of `range`, which may end in `\n`, `\r\n` or a lone `\r`.
pub(crate) fn split(text: &str, range: Range<usize>) -> impl Iterator<Item = Line> {
    let mut start = range.start;
    std::iter::from_fn(move || {
        let rest = text.get(start..range.end).filter(|rest| !rest.is_empty())?;
        let length = memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
        let (line, after) = rest.split_at(length);
        let ending = if after.starts_with("\r\n") { 2 } else { after.len().min(1) };
        let is_blank = |byte: &u8| matches!(byte, b' ' | b'\t');
        let blanks = line.bytes().take_while(is_blank).count();
        let body = start + blanks;
        let found = Line {
            start,
            body,
            body_end: start + length - line[blanks..].bytes().rev().take_while(is_blank).count(),
            end: start + length,
            next: start + length + ending,
            indent: line[..blanks].bytes().map(char::from).fold(0, advance),
        };
        start = found.next;
        Some(found)
    })
}

/// The offset at which the line that holds `offset` starts.
pub(crate) fn start_of(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |newline| newline + 1)
}

/// The columns that `text` takes at the start of a line.
pub(crate) fn width(text: &str) -> usize {
    text.chars().fold(0, advance)
}

pub(crate) fn advance(column: usize, c: char) -> usize {
    if c == '\t' { (column / TAB_STOP + 1) * TAB_STOP } else { column + 1 }
}

/// The length of the list marker that `body` starts with, including the blanks after it.
pub(crate) fn list_marker(body: &str) -> Option<usize> {
    let digits = body.bytes().take_while(u8::is_ascii_digit).count();
    let rest = match digits {
        0 => body.strip_prefix(['-', '*', '+'])?,
        1..=9 => body[digits..].strip_prefix(['.', ')'])?,
        _ => return None,
    };
    let blanks = rest.len() - rest.trim_start_matches([' ', '\t']).len();
    (blanks > 0).then(|| body.len() - rest.len() + if blanks > 4 { 1 } else { blanks })
}

/// Where the first three backticks in a row are. For one line, this is quicker than `str::find`.
pub(crate) fn backticks(text: &str) -> Option<usize> {
    memchr::memchr_iter(b'`', text.as_bytes()).find(|&at| text[at..].starts_with("```"))
}
