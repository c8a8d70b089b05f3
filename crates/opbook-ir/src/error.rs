//! What went wrong, or what could not be decided.

use std::fmt;
use std::ops::Range;

use opbook_source::{Diagnostic, Limit, Limits, Span};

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
        use ErrorKind::{Unchecked, UnknownDialect, Unreadable};
        let certain = !matches!(kind, Unreadable | Unchecked | UnknownDialect);
        let message = message.into();
        Self { kind, certain, range, message, note: None, help: None, earlier: None }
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
        Self { kind, certain: self.certain && Self::new(kind, 0..0, "").certain, ..self }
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
            Some(near) => self.with_help(format!("did you mean `{near}`?")),
            None => self,
        }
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
