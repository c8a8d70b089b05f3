//! Pages as Markdown: a file for each dialect, or one piece for a build to splice in.

mod prose;

use std::collections::BTreeMap;
use std::fmt::Write;

use opbook_ods::{Definition, Model};
use opbook_prose::slug;
use rayon::prelude::*;

use crate::File;
use crate::book::{Book, Chapter, ItemId};
use crate::html::Generated;
use crate::names::Names;
use crate::output::MARK;
use crate::page::{self, Body, Entry, Inline, Page, Section, Syntax, one_line};
use crate::subject::Subject;

/// `<dialect>.md` for each dialect of `documented`, and `passes.md`, `interfaces.md` and
/// `enums.md` for what belongs to none. Names are resolved in `all`. `generated` has examples by
/// the names of ops.
pub fn files(
    documented: &Model,
    all: &Model,
    generated: &BTreeMap<String, Generated>,
) -> Vec<File> {
    let book = Book::new(documented, all, false);
    let writer = Writer::new(&book, "::mlir::", false);
    let file = |chapter: &Chapter<'_>| {
        let mut text = banner();
        writer.chapter(&mut text, chapter, |items| {
            let example = |id: ItemId| match book.items[id].subject {
                Subject::Definition(Definition::Op(op)) => generated.get(&op.name),
                _ => None,
            };
            items.par_iter().map(|&id| writer.item(id, example(id))).collect()
        });
        File::text(format!("{}.md", chapter.stem), &text)
    };
    book.chapters.par_iter().map(file).collect()
}

/// All of `documented` as one text, to stand where mlir-tblgen's did: with a title only if it has
/// a dialect, and with the anchors that mlir-tblgen gives under this `strip_prefix`.
pub fn text(documented: &Model, all: &Model, strip_prefix: &str) -> String {
    let book = Book::new(documented, all, false);
    let writer = Writer::new(&book, strip_prefix, true);
    let items =
        |items: &[ItemId]| items.iter().map(|&id| writer.item(id, None)).collect::<String>();
    let mut text = banner();
    for chapter in &book.chapters {
        if documented.dialects.is_empty() {
            text.extend(chapter.lists.iter().map(|list| items(&list.items)));
        } else {
            writer.chapter(&mut text, chapter, items);
        }
    }
    opbook_source::displayable(&text).into_owned()
}

