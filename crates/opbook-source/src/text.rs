//! Strings that remember where they came from.

use std::fmt;
use std::ops::{Deref, Range};

use crate::Span;

/// A string with a piecewise map back to the source files that it was glued from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Text {
    value: String,
    /// In order, and without overlap. Computed text lies in no piece.
    pieces: Vec<Piece>,
    home: Option<Span>,
}

/// A stretch of a [`Text`] that stands byte for byte in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    /// Where the stretch begins in the text.
    pub offset: u32,
    pub span: Span,
    /// Whether it stands between double quotes, where new text would need escapes.
    pub quoted: bool,
}

impl Piece {
    /// The bytes of the text that this piece covers.
    pub fn range(&self) -> Range<usize> {
        self.offset as usize..(self.offset + self.span.end - self.span.start) as usize
    }

    fn map(&self, offset: usize) -> u32 {
        self.span.start + (offset as u32 - self.offset)
    }
}

impl Text {
    /// An empty text. `home` is where to point when the map has no answer, such as its `let`.
    pub fn at(home: impl Into<Option<Span>>) -> Text {
        Text { home: home.into(), ..Text::default() }
    }

    /// As [`Text::at`], with room for that many bytes and pieces.
    pub fn with_room(home: Option<Span>, bytes: usize, pieces: usize) -> Text {
        Text { value: String::with_capacity(bytes), pieces: Vec::with_capacity(pieces), home }
    }

    /// The text that stands at `span`.
    pub fn verbatim(text: &str, span: Span) -> Text {
        let mut result = Text::at(span);
        result.push_source(text, span, false);
        result
    }

    pub fn as_str(&self) -> &str {
        &self.value
    }

    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    pub fn home(&self) -> Option<Span> {
        self.home
    }

    /// Appends text that stands in no file.
    pub fn push_str(&mut self, text: &str) {
        self.value.push_str(text);
    }

    /// Appends text that stands at `span`, which has the same length.
    pub fn push_source(&mut self, text: &str, span: Span, quoted: bool) {
        debug_assert_eq!(text.len(), span.range().len());
        self.push_piece(Piece { offset: self.value.len() as u32, span, quoted });
        self.value.push_str(text);
    }

    /// Appends `range` of `other`, with its map.
    pub fn push_slice(&mut self, other: &Text, range: Range<usize>) {
        let first = other.pieces.partition_point(|piece| piece.range().end <= range.start);
        for piece in
            other.pieces[first..].iter().take_while(|piece| piece.range().start < range.end)
        {
            let start = piece.range().start.max(range.start);
            let end = piece.range().end.min(range.end);
            let span = Span { start: piece.map(start), end: piece.map(end), ..piece.span };
            let offset = (self.value.len() + start - range.start) as u32;
            self.push_piece(Piece { offset, span, quoted: piece.quoted });
        }
        self.value.push_str(&other.value[range]);
    }

    /// `range` of this text, with its map.
    pub fn slice(&self, range: Range<usize>) -> Text {
        let mut result = Text::at(self.home);
        result.push_slice(self, range);
        result
    }

    /// The piece that holds all of `range`, cut down to it: the only safe basis for an edit.
    pub fn exact(&self, range: Range<usize>) -> Option<Piece> {
        let after = self.pieces.partition_point(|piece| piece.range().start <= range.start);
        let piece = self.pieces[..after].last().filter(|piece| range.end <= piece.range().end)?;
        let span = Span { start: piece.map(range.start), end: piece.map(range.end), ..piece.span };
        Some(Piece { offset: range.start as u32, span, quoted: piece.quoted })
    }

    /// The best place to point at for `range`: the text itself, else its start, else its home.
    ///
    /// The span runs across pieces as long as they follow each other closely in one file, as the
    /// lines of a dedented text do.
    pub fn locate(&self, range: Range<usize>) -> Option<Span> {
        const LARGEST_GAP: u32 = 200;
        if let Some(piece) = self.exact(range.clone()) {
            return Some(piece.span);
        }
        let part =
            self.slice(self.floor_char_boundary(range.start)..self.ceil_char_boundary(range.end));
        let Some((first, rest)) = part.pieces.split_first() else { return self.home };
        let mut span = first.span;
        for Piece { span: next, .. } in rest {
            if next.file != span.file || !(span.end..span.end + LARGEST_GAP).contains(&next.start) {
                break;
            }
            span.end = next.end;
        }
        Some(span)
    }

    fn push_piece(&mut self, piece: Piece) {
        let has_room = self.pieces.capacity() > 0;
        match self.pieces.last_mut() {
            Some(last)
                if last.range().end == piece.range().start
                    && (last.span.file, last.span.end) == (piece.span.file, piece.span.start) =>
            {
                last.span.end = piece.span.end;
            }
            // Most texts have one piece, and a first `push` would make room for four.
            None if !has_room => self.pieces = vec![piece],
            _ => self.pieces.push(piece),
        }
    }
}

impl Deref for Text {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        &self.value
    }
}

impl From<String> for Text {
    fn from(value: String) -> Text {
        Text { value, ..Text::default() }
    }
}

impl From<&str> for Text {
    fn from(value: &str) -> Text {
        value.to_owned().into()
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::FileId;

    fn span(file: u32, range: Range<usize>) -> Span {
        Span::new(FileId(file), range)
    }

    fn glued() -> Text {
        let mut text = Text::at(span(0, 0..3));
        text.push_source("one ", span(0, 10..14), false);
        text.push_str("2 ");
        text.push_source("three", span(1, 50..55), true);
        text
    }

    #[test]
    fn only_ranges_within_a_piece_are_exact() {
        assert_eq!(glued().exact(7..9).unwrap().span, span(1, 51..53));
        assert_eq!(glued().exact(2..8), None);
        assert_eq!(glued().locate(2..8), Some(span(0, 12..14)));
        assert_eq!(glued().locate(4..5), Some(span(0, 0..3)));
    }

    #[test]
    fn slices_keep_the_map() {
        let slice = glued().slice(2..8);
        assert_eq!(slice.as_str(), "e 2 th");
        assert_eq!(
            slice.exact(4..6),
            Some(Piece { offset: 4, span: span(1, 50..52), quoted: true })
        );
    }
}
