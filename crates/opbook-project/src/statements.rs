//! The definitions of a `.td` file as they are written, found without evaluating it, and so also
//! in a file that is half typed.

use std::ops::Range;

/// The statements and comments of one file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Statements {
    /// In order. A multiclass is listed up to its `{`, and then what it holds.
    pub definitions: Vec<Statement>,
    pub comments: Vec<Range<usize>>,
    /// The insides of `[{ }]` blocks.
    pub code_blocks: Vec<Range<usize>>,
}

/// A `class`, `def`, `defm`, `multiclass`, `defvar` or `deftype`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statement {
    pub keyword: &'static str,
    /// Empty if it has none.
    pub name: Range<usize>,
    pub range: Range<usize>,
}

const KEYWORDS: [&str; 6] = ["class", "def", "defm", "multiclass", "defvar", "deftype"];

impl Statements {
    /// Takes one pass over `text`.
    pub fn of(text: &str) -> Statements {
        let mut found = Statements::default();
        let (mut at, mut depth) = (0, 0_usize);
        let mut open: Option<Statement> = None;
        while let Some(c) = text[at..].chars().next() {
            let rest = &text[at..];
            let until = |end: &str| rest[2..].find(end).map_or(rest.len(), |length| 2 + length);
            let mut length = c.len_utf8();
            let mut ends = false;
            match c {
                '/' if rest.starts_with("//") || rest.starts_with("/*") => {
                    length = if rest.starts_with("//") {
                        until("\n")
                    } else {
                        (until("*/") + 2).min(rest.len())
                    };
                    found.comments.push(at..at + length);
                }
                '[' if rest.starts_with("[{") => {
                    found.code_blocks.push(at + 2..at + until("}]"));
                    length = (until("}]") + 2).min(rest.len());
                }
                '"' => length = string_length(rest),
                '{' if open.as_ref().is_some_and(|it| it.keyword == "multiclass") => ends = true,
                '{' => depth += 1,
                '}' => {
                    depth = depth.saturating_sub(1);
                    // Braces are also bits, as in `def a : B<{0, 1}>;`.
                    ends = depth == 0
                        && !rest[1..].trim_start().starts_with(['>', ',', ';', ')', ']']);
                }
                ';' => ends = depth == 0,
                _ if is_word(c) => {
                    length = word_length(rest);
                    let keyword = KEYWORDS.into_iter().find(|keyword| *keyword == &rest[..length]);
                    // Only `defvar` may stand in a body, so any other means that one was left open.
                    if let Some(keyword) = keyword.filter(|&it| open.is_none() || it != "defvar") {
                        found.close(open.take(), text[..at].trim_end().len());
                        let name = text.len() - rest[length..].trim_start().len();
                        let name = name..name + word_length(&text[name..]);
                        (open, depth) = (Some(Statement { keyword, name, range: at..at }), 0);
                    }
                }
                _ => {}
            }
            at += length;
            if ends {
                found.close(open.take(), at);
            }
        }
        found.close(open, text.len());
        found
    }

    /// The definition that holds `offset`, or ends there.
    pub fn at(&self, offset: usize) -> Option<&Statement> {
        let after = self.definitions.partition_point(|it| it.range.start <= offset);
        self.definitions[..after].last().filter(|it| offset <= it.range.end)
    }

    fn close(&mut self, statement: Option<Statement>, end: usize) {
        self.definitions.extend(statement.map(|it| {
            let name = it.name.start.min(end)..it.name.end.min(end);
            Statement { range: it.range.start..end, name, ..it }
        }));
    }
}

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '$'
}

fn word_length(text: &str) -> usize {
    text.find(|c| !is_word(c)).unwrap_or(text.len())
}

fn string_length(text: &str) -> usize {
    let mut escaped = false;
    let closes = |c: char| {
        let closes = c == '\n' || c == '"' && !escaped;
        escaped = c == '\\' && !escaped;
        closes
    };
    text[1..].find(closes).map_or(text.len(), |end| end + 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn statements_end_where_they_should() {
        let text = "class A<string s = \"}\\\";\"> { code c = [{ def }]; }\n\
                    multiclass M { def _x : A<{0}>; } // def no\n\
                    def Open : A { let a =\n\
                    def : A<(ins B:$class)>;";
        let found = Statements::of(text).definitions;
        let found: Vec<_> = found.into_iter().map(|it| (&text[it.name], &text[it.range])).collect();
        assert_eq!(
            found,
            [
                ("A", text.lines().next().unwrap()),
                ("M", "multiclass M {"),
                ("_x", "def _x : A<{0}>;"),
                ("Open", "def Open : A { let a ="),
                ("", "def : A<(ins B:$class)>;"),
            ]
        );
    }
}
