//! The project's own Markdown pages.

use std::path::Path;

use maud::html;
use opbook_prose::{Prose, RunKind};
use opbook_source::{FileId, Span, Text};

use super::layout::Draft;
use super::prose::has_anchor;
use super::{Inputs, Site};
use crate::File;
use crate::names::Names;

pub(super) struct Guide {
    pub(super) title: String,
    pub(super) path: String,
    /// With the title.
    pub(super) prose: Prose,
    file: FileId,
    /// Where the text after the title starts.
    body: usize,
}

pub(super) fn read(inputs: &Inputs<'_>) -> Vec<Guide> {
    let mut names = Names::default();
    let guide = |&file: &FileId| {
        let source = inputs.sources.file(file);
        let text = Text::verbatim(source.text(), Span::new(file, 0..source.text().len()));
        let prose = Prose::markdown(&text).repaired();
        let stem = source.path().file_stem().unwrap_or_default().to_string_lossy();
        let first = prose.runs().first().filter(|run| run.kind == RunKind::Heading);
        let first = first
            .filter(|run| prose.fences().first().is_none_or(|it| it.range.start > run.range.start));
        let words = first.map(|run| {
            run.inlines.iter().map(|it| &prose.text()[it.range.clone()]).collect::<String>()
        });
        let title = words.map_or_else(|| stem.to_string(), |words| words.replace('`', ""));
        let body = first.map_or(0, |run| run.range.end);
        Guide { title, path: format!("guide/{}.html", names.take(&stem)), prose, file, body }
    };
    inputs.pages.iter().map(guide).collect()
}

impl Site<'_, '_> {
    pub(super) fn guide_page(&self, guide: &Guide) -> File {
        let draft = &mut Draft::new(&guide.path, None);
        // Links to the title still work.
        let id = (guide.body > 0).then(|| draft.ids.unique(opbook_prose::slug(&guide.title)));
        let text = guide.prose.text();
        let body = Prose::markdown(&text.slice(guide.body..text.len()));
        let path = self.inputs.sources.file(guide.file).path();
        let owner = path.file_name().unwrap_or_default().to_string_lossy();
        let main = html! {
            (self.crumbs(draft, "guide", self.inputs.host.url(guide.file, 1)))
            h1 id=[id] { (guide.title) }
            (self.prose(draft, &body, Some(&owner), 1))
        };
        self.finish(draft, &guide.title, main)
    }

    /// The path from the root for `url` in the file `from`, if it names one of the pages.
    pub(super) fn guide_link(&self, from: Option<FileId>, url: &str) -> Option<String> {
        let (path, anchor) = url.split_once('#').unwrap_or((url, ""));
        let path = path.trim_end_matches('/').replace("%20", " ");
        let name = Path::new(&path).file_name().filter(|_| !url.contains(':'))?;
        let path_of = |file: FileId| self.inputs.sources.file(file).path();
        let named = self.guides.iter().filter(|it| path_of(it.file).file_name() == Some(name));
        // A description is spliced into a page elsewhere, so its paths are only good for the name.
        let meant = from.and_then(|from| Some(path_of(from).parent()?.join(&path)));
        let guide = named.min_by_key(|it| {
            meant.as_deref().is_none_or(|meant| !is_same(meant, path_of(it.file)))
        })?;
        let is_there = !anchor.is_empty() && has_anchor(&guide.prose, anchor);
        Some(if is_there { format!("{}#{anchor}", guide.path) } else { guide.path.clone() })
    }
}

/// Whether the paths are equal once each `..` has taken back the part before it.
fn is_same(a: &Path, b: &Path) -> bool {
    let [a, b] = [a, b].map(|path| {
        let mut parts = Vec::new();
        for part in path.components() {
            match part {
                std::path::Component::CurDir => {}
                std::path::Component::ParentDir if parts.pop().is_some() => {}
                _ => parts.push(part),
            }
        }
        parts
    });
    a == b
}
