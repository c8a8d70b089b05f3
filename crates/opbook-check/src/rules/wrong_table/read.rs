//! Finds the tables and lists of types in an op's description.

use std::ops::Range;

use opbook_ods::Op;
use opbook_prose::{RunKind, Table, cells};
use opbook_synth::{Column, Synthesizer, combinations};

use super::spelling::element_types;
use crate::scope::Doc;
use crate::words::{self, folded, parts, sentences};

/// The most combinations that one row may stand for.
const MOST_PER_ROW: usize = 128;

/// What a table or a list says that its op takes.
pub(super) struct Listing<'t> {
    pub columns: Vec<Column>,
    /// The header, or the words that introduce a list.
    pub header: Range<usize>,
    pub combinations: Vec<Combination<'t>>,
    /// Rows with a cell that could not be read.
    pub unread: Vec<Range<usize>>,
}

/// One value for each column. A row with several in a cell stands for several combinations.
pub(super) struct Combination<'t> {
    pub row: Range<usize>,
    pub values: Vec<Value<'t>>,
}

#[derive(Clone)]
pub(super) struct Value<'t> {
    pub written: &'t str,
    pub range: Range<usize>,
    /// What it may mean in MLIR.
    pub meanings: Vec<String>,
}

/// Words by which a cell or a table's introduction says that something is not taken.
const DENIALS: &[&str] = &[
    "no",
    "not",
    "unsupported",
    "invalid",
    "illegal",
    "error",
    "rejected",
    "forbidden",
    "planned",
    "todo",
    "❌",
    "✗",
    "✘",
];

pub(super) fn listings<'t>(
    op: &Op,
    doc: &'t Doc,
    synthesizer: &Synthesizer<'_>,
) -> Vec<Listing<'t>> {
    let tables = doc.prose.tables().iter().filter_map(|it| table(op, doc, it));
    let paragraphs = doc.prose.runs().iter().filter(|run| run.kind == RunKind::Paragraph);
    tables
        .chain(paragraphs.filter_map(|run| list(op, doc, run.range.clone(), synthesizer)))
        .collect()
}

fn table<'t>(op: &Op, doc: &'t Doc, table: &Table) -> Option<Listing<'t>> {
    let text = doc.text();
    let titles = cells(text, table.header.clone());
    let rows: Vec<_> = table.rows.iter().map(|row| (row, cells(text, row.clone()))).collect();
    let mut columns: Vec<(usize, Column)> = Vec::new();
    for (at, title) in titles.iter().enumerate() {
        let Some(column) = column(op, &text[title.clone()]) else { continue };
        let is_read = |(_, cells): &&(_, Vec<Range<usize>>)| {
            cells.get(at).is_some_and(|cell| values(op, column, text, cell.clone()).is_some())
        };
        if rows.iter().filter(is_read).count() * 2 > rows.len()
            && columns.iter().all(|it| it.1 != column)
        {
            columns.push((at, column));
        }
    }
    if columns.iter().all(|(_, column)| matches!(column, Column::Attribute(_)))
        || is_denied(doc, table)
    {
        return None;
    }
    let mut listing = Listing {
        columns: columns.iter().map(|(_, column)| *column).collect(),
        header: trimmed(text, table.header.clone()),
        combinations: Vec::new(),
        unread: Vec::new(),
    };
    for (row, cells) in &rows {
        let row = trimmed(text, (*row).clone());
        if text[row.clone()]
            .split([' ', '|', ',', '*'])
            .any(|it| DENIALS.contains(&&*it.to_lowercase()))
        {
            continue;
        }
        let read =
            |&(at, column): &(usize, Column)| values(op, column, text, cells.get(at)?.clone());
        match columns.iter().map(read).collect::<Option<Vec<_>>>() {
            Some(cells) => listing.add(op, row, &cells),
            None => listing.unread.push(row),
        }
    }
    Some(listing)
}

/// "Element types: `i8`, `f32`", which is about the first operand or result that takes most of them.
fn list<'t>(
    op: &Op,
    doc: &'t Doc,
    paragraph: Range<usize>,
    synthesizer: &Synthesizer<'_>,
) -> Option<Listing<'t>> {
    let text = doc.text();
    let (title, rest) = text[paragraph.clone()].split_once("ypes:")?;
    let title_words = ["supported", "allowed", "element", "data", "t"];
    if title.len() < 3 || !title.split(' ').all(|it| title_words.contains(&&*it.to_lowercase())) {
        return None;
    }
    let start = paragraph.end - rest.len();
    let first = Column::values_of(op).next()?;
    let types = values(op, first, text, start..start + rest.trim_end_matches('.').len())?;
    let takes = |column: Column, value: &Value<'_>| {
        value.meanings.iter().any(|it| synthesizer.usually_takes(op, column, it))
    };
    let named = || Column::values_of(op).filter(|it| !it.slot(op).name.is_empty());
    let takes_most =
        |&column: &Column| types.iter().filter(|it| takes(column, it)).count() * 2 > types.len();
    let column = named().find(takes_most).or(named().next())?;
    let combinations =
        types.into_iter().map(|it| Combination { row: it.range.clone(), values: vec![it] });
    Some(Listing {
        columns: vec![column],
        header: paragraph.start..start,
        combinations: combinations.collect(),
        unread: Vec::new(),
    })
}

