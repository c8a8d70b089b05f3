//! The rule `wrong-table`. It is a step over the whole run, so that a tool gets batches.

mod read;
mod spelling;

use std::ops::Range;

use opbook_judge::Judge;
use opbook_ods::Op;
use opbook_prose::Fence;
use opbook_source::{Diagnostic, Severity};
use opbook_synth::{
    Row, RowVerdict, Synthesizer, TableVerdicts, TypeTable, Validation, combinations,
};

use self::read::{Combination, Listing};
use crate::scope::{Context, Doc};
use crate::{Level, Rule};

pub(crate) static RULE: Rule = Rule {
    name: "wrong-table",
    summary: "a row in a table of types that the op refuses",
    level: Level::Deny,
    explanation: r#"
A table is checked if the titles of its columns name the op's operands, results or attributes, and
so is a paragraph that starts with "Element types:". Types may be written as `i8`, `int8`, `uint8`,
`fp16` or `float32`, several to a cell. Other columns are passed over.

Each row is put into a valid instance of the op, and what the row leaves open is tried in every
likely way. The row is reported if the op's constraints, its verifier or its dialect's validation
pipeline refuse them all, while another row passes. TOSA's pipeline is opbook's own `tosa-validate`.
Name another dialect's under `[validation]` in the configuration, and `--opt` runs it.

A legal combination of the table's values that it leaves out is a note, and so are rows that could
not be judged.
"#,
    bad: r#"
let arguments = (ins TensorOf<[I8, I16]>:$seed);
let results = (outs TensorOf<[F32]>:$crop);
let description = [{
  | Seed  | Crop    |
  |-------|---------|
  | int8  | float32 |
  | int32 | float32 |
}];
"#,
    good: r#"
let arguments = (ins TensorOf<[I8, I16]>:$seed);
let results = (outs TensorOf<[F32]>:$crop);
let description = [{
  | Seed  | Crop    |
  |-------|---------|
  | int8  | float32 |
  | int16 | float32 |
}];
"#,
    has_fix: false,
    check: None,
};

/// The most combinations that are tried in search of one that a table leaves out.
const MOST_UNLISTED: usize = 128;

pub(crate) fn check<'c>(
    cx: &'c Context<'_>,
    context: &'c opbook_ir::Context,
    synthesizer: &Synthesizer<'c>,
    found: &mut Vec<Diagnostic>,
) {
    if cx.settings.level(&RULE) == Level::Allow {
        return;
    }
    let mut listings = Vec::new();
    let mut tables = Vec::new();
    for subject in &cx.subjects {
        let doc = subject.description();
        let Some(own) = subject.op() else { continue };
        if !doc.text().contains('|') && !doc.text().contains("ypes:") {
            continue;
        }
        for listing in read::listings(own, doc, synthesizer) {
            let Some(op) = context.definition(&own.name).filter(|it| it.origin == own.origin)
            else {
                continue;
            };
            let rows: Vec<Row> = listing.combinations.iter().map(meanings).collect();
            tables.push(TypeTable {
                op,
                columns: listing.columns.clone(),
                unlisted: if listing.unread.is_empty() { unlisted(&rows) } else { Vec::new() },
                rows,
                examples: examples(doc),
                validation: validation(cx, op),
            });
            listings.push((doc, listing));
        }
    }
    let memory = cx.settings.memory.clone().unwrap_or_default();
    let verdicts = memory.tables.to(&tables, |it| it.op, |new| synthesizer.judge_tables(new));
    for (((doc, listing), table), verdicts) in listings.iter().zip(&tables).zip(verdicts) {
        let report = TableReport { doc, listing, table };
        found.extend(report.refused_rows(verdicts));
        if table.validation.is_none() && configured_pipeline(cx, table.op).is_some() {
            let message = "these types were not held to the dialect's validation pipeline".into();
            let note = report.finding(Severity::Note, listing.header.clone(), message);
            found.push(note.with_help("`--opt` has the project's own tool run it"));
        } else {
            found.extend(report.omissions(verdicts));
        }
        found.extend(report.unjudged_rows(verdicts));
    }
}

fn meanings(combination: &Combination<'_>) -> Row {
    combination.values.iter().map(|value| value.meanings.clone()).collect()
}

/// The pipeline that holds the op's dialect to its specification, and who runs it.
fn validation<'c>(cx: &'c Context<'_>, op: &Op) -> Option<Validation<'c>> {
    let has_tool = cx.settings.tool.as_deref().is_some_and(|tool| tool.knows(&op.dialect.name));
    match configured_pipeline(cx, op) {
        Some(pipeline) if has_tool => Some(Validation::Tool(pipeline)),
        _ if op.dialect.name == "tosa" => Some(Validation::Embedded("tosa-validate")),
        _ => None,
    }
}

