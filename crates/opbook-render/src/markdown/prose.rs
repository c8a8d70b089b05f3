//! A description as part of a larger Markdown page.
//!
//! The author's text is kept, and edited only where it must be: headings move below the item's,
//! links lead somewhere, footnotes get names of their own, and HTML is made harmless.

use std::ops::Range;

use opbook_prose::Prose;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use pulldown_cmark::{Event, LinkType, Tag, TagEnd};

use super::Writer;
use crate::book::{Destination, ItemId};
use crate::page::{is_plain, one_line};
use crate::sanitise::{Reference, Sanitiser, is_safe_url};

impl Writer<'_, '_> {
    /// Writes `prose` of the item `from` below a heading of this `level`.
    pub(super) fn prose(&self, out: &mut String, prose: &Prose, from: ItemId, level: usize) {
        out.push('\n');
        self.edited(out, prose, from, level, "\n\n");
        out.push('\n');
    }

    /// `prose` on one line, for a table.
    pub(super) fn cell(&self, prose: &Prose, from: ItemId) -> String {
        if is_plain(prose.text()) {
            return one_line(prose.text());
        }
        // Joining lines changes what is markup, so it comes before the editing. The first word
        // keeps the line from being read as a heading or a fence, which in a cell it is not.
        let paragraphs: Vec<_> = prose.text().split("\n\n").map(one_line).collect();
        let line = format!("x {}", paragraphs.join("<br>"));
        let mut out = String::new();
        self.edited(&mut out, &Prose::markdown(&line.into()), from, 0, "");
        out["x".len()..].trim_start().replace("\\|", "|").replace('|', "\\|")
    }

    fn edited(&self, out: &mut String, prose: &Prose, from: ItemId, level: usize, gap: &str) {
        let text = prose.text().as_str();
        let mut editor =
            Editor { writer: self, from, text, edits: Vec::new(), sanitiser: Sanitiser::default() };
        let events: Vec<_> = prose.linked_events().collect();
        let top = events.iter().filter_map(|(event, _)| match event {
            Event::Start(Tag::Heading { level, .. }) => Some(*level as usize),
            _ => None,
        });
        let shift = (level + 1).saturating_sub(top.min().unwrap_or(0));
        editor.visit(&events, shift);

        editor.edits.sort_by_key(|(range, _)| (range.start, range.end));
        let mut done = 0;
        for (range, replacement) in &editor.edits {
            if range.start >= done {
                out.extend([&text[done..range.start], replacement]);
                done = range.end;
            }
        }
        out.push_str(&text[done..]);
        out.truncate(out.trim_end().len());
        let mut closers = String::new();
        editor.sanitiser.finish(&mut closers);
        if !closers.is_empty() {
            out.extend([gap, &closers]);
        }
    }

    fn link_url(&self, from: ItemId, url: &str) -> Option<String> {
        match self.book.resolve(Some(self.book.items[from].subject), url) {
            Destination::Item(to, heading) => Some(self.url(from, to, heading.as_deref())),
            // The site that these pages join may well have it.
            Destination::External | Destination::Other => Some(url.to_owned()),
            Destination::Nowhere => None,
        }
    }
}

struct Editor<'e, 'b, 'm> {
    writer: &'e Writer<'b, 'm>,
    from: ItemId,
    text: &'e str,
    edits: Vec<(Range<usize>, String)>,
    sanitiser: Sanitiser,
}

