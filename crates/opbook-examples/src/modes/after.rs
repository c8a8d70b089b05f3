//! `after=`: the block must be what a pipeline makes of the example before it.

#![allow(clippy::result_large_err, reason = "an early outcome is returned once for an example")]

use opbook_judge::{Judge, JudgeId, Refusal};
use opbook_source::Verdict;
use opbook_syntax::{FenceMode, Form};

use super::{Case, pipeline_trouble};
use crate::complete::{Fragment, Returned, Written};
use crate::lowering::{self, Before, Comparison, Reprint};
use crate::{Outcome, Problem, ProblemKind, Reason};

/// What the next `after` block starts from.
pub(super) struct Stage<'c> {
    /// A module, or what is the matter with the example that should have given one.
    module: Result<String, String>,
    before: Before<'c>,
}

impl<'c> Stage<'c> {
    pub(super) fn first(case: &Case<'c>) -> Stage<'c> {
        let opinion = case.decisive();
        let written = match (&case.example.mode, case.validity(opinion).verdict) {
            (FenceMode::Invalid { .. }, _) => Err("is marked `invalid`".to_owned()),
            (_, Verdict::Ok { .. }) => {
                case.program(opinion).ok_or("is not one complete program".into())
            }
            (_, verdict) => Err(format!("is {}", verdict.as_str())),
        };
        let inputs = written.iter().flat_map(|it| argument_names(case.fragment, it)).collect();
        let before = Before { fragment: case.fragment, inputs };
        Stage { module: written.map(|written| written.text), before }
    }
}

/// The author's names for the arguments of the function that is put around a fragment.
fn argument_names<'f>(fragment: &Fragment<'f>, written: &Written) -> Vec<&'f str> {
    written.arguments.iter().map(|&token| fragment.outline.word(token)).collect()
}

/// A block that follows this one starts from what the pipeline really made, elisions and all.
pub(super) fn check<'c>(
    case: &Case<'c>,
    validity: Outcome,
    pipeline: Option<&str>,
    stage: &mut Option<Stage<'c>>,
) -> Outcome {
    let misused = |message: &str| {
        Outcome::broken(&validity.judge, Problem::new(ProblemKind::Broken, None, message))
    };
    let has_previous = stage.is_some();
    let stage = stage.get_or_insert_with(|| Stage {
        module: Err(String::new()),
        before: Before { fragment: case.fragment, inputs: Vec::new() },
    });
    let module = std::mem::replace(&mut stage.module, Err("could not be lowered".into()));
    let Some(pipeline) = pipeline.or(case.example.pass) else {
        return misused("outside a pass's description, `after` needs a pipeline: `after=PIPELINE`");
    };
    if !has_previous {
        return misused("an `after` block needs an example before it");
    }
    let lowered = match module {
        Ok(module) => lower(case, &module, pipeline),
        Err(matter) => Err(Outcome::unchecked(&validity.judge, Reason::Previous(matter))),
    };
    let has_op = case.fragment.outline.statements.iter().any(|it| it.form == Form::Op);
    let (judge, actual) = match lowered {
        Ok(lowered) => lowered,
        Err(outcome) if outcome.verdict == Verdict::Broken => return outcome,
        Err(_) if !has_op => return misused("an `after` block must hold at least one op"),
        Err(outcome) if validity.verdict != Verdict::Broken => return outcome,
        Err(Outcome { mut problems, .. }) => {
            problems.extend(validity.problems);
            return Outcome { problems, ..validity };
        }
    };
    stage.module = Ok(actual.clone());
    let actual = Fragment::new(&actual, case.example.context, None);
    let blessing = || {
        let block = lowering::as_block(&actual, &stage.before.inputs, case.fragment);
        Some((0..case.example.text.len(), block))
    };
    let place = match compare(case, judge, &stage.before, &actual) {
        // A literal matches a constant, but the types around it may not allow one.
        Comparison::Same if validity.verdict == Verdict::Broken => {
            let mut outcome = validity;
            outcome.problems[0].kind = ProblemKind::StaleLowering;
            outcome.problems[0].blessing = blessing();
            return outcome;
        }
        // A tool has verified what it printed, and so whatever matches that.
        Comparison::Same if judge.id() != JudgeId::Embedded => {
            return Outcome::ok(&judge.id(), None);
        }
        Comparison::Same => return Outcome::ok(&judge.id(), validity.reason),
        Comparison::TooManyElisions => {
            return Outcome::unchecked(&judge.id(), Reason::TooManyElisions);
        }
        Comparison::Different(place) => place,
    };
    let message = match has_op {
        true => format!("this is not what `{pipeline}` makes of the example before it"),
        false => "an `after` block must hold at least one op".to_owned(),
    };
    let stale = Problem {
        blessing: blessing(),
        ..Problem::new(ProblemKind::StaleLowering, place, message)
    };
    let mut outcome = Outcome::broken(&judge.id(), stale);
    outcome.problems.extend(validity.problems);
    outcome
}

fn lower<'c>(
    case: &'c Case,
    module: &str,
    pipeline: &str,
) -> Result<(&'c dyn Judge, String), Outcome> {
    let (judge, result) =
        case.transform(module, pipeline).ok_or_else(|| case.without_passes(pipeline))?;
    let fails = |cause: &str| {
        let message = format!("`{pipeline}` fails on the example before this block: {cause}");
        Outcome::broken(&judge.id(), Problem::new(ProblemKind::StaleLowering, None, message))
    };
    match result {
        Ok(actual) => Ok((judge, actual)),
        Err(Refusal::NoAnswer(message)) => Err(fails(&message)),
        Err(refusal) => Err(pipeline_trouble(&judge.id(), &refusal).unwrap_or_else(|| {
            fails(if let Refusal::Module(fault) = &refusal { &fault.message } else { "" })
        })),
    }
}

/// As written, and failing that as the judge would spell it.
fn compare(case: &Case, judge: &dyn Judge, before: &Before, actual: &Fragment) -> Comparison {
    let as_written = lowering::compare(case.fragment, None, before, actual);
    if !matches!(as_written, Comparison::Different(_)) {
        return as_written;
    }
    let Some(written) = case.decisive().completion.program(&Returned::default()) else {
        return as_written;
    };
    let Ok(printed) = judge.transform(&written.text, "") else { return as_written };
    let reprint = Reprint {
        fragment: &Fragment::new(&printed, case.example.context, None),
        inputs: argument_names(case.fragment, &written),
    };
    match lowering::compare(case.fragment, Some(&reprint), before, actual) {
        Comparison::Same => Comparison::Same,
        _ => as_written,
    }
}
