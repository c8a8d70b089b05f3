//! Markdown as HTML.
//!
//! pulldown-cmark writes the plain markup. All that could point anywhere or hold raw HTML is
//! replaced first by HTML of our own making.

use std::cell::OnceCell;
use std::ops::Range;

use maud::{Markup, PreEscaped, html};
use opbook_prose::{Prose, slug};
use opbook_source::{Diagnostic, FileId};
use pulldown_cmark::{CowStr, Event, HeadingLevel, LinkType, Tag, TagEnd};

use super::layout::{Draft, Heading};
use super::words::{Events, first_word, is_address, joined_events, words_until};
use super::{Site, code, math};
use crate::guide::{Ids, NOT_SHOWN, heading_at};
use crate::sanitise::{Reference, Sanitiser};

impl Site<'_, '_> {
    /// `prose` below a heading of this `level`.
    pub(super) fn prose(&self, draft: &mut Draft<'_>, prose: &Prose, level: usize) -> Markup {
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
            at: 0..0,
            skipped: 0..0,
            formulas,
            shift,
            sanitiser: Sanitiser::default(),
            out: Vec::with_capacity(events.len()),
            ids: OnceCell::new(),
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
            li class=[(it.level > top).then_some("deeper")] { a href={ "#" (it.id) } { (math::in_line(&it.title)) } }
        }
    } } }
}

