//! Markdown as HTML.
//!
//! pulldown-cmark writes the plain markup. All that could point anywhere or hold raw HTML is
//! replaced first by HTML of our own making.

use std::hash::Hasher;
use std::ops::Range;
use std::sync::PoisonError;

use opbook_prose::{Prose, slug};
use opbook_source::FileId;
use pulldown_cmark::{CowStr, Event, LinkType, Tag, TagEnd};

use super::frame::Frame;
use super::words::{Events, first_word, is_address, joined_events, words_until};
use super::{Site, math, put};
use crate::book::Destination;
use crate::sanitise::{Reference, Sanitiser, escape};

impl Site<'_, '_> {
    /// Writes `prose` below a heading of this `level`. `owner` is the name under which its examples
    /// were judged.
    pub(super) fn prose(
        &self,
        frame: &mut Frame<'_>,
        prose: &Prose,
        owner: Option<&str>,
        level: usize,
    ) {
        let formulas = math::formulas(prose);
        let masked = (!formulas.is_empty()).then(|| math::mask(prose, &formulas));
        let events = joined_events(masked.as_ref().unwrap_or(prose));
        let levels = events.iter().filter_map(|(event, _)| match event {
            Event::Start(Tag::Heading { level, .. }) => Some(*level as usize),
            _ => None,
        });
        let shift = (level + 1) as isize - levels.min().unwrap_or(0) as isize;
        let first_heading = frame.headings.len();
        let mut converter = Converter {
            site: self,
            frame,
            prose,
            owner,
            formulas,
            shift,
            sanitiser: Sanitiser::default(),
            out: Vec::with_capacity(events.len()),
            closers: Vec::new(),
            last_example: None,
            contents: Vec::new(),
        };
        let mut events = events.into_iter();
        while let Some((event, range)) = events.next() {
            converter.convert(event, range, &mut events);
        }
        let Converter { mut out, mut sanitiser, contents, .. } = converter;
        let list = contents_list(&frame.headings[first_heading..], level + 1);
        contents.into_iter().take(1).for_each(|at| out[at] = html(list.clone()));
        frame.out.push_str("<section class=\"prose\">");
        pulldown_cmark::html::push_html(&mut frame.out, out.into_iter());
        sanitiser.finish(&mut frame.out);
        frame.out.push_str("</section>\n");
    }
}

fn html<'t>(text: impl Into<CowStr<'t>>) -> Event<'t> {
    Event::InlineHtml(text.into())
}

fn contents_list(headings: &[(usize, String, String)], top: usize) -> String {
    let mut out = String::new();
    for (level, id, title) in headings.iter().filter(|(level, ..)| *level <= top + 1) {
        let class = if *level > top { " class=\"deeper\"" } else { "" };
        put!(out => "<li", class, "><a href=\"#", id, "\">", title, "</a></li>");
    }
    if out.is_empty() { out } else { format!("<ul class=\"toc\">{out}</ul>\n") }
}

struct Converter<'c, 'p, 't> {
    site: &'c Site<'c, 'c>,
    frame: &'c mut Frame<'p>,
    prose: &'c Prose,
    owner: Option<&'c str>,
    formulas: Vec<Range<usize>>,
    /// What to add to the level of a heading.
    shift: isize,
    sanitiser: Sanitiser,
    out: Vec<Event<'t>>,
    /// What ends each link and heading that is open.
    closers: Vec<String>,
    /// Where in `out` the last example stands.
    last_example: Option<usize>,
    /// Where in `out` a `[TOC]` stood.
    contents: Vec<usize>,
}

