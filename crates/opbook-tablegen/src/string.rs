//! Strings that remember how they were put together.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use opbook_source::{Span, Text};

/// A `string` or `code` value. Strings are equal by their text alone.
pub struct Str<'a> {
    pub(crate) text: &'a str,
    pub(crate) origin: Origin<'a>,
    /// Written as `[{ }]`, or glued from such a block; only printing tells the difference.
    pub(crate) code: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Origin<'a> {
    Computed,
    Source {
        span: Span,
        quoted: bool,
    },
    /// These strings, none of them empty, one after the other.
    Parts(&'a [&'a Str<'a>]),
    Slice {
        of: &'a Str<'a>,
        start: u32,
    },
}

impl<'a> Str<'a> {
    #[inline]
    pub fn as_str(&self) -> &'a str {
        self.text
    }

    /// Where the string stands, if it was written in one piece.
    pub fn span(&self) -> Option<Span> {
        if let Origin::Source { span, .. } = self.origin { Some(span) } else { None }
    }

    /// An owned copy with its map to the source. `home` is where to point if the map is lost.
    pub fn to_text(&self, home: impl Into<Option<Span>>) -> Text {
        let mut text = Text::at(home);
        // A `!foldl` nests as deep as its list is long, so this does not recurse.
        let mut rest: Vec<(&Str<'a>, Range<usize>)> = Vec::new();
        let mut next = Some((self, 0..self.text.len()));
        while let Some((string, range)) = next.take().or_else(|| rest.pop()) {
            match string.origin {
                Origin::Computed => text.push_str(&string.text[range]),
                Origin::Source { span, quoted } => {
                    let start = span.start as usize;
                    let span = Span::new(span.file, start + range.start..start + range.end);
                    text.push_source(&string.text[range], span, quoted);
                }
                Origin::Slice { of, start } => {
                    next = Some((of, start as usize + range.start..start as usize + range.end));
                }
                Origin::Parts(parts) => {
                    let mut end = string.text.len();
                    for part in parts.iter().rev() {
                        let start = end - part.text.len();
                        if start < range.end && range.start < end {
                            rest.push((
                                part,
                                range.start.max(start) - start..range.end.min(end) - start,
                            ));
                        }
                        end = start;
                    }
                }
            }
        }
        text
    }
}

impl PartialEq for Str<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.text, other.text) || self.text == other.text
    }
}

impl Eq for Str<'_> {}

impl Hash for Str<'_> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write(self.text.as_bytes());
    }
}
