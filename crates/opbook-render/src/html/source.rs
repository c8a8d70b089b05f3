//! Copies of the `.td` files, for links to a source line where the project has no other address.

use std::collections::{BTreeMap, BTreeSet};

use maud::html;
use opbook_source::{FileId, Span};

use super::layout::Draft;
use super::{Inputs, Site};
use crate::File;
use crate::book::Book;
use crate::names::Names;
use crate::sanitise::is_safe_url;

/// The files that need a copy, with its path.
pub(super) fn copies(book: &Book<'_>, inputs: &Inputs<'_>) -> BTreeMap<FileId, String> {
    let files: BTreeSet<FileId> =
        book.items.iter().filter_map(|it| Some(it.subject.span()?.file)).collect();
    let without_url = files.into_iter().filter(|&file| inputs.host.url(file, 1).is_none());
    // Ids depend on the order of threads, so names are handed out in the order of paths.
    let mut files: Vec<_> = without_url
        .map(|file| (inputs.host.name(file), inputs.sources.file(file).path(), file))
        .collect();
    files.sort();
    let mut names = Names::default();
    let copy = |(name, _, file): (String, _, _)| {
        (file, format!("src/{}.html", names.take(name.rsplit('/').next().unwrap_or_default())))
    };
    files.into_iter().map(copy).collect()
}

impl Site<'_, '_> {
    /// The address of the line of `span`, from a page with this way to the `root`.
    pub(super) fn source_url(&self, root: &str, span: Span) -> Option<String> {
        let line = self.inputs.sources.file(span.file).line(span.start);
        match self.copies.get(&span.file) {
            Some(path) => Some(format!("{root}{path}#L{line}")),
            None => self.inputs.host.url(span.file, line).filter(|url| is_safe_url(url)),
        }
    }

    pub(super) fn source_page(&self, file: FileId, path: &str) -> File {
        let (draft, name) = (Draft::new(path, None), self.inputs.host.name(file));
        let lines = self.inputs.sources.file(file).text().lines();
        let main = html! {
            (self.crumbs(&draft, "source", None))
            h1 { (name) }
            pre.listing tabindex="0" {
                @for (index, line) in lines.enumerate() { span id={ "L" (index + 1) } { (line) "\n" } }
            }
        };
        self.finish(&draft, &name, main)
    }
}
