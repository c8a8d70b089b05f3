//! What to make of lines that are laid out in columns: a Markdown table, or a fenced drawing.

use std::ops::Range;

use opbook_source::Safety;

use super::{Flaw, FlawKind, fenced, is_sentence};
use crate::lines::{self, Line};
use crate::{Change, InlineKind, Prose, Run};

/// Whether `rows` are a header and data, with nothing cut apart that belongs together.
/// `is_ruled` says that a line is drawn under the first row.
pub(super) fn is_plain_table(rows: &[Vec<&str>], is_ruled: bool) -> bool {
    let [header, body @ ..] = rows else { return false };
    let is_title = |cell: &&str| {
        let is_short = cell.split_whitespace().count() <= 4;
        is_short && cell.contains(char::is_alphabetic) && !cell.ends_with([',', '.', ';'])
    };
    let is_capital = |cell: &str| cell.starts_with(char::is_uppercase);
    let stands_out = header.iter().all(|cell| is_capital(cell))
        && body.iter().all(|row| row.iter().any(|cell| !is_capital(cell)));
    let is_distinct = (1..header.len()).all(|at| !header[..at].contains(&header[at]));
    let is_titled =
        header.iter().enumerate().all(|(at, it)| is_title(it) || at == 0 && it.is_empty());
    !body.is_empty()
        && is_titled
        && is_distinct
        && (is_ruled || stands_out)
        && rows.iter().all(|row| row.len() == header.len() && row.iter().all(|it| is_whole(it)))
}

/// Whether a cell can stand alone: its brackets pair up, and it is no piece of a drawing.
fn is_whole(cell: &str) -> bool {
    let count = |signs: &[char]| cell.matches(signs).count();
    let is_stroke = |c: char| "^/\\|_+<>↑↓←→".contains(c) || ('─'..='╿').contains(&c);
    count(&['(', '[', '{']) == count(&[')', ']', '}'])
        && count(&['`']) % 2 == 0
        && (cell.is_empty() || !cell.chars().all(|c| is_stroke(c) || c == ' '))
}

/// The lines of the paragraph `run` around `range`, up to the nearest sentences.
pub(super) fn block_around(text: &str, run: &Run, range: Range<usize>) -> Vec<Line> {
    let all: Vec<Line> =
        lines::split(text, lines::start_of(text, run.range.start)..run.range.end).collect();
    let belongs = |line: &&Line| line.body >= run.range.start && !is_sentence(line.of(text));
    let first = all.partition_point(|line| line.body_end <= range.start);
    let end = all.partition_point(|line| line.body < range.end);
    let above = all[..first].iter().rev().take_while(belongs).count();
    let below = all[end..].iter().take_while(belongs).count();
    all[first - above..end + below].to_vec()
}

/// A fence around the drawing that `range` is a part of.
pub(super) fn drawing(prose: &Prose, run: &Run, range: Range<usize>) -> Flaw {
    let text = prose.text().as_str();
    let block = block_around(text, run, range.clone());
    let (Some(first), Some(last)) = (block.first(), block.last()) else {
        return Flaw {
            kind: FlawKind::Drawing,
            range,
            changes: Vec::new(),
            safety: Safety::Unsafe,
        };
    };
    // A line of the drawing may have started another block, such as a list or a heading.
    let neighbour_is_clear = |line: Option<&str>| {
        line.is_none_or(|line| line.trim().is_empty() || is_sentence(line.trim()))
    };
    let is_whole = neighbour_is_clear(text[..first.start].lines().next_back())
        && neighbour_is_clear(text[last.body_end..].lines().nth(1));
    let has_markup = run.inlines.iter().any(|inline| {
        inline.kind == InlineKind::Code && (first.body..last.body_end).contains(&inline.range.start)
    }) || text[first.body..last.body_end].contains("](");
    let follows_marker = first.body < run.range.start;
    let changes = if follows_marker { Vec::new() } else { vec![fenced(prose, &block, "text")] };
    let safety = if is_whole && !has_markup { Safety::Safe } else { Safety::Unsafe };
    Flaw { kind: FlawKind::Drawing, range, changes, safety }
}

/// The lines of a Markdown table whose first row is the header.
pub(super) fn table(rows: &[Vec<&str>]) -> Vec<String> {
    let escape = |cell: &&str| cell.replace("\\|", "|").replace('|', "\\|");
    let mut rows: Vec<Vec<String>> =
        rows.iter().map(|row| row.iter().map(escape).collect()).collect();
    let width = |at: usize| rows.iter().filter_map(|row| Some(row.get(at)?.chars().count())).max();
    let widths: Vec<usize> = (0..).map_while(width).map(|width| width.max(3)).collect();
    rows.insert(1, widths.iter().map(|&width| "-".repeat(width)).collect());
    let line = |row: &Vec<String>| {
        let cell = |(at, &width): (usize, &usize)| {
            let cell = row.get(at).map_or("", String::as_str);
            format!("| {cell}{} ", " ".repeat(width - cell.chars().count()))
        };
        widths.iter().enumerate().map(cell).collect::<String>() + "|"
    };
    rows.iter().map(line).collect()
}

/// Puts `table` in place of the lines of `range`, set off from the rest of their paragraph.
pub(super) fn table_in_place(
    text: &str,
    range: Range<usize>,
    run: &Run,
    table: &[String],
) -> Change {
    let indent =
        " ".repeat(lines::width(&text[lines::start_of(text, run.range.start)..run.range.start]));
    let mut new = indent.clone() + &table.join(&format!("\n{indent}"));
    let mut start = lines::start_of(text, range.start);
    if start > 0 && !text[..start].ends_with("\n\n") {
        // Starting at the line end before leaves no blanks on the new empty line.
        start -= 1;
        new.insert_str(0, "\n\n");
    }
    if range.end < run.range.end {
        new.push('\n');
    }
    Change::new(start..range.end, new)
}
