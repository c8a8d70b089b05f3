//! Columns that are aligned with blanks, which Markdown joins into a paragraph.

use opbook_source::Safety;

use super::table::{block_around, drawing, is_plain_table, table, table_in_place};
use super::{Flaw, FlawKind};
use crate::lines::{self, Line};
use crate::{Change, InlineKind, Prose, Run, RunKind};

pub(super) fn find(prose: &Prose, flaws: &mut Vec<Flaw>) {
    let text = prose.text().as_str();
    for run in prose.runs().iter().filter(|run| run.kind == RunKind::Paragraph) {
        let written = &text[run.range.clone()];
        let has_gaps = written.contains("  ") || written.contains('\t');
        if !has_gaps || written.contains("$$") || written.contains("<br") {
            continue;
        }
        let start = lines::start_of(text, run.range.start);
        let rows: Vec<Row> = lines::split(text, start..run.range.end)
            .map(|line| Row::new(text, line, run))
            .collect();
        let mut first = 0;
        while first < rows.len() {
            let (count, columns) = aligned_from(text, &rows[first..]);
            let table = &rows[first..first + count];
            if is_table(table, &columns) {
                let flaw = flaw(prose, table, &columns, run);
                // A drawing takes in the lines around it, which are then dealt with.
                let end = flaw.changes.iter().map(|change| change.range.end).max().unwrap_or(0);
                first += count.max(rows[first..].partition_point(|row| row.line.start < end));
                flaws.push(flaw);
            } else {
                first += count.max(2) - 1;
            }
        }
    }
}

struct Row {
    line: Line,
    /// Every word but the first: its column, its offset, and the width of the gap before it.
    words: Vec<Word>,
}

#[derive(Clone, Copy)]
struct Word {
    column: usize,
    offset: usize,
    gap: usize,
    /// The column past its end, by which numbers are often aligned.
    end_column: usize,
}

/// A column of a table: where its cells start, or where they end.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Column {
    Left(usize),
    Right(usize),
}

impl Row {
    fn new(text: &str, mut line: Line, run: &Run) -> Row {
        let mut words: Vec<Word> = Vec::new();
        // A list marker or a quote's mark is not part of the row, and such a row is in no table.
        if line.body < run.range.start || line.of(text).starts_with(['|', '>']) {
            line.body = line.body_end;
        }
        let first = run.inlines.partition_point(|inline| inline.range.end <= line.body);
        let mut spans = run.inlines[first..]
            .iter()
            .take_while(|inline| inline.range.start < line.body_end)
            .filter(|inline| matches!(inline.kind, InlineKind::Code | InlineKind::Html))
            .peekable();
        let (mut column, mut gap, mut previous) = (line.indent, 0, ' ');
        for (at, c) in line.of(text).char_indices() {
            let (offset, next) = (line.body + at, lines::advance(column, c));
            while spans.next_if(|span| span.range.end <= offset).is_some() {}
            let in_span = spans.peek().is_some_and(|span| span.range.start < offset);
            if matches!(c, ' ' | '\t') && !in_span {
                gap += if c == '\t' { 3 } else { 1 };
            } else {
                if gap > 0 {
                    // Typists put two blanks after a sentence.
                    let gap = if gap == 2 && matches!(previous, '.' | '?' | '!') { 1 } else { gap };
                    words.push(Word { column, offset, gap, end_column: next });
                } else if let Some(word) = words.last_mut() {
                    word.end_column = next;
                }
                (gap, previous) = (0, c);
            }
            column = next;
        }
        Row { line, words }
    }

    fn word_at(&self, column: Column) -> Option<Word> {
        let found = match column {
            Column::Left(at) => self.words.binary_search_by_key(&at, |word| word.column),
            Column::Right(at) => self.words.binary_search_by_key(&at, |word| word.end_column),
        };
        let word = self.words[found.ok()?];
        (word.gap >= 2 || matches!(column, Column::Left(_))).then_some(word)
    }

    fn cells<'t>(&self, text: &'t str, columns: &[Column]) -> Vec<&'t str> {
        let mut starts = vec![self.line.body];
        starts.extend(columns.iter().filter_map(|&column| Some(self.word_at(column)?.offset)));
        starts.push(self.line.body_end);
        starts.sort_unstable();
        starts.windows(2).map(|pair| text[pair[0]..pair[1]].trim()).collect()
    }
}

