//! Takes a run's examples to their verdicts.

use opbook_exec::Semantics;
use opbook_ir::Context;
use opbook_judge::{Embedded, Tool};
use opbook_syntax::FenceMode;
use rayon::prelude::*;

use crate::Outcome;
use crate::complete::{Completion, Fragment, Reading};
use crate::modes::{self, Case, Opinion};
use crate::repair;

/// The contents of a fence, and what it is documentation of.
#[derive(Clone)]
pub struct Example<'e> {
    pub text: &'e str,
    pub mode: FenceMode,
    /// The dialects that the example can use.
    pub context: &'e Context,
    /// The dialect whose documentation holds it.
    pub dialect: Option<&'e str>,
    /// The pass whose documentation holds it.
    pub pass: Option<&'e str>,
    /// Whether it documents one of opbook's own dialects, for which our passes and messages count.
    pub is_bundled: bool,
    /// Whether the example before it in the list stands before it in the same text.
    pub has_previous: bool,
}

/// What a report wants beside the verdicts.
#[derive(Clone, Copy, Default)]
pub struct Extras<'x> {
    /// Whether to fill in [`Outcome::rounds`].
    pub rounds: bool,
    /// Whether to fill in [`Outcome::repair`].
    pub repairs: bool,
    /// For each example, the op whose documentation holds it. Hints and repairs prefer that op.
    pub documented_ops: &'x [Option<&'x str>],
}

/// What came of a run's examples.
pub struct Checked {
    /// One for each example, in order.
    pub outcomes: Vec<Outcome>,
    /// What became of the tool, if it was shown examples and judged none of them.
    pub tool_failure: Option<String>,
}

/// Who judges, beside the embedded engine.
#[derive(Clone, Copy)]
pub struct Judges<'j> {
    /// Has the last word wherever it can judge.
    pub tool: Option<&'j Tool>,
    /// Whether our own passes may judge the lowerings of dialects that are not bundled.
    pub embedded_passes: bool,
    /// What ops mean, for `run`.
    pub semantics: &'j Semantics,
    /// Is told now and then how many examples the tool has finished, and of how many.
    pub progress: &'j (dyn Fn(usize, usize) + Sync),
}

/// Completes the examples, has them judged, and holds each to its fence words.
pub fn check(examples: &[Example], judges: Judges) -> Vec<Outcome> {
    check_with(examples, judges, Extras::default()).outcomes
}

/// The same, for a report.
pub fn check_with(examples: &[Example], judges: Judges, extras: Extras) -> Checked {
    let fragments: Vec<_> = examples.par_iter().map(fragment).collect();
    let readings: Vec<_> = (0..examples.len())
        .map(|it| Reading { keeps_rounds: extras.rounds, ..reading(examples, it) })
        .collect();
    let embedded: Vec<_> = examples.iter().map(|example| Embedded(example.context)).collect();
    let complete = |index: usize| Completion::by_embedded(&fragments[index], &readings[index]);
    let ours: Vec<_> = (0..examples.len()).into_par_iter().map(complete).collect();
    let theirs = judges.tool.map(|tool| {
        let start = |(index, ours): (usize, &Completion)| {
            Completion::new(&fragments[index], &readings[index], tool, Some(&ours.findings))
        };
        let mut completions: Vec<_> = ours.par_iter().enumerate().map(start).collect();
        (judges.progress)(0, examples.len());
        Completion::finish(&mut completions, tool, &|done| (judges.progress)(done, examples.len()));
        completions
    });
    let case = |index: usize| Case {
        example: &examples[index],
        fragment: &fragments[index],
        judges,
        ours: Opinion { judge: &embedded[index], completion: &ours[index] },
        theirs: judges
            .tool
            .zip(theirs.as_ref())
            .map(|(judge, all)| Opinion { judge, completion: &all[index] }),
    };
    let cases: Vec<_> = (0..examples.len()).map(case).collect();
    let chains = cases.par_chunk_by(|_, next| continues(next.example));
    let mut outcomes: Vec<_> = chains.flat_map_iter(modes::settle).collect();
    if extras.repairs {
        repair::attach(&cases, extras.documented_ops, &mut outcomes);
    }
    let by_tool = || theirs.iter().flatten().map(|completion| &completion.findings);
    let tool_failure = match by_tool().any(|findings| findings.has_answer) {
        true => None,
        false => by_tool().find_map(|findings| findings.failure.clone()),
    };
    Checked { outcomes, tool_failure }
}

/// An example that no judge need see reads as if it were empty.
fn fragment<'e>(example: &Example<'e>) -> Fragment<'e> {
    let text = if example.mode == FenceMode::Ignore { "" } else { example.text };
    Fragment::new(text, example.context, example.dialect)
}

fn continues(example: &Example) -> bool {
    example.has_previous && matches!(example.mode, FenceMode::After { .. })
}

fn reading(examples: &[Example], index: usize) -> Reading {
    let example = &examples[index];
    let program = Reading { is_program: true, ..Reading::default() };
    match example.mode {
        FenceMode::Invalid { under: None } => {
            let comments = opbook_syntax::expectations(example.text);
            let words = comments.iter().map(|it| it.message.unwrap_or_default().to_owned());
            let most_errors = comments.len().max(1);
            Reading { expected: Some(words.collect()), most_errors, ..Reading::default() }
        }
        FenceMode::Run | FenceMode::Invalid { .. } | FenceMode::After { .. } => program,
        _ if examples.get(index + 1).is_some_and(continues) => program,
        _ => Reading::default(),
    }
}
