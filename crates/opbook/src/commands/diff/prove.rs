//! Proves that a change breaks IR, by an example that the old definitions accept and the new refuse.

use std::sync::Arc;

use opbook_check::{Snippet, judge_snippets};
use opbook_diff::summary::{Example, Item, Op};
use opbook_diff::{Change, ChangeKind, Impact, Part, Proof};
use opbook_ods::DefinitionKind;
use opbook_project::Project;
use opbook_source::Verdict;
use opbook_synth::Synthesizer;
use rustc_hash::FxHashMap;

use super::side::Side;

/// How many documented examples are tried for one change.
const MOST_EXAMPLES: usize = 4;

/// How many instances of an op are tried in search of one that the old definitions accept.
const BUDGET: usize = 12;

/// An example that may prove the change at a position.
struct Candidate<'s> {
    change: usize,
    text: &'s str,
    /// What the new definitions must object to: an op's name, or any word.
    subject: String,
    /// Whether the old definitions are known to accept it.
    was_accepted: bool,
    generated: bool,
}

/// Does nothing unless the `new` side has definitions to judge with.
pub(super) fn prove(changes: &mut [Change], old: &Side, new: &Side) {
    let Some(project) = &new.project else { return };
    attempt(changes, documented(changes, old), old, project);

    if let Some(before) = &old.project {
        prove_by_generating(changes, before, old, project);
    }
    repair_by_renaming(changes, project);
}

fn prove_by_generating(
    changes: &mut [Change],
    before: &Arc<Project>,
    old: &Side,
    project: &Arc<Project>,
) {
    let context = opbook_context::context(before);
    let is_open = |it: &Change| {
        it.kind == DefinitionKind::Op
            && it.change != ChangeKind::Removed
            && it.impact != Impact::None
            && it.proof.is_none()
    };
    let open = changes.iter().enumerate().filter(|(_, it)| is_open(it));
    let (positions, ops): (Vec<_>, Vec<_>) = open
        .filter_map(|(position, it)| Some((position, context.definition(it.old_name())?)))
        .unzip();
    // An instance that rests on a guess about C++ may never have been valid.
    let made = Synthesizer::new(&context, None).with_budget(BUDGET).proven_examples(&ops);
    let candidates = positions.into_iter().zip(&made).filter_map(|(change, made)| {
        let made = made.as_ref()?;
        let subject = changes[change].old_name().to_owned();
        Some(Candidate { change, text: &made.text, subject, was_accepted: true, generated: true })
    });
    let candidates = candidates.collect();
    attempt(changes, candidates, old, project);
}

/// Offers the example of a renamed definition under the new name, if it is then accepted.
fn repair_by_renaming(changes: &mut [Change], new: &Arc<Project>) {
    let mut renamed: Vec<(&mut Proof, String)> = Vec::new();
    for Change { item, was, proof, .. } in changes {
        if let (Some(was), Some(proof)) = (was, proof.as_mut().filter(|it| it.repair.is_none())) {
            let mut text = proof.example.clone();
            for at in Vec::from_iter(occurrences(&proof.example, was)).into_iter().rev() {
                text.replace_range(at..at + was.len(), item);
            }
            renamed.push((proof, text));
        }
    }
    let judged = judge_snippets(new, renamed.iter().map(|(_, text)| text.as_str()));
    for ((proof, text), judged) in renamed.into_iter().zip(judged) {
        proof.repair =
            if let Verdict::Ok { .. } = judged.verdict { Some(text) } else { judged.repair };
    }
}

