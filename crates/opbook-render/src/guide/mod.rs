//! The project's own Markdown pages, read as the generator of its own site would read them.

mod directives;
mod front_matter;
mod ids;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use opbook_prose::Prose;
use opbook_source::{Diagnostic, FileId, Span, Text};
use pulldown_cmark::{Event, Tag};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::Inputs;
use crate::book::{Book, letters};
use crate::names::Names;
use crate::paths::normal;
use front_matter::FrontMatter;
pub(crate) use ids::Ids;

/// The rule of the warnings about what a page cannot show.
pub(crate) const NOT_SHOWN: &str = "not-shown";
/// Starts the address of a generated page, from the root of the site.
pub(crate) const GENERATED: &str = "opbook:";
/// The names of the page that stands for its folder.
const INDEX_STEMS: [&str; 3] = ["_index", "index", "readme"];

pub(crate) struct Guide {
    pub(crate) title: String,
    /// Of its page, from the root of the site.
    pub(crate) path: String,
    pub(crate) file: FileId,
    /// Without the front matter and the title.
    pub(crate) body: Prose,
    /// The index page of the nearest folder around it.
    pub(crate) parent: Option<usize>,
    pub(crate) children: Vec<usize>,
    pub(crate) real: PathBuf,
    /// Those of `body`, once a link has asked for one.
    pub(crate) ids: OnceLock<Ids>,
    weight: Option<i64>,
}

/// The guides in the order given, and ways to find one.
#[derive(Default)]
pub(crate) struct Guides {
    pub(crate) all: Vec<Guide>,
    /// Those without a parent.
    pub(crate) top: Vec<usize>,
    by_real_path: FxHashMap<PathBuf, usize>,
    by_address: FxHashMap<PathBuf, usize>,
}

impl Guides {
    /// Also gives a warning for each thing that cannot be shown.
    pub(crate) fn read(book: &Book<'_>, inputs: &Inputs<'_>) -> (Guides, Vec<Diagnostic>) {
        let read = inputs.pages.par_iter().map(|&file| Guide::read(book, inputs, file));
        let (all, warnings): (Vec<_>, Vec<_>) = read.unzip();
        let mut guides = Guides { all: all.into_iter().flatten().collect(), ..Guides::default() };
        for (index, guide) in guides.all.iter().enumerate() {
            guides.by_real_path.insert(guide.real.clone(), index);
            guides.by_address.entry(address(&guide.real)).or_insert(index);
        }
        guides.name_pages();
        guides.nest();
        (guides, warnings.concat())
    }

    /// A page is called by its file, and by its folder too where files share a name.
    fn name_pages(&mut self) {
        let mut counts: FxHashMap<String, usize> = FxHashMap::default();
        for guide in &self.all {
            *counts.entry(stem(&guide.real).to_lowercase()).or_default() += 1;
        }
        let mut names = Names::default();
        for guide in &mut self.all {
            let (own, folder) = (stem(&guide.real), folder_name(&guide.real));
            let name = match counts[&own.to_lowercase()] {
                _ if own == "_index" => folder,
                1 => own,
                _ => format!("{folder}-{own}"),
            };
            guide.path = format!("guide/{}.html", names.take(&name));
        }
    }

    fn nest(&mut self) {
        let mut order: Vec<usize> = (0..self.all.len()).collect();
        order.sort_by_key(|&index| self.all[index].weight.unwrap_or(i64::MAX));
        for index in order {
            let own = address(&self.all[index].real);
            let parent = own.ancestors().skip(1).find_map(|it| self.by_address.get(it)).copied();
            self.all[index].parent = parent;
            match parent {
                Some(parent) => self.all[parent].children.push(index),
                None => self.top.push(index),
            }
        }
    }

    /// The guide read from the file with this canonical path.
    pub(crate) fn of_file(&self, real: &Path) -> Option<&Guide> {
        Some(&self.all[*self.by_real_path.get(real)?])
    }

    /// The guide that a site generator would serve at `path`.
    pub(crate) fn at(&self, path: &Path) -> Option<&Guide> {
        Some(&self.all[*self.by_address.get(&address(path))?])
    }

