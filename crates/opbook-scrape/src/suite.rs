//! The tests of a project, each read only as far as it is needed.

use std::sync::OnceLock;

use opbook_ir::Context;
use opbook_syntax::{TokenId, lit};
use rayon::prelude::*;

use crate::module::Module;

/// A project's lit tests.
pub struct Suite<'t> {
    pub(crate) context: &'t Context,
    /// Sorted by path, which breaks every tie.
    pub(crate) files: Vec<File<'t>>,
}

/// A line of a test.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// As it was given to [`Suite::new`].
    pub path: String,
    pub line: usize,
}

pub(crate) struct File<'t> {
    pub path: &'t str,
    pub text: &'t str,
    pub test: lit::Test<'t>,
    modules: OnceLock<Vec<Module<'t>>>,
}

impl<'t> Suite<'t> {
    /// Takes each file's path and text. A file without a `RUN:` line is no test.
    pub fn new(context: &'t Context, files: &[(&'t str, &'t str)]) -> Suite<'t> {
        let read = |&(path, text): &(&'t str, &'t str)| {
            Some(File { path, text, test: lit::Test::parse(text)?, modules: OnceLock::new() })
        };
        let mut files: Vec<File> = files.par_iter().filter_map(read).collect();
        files.sort_by_key(|file| file.path);
        Suite { context, files }
    }
}

impl<'t> File<'t> {
    /// The parts that expect no error.
    pub(crate) fn modules(&self, context: &'t Context) -> &[Module<'t>] {
        if self.modules.get().is_none() {
            // Not within the cell: reading may load a dialect, and so wait for another thread.
            let valid = self.test.parts.iter().filter(|part| !part.expects_error);
            let modules = valid.map(|part| Module::new(context, part.text, part.line)).collect();
            self.modules.get_or_init(|| modules);
        }
        self.modules.get().map_or(&[], Vec::as_slice)
    }

    pub(crate) fn place(&self, module: &Module, token: TokenId) -> Place {
        Place { path: self.path.to_owned(), line: module.line(token) }
    }
}
