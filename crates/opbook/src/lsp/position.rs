//! The protocol's positions: lines from 0, which a lone CR ends too, and columns in UTF-16 units.

use std::ops::Range;

use lsp_types::Position;

/// Where the lines of a text start.
pub(super) struct Lines(Vec<usize>);

impl Lines {
    pub(super) fn of(text: &str) -> Lines {
        let bytes = text.as_bytes();
        let ends_line = |&at: &usize| match bytes[at] {
            b'\r' => bytes.get(at + 1) != Some(&b'\n'),
            byte => byte == b'\n',
        };
        Lines([0].into_iter().chain((0..bytes.len()).filter(ends_line).map(|at| at + 1)).collect())
    }

    /// The offset of `position` in `text`, or the nearest one that there is.
    pub(super) fn offset(&self, text: &str, position: Position) -> usize {
        let start = self.0.get(position.line as usize).copied().unwrap_or(text.len());
        let line = text[start..].split(['\r', '\n']).next().unwrap_or("");
        let mut units = 0;
        let is_past = |c: char| {
            units += c.len_utf16();
            units > position.character as usize
        };
        start + line.find(is_past).unwrap_or(line.len())
    }

    pub(super) fn offsets(&self, text: &str, range: lsp_types::Range) -> Range<usize> {
        let [start, end] = [range.start, range.end].map(|position| self.offset(text, position));
        start.min(end)..start.max(end)
    }

    pub(super) fn range(&self, text: &str, range: Range<usize>) -> lsp_types::Range {
        let position = |offset: usize| {
            let line = self.0.partition_point(|&start| start <= offset) - 1;
            let before = &text[self.0[line]..text.floor_char_boundary(offset)];
            Position::new(line as u32, before.encode_utf16().count() as u32)
        };
        lsp_types::Range::new(position(range.start), position(range.end))
    }
}
