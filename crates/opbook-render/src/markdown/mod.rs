//! Pages as Markdown: a file for each dialect, or one piece for a build to splice in.

mod blocks;
mod examples;
mod flavor;
mod prose;
mod text;

use std::fmt::Write;
use std::sync::OnceLock;

pub use flavor::Destination;
use opbook_ods::{Definition, Model};
use opbook_prose::{Links, slug};
use rayon::prelude::*;
use text::{code, escape, fenced, push_code, push_unlinked, table};

use crate::book::{Book, Chapter, ItemId};
use crate::names::Names;
use crate::output::MARK;
use crate::page::{self, Body, Entry, Inline, Page, Section};
use crate::subject::{Kind, Subject};
use crate::{Evidence, File, Inputs};

/// `<dialect>.md` for each dialect of `documented`, and `passes.md`, `interfaces.md` and
/// `enums.md` for what belongs to none. Names are resolved in `all`.
pub fn files(
    documented: &Model,
    all: &Model,
    inputs: &Inputs<'_>,
    destination: Destination<'_>,
) -> Vec<File> {
    let links = Links::new(all);
    let write = || {
        let book = Book::new(documented, &links, false, inputs.evidence, Some(inputs));
        let mut writer = Writer::new(&book, "::mlir::", false);
        (writer.inputs, writer.destination) = (Some(inputs), Some(destination));
        writer.make_way();
        writer.files(inputs.title)
    };
    rayon::join(write, || links.index_anchors()).0
}

/// All of `documented` as one text, to stand where mlir-tblgen's did: with a title only if it has
/// a dialect, and with the anchors that mlir-tblgen gives under this `strip_prefix`.
pub fn text(documented: &Model, all: &Model, evidence: &Evidence, strip_prefix: &str) -> String {
    let links = Links::new(all);
    let book = Book::new(documented, &links, false, evidence, None);
    let writer = Writer::new(&book, strip_prefix, true);
    let items = |items: &[ItemId]| items.iter().map(|&id| writer.item(id)).collect::<Vec<_>>();
    let mut text = banner();
    for chapter in &book.chapters {
        if documented.dialects.is_empty() {
            text.extend(chapter.lists.iter().flat_map(|list| items(&list.items)));
        } else {
            text.extend(writer.chapter(chapter, items));
        }
    }
    opbook_source::displayable(&text).into_owned()
}

/// The section of one definition by itself, as an editor shows it. Names are resolved in `all`.
pub fn section(definition: Definition<'_>, all: &Model) -> String {
    let one = all.filter(|it| it.kind() == definition.kind() && it.origin() == definition.origin());
    let links = Links::new(all);
    let book = Book::new(&one, &links, false, Evidence::none(), None);
    let writer = Writer::new(&book, "::mlir::", false);
    let listed = book.chapters.iter().flat_map(|chapter| &chapter.lists).flat_map(|it| &it.items);
    let id = listed.copied().chain(book.chapters.iter().filter_map(|it| it.dialect)).next();
    let mut text = String::new();
    if let Some(id) = id {
        let _ = writeln!(text, "### {}", writer.headings[id].markdown);
        writer.page(&mut text, id, 3);
    }
    opbook_source::displayable(&text).into_owned()
}

fn banner() -> String {
    format!("<!-- {MARK}; do not edit -->\n")
}

struct Writer<'b, 'm> {
    book: &'b Book<'m>,
    /// By item.
    headings: Vec<Heading>,
    /// Whether all goes into one text that a site's build will process.
    is_spliced: bool,
    /// Of each chapter's file.
    stems: Vec<String>,
    inputs: Option<&'b Inputs<'b>>,
    destination: Option<Destination<'b>>,
}

struct Heading {
    level: usize,
    markdown: String,
    anchor: String,
    /// Whether the anchor differs from the one that the heading gets by itself.
    is_explicit: bool,
    url_on_page: OnceLock<String>,
    url_elsewhere: OnceLock<String>,
}

