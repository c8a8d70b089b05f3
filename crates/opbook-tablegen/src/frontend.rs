//! The way in: loading root files one after another.

use std::path::PathBuf;

use bumpalo::Bump;
use opbook_source::{FileId, Sources};

use crate::Records;
use crate::lex::Lexer;
use crate::parse::{self, Shared};

/// Holds a small dialect, and leaves room in a huge page for its files.
const FIRST_CHUNK: usize = (1 << 20) - 4096;
/// Past this many bytes, new memory costs a session more than starting again does.
const FULL: usize = 12 << 20;

/// Reads root files. Keep one for each thread: it reuses its memory.
pub struct Frontend<'s> {
    sources: &'s Sources,
    lexer: Lexer<'s>,
    arena: Bump,
}

/// Reads several roots, and evaluates what they include in common only once.
pub struct Session<'a, 's> {
    sources: &'s Sources,
    lexer: &'a mut Lexer<'s>,
    arena: &'a Bump,
    shared: Shared<'a>,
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
        Frontend { sources, lexer: Lexer::new(), arena: Bump::with_capacity(FIRST_CHUNK) }
    }

    /// Evaluates `root` by itself. It never fails: look at [`Records::diagnostics`].
    pub fn load<'a>(&'a mut self, root: FileId, options: &Options) -> Records<'a> {
        self.arena.reset();
        parse::run(self.sources, &mut self.lexer, &self.arena, None, root, options)
    }

    /// Frees all that has been loaded.
    pub fn session(&mut self) -> Session<'_, 's> {
        self.arena.reset();
        let Frontend { sources, lexer, arena } = self;
        Session { sources, lexer, arena, shared: Shared::default() }
    }
}

impl<'a, 's> Session<'a, 's> {
    /// Gives just what [`Frontend::load`] does. The records of an earlier root may get new ids, and
    /// the anonymous ones new names.
    pub fn load(&mut self, root: FileId, options: &Options) -> Records<'a> {
        self.shared.begin_root();
        let shared = Some(&mut self.shared);
        let records = parse::run(self.sources, self.lexer, self.arena, shared, root, options);
        if records.has_errors() && self.shared.is_used {
            // What follows a stretch can change how it is read, but only in a root with errors.
            return parse::run(self.sources, self.lexer, self.arena, None, root, options);
        }
        records
    }

    /// Whether it is time for a new session.
    pub fn is_full(&self) -> bool {
        self.arena.allocated_bytes() - self.arena.chunk_capacity() > FULL
    }
}
