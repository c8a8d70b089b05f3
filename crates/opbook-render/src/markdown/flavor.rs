//! What a site generator needs beyond GitHub's Markdown: front matter, anchors, links and an index.

use std::fmt::Write;
use std::path::Path;

use opbook_prose::Flavor;
use percent_encoding::utf8_percent_encode;

use super::text::{ENDS_ADDRESS, escape};
use super::{Writer, blocks};
use crate::book::{ItemId, letters};
use crate::output::MARK;
use crate::{File, page, paths};

/// Stands for the `{{<` of our own shortcodes while those in the authors' text are defused. Unicode
/// keeps it for such uses.
const SHORTCODE: &str = "\u{FDD0}";

/// The site that pages are to be part of.
#[derive(Clone, Copy)]
pub struct Destination<'a> {
    /// `None` gives GitHub's Markdown without an index.
    pub flavor: Option<Flavor>,
    /// The absolute path of the folder that the pages go into.
    pub folder: &'a Path,
}

impl Writer<'_, '_> {
    /// The site generator that will read the pages, if it is not GitHub.
    pub(super) fn generator(&self) -> Option<Flavor> {
        self.destination?.flavor.filter(|flavor| *flavor != Flavor::Github)
    }

    /// The name of the index, without its ending.
    pub(super) fn index_stem(&self) -> Option<&'static str> {
        Some(match self.destination?.flavor? {
            Flavor::Github => "README",
            Flavor::Hugo => "_index",
            Flavor::Mkdocs | Flavor::Sphinx => "index",
        })
    }

    /// What stands before and after the text of a heading, to give it this anchor.
    pub(super) fn anchor_marks(&self, chapter: usize, anchor: &str) -> (Option<String>, String) {
        match self.generator() {
            Some(Flavor::Hugo) if anchor.is_empty() => (None, String::new()),
            Some(Flavor::Hugo) => (None, format!(" {{#{anchor}}}")),
            Some(Flavor::Sphinx) => {
                (Some(format!("({})=", self.label(chapter, anchor))), String::new())
            }
            _ => (Some(format!("<a id=\"{anchor}\"></a>")), String::new()),
        }
    }

    /// Sphinx's labels are one set for the whole site.
    fn label(&self, chapter: usize, anchor: &str) -> String {
        format!("{}.{anchor}", self.stems[chapter].to_lowercase())
    }

    /// The address of a chapter's page, or of an anchor there, from the chapter `here`.
    pub(super) fn address(
        &self,
        here: Option<usize>,
        there: usize,
        anchor: Option<&str>,
    ) -> String {
        match (self.generator(), anchor) {
            (Some(Flavor::Sphinx), Some(anchor)) => format!("#{}", self.label(there, anchor)),
            (_, Some(anchor)) if here == Some(there) || self.is_spliced => format!("#{anchor}"),
            (_, Some(anchor)) => self.page_address(&format!("{}.md#{anchor}", self.stems[there])),
            (_, None) => self.page_address(&format!("{}.md", self.stems[there])),
        }
    }

    /// `path` is that of a Markdown file.
    fn page_address(&self, path: &str) -> String {
        let encoded = utf8_percent_encode(path, ENDS_ADDRESS);
        match self.generator() {
            Some(Flavor::Hugo) => {
                format!("{SHORTCODE} relref \"{}\" >}}}}", path.replace(['"', '\\'], ""))
            }
            _ => encoded.to_string(),
        }
    }

    /// The address for a link or image that names no definition. A generator stops at one that
    /// leads nowhere, so it is kept only if the site around the pages has it.
    pub(super) fn foreign_address(&self, from: ItemId, url: &str) -> Option<String> {
        let kept = || utf8_percent_encode(url, ENDS_ADDRESS).to_string();
        let (Some(generator), Some(destination), Some(inputs)) =
            (self.generator(), self.destination, self.inputs)
        else {
            return Some(kept());
        };
        let (path, anchor) = paths::split(url);
        let file_system = inputs.sources.file_system();
        if let Some(rooted) = path.strip_prefix('/') {
            // Sphinx reads it as the path of a source file; the others pass it on as it is.
            let first = letters(rooted.split('/').next()?);
            let has_first = |folder: &Path| {
                let entries =
                    [folder.to_owned(), folder.join("static")].map(|it| file_system.list(&it));
                let mut entries = entries.into_iter().flatten().flatten();
                entries
                    .any(|it| letters(it.name.to_string_lossy().trim_end_matches(".md")) == first)
            };
            let mut roots =
                destination.folder.ancestors().take_while(|it| inputs.host.may_publish(it));
            return match generator {
                Flavor::Sphinx => roots.any(|root| file_system.is_file(&root.join(rooted))),
                _ => roots.any(has_first),
            }
            .then(kept);
        }
        // mlir.llvm.org's pages are linked as `Page.md/#anchor`.
        let path = path.trim_end_matches('/');
        if path.is_empty() {
            return None;
        } else if file_system.is_file(&paths::normal(&destination.folder.join(path))) {
            let anchor = if anchor.is_empty() { anchor } else { format!("#{anchor}") };
            return Some(if path.ends_with(".md") {
                self.page_address(&format!("{path}{anchor}"))
            } else {
                kept()
            });
        }
        let beside = inputs.find_file(self.book.items[from].subject.span()?.file, path)?;
        inputs.host.url(&beside, None)
    }

    /// The list of the pages.
    pub(super) fn index(&self, title: &str) -> Option<File> {
        let stem = self.index_stem()?;
        let mut text = self.title(title);
        let mut listed: Vec<&str> = self.stems.iter().map(String::as_str).collect();
        text.push('\n');
        for (index, chapter) in self.book.chapters.iter().enumerate() {
            let address = self.address(None, index, None);
            let _ = write!(text, "- [{}]({address})", escape(chapter.title, false));
            let summary = chapter
                .dialect
                .map(|id| page::listed_summary(self.book, self.book.items[id].subject));
            if let Some(summary) = summary.filter(|it| !it.is_empty()) {
                text.push_str(": ");
                summary.iter().for_each(|it| super::text::push_unlinked(&mut text, it, false));
            }
            text.push('\n');
        }
        if let Some(changes) = &self.book.evidence.changes {
            let address = self.page_address("changes.md");
            let _ =
                writeln!(text, "- [Changes since {}]({address})", escape(&changes.since, false));
            listed.push("changes");
        }
        let mut parts = self.for_generator(vec![text]);
        if self.generator() == Some(Flavor::Sphinx) {
            parts.push(format!("\n```{{toctree}}\n:hidden:\n\n{}\n```\n", listed.join("\n")));
        }
        Some(File { is_optional: true, ..self.file(stem, title, parts) })
    }

    /// Hugo's themes show the title of the front matter.
    pub(super) fn title(&self, title: &str) -> String {
        match self.generator() {
            Some(Flavor::Hugo) => String::new(),
            _ => format!("\n# {}\n", escape(title, false)),
        }
    }

    /// The parts of a page in GitHub's Markdown, as the generator must have them.
    pub(super) fn for_generator(&self, parts: Vec<String>) -> Vec<String> {
        let Some(flavor) = self.generator() else { return parts };
        let text = blocks::relaid(&parts.concat(), flavor);
        vec![match flavor {
            Flavor::Hugo => without_shortcodes(&text).replace(SHORTCODE, "{{<"),
            _ => text,
        }]
    }

    pub(super) fn file(&self, stem: &str, title: &str, mut parts: Vec<String>) -> File {
        let head = match self.generator() {
            // Hugo warns of a comment in HTML.
            Some(Flavor::Hugo | Flavor::Mkdocs) => {
                format!("---\n# {MARK}; do not edit\ntitle: {}\n---\n", serde_json::json!(title))
            }
            _ => super::banner(),
        };
        parts.insert(0, head);
        File::text(format!("{stem}.md"), &parts)
    }
}

/// Hugo takes `{{<` and `{{%` for shortcodes, in code too. A whole one has an escape. For an opener
/// alone, as in `{{%a, %b}}`, there is none, so a blank parts its braces.
fn without_shortcodes(text: &str) -> String {
    let (mut out, mut rest) = (String::with_capacity(text.len()), text);
    while let Some(at) = rest
        .match_indices('{')
        .map(|it| it.0)
        .find(|&at| rest[at..].starts_with("{{<") || rest[at..].starts_with("{{%"))
    {
        let (opener, after) = rest[at..].split_at(3);
        let closer = if opener == "{{<" { ">}}" } else { "%}}" };
        out.push_str(&rest[..at]);
        let whole = after.lines().next().and_then(|line| line.split_once(closer));
        match whole.filter(|(inside, _)| !inside.contains(SHORTCODE) && !inside.contains("{{")) {
            Some((inside, _)) => {
                out.extend([opener, "/*", inside, "*/", closer]);
                rest = &after[inside.len() + closer.len()..];
            }
            None => {
                out.extend(["{ ", &opener[1..]]);
                rest = after;
            }
        }
    }
    out + rest
}
