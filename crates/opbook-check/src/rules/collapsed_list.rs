//! The rule `collapsed-list`.

use std::ops::Range;

use opbook_prose::{FlawKind, InlineKind, Run, RunKind};
use opbook_source::Diagnostic;

use crate::scope::{Context, Doc, Subject};
use crate::words::is_identifier;
use crate::{Level, Rule};

pub(crate) static RULE: Rule = Rule {
    name: "collapsed-list",
    summary: "lines that look like a list, but render as one paragraph",
    level: Level::Warn,
    explanation: r#"
Markdown knows `-`, `*`, `+` and `1.` as list markers, each followed by a blank. Lines that start
with `a)`, `(1)` or `-word`, items indented by four columns under a sentence, a numbered list that
follows a sentence and does not start at 1, and a line each for several definitions or formulas are
all joined into their paragraph.
"#,
    bad: r#"
let description = [{
  The field must be:
  a) bare
  b) dry
}];
"#,
    good: r#"
let description = [{
  The field must be:

  1. bare
  2. dry
}];
"#,
    has_fix: false,
    check: Some(check),
};

fn check(cx: &Context<'_>, subject: &Subject<'_>, found: &mut Vec<Diagnostic>) {
    for doc in subject.blocks() {
        let flaws = doc.prose.flaws();
        for flaw in flaws.iter().filter(|flaw| flaw.kind == FlawKind::AlignedLines) {
            found.push(doc.mendable(
                cx,
                joined(doc, flaw.range.clone()),
                "keep the line ends",
                flaw,
            ));
        }
        for run in doc.prose.runs().iter().filter(|run| run.kind == RunKind::Paragraph) {
            let next = flaws.partition_point(|flaw| flaw.range.start < run.range.start);
            let mut within =
                flaws[next..].iter().take_while(|flaw| flaw.range.start < run.range.end);
            let is_reported = within.any(|flaw| {
                use FlawKind::*;
                matches!(flaw.kind, AlignedLines | AlignedColumns | Drawing | UnfencedIr)
            });
            if !is_reported {
                found.extend(items(doc.text(), run).map(|range| joined(doc, range)));
            }
        }
    }
}

fn joined(doc: &Doc, range: Range<usize>) -> Diagnostic {
    doc.finding(range, "these lines render as one paragraph")
        .with_label("Markdown joins them")
        .with_help("start each with `- ` after an empty line, or put them in a fence")
}

/// How a line announces itself as an item.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Marker {
    Bullet(char),
    /// With its place in the count.
    Counter(u32),
    /// A name and a colon.
    Term,
    /// A name and an equals sign.
    Formula,
}

/// From the first to the last of the lines that look like items of one list, if two do.
fn items(text: &str, run: &Run) -> Option<Range<usize>> {
    let breaks = run.inlines.iter().filter(|inline| inline.kind == InlineKind::SoftBreak);
    let starts = [run.range.start].into_iter().chain(breaks.map(|inline| inline.range.end));
    let lines = starts.map(|start| {
        let line = text[start..].lines().next().unwrap_or("");
        let body = line.trim_start_matches([' ', '>']);
        let is_broken = ["<br>", "<br/>", "<br />"]
            .iter()
            .any(|tag| line.trim_end().ends_with(tag) || text[..start].trim_end().ends_with(tag));
        let marker = if is_broken { None } else { marker(body) };
        (start + line.len() - body.len()..start + line.len(), marker)
    });
    let lines: Vec<_> = lines.collect();
    let marked: Vec<_> = lines
        .iter()
        .enumerate()
        .filter_map(|(index, (range, marker))| Some((index, range, (*marker)?)))
        .collect();
    // A line that only wraps starts with anything, but follows the middle of a sentence.
    let is_fresh =
        |index: usize| index == 0 || text[lines[index - 1].0.clone()].ends_with([':', '.', ';']);
    let follow =
        |&(above, _, a): &(usize, _, Marker), &(below, _, b): &(usize, _, Marker)| match (a, b) {
            (Marker::Counter(a), Marker::Counter(b)) => b == a + 1,
            (Marker::Bullet(_), _) => a == b,
            _ => a == b && (below == above + 1 || a == Marker::Term && is_fresh(below)),
        };
    let list = marked
        .chunk_by(follow)
        .find(|list| list.len() >= 2 && (is_fresh(list[0].0) || list.len() >= 3))?;
    Some(list[0].1.start..list[list.len() - 1].1.end)
}

fn marker(line: &str) -> Option<Marker> {
    let (first, rest) = line.split_once(' ')?;
    let counter = first.trim_start_matches('(').strip_suffix([')', '.']);
    if let Some(number) = counter.and_then(|counter| counter.parse().ok()) {
        return Some(Marker::Counter(number));
    }
    if let Some(&[letter]) = counter.map(str::as_bytes) {
        return letter.is_ascii_alphabetic().then_some(Marker::Counter(letter.into()));
    }
    let sign = first.chars().next()?;
    let glued = sign == '-' && first[1..].starts_with(|c: char| c.is_alphabetic() || c == '`');
    if "•·–—".contains(sign) || matches!(first, "-" | "*") || glued {
        return Some(Marker::Bullet(sign));
    }
    let name = first.trim_end_matches(':').trim_matches(['`', '$', '\'', '"', '*']);
    let is_aside =
        ["note", "todo", "example", "fixme"].contains(&name.to_ascii_lowercase().as_str());
    if !(is_identifier(name) || name.parse::<u32>().is_ok()) || is_aside {
        None
    } else if first.ends_with(':') || rest.starts_with(": ") || rest.starts_with("- ") {
        Some(Marker::Term)
    } else {
        (rest.starts_with("= ") && first.matches('`').count() != 1).then_some(Marker::Formula)
    }
}
