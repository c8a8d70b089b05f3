//! Reading a network's constants before the rest, which needs its dialects to have loaded.

use memchr::memmem::Finder;
use rustc_hash::FxHashMap;

use super::{ParseOptions, Parser};
use crate::{Attribute, Context, Module, Result};

/// By where `dense` starts: the attribute, where its type ends, and how deep it nests.
pub(super) type Known = FxHashMap<usize, (Attribute, usize, u64)>;

/// A text, and those of its `dense<…> : type` that need no dialect and no alias.
pub struct ReadAhead<'a> {
    context: &'a Context,
    text: &'a str,
    known: Known,
}

impl<'a> ReadAhead<'a> {
    /// Loads no dialect, so another thread can do that meanwhile.
    pub fn new(context: &'a Context, text: &'a str) -> Self {
        let (bare, finder) = (context.without_dialects(), Finder::new(" dense<"));
        let mut parser = Parser::new(&bare, text, ParseOptions::default());
        let (mut known, mut from) = (Known::default(), 0);
        while let Some(found) = finder.find(&text.as_bytes()[from..]) {
            let start = from + found + 1;
            parser.seek(start);
            parser.aliases.deepest = 0;
            let read = parser.attribute().ok();
            let read =
                read.filter(|_| parser.unknowns.is_empty() && parser.aliases.distinct.is_empty());
            // To try again after a failure could take quadratic time.
            let Some(attribute) = read.filter(|it| it.as_dense().is_some()) else { break };
            from = parser.previous_end;
            known.insert(start, (attribute, from, parser.aliases.deepest));
        }
        ReadAhead { context, text, known }
    }

    /// What [`parse`](crate::parse) would give.
    pub fn parse(self, options: ParseOptions) -> Result<Module> {
        Parser { ahead: self.known, ..Parser::new(self.context, self.text, options) }.module()
    }
}

impl Parser<'_> {
    /// The attribute that starts at the next token, if it has been read already.
    pub(super) fn read_ahead(&mut self) -> Option<Attribute> {
        let (attribute, end, depth) = self.ahead.remove(&self.token.start)?;
        self.reach(depth).ok()?;
        self.seek(end);
        Some(attribute)
    }
}
