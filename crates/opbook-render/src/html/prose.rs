//! Markdown as HTML.
//!
//! pulldown-cmark writes the plain markup. All that could point anywhere or hold raw HTML is
//! replaced first by HTML of our own making.

use std::hash::Hasher;
use std::ops::Range;
use std::sync::PoisonError;

use maud::{Markup, PreEscaped, html};
use opbook_prose::{Prose, slug};
use opbook_source::FileId;
use pulldown_cmark::{CowStr, Event, LinkType, Tag, TagEnd};

use super::layout::{Draft, Heading};
use super::words::{Events, first_word, is_address, joined_events, words_until};
use super::{Site, math};
use crate::book::Destination;
use crate::sanitise::{Reference, Sanitiser};

impl Site<'_, '_> {
    /// `prose` below a heading of this `level`. `owner` is the name under which its examples
    /// were judged.
    pub(super) fn prose(
        &self,
        draft: &mut Draft<'_>,
        prose: &Prose,
        owner: Option<&str>,
        level: usize,
    ) -> Markup {
        let formulas = math::formulas(prose);
        let masked = (!formulas.is_empty()).then(|| math::mask(prose, &formulas));
        let events = joined_events(masked.as_ref().unwrap_or(prose));
        let levels = events.iter().filter_map(|(event, _)| match event {
            Event::Start(Tag::Heading { level, .. }) => Some(*level as usize),
            _ => None,
        });
        let shift = (level + 1) as isize - levels.min().unwrap_or(0) as isize;
        let first_heading = draft.headings.len();
        let mut converter = Converter {
            site: self,
            draft,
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
        let list = contents_list(&draft.headings[first_heading..], level + 1);
        if let Some(&at) = contents.first() {
            out[at] = markup(list);
        }
        let mut body = String::new();
        pulldown_cmark::html::push_html(&mut body, out.into_iter());
        sanitiser.finish(&mut body);
        html! { section.prose { (PreEscaped(body)) } }
    }
}

fn markup<'t>(markup: Markup) -> Event<'t> {
    Event::InlineHtml(markup.0.into())
}

/// Tags whose other halves come with another event.
fn tags<'t>(tags: &'static str) -> Event<'t> {
    Event::InlineHtml(tags.into())
}

fn contents_list(headings: &[Heading], top: usize) -> Markup {
    html! { @if !headings.is_empty() { ul.toc {
        @for it in headings.iter().filter(|it| it.level <= top + 1) {
            li class=[(it.level > top).then_some("deeper")] { a href={ "#" (it.id) } { (it.title) } }
        }
    } } }
}

