//! The tokens at hand, and what scanning has found out that holds for every root.

use opbook_source::{FileId, SourceFile};
use rustc_hash::FxHashMap;

use super::scanner::Scanner;
use super::token::{Interner, Token};

pub(crate) struct Lexer<'s> {
    /// A *run*: tokens up to the next directive, at most.
    pub(super) tokens: Vec<Token>,
    pub(super) names: Interner<'s>,
    /// The directive that ends the region at an offset.
    region_ends: FxHashMap<(FileId, u32), Token>,
}

impl<'s> Lexer<'s> {
    pub(crate) fn new() -> Lexer<'s> {
        Lexer {
            tokens: Vec::with_capacity(1024),
            names: Interner::new(),
            region_ends: FxHashMap::default(),
        }
    }

    /// Replaces the tokens by the run that begins at `offset`. It may end at any `;` after the
    /// first `least`.
    pub(super) fn run(&mut self, file: &'s SourceFile, offset: u32, least: usize) {
        self.tokens.clear();
        let mut scanner =
            Scanner { text: file.text(), at: offset as usize, names: &mut self.names };
        scanner.scan_run(&mut self.tokens, least);
    }

    /// The `#else`, `#endif` or end of file that ends the region that begins at `offset`.
    pub(super) fn region_end(&mut self, file: &'s SourceFile, offset: u32) -> Token {
        *self.region_ends.entry((file.id(), offset)).or_insert_with(|| {
            Scanner { text: file.text(), at: offset as usize, names: &mut self.names }.skip_region()
        })
    }

    /// Notes the end of a region that was read, which spares a scan when a guard later skips it.
    pub(super) fn note_region_end(&mut self, file: FileId, offset: u32, end: Token) {
        self.region_ends.insert((file, offset), end);
    }
}