impl<'b, 'm> Writer<'b, 'm> {
    fn new(book: &'b Book<'m>, strip_prefix: &str, is_spliced: bool) -> Writer<'b, 'm> {
        let mut anchors: Vec<_> = book.chapters.iter().map(|_| Names::default()).collect();
        let headings = book.items.iter().map(|item| {
            let (words, old) = heading(item.subject, strip_prefix);
            let plain: String = words.iter().map(Inline::as_str).collect();
            let own = slug(&plain);
            let anchor = anchors[item.chapter].unique(old.map_or_else(|| own.clone(), slug));
            let mut markdown = String::new();
            words.iter().for_each(|it| push_unlinked(&mut markdown, it, false));
            Heading {
                level: 3 + usize::from(
                    item.is_grouped && book.chapters[item.chapter].dialect.is_some(),
                ),
                markdown,
                is_explicit: anchor != own,
                anchor,
                url_on_page: OnceLock::new(),
                url_elsewhere: OnceLock::new(),
            }
        });
        let stems = book.chapters.iter().map(|it| it.stem.clone()).collect();
        Writer {
            book,
            headings: headings.collect(),
            is_spliced,
            stems,
            inputs: None,
            destination: None,
        }
    }

    fn files(&self, title: &str) -> Vec<File> {
        let file = |(chapter, stem): (&Chapter<'m>, &String)| {
            let parts =
                self.chapter(chapter, |items| items.par_iter().map(|&id| self.item(id)).collect());
            self.file(stem, chapter.title, self.for_generator(parts))
        };
        let mut files: Vec<_> = self.book.chapters.par_iter().zip(&self.stems).map(file).collect();
        files.extend(self.changes());
        files.extend(self.index(title));
        files
    }

    /// Renames the pages that have the name of the index or of the changes, as `index` has.
    fn make_way(&mut self) {
        let index = self.generator().map(|_| "index");
        let changes = self.book.evidence.changes.as_ref().map(|_| "changes");
        let reserved: Vec<&str> =
            [self.index_stem(), index, changes].into_iter().flatten().collect();
        let mut names = Names::default();
        for stem in &mut self.stems {
            let is_taken = reserved.iter().any(|it| it.eq_ignore_ascii_case(stem));
            *stem = names.unique(if is_taken { format!("{stem}-dialect") } else { stem.clone() });
        }
    }

    fn changes(&self) -> Option<File> {
        let title = format!("Changes since {}", self.book.evidence.changes.as_ref()?.since);
        let (mut text, sections) = (self.title(&title), page::changes(self.book));
        if sections.is_empty() {
            text.push_str("\nNo definition has changed.\n");
        }
        for Section { title, body } in &sections {
            let Body::Table(head, rows) = body else { continue };
            let _ = write!(text, "\n## {title}\n");
            self.table(&mut text, head, rows, None);
        }
        Some(self.file("changes", &title, self.for_generator(vec![text])))
    }

    /// Its text in parts, which are only joined in the file.
    fn chapter(
        &self,
        chapter: &Chapter<'m>,
        items: impl Fn(&[ItemId]) -> Vec<String>,
    ) -> Vec<String> {
        let mut parts = Vec::new();
        if let Some(id) = chapter.dialect {
            let mut out = self.title(&format!("'{}' Dialect", chapter.title));
            self.page(&mut out, id, 1);
            if self.is_spliced && !out.lines().any(|line| line.trim() == "[TOC]") {
                out.push_str("\n[TOC]\n");
            }
            parts.push(out);
        }
        let is_alone = chapter.dialect.is_none() && !self.is_spliced;
        let mut last = None;
        for list in &chapter.lists {
            let mut out = String::new();
            if last.replace(list.kind) != Some(list.kind) {
                let title = list.kind.title();
                out.push_str(&if is_alone { self.title(title) } else { format!("\n## {title}\n") });
            }
            if let Some(title) = &list.title {
                let _ = write!(
                    out,
                    "\n{} {}\n",
                    if is_alone { "##" } else { "###" },
                    escape(title, false)
                );
            }
            if let Some(description) = list.description.and_then(page::prose) {
                self.prose(&mut out, &description, chapter.dialect.unwrap_or(list.items[0]), 3);
            }
            parts.push(out);
            parts.extend(items(&list.items));
        }
        parts
    }

