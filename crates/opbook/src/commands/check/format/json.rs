//! One object with everything, for scripts. Fields may be added, and never change their meaning.

use std::io::{self, Write};

use opbook_check::Example;
use opbook_prose::{Coverage, OpCoverage};
use opbook_source::{Diagnostic, Span, Verdict};
use serde_json::{Value, json};

use super::Output;
use crate::commands::check::coverage::by_dialect;
use crate::terminal::Stream;

pub(super) fn write(output: &Output<'_>, out: &mut Stream) -> io::Result<()> {
    write!(out, "{{\"version\": 1,\n \"diagnostics\": ")?;
    write_array(out, output.report.diagnostics.iter().map(|it| diagnostic(output, it)))?;
    write!(out, ",\n \"examples\": ")?;
    write_array(out, output.report.examples.iter().map(|it| example(output, it)))?;
    if output.has_coverage {
        write!(out, ",\n \"coverage\": ")?;
        write_value(out, &coverage(output))?;
    }
    writeln!(out, ",\n \"baselined\": {}}}", output.accepted)
}

/// An element a line, which is kind to `grep` and to diffs.
pub(super) fn write_array(out: &mut Stream, values: impl Iterator<Item = Value>) -> io::Result<()> {
    write!(out, "[")?;
    for (index, value) in values.enumerate() {
        write!(out, "{}\n  ", if index > 0 { "," } else { "" })?;
        write_value(out, &value)?;
    }
    write!(out, "]")
}

/// Escapes more than JSON demands: what could steer a terminal or a CI runner.
pub(super) fn write_value(out: &mut Stream, value: &Value) -> io::Result<()> {
    let text = value.to_string().replace("##[", "#\\u0023[").replace("##vso[", "#\\u0023vso[");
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

fn located(output: &Output<'_>, span: Option<Span>, mut value: Value) -> Value {
    let place = span.map(|span| output.place(span));
    let place = place.as_ref();
    value["file"] = json!(place.map(|it| it.path.to_string_lossy()));
    value["line"] = json!(place.map(|it| it.start.line));
    value["column"] = json!(place.map(|it| it.start.column));
    value["end_line"] = json!(place.map(|it| it.end.line));
    value["end_column"] = json!(place.map(|it| it.end.column));
    value
}

fn diagnostic(output: &Output<'_>, finding: &Diagnostic) -> Value {
    let mut value = json!({
        "rule": finding.rule,
        "severity": finding.severity.as_str(),
        "items": finding.items,
        "message": finding.message,
        "label": finding.label,
        "notes": finding.notes,
        "help": finding.help,
    });
    let related = finding
        .related
        .iter()
        .map(|it| located(output, Some(it.span), json!({"message": it.message})));
    value["related"] = related.collect();
    value["fix"] = json!(finding.fix.as_ref().map(|fix| {
        let edits = fix
            .edits
            .iter()
            .map(|it| located(output, Some(it.span), json!({"replacement": it.replacement})));
        json!({"title": fix.title, "edits": edits.collect::<Value>()})
    }));
    located(output, finding.span, value)
}

fn example(output: &Output<'_>, example: &Example) -> Value {
    let reason =
        if let Verdict::Unchecked { reason } = &example.verdict { Some(reason) } else { None };
    let value = json!({
        "item": example.item,
        "index": example.index,
        "verdict": example.verdict.as_str(),
        "complete": example.verdict == Verdict::Ok { complete: true },
        "judge": example.judge,
        "reason": reason,
        "unverified": example.unverified,
    });
    located(output, example.span, value)
}

fn coverage(output: &Output<'_>) -> Value {
    let op = |op: &&OpCoverage| {
        json!({
            "name": op.name,
            "summary": op.has_summary,
            "description": op.has_description,
            "arguments": op.arguments,
            "undocumented_arguments": op.undocumented,
            "passing_example": op.has_passing_example,
            "complete_example": op.has_complete_example,
        })
    };
    let dialects = by_dialect(output.report).into_iter().map(|(name, ops)| {
        let percent = Coverage::of(ops.iter().copied()).percent();
        json!({"name": name, "percent": percent, "ops": ops.iter().map(op).collect::<Value>()})
    });
    json!({"percent": Coverage::of(&output.report.coverage).percent(), "dialects": dialects.collect::<Value>()})
}