    /// The only guide whose address ends in `path`.
    pub(crate) fn ending_in(&self, path: &str) -> Option<&Guide> {
        let end = address(Path::new(path.trim_start_matches(['/', '.'])));
        let mut found = self
            .by_address
            .iter()
            .filter(|(own, _)| end.file_name().is_some() && own.ends_with(&end));
        match (found.next(), found.next()) {
            (Some((_, &index)), None) => Some(&self.all[index]),
            _ => None,
        }
    }
}

impl Guide {
    /// `None` for a draft, which its own site does not publish either.
    fn read(
        book: &Book<'_>,
        inputs: &Inputs<'_>,
        file: FileId,
    ) -> (Option<Guide>, Vec<Diagnostic>) {
        let (front, text) = whole(inputs, file);
        if front.is_draft {
            let message = "this page is a draft, so it is left out";
            return (None, vec![Diagnostic::warning(NOT_SHOWN, Span::new(file, 0..3), message)]);
        }
        let mut expander = directives::Expander::new(book, inputs, file);
        let mut body = Prose::markdown(&expander.expand(&text));
        let real = inputs.real_path(file);
        let mut title = front.title;
        if let Some((words, rest)) = without_title(&body)
            && title.as_ref().is_none_or(|title| letters(title) == letters(&words))
        {
            (title, body) = (Some(words), Prose::markdown(&rest));
        }
        let is_index = INDEX_STEMS[..2].contains(&&*stem(&real));
        let title =
            title.unwrap_or_else(|| if is_index { folder_name(&real) } else { stem(&real) });
        let (path, children, weight) = (String::new(), Vec::new(), front.weight);
        let ids = OnceLock::new();
        let guide = Guide { title, path, file, body, parent: None, children, real, ids, weight };
        (Some(guide), expander.warnings)
    }
}

/// A file's front matter, and the text after it.
fn whole(inputs: &Inputs<'_>, file: FileId) -> (FrontMatter, Text) {
    let source = inputs.sources.file(file).text();
    let (front, start) = FrontMatter::read(source);
    (front, Text::verbatim(&source[start..], Span::new(file, start..source.len())))
}

/// The words of the heading that `prose` opens with, and the text without it.
fn without_title(prose: &Prose) -> Option<(String, Text)> {
    let is_text = |event: &Event<'_>| {
        matches!(event, Event::Start(Tag::Heading { .. } | Tag::CodeBlock(_) | Tag::Paragraph))
    };
    let (Event::Start(Tag::Heading { .. }), range) = prose.events().find(|(it, _)| is_text(it))?
    else {
        return None;
    };
    let text = prose.text();
    let mut rest = text.slice(0..range.start);
    rest.push_slice(text, range.end..text.len());
    Some((heading_at(prose, range).0, rest))
}

/// The words of the heading at `range`, and the anchor that a `{#name}` after them gives it.
pub(crate) fn heading_at(prose: &Prose, range: std::ops::Range<usize>) -> (String, Option<String>) {
    let runs = prose.runs();
    let run = runs.get(runs.partition_point(|run| run.range.start < range.start));
    let inlines = run.filter(|run| run.range.start < range.end).map_or(&[][..], |run| &run.inlines);
    let words = inlines.iter().filter(|it| it.kind != opbook_prose::InlineKind::Html);
    let words: String = words.map(|it| &prose.text()[it.range.clone()]).collect();
    let words = words.replace('`', "");
    match words.trim_end().strip_suffix('}').and_then(|it| it.rsplit_once("{#")) {
        Some((words, id)) => (words.trim().into(), Some(id.trim().into())),
        None => (words.trim().into(), None),
    }
}

/// What is left of a page's path in its address: `docs/Design/_index.md` is at `docs/design`.
fn address(path: &Path) -> PathBuf {
    let lower = normal(path).to_string_lossy().to_lowercase().replace(' ', "-");
    let bare = [".md", ".markdown", ".html"].iter().find_map(|it| lower.strip_suffix(it));
    let mut address = PathBuf::from(bare.unwrap_or(&lower));
    if address.file_name().is_some_and(|name| INDEX_STEMS.iter().any(|it| name == *it)) {
        address.pop();
    }
    address
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn folder_name(path: &Path) -> String {
    path.parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy().into_owned()
}