struct Converter<'c, 'p, 't> {
    site: &'c Site<'c, 'c>,
    draft: &'c mut Draft<'p>,
    prose: &'c Prose,
    ids: OnceCell<Ids>,
    /// The event at hand.
    at: Range<usize>,
    /// Markup that Markdown takes for text: an alert's first line, or a heading's `{#name}`.
    skipped: Range<usize>,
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
        self.at = range.clone();
        let filled = |offset| self.site.inputs.evidence.filled_at(self.prose, offset);
        let converted = match event {
            Event::Text(_) | Event::Code(_) | Event::SoftBreak
                if self.skipped.contains(&range.start) =>
            {
                return;
            }
            Event::Start(Tag::Paragraph) if let Some(example) = filled(range.start) => {
                words_until(rest, TagEnd::Paragraph);
                markup(self.site.supplied_example(self.draft, example))
            }
            Event::Start(Tag::BlockQuote(_)) if let Some((kind, title)) = alert(source) => {
                self.skipped =
                    range.start..range.start + source.find('\n').map_or(source.len(), |it| it + 1);
                let title = html! { p.alert-title { (title) } };
                Event::InlineHtml(format!("<blockquote class=\"alert {kind}\">{}", title.0).into())
            }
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
                markup(self.image(&dest_url, &words_until(rest, TagEnd::Image), None))
            }
            Event::Start(Tag::CodeBlock(_)) => {
                return self.code_block(range, &words_until(rest, TagEnd::CodeBlock));
            }
            Event::Start(tag @ Tag::MetadataBlock(_)) => {
                words_until(rest, tag.to_end());
                return;
            }
            Event::Start(Tag::HtmlBlock) => {
                return self.html_block(&words_until(rest, TagEnd::HtmlBlock));
            }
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
        let (title, id) = heading_at(self.prose, range.clone());
        if id.is_some() {
            let start = self.prose.text()[range.clone()].rfind("{#").unwrap_or_default();
            self.skipped = range.start + start..range.end;
        }
        let id = self.draft.ids.unique(id.unwrap_or_else(|| slug(&title)));
        let level = (level + self.shift).clamp(2, 6) as usize;
        self.draft.headings.push(Heading { level, id: id.clone(), title });
        let level = level.try_into().unwrap_or(HeadingLevel::H6);
        self.closers.push(Event::End(TagEnd::Heading(level)));
        Event::Start(Tag::Heading { level, id: Some(id.into()), classes: vec![], attrs: vec![] })
    }

    /// Text in which formulas are masked, and in which op names become links.
    fn text(&mut self, text: CowStr<'t>, range: Range<usize>) {
        if range.contains(&self.skipped.start) && !self.skipped.is_empty() {
            let kept = text.get(..self.skipped.start - range.start).unwrap_or_default().to_owned();
            return self.text(kept.into(), range.start..self.skipped.start);
        }
        let first = self.formulas.partition_point(|it| it.end <= range.start);
        let last = self.formulas.partition_point(|it| it.end <= range.end);
        let mut done = 0;
        for index in first..last {
            let formula = self.formulas[index].clone();
            let start = formula.start.saturating_sub(range.start);
            self.words(text.get(done..start).unwrap_or_default().to_owned().into());
            self.out.push(self.formula(formula.clone()));
            done = formula.end - range.start;
        }
        self.words(if done == 0 {
            text
        } else {
            text.get(done..).unwrap_or_default().to_owned().into()
        });
    }

    fn formula(&self, range: Range<usize>) -> Event<'t> {
        markup(math::typeset(self.prose.text(), range.clone()).unwrap_or_else(|source| {
            self.warn_in_guide(
                range,
                "this formula cannot be read, so it is shown as it is written".into(),
            );
            source
        }))
    }

    /// `masked` has a row of `x` for each formula in it.
    fn html_block(&mut self, mut masked: &str) {
        let first = self.formulas.partition_point(|it| it.start < self.at.start);
        let last = self.formulas.partition_point(|it| it.start < self.at.end);
        for index in first..last {
            let formula = self.formulas[index].clone();
            if let Some((before, after)) = masked.split_once(&"x".repeat(formula.len())) {
                let events = [self.raw(before), self.formula(formula)];
                self.out.extend(events);
                masked = after;
            }
        }
        let rest = self.raw(masked);
        self.out.push(rest);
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
        let filled =
            fence.and_then(|it| self.site.inputs.evidence.filled_at(self.prose, it.opening.start));
        if let Some(example) = filled {
            return self.out.push(markup(self.site.supplied_example(self.draft, example)));
        }
        // What `check` took for an example has a verdict. A fence that says `mlir` is one anywhere.
        let is_example = |it: &&opbook_prose::Fence| {
            it.language == "mlir" || self.site.judged(self.draft, self.prose, it).is_some()
        };
        let Some(fence) = fence.filter(is_example) else {
            let language = fence.map_or("", |it| &it.language);
            let formula = (language == "math").then(|| math::to_html(code, true));
            if matches!(formula, Some(None)) || language == "mermaid" {
                let opening = fence.map_or(range, |it| it.opening.clone());
                self.warn_in_guide(
                    opening,
                    format!("this `{language}` block is shown as it is written"),
                );
            }
            let plain = || html! { pre tabindex="0" { code { (code::highlighted(code.trim_end(), language)) } } };
            return self.out.push(markup(formula.flatten().unwrap_or_else(plain)));
        };
        let example = self.site.example(self.draft, self.prose, fence);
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
            Reference::Image { source, text, width } => Some(self.image(source, text, width).0),
        });
        self.sanitiser = sanitiser;
        Event::InlineHtml(clean.into())
    }

    /// `None` unless it is safe and leads somewhere.
    fn url(&self, url: &str) -> Option<String> {
        let address = self.site.address(self.draft, self.prose, &self.ids, self.file(), url);
        if address.is_none() {
            let message = format!("the site has nothing at `{url}`, so the link is shown as text");
            self.warn_in_guide(self.place_of(url), message);
        }
        address
    }

    /// An image of the project is copied. One of another host is linked, and never loaded.
    fn image(&self, source: &str, text: &str, width: Option<&str>) -> Markup {
        if let Some(url) =
            self.file().and_then(|it| self.site.image_address(self.draft, it, source))
        {
            return html! { img src=(url) alt=(text) width=[width]; };
        }
        if is_address(source) && self.closers.is_empty() {
            return html! { a href=(source) { @if text.is_empty() { "image" } @else { (text) } } };
        }
        if !is_address(source) {
            let message = format!("the project has no image `{source}`, so it is left out");
            let span = self.prose.text().locate(self.place_of(source));
            self.site.warn(Diagnostic::warning(NOT_SHOWN, span, message));
        }
        html! { (text) }
    }

    /// Where `url` stands in the event at hand, which may be a long block of HTML.
    fn place_of(&self, url: &str) -> Range<usize> {
        let offset = self.prose.text().get(self.at.clone()).and_then(|it| it.find(url));
        offset.map_or(self.at.clone(), |it| self.at.start + it..self.at.start + it + url.len())
    }

    /// Descriptions have the rules of `opbook check` for this.
    fn warn_in_guide(&self, range: Range<usize>, message: String) {
        if self.draft.guide.is_some() {
            self.site.warn(Diagnostic::warning(
                NOT_SHOWN,
                self.prose.text().locate(range),
                message,
            ));
        }
    }

    /// The file that holds the event at hand.
    fn file(&self) -> Option<FileId> {
        let guide = || Some(self.site.guides.all[self.draft.guide?].file);
        let text = self.prose.text();
        let located = text.get(self.at.clone()).and_then(|_| text.locate(self.at.clone()));
        located.map(|span| span.file).or_else(guide)
    }
}

/// The class and the title of a quote that starts as `> [!NOTE]` does.
fn alert(quote: &str) -> Option<(&'static str, String)> {
    let line = quote.lines().next()?.trim_start_matches([' ', '>']);
    let (kind, title) = line.strip_prefix("[!")?.split_once(']')?;
    if kind.is_empty() || !kind.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return None;
    }
    let kind = kind.to_lowercase();
    let class = match &*kind {
        "warning" | "attention" | "important" => "is-warning",
        "caution" | "danger" | "error" | "bug" => "is-danger",
        "tip" | "hint" | "success" => "is-tip",
        _ => "is-note",
    };
    let title = Some(title.trim()).filter(|it| !it.is_empty());
    Some((class, title.map_or_else(|| kind[..1].to_uppercase() + &kind[1..], str::to_owned)))
}
