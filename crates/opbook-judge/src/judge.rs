//! Who decides whether a module is valid.

/// Parses and verifies complete modules: opbook's own engine, or a project's `*-opt`.
pub trait Judge: Sync {
    /// `embedded`, or the name of the tool.
    fn name(&self) -> &str;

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
    /// module runs on each function.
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
    /// A pass might have been led to a file, so none was run.
    Unsafe(String),
}

/// What a [`Judge`] says of one module. Offsets are bytes of that module.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Answer {
    /// In the order found.
    pub faults: Vec<Fault>,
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
    pub message: String,
    pub offset: Option<usize>,
    /// The earlier use or definition that this one clashes with.
    pub earlier: Option<usize>,
    pub notes: Vec<String>,
    pub help: Option<String>,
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
        let (message, (earlier, notes, help)) = (message.into(), Default::default());
        Fault { kind, is_certain: true, message, offset, earlier, notes, help }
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
