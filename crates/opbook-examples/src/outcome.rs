//! What became of an example, and why.

use std::ops::Range;

use opbook_judge::JudgeId;
use opbook_source::Verdict;

use crate::complete::PlacedFault;
use crate::{Reason, Repair};

/// The result of checking one example.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub verdict: Verdict,
    pub judge: JudgeId,
    /// Why it is unchecked; or, if it is `ok` but not complete, the first check that was left unrun.
    pub reason: Option<Reason>,
    /// Each module that a judge was shown, with its answer, if that was asked for.
    pub rounds: Vec<String>,
    pub problems: Vec<Problem>,
    /// For a broken example, edits after which it is `ok`.
    pub repair: Option<Repair>,
}

/// Something to tell the author. Places are bytes of the example.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub kind: ProblemKind,
    pub message: String,
    /// Absent where the fence and its words are at fault, or the example as a whole.
    pub range: Option<Range<usize>>,
    /// An earlier use or definition that this one clashes with.
    pub earlier: Option<Range<usize>>,
    pub notes: Vec<String>,
    pub help: Option<String>,
    /// The op at fault, if it has a definition.
    pub op: Option<String>,
    /// What to write in place of some bytes, to make the example say what really happens.
    pub blessing: Option<(Range<usize>, String)>,
}

/// What sort of thing a [`Problem`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProblemKind {
    /// The example is wrong.
    Broken,
    /// Only native code objects, and it is untested on the project's LLVM release.
    Doubtful,
    /// The judge accepts it, but the author cannot have meant it.
    Suspicious,
    /// The example goes past one of the limits.
    Limit,
    /// An `after` block is not what the pipeline makes.
    StaleLowering,
    /// A `==` comment does not hold.
    WrongResult,
    /// A comment of a `run` example looks like an assertion, and is none.
    MalformedAssertion,
    /// A comment claims something that the fence's words do not ask to have checked.
    UncheckedClaim,
    /// A pipeline names a pass or an option that its judge does not have.
    UnknownPass,
    /// A pipeline was not run, since it might reach a file.
    UnsafePipeline,
}

impl Outcome {
    pub(crate) fn new(judge: &JudgeId, verdict: Verdict) -> Outcome {
        Outcome {
            verdict,
            judge: judge.clone(),
            reason: None,
            rounds: Vec::new(),
            repair: None,
            problems: Vec::new(),
        }
    }

    pub(crate) fn ok(judge: &JudgeId, unverified: Option<Reason>) -> Outcome {
        let verdict = Verdict::Ok { complete: unverified.is_none() };
        Outcome { reason: unverified, ..Outcome::new(judge, verdict) }
    }

    pub(crate) fn unchecked(judge: &JudgeId, reason: Reason) -> Outcome {
        let verdict = Verdict::Unchecked { reason: reason.to_string() };
        Outcome { reason: Some(reason), ..Outcome::new(judge, verdict) }
    }

    pub(crate) fn broken(judge: &JudgeId, problem: Problem) -> Outcome {
        Outcome { problems: vec![problem], ..Outcome::new(judge, Verdict::Broken) }
    }

    pub(crate) fn past_limit(judge: &JudgeId, placed: &PlacedFault) -> Outcome {
        let problems = vec![Problem::placed(ProblemKind::Limit, placed)];
        Outcome { problems, ..Outcome::unchecked(judge, Reason::without_judgement(&placed.fault)) }
    }

    /// Keeps an `ok` example from being complete.
    pub(crate) fn leave_unverified(&mut self, reason: Reason) {
        if self.verdict == (Verdict::Ok { complete: true }) {
            self.verdict = Verdict::Ok { complete: false };
            self.reason = Some(reason);
        }
    }

    pub(crate) fn is_ok(&self) -> bool {
        matches!(self.verdict, Verdict::Ok { .. })
    }
}

impl Problem {
    pub(crate) fn new(
        kind: ProblemKind,
        range: impl Into<Option<Range<usize>>>,
        message: impl Into<String>,
    ) -> Problem {
        let (earlier, notes, help, blessing) = Default::default();
        Problem {
            kind,
            message: message.into(),
            range: range.into(),
            earlier,
            notes,
            help,
            op: None,
            blessing,
        }
    }

    pub(crate) fn placed(kind: ProblemKind, placed: &PlacedFault) -> Problem {
        let PlacedFault { fault, range, earlier, .. } = placed.clone();
        Problem {
            earlier,
            notes: fault.notes,
            help: fault.help,
            ..Problem::new(kind, range, fault.message)
        }
    }

    pub(crate) fn with_help(self, help: impl Into<String>) -> Problem {
        Problem { help: Some(help.into()), ..self }
    }
}
