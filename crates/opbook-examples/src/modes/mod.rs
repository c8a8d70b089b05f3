//! What the fence words ask beyond validity, a file each.

mod after;
mod claims;
mod invalid;
mod run;
mod valid;

use opbook_ir::{Context, Module, OpId};
use opbook_judge::{Embedded, FaultKind, Judge, JudgeId, Refusal};
use opbook_syntax::FenceMode;

use crate::complete::{Completion, FUNCTION, Fragment, Returned, Written};
use crate::{Example, Judges, Outcome, Problem, ProblemKind, Reason};

/// An example, with what each judge has made of it.
pub(crate) struct Case<'c> {
    pub example: &'c Example<'c>,
    pub fragment: &'c Fragment<'c>,
    pub judges: Judges<'c>,
    pub ours: Opinion<'c>,
    pub theirs: Option<Opinion<'c>>,
}

/// What one judge has made of an example.
pub(crate) struct Opinion<'t> {
    pub judge: &'t dyn Judge,
    pub completion: &'t Completion<'t>,
}

/// The outcomes of an example and of the `after` blocks that follow it.
pub(crate) fn settle(chain: &[Case]) -> Vec<Outcome> {
    let mut stage = None;
    let mut outcomes: Vec<Outcome> = Vec::with_capacity(chain.len());
    for case in chain {
        let validity = case.validity(case.decisive());
        let is_refused = case.ours.completion.findings.excess.is_some();
        let mut outcome = match &case.example.mode {
            _ if is_refused => validity,
            FenceMode::Valid | FenceMode::Ignore => validity,
            FenceMode::Invalid { under: None } => invalid::check(case, validity),
            FenceMode::Invalid { under: Some(pipeline) } => {
                invalid::check_under(case, validity, pipeline)
            }
            FenceMode::Run => run::check(case, validity),
            FenceMode::After { pipeline } => {
                after::check(case, validity, pipeline.as_deref(), &mut stage)
            }
        };
        if outcomes.is_empty() && chain.len() > 1 && stage.is_none() {
            stage = Some(after::Stage::first(case));
        }
        claims::report_unchecked(case, &mut outcome);
        let warnings = case.ours.completion.findings.warnings.iter();
        outcome.problems.extend(warnings.map(|it| Problem::placed(ProblemKind::Suspicious, it)));
        let opinions = [&case.ours].into_iter().chain(&case.theirs);
        outcome.rounds = opinions.flat_map(|it| it.completion.findings.rounds.clone()).collect();
        outcomes.push(outcome);
    }
    outcomes
}

impl Case<'_> {
    /// The example as one module whose function returns every unused result, if it is one.
    fn program(&self, opinion: &Opinion) -> Option<Written> {
        let written = opinion.completion.program(&Returned::default())?;
        let parsed = Embedded(self.example.context).parse(&written.text).ok();
        let returned = parsed.and_then(|module| unused_results(opinion, &module)).or_else(|| {
            let generic = self.judges.tool?.print_generic(&written.text)?;
            unused_results(opinion, &Embedded(&Context::bare()).parse(&generic).ok()?)
        });
        opinion.completion.program(&returned.unwrap_or_default())
    }

    /// Runs a pipeline before the judge whose passes count. `None` if there is no such judge.
    fn transform(
        &self,
        module: &str,
        pipeline: &str,
    ) -> Option<(&dyn Judge, Result<String, Refusal>)> {
        let ours = || (self.ours.judge, self.ours.judge.transform(module, pipeline));
        let Some(theirs) = &self.theirs else {
            return (self.example.is_bundled || self.judges.embedded_passes).then(ours);
        };
        Some(match theirs.judge.transform(module, pipeline) {
            Err(Refusal::UnknownPass(_)) if self.example.is_bundled => ours(),
            result => (theirs.judge, result),
        })
    }

    fn without_passes(&self, pipeline: &str) -> Outcome {
        let has_passes = opbook_ir::Pipeline::parse(self.example.context, pipeline).is_ok();
        Outcome::unchecked(
            &JudgeId::Embedded,
            if has_passes { Reason::NeedsPasses } else { Reason::NeedsTool },
        )
    }
}

/// The outcome for a refusal, unless that is a verdict on the module.
fn pipeline_trouble(judge: &JudgeId, refusal: &Refusal) -> Option<Outcome> {
    match refusal {
        Refusal::UnknownPass(message) | Refusal::BadPipeline(message) => {
            Some(Outcome::broken(judge, Problem::new(ProblemKind::UnknownPass, None, message)))
        }
        Refusal::RanOnNothing => {
            let message = "no pass of this pipeline ran: the example has no op that they are for";
            Some(Outcome::broken(judge, Problem::new(ProblemKind::UnknownPass, None, message)))
        }
        Refusal::NoAnswer(message) => {
            Some(Outcome::unchecked(judge, Reason::ToolFailed(message.clone())))
        }
        Refusal::Unsafe(message) => {
            let help = "to allow it, list the pass under `trusted-passes` in opbook.toml";
            let problem = Problem::new(ProblemKind::UnsafePipeline, None, message).with_help(help);
            Some(Outcome {
                problems: vec![problem],
                ..Outcome::unchecked(judge, Reason::PipelineRefused)
            })
        }
        Refusal::Module(fault) => {
            let is_judgement = fault.is_certain
                && !matches!(
                    fault.kind,
                    FaultKind::Failure | FaultKind::Limit | FaultKind::Unreadable
                );
            (!is_judgement).then(|| Outcome::unchecked(judge, Reason::without_judgement(fault)))
        }
    }
}

/// The function that we put around the example's statements.
fn our_function(module: &Module) -> Option<OpId> {
    let ir = &module.ir;
    let name = opbook_ir::Attribute::string(FUNCTION);
    ir.children(module.root).find(|&id| {
        let op = &ir[id];
        if op.regions.len() != 1 {
            return false;
        }
        let in_properties =
            || op.properties.as_ref().is_some_and(|it| it.to_string().contains(FUNCTION));
        op.attr("sym_name") == Some(&name) || in_properties()
    })
}

/// `None` if the type of one of them is not known.
fn unused_results(opinion: &Opinion, module: &Module) -> Option<Returned> {
    let ir = &module.ir;
    let blocks = our_function(module).map(|function| ir.blocks(ir[function].regions[0]));
    let Some(&[block]) = blocks else { return Some(Returned::default()) };
    let (statements, ops) = (opinion.completion.body(), ir.ops(block).collect::<Vec<_>>());
    let mut returned = Returned::default();
    // An example with a terminator of its own has said what it returns.
    if ops.len() != statements.len() + 1 {
        return Some(returned);
    }
    for (&statement, &op) in statements.iter().zip(&ops) {
        let results = &ir[op].results;
        let unused: Vec<_> = results.iter().map(|&it| ir.users(it).is_empty()).collect();
        if unused.contains(&true) {
            let types = ir.types(results).into_iter();
            let types = types.map(|ty| ty.is_writable().then(|| ty.to_string()));
            returned.results.push((statement, unused, types.collect::<Option<_>>()?));
        }
    }
    Some(returned)
}