fn configured_pipeline<'c>(cx: &'c Context<'_>, op: &Op) -> Option<&'c str> {
    let mut pipelines = cx.project.config().validation.iter();
    pipelines
        .find(|(dialect, _)| *dialect == op.dialect.name)
        .map(|(_, pipeline)| pipeline.as_str())
}

/// The examples that are meant to be valid.
fn examples(doc: &Doc) -> Vec<&str> {
    let is_valid =
        |fence: &&Fence| fence.looks_like_mlir() && fence.words.iter().all(|it| it.key == "run");
    doc.prose.fences().iter().filter(is_valid).map(|fence| fence.content.as_str()).collect()
}

/// The combinations of the values in each column that are no row.
fn unlisted(rows: &[Row]) -> Vec<Row> {
    let width = rows.first().map_or(0, Vec::len);
    let mut seen: Vec<Vec<&Vec<String>>> = vec![Vec::new(); width];
    for (column, cell) in rows.iter().flat_map(|row| row.iter().enumerate()) {
        if !seen[column].iter().any(|other| other[0] == cell[0]) {
            seen[column].push(cell);
        }
    }
    let counts: Vec<usize> = seen.iter().map(Vec::len).collect();
    if width < 2 || combinations(&counts).nth(MOST_UNLISTED).is_some() {
        return Vec::new();
    }
    let all = combinations(&counts).map(|picks| -> Row {
        seen.iter().zip(picks).map(|(cells, at)| cells[at].clone()).collect()
    });
    let is_same = |a: &Row, b: &Row| a.iter().zip(b).all(|(a, b)| a[0] == b[0]);
    all.filter(|candidate| !rows.iter().any(|row| is_same(row, candidate))).collect()
}

/// Turns the verdicts on one table into findings.
struct TableReport<'a> {
    doc: &'a Doc,
    listing: &'a Listing<'a>,
    table: &'a TypeTable<'a>,
}

impl TableReport<'_> {
    fn finding(&self, severity: Severity, range: Range<usize>, message: String) -> Diagnostic {
        let span = self.doc.prose.text().locate(range);
        Diagnostic::new(severity, RULE.name, span, message).with_item(&self.table.op.name)
    }

    /// "`input` = `i8`, `output` = `f32`"
    fn describe<'v>(&self, values: impl Iterator<Item = &'v str>) -> String {
        let names = self.table.columns.iter().map(|column| &column.slot(self.table.op).name);
        names
            .zip(values)
            .map(|(name, value)| format!("`{name}` = `{value}`"))
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// One finding for each row, however many of its combinations are refused.
    fn refused_rows(&self, verdicts: &TableVerdicts) -> Vec<Diagnostic> {
        let mut found = Vec::new();
        let mut last_row = None;
        for (combination, verdict) in self.listing.combinations.iter().zip(&verdicts.rows) {
            let RowVerdict::Refused { column, reason } = verdict else { continue };
            if last_row.replace(&combination.row) == Some(&combination.row) {
                continue;
            }
            let written = self.describe(combination.values.iter().map(|value| value.written));
            let message = format!("`{}` refuses {written}", self.table.op.name);
            let range = column.map_or(&combination.row, |at| &combination.values[at].range);
            found.push(self.finding(Severity::Error, range.clone(), message).with_note(reason));
        }
        found
    }

    fn omissions(&self, verdicts: &TableVerdicts) -> Option<Diagnostic> {
        const MOST_SHOWN: usize = 8;
        let count = verdicts.accepted_unlisted.len();
        let noun = if count == 1 { "combination" } else { "combinations" };
        let message =
            format!("this table leaves out {count} {noun} that `{}` takes", self.table.op.name);
        let mut finding = self.finding(Severity::Note, self.listing.header.clone(), message);
        for &index in verdicts.accepted_unlisted.iter().take(MOST_SHOWN) {
            finding.notes.push(
                self.describe(self.table.unlisted[index].iter().map(|cell| cell[0].as_str())),
            );
        }
        (count > 0).then_some(finding)
    }

    fn unjudged_rows(&self, verdicts: &TableVerdicts) -> Option<Diagnostic> {
        let op = self.table.op;
        let unread = self
            .listing
            .unread
            .iter()
            .map(|row| (row, "a cell holds no type or value that opbook knows"));
        let undecided =
            self.listing.combinations.iter().zip(&verdicts.rows).filter_map(|(it, verdict)| {
                match verdict {
                    RowVerdict::Undecided { reason } => Some((&it.row, reason.as_str())),
                    _ => None,
                }
            });
        let mut rows: Vec<(&Range<usize>, &str)> = unread.chain(undecided).collect();
        rows.dedup_by_key(|(row, _)| *row);
        let &(range, reason) = rows.first()?;
        let message = match rows.len() {
            1 => format!("this row of `{}` could not be checked in full", op.name),
            _ => format!("these types of `{}` could not be checked in full", op.name),
        };
        Some(self.finding(Severity::Note, range.clone(), message).with_note(reason))
    }
}