impl<'t> Converter<'_, '_, 't> {
    fn convert(&mut self, event: Event<'t>, range: Range<usize>, rest: &mut Events<'t>) {
        let source = self.prose.text().get(range.clone()).unwrap_or_default();
        let converted = match event {
            Event::Start(Tag::Paragraph) if source.trim() == "[TOC]" => {
                words_until(rest, TagEnd::Paragraph);
                self.contents.push(self.out.len());
                html("")
            }
            Event::Start(Tag::Heading { level, .. }) => self.heading(level as isize, range),
            Event::Start(Tag::Link { link_type, dest_url, title, .. }) => {
                let scheme = if link_type == LinkType::Email { "mailto:" } else { "" };
                let url = self.url(&format!("{scheme}{dest_url}"));
                self.closers.push(if url.is_some() { "</a>" } else { "" }.into());
                let title = if title.is_empty() {
                    String::new()
                } else {
                    format!(" title=\"{}\"", escape(&title))
                };
                html(url.map_or_else(String::new, |url| {
                    format!("<a href=\"{}\"{title}>", escape(&url))
                }))
            }
            Event::End(TagEnd::Link | TagEnd::Heading(_)) => {
                html(self.closers.pop().unwrap_or_default())
            }
            Event::Start(Tag::Image { dest_url, .. }) => {
                html(self.image(&dest_url, &words_until(rest, TagEnd::Image)))
            }
            Event::Start(Tag::CodeBlock(_)) => {
                return self.code_block(range, &words_until(rest, TagEnd::CodeBlock));
            }
            Event::Start(tag @ Tag::MetadataBlock(_)) => {
                words_until(rest, tag.to_end());
                return;
            }
            Event::Start(Tag::HtmlBlock) => self.raw(&words_until(rest, TagEnd::HtmlBlock)),
            Event::Html(raw) | Event::InlineHtml(raw) => self.raw(&raw),
            Event::Code(code) if self.closers.is_empty() => match self.site.book.named(&code) {
                Some(id) if self.frame.item != Some(id) => {
                    let url = self.site.href(self.frame.root, id);
                    html(format!("<a href=\"{url}\"><code>{}</code></a>", escape(&code)))
                }
                _ => Event::Code(code),
            },
            Event::Text(text) if text.len() == range.len() => return self.text(text, range),
            Event::Start(Tag::Table(_)) => {
                self.out.push(html("<div class=\"wide\" tabindex=\"0\">"));
                event
            }
            Event::End(TagEnd::Table) => {
                self.out.push(event);
                html("</div>")
            }
            Event::TaskListMarker(is_done) => html(if is_done { "☑ " } else { "☐ " }),
            other => other,
        };
        self.out.push(converted);
    }