/// The examples of each changed definition. For a type, an attribute or an enum's case, also those
/// of the ops of its dialect that mention it.
fn documented<'s>(changes: &[Change], old: &'s Side) -> Vec<Candidate<'s>> {
    let summary = &old.summary;
    let mut own: FxHashMap<&str, &[Example]> = FxHashMap::default();
    own.extend(summary.ops.iter().map(|it| (&*it.name, &*it.examples)));
    own.extend(
        summary.types.iter().chain(&summary.attributes).map(|it| (&*it.name, &*it.examples)),
    );
    let mut ops_of: FxHashMap<Option<&str>, Vec<&Item<Op>>> = FxHashMap::default();
    for op in summary.ops.iter().filter(|it| !it.examples.is_empty()) {
        ops_of.entry(op.dialect.as_deref()).or_default().push(op);
    }

    let mut candidates = Vec::new();
    for (position, change) in
        changes.iter().enumerate().filter(|(_, it)| it.change != ChangeKind::Added)
    {
        let name = change.old_name();
        let ops = ops_of.get(&change.dialect.as_deref()).map_or(&[][..], Vec::as_slice);
        let mut examples: Vec<&Example> = Vec::new();
        let mut subjects = vec![name];
        match change.kind {
            DefinitionKind::Op => examples.extend(own.get(name).copied().unwrap_or_default()),
            DefinitionKind::Type | DefinitionKind::Attribute if change.breaking => {
                examples.extend(own.get(name).copied().unwrap_or_default());
                examples.extend(ops.iter().flat_map(|op| &op.examples));
            }
            DefinitionKind::Enum => {
                let lost = change
                    .details
                    .iter()
                    .filter(|it| it.part == Part::Case && it.impact == Impact::Breaks);
                subjects = lost.map(|it| it.was.as_deref().unwrap_or(&it.name)).collect();
                let holds = |op: &&&Item<Op>| {
                    op.body.attributes.iter().any(|it| it.enumeration.as_deref() == Some(name))
                };
                examples.extend(ops.iter().filter(holds).flat_map(|op| &op.examples));
            }
            _ => continue,
        }
        let candidate = |example: &'s Example| {
            // Blocks such as `invalid` and `after` do not claim to be valid as they stand.
            let is_plain = example.words.iter().all(|word| word == "run");
            let was_accepted = example.judged.verdict.as_deref() == Some("ok")
                && counts_as_accepted(example.judged.complete, change);
            let subject = subjects.iter().find(|it| mentions(&example.text, it))?.to_string();
            let is_usable = is_plain && (was_accepted || old.project.is_some());
            is_usable.then_some(Candidate {
                change: position,
                text: &example.text,
                subject,
                was_accepted,
                generated: false,
            })
        };
        candidates.extend(examples.into_iter().filter_map(candidate).take(MOST_EXAMPLES));
    }
    candidates
}

fn attempt(changes: &mut [Change], candidates: Vec<Candidate<'_>>, old: &Side, new: &Arc<Project>) {
    let judged = judge_snippets(new, candidates.iter().map(|it| it.text));
    let mut refused: Vec<(Candidate<'_>, Snippet)> = candidates.into_iter().zip(judged).collect();
    refused.retain(|(candidate, judged)| {
        is_refused_for_subject(candidate, judged, changes[candidate.change].kind)
    });
    if let Some(before) = &old.project {
        let mut unknown: Vec<_> =
            refused.iter_mut().map(|(it, _)| it).filter(|it| !it.was_accepted).collect();
        let judged = judge_snippets(before, unknown.iter().map(|it| it.text));
        for (candidate, judged) in unknown.iter_mut().zip(judged) {
            if let Verdict::Ok { complete } = judged.verdict {
                candidate.was_accepted = counts_as_accepted(complete, &changes[candidate.change]);
            }
        }
    }
    refused.retain(|(candidate, _)| candidate.was_accepted);
    refused.sort_by_key(|(candidate, judged)| (judged.repair.is_none(), candidate.text.len()));
    for (candidate, judged) in refused {
        let change = &mut changes[candidate.change];
        if let (None, Some((_, error))) = (&change.proof, judged.error) {
            let example = candidate.text.to_owned();
            change.prove(Proof {
                example,
                generated: candidate.generated,
                error,
                repair: judged.repair,
            });
        }
    }
}

/// An `ok` example with a check left unrun may have been wrong all along. That is too little to
/// overrule a comparison that found nothing to refuse it for.
fn counts_as_accepted(is_complete: bool, change: &Change) -> bool {
    is_complete || change.impact != Impact::None
}

/// An example may well break through another op in it, which proves nothing of this one.
fn is_refused_for_subject(
    candidate: &Candidate<'_>,
    judged: &Snippet,
    kind: DefinitionKind,
) -> bool {
    let Some((offset, message)) = &judged.error else { return false };
    let text = candidate.text;
    let line_end =
        text.get(*offset..).and_then(|rest| rest.find('\n')).map_or(text.len(), |it| offset + it);
    let mut lines = text[..line_end].lines().rev();
    if kind == DefinitionKind::Op {
        lines.find_map(op_name) == Some(&candidate.subject)
    } else {
        lines.next().is_some_and(|line| mentions(line, &candidate.subject))
            || mentions(message, &candidate.subject)
    }
}

/// The op that `line` starts with, after any results.
fn op_name(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let rest = if line.starts_with('%') { line.split_once('=')?.1 } else { line };
    let name = rest.trim_start().trim_start_matches('"').split(|c| !is_in_name(c)).next()?;
    (name.starts_with(char::is_alphabetic) && name.contains('.')).then_some(name)
}

fn mentions(text: &str, name: &str) -> bool {
    occurrences(text, name).next().is_some()
}

/// The offsets at which `name` stands in `text` as a whole.
fn occurrences(text: &str, name: &str) -> impl Iterator<Item = usize> {
    let is_whole = move |&at: &usize| {
        !text[..at].ends_with(is_in_name) && !text[at + name.len()..].starts_with(is_in_name)
    };
    text.match_indices(name).map(|(at, _)| at).filter(is_whole)
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '.' | '$')
}
