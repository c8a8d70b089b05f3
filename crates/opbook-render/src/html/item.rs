//! The page of an op, type, attribute, enum, interface, trait or pass.

use opbook_prose::slug;

use super::frame::Frame;
use super::{Site, example, put};
use crate::File;
use crate::book::ItemId;
use crate::highlight::Class;
use crate::page::{Body, Entry, Inline, Method, Page, Syntax};
use crate::sanitise::escape;
use crate::subject::Kind;

impl Site<'_, '_> {
    /// `None` for a dialect, whose page is its chapter's.
    pub(super) fn item_page(&self, id: ItemId) -> Option<File> {
        let item = &self.book.items[id];
        (item.subject.kind() != Kind::Dialect).then(|| {
            let mut frame = Frame::new(&self.paths[id], Some(item.chapter));
            self.item(&mut frame, id);
            self.users(&mut frame, id);
            self.finish(frame, item.subject.name())
        })
    }

    pub(super) fn item(&self, frame: &mut Frame<'_>, id: ItemId) {
        let subject = self.book.items[id].subject;
        let page = Page::new(&self.book, subject);
        frame.item = Some(id);
        let source = subject.span().and_then(|span| self.source_url(frame.root, span));
        self.title(frame, subject.kind().noun(), subject.name(), source);
        if !page.summary.is_empty() {
            frame.out.push_str("<p class=\"summary\">");
            self.phrase(frame, &page.summary);
            frame.out.push_str("</p>\n");
        }
        if let Some(syntax) = &page.syntax {
            write_syntax(&mut frame.out, syntax);
        }
        if let Some(description) = &page.description {
            self.prose(frame, description, Some(subject.name()), 1);
        }
        let generated = self.inputs.evidence.generated.get(subject.name());
        if let Some(generated) = generated.filter(|_| subject.kind() == Kind::Op) {
            frame.heading("Generated example");
            let html = self.generated_example(frame, generated);
            frame.out.push_str(&html);
        }
        for section in &page.sections {
            frame.heading(section.title);
            self.body(frame, section.title, &section.body);
        }
    }

    fn body(&self, frame: &mut Frame<'_>, title: &str, body: &Body) {
        match body {
            Body::Entries(entries) => {
                frame.out.push_str("<dl class=\"entries arguments\">\n");
                entries.iter().for_each(|entry| self.entry(frame, entry));
                frame.out.push_str("</dl>\n");
            }
            Body::Facts(facts) => {
                frame.out.push_str("<dl class=\"entries facts\">\n");
                for (label, text) in facts {
                    put!(frame.out => "<dt>", label, "</dt><dd>");
                    self.phrase(frame, text);
                    frame.out.push_str("</dd>\n");
                }
                frame.out.push_str("</dl>\n");
            }
            Body::Table(head, rows) => {
                put!(frame.out => "<div class=\"wide\" tabindex=\"0\"><table aria-label=\"",
                    title, "\"><thead><tr>");
                head.iter().for_each(|cell| put!(frame.out => "<th>", cell, "</th>"));
                frame.out.push_str("</tr></thead><tbody>\n");
                for row in rows {
                    frame.out.push_str("<tr>");
                    for cell in row {
                        frame.out.push_str("<td>");
                        self.phrase(frame, cell);
                        frame.out.push_str("</td>");
                    }
                    frame.out.push_str("</tr>\n");
                }
                frame.out.push_str("</tbody></table></div>\n");
            }
            Body::Methods(methods) => methods.iter().for_each(|method| self.method(frame, method)),
        }
    }

    fn entry(&self, frame: &mut Frame<'_>, entry: &Entry) {
        put!(frame.out => "<dt><code>", escape(&entry.name), "</code>");
        entry
            .badges
            .iter()
            .for_each(|badge| put!(frame.out => " <span class=\"badge\">", badge, "</span>"));
        frame.out.push_str("</dt><dd>");
        if let Some(description) = &entry.description {
            self.prose(frame, description, None, 2);
        }
        let mut constraint = entry.constraint.clone();
        if let Some(default) = &entry.default {
            constraint.extend([Inline::text(" · default "), Inline::Code(default.clone())]);
        }
        for (class, text) in [("constraint", &constraint), ("cases", &entry.cases)] {
            if !text.is_empty() {
                put!(frame.out => "<p class=\"", class, "\">");
                self.phrase(frame, text);
                frame.out.push_str("</p>");
            }
        }
        frame.out.push_str("</dd>\n");
    }

    fn method(&self, frame: &mut Frame<'_>, method: &Method) {
        let id = frame.ids.unique(slug(&method.name));
        put!(frame.out => "<h3 id=\"", id, "\"><code>", escape(&method.name),
            "</code> <span class=\"badge\">");
        put!(frame.out => method.note, "</span></h3>\n<pre class=\"signature\"><code>",
            escape(&method.signature), "</code></pre>\n");
        if let Some(description) = &method.description {
            self.prose(frame, description, None, 3);
        }
    }

    /// The way back: what takes, has or implements the item, by chapter.
    fn users(&self, frame: &mut Frame<'_>, id: ItemId) {
        let items = &self.book.items;
        if items[id].users.is_empty() {
            return;
        }
        frame.heading(match items[id].subject.kind() {
            Kind::Interface => "Implemented or used by",
            Kind::Trait => "Found on",
            _ => "Used by",
        });
        frame.out.push_str("<dl class=\"entries facts\">\n");
        for users in items[id].users.chunk_by(|&a, &b| items[a].chapter == items[b].chapter) {
            let title = escape(self.book.chapters[items[users[0]].chapter].title);
            put!(frame.out => "<dt>", title, "</dt><dd><ul class=\"names\">");
            for &user in users {
                let name = escape(items[user].subject.name());
                put!(frame.out => "<li><a href=\"", frame.root, self.paths[user], "\">", name,
                    "</a></li>");
            }
            frame.out.push_str("</ul></dd>\n");
        }
        frame.out.push_str("</dl>\n");
    }
}

fn write_syntax(out: &mut String, syntax: &Syntax) {
    out.push_str("<pre class=\"syntax\"><code>");
    for line in &syntax.lines {
        out.push_str("<span class=\"line\">");
        for (class, text) in line {
            // The op's own name is no link here, so it should not look like one.
            match class {
                Class::Op => put!(out => "<b>", escape(text), "</b>"),
                _ => example::piece(out, *class, text),
            }
        }
        out.push_str("</span>");
    }
    out.push_str("</code></pre>\n");
    if let Some(note) = syntax.note {
        put!(out => "<p class=\"note\">", note, "</p>\n");
    }
}
