//! What pages say about examples: where a broken one fails, what a pass changes, and which
//! statement shows an op best.

use std::ops::Range;

use opbook_ods::Op;
use opbook_prose::{Fence, Prose};
use opbook_source::{Diagnostic, Span, Text};
use opbook_syntax::Outline;
use opbook_syntax::highlight::{self, Class};
use similar::{Algorithm, DiffTag};

use crate::book::Book;

/// The rules whose findings say why an example is broken. Others are about the text around it.
const EXAMPLE_RULES: &[&str] = &[
    "broken-example",
    "limit",
    "stale-lowering",
    "unknown-pass",
    "unsafe-pipeline",
    "wrong-result",
];

/// What is wrong with a broken example.
#[derive(Default)]
pub(crate) struct Faults {
    /// Each message, with its bytes in the example if it has a place there. In order of place.
    pub(crate) errors: Vec<(Option<Range<usize>>, String)>,
    /// The example with the errors' fixes applied.
    pub(crate) mended: Option<String>,
}

impl Faults {
    /// `item` is the definition that `prose` describes, if it is no page.
    pub(crate) fn of(book: &Book<'_>, prose: &Prose, fence: &Fence, item: Option<&str>) -> Faults {
        let Some(opening) = prose.text().locate(fence.opening.clone()) else {
            return Faults::default();
        };
        let code = &fence.content;
        let block = code.pieces().last().map_or(opening, |last| opening.to(last.span));
        let mut found: Vec<&Diagnostic> = book.findings_in(block).collect();
        found.retain(|it| item.is_none_or(|item| it.items.iter().any(|own| own == item)));
        found.retain(|it| EXAMPLE_RULES.contains(&it.rule));
        // A rule's level can be lowered, and then a warning is all that there is.
        let worst = found.iter().map(|it| it.severity).max();
        found.retain(|it| Some(it.severity) == worst);
        let error =
            |it: &&Diagnostic| (it.span.and_then(|it| within(code, it)), it.message.clone());
        Faults { errors: found.iter().map(error).collect(), mended: mended(code, opening, &found) }
    }
}

/// The bytes of `code` that stand at `span`.
fn within(code: &Text, span: Span) -> Option<Range<usize>> {
    let offset = |at: u32| {
        let point = Span { start: at, end: at, ..span };
        let piece = code.pieces().iter().find(|piece| piece.span.contains(point))?;
        Some((piece.offset + at - piece.span.start) as usize)
    };
    let range = offset(span.start)?..offset(span.end)?;
    code.get(range.clone()).map(|_| range)
}

fn mended(code: &Text, opening: Span, findings: &[&Diagnostic]) -> Option<String> {
    let first = code.pieces().first().filter(|piece| !piece.quoted)?;
    // New lines come with the indentation of the `.td` file.
    let margin = (first.span.start.saturating_sub(opening.end) as usize).saturating_sub(1);
    let unindented = |text: &str| {
        let mut lines = text.split('\n').map(|line| line.trim_end_matches('\r'));
        let start = lines.next().unwrap_or_default().to_owned();
        lines.fold(start, |all, line| {
            let blanks = line.len() - line.trim_start_matches([' ', '\t']).len();
            format!("{all}\n{}", &line[blanks.min(margin)..])
        })
    };
    let mut edits = Vec::new();
    for edit in findings.iter().filter_map(|it| it.fix.as_ref()).flat_map(|fix| &fix.edits) {
        edits.push((within(code, edit.span)?, unindented(&edit.replacement)));
    }
    edits.sort_by_key(|(range, _)| (range.start, range.end));
    edits.dedup();
    let (mut text, mut done) = (String::new(), 0);
    for (range, new) in &edits {
        text.extend([code.get(done..range.start)?, new]);
        done = range.end;
    }
    (!edits.is_empty()).then(|| text + &code[done..])
}

/// Which side of a pass has a line.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Side {
    Both,
    Before,
    After,
}

/// The lines of a pass's input and output in one sequence. A line that both have is given as each
/// spells it. A printer renumbers values and indents, which is no change.
pub(crate) fn compared<'t>(before: &'t str, after: &'t str) -> Vec<(Side, &'t str, &'t str)> {
    let key = |line: &&str| {
        let pieces = highlight::pieces(line.trim());
        let kept = pieces.filter(|(class, text)| *class != Class::Value || text.starts_with('@'));
        kept.flat_map(|(_, text)| text.split_whitespace()).collect::<String>()
    };
    let [old, new] = [before, after].map(|text| text.trim_end().lines().collect::<Vec<_>>());
    let [old_keys, new_keys] = [&old, &new].map(|it| it.iter().map(key).collect::<Vec<_>>());
    let mut lines = Vec::new();
    for step in similar::capture_diff_slices(Algorithm::Patience, &old_keys, &new_keys) {
        let (old, new) = (&old[step.old_range()], &new[step.new_range()]);
        if step.tag() == DiffTag::Equal {
            lines.extend(old.iter().zip(new).map(|(old, new)| (Side::Both, *old, *new)));
        } else {
            lines.extend(old.iter().map(|line| (Side::Before, *line, "")));
            lines.extend(new.iter().map(|line| (Side::After, "", *line)));
        }
    }
    lines
}

/// A use of `op` in its own syntax, from an example in its description that passed.
pub(super) fn instance(book: &Book<'_>, op: &Op, description: &Prose) -> Option<String> {
    const MOST_LINES: usize = 8;
    let is_valid = |fence: &&Fence| {
        let judged = book.evidence.verdicts.get(description, fence, Some(&op.name));
        judged.is_some_and(|it| it.is_ok()) && fence.words.iter().all(|word| word.key != "invalid")
    };
    description.fences().iter().filter(is_valid).find_map(|fence| {
        let code = fence.content.as_str();
        let outline = Outline::new(code, &|name| book.exactly(name).is_some());
        let uses = outline.statements.iter().filter(|it| outline.word(it.head) == op.name);
        let mut texts = uses.map(|statement| {
            let bytes = outline.bytes(statement.tokens.clone());
            let indent = " ".repeat(outline.tokens[statement.tokens.start].indent);
            code[bytes].replace(&format!("\n{indent}"), "\n")
        });
        texts.find(|text| text.lines().count() <= MOST_LINES && !text.contains("..."))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn renumbered_values_are_no_change() {
        let lines = compared("%a = x.y %b\n%c = x.old %a\n", "  %0 = x.y %arg0\n  %1 = x.new %0");
        let sides: Vec<_> = lines.iter().map(|line| line.0).collect();
        assert_eq!(sides, [Side::Both, Side::Before, Side::After]);
    }
}
