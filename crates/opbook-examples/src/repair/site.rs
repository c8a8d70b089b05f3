//! An error in an example, with the text around it.

use std::ops::Range;

use opbook_ir::{Details, Expected};
use opbook_judge::FaultKind;
use opbook_ods::{Op, Slot};
use opbook_syntax::{Kind, Outline, Statement, StatementId, TokenId};

use super::{Cost, OpIndex, Step};
use crate::complete::{Fragment, PlacedFault};

/// The builtin types that take parameters.
pub(super) const CONTAINERS: [&str; 5] = ["tensor", "memref", "vector", "complex", "tuple"];

/// The scalar types that examples use, the commonest first.
pub(super) const SCALARS: [&str; 10] =
    ["f32", "i32", "index", "i1", "i64", "f64", "f16", "i8", "i16", "bf16"];

/// The keywords that formats put between operands and between types.
pub(super) const CONNECTIVES: [&str; 11] =
    ["to", "into", "in", "is", "from", "as", "with", "of", "on", "at", "by"];

pub(super) struct Site<'s> {
    pub fragment: &'s Fragment<'s>,
    pub outline: &'s Outline<'s>,
    pub error: &'s PlacedFault,
    /// The op whose documentation holds the example.
    pub documented: Option<&'s str>,
    pub ops: &'s OpIndex,
    /// The statement at fault.
    pub id: StatementId,
    /// The byte at which the parser stopped, or else the start of the error. It may lie within a
    /// token, as the `f32` of `4xf32` does.
    pub at: usize,
    /// The token there or after it, which may be past the last.
    pub token: TokenId,
}

