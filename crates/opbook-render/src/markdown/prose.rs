//! A description as part of a larger Markdown page.
//!
//! The author's text is kept, and edited only where it must be: headings move below the item's,
//! links lead somewhere, footnotes get names of their own, and HTML is made harmless.

use std::ops::Range;

use opbook_prose::{Flavor, Prose, slug};
use percent_encoding::utf8_percent_encode;
use pulldown_cmark::{Event, LinkType, Tag, TagEnd};

use super::Writer;
use super::text::{ENDS_ADDRESS, escape};
use crate::book::{Destination, ItemId};
use crate::guide::heading_at;
use crate::names::Names;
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
        if is_plain(prose.text().trim_end()) {
            return one_line(prose.text());
        }
        // Joining lines changes what is markup, so it comes before the editing. The first word
        // keeps the line from being read as a heading or a fence, which in a cell it is not.
        let paragraphs: Vec<_> = prose.text().split("\n\n").map(one_line).collect();
        // Hugo leaves out HTML unless it is told otherwise.
        let gap = if self.generator() == Some(Flavor::Hugo) { " " } else { "<br>" };
        let line = format!("x {}", paragraphs.join(gap));
        let mut out = String::new();
        self.edited(&mut out, &Prose::markdown(&line.into()), from, 0, "");
        out["x".len()..].trim_start().replace("\\|", "|").replace('|', "\\|")
    }

    fn edited(&self, out: &mut String, prose: &Prose, from: ItemId, level: usize, gap: &str) {
        let text = prose.text().as_str();
        let mut editor = Editor {
            writer: self,
            from,
            prose,
            text,
            edits: Vec::new(),
            sanitiser: Sanitiser::default(),
            anchors: Names::default(),
        };
        let mut events = Vec::with_capacity(64);
        events.extend(prose.linked_events());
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

    fn image_url(&self, from: ItemId, url: &str) -> Option<String> {
        match self.book.resolve(None, url) {
            Destination::External => self.link_url(from, url),
            _ if is_safe_url(url) => self.foreign_address(from, url),
            _ => None,
        }
    }

    fn link_url(&self, from: ItemId, url: &str) -> Option<String> {
        match self.book.resolve(Some(self.book.items[from].subject), url) {
            Destination::Item(to, Some(slug)) => Some(self.inner_url(from, to, &slug)),
            Destination::Item(to, None) => Some(self.url(from, to).to_owned()),
            Destination::External => Some(utf8_percent_encode(url, ENDS_ADDRESS).to_string()),
            Destination::Other => self.foreign_address(from, url),
            Destination::Nowhere => None,
        }
    }
}

