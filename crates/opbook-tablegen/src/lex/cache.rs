//! Tokens that outlive a root file.
//!
//! Which text is live depends on the macros, but the tokens between two directives do not. So the
//! unit that is kept is a *run*: the tokens from one offset up to the next directive, at most.

use opbook_source::{FileId, SourceFile};
use rustc_hash::FxHashMap;

use super::scanner::Scanner;
use super::token::{Interner, Token};

pub(crate) struct TokenCache<'s> {
    pub(super) tokens: Vec<Token>,
    pub(super) names: Interner<'s>,
    /// Until this is set, each run replaces the last: a process that reads one root would pay more
    /// for the memory than it could ever save.
    pub(crate) keep: bool,
    /// The index of the first token of the run at an offset.
    runs: FxHashMap<(FileId, u32), usize>,
    /// The directive that ends the region at an offset.
    region_ends: FxHashMap<(FileId, u32), Token>,
}

impl<'s> TokenCache<'s> {
    pub(crate) fn new() -> TokenCache<'s> {
        TokenCache {
            tokens: Vec::with_capacity(1024),
            keep: false,
            names: Interner::new(),
            runs: FxHashMap::default(),
            region_ends: FxHashMap::default(),
        }
    }

    /// The index of the first token of the run that begins at `offset`.
    pub(super) fn run(&mut self, file: &'s SourceFile, offset: u32) -> usize {
        let mut scanner =
            Scanner { text: file.text(), at: offset as usize, names: &mut self.names };
        if !self.keep {
            self.tokens.clear();
            scanner.scan_run(&mut self.tokens);
            return 0;
        }
        *self.runs.entry((file.id(), offset)).or_insert_with(|| {
            let first = self.tokens.len();
            scanner.scan_run(&mut self.tokens);
            first
        })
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