impl<'s> Site<'s> {
    pub(super) fn new(
        fragment: &'s Fragment<'s>,
        error: &'s PlacedFault,
        documented: Option<&'s str>,
        ops: &'s OpIndex,
    ) -> Site<'s> {
        let outline = &fragment.outline;
        let at = error.found.unwrap_or(error.range.start);
        let token = outline.tokens.first_not(|token| token.end <= at);
        let at = outline.tokens.get(token).map_or(outline.text.len(), |it| it.start.max(at));
        let id = outline.owners[outline.token_at(error.range.start)];
        Site { fragment, outline, error, documented, ops, id, at, token }
    }

    pub(super) fn statement(&self) -> &'s Statement {
        &self.outline.statements[self.id]
    }

    pub(super) fn kind(&self) -> &FaultKind {
        &self.error.fault.kind
    }

    pub(super) fn details(&self) -> &'s Details {
        &self.error.fault.details
    }

    /// Whether the parser could not go past the token at the site. Otherwise it read the whole
    /// statement, and found it wrong.
    pub(super) fn is_stuck(&self) -> bool {
        self.error.found.is_some() || *self.kind() == FaultKind::UnknownOp
    }

    /// Whether the parser needed more after the statement's last token.
    pub(super) fn is_at_end(&self) -> bool {
        self.is_stuck() && self.token >= self.statement().tokens.end
    }

    /// The sort of token that the parser is stuck at, if that is the statement's own.
    pub(super) fn found(&self) -> Option<Kind> {
        if self.is_stuck() && !self.is_at_end() { self.outline.kind(self.token) } else { None }
    }

    /// The bytes from the site to the end of its token.
    pub(super) fn range(&self) -> Range<usize> {
        self.at..self.outline.tokens.get(self.token).map_or(self.at, |token| token.end)
    }

    pub(super) fn word(&self) -> &'s str {
        &self.outline.text[self.range()]
    }

    pub(super) fn is_within_token(&self) -> bool {
        self.outline.tokens.get(self.token).is_some_and(|token| token.start < self.at)
    }

    pub(super) fn previous(&self) -> Option<Kind> {
        self.outline.kind(self.token.previous()?)
    }

    /// The end of what the parser has read.
    pub(super) fn read_end(&self) -> usize {
        match self.token.previous() {
            Some(previous) if !self.is_within_token() => self.outline.tokens[previous].end,
            _ => self.at,
        }
    }

    pub(super) fn statement_end(&self) -> usize {
        self.outline.tokens[self.statement().tokens.end - 1].end
    }

    pub(super) fn expects(&self, expected: Expected) -> bool {
        self.details().expected.contains(&expected)
    }

    /// The punctuation, keywords and cases of which the parser needed one.
    pub(super) fn expected_tokens(&self) -> impl Iterator<Item = &'s str> + Clone + use<'s> {
        self.details().expected.iter().filter_map(|expected| match expected {
            Expected::Token(token) => Some(token.as_str()),
            _ => None,
        })
    }

    /// Those, and the tokens that start an optional part.
    pub(super) fn possible_tokens(&self) -> impl Iterator<Item = &'s str> + Clone + use<'s> {
        self.expected_tokens().chain(self.details().optional.iter().map(String::as_str))
    }

    pub(super) fn op(&self) -> Option<&'s Op> {
        self.fragment.definition(self.id).map(|op| &**op)
    }

    /// The operand, result or attribute of the statement's op that the error is about.
    pub(super) fn slot(&self) -> Option<&'s Slot> {
        let (op, details) = (self.op()?, self.details());
        if details.op.as_ref() != Some(&op.name) {
            return None;
        }
        details.slot?.of(op)
    }

    /// The same, or else the attribute whose `name =` stands before `token`.
    pub(super) fn slot_at(&self, token: TokenId) -> Option<&'s Slot> {
        let by_key = || {
            let key = self.outline.word(token.previous()?.previous()?);
            self.op()?.attributes.iter().find(|slot| slot.name == key)
        };
        self.slot().or_else(by_key)
    }

    /// The step that adds `text` before the site, with the blanks that it needs.
    pub(super) fn add(&self, cost: Cost, text: &str) -> Step {
        let (source, end) = (self.outline.text, self.read_end());
        if text == "x" {
            return Step::insert(cost, self.at, text);
        }
        let clings = [",", ")", "]", ">", "[", "<", "("].contains(&text) || self.is_within_token();
        let has_gap = end < self.at || self.is_at_end();
        let after_opening = source[..end].ends_with(['(', '[', '<']);
        let before_closing = source[end..].starts_with([',', ')', ']', '>']);
        let is_opening = text.ends_with(['(', '[', '<']);
        if is_opening && has_gap && !self.is_at_end() {
            return Step::insert(cost, self.at, text);
        }
        let before = if clings || after_opening { "" } else { " " };
        let is_tight = has_gap || before_closing || is_opening || self.is_within_token();
        Step::insert(cost, end, format!("{before}{text}{}", if is_tight { "" } else { " " }))
    }

    /// The step that writes `new` for every token that reads as the one at `token`.
    pub(super) fn rename(&self, cost: Cost, token: TokenId, new: &str) -> Step {
        let outline = self.outline;
        let same = outline.tokens.ids().filter(|&it| outline.word(it) == outline.word(token));
        Step::new(cost, same.map(|it| (outline.span(it), new.to_owned())))
    }

    /// Whether some token of the example reads `word`.
    pub(super) fn has_word(&self, word: &str) -> bool {
        self.outline.tokens.ids().any(|token| self.outline.word(token) == word)
    }

    /// Whether a type starts at `token`.
    pub(super) fn starts_type(&self, token: TokenId) -> bool {
        let word = self.outline.word(token);
        self.outline.kind(token) == Some(Kind::Bang)
            || is_scalar(word)
            || CONTAINERS.contains(&word) && self.outline.is(token + 1, '<')
    }

    /// The dialects that the example is about: of the ops around the statement from the innermost
    /// on, the documented one, and those of the other ops.
    pub(super) fn dialects(&self) -> Vec<&'s str> {
        let fragment = self.fragment;
        let of = |id| fragment.definition(id).map(|op| op.dialect.name.as_str());
        let around = self.outline.enclosing(self.id).filter_map(of);
        let mut dialects = Vec::new();
        for dialect in
            around.chain(fragment.dialect).chain(self.outline.statements.ids().filter_map(of))
        {
            if !dialects.contains(&dialect) {
                dialects.push(dialect);
            }
        }
        dialects
    }
}

pub(super) fn is_scalar(word: &str) -> bool {
    let width = ["i", "si", "ui"].iter().find_map(|prefix| word.strip_prefix(prefix));
    SCALARS.contains(&word) || width.is_some_and(|it| it.parse::<u16>().is_ok())
}

pub(super) fn is_keyword(token: &str) -> bool {
    token.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
}
