//! Colours for code other than MLIR: C++, TableGen, Python and their like.

use maud::{Markup, html};
use opbook_syntax::highlight::Class;

use super::example::piece;

const CPP: &str = "alignof auto break case catch class const constexpr continue decltype default \
    delete do else enum explicit extern false final for friend if inline namespace new noexcept \
    nullptr operator override private protected public return sizeof static static_cast struct \
    switch template this throw true try typedef typename union using virtual while";
const CPP_TYPES: &str = "bool char double float int int8_t int16_t int32_t int64_t long short \
    size_t uint8_t uint16_t uint32_t uint64_t unsigned void";
const TABLEGEN: &str =
    "assert class def defm defset defvar else foreach if in include let multiclass then";
const TABLEGEN_TYPES: &str = "bit bits code dag int list string";
const PYTHON: &str = "False None True and as assert class def elif else except for from if import \
    in is lambda not or pass raise return try while with yield";

struct Language {
    keywords: &'static str,
    types: &'static str,
    line_comment: &'static str,
}

pub(super) fn highlighted(code: &str, language: &str) -> Markup {
    let (keywords, types, line_comment) = match language {
        "c" | "c++" | "cpp" | "cc" | "cxx" | "h" | "hpp" => (CPP, CPP_TYPES, "//"),
        "tablegen" | "td" => (TABLEGEN, TABLEGEN_TYPES, "//"),
        "python" | "py" | "starlark" | "bazel" => (PYTHON, "", "#"),
        _ => return html! { (code) },
    };
    let language = Language { keywords, types, line_comment };
    let mut rest = code;
    let pieces = std::iter::from_fn(|| {
        let (class, length) = language.next(rest)?;
        let text;
        (text, rest) = rest.split_at(length);
        Some(piece(class, text))
    });
    html! { @for piece in pieces { (piece) } }
}

impl Language {
    fn next(&self, code: &str) -> Option<(Class, usize)> {
        let first = code.chars().next()?;
        let line = || code.find('\n').unwrap_or(code.len());
        let word = |from: usize| {
            let is_part = |c: char| c.is_alphanumeric() || c == '_';
            code[from..].find(|c| !is_part(c)).map_or(code.len(), |length| from + length)
        };
        let through =
            |end: &str| code[end.len()..].find(end).map_or(code.len(), |at| at + 2 * end.len());
        let is_in = |list: &str| list.split(' ').any(|own| own == &code[..word(0)]);
        Some(match first {
            _ if code.starts_with(self.line_comment) => (Class::Comment, line()),
            '/' if code.starts_with("/*") && self.line_comment == "//" => {
                (Class::Comment, through("*/"))
            }
            '"' if code.starts_with("\"\"\"") => (Class::String, through("\"\"\"")),
            '"' | '\'' => {
                quoted(code, first).map_or((Class::Plain, 1), |length| (Class::String, length))
            }
            '#' => (Class::Keyword, word(1)),
            '0'..='9' => (Class::Number, word(0)),
            _ if word(0) == 0 => (Class::Plain, first.len_utf8()),
            _ if is_in(self.keywords) => (Class::Keyword, word(0)),
            _ if is_in(self.types) => (Class::Type, word(0)),
            _ => (Class::Plain, word(0)),
        })
    }
}

/// The length of the string that `code` starts with, if it ends on its line.
fn quoted(code: &str, quote: char) -> Option<usize> {
    let mut is_escaped = false;
    for (at, c) in code.char_indices().skip(1).take_while(|(_, c)| *c != '\n') {
        if c == quote && !is_escaped {
            return Some(at + 1);
        }
        is_escaped = c == '\\' && !is_escaped;
    }
    None
}
