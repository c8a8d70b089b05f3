//! The protocol's positions: lines from 0, and columns in UTF-16 units.

use std::ops::Range;

use opbook_source::{SourceFile, Sources, Span};
use serde_json::{Value, json};

use crate::uri;

/// The offset of `position` in `text`, or the nearest one that there is.
pub(super) fn offset(text: &str, position: &Value) -> Option<usize> {
    let (line, mut units) =
        (position["line"].as_u64()? as usize, position["character"].as_u64()? as usize);
    let start = text.split_inclusive('\n').take(line).map(str::len).sum();
    let rest = text[start..].lines().next().unwrap_or("");
    let is_reached = |c: char| units.checked_sub(c.len_utf16()).map(|left| units = left).is_none();
    Some(start + rest.find(is_reached).unwrap_or(rest.len()))
}

pub(super) fn offsets(text: &str, range: &Value) -> Option<Range<usize>> {
    let (start, end) = (offset(text, &range["start"])?, offset(text, &range["end"])?);
    Some(start.min(end)..start.max(end))
}

pub(super) fn range(file: &SourceFile, range: Range<usize>) -> Value {
    let position = |offset: usize| {
        let line = file.line(offset as u32);
        let before =
            &file.text()[file.line_range(line).start..file.text().floor_char_boundary(offset)];
        json!({"line": line - 1, "character": before.encode_utf16().count()})
    };
    json!({"start": position(range.start), "end": position(range.end)})
}

pub(super) fn location(sources: &Sources, span: Span) -> Value {
    let file = sources.file(span.file);
    json!({"uri": uri::of_file(file.path()), "range": range(file, span.range())})
}