impl Editor<'_, '_, '_> {
    fn visit(&mut self, events: &[(Event<'_>, Range<usize>)], shift: usize) {
        // The links, images and headings that are open.
        let mut open = Vec::new();
        for (index, (event, range)) in events.iter().enumerate() {
            let range = range.clone();
            match event {
                Event::Start(
                    tag @ (Tag::Link { .. } | Tag::Image { .. } | Tag::Heading { .. }),
                ) => {
                    open.push((index, tag));
                }
                Event::End(TagEnd::Link | TagEnd::Image | TagEnd::Heading(_)) => {
                    let Some((start, tag)) = open.pop() else { continue };
                    let words_end = (start + 1 < index).then(|| events[index - 1].1.end);
                    match tag {
                        Tag::Heading { level, .. } => {
                            self.heading(range, (*level as usize + shift).min(6), words_end)
                        }
                        _ => self.link(tag, range, words_end),
                    }
                }
                Event::Code(code)
                    if open.is_empty() && !self.text[..range.start].ends_with(['!', ']']) =>
                {
                    if let Some(to) = self.writer.book.named(code).filter(|&to| to != self.from) {
                        let url = self.writer.url(self.from, to, None);
                        self.edits.push((range.clone(), format!("[{}]({url})", &self.text[range])));
                    }
                }
                Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => self.html(range),
                Event::FootnoteReference(_) | Event::Start(Tag::FootnoteDefinition(_)) => {
                    let label = self.text[range.start..].find("[^").map(|at| range.start + at + 2);
                    self.edits.extend(label.map(|at| {
                        (at..at, format!("{}-", self.writer.headings[self.from].anchor))
                    }));
                }
                _ => {}
            }
        }
    }

    fn heading(&mut self, range: Range<usize>, level: usize, words_end: Option<usize>) {
        let source = self.text[range.clone()].trim_end();
        let marks = "#".repeat(level);
        match words_end {
            // It is underlined.
            Some(end) if source.contains('\n') => {
                self.edits.push((range.start..range.start, marks + " "));
                self.edits.push((end..range.start + source.len(), String::new()));
            }
            _ => {
                let length = source.len() - source.trim_start().trim_start_matches('#').len();
                self.edits.push((range.start..range.start + length, marks));
            }
        }
    }

    fn link(&mut self, tag: &Tag<'_>, mut range: Range<usize>, words_end: Option<usize>) {
        let (Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. }) = tag
        else {
            return;
        };
        let is_image = matches!(tag, Tag::Image { .. });
        if matches!(link_type, LinkType::Autolink | LinkType::Email) {
            if !is_safe_url(dest_url) {
                self.edits.push((range, super::escape(dest_url, false)));
            }
            return;
        }
        if matches!(link_type, LinkType::Collapsed | LinkType::CollapsedUnknown)
            && self.text[range.end..].starts_with("[]")
        {
            range.end += 2;
        }
        let opener = range.start..range.start + 1 + usize::from(is_image);
        let tail = words_end.unwrap_or(opener.end)..range.end;
        let url = match is_image {
            true => is_safe_url(dest_url).then(|| dest_url.to_string()),
            false => self.writer.link_url(self.from, dest_url),
        };
        match url {
            Some(url) if url == **dest_url && *link_type == LinkType::Inline => {}
            // A reference becomes inline, since its label may mean another address elsewhere.
            Some(url) => {
                self.edits.push((tail, format!("]({})", utf8_percent_encode(&url, ENDS_ADDRESS))))
            }
            // Without its brackets, the text around it could join into another link.
            None => self.edits.extend([(opener, "\\[".into()), (tail, "\\]".into())]),
        }
    }

    fn html(&mut self, range: Range<usize>) {
        let (writer, from, source) = (self.writer, self.from, &self.text[range.clone()]);
        let mut clean = String::new();
        self.sanitiser.push(&mut clean, source, &mut |reference| match reference {
            Reference::Link(url) => writer.link_url(from, url),
            Reference::Image { source, text } => {
                is_safe_url(source).then(|| maud::html! { img src=(source) alt=(text); }.0)
            }
        });
        if clean != source {
            // What is no longer HTML is read as Markdown, and must not become a link or a fence.
            let clean = clean.replace('[', "&#91;").replace('`', "&#96;").replace('~', "&#126;");
            self.edits.push((
                range,
                if clean.trim().is_empty() { format!("<!-- -->{clean}") } else { clean },
            ));
        }
    }
}

/// What would end a link's address, or be read as an escape in it.
const ENDS_ADDRESS: &AsciiSet =
    &CONTROLS.add(b' ').add(b'(').add(b')').add(b'<').add(b'>').add(b'\\').add(b'"');
