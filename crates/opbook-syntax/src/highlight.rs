//! Splits MLIR into coloured pieces. It is lexical, so broken and elided examples work too.

/// What a piece of code is, as far as its colour goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Plain,
    /// A value, block or symbol.
    Value,
    /// A type or attribute.
    Type,
    Op,
    Keyword,
    String,
    Number,
    Comment,
    /// Notation in a syntax, which is not itself written.
    Meta,
}

const TYPES: &[&str] =
    &["bf16", "complex", "index", "memref", "none", "tensor", "tf32", "tuple", "vector"];
const KEYWORDS: &[&str] =
    &["affine_map", "affine_set", "array", "dense", "false", "loc", "module", "return", "true"];

/// The pieces of `code`, which together are all of it.
pub fn pieces(code: &str) -> impl Iterator<Item = (Class, &str)> {
    let mut rest = code;
    std::iter::from_fn(move || {
        let (class, length) = next(rest)?;
        let piece;
        (piece, rest) = rest.split_at(length);
        Some((class, piece))
    })
}

fn next(code: &str) -> Option<(Class, usize)> {
    let until = |start: usize, ends: &dyn Fn(char) -> bool| {
        code[start..].find(ends).map_or(code.len(), |length| start + length)
    };
    let name = |start| {
        let end = until(start, &|c| !(c.is_alphanumeric() || "_.$".contains(c)));
        start + code[start..end].trim_end_matches('.').len()
    };
    Some(match code.chars().next()? {
        '/' if code.starts_with("//") => (Class::Comment, until(0, &|c| c == '\n')),
        '%' | '^' | '@' => (Class::Value, name(1)),
        '!' | '#' if name(1) > 1 => (Class::Type, name(1)),
        '"' => (Class::String, string_length(code)),
        '0'..='9' => number(code, name(0)),
        c if c.is_alphabetic() || c == '_' => (word_class(&code[..name(0)]), name(0)),
        c => {
            let starts_piece = |c: char| c.is_alphanumeric() || "_/%^@!#\"".contains(c);
            (Class::Plain, until(c.len_utf8(), &starts_piece))
        }
    })
}

/// The `4x8xf32` of a shape reads best in the colour of its type.
fn number(code: &str, length: usize) -> (Class, usize) {
    let is_shape = code[..length].contains('x') && (!code.starts_with("0x") || length == 2);
    (if is_shape { Class::Type } else { Class::Number }, length)
}

fn word_class(word: &str) -> Class {
    let is_scalar = |word: &str| {
        let width = ["si", "ui", "i", "f"].iter().find_map(|prefix| word.strip_prefix(prefix));
        width.is_some_and(|width| width.starts_with(|c: char| c.is_ascii_digit()))
    };
    // What follows the `?` of a shape.
    let element = word.trim_start_matches(|c: char| c == 'x' || c.is_ascii_digit());
    if word.contains('.') {
        Class::Op
    } else if element.is_empty() && word.len() > 1 || TYPES.contains(&element) || is_scalar(element)
    {
        Class::Type
    } else if KEYWORDS.contains(&word) {
        Class::Keyword
    } else {
        Class::Plain
    }
}

/// An open string ends with its line.
fn string_length(code: &str) -> usize {
    let mut is_escaped = false;
    for (at, byte) in code.bytes().enumerate().skip(1) {
        match byte {
            b'\n' => return at,
            b'"' if !is_escaped => return at + 1,
            _ => is_escaped = byte == b'\\' && !is_escaped,
        }
    }
    code.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_are_classed_and_lose_nothing() {
        let code = "%0 = a.b \"s\\\"\" 1.5 : tensor<?x4xf32>, !é.t... // c\n\"open";
        let all: Vec<_> = pieces(code).collect();
        assert_eq!(all.iter().map(|(_, piece)| *piece).collect::<String>(), code);
        let coloured: Vec<_> =
            all.into_iter().filter(|(class, _)| *class != Class::Plain).collect();
        assert_eq!(
            coloured,
            [
                (Class::Value, "%0"),
                (Class::Op, "a.b"),
                (Class::String, "\"s\\\"\""),
                (Class::Number, "1.5"),
                (Class::Type, "tensor"),
                (Class::Type, "x4xf32"),
                (Class::Type, "!é.t"),
                (Class::Comment, "// c"),
                (Class::String, "\"open"),
            ]
        );
    }
}
