//! Prose as words, and names as their parts.

use std::ops::Range;

use opbook_prose::{InlineKind, Run};

/// A word, a code span or a sign in a run of prose.
#[derive(Clone, Debug)]
pub(crate) struct Token<'t> {
    pub(crate) kind: TokenKind,
    /// Of a code span, without its backticks.
    pub(crate) text: &'t str,
    pub(crate) range: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TokenKind {
    /// Letters, digits and underscores, with any apostrophes and dots between them.
    Word,
    Code,
    /// One other character, or a tag or address.
    Sign,
}

impl Token<'_> {
    pub(crate) fn is(&self, text: &str) -> bool {
        self.kind != TokenKind::Code && self.text.eq_ignore_ascii_case(text)
    }

    pub(crate) fn is_any(&self, texts: &[&str]) -> bool {
        texts.iter().any(|text| self.is(text))
    }

    /// Whether it is a word of a sentence, and no part of a path, a formula or a name.
    pub(crate) fn is_plain(&self, text: &str) -> bool {
        let before = text[..self.range.start].chars().next_back();
        let after = text[self.range.end..].chars().next();
        self.kind == TokenKind::Word
            && self.text.chars().all(|c| c.is_alphabetic() || c == '\'')
            && !before.is_some_and(|c| "/\\.%$#@!^:=<&`".contains(c))
            && !after.is_some_and(|c| "/\\<=[{`".contains(c))
    }
}

pub(crate) fn tokens<'t>(text: &'t str, run: &Run) -> Vec<Token<'t>> {
    let mut tokens = Vec::with_capacity(run.range.len() / 4);
    for inline in &run.inlines {
        let whole = &text[inline.range.clone()];
        match inline.kind {
            InlineKind::Text => split(text, inline.range.clone(), &mut tokens),
            InlineKind::Code => {
                let inner = whole.trim_matches('`').trim();
                let start = inline.range.start + whole.len()
                    - whole.trim_start_matches('`').trim_start().len();
                tokens.push(Token {
                    kind: TokenKind::Code,
                    text: inner,
                    range: start..start + inner.len(),
                });
            }
            InlineKind::Html | InlineKind::Autolink => {
                tokens.push(Token {
                    kind: TokenKind::Sign,
                    text: whole,
                    range: inline.range.clone(),
                });
            }
            InlineKind::SoftBreak | InlineKind::HardBreak => {}
        }
    }
    tokens
}

fn split<'t>(text: &'t str, range: Range<usize>, tokens: &mut Vec<Token<'t>>) {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut at = range.start;
    while let Some(first) = text[at..range.end].chars().next() {
        let start = at;
        at += first.len_utf8();
        if first.is_whitespace() {
            continue;
        }
        let kind = if is_word(first) { TokenKind::Word } else { TokenKind::Sign };
        while kind == TokenKind::Word && at < range.end {
            let rest = &text.as_bytes()[at..range.end];
            let letters = rest.iter().take_while(|byte| byte.is_ascii_lowercase()).count();
            at += letters;
            if rest.get(letters) == Some(&b' ') {
                break;
            }
            let mut next = text[at..range.end].chars();
            match next.next() {
                Some(c) if is_word(c) => at += c.len_utf8(),
                Some('.' | '\'') if next.next().is_some_and(is_word) => at += 1,
                _ => break,
            }
        }
        tokens.push(Token { kind, text: &text[start..at], range: start..at });
    }
}

/// `tokens` cut after each full stop.
pub(crate) fn sentences<'a, 't>(tokens: &'a [Token<'t>]) -> impl Iterator<Item = &'a [Token<'t>]> {
    tokens.chunk_by(|a, b| !(a.is(".") && b.range.start > a.range.end))
}

pub(crate) fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// Whether it is spelt as `pad_value` or `padValue` are.
pub(crate) fn is_compound(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_lowercase())
        && name.bytes().any(|byte| byte == b'_' || byte.is_ascii_uppercase())
}

/// `name` without regard to case and separators: `pad_const`, `padConst` and `pad-const` are one.
pub(crate) fn folded(name: &str) -> String {
    let mut folded = String::with_capacity(name.len());
    let letters = name.bytes().filter(u8::is_ascii_alphanumeric);
    folded.extend(letters.map(|byte| char::from(byte.to_ascii_lowercase())));
    folded
}

/// The words of a name in lower case: `l2CacheHint` has `l2`, `cache` and `hint`.
pub(crate) fn parts(name: &str) -> Vec<String> {
    let mut parts = Vec::new();
    for chunk in name.split(|c: char| !c.is_ascii_alphanumeric()) {
        let bytes = chunk.as_bytes();
        let starts_word = |&at: &usize| {
            let ends_acronym = bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase);
            at == bytes.len()
                || bytes[at].is_ascii_uppercase()
                    && (!bytes[at - 1].is_ascii_uppercase() || ends_acronym)
        };
        let mut start = 0;
        for end in (1..=bytes.len()).filter(starts_word) {
            parts.push(chunk[start..end].to_ascii_lowercase());
            start = end;
        }
    }
    parts
}

/// A lower-case word without its plural ending.
pub(crate) fn singular(word: &str) -> &str {
    match word {
        "indices" => "index",
        "axes" => "axis",
        _ if word.ends_with("ss") || word.len() <= 3 || word == "axis" => word,
        _ => word.strip_suffix('s').unwrap_or(word),
    }
}

/// The names in `code`, with the dots inside them.
pub(crate) fn code_names(code: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    let pieces = code.split(|c: char| !(c.is_ascii_alphanumeric() || c == '_' || c == '.'));
    let names = pieces.map(|piece| piece.trim_matches('.')).filter(|name| !name.is_empty());
    names.map(|name| (name.as_ptr().addr() - code.as_ptr().addr(), name))
}

/// "`a`, `b` or `c`", cut short if there are many.
pub(crate) fn listed<'n>(names: impl IntoIterator<Item = &'n str>, conjunction: &str) -> String {
    const MOST: usize = 16;
    let mut names: Vec<String> = names.into_iter().map(|name| format!("`{name}`")).collect();
    if names.len() > MOST {
        let more = names.split_off(MOST - 1).len();
        names.push(format!("{more} more"));
    }
    match names.split_last() {
        Some((last, rest)) if !rest.is_empty() => {
            format!("{} {conjunction} {last}", rest.join(", "))
        }
        _ => names.concat(),
    }
}

/// `replacement` with a capital if `original` has one.
pub(crate) fn cased_like(original: &str, replacement: &str) -> String {
    let mut chars = replacement.chars();
    match chars.next() {
        Some(first) if original.starts_with(char::is_uppercase) => {
            first.to_uppercase().chain(chars).collect()
        }
        _ => replacement.to_owned(),
    }
}
