//! SARIF 2.1.0, which code scanning services read. The types have the names of the standard's objects.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use opbook_check::{Baseline, Rule, full_message};
use opbook_source::{Diagnostic, Edit, Severity, Span};
use serde::Serialize;

use super::json::{write_array, write_value};
use super::{Checkout, Output};
use crate::terminal::Stream;
use crate::uri;

const SCHEMA: &str = "https://json.schemastore.org/sarif-2.1.0.json";

#[derive(Serialize)]
struct ToolComponent {
    name: &'static str,
    version: &'static str,
    rules: Vec<ReportingDescriptor>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ReportingDescriptor {
    id: &'static str,
    short_description: Text,
    full_description: Text,
    help: Help,
    default_configuration: ReportingConfiguration,
}

#[derive(Serialize)]
struct Help {
    text: &'static str,
    markdown: String,
}

#[derive(Serialize)]
struct ReportingConfiguration {
    enabled: bool,
    level: &'static str,
}

#[derive(Serialize)]
struct Text {
    text: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct SarifResult {
    rule_id: &'static str,
    level: &'static str,
    message: Text,
    locations: [Location; 1],
    partial_fingerprints: BTreeMap<&'static str, String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    related_locations: Vec<RelatedLocation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fixes: Option<[Fix; 1]>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Location {
    physical_location: PhysicalLocation,
    logical_locations: Vec<BTreeMap<&'static str, String>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct RelatedLocation {
    id: usize,
    message: Text,
    physical_location: PhysicalLocation,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PhysicalLocation {
    artifact_location: ArtifactLocation,
    region: Region,
}

#[derive(Serialize)]
struct ArtifactLocation {
    uri: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Region {
    start_line: usize,
    start_column: usize,
    end_line: usize,
    end_column: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Fix {
    description: Text,
    artifact_changes: Vec<ArtifactChange>,
    properties: BTreeMap<&'static str, &'static str>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ArtifactChange {
    artifact_location: ArtifactLocation,
    replacements: Vec<Replacement>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Replacement {
    deleted_region: Region,
    inserted_content: Text,
}

struct Log<'a> {
    output: &'a Output<'a>,
    checkout: Checkout,
}

pub(super) fn write(output: &Output<'_>, out: &mut Stream) -> io::Result<()> {
    let driver =
        ToolComponent { name: "opbook", version: env!("CARGO_PKG_VERSION"), rules: rules(output) };
    write!(out, "{{\"$schema\": \"{SCHEMA}\", \"version\": \"2.1.0\", \"runs\": [{{\n \"tool\": ")?;
    write_value(out, &BTreeMap::from([("driver", driver)]))?;
    write!(out, ",\n \"columnKind\": \"unicodeCodePoints\",\n \"results\": ")?;
    let log = Log { output, checkout: Checkout::of(output.project) };
    write_array(out, output.listed().map(|finding| log.result(finding)))?;
    writeln!(out, "}}]}}")
}

/// The rules, and then the kinds of finding that are no rule, such as `missing-include`.
fn rules(output: &Output<'_>) -> Vec<ReportingDescriptor> {
    const NO_RULE: &str =
        "A fault in the input or the run as a whole. The message says what to do.";
    let text = |text: &str| Text { text: text.to_owned() };
    let described = Rule::all().map(|rule| ReportingDescriptor {
        id: rule.name,
        short_description: text(rule.summary),
        full_description: text(&format!("Finds {}.", rule.summary)),
        help: Help { text: rule.explanation.trim(), markdown: rule.manual() },
        default_configuration: ReportingConfiguration {
            enabled: rule.severity().is_some(),
            // GitHub refuses the level `none`.
            level: rule.severity().unwrap_or(Severity::Note).as_str(),
        },
    });
    let kinds: BTreeMap<_, _> = output.listed().map(|it| (it.rule, it.severity)).collect();
    let others = kinds.into_iter().filter(|(name, _)| Rule::named(name).is_err());
    let others = others.map(|(id, severity)| ReportingDescriptor {
        id,
        short_description: text(id),
        full_description: text(NO_RULE),
        help: Help { text: NO_RULE, markdown: NO_RULE.into() },
        default_configuration: ReportingConfiguration { enabled: true, level: severity.as_str() },
    });
    described.chain(others).collect()
}

/// In a message, single braces mark a placeholder.
fn message(text: &str) -> Text {
    Text { text: text.replace('{', "{{").replace('}', "}}") }
}

impl Log<'_> {
    fn result(&self, finding: &Diagnostic) -> SarifResult {
        let logical = |item: &String| BTreeMap::from([("fullyQualifiedName", item.clone())]);
        let related = finding.related.iter().enumerate().map(|(id, label)| RelatedLocation {
            id,
            message: message(&label.message),
            physical_location: self.location(label.span),
        });
        let identity = Baseline::identity(self.output.project, finding);
        SarifResult {
            rule_id: finding.rule,
            level: finding.severity.as_str(),
            message: message(&full_message(finding)),
            locations: [Location {
                physical_location: finding.span.map_or_else(|| self.home(), |it| self.location(it)),
                logical_locations: finding.items.iter().map(logical).collect(),
            }],
            partial_fingerprints: BTreeMap::from([("opbook/v1", identity)]),
            related_locations: related.collect(),
            fixes: finding.fix.as_ref().map(|fix| [self.fix(fix)]),
        }
    }

    fn fix(&self, fix: &opbook_source::Fix) -> Fix {
        let replacement = |edit: &Edit| Replacement {
            deleted_region: self.location(edit.span).region,
            inserted_content: Text { text: edit.replacement.clone() },
        };
        let change = |edits: &[Edit]| ArtifactChange {
            artifact_location: self.location(edits[0].span).artifact_location,
            replacements: edits.iter().map(replacement).collect(),
        };
        let by_file = fix.edits.chunk_by(|a, b| a.span.file == b.span.file);
        Fix {
            description: message(&fix.title),
            artifact_changes: by_file.map(change).collect(),
            properties: BTreeMap::from([("safety", super::safety_word(fix.safety))]),
        }
    }

    fn location(&self, span: Span) -> PhysicalLocation {
        let place = self.output.place(span);
        let region = Region {
            start_line: place.start.line,
            start_column: place.start.column,
            end_line: place.end.line,
            end_column: place.end.column,
        };
        PhysicalLocation { artifact_location: self.artifact(place.path), region }
    }

    /// Where a finding goes that is in no file, since GitHub refuses a log with such a result: to
    /// the top of the configuration, or else of the first input.
    fn home(&self) -> PhysicalLocation {
        let project = self.output.project;
        let config = project.folder().join(opbook_project::config::FILE_NAME);
        let loaded = project.load();
        let inputs = loaded.files.iter().chain(&loaded.markdown);
        let mut inputs = inputs.map(|&file| project.sources().file(file).path());
        let path = match inputs.next() {
            Some(input) if !project.file_system().is_file(&config) => input,
            _ => &config,
        };
        let region = Region { start_line: 1, start_column: 1, end_line: 1, end_column: 1 };
        PhysicalLocation { artifact_location: self.artifact(path), region }
    }

    fn artifact(&self, path: &Path) -> ArtifactLocation {
        let name = self.checkout.name(path);
        let outside = if Path::new(&name).is_absolute() { uri::of_file(path) } else { None };
        ArtifactLocation { uri: outside.unwrap_or_else(|| uri::encode(&name)) }
    }
}
