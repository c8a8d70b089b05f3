//! Findings, as plain data.

use crate::{Edit, Span};

/// Ordered from the mildest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Severity {
    Note,
    Warning,
    Error,
}

impl Severity {
    pub fn as_str(self) -> &'static str {
        match self {
            Severity::Note => "note",
            Severity::Warning => "warning",
            Severity::Error => "error",
        }
    }
}

/// What is wrong, where, and what to do.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The rule's name, such as `collapsed-table`.
    pub rule: &'static str,
    pub severity: Severity,
    pub message: String,
    /// Absent only where no file is at fault.
    pub span: Option<Span>,
    /// Text to show under `span`.
    pub label: Option<String>,
    /// Other places that explain the finding.
    pub related: Vec<Label>,
    pub notes: Vec<String>,
    pub help: Option<String>,
    /// The definitions concerned, such as `tosa.pad`; several if they share the text.
    pub items: Vec<String>,
    pub fix: Option<Fix>,
}

/// A remark on a place.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Label {
    pub span: Span,
    pub message: String,
}

/// Edits that mend a finding, to be applied all or none.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fix {
    /// What the edits do, in the imperative.
    pub title: String,
    pub edits: Vec<Edit>,
    pub safety: Safety,
}

/// Whether a [`Fix`] can be applied without a person looking at it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Safety {
    /// It is the only reading that works, and invents nothing.
    Safe,
    /// It supplies something that the author did not write, or chooses among readings.
    Unsafe,
}

impl Diagnostic {
    pub fn new(
        severity: Severity,
        rule: &'static str,
        span: impl Into<Option<Span>>,
        message: impl Into<String>,
    ) -> Diagnostic {
        Diagnostic {
            rule,
            severity,
            message: message.into(),
            span: span.into(),
            label: None,
            related: Vec::new(),
            notes: Vec::new(),
            help: None,
            items: Vec::new(),
            fix: None,
        }
    }

    pub fn error(
        rule: &'static str,
        span: impl Into<Option<Span>>,
        message: impl Into<String>,
    ) -> Diagnostic {
        Diagnostic::new(Severity::Error, rule, span, message)
    }

    pub fn warning(
        rule: &'static str,
        span: impl Into<Option<Span>>,
        message: impl Into<String>,
    ) -> Diagnostic {
        Diagnostic::new(Severity::Warning, rule, span, message)
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    pub fn with_label(mut self, label: impl Into<String>) -> Diagnostic {
        self.label = Some(label.into());
        self
    }

    pub fn with_related(mut self, span: Span, message: impl Into<String>) -> Diagnostic {
        self.related.push(Label { span, message: message.into() });
        self
    }

    pub fn with_note(mut self, note: impl Into<String>) -> Diagnostic {
        self.notes.push(note.into());
        self
    }

    pub fn with_help(mut self, help: impl Into<String>) -> Diagnostic {
        self.help = Some(help.into());
        self
    }

    pub fn with_item(mut self, item: impl Into<String>) -> Diagnostic {
        self.items.push(item.into());
        self
    }

    pub fn with_fix(mut self, title: impl Into<String>, edits: Vec<Edit>) -> Diagnostic {
        self.fix = Some(Fix { title: title.into(), edits, safety: Safety::Safe });
        self
    }

    pub fn with_unsafe_fix(mut self, title: impl Into<String>, edits: Vec<Edit>) -> Diagnostic {
        self.fix = Some(Fix { title: title.into(), edits, safety: Safety::Unsafe });
        self
    }
}
