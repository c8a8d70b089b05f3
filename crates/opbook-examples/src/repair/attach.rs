//! Finds repairs and hints for the broken examples of a run, and has the repairs confirmed.

use opbook_judge::FaultKind;
use opbook_source::Verdict;
use opbook_syntax::FenceMode;
use rayon::prelude::*;

use super::op_name::{OpIndex, hint};
use super::search::{Search, may_be_mended};
use crate::modes::Case;
use crate::{Example, Judges, Outcome};

/// Each try reads the whole example again, so a longer one is left to its author.
const LONGEST_EXAMPLE: usize = 20_000;

pub(crate) fn attach(cases: &[Case], documented: &[Option<&str>], outcomes: &mut [Outcome]) {
    let Some(judges) = cases.first().map(|case| case.judges) else { return };
    let ops = OpIndex::default();
    let all = cases.par_iter().zip(&mut *outcomes).enumerate();
    all.for_each(|(position, (case, outcome))| {
        if outcome.verdict != Verdict::Broken {
            return;
        }
        let documented = documented.get(position).copied().flatten();
        add_hints(case, documented, outcome, &ops);
        let (example, ours) = (case.example, case.ours.completion);
        let has_tool = judges.tool.is_some();
        if matches!(example.mode, FenceMode::Valid | FenceMode::Run)
            && example.text.len() <= LONGEST_EXAMPLE
            && may_be_mended(case.fragment, &ours.findings, has_tool)
        {
            outcome.repair = Search { example, documented, ours, has_tool, ops: &ops }.run();
        }
    });

    // A repair counts only if the example then passes as any other: before the tool, and when run.
    let (positions, mended): (Vec<_>, Vec<_>) = (cases.iter().zip(&*outcomes).enumerate())
        .filter_map(|(position, (case, outcome))| {
            let text = &outcome.repair.as_ref()?.text;
            Some((position, Example { text, has_previous: false, ..case.example.clone() }))
        })
        .unzip();
    if mended.is_empty() {
        return;
    }
    let judges = Judges { progress: &|_, _| (), ..judges };
    let confirmed = crate::check(&mended, judges);
    for (position, _) in positions.into_iter().zip(confirmed).filter(|(_, it)| !it.is_ok()) {
        outcomes[position].repair = None;
    }
}

/// Says of each unknown op which one it most likely is.
fn add_hints(case: &Case, documented: Option<&str>, outcome: &mut Outcome, ops: &OpIndex) {
    for error in case.errors(case.decisive()).filter(|it| it.fault.kind == FaultKind::UnknownOp) {
        let problem =
            outcome.problems.iter_mut().find(|it| it.range.as_ref() == Some(&error.range));
        if let Some(problem) = problem
            && let Some(name) = hint(case.fragment, error, documented, ops)
        {
            problem.help = Some(format!("did you mean `{name}`?"));
        }
    }
}
