//! What surrounds the text of every page: its head, the bar, and the contents at the side.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{Site, math};
use crate::File;
use crate::book::ItemId;
use crate::names::Names;
use crate::output::MARK;
use crate::page::Inline;

/// Runs before the first paint, so that a chosen theme does not flash.
const THEME: &str = "try{const t=localStorage.getItem(\"opbook-theme\");\
                     if(t)document.documentElement.dataset.theme=t}catch{}";

/// The page that is being written.
#[derive(Default)]
pub(super) struct Draft<'p> {
    pub(super) path: &'p str,
    /// The way from the page to the root of the site.
    pub(super) root: &'static str,
    pub(super) chapter: Option<usize>,
    pub(super) item: Option<ItemId>,
    pub(super) guide: Option<usize>,
    pub(super) ids: Names,
    pub(super) headings: Vec<Heading>,
}

pub(super) struct Heading {
    pub(super) level: usize,
    pub(super) id: String,
    pub(super) title: String,
}

impl<'p> Draft<'p> {
    pub(super) fn new(path: &'p str, chapter: Option<usize>) -> Draft<'p> {
        let root = if path.contains('/') { "../" } else { "" };
        Draft { path, root, chapter, ..Draft::default() }
    }

    /// A heading of the second level, which the contents list.
    pub(super) fn heading(&mut self, title: &str) -> Markup {
        let id = self.ids.unique(opbook_prose::slug(title));
        let markup = html! { "\n" h2 id=(id) { (title) } };
        self.headings.push(Heading { level: 2, id, title: title.into() });
        markup
    }

    fn is_overview(&self) -> bool {
        self.path.ends_with("/index.html")
    }
}

impl Site<'_, '_> {
    /// The line above the title, which says where the page stands.
    pub(super) fn crumbs(&self, draft: &Draft<'_>, what: &str, source: Option<String>) -> Markup {
        html! { p.crumbs {
            @if let Some(chapter) = draft.chapter.filter(|_| !draft.is_overview()) {
                a href="index.html" { (self.book.chapters[chapter].title) }
                span aria-hidden="true" { "/" }
            }
            @for guide in self.guides_above(draft) {
                a href={ (draft.root) (guide.path) } { (math::in_line(&guide.title)) }
                span aria-hidden="true" { "/" }
            }
            span { (what) }
            @if let Some(url) = source { a.source href=(url) { "Source" } }
        } }
    }

    /// The address of an item's page.
    pub(super) fn href(&self, draft: &Draft<'_>, id: ItemId) -> String {
        [draft.root, &self.paths[id]].concat()
    }

    /// `text` as code that leads to an item's page, unless that is the page at hand.
    pub(super) fn link(&self, draft: &Draft<'_>, id: ItemId, text: &str) -> Markup {
        html! {
            @if draft.item == Some(id) { code { (text) } }
            @else { a href=(self.href(draft, id)) { code { (text) } } }
        }
    }

    pub(super) fn phrase(&self, draft: &Draft<'_>, phrase: &[Inline]) -> Markup {
        html! { @for inline in phrase { @match inline {
            Inline::Text(text) => (text),
            Inline::Code(text) => code { (text) },
            Inline::Link(text, to) => (self.link(draft, *to, text)),
        } } }
    }

    /// The whole page.
    pub(super) fn finish(&self, draft: &Draft<'_>, title: &str, main: Markup) -> File {
        let (root, site) = (draft.root, self.inputs.title);
        let page = html! {
            (DOCTYPE) (PreEscaped(format!("\n<!-- {MARK} -->\n")))
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { @if title != site { (title) " · " } (site) }
                    // Without an icon of its own, a page makes the browser ask the host for one.
                    link rel="icon" href="data:,";
                    link rel="stylesheet" href={ (root) "assets/site.css" };
                    script { (PreEscaped(THEME)) }
                    script defer src={ (root) "assets/site.js" } {}
                    script defer src={ (root) "assets/search.js" } {}
                    @if draft.chapter.is_some() { script defer src="contents.js" {} }
                }
                body data-root=(root) data-file=[draft.path.rsplit('/').next()] {
                    header.bar {
                        a.brand href={ (root) "index.html" } { (site) }
                        a.to-contents href="#opbook-contents" { "Contents" }
                    }
                    "\n" main { (main) } "\n"
                    nav.side id="opbook-contents" aria-label="Contents" { (self.contents(draft)) }
                }
            }
        };
        File::text(draft.path, &[page.0])
    }

    /// The links at the side. A script adds the items of the chapter below them.
    fn contents(&self, draft: &Draft<'_>) -> Markup {
        let entry = |path: &str, title: &str| {
            let current = (path == draft.path).then_some("page");
            html! { li { a href={ (draft.root) (path) } aria-current=[current] { (title) } } }
        };
        let sections: Vec<_> = draft.headings.iter().filter(|it| it.level == 2).collect();
        html! {
            @if let Some(index) = draft.chapter {
                @let chapter = &self.book.chapters[index];
                h2 { (chapter.title) }
                ul {
                    (entry(&format!("{}/index.html", chapter.stem), "Overview"))
                    @if self.health.covers(index) {
                        (entry(&format!("{}/health.html", chapter.stem), "Health"))
                    }
                }
            }
            // On an item's short page, they would only push its siblings out of sight.
            @if sections.len() > 1 && (draft.item.is_none() || draft.is_overview()) {
                h2 { "On this page" }
                ul { @for it in sections { li { a href={ "#" (it.id) } { (math::in_line(&it.title)) } } } }
            }
            @if draft.chapter.is_none() && !self.guides.all.is_empty() {
                h2 { "Guide" }
                (self.guide_contents(draft))
            }
            @if draft.chapter.is_none() && !self.book.chapters.is_empty() {
                h2 { "Reference" }
                ul {
                    @if self.inputs.evidence.changes.is_some() { (entry("changes.html", "Changes")) }
                    @for chapter in &self.book.chapters {
                        (entry(&format!("{}/index.html", chapter.stem), chapter.title))
                    }
                }
            }
        }
    }
}
