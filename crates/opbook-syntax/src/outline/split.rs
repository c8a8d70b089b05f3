//! Finds where statements begin and end.

use crate::{Form, Kind, Outline, Region, Statement, StatementId, TokenId};

/// Deeper regions stay part of their statement, and the judge applies its own limit to them.
const DEEPEST: usize = 100;

/// Words that begin a builtin type or attribute.
const LITERAL_WORDS: [&str; 20] = [
    "affine_map",
    "affine_set",
    "array",
    "complex",
    "dense",
    "dense_resource",
    "distinct",
    "false",
    "index",
    "loc",
    "memref",
    "none",
    "sparse",
    "strided",
    "tensor",
    "true",
    "tuple",
    "unit",
    "vector",
    "bf16",
];

pub(super) fn split(outline: &mut Outline, is_op: &dyn Fn(&str) -> bool) {
    let mut splitter = Splitter { outline, is_op, at: TokenId::FIRST };
    splitter.outline.top = splitter.statements(None, 0);
}

struct Splitter<'o, 't> {
    outline: &'o mut Outline<'t>,
    is_op: &'o dyn Fn(&str) -> bool,
    at: TokenId,
}

impl Splitter<'_, '_> {
    fn statements(&mut self, parent: Option<StatementId>, depth: usize) -> Vec<StatementId> {
        let mut statements = Vec::new();
        while self.at < self.outline.tokens.end()
            && !(parent.is_some() && self.outline.is(self.at, '}'))
        {
            statements.push(self.statement(parent, depth));
        }
        statements
    }

    fn statement(&mut self, parent: Option<StatementId>, depth: usize) -> StatementId {
        let (id, start) = (self.outline.statements.end(), self.at);
        let head = self.results_end(start).unwrap_or(start);
        let form = self.form(start, head, parent.is_none());
        let statement =
            Statement { form, tokens: start.to(start), head, regions: Vec::new(), parent };
        self.outline.statements.push(statement);
        match form {
            Form::Label => self.take_until(self.label_end(start).unwrap_or(start + 1), id),
            Form::Metadata => self.take_until(start + 1, id),
            Form::Gap => {
                let ends = |&token: &TokenId| {
                    self.outline.tokens[token].starts_line || self.outline.is(token, '}')
                };
                let count = self.outline.tokens.end();
                self.take_until((start + 1).to(count).find(ends).unwrap_or(count), id);
            }
            _ => {
                self.take_until(head, id);
                self.rest(id, depth);
            }
        }
        self.outline.statements[id].tokens.end = self.at;
        id
    }

    fn take_until(&mut self, end: TokenId, owner: StatementId) {
        self.at.to(end).for_each(|token| self.outline.owners[token] = owner);
        self.at = end;
    }

    fn rest(&mut self, id: StatementId, depth: usize) {
        let Statement { form, head, parent, .. } = self.outline.statements[id];
        let indent = self.outline.tokens[self.outline.statements[id].tokens.start].indent;
        let mut open: Vec<char> = Vec::new();
        while let Some(&token) = self.outline.tokens.get(self.at) {
            let at = self.at;
            if at > head && token.starts_line {
                let aligned = token.indent <= indent;
                let ends = match open.is_empty() {
                    true => self.begins_statement(at, form, aligned),
                    false => aligned && self.begins_named_op(at),
                };
                if ends || (aligned && self.begins_named_op(at)) {
                    return;
                }
            }
            match token.kind {
                Kind::Punctuation('{')
                    if matches!(form, Form::Op | Form::Declaration)
                        && depth < DEEPEST
                        && self.begins_region(at + 1) =>
                {
                    self.take_until(at + 1, id);
                    let statements = self.statements(Some(id), depth + 1);
                    let close = self.outline.is(self.at, '}').then_some(self.at);
                    let region = Region { open: at, close, statements };
                    self.outline.statements[id].regions.push(region);
                    if close.is_none() {
                        return;
                    }
                }
                Kind::Punctuation(bracket @ ('(' | '[' | '{')) => open.push(bracket),
                Kind::Punctuation('}') => match open.iter().rposition(|&it| it == '{') {
                    Some(position) => open.truncate(position),
                    None if parent.is_some() => return,
                    None => {}
                },
                Kind::Punctuation(')' | ']') => drop(open.pop_if(|it| *it != '{')),
                _ => {}
            }
            self.take_until(self.at + 1, id);
        }
    }

