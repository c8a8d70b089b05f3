//! Markup that loses or garbles text, and the changes that mend it.

mod aligned;
mod emphasis;
mod html;
mod indented;
mod pipes;
mod split_link;
mod table;
mod unfenced;

use std::ops::Range;

use opbook_source::Safety;

pub use self::pipes::cells;
use crate::lines::{self, Line};
use crate::{Change, Prose};

/// A place where Markdown does not show what was written.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Flaw {
    pub kind: FlawKind,
    pub range: Range<usize>,
    /// What [`Prose::repaired`] does about it.
    pub changes: Vec<Change>,
    /// Whether the changes can be written to the source without a person looking at them.
    pub safety: Safety,
}

impl Flaw {
    /// Whether its change puts a fence around it.
    pub fn adds_fence(&self) -> bool {
        self.changes.first().is_some_and(|change| change.replacement.ends_with("```"))
    }
}

/// What is wrong at a [`Flaw`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlawKind {
    /// A header and rows, aligned with blanks or drawn with lines, in a paragraph.
    AlignedColumns,
    /// Anything else that is laid out in columns in a paragraph, such as a matrix or boxes.
    Drawing,
    /// MLIR in a paragraph.
    UnfencedIr,
    /// MLIR in an indented code block, which renders well but is no example.
    IndentedIr,
    /// `*` or `_` of a formula or a name, taken for emphasis.
    Emphasis,
    /// A gap between the `]` and the `(` of a link.
    SplitLink,
    /// A type's parameter that has the name of an HTML element, as in `ptr<p>`.
    ParameterTag,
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
    emphasis::find(prose, &mut flaws);
    split_link::find(prose, &mut flaws);
    flaws.extend(stray_fence(prose));
    let mut ir = Vec::new();
    unfenced::find(prose, &mut ir);
    let drawings: Vec<Flaw> =
        flaws.iter().filter(|it| it.kind == FlawKind::Drawing).cloned().collect();
    yield_to_fences(&mut flaws, &drawings);
    yield_to_fences(&mut flaws, &ir);
    flaws.append(&mut ir);
    flaws.sort_by_key(|flaw| flaw.range.start);
    flaws
}

/// One fence mends all the flaws inside it, so they take its change in place of their own.
/// `fences` are in order.
fn yield_to_fences(flaws: &mut [Flaw], fences: &[Flaw]) {
    let fences: Vec<(&Flaw, &Change)> =
        fences.iter().filter_map(|fence| Some((fence, fence.changes.first()?))).collect();
    for flaw in flaws {
        let next = fences.partition_point(|(_, change)| change.range.end <= flaw.range.start);
        if let Some((fence, change)) = fences.get(next)
            && change.range.start < flaw.range.end
        {
            flaw.changes.clone_from(&fence.changes);
            flaw.safety = fence.safety;
        }
    }
}

/// Puts `block` between fences, at the indentation of the paragraph or list item that holds it.
fn fenced(prose: &Prose, block: &[Line], language: &str) -> Change {
    let text = prose.text().as_str();
    let (first, last) = (block[0], block[block.len() - 1]);
    let least = block.iter().filter(|line| !line.is_blank()).map(|line| line.indent).min();
    let least = least.unwrap_or(0);
    let column = match prose.run_at(first.body) {
        Some(run) => lines::width(&text[lines::start_of(text, run.range.start)..run.range.start]),
        None => least.saturating_sub(4),
    };
    let indent = " ".repeat(column);
    let mut new = format!("{indent}```{language}\n");
    for line in block {
        if !line.is_blank() {
            new += &" ".repeat(column + line.indent - least);
            new += line.of(text);
        }
        new.push('\n');
    }
    new += &format!("{indent}```");
    // Starting at the line end before gives the first line the margin, like the others.
    match first.start.checked_sub(1) {
        Some(line_end) => Change::new(line_end..last.body_end, format!("\n{new}")),
        None => Change::new(0..last.body_end, new),
    }
}

/// Whether a line reads as a part of a sentence, rather than of code or a drawing.
fn is_sentence(line: &str) -> bool {
    let is_plain = |word: &&str| {
        let word = word.trim_end_matches([',', '.', ':', ';']);
        word.contains('`')
            || !word.is_empty() && word.chars().all(|c| c.is_alphabetic() || c == '-')
    };
    let words = line.split_whitespace().count();
    let plain = line.split_whitespace().filter(is_plain).count();
    let is_finished = line.ends_with([':', '.']) && plain * 2 > words;
    !line.contains("   ") && (is_finished || words >= 4 && plain * 4 >= words * 3)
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
        safety: Safety::Unsafe,
    })
}
