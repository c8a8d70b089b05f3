//! Why an example, or a check of it, was left undecided.

use std::fmt;

/// Why something is neither a pass nor a failure.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    /// `...` stands where something is needed.
    Elided,
    Grammar,
    Empty,
    Prose,
    Data,
    /// A comment says that the statement is wrong on purpose.
    Disclaimed,
    DialectNotFound(String),
    MadeUpOp(String),
    /// An op without its dialect, outside the op that would supply it.
    UnprefixedOp(String),
    /// An alias or a symbol.
    Undefined(String),
    AmbiguousAlias(String),
    TwoTypes(String),
    UntypedAttribute,
    /// A judge objected, in these words, to something that the example does not show.
    Surroundings(String),
    ValueNotSupplied,
    /// A judge could not read what was put around the example, and said this.
    NotCompleted(String),
    TooManyRounds,
    /// The judge cannot decide, and says why: C++ that opbook lacks, or a limit.
    Undecided(String),
    /// The tool crashed, hung or gave no answer.
    ToolFailed(String),
    /// The tool lacks something that the `.td` files define.
    StaleTool {
        tool: String,
        name: String,
    },
    NeedsTool,
    /// As `NeedsTool`, but opbook has passes of these names.
    NeedsPasses,
    NotOneProgram,
    /// What is the matter with the example before an `after` block, as a predicate.
    Previous(String),
    PipelineRefused,
    TooManyElisions,
    /// Only this check, which was not run, could reject an `invalid` example.
    OnlyUnrunCheck(Box<Reason>),
    RejectedByEmbedded,
    /// This comment claims something that was not checked.
    Unconfirmed(String),
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use Reason::*;
        match self {
            Elided => write!(f, "elided"),
            Grammar => write!(f, "it is a grammar"),
            Empty => write!(f, "it holds no MLIR"),
            Prose => write!(f, "it holds text that is no MLIR"),
            Data => write!(f, "it holds data that is no MLIR"),
            Disclaimed => {
                write!(
                    f,
                    "a comment says that it is not valid; mark the fence `invalid` or `ignore`"
                )
            }
            DialectNotFound(dialect) => write!(f, "dialect `{dialect}` not found"),
            MadeUpOp(name) => write!(f, "`{name}` is a made-up op"),
            UnprefixedOp(name) => write!(f, "only the op around `{name}` knows what it means"),
            Undefined(name) => write!(f, "`{name}` is not defined"),
            AmbiguousAlias(name) => write!(f, "`{name}` has several definitions"),
            TwoTypes(name) => write!(f, "`{name}` was read as two values, for it has two types"),
            UntypedAttribute => write!(f, "the attribute takes its type from an op"),
            Surroundings(message) => write!(f, "it depends on its surroundings: {message}"),
            ValueNotSupplied => write!(f, "a value could not be supplied"),
            NotCompleted(message) => write!(f, "it could not be completed: {message}"),
            TooManyRounds => write!(f, "it needs too much completing"),
            Undecided(message) | ToolFailed(message) => write!(f, "{message}"),
            StaleTool { tool, name } => write!(
                f,
                "`{tool}` lacks `{name}`, which the `.td` files define; it may be an old build"
            ),
            NeedsTool => write!(f, "only the project's tool can run its passes; give `--opt TOOL`"),
            NeedsPasses => write!(
                f,
                "its passes were not run; give `--opt TOOL`, or `--opt embedded` for opbook's own"
            ),
            NotOneProgram => write!(f, "its statements do not form one complete program"),
            Previous(predicate) => write!(f, "the example before it {predicate}"),
            PipelineRefused => write!(f, "its pipeline was refused"),
            TooManyElisions => write!(f, "it has too many elisions to match"),
            OnlyUnrunCheck(check) => {
                write!(f, "only a check that was not run could reject it: {check}")
            }
            RejectedByEmbedded => write!(f, "opbook cannot run what its own verifier rejects"),
            Unconfirmed(comment) => write!(f, "`{comment}` was not confirmed"),
        }
    }
}

impl Reason {
    /// For a fault that is no judgement on the module.
    pub(crate) fn without_judgement(fault: &opbook_judge::Fault) -> Reason {
        match fault.kind {
            opbook_judge::FaultKind::Failure => Reason::ToolFailed(fault.message.clone()),
            _ => Reason::Undecided(fault.message.clone()),
        }
    }
}
