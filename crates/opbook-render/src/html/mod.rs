//! The reference site: static files that work from `file://`, from any sub-path and offline.
//!
//! Every page is `index.html` or lies in one folder below it, so a link is the way up to the root
//! and then a path from there.

mod chapter;
mod code;
mod example;
mod grid;
mod guide;
mod health;
mod item;
mod layout;
mod links;
mod math;
mod prose;
mod search;
mod source;
mod words;

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use opbook_ods::Model;
use opbook_prose::Links;
use opbook_source::{Diagnostic, FileId};
use rayon::prelude::*;

use crate::book::{Book, ItemId};
use crate::guide::Guides;
use crate::names::Names;
use crate::output::MARK;
use crate::subject::Kind;
use crate::{File, Inputs};

/// Every file of the site for `documented`, sorted by path, and a warning for each thing in the
/// project's text that it cannot show. Names are resolved in `all`.
pub fn files(documented: &Model, all: &Model, inputs: &Inputs<'_>) -> (Vec<File>, Vec<Diagnostic>) {
    let links = Links::new(all);
    let arrange = || Book::new(documented, &links, true, inputs.evidence, Some(inputs));
    let (book, ()) = rayon::join(arrange, || links.index_anchors());
    let (guides, warnings) = Guides::read(&book, inputs);
    let site = Site {
        paths: paths(&book),
        guides,
        copies: source::copies(&book, inputs),
        health: health::Health::new(&book, inputs.evidence),
        attached: Mutex::default(),
        warnings: Mutex::new(warnings),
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
        files.extend(site.changes_page());
        files.par_extend((0..site.guides.all.len()).into_par_iter().map(|it| site.guide_page(it)));
        files.par_extend(site.copies.par_iter().map(|(&file, path)| site.source_page(file, path)));
        files
    };
    let (mut files, others): (Vec<File>, _) = rayon::join(|| pages.collect(), others);
    files.extend(others);
    files.push(asset("assets/site.css", include_str!("../../assets/site.css")));
    files.push(asset("assets/site.js", include_str!("../../assets/site.js")));
    files.push(asset("assets/search.js", include_str!("../../assets/search.js")));
    files.extend(site.attached.into_inner().unwrap_or_default().into_values());
    files.sort_unstable_by(|a, b| a.path.cmp(&b.path));
    let mut warnings = site.warnings.into_inner().unwrap_or_default();
    warnings.sort_by_cached_key(|it| {
        (it.span.map(|span| (inputs.path(span.file), span.start)), it.message.clone())
    });
    warnings.dedup();
    (files, warnings)
}

fn asset(path: &str, text: &str) -> File {
    File::text(path, &[&format!("/* {MARK} */\n"), text])
}

struct Site<'a, 'm> {
    book: Book<'m>,
    inputs: &'a Inputs<'a>,
    /// Of each item's page, from the root.
    paths: Vec<String>,
    guides: Guides,
    /// The source files that the site has a copy of, with its path.
    copies: BTreeMap<FileId, String>,
    health: health::Health<'a>,
    /// The images and other files that the pages so far lead to, by path.
    attached: Mutex<BTreeMap<String, File>>,
    warnings: Mutex<Vec<Diagnostic>>,
}

impl Site<'_, '_> {
    fn warn(&self, warning: Diagnostic) {
        self.warnings.lock().unwrap_or_else(PoisonError::into_inner).push(warning);
    }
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