    fn item(&self, id: ItemId) -> String {
        let Heading { level, markdown, anchor, is_explicit, .. } = &self.headings[id];
        let mut out = String::with_capacity(2048);
        let (before, after) = self.anchor_marks(self.book.items[id].chapter, anchor);
        if let Some(before) = before.filter(|_| *is_explicit || self.generator().is_some()) {
            let _ = write!(out, "\n{before}\n");
        }
        out.extend(["\n", &"#".repeat(*level), " ", markdown, &after, "\n"]);
        self.page(&mut out, id, *level);
        out
    }

    fn page(&self, out: &mut String, id: ItemId, level: usize) {
        let subject = self.book.items[id].subject;
        let page = Page::new(self.book, subject);
        let line = |out: &mut String, phrase: &[Inline]| {
            if !phrase.is_empty() {
                out.extend(["\n", &self.phrase(phrase, id, false), "\n"]);
            }
        };
        let examples = |out: &mut String| {
            self.book.examples(subject).iter().for_each(|it| self.supplied_example(out, it, id));
        };
        if !page.summary.is_empty() {
            out.extend(["\n_", &self.phrase(&page.summary, id, false), "_\n"]);
        }
        line(out, &page.change);
        if let Some(syntax) = &page.syntax {
            let mut text = String::with_capacity(256);
            for line in &syntax.lines {
                text.extend(line.iter().map(|it| &*it.1).chain(["\n"]));
            }
            text.pop();
            out.push_str("\nSyntax:\n");
            fenced(out, "", &text);
            line(out, &syntax.note());
        }
        if let Some(instance) = &page.instance {
            out.push_str("For example:\n");
            fenced(out, "mlir", instance);
        }
        if page.leads_with_examples() {
            examples(out);
        }
        if let Some(description) = &page.description {
            self.prose(out, description, id, level);
        }
        if !page.leads_with_examples() {
            examples(out);
        }
        page.sections.iter().for_each(|section| self.section(out, section, id, level + 1));
    }

    fn section(&self, out: &mut String, section: &Section, id: ItemId, level: usize) {
        let marks = "#".repeat(level);
        if !matches!(section.body, Body::Facts(_)) {
            out.extend(["\n", &marks, " ", section.title, "\n"]);
        }
        match &section.body {
            Body::Entries(entries) => {
                let rows: Vec<_> = entries.iter().map(|entry| self.cells(entry, id)).collect();
                table(out, &["Name", "Constraint", "Default", "Description"], &rows);
            }
            Body::Table(head, rows) => self.table(out, head, rows, Some(id)),
            Body::Facts(facts) => {
                for (label, text) in facts {
                    out.extend(["\n", label, ": ", &self.phrase(text, id, false), "\n"]);
                }
            }
            Body::Methods(methods) => {
                for method in methods {
                    let _ = write!(out, "\n{marks}# {}\n", code(&method.name, false));
                    fenced(out, "c++", &format!("{} // {}", method.signature, method.note));
                    if let Some(description) = &method.description {
                        self.prose(out, description, id, level + 1);
                    }
                }
            }
        }
    }

    fn table(
        &self,
        out: &mut String,
        head: &[&str],
        rows: &[Vec<Vec<Inline>>],
        from: Option<ItemId>,
    ) {
        let cells =
            |row: &Vec<Vec<Inline>>| row.iter().map(|it| self.phrase(it, from, true)).collect();
        table(out, head, &rows.iter().map(cells).collect::<Vec<_>>());
    }

