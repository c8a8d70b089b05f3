//! The page of an op, type, attribute, enum, interface, trait or pass.

use maud::{Markup, html};
use opbook_ods::Definition;
use opbook_prose::slug;

use super::layout::Draft;
use super::{Site, code, example};
use crate::File;
use crate::book::ItemId;
use crate::page::{self, Body, Entry, Method, Page, Section, Syntax};
use crate::subject::Kind;
use opbook_syntax::highlight::Class;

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
        let examples = self.book.examples(subject);
        let supplied = |draft: &Draft<'_>| html! { @for it in examples { (self.supplied_example(draft, it)) } };
        html! {
            (self.crumbs(draft, subject.kind().noun(), source))
            h1 { (subject.name()) }
            @if !page.summary.is_empty() { p.summary { (self.phrase(draft, &page.summary)) } }
            @if !page.change.is_empty() { p.change { (self.phrase(draft, &page.change)) } }
            @if let Some(it) = &page.syntax {
                (syntax(it))
                @if it.has_cpp_part() { p.note {
                    (self.phrase(draft, &it.note())) @if page.instance.is_some() { " For example:" }
                } }
            }
            @if let Some(Definition::Pass(pass)) = subject.definition() {
                p.note { "It runs on " (self.phrase(draft, &[page::runs_on(&self.book, pass)])) "." }
            }
            @if let Some(instance) = &page.instance { div.instance { (self.mlir(draft, instance)) } }
            @if page.leads_with_examples() { (supplied(draft)) }
            @if let Some(text) = &page.description { (self.prose(draft, text, 1)) }
            @if !examples.is_empty() && !page.leads_with_examples() {
                (draft.heading(page::examples_title(examples))) (supplied(draft))
            }
            @for section in &page.sections { (self.section(draft, section)) }
        }
    }

    pub(super) fn section(&self, draft: &mut Draft<'_>, section: &Section) -> Markup {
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
            @let id = draft.ids.unique(entry_anchor(&entry.name));
            dt id=(id) { code { (entry.name) } @for badge in &entry.badges { " " span.badge { (badge) } } }
            dd {
                @if let Some(text) = &entry.description { (self.prose(draft, text, 2)) }
                @let allowed = html! {
                    (self.phrase(draft, &entry.constraint.text))
                    @if entry.constraint.has_more { ", with further conditions" }
                    @if !entry.default.is_empty() { " · default " (self.phrase(draft, &entry.default)) }
                };
                @if entry.constraint.sentence.is_empty() { p.constraint { (allowed) } }
                @else { div.constraint {
                    (allowed) " "
                    details { summary { "in words" } p { (self.phrase(draft, &entry.constraint.sentence)) } }
                } }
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
            pre.signature { code { (code::highlighted(&method.signature, "c++")) } }
            @if let Some(text) = &method.description { (self.prose(draft, text, 3)) }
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
    }
}

/// The id of an argument, parameter or option, which no heading can have.
pub(super) fn entry_anchor(name: &str) -> String {
    format!("arg.{}", slug(name))
}
