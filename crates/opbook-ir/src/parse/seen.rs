//! What the parser has read before. A program spells the same few types again and again; reading
//! each once is quicker, and lets equal types share their memory and compare by address.

use rustc_hash::FxHashMap;

use super::Parser;
use super::lexer::Kind;
use crate::{Attribute, Result, Type};

/// A longer text is seldom repeated.
const LONGEST: usize = 160;

/// Types and attributes by their text, each with how deep it nests.
#[derive(Default)]
pub(crate) struct Seen<'a> {
    types: FxHashMap<&'a str, (Type, u64)>,
    /// Also by the address of what reads them.
    attributes: FxHashMap<(usize, &'a str), (Attribute, u64)>,
    /// What the C++ at an address made of a type.
    pub(crate) transformed: FxHashMap<(usize, Type), Type>,
}

impl<'a> Parser<'a> {
    /// What `read` gives, which must depend on nothing but a word and the `<…>` after it.
    pub(super) fn recall_type(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<Type>,
    ) -> Result<Type> {
        let Some(text) = self.plain_text() else { return read(self) };
        if let Some((ty, depth)) = self.seen.types.get(text).cloned() {
            return self.skip(text, depth).map(|()| ty);
        }
        let (ty, depth) = self.measure(text, read)?;
        self.seen.types.extend(depth.map(|depth| (text, (ty.clone(), depth))));
        Ok(ty)
    }

    /// As [`Parser::recall_type`]. `reader` tells apart the ways of reading one text.
    pub(crate) fn recall_attribute(
        &mut self,
        reader: usize,
        read: impl FnOnce(&mut Self) -> Result<Attribute>,
    ) -> Result<Attribute> {
        let Some(text) = self.plain_text() else { return read(self) };
        if let Some((attribute, depth)) = self.seen.attributes.get(&(reader, text)).cloned() {
            return self.skip(text, depth).map(|()| attribute);
        }
        let (attribute, depth) = self.measure(text, read)?;
        self.seen
            .attributes
            .extend(depth.map(|depth| ((reader, text), (attribute.clone(), depth))));
        Ok(attribute)
    }

    /// The next word, `<…>`, or word and `<…>`, unless it may hold an alias, a string or a comment.
    fn plain_text(&self) -> Option<&'a str> {
        let (bytes, start) = (self.text.as_bytes(), self.token.start);
        let open = match self.token.kind {
            Kind::Word if bytes.get(self.token.end) != Some(&b'<') => return Some(self.peek()),
            Kind::Word | Kind::Bang => self.token.end,
            _ => start,
        };
        if bytes.get(open) != Some(&b'<') {
            return None;
        }
        let mut depth = 0;
        for (at, byte) in bytes[open..].iter().take(LONGEST).enumerate() {
            match byte {
                b'<' => depth += 1,
                b'>' if depth == 1 => return Some(&self.text[start..=open + at]),
                b'>' => depth -= 1,
                b'#' | b'!' | b'"' | b'/' => return None,
                _ => {}
            }
        }
        None
    }

    fn skip(&mut self, text: &str, depth: u64) -> Result<()> {
        if depth > 0 {
            self.reach(depth)?;
        }
        self.seek(self.token.start + text.len());
        Ok(())
    }

    /// Runs `read`. Gives how deep it went, if it took just `text` and left nothing unchecked.
    fn measure<T>(
        &mut self,
        text: &str,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(T, Option<u64>)> {
        let (end, unknowns) = (self.token.start + text.len(), self.unknowns.len());
        let before = std::mem::replace(&mut self.aliases.deepest, self.depth);
        let outcome = read(self);
        let depth = self.aliases.deepest - self.depth;
        self.aliases.deepest = self.aliases.deepest.max(before);
        let is_repeatable = self.previous_end == end && self.unknowns.len() == unknowns;
        Ok((outcome?, is_repeatable.then_some(depth)))
    }
}
