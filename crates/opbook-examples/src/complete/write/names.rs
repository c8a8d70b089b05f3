//! Spells values and aliases so that no two share a name.

use std::borrow::Cow;

use opbook_syntax::{Kind, StatementId, TokenId, Tokens};

use super::Writer;
use crate::complete::part::Binding;

impl<'w> Writer<'w> {
    /// Some tokens as text, for a place where they have no business with the map.
    pub(super) fn spelt(&mut self, tokens: Tokens) -> String {
        let outline = &self.fragment.outline;
        let space = |token| if outline.is_joined(token) { "" } else { " " };
        tokens.map(|token| format!("{}{}", space(token), self.spelling(token))).collect()
    }

    pub(super) fn spelling(&mut self, token: TokenId) -> Cow<'w, str> {
        let (fragment, word) = (self.fragment, self.fragment.outline.word(token));
        match fragment.outline.tokens[token].kind {
            Kind::Value => self.value(token).into(),
            Kind::Hash if fragment.is_result_number(token) && self.is_free(token - 1) => "".into(),
            Kind::Hash | Kind::Bang if fragment.is_alias(token) => {
                match self.alias_definition(token) {
                    Some(id) => self.distinct(token, Binding::Local(id)),
                    None => format!("{}opbook_alias{token}", &word[..1]).into(),
                }
            }
            _ => word.into(),
        }
    }

    pub(super) fn alias_definition(&self, token: TokenId) -> Option<StatementId> {
        self.fragment.aliases.get(&token).copied().filter(|id| !self.part.skipped.contains(id))
    }

    /// Each result of a free `%pair#1` becomes a value of its own, since arguments come singly.
    pub(super) fn value(&mut self, token: TokenId) -> String {
        let binding = self.written.bindings.get(&token).copied().unwrap_or(Binding::Shared);
        let name = self.distinct(token, binding);
        match self.number(token).filter(|_| self.is_free(token)) {
            Some(number) => format!("%opbook_{}_{}", &name[1..], &number[1..]),
            None => name.into_owned(),
        }
    }

    fn is_free(&self, token: TokenId) -> bool {
        let key = |token| (self.fragment.outline.word(token), self.written.bindings.get(&token));
        self.part.free.iter().any(|free| key(free.token) == key(token))
    }

    /// The token's name, made to differ from that of any other binding.
    fn distinct(&mut self, token: TokenId, binding: Binding) -> Cow<'w, str> {
        let word = self.fragment.outline.word(token);
        let serial = self.spellings.len();
        let spell = || {
            if self.taken.insert(word) {
                return Cow::Borrowed(word);
            }
            let spelling = format!("{}opbook{serial}_{}", &word[..1], &word[1..]);
            self.written.renamed.push((spelling.clone(), token));
            Cow::Owned(spelling)
        };
        self.spellings.entry((word, binding)).or_insert_with(spell).clone()
    }
}
