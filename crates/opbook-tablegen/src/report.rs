//! Collects one root's diagnostics, in the order in which they arise.

use std::cell::{Cell, RefCell};

use opbook_source::{Diagnostic, Span};

/// Past this many errors, more of them are unlikely to be news.
const MOST_ERRORS: usize = 100;

/// The work at hand is given up. Its error has been reported, or follows from one that has.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stop;

pub(crate) type Outcome<T = ()> = Result<T, Stop>;

#[derive(Default)]
pub(crate) struct Report {
    diagnostics: RefCell<Vec<Diagnostic>>,
    errors: Cell<usize>,
    halted: Cell<bool>,
}

pub(crate) fn error(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("tablegen", span, message)
}

/// `diagnostic`, with a hint if one of `candidates` is near `name`.
pub(crate) fn suggesting<'c>(
    diagnostic: Diagnostic,
    name: &str,
    candidates: impl IntoIterator<Item = &'c str>,
) -> Diagnostic {
    match opbook_source::nearest(name, candidates) {
        Some(near) => diagnostic.with_help(format!("did you mean `{near}`?")),
        None => diagnostic,
    }
}

impl Report {
    #[cold]
    pub(crate) fn add(&self, diagnostic: Diagnostic) -> Stop {
        if !self.halted() {
            self.errors.set(self.errors.get() + usize::from(diagnostic.is_error()));
            self.halted.set(self.errors.get() == MOST_ERRORS);
            let last = format!("the rest of the input is not read after {MOST_ERRORS} errors");
            self.diagnostics.borrow_mut().push(if self.halted() {
                diagnostic.with_note(last)
            } else {
                diagnostic
            });
        }
        Stop
    }

    #[cold]
    pub(crate) fn error(&self, span: Span, message: impl Into<String>) -> Stop {
        self.add(error(span, message))
    }

    /// Reports an error after which everything else would be noise, and ends the root.
    #[cold]
    pub(crate) fn halt(&self, diagnostic: Diagnostic) -> Stop {
        self.add(diagnostic);
        self.halted.set(true);
        Stop
    }

    #[inline]
    pub(crate) fn halted(&self) -> bool {
        self.halted.get()
    }

    pub(crate) fn has_errors(&self) -> bool {
        self.errors.get() > 0
    }

    pub(crate) fn len(&self) -> usize {
        self.diagnostics.borrow().len()
    }

    /// All but the first `count`.
    pub(crate) fn since(&self, count: usize) -> Vec<Diagnostic> {
        self.diagnostics.borrow()[count..].to_vec()
    }

    pub(crate) fn take(&self) -> Vec<Diagnostic> {
        self.diagnostics.take()
    }
}
