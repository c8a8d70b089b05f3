//! The way in: loading root files one after another.

use std::path::PathBuf;

use bumpalo::Bump;
use opbook_source::{FileId, Sources};

use crate::Records;
use crate::lex::TokenCache;

/// Holds a usual dialect, and with the arena's own bookkeeping fills one huge page.
const FIRST_CHUNK: usize = (2 << 20) - 4096;

/// Reads root files. Keep one for each thread: from its second root on it lexes a file once, however
/// many roots include it, and it reuses its memory.
pub struct Frontend<'s> {
    sources: &'s Sources,
    tokens: TokenCache<'s>,
    arena: Bump,
}

/// What `-I` and `-D` say.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// Searched in order, after the working directory.
    pub include_dirs: Vec<PathBuf>,
    pub defines: Vec<String>,
    /// Leaves the working directory out, for roots that must read alike wherever they are loaded.
    pub skip_working_dir: bool,
}

impl<'s> Frontend<'s> {
    pub fn new(sources: &'s Sources) -> Frontend<'s> {
        Frontend { sources, tokens: TokenCache::new(), arena: Bump::with_capacity(FIRST_CHUNK) }
    }

    /// Evaluates `root`. It never fails: look at [`Records::diagnostics`].
    pub fn load<'a>(&'a mut self, root: FileId, options: &Options) -> Records<'a> {
        self.arena.reset();
        let records = crate::parse::run(self.sources, &mut self.tokens, &self.arena, root, options);
        self.tokens.keep = true;
        records
    }
}
