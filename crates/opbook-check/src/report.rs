//! Runs the rules, and gathers their findings.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use opbook_project::Project;
use opbook_prose::OpCoverage;
use opbook_source::{Diagnostic, Edit, Limit, Severity, Sources, displayable};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::allow::AllowComments;
use crate::examples::{self, Example};
use crate::items::{self, Item};
use crate::rewrite::is_generated;
use crate::scope::{Context, Scope, Subject};
use crate::{Level, Rule, Settings};

/// The outcome of a run.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// Sorted by path and place. A finding in shared text appears once, with all its items.
    pub diagnostics: Vec<Diagnostic>,
    /// In the order of the definitions.
    pub examples: Vec<Example>,
    /// For each op that was checked.
    pub coverage: Vec<OpCoverage>,
    /// The definitions and pages that were checked.
    pub items: Vec<Item>,
    /// How many findings a baseline has taken out.
    pub accepted: usize,
    /// Under `--since`, how many errors and warnings are left out because they were there before.
    pub preexisting: usize,
}

/// Loads `project`, and holds what is defined under its paths to the rules. What went wrong in
/// loading is among the findings.
pub fn check(project: &Arc<Project>, settings: &Settings) -> Report {
    check_with(project, settings, |_, _| {})
}

/// [`check`] with one more rule, which fills in the name, severity and item of its findings itself.
pub(crate) fn check_with(
    project: &Arc<Project>,
    settings: &Settings,
    rule: impl Fn(&Subject<'_>, &mut Vec<Diagnostic>),
) -> Report {
    // Only the first call in a process has a say.
    let _ = rayon::ThreadPoolBuilder::new().num_threads(project.threads()).build_global();
    let scope = Scope::new(project);
    let cx = Context::new(&scope, settings);
    // Each has steps that only one thread can take, which the other fills.
    let ((examples, of_examples), of_prose) = rayon::join(
        || examples::check(project, &cx),
        || scope.subjects.par_iter().map(|subject| check_subject(&cx, subject)).collect::<Vec<_>>(),
    );
    let mut found = project.load().diagnostics.clone();
    found.reserve(of_prose.iter().map(Vec::len).sum::<usize>() + of_examples.len());
    found.extend(of_prose.into_iter().flatten());
    scope.subjects.iter().for_each(|subject| rule(subject, &mut found));
    found.extend(of_examples);
    let (diagnostics, (coverage, items)) = rayon::join(
        || finish(&scope, settings, found),
        || {
            let items = items::of(&scope.subjects, &examples);
            (coverage(&scope, &items), items)
        },
    );
    drop(cx);
    scope.subjects.into_par_iter().for_each(drop);
    Report { diagnostics, coverage, examples, items, accepted: 0, preexisting: 0 }
}

/// The message of `finding`, and on further lines whatever else it says.
pub fn full_message(finding: &Diagnostic) -> String {
    let mut text = finding.message.clone();
    text.extend(finding.label.iter().map(|label| format!(": {label}")));
    text.extend(finding.notes.iter().map(|note| format!("\nnote: {note}")));
    text.extend(finding.help.iter().map(|help| format!("\nhelp: {help}")));
    displayable(&text).into_owned()
}

fn coverage(scope: &Scope<'_>, items: &[Item]) -> Vec<OpCoverage> {
    let of = |(subject, item): (&Subject<'_>, &Item)| {
        let verdicts = item.examples.iter().map(|example| &example.judged.verdict);
        Some(OpCoverage::new(subject.op()?, &subject.description().prose, verdicts))
    };
    scope.subjects.par_iter().zip(items).filter_map(of).collect()
}

fn check_subject(cx: &Context<'_>, subject: &Subject<'_>) -> Vec<Diagnostic> {
    let limits = cx.sources.limits();
    let too_deep = subject.docs.iter().find_map(|doc| {
        doc.prose.text().locate(doc.prose.nested_beyond(limits.get(Limit::Nesting) as usize)?)
    });
    if let Some(span) = too_deep {
        return vec![limits.exceeded(Limit::Nesting, span).with_item(&subject.name)];
    }
    let mut found = Vec::new();
    for rule in Rule::all() {
        let Some(check) = rule.check.filter(|_| cx.settings.level(rule) != Level::Allow) else {
            continue;
        };
        let before = found.len();
        check(cx, subject, &mut found);
        for finding in &mut found[before..] {
            finding.rule = rule.name;
            finding.severity = finding.severity.min(rule.severity().unwrap_or(Severity::Note));
            finding.span = finding.span.or(subject.span());
            finding.items.push(subject.name.clone());
        }
    }
    found
}

/// Applies levels and allow comments, merges findings in shared text, and sorts.
fn finish(scope: &Scope<'_>, settings: &Settings, mut found: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let comments = AllowComments::new(scope, &mut found);
    let mut merged: Vec<Diagnostic> = Vec::with_capacity(found.len());
    let mut places = FxHashMap::with_capacity_and_hasher(found.len(), Default::default());
    for mut finding in found {
        let Some(severity) = settings.severity(finding.rule, finding.severity) else { continue };
        finding.severity = severity;
        if comments.silence(&mut finding) {
            continue;
        }
        match places.entry((finding.rule, finding.span, finding.message.clone())) {
            Entry::Vacant(place) => {
                place.insert(merged.len());
                merged.push(finding);
            }
            Entry::Occupied(place) => {
                let first = &mut merged[*place.get()];
                first.items.append(&mut finding.items);
                // What mends the text for one of its users may spoil it for another.
                if first.fix != finding.fix {
                    first.fix = None;
                }
            }
        }
    }
    let mut generated = FxHashMap::default();
    for finding in &mut merged {
        finding.items.sort();
        finding.items.dedup();
        let is_lost = |edit: &Edit| {
            let file = scope.sources.file(edit.span.file);
            *generated.entry(file.id()).or_insert_with(|| is_generated(file.text()))
        };
        if finding.fix.iter().flat_map(|fix| &fix.edits).any(is_lost) {
            finding.fix = None;
            finding.notes.push("the file is marked as generated; change what generates it".into());
        }
    }
    sort(scope.sources, &mut merged);
    merged
}

fn sort(sources: &Sources, findings: &mut [Diagnostic]) {
    let mut files: Vec<_> = sources.files().collect();
    files.sort_by_key(|file| file.path());
    let ranks: FxHashMap<_, _> =
        files.iter().enumerate().map(|(rank, file)| (file.id(), rank)).collect();
    let place = |finding: &Diagnostic| finding.span.map(|span| (ranks.get(&span.file), span.start));
    findings.sort_by(|a, b| (place(a), a.rule, &a.message).cmp(&(place(b), b.rule, &b.message)));
}
