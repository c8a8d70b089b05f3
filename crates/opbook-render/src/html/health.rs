//! A dialect's health page: what its ops' documentation has, and the open findings.

use maud::{Markup, html};
use opbook_prose::{Coverage, OpCoverage};
use opbook_source::{Diagnostic, Severity};
use rustc_hash::FxHashMap;

use super::Site;
use super::layout::Draft;
use crate::book::{Book, ItemId};
use crate::page::phrase;
use crate::{Evidence, File};

/// The evidence, sorted by chapter.
pub(super) struct Health<'a> {
    chapters: Vec<ChapterHealth<'a>>,
}

#[derive(Default)]
struct ChapterHealth<'a> {
    ops: Vec<(ItemId, &'a OpCoverage)>,
    /// Errors and warnings, each with the items of the chapter that it concerns.
    findings: Vec<(&'a Diagnostic, Vec<ItemId>)>,
}

impl<'a> Health<'a> {
    pub(super) fn new(book: &Book<'_>, evidence: &'a Evidence) -> Health<'a> {
        let mut chapters: Vec<_> = book.chapters.iter().map(|_| ChapterHealth::default()).collect();
        for op in &evidence.coverage {
            if let Some(id) = book.exactly(&op.name) {
                chapters[book.items[id].chapter].ops.push((id, op));
            }
        }
        chapters.iter_mut().for_each(|chapter| chapter.ops.sort_by_key(|(id, _)| *id));
        for finding in evidence.findings.iter().filter(|it| it.severity > Severity::Note) {
            let mut items: Vec<_> =
                finding.items.iter().filter_map(|name| book.exactly(name)).collect();
            items.sort_unstable();
            for items in items.chunk_by(|&a, &b| book.items[a].chapter == book.items[b].chapter) {
                chapters[book.items[items[0]].chapter].findings.push((finding, items.to_vec()));
            }
        }
        Health { chapters }
    }

    pub(super) fn covers(&self, chapter: usize) -> bool {
        !self.chapters[chapter].ops.is_empty() || !self.chapters[chapter].findings.is_empty()
    }
}

impl Site<'_, '_> {
    pub(super) fn health_page(&self, index: usize) -> Option<File> {
        if !self.health.covers(index) {
            return None;
        }
        let (chapter, health) = (&self.book.chapters[index], &self.health.chapters[index]);
        let path = format!("{}/health.html", chapter.stem);
        let title = format!("Health of {}", chapter.title);
        let draft = &mut Draft::new(&path, Some(index));
        let main = html! {
            (self.crumbs(draft, "health", None))
            h1 { (title) }
            @if !health.ops.is_empty() { (chart(Coverage::of(health.ops.iter().map(|(_, op)| *op)))) }
            (draft.heading("Open findings"))
            @if health.findings.is_empty() { p { "There is no error and no warning." } }
            @else { (self.findings(draft, health)) }
            @if !health.ops.is_empty() { (draft.heading("By op")) (self.ops_table(draft, health)) }
        };
        Some(self.finish(draft, &title, main))
    }

    fn ops_table(&self, draft: &Draft<'_>, health: &ChapterHealth<'_>) -> Markup {
        let mut counts: FxHashMap<ItemId, usize> = FxHashMap::default();
        for &id in health.findings.iter().flat_map(|(_, items)| items) {
            *counts.entry(id).or_default() += 1;
        }
        let rows = html! { @for &(id, op) in &health.ops { tr {
            th scope="row" { (self.link(draft, id, &op.name)) }
            @for has in [op.has_summary, op.has_description] {
                @if has { td.passed data-key="1" { "yes" } } @else { td.lacking data-key="0" { "no" } }
            }
            @let documented = op.arguments - op.undocumented.len();
            @let share = (documented * 100).checked_div(op.arguments).unwrap_or(100);
            td.(if share == 100 { "passed" } else { "lacking" }) data-key=(share) {
                (documented) " of " (op.arguments)
            }
            @if op.has_complete_example { td.passed data-key="3" { "verified" } }
            @else if op.has_passing_example { td.passed data-key="2" { "partly verified" } }
            @else if op.has_example { td.warning data-key="1" { "none passes" } }
            @else if let Some(kind) = self.supplied_kind(id) { td.lacking data-key="0.5" { (kind) } }
            @else { td.lacking data-key="0" { "none" } }
            @let count = counts.get(&id).copied().unwrap_or(0);
            td.(if count > 0 { "error" } else { "lacking" }) data-key=(count) { (count) }
        } "\n" } };
        let columns = ["Op", "Summary", "Description", "Arguments", "Example", "Findings"];
        html! { div.by-op { (sortable(&columns, rows)) } }
    }

    /// Where the example on an item's page comes from, if its description has none.
    fn supplied_kind(&self, id: ItemId) -> Option<&'static str> {
        let origin = self.book.items[id].subject.definition()?.origin();
        let example = self.book.evidence.examples.get(origin)?.first()?;
        Some(if example.test.is_some() { "from a test" } else { "generated" })
    }

    fn findings(&self, draft: &Draft<'_>, health: &ChapterHealth<'_>) -> Markup {
        const MOST_NAMES: usize = 3;
        let rows = html! { @for (finding, items) in &health.findings { tr {
            @let level = finding.severity.as_str();
            td.rule { span.(level) { (level) } " " (finding.rule) }
            td {
                @for &id in items.iter().take(MOST_NAMES) {
                    (self.link(draft, id, self.book.items[id].subject.name())) " "
                }
                @if items.len() > MOST_NAMES { "and " (items.len() - MOST_NAMES) " more" }
            }
            td {
                (self.phrase(draft, &phrase(&self.book, &finding.message)))
                @if let Some(url) = finding.span.and_then(|span| self.source_url(draft.root, span)) {
                    " " a href=(url) { "Source" }
                }
            }
        } "\n" } };
        html! { div.findings { (sortable(&["Rule", "In", "Finding"], rows)) } }
    }
}

fn sortable(columns: &[&str], rows: Markup) -> Markup {
    html! { div.wide tabindex="0" { table.sortable {
        thead { tr { @for column in columns { th scope="col" { (column) } } } }
        tbody { (rows) }
    } } }
}

fn chart(total: Coverage) -> Markup {
    let partial = total.passing_examples - total.complete_examples;
    let bars = [
        ("Summary", total.summaries, 0),
        ("Description", total.descriptions, 0),
        ("All arguments", total.documented_arguments, 0),
        ("Passing example", total.complete_examples, partial),
    ];
    let width = |count: usize| format!("width:{:.1}%", count as f64 * 100.0 / total.ops as f64);
    html! {
        // Rounded down, as `--coverage` does, so that the figure passes as `--min-coverage`.
        p.summary { (format!("{:.1}% covered", (total.percent() * 10.0).floor() / 10.0)) }
        div.chart { @for (label, full, partial) in bars {
            span { (label) }
            span.meter aria-hidden="true" { i style=(width(full)) {} i style=(width(partial)) {} }
            span { (full + partial) " of " (total.ops) }
        } }
        @if partial > 0 { p.note {
            "The paler bar stands for " (partial) @if partial == 1 { " op" } @else { " ops" }
            " whose examples pass without the checks in C++."
        } }
    }
}
