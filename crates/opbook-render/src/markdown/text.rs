//! Plain text, code and tables as Markdown.

use std::borrow::Cow;

use percent_encoding::{AsciiSet, CONTROLS};

use crate::page::{Inline, is_plain};

/// What would end a link's address, or be read as an escape in it.
pub(super) const ENDS_ADDRESS: &AsciiSet =
    &CONTROLS.add(b' ').add(b'(').add(b')').add(b'<').add(b'>').add(b'\\').add(b'"');

pub(super) fn push_unlinked(out: &mut String, inline: &Inline, in_cell: bool) {
    match inline {
        Inline::Text(text) => out.push_str(&escape(text, in_cell)),
        Inline::Code(text) | Inline::Link(text, _) => push_code(out, text, in_cell),
    }
}

/// Leaves out the columns that are empty in every row.
pub(super) fn table(out: &mut String, head: &[&str], rows: &[Vec<String>]) {
    let columns: Vec<_> =
        (0..head.len()).filter(|&at| rows.iter().any(|row| !row[at].is_empty())).collect();
    out.push_str("\n|");
    out.extend(columns.iter().flat_map(|&at| [" ", head[at], " |"]));
    out.push_str("\n|");
    out.extend(columns.iter().map(|_| " --- |"));
    for row in rows {
        out.push_str("\n|");
        let cell = |at: usize| if row[at].is_empty() { "—" } else { &row[at] };
        out.extend(columns.iter().flat_map(|&at| [" ", cell(at), " |"]));
    }
    out.push('\n');
}

/// More backticks than `text` has in a row, and at least `least`.
pub(super) fn ticks(text: &str, least: usize) -> String {
    let runs = text.as_bytes().split(|&byte| byte != b'`');
    "`".repeat(runs.map(|run| run.len() + 1).fold(least, usize::max))
}

pub(super) fn fenced(out: &mut String, language: &str, text: &str) {
    let fence = ticks(text, 3);
    out.extend(["\n", &fence, language, "\n", text, "\n", &fence, "\n"]);
}

pub(super) fn code(text: &str, in_cell: bool) -> String {
    let mut out = String::with_capacity(text.len() + 2);
    push_code(&mut out, text, in_cell);
    out
}

pub(super) fn push_code(out: &mut String, text: &str, in_cell: bool) {
    let is_padded = text.is_empty() || text.bytes().any(|byte| byte == b'`');
    let (ticks, gap) = if is_padded { (&*ticks(text, 1), " ") } else { ("`", "") };
    out.extend([ticks, gap]);
    let mut done = 0;
    for at in memchr::memchr3_iter(b'\n', b'\r', b'|', text.as_bytes()) {
        let sign = match text.as_bytes()[at] {
            b'|' if in_cell => "\\|",
            b'|' => "|",
            _ => " ",
        };
        out.extend([&text[done..at], sign]);
        done = at + 1;
    }
    out.extend([&text[done..], gap, ticks]);
}

pub(super) fn escape(text: &str, in_cell: bool) -> Cow<'_, str> {
    if is_plain(text) {
        return text.into();
    }
    let mut out = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let is_in_word = || {
            text[..at].ends_with(char::is_alphanumeric)
                && text[at + 1..].starts_with(char::is_alphanumeric)
        };
        match c {
            '\n' | '\r' => out.push(' '),
            '<' => out.push_str("&lt;"),
            '&' if !text[at + 1..].starts_with(' ') => out.push_str("&amp;"),
            '\\' | '`' | '*' | '[' | ']' | '~' => out.extend(['\\', c]),
            '_' if !is_in_word() => out.extend(['\\', c]),
            '|' if in_cell => out.extend(['\\', c]),
            _ => out.push(c),
        }
    }
    out.into()
}
