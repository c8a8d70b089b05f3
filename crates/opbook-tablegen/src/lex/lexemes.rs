//! The tokens of one file as they are written, for callers that do not evaluate it.

use std::ops::Range;

use super::scanner::{Names, Scanner};
use super::token::{Kind, Sym};

/// A token or a comment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lexeme<'t> {
    /// A name or a keyword.
    Word(&'t str),
    /// What stands between the quotes, with its escapes as written.
    String(&'t str),
    /// What stands between `[{` and `}]`, or the end of the file.
    Code(&'t str),
    Comment,
    /// Punctuation.
    Mark(u8),
    /// A number, a `$name`, an operator, a directive, or text that is no token.
    Other,
}

/// The lexemes of a text, with their places. Directives are not obeyed, and nothing is an error.
#[derive(Clone)]
pub struct Lexemes<'t>(Scanner<'t, Uninterned>);

#[derive(Clone)]
struct Uninterned;

impl Names<'_> for Uninterned {
    const KEEPS_COMMENTS: bool = true;

    fn intern(&mut self, _: &str, _: usize) -> Sym {
        Sym::NAME
    }
}

impl<'t> Lexemes<'t> {
    pub fn of(text: &'t str) -> Lexemes<'t> {
        Lexemes(Scanner { text, at: 0, names: Uninterned })
    }
}

impl<'t> Iterator for Lexemes<'t> {
    type Item = (Lexeme<'t>, Range<usize>);

    fn next(&mut self) -> Option<Self::Item> {
        let token = self.0.token();
        let range = token.start as usize..self.0.at;
        let text = &self.0.text[range.clone()];
        let lexeme = match (token.kind, text.as_bytes()) {
            (Kind::End, _) => return None,
            (Kind::Ident, _) => Lexeme::Word(text),
            (Kind::String, _) => Lexeme::String(&text[1..text.len() - 1]),
            (Kind::Code, _) => Lexeme::Code(&text[2..text.len() - 2]),
            (Kind::Comment, _) => Lexeme::Comment,
            (Kind::Flawed, [b'[', b'{', ..]) => Lexeme::Code(&text[2..]),
            (_, [mark]) if mark.is_ascii_punctuation() => Lexeme::Mark(*mark),
            _ => Lexeme::Other,
        };
        Some((lexeme, range))
    }
}
