//! Which of today's findings an earlier revision had too.

use std::path::PathBuf;

use opbook_ods::{Definition, Op};
use opbook_project::Project;
use opbook_source::{Diagnostic, FileId, Verdict};
use rustc_hash::{FxHashMap, FxHashSet};

use super::predecessors::Predecessors;
use super::{Checked, GAPS};
use crate::Report;
use crate::items::{Items, is_judging, pointed_text, with_single_blanks};

/// Whom a finding is about, as today's project knows them.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Owner {
    Definition(String, Option<FileId>),
    /// A page, or a file that has an error.
    File(Option<PathBuf>),
    /// A definition that has been removed.
    Gone,
}

/// What a finding can be known by.
struct Marks {
    rule: &'static str,
    /// One for each of its items.
    owners: Vec<Owner>,
    /// The text pointed at. It is empty where that is just the owner's name, which may change.
    text: String,
    line: String,
    message: String,
}

/// The ways in which two findings can be one, from the surest to the weakest.
#[derive(Clone, Copy)]
enum Likeness {
    SameLine,
    /// The line was edited or wrapped anew.
    SameText,
    /// An example's error, after the name that it points at was changed.
    SameMessage,
    /// The line went to another definition or page.
    MovedLine,
}

/// For each finding of `report`, whether `old` has it too. Each old one accounts for one.
pub(super) fn old_findings(
    old: &Checked,
    predecessors: &Predecessors<'_>,
    project: &Project,
    report: &Report,
) -> Vec<bool> {
    let file_of = |it: Definition<'_>| it.origin().span.map(|span| span.file);
    let today = |it: Definition<'_>| Owner::Definition(it.name().to_owned(), file_of(it));
    let successors: FxHashMap<Owner, Owner> =
        predecessors.pairs().map(|(old, new)| (today(old), today(new))).collect();
    let mut old_marks = marks(&old.project, &old.report, trusted(old, predecessors));
    for owner in old_marks.iter_mut().flat_map(|marks| &mut marks.owners) {
        if matches!(owner, Owner::Definition(..)) {
            *owner = successors.get(owner).cloned().unwrap_or(Owner::Gone);
        }
    }
    let new_marks = marks(project, report, report.diagnostics.iter().collect());

    let mut is_old = vec![false; new_marks.len()];
    let mut is_used = vec![false; old_marks.len()];
    for likeness in
        [Likeness::SameLine, Likeness::SameText, Likeness::SameMessage, Likeness::MovedLine]
    {
        let mut free: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        for (index, marks) in old_marks.iter().enumerate().rev().filter(|(it, _)| !is_used[*it]) {
            for key in marks.keys(likeness) {
                free.entry(key).or_default().push(index);
            }
        }
        for (marks, is_old) in new_marks.iter().zip(&mut is_old).filter(|(_, is_old)| !**is_old) {
            let partner = marks.keys(likeness).into_iter().find_map(|key| {
                let candidates = free.get_mut(&key)?;
                std::iter::from_fn(|| candidates.pop()).find(|&index| !is_used[index])
            });
            if let Some(index) = partner {
                is_used[index] = true;
                *is_old = true;
            }
        }
    }
    is_old
}

impl Marks {
    fn keys(&self, likeness: Likeness) -> Vec<(&str, Option<&Owner>, &str, &str)> {
        let for_owners = |first, second| {
            self.owners.iter().map(|owner| (self.rule, Some(owner), first, second)).collect()
        };
        match likeness {
            Likeness::SameLine => for_owners(self.text.as_str(), self.line.as_str()),
            Likeness::SameText => for_owners(&self.text, ""),
            Likeness::SameMessage if is_judging(self.rule) => for_owners(&self.message, ""),
            Likeness::MovedLine if !self.text.is_empty() && !GAPS.contains(&self.rule) => {
                vec![(self.rule, None, &self.text, &self.line)]
            }
            _ => Vec::new(),
        }
    }
}

fn marks(project: &Project, report: &Report, findings: Vec<&Diagnostic>) -> Vec<Marks> {
    let (sources, items) = (project.sources(), Items::new(&report.items));
    let names: FxHashSet<_> =
        project.load().own.definitions().filter_map(|it| it.origin().span).collect();
    let path =
        |file: Option<FileId>| project.file_system().canonical(sources.file(file?).path()).ok();
    let marks = |finding: &Diagnostic| {
        let owner = |name: &String| match items.owner(name, finding) {
            Some(page) if page.is_page => Owner::File(path(page.file)),
            item => Owner::Definition(name.clone(), item.and_then(|it| it.file)),
        };
        let mut owners: Vec<Owner> = finding.items.iter().map(owner).collect();
        if owners.is_empty() {
            owners.push(Owner::File(path(finding.span.map(|span| span.file))));
        }
        let is_at_name = finding.span.is_some_and(|span| names.contains(&span));
        let line = finding.span.map_or("", |span| {
            let file = sources.file(span.file);
            &file.text()[file.line_range(file.line(span.start))]
        });
        Marks {
            rule: finding.rule,
            owners,
            text: if is_at_name { String::new() } else { pointed_text(sources, finding) },
            line: with_single_blanks(&line[..line.floor_char_boundary(400)]),
            message: finding.message.clone(),
        }
    };
    findings.into_iter().map(marks).collect()
}

/// The old findings, less those that the tool has only because it was built after the change. It
/// refuses an old example that opbook had verified, or one with an op whose definition has changed.
fn trusted<'c>(old: &'c Checked, predecessors: &Predecessors<'_>) -> Vec<&'c Diagnostic> {
    let findings = old.report.diagnostics.iter();
    let Some(without_tool) = &old.without_tool else { return findings.collect() };
    let unchanged = |(old, new)| match (old, new) {
        (Definition::Op(old), Definition::Op(new)) if signature(old) == signature(new) => {
            Some(old.name.as_str())
        }
        _ => None,
    };
    let unchanged: FxHashSet<&str> = predecessors.pairs().filter_map(unchanged).collect();
    let has_changed =
        |name: &str| old.project.load().own.op(name).is_some() && !unchanged.contains(name);
    let items = Items::new(&without_tool.items);
    let is_due_to_the_change = |finding: &Diagnostic| {
        let item = finding.items.first().and_then(|name| items.owner(name, finding));
        let Some(example) = item.and_then(|item| item.example_of(finding)) else { return false };
        match example.judged.verdict {
            Verdict::Broken => false,
            Verdict::Ok { complete: true } => true,
            _ => crate::words::code_names(&example.code).any(|(_, name)| has_changed(name)),
        }
    };
    findings.filter(|finding| !is_due_to_the_change(finding)).collect()
}

/// What decides how an op is written.
fn signature(op: &Op) -> impl PartialEq {
    let slots = op.slots().map(|it| (&it.name, &it.arity, &it.constraint.summary));
    let format = op.assembly_format.as_ref().map(|format| with_single_blanks(format));
    (&op.name, format, slots.collect::<Vec<_>>())
}
