//! Who decides whether a module is valid.

use std::fmt;

use opbook_ir::Details;

use crate::FunctionOp;

/// Which judge gave a verdict.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum JudgeId {
    Embedded,
    /// With the name of its program.
    Tool(String),
}

impl fmt::Display for JudgeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            JudgeId::Embedded => crate::Embedded::NAME,
            JudgeId::Tool(name) => name,
        })
    }
}

/// Parses and verifies complete modules: opbook's own engine, or a project's `*-opt`.
pub trait Judge: Sync {
    /// `embedded`, or the name of the tool.
    fn name(&self) -> &str;

    fn id(&self) -> JudgeId {
        JudgeId::Tool(self.name().to_owned())
    }

    /// The op in which the judge can read a list of statements, if it has one.
    fn function(&self) -> Option<FunctionOp> {
        self.knows(FunctionOp::CURRENT.dialect).then_some(FunctionOp::CURRENT)
    }

    /// Whether an op without a dialect in its name may exist although the judge does not know it.
    fn may_lack_unprefixed_ops(&self) -> bool {
        false
    }

    /// Whether the judge has this dialect, rather than taking its ops on trust.
    fn knows(&self, dialect: &str) -> bool;

    /// An answer for each module, in order. A large batch costs a tool little more than one
    /// module, and is spread over all cores.
    ///
    /// Ops, types and attributes of unknown dialects are allowed.
    fn judge(&self, modules: &[&str]) -> Vec<Answer>;

    /// What a pipeline makes of a module, in custom syntax. An empty pipeline only reprints it.
    ///
    /// The pipeline is in `mlir-opt`'s notation. In a bare list, a pass that cannot run on the
    /// module runs on each op that it is for.
    fn transform(&self, module: &str, pipeline: &str) -> Result<String, Refusal>;
}

/// Why [`Judge::transform`] gave no module.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The module, or what a pass made of it, was not accepted.
    Module(Box<Fault>),
    /// The judge has no such pass; the message names it.
    UnknownPass(String),
    /// The pipeline's text or options are wrong.
    BadPipeline(String),
    /// The module has none of the ops that the pipeline's passes run on.
    RanOnNothing,
    /// The tool failed without naming an error in the module, or printed no module.
    NoAnswer(String),
    /// A pass might have been led to a file, so none was run.
    Unsafe(String),
}

/// What a [`Judge`] says of one module. Offsets are bytes of that module.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Answer {
    /// In the order found.
    pub faults: Vec<Fault>,
    /// What the judge accepts, but the author cannot have meant.
    pub warnings: Vec<Fault>,
    /// Whether the judge went on past the faults, so that they hide no others.
    pub is_exhaustive: bool,
    /// The checks that only C++ could have made, in words, each with its op's offset.
    pub unknowns: Vec<(usize, String)>,
    /// Values that are used but never defined: the offset of a use, and the type if it is known.
    pub free_values: Vec<(usize, Option<String>)>,
}

/// One reason why a module was not accepted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub kind: FaultKind,
    /// False if the project's own tool might disagree, as on an LLVM release that we do not know.
    pub is_certain: bool,
    /// Whether the whole module had been parsed. A tool checks some constraints as it parses.
    pub is_parsed: bool,
    pub message: String,
    pub offset: Option<usize>,
    /// The earlier use or definition that this one clashes with.
    pub earlier: Option<usize>,
    pub notes: Vec<String>,
    pub help: Option<String>,
    /// What the message says, for programs. A tool gives little more than the op.
    pub details: Box<Details>,
    pub concerns: Vec<Concern>,
    /// The names of ops, types, attributes and symbols that the fault speaks of, without sigils.
    pub names: Vec<String>,
}

/// What a [`Fault`] speaks of. It tells whether something that an example leaves out could be the
/// cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Concern {
    /// Where the op stands.
    Place,
    /// The op directly around it.
    DirectParent,
    /// The module around it.
    Module,
    /// The op that defines an operand.
    Producer,
    /// The uses of a result.
    Users,
    /// A region or a body as a whole.
    Region,
    /// Anything in a region: its blocks, its ops or its terminator.
    Body,
    /// How a block ends.
    Terminator,
    Successor,
    Symbol,
    /// A type, or an attribute as a part of one.
    Type,
    Attribute,
    /// A type or an attribute that its dialect does not have.
    UnknownName,
    /// The parser needed something else.
    Expectation,
    /// It needed a certain token, or any type or attribute at all.
    Grammar,
    /// It needed the start of an op.
    OpName,
    /// It needed the `: type` after an attribute.
    TrailingType,
}

/// What sort of thing a [`Fault`] is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// The text does not parse.
    Syntax,
    /// No op has this name.
    UnknownOp,
    /// An op has custom syntax, and its dialect is not to be found.
    UnknownDialect,
    /// A value is used with two types. A tool names the later of them.
    TypeConflict { wanted: Option<String> },
    /// A value is used, and not defined, in an op that cannot see the values outside it.
    UndefinedValue,
    /// A value is defined twice.
    Redefinition,
    /// A symbol is defined twice.
    SymbolRedefinition,
    /// A block lacks its terminator, or has one too early.
    Terminator,
    /// The op is not in the op that it must be in.
    Parent,
    /// A symbol that the op names is missing.
    UndefinedSymbol,
    /// A constraint of the op's definition fails.
    Constraint,
    /// A verifier written as code fails.
    Verifier,
    /// No judgement: only C++ could read this text.
    Unreadable,
    /// No judgement: the tool crashed or hung.
    Failure,
    /// No judgement: the module goes past one of the limits.
    Limit,
}

impl Answer {
    /// Whether nothing that the judge could check failed.
    pub fn is_accepted(&self) -> bool {
        self.faults.is_empty() && self.free_values.is_empty()
    }
}

impl From<Fault> for Answer {
    fn from(fault: Fault) -> Answer {
        Answer { faults: vec![fault], ..Answer::default() }
    }
}

impl Fault {
    pub fn new(kind: FaultKind, offset: Option<usize>, message: impl Into<String>) -> Fault {
        Fault {
            is_parsed: kind.follows_parsing(),
            kind,
            is_certain: true,
            message: message.into(),
            offset,
            earlier: None,
            notes: Vec::new(),
            help: None,
            details: Box::default(),
            concerns: Vec::new(),
            names: Vec::new(),
        }
    }

    pub fn is_about(&self, concern: Concern) -> bool {
        self.concerns.contains(&concern)
    }
}

impl FaultKind {
    /// Whether the whole module was parsed before this came to light.
    pub fn follows_parsing(&self) -> bool {
        use FaultKind::*;
        matches!(
            self,
            SymbolRedefinition | Terminator | Parent | UndefinedSymbol | Constraint | Verifier
        )
    }
}

/// The words of `text` that could be names.
pub(crate) fn names_in(text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_alphanumeric() && !"_.$".contains(c));
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}
