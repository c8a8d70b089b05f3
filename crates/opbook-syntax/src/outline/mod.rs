//! An example's statements and regions, found from its layout alone.
//!
//! No op's syntax is known here, so that an outline exists for C++-only syntax and for nonsense.
//! Judges see the text as written: where a boundary is in doubt, two statements stay one, which
//! costs only some precision in recovering from the first.

mod split;

use std::ops::Range;

use crate::ids::{Ids, List, StatementId, TokenId, Tokens};
use crate::lexer::{self, Kind, Token};

/// The tokens and statements of a text.
pub struct Outline<'t> {
    pub text: &'t str,
    pub tokens: List<TokenId, Token>,
    pub comments: Vec<Range<usize>>,
    /// In the order of their first tokens, so those nested in a statement follow it directly.
    pub statements: List<StatementId, Statement>,
    pub top: Vec<StatementId>,
    /// The innermost statement of each token.
    pub owners: List<TokenId, StatementId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Op,
    /// `^name(…):`
    Label,
    /// `#name = …` or `!name = …`
    Alias,
    /// A type or an attribute on its own.
    Literal,
    /// `...`, in place of statements.
    Gap,
    /// `%name = ... : type`, with or without the type.
    Declaration,
    Metadata,
}

#[derive(Debug)]
pub struct Statement {
    pub form: Form,
    pub tokens: Tokens,
    /// The token after its results and their `=`; for an op, the name.
    pub head: TokenId,
    pub regions: Vec<Region>,
    pub parent: Option<StatementId>,
}

#[derive(Debug)]
pub struct Region {
    /// The token `{`.
    pub open: TokenId,
    pub close: Option<TokenId>,
    pub statements: Vec<StatementId>,
}

impl<'t> Outline<'t> {
    /// `is_op` tells whether a name, perhaps without its dialect, is that of a known op.
    pub fn new(text: &'t str, is_op: &dyn Fn(&str) -> bool) -> Outline<'t> {
        let (tokens, comments) = lexer::lex(text);
        let owners = vec![StatementId::FIRST; tokens.len()].into();
        let mut outline = Outline {
            text,
            tokens: tokens.into(),
            comments,
            statements: List::default(),
            top: Vec::new(),
            owners,
        };
        split::split(&mut outline, is_op);
        outline
    }

    pub fn kind(&self, token: TokenId) -> Option<Kind> {
        self.tokens.get(token).map(|token| token.kind)
    }

    pub fn is(&self, token: TokenId, punctuation: char) -> bool {
        self.kind(token) == Some(Kind::Punctuation(punctuation))
    }

    /// Empty past the last token.
    pub fn word(&self, token: TokenId) -> &'t str {
        self.tokens.get(token).map_or("", |token| &self.text[token.start..token.end])
    }

    /// Whether no space parts `token` from the one before.
    pub fn is_joined(&self, token: TokenId) -> bool {
        let joined = |next: &Token| self.tokens[token - 1].end == next.start;
        token > TokenId::FIRST && self.tokens.get(token).is_some_and(joined)
    }

    /// The bytes of a token.
    pub fn span(&self, token: TokenId) -> Range<usize> {
        self.tokens[token].start..self.tokens[token].end
    }

    /// The bytes of some tokens, of which there must be one.
    pub fn bytes(&self, tokens: Tokens) -> Range<usize> {
        self.tokens[tokens.start].start..self.tokens[tokens.end - 1].end
    }

    /// The last token that starts at or before `offset`.
    pub fn token_at(&self, offset: usize) -> TokenId {
        self.tokens.first_not(|token| token.start <= offset).previous().unwrap_or(TokenId::FIRST)
    }

