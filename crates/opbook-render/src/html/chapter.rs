//! The home page, and the overview of each dialect or other chapter.

use maud::{Markup, html};
use opbook_ods::Definition;
use serde_json::json;

use super::layout::Draft;
use super::{Site, asset};
use crate::File;
use crate::book::{Chapter, ItemId, ItemList};
use crate::page;
use crate::subject::Kind;

impl Site<'_, '_> {
    pub(super) fn home_page(&self) -> File {
        let draft = &mut Draft::new("index.html", None);
        let dialects: Vec<ItemId> = self.book.chapters.iter().filter_map(|it| it.dialect).collect();
        let others: Vec<_> = self.book.chapters.iter().filter(|it| it.dialect.is_none()).collect();
        let main = html! {
            h1 { (self.inputs.title) }
            p.summary { (counts(self.book.items.iter().map(|item| item.subject.kind()))) }
            @if let Some(changes) = &self.inputs.evidence.changes {
                p { a href="changes.html" { "Changes since " (changes.since) } }
            }
            @if !self.guides.all.is_empty() { (draft.heading("Guide")) (self.guide_contents(draft)) }
            @if !dialects.is_empty() { (draft.heading("Dialects")) (self.index(draft, &dialects)) }
            @if !others.is_empty() {
                (draft.heading("Outside any dialect"))
                ul.names { @for it in others { li { a href={ (it.stem) "/index.html" } { (it.title) } } } }
            }
        };
        draft.headings.clear();
        self.finish(draft, self.inputs.title, main)
    }

    pub(super) fn changes_page(&self) -> Option<File> {
        let title = format!("Changes since {}", self.inputs.evidence.changes.as_ref()?.since);
        let draft = &mut Draft::new("changes.html", None);
        let sections = page::changes(&self.book);
        let main = html! {
            h1 { (title) }
            @if sections.is_empty() { p { "No definition has changed." } }
            @for section in &sections { (self.section(draft, section)) }
        };
        Some(self.finish(draft, &title, main))
    }

    /// Its overview, its list for the side, and its health page if it has ops.
    pub(super) fn chapter_files(&self, index: usize) -> Vec<File> {
        let chapter = &self.book.chapters[index];
        let path = format!("{}/index.html", chapter.stem);
        let draft = &mut Draft::new(&path, Some(index));
        let passes = self.passes_of(index);
        let main = html! {
            @match chapter.dialect {
                Some(id) => (self.item(draft, id)),
                None => { (self.crumbs(draft, "outside any dialect", None)) h1 { (chapter.title) } }
            }
            @for lists in chapter.lists.chunk_by(|a, b| a.kind == b.kind) {
                @if chapter.dialect.is_some() { (draft.heading(lists[0].kind.title())) }
                @for list in lists {
                    @if let Some(title) = &list.title {
                        @if chapter.dialect.is_some() { h3 { (title) } } @else { (draft.heading(title)) }
                    }
                    @if let Some(text) = list.description.and_then(page::prose) {
                        (self.prose(draft, &text, 3))
                    }
                    (self.index(draft, &list.items))
                }
            }
            @if !passes.is_empty() { (draft.heading("Related passes")) (self.index(draft, &passes)) }
        };
        let mut files = vec![self.finish(draft, chapter.title, main), self.siblings(chapter)];
        files.extend(self.health_page(index));
        files
    }

    /// The script that lists a chapter's items at the side of each of its pages.
    fn siblings(&self, chapter: &Chapter<'_>) -> File {
        let entry = |&id: &ItemId| (self.book.local_name(id), self.paths[id].rsplit('/').next());
        let together =
            |a: &ItemList<'_>, b: &ItemList<'_>| a.kind == b.kind && a.kind != Kind::Pass;
        let of_kind = |lists: &[ItemList<'_>]| {
            let entries: Vec<_> = lists.iter().flat_map(|list| &list.items).map(entry).collect();
            let group = lists[0].title.as_deref().filter(|_| lists[0].kind == Kind::Pass);
            (group.unwrap_or(lists[0].kind.title()).to_owned(), entries)
        };
        let lists: Vec<_> = chapter.lists.chunk_by(together).map(of_kind).collect();
        let script = format!("opbookContents({});\n", json!(lists));
        asset(&format!("{}/contents.js", chapter.stem), &script)
    }

    /// The passes that have the chapter's dialect in their name, as `tosa-to-linalg` has two.
    fn passes_of(&self, index: usize) -> Vec<ItemId> {
        let chapter = &self.book.chapters[index];
        let wanted = format!("-{}-", chapter.title.replace('_', "-"));
        let lists = self.book.chapters.iter().flat_map(|it| &it.lists);
        let passes = lists.filter(|it| it.kind == Kind::Pass && chapter.dialect.is_some());
        let is_related =
            |&id: &ItemId| format!("-{}-", self.book.items[id].subject.name()).contains(&wanted);
        passes.flat_map(|list| &list.items).copied().filter(is_related).collect()
    }

    /// A list of items with their summaries.
    fn index(&self, draft: &Draft<'_>, items: &[ItemId]) -> Markup {
        html! { dl.entries.index { @for &id in items {
            @let item = &self.book.items[id];
            dt {
                (self.link(draft, id, item.subject.name()))
                @if let Some(change) = self.book.change(item.subject) {
                    " " span.badge.change { (change.kind.title().to_lowercase()) }
                }
            }
            dd {
                (self.phrase(draft, &page::listed_summary(&self.book, item.subject)))
                @if let Some(Definition::Pass(pass)) = item.subject.definition() {
                    " " span.note { "· on " (self.phrase(draft, &[page::runs_on(&self.book, pass)])) }
                }
                @if item.subject.kind() == Kind::Dialect {
                    @let lists = self.book.chapters[item.chapter].lists.iter();
                    p.note { (counts(lists.flat_map(|list| list.items.iter().map(|_| list.kind)))) }
                }
            }
            "\n"
        } } }
    }
}

/// Such as "2 dialects, 31 ops, 1 pass".
fn counts(kinds: impl Iterator<Item = Kind> + Clone) -> String {
    let count = |kind: Kind| {
        let ending = if kind == Kind::Pass { "es" } else { "s" };
        match kinds.clone().filter(|own| *own == kind).count() {
            0 => None,
            1 => Some(format!("1 {}", kind.noun())),
            count => Some(format!("{count} {}{ending}", kind.noun())),
        }
    };
    let kinds = [Kind::Dialect, Kind::Op, Kind::Type, Kind::Attribute, Kind::Pass];
    kinds.into_iter().filter_map(count).collect::<Vec<_>>().join(", ")
}
