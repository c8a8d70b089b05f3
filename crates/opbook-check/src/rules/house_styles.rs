//! Fixes for examples that are broken only by how they are presented.

use std::ops::Range;

use opbook_prose::{Change, Fence};
use opbook_source::{Diagnostic, Safety};
use rustc_hash::FxHashMap;

use super::broken_example;
use crate::scope::{Context, Doc};
use crate::words::{self, Token, sentences};

/// Gives the first `broken-example` error of each such example its fix, in place of any repair.
pub(crate) fn attach(cx: &Context<'_>, found: &mut [Diagnostic]) {
    let mut errors: FxHashMap<String, Vec<&mut Diagnostic>> = FxHashMap::default();
    for finding in found.iter_mut().filter(|it| it.rule == broken_example::RULE.name) {
        if let Some(item) = finding.items.first() {
            errors.entry(item.clone()).or_default().push(finding);
        }
    }
    for subject in &cx.subjects {
        let Some(errors) = errors.get_mut(&subject.name) else { continue };
        let doc = subject.description();
        for fence in
            doc.prose.fences().iter().filter(|it| it.looks_like_mlir() && it.words.is_empty())
        {
            let Some(style) = split_at_arrows(doc, fence).or_else(|| mark_invalid(doc, fence))
            else {
                continue;
            };
            let Some(place) = doc.prose.text().locate(fence.range.clone()) else { continue };
            let inside =
                errors.iter_mut().filter(|it| it.span.is_some_and(|span| place.contains(span)));
            for (index, error) in inside.enumerate() {
                // A repair would mend what the author means to show.
                error.fix = None;
                if index == 0 {
                    let advised = (**error).clone().with_help(style.help);
                    **error =
                        doc.with_changes(cx, advised, style.title, &style.changes, style.safety);
                }
            }
        }
    }
}

struct Style {
    help: &'static str,
    title: &'static str,
    changes: Vec<Change>,
    safety: Safety,
}

/// IR before and after a rewrite, with `==>` on a line between. The arrow becomes a paragraph.
fn split_at_arrows(doc: &Doc, fence: &Fence) -> Option<Style> {
    let text = doc.text();
    let line_start = text[..fence.opening.start].rfind('\n').map_or(0, |end| end + 1);
    let (indent, opening) = (&text[line_start..fence.opening.start], &text[fence.opening.clone()]);
    if !indent.trim().is_empty() {
        return None;
    }
    let marks = &text[fence.closer.clone()];
    let body = fence.opening.end..fence.closer.start;
    let lines: Vec<Range<usize>> = text
        .get(body.clone())?
        .split('\n')
        .scan(body.start, |start, line| {
            let range = *start..*start + line.len();
            *start = range.end + 1;
            Some(range)
        })
        .filter(|line| !text[line.clone()].trim().is_empty())
        .collect();
    let mut changes = Vec::new();
    for window in lines.windows(3) {
        let (above, arrow, below) = (&window[0], text[window[1].clone()].trim(), &window[2]);
        // Directly under a statement, a short arrow goes on to its result type.
        let stands_apart = window[1].start > above.end + 1 && below.start > window[1].end + 1;
        if is_arrow(arrow) && (stands_apart || arrow != "->") {
            let between = format!("\n{indent}{marks}\n\n{indent}{arrow}\n\n{indent}{opening}");
            changes.push(Change::new(above.end..below.start - 1, between));
        }
    }
    (!changes.is_empty()).then_some(Style {
        help: "an arrow is no MLIR: give the IR before it and the IR after it a fence each",
        title: "split the block at the arrow",
        changes,
        safety: Safety::Safe,
    })
}

fn is_arrow(line: &str) -> bool {
    let is_shaft = |shaft: &str| !shaft.is_empty() && shaft.chars().all(|c| "=-~".contains(c));
    line.strip_suffix('>').is_some_and(is_shaft) || matches!(line, "→" | "⇒" | "⟹" | "↓" | "⇓")
}

/// An example after "This one is invalid:".
fn mark_invalid(doc: &Doc, fence: &Fence) -> Option<Style> {
    let runs = doc.prose.runs();
    let run = runs[..runs.partition_point(|run| run.range.start < fence.range.start)].last()?;
    if !doc.text().get(run.range.end..fence.range.start)?.trim().is_empty() {
        return None;
    }
    let tokens = words::tokens(doc.text(), run);
    let lead_in = sentences(&tokens).last()?;
    let verdict = (0..lead_in.len()).find(|&at| condemns(lead_in, at))?;
    let points_ahead = |token: &Token<'_>| {
        token.is_any(&["this", "these", "following", "below", "example", "examples"])
    };
    let is_announced = lead_in.iter().any(points_ahead) || lead_in.len() <= 3;
    let is_mixed = lead_in.iter().any(|it| it.is_any(&["valid", "legal", "instead", "whereas"]))
        && !lead_in[verdict].is("not");
    if !is_announced || is_mixed {
        return None;
    }
    // "This is invalid" is about the example; "this makes the handle invalid" need not be.
    let is_plain = verdict == 0
        || lead_in[verdict - 1].is_any(&["is", "are", "be", "an"])
            && lead_in[..verdict].iter().take(3).any(points_ahead)
            && verdict <= 6;
    let word = if fence.language.is_empty() { "mlir invalid" } else { " invalid" };
    Some(Style {
        help: "the text calls it invalid: mark the fence `mlir invalid`, and it is checked that it stays so",
        title: "mark it `invalid`",
        changes: vec![Change::insert(fence.opening.end, word)],
        safety: if is_plain { Safety::Safe } else { Safety::Unsafe },
    })
}

fn condemns(tokens: &[Token<'_>], at: usize) -> bool {
    let is_denied = at > 0 && tokens[at - 1].is("not");
    let denies_validity = tokens[at].is("not")
        && tokens
            .get(at + 1)
            .is_some_and(|it| it.is_any(&["valid", "legal", "allowed", "permitted"]));
    denies_validity
        || !is_denied
            && tokens[at].is_any(&[
                "invalid",
                "illegal",
                "disallowed",
                "forbidden",
                "rejected",
                "malformed",
            ])
}