    /// The op's name as written, without quotes.
    pub fn op_name(&self, id: StatementId) -> Option<&'t str> {
        let Statement { form, head, .. } = self.statements[id];
        let named = form == Form::Op && matches!(self.kind(head), Some(Kind::Word | Kind::String));
        named.then(|| self.word(head).trim_matches('"'))
    }

    /// The tokens that name a statement's results.
    pub fn results(&self, id: StatementId) -> impl Iterator<Item = TokenId> {
        let statement = &self.statements[id];
        statement.tokens.start.to(statement.head).filter(|&it| self.kind(it) == Some(Kind::Value))
    }

    /// How many results the name at `token` stands for: the 2 of `%pair:2`.
    pub fn result_count(&self, token: TokenId) -> usize {
        let count = self.is(token + 1, ':').then(|| self.word(token + 2).parse::<u16>().ok());
        count.flatten().map_or(1, usize::from)
    }

    /// A statement's tokens, without those in its regions.
    pub fn own_tokens(&self, id: StatementId) -> impl Iterator<Item = TokenId> {
        self.statements[id].tokens.clone().filter(move |&token| self.owners[token] == id)
    }

    /// A statement, then those around it.
    pub fn enclosing(&self, id: StatementId) -> impl Iterator<Item = StatementId> {
        std::iter::successors(Some(id), |&id| self.statements[id].parent)
    }

    /// A statement and those within it.
    pub fn subtree(&self, id: StatementId) -> Ids<StatementId> {
        let end = self.statements[id].tokens.end;
        id.to(self.statements.first_not(|statement| statement.tokens.start < end))
    }

    /// The bracket that closes the one at `open`. `<` counts only if `open` is one.
    pub fn closing(&self, open: TokenId) -> Option<TokenId> {
        let angles = self.is(open, '<');
        let mut depth = 0;
        open.to(self.tokens.end()).find(|&token| {
            match self.tokens[token].kind {
                Kind::Punctuation('(' | '[' | '{') => depth += 1,
                Kind::Punctuation(')' | ']' | '}') => depth -= 1,
                Kind::Punctuation('<') if angles => depth += 1,
                Kind::Punctuation('>') if angles && !self.is(token + 1, '=') => depth -= 1,
                _ => {}
            }
            depth <= 0
        })
    }

    /// Whether as many braces close as open among `tokens`.
    pub fn is_balanced(&self, tokens: Tokens) -> bool {
        let count = |mark| tokens.clone().filter(|&token| self.is(token, mark)).count();
        count('{') == count('}')
    }

    /// The tokens that are in no bracket of any kind within `tokens`.
    pub fn unbracketed(&self, tokens: Tokens) -> impl Iterator<Item = TokenId> {
        let mut depth = 0;
        tokens.filter(move |&token| {
            match self.tokens[token].kind {
                Kind::Punctuation('(' | '[' | '{' | '<') => depth += 1,
                Kind::Punctuation(')' | ']' | '}' | '>') => depth -= 1,
                _ => return depth == 0,
            }
            false
        })
    }

    /// The parts of a list that commas divide.
    pub fn items(&self, tokens: Tokens) -> Vec<Tokens> {
        let commas = self.unbracketed(tokens.clone()).filter(|&token| self.is(token, ','));
        let mut start = tokens.start;
        let items =
            commas.chain([tokens.end]).map(|end| std::mem::replace(&mut start, end + 1).to(end));
        items.filter(|item| !item.is_empty()).collect()
    }

    /// What follows the first `:` outside brackets, if anything does.
    pub fn after_colon(&self, tokens: Tokens) -> Option<Tokens> {
        let colon = self.unbracketed(tokens.clone()).find(|&token| self.is(token, ':'))?;
        Some((colon + 1).to(tokens.end)).filter(|types| !types.is_empty())
    }

    /// The comments that start within `bytes`.
    pub fn comments_in(&self, bytes: Range<usize>) -> impl Iterator<Item = &'t str> {
        let first = self.comments.partition_point(|comment| comment.start < bytes.start);
        let within = self.comments[first..].iter().take_while(move |it| it.start < bytes.end);
        within.map(|comment| &self.text[comment.clone()])
    }

    /// The comments on the lines before a statement, and those on its own first line.
    pub fn comments_on(&self, id: StatementId) -> impl Iterator<Item = &'t str> {
        let line_end =
            |from: usize| self.text[from..].find('\n').map_or(self.text.len(), |n| from + n);
        let statement = &self.statements[id];
        let own = self.bytes(statement.tokens.clone());
        let before = statement.tokens.start.previous();
        let start = before.map_or(0, |token| line_end(self.tokens[token].end).min(own.start));
        let end = line_end(if statement.regions.is_empty() { own.end } else { own.start });
        self.comments_in(start..end)
    }

    /// Whether the text is a grammar, as many fences beside an op's examples are.
    pub fn is_grammar(&self) -> bool {
        self.tokens.ids().any(|at| self.is(at, ':') && self.is(at + 1, ':') && self.is(at + 2, '='))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first word of each statement, with its regions in braces.
    fn sketch(text: &str) -> String {
        fn list(outline: &Outline, ids: &[StatementId]) -> String {
            let one = |&id: &StatementId| {
                let statement = &outline.statements[id];
                let regions = statement.regions.iter();
                let regions = regions.map(|it| format!("{{{}}}", list(outline, &it.statements)));
                outline.word(statement.head).to_owned() + &regions.collect::<String>()
            };
            ids.iter().map(one).collect::<Vec<_>>().join(" ")
        }
        let outline = Outline::new(text, &|name| ["return", "a.end"].contains(&name));
        list(&outline, &outline.top)
    }

    #[test]
    fn statements_run_across_lines() {
        for (text, expected) in [
            ("%a,\n%b:2 =\na.x %c\n  : i32 ->\n!a.t\na.y", "a.x a.y"),
            (
                "a.switch %0\ncase 2 {\n a.x %a\n}\ndefault { a.end }\nreturn",
                "a.switch{a.x}{a.end} return",
            ),
            ("a.x {a.unit} {k = 1} {flag} (%a = %b,\n%c = d.e)", "a.x"),
            ("a.br ^a,\n^b\n^a(%x: i32): a.y\n^b:", "a.br ^a a.y ^b"),
            ("\"a.x\"() ({\n\"b\"() : () -> ()\n}) : () -> ()", "\"a.x\"{\"b\"}"),
            ("#m = [\n1]\n!t = i32\n!a.t<\n!a.u>\n!a.v", "#m !t !a.t !a.v"),
        ] {
            assert_eq!(sketch(text), expected, "{text}");
        }
    }

    #[test]
    fn elisions_and_open_brackets_end_where_the_author_meant() {
        for (text, expected) in [
            ("%a = ... : i32\n... and so on ...\na.f { /* ... */ }", "... ... a.f{/* ... */}"),
            ("a.x %a,\n  ... : i32\n...", "a.x ..."),
            ("a.f @g(...\n%0 = a.x", "a.f a.x"),
            ("a.f {\n  a.x(%a\n}\na.y", "a.f{a.x} a.y"),
        ] {
            assert_eq!(sketch(text), expected, "{text}");
        }
    }
}