struct Converter<'c, 'p, 't> {
    site: &'c Site<'c, 'c>,
    draft: &'c mut Draft<'p>,
    prose: &'c Prose,
    owner: Option<&'c str>,
    formulas: Vec<Range<usize>>,
    /// What to add to the level of a heading.
    shift: isize,
    sanitiser: Sanitiser,
    out: Vec<Event<'t>>,
    /// What ends each link and heading that is open.
    closers: Vec<Event<'t>>,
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
                tags("")
            }
            Event::Start(Tag::Heading { level, .. }) => self.heading(level as isize, range),
            Event::Start(Tag::Link { link_type, dest_url, title, .. }) => {
                let scheme = if link_type == LinkType::Email { "mailto:" } else { "" };
                let url = self.url(&format!("{scheme}{dest_url}"));
                let Some(url) = url else { return self.closers.push(tags("")) };
                self.closers.push(Event::End(TagEnd::Link));
                let link_type = LinkType::Inline;
                Event::Start(Tag::Link { link_type, dest_url: url.into(), title, id: "".into() })
            }
            Event::End(TagEnd::Link | TagEnd::Heading(_)) => self.closers.pop().unwrap_or(event),
            Event::Start(Tag::Image { dest_url, .. }) => {
                markup(self.image(&dest_url, &words_until(rest, TagEnd::Image)))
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
                Some(id) => markup(self.site.link(self.draft, id, &code)),
                None => Event::Code(code),
            },
            Event::Text(text) if text.len() == range.len() => return self.text(text, range),
            Event::Start(Tag::Table(_)) => {
                self.out.push(tags("<div class=\"wide\" tabindex=\"0\">"));
                event
            }
            Event::End(TagEnd::Table) => {
                self.out.push(event);
                tags("</div>")
            }
            Event::TaskListMarker(is_done) => tags(if is_done { "☑ " } else { "☐ " }),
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
        let id = self.draft.ids.unique(slug(&words));
        let level = (level + self.shift).clamp(2, 6) as usize;
        self.draft.headings.push(Heading { level, id: id.clone(), title: words.replace('`', "") });
        let level = level.try_into().unwrap_or(pulldown_cmark::HeadingLevel::H6);
        self.closers.push(Event::End(TagEnd::Heading(level)));
        Event::Start(Tag::Heading { level, id: Some(id.into()), classes: vec![], attrs: vec![] })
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
            self.out.push(markup(math::found_to_html(&self.prose.text()[formula.clone()])));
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
                Some(id) if self.draft.item == Some(id) => None,
                Some(id) => Some(self.site.href(self.draft, id)),
                None => is_address(word).then(|| word.to_owned()),
            };
            if let Some(url) = url {
                self.out.push(markup(html! { (&text[done..at]) a href=(url) { (word) } }));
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
            let plain = || html! { pre tabindex="0" { code { (code.trim_end()) } } };
            return self.out.push(markup(formula.unwrap_or_else(plain)));
        };
        let example = self.site.example(self.draft, fence, self.owner);
        let is_lowering = fence.words.iter().any(|word| word.key == "after");
        let source = self.last_example.filter(|_| is_lowering);
        match source {
            Some(source) => self.pair(source, example),
            None => self.out.push(markup(example)),
        }
        self.last_example = Some(self.out.len() - 1 - usize::from(source.is_some()));
    }

    /// Puts `lowering` beside the example at `source`, below the paragraph that leads to it. Where
    /// more stands between them, the source is repeated.
    fn pair(&mut self, source: usize, lowering: Markup) {
        let between = &self.out[source + 1..];
        let paragraphs = between.iter().filter(|it| **it == Event::Start(Tag::Paragraph)).count();
        let is_lead_in = paragraphs == 1
            && matches!(between, [Event::Start(Tag::Paragraph), .., Event::End(TagEnd::Paragraph)]);
        let Event::InlineHtml(figure) = &self.out[source] else { return };
        let left =
            Event::InlineHtml(format!("<div class=\"lowering\"><div>{figure}</div><div>").into());
        if between.is_empty() || is_lead_in {
            self.out[source] = left;
        } else {
            self.out.push(left);
        }
        self.out.extend([markup(lowering), tags("</div></div>\n")]);
    }

    fn raw(&mut self, raw: &str) -> Event<'t> {
        let (mut sanitiser, mut clean) = (std::mem::take(&mut self.sanitiser), String::new());
        sanitiser.push(&mut clean, raw, &mut |reference| match reference {
            Reference::Link(url) => self.url(url),
            Reference::Image { source, text } => Some(self.image(source, text).0),
        });
        self.sanitiser = sanitiser;
        Event::InlineHtml(clean.into())
    }

    /// `None` unless it is safe and leads somewhere.
    fn url(&self, url: &str) -> Option<String> {
        let (site, root) = (self.site, self.draft.root);
        if let Some(anchor) = url.strip_prefix('#').filter(|it| has_anchor(self.prose, it)) {
            return Some(format!("#{anchor}"));
        }
        if let Some(path) = site.guide_link(self.file(), url) {
            return Some([root, &path].concat());
        }
        match site.book.resolve(self.draft.item.map(|id| site.book.items[id].subject), url) {
            Destination::Item(id, None) => Some(site.href(self.draft, id)),
            Destination::Item(id, Some(anchor)) => {
                Some(format!("{}#{anchor}", site.href(self.draft, id)))
            }
            Destination::External if url.starts_with("//") => Some(format!("https:{url}")),
            Destination::External => Some(url.into()),
            Destination::Other | Destination::Nowhere => None,
        }
    }

    /// An image of the project is copied. One of another host is linked, and never loaded.
    fn image(&self, source: &str, text: &str) -> Markup {
        let extension = source.rsplit('.').next().unwrap_or_default().to_lowercase();
        let is_image = ["avif", "gif", "jpeg", "jpg", "png", "svg", "webp"].contains(&&*extension);
        let file = self.file().filter(|_| is_image);
        if let Some(bytes) = file.and_then(|file| self.site.inputs.host.image(file, source)) {
            let mut hash = std::hash::DefaultHasher::new();
            hash.write(&bytes);
            let path = format!("assets/image-{:016x}.{extension}", hash.finish());
            let tag = html! { img src={ (self.draft.root) (path) } alt=(text); };
            self.site.images.lock().unwrap_or_else(PoisonError::into_inner).insert(path, bytes);
            return tag;
        }
        match self.url(source).filter(|_| self.closers.is_empty()) {
            Some(url) => {
                html! { a href=(url) { @if text.is_empty() { "image" } @else { (text) } } }
            }
            None => html! { (text) },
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
