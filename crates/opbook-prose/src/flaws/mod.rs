//! Markup that loses or garbles text, and the changes that mend it.

mod aligned;
mod html;
mod indented;
mod pipes;

use std::ops::Range;

use crate::{Change, Prose};

/// A place where Markdown does not show what was written.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Flaw {
    pub kind: FlawKind,
    pub range: Range<usize>,
    /// What [`Prose::repaired`] does about it.
    pub changes: Vec<Change>,
    /// Whether the changes are sure enough to be written to the source.
    pub safe: bool,
}

/// What is wrong at a [`Flaw`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FlawKind {
    /// Columns aligned with blanks or drawn with lines, in a paragraph.
    AlignedColumns,
    /// Lines aligned on a sign such as `=` or `:`, in a paragraph.
    AlignedLines,
    /// Rows between pipes, with no row of dashes under the first.
    MissingDelimiterRow,
    /// A row of dashes that does not match the header, so that there is no table.
    MismatchedDelimiterRow { header: usize, delimiter: usize },
    /// A row with more cells than the header. The rest is dropped.
    SurplusCells { header: usize, row: usize },
    /// Words between `<` and `>` that are taken for an HTML tag.
    SwallowedTag,
    /// Words between `<` and `>` that are taken for an address.
    AccidentalLink,
    /// A `<!--` without its `-->`.
    UnclosedComment,
    /// Sentences or a list, indented so far that they become code.
    IndentedProse,
}

pub(crate) fn find(prose: &Prose) -> Vec<Flaw> {
    let mut flaws = Vec::new();
    aligned::find(prose, &mut flaws);
    pipes::find(prose, &mut flaws);
    html::find(prose, &mut flaws);
    indented::find(prose, &mut flaws);
    flaws.sort_by_key(|flaw| flaw.range.start);
    flaws
}
