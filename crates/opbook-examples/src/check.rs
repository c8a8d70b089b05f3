//! Takes a run's examples to their verdicts.

use opbook_exec::Semantics;
use opbook_ir::Context;
use opbook_judge::{Embedded, Tool};
use opbook_syntax::FenceMode;
use rayon::prelude::*;

use crate::Outcome;
use crate::complete::{Completion, Fragment, Reading};
use crate::modes::{self, Case, Trial};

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

/// An outcome for each example, in order.
pub fn check(examples: &[Example], judges: Judges) -> Vec<Outcome> {
    let fragments: Vec<_> = examples.par_iter().map(fragment).collect();
    let readings: Vec<_> =
        (0..examples.len()).map(|it| reading(examples, it, &fragments[it])).collect();
    let embedded: Vec<_> = examples.iter().map(|example| Embedded(example.context)).collect();
    let complete = |index: usize| {
        let judge = &embedded[index];
        let mut completion = [Completion::new(&fragments[index], &readings[index], judge, None)];
        Completion::finish(&mut completion, judge, &|_| ());
        let [mut completion] = completion;
        completion.inspect_residue();
        completion
    };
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
        ours: Trial { judge: &embedded[index], completion: &ours[index] },
        theirs: judges
            .tool
            .zip(theirs.as_ref())
            .map(|(judge, all)| Trial { judge, completion: &all[index] }),
    };
    let cases: Vec<_> = (0..examples.len()).map(case).collect();
    let chains = cases.par_chunk_by(|_, next| continues(next.example));
    chains.flat_map_iter(modes::settle).collect()
}

/// An example that no judge need see reads as if it were empty.
fn fragment<'e>(example: &Example<'e>) -> Fragment<'e> {
    let text = if example.mode == FenceMode::Ignore { "" } else { example.text };
    Fragment::new(text, example.context, example.dialect)
}

fn continues(example: &Example) -> bool {
    example.has_previous && matches!(example.mode, FenceMode::After { .. })
}

fn reading(examples: &[Example], index: usize, fragment: &Fragment) -> Reading {
    let is_lowered = examples.get(index + 1).is_some_and(continues);
    match examples[index].mode {
        FenceMode::Invalid { under: None } => {
            let expected = opbook_syntax::expectations(fragment.outline.text).into_iter();
            let expected = expected.map(|it| it.message.unwrap_or_default().to_owned());
            Reading { is_program: false, expected: Some(expected.collect()) }
        }
        FenceMode::Run | FenceMode::Invalid { .. } => Reading { is_program: true, expected: None },
        FenceMode::Valid => Reading { is_program: is_lowered, expected: None },
        _ => Reading::default(),
    }
}
