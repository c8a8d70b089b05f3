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
    /// A fence that opens a block for CommonMark, but was not meant to.
    StrayFence,
}

pub(crate) fn find(prose: &Prose) -> Vec<Flaw> {
    let mut flaws = Vec::new();
    aligned::find(prose, &mut flaws);
    pipes::find(prose, &mut flaws);
    html::find(prose, &mut flaws);
    indented::find(prose, &mut flaws);
    flaws.extend(stray_fence(prose));
    flaws.sort_by_key(|flaw| flaw.range.start);
    flaws
}

/// The last block, if it is none of ours and would swallow whatever follows the text.
fn stray_fence(prose: &Prose) -> Option<Flaw> {
    let block = prose.outline().fenced_code.last()?;
    let code = prose.text()[block.clone()].trim_end();
    let marks = code.len() - code.trim_start_matches(['`', '~']).len();
    let last = code.rsplit_once('\n').map(|(_, last)| last.trim_start_matches([' ', '>']));
    let is_ours =
        prose.fence_at(block.start).is_some_and(|fence| fence.opening.start == block.start);
    let is_closed = last.is_some_and(|last| {
        last.starts_with(&code[..marks]) && last.trim_matches(['`', '~']).is_empty()
    });
    (!is_ours && !is_closed && block.end == prose.text().len()).then(|| Flaw {
        kind: FlawKind::StrayFence,
        range: block.start..block.start + marks,
        changes: vec![Change::insert(block.start, "\\")],
        safe: false,
    })
}
