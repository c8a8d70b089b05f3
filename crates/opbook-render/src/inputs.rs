//! What pages are made from, besides the definitions.

use std::path::Path;

use opbook_source::{FileId, Sources, Span};

use crate::Evidence;
use crate::sanitise::is_safe_url;

pub struct Inputs<'a> {
    pub title: &'a str,
    pub sources: &'a Sources,
    /// Markdown files to stand beside the generated pages.
    pub pages: &'a [FileId],
    pub evidence: &'a Evidence,
    pub host: &'a dyn Host,
}

/// What pages need to know of the project's files.
pub trait Host: Sync {
    /// The path as readers should see it: the same on every machine, with `/`.
    fn name(&self, path: &Path) -> String;

    /// Where a file or folder can be read elsewhere. Without that, a site has a copy of the file.
    fn url(&self, path: &Path, line: Option<usize>) -> Option<String>;

    /// Whether a page may show or link to what has this canonical path.
    fn may_publish(&self, real: &Path) -> bool;
}

impl Inputs<'_> {
    pub(crate) fn path(&self, file: FileId) -> &Path {
        self.sources.file(file).path()
    }

    pub(crate) fn name(&self, file: FileId) -> String {
        self.host.name(self.path(file))
    }

    pub(crate) fn line(&self, span: Span) -> usize {
        self.sources.file(span.file).line(span.start)
    }

    /// Where the line of `span` can be read elsewhere.
    pub(crate) fn url(&self, span: Span) -> Option<String> {
        self.host.url(self.path(span.file), Some(self.line(span))).filter(|url| is_safe_url(url))
    }
}
