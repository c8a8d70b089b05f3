//! All that one root file defines.

use std::cmp::Ordering;
use std::io;
use std::path::PathBuf;

use opbook_source::{Diagnostic, FileId, Span};
use rustc_hash::FxHashMap;

use crate::Record;
use crate::shape::Class;

/// The records of one root file, with its errors. After an error, the rest is still here.
pub struct Records<'a> {
    pub(crate) sources: &'a opbook_source::Sources,
    pub(crate) all: Vec<&'a Record<'a>>,
    pub(crate) by_name: FxHashMap<&'a str, &'a Record<'a>>,
    pub(crate) classes: Vec<&'a Class<'a>>,
    pub(crate) multiclasses: Vec<(&'a str, Span)>,
    pub(crate) includes: Vec<Include>,
    pub(crate) conditionals: Vec<Conditional>,
    pub(crate) diagnostics: Vec<Diagnostic>,
}

/// An `include` that was followed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Include {
    /// The name between the quotes, where it was first included.
    pub span: Span,
    /// The include folder joined with that name, as a depfile spells it.
    pub path: PathBuf,
    pub file: FileId,
}

/// One time that an `#ifdef` or `#ifndef` was met.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Conditional {
    /// The directive, with its macro.
    pub opening: Span,
    /// The text up to its `#endif`, if that was skipped and there is no `#else`.
    pub skipped: Option<Span>,
    /// The `#define` of its macro, if there had been one.
    pub defined_at: Option<Span>,
}

impl<'a> Records<'a> {
    /// Every record, anonymous ones too, in the order in which they were completed.
    pub fn all(&self) -> &[&'a Record<'a>] {
        &self.all
    }

    /// The `def` of that name.
    pub fn get(&self, name: &str) -> Option<&'a Record<'a>> {
        self.by_name.get(name).copied()
    }

    /// The records that inherit from `class`, in the order of [`Records::all`].
    pub fn derived(&self, class: &str) -> impl Iterator<Item = &'a Record<'a>> {
        // After an error, two classes can have one name.
        let named: Vec<_> = self.classes.iter().filter(|it| it.name == class).collect();
        let candidates = if named.is_empty() { &[] } else { &self.all[..] };
        let inherits =
            move |record: &&Record<'a>| named.iter().any(|it| record.layout.ancestry.has(it));
        candidates.iter().copied().filter(inherits)
    }

    /// Every class and multiclass, with the place of its name.
    pub fn classes(&self) -> impl Iterator<Item = (&'a str, Span)> {
        let classes = self.classes.iter().map(|class| (class.name, class.span.get()));
        classes.chain(self.multiclasses.iter().copied())
    }

    /// The included files, once for each spelling, in order of first inclusion.
    pub fn includes(&self) -> &[Include] {
        &self.includes
    }

    /// In the order in which they were met.
    pub fn conditionals(&self) -> &[Conditional] {
        &self.conditionals
    }

    /// Errors and warnings, and a note for each `dump`, in source order.
    ///
    /// Their rules are `tablegen`, `missing-include`, `limit`, `hidden-argument` and `dump`.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// Writes what `llvm-tblgen --dump-json` does, in large blocks.
    pub fn write_json(&self, out: &mut dyn io::Write) -> io::Result<()> {
        crate::json::write(self, out)
    }
}

/// The order in which LLVM lists the records of a class: by name, with digits read as numbers.
pub fn compare_names(a: &str, b: &str) -> Ordering {
    let (mut a, mut b) = (a.as_bytes(), b.as_bytes());
    let digits = |text: &[u8]| text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    while let (Some(first), Some(second)) = (a.first(), b.first()) {
        let (order, length) = match (digits(a), digits(b)) {
            (0, _) | (_, 0) => (first.cmp(second), 1),
            (m, n) => ((m, &a[..m]).cmp(&(n, &b[..n])), m),
        };
        if order.is_ne() {
            return order;
        }
        (a, b) = (&a[length..], &b[length..]);
    }
    a.len().cmp(&b.len())
}
