//! One object with everything, for scripts. Fields may be added, and never change their meaning.

use std::borrow::Cow;
use std::io::{self, Write};

use opbook_prose::{Coverage, OpCoverage};
use opbook_source::{Diagnostic, Span, Verdict};
use serde::Serialize;

use super::Output;
use crate::commands::check::coverage::by_dialect;
use crate::terminal::Stream;

#[derive(Serialize)]
struct Finding<'a> {
    rule: &'a str,
    severity: &'a str,
    items: &'a [String],
    message: &'a str,
    label: Option<&'a str>,
    notes: &'a [String],
    help: Option<&'a str>,
    related: Vec<Related<'a>>,
    fix: Option<Fix<'a>>,
    #[serde(flatten)]
    location: Location<'a>,
}

#[derive(Serialize)]
struct Related<'a> {
    message: &'a str,
    #[serde(flatten)]
    location: Location<'a>,
}

#[derive(Serialize)]
struct Fix<'a> {
    title: &'a str,
    safety: &'a str,
    edits: Vec<Edit<'a>>,
}

#[derive(Serialize)]
struct Edit<'a> {
    replacement: &'a str,
    #[serde(flatten)]
    location: Location<'a>,
}

#[derive(Serialize)]
struct Example<'a> {
    item: &'a str,
    index: usize,
    verdict: &'a str,
    complete: bool,
    judge: String,
    reason: Option<&'a str>,
    unverified: Option<&'a str>,
    #[serde(flatten)]
    location: Location<'a>,
}

/// All `null` where no file is at fault.
#[derive(Default, Serialize)]
struct Location<'a> {
    file: Option<Cow<'a, str>>,
    line: Option<usize>,
    column: Option<usize>,
    end_line: Option<usize>,
    end_column: Option<usize>,
}

#[derive(Serialize)]
struct TotalCoverage<'a> {
    percent: f64,
    dialects: Vec<DialectCoverage<'a>>,
}

#[derive(Serialize)]
struct DialectCoverage<'a> {
    name: &'a str,
    percent: f64,
    ops: Vec<Op<'a>>,
}

#[derive(Serialize)]
struct Op<'a> {
    name: &'a str,
    summary: bool,
    description: bool,
    arguments: usize,
    undocumented_arguments: &'a [String],
    passing_example: bool,
    complete_example: bool,
    /// `authored`, `test`, `generated` or null.
    example: Option<&'static str>,
}

pub(super) fn write(output: &Output<'_>, out: &mut Stream) -> io::Result<()> {
    write!(out, "{{\"version\": 1,\n \"diagnostics\": ")?;
    write_array(out, output.report.diagnostics.iter().map(|it| finding(output, it)))?;
    write!(out, ",\n \"examples\": ")?;
    write_array(out, output.report.examples.iter().map(|it| example(output, it)))?;
    if output.has_coverage {
        write!(out, ",\n \"coverage\": ")?;
        write_value(out, &coverage(output))?;
    }
    writeln!(out, ",\n \"baselined\": {}}}", output.accepted)
}

/// An element a line, which is kind to `grep` and to diffs.
pub(super) fn write_array(
    out: &mut Stream,
    values: impl Iterator<Item = impl Serialize>,
) -> io::Result<()> {
    write!(out, "[")?;
    for (index, value) in values.enumerate() {
        write!(out, "{}\n  ", if index > 0 { "," } else { "" })?;
        write_value(out, &value)?;
    }
    write!(out, "]")
}

/// Sorts the keys, and escapes more than JSON demands: what could steer a terminal or a CI runner.
pub(super) fn write_value(out: &mut Stream, value: &impl Serialize) -> io::Result<()> {
    let text = serde_json::to_value(value)?.to_string();
    let text = text.replace("##[", "#\\u0023[").replace("##vso[", "#\\u0023vso[");
    let text = opbook_source::displayable(&text);
    let is_unsafe =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    let mut done = 0;
    for (at, found) in text.match_indices(is_unsafe) {
        write!(out, "{}\\u{:04x}", &text[done..at], found.chars().next().map_or(0, u32::from))?;
        done = at + found.len();
    }
    out.write_all(&text.as_bytes()[done..])
}

fn location<'a>(output: &Output<'a>, span: impl Into<Option<Span>>) -> Location<'a> {
    let Some(place) = span.into().map(|span| output.place(span)) else {
        return Location::default();
    };
    Location {
        file: Some(place.path.to_string_lossy()),
        line: Some(place.start.line),
        column: Some(place.start.column),
        end_line: Some(place.end.line),
        end_column: Some(place.end.column),
    }
}

fn finding<'a>(output: &Output<'a>, finding: &'a Diagnostic) -> Finding<'a> {
    let related = finding.related.iter();
    let related =
        related.map(|it| Related { message: &it.message, location: location(output, it.span) });
    let fix = finding.fix.as_ref().map(|fix| {
        let edit = |it: &'a opbook_source::Edit| Edit {
            replacement: &it.replacement,
            location: location(output, it.span),
        };
        let edits = fix.edits.iter().map(edit).collect();
        Fix { title: &fix.title, safety: super::safety_word(fix.safety), edits }
    });
    Finding {
        rule: finding.rule,
        severity: finding.severity.as_str(),
        items: &finding.items,
        message: &finding.message,
        label: finding.label.as_deref(),
        notes: &finding.notes,
        help: finding.help.as_deref(),
        related: related.collect(),
        fix,
        location: location(output, finding.span),
    }
}

fn example<'a>(output: &Output<'a>, example: &'a opbook_check::Example) -> Example<'a> {
    Example {
        item: &example.item,
        index: example.index,
        verdict: example.verdict.as_str(),
        complete: example.verdict == Verdict::Ok { complete: true },
        judge: example.judge.to_string(),
        reason: match &example.verdict {
            Verdict::Unchecked { reason } => Some(reason),
            _ => None,
        },
        unverified: example.unverified.as_deref(),
        location: location(output, example.span),
    }
}

fn coverage<'a>(output: &Output<'a>) -> TotalCoverage<'a> {
    let op = |op: &'a OpCoverage| Op {
        name: &op.name,
        summary: op.has_summary,
        description: op.has_description,
        arguments: op.arguments,
        undocumented_arguments: &op.undocumented,
        passing_example: op.has_passing_example,
        complete_example: op.has_complete_example,
        example: output.example_kinds.get(&op.name).map(|kind| kind.as_str()),
    };
    let dialects = by_dialect(output.report).into_iter().map(|(name, ops)| {
        let percent = Coverage::of(ops.iter().copied()).percent();
        DialectCoverage { name, percent, ops: ops.into_iter().map(op).collect() }
    });
    let percent = Coverage::of(&output.report.coverage).percent();
    TotalCoverage { percent, dialects: dialects.collect() }
}