    fn cells(&self, entry: &Entry, id: ItemId) -> Vec<String> {
        let mut name = code(&entry.name, true);
        name.extend(entry.badges.iter().flat_map(|badge| [" _", badge, "_"]));
        let mut constraint = self.phrase(&entry.constraint.in_one_line(), id, true);
        if !entry.cases.is_empty() {
            constraint.extend([". ", &self.phrase(&entry.cases, id, true)]);
        }
        let default = self.phrase(&entry.default, id, true);
        let description = entry.description.as_ref().map(|it| self.cell(it, id));
        vec![name, constraint, default, description.unwrap_or_default()]
    }

    fn phrase(&self, phrase: &[Inline], from: impl Into<Option<ItemId>>, in_cell: bool) -> String {
        let from = from.into();
        let room = |inline: &Inline| match inline {
            Inline::Link(text, to) => text.len() + self.url(from, *to).len() + 6,
            _ => inline.as_str().len() + 2,
        };
        let mut out = String::with_capacity(phrase.iter().map(room).sum());
        for inline in phrase {
            match inline {
                Inline::Link(text, to) if Some(*to) != from => {
                    // After a `!`, the link would be an image.
                    if out.ends_with('!') {
                        out.insert(out.len() - 1, '\\');
                    }
                    out.push('[');
                    push_code(&mut out, text, in_cell);
                    out.extend(["](", self.url(from, *to), ")"]);
                }
                _ => push_unlinked(&mut out, inline, in_cell),
            }
        }
        out
    }

    /// The address of an item.
    fn url(&self, from: impl Into<Option<ItemId>>, to: ItemId) -> &str {
        let here = from.into().map(|id| self.book.items[id].chapter);
        let (target, heading) = (&self.book.items[to], &self.headings[to]);
        let url = if here == Some(target.chapter) {
            &heading.url_on_page
        } else {
            &heading.url_elsewhere
        };
        url.get_or_init(|| {
            let is_page = target.subject.kind() == Kind::Dialect && self.generator().is_some();
            self.address(here, target.chapter, (!is_page).then_some(&*heading.anchor))
        })
    }

    /// The address of a heading in the description of an item.
    fn inner_url(&self, from: ItemId, to: ItemId, slug: &str) -> String {
        let [here, there] = [from, to].map(|id| self.book.items[id].chapter);
        self.address(Some(here), there, Some(&self.inner_anchor(to, slug)))
    }

    /// The anchor of a heading in the description of an item.
    fn inner_anchor(&self, id: ItemId, slug: &str) -> String {
        match self.generator() {
            Some(_) if self.book.items[id].subject.kind() != Kind::Dialect => {
                format!("{}-{slug}", self.headings[id].anchor)
            }
            _ => slug.to_owned(),
        }
    }
}

/// The words of a heading and, where they are not mlir-tblgen's, the words of that.
fn heading<'m>(subject: Subject<'m>, strip_prefix: &str) -> (Vec<Inline>, Option<&'m str>) {
    let name = || Inline::Code(subject.name().into());
    match subject {
        Subject::Definition(Definition::Dialect(it)) => {
            (vec![Inline::text(format!("'{}' Dialect", it.name))], None)
        }
        Subject::Definition(Definition::Op(op)) => {
            let class = op.qualified_cpp_class();
            (
                vec![
                    name(),
                    Inline::text(format!(
                        " ({})",
                        class.strip_prefix(strip_prefix).unwrap_or(&class)
                    )),
                ],
                None,
            )
        }
        Subject::Definition(Definition::Type(it) | Definition::Attribute(it))
            if it.mnemonic.is_some() =>
        {
            (vec![name(), Inline::text(format!(" ({})", it.cpp_class))], Some(&it.cpp_class))
        }
        Subject::Definition(Definition::Pass(it)) => {
            (vec![Inline::Code(format!("-{}", it.argument))], None)
        }
        Subject::Definition(Definition::Interface(it)) => {
            let record = Inline::Code(it.origin.name.clone());
            (vec![Inline::text(format!("{} (", it.name)), record, Inline::text(")")], None)
        }
        Subject::Constraint(it) if !it.summary.is_empty() => (vec![name()], Some(&it.summary)),
        _ => (vec![Inline::text(subject.name())], None),
    }
}
