//! How the definitions differ from an earlier model.

use super::{Body, Inline, Phrase, Section, joined, phrase};
use crate::book::Book;
use crate::subject::Subject;
use crate::{Change, ChangeKind};

/// The page of changes. Those that break existing IR come first.
pub(crate) fn sections(book: &Book<'_>) -> Vec<Section> {
    let title_of = |it: &Change| if it.is_breaking { "Breaking" } else { it.kind.title() };
    let row = |change: &Change| {
        let name = match change.kind {
            ChangeKind::Removed => Inline::Code(change.name.clone()),
            _ => book.code(&change.name),
        };
        let lead = change.is_breaking && change.kind == ChangeKind::Removed;
        let removed = lead.then(|| vec![Inline::text("removed")]);
        let what = joined(removed.into_iter().chain(details(book, change)), "; ");
        vec![vec![name], vec![Inline::text(&change.noun)], what]
    };
    let section = |title: &'static str| {
        let all = book.evidence.changes.iter().flat_map(|it| &it.items);
        let rows: Vec<_> = all.filter(|it| title_of(it) == title).map(row).collect();
        (!rows.is_empty())
            .then(|| Section { title, body: Body::Table(&["Name", "Kind", "Change"], rows) })
    };
    ["Breaking", "New", "Renamed", "Changed", "Removed"].into_iter().filter_map(section).collect()
}

/// What the page of `subject` says of its change.
pub(super) fn remark(book: &Book<'_>, subject: Subject<'_>) -> Phrase {
    let (Some(change), Some(changes)) = (book.change(subject), &book.evidence.changes) else {
        return Phrase::new();
    };
    let breaking =
        if change.is_breaking { ", which can break existing IR or pipelines" } else { "" };
    let lead = Inline::text(format!("{} since {}{breaking}", change.kind.title(), changes.since));
    let details = joined(details(book, change), "; ");
    joined([vec![lead], details].into_iter().filter(|it| !it.is_empty()), ": ")
}

fn details(book: &Book<'_>, change: &Change) -> impl Iterator<Item = Phrase> {
    let was = match &change.kind {
        ChangeKind::Renamed { was } => {
            Some(vec![Inline::text("it was "), Inline::Code(was.clone())])
        }
        _ => None,
    };
    was.into_iter().chain(change.details.iter().map(|line| phrase(book, line)))
}
