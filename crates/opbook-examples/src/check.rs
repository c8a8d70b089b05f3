//! Takes a run's examples to their verdicts.

use opbook_exec::Semantics;
use opbook_ir::Context;
use opbook_source::Verdict;
use rayon::prelude::*;

use crate::complete::{Completion, Findings, Fragment, Reading};
use crate::demands::{self, Case, Trial};
use crate::outline::{Form, Kind, Outline};
use crate::{Demand, Embedded, Outcome, Problem, ProblemKind, Tool};

/// The contents of a fence, and what it is documentation of.
#[derive(Clone)]
pub struct Example<'e> {
    pub text: &'e str,
    pub demand: Demand,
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
        let mut completion =
            [Completion::new(&fragments[index], &readings[index], judge, &Default::default())];
        Completion::finish(&mut completion, judge, &|_| ());
        let [mut completion] = completion;
        completion.inspect_residue();
        completion
    };
    let ours: Vec<_> = (0..examples.len()).into_par_iter().map(complete).collect();
    let theirs = judges.tool.map(|tool| {
        let start = |(index, ours): (usize, &Completion)| {
            Completion::new(&fragments[index], &readings[index], tool, &ours.findings.free)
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
    chains.flat_map_iter(demands::settle).collect()
}

/// Whether a fence without a language plainly holds MLIR, rather than a grammar, a formula or a
/// drawing.
pub fn holds_mlir(text: &str, context: &Context) -> bool {
    if !text.contains(['.', '{', '#', '!']) {
        return false;
    }
    let outline = Outline::new(text, &|_| false);
    let Some(&first) = outline.top.iter().find(|&&id| outline.statements[id].form != Form::Gap)
    else {
        return false;
    };
    let statement = &outline.statements[first];
    let has_results = statement.head > statement.tokens.start;
    let is_mlir = match (statement.form, outline.op_name(first)) {
        (Form::Alias | Form::Declaration, _) => true,
        (_, Some("module")) => outline.is(statement.head + 1, '{') || !statement.regions.is_empty(),
        (_, Some(name)) => name.split_once('.').is_some_and(|(dialect, mnemonic)| {
            let has_values =
                outline.tokens.iter().any(|it| matches!(it.kind, Kind::Value | Kind::Symbol));
            let is_known = || context.dialect(dialect).is_some();
            let is_op =
                || context.definition(name).is_some() && !outline.is_joined(statement.head + 1);
            !mnemonic.is_empty() && (has_results || has_values && is_known() || is_op())
        }),
        _ => false,
    };
    is_mlir && !outline.is_grammar()
}

/// An example that no judge need see reads as if it were empty.
fn fragment<'e>(example: &Example<'e>) -> Fragment<'e> {
    let text = if example.demand == Demand::Ignore { "" } else { example.text };
    Fragment::new(text, example.context, example.dialect)
}

fn continues(example: &Example) -> bool {
    example.has_previous && matches!(example.demand, Demand::After { .. })
}

fn reading(examples: &[Example], index: usize, fragment: &Fragment) -> Reading {
    let is_lowered = examples.get(index + 1).is_some_and(continues);
    match examples[index].demand {
        Demand::Invalid { under: None } => {
            let expected =
                demands::expectations(&fragment.outline).into_iter().map(|it| it.message);
            Reading { is_program: false, expected: Some(expected.collect()) }
        }
        Demand::Run | Demand::Invalid { .. } => Reading { is_program: true, expected: None },
        Demand::Valid => Reading { is_program: is_lowered, expected: None },
        _ => Reading::default(),
    }
}

impl Case<'_> {
    /// The trial whose findings count. The tool has the last word on what it has checked; what it
    /// could not get to, the definitions may still show to be wrong.
    pub(crate) fn decisive(&self) -> &Trial<'_> {
        let Some(theirs) = &self.theirs else { return &self.ours };
        let (outline, found) = (&self.fragment.outline, &theirs.completion.findings);
        let Some(proof) = self.ours.completion.findings.proofs.first() else { return theirs };
        let owner = outline.owners[outline.token_at(proof.range.start)];
        let is_foreign =
            |token| self.fragment.dialect_at(token).is_some_and(|it| !theirs.judge.knows(it));
        let is_unseen = found.has_failed
            || is_foreign(outline.statements[owner].head)
            || found.unverified.is_some() && proof.fault.kind == crate::FaultKind::Constraint;
        if found.proofs.is_empty() && is_unseen { &self.ours } else { theirs }
    }

    /// Whether the example parses and verifies.
    pub(crate) fn validity(&self, trial: &Trial) -> Outcome {
        let (fragment, outline, judge) =
            (self.fragment, &self.fragment.outline, trial.judge.name());
        let Findings { proofs, doubt, unread, unverified, .. } = &trial.completion.findings;
        if self.example.demand == Demand::Ignore {
            return Outcome::new(judge, Verdict::Ignored);
        }
        if outline.is_grammar() {
            return Outcome::unchecked(judge, "it is a grammar");
        }
        if let Some(proof) = proofs.first() {
            return Outcome::broken(judge, Problem::proven(ProblemKind::Broken, proof));
        }
        if let Some((_, reason)) = unread.iter().min() {
            let problems =
                doubt.iter().map(|it| Problem::proven(ProblemKind::Doubtful, it)).collect();
            return Outcome { problems, ..Outcome::unchecked(judge, reason) };
        }
        let forms = || outline.statements.iter().map(|statement| statement.form);
        if !forms().any(|form| matches!(form, Form::Op | Form::Alias | Form::Literal)) {
            let reason = if forms().next().is_some() { "elided" } else { "it holds no MLIR" };
            return Outcome::unchecked(judge, reason);
        }
        let is_foreign = |it: &(usize, &str)| !trial.judge.knows(it.1);
        let dialects =
            (0..outline.tokens.len()).filter_map(|it| Some((it, fragment.dialect_at(it)?)));
        let foreign = dialects.clone().find(is_foreign);
        let is_op = |it: &(usize, &str)| {
            outline.op_name(outline.owners[it.0]).is_some()
                && outline.statements[outline.owners[it.0]].head == it.0
        };
        let reason = |(_, dialect)| format!("dialect `{dialect}` not found");
        if let Some(foreign) = foreign.filter(|_| {
            dialects.clone().all(|it| is_foreign(&it))
                && dialects.clone().any(|it| is_op(&it) || !forms().any(|form| form == Form::Op))
        }) && (0..outline.statements.len())
            .all(|id| fragment.definition(id).is_none_or(|op| !trial.judge.knows(&op.dialect.name)))
        {
            return Outcome::unchecked(judge, reason(foreign));
        }
        let is_guessed =
            |&token: &usize| fragment.is_alias(token) && !fragment.aliases.contains_key(&token);
        let guess = (0..outline.tokens.len()).find(is_guessed);
        let guess = guess.map(|token| format!("`{}` is not defined", outline.word(token)));
        Outcome::ok(judge, unverified.clone().or(foreign.map(reason)).or(guess))
    }
}