impl<'t> Listing<'t> {
    fn add(&mut self, op: &Op, row: Range<usize>, cells: &[Vec<Value<'t>>]) {
        let counts: Vec<usize> = cells.iter().map(Vec::len).collect();
        if combinations(&counts).nth(MOST_PER_ROW).is_some() {
            return self.unread.push(row);
        }
        for picks in combinations(&counts) {
            let mut values: Vec<Value<'t>> =
                cells.iter().zip(picks).map(|(cell, at)| cell[at].clone()).collect();
            self.settle_signs(op, &mut values);
            self.combinations.push(Combination { row: row.clone(), values });
        }
    }

    /// Where a column such as `input_unsigned` carries the sign, it says which `uint8` is meant.
    fn settle_signs(&self, op: &Op, values: &mut [Value<'_>]) {
        for (flag_at, flag) in self.columns.iter().enumerate() {
            let mut name = parts(&flag.slot(op).name);
            let Some(word) = name.iter().position(|it| it == "unsigned") else { continue };
            name.remove(word);
            let Some(at) = self.columns.iter().position(|it| parts(&it.slot(op).name) == name)
            else {
                continue;
            };
            let is_unsigned = values[flag_at].meanings == ["true"];
            if let [unsigned, signless] = &values[at].meanings[..]
                && unsigned.starts_with('u')
            {
                values[at].meanings = vec![if is_unsigned { signless } else { unsigned }.clone()];
            }
        }
    }
}

/// The slot that a column's title names: "Input", "`acc_type`", "Result type", "Unsigned input".
fn column(op: &Op, title: &str) -> Option<Column> {
    let sorted = |name: &str| {
        let mut words = parts(name);
        words.sort();
        words
    };
    let mut words = sorted(title);
    let attributes = (0..op.attributes.len()).map(Column::Attribute);
    let all: Vec<Column> = Column::values_of(op).chain(attributes).collect();
    let named = |words: &[String]| {
        all.iter().copied().find(|it| !words.is_empty() && sorted(&it.slot(op).name) == words)
    };
    if let Some(column) = named(&words) {
        return Some(column);
    }
    words.retain(|word| !["type", "types", "dtype", "element", "data"].contains(&word.as_str()));
    named(&words).or_else(|| match words.concat().as_str() {
        "input" | "operand" | "source" if op.operands.len() == 1 => Some(Column::Operand(0)),
        "output" | "result" if op.results.len() == 1 => Some(Column::Result(0)),
        _ => None,
    })
}

/// The values in a cell, parted by commas, slashes or "or". `None` unless all of it is understood.
fn values<'t>(
    op: &Op,
    column: Column,
    text: &'t str,
    cell: Range<usize>,
) -> Option<Vec<Value<'t>>> {
    let constraint = &column.slot(op).constraint;
    let meanings = |written: &str| match (column, &constraint.enumeration) {
        (Column::Attribute(_), Some(it)) => {
            let cases = it.cases.iter().filter(|case| folded(&case.keyword) == folded(written));
            cases.map(|case| case.keyword.clone()).collect()
        }
        (Column::Attribute(_), None) if constraint.is("BoolAttr") => {
            let truths =
                ["true", "false"].into_iter().filter(|it| it.eq_ignore_ascii_case(written));
            truths.map(str::to_owned).collect()
        }
        (Column::Attribute(_), None) if !constraint.is("TypeAttrBase") => Vec::new(),
        _ => element_types(written),
    };
    let pieces = text[cell]
        .split([',', '/'])
        .flat_map(|it| it.split(" or "))
        .flat_map(|it| it.split(" and "));
    let mut values = Vec::new();
    for written in pieces.map(|it| it.trim().trim_matches(['`', '*'])).filter(|it| !it.is_empty()) {
        let start = written.as_ptr().addr() - text.as_ptr().addr();
        let meanings: Vec<String> = meanings(written);
        if meanings.is_empty() {
            return None;
        }
        values.push(Value { written, range: start..start + written.len(), meanings });
    }
    (!values.is_empty()).then_some(values)
}

/// Whether the sentence before the table says that it lists what is not taken.
fn is_denied(doc: &Doc, table: &Table) -> bool {
    let runs = doc.prose.runs();
    let before = runs[..runs.partition_point(|run| run.range.start < table.header.start)].last();
    let tokens = before.map_or(Vec::new(), |run| words::tokens(doc.text(), run));
    sentences(&tokens).last().is_some_and(|it| it.iter().any(|token| token.is_any(DENIALS)))
}

fn trimmed(text: &str, range: Range<usize>) -> Range<usize> {
    range.start..range.start + text[range].trim_end().len()
}