/// The section of one definition by itself, as an editor shows it. Names are resolved in `all`.
pub fn section(definition: Definition<'_>, all: &Model) -> String {
    let one = all.filter(|it| it.kind() == definition.kind() && it.origin() == definition.origin());
    let book = Book::new(&one, all, false);
    let writer = Writer::new(&book, "::mlir::", false);
    let listed = book.chapters.iter().flat_map(|chapter| &chapter.lists).flat_map(|it| &it.items);
    let id = listed.copied().chain(book.chapters.iter().filter_map(|it| it.dialect)).next();
    let mut text = String::new();
    if let Some(id) = id {
        let _ = writeln!(text, "### {}", writer.headings[id].markdown);
        writer.page(&mut text, id, 3, None);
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
}

struct Heading {
    level: usize,
    markdown: String,
    anchor: String,
    /// Whether the anchor differs from the one that the heading gets by itself.
    is_explicit: bool,
}

impl<'b, 'm> Writer<'b, 'm> {
    fn new(book: &'b Book<'m>, strip_prefix: &str, is_spliced: bool) -> Writer<'b, 'm> {
        let mut anchors: Vec<_> = book.chapters.iter().map(|_| Names::default()).collect();
        let headings = book.items.iter().map(|item| {
            let (words, old) = heading(item.subject, strip_prefix);
            let plain: String = words.iter().map(Inline::as_str).collect();
            let own = slug(&plain);
            let anchor = anchors[item.chapter].unique(old.map_or_else(|| own.clone(), slug));
            let is_grouped =
                book.chapters[item.chapter].dialect.is_some() && item.subject.group().is_some();
            let markdown = words.iter().map(|it| unlinked(it, false)).collect();
            Heading {
                level: 3 + usize::from(is_grouped),
                markdown,
                is_explicit: anchor != own,
                anchor,
            }
        });
        Writer { book, headings: headings.collect(), is_spliced }
    }

    fn chapter(
        &self,
        out: &mut String,
        chapter: &Chapter<'m>,
        items: impl Fn(&[ItemId]) -> String,
    ) {
        if let Some(id) = chapter.dialect {
            let _ = write!(out, "\n# {}\n", self.headings[id].markdown);
            self.page(out, id, 1, None);
            if self.is_spliced && !out.lines().any(|line| line.trim() == "[TOC]") {
                out.push_str("\n[TOC]\n");
            }
        }
        let is_alone = chapter.dialect.is_none() && !self.is_spliced;
        let mut last = None;
        for list in &chapter.lists {
            if last.replace(list.kind) != Some(list.kind) {
                let _ =
                    write!(out, "\n{} {}\n", if is_alone { "#" } else { "##" }, list.kind.title());
            }
            if let Some(group) = list.group {
                let _ = write!(out, "\n### {}\n", escape(&one_line(&group.summary), false));
                if let Some(description) = page::prose(&group.description) {
                    self.prose(out, &description, chapter.dialect.unwrap_or(list.items[0]), 3);
                }
            }
            out.push_str(&items(&list.items));
        }
    }

    fn item(&self, id: ItemId, example: Option<&Generated>) -> String {
        let Heading { level, markdown, anchor, is_explicit } = &self.headings[id];
        let mut out = String::with_capacity(2048);
        if *is_explicit {
            let _ = write!(out, "\n<a id=\"{anchor}\"></a>\n");
        }
        let _ = write!(out, "\n{} {markdown}\n", "#".repeat(*level));
        self.page(&mut out, id, *level, example);
        out
    }

    fn page(&self, out: &mut String, id: ItemId, level: usize, example: Option<&Generated>) {
        let page = Page::new(self.book, self.book.items[id].subject);
        if !page.summary.is_empty() {
            let _ = write!(out, "\n_{}_\n", self.phrase(&page.summary, id, false));
        }
        if let Some(Syntax { lines, note }) = &page.syntax {
            let lines: Vec<String> =
                lines.iter().map(|line| line.iter().map(|it| &*it.1).collect()).collect();
            out.push_str("\nSyntax:\n");
            fenced(out, "", &lines.join("\n"));
            out.extend(note.iter().flat_map(|note| ["\n", note, "\n"]));
        }
        if let Some(description) = &page.description {
            self.prose(out, description, id, level);
        }
        if let Some(Generated { code: example, judged }) = example {
            let judge = escape(&judged.judge, false);
            let _ =
                write!(out, "\nExample, generated from the definition and verified by {judge}:\n");
            fenced(out, "mlir", example.trim_end());
        }
        page.sections.iter().for_each(|section| self.section(out, section, id, level + 1));
    }

    fn section(&self, out: &mut String, section: &Section, id: ItemId, level: usize) {
        let marks = "#".repeat(level);
        if !matches!(section.body, Body::Facts(_)) {
            let _ = write!(out, "\n{marks} {}\n", section.title);
        }
        match &section.body {
            Body::Entries(entries) => {
                let rows: Vec<_> = entries.iter().map(|entry| self.cells(entry, id)).collect();
                table(out, &["Name", "Constraint", "Default", "Description"], &rows);
            }
            Body::Table(head, rows) => {
                let cells = |row: &Vec<Vec<Inline>>| {
                    row.iter().map(|it| self.phrase(it, id, true)).collect()
                };
                table(out, head, &rows.iter().map(cells).collect::<Vec<_>>());
            }
            Body::Facts(facts) => {
                for (label, text) in facts {
                    let _ = write!(out, "\n{label}: {}\n", self.phrase(text, id, false));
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

    fn cells(&self, entry: &Entry, id: ItemId) -> Vec<String> {
        let mut name = code(&entry.name, true);
        name.extend(entry.badges.iter().flat_map(|badge| [" _", badge, "_"]));
        let mut constraint = self.phrase(&entry.constraint, id, true);
        if !entry.cases.is_empty() {
            constraint.extend([". ", &self.phrase(&entry.cases, id, true)]);
        }
        let default = entry.default.as_ref().map(|it| code(it, true));
        let description = entry.description.as_ref().map(|it| self.cell(it, id));
        vec![name, constraint, default.unwrap_or_default(), description.unwrap_or_default()]
    }

    fn phrase(&self, phrase: &[Inline], from: ItemId, in_cell: bool) -> String {
        let mut out = String::new();
        for inline in phrase {
            match inline {
                Inline::Link(text, to) if *to != from => {
                    // After a `!`, the link would be an image.
                    if out.ends_with('!') {
                        out.insert(out.len() - 1, '\\');
                    }
                    out.extend(["[", &code(text, in_cell), "](", &self.url(from, *to, None), ")"]);
                }
                _ => out.push_str(&unlinked(inline, in_cell)),
            }
        }
        out
    }

    fn url(&self, from: ItemId, to: ItemId, heading: Option<&str>) -> String {
        let [here, there] = [from, to].map(|id| self.book.items[id].chapter);
        let anchor = heading.unwrap_or(&self.headings[to].anchor);
        if here == there || self.is_spliced {
            format!("#{anchor}")
        } else {
            format!("{}.md#{anchor}", self.book.chapters[there].stem)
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

fn unlinked(inline: &Inline, in_cell: bool) -> String {
    match inline {
        Inline::Text(text) => escape(text, in_cell),
        Inline::Code(text) | Inline::Link(text, _) => code(text, in_cell),
    }
}

/// Leaves out the columns that are empty in every row.
fn table(out: &mut String, head: &[&str], rows: &[Vec<String>]) {
    let columns: Vec<_> =
        (0..head.len()).filter(|&at| rows.iter().any(|row| !row[at].is_empty())).collect();
    out.push_str("\n|");
    out.extend(columns.iter().flat_map(|&at| [" ", head[at], " |"]));
    out.push_str("\n|");
    out.extend(columns.iter().map(|_| " --- |"));
    for row in rows {
        out.push_str("\n|");
        let cell = |at: usize| if row[at].is_empty() { "—" } else { &row[at] };
        out.extend(columns.iter().flat_map(|&at| [" ", cell(at), " |"]));
    }
    out.push('\n');
}

/// More backticks than `text` has in a row, and at least `least`.
fn ticks(text: &str, least: usize) -> String {
    "`".repeat(text.split(|c| c != '`').map(|run| run.len() + 1).fold(least, usize::max))
}

fn fenced(out: &mut String, language: &str, text: &str) {
    let fence = ticks(text, 3);
    out.extend(["\n", &fence, language, "\n", text, "\n", &fence, "\n"]);
}

fn code(text: &str, in_cell: bool) -> String {
    if !text.is_empty() && !text.bytes().any(|byte| b"\n\r|`".contains(&byte)) {
        return ["`", text, "`"].concat();
    }
    let text = text.replace(['\n', '\r'], " ");
    let text = if in_cell { text.replace('|', "\\|") } else { text };
    match text.contains('`') || text.is_empty() {
        false => ["`", &text, "`"].concat(),
        true => format!("{ticks} {text} {ticks}", ticks = ticks(&text, 1)),
    }
}

fn escape(text: &str, in_cell: bool) -> String {
    let mut out = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let is_in_word = || {
            text[..at].ends_with(char::is_alphanumeric)
                && text[at + 1..].starts_with(char::is_alphanumeric)
        };
        match c {
            '\n' | '\r' => out.push(' '),
            '<' => out.push_str("&lt;"),
            '&' if !text[at + 1..].starts_with(' ') => out.push_str("&amp;"),
            '\\' | '`' | '*' | '[' | ']' | '~' => out.extend(['\\', c]),
            '_' if !is_in_word() => out.extend(['\\', c]),
            '|' if in_cell => out.extend(['\\', c]),
            _ => out.push(c),
        }
    }
    out
}
