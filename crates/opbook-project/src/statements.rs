//! The definitions of a `.td` file as they are written, found without evaluating it, and so also
//! in a file that is half typed.

use std::ops::Range;

use opbook_tablegen::{Lexeme, Lexemes};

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
        let mut depth = 0_usize;
        let mut open: Option<Statement> = None;
        for (lexeme, Range { start, end }) in Lexemes::of(text) {
            let after = || text[end..].trim_start();
            let mut ends = false;
            match lexeme {
                Lexeme::Comment => found.comments.push(start..end),
                Lexeme::Code(code) => found.code_blocks.push(start + 2..start + 2 + code.len()),
                Lexeme::Mark(b'{')
                    if open.as_ref().is_some_and(|it| it.keyword == "multiclass") =>
                {
                    ends = true
                }
                Lexeme::Mark(b'{') => depth += 1,
                Lexeme::Mark(b'}') => {
                    depth = depth.saturating_sub(1);
                    // Braces are also bits, as in `def a : B<{0, 1}>;`.
                    ends = depth == 0 && !after().starts_with(['>', ',', ';', ')', ']']);
                }
                Lexeme::Mark(b';') => ends = depth == 0,
                // Only `defvar` may stand in a body, so any other keyword means that one was left open.
                Lexeme::Word("defvar") if open.is_some() => {}
                Lexeme::Word(word)
                    if let Some(keyword) = KEYWORDS.into_iter().find(|it| *it == word) =>
                {
                    found.close(open.take(), text[..start].trim_end().len());
                    let first = text.len() - after().len();
                    let name = match Lexemes::of(after()).next() {
                        Some((Lexeme::Word(name), _)) => first..first + name.len(),
                        _ => first..first,
                    };
                    open = Some(Statement { keyword, name, range: start..start });
                    depth = 0;
                }
                _ => {}
            }
            if ends {
                found.close(open.take(), end);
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

/// Whether two texts of a `.td` file are the same, apart from the strings that they give to
/// `summary` and `description`.
pub fn differ_only_in_documentation(old: &str, new: &str) -> bool {
    tokens_but_documentation(old).eq(tokens_but_documentation(new))
}

fn tokens_but_documentation(text: &str) -> impl Iterator<Item = &str> {
    let mut before = [Lexeme::Other; 2];
    Lexemes::of(text).map(move |(lexeme, range)| {
        let is_documentation = matches!(lexeme, Lexeme::String(_) | Lexeme::Code(_))
            && matches!(before, [Lexeme::Word("summary" | "description"), Lexeme::Mark(b'=')]);
        before = [before[1], lexeme];
        if is_documentation { "" } else { &text[range] }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_summaries_and_descriptions_count_as_documentation() {
        let text = "def A : Op<\"a\"> { let description = [{ one }]; let format = [{ two }]; }";
        let is_same = |old, new| differ_only_in_documentation(text, &text.replace(old, new));
        assert!(is_same("one", "other\nwords"));
        assert!(!is_same("two", "three") && !is_same("\"a\"", "\"b\""));
        assert!(!is_same("one", "}]; let x = [{") && !is_same("one }]", "one"));
    }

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
