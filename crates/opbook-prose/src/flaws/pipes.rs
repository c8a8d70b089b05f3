//! Tables drawn with pipes that Markdown cuts short or does not see.

use std::ops::Range;

use opbook_source::Safety;

use super::table::{drawing, is_plain_table, table, table_in_place};
use super::{Flaw, FlawKind, fenced};
use crate::lines::{self, Line};
use crate::outline::Table;
use crate::{Change, Prose, Run, RunKind};

pub(super) fn find(prose: &Prose, flaws: &mut Vec<Flaw>) {
    let text = prose.text().as_str();
    if !text.contains('|') {
        return;
    }
    for table in &prose.outline().tables {
        let found = table.rows.iter().filter_map(|row| surplus(text, row, table.columns));
        let (safe, mut others): (Vec<_>, Vec<_>) =
            found.partition(|flaw| flaw.safety == Safety::Safe);
        if others.len() > 1 {
            // With several such rows it is the header that is wrong.
            others[0].changes = boxed(prose, table).unwrap_or_else(|| widened(text, table));
            others.truncate(1);
        }
        flaws.extend(safe.into_iter().chain(others));
    }
    for run in prose.runs().iter().filter(|run| run.kind == RunKind::Paragraph) {
        let lines: Vec<Line> = lines::split(text, run.range.clone()).collect();
        let is_row = |line: &Line| is_border(line.of(text)) || cells(text, line.range()).len() >= 2;
        for rows in lines.chunk_by(|a, b| is_row(a) && is_row(b)).filter(|rows| rows.len() >= 2) {
            flaws.extend(unseen(prose, rows, run));
        }
    }
}

/// The cells of a table's row, untrimmed. As on GitHub, a pipe inside code ends a cell too.
pub fn cells(text: &str, row: Range<usize>) -> Vec<Range<usize>> {
    let line = text[row.clone()].trim_end();
    let mut cells = Vec::new();
    let mut start = 0;
    for (at, _) in line.match_indices('|').filter(|&(at, _)| !line[..at].ends_with('\\')) {
        if start > 0 || !line[..at].trim().is_empty() {
            cells.push(row.start + start..row.start + at);
        }
        start = at + 1;
    }
    if start < line.len() {
        cells.push(row.start + start..row.start + line.len());
    }
    cells
}

fn is_border(line: &str) -> bool {
    (line.contains("--") || line.contains("==") || line.contains("|-") || line.contains("| -"))
        && line.contains(['|', '+'])
        && line.chars().all(|c| "|+-=: \t".contains(c))
}

fn surplus(text: &str, row: &Range<usize>, header: usize) -> Option<Flaw> {
    let cells = cells(text, row.clone());
    let lost = cells.get(header..)?;
    if lost.iter().all(|cell| text[cell.clone()].trim().is_empty()) {
        return None;
    }
    let mut ticks = 0;
    let inner = cells[..cells.len() - 1].iter();
    let in_code: Vec<usize> = inner
        .filter_map(|cell| {
            ticks += text[cell.clone()].matches('`').count();
            (ticks % 2 == 1).then_some(cell.end)
        })
        .collect();
    let safe = in_code.len() == lost.len();
    let pipes = if safe { in_code } else { lost.iter().map(|cell| cell.start - 1).collect() };
    Some(Flaw {
        kind: FlawKind::SurplusCells { header, row: cells.len() },
        range: lost[0].start..lost[lost.len() - 1].end,
        changes: pipes.into_iter().map(|at| Change::insert(at, "\\")).collect(),
        safety: if safe { Safety::Safe } else { Safety::Unsafe },
    })
}

/// A fence around a table with a border above it, whose cells may span columns.
fn boxed(prose: &Prose, table: &Table) -> Option<Vec<Change>> {
    let text = prose.text().as_str();
    let start = lines::start_of(text, lines::start_of(text, table.start).checked_sub(1)?);
    let block: Vec<Line> = lines::split(text, start..table.rows.last()?.end).collect();
    is_border(block.first()?.of(text)).then(|| vec![fenced(prose, &block, "text")])
}

/// Gives the header as many cells as the longest row has.
fn widened(text: &str, table: &Table) -> Vec<Change> {
    let widest = table.rows.iter().map(|row| cells(text, row.clone()).len()).max().unwrap_or(0);
    let widen = |(line, cell): (Line, &str)| {
        let border = if line.of(text).ends_with('|') { "" } else { "|" };
        Change::insert(line.body_end, border.to_owned() + &cell.repeat(widest - table.columns))
    };
    lines::split(text, table.start..text.len()).zip([" |", "-|"]).map(widen).collect()
}

/// Rows that stand in a paragraph, if they were plainly meant as a table.
fn unseen(prose: &Prose, lines: &[Line], run: &Run) -> Option<Flaw> {
    let text = prose.text().as_str();
    let split =
        |line: &Line| cells(text, line.range()).into_iter().map(|cell| text[cell].trim()).collect();
    let rows: Vec<Vec<&str>> =
        lines.iter().filter(|line| !is_border(line.of(text))).map(split).collect();
    let header = rows.first()?.len();
    let even = rows.iter().all(|row| row.len() == header);
    let is_boxed = |line: &Line| line.of(text).starts_with('|') && line.of(text).ends_with('|');
    let second = lines[1].of(text);
    let delimiter = cells(text, lines[1].range()).len();
    let kind = if is_border(second) && !second.contains(['+', '=']) && delimiter != header {
        FlawKind::MismatchedDelimiterRow { header, delimiter }
    } else if rows.len() >= 2 && lines.iter().any(|line| is_border(line.of(text))) {
        FlawKind::AlignedColumns
    } else if even && lines.iter().all(is_boxed) {
        FlawKind::MissingDelimiterRow
    } else {
        return None;
    };
    let range = lines[0].body..lines[lines.len() - 1].body_end;
    // The boxes of a drawing have a border around them, and those of a table one inside as well.
    let is_ruled = lines[1..lines.len() - 1].iter().any(|line| is_border(line.of(text)));
    let is_mismatched = matches!(kind, FlawKind::MismatchedDelimiterRow { .. });
    if !is_mismatched && !is_plain_table(&rows, is_ruled) {
        return Some(drawing(prose, run, range));
    }
    let after_marker = !text[lines::start_of(text, range.start)..range.start].trim().is_empty();
    let changes = if after_marker {
        Vec::new()
    } else {
        vec![table_in_place(text, range.clone(), run, &table(&rows))]
    };
    // A colon in the row of dashes aligns its column, which the new table would not.
    let loses_alignment = is_border(second) && second.contains(':');
    let is_sure = is_plain_table(&rows, true) && !loses_alignment;
    Some(Flaw { kind, range, changes, safety: if is_sure { Safety::Safe } else { Safety::Unsafe } })
}
