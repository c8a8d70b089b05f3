//! SARIF 2.1.0, which code scanning services read.

use std::io::{self, Write};
use std::path::Path;

use opbook_check::{BaselineEntry, Rule};
use opbook_source::{Diagnostic, Edit, Severity, Span};
use serde_json::{Value, json};

use super::json::{write_array, write_value};
use super::{Output, from_here, full_message};
use crate::terminal::Stream;
use crate::uri;

const SCHEMA: &str = "https://json.schemastore.org/sarif-2.1.0.json";

pub(super) fn write(output: &Output<'_>, out: &mut Stream) -> io::Result<()> {
    let rules = Rule::all().map(|rule| {
        json!({
            "id": rule.name,
            "shortDescription": {"text": rule.summary},
            "help": {"text": rule.explanation.trim(), "markdown": rule.manual()},
            "defaultConfiguration": {"enabled": rule.severity().is_some(), "level": rule.severity().map_or("none", Severity::as_str)},
        })
    });
    let driver = json!({"name": "opbook", "version": env!("CARGO_PKG_VERSION"), "rules": rules.collect::<Value>()});
    write!(out, "{{\"$schema\": \"{SCHEMA}\", \"version\": \"2.1.0\", \"runs\": [{{\n \"tool\": ")?;
    write_value(out, &json!({"driver": driver}))?;
    write!(out, ",\n \"columnKind\": \"unicodeCodePoints\",\n \"results\": ")?;
    write_array(out, output.listed().map(|finding| result(output, finding)))?;
    writeln!(out, "}}]}}")
}

fn result(output: &Output<'_>, finding: &Diagnostic) -> Value {
    let location = |span: Span| json!({"physicalLocation": {"artifactLocation": artifact(output, span), "region": region(output, span)}});
    let mut value = json!({
        "ruleId": finding.rule,
        "level": finding.severity.as_str(),
        "message": {"text": full_message(finding)},
        "locations": finding.span.into_iter().map(location).collect::<Value>(),
    });
    if let Some(first) = value["locations"].get_mut(0) {
        first["logicalLocations"] =
            finding.items.iter().map(|item| json!({"fullyQualifiedName": item})).collect();
    }
    if let Some(entry) = BaselineEntry::all_of(output.project.sources(), finding).next() {
        value["partialFingerprints"] = json!({"opbook/v1": entry.to_string()});
    }
    if !finding.related.is_empty() {
        let related = finding.related.iter().enumerate().map(|(id, label)| {
            let mut value = location(label.span);
            (value["id"], value["message"]) = (json!(id), json!({"text": label.message}));
            value
        });
        value["relatedLocations"] = related.collect();
    }
    if let Some(fix) = &finding.fix {
        let replacement = |edit: &Edit| json!({"deletedRegion": region(output, edit.span), "insertedContent": {"text": edit.replacement}});
        let changes = fix.edits.chunk_by(|a, b| a.span.file == b.span.file).map(|edits| {
            json!({"artifactLocation": artifact(output, edits[0].span), "replacements": edits.iter().map(replacement).collect::<Value>()})
        });
        value["fixes"] = json!([{"description": {"text": fix.title}, "artifactChanges": changes.collect::<Value>()}]);
    }
    value
}

fn artifact(output: &Output<'_>, span: Span) -> Value {
    let path = from_here(output.place(span).path);
    let is_absolute = Path::new(&path).is_absolute();
    json!({"uri": if is_absolute { uri::of_file(Path::new(&path)) } else { uri::encode(&path) }})
}

fn region(output: &Output<'_>, span: Span) -> Value {
    let place = output.place(span);
    json!({"startLine": place.start.line, "startColumn": place.start.column, "endLine": place.end.line, "endColumn": place.end.column})
}
