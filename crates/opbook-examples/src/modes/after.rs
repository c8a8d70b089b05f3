//! `after=`: the block must be what a pipeline makes of the example before it.

use opbook_judge::{Judge, Refusal};
use opbook_source::Verdict;
use opbook_syntax::{FenceMode, Form};

use super::{Case, pipeline_trouble};
use crate::complete::{Fragment, Returned};
use crate::lowering::{self, Comparison};
use crate::{Outcome, Problem, ProblemKind};

/// What the next `after` block starts from: a module, or the reason why there is none.
pub(super) struct Stage {
    module: Result<String, String>,
    /// The author's names for the arguments of our function.
    inputs: Vec<String>,
}

impl Stage {
    pub(super) fn first(case: &Case) -> Stage {
        let trial = case.decisive();
        let written = match (&case.example.mode, case.validity(trial).verdict) {
            (FenceMode::Invalid { .. }, _) => Err("is marked `invalid`".to_owned()),
            (_, Verdict::Ok { .. }) => {
                case.program(trial).map_err(|_| "is not one complete program".into())
            }
            (_, verdict) => Err(format!("is {}", verdict.as_str())),
        };
        let tokens = written.iter().flat_map(|written| &written.arguments);
        let inputs = tokens.map(|&token| case.fragment.outline.word(token).to_owned()).collect();
        Stage { module: written.map(|written| written.text), inputs }
    }
}

/// A block that follows this one starts from what the pipeline really made, elisions and all.
pub(super) fn check(
    case: &Case,
    validity: Outcome,
    pipeline: Option<&str>,
    stage: &mut Option<Stage>,
) -> Outcome {
    let misused = |message: &str| {
        Outcome::broken(&validity.judge, Problem::new(ProblemKind::Broken, None, message))
    };
    let has_previous = stage.is_some();
    let stage = stage.get_or_insert(Stage { module: Err(String::new()), inputs: Vec::new() });
    let before = std::mem::replace(&mut stage.module, Err("could not be lowered".into()));
    let Some(pipeline) = pipeline.or(case.example.pass) else {
        return misused("outside a pass's description, `after` needs a pipeline: `after=PIPELINE`");
    };
    if !has_previous {
        return misused("an `after` block needs an example before it");
    }
    let lowered = match before {
        Ok(module) => lower(case, &module, pipeline),
        Err(reason) => {
            Err(Outcome::unchecked(&validity.judge, format!("the example before it {reason}")))
        }
    };
    let has_op = case.fragment.outline.statements.iter().any(|it| it.form == Form::Op);
    let (judge, actual) = match lowered {
        Ok(lowered) => lowered,
        Err(outcome) if outcome.verdict == Verdict::Broken => return outcome,
        Err(_) if !has_op => return misused("an `after` block must hold at least one op"),
        Err(outcome) if validity.verdict != Verdict::Broken => return outcome,
        Err(mut outcome) => {
            outcome.problems.extend(validity.problems);
            return Outcome {
                problems: outcome.problems,
                ..Outcome::new(&validity.judge, Verdict::Broken)
            };
        }
    };
    stage.module = Ok(actual.clone());
    let actual = Fragment::new(&actual, case.example.context, None);
    let place = match compare(case, judge, &actual) {
        Comparison::Same if has_op && validity.verdict == Verdict::Broken => return validity,
        Comparison::Same if has_op => {
            return Outcome::ok(judge.name(), matched_but_unverified(judge, validity));
        }
        Comparison::TooManyElisions => {
            return Outcome::unchecked(judge.name(), "it has too many elisions to match");
        }
        Comparison::Same => None,
        Comparison::Different(place) => place,
    };
    let message = match has_op {
        true => format!("this is not what `{pipeline}` makes of the example before it"),
        false => "an `after` block must hold at least one op".to_owned(),
    };
    let inputs: Vec<_> = stage.inputs.iter().map(String::as_str).collect();
    let blessing = Some((0..case.example.text.len(), lowering::as_block(&actual, &inputs)));
    let mut outcome = Outcome::broken(
        judge.name(),
        Problem { blessing, ..Problem::new(ProblemKind::StaleLowering, place, message) },
    );
    outcome.problems.extend(validity.problems);
    outcome
}

/// A tool has verified what it printed, and so whatever matches that.
fn matched_but_unverified(judge: &dyn Judge, validity: Outcome) -> Option<String> {
    let unverified = match validity.verdict {
        Verdict::Unchecked { reason } => Some(reason),
        _ => validity.unverified,
    };
    unverified.filter(|_| judge.name() == opbook_judge::Embedded::NAME)
}

fn lower<'c>(
    case: &'c Case,
    module: &str,
    pipeline: &str,
) -> Result<(&'c dyn Judge, String), Outcome> {
    let (judge, result) = case.transform(module, pipeline).ok_or_else(|| case.without_passes())?;
    result.map(|actual| (judge, actual)).map_err(|refusal| {
        pipeline_trouble(judge.name(), &refusal).unwrap_or_else(|| {
            let cause = if let Refusal::Module(fault) = &refusal { &fault.message } else { "" };
            let message = format!("`{pipeline}` fails on the example before this block: {cause}");
            Outcome::broken(judge.name(), Problem::new(ProblemKind::StaleLowering, None, message))
        })
    })
}

/// As written, and failing that as the judge would spell it.
fn compare(case: &Case, judge: &dyn Judge, actual: &Fragment) -> Comparison {
    let as_written = lowering::compare(case.fragment, None, actual);
    if !matches!(as_written, Comparison::Different(_)) {
        return as_written;
    }
    let written = case.decisive().completion.program(&Returned::default());
    let Some(reprinted) = written.and_then(|it| judge.transform(&it.text, "").ok()) else {
        return as_written;
    };
    let reprinted = Fragment::new(&reprinted, case.example.context, None);
    match lowering::compare(case.fragment, Some(&reprinted), actual) {
        Comparison::Same => Comparison::Same,
        _ => as_written,
    }
}
