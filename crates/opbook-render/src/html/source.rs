//! Copies of source files, for links to a source line where the project has no other address.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use maud::html;
use opbook_source::{FileId, Span};

use super::Site;
use super::layout::Draft;
use crate::book::Book;
use crate::names::Names;
use crate::output::checksum;
use crate::{File, Inputs};

/// The files that need a copy, with its path.
pub(super) fn copies(book: &Book<'_>, inputs: &Inputs<'_>) -> BTreeMap<FileId, String> {
    let files: BTreeSet<FileId> = book.files().collect();
    let without_url =
        files.into_iter().filter(|&file| inputs.host.url(inputs.path(file), None).is_none());
    // Ids depend on the order of threads, so names are handed out in the order of paths.
    let mut files: Vec<_> =
        without_url.map(|file| (inputs.name(file), inputs.path(file), file)).collect();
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
        match self.copies.get(&span.file) {
            Some(path) => Some(format!("{root}{path}#L{}", self.inputs.line(span))),
            None => self.inputs.url(span),
        }
    }

    /// The path of a copy of a text file that an author links to.
    pub(super) fn linked_source(&self, real: &Path, line: Option<usize>) -> Option<String> {
        let file = self.inputs.sources.load(real).ok()?;
        let text = self.inputs.sources.file(file).text();
        if text.contains('\0') {
            return None;
        }
        let path = self.copies.get(&file).cloned().unwrap_or_else(|| {
            // Pages are written in any order, so the name cannot depend on those given so far.
            let name =
                Names::default().take(&real.file_name().unwrap_or_default().to_string_lossy());
            let path = format!(
                "src/{name}-{}.html",
                &checksum([&self.inputs.name(file), text].concat().as_bytes())[..8]
            );
            self.attach(self.source_page(file, &path))
        });
        Some(match line.filter(|line| (1..=text.lines().count()).contains(line)) {
            Some(line) => format!("{path}#L{line}"),
            None => path,
        })
    }

    pub(super) fn source_page(&self, file: FileId, path: &str) -> File {
        let (draft, name) = (Draft::new(path, None), self.inputs.name(file));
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