    fn form(&self, start: TokenId, head: TokenId, is_top: bool) -> Form {
        let outline = &*self.outline;
        match outline.tokens[start].kind {
            Kind::Value if outline.kind(head) == Some(Kind::Ellipsis) => Form::Declaration,
            Kind::Ellipsis => Form::Gap,
            Kind::Metadata => Form::Metadata,
            Kind::Block if self.label_end(start).is_some() => Form::Label,
            Kind::Hash | Kind::Bang if outline.is(start + 1, '=') => Form::Alias,
            _ if is_top && self.begins_literal(start) => Form::Literal,
            _ => Form::Op,
        }
    }

    /// Whether the line that starts at `at` leaves a statement of this form behind.
    fn begins_statement(&self, at: TokenId, current: Form, aligned: bool) -> bool {
        let outline = &*self.outline;
        let unfinished = matches!(
            outline.tokens[at - 1].kind,
            Kind::Arrow | Kind::Punctuation('=' | ',' | ':' | '<' | '+' | '*')
        );
        let needs_type = outline.is(at - 1, ':') || outline.kind(at - 1) == Some(Kind::Arrow);
        let is_op = current == Form::Op;
        match outline.tokens[at].kind {
            // An op's name is no type, so the line before lacks one.
            Kind::Word if needs_type && aligned && (self.is_op)(outline.word(at)) => true,
            _ if unfinished => false,
            Kind::Metadata => true,
            Kind::Value => self.results_end(at).is_some_and(|head| {
                matches!(outline.kind(head), Some(Kind::Word | Kind::String | Kind::Ellipsis))
            }),
            Kind::Block => self.label_end(at).is_some(),
            Kind::Hash | Kind::Bang if outline.is(at + 1, '=') => true,
            Kind::Ellipsis => aligned && !outline.is(at + 1, ':'),
            Kind::String if outline.is(at + 1, '(') => aligned,
            Kind::Word if outline.is(at + 1, '=') => false,
            Kind::Word if outline.word(at).contains('.') => {
                aligned || (self.is_op)(outline.word(at))
            }
            _ if self.begins_literal(at) => {
                aligned && (!is_op || outline.tokens[at].starts_paragraph)
            }
            Kind::Word => aligned && (!is_op || (self.is_op)(outline.word(at))),
            _ => false,
        }
    }

    /// `%name = dialect.op`, which continues no statement, even after an open bracket.
    fn begins_named_op(&self, at: TokenId) -> bool {
        self.results_end(at).is_some_and(|head| {
            self.outline.kind(head) == Some(Kind::Word)
                && self.outline.word(head).contains('.')
                && !self.outline.is(head + 1, ')')
        })
    }

    fn begins_literal(&self, at: TokenId) -> bool {
        let outline = &*self.outline;
        match outline.tokens[at].kind {
            Kind::Hash | Kind::Bang | Kind::Number | Kind::Symbol => true,
            Kind::Punctuation(first) => "[({-".contains(first),
            Kind::String => !outline.is(at + 1, '('),
            Kind::Word => {
                let word = outline.word(at);
                let width = ["i", "si", "ui", "f"].iter().find_map(|it| word.strip_prefix(it));
                LITERAL_WORDS.contains(&word) || width.is_some_and(|it| it.parse::<u32>().is_ok())
            }
            _ => false,
        }
    }

    /// Whether what follows a `{` is statements, rather than attributes.
    fn begins_region(&self, at: TokenId) -> bool {
        let outline = &*self.outline;
        let is_followed_by = |marks: &str| marks.chars().any(|mark| outline.is(at + 1, mark));
        match outline.kind(at) {
            Some(Kind::Value) => self.results_end(at).is_some(),
            Some(Kind::Block) => self.label_end(at).is_some(),
            Some(Kind::Ellipsis) => !is_followed_by(","),
            Some(Kind::Punctuation('}')) => true,
            Some(Kind::String) => is_followed_by("("),
            Some(Kind::Word) if is_followed_by("=,") => false,
            Some(Kind::Word) => !is_followed_by("}:-") || (self.is_op)(outline.word(at)),
            _ => false,
        }
    }

    /// The token after `%a, %b:2 =`.
    fn results_end(&self, mut at: TokenId) -> Option<TokenId> {
        let outline = &*self.outline;
        while outline.kind(at) == Some(Kind::Value) {
            let counted = outline.is(at + 1, ':') && outline.kind(at + 2) == Some(Kind::Number);
            at += if counted { 3 } else { 1 };
            if !outline.is(at, ',') {
                return outline.is(at, '=').then_some(at + 1);
            }
            at += 1;
        }
        None
    }

    /// The token after `^name(…):`.
    fn label_end(&self, at: TokenId) -> Option<TokenId> {
        let outline = &*self.outline;
        let colon = if outline.is(at + 1, '(') { outline.closing(at + 1)? + 1 } else { at + 1 };
        outline.is(colon, ':').then_some(colon + 1)
    }
}
