//! What became of an example, and why.

use std::ops::Range;

use opbook_source::Verdict;

use crate::complete::Proof;

/// The result of checking one example.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    pub verdict: Verdict,
    /// `embedded`, or the name of the tool.
    pub judge: String,
    /// For an example that is `ok` but not complete, the first check that was left unrun.
    pub unverified: Option<String>,
    pub problems: Vec<Problem>,
}

/// Something to tell the author. Places are bytes of the example.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    pub kind: ProblemKind,
    pub message: String,
    /// Absent where the fence and its words are at fault, or the example as a whole.
    pub range: Option<Range<usize>>,
    /// An earlier use or definition that this one clashes with.
    pub earlier: Option<Range<usize>>,
    pub notes: Vec<String>,
    pub help: Option<String>,
    /// What to write in place of some bytes, to make the example say what really happens.
    pub blessing: Option<(Range<usize>, String)>,
}

/// What sort of thing a [`Problem`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ProblemKind {
    /// The example is wrong.
    Broken,
    /// Only native code objects, and it is untested on the project's LLVM release.
    Doubtful,
    /// The example goes past one of the limits.
    Limit,
    /// An `after` block is not what the pipeline makes.
    StaleLowering,
    /// A `==` comment does not hold.
    WrongResult,
    /// A pipeline names a pass or an option that its judge does not have.
    UnknownPass,
    /// A pipeline was not run, since it might reach a file.
    UnsafePipeline,
}

impl Outcome {
    pub(crate) fn new(judge: &str, verdict: Verdict) -> Outcome {
        Outcome { verdict, judge: judge.to_owned(), unverified: None, problems: Vec::new() }
    }

    pub(crate) fn ok(judge: &str, unverified: Option<String>) -> Outcome {
        let verdict = Verdict::Ok { complete: unverified.is_none() };
        Outcome { unverified, ..Outcome::new(judge, verdict) }
    }

    pub(crate) fn unchecked(judge: &str, reason: impl Into<String>) -> Outcome {
        Outcome::new(judge, Verdict::Unchecked { reason: reason.into() })
    }

    pub(crate) fn broken(judge: &str, problem: Problem) -> Outcome {
        Outcome { problems: vec![problem], ..Outcome::new(judge, Verdict::Broken) }
    }

    pub(crate) fn past_limit(judge: &str, proof: &Proof) -> Outcome {
        let problems = vec![Problem::proven(ProblemKind::Limit, proof)];
        Outcome { problems, ..Outcome::unchecked(judge, &proof.fault.message) }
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
            blessing,
        }
    }

    pub(crate) fn proven(kind: ProblemKind, proof: &Proof) -> Problem {
        let Proof { fault, range, earlier } = proof.clone();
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
