//! Turns changes to a dedented text into edits of the files that it came from.

use std::ops::Range;

use opbook_source::{Edit, Piece, Sources, Span, Text};

use crate::lines;

/// Replaces `range` of a text; an empty range inserts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    pub range: Range<usize>,
    pub replacement: String,
}

impl Change {
    pub fn new(range: Range<usize>, replacement: impl Into<String>) -> Change {
        Change { range, replacement: replacement.into() }
    }

    pub fn insert(offset: usize, text: impl Into<String>) -> Change {
        Change::new(offset..offset, text)
    }
}

/// The edit that makes `range` of `text` read `replacement`.
///
/// `text` is [`Prose::text`](crate::Prose::text) or a fence's content. New lines get the margin
/// and the line ends of the place where they go. There is no edit if `range` is not one stretch of
/// one literal, or if the result would end a `[{ }]` block or need a line end inside quotes.
pub fn replace(
    sources: &Sources,
    text: &Text,
    range: Range<usize>,
    replacement: &str,
) -> Option<Edit> {
    let Piece { mut span, quoted, .. } = source_of(sources, text, range.clone())?;
    let file = sources.file(span.file);
    let source = file.text();
    let mut new = replacement.to_owned();
    if quoted {
        if new.contains(['\n', '\r']) {
            return None;
        }
        new = new.replace('\\', "\\\\").replace('"', "\\\"");
    } else if new.contains('\n') || sources.slice(span).ends_with('\n') {
        let margin = margin_at(sources, text, range.start)?;
        let line = file.line_range(file.line(span.start));
        let line_end = if source[line.end..].starts_with('\r') { "\r\n" } else { "\n" };
        let takes_line_end = sources.slice(span).ends_with('\n');
        let starts_line = source[line.start..span.start as usize].trim().is_empty()
            && (range.start == 0 || text[..range.start].ends_with('\n'));
        let whole_lines = takes_line_end && starts_line && (new.is_empty() || new.ends_with('\n'));
        if whole_lines {
            span.start = line.start as u32;
        }
        if takes_line_end && !whole_lines && !new.ends_with('\n') {
            // The next line is joined to this one, and its margin must not come between them.
            let next = &source[span.end as usize..];
            let blanks = next.len() - next.trim_start_matches([' ', '\t']).len();
            span.end += blanks.min(margin.len()) as u32;
        }
        let count = replacement.split('\n').count();
        new.clear();
        for (index, part) in replacement.split('\n').enumerate() {
            if index > 0 {
                new += line_end;
            }
            // Where old text follows the last new line end, it needs a margin even after an empty part.
            let continued = index + 1 == count
                && !takes_line_end
                && !source[span.end as usize..].starts_with(['\r', '\n']);
            if (index > 0 || whole_lines) && (!part.is_empty() || continued) {
                new += &margin;
            }
            new += part;
        }
    }
    let is_tablegen = !file.path().extension().is_some_and(|ext| ext == "md" || ext == "markdown");
    let (before, after) = (&source[..span.start as usize], &source[span.end as usize..]);
    let around = [
        &before[before.floor_char_boundary(before.len().saturating_sub(1))..],
        &new,
        &after[..after.ceil_char_boundary(1)],
    ];
    if is_tablegen && !quoted && around.concat().contains("}]") {
        return None;
    }
    Some(Edit { span, replacement: new })
}

/// The stretch of a file that `range` stands for, with the margins inside it.
fn source_of(sources: &Sources, text: &Text, range: Range<usize>) -> Option<Piece> {
    if range.is_empty() {
        // An insertion goes right after the character before it, and so ahead of a CRLF's CR.
        let at = range.start;
        let before = text[..at].chars().next_back().filter(|&c| c != '\n');
        return match before.and_then(|c| text.exact(at - c.len_utf8()..at)) {
            Some(piece) => {
                Some(Piece { span: Span { start: piece.span.end, ..piece.span }, ..piece })
            }
            None => text.exact(range),
        };
    }
    let part = text.slice(range);
    let (&first, rest) = part.pieces().split_first()?;
    let (mut whole, mut covered) = (first, first.range().end);
    let is_blank = |text: &str| text.trim().is_empty();
    for piece in rest {
        let gap = Span { start: whole.span.end, end: piece.span.start, ..whole.span };
        if piece.span.file != gap.file
            || gap.start > gap.end
            || !is_blank(sources.slice(gap))
            || !is_blank(&part[covered..piece.range().start])
        {
            return None;
        }
        (whole.span.end, covered) = (piece.span.end, piece.range().end);
    }
    let source = sources.file(whole.span.file).text();
    if part.starts_with('\n') && source[..whole.span.start as usize].ends_with('\r') {
        whole.span.start -= 1;
    }
    (is_blank(&part[..first.range().start]) && is_blank(&part[covered..])).then_some(whole)
}

/// The blanks that the file has, and `text` has not, before the lines at `offset`.
fn margin_at(sources: &Sources, text: &Text, offset: usize) -> Option<String> {
    let start = lines::start_of(text, offset.min(text.len().saturating_sub(1)));
    let line = lines::split(text, start..text.len()).find(|line| !line.is_blank())?;
    let span = text.exact(line.body..line.body + 1)?.span;
    let file = sources.file(span.file);
    let before = &file.text()[file.line_range(file.line(span.start)).start..span.start as usize];
    let blanks = &before[..before.len() - before.trim_start().len()];
    if blanks.len() < before.len() {
        // The line hangs after `[{`, where the next lines have no margin that could be known.
        return None;
    }
    let mut margin = blanks.to_owned();
    let wanted = lines::width(blanks).saturating_sub(line.indent);
    while lines::width(&margin) > wanted {
        margin.pop();
    }
    let missing = wanted - lines::width(&margin);
    Some(margin + &" ".repeat(missing))
}

/// `text` after `changes`, with its map. A change that overlaps an earlier one is left out.
pub(crate) fn apply(text: &Text, mut changes: Vec<&Change>) -> Text {
    changes.sort_by_key(|change| (change.range.start, change.range.end));
    let mut result = Text::at(text.home());
    let mut done = 0;
    for change in changes {
        if change.range.start >= done {
            result.push_slice(text, done..change.range.start);
            result.push_str(&change.replacement);
            done = change.range.end;
        }
    }
    result.push_slice(text, done..text.len());
    result
}