struct Editor<'e, 'b, 'm> {
    writer: &'e Writer<'b, 'm>,
    from: ItemId,
    prose: &'e Prose,
    text: &'e str,
    anchors: Names,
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
                        let url = self.writer.url(self.from, to);
                        self.edits.push((range.clone(), format!("[{}]({url})", &self.text[range])));
                    }
                }
                Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => self.html(range),
                Event::FootnoteReference(label) | Event::Start(Tag::FootnoteDefinition(label)) => {
                    self.footnote(label, range.start);
                }
                Event::Start(Tag::CodeBlock(_)) => self.fence(range.start),
                Event::Start(Tag::Paragraph) => {
                    self.fill(range.start..range.start + self.text[range].trim_end().len())
                }
                // To MkDocs, `[a](b c)` is a link, although its address has a blank.
                Event::Text(_)
                    if self.writer.generator() == Some(Flavor::Mkdocs)
                        && self.text[..range.end].ends_with(']')
                        && self.text[range.end..].starts_with('(') =>
                {
                    self.edits.push((range.end..range.end, "\\".into()));
                }
                // To MyST, a word in braces before code is a role.
                Event::Text(_)
                    if self.writer.generator() == Some(Flavor::Sphinx)
                        && self.text[..range.end].ends_with('}')
                        && self.text[range.end..].starts_with('`') =>
                {
                    self.edits.push((range.end - 1..range.end, "&#125;".into()));
                }
                _ => {}
            }
        }
    }

    fn footnote(&mut self, label: &str, start: usize) {
        let Some(start) = self.text[start..].find("[^").map(|at| start + at) else { return };
        if self.writer.generator() != Some(Flavor::Mkdocs) {
            let prefix = format!("{}-", self.writer.headings[self.from].anchor);
            return self.edits.push((start + 2..start + 2, prefix));
        }
        // Without an extension, MkDocs would take the note for the address of a link, and lose it.
        let end = self.text[start..].find(']').map_or(start, |at| start + at + 1);
        let is_note =
            self.text[end..].starts_with(':') && self.line_before(start).trim().is_empty();
        self.edits.push((start..end + usize::from(is_note), maud::html! { sup { (label) } }.0));
    }

    /// Gives an example its verdict.
    fn fence(&mut self, start: usize) {
        let Some(fence) = self.prose.fence_at(start) else { return };
        let edits = self.edits.len();
        self.fill(fence.opening.start..fence.range.end);
        if self.edits.len() > edits {
            return;
        }
        if self.writer.generator().is_some() {
            let info = self.text[fence.opening.clone()].trim_start_matches(['`', '~']);
            self.edits
                .push((fence.opening.end - info.len()..fence.opening.end, fence.language.clone()));
        }
        let verdict = self.writer.verdict(self.prose, fence, self.from);
        // A quote can end a block without a fence, and nothing can then follow it there.
        if !verdict.is_empty() && !fence.closer.is_empty() {
            let verdict = format!("\n{verdict}")
                .replace('\n', &format!("\n{}", self.margin(fence.opening.start)));
            self.edits.push((fence.range.end..fence.range.end, verdict));
        }
    }

    /// Puts an example from a test in the place of the block that names it, if it does.
    fn fill(&mut self, block: Range<usize>) {
        let Some(example) = self.writer.book.evidence.filled_at(self.prose, block.start) else {
            return;
        };
        let mut text = String::new();
        self.writer.supplied_example(&mut text, example, self.from);
        let text = text.replace('\n', &format!("\n{}", self.margin(block.start)));
        self.edits.push((block, text));
    }

    fn line_before(&self, at: usize) -> &str {
        self.text[..at].rsplit('\n').next().unwrap_or_default()
    }

    /// What keeps a new line in the list item or quote of the block that starts at `at`.
    fn margin(&self, at: usize) -> String {
        self.line_before(at).chars().map(|c| if c == '>' { c } else { ' ' }).collect()
    }

    /// A generator numbers repeated headings in its own way, so each gets an anchor of ours.
    fn anchor(&mut self, range: Range<usize>, words_end: usize) {
        let (words, own) = heading_at(self.prose, range.clone());
        let anchor = self.anchors.unique(own.clone().unwrap_or_else(|| slug(&words)));
        let anchor = self.writer.inner_anchor(self.from, &anchor);
        let (before, after) =
            self.writer.anchor_marks(self.writer.book.items[self.from].chapter, &anchor);
        if let Some(before) = before {
            let margin = self.margin(range.start);
            self.edits.push((
                range.start..range.start,
                format!("\n{margin}{before}\n{margin}\n{margin}"),
            ));
        }
        let end = range.start + self.text[range.clone()].trim_end().len();
        let written = own.and_then(|_| self.text[range.start..words_end].rfind("{#"));
        self.edits.push((written.map_or(words_end, |at| range.start + at)..end, after));
    }

    fn heading(&mut self, range: Range<usize>, level: usize, words_end: Option<usize>) {
        let is_anchored = self.writer.generator().is_some();
        if let Some(end) = words_end.filter(|_| is_anchored) {
            self.anchor(range.clone(), end);
        }
        let source = self.text[range.clone()].trim_end();
        let marks = "#".repeat(level);
        match words_end {
            // It is underlined.
            Some(end) if source.contains('\n') => {
                self.edits.push((range.start..range.start, marks + " "));
                if !is_anchored {
                    self.edits.push((end..range.start + source.len(), String::new()));
                }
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
                self.edits.push((range, escape(dest_url, false).into()));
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
            true => self.writer.image_url(self.from, dest_url),
            false => self.writer.link_url(self.from, dest_url),
        };
        match url {
            Some(url) if url == **dest_url && *link_type == LinkType::Inline => {}
            // A reference becomes inline, since its label may mean another address elsewhere.
            Some(url) => self.edits.push((tail, format!("]({url})"))),
            // Without its brackets, the text around it could join into another link.
            None => self.edits.extend([(opener, "\\[".into()), (tail, "\\]".into())]),
        }
    }

    fn html(&mut self, range: Range<usize>) {
        let (writer, from, source) = (self.writer, self.from, &self.text[range.clone()]);
        let mut clean = String::new();
        self.sanitiser.push(&mut clean, source, &mut |reference| match reference {
            // A generator rewrites no address in HTML, so only one with a host is sure to work.
            Reference::Link(url) => writer
                .link_url(from, url)
                .filter(|it| writer.generator().is_none() || it.contains("://")),
            Reference::Image { source, text, width } => Some(
                maud::html! { img src=(writer.image_url(from, source)?) alt=(text) width=[width]; }
                    .0,
            ),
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
