//! A dialect's health page: what its ops' documentation has, and the open findings.

use std::fmt::Write;

use opbook_prose::{Coverage, OpCoverage};
use opbook_source::{Diagnostic, Severity};
use rustc_hash::FxHashMap;

use super::frame::Frame;
use super::{Evidence, Site, put};
use crate::File;
use crate::book::{Book, ItemId};
use crate::page::phrase;
use crate::sanitise::escape;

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
        let (chapter, health) = (&self.book.chapters[index], &self.health.chapters[index]);
        self.health.covers(index).then(|| {
            let (path, title) =
                (format!("{}/health.html", chapter.stem), format!("Health of {}", chapter.title));
            let mut frame = Frame::new(&path, Some(index));
            self.title(&mut frame, "health", &title, None);
            if !health.ops.is_empty() {
                chart(&mut frame.out, Coverage::of(health.ops.iter().map(|(_, op)| *op)));
            }
            frame.heading("Open findings");
            self.findings(&mut frame, health);
            if !health.ops.is_empty() {
                frame.heading("By op");
                self.ops_table(&mut frame, health);
            }
            self.finish(frame, &title)
        })
    }

    fn ops_table(&self, frame: &mut Frame<'_>, health: &ChapterHealth<'_>) {
        let mut counts: FxHashMap<ItemId, usize> = FxHashMap::default();
        health
            .findings
            .iter()
            .flat_map(|(_, items)| items)
            .for_each(|&id| *counts.entry(id).or_default() += 1);
        let out = &mut frame.out;
        table_head(out, &["Op", "Summary", "Description", "Arguments", "Example", "Findings"]);
        let cell = |out: &mut String, key: usize, class: &str, text: &str| {
            let _ = write!(out, "<td data-key=\"{key}\" class=\"{class}\">{text}</td>");
        };
        for &(id, op) in &health.ops {
            put!(out => "<tr><th scope=\"row\"><a href=\"", frame.root, self.paths[id],
                "\"><code>", escape(&op.name), "</code></a></th>");
            for has in [op.has_summary, op.has_description] {
                let (class, text) = if has { ("passed", "yes") } else { ("lacking", "no") };
                cell(out, has.into(), class, text);
            }
            let documented = op.arguments - op.undocumented.len();
            let share = (documented * 100).checked_div(op.arguments).unwrap_or(100);
            cell(
                out,
                share,
                if share == 100 { "passed" } else { "lacking" },
                &format!("{documented} of {}", op.arguments),
            );
            match (op.has_complete_example, op.has_passing_example, op.has_example) {
                (true, ..) => cell(out, 3, "passed", "verified"),
                (_, true, _) => cell(out, 2, "passed", "partly verified"),
                (.., true) => cell(out, 1, "warning", "none passes"),
                _ => cell(out, 0, "lacking", "none"),
            }
            let count = counts.get(&id).copied().unwrap_or(0);
            cell(out, count, if count > 0 { "error" } else { "lacking" }, &count.to_string());
            out.push_str("</tr>\n");
        }
        out.push_str("</tbody></table></div>\n");
    }

    fn findings(&self, frame: &mut Frame<'_>, health: &ChapterHealth<'_>) {
        const MOST_NAMES: usize = 3;
        if health.findings.is_empty() {
            return frame.out.push_str("<p>There is no error and no warning.</p>\n");
        }
        table_head(&mut frame.out, &["Rule", "In", "Finding"]);
        for (finding, items) in &health.findings {
            let level = finding.severity.as_str();
            put!(frame.out => "<tr><td class=\"rule\"><span class=\"", level, "\">", level,
                "</span> ", finding.rule, "</td><td>");
            for &id in items.iter().take(MOST_NAMES) {
                let name = escape(self.book.items[id].subject.name());
                put!(frame.out => "<a href=\"", frame.root, self.paths[id], "\"><code>", name,
                    "</code></a> ");
            }
            if let Some(more @ 1..) = items.len().checked_sub(MOST_NAMES) {
                let _ = write!(frame.out, "and {more} more");
            }
            frame.out.push_str("</td><td>");
            self.phrase(frame, &phrase(&self.book, &finding.message));
            if let Some(url) = finding.span.and_then(|span| self.source_url(frame.root, span)) {
                put!(frame.out => " <a href=\"", escape(&url), "\">Source</a>");
            }
            frame.out.push_str("</td></tr>\n");
        }
        frame.out.push_str("</tbody></table></div>\n");
    }
}

fn table_head(out: &mut String, columns: &[&str]) {
    out.push_str("<div class=\"wide\" tabindex=\"0\"><table class=\"sortable\"><thead><tr>");
    columns.iter().for_each(|column| put!(out => "<th scope=\"col\">", column, "</th>"));
    out.push_str("</tr></thead><tbody>\n");
}

fn chart(out: &mut String, total: Coverage) {
    let Coverage { ops, passing_examples: passing, complete_examples: complete, .. } = total;
    let _ = writeln!(
        out,
        "<p class=\"summary\">{:.1}% covered</p>\n<div class=\"chart\">",
        total.percent()
    );
    for (label, full, partial) in [
        ("Summary", total.summaries, 0),
        ("Description", total.descriptions, 0),
        ("All arguments", total.documented_arguments, 0),
        ("Passing example", complete, passing - complete),
    ] {
        put!(out => "<span>", label, "</span><span class=\"meter\" aria-hidden=\"true\">");
        for count in [full, partial] {
            let _ =
                write!(out, "<i style=\"width:{:.1}%\"></i>", count as f64 * 100.0 / ops as f64);
        }
        let _ = writeln!(out, "</span><span>{} of {ops}</span>", full + partial);
    }
    out.push_str("</div>\n");
    if passing > complete {
        let _ = writeln!(
            out,
            "<p class=\"note\">The paler bar stands for {} whose examples pass without the checks in C++.</p>",
            if passing - complete == 1 {
                "1 op".into()
            } else {
                format!("{} ops", passing - complete)
            }
        );
    }
}
