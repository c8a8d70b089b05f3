//! The home page, and the overview of each dialect or other chapter.

use serde_json::json;

use super::frame::Frame;
use super::{Site, asset, put};
use crate::File;
use crate::book::ItemId;
use crate::page::{self, one_line};
use crate::sanitise::escape;
use crate::subject::Kind;

impl Site<'_, '_> {
    pub(super) fn home_page(&self) -> File {
        let mut frame = Frame::new("index.html", None);
        put!(frame.out => "<h1>", escape(self.inputs.title), "</h1>\n<p class=\"summary\">",
            census(self.book.items.iter().map(|item| item.subject.kind())), "</p>\n");
        if !self.guides.is_empty() {
            frame.heading("Guide");
            frame.out.push_str("<ul>\n");
            for guide in &self.guides {
                put!(frame.out => "<li><a href=\"", guide.path, "\">", escape(&guide.title),
                    "</a></li>\n");
            }
            frame.out.push_str("</ul>\n");
        }
        let dialects: Vec<ItemId> = self.book.chapters.iter().filter_map(|it| it.dialect).collect();
        if !dialects.is_empty() {
            frame.heading("Dialects");
            self.index(&mut frame, &dialects);
        }
        let mut others = self.book.chapters.iter().filter(|it| it.dialect.is_none()).peekable();
        if others.peek().is_some() {
            frame.heading("Outside any dialect");
            frame.out.push_str("<ul class=\"names\">\n");
            others.for_each(|it| {
                put!(frame.out => "<li><a href=\"", it.stem, "/index.html\">", it.title,
                    "</a></li>\n")
            });
            frame.out.push_str("</ul>\n");
        }
        frame.headings.clear();
        self.finish(frame, self.inputs.title)
    }

    /// Its overview, its list for the side, and its health page if it has ops.
    pub(super) fn chapter_files(&self, index: usize) -> Vec<File> {
        let chapter = &self.book.chapters[index];
        let path = format!("{}/index.html", chapter.stem);
        let mut frame = Frame::new(&path, Some(index));
        match chapter.dialect {
            Some(id) => self.item(&mut frame, id),
            None => self.title(&mut frame, "outside any dialect", chapter.title, None),
        }
        let mut lists = Vec::new();
        for shelves in chapter.shelves.chunk_by(|a, b| a.kind == b.kind) {
            if chapter.dialect.is_some() {
                frame.heading(shelves[0].kind.title());
            }
            for shelf in shelves {
                if let Some(group) = shelf.group {
                    put!(frame.out => "<h3>", escape(&one_line(&group.summary)), "</h3>\n");
                    page::prose(&group.description)
                        .iter()
                        .for_each(|it| self.prose(&mut frame, it, None, 3));
                }
                self.index(&mut frame, &shelf.items);
            }
            let file = |id: ItemId| self.paths[id].rsplit('/').next();
            let entries = shelves.iter().flat_map(|shelf| &shelf.items);
            let entries: Vec<_> = entries.map(|&id| (self.book.local_name(id), file(id))).collect();
            lists.push((shelves[0].kind.title(), entries));
        }
        let passes = self.passes_of(index);
        if !passes.is_empty() {
            frame.heading("Related passes");
            self.index(&mut frame, &passes);
        }
        let contents = format!("opbookContents({});\n", json!(lists));
        let contents = asset(&format!("{}/contents.js", chapter.stem), &contents);
        let mut files = vec![self.finish(frame, chapter.title), contents];
        files.extend(self.health_page(index));
        files
    }

    /// The passes that have the chapter's dialect in their name, as `tosa-to-linalg` has two.
    fn passes_of(&self, index: usize) -> Vec<ItemId> {
        let chapter = &self.book.chapters[index];
        let wanted = format!("-{}-", chapter.title.replace('_', "-"));
        let shelves = self.book.chapters.iter().flat_map(|it| &it.shelves);
        let passes = shelves.filter(|it| it.kind == Kind::Pass && chapter.dialect.is_some());
        let is_related =
            |&id: &ItemId| format!("-{}-", self.book.items[id].subject.name()).contains(&wanted);
        passes.flat_map(|shelf| &shelf.items).copied().filter(is_related).collect()
    }

    /// A list of items with their summaries.
    fn index(&self, frame: &mut Frame<'_>, items: &[ItemId]) {
        frame.out.push_str("<dl class=\"entries index\">\n");
        for &id in items {
            let subject = self.book.items[id].subject;
            put!(frame.out => "<dt><a href=\"", frame.root, self.paths[id], "\"><code>",
                escape(subject.name()), "</code></a></dt><dd>");
            self.phrase(frame, &page::listed_summary(&self.book, subject));
            if subject.kind() == Kind::Dialect {
                let shelves = self.book.chapters[self.book.items[id].chapter].shelves.iter();
                let kinds = shelves.flat_map(|shelf| shelf.items.iter().map(|_| shelf.kind));
                put!(frame.out => "<p class=\"note\">", census(kinds), "</p>");
            }
            frame.out.push_str("</dd>\n");
        }
        frame.out.push_str("</dl>\n");
    }
}

/// Such as "2 dialects, 31 ops, 1 pass".
fn census(kinds: impl Iterator<Item = Kind> + Clone) -> String {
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
