//! A quick look at a `.td` file, to plan which files to evaluate.
//!
//! It ignores the preprocessor and may be wrong. That costs time, never results: what was really
//! included and defined is taken from the evaluator.

use std::hash::BuildHasher;

use memchr::{memchr, memchr_iter};
use rustc_hash::FxBuildHasher;

/// An identifier, by its hash.
pub(crate) type Word = u64;

#[derive(Debug, Default)]
pub(crate) struct Outline {
    pub(crate) includes: Vec<String>,
    /// Each dialect's name, and that of its record.
    pub(crate) dialects: Vec<(String, Word)>,
    /// A class, multiclass or variable, and one of its parents or their direct arguments.
    pub(crate) derivations: Vec<(Word, Word)>,
    /// The parents of all its records, and their direct arguments.
    pub(crate) uses: Vec<Word>,
}

#[derive(Clone, Copy, PartialEq)]
enum Token<'t> {
    Word(&'t str),
    String(&'t str),
    Mark(u8),
}

pub(crate) fn word(text: &str) -> Word {
    FxBuildHasher.hash_one(text)
}

impl Outline {
    pub(crate) fn of(text: &str) -> Outline {
        let mut outline = Outline::default();
        let mut tokens = Tokens { text, at: 0 };
        let mut depth = 0usize;
        // The multiclass that is open, and the depth outside it.
        let mut multiclass = None;
        while let Some(token) = tokens.next() {
            match token {
                Token::Word("include") => {
                    if let Some(Token::String(name)) = tokens.next() {
                        outline.includes.push(name.to_owned());
                    }
                }
                Token::Word(keyword @ ("class" | "multiclass" | "defvar" | "def" | "defm")) => {
                    let header = tokens.header();
                    let is_record = matches!(keyword, "def" | "defm");
                    match if is_record { multiclass.map(|(it, _)| it) } else { Some(header.name) } {
                        Some(own) => {
                            outline.derivations.extend(header.uses.iter().map(|&it| (own, it)))
                        }
                        None => outline.uses.extend(&header.uses),
                    }
                    if is_record && header.is_dialect {
                        let named =
                            header.has_body.then(|| tokens.clone().name_in_body()).flatten();
                        let name = named.or(header.first_string);
                        outline.dialects.extend(name.map(|name| (name.to_owned(), header.name)));
                    }
                    if keyword == "multiclass" && header.has_body {
                        multiclass = Some((header.name, depth));
                    }
                    depth += usize::from(header.has_body);
                }
                Token::Mark(b'{') => depth += 1,
                Token::Mark(b'}') => {
                    depth = depth.saturating_sub(1);
                    multiclass.take_if(|(_, outside)| *outside == depth);
                }
                _ => {}
            }
        }
        outline.uses.sort_unstable();
        outline.uses.dedup();
        outline
    }
}

/// What stands between a keyword and its body or semicolon.
#[derive(Default)]
struct Header<'t> {
    name: Word,
    uses: Vec<Word>,
    first_string: Option<&'t str>,
    is_dialect: bool,
    has_body: bool,
}

/// By byte. A `$` counts, so that `$def` is no keyword.
const IN_WORD: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$';
        byte += 1;
    }
    table
};

#[derive(Clone)]
struct Tokens<'t> {
    text: &'t str,
    at: usize,
}

impl<'t> Tokens<'t> {
    fn header(&mut self) -> Header<'t> {
        let mut header = Header::default();
        let (mut depth, mut past_name) = (0usize, false);
        for token in self {
            match token {
                Token::Word(name) if !past_name => header.name = word(name),
                Token::Word(name) if depth <= 1 => {
                    header.uses.push(word(name));
                    header.is_dialect |= depth == 0 && name.ends_with("Dialect");
                }
                Token::String(text) => header.first_string = header.first_string.or(Some(text)),
                Token::Mark(b'{') if depth == 0 => return Header { has_body: true, ..header },
                Token::Mark(b';') => break,
                Token::Mark(b'<' | b'[' | b'(' | b'{') => depth += 1,
                Token::Mark(b'>' | b']' | b')' | b'}') => depth = depth.saturating_sub(1),
                _ => {}
            }
            past_name = true;
        }
        header
    }

    fn name_in_body(self) -> Option<&'t str> {
        let mut before = [Token::Mark(0); 2];
        for token in self.take_while(|token| *token != Token::Mark(b'}')) {
            if let ([Token::Word("name"), Token::Mark(b'=')], Token::String(name)) = (before, token)
            {
                return Some(name);
            }
            before = [before[1], token];
        }
        None
    }
}

impl<'t> Iterator for Tokens<'t> {
    type Item = Token<'t>;

    #[inline(always)]
    fn next(&mut self) -> Option<Token<'t>> {
        let is_word = |byte: &u8| IN_WORD[usize::from(*byte)];
        loop {
            let (start, rest) = (self.at, self.text.as_bytes().get(self.at..)?);
            let through = |[first, last]: [u8; 2]| {
                let end = memchr_iter(last, &rest[2..]).find(|&at| at > 0 && rest[at + 1] == first);
                end.map_or(rest.len(), |at| at + 3)
            };
            match rest {
                [] => return None,
                [b' ' | b'\n' | b'\t' | b'\r', ..] => {
                    self.at += rest.len() - rest.trim_ascii_start().len()
                }
                [b'/', b'/', ..] => self.at += memchr(b'\n', rest).unwrap_or(rest.len()),
                [b'/', b'*', ..] => self.at += through(*b"*/"),
                [b'[', b'{', ..] => self.at += through(*b"}]"),
                [b'"', ..] => {
                    let mut end = 1;
                    while let Some(byte) = rest.get(end).filter(|it| !matches!(it, b'"' | b'\n')) {
                        end += if *byte == b'\\' { 2 } else { 1 };
                    }
                    self.at += end + 1;
                    return Some(Token::String(self.text.get(start + 1..start + end)?));
                }
                [first, ..] if is_word(first) => {
                    self.at += rest.iter().take_while(|byte| is_word(byte)).count();
                    return Some(Token::Word(&self.text[start..self.at]));
                }
                [mark, ..] => {
                    self.at += 1;
                    return Some(Token::Mark(*mark));
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sees_declarations_but_not_comments_or_code() {
        let outline = Outline::of(
            r#"include "a.td" // include "b.td"
            def D : Dialect { let description = [{ } include "c.td" }]; let name = "farm"; }
            class Base<string m> : Op<D, m, [Pure]>;
            multiclass Pair { def _a : Base<"a">; }
            defm X : Pair;"#,
        );
        assert_eq!(outline.includes, ["a.td"]);
        assert_eq!(outline.dialects, [("farm".to_owned(), word("D"))]);
        let derives = |own, parent| outline.derivations.contains(&(word(own), word(parent)));
        assert!(derives("Base", "D") && derives("Pair", "Base") && !derives("Base", "Pure"));
        assert!(outline.uses.contains(&word("Pair")) && !outline.uses.contains(&word("Base")));
    }
}
