//! What went wrong, or what could not be decided.

use std::fmt;
use std::ops::Range;

use opbook_source::{Diagnostic, Limit, Limits, Span};

use crate::Type;

/// The result of anything that can fail with an [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// A fault in IR, or a question about it that only C++ could answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// What sort of fault it is.
    pub kind: ErrorKind,
    /// Whether the dialect's own tool would reject this text too.
    ///
    /// It is false for what we cannot read, and for what only native code rejects on an LLVM
    /// release that it was not tested against.
    pub certain: bool,
    /// Bytes of the text that was parsed.
    pub range: Range<usize>,
    /// What is wrong.
    pub message: String,
    /// Background, such as the syntax that the op expects.
    pub note: Option<String>,
    /// What to do.
    pub help: Option<String>,
    /// The offset of an earlier use or definition that this one conflicts with.
    pub earlier: Option<usize>,
    /// What the message says, for programs. No code should read the message.
    pub details: Box<Details>,
}

/// The facts of an [`Error`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Details {
    /// The full name of the innermost op that was being read, or of the op that fails to verify.
    /// That may be a terminator which the text leaves out.
    pub op: Option<String>,
    /// The part of that op's definition that was being read, or that is not satisfied.
    pub slot: Option<SlotId>,
    /// What sort of thing is at fault.
    pub topic: Option<Topic>,
    /// What the parser needed next. Empty if the text was read, and found wrong afterwards.
    pub expected: Vec<Expected>,
    /// The tokens that start an optional part of the op's format, and so could also have come next.
    pub optional: Vec<String>,
    /// The token that the parser could not go past; empty at the end of the text. The error's own
    /// range is on the token before, if this one starts a new line.
    pub found: Option<Range<usize>>,
    /// The types at fault. Of a [`ErrorKind::TypeConflict`], the later and then the earlier.
    pub types: Vec<Type>,
    /// The ops of which one is needed as the parent or the terminator.
    pub wanted_ops: Vec<String>,
    /// The name that the help suggests for the one written.
    pub suggestion: Option<String>,
}

/// One slot of an op's definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SlotId {
    /// Which of the definition's lists it is in.
    pub kind: SlotKind,
    /// Its position in that list.
    pub index: usize,
}

/// The lists of slots that an [`opbook_ods::Op`] has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SlotKind {
    Operand,
    Result,
    Attribute,
    Property,
    Region,
    Successor,
}

/// What an [`Error`] is about, where its [kind](ErrorKind) does not say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Topic {
    /// A type is malformed, or does not fit where it stands.
    Type,
    /// An attribute is malformed or missing, or does not fit where it stands.
    Attribute,
    /// The op's regions: their number, blocks, arguments or contents. For a terminator, what it
    /// yields to the op around it.
    Region,
    /// A block that the op branches to.
    Successor,
    /// The op around this one.
    Parent,
}

/// Something that the parser needed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Expected {
    /// This punctuation, keyword or case of an enum.
    Token(String),
    /// The start of a statement, or the name of an op after `=`.
    Op,
    /// `%name`.
    Value,
    /// `^name`.
    Block,
    /// `@name`.
    Symbol,
    Type,
    FunctionType,
    /// `: type`, after elements such as `dense<1>`.
    ElementsType,
    Attribute,
    /// Any bare identifier.
    Keyword,
    String,
    Integer,
    /// An integer or a float.
    Number,
    /// What only the message describes, such as an affine expression.
    Other,
}

impl SlotKind {
    /// The slot of this kind at `index`.
    pub fn at(self, index: usize) -> SlotId {
        SlotId { kind: self, index }
    }

    pub(crate) fn topic(self) -> Topic {
        match self {
            SlotKind::Operand | SlotKind::Result => Topic::Type,
            SlotKind::Attribute | SlotKind::Property => Topic::Attribute,
            SlotKind::Region => Topic::Region,
            SlotKind::Successor => Topic::Successor,
        }
    }
}

impl SlotId {
    /// The slot itself, in the definition of the error's op.
    pub fn of(self, op: &opbook_ods::Op) -> Option<&opbook_ods::Slot> {
        let slots = match self.kind {
            SlotKind::Operand => &op.operands,
            SlotKind::Result => &op.results,
            SlotKind::Attribute => &op.attributes,
            SlotKind::Property => &op.properties,
            SlotKind::Region => &op.regions,
            SlotKind::Successor => &op.successors,
        };
        slots.get(self.index)
    }
}

impl ErrorKind {
    fn can_be_certain(self) -> bool {
        !matches!(self, ErrorKind::Unreadable | ErrorKind::Unchecked | ErrorKind::UnknownDialect)
    }
}

