//! What surrounds the text of every page: its head, the bar, and the contents at the side.

use super::{Site, put};
use crate::File;
use crate::book::ItemId;
use crate::names::Names;
use crate::output::MARK;
use crate::page::Inline;
use crate::sanitise::escape;

/// Runs before the first paint, so that a chosen theme does not flash.
const THEME: &str = "<script>try{const t=localStorage.getItem(\"opbook-theme\");\
                     if(t)document.documentElement.dataset.theme=t}catch{}</script>";

/// A page while it is written.
pub(super) struct Frame<'p> {
    pub(super) path: &'p str,
    /// The way from the page to the root of the site.
    pub(super) root: &'static str,
    pub(super) chapter: Option<usize>,
    pub(super) item: Option<ItemId>,
    pub(super) out: String,
    pub(super) ids: Names,
    /// The level, id and HTML of each heading so far.
    pub(super) headings: Vec<(usize, String, String)>,
}

impl<'p> Frame<'p> {
    pub(super) fn new(path: &'p str, chapter: Option<usize>) -> Frame<'p> {
        Frame {
            path,
            root: if path.contains('/') { "../" } else { "" },
            chapter,
            item: None,
            out: String::with_capacity(4096),
            ids: Names::default(),
            headings: Vec::new(),
        }
    }

    /// A heading of the second level, which the contents list.
    pub(super) fn heading(&mut self, title: &str) {
        let (id, title) = (self.ids.unique(opbook_prose::slug(title)), escape(title));
        put!(self.out => "<h2 id=\"", id, "\">", title, "</h2>\n");
        self.headings.push((2, id, title.into()));
    }
}

impl Site<'_, '_> {
    /// The line above the title, which says where the page stands, and then the title.
    pub(super) fn title(
        &self,
        frame: &mut Frame<'_>,
        what: &str,
        title: &str,
        source: Option<String>,
    ) {
        let out = &mut frame.out;
        out.push_str("<p class=\"crumbs\">");
        if let Some(chapter) = frame.chapter.filter(|_| !frame.path.ends_with("/index.html")) {
            let title = escape(self.book.chapters[chapter].title);
            put!(out => "<a href=\"index.html\">", title,
                "</a><span aria-hidden=\"true\">/</span>");
        }
        put!(out => "<span>", what, "</span>");
        if let Some(url) = source {
            put!(out => "<a class=\"source\" href=\"", escape(&url), "\">Source</a>");
        }
        put!(out => "</p>\n<h1>", escape(title), "</h1>\n");
    }

    pub(super) fn phrase(&self, frame: &mut Frame<'_>, phrase: &[Inline]) {
        for inline in phrase {
            match inline {
                Inline::Text(text) => put!(frame.out => escape(text)),
                Inline::Link(code, to) if frame.item != Some(*to) => {
                    put!(frame.out => "<a href=\"", frame.root, self.paths[*to], "\"><code>",
                        escape(code), "</code></a>");
                }
                Inline::Code(code) | Inline::Link(code, _) => {
                    put!(frame.out => "<code>", escape(code), "</code>")
                }
            }
        }
    }

    /// The whole page.
    pub(super) fn finish(&self, frame: Frame<'_>, title: &str) -> File {
        let (root, site) = (frame.root, escape(self.inputs.title));
        let mut out = String::with_capacity(frame.out.len() + 2048);
        put!(out => "<!doctype html>\n<!-- ", MARK,
            " -->\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n");
        put!(out =>
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>");
        if title != self.inputs.title {
            put!(out => escape(title), " · ");
        }
        // Without an icon of its own, a page makes the browser ask the host for one.
        put!(out => site, "</title>\n<link rel=\"icon\" href=\"data:,\">\n");
        put!(out => "<link rel=\"stylesheet\" href=\"", root, "assets/site.css\">\n", THEME, "\n");
        for script in ["site", "search"] {
            put!(out => "<script defer src=\"", root, "assets/", script, ".js\"></script>\n");
        }
        if frame.chapter.is_some() {
            out.push_str("<script defer src=\"contents.js\"></script>\n");
        }
        let file = frame.path.rsplit('/').next().unwrap_or_default();
        put!(out => "</head>\n<body data-root=\"", root, "\" data-file=\"", file, "\">\n");
        put!(out => "<header class=\"bar\"><a class=\"brand\" href=\"", root, "index.html\">",
            site, "</a>");
        put!(out => "<a class=\"to-contents\" href=\"#opbook-contents\">Contents</a></header>\n");
        put!(out => "<main>\n", frame.out, "</main>\n");
        put!(out => "<nav class=\"side\" id=\"opbook-contents\" aria-label=\"Contents\">\n");
        self.contents(&mut out, &frame);
        out.push_str("</nav>\n</body>\n</html>\n");
        File::text(frame.path, &out)
    }

    /// The links at the side. A script adds the items of the chapter below them.
    fn contents(&self, out: &mut String, frame: &Frame<'_>) {
        let mut list = |title: &str, links: Vec<(String, String)>| {
            if links.is_empty() {
                return;
            }
            put!(out => "<h2>", escape(title), "</h2><ul>");
            for (path, html) in links {
                let root = if path.starts_with('#') { "" } else { frame.root };
                let current = if path == frame.path { " aria-current=\"page\"" } else { "" };
                put!(out => "<li><a href=\"", root, path, "\"", current, ">", html, "</a></li>");
            }
            out.push_str("</ul>\n");
        };
        if let Some(index) = frame.chapter {
            let chapter = &self.book.chapters[index];
            let pages = [
                Some(("index", "Overview")),
                self.health.covers(index).then_some(("health", "Health")),
            ];
            let link = |(file, title): (&str, &str)| {
                (format!("{}/{file}.html", chapter.stem), title.to_owned())
            };
            list(chapter.title, pages.into_iter().flatten().map(link).collect());
        }
        let sections = frame.headings.iter().filter(|(level, ..)| *level == 2);
        let sections: Vec<_> =
            sections.map(|(_, id, html)| (format!("#{id}"), html.clone())).collect();
        // On an item's short page, they would only push its siblings out of sight.
        if sections.len() > 1 && (frame.item.is_none() || frame.path.ends_with("/index.html")) {
            list("On this page", sections);
        }
        if frame.chapter.is_none() {
            list(
                "Guide",
                self.guides.iter().map(|it| (it.path.clone(), escape(&it.title).into())).collect(),
            );
            let chapters = self.book.chapters.iter();
            list(
                "Reference",
                chapters
                    .map(|it| (format!("{}/index.html", it.stem), escape(it.title).into()))
                    .collect(),
            );
        }
    }
}
