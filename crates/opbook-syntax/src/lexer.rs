//! MLIR's tokens, read leniently: any text lexes, and an elision is a token.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// `%name`
    Value,
    /// `^name`
    Block,
    /// `@name`
    Symbol,
    /// `#name`
    Hash,
    /// `!name`
    Bang,
    Word,
    Number,
    String,
    /// `...`, `…`, or a C comment that holds one.
    Ellipsis,
    Arrow,
    /// `{-# … #-}`
    Metadata,
    Punctuation(char),
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    pub start: usize,
    pub end: usize,
    pub starts_line: bool,
    /// Whether an empty line or a line of comment stands before it.
    pub starts_paragraph: bool,
    /// The indentation of its line.
    pub indent: usize,
}

/// The tokens of `text`, and where its `//` comments are.
pub fn lex(text: &str) -> (Vec<Token>, Vec<Range<usize>>) {
    let (mut tokens, mut comments) = (Vec::with_capacity(text.len() / 4), Vec::new());
    let (mut at, mut line_start, mut newlines, mut indent) = (0, 0, 1, 0);
    while let Some(c) = text[at..].chars().next() {
        let rest = &text[at..];
        if c.is_ascii_whitespace() {
            at += 1;
            if c == '\n' {
                (line_start, newlines) = (at, newlines + 1);
            }
        } else if rest.starts_with("//") {
            let end = at + rest.find(['\r', '\n']).unwrap_or(rest.len());
            comments.push(at..end);
            at = end;
        } else {
            let (kind, length) = token(c, rest);
            if newlines > 0 {
                indent = at - line_start;
            }
            let (starts_line, starts_paragraph) = (newlines > 0, newlines > 1);
            let end = at + length;
            tokens.push(Token { kind, start: at, end, starts_line, starts_paragraph, indent });
            (at, newlines) = (end, 0);
        }
    }
    (tokens, comments)
}

fn token(first: char, text: &str) -> (Kind, usize) {
    let named = |kind| match suffix_length(&text[1..]) {
        0 => (Kind::Punctuation(first), 1),
        length => (kind, 1 + length),
    };
    match first {
        '%' => named(Kind::Value),
        '^' => named(Kind::Block),
        '#' => named(Kind::Hash),
        '!' => named(Kind::Bang),
        '@' if text[1..].starts_with('"') => (Kind::Symbol, 1 + string_length(&text[1..])),
        '@' => named(Kind::Symbol),
        '"' => (Kind::String, string_length(text)),
        '…' | '⋯' | '⋮' => (Kind::Ellipsis, first.len_utf8()),
        '.' if text.starts_with("..") => (Kind::Ellipsis, run(text, |b| b == b'.')),
        '-' if text.starts_with("->") => (Kind::Arrow, 2),
        '{' if text.starts_with("{-#") => {
            (Kind::Metadata, text.find("#-}").map_or(text.len(), |end| end + 3))
        }
        '/' if let Some(length) = elided_comment_length(text) => (Kind::Ellipsis, length),
        '0'..='9' => (Kind::Number, name_length(text, b"_.")),
        'a'..='z' | 'A'..='Z' | '_' => (Kind::Word, name_length(text, b"_.$")),
        _ => (Kind::Punctuation(first), first.len_utf8()),
    }
}

fn run(text: &str, belongs: impl Fn(u8) -> bool) -> usize {
    text.bytes().position(|byte| !belongs(byte)).unwrap_or(text.len())
}

/// MLIR would take the dots of `%a...` as part of the name; an author means an elision.
fn name_length(text: &str, punctuation: &[u8]) -> usize {
    let length = run(text, |byte| byte.is_ascii_alphanumeric() || punctuation.contains(&byte));
    text[..length].find("..").unwrap_or(length)
}

fn suffix_length(text: &str) -> usize {
    match run(text, |byte| byte.is_ascii_digit()) {
        0 => name_length(text, b"_.$-"),
        digits => digits,
    }
}

/// An unclosed string ends with its line.
fn string_length(text: &str) -> usize {
    let mut escaped = false;
    for (at, byte) in text.bytes().enumerate().skip(1) {
        match byte {
            b'\n' => return at,
            b'"' if !escaped => return at + 1,
            _ => escaped = byte == b'\\' && !escaped,
        }
    }
    text.len()
}

fn elided_comment_length(text: &str) -> Option<usize> {
    const LONGEST: usize = 200;
    let inner = text.strip_prefix("/*")?;
    let length = inner[..inner.floor_char_boundary(LONGEST)].find("*/")?;
    inner[..length].contains("...").then_some(length + 4)
}