/// The sorts of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ErrorKind {
    /// The text does not follow the grammar.
    Syntax,
    /// C++ that we lack decides the syntax. Never certain.
    Unreadable,
    /// C++ that we lack decides whether this is valid. Never certain.
    Unchecked,
    /// The dialect has no such op.
    UnknownOp,
    /// The dialect has no such type or attribute.
    UnknownName,
    /// The op has no such property. MLIR drops it without a word, so this is only ever a warning.
    UnknownProperty,
    /// No definition of the dialect was found. Never certain.
    UnknownDialect,
    /// A value is used but never defined.
    UndefinedValue,
    /// A block is branched to but never defined.
    UndefinedBlock,
    /// A `#name` or `!name` is used before any definition.
    UndefinedAlias,
    /// A symbol is referred to but never defined.
    UndefinedSymbol,
    /// A value is used with two types.
    TypeConflict,
    /// A value, block or alias is defined twice.
    Redefinition,
    /// A symbol is defined twice.
    SymbolRedefinition,
    /// An op stands in the wrong op.
    Parent,
    /// A terminator is missing, wrong, or not last.
    Terminator,
    /// A value is used where its definition does not reach.
    Dominance,
    /// An ODS constraint or trait does not hold.
    Constraint,
    /// A hand-written verifier or pass refuses.
    Native,
    /// One of the [`Limits`] is exceeded.
    Limit,
}

impl Error {
    /// An error that is certain unless its kind never is.
    pub fn new(kind: ErrorKind, range: Range<usize>, message: impl Into<String>) -> Self {
        Self {
            kind,
            certain: kind.can_be_certain(),
            range,
            message: message.into(),
            note: None,
            help: None,
            earlier: None,
            details: Box::default(),
        }
    }

    /// The refusal for going past a limit.
    pub fn limit(limits: &Limits, limit: Limit, range: Range<usize>) -> Self {
        let message =
            format!("this exceeds the limit of {} {}", limits.get(limit), limit.meaning());
        Self::new(ErrorKind::Limit, range, message).with_help(limit.how_to_raise())
    }

    /// Sets the kind.
    #[must_use]
    pub fn with_kind(self, kind: ErrorKind) -> Self {
        Self { kind, certain: self.certain && kind.can_be_certain(), ..self }
    }

    /// Sets the note.
    #[must_use]
    pub fn with_note(self, note: impl Into<String>) -> Self {
        Self { note: Some(note.into()), ..self }
    }

    /// Sets the help.
    #[must_use]
    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Suggests the candidate that `name` is most likely a slip for, if there is one.
    #[must_use]
    pub fn suggesting<'c>(self, name: &str, candidates: impl IntoIterator<Item = &'c str>) -> Self {
        match opbook_source::nearest(name, candidates) {
            Some(near) => self.with_suggestion(near),
            None => self,
        }
    }

    /// Suggests `name` for the one that is written.
    #[must_use]
    pub(crate) fn with_suggestion(mut self, name: impl Into<String>) -> Self {
        let name = name.into();
        self.help = Some(format!("did you mean `{name}`?"));
        self.details.suggestion = Some(name);
        self
    }

    /// Sets the topic, unless it has one: what is innermost is at fault.
    #[must_use]
    pub fn about(mut self, topic: Topic) -> Self {
        self.details.topic.get_or_insert(topic);
        self
    }

    /// Names the op at fault, unless the error has one.
    #[must_use]
    pub(crate) fn in_op(mut self, name: &str) -> Self {
        self.details.op.get_or_insert_with(|| name.to_owned());
        self
    }

    /// Names the slot that is not satisfied.
    #[must_use]
    pub fn in_slot(mut self, slot: SlotId) -> Self {
        self.details.slot = Some(slot);
        self.about(slot.kind.topic())
    }

    /// Names the types at fault.
    #[must_use]
    pub fn with_types(mut self, types: impl Into<Vec<Type>>) -> Self {
        self.details.types = types.into();
        self.about(Topic::Type)
    }

    /// Sets what the parser needed.
    #[must_use]
    pub fn expecting(mut self, expected: impl IntoIterator<Item = Expected>) -> Self {
        self.details.expected = expected.into_iter().collect();
        self
    }

    /// Says that the parser needed one of these tokens.
    #[must_use]
    pub fn expecting_tokens<'t>(self, tokens: impl IntoIterator<Item = &'t str>) -> Self {
        self.expecting(tokens.into_iter().map(|token| Expected::Token(token.to_owned())))
    }

    /// As an error under `rule`; `locate` maps bytes of the parsed text to a file.
    pub fn to_diagnostic(
        &self,
        rule: &'static str,
        locate: impl Fn(Range<usize>) -> Option<Span>,
    ) -> Diagnostic {
        let mut diagnostic = Diagnostic::error(rule, locate(self.range.clone()), &self.message);
        diagnostic.notes.extend(self.note.clone());
        diagnostic.help.clone_from(&self.help);
        match self.earlier.and_then(|offset| locate(offset..offset + 1)) {
            Some(span) => diagnostic.with_related(span, "it first appears here"),
            None => diagnostic,
        }
    }

    pub(crate) fn after(self, earlier: usize) -> Self {
        Self { earlier: Some(earlier), ..self }
    }

    /// Makes a certain error uncertain, for the reason given.
    pub(crate) fn doubted(self, reason: &str) -> Self {
        if !self.certain || self.kind == ErrorKind::Limit {
            return self;
        }
        Self { certain: false, ..self.with_note(reason) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
