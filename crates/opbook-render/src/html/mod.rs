//! The reference site: static files that work from `file://`, from any sub-path and offline.
//!
//! Every page is `index.html` or lies in one folder below it, so a link is the way up to the root
//! and then a path from there.

mod chapter;
mod example;
mod grid;
mod guide;
mod health;
mod item;
mod layout;
mod math;
mod prose;
mod search;
mod source;
mod words;

use std::collections::BTreeMap;
use std::sync::Mutex;

use opbook_ods::Model;
use opbook_prose::OpCoverage;
use opbook_source::{Diagnostic, FileId, Sources, Verdict};
use rayon::prelude::*;

use crate::File;
use crate::book::{Book, ItemId};
use crate::names::Names;
use crate::output::MARK;
use crate::subject::Kind;

/// What a site is made from, besides the definitions.
pub struct Inputs<'a> {
    pub title: &'a str,
    pub sources: &'a Sources,
    /// Markdown files to stand beside the generated pages.
    pub pages: &'a [FileId],
    pub evidence: &'a Evidence,
    pub host: &'a dyn Host,
}

/// What a site needs to know of the files that it is made from.
pub trait Host: Sync {
    /// The file's path as readers should see it: the same on every machine, with `/`.
    fn name(&self, file: FileId) -> String;

    /// Where the line can be read elsewhere. Without that, the site has a copy of the file.
    fn url(&self, file: FileId, line: usize) -> Option<String>;

    /// The image at `path`, relative to `file`, if it may be published.
    fn image(&self, file: FileId, path: &str) -> Option<Vec<u8>>;
}

/// What checking found out.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Evidence {
    /// By the name of the definition, or the file name of the page, and the fence's index.
    pub verdicts: BTreeMap<(String, usize), Judged>,
    /// By the name of an op that has no example of its own.
    pub generated: BTreeMap<String, Generated>,
    pub findings: Vec<Diagnostic>,
    pub coverage: Vec<OpCoverage>,
}

/// The verdict on an example.
#[derive(Clone, Debug)]
pub struct Judged {
    pub verdict: Verdict,
    /// Who gave it, as readers know them: `opbook`, `mlir-opt`.
    pub judge: String,
}

/// An example that was made from an op's definition.
#[derive(Clone, Debug)]
pub struct Generated {
    pub code: String,
    pub judged: Judged,
}

/// Every file of the site for `documented`, sorted by path. Names are resolved in `all`.
pub fn files(documented: &Model, all: &Model, inputs: &Inputs<'_>) -> Vec<File> {
    let book = Book::new(documented, all, true);
    let site = Site {
        paths: paths(&book),
        guides: guide::read(inputs),
        copies: source::copies(&book, inputs),
        health: health::Health::new(&book, inputs.evidence),
        images: Mutex::default(),
        book,
        inputs,
    };
    let pages = (0..site.book.items.len()).into_par_iter().filter_map(|id| site.item_page(id));
    let others = || {
        let mut files = vec![site.home_page(), site.search_index()];
        files.par_extend(
            (0..site.book.chapters.len())
                .into_par_iter()
                .flat_map_iter(|it| site.chapter_files(it)),
        );
        files.par_extend(site.guides.par_iter().map(|guide| site.guide_page(guide)));
        files.par_extend(site.copies.par_iter().map(|(&file, path)| site.source_page(file, path)));
        files
    };
    let (mut files, others): (Vec<File>, _) = rayon::join(|| pages.collect(), others);
    files.extend(others);
    files.push(asset("assets/site.css", include_str!("../../assets/site.css")));
    files.push(asset("assets/site.js", include_str!("../../assets/site.js")));
    files.push(asset("assets/search.js", include_str!("../../assets/search.js")));
    let images = site.images.into_inner().unwrap_or_default();
    files.extend(images.into_iter().map(|(path, bytes)| File { path, bytes }));
    files.sort_unstable_by(|a, b| a.path.cmp(&b.path));
    files
}

fn asset(path: &str, text: &str) -> File {
    File::text(path, &format!("/* {MARK} */\n{text}"))
}

struct Site<'a, 'm> {
    book: Book<'m>,
    inputs: &'a Inputs<'a>,
    /// Of each item's page, from the root.
    paths: Vec<String>,
    guides: Vec<guide::Guide>,
    /// The source files that the site has a copy of, with its path.
    copies: BTreeMap<FileId, String>,
    health: health::Health<'a>,
    /// Those met so far, by path.
    images: Mutex<BTreeMap<String, Vec<u8>>>,
}

fn paths(book: &Book<'_>) -> Vec<String> {
    let mut names: Vec<_> = book.chapters.iter().map(|_| Names::default()).collect();
    let path = |id: ItemId| {
        let (item, kind) = (&book.items[id], book.items[id].subject.kind());
        let folder = &book.chapters[item.chapter].stem;
        if kind == Kind::Dialect {
            return format!("{folder}/index.html");
        }
        let name = names[item.chapter].take(&format!("{}.{}", kind.noun(), book.local_name(id)));
        format!("{folder}/{name}.html")
    };
    (0..book.items.len()).map(path).collect()
}
