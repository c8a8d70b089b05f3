//! The page of an op, type, attribute, enum, interface, trait or pass.

use maud::{Markup, html};
use opbook_prose::slug;

use super::layout::Draft;
use super::{Site, example};
use crate::File;
use crate::book::ItemId;
use crate::highlight::Class;
use crate::page::{Body, Entry, Method, Page, Section, Syntax};
use crate::subject::Kind;

impl Site<'_, '_> {
    /// `None` for a dialect, whose page is its chapter's.
    pub(super) fn item_page(&self, id: ItemId) -> Option<File> {
        let item = &self.book.items[id];
        if item.subject.kind() == Kind::Dialect {
            return None;
        }
        let draft = &mut Draft::new(&self.paths[id], Some(item.chapter));
        let main = html! { (self.item(draft, id)) (self.users(draft, id)) };
        Some(self.finish(draft, item.subject.name(), main))
    }

    pub(super) fn item(&self, draft: &mut Draft<'_>, id: ItemId) -> Markup {
        let subject = self.book.items[id].subject;
        let page = Page::new(&self.book, subject);
        draft.item = Some(id);
        let source = subject.span().and_then(|span| self.source_url(draft.root, span));
        let generated = self.inputs.evidence.generated.get(subject.name());
        html! {
            (self.crumbs(draft, subject.kind().noun(), source))
            h1 { (subject.name()) }
            @if !page.summary.is_empty() { p.summary { (self.phrase(draft, &page.summary)) } }
            @if let Some(it) = &page.syntax { (syntax(it)) }
            @if let Some(text) = &page.description { (self.prose(draft, text, Some(subject.name()), 1)) }
            @if let Some(generated) = generated.filter(|_| subject.kind() == Kind::Op) {
                (draft.heading("Generated example")) (self.generated_example(draft, generated))
            }
            @for section in &page.sections { (self.section(draft, section)) }
        }
    }

    fn section(&self, draft: &mut Draft<'_>, section: &Section) -> Markup {
        html! { (draft.heading(section.title)) @match &section.body {
            Body::Entries(entries) => dl.entries.arguments {
                @for entry in entries { (self.entry(draft, entry)) }
            },
            Body::Facts(facts) => dl.entries.facts {
                @for (label, text) in facts { dt { (label) } dd { (self.phrase(draft, text)) } }
            },
            Body::Table(head, rows) => div.wide tabindex="0" { table aria-label=(section.title) {
                thead { tr { @for cell in *head { th { (cell) } } } }
                tbody { @for row in rows { tr { @for cell in row { td { (self.phrase(draft, cell)) } } } } }
            } },
            Body::Methods(methods) => { @for method in methods { (self.method(draft, method)) } }
        } }
    }

    fn entry(&self, draft: &mut Draft<'_>, entry: &Entry) -> Markup {
        html! {
            dt { code { (entry.name) } @for badge in &entry.badges { " " span.badge { (badge) } } }
            dd {
                @if let Some(text) = &entry.description { (self.prose(draft, text, None, 2)) }
                p.constraint {
                    (self.phrase(draft, &entry.constraint))
                    @if let Some(default) = &entry.default { " · default " code { (default) } }
                }
                @if !entry.cases.is_empty() { p.cases { (self.phrase(draft, &entry.cases)) } }
            }
            "\n"
        }
    }

    fn method(&self, draft: &mut Draft<'_>, method: &Method) -> Markup {
        html! {
            h3 id=(draft.ids.unique(slug(&method.name))) {
                code { (method.name) } " " span.badge { (method.note) }
            }
            pre.signature { code { (method.signature) } }
            @if let Some(text) = &method.description { (self.prose(draft, text, None, 3)) }
        }
    }

    /// The way back: what takes, has or implements the item, by chapter.
    fn users(&self, draft: &mut Draft<'_>, id: ItemId) -> Markup {
        let items = &self.book.items;
        let title = match items[id].subject.kind() {
            Kind::Interface => "Implemented or used by",
            Kind::Trait => "Found on",
            _ => "Used by",
        };
        let by_chapter = items[id].users.chunk_by(|&a, &b| items[a].chapter == items[b].chapter);
        html! { @if !items[id].users.is_empty() {
            (draft.heading(title))
            dl.entries.facts { @for users in by_chapter {
                dt { (self.book.chapters[items[users[0]].chapter].title) }
                dd { ul.names { @for &user in users {
                    li { a href=(self.href(draft, user)) { (items[user].subject.name()) } }
                } } }
            } }
        } }
    }
}

fn syntax(syntax: &Syntax) -> Markup {
    html! {
        pre.syntax { code { @for line in &syntax.lines { span.line { @for (class, text) in line {
            // The op's own name is no link here, so it should not look like one.
            @if *class == Class::Op { b { (text) } } @else { (example::piece(*class, text)) }
        } } } } }
        @if let Some(note) = syntax.note { p.note { (note) } }
    }
}