    fn heading(&mut self, level: isize, range: Range<usize>) -> Event<'t> {
        let runs = self.prose.runs();
        let run = runs.get(runs.partition_point(|run| run.range.start < range.start));
        let inlines =
            run.filter(|run| run.range.start < range.end).map_or(&[][..], |run| &run.inlines);
        let words: String = inlines.iter().map(|it| &self.prose.text()[it.range.clone()]).collect();
        let (id, level) =
            (self.frame.ids.unique(slug(&words)), (level + self.shift).clamp(2, 6) as usize);
        self.closers.push(format!("</h{level}>\n"));
        let open = format!("<h{level} id=\"{id}\">");
        self.frame.headings.push((level, id, escape(&words.replace('`', "")).into()));
        html(open)
    }

    /// Text in which formulas are masked, and in which op names become links.
    fn text(&mut self, text: CowStr<'t>, range: Range<usize>) {
        let first = self.formulas.partition_point(|it| it.end <= range.start);
        let last = self.formulas.partition_point(|it| it.end <= range.end);
        let mut done = 0;
        for index in first..last {
            let formula = self.formulas[index].clone();
            let start = formula.start.saturating_sub(range.start);
            self.words(text.get(done..start).unwrap_or_default().to_owned().into());
            self.out.push(html(math::found_to_html(&self.prose.text()[formula.clone()])));
            done = formula.end - range.start;
        }
        self.words(if done == 0 {
            text
        } else {
            text.get(done..).unwrap_or_default().to_owned().into()
        });
    }

    fn words(&mut self, text: CowStr<'t>) {
        let (mut done, mut at) = (0, 0);
        while self.closers.is_empty() && at < text.len() {
            let word = first_word(&text[at..]);
            let url = match word.contains('.').then(|| self.site.book.named(word)).flatten() {
                Some(id) => {
                    (self.frame.item != Some(id)).then(|| self.site.href(self.frame.root, id))
                }
                None => is_address(word).then(|| escape(word).into()),
            };
            if let Some(url) = url {
                let (before, word_html) = (escape(&text[done..at]), escape(word));
                self.out.push(html(format!("{before}<a href=\"{url}\">{word_html}</a>")));
                done = at + word.len();
            }
            at = text.ceil_char_boundary(at + word.len().max(1));
        }
        self.out.push(Event::Text(if done == 0 { text } else { text[done..].to_owned().into() }));
    }

    fn code_block(&mut self, range: Range<usize>, code: &str) {
        let fence = self.prose.fence_at(range.start);
        let Some(fence) =
            fence.filter(|it| it.looks_like_mlir() || self.site.judged(it, self.owner).is_some())
        else {
            let formula =
                fence.filter(|it| it.language == "math").and_then(|_| math::to_html(code, true));
            let plain =
                || format!("<pre tabindex=\"0\"><code>{}</code></pre>\n", escape(code.trim_end()));
            return self.out.push(html(formula.unwrap_or_else(plain)));
        };
        let example = self.site.example(self.frame, fence, self.owner);
        let is_lowering = fence.words.iter().any(|word| word.key == "after");
        let source = self.last_example.filter(|_| is_lowering);
        match source {
            Some(source) => self.pair(source, example),
            None => self.out.push(html(example)),
        }
        self.last_example = Some(self.out.len() - 1 - usize::from(source.is_some()));
    }

    /// Puts `lowering` beside the example at `source`, below the paragraph that leads to it. Where
    /// more stands between them, the source is repeated.
    fn pair(&mut self, source: usize, lowering: String) {
        let between = &self.out[source + 1..];
        let paragraphs = between.iter().filter(|it| **it == Event::Start(Tag::Paragraph)).count();
        let is_lead_in = paragraphs == 1
            && matches!(between, [Event::Start(Tag::Paragraph), .., Event::End(TagEnd::Paragraph)]);
        let Event::InlineHtml(figure) = &self.out[source] else { return };
        let left = html(format!("<div class=\"lowering\"><div>{figure}</div><div>"));
        if between.is_empty() || is_lead_in {
            self.out[source] = left;
        } else {
            self.out.push(left);
        }
        self.out.extend([html(lowering), html("</div></div>\n")]);
    }

    fn raw(&mut self, raw: &str) -> Event<'t> {
        let (mut sanitiser, mut clean) = (std::mem::take(&mut self.sanitiser), String::new());
        sanitiser.push(&mut clean, raw, &mut |reference| match reference {
            Reference::Link(url) => self.url(url),
            Reference::Image { source, text } => Some(self.image(source, text)),
        });
        self.sanitiser = sanitiser;
        html(clean)
    }

    /// `None` unless it is safe and leads somewhere.
    fn url(&self, url: &str) -> Option<String> {
        let (site, root) = (self.site, self.frame.root);
        if let Some(anchor) = url.strip_prefix('#').filter(|it| has_anchor(self.prose, it)) {
            return Some(format!("#{anchor}"));
        }
        if let Some(path) = site.guide_link(self.file(), url) {
            return Some([root, &path].concat());
        }
        match site.book.resolve(self.frame.item.map(|id| site.book.items[id].subject), url) {
            Destination::Item(id, None) => Some(site.href(root, id)),
            Destination::Item(id, Some(anchor)) => {
                Some(format!("{}#{anchor}", site.href(root, id)))
            }
            Destination::External if url.starts_with("//") => Some(format!("https:{url}")),
            Destination::External => Some(url.into()),
            Destination::Other | Destination::Nowhere => None,
        }
    }

    /// An image of the project is copied. One of another host is linked, and never loaded.
    fn image(&self, source: &str, text: &str) -> String {
        let (extension, text) =
            (source.rsplit('.').next().unwrap_or_default().to_lowercase(), escape(text));
        let is_image = ["avif", "gif", "jpeg", "jpg", "png", "svg", "webp"].contains(&&*extension);
        let file = self.file().filter(|_| is_image);
        if let Some(bytes) = file.and_then(|file| self.site.inputs.host.image(file, source)) {
            let mut hash = std::hash::DefaultHasher::new();
            hash.write(&bytes);
            let path = format!("assets/image-{:016x}.{extension}", hash.finish());
            let tag = format!("<img src=\"{}{path}\" alt=\"{text}\">", self.frame.root);
            self.site.images.lock().unwrap_or_else(PoisonError::into_inner).insert(path, bytes);
            return tag;
        }
        match self.url(source).filter(|_| self.closers.is_empty()) {
            Some(url) => format!(
                "<a href=\"{}\">{}</a>",
                escape(&url),
                if text.is_empty() { "image" } else { &text }
            ),
            None => text.into(),
        }
    }

    fn file(&self) -> Option<FileId> {
        let text = self.prose.text();
        Some(text.pieces().first().map(|piece| piece.span).or(text.home())?.file)
    }
}

/// Whether a heading of `prose`, or HTML in it, has this anchor.
pub(super) fn has_anchor(prose: &Prose, anchor: &str) -> bool {
    let is_explicit = |name| prose.text().contains(&format!("<a {name}=\"{anchor}\""));
    prose.anchors().iter().any(|own| own == anchor) || is_explicit("id") || is_explicit("name")
}
