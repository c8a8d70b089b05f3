//! What the fence words ask beyond validity, a file each.

mod after;
mod invalid;
mod run;
mod valid;

use opbook_ir::{Context, Module, OpId};
use opbook_judge::{Embedded, FaultKind, Judge, Refusal};
use opbook_syntax::FenceMode;

use crate::complete::{Completion, FUNCTION, Fragment, Returned, Written};
use crate::{Example, Judges, Outcome, Problem, ProblemKind};

/// An example, with what each judge has made of it.
pub(crate) struct Case<'c> {
    pub example: &'c Example<'c>,
    pub fragment: &'c Fragment<'c>,
    pub judges: Judges<'c>,
    pub ours: Trial<'c>,
    pub theirs: Option<Trial<'c>>,
}

pub(crate) struct Trial<'t> {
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
        let outcome = match &case.example.mode {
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
        outcomes.push(outcome);
    }
    outcomes
}

impl Case<'_> {
    /// The example as one module whose function returns every unused result, or why it is not one.
    fn program(&self, trial: &Trial) -> Result<Written, String> {
        let reason = "its statements do not form one complete program";
        let written = trial.completion.program(&Returned::default()).ok_or(reason)?;
        let parsed = Embedded(self.example.context).parse(&written.text).ok();
        let returned = parsed.and_then(|module| unused_results(trial, &module)).or_else(|| {
            let generic = self.judges.tool?.print_generic(&written.text)?;
            unused_results(trial, &Embedded(&Context::bare()).parse(&generic).ok()?)
        });
        trial.completion.program(&returned.unwrap_or_default()).ok_or(reason.into())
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

    fn without_passes(&self) -> Outcome {
        Outcome::unchecked(
            Embedded::NAME,
            "only the project's tool can run its passes; give `--opt TOOL`",
        )
    }
}

/// The outcome for a refusal, unless that is a verdict on the module.
fn pipeline_trouble(judge: &str, refusal: &Refusal) -> Option<Outcome> {
    match refusal {
        Refusal::UnknownPass(message) | Refusal::BadPipeline(message) => {
            Some(Outcome::broken(judge, Problem::new(ProblemKind::UnknownPass, None, message)))
        }
        Refusal::Unsafe(message) => {
            let help = "to allow it, list the pass under `trusted-passes` in opbook.toml";
            let problem = Problem::new(ProblemKind::UnsafePipeline, None, message).with_help(help);
            Some(Outcome {
                problems: vec![problem],
                ..Outcome::unchecked(judge, "its pipeline was refused")
            })
        }
        Refusal::Module(fault) => {
            let is_judgement = fault.is_certain
                && !matches!(
                    fault.kind,
                    FaultKind::Failure | FaultKind::Limit | FaultKind::Unreadable
                );
            (!is_judgement).then(|| Outcome::unchecked(judge, &fault.message))
        }
    }
}

/// The function that we put around the example's statements.
fn our_function(module: &Module) -> Option<OpId> {
    let ir = &module.ir;
    let name = opbook_ir::Attribute::string(FUNCTION);
    ir.children(module.root).find(|&id| {
        let op = &ir[id];
        let in_properties =
            || op.properties.as_ref().is_some_and(|it| it.to_string().contains(FUNCTION));
        &*op.name == "func.func" && (op.attr("sym_name") == Some(&name) || in_properties())
    })
}

/// `None` if the type of one of them is not known.
fn unused_results(trial: &Trial, module: &Module) -> Option<Returned> {
    let ir = &module.ir;
    let blocks = our_function(module).map(|function| ir.blocks(ir[function].regions[0]));
    let Some(&[block]) = blocks else { return Some(Returned::default()) };
    let (statements, ops) = (trial.completion.body(), ir.ops(block).collect::<Vec<_>>());
    let mut returned = Returned::default();
    // An example with a terminator of its own has said what it returns.
    for (&statement, &op) in
        statements.iter().zip(&ops).filter(|_| ops.len() == statements.len() + 1)
    {
        let results = &ir[op].results;
        let unused: Vec<_> = results.iter().map(|&it| ir.users(it).is_empty()).collect();
        if unused.contains(&true) {
            let types = ir.types(results).into_iter();
            let types = types.map(|ty| (!ty.is_unknown()).then(|| ty.to_string()));
            returned.results.push((statement, unused, types.collect::<Option<_>>()?));
        }
    }
    Some(returned)
}