/// How many of `rows` share columns with the first, and those columns.
fn aligned_from(text: &str, rows: &[Row]) -> (usize, Vec<Column>) {
    let columns = shared_columns(rows);
    // A sentence next to a table may have a word in the right place by chance.
    let is_padded =
        |row: &Row| columns.iter().any(|&at| row.word_at(at).is_some_and(|it| it.gap >= 2));
    let is_sentence = |row: &Row| !is_padded(row) && row.line.of(text).ends_with([':', '.']);
    if columns.is_empty()
        || is_sentence(&rows[0])
        || !is_padded(&rows[0]) && shared_columns(&rows[1..]).len() > columns.len()
    {
        return (1, Vec::new());
    }
    let fits = |row: &&Row| columns.iter().all(|&column| row.word_at(column).is_some());
    let count = rows.iter().take_while(fits).count();
    let last = &rows[count - 1];
    let is_odd = is_sentence(last) || columns.len() == 1 && !is_padded(last) && count < rows.len();
    (count - usize::from(count > 2 && is_odd), columns)
}

/// The columns of the first two of `rows`.
fn shared_columns(rows: &[Row]) -> Vec<Column> {
    let [upper, lower, ..] = rows else { return Vec::new() };
    let shared = |word: &Word| {
        [Column::Left(word.column), Column::Right(word.end_column)].into_iter().find(|&column| {
            let pair = upper.word_at(column).zip(lower.word_at(column));
            pair.is_some_and(|(upper, lower)| upper.gap.max(lower.gap) >= 2)
        })
    };
    upper.words.iter().filter_map(shared).collect()
}

fn is_table(rows: &[Row], columns: &[Column]) -> bool {
    let gaps = |column| rows.iter().filter_map(move |row| row.word_at(column)).map(|word| word.gap);
    let padded = |&column: &Column| gaps(column).filter(|&gap| gap >= 2).count() * 2 >= rows.len();
    let wide = |&column: &Column| gaps(column).any(|gap| gap >= 3);
    rows.len() >= 2
        && (rows.len() >= 3 || columns.len() >= 2)
        && columns.iter().any(padded)
        && (columns.iter().any(wide)
            || rows.len() >= 3 && columns.iter().all(|&at| gaps(at).all(|gap| gap >= 2)))
}

fn flaw(prose: &Prose, rows: &[Row], columns: &[Column], run: &Run) -> Flaw {
    let text = prose.text().as_str();
    let range = rows[0].line.body..rows[rows.len() - 1].line.body_end;
    let mut cells: Vec<Vec<&str>> = rows.iter().map(|row| row.cells(text, columns)).collect();
    let is_sign = |cell: &&str| {
        let first = cell.split(' ').next().unwrap_or("");
        !first.is_empty() && first.chars().all(|c| ":=-<>/#|+*".contains(c))
    };
    let on_sign =
        (1..=columns.len()).any(|at| cells.iter().all(|row| row.get(at).is_some_and(is_sign)));
    let labelled = cells.iter().all(|row| row[0].ends_with([':', '=']));
    if on_sign || labelled {
        // No row is a header, so the lines only keep their breaks.
        let ends = rows.iter().map(|row| row.line).filter(|line| line.body_end < run.range.end);
        let changes = ends.map(|line| Change::new(line.body_end..line.end, "\\")).collect();
        return Flaw { kind: FlawKind::AlignedLines, range, changes, safety: Safety::Unsafe };
    }
    let mut replaced = range.clone();
    if let Some((header, start)) = ruled_header(text, run, rows[0].line, columns) {
        cells.insert(0, header);
        replaced.start = start;
    }
    let count = cells.len();
    cells.retain(|row| !row.iter().all(|cell| cell.chars().all(|c| "-= ".contains(c))));
    let is_ruled = replaced.start < range.start || cells.len() < count;
    // Padded lines next to the rows show that the layout is more than these columns.
    let is_all = block_around(text, run, range.clone()).iter().all(|line| {
        (replaced.start..replaced.end).contains(&line.body) || !line.of(text).contains("   ")
    });
    if !is_all || !is_plain_table(&cells, is_ruled) {
        return drawing(prose, run, range);
    }
    let changes = vec![table_in_place(text, replaced, run, &table(&cells))];
    Flaw { kind: FlawKind::AlignedColumns, range, changes, safety: Safety::Safe }
}

/// The header above a line such as `---- ----`, which Markdown takes for a rule.
fn ruled_header<'t>(
    text: &'t str,
    run: &Run,
    first: Line,
    columns: &[Column],
) -> Option<(Vec<&'t str>, usize)> {
    let above = |line: Line| {
        let end = line.start.checked_sub(1)?;
        lines::split(text, lines::start_of(text, end)..end).next()
    };
    let is_rule = |line: &str| line.starts_with("--") && line.chars().all(|c| "- ".contains(c));
    let header = above(above(first).filter(|line| is_rule(line.of(text)))?)?;
    let row = Row::new(text, header, &Run { range: header.range(), inlines: Vec::new(), ..*run });
    let cells = row.cells(text, columns);
    (cells.len() == columns.len() + 1).then_some((cells, header.body))
}
