//! Findings as the protocol's diagnostics.

use std::ops::Range;

use lsp_types::{DiagnosticRelatedInformation, DiagnosticSeverity, NumberOrString};
use opbook_check::full_message;
use opbook_source::{Diagnostic, Severity, Span};

use super::analysis::Analysis;

pub(super) fn all(analysis: &Analysis) -> Vec<lsp_types::Diagnostic> {
    analysis
        .findings
        .iter()
        .map(|(finding, is_accepted)| one(analysis, finding, *is_accepted))
        .collect()
}

/// Says at the top of a document why it was not checked.
pub(super) fn failure(reason: &str) -> lsp_types::Diagnostic {
    lsp_types::Diagnostic {
        severity: Some(DiagnosticSeverity::ERROR),
        source: Some("opbook".into()),
        message: reason.into(),
        ..Default::default()
    }
}

pub(super) fn one(
    analysis: &Analysis,
    finding: &Diagnostic,
    is_accepted: bool,
) -> lsp_types::Diagnostic {
    let severity = match finding.severity {
        Severity::Error if !is_accepted => DiagnosticSeverity::ERROR,
        Severity::Warning if !is_accepted => DiagnosticSeverity::WARNING,
        _ => DiagnosticSeverity::HINT,
    };
    let mut message = full_message(finding);
    let elsewhere = finding.span.filter(|span| span.file != analysis.id);
    if let Some(span) = elsewhere {
        let file = analysis.project.sources().file(span.file);
        let name = file.path().file_name().unwrap_or_default().display();
        message = format!("{name}:{}: {message}", file.line(span.start));
    }
    let labels = finding.related.iter().map(|label| (label.span, label.message.as_str()));
    let related = elsewhere.map(|span| (span, "it is here")).into_iter().chain(labels);
    let located = |(span, message): (Span, &str)| {
        Some(DiagnosticRelatedInformation {
            location: analysis.location(span)?,
            message: message.into(),
        })
    };
    let related: Vec<_> = related.filter_map(located).collect();
    lsp_types::Diagnostic {
        range: analysis.range(place(analysis, finding)),
        severity: Some(severity),
        code: Some(NumberOrString::String(finding.rule.into())),
        related_information: if related.is_empty() { None } else { Some(related) },
        ..failure(&message)
    }
}

/// Where the document shows `finding`. For one in another file, that is the definition which uses
/// the text, or else the `include` that leads there.
pub(super) fn place(analysis: &Analysis, finding: &Diagnostic) -> Range<usize> {
    let is_here = |span: &Span| span.file == analysis.id;
    let loaded = analysis.project.load();
    let user = || {
        let users = loaded
            .own
            .definitions()
            .filter(|it| finding.items.iter().any(|item| item == it.name()));
        users.filter_map(|it| it.origin().span).find(is_here)
    };
    let include = || {
        let includes = &loaded.roots.first()?.includes;
        let step = |span: &Span| Some(includes.iter().find(|(file, _)| *file == span.file)?.1);
        std::iter::successors(finding.span, step).take(includes.len() + 1).find(is_here)
    };
    finding.span.filter(is_here).or_else(user).or_else(include).map_or(0..0, Span::range)
}
