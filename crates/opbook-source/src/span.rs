//! Places in source files.

use std::ops::Range;

/// Names a file in one [`Sources`](crate::Sources).
///
/// Ids are handed out in loading order, which threads make arbitrary: sort output by path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(pub(crate) u32);

/// A range of bytes in the decoded text of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// Offsets fit in 32 bits because larger files are refused when they are read.
    #[inline]
    pub fn new(file: FileId, range: Range<usize>) -> Span {
        Span { file, start: range.start as u32, end: range.end as u32 }
    }

    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// From the start of `self` to the end of `last`; just `self` if `last` is not after it.
    #[inline]
    pub fn to(self, last: Span) -> Span {
        if self.file == last.file && last.end >= self.end {
            Span { end: last.end, ..self }
        } else {
            self
        }
    }

    pub fn contains(self, other: Span) -> bool {
        self.file == other.file && self.start <= other.start && other.end <= self.end
    }
}
