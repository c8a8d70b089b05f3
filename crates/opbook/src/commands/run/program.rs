//! The text that is run.

use std::fs::File;
use std::path::Path;
use std::sync::OnceLock;

use opbook_ir::Error;
use opbook_kernels::MappedText;
use opbook_source::{FileId, Limit, SourceFile, Sources, Span};

use crate::outcome::Failure;
use crate::terminal;

/// A file of this size holds weights, and to copy it would take much of the run.
const LARGE: u64 = 4 << 20;

pub(super) struct Program<'a> {
    pub(super) sources: &'a Sources,
    path: &'a Path,
    mapped: Option<MappedText>,
    /// A mapped text is copied here only when a message has to point into it.
    file: OnceLock<FileId>,
}

pub(super) fn is_large(path: &Path) -> bool {
    path != Path::new("-") && path.metadata().is_ok_and(|it| it.is_file() && it.len() >= LARGE)
}

impl<'a> Program<'a> {
    pub(super) fn open(sources: &'a Sources, path: &'a Path) -> Result<Self, Failure> {
        // Offsets have 32 bits.
        let most = sources.limits().get(Limit::FileSize).min(u32::MAX.into());
        let is_allowed = |file: &File| file.metadata().is_ok_and(|it| it.len() <= most);
        let file = is_large(path).then(|| File::open(path).ok()).flatten().filter(is_allowed);
        let mapped = file.and_then(|file| MappedText::new(&file));
        let program = Program { sources, path, mapped, file: OnceLock::new() };
        if program.mapped.is_none() {
            let file = crate::commands::opt::read(sources, path)?;
            program.file.get_or_init(|| file.id());
            terminal::report(sources, &file.encoding_warning());
        }
        Ok(program)
    }

    pub(super) fn text(&self) -> &str {
        self.mapped.as_deref().unwrap_or_else(|| self.file().text())
    }

    pub(super) fn file(&self) -> &'a SourceFile {
        let copy = || self.sources.add(self.path, self.mapped.as_deref().unwrap_or("").to_owned());
        self.sources.file(*self.file.get_or_init(copy))
    }

    pub(super) fn refuse<'e>(&self, errors: impl IntoIterator<Item = &'e Error>) -> Failure {
        for error in errors {
            let diagnostic =
                error.to_diagnostic("", |range| Some(Span::new(self.file().id(), range)));
            terminal::report(self.sources, [&diagnostic]);
        }
        Failure::Reported
    }
}
